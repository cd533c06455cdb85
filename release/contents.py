"""The table of contents of PyInstaller's archive.

The program has its own reader. One that the audit shared with it could hide an entry from both.
"""

import struct
import zlib
from typing import NamedTuple

_MAGIC = b"MEI\014\013\012\013\016"
_TRAILER = struct.Struct("!8xIII4x64s")
_ROW = struct.Struct("!III4x?c")


class Packed(NamedTuple):
    name: str
    typecode: bytes
    offset: int
    size: int
    deflated: bool


class Contents(NamedTuple):
    """Offsets count from the start of the file. The entries' bytes end at `toc_start`."""

    start: int
    toc_start: int
    end: int
    entries: list[Packed]
    python_library: str


def read_contents(binary: bytes) -> Contents:
    """As the bootloader does, from the last trailer in the file."""
    end = binary.rindex(_MAGIC) + _TRAILER.size
    size, toc_offset, toc_size, python = _TRAILER.unpack_from(binary, end - _TRAILER.size)
    start = end - size
    position = toc_start = start + toc_offset
    entries = []
    while position < toc_start + toc_size:
        length, offset, stored, deflated, typecode = _ROW.unpack_from(binary, position)
        if length <= _ROW.size:
            raise ValueError("an entry has no name")
        name = _text(binary[position + _ROW.size : position + length])
        entries.append(Packed(name, typecode, start + offset, stored, deflated))
        position += length
    return Contents(start, toc_start, end, entries, _text(python))


def write_archive(entries: list[tuple[Packed, bytes]], like: bytes) -> bytes:
    """An archive of these entries, as they are stored, for the same Python as that binary."""
    body, toc = bytearray(), b""
    for entry, stored in entries:
        name = entry.name.encode()
        name += bytes(16 - (_ROW.size + len(name)) % 16)
        size = len(zlib.decompress(stored) if entry.deflated else stored)
        sizes = struct.pack("!IIII", _ROW.size + len(name), len(body), len(stored), size)
        toc += sizes + bytes([entry.deflated]) + entry.typecode + name
        body += stored
    sizes = _MAGIC + struct.pack("!III", len(body) + len(toc) + _TRAILER.size, len(body), len(toc))
    trailer = like.rindex(_MAGIC)
    return bytes(body) + toc + sizes + like[trailer + len(sizes) : trailer + _TRAILER.size]


def _text(padded: bytes) -> str:
    return padded.rstrip(b"\0").decode()
