"""From a diff to the sites it breaks, the entry points it affects and the tests to run."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from codekeep.analysis.implicit import (
    INHERITANCE,
    Implicit,
    is_case,
    is_private,
    is_protocol,
)
from codekeep.impact.broken import Changed, Use, stale_uses
from codekeep.impact.faults import Edits
from codekeep.impact.leads import Leads
from codekeep.impact.lent_tests import LentTests
from codekeep.impact.mention_leads import MentionLeads
from codekeep.impact.reach import (
    BELONGS,
    BROKEN,
    CALLS,
    DEFINES,
    EXTENDS,
    MAY_CALL,
    SHIPS,
    USES,
    Arrival,
    Reach,
)
from codekeep.impact.symbol_edits import (
    Definition,
    FileChange,
    SymbolEdit,
    import_users,
    symbol_edits,
)
from codekeep.impact.test_order import ranked
from codekeep.languages import registry
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, EdgeType, Label, Trait
from codekeep.project.project import Project
from codekeep.project.sources import Sources
from codekeep.store.graph import Node
from codekeep.store.ids import file_node, file_of, folder_id, node_id, slot_of

_RUNS_UNCALLED = Trait.FIXTURE | Trait.DECORATED | Trait.CONSTRUCTOR
_STEP_TO_USE = {"broken": BROKEN, "possible": MAY_CALL, "served": CALLS}


class Impact:
    """The edits and the broken sites are found at once, and all else by `follow`."""

    def __init__(
        self, project: Project, sources: Sources, changes: list[FileChange], depth: int, limit: int
    ) -> None:
        self._graph = graph = project.graph
        self._changes = changes
        self._changed = Changed(graph)
        self._implicit = Implicit(graph, sources.lines)
        self._images = cache(self._find_images)
        self.edits = symbol_edits(changes)
        self.uses: list[Use] = stale_uses(
            self._changed, sources, project.recent_parses(), Edits(changes, self.edits)
        )
        self._leads = Leads(graph, self._implicit, MentionLeads(graph, sources))
        self.reach = Reach(graph, self._leads.from_arrivals, depth, limit)

    def follow(self) -> None:
        for use in self.uses:
            cause = _as_node(use.edit.old or use.edit.subject, use.node)
            self.reach.start_at(use.node.id, _STEP_TO_USE[use.state], use.line, cause)
        for edit in self.edits:
            self._start_at(edit)
        for change in self._changes:
            # Code may import a data file.
            is_data = not any(side and side.followed for side in (change.old, change.new))
            if is_data and (file := self._graph.file(change.path)):
                self.reach.start_at(file_node(file.id))
        self.reach.run()

    def tests(self) -> list[Arrival]:
        arrivals = self.reach.arrivals
        tests = {id: each for id, each in arrivals.items() if is_case(each.node)}
        for group in {each.node.parent or 0 for each in tests.values()} & tests.keys():
            del tests[group]
        tests |= {id: each for id, each in arrivals.items() if _may_hold_made_tests(each)}
        tests |= self._inheritors(tests) | self._scripts(tests)
        return ranked(LentTests(self._graph, self._implicit).as_run(list(tests.values())))

    def entry_points(self) -> list[Arrival]:
        """Routes and programs, resources, then what only the outside world calls."""
        entries = [
            each
            for each in self.reach.arrivals.values()
            if not each.node.is_test and (_is_gateway(each.node) or self._is_outermost(each.node))
        ]
        return sorted(
            entries,
            key=lambda each: (not _is_gateway(each.node), each.node.label == Label.Resource),
        )

    def _is_outermost(self, node: Node) -> bool:
        if node.id not in self._leads.uncalled or node.flags & Trait.DECLARATION:
            return False
        if node.label in CALLABLE_LABELS:
            return _is_public(node) and not is_protocol(node)
        return node.label == Label.File

    def _start_at(self, edit: SymbolEdit) -> None:
        reach, changed = self.reach, self._changed
        node = changed.node(edit.new) if edit.new else None
        if node and not node.is_symbol and (users := import_users(edit)) is not None:
            for user in filter(None, map(changed.node, users)):
                reach.start_at(user.id, USES, 0, node)
        elif node:
            reach.start_at(node.id)
        if node:
            self._start_at_services(edit, node)
        if edit.kind in ("deleted", "renamed") and edit.old and edit.old.position:
            self._start_at_remains(edit.old)

    def _start_at_services(self, edit: SymbolEdit, node: Node) -> None:
        """The routes that the changed lines declare, and the images that hold the file."""
        for route in self._changed.routes(node.path):
            if route.start_line in edit.lines:
                self.reach.start_at(route.id, BELONGS, 0, node)
        if not node.is_test and node.label != Label.Resource:
            for image in self._images(node.path):
                self.reach.start_at(image, SHIPS, 0, node)

    def _find_images(self, path: str) -> list[int]:
        folders = ["", *(path[:end] for end, letter in enumerate(path) if letter == "/")]
        sites = (self._graph.callers(folder_id(each), (EdgeType.CONFIGURES,)) for each in folders)
        return [site.node.id for each in sites for site in each]

    def _start_at_remains(self, old: Definition) -> None:
        """Who reached a lost member without naming it: through a base, or implicitly."""
        holder = self._changed.node(old.parent)
        if holder is None:
            return
        lost = _as_node(old, holder)
        owner = self._implicit.owner(lost)
        if owner or holder.is_symbol or (lost.in_test_file and lost.flags & Trait.FIXTURE):
            self._start_at_owner(lost, owner or holder)

    def _start_at_owner(self, lost: Node, owner: Node) -> None:
        inherited = self._inherited_namesakes(lost, owner)
        for each in inherited:
            self.reach.start_at(each.id, DEFINES, 0, lost)
        if lost.flags & Trait.TEST:
            return
        ran_uncalled = is_protocol(lost) or lost.flags & _RUNS_UNCALLED
        if ran_uncalled or (not inherited and self._implicit.has_foreign_base(owner)):
            self.reach.start_at(owner.id, DEFINES, 0, lost)

    def _inherited_namesakes(self, lost: Node, owner: Node) -> list[Node]:
        """The members of its bases that now serve in its place."""
        bases = self._lineage(owner)
        namesakes = (each for each in self._graph.named(lost.name) if each.name == lost.name)
        return [each for each in namesakes if each.owner_name in bases]

    def _lineage(self, node: Node) -> set[str]:
        names: set[str] = set()
        pending = [node]
        while pending:
            bases = [site.node for site in self._graph.callees(pending.pop().id, INHERITANCE)]
            pending += [base for base in bases if base.name not in names]
            names.update(base.name for base in bases)
        return names

    def _inheritors(self, tests: dict[int, Arrival]) -> dict[int, Arrival]:
        """A test of a base class runs again in each subclass, under that one's name."""
        by_class: dict[int, list[Arrival]] = {}
        for test in tests.values():
            if test.node.label == Label.Method and test.node.parent:
                by_class.setdefault(test.node.parent, []).append(test)
        again = (test for base, own in by_class.items() for test in self._in_heirs(base, own))
        # They are no nodes, so their keys are no ids.
        return {-number: test for number, test in enumerate(again, start=1)}

    def _in_heirs(self, base: int, tests: list[Arrival]) -> Iterator[Arrival]:
        pending, seen = [(base, tests)], {base}
        while pending:
            parent, inherited = pending.pop()
            for site in self._graph.callers(parent, INHERITANCE):
                heir = site.node
                if heir.id not in seen and heir.label in TYPE_LABELS:
                    seen.add(heir.id)
                    overridden = {member.name for member in self._graph.members(heir)}
                    kept = [test for test in inherited if test.node.name not in overridden]
                    pending.append((heir.id, kept))
                    yield from (_inherited(test, heir) for test in kept)

    def _scripts(self, tests: dict[int, Arrival]) -> dict[int, Arrival]:
        """A test file with no test that we know by name is itself the test."""
        named = {file_of(id) for id in tests}
        found: dict[int, Arrival] = {}
        for each in self.reach.arrivals.values():
            node, file = each.node, file_of(each.node.id)
            if node.in_test_file and file not in named:
                named.add(file)
                if self._is_test_script(node):
                    whole = self._graph.node(file_node(file))
                    found[whole.id] = each if whole == node else _around(each, whole)
        return found

    def _is_test_script(self, node: Node) -> bool:
        pattern = registry.conventions(node.language).test_files
        if not re.search(pattern, node.path.rpartition("/")[2]):
            return False
        return not any(symbol.flags & Trait.TEST for symbol in self._graph.symbols_in(node.file))


def _may_hold_made_tests(arrival: Arrival) -> bool:
    """A module of tests that calls `check!(adds, 1, 2);`, which may write a test of any name."""
    node, macro = arrival.node, arrival.before
    if not (macro and macro.node.label == Label.Macro and arrival.step in (CALLS, MAY_CALL)):
        return False
    usual = registry.conventions(node.language).test_modules
    is_for_tests = bool(usual) and (node.is_test or node.name in usual)
    return is_for_tests and node.label in (Label.Module, Label.File)


def _is_public(function: Node) -> bool:
    if function.flags & (Trait.EXPORTED | Trait.DECORATED):
        return True
    is_nested = function.label == Label.Function and function.prefix
    is_open = registry.conventions(function.language).public_unless_private
    return is_open and not (is_private(function) or is_nested)


def _is_gateway(node: Node) -> bool:
    main_functions = registry.conventions(node.language).main_functions
    is_main = node.name in main_functions and node.label in CALLABLE_LABELS
    return is_main or node.label in (Label.Route, Label.Resource)


def _inherited(test: Arrival, heir: Node) -> Arrival:
    place = {"path": heir.path, "prefix": f"{heir.dotted_name}.", "start_line": heir.start_line}
    return Arrival(replace(test.node, **place), EXTENDS, 0, test, test.cost + 1, test.hops)


def _around(inner: Arrival, file: Node) -> Arrival:
    return Arrival(file, DEFINES, 0, inner, inner.cost, inner.hops)


def _as_node(definition: Definition, near: Node) -> Node:
    """A node for a symbol that may be gone. It has the id of one that is not."""
    symbol = definition.symbol
    slot = (slot_of(near.id) or 1) if definition.position else 0
    return replace(
        near,
        id=node_id(file_of(near.id), slot),
        parent=near.id,
        path=definition.path,
        label=symbol.label,
        name=symbol.name,
        prefix=symbol.prefix,
        suffix=symbol.suffix,
        start_line=symbol.start_line,
        flags=symbol.flags,
    )
