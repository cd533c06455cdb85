"""A project's graph on disk: who may write it, and whether it can be trusted.

Every update ends by recording the file's state in a seal beside it. A file that differs from its
seal was changed by something else and is rebuilt, even where SQLite would notice nothing. A seal
that was left open means a writer died, and then SQLite's own check decides. A file that was copied
or restored is kept if it has the bytes that its last writer left (`fingerprint.py`).

Some systems do not delete a file that a process has open. So a new graph never waits for the old
one to go: it takes the next generation's name, and the old file is deleted once it is free.
"""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import apsw

from codekeep import __version__
from codekeep.guard.database import connect
from codekeep.guard.paths import read_named_file
from codekeep.guard.state import lock, open_private, private_folder, write_atomic
from codekeep.indexing import fingerprint
from codekeep.indexing.build_key import build_key
from codekeep.indexing.progress import Progress, Report
from codekeep.store.upkeep import is_complete

# Each build has a file of its own, so that an old server and a new one do not take turns
# rebuilding the same one.
INDEX_NAME = f"graph-{__version__}-{build_key()}.db"
# Of other builds' graphs, only so many can well be in use beside this one.
_OTHER_BUILDS_KEPT = 2
_LOCK_NAME = "graph.lock"
# It holds the number of the generation in use, and is missing while that is 0.
_GENERATION_NAME = f"{INDEX_NAME}-generation"
_GENERATION_DIGITS = 4
# The file goes first, so whoever still finds it has also opened its own log.
BLOBS_ENDING = "-blobs"
_ENDINGS = ("", "-wal", "-shm", "-journal", "-seal", "-draft", fingerprint.ENDING, BLOBS_ENDING)
_SEAL_BYTES = 128
_OPEN_SEAL = b"open".ljust(_SEAL_BYTES)
_LOCK_POLL_SECONDS = 0.005
_WRITER_CACHE_KB = 16_000
_READER_CACHE_KB = 8_000
_LOG_PAGES = 8_000

FileState = tuple[int, ...]


class IndexFile:
    """The methods that change anything must be called inside `locked`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._use(self._read_generation())
        self.identity: int | None = None  # of the file that the writer has open
        self.discarded: str | None = None  # why the last file was not kept
        self.connection: apsw.Connection | None = None
        self._has_written = False

    def state(self) -> FileState:
        """Changes with every write, by any process. It starts with the file's identity."""
        try:
            file = os.stat(self._name)
        except OSError:
            return (0,)
        state = (file.st_ino, file.st_size, *_times(file))
        # SQLite sets the log's owner whenever it opens it, so its change time tells nothing.
        try:
            log = os.stat(self._log)
        except OSError:
            return state
        return (*state, log.st_size, *_times(log)[:1]) if log.st_size else state

    @contextmanager
    def locked(self, report: Report) -> Iterator[None]:
        """Wait for other processes. `report` may end the wait by raising."""
        private_folder(self.path.parent)
        while True:
            with lock(self.path.with_name(_LOCK_NAME), wait=False) as taken:
                if taken:
                    self._follow()
                    yield
                    return
            report(Progress("waiting"))
            time.sleep(_LOCK_POLL_SECONDS)

    def writer(self, report: Report, create: Callable[[apsw.Connection], None]) -> apsw.Connection:
        """A connection to a file that can be trusted. It is the same one while the file is."""
        seal, state, is_first = self._read_seal(), self.state(), self.connection is None
        if state[0] != self.identity:
            self._disconnect()
            self._remove_earlier()
        if state == (0,):
            self.discard(None)
        elif seal == _OPEN_SEAL:
            report(Progress("checking"))
            self._check()
        elif seal != _seal_of(state) and not (is_first and self.accept_copy()):
            self.discard("something other than codekeep had changed it")
        if self.path.exists():
            return self._connect()
        try:
            with self.writing():
                connection = self._connect()
                connection.execute("BEGIN")
                create(connection)
                connection.execute("COMMIT")
        except BaseException:
            self.discard(None)
            raise
        return connection

    def accept_copy(self) -> apsw.Connection | None:
        """Seal and open a file that has the bytes which some writer left."""
        if not self._has_log() and fingerprint.recorded(self.path):
            with suppress(apsw.CorruptError, apsw.NotADBError, apsw.SQLError):
                if fingerprint.matches(self._connect(), self.path):
                    self._write_seal(_seal_of(self.state()))
                    return self.connection
        return None

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._write_seal(_OPEN_SEAL)
        self._has_written = True
        try:
            yield
        finally:
            if self.connection is not None and self.connection.in_transaction:
                self.connection.execute("ROLLBACK")
            self._write_seal(_seal_of(self.state()))

    def checkpoint(self) -> None:
        """Fold the log into the file, as far as readers allow. Call it inside `writing`."""
        connection = self._connect()
        connection.set_busy_timeout(0)
        try:
            with suppress(apsw.BusyError):
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        finally:
            connection.set_busy_timeout(60_000)

    def discard(self, reason: str | None) -> None:
        self._disconnect()
        self.discarded = reason or self.discarded
        self._seal.unlink(missing_ok=True)  # Should the file have to stay, it is never trusted.
        held = [each for each in range(self._generation + 1) if not _remove(self._files(each))]
        later = count(max(held, default=-1) + 1)
        free = next(each for each in later if _remove(self._files(each)))
        if free:
            write_atomic(self._folder / _GENERATION_NAME, b"%d" % free)
        else:
            (self._folder / _GENERATION_NAME).unlink(missing_ok=True)
        self._use(free)

    def reader(self) -> apsw.Connection:
        """Needs no lock. Raises an apsw.Error if there is no usable file."""
        connection = connect(self.path, read_only=True)
        connection.pragma("cache_size", -_READER_CACHE_KB)
        is_complete(connection)  # It fails on a file that has no tables yet.
        return connection

    def is_sealed(self) -> bool:
        return self._read_seal() == _seal_of(self.state())

    def close(self) -> None:
        """Takes the lock itself, if it is free, to leave one tidy file."""
        if self._has_written and self.connection is not None:
            with (
                suppress(OSError, apsw.Error),
                lock(self.path.with_name(_LOCK_NAME), wait=False) as taken,
            ):
                if taken and self.is_sealed() and self.state()[0] == self.identity:
                    with self.writing():
                        self.checkpoint()
                    if not self._has_log():
                        fingerprint.record(self.connection, self.path)
        self._disconnect()

    def _has_log(self) -> bool:
        return os.path.exists(self._log) and os.path.getsize(self._log) > 0

    def _use(self, generation: int) -> None:
        self._generation = generation
        self.path = self._files(generation)[0]
        self._name, self._log = str(self.path), f"{self.path}-wal"
        self._seal, self.draft = Path(f"{self.path}-seal"), Path(f"{self.path}-draft")

    def _follow(self) -> None:
        """Another process may have moved on to another generation."""
        if (generation := self._read_generation()) != self._generation:
            self._disconnect()
            self._use(generation)

    def _read_generation(self) -> int:
        with suppress(OSError, ValueError):
            return abs(int(read_named_file(self._folder / _GENERATION_NAME, _GENERATION_DIGITS)))
        return 0

    def _files(self, generation: int) -> list[Path]:
        name = f"{INDEX_NAME}.{generation}" if generation else INDEX_NAME
        return [self._folder / (name + ending) for ending in _ENDINGS]

    def _remove_earlier(self) -> None:
        for generation in range(self._generation):
            _remove(self._files(generation))

    def _connect(self) -> apsw.Connection:
        if self.connection is None:
            connection = connect(self.path)
            try:
                _prepare_writer(connection)
            except BaseException:
                connection.close(True)  # A file that is open might not be deleted.
                raise
            self.connection, self.identity = connection, self.state()[0]
        return self.connection

    def _disconnect(self) -> None:
        if self.connection is not None:
            self.connection.close(True)
        self.connection = self.identity = None

    def _check(self) -> None:
        """Seal the file that a dead writer has left, or discard it."""
        try:
            connection = self._connect()
            if not connection.execute("SELECT count(*) FROM sqlite_schema").get:
                return self.discard(None)  # It died before its first commit.
            if connection.pragma("quick_check", 1) == "ok":
                return self._write_seal(_seal_of(self.state()))
        except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError):
            pass
        return self.discard("it was damaged")

    def _read_seal(self) -> bytes:
        descriptor = open_private(self._seal, os.O_RDONLY)
        try:
            return os.read(descriptor, _SEAL_BYTES)
        finally:
            os.close(descriptor)

    def _write_seal(self, seal: bytes) -> None:
        # In place and of one size, so that it can be written when the disk is full.
        descriptor = open_private(self._seal)
        try:
            os.write(descriptor, seal)
        finally:
            os.close(descriptor)


def has_graph(folder: Path) -> bool:
    """Of any build and generation."""
    return any(folder.glob("graph-*.db")) or any(folder.glob("graph-*.db.*[0-9]"))


def remove_graphs(folder: Path, unused_for: float = 0, keep_current: bool = False) -> None:
    """Delete the graphs in a project's state folder, unless an update is under way.

    With `unused_for`, the newest few that were written within so many seconds stay.
    """
    with suppress(OSError):
        builds: dict[str, list[Path]] = {}
        for name in sorted(os.listdir(folder)):
            if name.startswith("graph-") and not (keep_current and name.startswith(INDEX_NAME)):
                builds.setdefault(name.partition(".db")[0], []).append(folder / name)
        for build in _in_use(builds, unused_for) if unused_for else ():
            del builds[build]
        if builds:
            with lock(folder / _LOCK_NAME, wait=False) as taken:
                for files in builds.values() if taken else ():
                    _remove(files)


def _in_use(builds: dict[str, list[Path]], seconds: float) -> list[str]:
    written = {build: max(f.stat().st_mtime for f in files) for build, files in builds.items()}
    newest = sorted(written, key=written.__getitem__, reverse=True)[:_OTHER_BUILDS_KEPT]
    return [build for build in newest if time.time() - written[build] <= seconds]


def _prepare_writer(connection: apsw.Connection) -> None:
    # A checkpoint outside the lock would break the seal.
    connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
    connection.pragma("journal_mode", "wal")
    connection.pragma("synchronous", "normal")
    connection.pragma("cache_size", -_WRITER_CACHE_KB)
    connection.pragma("wal_autocheckpoint", _LOG_PAGES)
    connection.pragma("journal_size_limit", _LOG_PAGES * 4096)


def _remove(files: Iterable[Path]) -> bool:
    """Delete one graph's files in order. False if the system refuses, as for an open one."""
    try:
        for file in files:
            file.unlink(missing_ok=True)
    except PermissionError:
        return False
    return True


def _times(state: os.stat_result) -> tuple[int, ...]:
    """Of the last write and the last change. Windows sets them only once the file is closed."""
    return () if sys.platform == "win32" else (state.st_mtime_ns, state.st_ctime_ns)


def _seal_of(state: FileState) -> bytes:
    return " ".join(f"{number:x}" for number in state).encode().ljust(_SEAL_BYTES)
