"""The types that lead to a struct's members: tags, nameless structs and initializers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader
from codekeep.model.facts import Op

if TYPE_CHECKING:
    from tree_sitter import Node

_RECORDS = ("struct_specifier", "union_specifier")


def is_nameless_struct(node: Node | None) -> bool:
    return node is not None and node.type in _RECORDS and not node.child_by_field_name("name")


def tagged_type(reader: Reader, node: Node) -> int:
    """`struct cart`, or `struct { int total; }`."""
    name = node.child_by_field_name("name")
    if name is None and node.type in _RECORDS:
        return forms.nameless_type(reader, node)
    return reader.type(name)


def _initialized(reader: Reader, node: Node) -> int:
    """What the braces in `struct cart cart = { .total = 1 }` give a value to."""
    parent = node.parent
    if parent is None:
        return 0
    if parent.type == "initializer_pair":
        return reader.value(parent.children_by_field_name("designator")[-1])
    if parent.type == "initializer_list":
        return reader.value(parent)  # an array counts as its element
    declaration = parent.parent if parent.type == "init_declarator" else parent
    return reader.type(declaration and declaration.child_by_field_name("type"))


def _designated(reader: Reader, node: Node) -> int:
    """`.line` or `[0]` in `{ .line[0].count = 1 }`."""
    before, pair = node.prev_named_sibling, node.parent
    holder = reader.value(before or (pair and pair.parent))
    if node.type != "field_designator":
        return holder
    return reader.wrap(Op.MEMBER, holder, reader.text(node.children[-1]))


INITIALIZERS = {
    "initializer_list": _initialized,
    **forms.each("field_designator subscript_designator", _designated),
}
