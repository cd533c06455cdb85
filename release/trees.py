"""Files in memory, and archives of them whose bytes depend on nothing else."""

import gzip
import io
import stat
import tarfile
from pathlib import PurePosixPath
from typing import NamedTuple


class File(NamedTuple):
    # A link holds its target.
    content: bytes
    mode: int = stat.S_IFREG | 0o644


Tree = dict[str, File]
FOLDER = File(b"", stat.S_IFDIR | 0o755)


def program(content: bytes) -> File:
    return File(content, stat.S_IFREG | 0o755)


def link(target: str) -> File:
    return File(target.encode(), stat.S_IFLNK | 0o777)


def with_folders(tree: Tree) -> Tree:
    """In order, with each folder before what it holds."""
    folders = {str(folder) for path in tree for folder in PurePosixPath(path).parents} - {"."}
    return dict(sorted((dict.fromkeys(folders, FOLDER) | tree).items()))


def tar(tree: Tree, time: int, prefix: str = "") -> bytes:
    written = io.BytesIO()
    with tarfile.open(fileobj=written, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for path, file in with_folders(tree).items():
            entry = tarfile.TarInfo(prefix + path)
            entry.mode, entry.mtime = stat.S_IMODE(file.mode), time
            entry.uname = entry.gname = "root"
            if stat.S_ISDIR(file.mode):
                entry.type = tarfile.DIRTYPE
            elif stat.S_ISLNK(file.mode):
                entry.type, entry.linkname = tarfile.SYMTYPE, file.content.decode()
            else:
                entry.size = len(file.content)
            archive.addfile(entry, io.BytesIO(file.content))
    return written.getvalue()


def gzipped(data: bytes, level: int = 6) -> bytes:
    return gzip.compress(data, level, mtime=0)
