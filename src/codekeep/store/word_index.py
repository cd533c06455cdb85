"""Which files hold a term. `text/file_terms.py` says what the terms of a file are."""

import json
from collections.abc import Sequence

import apsw

from codekeep.store.graph import Graph
from codekeep.store.sql import json_list

# FTS5 writes a segment whenever another statement runs or an id is out of order, so terms wait.
_BATCH_BYTES = 4 << 20
_HOLDERS_OF_EACH = """SELECT json_group_array(
    json((SELECT json_group_array(rowid) FROM file_words WHERE file_words MATCH j.value))
) FROM json_each(?) j"""
_HOLDERS = "SELECT json_group_array(rowid) FROM file_words WHERE file_words MATCH ?"


class WordWriter:
    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection
        self._waiting: dict[int, bytes] = {}
        self._size = 0

    def put(self, file: int, terms: bytes) -> None:
        self._waiting[file] = terms
        self._size += len(terms)
        if self._size > _BATCH_BYTES:
            self.flush()

    def remove(self, file: int) -> None:
        self._waiting.pop(file, None)
        self._connection.execute("DELETE FROM file_words WHERE rowid = ?", (file,))

    def flush(self) -> None:
        """Call it before each commit."""
        sql = "INSERT INTO file_words(rowid, terms) VALUES(?, ?)"
        self._connection.executemany(sql, sorted(self._waiting.items()))
        self._waiting.clear()
        self._size = 0


def holders_of_each(graph: Graph, terms: Sequence[bytes]) -> list[list[int]]:
    """For each term of a stem, the files that have it."""
    quoted = json_list(f'"{term.decode()}"' for term in terms)
    files: list[list[int]] = json.loads(graph.connection.execute(_HOLDERS_OF_EACH, (quoted,)).get)
    return files


def holders(graph: Graph, *choices: Sequence[bytes]) -> list[int]:
    """The files that have every term of any one of the choices."""
    match = b" OR ".join(b'("%b")' % b'" AND "'.join(terms) for terms in choices)
    return _matching(graph, match)


def holders_of_starts(graph: Graph, *needs: Sequence[bytes]) -> list[int]:
    """The files that have, for every need, a term with one of its starts."""
    match = b" AND ".join(b'("%b"*)' % b'"* OR "'.join(starts) for starts in needs)
    return _matching(graph, match)


def _matching(graph: Graph, match: bytes) -> list[int]:
    files: list[int] = json.loads(graph.connection.execute(_HOLDERS, (match,)).get)
    return files
