"""Finds the files whose linking looked up a key, without reading every file's keys.

An inverted index would cost a first index more than all its edges. Instead each block of files gets
a summary, the sorted union of its keys, when it is first needed. Neighbours share most of theirs.
"""

from array import array
from bisect import bisect_left

import apsw

from codekeep.store.sql import json_list, statement

_BLOCK_BITS = 6
_KEYS_OF_BLOCK = statement(
    "SELECT file, keys FROM lookups WHERE file >= ?1 << {bits} AND file < ?1 + 1 << {bits}",
    bits=_BLOCK_BITS,
)
_ADD_GROUP = """INSERT INTO key_groups SELECT ?1, ?2
    WHERE NOT EXISTS (SELECT 1 FROM key_groups WHERE key = ?1 AND keys = ?2)"""
_FORGET_GROUPS = "DELETE FROM key_groups WHERE rowid IN (SELECT value FROM json_each(?))"
# A binary search costs as much as passing over this many keys.
_SEARCH_COST = 20
_SUMMARIES_AT_ONCE = 4


class Dependents:
    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection
        self._execute = connection.execute

    def record(self, file: int, keys: bytes) -> None:
        self._execute("INSERT INTO lookups VALUES(?, ?)", (file, keys))
        self._execute("DELETE FROM lookup_summaries WHERE block = ?", (file >> _BLOCK_BITS,))

    def record_groups(self, groups: list[tuple[int, bytes]]) -> None:
        for group in groups:
            self._execute(_ADD_GROUP, group)

    def forget_groups(self, keys: set[int]) -> None:
        """Once their holders wait to be linked, which makes those groups again that still hold."""
        self._execute(_FORGET_GROUPS, (json_list(_groups_with(self._connection, keys)),))

    def holding(self, *key_sets: set[int]) -> list[set[int]]:
        """For each set of keys, the files that looked one of them up."""
        key_sets = tuple([_with_groups(self._connection, keys) for keys in key_sets])
        found: list[set[int]] = [set() for _ in key_sets]
        wanted = set().union(*key_sets)
        for block in self._blocks_with(wanted) if wanted else ():
            for file, packed in self._execute(_KEYS_OF_BLOCK, (block,)):
                for files, some in zip(found, key_sets, strict=True):
                    if some and not some.isdisjoint(memoryview(packed).cast("I")):
                        files.add(file)
        return found

    def _blocks_with(self, wanted: set[int]) -> list[int]:
        last = self._execute("SELECT coalesce(max(file), 0) FROM lookups").get >> _BLOCK_BITS
        missing = set(range(last + 1))
        blocks = []
        for block, summary in self._execute("SELECT block, keys FROM lookup_summaries"):
            missing.discard(block)
            if _holds_any(summary, wanted):
                blocks.append(block)
        # A summary costs four passes over its block, so each update makes only some of them.
        now = sorted(missing)[: _SUMMARIES_AT_ONCE + last // 8]
        blocks += missing.difference(now)
        return blocks + [block for block in now if _holds_any(self._summarize(block), wanted)]

    def _summarize(self, block: int) -> bytes:
        packed = b"".join(keys for _, keys in self._execute(_KEYS_OF_BLOCK, (block,)))
        summary = array("I", sorted(set(memoryview(packed).cast("I")))).tobytes()
        self._execute("INSERT INTO lookup_summaries VALUES(?, ?)", (block, summary))
        return summary


def files_holding(connection: apsw.Connection, keys: set[int]) -> set[int]:
    """`Dependents.holding` for a reader, which can write no summary and so reads every key."""
    keys = _with_groups(connection, keys)
    rows = connection.execute("SELECT file, keys FROM lookups")
    return {file for file, packed in rows if not keys.isdisjoint(memoryview(packed).cast("I"))}


def _groups_with(connection: apsw.Connection, keys: set[int]) -> dict[int, int]:
    """The key of each group that holds one of these, or a group that does, by its row."""
    found: dict[int, int] = {}
    while keys:
        rows = connection.execute("SELECT rowid, key, keys FROM key_groups")
        new = {row: key for row, key, held in rows if row not in found and _holds_any(held, keys)}
        found |= new
        keys = set(new.values())
    return found


def _with_groups(connection: apsw.Connection, keys: set[int]) -> set[int]:
    return keys.union(_groups_with(connection, keys).values())


def _holds_any(summary: bytes, wanted: set[int]) -> bool:
    keys = memoryview(summary).cast("I")
    if len(wanted) * _SEARCH_COST >= len(keys):
        return not wanted.isdisjoint(keys)
    last = len(keys) - 1
    return any(keys[bisect_left(keys, key, 0, last)] == key for key in wanted)
