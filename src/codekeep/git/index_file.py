"""The paths that git tracks, read from its index (gitformat-index(5), versions 2 to 4).

Only names are decoded, which is many times faster than a general reader on a large repository.
"""

import os
import struct
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from codekeep.git.varints import offset_varint

# An entry begins with its file's two times, inode, mode and size. Its blob follows.
STATE = struct.Struct(">IIII4xII8xI")
_STAT_BYTES = STATE.size
_EXTENDED = 0x40


class Index(NamedTuple):
    paths: list[bytes]
    heads: list[bytes]  # each entry's state, blob and flags, if they were asked for
    extensions: dict[bytes, bytes]


class Tracked:
    """The tracked paths of one work tree."""

    def __init__(self, paths: list[bytes], fold: Callable[[bytes], bytes] | None) -> None:
        self._fold = fold
        self._paths = sorted(map(fold, paths) if fold else paths)

    def holds(self, path: str, is_folder: bool) -> bool:
        """Whether this file or submodule is tracked, or anything inside this folder."""
        key = os.fsencode(path)
        if self._fold:
            key = self._fold(key)
        return self._first_from(key) == key or (
            is_folder and self._first_from(key + b"/").startswith(key + b"/")
        )

    def _first_from(self, key: bytes) -> bytes:
        position = bisect_left(self._paths, key)
        return self._paths[position] if position < len(self._paths) else b""


def read_index(read: Callable[[str], bytes], hash_bytes: int, with_heads: bool = False) -> Index:
    """Raises ValueError for a damaged index. `read` gives a file of the git folder."""
    try:
        index = _parse(read("index"), hash_bytes, with_heads)
        link = index.extensions.get(b"link", b"")
        if not any(link[:hash_bytes]):
            return index
        shared = _parse(read(f"sharedindex.{link[:hash_bytes].hex()}"), hash_bytes, with_heads)
        return _joined(index, shared, link[hash_bytes:])
    except (struct.error, IndexError) as error:
        raise ValueError("it ends early") from error


def hashed_before(
    index: Index, hash_bytes: int, written: int
) -> Iterator[tuple[int, int, int, int, bytes]]:
    """The size, modification and change times and inode that each file had, and its blob then.

    One that was written as late as the index may have changed again within the same tick.
    """
    for head in index.heads:
        changed, changed_ns, modified, modified_ns, inode, _, size = STATE.unpack_from(head)
        if (modified := modified * 10**9 + modified_ns) < written:
            blob = head[_STAT_BYTES : _STAT_BYTES + hash_bytes]
            yield size, modified, changed * 10**9 + changed_ns, inode, blob


def _joined(split: Index, shared: Index, bitmaps: bytes) -> Index:
    """A split index deletes and replaces entries of the shared one, and then adds its own."""
    deleted = set(_set_bits(bitmaps, len(shared.paths)))
    replaced = list(_set_bits(_after_bitmap(bitmaps), len(shared.paths)))
    heads = dict(enumerate(shared.heads)) | dict(zip(replaced, split.heads, strict=False))
    entries = {
        path: heads.get(number, b"")
        for number, path in enumerate(shared.paths)
        if number not in deleted
    }
    entries.update(zip_longest(split.paths, split.heads, fillvalue=b""))
    entries.pop(b"", None)  # An entry that replaces a shared one has no name.
    paths = sorted(entries)
    return Index(paths, [entries[path] for path in paths], split.extensions)


def _parse(data: bytes, hash_bytes: int, with_heads: bool) -> Index:
    signature, version, count = struct.unpack_from(">4sII", data)
    if signature != b"DIRC" or version not in (2, 3, 4):
        raise ValueError("its format is unknown")
    flags = _STAT_BYTES + hash_bytes
    paths, heads = [], []
    path = b""
    entry = 12
    for _ in range(count):
        start = entry + flags + (4 if data[entry + flags] & _EXTENDED else 2)
        if with_heads:
            heads.append(data[entry:start])
        if version == 4:
            dropped, start = offset_varint(data, start)
            end = data.index(0, start)
            path = path[: len(path) - dropped] + data[start:end]
            if len(path) > 0xFFFF:
                raise ValueError("a path is too long")
            entry = end + 1
        else:
            end = data.index(0, start)
            path = data[start:end]
            entry += (end - entry + 8) & ~7
        paths.append(path)
    extensions = {}
    while entry + 8 + hash_bytes <= len(data):
        name, size = struct.unpack_from(">4sI", data, entry)
        extensions[name] = data[entry + 8 : entry + 8 + size]
        entry += 8 + size
    return Index(paths, heads, extensions)


def _after_bitmap(data: bytes) -> bytes:
    """An EWAH bitmap is two counts, its words and a position."""
    return data[12 + 8 * int.from_bytes(data[4:8]) :]


def _set_bits(bitmap: bytes, limit: int) -> Iterator[int]:
    """The positions below `limit` that an EWAH bitmap sets."""
    if not bitmap:
        return
    _, count = struct.unpack_from(">II", bitmap)
    words = struct.unpack_from(f">{count}Q", bitmap, 8)
    position = cursor = 0
    while cursor < count:
        marker = words[cursor]
        run, literals = (marker >> 1 & 0xFFFFFFFF) * 64, marker >> 33
        if marker & 1:
            yield from range(position, min(position + run, limit))
        position += run
        for word in words[cursor + 1 : cursor + 1 + literals]:
            yield from (position + bit for bit in range(64) if word >> bit & 1)
            position += 64
        cursor += 1 + literals
