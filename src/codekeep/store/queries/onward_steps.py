"""The steps by which running one symbol may lead to writing a table."""

from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from codekeep.model.marks import Topic
from codekeep.model.vocabulary import CALLABLE_LABELS, EdgeType
from codekeep.store.graph import Graph, Node
from codekeep.store.ids import file_of, node_range
from codekeep.store.sql import json_list, statement

_STEPS = statement(
    """SELECT e.source, e.target, e.type, e.line
    FROM json_each(?1) j CROSS JOIN edges e ON e.source = j.value AND e.type IN ({forward})
    UNION ALL SELECT e.source, e.target, e.type, e.line
    FROM json_each(?1) j CROSS JOIN edges e ON e.source = j.value AND e.type = {EdgeType.USAGE:d}
    CROSS JOIN nodes n ON n.id = e.target AND n.label IN ({called})
    UNION ALL SELECT e.target, e.source, e.type, e.line
    FROM json_each(?1) j CROSS JOIN edges e ON e.target = j.value AND e.type IN ({backward})""",
    forward=(EdgeType.CALLS, EdgeType.HTTP_CALLS, EdgeType.ASYNC_CALLS, EdgeType.WRITES_TABLE),
    called=tuple(CALLABLE_LABELS),
    backward=(EdgeType.HANDLES, EdgeType.OVERRIDES),
)


class OnwardStep(NamedTuple):
    near: int
    far: int
    type: int
    line: int


def has_tables(graph: Graph) -> bool:
    sql = "SELECT EXISTS (SELECT 1 FROM wiring WHERE topic = ?)"
    return bool(graph.connection.execute(sql, (Topic.DATA,)).get)


def written_in_lines(graph: Graph, node: Node) -> list[int]:
    """A component's handlers are run by its framework, whether or not it names them."""
    sql = statement(
        """SELECT id FROM nodes WHERE id BETWEEN ? AND ? AND start_line >= ? AND end_line <= ?
        AND label IN ({called}) AND id != ? ORDER BY start_line""",
        called=tuple(CALLABLE_LABELS),
    )
    place = (*node_range(file_of(node.id)), node.start_line, node.end_line, node.id)
    return [id for (id,) in graph.connection.execute(sql, place)]


def onward_steps(graph: Graph, nodes: Iterable[int]) -> Iterator[OnwardStep]:
    """A function that is handed on, as in `useMutation(api.save)`, counts as called."""
    return starmap(OnwardStep, graph.connection.execute(_STEPS, (json_list(nodes),)))
