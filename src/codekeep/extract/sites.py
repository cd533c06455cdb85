"""Adds a file's sites: its calls, and the references that are not calls."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import accumulate, chain, repeat
from operator import attrgetter

from tree_sitter import Node

from codekeep.extract.headers import spelled
from codekeep.extract.matches import Matches
from codekeep.extract.reader import Reader
from codekeep.extract.receivers import LOOK_BACK, Receiver, written_receivers
from codekeep.extract.scopes import Frame, Lazy
from codekeep.model.facts import Site
from codekeep.model.vocabulary import EdgeType

_CALLS, _USAGE, _USES_TYPE = EdgeType.CALLS.value, EdgeType.USAGE.value, EdgeType.USES_TYPE.value
_WRITES = EdgeType.WRITES.value
_PATH = re.compile(rb"([A-Za-z_$\x80-\xff][\w$\x80-\xff]*+)(?:\.[\w$]++)*+")
_PATH_LENGTH = 80
_span, _id = attrgetter("byte_range"), attrgetter("id")


@lru_cache(1 << 15)
def _first_name(text: bytes) -> str:
    """Of a plain path such as `a.b.c`. Anything else has none."""
    path = _PATH.fullmatch(text)
    return path[1].decode() if path else ""


class Sites:
    def __init__(self, reader: Reader, matches: Matches) -> None:
        self.reader = reader
        self.matches = matches
        self.taken: dict[int, int] = {}  # where each name that was read ends, by where it starts
        self.paths: dict[tuple[object, ...], int] = {}
        self._compound: list[tuple[Site, bytes]] = []  # sites of more than a name, with their text

    def add_calls(self) -> None:
        reader = self.reader
        every, special = self._callees()
        # In this order a chain is read from its innermost call, and never deepens the stack.
        every.sort(key=_span)
        self.taken.update(map(_span, every))
        starts, frames = reader.starts, reader.frames
        for node in self._unignored(every):
            start, end = node.byte_range
            frame = frames[bisect_right(starts, start)]
            try:
                read = special.get(node.id) if special else None
                expression = read() if read else self._reference(node, start, end, frame)
            except RecursionError:
                continue
            if expression:
                self._add(_CALLS, expression, frame, node)

    def _add(self, kind: int, expression: int, frame: Frame, node: Node) -> None:
        site = (kind, expression, frame.symbol, node.end_point[0] + 1)
        self.reader.sites.append(site)
        if node.child_count:
            start, end = node.byte_range
            self._compound.append((site, self.reader.source[max(start, end - LOOK_BACK) : end]))

    def _callees(self) -> tuple[list[Node], dict[int, Lazy]]:
        """The nodes that hold the called names, and by id how to read those that are no values."""
        reader, spec = self.reader, self.reader.spec
        every: list[Node] = []
        special: dict[int, Lazy] = {}
        for whole, callees, receivers in self.matches.calls:
            every += callees
            reads: Iterable[Lazy]
            if receivers:
                reads = map(partial, repeat(self._named), callees, receivers)
            elif spec.language.overloads:
                # The arguments choose the target, so the whole call is read.
                reads = (partial(reader.value, call) for call in whole)
            elif spec.syntax.callee:
                reads = (partial(spec.syntax.callee, reader, node) for node in callees)
            else:
                continue
            special.update(zip(map(_id, callees), reads, strict=True))
        return every, special

    def _unignored(self, callees: list[Node]) -> Iterable[Node]:
        spans = sorted(map(_span, self.matches.nodes("ignore")))
        if not spans:
            return callees
        starts = [start for start, _ in spans]
        ends = [0, *accumulate((end for _, end in spans), max)]
        return (n for n in callees if n.start_byte >= ends[bisect_right(starts, n.start_byte)])

    def _reference(self, node: Node, start: int, end: int, frame: Frame) -> int:
        """A node's value. A path that was met before, from the same start, is not read again."""
        reader = self.reader
        if end - start > _PATH_LENGTH or not reader.is_typed:
            return reader.value(node)
        text = reader.source[start:end]
        first = _first_name(text)
        if not first:
            return reader.value(node)
        key: tuple[object, ...]
        if first in reader.local_names and (local := reader.find(first, start, frame)):
            base = reader.content_at(local, start) if local.earlier else reader.content(local)
            if b"." not in text:
                return base
            key = (text, base)
        else:
            key = (text, frame.lookup, frame.this)
        expression = self.paths.get(key)
        if expression is None:
            expression = self.paths[key] = reader.value(node)
        return expression

    def _named(self, name: Node, receiver: list[Node] | None) -> int:
        reader = self.reader
        text = spelled(reader, name)
        if not receiver:
            return reader.name(text, name.start_byte)
        first, *rest = spelled(reader, receiver[0]).replace("::", ".").split(".")
        base = 0
        if first.lstrip("$@").lower() in ("self", "this"):
            base = reader.this(name.start_byte)
        elif first.lstrip("$@").isidentifier():
            base = reader.name(first, name.start_byte)
        return reader.members(base, [*rest, text] if base else [text])

    def add_uses(self) -> None:
        """Each reference to something that is not a local."""
        self._add_types()
        self.taken.update(map(_span, self.matches.nodes("ignore.name")))
        self._add_values("use.write", _WRITES)
        self._add_values("use", _USAGE)
        self._add_values("use.global", _USAGE)
        self._add_receivers()

    def _add_values(self, anchor: str, kind: int) -> None:
        for node, start, end, frame in self._unread(self._uses(anchor), anchor != "use.global"):
            try:
                expression = self._reference(node, start, end, frame)
            except RecursionError:
                continue
            if expression:
                self._add(kind, expression, frame, node)

    def _add_receivers(self) -> None:
        sites, table = self.reader.sites, list(self.reader.expressions)
        known: dict[tuple[bytes, int], list[Receiver]] = {}
        for (_, expression, symbol, line), text in self._compound:
            receivers = known.get((text, expression))
            if receivers is None:
                receivers = known[text, expression] = [*written_receivers(text, expression, table)]
            for receiver, lines_above in receivers:
                sites.append((_USAGE, receiver, symbol, line - lines_above))

    def _uses(self, anchor: str) -> Iterable[Node]:
        """A path must come before its own first name, so plain names are taken last."""
        groups = self.matches.anchors.get(anchor, ())
        return chain.from_iterable(sorted(groups, key=lambda nodes: not nodes[0].child_count))

    def _unread(
        self, nodes: Iterable[Node], through_locals: bool
    ) -> Iterator[tuple[Node, int, int, Frame]]:
        """Each with its bytes and frame, but for locals.

        `through_locals`: `pool.size` counts although `pool` is a local.
        """
        reader = self.reader
        source, starts, frames = reader.source, reader.starts, reader.frames
        local_names, find = reader.local_names, reader.find
        # Of the paths that start at one place only the longest counts: the rest are its receivers.
        taken = self.taken
        settled: dict[tuple[bytes, Frame], int] = {}  # up to which byte a path is a local
        for node in nodes:
            start, end = node.byte_range
            if taken.get(start, 0) >= end:
                continue
            taken[start] = end
            frame = frames[bisect_right(starts, start)]
            text = source[start:end] if end - start <= _PATH_LENGTH else b""
            if text and settled.get((text, frame), 0) > start:
                continue
            first = _first_name(text)
            local = find(first, start, frame) if first in local_names else None
            if local and not local.is_type and (b"." not in text or not through_locals):
                settled[text, frame] = local.end
                continue
            yield node, start, end, frame

    def _add_types(self) -> None:
        reader = self.reader
        starts, frames = reader.starts, reader.frames
        nodes = self.matches.nodes("use.type")
        nodes.sort(key=attrgetter("start_byte"))
        read_to = 0
        for node in nodes:
            start, end = node.byte_range
            if start < read_to:
                continue  # a part of the qualified name just read
            read_to = self.taken[start] = end
            if expression := reader.type(node):
                self._add(_USES_TYPE, expression, frames[bisect_right(starts, start)], node)
