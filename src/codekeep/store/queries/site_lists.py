"""The sites at some nodes, as lists that can be counted and paged."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from typing import Any, NamedTuple

from msgspec import Struct

from codekeep.model.vocabulary import CONFIDENCE, EdgeType
from codekeep.store.graph import Graph, Node
from codekeep.store.ids import SLOT_BITS, file_of, node_range
from codekeep.store.sql import NODE_COLUMNS, NODE_FILE, json_list, statement

_CALLS = (
    *(EdgeType.CALLS, EdgeType.HTTP_CALLS, EdgeType.ASYNC_CALLS),
    *(EdgeType.READS_TABLE, EdgeType.WRITES_TABLE),
)
_NO_REFERENCES = (
    *(*_CALLS, EdgeType.CONTAINS, EdgeType.DEFINES, EdgeType.TESTS, EdgeType.HANDLES),
    *(EdgeType.CONFIGURES, EdgeType.FILE_CHANGES_WITH, EdgeType.IMPORTS),
)
_REFERENCES = tuple(each for each in EdgeType if each not in _NO_REFERENCES)
_ARRIVING = """SELECT e.source far, e.target near, e.type, e.line, e.source, e.target
    FROM json_each(?1) j CROSS JOIN edges e ON e.target = j.value AND e.type IN ({types})"""
_LEAVING = """SELECT e.target far, e.source near, e.type, e.line, e.source, e.target
    FROM json_each(?1) j CROSS JOIN edges e ON e.source = j.value AND e.type IN ({types})"""
# A write has a USAGE edge too, and is listed once.
_ARRIVING_ONCE = (
    _ARRIVING
    + """ WHERE e.type != {EdgeType.USAGE:d} OR NOT EXISTS (SELECT 1 FROM edges w
    WHERE (w.source, w.type, w.target, w.line)
        = (e.source, {EdgeType.WRITES:d}, e.target, e.line))"""
)
# A call that fits several targets has an edge to the best of them as well, and is listed once.
# The guess is asked for last and apart, since all else is in the index.
_OPEN = """SELECT c.source far, ?1 near, {EdgeType.CALLS:d} type, c.line, c.source, 0 target
    FROM open_calls c CROSS JOIN files f ON f.id = c.source >> {SLOT_BITS}
    WHERE c.name = ?4 AND (instr(?5, ' ' || f.language || ' ') AND ?6 IN (0, f.id)
            OR EXISTS (SELECT 1 FROM open_calls
                WHERE (source, line, name, guess) = (c.source, c.line, c.name, ?1)))
        AND NOT EXISTS (SELECT 1 FROM edges e
            WHERE e.target IN (SELECT value FROM json_each(?7))
                AND (e.type, e.source, e.line) = ({EdgeType.CALLS:d}, c.source, c.line))"""
# The many open calls of a name such as `get` say nothing about any one function. Of
# namesakes, `min` picks the same one whatever their ids.
_FEW_OPEN_CALLS = 30
_FURTHER_OPEN = """SELECT c.source far, t.id near, {EdgeType.CALLS:d} type, c.line, c.source,
        0 target,
        min(t.prefix || t.suffix || (SELECT path FROM files WHERE id = t.id >> {SLOT_BITS}))
    FROM json_each(?1) j CROSS JOIN nodes t ON t.id = j.value
    CROSS JOIN open_calls c ON c.name = t.name
    WHERE NOT EXISTS (SELECT 1 FROM open_calls WHERE name = t.name LIMIT 1 OFFSET {few})
        AND (c.guess = t.id OR NOT t.flags & {Trait.FILE_LOCAL:d}
            AND (SELECT language FROM files WHERE id = t.id >> {SLOT_BITS})
                = (SELECT language FROM files WHERE id = c.source >> {SLOT_BITS}))
        AND NOT EXISTS (SELECT 1 FROM edges e WHERE
            (e.source, e.type, e.target, e.line) = (c.source, {EdgeType.CALLS:d}, t.id, c.line))
    GROUP BY c.source, c.line, c.name"""
_WHAT_EXISTS = statement(
    """SELECT EXISTS (SELECT 1 FROM edges WHERE source = ?1 AND type = {EdgeType.OVERRIDES:d}),
    EXISTS (SELECT 1 FROM edges WHERE target = ?1 AND type IN ({references})),
    EXISTS (SELECT 1 FROM edges WHERE target = ?1 AND type = {EdgeType.IMPORTS:d}),
    (SELECT group_concat(DISTINCT language) FROM files
        WHERE id IN (SELECT source >> {SLOT_BITS} FROM open_calls WHERE name = ?2))""",
    references=_REFERENCES,
)
# A stage below these went by the name, so its line may as well mean a namesake.
_KNOWN_SITES = statement(
    """SELECT coalesce(e.origin, e.source >> {SLOT_BITS}), e.line
    FROM json_each(?) j CROSS JOIN edges e ON e.target = j.value
    WHERE e.resolution IN ({sure}) AND e.type NOT IN ({repeats})""",
    sure=[stage for stage, confidence in CONFIDENCE.items() if confidence >= 0.8],
    repeats=(EdgeType.OVERRIDES, EdgeType.WRITES),
)
_UNRESOLVED = statement("""SELECT name, iif(count(DISTINCT guessed) = 1, min(guessed), NULL) best
    FROM (SELECT c.*, iif(c.resolution = {Resolution.FUZZY:d}, NULL, c.guess) guessed
        FROM json_each(?) j CROSS JOIN open_calls c ON c.source = j.value) c
    WHERE NOT EXISTS (SELECT 1 FROM edges e CROSS JOIN nodes n ON n.id = e.target
        WHERE e.source = c.source AND e.line = c.line AND n.name = c.name)
    GROUP BY name ORDER BY best IS NULL, min(line), name""")
_CALLS_OF_FILE = statement("""SELECT coalesce(o.path, ?), e.line, f.path, n.start_line, n.end_line,
        replace(replace(n.prefix || n.name, char(9), ' '), char(10), ' ')
            || iif(n.suffix GLOB '!*', '!', ''), min(e.resolution)
    FROM edges e CROSS JOIN nodes n ON n.id = e.target
    CROSS JOIN files f ON f.id = n.id >> {SLOT_BITS} LEFT JOIN files o ON o.id = e.origin
    WHERE e.source BETWEEN ? AND ? AND e.type = {EdgeType.CALLS:d}
    GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 3, 4, 5, 6""")


class _Query(NamedTuple):
    """SQL over rows of (far, near, type, line, source, target). ?2 is a limit and ?3 an offset."""

    page: str
    total: str
    far_ends: str

    @classmethod
    def of(cls, *parts: str) -> "_Query":
        rows = " UNION ALL ".join(parts)
        # Sorting needs only the index. The rest is looked up for the rows of the page alone.
        page = f"""SELECT p.near, p.type, p.line, e.resolution, coalesce(o.path, p.path),
                {NODE_COLUMNS}
            FROM (SELECT r.*, s.is_test, s.path
                FROM ({rows}) r CROSS JOIN files s ON s.id = r.source >> {SLOT_BITS}
                ORDER BY s.is_test, s.path, r.line, r.target, r.source LIMIT +?2 OFFSET +?3) p
            CROSS JOIN nodes n ON n.id = p.far {NODE_FILE}
            LEFT JOIN edges e
                ON (e.source, e.type, e.target, e.line) = (p.source, p.type, p.target, p.line)
            LEFT JOIN files o ON o.id = e.origin
            ORDER BY p.is_test, p.path, p.line, f.path, n.start_line, n.name"""
        total, far_ends = (
            f"SELECT {what} FROM ({rows}) LIMIT +?2 OFFSET +?3"
            for what in ("count(*)", "DISTINCT far")
        )
        return cls(page, total, far_ends)


# A route calls its handler, and a call to a base method may run any override.
_CALLERS = _Query.of(
    statement(_ARRIVING, types=_CALLS), statement(_LEAVING, types=EdgeType.HANDLES)
)
_CALLEES = _Query.of(
    statement(_LEAVING, types=_CALLS),
    statement(_ARRIVING, types=(EdgeType.HANDLES, EdgeType.OVERRIDES)),
)
_BASE_CALLERS = _Query.of(statement(_ARRIVING, types=_CALLS))
_REFERRERS = _Query.of(statement(_ARRIVING_ONCE, types=_REFERENCES))
_IMPORTERS = _Query.of(statement(_ARRIVING, types=EdgeType.IMPORTS))
_BASE_USERS = _Query.of(statement(_ARRIVING_ONCE, types=(EdgeType.USAGE, EdgeType.WRITES)))
_POSSIBLE_CALLERS = _Query.of(statement(_OPEN))
_FURTHER_POSSIBLE_CALLERS = _Query.of(statement(_FURTHER_OPEN, few=_FEW_OPEN_CALLS))


class CallSite(NamedTuple):
    """`near` is the end that the question came from, and `node` the other."""

    near: int
    type: int
    line: int
    resolution: int | None
    path: str
    node: Node


class StoredCallSites:
    """The sites of one kind at some nodes: product code first, then by path and line."""

    def __init__(self, graph: Graph, query: _Query, near: int | str, *others: int | str) -> None:
        self._execute = graph.connection.execute
        self._query = query
        self._near = near
        self._others = others
        self._first: tuple[list[CallSite], int] | None = None

    def page(self, offset: int, limit: int) -> tuple[list[CallSite], int]:
        """Some of the sites, and the number of them all."""
        if self._first:
            sites, total = self._first
            if min(offset + limit, total) <= len(sites):
                return sites[offset : offset + limit], total
        page = self._read(offset, limit)
        self._first = None if offset else page
        return page

    def far_ends(self, limit: int) -> list[int]:
        return [far for (far,) in self._rows(self._query.far_ends, limit)]

    def _read(self, offset: int, limit: int) -> tuple[list[CallSite], int]:
        rows = self._rows(self._query.page, limit, offset) if limit else ()
        sites = [CallSite(row[0], row[1], row[2], row[3], row[4], Node(*row[5:])) for row in rows]
        if len(sites) < limit and (sites or not offset):
            return sites, offset + len(sites)
        [(total,)] = self._rows(self._query.total, 1)
        return sites, total

    def _rows(self, sql: str, limit: int, offset: int = 0) -> Iterator[Any]:
        return self._execute(sql, (self._near, limit, offset, *self._others))


class CallForm(NamedTuple):
    """How a call of some symbol could be written."""

    name: str
    languages: Sequence[str]
    only_in_its_file: bool


class Surroundings(NamedTuple):
    """Most symbols have none of these, and asking is far cheaper than sorting nothing thrice."""

    overrides: bool
    has_references: bool
    is_imported: bool
    open_call_languages: list[str]


class ResolvedCall(Struct, frozen=True, gc=False):
    path: str
    line: int
    target_path: str
    target_first: int
    target_last: int
    target_name: str
    resolution: int


def surroundings(graph: Graph, node: int, called_as: str) -> Surroundings:
    row = graph.connection.execute(_WHAT_EXISTS, (node, called_as)).get
    overrides, referred, imported = map(bool, row[:3])
    return Surroundings(overrides, referred, imported, row[3].split(",") if row[3] else [])


def callers(graph: Graph, nodes: Iterable[int]) -> StoredCallSites:
    return StoredCallSites(graph, _CALLERS, json_list(nodes))


def base_callers(graph: Graph, bases: Iterable[int]) -> StoredCallSites:
    return StoredCallSites(graph, _BASE_CALLERS, json_list(bases))


def base_users(graph: Graph, bases: Iterable[int]) -> StoredCallSites:
    return StoredCallSites(graph, _BASE_USERS, json_list(bases))


def callees(graph: Graph, nodes: Iterable[int]) -> StoredCallSites:
    return StoredCallSites(graph, _CALLEES, json_list(nodes))


def referrers(graph: Graph, nodes: Iterable[int]) -> StoredCallSites:
    """The references that are neither calls nor imports."""
    return StoredCallSites(graph, _REFERRERS, json_list(nodes))


def importers(graph: Graph, nodes: Iterable[int]) -> StoredCallSites:
    return StoredCallSites(graph, _IMPORTERS, json_list(nodes))


def possible_callers(
    graph: Graph, node: int, form: CallForm, listed: Iterable[int]
) -> StoredCallSites:
    """The open calls that guess a node or have its form, but for those with an edge to `listed`."""
    languages = f" {' '.join(form.languages)} "
    file = file_of(node) if form.only_in_its_file else 0
    others = form.name, languages, file, json_list(listed)
    return StoredCallSites(graph, _POSSIBLE_CALLERS, node, *others)


def further_possible_callers(graph: Graph, nodes: Iterable[int]) -> StoredCallSites:
    """The open calls that have the name of one of these nodes, where a name has few."""
    return StoredCallSites(graph, _FURTHER_POSSIBLE_CALLERS, json_list(nodes))


def known_sites(graph: Graph, targets: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The file and line of each edge that surely leads to one of these nodes."""
    return graph.connection.execute(_KNOWN_SITES, (json_list(targets),))


def unresolved_names(graph: Graph, sources: Iterable[int]) -> dict[str, int | None]:
    """What these call with no sure target: names with a best guess first, then in source order."""
    return dict(graph.connection.execute(_UNRESOLVED, (json_list(sources),)))


def resolved_calls(graph: Graph, file: int, path: str) -> Iterator[ResolvedCall]:
    """Of one file, sorted, with one row for each site and target."""
    return starmap(
        ResolvedCall, graph.connection.execute(_CALLS_OF_FILE, (path, *node_range(file)))
    )
