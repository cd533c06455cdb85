"""Lists of a graph's files."""

from collections.abc import Iterable
from itertools import starmap
from typing import NamedTuple

from msgspec import Struct

from codekeep.store.graph import FileRecord, Graph
from codekeep.store.sql import json_list, statement

_PARSED = """SELECT id, path, size, is_test, language FROM files
    WHERE language IS NOT NULL AND skipped IS NULL ORDER BY path"""
# "0" is the character after "/".
_PARSED_BELOW = """SELECT id, path, size, is_test, language FROM files
    WHERE language IS NOT NULL AND skipped IS NULL AND path > ?1 || '/' AND path < ?1 || '0'
    ORDER BY path"""
_IDS_BELOW = "SELECT path, id FROM files WHERE path > ?1 || '/' AND path < ?1 || '0'"
# Secret, unreadable and oversized files have no hash. Minified ones are still text.
_TEXTS = """SELECT path, size, hash, id, plain FROM files
    WHERE hash NOT NULL AND skipped IS NOT 'binary'
        AND (?1 IS NULL OR id IN (SELECT value FROM json_each(?1)))"""
_WITH_IDS = statement("""SELECT {FILE_COLUMNS} FROM files
    WHERE id IN (SELECT value FROM json_each(?)) ORDER BY path""")
_OF_SIZE = statement("SELECT {FILE_COLUMNS} FROM files WHERE size = ? LIMIT ?")


class ParsedFile(Struct, frozen=True, gc=False):
    id: int
    path: str
    size: int
    is_test: int
    language: str


class TextFile(Struct, frozen=True, gc=False):
    path: str
    size: int
    hash: int
    id: int
    plain: int


class StampedFile(NamedTuple):
    path: str
    stamp: bytes
    hash: int | None


def parsed_files(graph: Graph, folder: str = "") -> list[ParsedFile]:
    """Of the project, or below a folder, by path."""
    execute = graph.connection.execute
    rows = execute(_PARSED_BELOW, (folder,)) if folder else execute(_PARSED)
    return list(starmap(ParsedFile, rows))


def text_files(graph: Graph, among: list[int] | None) -> list[TextFile]:
    """Those whose text may be searched, by path."""
    rows = graph.connection.execute(_TEXTS, (None if among is None else json_list(among),))
    return list(starmap(TextFile, sorted(rows)))


def stamped_files(graph: Graph) -> list[StampedFile]:
    rows = graph.connection.execute("SELECT path, stamp, hash FROM files")
    return list(starmap(StampedFile, rows))


def files_with_ids(graph: Graph, ids: Iterable[int]) -> list[FileRecord]:
    """By path."""
    return list(starmap(FileRecord, graph.connection.execute(_WITH_IDS, (json_list(ids),))))


def files_of_size(graph: Graph, size: int | str | None, limit: int) -> list[FileRecord]:
    return list(starmap(FileRecord, graph.connection.execute(_OF_SIZE, (size, limit))))


def ids_by_path(graph: Graph, folder: str = "") -> dict[str, int]:
    """Of every file of the project, or below a folder."""
    execute = graph.connection.execute
    return dict(execute(_IDS_BELOW, (folder,)) if folder else execute("SELECT path, id FROM files"))


def ids_of_test_files(graph: Graph) -> set[int]:
    return {id for (id,) in graph.connection.execute("SELECT id FROM files WHERE is_test")}


def ids_of_skipped_files(graph: Graph) -> set[int]:
    """Their words are not indexed, though some are text."""
    return {id for (id,) in graph.connection.execute("SELECT id FROM files WHERE skipped NOT NULL")}


def file_count(graph: Graph) -> int:
    count: int = graph.connection.execute("SELECT count(*) FROM files").get
    return count


def last_file_id(graph: Graph) -> int:
    last: int = graph.connection.execute("SELECT coalesce(max(id), 0) FROM files").get
    return last


def contents_digest(graph: Graph) -> str:
    """Changes when a file is added, removed, renamed or saved with other bytes."""
    sql = "SELECT count(*), sum(hash % 1000003 * (id % 1009 + length(path))) FROM files"
    return "-".join(map(str, graph.connection.execute(sql).get))
