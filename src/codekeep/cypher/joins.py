"""A part of a pattern as SQL joins.

A node or relationship may come from several tables, so a join is a list of branches: plain
SELECTs whose rows together are its matches. The order of the tables is the planner's own.
"""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from codekeep.cypher.layout import JoinStep, Layout, NodeRow, RelationshipRow
from codekeep.cypher.patterns import Hop
from codekeep.cypher.value_rules import Value

# These keep a statement quick to prepare, and well inside SQLite's limits.
MAX_BRANCHES = 16
MAX_TABLES = 24
MAX_NAMES = 1000
MAX_UNROLLED = 5
MAX_REACH_DEPTH = 6


class Aliases:
    """The aliases and bound values of one statement. Values reach SQL in no other way."""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        self._count = 0

    def fresh(self) -> str:
        self._count += 1
        return f"t{self._count}"

    @property
    def has_room(self) -> bool:
        """Nested subqueries multiply their branches, so a short query can make endless SQL."""
        return self._count < MAX_NAMES

    def bind(self, value: Value) -> str:
        name = self.fresh()
        self.values[name] = value
        return f":{name}"


class Branch(Struct, frozen=True):
    tables: tuple[JoinStep, ...] = ()
    conditions: tuple[str, ...] = ()
    nodes: dict[str, NodeRow] = {}
    relationships: dict[str, RelationshipRow] = {}

    def with_node(self, variable: str, node: NodeRow) -> "Branch":
        return replace(self, tables=self.tables + node.tables, nodes={**self.nodes, variable: node})

    def where(self, condition: str) -> "Branch":
        return replace(self, conditions=(*self.conditions, condition))

    def identity(self, variable: str) -> list[str]:
        """The values that identify a node or relationship, or none for any other variable."""
        if node := self.nodes.get(variable):
            return [node.id]
        row = self.relationships.get(variable)
        return [row.source, row.code, row.target, row.serial] if row else []

    def same(self, one: str, other: str) -> str:
        pairs = zip(self.identity(one), self.identity(other), strict=True)
        return f"({' AND '.join(f'{left} = {right}' for left, right in pairs)})"

    def select(self, columns: Iterable[str], tail: str = "") -> str:
        head = ", ".join(columns) or "1"
        conditions = list(self.conditions)
        needed = [test for table in self.tables if not table.is_lookup for test in table.conditions]
        text = " ".join([head, tail, *conditions, *needed])
        tables = [t for t in self.tables if not t.is_lookup or f"{t.alias}." in text]
        conditions[:0] = [test for table in tables for test in table.conditions]
        sources = " CROSS JOIN ".join(f"{table.source} {table.alias}" for table in tables)
        where = " AND ".join(conditions) or "1"
        return f"SELECT {head}{sources and ' FROM ' + sources} WHERE {where} {tail}"


# Extends branches by a hop from the named node, or gives None if SQL is not the way to.
Join = Callable[[Sequence[Branch], Hop, str, Layout, Aliases], list[Branch] | None]


def expand(
    branches: Sequence[Branch], hop: Hop, near: str, layout: Layout, names: Aliases
) -> list[Branch]:
    """Follow one relationship from a node that every branch has."""
    far, direction = hop.across(near)
    alias, far_alias = names.fresh(), names.fresh()
    expanded = []
    for branch in branches:
        origin = branch.nodes[near].id
        for outgoing in (direction > 0,) if direction else (True, False):
            for row in layout.relationships(alias, hop.types, origin, outgoing):
                end = row.target if outgoing else row.source
                found = replace(
                    branch,
                    tables=_joined(branch.tables, row.tables, closes=far in branch.nodes),
                    relationships={**branch.relationships, hop.variable: row},
                )
                if not direction and not outgoing:
                    found = found.where(f"{row.source} <> {row.target}")  # a loop counts once
                expanded.append(_arrive(found, far, end, layout, far_alias))
    return expanded


def _joined(
    tables: tuple[JoinStep, ...], added: tuple[JoinStep, ...], *, closes: bool
) -> tuple[JoinStep, ...]:
    """In `(a)-->(b)-->(a)` few rows pass the last hop, so `b` is read only for those."""
    if closes and tables and tables[-1].is_lookup:
        return (*tables[:-1], *added, tables[-1])
    return tables + added


def unroll(
    branches: Sequence[Branch], hop: Hop, near: str, layout: Layout, names: Aliases
) -> list[Branch] | None:
    """Follow a short hop of variable length, as one set of branches for each length."""
    low, high = hop.length or (1, 1)
    if high is None or high > MAX_UNROLLED:
        return None
    far, direction = hop.across(near)
    alias, ends = names.fresh(), []
    links: list[str] = []
    for length in range(high + 1):
        if length:
            link, node = f" {names.fresh()}", f" {names.fresh()}"
            step = Hop(near, link, node, hop.types, direction, None, None)
            branches, near = expand(branches, step, near, layout, names), node
            for earlier in links:
                branches = [each.where(f"NOT {each.same(link, earlier)}") for each in branches]
            links.append(link)
            if not is_small(branches):
                return None
        if length >= low:
            ends += [_arrive(each, far, each.nodes[near].id, layout, alias) for each in branches]
    return ends


def reach(
    branches: Sequence[Branch], hop: Hop, near: str, layout: Layout, names: Aliases
) -> list[Branch] | None:
    """Join each node that a hop of least length 0 or 1 can end at, once.

    Along one direction the shortest walk to a node is a trail, so repeats need no test.
    """
    low, high = hop.length or (1, 1)
    far, direction = hop.across(near)
    # With a bound, a node is visited once for each depth that it is found at.
    if not direction or (high or 0) > MAX_REACH_DEPTH:
        return None
    seen, link, found, alias = (names.fresh() for _ in range(4))
    depth = "1" if high is None else f"{seen}.depth + 1"
    room = "1" if high is None else f"{seen}.depth < {names.bind(high)}"
    steps = [
        Branch((JoinStep(seen, seen), *row.tables), (room,)).select(
            [row.target if direction > 0 else row.source, depth]
        )
        for row in layout.relationships(link, hop.types, f"{seen}.id", direction > 0)
    ]
    expanded = []
    for branch in branches:
        terms = " UNION ".join([f"SELECT {branch.nodes[near].id}, 0", *steps])
        ids = f"SELECT json_group_array(DISTINCT id) FROM {seen} WHERE depth >= {names.bind(low)}"
        table = JoinStep(found, f"json_each((WITH RECURSIVE {seen}(id, depth) AS ({terms}) {ids}))")
        joined = replace(branch, tables=(*branch.tables, table))
        expanded.append(_arrive(joined, far, f"{found}.value", layout, alias))
    return expanded


def _arrive(branch: Branch, far: str, id: str, layout: Layout, alias: str) -> Branch:
    if far in branch.nodes:
        return branch.where(f"{id} = {branch.nodes[far].id}")
    return branch.with_node(far, layout.lookup(alias, id))


def is_small(branches: Sequence[Branch]) -> bool:
    return len(branches) <= MAX_BRANCHES and all(len(b.tables) <= MAX_TABLES for b in branches)
