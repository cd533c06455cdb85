"""An RPM package, in format 4: a lead, a header of digests, the main header, and a cpio archive."""

import stat
import struct
from collections.abc import Sequence
from typing import NamedTuple

from release.fleet.payload import AUTHORS, DESCRIPTION, REPOSITORY, SUMMARY, Payload
from release.steps import sha256
from release.trees import FOLDER, File, Tree, gzipped, with_folders

# The numbers of rpm's tags.
_TAGS = {
    "signatures": 62, "immutable": 63, "locales": 100, "header_sha256": 273, "signed_size": 1000,
    "archive_size": 1007, "name": 1000, "version": 1001, "release": 1002, "summary": 1004,
    "description": 1005, "build_time": 1006, "build_host": 1007, "size": 1009, "vendor": 1011,
    "licence": 1014, "group": 1016, "url": 1020, "os": 1021, "arch": 1022, "file_sizes": 1028,
    "file_modes": 1030, "file_rdevs": 1033, "file_times": 1034, "file_digests": 1035,
    "file_links": 1036, "file_flags": 1037, "file_users": 1039, "file_groups": 1040,
    "source_rpm": 1044, "file_verify_flags": 1045, "provide_names": 1047, "require_flags": 1048,
    "require_names": 1049, "require_versions": 1050, "file_devices": 1095, "file_inodes": 1096,
    "file_languages": 1097, "provide_flags": 1112, "provide_versions": 1113, "dir_indexes": 1116,
    "base_names": 1117, "dir_names": 1118, "payload_format": 1124, "payload_compressor": 1125,
    "payload_flags": 1126, "file_digest_algorithm": 5011, "encoding": 5062,
    "payload_digest": 5092, "payload_digest_algorithm": 5093,
}  # fmt: skip
_INT16, _INT32, _STRING, _BINARY, _STRINGS, _TRANSLATED = 3, 4, 6, 7, 8, 9
_SHA256 = 8
_EQUAL, _RPM_AT_LEAST = 8, 1 << 24 | 8 | 2
_LICENCE_FILE = 1 << 7
_REQUIRED = [
    ("libc.so.6(GLIBC_2.28)(64bit)", 0, ""),
    ("libz.so.1()(64bit)", 0, ""),
    ("rpmlib(CompressedFileNames)", _RPM_AT_LEAST, "3.0.4-1"),
    ("rpmlib(FileDigests)", _RPM_AT_LEAST, "4.6.0-1"),
    ("rpmlib(PayloadFilesHavePrefix)", _RPM_AT_LEAST, "4.0-1"),
]


class Value(NamedTuple):
    kind: int
    items: int
    data: bytes


def package(payload: Payload) -> bytes:
    # Folders such as /usr/bin belong to the system's own packages.
    tree = {
        path: file
        for path, file in with_folders(payload.installed()).items()
        if file != FOLDER or "codekeep" in path.split("/")
    }
    archive = _cpio(tree, payload.time)
    compressed = gzipped(archive)
    main = _header("immutable", _about(payload, compressed) | _files(tree, payload.time))
    digests = {
        "header_sha256": _text(sha256(main)),
        "signed_size": _numbers([len(main) + len(compressed)]),
        "archive_size": _numbers([len(archive)]),
    }
    name = f"codekeep-{payload.system_version}-1".encode()
    lead = struct.pack("!4sBBHH66sHH16x", b"\xed\xab\xee\xdb", 3, 0, 0, 1, name, 1, 5)
    return lead + _padded(_header("signatures", digests), 8) + main + compressed


def _about(payload: Payload, compressed: bytes) -> dict[str, Value]:
    version = payload.system_version
    names, flags, versions = zip(*_REQUIRED, strict=True)
    return {
        "locales": _texts(["C"]),
        "name": _text("codekeep"),
        "version": _text(version),
        "release": _text("1"),
        "summary": _texts([SUMMARY], _TRANSLATED),
        "description": _texts([DESCRIPTION], _TRANSLATED),
        "group": _texts(["Unspecified"], _TRANSLATED),
        "build_time": _numbers([payload.time]),
        "build_host": _text("localhost"),
        "vendor": _text(AUTHORS),
        "licence": _text("MIT"),
        "url": _text(REPOSITORY),
        "os": _text("linux"),
        "arch": _text(payload.machine),
        # Without this, rpm would take it for a source package.
        "source_rpm": _text(f"codekeep-{version}-1.src.rpm"),
        "provide_names": _texts(["codekeep"]),
        "provide_flags": _numbers([_EQUAL]),
        "provide_versions": _texts([f"{version}-1"]),
        "require_names": _texts(names),
        "require_flags": _numbers(flags),
        "require_versions": _texts(versions),
        "encoding": _text("utf-8"),
        "payload_format": _text("cpio"),
        "payload_compressor": _text("gzip"),
        "payload_flags": _text("6"),
        "payload_digest": _texts([sha256(compressed)]),
        "payload_digest_algorithm": _numbers([_SHA256]),
    }


def _files(tree: Tree, time: int) -> dict[str, Value]:
    files, count = tree.values(), len(tree)
    parents = [f"/{path.rpartition('/')[0]}/" for path in tree]
    folders = list(dict.fromkeys(parents))
    return {
        "size": _numbers([sum(len(each.content) for each in files)]),
        "dir_names": _texts(folders),
        "dir_indexes": _numbers([folders.index(each) for each in parents]),
        "base_names": _texts([path.rpartition("/")[2] for path in tree]),
        "file_sizes": _numbers([len(each.content) for each in files]),
        "file_modes": _numbers([each.mode for each in files], _INT16),
        "file_digests": _texts([sha256(f.content) if stat.S_ISREG(f.mode) else "" for f in files]),
        "file_digest_algorithm": _numbers([_SHA256]),
        "file_links": _texts([f.content.decode() if stat.S_ISLNK(f.mode) else "" for f in files]),
        "file_flags": _numbers([_LICENCE_FILE * path.endswith("/copyright") for path in tree]),
        "file_inodes": _numbers(range(1, count + 1)),
        "file_times": _numbers([time] * count),
        "file_users": _texts(["root"] * count),
        "file_groups": _texts(["root"] * count),
        "file_rdevs": _numbers([0] * count, _INT16),
        "file_devices": _numbers([1] * count),
        "file_languages": _texts([""] * count),
        "file_verify_flags": _numbers([0xFFFFFFFF] * count),
    }


def _text(text: str) -> Value:
    return _texts([text], _STRING)


def _texts(texts: Sequence[str], kind: int = _STRINGS) -> Value:
    return Value(kind, len(texts), "".join(f"{each}\0" for each in texts).encode())


def _numbers(numbers: Sequence[int], kind: int = _INT32) -> Value:
    layout = f"!{len(numbers)}{'H' if kind == _INT16 else 'I'}"
    return Value(kind, len(numbers), struct.pack(layout, *numbers))


def _header(region: str, values: dict[str, Value]) -> bytes:
    """An index and a store. The first entry points at the store's end, which counts the entries."""
    entry = struct.Struct("!IIiI")
    index, store = b"", b""
    for name in sorted(values, key=_TAGS.__getitem__):
        value = values[name]
        store = _padded(store, {_INT16: 2, _INT32: 4}.get(value.kind, 1))
        index += entry.pack(_TAGS[name], value.kind, len(store), value.items)
        store += value.data
    index = entry.pack(_TAGS[region], _BINARY, len(store), entry.size) + index
    store += entry.pack(_TAGS[region], _BINARY, -len(index), entry.size)
    return struct.pack("!4s4xII", b"\x8e\xad\xe8\x01", len(values) + 1, len(store)) + index + store


def _cpio(tree: Tree, time: int) -> bytes:
    named = [*((f"./{path}", file) for path, file in tree.items()), ("TRAILER!!!", File(b"", 0))]
    parts = []
    for inode, (path, file) in enumerate(named, 1):
        name = f"{path}\0".encode()
        fields = (inode, file.mode, 0, 0, 1, time, len(file.content), 0, 0, 0, 0, len(name), 0)
        header = "070701" + "".join(f"{each:08x}" for each in fields)
        parts += [_padded(header.encode() + name, 4), _padded(file.content, 4)]
    return b"".join(parts)


def _padded(data: bytes, boundary: int) -> bytes:
    return data + bytes(-len(data) % boundary)
