"""Chooses the one function that a call means, among those of its name."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING

from msgspec import Struct

from codekeep.link.argument_fit import ArgumentFit
from codekeep.link.arguments import Arguments, takes
from codekeep.link.generics import has_variables
from codekeep.link.shortlists import MANY_OVERLOADS
from codekeep.link.type_identity import same_parameters
from codekeep.link.units import Entity
from codekeep.link.values import Candidates
from codekeep.link.variants import Caller, Variants
from codekeep.model.vocabulary import CALLABLE_LABELS, Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver

# Each body, with the first signature that leads to it.
Bodies = dict[Entity, Entity]
# If the arguments leave more candidates than this, the call is only a possible one of each.
_HOPELESS = 256


class Doubt(Enum):
    NONE = "nothing else could be meant"
    VARIANTS = "another build, or a `const` receiver, would reach another definition"
    TIED = "another definition fits just as well"


class Choice(Struct, gc=False):
    signature: Entity  # what gives the call its types
    target: Entity  # its body, where the project has one
    doubt: Doubt = Doubt.NONE
    constructor: Entity | None = None  # what runs behind a target that is a class


class Overloads:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.fit = ArgumentFit(resolver)

    def choose(
        self, found: Candidates, arguments: Arguments | None, caller: Caller
    ) -> Choice | None:
        """None if the call means none of them. `arguments` is None if they were not recorded."""
        first = found.entities[0]
        # `impl From<A> for E` and `impl From<B> for E` differ as overloads do.
        is_overloaded = first.unit.language.overloads or first.symbol.bases
        if len(found.entities) == 1 and not (is_overloaded and found.receiver):
            return Choice(first, first)
        namesakes = self._shortlisted(found.entities, arguments)
        if len(namesakes) > _HOPELESS:
            return Choice(first, first, Doubt.TIED)
        functions = _functions(namesakes)
        if arguments is None:
            fitting = functions
        elif is_overloaded:
            fitting = self._by_arguments(found, functions, arguments)
        else:
            fitting = _by_arity(first, functions, len(arguments))
        if not fitting:
            return None
        return _likeliest(self.resolver.variants, self._bodies(fitting, functions), found, caller)

    def _shortlisted(
        self, entities: Sequence[Entity], arguments: Arguments | None
    ) -> Sequence[Entity]:
        if len(entities) <= MANY_OVERLOADS or type(arguments) is not list:
            return entities
        values = enumerate(argument() for argument in arguments)
        return self.resolver.shortlists.taking(entities, values) or entities

    def _by_arguments(
        self, found: Candidates, functions: list[Entity], arguments: Arguments
    ) -> list[Entity]:
        fitting = [function for function in functions if takes(function, len(arguments))]
        if not fitting and self._may_inherit_overloads_from_outside(found):
            return []
        fitting = fitting or functions
        if len(fitting) > 1 and found.entities[0].unit.rules.counts_type_arguments:
            count = len(found.type_arguments)
            fitting = [each for each in fitting if self._takes_types(each, count)] or fitting
        if len(fitting) < 2:
            return fitting
        return fitting[0].unit.rules.best_overloads(self.resolver, found, fitting, arguments)

    def _takes_types(self, function: Entity, count: int) -> bool:
        """`Frames(id)` is not `Frames<T>(string id)`, since no argument says what `T` is."""
        symbol = function.symbol
        if count or not symbol.generics:
            return len(symbol.generics) == count
        types = (self.resolver.type_of(function, each) for each in symbol.parameters)
        return bool(symbol.owner) or any(each is None or has_variables(each) for each in types)

    def _may_inherit_overloads_from_outside(self, found: Candidates) -> bool:
        """`add(0, item)` on a subclass of `ArrayList` is not that subclass's own `add(item)`."""
        if found.receiver is None or found.entities[0].unit.rules.hides_overloads:
            return False
        return any(type(view.type) is str for view in self.resolver.members.lineage(found.receiver))

    def _bodies(self, fitting: list[Entity], namesakes: list[Entity]) -> Bodies:
        bodies: Bodies = {}
        for signature in fitting:
            for body in self.resolver.variants.bodies(signature, namesakes):
                if not any(self._hides(earlier, body) for earlier in bodies):
                    bodies.setdefault(body, signature)
        return bodies

    def _hides(self, chosen: Entity, other: Entity) -> bool:
        """Whether another method is only what the chosen one overrides, or its default body."""
        if other.label != Label.Method:
            return False
        if chosen.flags & Trait.ABSTRACT and other.symbol.owner:
            return same_parameters(self.resolver, other, chosen)
        if other.symbol.bases and not chosen.symbol.bases:
            return True  # a type's own method wins over one that it implements
        if chosen.label != Label.Method or chosen.unit.rules.hides_overloads:
            return False
        is_inherited = (other.unit, other.symbol.parent) != (chosen.unit, chosen.symbol.parent)
        return is_inherited and same_parameters(self.resolver, other, chosen)


def _functions(entities: Sequence[Entity]) -> list[Entity]:
    """`#define open open64`, a macro without parameters, only renames a function."""
    functions = [entity for entity in entities if entity.label in CALLABLE_LABELS]
    if len(functions) < 2:
        return functions
    return [each for each in functions if not _is_plain_macro(each)] or functions


def _is_plain_macro(entity: Entity) -> bool:
    return entity.label == Label.Macro and bool(entity.flags & Trait.CONSTANT)


def _by_arity(first: Entity, functions: list[Entity], count: int) -> list[Entity]:
    """Signatures above one body, as with `@overload`, still differ in what they return."""
    if not first.flags & Trait.DECLARATION:
        return functions
    return [function for function in functions if takes(function, count)] or functions


def _likeliest(variants: Variants, bodies: Bodies, found: Candidates, caller: Caller) -> Choice:
    doubt = Doubt.NONE
    if len(bodies) > 1:
        alike = _of_same_constness(bodies, found, caller)
        if found.entities[0].label == Label.Method and 0 < len(alike) < len(bodies):
            bodies, doubt = alike, Doubt.VARIANTS
        bodies = _defined(bodies) or bodies
    if len(bodies) > 1:
        return _among_variants(variants, bodies, caller)
    ((target, signature),) = bodies.items()
    return Choice(signature, target, doubt)


def _of_same_constness(bodies: Bodies, found: Candidates, caller: Caller) -> Bodies:
    """In `int size() const { return count(); }`, the call means `count() const`.

    So does `cart.count()` after `const Cart &cart`.
    """
    is_read_only = found.receiver is not None and found.receiver.is_read_only
    constness = Trait.CONSTANT if is_read_only else caller.traits & Trait.CONSTANT
    return {body: by for body, by in bodies.items() if body.flags & Trait.CONSTANT == constness}


def _defined(bodies: Bodies) -> Bodies:
    return {body: by for body, by in bodies.items() if not body.flags & Trait.DECLARATION}


def _among_variants(variants: Variants, bodies: Bodies, caller: Caller) -> Choice:
    ranks = {body: variants.unlikeliness(caller, body) for body in bodies}
    best = min(ranks.values())
    target, *tied = (body for body, rank in ranks.items() if rank == best)
    doubt = Doubt.TIED if tied and not _is_one_per_build(target) else Doubt.VARIANTS
    return Choice(bodies[target], target, doubt)


def _is_one_per_build(target: Entity) -> bool:
    """Two `static inline void lock()` cannot both be compiled, so they are one function."""
    can_be_overloaded = target.unit.language.overloads and target.label != Label.Macro
    return bool(target.flags & Trait.FILE_LOCAL) and not can_be_overloaded
