"""What the checks of a diff find, and the edits that they blame."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from codekeep.impact.symbol_edits import Definition, FileChange, SymbolEdit
from codekeep.link.units import Entity


class Fit(IntEnum):
    FITS = 0
    POSSIBLE = 1  # it may be broken
    BROKEN = 2


class Verdict(NamedTuple):
    fit: Fit
    reason: str = ""

    def at_most(self, fit: Fit) -> "Verdict":
        return Verdict(min(self.fit, fit), self.reason)


SOUND = Verdict(Fit.FITS)


class Fault(NamedTuple):
    """A site of today that an edit concerns. One that fits is served by something else now."""

    edit: SymbolEdit
    path: str
    line: int
    verdict: Verdict
    target: str = ""  # what it used, if that is no symbol


class Edits:
    """A diff's edits, by the definitions on either side."""

    def __init__(self, changes: list[FileChange], edits: list[SymbolEdit]) -> None:
        self.changes = {change.path: change for change in changes}
        self.all = edits
        self._old = {_place(edit.old): edit for edit in edits if edit.old}
        self._new = {_place(edit.new): edit for edit in edits if edit.new}
        sides = (side for edit in edits if edit.kind != "body" for side in (edit.old, edit.new))
        # Of the definitions that can be blamed. `Shape.Area` implements `Area`.
        self.names = frozenset(side.symbol.name.rpartition(".")[2] for side in sides if side)

    def of_old(self, entity: Entity) -> SymbolEdit | None:
        return self._old.get((entity.unit.path, entity.index))

    def of_new(self, entity: Entity) -> SymbolEdit | None:
        return self._new.get((entity.unit.path, entity.index))

    def blamed(self, new: Iterable[Entity], old: Iterable[Entity] = ()) -> SymbolEdit | None:
        """The gravest edit of these definitions. One of a body alone breaks no contract."""
        edits = [*map(self.of_new, new), *map(self.of_old, old)]
        grave = [edit for edit in edits if edit and edit.kind != "body"]
        return min(grave, key=lambda edit: edit.kind in ("added", "moved"), default=None)


def _place(definition: Definition) -> tuple[str, int]:
    return definition.path, definition.position
