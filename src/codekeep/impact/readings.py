"""Holds each demand of a file against the definitions of one side of a diff."""

from collections.abc import Sequence
from typing import NamedTuple

from codekeep.extract.checking import Sort
from codekeep.impact.borrowing import changes_what_is_read
from codekeep.impact.callees import Callees, Head
from codekeep.impact.checked_exceptions import unhandled
from codekeep.impact.faults import SOUND, Fit, Verdict
from codekeep.impact.file_expressions import is_result_of_callback, references_in
from codekeep.impact.nullability import dereferenced
from codekeep.impact.obligations import Obligations
from codekeep.impact.sides import Side
from codekeep.impact.signatures import place
from codekeep.impact.type_fit import TypeFit, type_name
from codekeep.languages.checkings import checking
from codekeep.link.linker import FileLinker
from codekeep.link.units import Entity
from codekeep.link.values import TUPLE, Candidates, Instance, Value, class_of, item, outside_type
from codekeep.model.demands import Asks, Demand, Given, Loan, Manner
from codekeep.model.facts import Formal, Op, Passed
from codekeep.model.vocabulary import Label, Trait

_UNNAMED = Formal("")


class Passing(NamedTuple):
    """A value, and the place that it goes to."""

    formal: Formal
    declared: Value
    value: Value
    loan: int = Loan.NONE


class Reading(NamedTuple):
    verdict: Verdict
    about: list[Entity]  # the definitions that it rests on, the likeliest cause first
    passings: Sequence[Passing] = ()
    formals: Sequence[Formal] = ()  # of what is called
    lacking: Entity | None = None  # a type that no longer implements an interface


class Readings:
    def __init__(self, side: Side, linker: FileLinker) -> None:
        self.unit = linker.unit
        self.rules = checking(self.unit.facts.spec)
        self.types = TypeFit(side, self.unit)
        self.side = side
        self._linker = linker
        self._evaluation = linker.evaluation
        self.resolve = linker.evaluation.resolve
        self._callees = Callees(side, linker)
        self._obligations = Obligations(side)

    def read(self, demand: Demand) -> Reading | None:
        """None if what it uses is not known."""
        readers = {
            Asks.CALL: self._call,
            Asks.LITERAL: self._literal,
            Asks.RETURN: self._return,
            Asks.PRESENCE: self._presence,
        }
        reading = readers.get(demand.asks, self._flow)(demand)
        if reading:
            expressions = (*demand.expressions(), *(g.value for g in self._callees.given(demand)))
            reading.about.extend(each for part in expressions for each in self.named_in(part))
            reading.about.append(self.unit.entity(demand.holder))
        return reading

    def named_in(self, expression: int) -> list[Entity]:
        found = map(self.resolve, references_in(self.unit.facts, expression))
        return [each for named in found if type(named) is Candidates for each in named.entities]

    def value(self, expression: int) -> Value:
        """A name that was given several values may have any one's type, or a wider one."""
        is_several = self.unit.expressions[expression][0] in (Op.EITHER, Op.PROBABLY)
        return None if is_several else self._evaluation.value(expression)

    # Values

    def _passed(self, passings: list[Passing], about: list[Entity]) -> Reading:
        for _, declared, value, _ in passings if self.rules.sorts else ():
            if self.types.refuses(declared, value):
                reason = f"{type_name(value)} is given for {type_name(declared)}"
                return Reading(Verdict(Fit.BROKEN, reason), about, passings)
            cls, interface = class_of(value), class_of(declared)
            if interface and (lacked := self._lacked_by_function(value, interface)):
                reason = f"a function lacks `{lacked[0].name}`"
                return Reading(Verdict(Fit.BROKEN, reason), [*lacked, *about], passings)
            if cls and interface and self._fits_by_members(cls, interface):
                debts = self._obligations.debts(cls, interface)
                about = [*about, *(member for debt in debts for member in debt.offered)]
                if unpaid := next((debt for debt in debts if debt.verdict.fit), None):
                    about = [unpaid.owed, *unpaid.offered, *about]
                    return Reading(unpaid.verdict, about, passings, lacking=cls)
        return Reading(SOUND, about, passings)

    def _lacked_by_function(self, value: Value, interface: Entity) -> list[Entity]:
        """`() => 1`, for `interface Task { (): number; id: string }`."""
        had = self.rules.function_members
        if not (
            had and interface.label == Label.Interface and self.types.sort(value) is Sort.FUNCTION
        ):
            return []
        return [each for each in self._obligations.owed_by(interface) if each.name not in had]

    def _fits_by_members(self, cls: Entity, interface: Entity) -> bool:
        """A class that says what it implements is judged where it says so."""
        is_interface = self.rules.structural and interface.label == Label.Interface
        return is_interface and interface not in self._obligations.classes(cls)

    def _flow(self, demand: Demand) -> Reading:
        wanted, value = self.value(demand.subject), self.value(demand.given[0].value)
        if demand.asks == Asks.STORE:
            return self._passed([Passing(_UNNAMED, wanted, value)], [])
        # Either side's type is as good as declared for the other.
        passings = [Passing(_UNNAMED, wanted, value), Passing(_UNNAMED, value, wanted)]
        unlike = Verdict(Fit.BROKEN, f"{type_name(wanted)} meets {type_name(value)}")
        verdict = unlike if self.types.never_meet(wanted, value) else SOUND
        return Reading(verdict, [], passings if self.rules.exact_types else ())

    def _presence(self, demand: Demand) -> Reading | None:
        verdict = dereferenced(self.side, self._linker, demand)
        return Reading(verdict, self.named_in(demand.given[0].value)[:1]) if verdict else None

    def _return(self, demand: Demand) -> Reading | None:
        holder, wanted = self.unit.entity(demand.holder), self.value(demand.subject)
        values = [self.value(each.value) for each in demand.given]
        about = [holder] if demand.name else []
        if not self.rules.counts_results:
            if not demand.name:
                return None
            if holder.flags & Trait.ASYNC:
                is_plain = outside_type(values[0]) != outside_type(wanted)
                wanted = (
                    item(wanted.arguments, 0) if type(wanted) is Instance and is_plain else None
                )
            return self._passed([Passing(_UNNAMED, wanted, values[0])], about)
        is_call = self.unit.expressions[demand.given[0].value][0] == Op.CALL
        if len(values) == 1 and is_call and type(values[0]) is not Instance:
            return None
        values = _items(values[0]) if len(values) == 1 else values
        count = self._obligations.results(holder) if demand.name else len(_items(wanted))
        if len(values) != count:
            return Reading(
                Verdict(Fit.BROKEN, f"it returns {len(values)}, of {count} results"), about
            )
        pairs = zip(_items(wanted), values, strict=False)
        return self._passed([Passing(_UNNAMED, *pair) for pair in pairs], about)

    # Literals

    def _literal(self, demand: Demand) -> Reading | None:
        made = self.value(demand.subject)
        keys = self._obligations.keys(made)
        if keys is None:
            return self._elements(demand, made)
        written = {each.keyword: each.value for each in demand.given if each.keyword}
        if len(written) < len(demand.given) and self.rules.exact_types:
            return self._in_order(demand, [e for e in keys.about if e.label == Label.Variable])
        missing = [name for name in keys.required if name not in written]
        strange = [name for name in written if name not in keys.fields and written[name]]
        if missing and not demand.manner & Manner.SPREADS:
            return _at_fault(f"it lacks `{missing[0]}`", missing[0], keys.about)
        is_loose = self.rules.loose_results and is_result_of_callback(
            self.unit.facts, demand.subject
        )
        if strange and not (keys.is_open or is_loose):
            return _at_fault(f"there is no `{strange[0]}`", strange[0], keys.about)
        passings = [
            Passing(Formal(name), keys.fields.get(name), self.value(value))
            for name, value in written.items()
        ]
        return self._passed(passings, [e for e in keys.about if e.name in written] + keys.about[:1])

    def _in_order(self, demand: Demand, fields: list[Entity]) -> Reading:
        """`Point{1, 2}` has every field."""
        about = [*fields, *(field.parent for field in fields[:1])]
        if len(demand.given) != len(fields):
            reason = f"it has {len(demand.given)} of {len(fields)} fields"
            return Reading(Verdict(Fit.BROKEN, reason), about)
        held = [self.side.resolver.type_of(field, field.symbol.type) for field in fields]
        values = [self.value(each.value) for each in demand.given]
        return self._passed([Passing(_UNNAMED, *p) for p in zip(held, values, strict=True)], about)

    def _elements(self, demand: Demand, made: Value) -> Reading | None:
        """Those of `[]Shape{circle, square}`."""
        if type(made) is not Instance or self.types.sort(made) not in (Sort.LIST, Sort.MAP):
            return None
        element = made.arguments[-1] if made.arguments else None
        return self._passed(
            [Passing(_UNNAMED, element, self.value(g.value)) for g in demand.given], []
        )

    # Calls

    def _call(self, demand: Demand) -> Reading | None:
        """Of several overloads, it is enough that one fits."""
        heads = self._callees.heads(demand)
        readings = [self._call_of(head, demand) for head in heads]
        if not readings:
            return None
        best = min(readings, key=lambda each: (each.verdict.fit, not each.passings))
        best.about.extend(entity for head in heads for entity in head.about)
        is_alone = sum(not each.verdict.fit for each in readings) == 1
        return best if is_alone else best._replace(passings=())

    def _call_of(self, head: Head, demand: Demand) -> Reading:
        given = self._callees.given(demand)[head.receivers :]
        is_spread = demand.manner & Manner.SPREADS or self._is_several_results(given)
        reading = Reading(SOUND, []) if is_spread else self._arguments(head, given)
        verdict = max(reading.verdict.at_most(head.sureness), self._result(head, demand))
        verdict = max(verdict, self._surroundings(head, demand).at_most(head.sureness))
        return reading._replace(
            verdict=verdict, about=head.about + reading.about, formals=head.formals
        )

    def _surroundings(self, head: Head, demand: Demand) -> Verdict:
        """What a function or a constructor asks of the code around its calls."""
        callee, holder = head.about[0], self.unit.entity(demand.holder)
        return max(
            unhandled(self.side, callee, self.unit, demand.line),
            changes_what_is_read(self.side, callee, holder, demand),
        )

    def _is_several_results(self, given: list[Given]) -> bool:
        """`show(divide(1, 2))` gives `show` two arguments."""
        is_alone = self.rules.counts_results and len(given) == 1
        return is_alone and outside_type(self.value(given[0].value)) == TUPLE

    def _arguments(self, head: Head, given: list[Given]) -> Reading:
        rules = self.rules
        places, missing = place(head.formals, [each.keyword for each in given], rules)
        if missing:
            fit = Fit.POSSIBLE if rules.allows_fewer else Fit.BROKEN
            name = missing[0].name
            reason = (
                f"it lacks `{name}`" if name.lstrip("$").isidentifier() else "it lacks an argument"
            )
            return Reading(Verdict(fit, reason), [each for each in head.about if each.name == name])
        passings = []
        for argument, at in zip(given, places, strict=True):
            if at is None and argument.keyword:
                return Reading(Verdict(Fit.BROKEN, f"there is no `{argument.keyword}`"), [])
            if at is None:
                fit = Fit.POSSIBLE if rules.allows_more else Fit.BROKEN
                return Reading(Verdict(fit, "it has too many arguments"), [])
            value, formal = self.value(argument.value), head.formals[at]
            is_gathered = formal.passed == Passed.REST and self.types.sort(value) is Sort.LIST
            declared = None if is_gathered else item(head.types, at)
            passings.append(Passing(formal, declared, value, argument.loan))
        return self._passed(passings, [])

    def _result(self, head: Head, demand: Demand) -> Verdict:
        function = head.function
        if function is None:
            return SOUND
        if demand.takes and (count := self._results(function)) not in (None, demand.takes):
            return Verdict(Fit.BROKEN, f"it takes {demand.takes} of {count} results")
        if function.flags & Trait.ASYNC and not demand.manner & Manner.AWAITED:
            never_runs = self.rules.lazy_async and demand.manner & Manner.DISCARDED
            return Verdict(head.sureness if never_runs else Fit.POSSIBLE, "it is not awaited")
        return SOUND

    def _results(self, function: Entity) -> int | None:
        if self.rules.counts_results:
            return self._obligations.results(function)
        result = self.side.resolver.type_of(function, function.symbol.type)
        op, _, parts = function.unit.expressions[function.symbol.type]
        if type(result) is not Instance or result.type not in self.unit.rules.tuple_types:
            return None
        # The last of `tuple[int, ...]` is no type.
        is_counted = op == Op.BUILTIN or (
            op == Op.INSTANCE and parts[-1] and None not in result.arguments[1:]
        )
        return len(result.arguments) if is_counted and 1 < len(result.arguments) < 8 else None


def _items(value: Value) -> list[Value]:
    return list(value.arguments) if type(value) is Instance and value.type == TUPLE else [value]


def _at_fault(reason: str, key: str, about: list[Entity]) -> Reading:
    return Reading(Verdict(Fit.BROKEN, reason), [e for e in about if e.name == key] + about[:1])
