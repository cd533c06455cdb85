"""How TypeScript's types are read."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type, each, unquoted
from codekeep.extract.reader import Reader, children
from codekeep.languages.ecmascript.frameworks.stores import selector_hook
from codekeep.languages.ecmascript.literals import merged, object_value
from codekeep.languages.ecmascript.narrowing import tagged_union
from codekeep.model.facts import Op
from codekeep.model.language import words

if TYPE_CHECKING:
    from tree_sitter import Node


_SAME_AS_ARGUMENT = words(
    "Readonly Partial Required NonNullable Omit Pick Awaited Exclude Extract PropsWithChildren"
    " Reactive UnwrapRef DeepReadonly"
)
# These are worked out from their one argument.
_COMPUTED: dict[str, Callable[[Reader, int], int]] = {
    "ComponentProps": lambda reader, component: reader.wrap(Op.CALLBACK, component, "0"),
    "ReturnType": lambda reader, function: reader.wrap(Op.CALL, function),
    "InstanceType": lambda reader, made: reader.instance(made),
    "TypedUseSelectorHook": selector_hook,
}
# The type `keyof T`, whose argument is `T`.
KEYS = "keyof"


def _generic_type(reader: Reader, node: Node) -> int:
    base, arguments = node.child(0), reader.types(node.child_by_field_name("type_arguments"))
    name = reader.text(base).removeprefix("React.") if base else ""
    if name in _SAME_AS_ARGUMENT and arguments:
        return arguments[0]
    if name in _COMPUTED and arguments:
        return _COMPUTED[name](reader, arguments[0])
    return reader.instance(reader.type(base), *arguments)


class _DottedTypes(dict[tuple[str, int], int]):
    """By text and scope."""


def _dotted_type(reader: Reader, node: Node) -> int:
    """A file that writes `Protocol.Page.Frame` tends to write it many times."""
    text, start = reader.text(node), node.start_byte
    if text.partition(".")[0] in reader.local_names:
        return forms.dotted_type(reader, text, start)
    known, key = reader.notes(_DottedTypes), (text, reader.frame_at(start).lookup)
    if key not in known:
        known[key] = forms.dotted_type(reader, text, start)
    return known[key]


def _function_type(reader: Reader, node: Node) -> int:
    parameters = children(node.child_by_field_name("parameters"))
    parameters = [p for p in parameters if not reader.source.startswith(b"this", p.start_byte)]
    taken = [parameter.child_by_field_name("type") for parameter in parameters]
    result = node.child_by_field_name("return_type") or node.child_by_field_name("type")
    return reader.emit(Op.BUILTIN, forms.FUNCTION, reader.type(result), *map(reader.type, taken))


def _extends(reader: Reader, node: Node) -> int:
    arguments = reader.types(node.child_by_field_name("type_arguments"))
    return reader.instance(reader.value(node.child_by_field_name("value")), *arguments)


def _object_type(reader: Reader, node: Node) -> int:
    """`{ [K in keyof T]?: T[K] }` has the members of `T`, and `{ [id: string]: T }` holds them."""
    only, *others = children(node) or [node]
    if others or only.type != "index_signature":
        return object_value(reader, node)
    clause = child_of_type(only, "mapped_type_clause")
    keys = clause and clause.child_by_field_name("type")
    if keys and keys.type == "index_type_query":
        return reader.type(keys.named_child(0))
    return reader.emit(Op.BUILTIN, "Record", 0, reader.type(only.child_by_field_name("type")))


def alternatives(node: Node) -> list[Node]:
    """The grammar nests `A | B | C` to the left."""
    found: list[Node] = []
    parts = children(node)
    while parts and parts[0].type == node.type:
        found += parts[:0:-1]
        parts = children(parts[0])
    return [*parts, *reversed(found)]


def _union(reader: Reader, node: Node) -> int:
    """Code that reads `error` of `{ value: T } | { error: E }` has checked which one it has."""
    parts = alternatives(node)
    if sum(part.type == "object_type" for part in parts) > 1:
        return tagged_union(reader, parts)
    return reader.either(map(reader.type, parts))


def _intersection(reader: Reader, node: Node) -> int:
    """`Props & { title: string }` has the members of both. `Cart & T` is still a cart."""
    parts = alternatives(node)
    types = [*map(reader.type, parts)]
    if any(part.type == "function_type" or _is_variable(reader, part) for part in parts):
        return reader.either(types)
    return merged(reader, types)


def _is_variable(reader: Reader, node: Node) -> bool:
    return node.type == "type_identifier" and reader.text(node) in reader.local_names


def _lookup(reader: Reader, node: Node) -> int:
    """`Cart["items"]` and `Items[number]`."""
    whole, index = reader.type(node.named_child(0)), children(node)[-1]
    if index.type == "literal_type":
        return reader.wrap(Op.MEMBER, whole, unquoted(reader.text(index)))
    return reader.wrap(Op.INDEX, whole)


TYPES = {
    "type_identifier": forms.type_name,
    "predefined_type": forms.primitive,
    "nested_type_identifier": _dotted_type,
    "generic_type": _generic_type,
    "array_type": forms.container_type("Array", 0),
    "tuple_type": forms.tuple_type,
    "object_type": _object_type,
    "index_type_query": forms.container_type(KEYS, 0),
    "this_type": forms.self_type,
    "type_query": forms.through(0),
    "extends_clause": _extends,
    "literal_type": lambda reader, node: 0,
    **each("identifier member_expression", lambda r, node: r.instance(r.value(node))),
    **each("function_type constructor_type", _function_type),
    "union_type": _union,
    "intersection_type": _intersection,
    "lookup_type": _lookup,
    **each("type_annotation parenthesized_type readonly_type optional_type", forms.typed(0)),
}
