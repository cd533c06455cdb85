"""What a name means where it is written: the search outward through its scopes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.link.members import self_of
from codekeep.link.packages import outward
from codekeep.link.units import Entity, Unit
from codekeep.link.values import Candidates, Instance, LibraryMember, Namespace, Value, class_of
from codekeep.link.wanted import TYPE, VALUE, wanted
from codekeep.model.facts import Bind, Op
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver

_VARIABLE, _MODULE = Label.Variable.value, Label.Module.value
_ONE_OF_SEVERAL = Trait.DECLARATION | Trait.PARTIAL | Trait.ALTERNATIVE | Trait.UNUSUAL
_NESTING = 8


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.lookup = resolver.table.memo.shared(self._lookup)

    def name(self, unit: Unit, scope: int, name: str, want: int) -> Value:
        found = self._lookup(unit, scope, name, want)
        if found is not None:
            return found
        return unit.rules.undeclared(self.resolver, unit, scope, name, want)

    def as_namespace(self, unit: Unit, scope: int, name: str, want: int) -> Namespace:
        """An undeclared name is a package, as in `shop.Cart`, or comes from outside."""
        rules = unit.rules
        paths = [name]
        if rules.nested_packages:
            paths = [f"{package}.{name}".lstrip(".") for package in _packages_around(unit, scope)]
        # A lower-case name may be a function that was just deleted, or a local that was not seen.
        is_outside = rules.closed and (want == TYPE or not name.islower())
        return Namespace(unit, tuple(paths), name, is_outside or name in rules.builtins)

    def _lookup(self, unit: Unit, scope: int, name: str, want: int) -> Value:
        if not scope:
            return self.in_module(unit, 0, name, want)
        holder = unit.entity(scope)
        found = self._in_scope(holder, name, want)
        if found is None and holder.symbol.owner:
            found = self._around_owner(holder, name, want)
        if found is not None:
            return found
        return self.lookup(unit, holder.symbol.parent, name, want)

    def _in_scope(self, holder: Entity, name: str, want: int) -> Value:
        unit = holder.unit
        if holder.label == _MODULE:
            return self.in_module(unit, holder.index, name, want)
        if holder.label in TYPE_LABELS and unit.language.implicit_members:
            found = self.resolver.members.of_class(holder, name, want)
            if found is None and want == VALUE and name in unit.rules.inherited_fields:
                return self._from_outside_base(holder, name)
            return found
        if holder.label in TYPE_LABELS:
            return self.own(unit, holder.index, name, want)
        return None

    def _from_outside_base(self, cls: Entity, name: str) -> Instance | LibraryMember | None:
        """In a controller, `User` is its library base's property, whatever else has that name."""
        found = self.resolver.access.member(self_of(cls), name, VALUE, cls.unit)
        return found if isinstance(found, Instance | LibraryMember) else None

    def _around_owner(self, function: Entity, name: str, want: int) -> Value:
        """The body of `void Cart::add() {...}` sees what the class `Cart` sees."""
        members = self.resolver.members
        holder = class_of(members.owner(function))
        if holder is None:
            return None
        for _ in range(_NESTING):
            if found := members.of_class(holder, name, want):
                return found
            outer = class_of(members.owner(holder))
            if outer is None:
                break
            holder = outer
        if holder.symbol.parent and function.unit.rules.nested_packages:
            packages = outward(holder.parent.full_name)
            return self.resolver.packages.find(function.unit, packages, name, want)
        return None

    def own(self, unit: Unit, scope: int, name: str, want: int) -> Candidates | None:
        """What one scope itself defines."""
        entities = unit.declared(scope, name)
        if not entities:
            return None
        if len(entities) == 1 and _fits_alone(entities[0], want):
            return Candidates((entities[0],))
        if unit.language.packages:
            # Other files add to a namespace, so it is not this file's to answer for.
            entities = [entity for entity in entities if entity.label != _MODULE]
        kept = wanted(entities, want, unit.rules.dynamic)
        return Candidates(kept) if kept else None

    def in_module(self, unit: Unit, scope: int, name: str, want: int) -> Value:
        """What a name means at the top of a file, or of a module that is written inside it."""
        exports = self.resolver.exports
        own = self.own(unit, scope, name, want)
        if own and _is_whole_answer(own.entities[0]):
            return own
        if unit.language.packages:
            if own is None and unit.bound(Bind.IMPORT, scope, name):
                return exports.bound(unit, Bind.IMPORT, scope, name, want)
            own = self._in_own_package(unit, scope, name, want, own)
        elif unit.bound(Bind.IMPORT, scope, name):
            return exports.bound(unit, Bind.IMPORT, scope, name, want)
        return own or self._imported_unnamed(unit, scope, name, want)

    def _in_own_package(
        self, unit: Unit, scope: int, name: str, want: int, own: Candidates | None
    ) -> Candidates | None:
        """A package may hold more overloads, or the body of what is only declared here."""
        found = self.resolver.packages.find(unit, _packages_of(unit, scope), name, want)
        # A file's own `int puts(const char *);` only declares the standard library's.
        return found if found or name in unit.rules.builtins else own

    def _imported_unnamed(self, unit: Unit, scope: int, name: str, want: int) -> Value:
        found = self.resolver.exports.through_wildcards(unit, Bind.WILDCARD, scope, name, want)
        if found is None and not scope:
            return unit.rules.imported_everywhere(self.resolver, unit, name, want)
        return found


def _fits_alone(entity: Entity, want: int) -> bool:
    return entity.label in TYPE_LABELS or (want == VALUE and entity.label != _MODULE)


def _is_whole_answer(own: Entity) -> bool:
    """Whether neither an import nor the rest of the package can add to a file's own definition."""
    unit = own.unit
    if not unit.language.packages:
        # In `try: import fast` / `except: fast = None`, the import is what calls reach.
        return own.label != _VARIABLE
    if own.flags & _ONE_OF_SEVERAL or unit.rules.overloaded_types:
        return False
    return not (unit.language.overloads and own.label in CALLABLE_LABELS)


def _package_at(unit: Unit, scope: int) -> str:
    return unit.entity(scope).full_name if scope else unit.package


def _packages_of(unit: Unit, scope: int) -> list[str]:
    """`namespace a.b {...}` opens `a.b` and `a`. The scope around it answers for the rest."""
    package = _package_at(unit, scope)
    if not unit.rules.nested_packages:
        return [package]
    if not scope:
        return outward(package)
    around = _package_at(unit, unit.entity(scope).symbol.parent)
    return [each for each in outward(package) if len(each) > len(around)]


def _packages_around(unit: Unit, scope: int) -> list[str]:
    """The packages in which a name's first part may lie, innermost first."""
    modules = []
    while scope:
        holder = unit.entity(scope)
        if holder.label == _MODULE:
            modules.append(scope)
        scope = holder.symbol.parent
    modules.append(0)
    packages = outward(_package_at(unit, modules[0]))
    for module in modules:
        for expression in unit.wildcards(Bind.WILDCARD, module):
            op, text, _ = unit.expressions[expression]
            if op == Op.NAMESPACE:
                packages.append(text)
    return packages
