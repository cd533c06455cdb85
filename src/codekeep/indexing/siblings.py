"""Facts that a repository's other worktrees have already extracted.

Extraction is a pure function of a path and its bytes, so the same two give the same facts.
"""

from contextlib import suppress
from pathlib import Path

import apsw
import msgspec
import zstandard

from codekeep.indexing import known_projects
from codekeep.indexing.index_file import IndexFile
from codekeep.store.lookup import Lookup
from codekeep.store.packed_facts import pack
from codekeep.store.upkeep import extracted
from codekeep.workers.pool import Parsed
from codekeep.workers.validation import decode_facts

_MAX_SIBLINGS = 4
_UNREADABLE = (apsw.Error, zstandard.ZstdError, msgspec.DecodeError, ValueError, LookupError)


class Siblings:
    """A sibling that is busy, damaged or gone is only a lost short cut."""

    def __init__(self, root: Path | None) -> None:
        self._lookups: dict[apsw.Connection, Lookup] = {}
        for folder in known_projects.siblings(root) if root else ():
            file = IndexFile(folder)
            with suppress(OSError, apsw.Error):
                if len(self._lookups) < _MAX_SIBLINGS and file.is_sealed():
                    connection = file.reader()
                    self._lookups[connection] = Lookup(connection)

    def find(self, path: str, content_hash: int) -> Parsed | None:
        for connection, lookup in self._lookups.items():
            # One snapshot, so that the facts and the nodes are those of this hash.
            with suppress(*_UNREADABLE), connection:
                if found := extracted(connection, path, content_hash):
                    whole = pack(lookup.whole_facts(found.file)) if found.file else None
                    return Parsed(path, decode_facts(whole) if whole else None, bool(found.plain))
        return None

    def close(self) -> None:
        for connection in self._lookups:
            connection.close(True)
