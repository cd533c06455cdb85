"""Writes the code that stands for a template."""

import re
from collections.abc import Iterator

from codekeep.languages.untyped.lifted import Piece
from codekeep.model.language import words

NAME = r"[A-Za-z_$][\w$]*+"
STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`(?:[^`\\]|\\.)*+`"""
# The inputs in which tables and lists take their rows.
ROWS = words("items rows data value dataSource")
# The line, the name and the value.
Prop = tuple[int, str, str]
_PATH = re.compile(rf"\s*+{NAME}(?:[?!]?\.{NAME})*+\s*+")
_PUNCTUATION = re.compile(rf"{STRING}|[()\[\]{{}},;]", re.DOTALL)


def is_path(text: str) -> bool:
    """Whether it is no more than `cart.total`."""
    return _PATH.fullmatch(text) is not None


def separated(text: str, separator: str) -> Iterator[str]:
    """The parts between the commas or semicolons that are in no bracket or string."""
    depth = start = 0
    for token in _PUNCTUATION.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == separator and not depth:
            yield text[start : token.start()]
            start = token.end()
    yield text[start:]


class ScriptWriter:
    """What opens a block returns the code that closes it."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []

    def add(self, line: int, code: str) -> None:
        if code:
            self.pieces.append(Piece(line, code.encode()))

    def expression(self, line: int, text: str) -> None:
        # In an array, an object or a spread is no syntax error, and a bare name counts as a use.
        if text.strip() not in ("", "0"):
            self.add(line, f";[{text}];")

    def assigned(self, line: int, text: str) -> None:
        """A binding in both directions, which gives its target no type."""
        self.add(line, f";{text} ||= 0;" if is_path(text) else f";[{text}];")

    def open_binding(self, line: int, pattern: str, value: str) -> str:
        """The value is read outside the block, as `user() as user` needs."""
        self.add(
            line, f";{{ const $value = {value}; {{ const {' '.join(pattern.split())} = $value;"
        )
        return "}}"

    def open_loop(self, line: int, pattern: str, items: str) -> str:
        return self.open_binding(line, pattern, f"({items})[0]")

    def open_rows(self, line: int, rows: str) -> str:
        """Inside a table or a list, `$row` is one of those that it was given."""
        self.add(line, f";{{ const $row = ({rows})[0];")
        return "}"

    def open_unknowns(self, line: int, parameters: str) -> str:
        """A block with locals whose values only the framework knows."""
        self.add(line, f";(({parameters}) => {{")
        return "});"

    def render(self, line: int, component: str, props: list[Prop], before: str = "") -> None:
        self.add(line, f";{before}{component}({{")
        for at, name, value in props:
            self.add(at, f'"{name}": ({value}),')
        self.add(line, "});")
