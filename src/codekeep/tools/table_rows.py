"""The tables that an outbound trace may change, which lie too deep for its tree to be sure of.

Tables written:
orders: submit > POST/api/orders > create_order, at api/orders.py:31
"""

from collections.abc import Iterator

from msgspec import Struct

from codekeep.analysis.written_tables import TableWrite
from codekeep.model.vocabulary import Label
from codekeep.store.graph import Node

_SHOWN, _NAMED = 8, 30


class TableRow(Struct, gc=False):
    table: str
    through: list[str]
    file_path: str
    line: int

    @classmethod
    def of(cls, write: TableWrite, traced: Node) -> "TableRow":
        names = [_short_name(each) for each in write.chain if each.id != traced.id]
        return cls(write.table, names, write.chain[-1].path, write.line)


def _short_name(node: Node) -> str:
    return node.dotted_name if node.label == Label.Route else node.name


def table_lines(rows: list[TableRow]) -> Iterator[str]:
    if rows:
        yield "Tables written, each by its shortest chain:"
    for row in rows[:_SHOWN]:
        chain = " > ".join(row.through)
        yield f"{row.table}: {chain}{', ' * bool(chain)}at {row.file_path}:{row.line}"
    if rest := [row.table for row in rows[_SHOWN:]]:
        others = f" and {len(rest) - _NAMED} more" * (len(rest) > _NAMED)
        yield f"Also written: {', '.join(rest[:_NAMED])}{others}"
