"""One change to a graph: files go in and out, then whatever depended on them is linked again.

The caller owns the transaction. It may commit after `settle`, and inside `link`'s callback. From
any such commit a later update can go on, because the files still to be linked are on record.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import apsw

from codekeep.indexing.wiring import Wiring
from codekeep.languages import registry
from codekeep.link.keys import existence_keys, file_key, path_key
from codekeep.link.outcomes import Links
from codekeep.link.public_view import changed_keys
from codekeep.model.facts import FileFacts, Symbol
from codekeep.model.hashes import name_key
from codekeep.model.vocabulary import EdgeType, Label
from codekeep.store.dependents import Dependents
from codekeep.store.ids import node_range, runs
from codekeep.store.lookup import Lookup
from codekeep.store.packed_facts import Columns, PackedFacts, columns_of
from codekeep.store.symbol_words import add_symbols, create_symbol_index, remove_symbols
from codekeep.store.word_index import WordWriter
from codekeep.store.writer import FileEntry, Writer
from codekeep.workers.assembly import make_linker
from codekeep.workers.link_pool import Linkers

# Words are indexed while the parsers work, in batches that are large enough to be cheap.
_WORDS_BATCH = 8000


class Update:
    def __init__(self, connection: apsw.Connection) -> None:
        create_symbol_index(connection)
        self.touched: set[int] = set()  # files whose nodes or edges were written or removed
        self._connection = connection
        self._writer = Writer(connection)
        self._dependents = Dependents(connection)
        self._wiring = Wiring(connection)
        self._words = WordWriter(connection)
        self._lookup = Lookup(connection)
        self._linker = make_linker(self._lookup)
        # Until something is linked, nothing depends on anything.
        self.has_links = self._writer.has_links()
        self._stored: set[int] = set()  # files whose words are not indexed yet
        self._wordless = 0  # symbols in those files
        self._parsed: list[int] = []
        self._names: set[int] = set()  # changed keys
        self._paths: set[int] = set()  # changed keys that can alter what a file includes
        self._reshaped: set[int] = set()  # files whose own includes changed

    @staticmethod
    def create(connection: apsw.Connection, project: str = "") -> None:
        """Make the tables of an empty graph."""
        Writer(connection).create(project)
        create_symbol_index(connection)

    def put(self, entry: FileEntry, packed: PackedFacts | None, terms: bytes = b"") -> None:
        """Add or replace a file. A skipped file gets no node."""
        writer, path = self._writer, entry.path
        known = writer.file(path)
        old, old_slots = self._take_out(*known) if known else (None, None)
        file = writer.put_file(known.id if known else None, entry, packed.rest if packed else None)
        self.touched.add(file)
        if self.has_links:
            self._note_change(file, path, old, packed.facts if packed else None)
        if terms:
            self._words.put(file, terms)
        # Old links stay until new ones replace them: they tell who sees what through this file.
        if packed and _needs_linking(packed.rest):
            self._parsed.append(file)
        elif old:
            writer.clear_links(file)
        if entry.skipped is None:
            symbols = packed.symbols if packed else columns_of([_plain_file(path)])
            slots = _kept_slots(old.symbols, old_slots, symbols) if old else None
            self._put_nodes(file, path, symbols, slots)
            if packed:
                writer.put_facts(file, packed, slots)
        elif known and known.has_node:
            self._leave_folder(path)

    def remove(self, path: str) -> None:
        if known := self._writer.file(path):
            old, _ = self._take_out(*known)
            if self.has_links:
                self._note_change(known.id, path, old, None)
            self._writer.remove_file(known.id)
            self.touched.add(known.id)
            self._leave_folder(path)

    def settle(self) -> None:
        """Record what the changes so far leave to be linked, and index their words."""
        writer = self._writer
        self._index_words()
        self._words.flush()
        writer.mark_unlinked(self._parsed)
        if self.has_links:
            by_name, by_path = self._dependents.holding(self._names, self._paths)
            writer.mark_unlinked(by_name | by_path)
            if self._paths or self._reshaped:
                # What a file includes is not on record until it is first linked.
                self._mark_includers(by_path | self._reshaped | writer.never_linked())
            self._dependents.forget_groups(self._names | self._paths)
        for pending in (self._parsed, self._names, self._paths, self._reshaped):
            pending.clear()

    def link(
        self,
        progress: Callable[[int, int], None],
        commit: Callable[[], None],
    ) -> int:
        """Link the files that wait for it, and count them. Other processes help after `commit`."""
        writer = self._writer
        self.settle()
        sizes = writer.unlinked()
        files = list(sizes)
        with closing(Linkers(sum(sizes.values()))) as linkers:
            writer.index_nodes()
            if linkers:
                commit()
            graph = Path(self._connection.filename)
            for done, links in enumerate(linkers.link(graph, files, self._linker.link)):
                self._put_links(links)
                progress(done + 1, len(files))
        self.touched.update(files, self._wiring.join())
        writer.index_edges()
        return len(files)

    @contextmanager
    def trying_out(self, links: Iterable[Links]) -> Iterator[None]:
        """Inside this block, and only there, the graph has these rows."""
        self.settle()
        self._connection.execute("SAVEPOINT trial")
        for each in links:
            self._writer.put_links(each.file, each.edges, each.open_calls)
        self._writer.index_edges()
        yield
        self._connection.execute("ROLLBACK TO trial; RELEASE trial")

    def index_nodes(self) -> None:
        """A first index puts this off until something is to be looked up."""
        self._writer.index_nodes()

    def _put_links(self, links: Links) -> None:
        writer, file = self._writer, links.file
        if self.has_links and writer.is_linked(file):
            writer.clear_links(file)
            self._wiring.forget(file)
        writer.put_links(file, links.edges, links.open_calls)
        if links.failure:
            writer.put_link_failure(file, links.failure)
        self._wiring.put(file, links.services)
        self._dependents.record(file, links.keys)
        self._dependents.record_groups(links.key_groups)

    def release(self) -> None:
        """Free the linker's memory, which a process that is about to end need not do."""
        self._linker.table.clear()

    def _index_words(self) -> None:
        for first, last in runs(self._stored):
            add_symbols(self._connection, *node_range(first, last))
        self._stored.clear()
        self._wordless = 0

    def _take_out(
        self, file: int, language: str | None, has_node: bool
    ) -> tuple[FileFacts | None, Sequence[int] | None]:
        facts, slots = None, None
        if language:
            _, facts, slots, _ = self._lookup.load(file)
        if has_node:
            remove_symbols(self._connection, *node_range(file))
            self._writer.clear_file(file)
            self._wiring.forget(file)
        self._words.remove(file)
        self._stored.discard(file)
        return facts, slots

    def _note_change(
        self, file: int, path: str, old: FileFacts | None, new: FileFacts | None
    ) -> None:
        changed = changed_keys(path, old, new, registry.rules)
        self._names |= changed
        if (old is None) != (new is None):
            self._paths |= existence_keys(path)
        elif file_key(path) in changed or _includes(old) != _includes(new):
            self._reshaped.add(file)

    def _mark_includers(self, roots: set[int]) -> None:
        writer = self._writer
        languages = [name for name in writer.languages() if registry.rules(name).includes]
        includers = writer.includers(roots, languages)
        # Others may have read a type in these files, through what they include.
        (readers,) = self._dependents.holding({file_key(path) for path in includers.values()})
        writer.mark_unlinked(readers | includers.keys())

    def _put_nodes(self, file: int, path: str, symbols: Columns, slots: list[int] | None) -> None:
        folder, how_many = path.rpartition("/")[0], len(symbols.name)
        self._paths.update(map(path_key, self._writer.add_folders(folder)))
        self._writer.label_folder(path)
        self._writer.put_nodes(file, folder, symbols, slots or range(how_many))
        self._stored.add(file)
        self._wordless += how_many
        if self._wordless > _WORDS_BATCH:
            self._index_words()

    def _leave_folder(self, path: str) -> None:
        self._writer.label_folder(path)
        self._paths.update(map(path_key, self._writer.prune_folders(path.rpartition("/")[0])))


def _needs_linking(facts: FileFacts) -> bool:
    return bool(registry.language(facts.spec).family or facts.marks)


def _includes(facts: FileFacts | None) -> set[str]:
    if facts is None or not registry.rules(facts.spec).includes:
        return set()
    return {facts.expressions[site[1]][1] for site in facts.sites if site[0] == EdgeType.IMPORTS}


def _plain_file(path: str) -> Symbol:
    folder, slash, name = path.rpartition("/")
    return Symbol(Label.File, name, 0, folder + slash, "", 1, 1, "", "", 0, name_key(name), 0)


def _kept_slots(old: list[Symbol], slots: Sequence[int] | None, new: Columns) -> list[int]:
    """Slots for a file's new symbols, in which those that it had before keep theirs."""
    before = {
        (s.prefix, s.name, s.suffix): slot
        for s, slot in zip(old[1:], slots[1:] if slots else count(1), strict=False)
    }
    _, *names = zip(new.prefix, new.name, new.suffix, strict=True)
    kept = [before.pop(name, None) for name in names]
    taken = set(kept)
    free = (slot for slot in count(1) if slot not in taken)
    return [0, *(slot or next(free) for slot in kept)]
