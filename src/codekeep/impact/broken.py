"""The sites that a diff leaves broken: those that were sound before it, and are not now.

`sides.py` lets the linker see the project on either side of the diff. These checks compare the two:

| Check | Finds |
|---|---|
| `stale_references.py` | a name that leads to nothing any more |
| `lost_locals.py` | a use of a local variable whose declaration was renamed |
| `taken_names.py` | a variable that a pattern took from such a name |
| `unmet_demands.py`, `lost_members.py` | a call, literal or value that no longer fits |
| `heirs.py` | a definition that no longer agrees with its base or its prototype |
| `made_members.py` | a method that an annotation no longer makes |
| `missing_results.py` | a function that has a result now, and gives none |
| `lost_routes.py` | a request that no longer reaches a route |
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from codekeep.extract.checking import Checking
from codekeep.impact.concerns import Concerns
from codekeep.impact.faults import Edits, Fault, Fit
from codekeep.impact.heirs import UNDEFINED, left_behind
from codekeep.impact.lost_locals import uses_of_renamed_locals
from codekeep.impact.lost_members import LostMembers
from codekeep.impact.lost_routes import lost_routes, todays_marks
from codekeep.impact.made_members import calls_of_unmade, unmade_members
from codekeep.impact.missing_results import missing_results
from codekeep.impact.readings import Readings
from codekeep.impact.sides import Sides, StrictReadings, both_sides
from codekeep.impact.stale_references import StaleReferences, is_loss, uses_of_lost_parameters
from codekeep.impact.symbol_edits import Definition, FileChange, SymbolEdit
from codekeep.impact.taken_names import uses_of_taken
from codekeep.impact.unmet_demands import UnmetDemands
from codekeep.indexing.recent_parses import RecentParses
from codekeep.languages import registry
from codekeep.languages.checkings import checking
from codekeep.link.keys import existence_keys
from codekeep.link.public_view import changed_keys
from codekeep.model.marks import TOPIC_OF, Topic
from codekeep.model.vocabulary import Label
from codekeep.project.sources import Sources
from codekeep.store.dependents import files_holding
from codekeep.store.graph import Graph, Node
from codekeep.store.ids import file_node
from codekeep.store.queries.files import files_with_ids

_STATES = {Fit.BROKEN: "broken", Fit.POSSIBLE: "possible", Fit.FITS: "served"}


class Use(NamedTuple):
    """A site that used the old form of a symbol."""

    edit: SymbolEdit
    node: Node  # the symbol or file that holds it
    line: int
    state: str  # broken; possible, if that is not sure; or served, by something else now
    reason: str  # what is wrong with it, where the edit does not say
    target: str  # the id of what it used


class Changed:
    """The diff's files, and the nodes of their new sides."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._nodes: Callable[[str], dict[str, Node]] = cache(self._read_nodes)
        self.routes = cache(self._read_routes)

    def node(self, definition: Definition) -> Node | None:
        """Today's node of the same id."""
        return self._nodes(definition.path).get(definition.id)

    def holder(self, path: str, line: int) -> Node:
        file = self.graph.file(path)
        assert file
        return self.graph.enclosing(file.id, line) or self.graph.node(file_node(file.id))

    def _read_routes(self, path: str) -> list[Node]:
        return [node for node in self._nodes(path).values() if node.label == Label.Route]

    def _read_nodes(self, path: str) -> dict[str, Node]:
        file = self.graph.file(path)
        if file is None or file.skipped:
            return {}
        nodes = [self.graph.node(file_node(file.id)), *self.graph.symbols_in(file.id)]
        return {node.qualified_name: node for node in nodes}


def stale_uses(changed: Changed, sources: Sources, parses: RecentParses, edits: Edits) -> list[Use]:
    """For each line, the gravest finding of each edit."""
    uses: dict[tuple[str, int, str], Use] = {}
    faults = _Checks(changed, sources, parses, edits).faults()
    for edit, path, line, verdict, route in sorted(faults, key=lambda fault: -fault.verdict.fit):
        target = route or (edit.old or edit.subject).id
        if (path, line, target) not in uses:
            state, holder = _STATES[verdict.fit], changed.holder(path, line)
            uses[path, line, target] = Use(edit, holder, line, state, verdict.reason, target)
    # `import { get } from "./client"` has lost `get`. That the file is gone too adds nothing.
    files = {key for key, use in uses.items() if use.edit.old and use.target == use.edit.old.path}
    named = {key[:2] for key, use in uses.items() if key not in files and use.state == "broken"}
    return [use for key, use in uses.items() if key not in files or key[:2] not in named]


class _Checks:
    def __init__(
        self, changed: Changed, sources: Sources, parses: RecentParses, edits: Edits
    ) -> None:
        self._graph, self._edits = changed.graph, edits
        self._changes = list(edits.changes.values())
        self._readings = StrictReadings(changed.graph, sources, parses, self._changes)
        self._concerns = Concerns(changed.graph, edits.all, changed.node, self._readings)

    def faults(self) -> Iterator[Fault]:
        stale = list(self._stale_references())
        if stale:
            stale += [*uses_of_taken(stale, self._sides.new, self._readings)]
        yield from stale
        # A line that names something lost is not judged by what else the name might mean.
        told = {(fault.path, fault.line) for fault in stale if fault.verdict.fit == Fit.BROKEN}
        others = chain(self._unmade_members(), self._unmet_contracts())
        yield from _sure_if_used((f for f in others if (f.path, f.line) not in told), stale)
        yield from self._lost_routes()

    @cached_property
    def _sides(self) -> Sides:
        return both_sides(self._graph, self._changes, self._readings)

    def _askers(self, paths: Collection[str]) -> set[str]:
        """The files whose linking looked for something that these no longer have."""
        keys: set[int] = set()
        for change in (self._edits.changes[path] for path in paths):
            old, new = (side.facts if side else None for side in (change.old, change.new))
            keys |= changed_keys(change.path, old, new, registry.rules)
            keys |= set() if new else existence_keys(change.path)
        files = files_holding(self._graph.connection, keys) if keys else ()
        return {file.path for file in files_with_ids(self._graph, sorted(files))}

    def _stale_references(self) -> Iterator[Fault]:
        if paths := {edit.old.path for edit in self._edits.all if edit.old and is_loss(edit)}:
            references = StaleReferences(self._sides, self._edits)
            for path in sorted(self._askers(paths) | paths):
                yield from references.faults(path)
        for edit in self._edits.all:
            if edit.kind == "signature":
                yield from uses_of_lost_parameters(self._sides, edit)
        yield from uses_of_renamed_locals(lambda: self._sides.new, self._edits)

    def _unmade_members(self) -> Iterator[Fault]:
        unmade = [each for change in self._changes for each in unmade_members(change)]
        paths = {each.holder.path for each in unmade}
        for path in sorted(self._askers(paths) | paths):
            yield from calls_of_unmade(self._sides, unmade, path)

    def _unmet_contracts(self) -> Iterator[Fault]:
        """To read every file strictly is slow, so that is done only to confirm what was found."""
        concerns = self._concerns
        found = dict(self._judged({*concerns.lines, *concerns.heirs}, throughout=False))
        doubted = {p for p, faults in found.items() if faults and self._rules(p).strict_throughout}
        found.update(self._judged(doubted, throughout=True))
        return (fault for faults in found.values() for fault in faults)

    def _rules(self, path: str) -> Checking:
        file = self._graph.file(path)
        return checking((file and file.language) or "")

    def _judged(self, paths: set[str], *, throughout: bool) -> Iterator[tuple[str, list[Fault]]]:
        if not paths:
            return
        # An heir's notes are read when they are needed, but its types must be strict at once.
        strict = {p for p in paths if p in self._concerns.lines or self._rules(p).strict}
        sides = both_sides(
            self._graph, self._changes, self._readings, strict, throughout=throughout
        )
        for path in sorted(paths):
            yield path, list(self._faults_in(sides, path))

    def _faults_in(self, sides: Sides, path: str) -> Iterator[Fault]:
        concerns, edits = self._concerns, self._edits
        if path in concerns.heirs:
            yield from left_behind(sides, edits, path, concerns.extended)
        old_file, new_file = sides.old.open(path), sides.new.open(path)
        if old_file and new_file and path in concerns.lines:
            old, new = Readings(sides.old, old_file), Readings(sides.new, new_file)
            yield from UnmetDemands(edits, old, new).faults(concerns.names, concerns.lines[path])
            yield from missing_results(edits, old, new)
            yield from LostMembers(sides.new, edits, old, new).faults(concerns.names)

    def _lost_routes(self) -> Iterator[Fault]:
        """A route's path may be a constant of another file."""
        marked = {change.path for change in self._changes if _has_web_marks(change)}
        constants = {
            e.old.path for e in self._edits.all if e.old and e.old.symbol.string is not None
        }
        if (marked or constants) and (today := todays_marks(self._graph)):
            paths = marked | (self._askers(constants) & today.keys())
            yield from lost_routes(self._sides.old, self._edits, today, paths)


def _has_web_marks(change: FileChange) -> bool:
    sides = (side.facts for side in (change.old, change.new) if side and side.facts)
    return any(TOPIC_OF[mark.kind] == Topic.WEB for facts in sides for mark in facts.marks)


def _sure_if_used(faults: Iterator[Fault], stale: list[Fault]) -> Iterator[Fault]:
    """A prototype whose definition is gone is harmless only while nothing calls it."""
    used = {id(fault.edit) for fault in stale if fault.verdict.fit == Fit.BROKEN}
    for fault in faults:
        is_sure = fault.verdict == UNDEFINED and id(fault.edit) in used
        yield fault._replace(verdict=UNDEFINED._replace(fit=Fit.BROKEN)) if is_sure else fault
