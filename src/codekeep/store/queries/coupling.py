"""How much files and symbols depend on one another."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

import msgspec

from codekeep.store.graph import Graph
from codekeep.store.ids import file_of, node_range, runs
from codekeep.store.sql import json_list, statement

_FILES_PER_QUERY = 64
_TYPE_BITS = 5

# GROUP BY would sort every edge. A range of the primary key, counted in Python, sorts nothing.
_TARGETS = statement(
    """SELECT json_group_array(target >> {SLOT_BITS} << {type_bits} | type)
    FROM edges WHERE source BETWEEN ?1 AND ?2 AND target NOT BETWEEN ?1 AND ?2""",
    type_bits=_TYPE_BITS,
)
_FAN_IN = statement("""SELECT e.target, count(DISTINCT e.source) uses,
        count(DISTINCT e.source >> {SLOT_BITS})
    FROM edges e INDEXED BY edges_by_target
    WHERE e.target BETWEEN ?1 AND ?2 AND e.target & {SLOT_MASK}
        AND +e.type IN ({EdgeType.CALLS:d}, {EdgeType.USAGE:d}, {EdgeType.USES_TYPE:d},
            {EdgeType.INHERITS:d}, {EdgeType.IMPLEMENTS:d})
        AND e.source >> {SLOT_BITS} NOT IN (SELECT id FROM files WHERE is_test)
    GROUP BY e.target HAVING uses > 1""")
_FAN_OUT = statement("""SELECT source, count(DISTINCT target) calls FROM edges
    WHERE source BETWEEN ?1 AND ?2 AND source & {SLOT_MASK} AND +type = {EdgeType.CALLS:d}
    GROUP BY source HAVING calls > 1""")
_IMPORTS = statement("""SELECT j.value, e.target >> {SLOT_BITS}, e.line FROM json_each(?) j
    CROSS JOIN edges e ON e.source = j.value << {SLOT_BITS} AND e.type = {EdgeType.IMPORTS:d}""")
_IS_USED = statement("""SELECT 1 FROM edges WHERE target BETWEEN ?1 AND ?2
    AND source >> {SLOT_BITS} != ?1 >> {SLOT_BITS} LIMIT 1""")
_IS_USED_BY_PRODUCT = statement("""SELECT 1
    FROM edges e CROSS JOIN files f ON f.id = e.source >> {SLOT_BITS}
    WHERE e.target BETWEEN ?1 AND ?2 AND f.id != ?1 >> {SLOT_BITS} AND NOT f.is_test LIMIT 1""")
_LAST_TOP_LEVEL_CALL = statement("""SELECT e.source, max(e.line) FROM json_each(?) j
    CROSS JOIN edges e ON e.source = j.value << {SLOT_BITS} AND e.type = {EdgeType.CALLS:d}
    GROUP BY e.source""")


class FanIn(NamedTuple):
    symbols: int
    files: int


class Import(NamedTuple):
    source_file: int
    target_file: int
    line: int


class CouplingSites(NamedTuple):
    target_file: int
    type: int
    total: int


def sites_from(graph: Graph, files: Iterable[int]) -> Iterator[CouplingSites]:
    """The edges that start in these files, by where they end. Some within them are left out."""
    counts: Counter[int] = Counter()
    for first, last in runs(files, _FILES_PER_QUERY):
        keys = graph.connection.execute(_TARGETS, node_range(first, last)).get
        counts.update(msgspec.json.decode(keys))
    return (CouplingSites(*divmod(key, 1 << _TYPE_BITS), total) for key, total in counts.items())


def fan_in(graph: Graph, files: Collection[int]) -> dict[int, FanIn]:
    """The users, tests aside, of each symbol of these files that has several."""
    rows = graph.connection.execute(_FAN_IN, _span(files))
    return {node: FanIn(*users) for node, *users in rows if file_of(node) in files}


def fan_out(graph: Graph, files: Collection[int]) -> dict[int, int]:
    """The number of callees of each symbol of these files that has several."""
    rows = graph.connection.execute(_FAN_OUT, _span(files))
    return {node: callees for node, callees in rows if file_of(node) in files}


def top_level_imports(graph: Graph, files: Iterable[int]) -> Iterator[Import]:
    return starmap(Import, graph.connection.execute(_IMPORTS, (json_list(files),)))


def is_used_elsewhere(graph: Graph, file: int, *, tests_count: bool) -> bool:
    """Whether an edge from another file ends in this one."""
    sql = _IS_USED if tests_count else _IS_USED_BY_PRODUCT
    return bool(graph.connection.execute(sql, node_range(file)).get)


def last_top_level_calls(graph: Graph, files: Iterable[int]) -> dict[int, int]:
    """The line of each file's last call outside any symbol, by its File node."""
    return dict(graph.connection.execute(_LAST_TOP_LEVEL_CALL, (json_list(files),)))


def _span(files: Collection[int]) -> tuple[int, int]:
    return node_range(min(files, default=0), max(files, default=0))
