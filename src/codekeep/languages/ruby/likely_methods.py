"""The method that a call most likely means, where nothing gives its receiver a type."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from codekeep.languages.ruby.core_methods import CORE_METHODS
from codekeep.languages.ruby.rails.inflection import camelized
from codekeep.link.values import Candidates, Instance, Type, Value, class_of
from codekeep.link.wanted import ON_INSTANCE
from codekeep.model.facts import Op
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from codekeep.link.evaluation import Evaluation
    from codekeep.link.resolver import Resolver
    from codekeep.link.units import Entity, Unit

# A name that more classes have says nothing of which is meant.
_NAMESAKES = 12
# A file opens its namespaces with its first few definitions.
_HEAD = 8
_VARIABLES = (Op.TAKEN, Op.MEMBER, Op.NAME)
_MAKES = re.compile(r"\[\]|build|create|fetch|find|for|from|instance|load|lookup|open|parse")
_DECORATION = re.compile(r"^[@_]*(?:(?:current|existing|first|last|new|old|other|the)_)?|_?\d+$")


def likely_method(evaluation: Evaluation, callee: int) -> Entity | None:
    unit, resolver = evaluation.unit, evaluation.resolver
    op, name, operands = unit.expressions[callee]
    is_bare = op == Op.FIRST and unit.expressions[operands[-1]][0] == Op.FUNCTION_NAME
    if op == Op.FIRST:
        op, name, operands = unit.expressions[operands[0]]
    if op != Op.METHOD or name in CORE_METHODS or not resolver.table.named(unit.rules, name):
        return None
    receiver = evaluation.value(operands[0])
    if is_bare:
        return _of_includer(resolver, unit, receiver, name)
    if receiver is not None or _is_polymorphic(evaluation, operands[0]):
        return None
    spelling = _spelling(unit, operands[0])
    if classes := _classes_named_like(resolver, unit, spelling) or _maker(evaluation, operands[0]):
        return _only(_methods_of(resolver, classes, name))
    is_variable = unit.expressions[operands[0]][0] in _VARIABLES
    return _of_class_in_sight(resolver, unit, name) if is_variable and "_" in name else None


def _is_polymorphic(evaluation: Evaluation, receiver: int) -> bool:
    """After `belongs_to :subject, polymorphic: true`, `subject` is not known to be a `Subject`."""
    op, _, operands = evaluation.unit.expressions[receiver]
    found = evaluation.resolve(operands[0]) if op == Op.CALL else None
    if type(found) is not Candidates:
        return False
    return bool(found.entities[0].flags & Trait.ACCESSOR) and not found.entities[0].symbol.type


def _spelling(unit: Unit, receiver: int) -> str:
    """`user` for `@user`, `user2`, `current_user` and `post.user`."""
    op, text, operands = unit.expressions[receiver]
    if op == Op.CALL:
        op, text, _ = unit.expressions[operands[0]]
    return _DECORATION.sub("", text) if op in (*_VARIABLES, Op.METHOD, Op.FIRST) else ""


def _classes_named_like(resolver: Resolver, unit: Unit, variable: str) -> list[Entity]:
    """`line_item` is a `LineItem`, if the file could name that class so."""
    rows = resolver.table.named(unit.rules, camelized(variable)) if variable.islower() else []
    return [
        resolver.table.entity(row)
        for row in rows[:_NAMESAKES]
        if row.label == Label.Class and _is_in_reach(unit, row.path)
        if not row.prefix or row.name in unit.spelled_names or _is_within(unit, row.prefix)
    ]


def _is_within(unit: Unit, namespace: str) -> bool:
    return any(symbol.prefix.startswith(namespace) for symbol in unit.symbols[1:_HEAD])


def _maker(evaluation: Evaluation, receiver: int) -> list[Entity]:
    """`Task.lookup(name)` is a `Task`."""
    expressions = evaluation.unit.expressions
    op, _, operands = expressions[receiver]
    op, name, operands = expressions[operands[0] if op == Op.CALL else 0]
    holder = evaluation.value(operands[0]) if op == Op.METHOD and _MAKES.match(name) else None
    cls = class_of(holder.of) if type(holder) is Type else None
    return [cls] if cls else []


def _methods_of(resolver: Resolver, classes: Iterable[Entity], name: str) -> Iterator[Entity]:
    for cls in classes:
        if found := resolver.members.declared(Instance(cls), name, ON_INSTANCE):
            yield found.entities[0]


def _of_class_in_sight(resolver: Resolver, unit: Unit, name: str) -> Entity | None:
    """`t.arg_names`, in a file that names `Task`, the one class that has such a method.

    Inside that class it is as likely to be the method of something that the class wraps. A name
    of one word is too often a library's as well.
    """
    method = _only(_namesakes(resolver, unit, name))
    if method is None or method.label != Label.Method or method.flags & Trait.STATIC:
        return None
    is_in_sight = method.unit is not unit and method.parent.name in unit.spelled_names
    return method if is_in_sight else None


def _of_includer(resolver: Resolver, unit: Unit, this: Value, name: str) -> Entity | None:
    """In a module, `title` is the method of the one class that includes it and has one."""
    mixin = class_of(this.of if type(this) is Type else this)
    methods = (each for each in _namesakes(resolver, unit, name) if each.label == Label.Method)
    return mixin and _only(each for each in methods if _descends(resolver, each.parent, mixin))


def _descends(resolver: Resolver, cls: Entity, mixin: Entity) -> bool:
    ancestors = map(class_of, resolver.members.lineage(Instance(cls))[1:])
    return any(each and each.full_name == mixin.full_name for each in ancestors)


def _namesakes(resolver: Resolver, unit: Unit, name: str) -> list[Entity]:
    """Columns count too, since a model has a method for each."""
    rows = [row for row in resolver.table.named(unit.rules, name) if _is_in_reach(unit, row.path)]
    return [*map(resolver.table.entity, rows)] if len(rows) <= _NAMESAKES else []


def _is_in_reach(unit: Unit, path: str) -> bool:
    return unit.is_test or not unit.language.is_test(path)


def _only(methods: Iterable[Entity]) -> Entity | None:
    distinct = {method.id: method for method in methods}
    return next(iter(distinct.values())) if len(distinct) == 1 and 0 not in distinct else None
