"""Redux Toolkit. A reducer stands for its state, so an object of reducers is the store's state."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader
from codekeep.languages.ecmascript.frameworks.stores import selector_hook
from codekeep.languages.ecmascript.literals import arguments_of, entries, type_arguments
from codekeep.model.facts import Op

if TYPE_CHECKING:
    from tree_sitter import Node


def _option(reader: Reader, call: Node, name: str) -> int:
    """Its content. Reading the state is no reference to the variable that it began as."""
    options = entries(next(iter(arguments_of(call)), None))
    return reader.wrap(Op.EITHER, reader.value(options.get(name)))


def _slice(reader: Reader, call: Node, result: int) -> int:
    """`createSlice({ initialState, reducers })`"""
    state = _option(reader, call, "initialState")
    return state and forms.record(reader, {"reducer": state})


def slice_options(reader: Reader, call: Node) -> int:
    """Each of `reducers` is given the state, and `extraReducers` a builder of more of them."""
    state = _option(reader, call, "initialState")
    if not state:
        return 0
    builtin = partial(reader.emit, Op.BUILTIN)
    reducers = builtin("Record", 0, builtin(forms.FUNCTION, state, state))
    extra = builtin(forms.FUNCTION, 0, builtin("ActionReducerMapBuilder", state))
    return forms.record(reader, {"reducers": reducers, "extraReducers": extra})


def _store(reader: Reader, call: Node, result: int) -> int:
    """`configureStore({ reducer: { cart: cartSlice.reducer } })`"""
    return reader.wrap(Op.BUILTIN, _option(reader, call, "reducer"), "Store")


def _with_types(reader: Reader, call: Node, result: int) -> int:
    """`useSelector.withTypes<State>()` and `createAsyncThunk.withTypes<{ state: State }>()`."""
    given, callee = sum(type_arguments(reader, call)[:1]), reader.text(call.child(0) or call)
    if callee == "useSelector.withTypes":
        return selector_hook(reader, given)
    if callee != "createAsyncThunk.withTypes" or not given:
        return 0
    function = partial(reader.emit, Op.BUILTIN, forms.FUNCTION, 0, 0)
    store = reader.emit(Op.BUILTIN, "Store", reader.emit(Op.MEMBER, "state", given))
    return function(function(store))


CALLS = {"createSlice": _slice, "configureStore": _store, "withTypes": _with_types}
