"""The project before and after a diff, each as the linker sees it. Nothing is written.

The new side is the graph. The old side is the graph with the changed files as they were.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from codekeep.host.deadline import check
from codekeep.impact.symbol_edits import FileChange
from codekeep.indexing.recent_parses import RecentParses
from codekeep.languages.checkings import checking
from codekeep.link.allowance import OverAllowance
from codekeep.link.linker import FileLinker
from codekeep.link.units import Entity, Unit
from codekeep.link.values import Value, class_of
from codekeep.model.demands import Demands
from codekeep.model.facts import FileFacts
from codekeep.model.source_paths import folders_above, joined
from codekeep.model.vocabulary import Label
from codekeep.project.sources import SourceChanged, Sources
from codekeep.store.graph import Graph
from codekeep.store.ids import folder_id, node_id
from codekeep.store.lookup import Declaration, Loaded, Lookup
from codekeep.store.queries.files import last_file_id
from codekeep.workers.assembly import make_linker

# Facts may be well typed and make no sense. That costs one site, as it does in the linker.
NONSENSE = (LookupError, ValueError, RecursionError, OverAllowance)


class StrictReadings:
    """Files that are parsed again, for their demands and for types that are right or unknown."""

    def __init__(
        self, graph: Graph, sources: Sources, parses: RecentParses, changes: list[FileChange]
    ) -> None:
        self._sources, self._parses = sources, parses
        self._lookup = Lookup(graph.connection)
        self._changes = {change.path: change for change in changes}
        self._read: dict[tuple[str, bool], FileFacts | None] = {}

    def load(self, paths: Iterable[str], *, old: bool) -> None:
        wanted = [path for path in paths if self._key(path, old) not in self._read]
        self._read |= {self._key(path, old): None for path in wanted}
        texts = ((path, text) for path in wanted if (text := self._text(path, old)))
        for parsed in self._parses.parse(texts, with_demands=True) if wanted else ():
            check()
            if parsed.facts and _names(parsed.facts) == _names(self._usual(parsed.path, old)):
                self._read[self._key(parsed.path, old)] = parsed.facts

    def facts(self, path: str, *, old: bool) -> FileFacts | None:
        self.load([path], old=old)
        return self._read[self._key(path, old)]

    def demands(self, path: str, *, old: bool) -> Demands:
        facts = self.facts(path, old=old)
        return facts.demands if facts and facts.demands else Demands([], {})

    def notes(self, path: str, position: int, *, old: bool) -> int:
        return self.demands(path, old=old).notes.get(position, 0)

    def texts_above(self, path: str, names: Collection[str]) -> Iterator[bytes]:
        """Today's text of the files with these names in the folders around one, nearest first."""
        for folder in folders_above(path):
            files = (joined(folder, name) for name in names)
            yield from (self._text(f, old=False) for f in files if self._lookup.parsed_file(f))

    def _key(self, path: str, old: bool) -> tuple[str, bool]:
        return path, old and path in self._changes

    def _text(self, path: str, old: bool) -> bytes:
        if change := self._changes.get(path):
            version = change.old if old else change.new
            return version.text if version and version.facts else b""
        try:
            return self._sources.text(path)
        except SourceChanged:
            return b""

    def _usual(self, path: str, old: bool) -> FileFacts | None:
        if change := self._changes.get(path):
            version = change.old if old else change.new
            return version.facts if version else None
        file = self._lookup.parsed_file(path)
        return self._lookup.load(file).facts if file else None


def _names(facts: FileFacts | None) -> list[str]:
    """A strict reading stands in for the usual one only if it has the same symbols."""
    return [symbol.name for symbol in facts.symbols] if facts else []


class _Overlay(Lookup):
    """The graph's symbols, with other facts for some files. None stands for no such file."""

    def __init__(
        self,
        graph: Graph,
        replaced: dict[str, FileFacts | None],
        reread: Callable[[str], FileFacts | None],
    ) -> None:
        super().__init__(graph.connection)
        self._replaced, self._reread = replaced, reread
        kept = {path: facts for path, facts in replaced.items() if facts}
        stored = {path: Lookup.parsed_file(self, path) for path in replaced}
        unused = count(last_file_id(graph) + 1)
        self._ids = {path: stored[path] or next(unused) for path in kept}
        self._paths = {file: path for path, file in self._ids.items()}
        self._has_other_files = any(bool(stored[path]) != (path in kept) for path in replaced)
        self._folders = {
            folder_id(path[:end]) for path in kept for end, c in enumerate(path) if c == "/"
        }
        self._declared: dict[int, list[tuple[int, Declaration]]] = defaultdict(list)
        for path, facts in kept.items():
            for at, s in enumerate(facts.symbols[1:], start=1):
                id = node_id(self._ids[path], at)
                row = Declaration(id, s.name, s.prefix, s.label, s.flags, path, facts.language)
                self._declared[s.name_key].append((s.space_key, row))

    def load(self, file: int) -> Loaded:
        if (path := self._paths.get(file)) and (facts := self._replaced[path]):
            return Loaded(path, self._reread(path) or facts)
        stored = super().load(file)
        return stored._replace(facts=self._reread(stored.path) or stored.facts)

    def named(self, key: int) -> list[Declaration]:
        old = [row for _, row in self._declared[key] if row.label != Label.Variable]
        return self._merged(super().named(key), old)

    def spaces(self, key: int) -> frozenset[int]:
        return super().spaces(key) | {space for space, _ in self._declared[key]}

    def in_space(self, key: int, space: int) -> list[Declaration]:
        old = [row for each, row in self._declared[key] if each == space]
        return self._merged(super().in_space(key, space), old)

    def parsed_file(self, path: str) -> int | None:
        return self._ids.get(path) if path in self._replaced else super().parsed_file(path)

    def parsed_files_named(self, name: str) -> list[str]:
        today = (path for path in super().parsed_files_named(name) if path not in self._replaced)
        return sorted([*today, *(path for path in self._ids if path.rpartition("/")[2] == name)])

    def linked_imports(self, file: int) -> tuple[str | None, list[int]]:
        """Today's edges do not lead to a header that is gone."""
        is_stale = file in self._paths or self._has_other_files
        return (None, []) if is_stale else super().linked_imports(file)

    def has_node(self, id: int) -> bool:
        return id in self._folders or super().has_node(id)

    def _merged(self, today: list[Declaration], old: list[Declaration]) -> list[Declaration]:
        kept = [row for row in today if row.path not in self._replaced]
        return sorted(kept + old, key=lambda row: row.path)


class Side:
    def __init__(self, lookup: Lookup, readings: StrictReadings, *, is_old: bool) -> None:
        self.linker = make_linker(lookup)
        self.resolver = self.linker.resolver
        self.members = self.resolver.members
        self._readings, self._is_old = readings, is_old
        self.texts_above = readings.texts_above

    def open(self, path: str) -> FileLinker | None:
        """Start on a file, if this side has it."""
        check()
        table = self.linker.table
        table.memo.trail.clear()
        table.memo.allowance.renew()
        unit = table.unit_at(path)
        return self.linker.file_linker(unit) if unit and unit.language.family else None

    def declared_types(self, member: Entity) -> list[Value]:
        """What it holds or returns, then what its parameters take."""
        written = (member.symbol.type, *member.symbol.parameters)
        return [self.resolver.type_of(member, each) for each in written]

    def first_base(self, cls: Entity) -> Entity | None:
        """The class that it extends, if that is the project's."""
        bases = cls.symbol.bases
        return class_of(self.resolver.type_of(cls, bases[0])) if bases else None

    def demands(self, unit: Unit) -> Demands:
        return self._readings.demands(unit.path, old=self._is_old)

    def notes(self, entity: Entity) -> int:
        """See `Obligation`."""
        return self._readings.notes(entity.unit.path, entity.index, old=self._is_old)


class Sides(NamedTuple):
    old: Side
    new: Side


def both_sides(
    graph: Graph,
    changes: list[FileChange],
    readings: StrictReadings,
    strict: Collection[str] = (),
    *,
    throughout: bool = False,
) -> Sides:
    """The `strict` files are read strictly. So, `throughout`, are all whose language needs that."""

    def is_strict(path: str) -> bool:
        record = graph.file(path) if throughout else None
        return path in strict or bool(record and checking(record.language or "").strict_throughout)

    def side(replaced: dict[str, FileFacts | None], old: bool) -> Side:
        def reread(path: str) -> FileFacts | None:
            return readings.facts(path, old=old) if is_strict(path) else None

        readings.load(sorted(strict), old=old)
        return Side(_Overlay(graph, replaced, reread), readings, is_old=old)

    before = {change.path: change.old.facts if change.old else None for change in changes}
    return Sides(side(before, old=True), side({}, old=False))
