"""Edges from code to the tables and columns that it reads and writes."""

from collections import defaultdict
from collections.abc import Iterator

from codekeep.model.marks import Flag, Kind, LinkedMark
from codekeep.model.vocabulary import EdgeType
from codekeep.services.join.rows import Joined, by_kind, grouped, nearest

# A table is often declared twice, by a migration and by its model, and each gets every use. More
# declarations than this are those of several databases, or of many tests.
_DECLARATIONS = 4


def join(marks: list[LinkedMark]) -> Joined:
    kinds, joined = by_kind(marks), Joined()
    schema = TableSchema(kinds[Kind.TABLE], kinds[Kind.MODEL])
    for use in kinds[Kind.USES_TABLE]:
        edge = EdgeType.WRITES_TABLE if use.flags & Flag.WRITES else EdgeType.READS_TABLE
        for table in schema.declared(use, ""):
            if table != use.node:
                joined.add_edge(use, edge, table)
    for use in kinds[Kind.USES_COLUMNS]:
        _add_columns(joined, schema, use)
    statements = grouped(kinds[Kind.STATEMENT], "word")
    for method in kinds[Kind.RUNS]:
        for statement in nearest(method, statements.get(method.word, [])):
            joined.add_edge(method, EdgeType.CALLS, statement.node)
    return joined


def _add_columns(joined: Joined, schema: "TableSchema", use: LinkedMark) -> None:
    for column in (each for name in use.names.split() for each in schema.declared(use, name)):
        if column != use.node:
            joined.add_edge(use, EdgeType.USAGE, column)
            if use.flags & Flag.WRITES:
                joined.add_edge(use, EdgeType.WRITES, column)


class TableSchema:
    def __init__(self, declarations: list[LinkedMark], models: list[LinkedMark]) -> None:
        self._tables_of_models = {model.place: model.word for model in models}
        self._declared: dict[tuple[str, str], list[LinkedMark]] = defaultdict(list)
        self._found: dict[tuple[str, str, str], list[int]] = {}
        for each in declarations:
            self._declared[each.word.lower(), each.names.lower()].append(each)

    def declared(self, use: LinkedMark, column: str) -> list[int]:
        """The declarations of the table that a use is of, or of one of its columns."""
        key = (use.path, use.word or use.place, column)
        if key not in self._found:
            self._found[key] = [*self._find(use, column)]
        return self._found[key]

    def _find(self, use: LinkedMark, column: str) -> Iterator[int]:
        for table in self._tables(use):
            namesakes = self._declared.get((table.lower(), column.lower()), [])
            if len(namesakes) > _DECLARATIONS:
                namesakes = nearest(use, namesakes)[:_DECLARATIONS]
            yield from (each.node for each in namesakes)

    def _tables(self, use: LinkedMark) -> list[str]:
        if use.word:
            return use.word.split()
        tables = map(self._tables_of_models.get, use.place.split("\n"))
        return [table for table in tables if table][:1]
