"""Unpack the binary without running it. Every byte of the file lands in some member."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import zstandard

from release import marshalled
from release.contents import Packed, read_contents
from release.steps import ReleaseError, sha256

Kind = Literal["bootloader", "library", "grammar", "module", "data", "option"]

_PYC_HEADER_SIZE = 16
_PYZ_HEADER = struct.Struct("!4s4sI5x")
_PYZ_PACKAGE, _PYZ_NAMESPACE = 1, 3
_DAMAGE = (ValueError, TypeError, LookupError, OSError, RecursionError, struct.error)


@dataclass(frozen=True)
class Member:
    """A module is named by its source (`json/__init__.py`), and its data is marshalled code."""

    name: str
    kind: Kind
    data: bytes
    runs_at_start: bool = False


def members(binary: Path) -> list[Member]:
    """Everything in the binary, with nested archives opened and grammars decompressed."""
    try:
        return list(_unpack(binary.read_bytes()))
    except (*_DAMAGE, zlib.error, zipfile.BadZipFile, zstandard.ZstdError) as error:
        raise ReleaseError(f"{binary} is not an intact codekeep binary: {error}") from error


def code_constants(member: Member) -> list[str | bytes]:
    """The strings and bytes that a module's code holds, whichever Python compiled it."""
    return marshalled.texts(marshalled.read(member.data))


def _unpack(content: bytes) -> Iterator[Member]:
    archive = read_contents(content)
    yield Member("bootloader", "bootloader", content[: archive.start] + content[archive.end :])
    yield Member(f"python-library {archive.python_library}", "option", b"")
    spans = [(entry.offset, entry.size) for entry in archive.entries]
    yield from _gaps("archive", content, spans, archive.start, archive.toc_start)
    for entry in archive.entries:
        data = content[entry.offset : entry.offset + entry.size]
        yield from _open(entry, zlib.decompress(data) if entry.deflated else data)


def _open(entry: Packed, data: bytes) -> Iterator[Member]:
    match entry.typecode, entry.name.split("/"):
        case b"z", _:
            yield from _open_pyz(data)
        case b"x", ["base_library.zip"]:
            yield from _open_zip(data)
        case b"a", ["grammars", name, digest]:
            if sha256(data) != digest:
                raise ValueError(f"the grammar {name} does not match its hash")
            yield Member(f"grammars/{name}", "grammar", zstandard.decompress(data))
        case b"s" | b"m", _:
            yield Member(f"{entry.name}.py", "module", data, runs_at_start=True)
        case b"o", _:
            yield Member(entry.name, "option", data)
        case _:
            yield Member(entry.name, "library" if data.startswith(b"\x7fELF") else "data", data)


def _open_pyz(pyz: bytes) -> Iterator[Member]:
    _, _, toc_start = _PYZ_HEADER.unpack_from(pyz)
    toc: Any = marshalled.read(pyz[toc_start:])
    spans = [(offset, size) for _, (_, offset, size) in toc]
    yield from _gaps("PYZ", pyz, spans, _PYZ_HEADER.size, toc_start)
    for name, (kind, offset, size) in toc:
        if kind != _PYZ_NAMESPACE or size:
            path = name.replace(".", "/") + ("/__init__.py" if kind == _PYZ_PACKAGE else ".py")
            yield Member(path, "module", zlib.decompress(pyz[offset : offset + size]))


def _open_zip(data: bytes) -> Iterator[Member]:
    with zipfile.ZipFile(io.BytesIO(data)) as library:
        for info in library.infolist():
            if info.filename.endswith(".pyc"):
                yield Member(info.filename[:-1], "module", library.read(info)[_PYC_HEADER_SIZE:])
            else:
                yield Member(f"base_library.zip/{info.filename}", "data", library.read(info))


def _gaps(
    name: str, content: bytes, spans: list[tuple[int, int]], start: int, end: int
) -> Iterator[Member]:
    """Bytes between `start` and `end` that no entry claims."""
    for offset, size in [*sorted(spans), (end, 0)]:
        if offset > start:
            yield Member(f"{name} bytes {start} to {offset}", "data", content[start:offset])
        start = max(start, offset + size)
