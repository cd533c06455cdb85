"""Requests that reached a route before the diff, and reach none now."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import msgspec

from codekeep.impact.faults import Edits, Fault, Fit, Verdict
from codekeep.impact.sides import Side
from codekeep.impact.symbol_edits import Definition, SymbolEdit
from codekeep.model.marks import TOPIC_OF, Kind, LinkedMark, Topic
from codekeep.model.vocabulary import EdgeType, Resolution
from codekeep.services.join.routes import join
from codekeep.store.graph import Graph
from codekeep.store.ids import file_of
from codekeep.store.wiring_table import WiringTable

_decode = msgspec.msgpack.Decoder(list[LinkedMark]).decode
_Marks = dict[str, list[LinkedMark]]


class _Reached(NamedTuple):
    path: str  # of the route's file
    route: str  # as in `GET /users`
    is_sure: bool


class _Sender(NamedTuple):
    """A line that may send a request."""

    path: str
    line: int
    said: tuple[object, ...]  # its file, methods and addresses, which outlast an edit elsewhere
    reached: _Reached | None


def todays_marks(graph: Graph) -> _Marks:
    """Those of the web, by file. None, if nothing sends a request."""
    entries = WiringTable(graph.connection).entries(Topic.WEB, only_pending=False)
    lists = [_decode(entry.marks) for entry in entries if entry.marks]
    has_requests = any(mark.kind == Kind.REQUEST for marks in lists for mark in marks)
    return {marks[0].path: marks for marks in lists if marks} if has_requests else {}


def lost_routes(old: Side, edits: Edits, today: _Marks, paths: Collection[str]) -> Iterator[Fault]:
    """`paths` are the files whose marks may have been others."""
    if all(_routing(_old_routing(old, path)) == _routing(today.get(path, [])) for path in paths):
        return
    before = defaultdict(list)
    for sender in _senders(today | {path: _linked(old, path) for path in paths}):
        before[sender.said].append(sender.reached)
    for path, line, said, reached in _senders(today):
        if not reached and all(before[said]) and (lost := next(iter(before[said]), None)):
            if edit := _cause(edits, lost.path):
                is_sure = lost.is_sure and not _is_rewritten(edits, path, line)
                verdict = Verdict(Fit.BROKEN if is_sure else Fit.POSSIBLE)
                yield Fault(edit, path, line, verdict, f"{lost.path}:{lost.route}")


def _senders(by_file: _Marks) -> Iterator[_Sender]:
    marks = [mark for path in sorted(by_file) for mark in by_file[path]]
    paths = {file_of(mark.node): mark.path for mark in marks}
    joined = join(marks)
    routes = {
        node: (paths[file], f"{method} {path}")
        for file, rows in joined.items()
        for node, method, path, *_ in rows.routes
    }
    reached = {
        (paths[file], line): _Reached(*routes[target], how == Resolution.RULE)
        for file, rows in joined.items()
        for _, kind, target, line, how in rows.edges
        if kind == EdgeType.HTTP_CALLS
    }
    lines = defaultdict(list)
    for mark in marks:
        lines[mark.path, mark.line].append((mark.kind, mark.word, mark.text, mark.title))
    for (path, line), said in lines.items():
        yield _Sender(path, line, (path, *said), reached.get((path, line)))


def _linked(side: Side, path: str) -> list[LinkedMark]:
    unit = side.linker.table.unit_at(path)
    marks = side.linker.link(unit.file).services if unit and unit.facts.marks else []
    return [mark for mark in marks if TOPIC_OF[mark.kind] == Topic.WEB]


def _old_routing(side: Side, path: str) -> list[LinkedMark]:
    """A file that only sends requests need not be linked to tell that it routes nothing."""
    unit = side.linker.table.unit_at(path)
    kinds = {mark.kind for mark in unit.facts.marks} - {Kind.REQUEST} if unit else set()
    return _linked(side, path) if any(TOPIC_OF[kind] == Topic.WEB for kind in kinds) else []


def _routing(marks: list[LinkedMark]) -> list[object]:
    return [(m.kind, m.word, m.text, m.title, m.flags) for m in marks if m.kind != Kind.REQUEST]


def _cause(edits: Edits, route_file: str) -> SymbolEdit | None:
    """An edit that stands for the route's file, which need not have changed: a prefix may have."""
    for change in (edits.changes.get(route_file), *edits.changes.values()):
        if change and change.old and change.old.facts:
            return SymbolEdit("deleted", Definition(change.path, change.old, 0), None)
    return None


def _is_rewritten(edits: Edits, path: str, line: int) -> bool:
    """A test that was edited along with the route may now expect its request to fail."""
    edited = (edit.new for edit in edits.all if edit.new and edit.new.path == path)
    return any(each.position and line in each.numbers for each in edited)
