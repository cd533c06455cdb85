"""Links the sites that could lead to one function, or declines."""

import re
import sys
from collections.abc import Iterable, Iterator
from traceback import walk_stack
from typing import Any

import apsw

from codekeep.guard.paths import Root
from codekeep.indexing.early.mailbox import EarlyQuestion
from codekeep.indexing.early.supply import Supply
from codekeep.indexing.early.word_search import WordSearch, is_in_path, longest_word
from codekeep.indexing.storing import Storing
from codekeep.languages import registry
from codekeep.link.demanding_table import DemandingTable
from codekeep.link.linker import Linker
from codekeep.link.name_flow import Carries, NameFlow
from codekeep.link.outcomes import Links
from codekeep.link.units import Unit
from codekeep.model.language import Language
from codekeep.model.vocabulary import CALLABLE_LABELS, Trait
from codekeep.services.handlers import UNSPELLED_HANDLERS, has_handler
from codekeep.store.graph import Graph, Node
from codekeep.store.lookup import Lookup
from codekeep.store.references import candidates
from codekeep.store.upkeep import stamps_at

# The name in `pool.py:Pool.acquire`, `Pool.acquire(int)` or `acquire#2`.
_LAST_NAME = re.compile(r"(?:^|[.:])([^\W\d]\w*[?!]?)(?:\([^()]*\))?(?:#\w+)?$")
# A function that is handed on under more names than this is all over the project.
_MAX_NAMES = 40
_FRAMES_FOR_STORING = 200


class _Declined(Exception):
    pass


class EarlyAnswer:
    """For one question, inside the transaction of a first index that has linked nothing."""

    def __init__(self, root: Root, connection: apsw.Connection, storing: Storing) -> None:
        self._connection = connection
        self._storing = storing
        self._update = storing.update
        storing.take_prerequisites()
        stored = (path for path, _, hash_, _ in stamps_at(connection, "") if hash_ is not None)
        paths = {*stored, *storing.waiting}
        self._search = WordSearch(root, paths, storing.declared)
        lookup = Lookup(connection)
        self._supply = Supply(paths, self._search, lookup, self._take, self._update.settle)
        self._table = DemandingTable(lookup, registry.rules, self._supply)

    def answer(self, question: EarlyQuestion[Any]) -> None:
        try:
            function = self._function(question.reference)
            flows: dict[Unit, NameFlow] = {}
            for language in self._languages_with(function.name):
                flows |= self._follow(language, function.name)
            links = [self._link(unit, flow) for unit, flow in flows.items()]
        except _Declined:
            return
        with self._update.trying_out(links):
            answer = question.ask(self._connection)
        question.answers.append(answer)

    def _take(self, paths: Iterable[str]) -> None:
        """The linker survives running out of stack, but a file must not be left half stored."""
        if sum(1 for _ in walk_stack(None)) > sys.getrecursionlimit() - _FRAMES_FOR_STORING:
            raise _Declined
        self._storing.take(paths)

    def _function(self, reference: str) -> Node:
        """Stores every file that holds its name, which is also what its mentions need."""
        last = _LAST_NAME.search(reference)
        if not last:
            raise _Declined
        name = last[1]
        holders = self._search.holders(longest_word(name))
        self._update.index_nodes()
        self._take([*holders, *self._search.joiners_of_names()])
        if "_" in name.strip("_"):
            # A test with the title "marks as read" is named `marks_as_read`.
            self._take(self._search.holders(name.replace("_", " ")))
        graph = Graph(self._connection)
        found = candidates(graph, reference)
        if len(found) != 1 or not _is_reached_by_name(found[0], reference):
            raise _Declined
        if any(each.flags & Trait.STORED and each.name == name for each in graph.named(name)):
            raise _Declined  # the uses of a table are joined from all files
        return found[0]

    def _languages_with(self, name: str) -> list[Language]:
        """One of each family. A line that surely means a namesake there is no mention."""
        namesakes = (each for each in Graph(self._connection).named(name) if each.language)
        languages = (registry.language(each.language) for each in namesakes if each.is_symbol)
        return list({each.family: each for each in languages if each.family}.values())

    def _follow(self, language: Language, name: str) -> dict[Unit, NameFlow]:
        """The files that hold a name under which the function may be known."""
        paths = set(self._supply.holders(language, name))
        followed = {name: Carries.ITSELF}
        for spelling, holders in self._other_spellings(language, name):
            followed[spelling] = Carries.ITSELF
            paths.update(holders)
        flows: dict[Unit, NameFlow] = {}
        units: set[Unit] = set()
        while paths or units:
            self._take(paths)
            # A file need not spell the name of its own closure.
            units.update(filter(None, map(self._table.unit_at, paths)))
            paths = set()
            for unit in sorted(units, key=lambda unit: unit.path):
                flows[unit] = NameFlow(unit, followed)
                if added := _add_carriers(unit, flows[unit], followed):
                    paths.update(*(self._supply.holders(language, each) for each in added))
                else:
                    units.remove(unit)
            if len(followed) > _MAX_NAMES:
                raise _Declined
        return flows

    def _other_spellings(self, family: Language, name: str) -> Iterator[tuple[str, list[str]]]:
        """Each with the files that may use it so, as Laravel reads `isNew` as `is_new`."""
        for language, paths in self._search.by_language(family.family).items():
            for spelling in set(registry.conventions(language).reaches_as(name)) - {name}:
                yield spelling, self._search.holders(spelling, paths, family.ignores_case)

    def _link(self, unit: Unit, flow: NameFlow) -> Links:
        if has_handler(unit, flow):
            raise _Declined
        linker = Linker(self._table, lambda evaluation: [])
        links = linker.link_part(unit, flow.sites(), flow.definitions())
        if links.failure:
            raise _Declined
        return links


def _is_reached_by_name(node: Node, reference: str) -> bool:
    ids = node.qualified_name, node.qualified_name.removesuffix(node.suffix)
    is_as_written = any(each.endswith(reference) for each in ids)
    if not is_as_written or node.label not in CALLABLE_LABELS or node.flags & Trait.CONSTRUCTOR:
        return False
    if not registry.language(node.language).family or node.name in UNSPELLED_HANDLERS:
        return False
    # A component is named after its file, and its tags may be spelled in many ways.
    is_whole_file = registry.is_host(node.language) and is_in_path(node.name, node.path)
    return not is_whole_file and not _is_implicit(node.language, node.name)


def _is_implicit(language: str, name: str) -> bool:
    """`__call__`, or the export that an import gets if it names none."""
    is_default = name in (registry.rules(language).default_export, "=")
    return is_default or registry.conventions(language).is_protocol(name, is_idle=False)


def _add_carriers(unit: Unit, flow: NameFlow, followed: dict[str, Carries]) -> list[str]:
    """Returns the names that are new, or that now carry more."""
    added = []
    for name, carries in flow.carriers():
        if carries > followed.get(name, Carries.NOTHING):
            if not name or _is_implicit(unit.facts.language, name):
                raise _Declined
            followed[name] = carries
            added.append(name)
    return added
