"""The types of a model's relations and managers, which its mapper works out at run time."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Draft, Lazy
from codekeep.model.facts import Op

if TYPE_CHECKING:
    from tree_sitter import Node

_RELATION = re.compile(rb"(?:\w+\.)?(ForeignKey|OneToOneField|ManyToManyField|relationship)\(")
_MANAGER = re.compile(
    rb"(?:\w+\.from_queryset\(([\w.]+)\)|([\w.]+)\.as_manager|([\w.]*Manager))\(\)"
)
_RELATED_NAME = re.compile(rb"""\brelated_name=["'](\w*)""")
_ROWS = re.compile(r"(?:\w+\.)*(?:QuerySet|Manager)")
# What holds the related rows. Only SQLAlchemy's foreign keys tell whether there is one or many.
_HOLDERS = {b"ManyToManyField": "QuerySet", b"relationship": "Related"}
_MODEL = "_Model"


class _Classes(dict[str, Draft]):
    """Those with a base that were read so far, by name."""


def read_base(reader: Reader, cls: Draft, base: Node) -> None:
    """`class Orders(QuerySet)` is generic in its model, though it does not say so."""
    reader.notes(_Classes)[cls.name] = cls
    if not cls.generics and _ROWS.fullmatch(reader.text(base)):
        cls.generics = [_MODEL]
        cls.bases[-1] = lambda: reader.instance(reader.type(base), reader.emit(Op.GENERIC, _MODEL))


def read_field(reader: Reader, field: Draft, value: Node) -> None:
    model = field.scope.frame.holder
    if value.type != "call" or field.part("type") or model is None or not model.bases:
        return
    if relation := _RELATION.match(reader.source, value.start_byte):
        _read_relation(reader, field, value, relation[1])
    elif manager := _MANAGER.fullmatch(reader.source, *value.byte_range):
        # `objects = Orders.as_manager()`
        name = next(filter(None, manager.groups())).decode()
        field.type = lambda: reader.instance(
            forms.dotted_type(reader, name, value.start_byte),
            reader.emit(Op.GENERIC, "Self", reader.self_of(model)),
        )


def _read_relation(reader: Reader, field: Draft, call: Node, kind: bytes) -> None:
    """`buyer = ForeignKey("shop.Customer", related_name="orders")`"""
    model, given = field.scope.frame.holder, children(call.child(1))
    if model is None or not given or given[0].type not in ("string", "identifier"):
        return
    name = forms.unquoted(reader.text(given[0])).rpartition(".")[2]
    name = model.name if name == "self" else name
    related = partial(forms.dotted_type, reader, name, call.start_byte)
    field.type = partial(_held, reader, _HOLDERS.get(kind), related)
    if kind != b"relationship":
        _add_way_back(reader, model, name, call, "" if kind == b"OneToOneField" else "QuerySet")


def _add_way_back(reader: Reader, model: Draft, related: str, call: Node, holder: str) -> None:
    """`customer.orders`, or `customer.order_set`, where `Customer` is written above."""
    said = _RELATED_NAME.search(reader.source, *call.byte_range)
    name = said[1].decode() if said else model.name.lower() + ("_set" if holder else "")
    other = reader.notes(_Classes).get(related)
    if name and other:
        reader.add_field(
            other, name, partial(_held, reader, holder, partial(reader.self_of, model))
        )


def _held(reader: Reader, holder: str | None, row: Lazy) -> int:
    return reader.wrap(Op.BUILTIN, row(), holder) if holder else row()
