"""What the names mean in the code of a template, which follows that of its file's scripts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from codekeep.extract.reader import Reader
from codekeep.extract.spec import Syntax
from codekeep.languages.ecmascript import spaces
from codekeep.languages.untyped.lifted import Piece
from codekeep.model.facts import Op

if TYPE_CHECKING:
    from tree_sitter import Node

# The code's names for the spaces in which tags and pipes are looked up.
_SPACES = {"$component": spaces.COMPONENTS, "$selector": spaces.SELECTORS, "$pipe": spaces.PIPES}
_GIVEN = ("$event", "$any", "$row", "$slot")


def rows(pieces: Sequence[Piece]) -> int:
    return sum(piece.code.count(b"\n") + 1 for piece in pieces)


class TemplateScope:
    """One file's. A subclass says where a name is sought that the template does not declare."""

    def __init__(self, first_row: int) -> None:
        self.first_row = first_row
        self.base = Syntax()

    def adapt(self, syntax: Syntax) -> Syntax:
        self.base = syntax
        names = dict.fromkeys(("identifier", "shorthand_property_identifier"), self._name)
        values = {**syntax.values, **names}
        return replace(syntax, values=values, finish=self.finish)

    def free_name(self, reader: Reader, name: str, node: Node) -> int:
        return reader.name(name, node.start_byte)

    def finish(self, reader: Reader) -> None:
        if self.base.finish:
            self.base.finish(reader)

    def _name(self, reader: Reader, node: Node) -> int:
        name, start = reader.text(node), node.start_byte
        if node.start_point[0] < self.first_row or reader.find(name, start, reader.frame_at(start)):
            return self.base.values[node.type](reader, node)
        if name in _SPACES:
            return reader.emit(Op.NAMESPACE, _SPACES[name])
        return 0 if name in _GIVEN else self.free_name(reader, name, node)


def implicit_member(reader: Reader, name: str, instance: int) -> int:
    """`save` stands for `this.save`. If that is unknown, it may call any method of the name."""
    places = (reader.emit(op, name, instance) for op in (Op.MEMBER, Op.METHOD))
    return reader.emit(Op.FIRST, name, *places)
