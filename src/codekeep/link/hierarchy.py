"""The edges between types, and between the members that override each other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from codekeep.link.field_lookup import is_data
from codekeep.link.type_identity import same_parameters
from codekeep.link.units import Entity, Unit
from codekeep.link.values import Value, class_of
from codekeep.link.variants import is_prototype
from codekeep.link.wanted import FUNCTION, ON_CLASS, ON_INSTANCE, VALUE
from codekeep.model.facts import Symbol
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver


class Relation(NamedTuple):
    lower: Entity
    type: EdgeType
    upper: Entity
    line: int  # in the file being linked


def relations(resolver: Resolver, unit: Unit, indexes: Iterable[int]) -> Iterator[Relation]:
    """Those that some of a file's symbols give."""
    for index in indexes:
        symbol = unit.symbols[index]
        if symbol.label == Label.Method:
            if _may_override(symbol, unit.symbols[symbol.parent]):
                yield from _overrides(resolver, unit.entity(index))
        elif symbol.label == Label.Variable:
            may_redeclare = unit.rules.dynamic or symbol.flags & Trait.OVERRIDE
            if may_redeclare and unit.symbols[symbol.parent].bases:
                yield from _redeclares(resolver, unit.entity(index))
        elif symbol.label in TYPE_LABELS:
            if symbol.bases:
                yield from _bases(resolver, unit.entity(index))
            if symbol.label == Label.Interface:
                yield from unit.rules.implementations(resolver, unit.entity(index))


def _may_override(method: Symbol, parent: Symbol) -> bool:
    if method.flags & Trait.CONSTRUCTOR:
        return False
    return bool(method.owner or parent.bases or parent.flags & Trait.PARTIAL)


def _redeclares(resolver: Resolver, field: Entity) -> Iterator[Relation]:
    """Where members are dynamic, `model = User` in a subclass is what its base's code reads."""
    if field.parent.label not in TYPE_LABELS:
        return
    for base in filter(None, map(class_of, resolver.members.bases(field.parent) or ())):
        for inherited in (resolver.members.inherited(base, field.name, VALUE, 0) or ())[:1]:
            target = resolver.fields.original(inherited)
            if target.id and target is not field and is_data(target):
                yield Relation(field, EdgeType.OVERRIDES, target, field.symbol.start_line)


def _bases(resolver: Resolver, definition: Entity) -> Iterator[Relation]:
    cls = definition
    if definition.label == Label.Type:
        if not definition.symbol.owner:
            return  # a bound, as in `type Item: Clone`
        # `impl Shape for Circle` says what another type implements.
        cls = class_of(resolver.members.owner(definition)) or definition
    for expression in definition.symbol.bases:
        base = class_of(resolver.type_of(definition, expression))
        if base and base is not cls:
            yield Relation(cls, _kind_of_base(cls, base), base, definition.symbol.start_line)


def _kind_of_base(cls: Entity, base: Entity) -> EdgeType:
    if base.label == Label.Interface and cls.label != Label.Interface:
        return EdgeType.IMPLEMENTS
    return EdgeType.INHERITS


def _overrides(resolver: Resolver, method: Entity) -> Iterator[Relation]:
    if method.flags & Trait.STATIC and not method.unit.rules.dynamic:
        return
    cls = class_of(resolver.members.owner(method))
    bases = _bases_of_method(resolver, method, cls)
    if not bases or (cls and _is_defined_elsewhere(resolver, method, cls)):
        return
    for base in filter(None, map(class_of, bases)):
        target = _overridden(resolver, method, base)
        if target and target.id and target is not method:
            yield Relation(method, EdgeType.OVERRIDES, target, method.symbol.start_line)


def _bases_of_method(resolver: Resolver, method: Entity, cls: Entity | None) -> list[Value]:
    """A method in `impl Shape for Circle` says itself what it implements."""
    if method.symbol.bases:
        return [resolver.type_of(method, base) for base in method.symbol.bases]
    return [*method.unit.rules.overridable_bases(resolver, method, cls)] if cls else []


def _is_defined_elsewhere(resolver: Resolver, method: Entity, cls: Entity) -> bool:
    """The edge starts at `void Circle::draw() {...}`, not at its prototype in the class."""
    if not is_prototype(method):
        return False
    namesakes = resolver.members.namesakes(cls, method.name) or ()
    return resolver.variants.body(method, namesakes) is not method


def _overridden(resolver: Resolver, method: Entity, base: Entity) -> Entity | None:
    unit, want = method.unit, FUNCTION
    if unit.rules.class_sides:
        want = ON_CLASS if method.flags & Trait.STATIC else ON_INSTANCE
    inherited = resolver.members.inherited(base, method.name, want, 0) or ()
    for candidate in resolver.shortlists.like(inherited, method):
        if candidate.label != Label.Method:
            continue
        if not unit.language.overloads or same_parameters(resolver, method, candidate):
            return resolver.variants.body(candidate, inherited)
    return None
