"""What differs between the files on disk and the files in the graph."""

from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

import apsw

from codekeep.indexing.discovery import Listing
from codekeep.indexing.stamps import UNSETTLED
from codekeep.store.upkeep import stamps_at


class Known(NamedTuple):
    """What the graph holds about a file."""

    stamp: bytes
    hash: int | None
    skipped: str | None


class Changes(NamedTuple):
    removed: list[str]
    left_out: dict[str, str]  # newly, or for a new reason
    suspects: dict[str, bytes]  # files that must be read to tell, with their stamps
    known: dict[str, Known]  # of the suspects that are not new
    listed_at: float  # whatever was saved before this is among them

    @property
    def size(self) -> int:
        return len(self.removed) + len(self.left_out) + len(self.suspects)


def compare(listing: Listing, connection: apsw.Connection, again: Collection[str]) -> Changes:
    """The files in `again` are to be parsed, whether or not they have changed."""
    changes = Changes([], dict(listing.left_out), dict(listing.files), {}, listing.begun_at)
    # The watcher's word that a file was written outranks an unchanged stamp.
    reported = set(listing.covers)
    stored = chain.from_iterable(stamps_at(connection, path) for path in listing.covers)
    for path, stamp, hash_, skipped in stored:
        current = listing.files.get(path)
        if current is None:
            if path not in listing.left_out:
                changes.removed.append(path)
            elif listing.left_out[path] == skipped:
                del changes.left_out[path]
        elif path in again:
            continue
        elif current == stamp and stamp != UNSETTLED and path not in reported:
            del changes.suspects[path]
        else:
            changes.known[path] = Known(stamp, hash_, skipped)
    return changes
