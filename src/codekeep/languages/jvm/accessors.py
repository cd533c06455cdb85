"""Getters and setters that stand for a field: Lombok's, and those between Java and Kotlin."""

from __future__ import annotations

import re

from msgspec.structs import replace

from codekeep.link.field_lookup import Access, is_data
from codekeep.link.resolver import Resolver
from codekeep.link.units import Entity
from codekeep.link.values import Candidates, Instance
from codekeep.link.wanted import FUNCTION, VALUE
from codekeep.model.vocabulary import Label, Trait

_ACCESSOR = re.compile(r"(get|set)[A-Z]|is[A-Z]")


def field_behind(method: Entity) -> Access | None:
    """`book.getTitle()` reads `title`. A builder's field is in the class around it."""
    if method.id or not method.symbol.alias:
        return None
    for holder in (method.parent, method.parent.parent):
        for field in holder.unit.declared(holder.index, method.symbol.alias):
            if field.id and field.label == Label.Variable:
                return Access(field, bool(method.symbol.parameters))
    return None


def getter_as_property(resolver: Resolver, receiver: Instance, name: str) -> Candidates | None:
    """In Kotlin, `book.title` runs the `getTitle()` of a Java class, and `isOpen` `isOpen()`."""
    spelled = name if re.match(r"is[A-Z]", name) else f"get{name[:1].upper()}{name[1:]}"
    found = resolver.members.declared(receiver, spelled, FUNCTION)
    for getter in found.entities if found else ():
        if getter.unit.facts.spec == "java" and not getter.symbol.parameters:
            symbol = replace(getter.symbol, flags=getter.flags | Trait.PROPERTY)
            return Candidates((Entity(getter.unit, getter.index, getter.id, symbol),), receiver)
    return None


def property_as_accessor(resolver: Resolver, receiver: Instance, name: str) -> Candidates | None:
    """In Java, `book.getTitle()` and `book.setTitle(text)` use the `title` of a Kotlin class."""
    parts = _ACCESSOR.match(name)
    if parts is None:
        return None
    verb = parts[1] or ""
    stem = name.removeprefix(verb)
    found = resolver.members.declared(receiver, stem[:1].lower() + stem[1:], VALUE)
    if found is None and verb == "set":
        found = resolver.members.declared(receiver, f"is{stem}", VALUE)
    held = found.entities[0] if found else None
    if held is None or held.unit.facts.spec != "kotlin" or not is_data(held):
        return None
    taken = (held.symbol.type,) if verb == "set" else ()
    symbol = replace(held.symbol, label=Label.Method, flags=0, alias=held.name, parameters=taken)
    return Candidates((Entity(held.unit, held.index, 0, symbol),), receiver)
