"""Carries out a set of changes: read, hash, extract what differs, link, commit.

A small update is one transaction, so that readers never see half of it. A long one marks the graph
incomplete and commits every few seconds, so that it can resume wherever it is stopped.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property, partial

import apsw

from codekeep.git.attributes import ATTRIBUTES
from codekeep.guard.paths import Refused, Root
from codekeep.guard.secrets import mask
from codekeep.indexing import heap
from codekeep.indexing.changes import Changes
from codekeep.indexing.discovery import reason_of
from codekeep.indexing.linguist import Linguist
from codekeep.indexing.location import project_state
from codekeep.indexing.overlay import lay_over
from codekeep.indexing.progress import Progress, Report
from codekeep.indexing.project_root import SweptRoot
from codekeep.indexing.retries import Retries
from codekeep.indexing.siblings import Siblings
from codekeep.indexing.stamps import UNSETTLED, content_hash
from codekeep.indexing.update import Update
from codekeep.languages.detection import detect, is_open_to_declaration
from codekeep.model.source_paths import folder_of
from codekeep.store.upkeep import mark_complete, outdate, restamp, stamps_at
from codekeep.store.writer import FileEntry
from codekeep.text.decoding import clean, is_doubtful
from codekeep.text.file_terms import file_terms
from codekeep.workers.pool import Parsed, Pool

LONG_UPDATE_FILES = 1000
BATCH_SECONDS = 4.0
_REPORT_SECONDS = 0.05
_FILES_THAT_FILL_THE_HEAP = 300


class Pipeline:
    def __init__(
        self,
        root: Root,
        connection: apsw.Connection,
        pool: Callable[[], Pool],
        report: Report,
        retries: Retries,
        before_replacing: Callable[[apsw.Connection, str, int], None] | None,
    ) -> None:
        self.changed = 0
        self.reused = 0
        self._root = SweptRoot(root)
        self._connection = connection
        self._pool = pool
        self._report = report
        self._retries = retries
        self._before_replacing = before_replacing
        self._in_flight: dict[str, FileEntry] = {}
        self._done = 0
        self._is_long = False
        self._committed = time.monotonic()
        self._reported = 0.0

    def apply(self, changes: Changes, complete: bool, lives_on: bool) -> None:
        """On failure the caller rolls back. A process that `lives_on` gets its memory back."""
        self._is_long = not complete or changes.size > LONG_UPDATE_FILES
        with heap.collector_paused():
            self._connection.execute("BEGIN IMMEDIATE")
            self._store(changes, complete)
            if not lives_on and self.changed > _FILES_THAT_FILL_THE_HEAP:
                self._pool().dismiss()
            linked, touched = 0, set[int]()
            if self.changed or changes.removed or not complete:
                linked = self._update.link(partial(self._step, "linking"), self._commit)
                touched = self._update.touched
            # An update that was stopped has not said what it touched.
            lay_over(
                self._connection, project_state(self._root.path), touched if complete else None
            )
            if self._is_long:
                mark_complete(self._connection, True)
            self._connection.execute("COMMIT")
            if linked:
                self._free_memory(linked > _FILES_THAT_FILL_THE_HEAP, lives_on)

    def _free_memory(self, is_full: bool, lives_on: bool) -> None:
        if is_full and not lives_on:
            heap.abandon()
            return
        self._update.release()
        if is_full:
            self._connection.release_memory()
            heap.give_back()

    def _store(self, changes: Changes, complete: bool) -> None:
        for path in sorted(changes.removed):
            self._update.remove(path)
            self._retries.forget(path)
            self._step("reading", 0, len(changes.suspects))
        for path, reason in sorted(changes.left_out.items()):
            self._put(FileEntry(path, UNSETTLED, 0, None), Parsed(path, skipped=reason))
        self._outdate_redeclared(changes)
        declared = Linguist(self._root, partial(self._is_listed, changes)).language
        with (
            closing(Siblings(None if complete else self._root.path)) as siblings,
            closing(
                self._pool().parse(self._unparsed(changes, siblings, declared), declared=declared)
            ) as results,
        ):
            for parsed in results:
                self._put(self._in_flight.pop(parsed.path), parsed)
                self._count_file(changes)

    def _outdate_redeclared(self, changes: Changes) -> None:
        """An edit to `.gitattributes` may change the language of the files below it."""
        for folder in map(folder_of, self._changed_attributes(changes)):
            for path, stamp, hash_, skipped in [*stamps_at(self._connection, folder)]:
                if hash_ is not None and skipped != "binary" and is_open_to_declaration(path):
                    outdate(self._connection, path)
                    changes.suspects.setdefault(path, stamp)
                    changes.known.pop(path, None)

    def _changed_attributes(self, changes: Changes) -> Iterator[str]:
        for path in [*changes.removed, *changes.left_out, *changes.suspects]:
            if path.rpartition("/")[2] == ATTRIBUTES:
                known = changes.known.get(path)
                if known is None or known.hash != self._read(path, UNSETTLED)[0].hash:
                    yield path

    def _is_listed(self, changes: Changes, path: str) -> bool:
        rows = stamps_at(self._connection, path)
        return path in changes.suspects or any(row[2] is not None for row in [*rows])

    @cached_property
    def _update(self) -> Update:
        return Update(self._connection)

    def _unparsed(
        self, changes: Changes, siblings: Siblings, declared: Callable[[str], str]
    ) -> Iterator[tuple[str, bytes]]:
        """The suspects that need a parser. The others are dealt with on the way."""
        for path in sorted(changes.suspects):
            known = changes.known.get(path)
            entry, content = self._read(path, changes.suspects[path])
            if known and known.hash == entry.hash and entry.skipped in (None, known.skipped):
                if known.stamp != entry.stamp:
                    restamp(self._connection, path, entry.stamp)
            elif entry.hash is None:
                self._put(entry, Parsed(path, skipped=entry.skipped))
            elif (parsed := siblings.find(path, entry.hash)) and _is_read_alike(
                parsed, content, declared(path)
            ):
                text = content if parsed.plain else mask(clean(content), path)
                parsed.terms = file_terms(path, text, parsed.facts)
                entry.doubtful = is_doubtful(content)
                self._put(entry, parsed)
                self.reused += 1
            else:
                if self._before_replacing and known and known.hash is not None:
                    self._before_replacing(self._connection, path, known.hash)
                entry.doubtful = is_doubtful(content)
                self._in_flight[path] = entry
                yield path, content
                continue
            self._count_file(changes)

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
        self._update.put(entry, parsed.facts, parsed.terms)
        self.changed += 1
        if parsed.failed:
            self._retries.failed(entry.path, parsed.timed_out)
        else:
            self._retries.forget(entry.path)

    def _count_file(self, changes: Changes) -> None:
        self._done += 1
        self._step("reading", self._done, len(changes.suspects))

    def _step(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if self._is_long and now - self._committed >= BATCH_SECONDS:
            self._commit()
        if now - self._reported >= _REPORT_SECONDS:
            self._reported = now
            self._report(Progress(stage, done, total))

    def _commit(self) -> None:
        """A small change that many files depend on turns out to be a long update too."""
        self._is_long = True
        mark_complete(self._connection, False)
        self._update.settle()
        self._connection.execute("COMMIT; BEGIN IMMEDIATE")
        self._committed = time.monotonic()


def _is_read_alike(sibling: Parsed, content: bytes, declared: str) -> bool:
    """Another worktree may declare another language for the same bytes."""
    if not is_open_to_declaration(sibling.path):
        return True
    language = sibling.facts.language if sibling.facts else None
    return language == detect(sibling.path, content, declared)
