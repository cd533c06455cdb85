"""Today's sites that still name what the diff renamed, moved, deleted or hid.

The graph cannot say who used a symbol that is gone. So the files that asked for its name are linked
on the old side, and each site that led to it is sought among today's sites, and judged there.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from codekeep.impact.faults import SOUND, Edits, Fault, Fit, Verdict
from codekeep.impact.file_expressions import (
    MEMBERS,
    NAMES,
    holding,
    is_result_of_callback,
    named_part,
    origins,
)
from codekeep.impact.sides import NONSENSE, Sides
from codekeep.impact.successors import Successors
from codekeep.impact.symbol_edits import SymbolEdit
from codekeep.languages import registry
from codekeep.languages.checkings import checking
from codekeep.link.linker import CALLER_TRAITS, FileLinker
from codekeep.link.members import self_of
from codekeep.link.outcomes import Resolved
from codekeep.link.units import Entity, Unit
from codekeep.link.values import (
    Candidates,
    Foreign,
    LibraryMember,
    Type,
    Value,
    class_of,
    outside_type,
)
from codekeep.model.demands import Obligation
from codekeep.model.facts import Bind, Op, Symbol
from codekeep.model.vocabulary import CALLABLE_LABELS, EdgeType, Label, Resolution, Trait
from codekeep.store.ids import node_id

GONE = ("deleted", "renamed", "moved")
_GUESSES = (Resolution.UNIQUE_NAME, Resolution.NEAREST, Resolution.FUZZY)
_HOW_REACHED = Trait.EXPORTED | Trait.PRIVATE | Trait.PROPERTY | Trait.STATIC
_BROKEN, _POSSIBLE = Verdict(Fit.BROKEN), Verdict(Fit.POSSIBLE)


def is_loss(edit: SymbolEdit) -> bool:
    """Whether a reference that led to its symbol may no longer."""
    if edit.kind == "signature" and edit.old and edit.new:
        return bool((edit.old.symbol.flags ^ edit.new.symbol.flags) & _HOW_REACHED)
    return edit.kind in GONE


class _Lead(NamedTuple):
    """How a site of the old side reached a lost symbol."""

    edit: SymbolEdit
    symbol: Symbol
    is_guess: bool
    through_class: bool  # its receiver was one of the project's types


class StaleReferences:
    def __init__(self, sides: Sides, edits: Edits) -> None:
        self._sides = sides
        self._successors = Successors(sides.new, edits)
        self._lost: dict[int, SymbolEdit] = {}
        self._moved_to: dict[str, set[str]] = defaultdict(set)
        for edit in filter(is_loss, edits.all):
            if edit.old and (file := sides.old.linker.table.file(edit.old.path)):
                self._lost[node_id(file, edit.old.position)] = edit
                self._moved_to[edit.old.path].add(edit.subject.path)

    def faults(self, path: str) -> Iterator[Fault]:
        old = self._sides.old.open(path)
        leads = dict(self._leads(old)) if old else {}
        for today in sorted({path, *self._moved_to[path]}) if leads else ():
            if linker := self._sides.new.open(today):
                yield from self._today(linker, leads)

    def _leads(self, linker: FileLinker) -> Iterator[tuple[tuple[int, int], _Lead]]:
        unit = linker.unit
        known = origins(unit.facts)
        for kind, expression, traits in dict.fromkeys(site[:3] for site in _sites(unit)):
            for edge in linker.outcome(kind, expression, traits):
                if isinstance(edge, Resolved) and (edit := self._lost.get(edge.target)):
                    assert edit.old
                    through_class = bool(_receiving_class(linker, expression))
                    lead = _Lead(edit, edit.old.symbol, edge.resolution in _GUESSES, through_class)
                    yield (kind, known[expression]), lead

    def _today(self, linker: FileLinker, leads: dict[tuple[int, int], _Lead]) -> Iterator[Fault]:
        known = origins(linker.unit.facts)
        for kind, expression, traits, line in _sites(linker.unit):
            if lead := leads.get((kind, known[expression])):
                with suppress(*NONSENSE):
                    verdict = self._verdict(linker, (kind, expression, traits), lead)
                    if verdict.fit or lead.edit.kind in GONE:
                        yield Fault(lead.edit, linker.unit.path, line, verdict)

    def _verdict(self, linker: FileLinker, site: tuple[int, int, int], lead: _Lead) -> Verdict:
        kind, expression, _ = site
        named = named_part(linker.unit.facts, expression)
        is_type = kind == EdgeType.USES_TYPE
        found = (linker.evaluation.named_type if is_type else linker.evaluation.resolve)(named)
        if type(found) is Candidates:
            return _with_namesakes(linker, named, found, lead)
        edges = [each for each in linker.outcome(*site) if isinstance(each, Resolved)]
        if any(lead.is_guess or edge.resolution not in _GUESSES for edge in edges):
            return SOUND
        if type(found) in (Unit, LibraryMember) and lead.edit.kind != "renamed":
            return SOUND
        # The line to mend is the one that names the type, and not each use of a member.
        if lead.through_class and not _receiving_class(linker, expression):
            return SOUND
        verdict = self._with_nothing(linker.unit, found, lead)
        is_harmless = self._runs_anyway(linker, named, lead)
        return verdict.at_most(Fit.POSSIBLE) if is_harmless else verdict

    def _runs_anyway(self, linker: FileLinker, named: int, lead: _Lead) -> bool:
        """A deleted field's key may be spare, and a template does without an optional one."""
        old, facts = lead.edit.old, linker.unit.facts
        if not old or lead.edit.kind != "deleted" or old.symbol.label != Label.Variable:
            return False
        op, _, operands = facts.expressions[named]
        if op == Op.KEY and any(site[:2] == (EdgeType.WRITES, named) for site in facts.sites):
            return checking(facts.spec).loose_results and is_result_of_callback(facts, operands[0])
        if op == Op.CALL_KEY:
            made = linker.evaluation.value(operands[0])
            cls = class_of(made.of) if type(made) is Type else None
            lineage = self._sides.new.members.lineage(self_of(cls)) if cls else []
            return not checking(facts.spec).lenient_bases.isdisjoint(map(outside_type, lineage))
        is_embedded = facts.language != facts.spec
        unit = self._sides.old.linker.table.unit_at(old.path) if is_embedded else None
        return bool(unit and self._sides.old.notes(unit.entity(old.position)) & Obligation.OPTIONAL)

    def _with_nothing(self, unit: Unit, found: Value, lead: _Lead) -> Verdict:
        """The name leads to nothing in the project, but something outside may serve."""
        symbol = lead.symbol
        if lead.edit.kind == "renamed":
            return _BROKEN
        is_builtin = not lead.through_class and symbol.name in unit.rules.builtins
        if is_builtin or symbol.flags & Trait.OVERRIDE or self._successors.is_generated(lead.edit):
            return SOUND
        # Where overrides are not marked, a library's base may have had the member all along.
        is_inherited = type(found) is Foreign and lead.through_class and not unit.language.overloads
        is_ambient = lead.edit.kind == "moved" and not unit.language.typed
        return _POSSIBLE if is_inherited or is_ambient or lead.is_guess else _BROKEN


def _sites(unit: Unit) -> Iterator[tuple[int, int, int, int]]:
    """Each site's kind, expression, the traits of its caller that matter, and its line."""
    for kind, expression, holder, line in unit.facts.sites:
        yield kind, expression, unit.symbols[holder].flags & CALLER_TRAITS, line


def _receiver(linker: FileLinker, expression: int) -> Value:
    op, _, operands = linker.unit.expressions[named_part(linker.unit.facts, expression)]
    return linker.evaluation.value(operands[0]) if op in MEMBERS else None


def _receiving_class(linker: FileLinker, expression: int) -> Entity | None:
    with suppress(*NONSENSE):
        receiver = _receiver(linker, expression)
        return class_of(receiver.of if type(receiver) is Type else receiver)
    return None


def _with_namesakes(linker: FileLinker, named: int, found: Candidates, lead: _Lead) -> Verdict:
    """The name still leads somewhere, such as to a base's method."""
    unit, was = linker.unit, lead.symbol
    if not any(_can_stand_for(each, was, unit) for each in found.entities):
        return _BROKEN
    if lead.edit.kind != "signature":
        return SOUND
    now, rules = found.entities[0], checking(unit.facts.spec)
    gained, lost = now.flags & ~was.flags, was.flags & ~now.flags
    if (gained | lost) & Trait.PROPERTY and now.label == was.label and len(found.entities) == 1:
        return Verdict(Fit.BROKEN, "a property is read, and a method is called")
    if gained & Trait.PRIVATE and now.unit is not unit and not now.parent.flags & Trait.PARTIAL:
        is_refused = registry.conventions(unit.facts.language).checks_types
        return Verdict(Fit.BROKEN if is_refused else Fit.POSSIBLE, "it is private")
    if lost & Trait.EXPORTED and _is_out_of_sight(now, unit):
        return Verdict(Fit.BROKEN, "it is not exported")
    if lost & Trait.STATIC and rules.marks_abstract and type(_receiver(linker, named)) is Type:
        return Verdict(Fit.BROKEN, "it needs an instance")
    return SOUND


def _is_out_of_sight(symbol: Entity, asker: Unit) -> bool:
    """For one that is not marked as exported. `export { total }` may stand further down."""
    unit, facts = symbol.unit, symbol.unit.facts
    if checking(facts.spec).nominal:
        return unit.package != asker.package and symbol.parent.label != Label.Interface
    is_held = holding(facts, {symbol.name})
    is_listed = any(is_held[each.value] for each in facts.bindings if each.kind == Bind.EXPORT)
    return bool(unit.rules.default_export) and unit is not asker and not is_listed


def _can_stand_for(now: Entity, was: Symbol, asker: Unit) -> bool:
    gained = now.flags & ~was.flags
    if gained & Trait.DECLARATION and asker.rules.includes and was.label in CALLABLE_LABELS:
        return bool(now.flags & Trait.ABSTRACT)  # a prototype whose definition is gone
    if gained & Trait.IMPLIED:  # `this.total = 0` declares nothing
        return not registry.conventions(now.unit.facts.language).checks_types
    is_other_kind = {now.label, was.label} == {Label.Variable, Label.Method}
    return not (is_other_kind and asker.rules.separate_methods and not asker.rules.dynamic)


def uses_of_lost_parameters(sides: Sides, edit: SymbolEdit) -> Iterator[Fault]:
    """A function's own lines that still name a parameter which its head has lost."""
    if not (edit.old and edit.new):
        return
    function = edit.new.symbol
    lost = {each.name for each in edit.old.symbol.formals} - {f.name for f in function.formals}
    linker = sides.new.open(edit.new.path) if lost else None
    if (
        linker is None
        or not linker.unit.language.typed
        or not checking(linker.unit.facts.spec).sorts
    ):
        return
    unit, kept = linker.unit, set(edit.old.text)
    for _, expression, _, line in unit.facts.sites:
        op, name, _ = unit.expressions[expression]
        if op in NAMES - {Op.TYPE_NAME} and name in lost - unit.rules.builtins:
            is_kept = edit.new.version.lines[line].rstrip() in kept
            if is_kept and function.start_line < line <= function.end_line:
                if type(linker.evaluation.resolve(expression)) not in (Candidates, Unit, Foreign):
                    yield Fault(edit, unit.path, line, Verdict(Fit.BROKEN, f"`{name}` is gone"))
