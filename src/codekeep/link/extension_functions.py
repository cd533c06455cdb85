"""Functions that are called as if they were members: `static int Words(this string text)`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codekeep.link.generics import upper_bound
from codekeep.link.type_identity import same_parameters, same_type
from codekeep.link.units import Entity, Unit
from codekeep.link.values import (
    ROOT_CLASS,
    Candidates,
    Foreign,
    Generic,
    Instance,
    Namespace,
    Type,
    Value,
    class_of,
    outside_type,
)
from codekeep.link.wanted import FUNCTION
from codekeep.model.source_paths import distance
from codekeep.model.vocabulary import Label, Trait
from codekeep.store.lookup import Declaration

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver

# Each extension, with the type that it extends. None is any type.
Extensions = dict[Entity, Value]

_CANDIDATES = 64
_EVERYTHING = (None, Instance(ROOT_CLASS))


def with_extensions(
    resolver: Resolver, unit: Unit, holder: Value, name: str, want: int, found: Value
) -> Value:
    """The members that were `found`, then the extensions that fit the receiver most closely."""
    own = found.entities if type(found) is Candidates else ()
    if own and not _can_be_overloaded_by_extensions(own):
        return found
    extensions = _extensions_named(resolver, unit, name, want)
    if not extensions:
        return found
    receiver = upper_bound(holder.of if type(holder) is Type else holder)
    if type(receiver) is Instance:
        if fitting := _fitting(resolver, unit, receiver, extensions):
            return _joined(own, fitting, receiver)
    found = _without_a_fit(holder, receiver, extensions, found)
    if found is None and (meant := unit.rules.extension_by_name(resolver, unit, [*extensions])):
        return Candidates(meant)
    return found


def _can_be_overloaded_by_extensions(own: tuple[Entity, ...]) -> bool:
    """`Strings.Words(text)` calls an extension through its class, as a plain function."""
    return own[0].label == Label.Method and not any(each.flags & Trait.EXTENSION for each in own)


def _extensions_named(resolver: Resolver, unit: Unit, name: str, want: int) -> Extensions:
    # Where methods and fields are apart, an extension is one or the other.
    is_field = unit.rules.separate_methods and want != FUNCTION
    rows = [
        row for row in resolver.table.named(unit.rules, name) if _is_usable(row, unit, is_field)
    ]
    rows.sort(key=lambda row: distance(unit.path, row.path))
    functions = [_as_member(resolver.table.entity(row)) for row in rows[:_CANDIDATES]]
    return {function: upper_bound(resolver.members.owner(function)) for function in functions}


def _is_usable(row: Declaration, unit: Unit, is_field: bool) -> bool:
    if not row.flags & Trait.EXTENSION or bool(row.flags & Trait.PROPERTY) != is_field:
        return False
    return row.path == unit.path or not row.flags & Trait.FILE_LOCAL


def _as_member(function: Entity) -> Entity:
    """A function whose first parameter is its receiver, as a caller sees it."""
    symbol = function.symbol
    if symbol.owner or not symbol.parameters:
        return function
    owner, *rest = symbol.parameters
    symbol = replace(symbol, owner=owner, parameters=tuple(rest), required=symbol.required - 1)
    symbol.formals = symbol.formals[1:]
    return Entity(function.unit, function.index, function.id, symbol)


def _fitting(
    resolver: Resolver, unit: Unit, receiver: Instance, extensions: Extensions
) -> dict[Entity, Instance]:
    """Each extension of one of the receiver's types, with that type."""
    fitting: dict[Entity, Instance] = {}
    for view in _views(resolver, unit, receiver):
        closer = list(fitting)
        for function, extended in extensions.items():
            if _extends(resolver, extended, view):
                # Of two that take the same arguments, the one for the closer type wins.
                if not any(same_parameters(resolver, other, function) for other in closer):
                    fitting.setdefault(function, view)
    return fitting


def _extends(resolver: Resolver, extended: Value, view: Instance) -> bool:
    """An extension of `IEnumerable<Row>` is none of an `IEnumerable<Book>`."""
    if type(extended) is not Instance or not same_type(extended.type, view.type):
        return False
    pairs = zip(extended.arguments, view.arguments, strict=False)
    return not any(_is_unrelated(resolver, declared, actual) for declared, actual in pairs)


def _is_unrelated(resolver: Resolver, declared: Value, actual: Value) -> bool:
    cls = class_of(declared)
    if cls is None or type(actual) is not Instance:
        return False
    return not any(same_type(each.type, cls) for each in resolver.members.lineage(actual))


def _views(resolver: Resolver, unit: Unit, receiver: Instance) -> Iterator[Instance]:
    for view in resolver.members.lineage(receiver):
        yield view
        for name in unit.rules.conversions.get(str(view.type), "").split():
            # Numbers widen as arguments, but not as receivers.
            if not name.islower():
                yield Instance(name, view.arguments)


def _joined(
    own: tuple[Entity, ...], fitting: dict[Entity, Instance], receiver: Instance
) -> Candidates:
    """An extension of `IEnumerable<T>` learns `T` from the receiver as seen as that type."""
    view = next(iter(fitting.values()))
    if type(view.type) is str and not own:
        receiver = view
    return Candidates((*own, *fitting), receiver)


def _without_a_fit(holder: Value, receiver: Value, extensions: Extensions, found: Value) -> Value:
    if type(found) is Candidates:
        return found
    universal = tuple([each for each, extended in extensions.items() if extended in _EVERYTHING])
    if universal and type(receiver) is Instance:
        return Candidates(universal, receiver)
    if universal and type(holder) is Generic:
        return Candidates(universal)
    # An outside type has bases that the project does not show, and one of them may be extended.
    # So may the type of a property that an outside base supplies: `User` in `User.Login()`.
    may_fit = universal or any(map(outside_type, extensions.values()))
    if type(found) in (Foreign, Namespace) and may_fit:
        return None
    return found
