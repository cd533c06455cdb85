"""What a declaration or an assignment gives a value to: names, patterns and fields."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import unquoted
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Declare, Lazy
from codekeep.languages.ecmascript import prototypes
from codekeep.languages.ecmascript.literals import called_name
from codekeep.model.facts import Op
from codekeep.model.language import words

if TYPE_CHECKING:
    from tree_sitter import Node

# Each property of what these return is a `Ref` to that of their argument.
_MAKES_REFS = words("toRefs storeToRefs")


def _binds_properties(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    """`const { total, items: rows, ...rest } = cart` reads two members."""
    source = node.parent.child_by_field_name("value") if node.parent else None
    holds_refs = called_name(source) in _MAKES_REFS
    for child in children(node):
        if child.type == "rest_pattern":
            reader.bind(children(child)[0], value, declare)
            continue
        key = child.child_by_field_name("key") or child.child_by_field_name("left") or child
        reader.add_key(key, value)
        part = reader.lazy_part(Op.MEMBER, value, unquoted(reader.text(key)))
        part = reader.lazy_part(Op.BUILTIN, part, "Ref") if holds_refs else part
        part = reader.lazy_part(Op.TAKEN, part) if reader.scope.is_local else part
        reader.bind(child.child_by_field_name("value") or child, part, declare)


def _binds_elements(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    position = 0
    for child in node.children:
        position += child.type == ","
        reader.bind(child, reader.lazy_part(Op.ITEM, value, str(position)), declare)


# This declares no field: with its method gone, it fails.
_BINDS_ITSELF = re.compile(rb"(this\.\w+)\s*=\s*\1\.bind\(")
_adds_field = forms.binds_field("object", "property", b"this")


def _binds_field(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    """In TypeScript, `this.total = 0` declares nothing: a subclass sets an inherited member."""
    holder = reader.scope.frame.this
    if _BINDS_ITSELF.match(reader.source, node.start_byte):
        return
    if holder is not None and not holder.label:
        prototypes.add_field(reader, node, value)
        return
    inherits = holder is not None and bool(holder.bases) and reader.spec.name != "javascript"
    if not inherits or _is_declared(reader, node):
        _adds_field(reader, node, value, declare)


def _is_declared(reader: Reader, member: Node) -> bool:
    frame = reader.scope.frame
    while frame.outer and not frame.holder:
        frame = frame.outer
    return reader.text(children(member)[-1]) in (frame.variables or ())


def symbol_key(reader: Reader, subscript: Node) -> str:
    """`this[kQueue]` is a member, whose key is a constant of the file. `rows[at]` is none."""
    index = subscript.child_by_field_name("index")
    if index is None or index.type != "identifier" or reader.spec.name != "javascript":
        return ""
    name = reader.text(index)
    return "" if name in reader.local_names else f"[{name}]"


def _binds_symbol_key(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    if node.children[0].type == "this" and (key := symbol_key(reader, node)):
        reader.add_field(reader.scope.frame.this, key, value)


PATTERNS = {
    **dict.fromkeys(("identifier", "shorthand_property_identifier_pattern"), forms.binds),
    **dict.fromkeys(("property_identifier", "private_property_identifier", "this"), forms.binds),
    **dict.fromkeys(
        ("assignment_pattern", "object_assignment_pattern"), forms.binds_through("left")
    ),
    "member_expression": _binds_field,
    "subscript_expression": _binds_symbol_key,
    "object_pattern": _binds_properties,
    "array_pattern": _binds_elements,
    "rest_pattern": forms.binds_unknowns,
}
