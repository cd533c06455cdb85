"""Holds the linker's parts together, and turns references into the values that they read as."""

from __future__ import annotations

from msgspec.structs import replace

from codekeep.link.barrels import Barrels
from codekeep.link.behaviours import Behaviours
from codekeep.link.calls import Calls
from codekeep.link.dispatch import Dispatch
from codekeep.link.evaluation import Evaluation
from codekeep.link.exports import Exports
from codekeep.link.field_lookup import Fields
from codekeep.link.generics import has_variables, substitute
from codekeep.link.includes import Includes
from codekeep.link.member_access import MemberAccess
from codekeep.link.members import Members
from codekeep.link.names import Names
from codekeep.link.overloads import Overloads
from codekeep.link.packages import Packages
from codekeep.link.passed import PassedValues
from codekeep.link.shortlists import Shortlists
from codekeep.link.symbol_table import SymbolTable
from codekeep.link.units import Entity, Unit
from codekeep.link.values import Candidates, Instance, Namespace, Type, Value, applied
from codekeep.link.variants import Variants
from codekeep.model.vocabulary import TYPE_LABELS, Label, Trait

_VARIABLE, _ALIAS = Label.Variable.value, Label.Type.value
# A function can be a type, as a constructor from before classes is.
_INSTANTIABLE = TYPE_LABELS | {Label.Function}
# How far a chain such as `a = b; b = c` is followed.
_ALIASES = 4


class Resolver:
    def __init__(self, table: SymbolTable) -> None:
        self.table = table
        self.resolved = table.memo.shared(self._resolved)
        self.includes = Includes(table)
        self.names = Names(self)
        self.exports = Exports(self)
        self.barrels = Barrels(self)
        self.packages = Packages(self)
        self.members = Members(self)
        self.fields = Fields(self)
        self.access = MemberAccess(self)
        self.behaviours = Behaviours(self)
        self.shortlists = Shortlists(self)
        self.variants = Variants(self)
        self.overloads = Overloads(self)
        self.calls = Calls(self)
        self.dispatch = Dispatch(self)
        self.passed = PassedValues(self)

    def _resolved(self, unit: Unit, expression: int) -> Value:
        return Evaluation(self, unit).resolve(expression)

    def type_of(self, entity: Entity, expression: int) -> Value:
        """The value of an expression in a symbol's signature: a result, parameter or base."""
        return self.value(self.resolved(entity.unit, expression)) if expression else None

    def value(self, found: Value, depth: int = 0) -> Value:
        """What a reference reads as: a variable as its content, and a class as a type."""
        if type(found) is not Candidates:
            return found
        entity = found.entities[0]
        if entity.label == _VARIABLE or entity.flags & Trait.PROPERTY:
            return self._content(entity, found.receiver, depth)
        if entity.label in TYPE_LABELS:
            return Type(self.instance(found, found.type_arguments, depth))
        return found

    def _content(self, variable: Entity, receiver: Instance | None, depth: int) -> Value:
        """On a `Box<User>`, the field `item: T` holds a `User`."""
        content = self.resolved(variable.unit, variable.symbol.type)
        if type(content) is Candidates:
            content = self.value(content, depth + 1) if depth < _ALIASES else None
        if receiver and has_variables(content):
            content = substitute(content, self.members.type_arguments(variable, receiver))
        if receiver and receiver.is_read_only and type(content) is Instance:
            return replace(content, is_read_only=True)
        return content

    def instance(self, named: Value, arguments: tuple[Value, ...], depth: int = 0) -> Value:
        """A value of the type that a reference names."""
        if type(named) is Candidates:
            return self._instance_of_definition(named, arguments, depth)
        if type(named) is Type:
            named = named.of
        if type(named) is Namespace:
            return _instance_of_outside_type(named, arguments)
        if type(named) is Instance and arguments:
            return applied(named.type, arguments)
        if type(named) is Unit and (whole := self.exports.whole(named)) is not None:
            return self.instance(whole, arguments, depth + 1) if depth < _ALIASES else None
        return named

    def _instance_of_definition(
        self, named: Candidates, arguments: tuple[Value, ...], depth: int
    ) -> Value:
        entity = _type_of_arity(named.entities, len(arguments))
        if arguments and entity.unit.rules.overloaded_types and _is_plain_class(entity):
            return applied(entity.name, arguments)  # a library's `List<T>`, beside our own `List`
        if entity.label == _ALIAS and entity.symbol.type:
            return self._expand_alias(entity, named.receiver, arguments)
        if entity.label in _INSTANTIABLE:
            return applied(entity, arguments)
        if entity.label == Label.Module:
            return named
        content = self.value(named, depth + 1) if depth < _ALIASES else None
        if entity.label == _VARIABLE and type(content) not in (Type, Namespace, Candidates, Unit):
            # After `api.get = function () {...}`, the object `api` is a type of its own.
            return Instance(entity) if entity.unit.rules.extensions else None
        if content is named:
            return None
        return self.instance(content, arguments, depth + (type(content) is Candidates))

    def _expand_alias(
        self, alias: Entity, receiver: Instance | None, arguments: tuple[Value, ...]
    ) -> Value:
        """After `type Rows<T> = List<T>`, `Rows<User>` is `List<User>`."""
        aliased = self.resolved(alias.unit, alias.symbol.type)
        known = self.members.type_arguments(alias, receiver)
        known.update(zip(alias.symbol.generics, arguments, strict=False))
        return substitute(aliased, known) if known else aliased


def _is_plain_class(entity: Entity) -> bool:
    return entity.label == Label.Class and not entity.symbol.generics


def _type_of_arity(types: tuple[Entity, ...], count: int) -> Entity:
    """`Result` and `Result<T>` may be two types."""
    first = types[0]
    if len(types) == 1 or not first.unit.rules.overloaded_types:
        return first
    return next((each for each in types if len(each.symbol.generics) == count), first)


def _instance_of_outside_type(name: Namespace, arguments: tuple[Value, ...]) -> Instance | None:
    unit = name.unit
    if name.name in unit.rules.top_types:
        return None
    # Where there are packages, a type that none of them declares is a library's.
    return applied(name.name, arguments) if name.known or unit.language.packages else None
