"""How names and calls are resolved in Kotlin."""

from __future__ import annotations

from collections.abc import Iterable
from types import MappingProxyType

from codekeep.languages.jvm.accessors import field_behind, getter_as_property
from codekeep.languages.jvm.kotlin import LANGUAGE
from codekeep.languages.jvm.kotlin.library import CONVERSIONS, LIBRARY
from codekeep.link.arguments import Arguments, takes
from codekeep.link.field_lookup import Access
from codekeep.link.resolver import Resolver
from codekeep.link.rules import Rules
from codekeep.link.units import Entity, Unit
from codekeep.link.values import Candidates, Instance, Namespace, Value, class_of
from codekeep.link.wanted import FUNCTION, VALUE
from codekeep.model.facts import Bind
from codekeep.model.language import words
from codekeep.model.vocabulary import CALLABLE_LABELS, Trait

_STANDARD = words(" ".join(names for members in LIBRARY.values() for names in members))


class KotlinRules(Rules):
    closed = True
    separate_methods = True
    calls_fields = True
    extension_functions = True
    hides_overloads = False
    builtins = words(
        """arrayOf assert buildList buildMap buildSet buildString check checkNotNull emptyList
            emptyMap emptySet error lazy listOf listOfNotNull mapOf maxOf minOf mutableListOf
            mutableMapOf mutableSetOf print println repeat require requireNotNull run runCatching
            setOf synchronized with TODO String"""
    )
    protocols = MappingProxyType(
        {"*": "next iterator", "[]": "get", "()": "invoke", "?": "getValue"}
    )
    library = LIBRARY
    conversions = CONVERSIONS
    next_method = "next"
    top_types = words("Any")
    counts_type_arguments = True
    prefers_fewest_defaults = True

    def applicable(
        self,
        resolver: Resolver,
        unit: Unit,
        nearest: Candidates,
        meanings: Iterable[Value],
        arguments: Arguments,
    ) -> Value:
        """Inside `fun max(a: Box, b: Box)`, `max(1, 2)` is the `max` that the file imports."""
        name, fit = nearest.entities[0].name, resolver.overloads.fit
        if not _takes(nearest, arguments):
            further = (each for each in meanings if type(each) is Candidates)
            if found := next((each for each in further if _takes(each, arguments)), None):
                return found
        if nearest.receiver and unit.bound(Bind.IMPORT, 0, name):
            suits = any(fit.may_suit(each, arguments) for each in nearest.entities)
            if not (suits and _takes(nearest, arguments)):
                return _imported(resolver, unit, name) or nearest
        return nearest

    def accessed(self, resolver: Resolver, method: Entity, called_as: str) -> Access | None:
        return field_behind(method)

    def counterpart(
        self, resolver: Resolver, receiver: Instance, name: str, want: int
    ) -> Candidates | None:
        is_asked = want == VALUE and class_of(receiver)
        return getter_as_property(resolver, receiver, name) if is_asked else None

    def unpacked(self, resolver: Resolver, unit: Unit, value: Value, position: int) -> Value:
        found = resolver.fields.at_position(value, position)
        return found or super().unpacked(resolver, unit, value, position)

    def other_key(self, resolver: Resolver, unit: Unit, literal: Value, name: str) -> Value:
        """The extension that `import shop.ui.toLabel` names."""
        if type(literal) is not Namespace:
            return None
        rows = (row for row in resolver.table.named(self, name) if row.flags & Trait.EXTENSION)
        found = [e for e in map(resolver.table.entity, rows) if e.unit.package in literal.paths]
        return Candidates(tuple(found)) if found else None

    def extension_by_name(
        self, resolver: Resolver, unit: Unit, namesakes: list[Entity]
    ) -> tuple[Entity, ...]:
        """`device.scrollFeedDown()` means the one function of that name that the file can see.

        A member of the receiver would come first. So the name must be no other method's in the
        project, and either be imported or have several words, as few of a library's would share.
        """
        name = namesakes[0].name
        rows = resolver.table.named(self, name)
        if any(not row.flags & Trait.EXTENSION for row in rows) or name in _STANDARD:
            return ()
        package = _imported_from(resolver, unit, name)
        if package is None and name.islower():
            return ()
        visible = [each for each in namesakes if each.unit.package == (package or unit.package)]
        return tuple(visible) if len(visible) == 1 else ()


def _takes(found: Candidates, arguments: Arguments) -> bool:
    """Only a function's parameters are at hand. Anything else may take any arguments."""
    count = len(arguments)
    return any(each.label not in CALLABLE_LABELS or takes(each, count) for each in found.entities)


def _imported(resolver: Resolver, unit: Unit, name: str) -> Value:
    """An import of the project's extension reads as a name from outside, which it is not."""
    if any(row.flags & Trait.EXTENSION for row in resolver.table.named(unit.rules, name)):
        return None
    return resolver.exports.bound(unit, Bind.IMPORT, 0, name, FUNCTION)


def _imported_from(resolver: Resolver, unit: Unit, name: str) -> str | None:
    for expression in unit.bound(Bind.IMPORT, 0, name):
        imported = resolver.resolved(unit, expression)
        if type(imported) is Namespace:
            return imported.paths[0].rpartition(".")[0]
    return None


RULES = KotlinRules(LANGUAGE)
