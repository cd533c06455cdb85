"""Links one file at a time: each of its sites becomes rows of the graph."""

from array import array
from collections.abc import Callable, Iterable
from functools import partial

from codekeep.link.allowance import SECONDS, OverAllowance
from codekeep.link.call_sites import CallSites
from codekeep.link.cascade import Cascade, namesakes
from codekeep.link.evaluation import Evaluation
from codekeep.link.hierarchy import relations
from codekeep.link.outcomes import Links, Outcome, Resolved
from codekeep.link.reference_sites import ReferenceSites
from codekeep.link.resolver import Resolver
from codekeep.link.symbol_table import SymbolTable
from codekeep.link.units import Unit
from codekeep.model.facts import Site, Symbol
from codekeep.model.marks import LinkedMark
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Resolution, Trait

_CALLS, _IMPORTS, _WRITES = EdgeType.CALLS.value, EdgeType.IMPORTS.value, EdgeType.WRITES.value
_USES_TYPE = EdgeType.USES_TYPE.value
# What of its caller can change a call's target.
CALLER_TRAITS = Trait.ALTERNATIVE | Trait.CONSTANT
# Facts come from a parser that may have been led astray, so they can be well typed and make no
# sense. That, like a fault of the linker's own, costs one site and is reported for the file.
_FAILURES = (LookupError, ValueError, RecursionError, OverAllowance)
_CAUSES: dict[type[Exception], str] = {
    OverAllowance: f"linking it takes over {SECONDS:g} s, or too much memory",
    RecursionError: "its types or calls nest too deeply",
}
_LONGEST_TRAIL = 1 << 20

MarkLinking = Callable[[Evaluation], list[LinkedMark]]


def _may_name_itself(kind: int, symbol: Symbol, line: int) -> bool:
    """`struct node { struct node *next; }` does, but not by the name that defines it."""
    named_at = symbol.start_line + symbol.head_lines
    if line < named_at and symbol.label in TYPE_LABELS:
        return True  # `@Made(by = Cart.Factory::class)`, above `class Cart`
    return kind == _CALLS or (kind == _USES_TYPE and line > named_at)


class Linker:
    def __init__(self, table: SymbolTable, link_marks: MarkLinking) -> None:
        self.table = table
        self.resolver = Resolver(table)
        self._link_marks = link_marks
        self._namesakes = table.memo.shared(partial(namesakes, table))

    def link(self, file: int) -> Links:
        memo = self.table.memo
        self.table.trim()
        memo.trail.clear()
        memo.allowance.renew()
        links = self.file_linker(self.table.unit(file)).link(self._link_marks)
        links.keys = array("I", set(memo.trail)).tobytes()
        links.key_groups, memo.groups = memo.groups, []
        return links

    def link_part(self, unit: Unit, sites: Iterable[Site], symbols: Iterable[int]) -> Links:
        """Some of a file's sites, and the hierarchy of some of its symbols. No keys are kept."""
        self.table.memo.allowance.renew()
        return self.file_linker(unit).link_code(sites, symbols)

    def file_linker(self, unit: Unit) -> "FileLinker":
        cascade = Cascade(self.resolver, unit, self._namesakes)
        return FileLinker(Evaluation(self.resolver, unit), cascade)


class FileLinker:
    def __init__(self, evaluation: Evaluation, cascade: Cascade) -> None:
        self.evaluation = evaluation
        self.unit = evaluation.unit
        self.calls = CallSites(evaluation, cascade)
        self.references = ReferenceSites(evaluation, cascade)
        self.links = Links(self.unit.file)
        self._memo = evaluation.resolver.table.memo
        self._has_run_out = False

    def link(self, link_marks: MarkLinking) -> Links:
        unit = self.unit
        if unit.language.family:
            self.link_code(unit.facts.sites, range(len(unit.symbols)))
        has_marks = unit.facts.marks or self.calls.callee_traits & Trait.RELAYS
        if has_marks and not self._has_run_out:
            try:
                self.links.services = link_marks(self.evaluation)
            except _FAILURES as error:
                self._note(error)
        return self.links

    def link_code(self, sites: Iterable[Site], symbols: Iterable[int]) -> Links:
        self._link_sites(sites)
        if not self._has_run_out:
            try:
                self._link_hierarchy(symbols)
            except _FAILURES as error:
                self._note(error)
        return self.links

    def _link_sites(self, sites: Iterable[Site]) -> None:
        symbols = self.unit.symbols
        nodes = list(map(self.unit.node, range(len(symbols))))
        edges, open_calls = self.links.edges, self.links.open_calls
        outcomes: dict[tuple[int, int, int], Outcome] = {}
        for kind, expression, index, line in sites:
            key = (kind, expression, symbols[index].flags & CALLER_TRAITS)
            outcome = outcomes.get(key)
            if outcome is None:
                outcome = outcomes[key] = self.outcome(*key)
            for each in outcome:
                source = nodes[index]
                if not isinstance(each, Resolved):
                    row = (source, line, each.name, each.is_member, each.guess, each.resolution)
                    open_calls.append(row)
                elif each.target != source or _may_name_itself(each.type, symbols[index], line):
                    edges.append((source, each.type, each.target, line, each.resolution, None))

    def _link_hierarchy(self, symbols: Iterable[int]) -> None:
        unit, how = self.unit, Resolution.TYPE.value
        for lower, relation, upper, line in relations(self.evaluation.resolver, unit, symbols):
            self._memo.allowance.step()
            origin = None if lower.unit is unit else unit.file
            self.links.edges.append((lower.id, relation.value, upper.id, line, how, origin))

    def outcome(self, kind: int, expression: int, caller_traits: int) -> Outcome:
        if not self._has_run_out:
            try:
                return self._resolve(kind, expression, caller_traits)
            except _FAILURES as error:
                self._note(error)
        return self.calls.by_name_alone(expression) if kind == _CALLS else []

    def _resolve(self, kind: int, expression: int, caller_traits: int) -> Outcome:
        memo = self._memo
        memo.allowance.step()
        if len(memo.trail) > _LONGEST_TRAIL:
            memo.trail[:] = set(memo.trail)
        if kind == _IMPORTS:
            return self.references.imported(expression)
        if kind == _CALLS:
            return self.calls.outcome(expression, caller_traits)
        if kind == _WRITES:
            return self.references.write(expression)
        return self.references.use(kind, expression)

    def _note(self, error: Exception) -> None:
        self._has_run_out = type(error) is OverAllowance
        self.links.failure = _CAUSES.get(type(error)) or f"the linker met {error!r:.80}"
