"""Symbols that name a method: `before_action :check`, `cart.send(:total)`, `cart.stub :total`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.extract.reader import Reader, children
from codekeep.languages.ruby.expressions import call_around, option, part, word_of
from codekeep.model.facts import Op
from codekeep.model.vocabulary import EdgeType

if TYPE_CHECKING:
    from tree_sitter import Node


class _Named(list[tuple["Node", "Node"]]):
    """Each symbol that the query marked, with its call."""


def note_symbol(reader: Reader, symbol: Node) -> None:
    is_aliased = symbol.parent is not None and symbol.parent.type == "alias"
    if call := symbol.parent if is_aliased else call_around(symbol):
        reader.notes(_Named).append((symbol, call))


def add_references(reader: Reader) -> None:
    for symbol, call in reader.notes(_Named):
        name = reader.text(symbol).lstrip(":")
        if method := _method(reader, call, name):
            source = reader.frame_at(symbol.start_byte).symbol
            reader.sites.append((EdgeType.USAGE, method, source, symbol.start_point[0] + 1))


def _method(reader: Reader, call: Node, name: str) -> int:
    if word_of(reader, call).startswith("register_"):
        return reader.emit(Op.FUNCTION_NAME, name, 0)  # Phlex is lent a view's helper
    return reader.wrap(Op.METHOD, _holder(reader, call), name)


def _holder(reader: Reader, call: Node) -> int:
    word, receiver = word_of(reader, call), part(call, "receiver")
    if word == "delegate":
        return delegated_to(reader, call)
    if word == "receive":
        return _doubled(reader, call)
    if receiver is None:
        this = reader.this(call.start_byte)
        return reader.class_of(this) if word == "private_class_method" else this
    if word_of(reader, receiver) == "any_instance":
        return reader.instance(reader.value(part(receiver, "receiver")))
    value = reader.value(receiver)
    return reader.instance(value) if word.endswith(("_instance", "instance_method")) else value


def delegated_to(reader: Reader, call: Node) -> int:
    """`delegate :total, to: :cart`"""
    target = option(reader, call, "to")
    if target is None or target.type != "simple_symbol":
        return 0
    name, this = reader.text(target)[1:], reader.this(call.start_byte)
    if name.startswith("@"):
        return reader.wrap(Op.MEMBER, this, name)
    return reader.wrap(Op.CALL, reader.wrap(Op.METHOD, this, name))


def _doubled(reader: Reader, receive: Node) -> int:
    """`allow(cart).to receive(:total).and_return(3)`"""
    around = receive.parent
    while around and around.type == "call":
        around = around.parent
    expectation = part(call_around(children(around)[0]) if around else None, "receiver")
    if word_of(reader, expectation) not in ("allow", "expect"):
        return 0
    return next(map(reader.value, children(part(expectation, "arguments"))), 0)
