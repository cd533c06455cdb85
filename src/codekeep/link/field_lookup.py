"""Which field a name means where the type's own lookup is not the whole answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from codekeep.link.keys import CONSTRUCTORS
from codekeep.link.units import Entity, Unit
from codekeep.link.values import Candidates, Generic, Instance, ObjectLiteral, Type, Value, class_of
from codekeep.link.wanted import VALUE
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver


class Access(NamedTuple):
    field: Entity
    is_write: bool


class Fields:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.members = resolver.members

    def key(self, unit: Unit, written: Value, name: str) -> Value:
        """`total` in `Cart{total: 0}`, and `width` in `Shape::Box { width }`."""
        if type(written) is Candidates and is_enum_variant(written.entities[0]):
            return self._declared(Instance(written.entities[0]), name)
        holder = self.resolver.value(written)
        found = self._declared(holder, name)
        return found or unit.rules.other_key(self.resolver, unit, holder, name)

    def _declared(self, holder: Value, name: str) -> Candidates | None:
        if type(holder) is Type:
            return self._declared(holder.of, name)
        if type(holder) is Generic:
            return next(filter(None, (self._declared(each, name) for each in holder.bounds)), None)
        if type(holder) in (ObjectLiteral, Unit):
            return self._namesake(holder, name)
        if type(holder) is not Instance:
            return None
        found = (self.members.declared(each, name, VALUE) for each in (holder, *holder.union))
        return next(filter(None, found), None)

    def _namesake(self, holder: Value, name: str) -> Candidates | None:
        """With `{ open: start }` as the holder, the key `open` is no reference to `start`."""
        found = self.resolver.access.member(holder, name, VALUE)
        return found if type(found) is Candidates and found.entities[0].name == name else None

    def keyword(self, unit: Unit, callee: Value, name: str) -> Candidates | None:
        """`Cart(total=0)` sets a field, unless `def __init__(self, total)` takes the keyword."""
        made = self.resolver.calls.callable(unit, callee)
        found = self._declared(made, name) if type(made) is Type else None
        if found is None or found.receiver is None or found.entities[0].label != Label.Variable:
            return None
        if found.entities[0].flags & Trait.PARAMETER:
            return found
        if self.original(found.entities[0]).flags & Trait.IMPLIED:
            return None
        constructors = self.members.declared(found.receiver, CONSTRUCTORS, VALUE)
        for constructor in constructors.entities if constructors else ():
            if any(each.name == name and each.passed for each in constructor.symbol.formals):
                return None
        return found

    def at_position(self, value: Value, position: int) -> Value:
        """`val (id, name) = user` takes the fields that are parameters of its class, in order."""
        cls = class_of(value)
        if cls is None or type(value) is not Instance:
            return None
        fields = cls.unit.children(cls, Label.Variable)
        listed = [each for each in fields if each.flags & Trait.PARAMETER][position:]
        return self.resolver.value(Candidates((listed[0],), value)) if listed else None

    def original(self, field: Entity) -> Entity:
        """`self.total = 0` in a subclass adds no member if an ancestor has one of that name."""
        if not field.flags & Trait.IMPLIED:
            return field
        for ancestor in self.members.ancestors(field.parent) or ():
            if not isinstance(ancestor.type, Entity):
                continue
            for namesake in self.members.namesakes(ancestor.type, field.name) or ():
                if namesake.id and is_data(namesake):
                    if not namesake.flags & Trait.IMPLIED:
                        return namesake
                    field = namesake
                    break
        return field


def is_data(member: Entity) -> bool:
    return member.label == Label.Variable or bool(member.flags & Trait.PROPERTY)


def is_enum_variant(entity: Entity) -> bool:
    return entity.label == Label.Variable and bool(entity.flags & Trait.CONSTRUCTOR)
