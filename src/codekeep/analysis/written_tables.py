"""The tables that a symbol may change, each with the shortest chain of calls that leads there."""

from collections.abc import Iterator
from typing import NamedTuple

from codekeep.analysis.call_tree import MAX_FRONTIER
from codekeep.model.vocabulary import EdgeType
from codekeep.store.graph import Graph, Node
from codekeep.store.queries.onward_steps import (
    OnwardStep,
    has_tables,
    onward_steps,
    written_in_lines,
)


class TableWrite(NamedTuple):
    table: str
    chain: list[Node]  # from the traced symbol to the one that writes
    line: int


def written_tables(graph: Graph, node: Node, depth: int) -> list[TableWrite]:
    """The nearest first. A table that is declared twice is listed once."""
    if not has_tables(graph):
        return []
    frontier = [node.id, *written_in_lines(graph, node)]
    callers: dict[int, int | None] = dict.fromkeys(frontier)
    found: dict[str, TableWrite] = {}
    for _ in range(depth):
        steps = _in_source_order(graph, frontier)
        frontier = []
        for step in steps:
            if step.type == EdgeType.WRITES_TABLE:
                if (table := graph.node(step.far).name) not in found:
                    chain = [*map(graph.node, _back_from(step.near, callers))][::-1]
                    found[table] = TableWrite(table, chain, step.line)
            elif step.far not in callers and len(frontier) < MAX_FRONTIER:
                callers[step.far] = step.near
                frontier.append(step.far)
    return list(found.values())


def _in_source_order(graph: Graph, frontier: list[int]) -> list[OnwardStep]:
    places = {id: place for place, id in enumerate(frontier)}
    return sorted(onward_steps(graph, frontier), key=lambda step: (places[step.near], step.line))


def _back_from(id: int | None, callers: dict[int, int | None]) -> Iterator[int]:
    while id is not None:
        yield id
        id = callers[id]
