"""Everything that may behave differently once some symbols have changed, nearest first.

A shortest-path search against the direction of calls. Each step costs more the less sure it is, so
the order of arrival ranks the tests, and the steps taken explain them. `leads.py` says which steps
there are.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from codekeep.host.deadline import check
from codekeep.store.graph import Graph, Node


class Step(NamedTuple):
    words: str  # what the affected code does to the code that it depends on
    cost: int


CHANGED = Step("", 0)
BROKEN = Step("still uses", 1)
CALLS = Step("calls", 2)
HANDLED = Step("is handled by", 1)
DISPATCHES = Step("may dispatch to", 2)
DEFINES = Step("defines", 2)
BELONGS = Step("is in", 2)
BUILDS = Step("builds", 1)
USES = Step("uses", 3)
EXTENDS = Step("extends", 3)
CONFIGURED = Step("is configured by", 3)
SETS_UP = Step("is set up by", 3)
MAY_CALL = Step("may call", 5)
NAMES = Step("names", 6)
IMPORTS = Step("imports", 6)
SHIPS = Step("is built from", 4)
LOADS = Step("computes", 4)
IMPLICIT = Step("implicitly runs", 6)


class Arrival(NamedTuple):
    node: Node
    step: Step
    line: int  # of the site, or 0
    before: "Arrival | None"
    cost: int
    hops: int

    def chain(self) -> Iterator["Arrival"]:
        """From here back to the change."""
        arrival: Arrival | None = self
        while arrival:
            yield arrival
            arrival = arrival.before


class AsBase(NamedTuple):
    """A base method that is reached only as the way to one of its overrides."""

    node: int


_Key = int | AsBase
Lead = tuple[_Key, Step, int]  # a node, the step to it and the line
# Gives the leads from some arrivals, each with the arrival that it starts from.
LeadsFrom = Callable[[list[Arrival]], Iterable[tuple[Lead, Arrival]]]


class _Way(NamedTuple):
    step: Step
    line: int
    before: Arrival | None


class Reach:
    def __init__(self, graph: Graph, leads_from: LeadsFrom, depth: int, limit: int) -> None:
        self.arrivals: dict[int, Arrival] = {}  # in order
        self.stopped = False  # by `limit`
        self.deeper = False  # there is more past `depth`
        self._graph = graph
        self._leads_from = leads_from
        self._depth = depth
        self._limit = limit
        self._costs: dict[_Key, int] = {}
        self._waiting: dict[int, dict[_Key, _Way]] = defaultdict(dict)

    def start_at(
        self, node: int, step: Step = CHANGED, line: int = 0, cause: Node | None = None
    ) -> None:
        self._offer((node, step, line), Arrival(cause, CHANGED, 0, None, 0, 0) if cause else None)

    def run(self) -> None:
        while self._waiting and not self.stopped:
            check()
            cost = min(self._waiting)
            arrivals = self._arrivals_at(cost)
            room = self._limit - len(self.arrivals) if cost else len(arrivals)
            for arrival in arrivals[: max(room, 0)]:
                self.arrivals.setdefault(arrival.node.id, arrival)
            self.stopped = len(arrivals) > room
            if not self.stopped:
                for lead, before in self._leads_from(arrivals):
                    self._offer(lead, before)

    def _arrivals_at(self, cost: int) -> list[Arrival]:
        """What waits at this cost, unless a cheaper way to it has been found since."""
        ways = {
            key: way for key, way in self._waiting.pop(cost).items() if self._costs[key] == cost
        }
        nodes = {node.id: node for node in self._graph.nodes(map(_node_of, ways))}
        arrivals = []
        for key, (step, line, before) in ways.items():
            if node := nodes.get(_node_of(key)):
                arrivals.append(Arrival(node, step, line, before, cost, _hops(step, before)))
        # Ids depend on past edits, and must not decide which of two equal chains is told.
        arrivals.sort(key=lambda each: (each.node.path, each.node.start_line, each.node.name))
        return arrivals

    def _offer(self, lead: Lead, before: Arrival | None) -> None:
        key, step, line = lead
        cost = step.cost + (before.cost if before else 0)
        if cost < self._costs.get(key, cost + 1):
            if before and before.hops >= self._depth and step is not BELONGS:
                self.deeper = True
                return
            self._costs[key] = cost
            self._waiting[cost][key] = _Way(step, line, before)


def _hops(step: Step, before: Arrival | None) -> int:
    """The cheapest steps, as from a handler to its route, do not count towards the depth."""
    if before is None:
        return 0
    return before.hops + 1 if step.cost > 1 or step is BROKEN else before.hops


def _node_of(key: _Key) -> int:
    return key if isinstance(key, int) else key.node
