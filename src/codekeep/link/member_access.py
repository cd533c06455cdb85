"""What `holder.name` means, for each kind of value that the holder may be."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from codekeep.link.generics import substitute
from codekeep.link.library_calls import LibraryCall
from codekeep.link.library_tables import DELEGATE, EVERY_TYPE, FIELD
from codekeep.link.units import Entity, Unit
from codekeep.link.values import (
    FUNCTION_TYPE,
    OUTSIDE,
    WRAPPER,
    Candidates,
    Generic,
    Instance,
    LibraryMember,
    Namespace,
    ObjectLiteral,
    Super,
    Type,
    Value,
    holds_project_value,
    outside_type,
)
from codekeep.link.wanted import TYPE
from codekeep.model.facts import SPREAD, Bind
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver
    from codekeep.link.rules import Rules

_DELEGATIONS = 4
# An object may be spread into itself.
_SPREAD_PARTS = 24
_NO_MEMBERS: dict[str, str] = {}
# The signature of a member that calls the function it is on, as `apply` does.
_CALLS_ITS_RECEIVER = "!S"


class MemberAccess:
    """`asker` is the file in which the access is written. Without one, no library is consulted."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.members = resolver.members
        self._added = resolver.table.memo.shared(self._sure_extensions)

    def member(self, holder: Value, name: str, want: int, asker: Unit | None = None) -> Value:
        if type(holder) is Instance:
            return self._of_instance(holder, name, want, asker)
        if type(holder) is Unit:
            return self.resolver.exports.exported(holder, name, want)
        if type(holder) is Type:
            return self.member(holder.of, name, want, asker)
        if type(holder) is Namespace:
            return self._of_namespace(holder, name, want)
        if type(holder) is Super:
            return self._of_instance(holder.of, name, want, asker, skip=1)
        if type(holder) is Generic:
            return self._of_bounds(holder, name, want, asker)
        if type(holder) is ObjectLiteral:
            return self._of_literal(holder, name, want)
        if type(holder) is Candidates:
            return self._of_definition(holder, name, want, asker)
        return OUTSIDE if holder is OUTSIDE else None

    def _of_namespace(self, namespace: Namespace, name: str, want: int) -> Value:
        unit = namespace.unit
        found = unit.rules.in_namespace(self.resolver, namespace, name, want)
        if type(found) is Namespace and namespace.name in unit.rules.library_types:
            # A static member of a standard type, as in `Array.from`.
            return self._of_instance(Instance(namespace.name), name, want, unit)
        return found

    def _of_literal(self, literal: ObjectLiteral, name: str, want: int) -> Value:
        """`{ ...defaults, size }` has the members of `defaults` too."""
        resolver = self.resolver
        parts: list[Value] = [literal]
        for part in islice(parts, _SPREAD_PARTS):
            if type(part) is not ObjectLiteral:
                if found := self._of_spread(part, name, want):
                    return found
                continue
            names = part.names.split(" ")
            if name in names:
                member = resolver.resolved(part.unit, part.values[names.index(name)])
                return substitute(member, part.known) if part.known else member
            spread = (
                value for key, value in zip(names, part.values, strict=False) if key == SPREAD
            )
            parts += [resolver.value(resolver.resolved(part.unit, value)) for value in spread]
        return None

    def _of_spread(self, whole: Value, name: str, want: int) -> Candidates | None:
        found = self.member(whole, name, want)
        return found if type(found) is Candidates else None

    def _of_definition(self, holder: Candidates, name: str, want: int, asker: Unit | None) -> Value:
        """A member of an inner module, or of a function: `retry.limit`, `save.call(cart)`."""
        entity = holder.entities[0]
        if entity.label == Label.Module:
            return self.resolver.names.in_module(entity.unit, entity.index, name, want)
        if module := self._module_beside(entity):
            return self.resolver.exports.exported(module, name, want)
        found = self.members.declared(Instance(entity), name, want)
        signature = _signature(asker, FUNCTION_TYPE, name)
        if found or not signature:
            return found
        return holder if signature == _CALLS_ITS_RECEIVER else LibraryMember(signature, holder)

    def _module_beside(self, function: Entity) -> Unit | None:
        """With both `mod search;` and `fn search()`, `search::Worker` is in the module."""
        unit, scope = function.unit, function.symbol.parent
        if unit.rules.dynamic:
            return None
        found = self.resolver.exports.bound(unit, Bind.IMPORT, scope, function.name, TYPE)
        return found if type(found) is Unit else None

    def _of_bounds(self, variable: Generic, name: str, want: int, asker: Unit | None) -> Value:
        """With `T extends Shape & Named`, a `T` has the members of both."""
        fallback: Value = None
        for bound in variable.bounds:
            found = self.member(bound, name, want, asker)
            if type(found) is Candidates:
                return found
            if type(fallback) is not LibraryMember:
                fallback = found
        signature = _signature(asker, EVERY_TYPE, name)
        if signature and type(fallback) is not LibraryMember:
            return LibraryMember(signature, variable)
        return fallback

    def _of_instance(
        self,
        receiver: Instance,
        name: str,
        want: int,
        asker: Unit | None,
        skip: int = 0,
        depth: int = 0,
    ) -> Value:
        found = self.members.declared(receiver, name, want, skip)
        if asker is None or (found and not found.entities[0].flags & Trait.PRIVATE):
            return found
        if found := asker.rules.counterpart(self.resolver, receiver, name, want) or found:
            return found
        outside = [view for view in self.members.lineage(receiver) if type(view.type) is str]
        if found := self._added_to_outside_types(asker, outside, name, want):
            return found
        if described := _describing(asker, outside, name):
            return self._from_library(asker, described, name)
        inner = self.resolver.behaviours.delegate(asker, receiver) if depth < _DELEGATIONS else None
        if type(inner) is Instance:
            return self._of_instance(inner, name, want, asker, depth=depth + 1)
        if inner is not None:
            return self.member(inner, name, want, asker)
        return self._undeclared(receiver, outside, name, want, asker)

    def _added_to_outside_types(
        self, asker: Unit, views: list[Instance], name: str, want: int
    ) -> Candidates | None:
        """`impl Shout for String {...}` gives a `String` its methods, and those of `Shout`."""
        if not asker.rules.extensions:
            return None
        for view in views:
            if added := self._added(asker.rules, view.type, name):
                return Candidates(added, view)
            if inherited := self._through_blocks(asker, view, name, want):
                return Candidates(inherited.entities, view)
        return None

    def _sure_extensions(self, asker: Rules, cls: Entity | str, name: str) -> tuple[Entity, ...]:
        """An outside interface has many implementations that the project does not see."""
        added = self.members.extensions(asker, cls, name) or ()
        return tuple([member for member in added if not self._implements_outside(member)])

    def _implements_outside(self, member: Entity) -> bool:
        type_of = self.resolver.type_of
        return any(outside_type(type_of(member, base)) is not None for base in member.symbol.bases)

    def _through_blocks(
        self, asker: Unit, view: Instance, name: str, want: int
    ) -> Candidates | None:
        for block in asker.rules.implementation_blocks(self.resolver, asker, view.type):
            for expression in block.symbol.bases[:1]:
                base = self.resolver.type_of(block, expression)
                if type(base) is Instance and (found := self.members.declared(base, name, want)):
                    return found
        return None

    def _from_library(self, asker: Unit, view: Instance, name: str) -> Value:
        members = asker.rules.library_types[str(view.type)]
        if name in members:
            return LibraryMember(members[name], view)
        return LibraryCall(
            self.resolver, asker, LibraryMember(members[FIELD + name], view)
        ).result()

    def _undeclared(
        self, receiver: Instance, outside: list[Instance], name: str, want: int, asker: Unit
    ) -> Value:
        """A member that nothing declares is a library's, unless the project may yet supply it."""
        if signature := _signature(asker, EVERY_TYPE, name):
            return LibraryMember(signature, receiver)
        if type(receiver.type) is str:
            is_unknown = self._may_delegate(receiver, name, want, asker)
        else:
            is_unknown = not outside or self._subclass_may_supply(asker, name)
        if is_unknown:
            others = receiver.union if asker.rules.narrows_unions else ()
            found = (self.members.declared(other, name, want) for other in others)
            return next(filter(None, found), None)
        return WRAPPER if any(map(holds_project_value, outside)) else OUTSIDE

    def _may_delegate(self, receiver: Instance, name: str, want: int, asker: Unit) -> bool:
        """A library's `Guard<Cart>` may pass `total()` on to the `Cart` in it."""
        rules = asker.rules
        if receiver.type in rules.library_types:
            return DELEGATE in rules.library_types[str(receiver.type)]
        if DELEGATE not in rules.protocols and not rules.dynamic:
            return False
        wrapped = (inner for inner in receiver.arguments if type(inner) is Instance)
        return any(self.members.declared(inner, name, want) for inner in wrapped)

    def _subclass_may_supply(self, asker: Unit, name: str) -> bool:
        """`self.render()` in a class with an outside base may be meant for a subclass to define."""
        if not asker.rules.dynamic:
            return False
        return any(
            row.label == Label.Method for row in self.resolver.table.named(asker.rules, name)
        )


def _signature(asker: Unit | None, type_name: str, name: str) -> str | None:
    if asker is None:
        return None
    return asker.rules.library_types.get(type_name, _NO_MEMBERS).get(name)


def _describing(asker: Unit, views: list[Instance], name: str) -> Instance | None:
    """The first outside type whose table has a method or field of this name."""
    library = asker.rules.library_types
    for view in views:
        members = library.get(str(view.type), _NO_MEMBERS)
        if name in members or FIELD + name in members:
            return view
    return None
