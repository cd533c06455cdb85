"""Puts changed files into a graph: read, hash, and extract what differs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cached_property

import apsw

from codekeep.git.attributes import ATTRIBUTES
from codekeep.guard.paths import Refused, Root
from codekeep.guard.secrets import mask
from codekeep.indexing.changes import Changes, Known
from codekeep.indexing.discovery import reason_of
from codekeep.indexing.linguist import Linguist
from codekeep.indexing.retries import Retries
from codekeep.indexing.siblings import Siblings
from codekeep.indexing.stamps import UNSETTLED, content_hash
from codekeep.indexing.update import Update
from codekeep.languages.detection import detect, is_open_to_declaration
from codekeep.model.source_paths import folder_of
from codekeep.store.upkeep import outdate, restamp, stamps_at
from codekeep.store.writer import FileEntry
from codekeep.text.decoding import clean, is_doubtful
from codekeep.text.file_terms import file_terms
from codekeep.workers.pool import Parsed, Pool


class Storing:
    """`step` is told how many files are done, of how many, whenever the caller may commit."""

    def __init__(
        self,
        root: Root,
        connection: apsw.Connection,
        pool: Callable[[], Pool],
        retries: Retries,
        siblings: Siblings,
        step: Callable[[int, int], None],
    ) -> None:
        self.changed = 0
        self.reused = 0
        self.waiting: dict[str, bytes] = {}  # the suspects that are still to be read, with stamps
        self.before_replacing: Callable[[apsw.Connection, str, int], None] | None = None
        self._root = root
        self._connection = connection
        self._pool = pool
        self._retries = retries
        self._siblings = siblings
        self._step = step
        self._done = 0

    @cached_property
    def update(self) -> Update:
        return Update(self._connection)

    def begin(self, changes: Changes) -> None:
        """Deal with what needs no reading. A later call replaces the files that wait."""
        self.waiting, self._known = dict(changes.suspects), changes.known
        self.declared = Linguist(self._root, self._is_listed).language
        for path in sorted(changes.removed):
            self.update.remove(path)
            self._retries.forget(path)
            self._report()
        for path, reason in sorted(changes.left_out.items()):
            self._put(FileEntry(path, UNSETTLED, 0, None), Parsed(path, skipped=reason))
        self._outdate_redeclared([*changes.removed, *changes.left_out, *changes.suspects])

    def take(self, paths: Iterable[str], between: Callable[[], None] = lambda: None) -> None:
        """Store those of these files that wait. `between` may itself take some."""
        wanted = sorted(self.waiting.keys() & paths)
        if not wanted:
            return
        in_flight: dict[str, FileEntry] = {}
        unparsed = self._unparsed(wanted, in_flight)
        with closing(self._pool().parse(unparsed, declared=self.declared)) as results:
            for parsed in results:
                entry = in_flight.pop(parsed.path)
                if entry.path in self.waiting:
                    self._put(entry, parsed)
                    self._finish(entry.path)
                between()

    def take_prerequisites(self) -> None:
        """After this, every stored file is current, and no other can alter how it is read."""
        self.take([path for path in self.waiting if path in self._known or _is_attributes(path)])

    def _outdate_redeclared(self, suspects: list[str]) -> None:
        """An edit to `.gitattributes` may change the language of the files below it."""
        for folder in map(folder_of, filter(self._has_changed, filter(_is_attributes, suspects))):
            for path, stamp, hash_, skipped in [*stamps_at(self._connection, folder)]:
                if hash_ is not None and skipped != "binary" and is_open_to_declaration(path):
                    outdate(self._connection, path)
                    self.waiting.setdefault(path, stamp)
                    self._known[path] = Known(stamp, 0, skipped)

    def _has_changed(self, path: str) -> bool:
        known = self._known.get(path)
        return known is None or known.hash != self._read(path, UNSETTLED)[0].hash

    def _is_listed(self, path: str) -> bool:
        rows = stamps_at(self._connection, path)
        return path in self.waiting or any(row[2] is not None for row in [*rows])

    def _unparsed(
        self, paths: list[str], in_flight: dict[str, FileEntry]
    ) -> Iterator[tuple[str, bytes]]:
        """The files that need a parser. The others are dealt with on the way."""
        for path in paths:
            if path not in self.waiting:
                continue
            entry, content = self._read(path, self.waiting[path])
            if self._store_unparsed(entry, content):
                self._finish(path)
                continue
            known = self._known.get(path)
            if self.before_replacing and known and known.hash is not None:
                self.before_replacing(self._connection, path, known.hash)
            in_flight[path] = entry
            yield path, content

    def _store_unparsed(self, entry: FileEntry, content: bytes) -> bool:
        """Whether the file is unchanged, is unreadable, or has its facts in another worktree."""
        path, known = entry.path, self._known.get(entry.path)
        if known and known.hash == entry.hash and entry.skipped in (None, known.skipped):
            if known.stamp != entry.stamp:
                restamp(self._connection, path, entry.stamp)
            return True
        if entry.hash is None:
            self._put(entry, Parsed(path, skipped=entry.skipped))
            return True
        entry.doubtful = is_doubtful(content)
        parsed = self._siblings.find(path, entry.hash)
        if not parsed or not _is_read_alike(parsed, content, self.declared(path)):
            return False
        text = content if parsed.plain else mask(clean(content), path)
        parsed.terms = file_terms(path, text, parsed.facts)
        self._put(entry, parsed)
        self.reused += 1
        return True

    def _read(self, path: str, stamp: bytes) -> tuple[FileEntry, bytes]:
        """A file that cannot be read has no hash, and a reason."""
        try:
            content = self._root.read(path)
        except OSError as error:
            # A refusal lasts as long as the file's state does. Another failure may pass.
            stamp = stamp if isinstance(error, Refused) else UNSETTLED
            return FileEntry(path, stamp, 0, None, skipped=reason_of(error)), b""
        return FileEntry(path, stamp, len(content), content_hash(content)), content

    def _put(self, entry: FileEntry, parsed: Parsed) -> None:
        entry.plain, entry.skipped = parsed.plain, parsed.skipped
        self.update.put(entry, parsed.packed, parsed.terms)
        self.changed += 1
        if parsed.failed:
            self._retries.failed(entry.path, parsed.timed_out)
        else:
            self._retries.forget(entry.path)

    def _finish(self, path: str) -> None:
        del self.waiting[path]
        self._done += 1
        self._report()

    def _report(self) -> None:
        self._step(self._done, self._done + len(self.waiting))


def _is_attributes(path: str) -> bool:
    return path.rpartition("/")[2] == ATTRIBUTES


def _is_read_alike(sibling: Parsed, content: bytes, declared: str) -> bool:
    """Another worktree may declare another language for the same bytes."""
    if not is_open_to_declaration(sibling.path):
        return True
    language = sibling.packed.rest.language if sibling.packed else None
    return language == detect(sibling.path, content, declared)
