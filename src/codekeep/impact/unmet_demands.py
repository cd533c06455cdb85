"""The calls, literals and values of a file that were sound before the diff, and are not now.

Each is read on both sides. We misread some code, such as a call through a wrapper, but we misread
it on both. So only what has become worse counts, and only if an edit accounts for it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, cached_property

from codekeep.impact.borrowing import relent
from codekeep.impact.faults import SOUND, Edits, Fault, Fit, Verdict
from codekeep.impact.file_expressions import holding
from codekeep.impact.nullability import no_longer_takes_null, strictness
from codekeep.impact.readings import Passing, Reading, Readings
from codekeep.impact.sides import NONSENSE
from codekeep.impact.signatures import squeezed
from codekeep.impact.symbol_edits import WORD, SymbolEdit
from codekeep.impact.type_fit import SCALARS, type_name
from codekeep.languages import registry
from codekeep.link.units import Unit
from codekeep.link.values import NULL, Instance, Value, outside_type
from codekeep.model.demands import Asks, Demand, Manner
from codekeep.model.facts import Passed


class UnmetDemands:
    def __init__(self, edits: Edits, old: Readings, new: Readings) -> None:
        self._edits = edits
        self._old, self._new = old, new
        self._worst_of_kind = cache(self._read_kind)

    def faults(self, names: Collection[str], lines: Collection[int]) -> Iterator[Fault]:
        """Of the demands that hold one of these names, or stand on one of these lines."""
        unit = self._new.unit
        is_held = holding(unit.facts, names)
        for before, demand in self._pairs():
            is_named = demand.name in names or any(is_held[each] for each in demand.expressions())
            if is_named or demand.line in lines or self._has_new_head(demand):
                with suppress(*NONSENSE):
                    yield from self._compared(before, demand)

    def _has_new_head(self, demand: Demand) -> bool:
        """The types of its function's parameters are among its own expressions, by no name."""
        edit = self._edits.of_new(self._new.unit.entity(demand.holder))
        return bool(edit and edit.kind == "signature")

    def _pairs(self) -> Iterator[tuple[Demand | None, Demand]]:
        """Each of today's demands, with the one that was spelled the same in the same function."""
        waiting: dict[object, list[Demand]] = defaultdict(list)
        for demand in reversed(_demands(self._old.unit)):
            waiting[_identity(self._old.unit, demand)].append(demand)
        for demand in _demands(self._new.unit):
            same = waiting[_identity(self._new.unit, demand)]
            yield same.pop() if same else None, demand

    def _compared(self, before: Demand | None, demand: Demand) -> Iterator[Fault]:
        new = self._new.read(demand)
        if new is None:
            return
        old = self._old.read(before) if before else self._like(demand, new)
        if old is None or old.verdict.fit >= (new.verdict.fit or Fit.POSSIBLE):
            return
        edit = self._edits.blamed(new.about, old.about)
        if edit is None:
            return
        verdict = new.verdict
        if not verdict.fit and before:
            verdict = self._drift(demand, old, new, edit)
        if verdict.fit:
            yield Fault(edit, self._new.unit.path, demand.line, verdict)
        if verdict.fit and (cls := new.lacking) and self._new.rules.nominal:
            yield Fault(edit, cls.unit.path, cls.symbol.start_line + cls.symbol.head_lines, verdict)

    def _like(self, demand: Demand, new: Reading) -> Reading | None:
        """One that the diff rewrote counts if we read the file's old ones of its kind well."""
        is_judged = demand.asks in (Asks.CALL, Asks.LITERAL) and new.verdict.fit == Fit.BROKEN
        return self._worst_of_kind(_kind(self._new.unit, demand)) if is_judged else None

    def _read_kind(self, kind: object) -> Reading | None:
        alike = (each for each in _demands(self._old.unit) if _kind(self._old.unit, each) == kind)
        readings = filter(None, map(self._old.read, alike))
        return max(readings, key=lambda reading: reading.verdict, default=None)

    # What today's definitions alone do not show

    def _drift(self, demand: Demand, old: Reading, new: Reading, edit: SymbolEdit) -> Verdict:
        """An argument that has not changed may now go somewhere else."""
        if demand.manner & Manner.SPREADS:
            before, after = (sum(each.is_required for each in r.formals) for r in (old, new))
            return Verdict(Fit.POSSIBLE, "it may lack an argument") if after > before else SOUND
        if len(old.passings) != len(new.passings):
            return SOUND
        names = {each.name for each in new.formals}
        pairs = list(zip(old.passings, new.passings, strict=True))
        verdicts = [self._displaced(*pair, names) for pair in pairs]
        rules = self._new.rules
        verdicts += [relent(was.formal, now.formal, now.loan, rules) for was, now in pairs]
        return max(verdicts + [self._retyped(*pair, edit) for pair in pairs], default=SOUND)

    def _displaced(self, was: Passing, now: Passing, names: set[str]) -> Verdict:
        name = was.formal.name
        if name and name != now.formal.name and name in names:
            # `copy(source, target)` has become `copy(target, source)`.
            # Where types are checked, they have been: it still compiles.
            is_typed = registry.conventions(self._new.unit.facts.language).checks_types
            fit = Fit.POSSIBLE if is_typed else Fit.BROKEN
            return Verdict(fit, f"`{now.formal.name}` gets what `{name}` got")
        if now.formal.passed == Passed.KEYWORD_REST != was.formal.passed and now.formal.name:
            return Verdict(Fit.POSSIBLE, f"there is no `{name}`")
        return SOUND

    def _retyped(self, was: Passing, now: Passing, edit: SymbolEdit) -> Verdict:
        """A value that we cannot follow had the old type, and so has not the new one."""
        old, new, rules = self._old.types, self._new.types, self._new.rules
        needed = Verdict(Fit.BROKEN, f"{now.formal.type or type_name(now.declared)} is needed")
        if outside_type(now.value) == NULL:
            if no_longer_takes_null(was.formal, now.formal, rules):
                return needed.at_most(strictness(self._new.side, self._new.unit))
            return needed if rules.exact_types and new.sort(now.declared) in SCALARS else SOUND
        are_apart = self._are_apart(was.declared, now.declared)
        if (are_apart and new.sort(now.value)) or not (are_apart or self._is_respelled(was, now)):
            return SOUND
        has_followed = old.identity(was.value) != new.identity(now.value)
        # If the diff gives something else the new type too, the value may well come from that.
        if has_followed or self._writers[type_name(now.declared).encode()] - {id(edit)}:
            return SOUND
        is_sure = are_apart and not rules.has_any and self._is_all_code
        return needed if is_sure else needed.at_most(Fit.POSSIBLE)

    def _are_apart(self, was: Value, now: Value) -> bool:
        """Whether no value has both of two types, one from each side."""
        old, new = self._old.types, self._new.types
        sorts = old.sort(was), new.sort(now)
        if None in sorts or old.identity(was) == new.identity(now):
            return False
        if self._new.rules.exact_types and outside_type(was) and outside_type(now):
            return True
        return sorts[0] != sorts[1] and any(sort in SCALARS for sort in sorts)

    def _is_respelled(self, was: Passing, now: Passing) -> bool:
        """`Cart` has become `*Cart`, and to the linker those are one type."""
        is_same = self._old.types.identity(was.declared) == self._new.types.identity(now.declared)
        differs = squeezed(was.formal.type) != squeezed(now.formal.type)
        return (
            self._new.rules.exact_types and type(now.declared) is Instance and is_same and differs
        )

    @cached_property
    def _writers(self) -> dict[bytes, set[int]]:
        """By word, the edits that wrote it."""
        writers = defaultdict(set)
        for edit in self._edits.all:
            for line in edit.lines:
                for word in WORD.findall(edit.subject.version.lines[line]):
                    writers[word].add(id(edit))
        return writers

    @cached_property
    def _is_all_code(self) -> bool:
        """With a manifest or a schema, the types of a library or of generated code may change."""
        return all(c.new and c.new.followed for c in self._edits.changes.values())


def _demands(unit: Unit) -> list[Demand]:
    return unit.facts.demands.sites if unit.facts.demands else []


def _kind(unit: Unit, demand: Demand) -> object:
    """The calls of one name are of a kind, and so are one function's literals of the same keys."""
    if demand.asks != Asks.LITERAL:
        return demand.asks, demand.name
    return unit.symbols[demand.holder].name, *[each.keyword for each in demand.given]


def _identity(unit: Unit, demand: Demand) -> object:
    holder = unit.symbols[demand.holder]
    return demand.asks, demand.spelling, demand.manner, demand.takes, holder.prefix, holder.name
