"""RxJS and promises.

`users.pipe(filter(f), map(g))` is read as `users.filter(f).map(g)`. See library.py.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader, children
from codekeep.languages.ecmascript.literals import (
    arguments_of,
    call_around,
    called_name,
    entries,
    mentions,
)
from codekeep.model.facts import Op

if TYPE_CHECKING:
    from tree_sitter import Node


_OPERATORS = 24


def _piped(reader: Reader, pipe: Node, before: Node | None = None) -> int:
    """The stream that comes out of a pipe, or that goes into one of its operators."""
    callee = pipe.child(0)
    if callee is None or not callee.child_count or not mentions(reader, b"rxjs"):
        return 0
    operators = arguments_of(pipe)
    stream = reader.value(callee.child(0)) if len(operators) <= _OPERATORS else 0
    for operator in takewhile(lambda each: each != before, operators):
        name = called_name(operator)
        method = reader.wrap(Op.MEMBER, stream, name) if name else 0
        stream = forms.called(reader, method, operator.child_by_field_name("arguments"))
    return stream


def _pipe(reader: Reader, call: Node, result: int) -> int:
    return reader.either((_piped(reader, call), result))


def operand_type(reader: Reader, operator: Node) -> int:
    """The type of `f` in `users.pipe(map(f))`."""
    pipe = call_around(operator)
    if pipe is None or called_name(pipe) != "pipe":
        return 0
    method = reader.wrap(Op.MEMBER, _piped(reader, pipe, operator), called_name(operator))
    call = method and reader.emit(Op.CALL, "", method, reader.emit(Op.TEXT))
    return reader.wrap(Op.EXPECTED, call)


def _all(holder: str, reader: Reader, call: Node, result: int) -> int:
    """`Promise.all([cart, user])` and `forkJoin({ cart, user })` give what each part gives."""
    given = next(iter(arguments_of(call)), None)
    is_library = holder != "Promise" or reader.source.startswith(b"Promise", call.start_byte)
    if given is None or not is_library:
        return 0
    if given.type == "object":
        parts = {key: _outcome(reader, part) for key, part in entries(given).items()}
        whole = forms.record(reader, parts)
    elif given.type == "array":
        items = [_outcome(reader, part) for part in children(given)[:_OPERATORS]]
        whole = reader.emit(Op.BUILTIN, forms.TUPLE, *items)
    else:
        element = reader.wrap(Op.UNWRAP, reader.wrap(Op.ELEMENT, reader.value(given)))
        whole = reader.wrap(Op.BUILTIN, element, "Array")
    return reader.wrap(Op.BUILTIN, whole, holder)


def _outcome(reader: Reader, part: Node) -> int:
    return reader.wrap(Op.UNWRAP, reader.value(part))


CALLS: dict[str, Callable[[Reader, Node, int], int]] = {
    "pipe": _pipe,
    "all": partial(_all, "Promise"),
    **dict.fromkeys(("forkJoin", "combineLatest"), partial(_all, "Observable")),
}
