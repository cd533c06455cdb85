"""Makes symbols of a file's macros, and sites of the names in their bodies."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from codekeep.extract.headers import SIGNATURE_LENGTH, comment_summary
from codekeep.extract.reader import Reader
from codekeep.languages.c.conditional_code import NOISE, Branches
from codekeep.languages.c.library import KEYWORDS
from codekeep.model.facts import Formal, Op, Passed, Symbol
from codekeep.model.hashes import name_key, space_key
from codekeep.model.vocabulary import EdgeType, Label, Trait

_CALLS, _USAGE, _USES_TYPE = EdgeType.CALLS.value, EdgeType.USAGE.value, EdgeType.USES_TYPE.value
_MACRO = Label.Macro.value
# A line break, or a name with what stands before and after it. The rest is only skipped.
_IN_BODY = re.compile(
    r"""(\n)|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|//[^\n]*+|/\*[^\n]*?\*/|\d\w*+"""
    r"|(\#\#\s*+|\#|\.|->|(?:struct|union|enum)[ \t]++)?([A-Za-z_]\w*+)(?:[ \t]*+(\#\#|\())?"
)
_LONG_COMMENT = re.compile(r"/\*(?:[^\n*]|\*(?!/))*+\n.*?\*/", re.S)
# A name that could be a function, given as an argument or in a table.
_PASSED = re.compile(r"[(,{=][\s\\]*+&?([a-z]\w{3,}+)(?=\s*+[,)};])")
_CAST = re.compile(
    r"[\s\\]*+\(\s*+\((?:const |struct |union )*+(\w++) ?\*\s*+\)"
    r"(?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)\s*+\Z"
)
_HAS_NAME = re.compile(r"\b[A-Za-z_]")


class Define(NamedTuple):
    """A `#define`."""

    name: str
    parameters: str  # with their brackets
    body: str
    value: str  # as a condition would read it, if one is likely to
    first_line: int
    last_line: int
    before: bytes  # the end of the code above it, if that is a comment


def add_macros(reader: Reader, definitions: list[Define]) -> None:
    symbols = reader.symbols
    space = space_key(reader.spec.language.family or "", "")
    constant = reader.traits | Trait.FILE_LOCAL | Trait.CONSTANT
    for name, parameters, body, value, first, last, before in definitions:
        if reader.is_full(len(symbols)):
            return
        if _HAS_NAME.search(body):
            _add_body(reader, len(symbols), body, first, parameters)
        shown, doc = _signature(name, parameters, body), _doc(before) if before else ""
        macro = Symbol(
            _MACRO, name, 0, "", "", first, last, shown, doc, constant, name_key(name), space
        )
        if parameters:
            macro.flags ^= Trait.CONSTANT
            macro.formals, macro.head_key = _formals(parameters), 1
            macro.type = _cast_type(reader, body, macro.formals)
        if value:
            macro.type = reader.emit(Op.TEXT, value)
        symbols.append(macro)


def _cast_type(reader: Reader, body: str, formals: tuple[Formal, ...]) -> int:
    """`#define state_of(loop) ((struct state *) loop->data)` gives a `state`."""
    cast = _CAST.match(body)
    if cast is None or cast[1] in KEYWORDS or any(each.name == cast[1] for each in formals):
        return 0
    return reader.instance(reader.emit(Op.TYPE_NAME, cast[1], 0))


def _signature(name: str, parameters: str, body: str) -> str:
    """There are a great many constants, and their names are stored once."""
    shown = f"#define {name}{parameters}" if parameters else body
    if "/" in shown or "\n" in shown:
        shown = NOISE.sub(" ", shown)
    shown = " ".join(shown.split())
    return (shown if parameters or not shown else "= " + shown)[: SIGNATURE_LENGTH // 2]


def _doc(before: bytes) -> str:
    opening = before.rfind(b"\n/*")
    return comment_summary(before[opening:].decode(errors="ignore")) if opening >= 0 else ""


@lru_cache(1 << 10)
def _formals(parameters: str) -> tuple[Formal, ...]:
    """Of `(format, ...)`."""
    return tuple(
        Formal(name.rstrip("."), Passed.REST if name.endswith("...") else Passed.BY_POSITION)
        for name in NOISE.sub(" ", parameters).strip("()").replace(",", " ").split()
    )


def _add_body(reader: Reader, macro: int, body: str, line: int, parameters: str) -> None:
    own = [formal.name for formal in _formals(parameters)]
    line += parameters.count("\n")
    for kind, op, name, row in dict.fromkeys(_references(body, own)):
        reader.sites.append((kind, reader.emit(op, name, 0), macro, line + row))


def _references(body: str, own: list[str]) -> Iterator[tuple[int, int, str, int]]:
    """Each with its edge type, operation, name and row. Other names may be a user's locals."""
    if "/*" in body:
        body = _LONG_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body)
    parts = _IN_BODY.findall(body)
    is_alias = sum(bool(name) for _, _, name, _ in parts) == 1
    passed = () if is_alias else _PASSED.findall(body)
    row = 0
    for line_break, before, name, after in parts:
        row += len(line_break)
        if not name or after == "##" or name in own or name in KEYWORDS or "#" in before:
            continue
        if before in (".", "->"):
            if after:
                yield _CALLS, Op.MEMBER, name, row
        elif before:
            yield _USES_TYPE, Op.TYPE_NAME, name, row
        elif after or is_alias or name in passed or (name.isupper() and "_" in name):
            yield _CALLS if after else _USAGE, Op.NAME, name, row


def follow_redefinitions(reader: Reader, branches: Branches, undefined: set[str]) -> None:
    """After `#undef ADD` and another `#define ADD(x)`, a call means the new one."""
    symbols = reader.symbols
    versions: dict[str, list[int]] = defaultdict(list)
    for index, symbol in enumerate(symbols):
        if symbol.label == _MACRO and symbol.name in undefined:
            versions[symbol.name].append(index)
    if all(len(indexes) == 1 for indexes in versions.values()):
        return
    expressions = list(reader.expressions)
    for at, (kind, expression, holder, line) in enumerate(reader.sites):
        op, name, operands = expressions[expression]
        if op == Op.CALL:  # where there are overloads, a site is the whole call
            op, name, _ = expressions[operands[0]]
        indexes = versions.get(name, ()) if op == Op.NAME else ()
        # A macro's body is read only where that macro is used.
        if len(indexes) > 1 and symbols[holder].label != _MACRO:
            above = bisect_left(indexes, line, key=lambda index: symbols[index].start_line)
            if above and _is_built_with(branches, symbols[indexes[above - 1]], line):
                meant = reader.emit(Op.SYMBOL, "", indexes[above - 1])
                reader.sites[at] = (kind, meant, holder, line)


def _is_built_with(branches: Branches, macro: Symbol, line: int) -> bool:
    """Whether every build of a line has this definition too."""
    return set(branches.around(macro.start_line).terms) <= set(branches.around(line).terms)
