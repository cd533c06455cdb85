"""Calls of a method that an annotation made, such as Lombok's `@Getter`, and makes no more."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from codekeep.impact.faults import Fault, Fit, Verdict
from codekeep.impact.file_expressions import MEMBERS, named_part, origins
from codekeep.impact.sides import NONSENSE, Sides
from codekeep.impact.symbol_edits import Definition, FileChange, SymbolEdit, Version
from codekeep.languages import registry
from codekeep.link.linker import FileLinker
from codekeep.link.values import Candidates, LibraryMember, Type, class_of
from codekeep.model.facts import Bind, Op


class Unmade(NamedTuple):
    holder: Definition  # the class, on the old side
    name: str


def unmade_members(change: FileChange) -> list[Unmade]:
    if not (change.old and change.old.facts and change.new):
        return []
    if not registry.conventions(change.old.facts.language).checks_types:
        return []
    kept = {(holder.id, name) for holder, name in _made(change.path, change.new)}
    return [e for e in _made(change.path, change.old) if (e.holder.id, e.name) not in kept]


def _made(path: str, version: Version) -> Iterator[Unmade]:
    if facts := version.facts:
        for each in facts.bindings:
            if each.kind == Bind.FIELD and facts.expressions[each.value][0] == Op.SIGNATURE:
                yield Unmade(Definition(path, version, each.scope), each.name)


def calls_of_unmade(sides: Sides, unmade: list[Unmade], path: str) -> Iterator[Fault]:
    old, new = sides.old.open(path), sides.new.open(path)
    if not (old and new):
        return
    holders = {(each.holder.path, each.holder.position, each.name): each for each in unmade}
    names, led_to = {each.name for each in unmade}, {}
    for origin, member, _ in _members(old, names):
        with suppress(*NONSENSE):
            if type(found := old.evaluation.resolve(member)) is Candidates:
                method = found.entities[0]
                led_to[origin] = holders.get((method.unit.path, method.parent.index, method.name))
    for origin, member, line in _members(new, names):
        with suppress(*NONSENSE):
            if (lost := led_to.get(origin)) and (fit := _fit(new, member)):
                edit = SymbolEdit("deleted", lost.holder, None)
                yield Fault(edit, path, line, Verdict(fit), f"{lost.holder.id}.{lost.name}")


def _members(linker: FileLinker, names: set[str]) -> Iterator[tuple[int, int, int]]:
    """For each use of such a name: what is the same in both versions, its expression and line."""
    facts = linker.unit.facts
    known = origins(facts)
    for _, site, _, line in facts.sites:
        member = named_part(facts, site)
        op, name, _ = facts.expressions[member]
        if op in MEMBERS and name in names:
            yield known[member], member, line


def _fit(linker: FileLinker, member: int) -> Fit:
    """In `Pen.builder().keeper(k)`, what is wrong is `builder`, and `keeper` only follows it."""
    if type(linker.evaluation.resolve(member)) in (Candidates, LibraryMember):
        return Fit.FITS
    receiver = linker.evaluation.value(linker.unit.expressions[member][2][0])
    return Fit.BROKEN if class_of(receiver.of if type(receiver) is Type else receiver) else Fit.FITS
