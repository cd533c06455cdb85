"""The type that the code around a closure, an object or a JSX element expects of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader, children
from codekeep.languages.ecmascript.frameworks import react, redux, stores, streams
from codekeep.languages.ecmascript.literals import (
    arguments_of,
    call_around,
    called_name,
    key_of,
    type_arguments,
)
from codekeep.languages.ecmascript.narrowing import narrowed_by_literal
from codekeep.model.facts import Op
from codekeep.model.language import words

if TYPE_CHECKING:
    from tree_sitter import Node


_REFS = words("ref shallowRef computed useLocalStorage useSessionStorage useStorage")
# The options in which a form takes its values, or something for each of them.
_FORM_OPTIONS = ("initialValues", "defaultValues", "values", "validate")


def expected(reader: Reader, node: Node) -> int:
    if node.type in react.ELEMENTS:
        return react.props_of(reader, node)
    parent = node.parent
    rule = _BY_PARENT.get(parent.type) if parent else None
    found = rule(reader, node, parent) if rule and parent else 0
    return narrowed_by_literal(reader, found, node) if found and node.type == "object" else found


def _declared(reader: Reader, node: Node, parent: Node) -> int:
    """`const cart: Cart = {...}`"""
    return reader.type(parent.child_by_field_name("type"))


def _cast(reader: Reader, node: Node, parent: Node) -> int:
    """`{...} as Cart`, and `{...} as unknown as Cart`."""
    written = children(parent)[-1]
    declared = 0 if written.text == b"unknown" else reader.type(written)
    return declared or expected(reader, parent)


def _as_its_parent(reader: Reader, node: Node, parent: Node) -> int:
    return expected(reader, parent)


def _spread(reader: Reader, node: Node, parent: Node) -> int:
    """`{ ...(late && { fee: 1 }) }`"""
    return expected(reader, parent.parent or node) if parent.parent else 0


def _element(reader: Reader, node: Node, parent: Node) -> int:
    return reader.wrap(Op.ELEMENT, expected(reader, parent))


def _assigned(reader: Reader, node: Node, parent: Node) -> int:
    """`this.cart = {...}`"""
    left = parent.child(0)
    return reader.value(left) if left and left.child_count and not _is_named(reader, node) else 0


def _is_named(reader: Reader, node: Node) -> bool:
    draft = reader.defined.get(node.id)
    return draft is not None and bool(draft.index)


def _property(reader: Reader, node: Node, parent: Node) -> int:
    """The value in `{ total: value }`, or the method in `{ total() {} }`."""
    entry, whole = (node, parent) if parent.type == "object" else (parent, parent.parent)
    holder = expected(reader, whole) if whole else 0
    member = reader.wrap(Op.MEMBER, holder, key_of(entry))
    return reader.either((member, reader.wrap(Op.INDEX, holder)))


def _attribute(reader: Reader, node: Node, parent: Node) -> int:
    """`<Cart onPay={(total) => ...} />`"""
    name = reader.text(children(parent)[0])
    return reader.wrap(Op.MEMBER, expected(reader, parent.parent or node), name)


def _result(reader: Reader, node: Node, parent: Node) -> int:
    """What an `async` function returns is what its promise holds."""
    function = reader.frame_at(node.start_byte - 1).draft
    if function is None:
        return 0
    if function.type:
        return reader.wrap(Op.UNWRAP, function.type())
    written = function.part("function") or function.node
    if written.start_byte >= node.start_byte:
        return 0
    return _collected(reader, written) or reader.wrap(
        Op.UNWRAP, reader.wrap(Op.CALL, expected(reader, written))
    )


def _collected(reader: Reader, callback: Node) -> int:
    """What the callback gives in `const rows: Row[] = items.map(...)` and `useMemo<Row>(...)`."""
    call = call_around(callback)
    name = called_name(call)
    if call is None or name not in ("map", "useMemo", "computed"):
        return 0
    if name == "useMemo":
        return sum(type_arguments(reader, call)[:1]) or expected(reader, call)
    return _held(reader, call)


def _argument(reader: Reader, node: Node, parent: Node) -> int:
    call = parent.parent or parent
    name = called_name(call)
    if name in react.WRAPPERS and node == parent.named_child(0):
        return react.wrapped_type(reader, call) or expected(reader, call)
    if name in _BY_CALLEE:
        return reader.either((forms.as_argument(reader, node), _BY_CALLEE[name](reader, call)))
    by_framework = stores.initialiser_type(reader, node) or streams.operand_type(reader, call)
    return reader.either((by_framework, forms.as_argument(reader, node)))


def _held(reader: Reader, call: Node) -> int:
    """`useState<Cart>({...})`, and `const cart: Ref<Cart> = ref({...})`."""
    if given := type_arguments(reader, call):
        return given[0]
    if called_name(call) in _REFS:
        return reader.wrap(Op.MEMBER, expected(reader, call), "value")
    return reader.wrap(Op.INDEX, expected(reader, call))


def _put_in_receiver(reader: Reader, call: Node) -> int:
    """`carts.push({...})`, `byId.set(id, {...})` and `changes.next({...})`."""
    callee = call.child(0) or call
    return reader.wrap(Op.INDEX, reader.value(callee.child(0))) if callee.child_count else 0


def _emitted(reader: Reader, call: Node) -> int:
    """In `bus.emit("saved", {...})`, the receiver's type argument lists the events instead."""
    return _put_in_receiver(reader, call) if len(arguments_of(call)) == 1 else 0


def _props(reader: Reader, call: Node) -> int:
    """`createElement(Cart, {...})`"""
    return reader.wrap(Op.CALLBACK, reader.value(arguments_of(call)[0]), "0")


def _form_options(reader: Reader, call: Node) -> int:
    """`useForm<Cart>({ initialValues: {...} })`"""
    values = sum(type_arguments(reader, call)[:1])
    return values and forms.record(reader, dict.fromkeys(_FORM_OPTIONS, values))


# What a library's function takes, by its name. The project's own of that name comes first.
_BY_CALLEE: dict[str, Callable[[Reader, Node], int]] = {
    **dict.fromkeys(words("useState useRef createContext reactive signal"), _held),
    **dict.fromkeys(_REFS - {"computed"}, _held),
    **dict.fromkeys(words("push unshift splice add set next"), _put_in_receiver),
    **dict.fromkeys(words("createElement h"), _props),
    "emit": _emitted,
    "useForm": _form_options,
    "createSlice": redux.slice_options,
}
_BY_PARENT: dict[str, Callable[[Reader, Node, Node], int]] = {
    **dict.fromkeys(words("variable_declarator public_field_definition"), _declared),
    "required_parameter": _declared,
    **dict.fromkeys(words("as_expression satisfies_expression"), _cast),
    **dict.fromkeys(
        words("parenthesized_expression ternary_expression binary_expression jsx_expression"),
        _as_its_parent,
    ),
    "spread_element": _spread,
    "array": _element,
    **dict.fromkeys(words("assignment_expression augmented_assignment_expression"), _assigned),
    **dict.fromkeys(words("object pair"), _property),
    "jsx_attribute": _attribute,
    **dict.fromkeys(words("return_statement arrow_function"), _result),
    "arguments": _argument,
}
