"""The layout of a project's graph, as `store/schema.py` and `store/ids.py` give it."""

import json
from collections.abc import Collection, Iterable, Sequence
from functools import cache

import apsw

from codekeep.cypher.layout import Column, JoinStep, Layout, NodeRow, RelationshipRow
from codekeep.cypher.value_rules import NodeValue, Relationship, Value
from codekeep.errors import CodekeepError
from codekeep.model.hashes import name_key
from codekeep.model.vocabulary import CONFIDENCE, EdgeType, Label, Resolution, Trait
from codekeep.store.ids import SLOT_BITS, SLOT_MASK
from codekeep.store.sql import SIGNATURE

_LABELS = {label.name: label.value for label in Label}
_TYPES = {edge.name: edge.value for edge in EdgeType}
_RESOLUTIONS = {resolution.value: resolution.name.lower() for resolution in Resolution}
_CONFIDENCES = {resolution.value: confidence for resolution, confidence in CONFIDENCE.items()}
_DERIVED = {EdgeType.CONTAINS, EdgeType.DEFINES, EdgeType.TESTS}
_OUTSIDE_FILES = {"Project", "Package", "Folder"}


def _names(column: str, names: dict[int, str]) -> str:
    cases = " ".join(f"WHEN {code} THEN '{name}'" for code, name in names.items())
    return f"(CASE {column} {cases} END)"


def _of_file(column: str, node: str) -> str:
    return f"(SELECT {column} FROM files WHERE id = {node} >> {SLOT_BITS})"


def _in_file(node: str, file: str) -> str:
    return f"{node} BETWEEN {file} << {SLOT_BITS} AND ({file} << {SLOT_BITS} | {SLOT_MASK})"


def _node_row(n: str, tables: tuple[JoinStep, ...], id: str, file: str | None = None) -> NodeRow:
    """`n` is the alias of `nodes`, and `file` that of `files` if it is joined."""
    path, language, in_test_file = (
        f"{file}.{column}" if file else _of_file(column, id)
        for column in ("path", "language", "is_test")
    )
    local = f"{n}.prefix || {n}.name"
    name = f"""(CASE WHEN {id} < 0 THEN iif({n}.label = {Label.Project:d}, '.', {local})
        WHEN {id} & {SLOT_MASK} THEN {path} || ':' || {local} || {n}.suffix ELSE {path} END)"""

    def has_label(labels: Sequence[str]) -> str:
        codes = sorted({_LABELS[label] for label in labels if label in _LABELS})
        return f"(+{n}.label IN ({', '.join(map(str, codes))}))"

    # It does not read `n`, so that a query which wants only paths need not join the nodes.
    folder = f"iif(label = {Label.Project:d}, '.', prefix || name) FROM nodes WHERE id = {id}"
    file_path = path if file else f"coalesce({path}, (SELECT {folder}))"
    # A plus keeps SQLite from building an index of its own for one statement.
    columns = {
        "name": Column(f"+{n}.name", str),
        "qualified_name": Column(name, str),
        "file_path": Column(file_path, str),
        "start_line": Column(f"nullif({n}.start_line, 0)", int),
        "end_line": Column(f"nullif({n}.end_line, 0)", int),
        "signature": Column(f"nullif({SIGNATURE.format(n)}, '')", str),
        "doc": Column(f"nullif({n}.doc, '')", str),
        "language": Column(f"+{language}", str),
        "method": Column(f"iif({n}.label = {Label.Route:d}, {n}.prefix, NULL)", str),
        "path": Column(f"iif({n}.label = {Label.Route:d}, {n}.name, {file_path})", str),
        "kind": Column(f"iif({n}.label = {Label.Resource:d}, rtrim({n}.prefix, '.'), NULL)", str),
        "is_test": Column(f"({n}.flags & {Trait.TEST} OR {in_test_file} IS 1)", bool),
        "is_exported": Column(f"({n}.flags & {Trait.EXPORTED} > 0)", bool),
    }
    label = _names(f"{n}.label", {code: name for name, code in _LABELS.items()})
    return NodeRow(tables, id, name, columns, has_label, label, (path,) if file else ())


_ANY_NODE = _node_row("n", (), "n.id")
_READ_NODE = f"""SELECT {_ANY_NODE.label}, {", ".join(c.sql for c in _ANY_NODE.columns.values())}
    FROM nodes n WHERE n.id = ?"""


@cache
def _edge_columns(line: str, resolution: str, count: str = "NULL") -> dict[str, Column]:
    # Division gives the same float as Python's literal, which SQLite's own parsing may not.
    cases = [
        f"WHEN {code} THEN {round(value * 100)} / 100.0" for code, value in _CONFIDENCES.items()
    ]
    return {
        "line": Column(f"nullif({line}, 0)", int),
        "confidence": Column(f"(CASE {resolution} {' '.join(cases)} END)", float),
        "resolution": Column(_names(resolution, _RESOLUTIONS), str),
        "count": Column(count, int),
    }


# The `+` keeps SQLite from indexing every edge by type, and reading that index for each file.
_COUNT_DERIVED = {
    EdgeType.CONTAINS: "SELECT count(*) FROM nodes WHERE parent < 0",
    EdgeType.DEFINES: "SELECT count(*) FROM nodes WHERE parent >= 0",
    EdgeType.TESTS: f"""SELECT count(*) FROM files f CROSS JOIN edges e
        ON e.source >= f.id << {SLOT_BITS} AND e.source < f.id + 1 << {SLOT_BITS}
        WHERE f.is_test AND +e.type = {EdgeType.CALLS:d}
            AND (SELECT is_test FROM files WHERE id = e.target >> {SLOT_BITS}) IS 0""",
}


class CodeGraph(Layout):
    labels = _LABELS
    types = _TYPES
    node_properties = tuple(_ANY_NODE.columns)
    relationship_properties = ("line", "confidence", "resolution", "count")
    unique = ("qualified_name",)
    indexed = ("qualified_name", "name", "file_path")
    slow_from_source = ("DEFINES",)  # no index leads from a symbol to its members

    def __init__(self, connection: apsw.Connection) -> None:
        self.connection = connection

    def count_labels(self) -> dict[str, int]:
        """The labels in use, each with its number of nodes."""
        counts = self._tally("label", "nodes", Label)
        return {label.name: counts[label] for label in Label if counts[label]}

    def count_types(self) -> dict[str, int]:
        """The edge types in use, each with its number of edges."""
        counts = self._tally("type", "edges", EdgeType)
        for edge, sql in _COUNT_DERIVED.items():
            counts[edge] = self.connection.execute(sql).get
        return {edge.name: counts[edge] for edge in EdgeType if counts.get(edge)}

    def _tally(self, column: str, table: str, codes: Iterable[int]) -> dict[int, int]:
        """A byte for each row is counted in half the time that GROUP BY takes to sort them."""
        sql = f"SELECT group_concat(char({column}), '') FROM {table}"
        marks = self.connection.execute(sql).get or ""
        return {code: marks.count(chr(code)) for code in codes}

    def name_of(self, node: NodeValue) -> Value:
        return node.get("qualified_name")

    def type_name(self, code: int) -> str:
        return EdgeType(code).name

    def read_node(self, node: int) -> tuple[list[str], dict[str, Value]]:
        found = self.connection.execute(_READ_NODE, (node,)).get
        if found is None:  # until an update ends, an edge may lead to a symbol that is gone
            raise CodekeepError("The query met a symbol that is being indexed. Call again.")
        label, *values = found
        return [label], {
            key: column.kind(value)
            for (key, column), value in zip(_ANY_NODE.columns.items(), values, strict=True)
            if value is not None
        }

    def read_relationship(self, relationship: Relationship) -> dict[str, Value]:
        code = EdgeType.CALLS if relationship.code == EdgeType.TESTS else relationship.code
        ends = relationship.source, code, relationship.target
        found = {
            "line": relationship.serial or None,
            "confidence": _CONFIDENCES.get(relationship.detail),
            "resolution": _RESOLUTIONS.get(relationship.detail),
            "count": self.connection.execute(f"SELECT {_count('?', '?', '?')}", ends).get,
        }
        return {key: value for key, value in found.items() if value is not None}

    def find(self, key: str, values: list[str]) -> list[int]:
        if key == "name":
            return self._ids("nodes n WHERE n.name_key", [name_key(value) for value in values])
        # A path and a name may both hold colons, so any colon may be the one that parts them.
        paths = {value[:end] for value in values for end in _path_ends(value)}
        in_files = f"files f CROSS JOIN nodes n ON {_in_file('n.id', 'f.id')} WHERE f.path"
        found = self._ids(in_files, list(paths))
        if not found or len(values) > 1:
            found += self._ids(f"nodes n WHERE n.id < 0 AND {_ANY_NODE.name}", values)
        return found

    def _ids(self, source: str, values: Sequence[Value]) -> list[int]:
        sql = f"SELECT n.id FROM {source} IN (SELECT value FROM json_each(?))"
        return [id for (id,) in self.connection.execute(sql, (json.dumps(values),))]

    def lookup(self, alias: str, node: str) -> NodeRow:
        table = JoinStep(alias, "nodes", (f"{alias}.id = {node}",), is_lookup=True)
        return _node_row(alias, (table,), node)

    def scans(self, alias: str, labels: Sequence[str]) -> list[NodeRow]:
        id, file, rows = f"{alias}.id", f"{alias}f", []
        if not labels or _OUTSIDE_FILES.intersection(labels):
            rows.append(_node_row(alias, (JoinStep(alias, "nodes", (f"{id} < 0",)),), id))
        if not labels or not _OUTSIDE_FILES.issuperset(labels):
            # File by file, the rows come nearly in their order, and a test of the path is cheap.
            tables = (
                JoinStep(file, "files"),
                JoinStep(alias, "nodes", (_in_file(id, f"{file}.id"),)),
            )
            rows.append(_node_row(alias, tables, id, file))
        return rows

    def relationships(
        self, alias: str, codes: Collection[int], node: str, outgoing: bool
    ) -> list[RelationshipRow]:
        rows = []
        if stored := sorted(code for code in codes if code not in _DERIVED):
            rows.append(_stored(alias, stored, node, outgoing, f"{alias}.type"))
        if EdgeType.TESTS in codes:
            from_test = f"{_of_file('is_test', f'{alias}.source')} IS 1"
            to_code = f"{_of_file('is_test', f'{alias}.target')} IS 0"
            code, calls = f"{EdgeType.TESTS:d}", [EdgeType.CALLS.value]
            rows.append(_stored(alias, calls, node, outgoing, code, from_test, to_code))
        rows += [
            _parenthood(alias, edge, node, outgoing)
            for edge in (EdgeType.CONTAINS, EdgeType.DEFINES)
            if edge in codes
        ]
        return rows


def _count(source: str, type: str, target: str) -> str:
    """How often traces saw a call, or two files changed together."""
    key = f"(seen.source, seen.type, seen.target) = ({source}, {type}, {target})"
    return f"(SELECT seen.count FROM edge_counts seen WHERE {key})"


def _path_ends(value: str) -> list[int]:
    return [index for index, letter in enumerate(value[:4096]) if letter == ":"] + [len(value)]


def _stored(
    e: str, types: list[int], node: str, outgoing: bool, code: str, *tests: str
) -> RelationshipRow:
    near = f"{e}.{'source' if outgoing else 'target'} = {node}"
    listed = ", ".join(map(str, types))
    # With many types, one pass over the node's edges beats a look-up for each type.
    kind = f"{'+' * (len(types) > 3)}{e}.type IN ({listed})"
    tables = (JoinStep(e, "edges", (near, kind, *tests)),)
    line, resolution = f"{e}.line", f"{e}.resolution"
    columns = _edge_columns(line, resolution, _count(f"{e}.source", f"{e}.type", f"{e}.target"))
    return RelationshipRow(tables, f"{e}.source", code, f"{e}.target", line, resolution, columns)


def _parenthood(child: str, edge: EdgeType, node: str, outgoing: bool) -> RelationshipRow:
    """A folder contains its children, and a file or a symbol defines its own."""
    in_folder = edge is EdgeType.CONTAINS
    conditions = [f"{child}.parent < 0" if in_folder else f"+{child}.parent >= 0"]
    if not outgoing:
        conditions.append(f"{child}.id = {node}")
    elif in_folder:
        conditions.append(f"{child}.parent = {node}")
    else:
        conditions += [
            _in_file(f"{child}.id", f"({node} >> {SLOT_BITS})"),
            f"+{child}.parent = {node}",
        ]
    tables = (JoinStep(child, "nodes", tuple(conditions)),)
    columns = _edge_columns("0", "NULL")
    return RelationshipRow(
        tables, f"{child}.parent", f"{edge:d}", f"{child}.id", "0", "NULL", columns
    )
