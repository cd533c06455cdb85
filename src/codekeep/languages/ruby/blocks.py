"""What a block is given, and in which object it runs."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Draft, Lazy, Local
from codekeep.languages.ruby.expressions import CONSTANTS, method_at, part, self_at, word_of
from codekeep.model.facts import Op
from codekeep.model.vocabulary import Label

if TYPE_CHECKING:
    from tree_sitter import Node

# A hidden field of this and a method's name holds what the method yields.
_YIELDS = "&"


def read_block(reader: Reader, node: Node) -> None:
    draft = reader.scope.frame.draft
    if draft is None or draft.label == Label.Class:
        return
    if not draft.index:
        draft.values.append(reader.lazy(part(node, "body")))
        _name_first_parameter(reader, node)
    elif (described := draft.part("name")) and described.type in CONSTANTS:
        reader.add_local("described_class", Local(0, END, reader.lazy(described)))
        if not any(b"subject" in (n.text or b"")[:8] for n in children(part(node, "body"))):
            reader.add_local("subject", Local(0, END, reader.lazy_type(described)))


def _name_first_parameter(reader: Reader, block: Node) -> None:
    """`carts.each { _1.total }`, and the same with `it`."""
    if part(block, "parameters") is None:
        for name in ("_1", "it"):
            if name == "_1" or not reader.find(name, block.start_byte, reader.scope.frame):
                reader.add_local(name, Local(0, END, partial(_given, reader, block, 0)))


def note_yield(reader: Reader, node: Node) -> None:
    """`def configure; yield @settings; end`"""
    method = method_at(reader, node.start_byte)[0]
    if method:
        given = children(children(node)[0])
        name = "new" if method.name == "initialize" else method.name
        reader.add_field(method.scope.frame.holder, _YIELDS + name, partial(_tuple, reader, given))


def _tuple(reader: Reader, values: list[Node]) -> int:
    return reader.emit(Op.BUILTIN, "tuple", *map(reader.value, values))


def parameter(reader: Reader, draft: Draft, name: str, position: int) -> Lazy | None:
    is_block = not draft.index and draft.node.type in ("block", "do_block")
    return partial(_given, reader, draft.node, position) if is_block else None


def _given(reader: Reader, block: Node, position: int) -> int:
    """What the project's method yields, or else what a library's is known to."""
    call = block.parent
    by_library = reader.wrap(Op.CALLBACK, forms.as_argument(reader, block), str(position))
    if call is None or call.type != "call":
        return by_library
    receiver = part(call, "receiver")
    holder = reader.value(receiver) if receiver else self_at(reader, call)
    yielded = reader.wrap(Op.KEY, holder, _YIELDS + word_of(reader, call))
    return reader.either([reader.wrap(Op.ITEM, yielded, str(position)), by_library])
