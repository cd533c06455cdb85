"""The stores of Zustand and Pinia, and the queries of TanStack."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader
from codekeep.languages.ecmascript.frameworks import options
from codekeep.languages.ecmascript.literals import (
    FUNCTIONS,
    arguments_of,
    call_around,
    called_name,
    entries,
    mentions,
    merged,
    returned_literal,
    type_arguments,
)
from codekeep.model.facts import Op
from codekeep.model.language import words

if TYPE_CHECKING:
    from tree_sitter import Node


_ZUSTAND = words("create createStore createWithEqualityFn")
_MIDDLEWARE = words("persist devtools immer subscribeWithSelector")


def _zustand(reader: Reader, call: Node, result: int) -> int:
    return selector_hook(reader, _state(reader, call))


def selector_hook(reader: Reader, state: int) -> int:
    """A hook that takes a selector of some state. See `UseBoundStore` in library.py."""
    selector = reader.emit(Op.BUILTIN, forms.FUNCTION, 0, state) if state else 0
    return state and reader.emit(Op.BUILTIN, "UseBoundStore", selector, state)


def _state(reader: Reader, call: Node) -> int:
    """In `create<Cart>()((set) => ({ add() {} }))`, the actions as written, and else `Cart`."""
    initialiser = next(iter(arguments_of(call)), None)
    while initialiser and called_name(initialiser) in _MIDDLEWARE:
        initialiser = next(iter(arguments_of(initialiser)), None)
    if initialiser is None or not mentions(reader, b"zustand"):
        return 0
    literal, declared = returned_literal(initialiser), _declared_state(reader, call)
    if not declared:
        return reader.value(literal) or reader.wrap(Op.CALL, reader.value(initialiser))
    actions = {
        name: reader.value(value)
        for name, value in entries(literal).items()
        if value.type in FUNCTIONS or value.type == "method_definition"
    }
    return merged(reader, [forms.record(reader, actions) if actions else 0, declared])


def _declared_state(reader: Reader, call: Node) -> int:
    given = type_arguments(reader, call) or type_arguments(reader, call.child(0) or call)
    return sum(given[:1])


def initialiser_type(reader: Reader, function: Node) -> int:
    """The type of `(set, get) => ({...})`, for a Zustand store."""
    call = call_around(function)
    while call and called_name(call) in _MIDDLEWARE:
        call = call_around(call)
    if call is None or function.type not in FUNCTIONS or called_name(call) not in _ZUSTAND:
        return 0
    state, declared = _state(reader, call), _declared_state(reader, call)
    function_type = partial(reader.emit, Op.BUILTIN, forms.FUNCTION)
    return state and function_type(declared, function_type(0, declared), function_type(state))


def _pinia(reader: Reader, call: Node, result: int) -> int:
    """`defineStore("cart", {...})` and `defineStore("cart", () => {...})` give a function."""
    for definition in arguments_of(call)[:2]:
        if definition.type == "object":
            return reader.emit(Op.BUILTIN, forms.FUNCTION, options.instance(reader, definition))
        if definition.type in FUNCTIONS:
            return reader.value(definition)
    return 0


def _query(reader: Reader, call: Node, result: int) -> int:
    """`useQuery({ queryFn: load })` holds what `load` gives, unless `select` changes that."""
    settings = entries(next(iter(arguments_of(call)), None))
    if "select" in settings or not mentions(reader, b"react-query"):
        return 0
    loaded = reader.wrap(Op.UNWRAP, reader.wrap(Op.CALL, reader.value(settings.get("queryFn"))))
    return reader.wrap(
        Op.BUILTIN, sum(type_arguments(reader, call)[:1]) or loaded, "UseQueryResult"
    )


CALLS = {
    **dict.fromkeys(_ZUSTAND, _zustand),
    **dict.fromkeys(("useQuery", "useSuspenseQuery"), _query),
    "defineStore": _pinia,
}
