"""One function may be written several times: as a prototype, and as a body for each build."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from codekeep.link.type_identity import same_parameters
from codekeep.link.units import Entity
from codekeep.link.values import is_read_only
from codekeep.model.source_paths import distance
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver
    from codekeep.link.rules import Rules

# What a usual build leaves out has one of these.
UNBUILT = Trait.ALTERNATIVE | Trait.UNUSUAL


class Caller(NamedTuple):
    """The code that makes a call."""

    path: str
    traits: int = 0


class Variants:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self._judged = resolver.table.memo.shared(self._judge)

    def build_traits(self, asker: Rules, definition: Entity) -> int:
        """How unlikely it is that a usual build of code in the asker's language has it."""
        if not definition.symbol.condition:
            return definition.flags & UNBUILT
        traits = self._judged(asker, definition)
        # A macro that is defined only if it is defined, is not.
        return Trait.UNUSUAL if traits is None else traits

    def _judge(self, asker: Rules, definition: Entity) -> int:
        return asker.build_traits(self.resolver, definition)

    def unlikeliness(self, caller: Caller, target: Entity) -> tuple[int, ...]:
        """Lowest for the variant that a usual build of the caller would reach."""
        unit = target.unit
        asker = self.resolver.table.unit_at(caller.path) if target.symbol.condition else None
        traits = self.build_traits((asker or unit).rules, target)
        is_elsewhere = unit.path != caller.path
        return (
            is_elsewhere and unit.is_test and target.label != Label.Macro,  # another test's stub
            (traits ^ caller.traits) & Trait.ALTERNATIVE,  # built for the caller's platform
            traits & Trait.UNUSUAL,
            traits // Trait.DOUBT,
            is_elsewhere and target.label != Label.Macro,  # the preprocessor acts first
            is_elsewhere and unit.is_test,
            distance(caller.path, unit.path) if unit.rules.includes else 0,
            not unit.traits & Trait.USUAL,
            not target.flags & Trait.HEADER,  # a macro may say that it is `static inline`
        )

    def body(self, function: Entity, namesakes: Sequence[Entity]) -> Entity:
        """The likeliest definition of a prototype or overload signature."""
        bodies = self.bodies(function, namesakes)
        if len(bodies) == 1:
            return bodies[0]
        caller = Caller(function.unit.path, function.flags)
        return min(bodies, key=partial(self.unlikeliness, caller))

    def bodies(self, function: Entity, namesakes: Sequence[Entity]) -> list[Entity]:
        """A function that has a body, or has none in the project, stands for itself."""
        if not is_prototype(function):
            return [function]
        alike = self.resolver.shortlists.like(namesakes, function)
        bodies = [each for each in alike if _may_define(each, function)]
        if bodies and function.unit.language.overloads:
            bodies = self._of_same_signature(function, bodies, namesakes)
        return bodies or [function]

    def _of_same_signature(
        self, prototype: Entity, bodies: list[Entity], namesakes: Sequence[Entity]
    ) -> list[Entity]:
        bodies = [body for body in bodies if _outline(body) == _outline(prototype)]
        alike = [body for body in bodies if same_parameters(self.resolver, body, prototype)]
        if alike:
            if len(alike) > 1:
                constness = self._constness(prototype)
                alike = [body for body in alike if self._constness(body) == constness] or alike
            # `template <class T> void put(T)` looks like every other `put`.
            is_template = bool(prototype.symbol.generics)
            return [body for body in alike if bool(body.symbol.generics) == is_template] or alike
        # The only prototype may spell a type by another name than its body does.
        declarations = sum(bool(each.flags & Trait.DECLARATION) for each in namesakes)
        return bodies if declarations == 1 else []

    def _constness(self, function: Entity) -> list[bool]:
        """`skip(const char *)` and `skip(char *)` are two functions."""
        type_of = self.resolver.type_of
        return [is_read_only(type_of(function, each)) for each in function.symbol.parameters]


def is_prototype(function: Entity) -> bool:
    return function.flags & (Trait.DECLARATION | Trait.ABSTRACT) == Trait.DECLARATION


def _may_define(body: Entity, prototype: Entity) -> bool:
    if body.flags & Trait.DECLARATION or body.label == Label.Macro:
        return False
    unit = prototype.unit
    if unit.rules.includes:
        return True
    # Signatures such as `@overload def get(...)` stand right above their one body.
    is_beside = body.unit is unit and body.symbol.prefix == prototype.symbol.prefix
    return is_beside and not unit.language.overloads


def _outline(function: Entity) -> tuple[int, int]:
    return len(function.symbol.parameters), function.flags & (Trait.CONSTANT | Trait.VARIADIC)
