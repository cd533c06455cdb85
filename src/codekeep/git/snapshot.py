"""The files of a commit, and what git's index remembers of the working tree."""

from binascii import hexlify
from bisect import bisect_left
from contextlib import suppress
from typing import NamedTuple

from codekeep.errors import CodekeepError
from codekeep.git.index_file import STATE, read_index
from codekeep.git.objects import FOLDER, Id, Objects

_ID_AT = STATE.size
_SKIP_WORKTREE = 0x40
_MAX_FILES = 5_000_000
_LONGEST_FOLDER = 4096


class IndexEntry(NamedTuple):
    """A file in git's index, with the state that it had when git hashed it."""

    mode: int
    id: Id
    is_left_out: bool = True  # by a sparse checkout
    size: int = 0  # its lowest 32 bits
    modified: int = 0
    changed: int = 0
    inode: int = 0


class Staged:
    """Git's index. Without one, files that may be read get the same answers, more slowly."""

    def __init__(self, objects: Objects) -> None:
        self._id_end = _ID_AT + objects.id_bytes
        self.trees: dict[bytes, Id] = {}  # of the folders, as in `a/b/`, that are as committed
        self.written = 0
        self._heads: dict[bytes, bytes] = {}
        # A sparse index has one entry for a whole folder that is not checked out.
        self._folded: dict[bytes, tuple[int, Id]] = {}
        with suppress(OSError, ValueError, IndexError):
            self._read(objects)
        self._paths = list(self._heads)

    def _read(self, objects: Objects) -> None:
        folder = objects.own_folder
        self.written = folder.stat("index").st_mtime_ns
        paths, heads, extensions = read_index(
            lambda name: folder.read(name, 1 << 30), objects.id_bytes, with_heads=True
        )
        self._heads = dict(zip(paths, heads, strict=True))
        if b"sdir" in extensions:
            for path in [path for path in paths if path.endswith(b"/")]:
                tree = hexlify(self._heads.pop(path)[_ID_AT : self._id_end])
                self._folded |= _files_in(objects, self, [(path, tree)])
        else:
            self.trees = _cached_trees(extensions.get(b"TREE", b""), objects.id_bytes)

    def names(self, folder: bytes) -> list[bytes]:
        """Of the files below a folder, which is as in `a/b/`."""
        first = bisect_left(self._paths, folder)
        last = bisect_left(self._paths, folder[:-1] + b"0") if folder else None
        return self._paths[first:last] + [path for path in self._folded if path.startswith(folder)]

    def entries(self, folder: bytes) -> dict[bytes, tuple[int, Id]]:
        """The files of a folder in `trees`."""
        heads, end = self._heads, self._id_end
        return {
            path: (int.from_bytes(heads[path][24:28]), hexlify(heads[path][_ID_AT:end]))
            for path in self.names(folder)
        }

    def entry(self, path: bytes) -> IndexEntry | None:
        head = self._heads.get(path)
        if head is None:
            return IndexEntry(*self._folded[path]) if path in self._folded else None
        changed, changed_ns, modified, modified_ns, inode, mode, size = STATE.unpack_from(head)
        more_flags = head[self._id_end + 2 :]
        return IndexEntry(
            mode,
            hexlify(head[_ID_AT : self._id_end]),
            bool(more_flags and more_flags[0] & _SKIP_WORKTREE),
            size,
            modified * 10**9 + modified_ns,
            changed * 10**9 + changed_ns,
            inode,
        )


def committed_files(
    objects: Objects, staged: Staged, tree: Id, folder: bytes
) -> dict[bytes, tuple[int, Id]]:
    """The mode and object of each file and submodule below a folder, which is as in `a/b/`."""
    top = objects.subtree(tree, folder)
    return _files_in(objects, staged, [(folder, top)] if top else [])


def _files_in(
    objects: Objects, staged: Staged, pending: list[tuple[bytes, Id]]
) -> dict[bytes, tuple[int, Id]]:
    files: dict[bytes, tuple[int, Id]] = {}
    while pending and len(files) < _MAX_FILES:
        path, id = pending.pop()
        if len(path) > _LONGEST_FOLDER:
            raise CodekeepError("A folder in git holds itself, or lies too deep. Run `git fsck`.")
        if staged.trees.get(path) == id:
            files |= staged.entries(path)
            continue
        for name, (mode, each) in objects.tree(id).items():
            if mode == FOLDER:
                pending.append((path + name + b"/", each))
            else:
                files[path + name] = mode, each
    if pending:
        raise CodekeepError(f"The commit has over {_MAX_FILES:,} files. Use a part as the root.")
    return files


def _cached_trees(data: bytes, id_bytes: int) -> dict[bytes, Id]:
    trees = {}
    parents = [b""]  # one for each record that is still to come
    position = 0
    while position < len(data):
        end = data.index(b"\n", data.index(0, position))
        name, _, counts = data[position:end].partition(b"\0")
        files, folders = map(int, counts.split())
        path = parents.pop() + name + b"/" if position else b""
        if len(parents) + folders > len(data) or len(path) > 0xFFFF:
            raise ValueError("the tree cache is malformed")
        parents += [path] * folders
        position = end + 1
        if files >= 0:
            trees[path] = hexlify(data[position : position + id_bytes])
            position += id_bytes
    return trees
