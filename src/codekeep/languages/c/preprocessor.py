"""Takes the C preprocessor out of the parser's way, and reads what it defines and includes.

A grammar cannot expand macros, so directives derail it. Both branches of a
condition are kept where they can stand in a row. Every line stays where it is.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from codekeep.extract.reader import Reader
from codekeep.languages.c.conditional_code import NOISE, Branches
from codekeep.languages.c.default_build import CPP_STANDARD, path_traits
from codekeep.languages.c.defines import Define, add_macros, follow_redefinitions
from codekeep.languages.c.macro_syntax import Rewriter
from codekeep.languages.c.missed_calls import Unparsed, add_missed_calls
from codekeep.model.facts import Op
from codekeep.model.language import words
from codekeep.model.vocabulary import CALLABLE_LABELS, EdgeType, Trait

_COMPILED = words("c cc cpp cxx c++ cppm ixx cu ino")
_DIRECTIVE = re.compile(
    rb"\n[ \t]*+#[ \t]*+(\w*+)[ \t]*+"
    rb"((?:[^\n\\/\"]++|\\.|/\*.*?\*/|//[^\n]*|\"[^\"\n]*\"|[/\"])*+)",
    re.S,
)
# A file with more macros than this is a generated register map. Such files hold most of the Linux
# kernel's names, and as symbols their numbers would make its index larger than its source.
LISTING = 1000
_NUMBER_MACRO = re.compile(rb"\n#define[ \t]++\w++[ \t]++\(?\d\w*+\)?[ \t]*+(?=\n|/)")
_NAMESPACE_MACRO = re.compile(rb"_(?:BEGIN_NAMESPACE|NAMESPACE_BEGIN|NS_BEGIN|BEGIN_NS)")
_MACRO = re.compile(r"(\w++)(\([^)]*+\)|)")
_INCLUDED = re.compile(r'"[^"]+"|<[^>]+>')
_SMALL_NUMBER = re.compile(r"\s*+\(?(\d\d?)\)?\s*+(?:/[/*]|$)")
_OPERAND = re.compile(r"[\w\s()!&|<>=*+-]{1,160}")
_CALLED_IN_CONDITION = re.compile(r"\b(?!defined\b|__has_)([A-Za-z_]\w*+)\(")
_COMMENT_OR_STRING = re.compile(rb'//|"')


@dataclass
class _Directives:
    """What the directives of a file say."""

    branches: Branches = field(default_factory=lambda: Branches(set))
    definitions: list[Define] = field(default_factory=list)
    includes: list[tuple[str, int]] = field(default_factory=list)  # with their lines
    undefined: set[str] = field(default_factory=set)


def _is_header(path: str) -> bool:
    """Whatever is not compiled by itself, as `pool.h`, `pool.inl` and `vector` are not."""
    return path.rpartition(".")[2].lower() not in _COMPILED


def prepare(reader: Reader) -> bytes:
    reader.traits |= path_traits(reader.path)
    if _is_header(reader.path):
        reader.traits |= Trait.HEADER
    if reader.spec.language.overloads and _NAMESPACE_MACRO.search(reader.original):
        reader.traits |= Trait.NAMESPACE_UNKNOWN
    rewriter = Rewriter(b"".join(_Pass(reader).code()), reader.spec.language.overloads)
    source = rewriter.rewrite()[1:]
    reader.notes(Unparsed).macros += rewriter.uses
    return source


class _Pass:
    """Goes once through a file's directives, and leaves what they say in its `_Directives`."""

    def __init__(self, reader: Reader) -> None:
        # Code, then a directive's word and its text, then code again.
        parts = self.parts = _DIRECTIVE.split(_without_listed_numbers(reader))
        self.found = reader.notes(_Directives)
        self.branches = self.found.branches = Branches(lambda: _macro_names(parts))
        # A header that reads as C may be included by either language.
        if reader.spec.language.overloads:
            self.branches.define("__cplusplus", str(CPP_STANDARD))
        self.uses = reader.notes(Unparsed).macros

    def code(self) -> Iterator[bytes]:
        """What is between the directives."""
        parts, kept = self.parts, self.branches.kept
        line, in_comment = 0, False
        for index in range(0, len(parts) - 1, 3):
            if code := parts[index]:
                line += code.count(b"\n")
                in_comment = _ends_in_comment(code, in_comment)
                yield kept(code)
            text = parts[index + 2]
            first = line + 1
            line = first + text.count(b"\n")
            if in_comment:
                in_comment = b"*/" not in text
                yield b"\n" + text
            else:
                yield b"\n" * (line - first + 1)
                self._read(index, first, line)
        yield kept(parts[-1])

    def _read(self, index: int, first: int, last: int) -> None:
        word, text, branches = self.parts[index + 1], self.parts[index + 2].decode(), self.branches
        if word.startswith(b"if"):
            self._begin(index, text, first)
        elif word.startswith((b"el", b"endif")):
            if branches.open:
                self._note_calls(text if word == b"elif" else "", first)
                branches.end(word.decode(), text, first)
        elif branches.dropped and branches.is_never:
            return
        elif word == b"define":
            self._define(text, first, last, self.parts[index])
        elif word.startswith((b"include", b"import")):
            if path := _INCLUDED.match(text):
                self.found.includes.append((path[0].strip('">'), first))
        elif word == b"undef" and (head := _MACRO.match(text)):
            self.found.undefined.add(head[1])
            branches.define(head[1], None)

    def _begin(self, index: int, condition: str, line: int) -> None:
        _, word, name, _, *after = self.parts[index : index + 6]
        if not index and word == b"ifndef" and after == [b"define", name]:
            self.branches.begin_guard(line)
        else:
            self._note_calls(condition, line)
            self.branches.begin(word.decode(), condition, line)

    def _note_calls(self, condition: str, first_line: int) -> None:
        """`#if VERSION_AT_LEAST(3, 4)` uses a macro."""
        for line, text in enumerate(condition.split("\n") if "(" in condition else (), first_line):
            names = _CALLED_IN_CONDITION.findall(NOISE.sub("", text))
            self.uses += [(name, line) for name in names]

    def _define(self, text: str, first: int, last: int, before: bytes) -> None:
        head = _MACRO.match(text)
        if head is None:
            return
        (name, parameters), body = head.groups(), text[head.end() :]
        number = _SMALL_NUMBER.match(body)
        value = number[1] if number else "" if parameters else self._computed_value(body)
        self.branches.define(name, value if parameters else body)
        comment = before[-400:] if before.endswith(b"*/") else b""
        definition = Define(name, parameters, body, value, first, last, comment)
        self.found.definitions.append(definition)

    def _computed_value(self, body: str) -> str:
        """Of what may be a switch. Most macros are numbers that no condition reads."""
        if not (self.branches.conditions.terms or "&&" in body or "||" in body):
            return ""
        body = NOISE.sub(" ", body)
        return self.branches.expanded(body) if _OPERAND.fullmatch(body) else ""


def _macro_names(parts: list[bytes]) -> set[str]:
    texts = (text for word, text in zip(parts[1::3], parts[2::3], strict=True) if word == b"define")
    return {head[1] for text in texts if (head := _MACRO.match(text.decode()))}


def _without_listed_numbers(reader: Reader) -> bytes:
    """A register map's thousands of `#define NAME 0x10` are left out."""
    source = b"\n" + reader.original
    if len(source) > 20 * LISTING and source.count(b"\n#define") > LISTING:
        source, count = _NUMBER_MACRO.subn(b"\n", source)
        if count:
            reader.omit(Trait.NUMBER_MACROS_CUT)
    return source


def _ends_in_comment(code: bytes, starts_in_comment: bool) -> bool:
    opened, closed = code.rfind(b"/*"), code.rfind(b"*/")
    if opened == closed:
        return starts_in_comment
    start = code.rfind(b"\n", 0, opened + 1) + 1
    return opened > closed and not _COMMENT_OR_STRING.search(code, start, opened + 1)


def finish(reader: Reader) -> None:
    """Add the macros, with the calls in their bodies, and the includes."""
    found = reader.notes(_Directives)
    add_missed_calls(reader)
    for path, line in found.includes:
        reader.sites.append((EdgeType.IMPORTS, reader.emit(Op.MODULE, path), 0, line))
    add_macros(reader, found.definitions)
    if found.undefined:
        follow_redefinitions(reader, found.branches, found.undefined)
    if found.branches.spans:
        _add_conditions(reader, found.branches)


def _add_conditions(reader: Reader, branches: Branches) -> None:
    # A source file knows whether it has included the standard `assert`, but a header does not.
    certain = "" if reader.traits & Trait.HEADER else "assert"
    for symbol in reader.symbols[1:]:
        name = "" if symbol.name == certain else symbol.name
        terms, traits = branches.around(symbol.start_line, name)
        if terms:
            symbol.flags |= traits
            if symbol.label in CALLABLE_LABELS:
                symbol.condition = reader.emit(Op.TEXT, "\n".join(terms))
