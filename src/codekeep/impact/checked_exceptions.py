"""Exceptions that a caller must catch or declare, and that an override may not add."""

from collections.abc import Collection

from codekeep.impact.faults import SOUND, Fit, Verdict
from codekeep.impact.sides import Side
from codekeep.languages.checkings import checking
from codekeep.link.members import self_of
from codekeep.link.units import Entity, Unit
from codekeep.model.vocabulary import Label


def unhandled(side: Side, callee: Entity, caller: Unit, line: int) -> Verdict:
    """`load()`, for `void load() throws IOException`, outside any `try`."""
    if not (checking(caller.facts.spec).exceptions and (thrown := _thrown(side, callee))):
        return SOUND
    guards = side.demands(caller).guards
    caught = {each.caught for each in guards if each.first_line <= line <= each.last_line}
    return _uncovered(side, callee, thrown, caught, "it does not handle")


def added_by_override(side: Side, own: Entity, base: Entity) -> Verdict:
    if not (thrown := _thrown(side, own)):
        return SOUND
    return _uncovered(side, own, thrown, _thrown(side, base), "its base does not throw")


def _thrown(side: Side, function: Entity) -> list[str]:
    if not checking(function.unit.facts.spec).exceptions:
        return []
    return [each.caught for each in side.demands(function.unit).guards if each.of == function.index]


def _uncovered(
    side: Side, thrower: Entity, thrown: list[str], allowed: Collection[str], words: str
) -> Verdict:
    """Whether a library's exception is checked is unknown."""
    rules = checking(thrower.unit.facts.spec)
    verdict = SOUND
    for name in thrown:
        ancestry = _ancestry(side, thrower.unit, name)
        is_known = ancestry[-1] in rules.exceptions.values()
        kinds = {*ancestry, *(() if is_known else rules.any_exception)}
        if kinds.isdisjoint(allowed) and kinds.isdisjoint(rules.unchecked):
            fit = Fit.BROKEN if is_known else Fit.POSSIBLE
            verdict = max(verdict, Verdict(fit, f"{words} `{name}`"))
    return verdict


def _ancestry(side: Side, unit: Unit, name: str) -> list[str]:
    """Its name and those of its bases, through the project's classes and then the standard ones."""
    table, parents = side.linker.table, checking(unit.facts.spec).exceptions
    own = [row for row in table.named(unit.rules, name) if row.label == Label.Class]
    if len(own) + (name in parents) > 1:
        return [name, ""]  # which of the namesakes it is, is unknown
    names = [name]
    if own:
        types = [view.type for view in side.members.lineage(self_of(table.entity(own[0])))]
        classes = [each for each in types if isinstance(each, Entity) and each.label == Label.Class]
        names = [*(each.name for each in classes), *classes[-1].symbol.base_names[:1]]
    while parent := parents.get(names[-1]):
        names.append(parent)
    return names
