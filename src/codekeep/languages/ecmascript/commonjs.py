"""What a CommonJS module exports, directly or through one of its variables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.extract.reader import Reader
from codekeep.extract.scopes import Draft, Lazy
from codekeep.languages.ecmascript.prototypes import is_method
from codekeep.model.facts import Bind, Binding, Op
from codekeep.model.vocabulary import Label

if TYPE_CHECKING:
    from tree_sitter import Node


_EXPORTS = ("exports", "module.exports")


class _Assignments:
    def __init__(self) -> None:
        self.aliases: set[str] = set()  # the variables that hold the module's exports
        self.members: list[tuple[str, str, Lazy]] = []  # `holder.name = value`
        self.exported: list[tuple[str, Lazy]] = []  # `exports.name = value`


def own_module(reader: Reader) -> int:
    return reader.emit(Op.MODULE, "./" + reader.path.rpartition("/")[2])


def add_assignment(reader: Reader, node: Node) -> None:
    """`module.exports = Cart`, `exports.pay = pay`, and `Cart.pay = pay` if `Cart` is exported."""
    targets, value = _chain(reader, node)
    notes = reader.notes(_Assignments)
    if "module.exports" in targets:
        reader.add_binding(Bind.EXPORT, "=", reader.lazy(value))
        notes.aliases.update(filter(str.isidentifier, targets))
        if value.type == "identifier":
            notes.aliases.add(reader.text(value))
    for target in targets:
        holder, _, name = target.rpartition(".")
        if holder in _EXPORTS:
            reader.add_binding(Bind.EXPORT, name, reader.lazy(value))
            notes.exported.append((name, reader.lazy(value)))
        elif holder.isidentifier():
            notes.members.append((holder, name, reader.lazy(value)))


def note_exports_alias(reader: Reader, name: str, value: Node) -> None:
    """`var Cart = module.exports`, and `var Cart = module.exports = {...}`."""
    if not reader.source.startswith((b"exports", b"module.exports"), value.start_byte):
        return
    targets, last = _chain(reader, value)
    if "module.exports" in targets:
        reader.add_binding(Bind.EXPORT, "=", reader.lazy(last))
    if "module.exports" in targets or reader.text(last) in _EXPORTS:
        reader.notes(_Assignments).aliases.add(name)


def _chain(reader: Reader, node: Node) -> tuple[list[str], Node]:
    """The targets and the value of `a = b = value`."""
    targets = []
    while node.type == "assignment_expression":
        left, right = node.child(0), node.child_by_field_name("right")
        if left is None or right is None:
            break
        targets.append(reader.text(left))
        node = right
    return targets, node


def export_through_aliases(reader: Reader) -> None:
    notes = reader.notes(_Assignments)
    for holder, name, value in notes.members:
        if holder in notes.aliases and name != "prototype":
            reader.bindings.append(Binding(Bind.EXPORT, 0, name, value()))
    for draft in reader.drafts if notes.aliases and notes.exported else ():
        if draft.name in notes.aliases and draft.label == Label.Function and not draft.prefix:
            _add_exports_to(reader, draft)
            break


def _add_exports_to(reader: Reader, function: Draft) -> None:
    """After `exports = module.exports = Cart`, `exports.pay = pay` puts `pay` on `Cart` too."""
    for name, value in reader.notes(_Assignments).exported:
        if not is_method(reader, name):
            reader.bindings.append(Binding(Bind.FIELD, function.index, name, value()))
