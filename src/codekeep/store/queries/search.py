"""Nodes that fit filters and words, a page at a time."""

import json
from collections.abc import Iterator
from enum import Enum
from itertools import starmap
from typing import Any, NamedTuple

from codekeep.model.vocabulary import Label
from codekeep.store.graph import Graph, Node
from codekeep.store.ids import FOLDER_RANGE, node_range
from codekeep.store.queries.files import last_file_id
from codekeep.store.sql import NODE_COLUMNS, NODE_FILE, json_list, statement
from codekeep.text.line_patterns import LinePattern

_DEGREE = statement("""((SELECT count(DISTINCT source) FROM edges
        WHERE target = n.id AND type != {EdgeType.FILE_CHANGES_WITH:d})
    + (SELECT count(DISTINCT target) FROM edges
        WHERE source = n.id AND type != {EdgeType.FILE_CHANGES_WITH:d}))""")
_IS_BUSY = """n.id IN (SELECT target FROM edges GROUP BY target HAVING count(*) >= ?
    UNION ALL SELECT source FROM edges GROUP BY source HAVING count(*) >= ?)"""
_IS_LISTED = "n.id IN (SELECT value FROM json_each(?))"
_IS_UNLISTED = "+n.id NOT IN (SELECT value FROM json_each(?))"
_IS_IN_FILES = statement("n.id >> {SLOT_BITS} IN (SELECT value FROM json_each(?))")
_IS_MINOR = statement(
    "(n.label IN ({Label.Variable:d}, {Label.Module:d}) OR n.flags & {Trait.DECLARATION:d})"
)
_IS_OUTLINE = statement("n.flags & {Trait.OUTLINE:d}")
_USES = "(SELECT count(*) FROM (SELECT 1 FROM edges WHERE target = n.id LIMIT 20))"
_TIES = "f.path, n.start_line, n.prefix, n.name, n.suffix"

_NODES = "nodes n"
_NODES_BY_FILE = statement("""json_each(?) j CROSS JOIN nodes n
    ON n.id BETWEEN j.value << {SLOT_BITS} AND j.value << {SLOT_BITS} | {SLOT_MASK}""")
_NAMED = "SELECT rowid AS id, -rank AS fit FROM symbol_words WHERE symbol_words MATCH ?"
_DESCRIBED = f"""SELECT n.id, (SELECT sum(value * iif(n.name LIKE key, 1, 0.4)) FROM json_each(?)
        WHERE n.prefix || n.name || ' ' || n.signature || ' ' || n.doc LIKE key HAVING count(*) >= ?
    ) FROM {_NODES_BY_FILE}"""
_NODES_BY_WORDS = f"({_NAMED}) w CROSS JOIN nodes n ON n.id = w.id"
_NODES_BY_DESCRIPTION = f"""(SELECT id, sum(fit) AS fit FROM ({_NAMED} UNION ALL {_DESCRIBED})
    GROUP BY id HAVING sum(fit) NOT NULL) w CROSS JOIN nodes n ON n.id = w.id"""

_NAMES = "count(*), CAST(coalesce(group_concat(name, char(10)), '') AS BLOB)"
_ONE_LINE_NAMES = "CAST(group_concat(replace(name, char(10), ' '), char(10)) AS BLOB)"
_FILES_PER_SCAN = 200


class Order(Enum):
    PLAIN = f"{_IS_OUTLINE}, f.is_test, {_IS_MINOR}"
    SHORTEST_NAME = f"{PLAIN}, length(n.name)"
    DEGREE = f"{_DEGREE} DESC"
    WORDS = f"""-w.fit * iif(f.is_test, 0.5, 1) * iif({_IS_MINOR}, 0.7, 1)
        * iif({_IS_OUTLINE}, 0.3, 1) * (1 + {_USES} / 40.0)"""


class Filters(NamedTuple):
    label: Label | None = None
    name: LinePattern | None = None
    files: list[int] | None = None
    min_degree: int | None = None
    max_degree: int | None = None


class Description(NamedTuple):
    """Words to look for in the owner, name, signature and doc of each symbol of some files."""

    files: list[int]
    words: dict[str, float]  # letters and digits, with what each is worth
    least: int  # how many of them a symbol must have


class NodeSelection(NamedTuple):
    """Some of a graph's nodes. Each step gives a new one, and `select` gives the first."""

    graph: Graph
    tables: str = _NODES
    conditions: tuple[str, ...] = ()
    bindings: tuple[Any, ...] = ()

    def keep(self, nodes: list[Node]) -> list[Node]:
        """Those of them that are selected."""
        if not (nodes and self.conditions):
            return nodes
        among = self._also(_IS_LISTED, json_list(node.id for node in nodes))
        ids = {id for (id,) in among._read("n.id")}
        return [node for node in nodes if node.id in ids]

    def without(self, nodes: list[Node]) -> "NodeSelection":
        return self._also(_IS_UNLISTED, json_list(node.id for node in nodes)) if nodes else self

    def with_words(self, match: str, description: Description | None = None) -> "NodeSelection":
        """Those whose name fits an FTS5 query, and those that fit the description."""
        if description is None:
            return self._replace(tables=_NODES_BY_WORDS, bindings=(match, *self.bindings))
        patterns = json.dumps({f"%{word}%": worth for word, worth in description.words.items()})
        bindings = (match, patterns, description.least, json_list(description.files))
        return self._replace(tables=_NODES_BY_DESCRIPTION, bindings=bindings + self.bindings)

    def has_product_code(self) -> bool:
        return bool(self._also("NOT f.is_test")._read("1", NODE_FILE, "LIMIT 1").get)

    def page(self, order: Order, offset: int, limit: int) -> tuple[list[Node], int]:
        """Some of the nodes, and the number of them all."""
        ending = f"ORDER BY {order.value}, {_TIES} LIMIT +? OFFSET +?"
        nodes = list(starmap(Node, self._read(NODE_COLUMNS, NODE_FILE, ending, limit, offset)))
        if len(nodes) < limit and (nodes or not offset):
            return nodes, offset + len(nodes)
        return nodes, self._read("count(*)").get

    def _also(self, condition: str, *bindings: Any) -> "NodeSelection":
        conditions = (*self.conditions, condition)
        return NodeSelection(self.graph, self.tables, conditions, self.bindings + bindings)

    def _read(self, columns: str, joined: str = "", ending: str = "", *bindings: Any) -> Any:
        where = " AND ".join(self.conditions) or "1"
        sql = f"SELECT {columns} FROM {self.tables} {joined} WHERE {where} {ending}"
        return self.graph.connection.execute(sql, self.bindings + bindings)


def select(graph: Graph, filters: Filters) -> NodeSelection:
    selection = NodeSelection(graph)
    if filters.label:
        selection = selection._also("n.label = ?", int(filters.label))
    if filters.name:
        named = json_list(_scan_names(selection, filters.name, filters.files))
        selection = NodeSelection(graph)._also(_IS_LISTED, named)
    elif filters.files is not None:
        selection = selection._also(_IS_IN_FILES, json_list(filters.files))
    if filters.min_degree:
        selection = selection._also(f"{_DEGREE} >= ?", filters.min_degree)
    if filters.max_degree is not None:
        selection = selection._also(f"{_DEGREE} <= ?", filters.max_degree)
        if not filters.label:
            # Files, folders and keys mostly have no edge, and would bury the unused symbols.
            selection = selection._also(f"n.label > ? AND NOT {_IS_OUTLINE}", int(Label.File))
    return selection


def list_symbols(graph: Graph, filters: Filters, offset: int, limit: int) -> tuple[list[Node], int]:
    """With no words to start from, start from whatever spares a scan of every node."""
    selection = select(graph, filters)
    if filters.files is not None and not filters.name:
        bindings = (json_list(filters.files), *selection.bindings)
        selection = selection._replace(tables=_NODES_BY_FILE, bindings=bindings)
    elif filters.min_degree and not filters.name:
        # One of the two directions must supply half of the degree.
        busy = selection._also(_IS_BUSY, *[filters.min_degree / 2] * 2)
        # The page and its total would each scan every edge.
        selection = NodeSelection(graph)._also(_IS_LISTED, busy._read("json_group_array(n.id)").get)
    return selection.page(Order.DEGREE if filters.min_degree else Order.PLAIN, offset, limit)


def degree(graph: Graph, node: Node) -> int:
    """How many nodes have an edge to this one, plus how many it has an edge to."""
    count: int = NodeSelection(graph)._also("n.id = ?", node.id)._read(_DEGREE).get
    return count


def _scan_names(
    selection: NodeSelection, pattern: LinePattern, files: list[int] | None
) -> Iterator[int]:
    """Match names in batches that SQLite joins, so that no row passes through Python."""
    for bounds in _all_batches(selection.graph) if files is None else map(node_range, files):
        batch = selection._also("n.id BETWEEN ? AND ?", *bounds)
        count, names = batch._read(_NAMES).get
        if names.count(b"\n") >= max(count, 1):
            # Few names hold a line feed, and replacing it in all would double the time.
            names = batch._read(_ONE_LINE_NAMES).get
        if lines := [number for number, _, _ in pattern.lines(names)]:
            ids = batch._read("group_concat(id)").get.split(",")
            yield from (int(ids[number - 1]) for number in lines)


def _all_batches(graph: Graph) -> Iterator[tuple[int, int]]:
    for first in range(0, last_file_id(graph) + 1, _FILES_PER_SCAN):
        yield node_range(first, first + _FILES_PER_SCAN - 1)
    yield FOLDER_RANGE
