"""Evaluates the expressions of a file: one method for each operation of `model.facts.Op`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codekeep.link import unions
from codekeep.link.arguments import Arguments, KeywordArguments
from codekeep.link.extension_functions import with_extensions
from codekeep.link.library_tables import ELEMENT, INDEX, UNWRAP
from codekeep.link.units import Unit
from codekeep.link.values import (
    NULL,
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
    applied,
    holds_project_value,
    is_foreign,
    item,
    outside_type,
)
from codekeep.link.wanted import FUNCTION, ON_CLASS, ON_INSTANCE, TYPE, VALUE
from codekeep.model.facts import Op
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver

Operands = tuple[int, ...]

_VARIABLE, _MODULE = Label.Variable.value, Label.Module.value


class Evaluation:
    """The expressions of one file, each evaluated once."""

    __slots__ = ("known", "resolver", "unit")

    def __init__(self, resolver: Resolver, unit: Unit) -> None:
        self.resolver = resolver
        self.unit = unit
        self.known: dict[int, Value] = {0: None}

    def resolve(self, expression: int) -> Value:
        """What an expression refers to. A variable is still itself, not yet its content."""
        known = self.known
        if expression in known:
            return known[expression]
        op, text, operands = self.unit.expressions[expression]
        found = known[expression] = _OPERATIONS[op](self, op, text, operands)
        return found

    def value(self, expression: int) -> Value:
        found = self.resolve(expression)
        return self.resolver.value(found) if type(found) is Candidates else found

    def named_type(self, expression: int) -> Value:
        """As `resolve`, but in `shop.Cart` a type comes before a function of that name."""
        op, text, operands = self.unit.expressions[expression]
        if op == Op.MEMBER:
            return self._member_of(self.resolve(operands[0]), text, TYPE)
        return self.resolve(expression)

    def callee(self, expression: int, arguments: Arguments) -> Value:
        """As `resolve`, but the arguments may have a say in which place a name is taken from."""
        found = self.resolve(expression)
        op, _, places = self.unit.expressions[expression]
        if op != Op.FIRST or type(found) is not Candidates:
            return found
        meanings = map(self.resolve, places)
        return self.unit.rules.applicable(self.resolver, self.unit, found, meanings, arguments)

    def arguments(self, expressions: Operands) -> Arguments:
        arguments = [partial(self.value, expression) for expression in expressions]
        table = self.unit.expressions
        if not expressions or table[expressions[-1]][0] != Op.KEYWORD:
            return arguments
        written = map(table.__getitem__, expressions)
        names = [text if op == Op.KEYWORD else None for op, text, _ in written]
        return KeywordArguments(arguments, names)

    # Names

    def _name(self, op: int, text: str, operands: Operands) -> Value:
        return self.resolver.names.name(self.unit, operands[0], text, op)

    def _symbol(self, op: int, text: str, operands: Operands) -> Value:
        return Candidates((self.unit.entity(operands[0]),))

    def _inside(self, op: int, text: str, operands: Operands) -> Value:
        return Instance(self.unit.entity(operands[0]))

    def _fixture(self, op: int, text: str, operands: Operands) -> Value:
        return self.unit.rules.injected(self.resolver, self.unit, operands[0], text)

    def _module(self, op: int, text: str, operands: Operands) -> Value:
        return self.resolver.exports.module(self.unit, text)

    def _namespace(self, op: int, text: str, operands: Operands) -> Value:
        written = self.resolve(operands[0]) if operands else None
        # The name of a package means nothing if the file has imported a library under it.
        if type(written) is Namespace and written.known and written.paths != (written.name,):
            return OUTSIDE
        return Namespace(self.unit, (text,), text.rpartition(".")[2], True)

    # Members

    def _member(self, op: int, text: str, operands: Operands) -> Value:
        want = FUNCTION if op == Op.METHOD else VALUE
        return self._member_of(self.resolve(operands[0]), text, want)

    def _member_of(self, holder: Value, name: str, want: int) -> Value:
        if holder is None and not self.unit.rules.extension_functions:
            return None
        if type(holder) is Candidates:
            if attached := self._attached_to(holder, name, want):
                return attached
            holder = self.resolver.value(holder)
        rules = self.unit.rules
        if want == FUNCTION and rules.class_sides:
            want = ON_CLASS if type(holder) is Type else ON_INSTANCE
        found = self.resolver.access.member(holder, name, want, self.unit)
        if rules.dynamic:
            found = _on_the_side_of(holder, found)
            found = rules.supplied(self.resolver, self.unit, holder, name, found)
        if rules.extension_functions and want != TYPE:
            return with_extensions(self.resolver, self.unit, holder, name, want, found)
        return found

    def _attached_to(self, holder: Candidates, name: str, want: int) -> Value:
        """A member of the name, not of its value: `namespace Cart {...}` beside `class Cart`."""
        for namesake in holder.entities[1:]:
            if namesake.label == _MODULE:
                names = self.resolver.names
                if inside := names.in_module(namesake.unit, namesake.index, name, want):
                    return inside
        entity = holder.entities[0]
        if entity.label == _VARIABLE:
            return self.unit.rules.assigned_member(self.resolver, self.unit, entity, name)
        return None

    def _key(self, op: int, text: str, operands: Operands) -> Value:
        return self.resolver.fields.key(self.unit, self.resolve(operands[0]), text)

    def _call_key(self, op: int, text: str, operands: Operands) -> Value:
        return self.resolver.fields.keyword(self.unit, self.resolve(operands[0]), text)

    def _behaviour(self, op: int, text: str, operands: Operands) -> Value:
        value = self.value(operands[0])
        if op == Op.INDEX and type(value) in (Type, Candidates, Namespace):
            return value  # type arguments that are written as an index: `Box[User]`
        return self.resolver.behaviours.of(self.unit, value, _BEHAVIOURS[op])

    def _item(self, op: int, text: str, operands: Operands) -> Value:
        value, rules = self.value(operands[0]), self.unit.rules
        if type(value) is Instance and value.type in rules.tuple_types:
            return item(value.arguments, int(text))
        return rules.unpacked(self.resolver, self.unit, value, int(text))

    def _record(self, op: int, text: str, operands: Operands) -> Value:
        return ObjectLiteral(self.unit, text, operands)

    # Calls

    def _call(self, op: int, text: str, operands: Operands) -> Value:
        arguments = self.arguments(operands[1:])
        return self.resolver.calls.result(self.unit, self.callee(operands[0], arguments), arguments)

    def _operand(self, op: int, text: str, operands: Operands) -> Value:
        return self.resolve(operands[0])

    def _apply(self, op: int, text: str, operands: Operands) -> Value:
        callee = self.resolve(operands[0])
        arguments = tuple(map(self.value, operands[1:]))
        if isinstance(callee, Candidates | LibraryMember | Namespace):
            return replace(callee, type_arguments=arguments)
        # `library.get<Cart>()` may well return a `Cart`.
        return WRAPPER if callee is OUTSIDE and any(map(holds_project_value, arguments)) else callee

    def _callback(self, op: int, text: str, operands: Operands) -> Value:
        return self.resolver.calls.inference.parameter(self.value(operands[0]), int(text))

    def _expected(self, op: int, text: str, operands: Operands) -> Value:
        kind, _, parts = self.unit.expressions[operands[0]]
        if kind != Op.CALL:
            return None
        for place, argument in enumerate(parts[1:]):
            if self._is_gap(argument):
                arguments = self.arguments(parts[1:])
                callee = self.callee(parts[0], arguments)
                return self.resolver.calls.inference.expected(self.unit, callee, arguments, place)
        return None

    def _is_gap(self, argument: int) -> bool:
        op, _, operands = self.unit.expressions[argument]
        return self._is_gap(operands[0]) if op == Op.KEYWORD else op == Op.TEXT

    # Types

    def _instance(self, op: int, text: str, operands: Operands) -> Value:
        named = operands[0]
        arguments = tuple(map(self.value, operands[1:]))
        inner, _, parts = self.unit.expressions[named]
        if inner == Op.INSTANCE and arguments:
            named = parts[0]  # the arguments belong to the name, which may be a generic alias
        return self.resolver.instance(self.named_type(named), arguments)

    def _builtin(self, op: int, text: str, operands: Operands) -> Value:
        if text in self.unit.rules.top_types:
            return None
        return applied(text, tuple(map(self.value, operands)))

    def _generic(self, op: int, text: str, operands: Operands) -> Value:
        bounds: list[Value] = []
        for bound in map(self.value, operands):
            bounds += bound.bounds if type(bound) is Generic else [bound]
        return Generic(text, tuple(filter(None, bounds)))

    def _class_of(self, op: int, text: str, operands: Operands) -> Value:
        value = self.value(operands[0])
        return value and Type(value)

    def _read_only(self, op: int, text: str, operands: Operands) -> Value:
        value = self.value(operands[0])
        return replace(value, is_read_only=True) if type(value) is Instance else value

    def _super(self, op: int, text: str, operands: Operands) -> Value:
        value = self.value(operands[0])
        return Super(value) if type(value) is Instance else None

    # Alternatives

    def _either(self, op: int, text: str, operands: Operands) -> Value:
        value = unions.most_telling(map(self.value, operands))
        # A `str | Store` is not foreign for want of knowing what a `Store` is.
        is_doubtful = self.unit.rules.dynamic or outside_type(value) == NULL
        if is_doubtful and is_foreign(value) and not all(map(self.value, operands)):
            return None
        return value

    def _chiefly(self, op: int, text: str, operands: Operands) -> Value:
        return unions.latest(self.value(operands[0]), map(self.value, operands[1:]))

    def _first(self, op: int, text: str, operands: Operands) -> Value:
        return unions.first_defined(map(self.resolve, operands))

    def _unknown(self, op: int, text: str, operands: Operands) -> Value:
        return None


def _on_the_side_of(holder: Value, found: Value) -> Value:
    """A class may have both `static parse()` and `parse()`."""
    if type(found) is not Candidates or len(found.entities) == 1:
        return found
    side = Trait.STATIC if type(holder) in (Type, Candidates) else 0
    sided = tuple([entity for entity in found.entities if entity.flags & Trait.STATIC == side])
    return Candidates(sided or found.entities, found.receiver)


_BEHAVIOURS = {Op.ELEMENT: ELEMENT, Op.INDEX: INDEX, Op.UNWRAP: UNWRAP}
_OPERATIONS: dict[int, Callable[[Evaluation, int, str, Operands], Value]] = {
    **dict.fromkeys((Op.UNKNOWN, Op.TEXT, Op.SIGNATURE), Evaluation._unknown),
    **dict.fromkeys((Op.NAME, Op.TYPE_NAME, Op.FUNCTION_NAME), Evaluation._name),
    **dict.fromkeys((Op.MEMBER, Op.METHOD), Evaluation._member),
    **dict.fromkeys(_BEHAVIOURS, Evaluation._behaviour),
    Op.SYMBOL: Evaluation._symbol,
    Op.INSIDE: Evaluation._inside,
    Op.CALL: Evaluation._call,
    Op.APPLY: Evaluation._apply,
    Op.INSTANCE: Evaluation._instance,
    Op.BUILTIN: Evaluation._builtin,
    Op.GENERIC: Evaluation._generic,
    Op.CLASS_OF: Evaluation._class_of,
    Op.READ_ONLY: Evaluation._read_only,
    Op.SUPER: Evaluation._super,
    Op.MODULE: Evaluation._module,
    Op.NAMESPACE: Evaluation._namespace,
    Op.EITHER: Evaluation._either,
    Op.PROBABLY: Evaluation._chiefly,
    **dict.fromkeys((Op.KEYWORD, Op.TAKEN), Evaluation._operand),
    Op.KEY: Evaluation._key,
    Op.CALL_KEY: Evaluation._call_key,
    Op.FIRST: Evaluation._first,
    Op.ITEM: Evaluation._item,
    Op.RECORD: Evaluation._record,
    Op.CALLBACK: Evaluation._callback,
    Op.EXPECTED: Evaluation._expected,
    Op.FIXTURE: Evaluation._fixture,
}
