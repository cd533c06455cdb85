"""Strings that name a member, and so break when it is renamed."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract.reader import Reader, children
from codekeep.languages.ecmascript.literals import call_around, called_name
from codekeep.languages.ecmascript.type_forms import alternatives
from codekeep.model.facts import Op
from codekeep.model.language import words

if TYPE_CHECKING:
    from tree_sitter import Node

# These take the name of a member of their first argument.
_OF_FIRST_ARGUMENT = words("spyOn spy stub mock replaceProperty pick omit toRef")
# These take one of their receiver's type argument: an `Emitter<Events>`, or a form of some values.
_OF_RECEIVER = words(
    """emit on once off listeners removeAllListeners register watch getValues setValue setError
    resetField getInputProps setFieldValue setFieldError"""
)
# A hidden field of a function: the bound of its first type parameter.
_BOUND = "<bound>"


def add_argument(reader: Reader, string: Node) -> None:
    """`spyOn(cart, "pay")`, `bus.emit("saved")`, and `get("total")` if that takes `keyof Cart`."""
    call = call_around(string) if reader.text(string)[1:-1].isidentifier() else None
    if call is None:
        return
    name, callee, first = called_name(call), call.children[0], _first(call)
    if string != first:
        if name in _OF_FIRST_ARGUMENT:
            reader.add_key(string, reader.lazy(first))
        return
    if name in _OF_RECEIVER and callee.child_count:
        reader.add_key(string, reader.lazy_part(Op.ELEMENT, reader.lazy(callee.child(0))))
    if name and reader.spec.name != "javascript":
        reader.add_key(string, partial(_keys_taken, reader, callee))


def _first(call: Node) -> Node | None:
    """Without a list of all its arguments, of which there may be thousands."""
    arguments = call.child_by_field_name("arguments")
    return arguments.named_child(0) if arguments else None


def _keys_taken(reader: Reader, callee: Node) -> int:
    return reader.wrap(Op.ELEMENT, reader.wrap(Op.CALLBACK, reader.value(callee), "0"))


def note_bound(reader: Reader, parameter: Node) -> None:
    """`function open<Name extends keyof Dialogs>()`"""
    function, constraint = reader.scope.frame.draft, parameter.child_by_field_name("constraint")
    if function and parameter.prev_named_sibling is None:
        reader.add_field(function, _BOUND, reader.lazy_type(children(constraint)[0]))


def add_type_argument(reader: Reader, literal: Node) -> None:
    """`open<"checkout">()`"""
    call = literal.parent.parent if literal.parent else None
    bound = reader.lazy_part(Op.MEMBER, reader.lazy(call.child(0) if call else None), _BOUND)
    reader.add_key(literal, reader.lazy_part(Op.ELEMENT, bound))


def add_picked(reader: Reader, node: Node) -> None:
    """`Pick<Cart, "total" | "items">` names two members."""
    arguments = children(node.child_by_field_name("type_arguments"))
    for keys in arguments[1:2]:
        for key in alternatives(keys) if keys.type == "union_type" else [keys]:
            if key.type == "literal_type":
                reader.add_key(key, reader.lazy_type(arguments[0]))
