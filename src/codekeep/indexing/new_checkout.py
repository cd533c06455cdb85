"""Tells, without reading them, which files of a new checkout are those that the graph has read.

In CI every file has a new stamp. Git's index says which blob a file of some stamp holds, so if that
was noted of the old stamps, the same blob and size mean the same bytes. A note is true for good,
whatever becomes of the graph.
"""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

import apsw
import msgspec

from codekeep.git.repository import enclosing_repository
from codekeep.guard.paths import read_named_file
from codekeep.guard.state import write_atomic
from codekeep.indexing.changes import Changes
from codekeep.indexing.index_file import BLOBS_ENDING
from codekeep.indexing.stamps import digest
from codekeep.store.upkeep import stamps_at

_Blobs = dict[bytes, tuple[int, bytes]]  # by stamp: the file's size and blob


class NewCheckout:
    def __init__(self, root: Path, graph: Path) -> None:
        self._root = root
        self._notes = f"{graph}{BLOBS_ENDING}"

    def unchanged(self, changes: Changes) -> dict[str, bytes]:
        """Those of the suspects, with their new stamps."""
        before = self._noted() if changes.known else {}
        same = {}
        for path, known in changes.known.items() if before else ():
            stamp = changes.suspects[path]
            if known.hash is not None and (blob := before.get(known.stamp)):
                if stamp != known.stamp and blob == self._blobs.get(stamp):
                    same[path] = stamp
        return same

    def note(self, connection: apsw.Connection) -> None:
        """Only of files that were read: a blob's id would let a short secret be guessed."""
        if blobs := self._blobs:
            read = (stamp for _, stamp, hash_, _ in stamps_at(connection, "") if hash_ is not None)
            noted = {stamp: blobs[stamp] for stamp in read if stamp in blobs}
            with suppress(OSError):
                write_atomic(self._notes, msgspec.msgpack.encode(noted))

    def _noted(self) -> _Blobs:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.msgpack.decode(read_named_file(self._notes, 1 << 30), type=_Blobs)
        return {}

    @cached_property
    def _blobs(self) -> _Blobs:
        repository = enclosing_repository(self._root)
        return {
            digest(size, modified, changed, inode): (size, blob)
            for size, modified, changed, inode, blob in (repository.hashed() if repository else ())
        }
