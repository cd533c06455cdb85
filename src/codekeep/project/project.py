"""One project: its root, its state, and a graph that is fresh whenever it is read."""

import threading
import time
from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import apsw

from codekeep.errors import CodekeepError
from codekeep.guard.database import DAMAGE, connect
from codekeep.guard.paths import storable
from codekeep.guard.state import private_folder
from codekeep.host.deadline import check
from codekeep.indexing.early.mailbox import Answered, EarlyQuestion
from codekeep.indexing.indexer import Indexer, Summary
from codekeep.indexing.progress import Progress, Report
from codekeep.indexing.project_root import ProjectRoot
from codekeep.indexing.stand_in import find_stand_in
from codekeep.store.upkeep import is_complete

if TYPE_CHECKING:
    from codekeep.indexing.recent_parses import RecentParses
    from codekeep.store.graph import Graph
    from codekeep.workers.pool import Pool

T = TypeVar("T")

_POLL_SECONDS = 0.1
_CLOSING_SECONDS = 2.0
_READ_ATTEMPTS = 10


class Status(NamedTuple):
    """What the graph's tables do not tell."""

    freshness: str  # how changes are noticed, and why
    progress: Progress | None  # of the update that is under way
    last_update: Summary
    ignored: list[str]  # the uppermost paths that git's ignore rules leave out
    notes: list[str]


class _Job:
    """An update in the background, which any number of calls may wait for."""

    def __init__(self) -> None:
        self.finished = threading.Event()
        self.error: Exception | None = None


class _Reader(threading.local):
    graph: "Graph | None" = None
    identity: int | None = None  # of the file that `graph` reads


class Project:
    """Threads may share it. Making one writes nothing."""

    def __init__(self, root: ProjectRoot, pool: Callable[[], "Pool"], watch: bool = False) -> None:
        self.root = root
        self.name = storable(root.path.name or str(root.path))
        self.pool = pool
        self._indexer = Indexer(root, pool, watch)
        self._updating = threading.Lock()  # held by whoever uses the indexer
        self._queueing = threading.Lock()
        self._queued: _Job | None = None
        self._progress: Progress | None = None
        self._stopping = False
        self._reader = _Reader()
        self._recent_parses: RecentParses | None = None

    @property
    def index_path(self) -> Path:
        return self._indexer.file.path

    @property
    def state(self) -> Path:
        """The project's private folder. What others keep here outlives any rebuild."""
        return private_folder(self.index_path.parent)

    @property
    def stand_in(self) -> Path | None:
        """Where commands that could not write `state` have kept theirs, if any has."""
        return find_stand_in(self.root.path)

    @property
    def graph(self) -> "Graph":
        """This thread's view. It is fresh and consistent only inside `read`."""
        reader = self._reader
        if reader.graph is not None and reader.graph.connection.in_transaction:
            return reader.graph
        if (
            reader.graph is None
            or reader.identity is None
            or reader.identity != self._indexer.file.identity
            # A query that was left half read would pin its old snapshot.
            or reader.graph.connection.txn_state() != apsw.SQLITE_TXN_NONE
        ):
            reader.graph, reader.identity = self._open_graph()
        return reader.graph

    def recent_parses(self) -> "RecentParses":
        """From the first call on, updates keep there the facts that they replace."""
        from codekeep.indexing.recent_parses import RecentParses

        if self._recent_parses is None:
            self._recent_parses = RecentParses(self.pool)
            self._indexer.before_replacing = self._recent_parses.keep_from
        return self._recent_parses

    def read(
        self,
        question: Callable[[], T],
        wait: float | None = None,
        report: Report | None = None,
        about: str = "",
    ) -> tuple[T, Progress | None]:
        """Refresh, then ask within one snapshot. With a `Progress`, the answer is partial.

        A question that is only `about` one symbol's direct uses may not need a whole first index.
        """
        for _ in range(_READ_ATTEMPTS):
            with self._posted(question, about, wait is None) as early_answers:
                progress = self.refresh(wait, report, early_answers)
            if early_answers:
                return early_answers[0], None
            identity = self._indexer.file.identity
            try:
                with self.graph.connection as connection:
                    # Another process may have begun a rebuild since the refresh.
                    if progress or is_complete(connection):
                        return question(), progress
            except DAMAGE:
                with self._exclusively():
                    self._indexer.discard("it was damaged", _ignore, identity)
        raise CodekeepError(
            f"Cannot read the index {self.index_path}. Check the disk, then ask again."
        )

    def is_fresh(self) -> bool:
        """Whether `refresh` has nothing to do. It takes microseconds, and never blocks."""
        if not self._updating.acquire(blocking=False):
            return False
        try:
            return self._indexer.is_fresh()
        finally:
            self._updating.release()

    def refresh(
        self, wait: float | None = None, report: Report | None = None, early_answers: Sized = ()
    ) -> Progress | None:
        """Take in every change made before this call, and return None.

        If that takes over `wait` seconds, return how far it is, and go on in the background.
        The wait also ends once there is one of `early_answers`.
        """
        if self.is_fresh():
            return None
        if wait is None:
            with self._updating:
                self._update(report or _ignore)
            return None
        job = self._enqueue()
        end = time.monotonic() + wait
        while not job.finished.wait(max(0, min(_POLL_SECONDS, end - time.monotonic()))):
            check()
            progress = self._progress or Progress("listing")
            if early_answers or time.monotonic() >= end:
                return progress
            if report:
                report(progress)
        if job.error:
            raise job.error
        return None

    def start(self) -> None:
        """Refresh in the background. A failure shows at the next `refresh`, which tries again."""
        self._enqueue()

    def invalidate(self) -> None:
        """Make the next `refresh` look again, after a file of `overlay` was written."""
        with self._exclusively():
            self._indexer.invalidate()

    def status(self) -> Status:
        indexer = self._indexer
        watcher = indexer.watcher
        notes = indexer.discovery.notes()
        if indexer.file.discarded:
            notes.append(f"The index was rebuilt, because {indexer.file.discarded}.")
        freshness = "file states are compared at each call"
        if watcher and watcher.failure:
            freshness += f", because {watcher.failure}"
        elif watcher:
            freshness = "files are watched"
            if watcher.overflows:
                freshness += f"; their states were compared after {watcher.overflows} overflow(s)"
        ignored = indexer.discovery.ignored()
        return Status(freshness, self._progress, indexer.last_update, ignored, notes)

    def delete(self) -> None:
        """Remove the graph, and nothing else. The next `refresh` builds it anew."""
        with self._exclusively():
            self._reader = _Reader()  # Its connections close, so that the file is free.
            self._indexer.discard(None, lambda _: check())

    def close(self) -> None:
        """Stop any update at its next step. Its finished batches are kept."""
        self._stopping = True
        self._reader = _Reader()
        if self._updating.acquire(timeout=_CLOSING_SECONDS):
            try:
                self._indexer.close()
            finally:
                self._updating.release()

    @contextmanager
    def _posted(
        self, question: Callable[[], T], about: str, ends_update: bool
    ) -> Iterator[list[T]]:
        """Offer a question to the update. Yields the list that its answer would be put in."""
        if not about:
            yield []
            return
        early = EarlyQuestion(about, partial(self._ask_of, question), ends_update)
        self._indexer.questions.append(early)
        try:
            yield early.answers
        finally:
            with suppress(ValueError):
                self._indexer.questions.remove(early)

    def _ask_of(self, question: Callable[[], T], connection: apsw.Connection) -> T:
        """`connection` is inside a transaction, so `graph` gives it out."""
        from codekeep.store.graph import Graph

        self._reader.graph = Graph(connection)
        try:
            return question()
        finally:
            self._reader.graph = None

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        while not self._updating.acquire(timeout=_POLL_SECONDS):
            check()
        try:
            yield
        finally:
            self._updating.release()

    def _enqueue(self) -> _Job:
        """A job that has not begun, since one that has may miss the caller's changes."""
        with self._queueing:
            if self._queued is None:
                self._queued = _Job()
                threading.Thread(target=self._run, args=(self._queued,), daemon=True).start()
            return self._queued

    def _run(self, job: _Job) -> None:
        try:
            with self._updating:
                with self._queueing:
                    self._queued = None
                self._update(_ignore)
        except Exception as error:
            job.error = error
        finally:
            job.finished.set()

    def _update(self, report: Report) -> None:
        def step(progress: Progress) -> None:
            if self._stopping:
                raise CodekeepError("Indexing was stopped, because codekeep is closing.")
            self._progress = progress
            report(progress)

        try:
            if not self._indexer.is_fresh():
                with suppress(Answered):
                    self._indexer.update(step)
        finally:
            self._progress = None

    def _open_graph(self) -> tuple["Graph", int | None]:
        from codekeep.store.graph import Graph

        file = self._indexer.file
        identity = file.state()[0]
        try:
            connection = file.reader()
            if file.state()[0] == identity:
                return Graph(connection), identity
        except (apsw.CantOpenError, apsw.SQLError, apsw.IOError, *DAMAGE) as error:
            if isinstance(error, DAMAGE) and identity == file.identity:
                raise
        # Nothing is indexed yet, so a partial answer is an empty one.
        from codekeep.indexing.update import Update

        connection = connect(None)
        Update.create(connection, self.name)
        return Graph(connection), None


def _ignore(progress: Progress) -> None:
    """A report that nobody reads."""
