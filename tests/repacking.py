"""Makes altered copies of the binary that are well formed, as a rebuilt one would be."""

import io
import struct
import zlib

from codekeep.host.bundle import read_archive
from release import elf
from release.steps import DIST

BINARY = DIST / "codekeep"


def entries():
    """The binary's archive, as {name: (typecode, bytes)}."""
    content = BINARY.read_bytes()
    found = {}
    for entry in read_archive(io.BytesIO(content)).entries:
        data = content[entry.offset : entry.offset + entry.size]
        found[entry.name] = entry.typecode, zlib.decompress(data) if entry.deflated else data
    return found


def repack(path, held, unlisted=b""):
    body, toc = bytearray(unlisted), b""
    for name, (typecode, data) in held.items():
        padded = name.encode() + b"\0" * (16 - (18 + len(name)) % 16)
        sizes = (len(body), len(data), len(data))
        toc += struct.pack("!IIIIBc", 18 + len(padded), *sizes, 0, typecode) + padded
        body += data
    with BINARY.open("rb") as original:
        original.seek(read_archive(original).end - 88)
        cookie = original.read(88)
    sizes = struct.pack("!III", len(body) + len(toc) + len(cookie), len(body), len(toc))
    archive = bytes(body) + toc + cookie[:8] + sizes + cookie[20:]
    path.write_bytes(elf.with_other_archive(BINARY.read_bytes(), archive))
    path.chmod(0o755)
    return path


def flipped(data, position):
    return data[:position] + bytes([data[position] ^ 1]) + data[position + 1 :]
