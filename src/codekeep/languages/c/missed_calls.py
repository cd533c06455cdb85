"""The calls that no tree shows: of macros that were taken out, and where the parser failed."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from itertools import accumulate
from typing import TYPE_CHECKING

from codekeep.extract.reader import Reader
from codekeep.languages.c.library import KEYWORDS
from codekeep.model.facts import Op, last_name
from codekeep.model.vocabulary import EdgeType

if TYPE_CHECKING:
    from tree_sitter import Node

_CALLED = re.compile(rb"(\w[ \t*&]+|\.|->|::)?\b([A-Za-z_]\w*+) ?\(")
_TEXT = re.compile(rb""""(?:[^"\\\n]|\\.)*"|/\*.*?\*/|//[^\n]*""", re.S)
_CALLS = EdgeType.CALLS.value


@dataclass
class Unparsed:
    macros: list[tuple[str, int]] = field(default_factory=list)  # each use's name and line
    errors: list[tuple[int, int]] = field(default_factory=list)  # bytes


def note_error(reader: Reader, node: Node) -> None:
    reader.notes(Unparsed).errors.append(node.byte_range)


def add_missed_calls(reader: Reader) -> None:
    unparsed = reader.notes(Unparsed)
    if not (unparsed.macros or unparsed.errors):
        return
    # Where each line ends, counted from 1.
    ends = list(accumulate(map(len, BytesIO(reader.source)), initial=-1))
    missed = [(name, line, False) for name, line in unparsed.macros]
    for name, position, is_member in _calls_in(reader.source, unparsed.errors):
        missed.append((name, bisect_left(ends, position), is_member))
    known = _named_on(reader, {line for _, line, _ in missed})
    for name, line, is_member in missed:
        if (name, line) not in known and name not in KEYWORDS and name not in reader.local_names:
            known.add((name, line))
            frame = reader.frame_at(ends[line] - 1 if line < len(ends) else 0)
            if is_member:
                callee = reader.emit(Op.MEMBER, name, 0)
            else:
                callee = reader.emit(Op.NAME, name, frame.lookup)
            reader.sites.append((_CALLS, callee, frame.symbol, line))


def _calls_in(source: bytes, errors: list[tuple[int, int]]) -> Iterator[tuple[str, int, bool]]:
    """What looks like a call on the lines of errors: its name, its byte, and if it is a member."""
    read_to = 0
    for start, end in errors:
        start = max(read_to, source.rfind(b"\n", 0, start) + 1)
        read_to = max(read_to, source.find(b"\n", end), end)
        code = _TEXT.sub(lambda text: b" " * len(text[0]), source[start:read_to])
        for call in _CALLED.finditer(code):
            before = call[1] or b""
            if before in (b"", b".", b"->") or code.endswith(b"return", 0, call.start() + 1):
                yield call[2].decode(), start + call.start(2), before in (b".", b"->")


def _named_on(reader: Reader, lines: set[int]) -> set[tuple[str, int]]:
    """What is already known to be called or defined there."""
    expressions, symbols = list(reader.expressions), reader.symbols
    called = {
        (last_name(callee, expressions, symbols), line)
        for kind, callee, _, line in reader.sites
        if line in lines and kind == _CALLS
    }
    return called | {(symbol.name, symbol.start_line) for symbol in symbols}
