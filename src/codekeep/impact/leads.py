"""Where a change leads in one step: along the graph's edges, and where code runs with no call."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from codekeep.analysis.implicit import Implicit, is_case, is_protocol
from codekeep.host.deadline import check
from codekeep.impact.mention_leads import MentionLeads
from codekeep.impact.reach import (
    BELONGS,
    BROKEN,
    BUILDS,
    CALLS,
    CHANGED,
    CONFIGURED,
    DEFINES,
    DISPATCHES,
    EXTENDS,
    HANDLED,
    IMPLICIT,
    IMPORTS,
    LOADS,
    MAY_CALL,
    NAMES,
    SETS_UP,
    USES,
    Arrival,
    AsBase,
    Lead,
    Step,
)
from codekeep.languages import registry
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, EdgeType, Label, Trait
from codekeep.store.graph import Graph, Node
from codekeep.store.ids import file_node, file_of, is_folder, is_symbol
from codekeep.store.queries.edges import (
    FarEnd,
    OpenCall,
    arriving_at,
    leaving_from,
    open_calls_named,
    overrides_of,
)
from codekeep.store.queries.files import ids_of_test_files
from codekeep.store.queries.symbols import common_names, decorated_spans, tests_beside

_ARRIVING = {
    EdgeType.CALLS.value: CALLS,
    EdgeType.HTTP_CALLS.value: Step("requests", 2),
    EdgeType.ASYNC_CALLS.value: Step("sends to", 2),
    EdgeType.READS_TABLE.value: Step("reads", 2),
    EdgeType.WRITES_TABLE.value: Step("writes", 2),
    EdgeType.USAGE.value: USES,
    EdgeType.INHERITS.value: EXTENDS,
    EdgeType.IMPLEMENTS.value: EXTENDS,
    EdgeType.USES_TYPE.value: Step("uses the type", 4),
    EdgeType.IMPORTS.value: IMPORTS,
    EdgeType.CONFIGURES.value: CONFIGURED,
}
_LEAVING = {
    EdgeType.OVERRIDES.value: DISPATCHES,
    EdgeType.HANDLES.value: HANDLED,
    EdgeType.CONFIGURES.value: CONFIGURED,
}
# A call on an unknown receiver is no lead when more definitions than this share the name.
MAX_NAMESAKES = 8
_USES_TYPE, _IMPORTS = EdgeType.USES_TYPE.value, EdgeType.IMPORTS.value
_CONFIGURES = EdgeType.CONFIGURES.value
_USAGE, _INHERITS = EdgeType.USAGE.value, EdgeType.INHERITS.value
_OVERRIDES = EdgeType.OVERRIDES.value
_ONLY_NAMING = (_USES_TYPE, _IMPORTS)
_NEVER_BY_NAME = Trait.TEST | Trait.FIXTURE | Trait.CONSTRUCTOR


class _Standing(NamedTuple):
    """What the graph knows of the ways in which a symbol comes to run."""

    is_used: bool
    is_idle: bool  # the product never uses it; or nothing does, if it is a part of the tests
    has_base: bool  # it overrides a method of the project


class Leads:
    def __init__(self, graph: Graph, implicit: Implicit, mentions: MentionLeads) -> None:
        self.uncalled: set[int] = set()  # by anything but tests
        self._graph = graph
        self._implicit = implicit
        self._mentions = mentions
        self._symbols_in = cache(graph.symbols_in)
        self._decorated = cache(partial(decorated_spans, graph))
        self._test_files = ids_of_test_files(graph)

    def from_arrivals(self, arrivals: list[Arrival]) -> Iterator[tuple[Lead, Arrival]]:
        ids = {each.node.id for each in arrivals}
        arriving = arriving_at(self._graph, ids, _ARRIVING)
        leaving = leaving_from(self._graph, ids, _LEAVING)
        for here in arrivals:
            check()
            id = here.node.id
            for lead in self._from_node(here, arriving.get(id, []), leaving.get(id, [])):
                yield lead, here
        yield from self._to_open_calls(arrivals)

    def _from_node(
        self, here: Arrival, arriving: list[FarEnd], leaving: list[FarEnd]
    ) -> Iterator[Lead]:
        if here.node.is_symbol:
            yield from self._from_symbol(here, arriving, leaving)
        else:
            yield from self._from_top_level(here, arriving)
        for far, kind, _ in leaving:
            if kind != _CONFIGURES or self._configures(here, far):
                yield AsBase(far) if kind == _OVERRIDES else far, _LEAVING[kind], 0

    def _configures(self, here: Arrival, far: int) -> bool:
        """Whether a changed setting reaches code. Other such edges lead to what is depended on."""
        if is_folder(far) or any(each.node.label != Label.Resource for each in here.chain()):
            return False
        return self._implicit.node(far).label != Label.Resource

    # Written uses

    def _from_symbol(
        self, here: Arrival, arriving: list[FarEnd], leaving: list[FarEnd]
    ) -> Iterator[Lead]:
        node = here.node
        using_files: set[int] = set()
        for far, kind, line in self._uses(here, arriving):
            for source in (far,) if kind == _INHERITS else self._users(node, far, line):
                using_files.add(file_of(far))
                yield source, _ARRIVING[kind], line
                # `@route("/")` is itself called when the scope around it is loaded.
                if source != far and kind == EdgeType.CALLS and _surely_runs(here):
                    yield far, LOADS, line
        only_tests_use = using_files <= self._test_files
        if only_tests_use and not leaving:
            self.uncalled.add(node.id)
        standing = _Standing(
            is_used=bool(using_files),
            is_idle=not using_files if node.in_test_file else only_tests_use,
            has_base=any(kind == _OVERRIDES for _, kind, _ in leaving),
        )
        yield from self._unwritten(here, standing)
        if _may_be_named_without_an_edge(here, standing):
            yield from ((id, NAMES, line) for id, line in self._mentions.naming(node))
        if _is_computed_on_load(here):
            yield file_node(node.file), LOADS, node.start_line

    def _uses(self, here: Arrival, arriving: list[FarEnd]) -> Iterator[FarEnd]:
        node = here.node
        # An override's call to its base, through `super`, never reaches a sibling.
        siblings = overrides_of(self._graph, node.id) if here.step is DISPATCHES else ()
        # A type that is only reached is itself as it was, so to name it is not enough.
        needs_instance = node.label in TYPE_LABELS and here.before and here.step is not BROKEN
        needs_instance = needs_instance and not self._is_made_by_name(here, arriving)
        ignored = (_IMPORTS,) if node.label == Label.Resource else (_IMPORTS, _CONFIGURES)
        for use in arriving:
            far, kind, line = use
            if kind in ignored or far in siblings or far == node.id:
                continue
            if kind == _USAGE and self._implicit.only_exports(far, line):
                continue
            if not needs_instance or self._may_make(node, use):
                yield use

    def _is_made_by_name(self, here: Arrival, arriving: list[FarEnd]) -> bool:
        """No code makes one, so the runtime does: `stream_wrapper_register("app", __CLASS__)`."""
        if here.step is not IMPLICIT or any(use.type not in _ONLY_NAMING for use in arriving):
            return False
        return not any(each.flags & Trait.CONSTRUCTOR for each in self._inside(here.node))

    def _may_make(self, type_: Node, use: FarEnd) -> bool:
        """`pool: Pool = load()` may make a `Pool`, and `isinstance(x, Pool)` does not."""
        far, kind, line = use
        if kind == _USAGE and is_symbol(far) and file_of(far) not in self._test_files:
            return not self._implicit.only_checks_for(far, type_.name)
        if kind != _USES_TYPE:
            return True
        source = self._implicit.node(far)
        if source.flags & Trait.ASSIGNED:
            return True
        if source.label in CALLABLE_LABELS and line == source.start_line:
            return False  # a parameter or a result
        return source.is_symbol and registry.conventions(type_.language).has_value_types

    def _users(self, used: Node, source: int, line: int) -> Sequence[int]:
        """A decorator's site is in the scope around it, and its effect on what it decorates.

        A scope keeps one site for each thing that it uses, so the others are found by their text.
        """
        spans = self._decorated(file_of(source)).get(source, ())
        at = next((id for first, last, id in spans if first <= line <= last), None)
        if at is None:
            return (source,)
        members = (self._implicit.node(id) for _, _, id in spans if id != used.id)
        return [m.id for m in members if m.id == at or used.name in self._implicit.head(m)]

    # What runs with no call

    def _unwritten(self, here: Arrival, standing: _Standing) -> Iterator[Lead]:
        node = here.node
        if is_case(node):
            # A group, such as a `describe` block, stands for its tests.
            if node.flags & Trait.UNNAMED and here.step is not BELONGS:
                yield from _tests(self._inside(node), BELONGS)
        elif node.flags & Trait.FIXTURE:
            if not (standing.is_used and node.flags & Trait.ON_REQUEST):
                yield from self._set_up_by(node)
        elif node.label in TYPE_LABELS:
            yield from self._from_type(node)
        elif node.label in CALLABLE_LABELS or node.label == Label.Variable:
            yield from self._to_holder(here, standing)

    def _to_holder(self, here: Arrival, standing: _Standing) -> Iterator[Lead]:
        """To the file, type or function around a symbol that may run with no call to it."""
        node = here.node
        if node.name in registry.conventions(node.language).initializers:
            yield file_node(node.file), CALLS, node.start_line
        elif (owner := self._implicit.owner(node)) is None:
            if node.parent and _runs_with_parent(node, node.parent, standing):
                yield node.parent, DEFINES, 0
        elif node.flags & Trait.CONSTRUCTOR:
            if here.step is not BUILDS:
                yield owner.id, USES, 0
        elif _is_computed(here):
            yield owner.id, LOADS, node.start_line
        elif not standing.has_base and self._is_called_from_outside(node, owner, standing):
            yield owner.id, IMPLICIT, 0
        elif not (standing.has_base or standing.is_used):
            yield from ((each.id, IMPLICIT, 0) for each in self._implicit.mixed_into(node, owner))

    def _is_called_from_outside(self, member: Node, owner: Node, standing: _Standing) -> bool:
        """As `__len__` is by the runtime, and `save` by the framework that its base is from."""
        if is_protocol(member, standing.is_idle) or member.flags & Trait.OVERRIDE:
            return True
        if standing.is_idle and (member.in_test_file or member.label == Label.Variable):
            return True
        return self._implicit.may_be_called_by_base(member, owner, is_used=standing.is_used)

    def _from_type(self, node: Node) -> Iterator[Lead]:
        for member in self._inside(node):
            if member.parent == node.id and member.flags & Trait.CONSTRUCTOR:
                yield member.id, BUILDS, 0
            elif is_case(member):
                yield member.id, BELONGS, 0
        if node.prefix and node.parent and is_symbol(node.parent):
            yield node.parent, DEFINES, 0

    def _set_up_by(self, fixture: Node) -> Iterator[Lead]:
        if owner := self._implicit.owner(fixture):
            yield owner.id, SETS_UP, 0
        elif fixture.parent and is_symbol(fixture.parent):
            yield fixture.parent, SETS_UP, 0
        elif _serves_its_folder(fixture):
            yield from self._tests_beside(fixture)
        else:
            yield from _tests(self._symbols_in(fixture.file), SETS_UP)

    def _from_top_level(self, here: Arrival, arriving: list[FarEnd]) -> Iterator[Lead]:
        """A file's top level runs for whoever imports it."""
        node, runs = here.node, here.step is not USES
        is_site = here.line and here.step is not IMPORTS and not node.in_test_file
        if is_site and self._implicit.runs_only_as_program(node.path, here.line):
            self.uncalled.add(node.id)
            return
        for far, kind, line in arriving:
            if kind != _CONFIGURES and (runs or file_of(far) in self._test_files):
                yield far, _ARRIVING[kind], line
        if not node.is_folder:
            yield from self._loaded_with(node)

    def _loaded_with(self, file: Node) -> Iterator[Lead]:
        """The tests and the package that load a file with no import."""
        if file.in_test_file:
            yield from _tests(self._symbols_in(file.file), BELONGS)
        if _serves_its_folder(file):
            yield from self._tests_beside(file)
        builds_folders = registry.conventions(file.language).builds_folders
        if builds_folders and file.parent and not file.in_test_file:
            yield file.parent, BUILDS, 0

    def _tests_beside(self, node: Node) -> Iterator[Lead]:
        """Those of a Go package, or those below a `conftest.py`."""
        below = not registry.conventions(node.language).builds_folders
        return _tests(tests_beside(self._graph, node, below=below), SETS_UP)

    def _inside(self, node: Node) -> list[Node]:
        prefix = f"{node.prefix}{node.name}."
        return [
            each
            for each in self._symbols_in(node.file)
            if node.start_line <= each.start_line <= node.end_line
            and each.prefix.startswith(prefix)
        ]

    # Calls whose target is not known

    def _to_open_calls(self, arrivals: list[Arrival]) -> Iterator[tuple[Lead, Arrival]]:
        by_name = self._by_telling_name(arrivals)
        for call in open_calls_named(self._graph, list(by_name)):
            if meant := next((a for a in by_name[call.name] if _may_mean(call, a.node)), None):
                yield (call.source, MAY_CALL, call.line), meant

    def _by_telling_name(self, arrivals: list[Arrival]) -> dict[str, list[Arrival]]:
        """A common name, such as `get`, is followed only from the change itself.

        So is a special method, since the code that makes an instance is followed anyway.
        """
        by_name = defaultdict(list)
        for each in arrivals:
            if each.node.label in CALLABLE_LABELS and not each.node.flags & _NEVER_BY_NAME:
                is_special = each.node.label == Label.Method and is_protocol(each.node, False)
                if not (is_special and each.before):
                    by_name[each.node.name].append(each)
        for name in common_names(self._graph, by_name, MAX_NAMESAKES):
            by_name[name] = [each for each in by_name[name] if not each.before]
        return {name: found for name, found in by_name.items() if found}


def _may_mean(call: OpenCall, node: Node) -> bool:
    if call.guess == node.id:
        return True
    return (
        bool(call.member) == (node.label == Label.Method)
        and (file_of(call.source) == node.file or not node.in_test_file)
        and registry.language(call.language).family == registry.language(node.language).family
    )


def _may_be_named_without_an_edge(here: Arrival, standing: _Standing) -> bool:
    """A method near the change, or at which the search would end, where names are looked up."""
    node = here.node
    is_dead_end = not (standing.is_used or standing.has_base)
    is_wanted = node.label == Label.Method and not node.in_test_file
    is_dynamic = registry.conventions(node.language).loads_by_name
    return is_wanted and is_dynamic and (here.hops <= 1 or is_dead_end)


def _runs_with_parent(node: Node, parent: int, standing: _Standing) -> bool:
    """An inner function that a decorator registers, or that nothing calls, is handed on."""
    if node.flags & Trait.DECORATED:
        return is_symbol(parent) or bool(node.in_test_file)
    return is_symbol(parent) and standing.is_idle


def _serves_its_folder(node: Node) -> bool:
    conventions = registry.conventions(node.language)
    return conventions.builds_folders or node.path.rpartition("/")[2] == conventions.fixture_file


def _is_computed_on_load(here: Arrival) -> bool:
    """`TABLE = build()`, at the top of a file, where `build` has changed."""
    return not here.node.prefix and _is_computed(here)


def _is_computed(here: Arrival) -> bool:
    """`int size = measure();` runs `measure` whether or not anything reads `size`."""
    return here.node.label == Label.Variable and here.before is not None and _surely_runs(here)


def _surely_runs(arrival: Arrival) -> bool:
    """Whether only calls lead from here to the change, so that loading a file would run it."""
    return {each.step for each in arrival.chain()} <= {CALLS, BUILDS, BROKEN, CHANGED}


def _tests(nodes: Iterable[Node], step: Step) -> Iterator[Lead]:
    return ((node.id, step, 0) for node in nodes if is_case(node))
