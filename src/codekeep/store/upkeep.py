"""What every update asks and notes, even one that finds nothing to do. It is cheap to import."""

from collections.abc import Iterator
from typing import NamedTuple

import apsw

from codekeep.model.hashes import name_key
from codekeep.store.ids import folder_id

_STAMPS = "SELECT path, stamp, hash, skipped FROM files"
# "0" is the character after the slash.
_STAMPS_AT = """SELECT path, stamp, hash, skipped FROM files
    WHERE path = ?1 OR path >= ?1 || '/' AND path < ?1 || '0'"""
_EXTRACTED = """SELECT plain, file FROM files LEFT JOIN facts ON file = id
    WHERE path = ? AND hash = ? AND skipped IS NULL"""
_GET = "SELECT value FROM meta WHERE key = ?"
_SET = "INSERT OR REPLACE INTO meta VALUES(?, ?)"


class Extracted(NamedTuple):
    plain: int
    file: int | None  # if it has facts


class Failure(NamedTuple):
    times: int
    retry_at: float


def is_complete(connection: apsw.Connection) -> bool:
    """False from the first batch of a long update until its last."""
    return bool(connection.execute(_GET, ("complete",)).get)


def has_files(connection: apsw.Connection) -> bool:
    return connection.execute("SELECT 1 FROM files LIMIT 1").get is not None


def mark_complete(connection: apsw.Connection, complete: bool) -> None:
    connection.execute(_SET, ("complete", complete))


def overlay_version(connection: apsw.Connection) -> str:
    """Of the observations that were last laid over the graph."""
    return connection.execute(_GET, ("overlay",)).get or ""


def set_overlay_version(connection: apsw.Connection, version: str) -> None:
    connection.execute(_SET, ("overlay", version))


def rename_project(connection: apsw.Connection, name: str) -> None:
    sql = "UPDATE nodes SET name = ?, name_key = ? WHERE id = ?"
    connection.execute(sql, (name, name_key(name), folder_id("")))


def stamps_at(
    connection: apsw.Connection, path: str
) -> Iterator[tuple[str, bytes, int | None, str | None]]:
    """The path, stamp, hash and reason for being left out, of each file at or below a path.

    The rows are bare, because a run that changes nothing does little else than read them.
    """
    return connection.execute(_STAMPS_AT, (path,)) if path else connection.execute(_STAMPS)


def restamp(connection: apsw.Connection, path: str, stamp: bytes) -> None:
    connection.execute("UPDATE files SET stamp = ? WHERE path = ?", (stamp, path))


def restamp_all(connection: apsw.Connection, stamps: dict[str, bytes]) -> None:
    with connection:
        connection.executemany("UPDATE files SET stamp = ?2 WHERE path = ?1", stamps.items())


def extracted(connection: apsw.Connection, path: str, content_hash: int) -> Extracted | None:
    """What a graph holds of a file with just these bytes."""
    row = connection.execute(_EXTRACTED, (path, content_hash)).get
    return Extracted(*row) if row else None


def failures(connection: apsw.Connection) -> dict[str, Failure]:
    rows = connection.execute("SELECT path, times, retry_at FROM failures")
    return {path: Failure(*failure) for path, *failure in rows}


def put_failure(connection: apsw.Connection, path: str, failure: Failure) -> None:
    connection.execute("INSERT OR REPLACE INTO failures VALUES(?, ?, ?)", (path, *failure))


def remove_failure(connection: apsw.Connection, path: str) -> None:
    connection.execute("DELETE FROM failures WHERE path = ?", (path,))


def outdate(connection: apsw.Connection, path: str) -> None:
    """Have a file parsed again, by a later update if this one is stopped."""
    connection.execute("UPDATE files SET stamp = x'', hash = 0 WHERE path = ?", (path,))
