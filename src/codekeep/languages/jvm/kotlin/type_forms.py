"""How Kotlin's types are read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type, each
from codekeep.extract.reader import Reader, children
from codekeep.model.facts import Op

if TYPE_CHECKING:
    from tree_sitter import Node

# In a function's type, the receiver stands at this place, after any parameters.
RECEIVER_PLACE = 6


class AnyTypes(set[int]):
    """The expressions that spell `Any`."""


def spelling_in(node: Node) -> Node | None:
    """The type that a declaration writes out."""
    return child_of_type(node, "user_type", "nullable_type", "function_type", "parenthesized_type")


def _user_type(reader: Reader, node: Node) -> int:
    names = [reader.text(part) for part in node.children if part.type == "type_identifier"]
    if names == ["String"]:
        return reader.emit(Op.BUILTIN, "String")
    named = forms.dotted_type(reader, ".".join(names), node.start_byte)
    if names == ["Any"]:
        reader.notes(AnyTypes).add(named)
    arguments = reader.types(child_of_type(node, "type_arguments"))
    return reader.instance(named, *arguments) if arguments else named


def _function_type(reader: Reader, node: Node) -> int:
    listed = children(child_of_type(node, "function_type_parameters"))
    taken = [reader.type(each) for each in listed][:RECEIVER_PLACE]
    if receiver := node.child_by_field_name("receiver"):
        taken += [0] * (RECEIVER_PLACE - len(taken)) + [reader.type(receiver)]
    return reader.emit(Op.BUILTIN, forms.FUNCTION, reader.type(children(node)[-1]), *taken)


TYPES = {
    "user_type": _user_type,
    "type_identifier": forms.type_name,
    "function_type": _function_type,
    **each("nullable_type parenthesized_type type_projection receiver_type", forms.typed(-1)),
    **each("parameter parenthesized_user_type", forms.typed(-1)),
    **each("delegation_specifier constructor_invocation explicit_delegation", forms.typed(0)),
    "not_nullable_type": forms.typed(0),
}
