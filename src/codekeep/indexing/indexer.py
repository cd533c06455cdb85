"""Brings a project's graph up to date with its files, whatever state either was left in."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import apsw

from codekeep.guard import launcher
from codekeep.guard.database import DAMAGE, naming_disk_trouble
from codekeep.guard.paths import Root, storable
from codekeep.guard.watch import Watcher
from codekeep.indexing import known_projects
from codekeep.indexing.changes import Changes, compare
from codekeep.indexing.discovery import Discovery
from codekeep.indexing.early.mailbox import Mailbox
from codekeep.indexing.index_file import FileState, IndexFile
from codekeep.indexing.location import project_state
from codekeep.indexing.overlay import is_outdated
from codekeep.indexing.progress import Progress, Report
from codekeep.indexing.retries import Retries
from codekeep.store.upkeep import is_complete, restamp_all

if TYPE_CHECKING:
    from codekeep.indexing.new_checkout import NewCheckout
    from codekeep.workers.pool import Pool

# Past this many reported paths, looking at each costs more than listing everything.
_MAX_PENDING = 20_000
_WORTH_ASKING_GIT = 1000


class Summary(NamedTuple):
    """What an update did."""

    changed: int = 0  # files added or changed
    removed: int = 0
    reused: int = 0  # of the changed files, those whose facts came from another worktree
    seconds: float = 0.0


class Indexer:
    """For one thread at a time. Other processes are kept out by the index file's lock."""

    def __init__(self, root: Root, pool: Callable[[], "Pool"], watch: bool) -> None:
        self.file = IndexFile(project_state(root.path))
        self.watcher = Watcher(root.path) if watch else None
        self.discovery = Discovery(root, self.watcher)
        self.last_update = Summary()
        # Is given the graph, and the path and old hash of each file that is to be parsed again.
        self.before_replacing: Callable[[apsw.Connection, str, int], None] | None = None
        self.questions = Mailbox()  # any thread may post one
        self._root = root
        self._folder = self.file.path.parent
        self._pool = pool
        self._pending: set[str] | None = None  # None: any file may have changed
        self._file_state: FileState = ()
        self._root_identity = 0
        self._retry_at = float("inf")
        self._may_adopt = True  # at first, but not for a rebuild

    def is_fresh(self) -> bool:
        """Whether the graph is known to be up to date, without listing anything."""
        self._drain()
        if time.time() >= self._retry_at:
            return False
        return self._pending == set() and self._file_state == self.file.state()

    def invalidate(self) -> None:
        self._file_state = ()

    def update(self, report: Report) -> None:
        with naming_disk_trouble(self._folder, "write the index"), self.file.locked(report):
            try:
                self._update(report)
            except DAMAGE:
                self.file.discard("it was damaged")
                self._update(report)
            self._file_state = self.file.state()

    def discard(self, reason: str | None, report: Report, identity: int | None = None) -> None:
        """Drop the graph. With `identity`, only if nobody has replaced that file already."""
        with naming_disk_trouble(self._folder, "write the index"), self.file.locked(report):
            if identity in (None, self.file.state()[0]):
                self.file.discard(reason)
            self._pending, self._may_adopt = None, False

    def close(self) -> None:
        if self.watcher:
            self.watcher.close()
        self.file.close()

    def _drain(self) -> None:
        changed = self.watcher.drain() if self.watcher else None
        try:
            identity = self._root.stat("").st_ino
        except OSError:
            identity = 0
        # No event tells that a folder above the root was renamed.
        if changed is None or self._pending is None or identity != self._root_identity:
            self._pending, self._root_identity = None, identity
        elif changed:
            self._pending |= changed
            if len(self._pending) > _MAX_PENDING:
                self._pending = None

    def _update(self, report: Report) -> None:
        started = time.perf_counter()
        self._drain()
        # Should anything below fail, the next update starts from a full listing.
        pending, self._pending = self._pending, None
        previous = self.file.connection
        self._adopt()
        connection = self.file.writer(report, self._create)
        complete, retries = is_complete(connection), Retries(connection)
        again = retries.due()
        if pending is None or connection is not previous or not complete:
            report(Progress("listing"))
            listing = self.discovery.list_all()
        else:
            listing = self.discovery.list_changed(pending | again)
        changes = compare(listing, connection, again)
        del listing
        checkout = self._settle_by_git(connection, changes)
        if changes.size or not complete or is_outdated(connection, self._folder):
            # Importing the parsers' side and the linker would double a run that changes nothing.
            from codekeep.indexing.pipeline import Pipeline

            with self.file.writing():
                pipeline = Pipeline(self._root, connection, self._pool, report, retries, complete)
                pipeline.storing.before_replacing = self.before_replacing
                relist = partial(self._all_changes, connection, retries)
                pipeline.apply(changes, self.watcher is not None, self.questions, relist)
            stored, removed = pipeline.storing, len(changes.removed)
            if stored.changed or removed:
                seconds = time.perf_counter() - started
                self.last_update = Summary(stored.changed, removed, stored.reused, seconds)
        if checkout:
            checkout.note(connection)
        self._pending, self._retry_at = set(), retries.next_due()

    def _settle_by_git(self, connection: apsw.Connection, changes: Changes) -> "NewCheckout | None":
        """Where many files are suspect, take out those that git vouches for."""
        if len(changes.suspects) < _WORTH_ASKING_GIT:
            return None
        from codekeep.indexing.new_checkout import NewCheckout

        checkout = NewCheckout(self._root.path, self.file.path)
        if unchanged := checkout.unchanged(changes):
            with self.file.writing():
                restamp_all(connection, unchanged)
            for path in unchanged:
                del changes.suspects[path], changes.known[path]
        return checkout

    def _all_changes(self, connection: apsw.Connection, retries: Retries) -> Changes:
        return compare(self.discovery.list_all(), connection, retries.due())

    def _adopt(self) -> None:
        if self._may_adopt and not self.file.path.exists():
            launcher.preload("worker")
            from codekeep.indexing.adoption import adopt

            adopt(self._root, self.file)
        self._may_adopt = False

    def _create(self, connection: apsw.Connection) -> None:
        from codekeep.indexing.update import Update

        known_projects.register(self._root.path)
        Update.create(connection, storable(self._root.path.name))
