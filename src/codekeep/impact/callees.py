"""The heads that a call may be held against: a function's overloads, or a class's constructors."""

from collections.abc import Sequence
from typing import NamedTuple

from codekeep.impact.faults import Fit
from codekeep.impact.file_expressions import MEMBERS, named_part
from codekeep.impact.obligations import Obligations
from codekeep.impact.sides import Side
from codekeep.languages.checkings import checking
from codekeep.link.keys import CONSTRUCTORS
from codekeep.link.linker import FileLinker
from codekeep.link.units import Entity
from codekeep.link.values import Candidates, Instance, Type, Value, class_of, outside_type
from codekeep.link.wanted import VALUE
from codekeep.model.demands import Asks, Demand, Given, Obligation
from codekeep.model.facts import Formal, Op, Passed
from codekeep.model.vocabulary import CALLABLE_LABELS, Label, Trait
from codekeep.store.lookup import Declaration

_ON_THE_CLASS = Trait.STATIC | Trait.CLASS_BOUND
# A call of unknown target is held against the functions of its name, if they are this few.
FEW_NAMESAKES = 3


class Head(NamedTuple):
    formals: Sequence[Formal]
    types: tuple[Value, ...]
    about: list[Entity]
    function: Entity | None = None
    receivers: int = 0  # how many of the call's first arguments go to no parameter
    sureness: Fit = Fit.BROKEN  # what a call is that does not fit


class Callees:
    def __init__(self, side: Side, linker: FileLinker) -> None:
        self._side = side
        self._linker = linker
        self._unit = linker.unit
        self._rules = checking(linker.unit.facts.spec)

    def given(self, demand: Demand) -> list[Given]:
        """Where arguments choose the target, the call's own expression has them."""
        table = self._unit.expressions
        op, _, operands = table[demand.subject]
        if not (demand.asks == Asks.CALL and op == Op.CALL and self._unit.language.overloads):
            return demand.given
        return [Given(e, table[e][1] if table[e][0] == Op.KEYWORD else None) for e in operands[1:]]

    def heads(self, demand: Demand) -> list[Head]:
        expression, _ = self._linker.calls.callee_and_arguments(demand.subject)
        if self._unit.language.overloads and demand.subject and expression == demand.subject:
            return []  # its arguments were not read
        named = self._linker.evaluation.resolve(expression)
        if named is None:
            return self._by_name(demand.name)
        callee = self._side.resolver.calls.callable(self._unit, named)
        if type(callee) is Type and type(callee.of) is Instance:
            return self._constructors(callee.of)
        if type(callee) is not Candidates:
            return []
        op, _, operands = self._unit.expressions[named_part(self._unit.facts, expression)]
        receiver = self._linker.evaluation.value(operands[0]) if op in MEMBERS else None
        functions = [each for each in callee.entities if each.label in CALLABLE_LABELS]
        if demand.name in self._rules.function_methods:
            functions = [each for each in functions if each.name == demand.name]
        if not all(each.symbol.head_key for each in functions):
            return []
        return [self._called_on(self._head(each), receiver) for each in _unhidden(functions)]

    def _head(self, function: Entity) -> Head:
        symbol, rules = function.symbol, function.unit.rules
        types = tuple(self._side.declared_types(function)[1:])
        # A decorator may give a function some of its arguments.
        is_wrapped = rules.duck_typed and not self._rules.sorts and function.flags & Trait.DECORATED
        is_sure = self._unit.language.typed and not (
            is_wrapped and not function.flags & _ON_THE_CLASS
        )
        is_sure &= function.unit.facts.spec == self._unit.facts.spec or not rules.language.overloads
        sureness = Fit.BROKEN if is_sure else Fit.POSSIBLE
        return Head(symbol.formals, types, [function], function, 0, sureness)

    def _called_on(self, head: Head, receiver: Value) -> Head:
        function = head.function
        assert function
        if type(receiver) is Type:
            is_bound = function.label != Label.Method or function.flags & _ON_THE_CLASS
            if is_bound or not self._rules.explicit_receivers:
                return head
            return head._replace(
                receivers=0 if self._side.notes(function) & Obligation.STATIC else 1
            )
        # `text.Shorten(3)` calls `Shorten(this string text, int size)`.
        if function.flags & Trait.EXTENSION and not function.symbol.owner:
            return head._replace(formals=head.formals[1:], types=head.types[1:])
        return head

    def _by_name(self, name: str) -> list[Head]:
        table = self._side.linker.table
        rows: list[Declaration] = table.named(self._unit.rules, name) if name else []
        functions = [table.entity(row) for row in rows] if len(rows) <= FEW_NAMESAKES else []
        if not all(each.label in CALLABLE_LABELS and each.symbol.head_key for each in functions):
            return []
        heads = [self._called_on(self._head(each), None) for each in functions]
        return [head._replace(sureness=Fit.POSSIBLE, function=None) for head in heads]

    def _constructors(self, made: Instance) -> list[Head]:
        cls, members = class_of(made), self._side.members
        if cls is None or cls.label != Label.Class:
            return []
        if self._side.notes(cls) & (Obligation.OPEN | Obligation.CONSTRUCTS) == Obligation.OPEN:
            return [Head((), (), [cls], sureness=Fit.FITS)]
        found = members.own(cls, CONSTRUCTORS)
        is_record = self._side.notes(cls) & Obligation.RECORD
        if is_record and (not found or self._unit.language.overloads):
            return [self._record(cls), *map(self._head, found)]
        if not found and cls.unit.rules.constructor is not None:
            found = list(members.inherited(cls, CONSTRUCTORS, VALUE, 1) or ())
        if found:
            return [self._head(each)._replace(about=[each, cls], function=None) for each in found]
        if any(outside_type(view) in self._rules.record_bases for view in members.lineage(made)):
            return [self._record(cls)]
        # It has the constructor that takes nothing, or one that a library's base gives it.
        is_own = self._rules.implicit_base_call and self._rules.nominal
        return [Head((), (), [cls], sureness=Fit.BROKEN if is_own else Fit.FITS)]

    def _record(self, cls: Entity) -> Head:
        """`Point(1, 2)`, for `@dataclass class Point: x: int; y: int`."""
        holders = reversed(Obligations(self._side).classes(cls))
        written = (
            each for holder in holders for each in holder.unit.children(holder, Label.Variable)
        )
        fields = {each.name: each for each in written if not each.flags & Trait.IMPLIED}
        formals = [
            Formal(name, Passed.EITHER_WAY, "", not self._side.notes(field) & Obligation.REQUIRED)
            for name, field in fields.items()
        ]
        # A keyword that is no field may be an alias, and one that was is a stale reference.
        formals.append(Formal("", Passed.KEYWORD_REST))
        types = [self._side.resolver.type_of(each, each.symbol.type) for each in fields.values()]
        return Head(formals, tuple(types), [*fields.values(), cls])


def _unhidden(functions: list[Entity]) -> list[Entity]:
    """Without those of a base that an override stands for. The nearest come first."""
    owners: dict[tuple[str, ...], Entity] = {}
    return [
        each
        for each in functions
        if owners.setdefault(tuple(f.type for f in each.symbol.formals), each.parent) is each.parent
        or each.label != Label.Method
    ]
