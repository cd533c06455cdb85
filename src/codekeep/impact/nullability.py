"""Values that may be null now, where a compiler wants them checked first."""

import re

from codekeep.extract.checking import Checking
from codekeep.impact.faults import SOUND, Fit, Verdict
from codekeep.impact.file_expressions import named_part
from codekeep.impact.obligations import Obligations
from codekeep.impact.sides import Side
from codekeep.impact.signatures import squeezed
from codekeep.impact.type_fit import SCALARS, TypeFit
from codekeep.languages.checkings import checking
from codekeep.link.linker import FileLinker
from codekeep.link.units import Unit
from codekeep.link.values import Candidates, Value, class_of
from codekeep.model.demands import Demand, Obligation
from codekeep.model.facts import Formal
from codekeep.model.vocabulary import CALLABLE_LABELS, Trait


def dereferenced(side: Side, linker: FileLinker, demand: Demand) -> Verdict | None:
    """`find(1).name`, for `fun find(id: Int): User?`. None if what gives the value is unknown."""
    unit, named = linker.unit, named_part(linker.unit.facts, demand.given[0].value)
    found = linker.evaluation.resolve(named)
    if type(found) is not Candidates:
        return None
    source = found.entities[0]
    is_called = named != demand.given[0].value
    is_function = source.label in CALLABLE_LABELS and not source.flags & Trait.PROPERTY
    is_nullable = all(side.notes(each) & Obligation.NULLABLE for each in found.entities)
    if not is_nullable or is_called != is_function:
        return SOUND
    # A property may have been narrowed by a test of its owner's type.
    is_sure = is_called and _has(side, unit, linker.evaluation.value(demand.subject), demand.name)
    verdict = Verdict(Fit.BROKEN if is_sure else Fit.POSSIBLE, f"`{source.name}` may give null")
    return verdict.at_most(strictness(side, unit))


def _has(side: Side, unit: Unit, value: Value, member: str) -> bool:
    """What is no member may be an extension that takes null."""
    if not checking(unit.facts.spec).extends_null:
        return True
    if cls := class_of(value):
        classes = Obligations(side).classes(cls)
        found = (own for each in classes for own in side.members.own(each, member))
        return any(not each.flags & Trait.EXTENSION for each in found)
    is_extension = side.linker.table.named(unit.rules, member)
    return TypeFit(side, unit).sort(value) in SCALARS and not is_extension


def no_longer_takes_null(was: Formal, now: Formal, rules: Checking) -> bool:
    """`User?` has become `User`."""
    old, new = squeezed(was.type), squeezed(now.type)
    return bool(rules.or_null) and old != new == re.sub(rules.or_null, "", old)


def strictness(side: Side, unit: Unit) -> Fit:
    """What a misuse of null is here, which the nearest settings of the compiler may decide."""
    switch = checking(unit.facts.spec).null_switch
    if switch is None:
        return Fit.BROKEN
    for text in side.texts_above(unit.path, switch.files):
        for option in switch.options:
            if said := re.search(option, text):
                return Fit.BROKEN if said["on"] else Fit.POSSIBLE
    return Fit.POSSIBLE
