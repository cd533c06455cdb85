"""Which definitions of a name a C or C++ file can mean, going by what it includes."""

from __future__ import annotations

from codekeep.link.packages import CANDIDATES, nearest_first
from codekeep.link.resolver import Resolver
from codekeep.link.units import Unit
from codekeep.link.values import Candidates
from codekeep.link.variants import UNBUILT
from codekeep.model.vocabulary import Label, Trait
from codekeep.store.ids import file_of
from codekeep.store.lookup import Declaration

_NOT_LINKED = Trait.FILE_LOCAL | Trait.DECLARATION


def visible(
    resolver: Resolver, unit: Unit, rows: list[Declaration], name: str
) -> list[Declaration]:
    """What the file includes, then the bodies that the program's linker would find for those."""
    sees = resolver.includes.sees
    seen = [row for row in rows if sees(unit.file, file_of(row.id))]
    if name in unit.rules.builtins:
        return _in_place_of_standard_library(resolver, unit, rows, seen)
    if seen and seen[0].flags & Trait.NAMESPACE_UNKNOWN and _are_prototypes(rows):
        return _with_bodies(resolver, unit, seen, _in_inner_namespaces(resolver, unit, seen[0]))
    if seen and (len(rows) == 1 or not _has_prototype(seen)):
        return nearest_first(unit, seen)
    bodies = _linked_bodies(rows, seen)
    if not seen and not bodies:
        bodies = _left_to_the_includer(resolver, unit, rows)
    return _with_bodies(resolver, unit, seen, bodies)


def _in_place_of_standard_library(
    resolver: Resolver, unit: Unit, rows: list[Declaration], seen: list[Declaration]
) -> list[Declaration]:
    """`malloc` is the project's only for a file that includes the project's own."""
    if not unit.traits & Trait.ALTERNATIVE:
        # A project's own `strdup` under a condition is for the platforms that lack one.
        seen = [row for row in seen if not row.flags & UNBUILT or _is_assert(resolver, unit, row)]
    if not _has_prototype(seen):
        return nearest_first(unit, seen)
    if bodies := _linked_bodies(rows, seen):
        return _with_bodies(resolver, unit, seen, bodies)
    return [row for row in seen if not row.flags & Trait.DECLARATION]


def _is_assert(resolver: Resolver, unit: Unit, row: Declaration) -> bool:
    """A project's `#ifndef assert` holds for the files that do without the standard header."""
    if row.name != "assert" or {"<assert.h", "<cassert"}.intersection(unit.imported_modules()):
        return False
    return not resolver.variants.build_traits(unit.rules, resolver.table.entity(row)) & UNBUILT


def _has_prototype(rows: list[Declaration]) -> bool:
    return any(row.flags & Trait.DECLARATION for row in rows)


def _are_prototypes(rows: list[Declaration]) -> bool:
    return all(row.flags & Trait.DECLARATION and row.label == Label.Function for row in rows)


def _in_inner_namespaces(
    resolver: Resolver, unit: Unit, prototype: Declaration
) -> list[Declaration]:
    """`BEGIN_DETAIL` may stand above a prototype, and `namespace detail {` above its body."""
    return [
        row
        for row in resolver.table.named(unit.rules, prototype.name)
        if row.label == Label.Function
        and row.flags & (Trait.NAMESPACE_UNKNOWN | _NOT_LINKED) == Trait.NAMESPACE_UNKNOWN
        and row.prefix.endswith(prototype.prefix)
    ]


def _linked_bodies(rows: list[Declaration], seen: list[Declaration]) -> list[Declaration]:
    included = {row.id for row in seen}
    return [row for row in rows if not row.flags & _NOT_LINKED and row.id not in included]


def _left_to_the_includer(
    resolver: Resolver, unit: Unit, rows: list[Declaration]
) -> list[Declaration]:
    """A header may use what its includer has defined above it, or has included first."""
    if not unit.traits & Trait.HEADER:
        return []
    nearest = nearest_first(unit, rows)[:CANDIDATES]
    includers = [row for row in nearest if resolver.includes.is_included_by(row, unit.file)]
    return includers or [row for row in rows if row.flags & Trait.HEADER]


def _with_bodies(
    resolver: Resolver, unit: Unit, seen: list[Declaration], bodies: list[Declaration]
) -> list[Declaration]:
    if len(bodies) > 1:
        bodies = _including_a_prototype(resolver, seen, bodies[:CANDIDATES]) or bodies
    return nearest_first(unit, seen) + nearest_first(unit, bodies)


def _including_a_prototype(
    resolver: Resolver, seen: list[Declaration], bodies: list[Declaration]
) -> list[Declaration]:
    """Of two programs' `init`, `lib.h` declares the one whose file includes `lib.h`."""
    headers = [file_of(row.id) for row in seen if row.flags & Trait.DECLARATION]
    return [body for body in bodies if resolver.includes.sees_any(body, headers)]


def in_macro_namespace(resolver: Resolver, unit: Unit, name: str, want: int) -> Candidates | None:
    """After `FMT_BEGIN_NAMESPACE`, a name is in whichever namespace an included file has it."""
    is_inside_one = unit.traits & Trait.NAMESPACE_UNKNOWN
    namespaces = {
        row.prefix[:-1]
        for row in resolver.table.named(unit.rules, name)
        if row.label not in (Label.Method, Label.Module)
        and (is_inside_one or row.flags & Trait.NAMESPACE_UNKNOWN)
        and resolver.includes.sees(unit.file, file_of(row.id))
    }
    return resolver.packages.find(unit, sorted(namespaces), name, want)
