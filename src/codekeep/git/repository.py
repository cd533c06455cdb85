"""Finds a work tree's metadata, and trusts it only where it points back at the work tree."""

import os
import stat
import struct
import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from codekeep.git.config import is_true, settings
from codekeep.git.index_file import Index, Tracked, hashed_before, read_index
from codekeep.guard.paths import Root

_POINTER_LIMIT = 1 << 14
_INDEX_LIMIT = 1 << 30


class Repository:
    """One work tree. What is read from its metadata is kept until `forget_index`."""

    def __init__(self, top: Path, git_folder: Path | None, is_linked: bool = False) -> None:
        self.top = top
        self.git_folder = git_folder  # None if it is not to be read
        self.is_linked = is_linked  # made by `git worktree add`
        # Objects, most refs and the settings. Its `commondir` file could name any place, so the
        # layout decides.
        self.common_folder = git_folder.parent.parent if git_folder and is_linked else git_folder
        self.problem = None if git_folder else "its .git leads nowhere that points back at it"
        self._tracked: Tracked | None = None

    @cached_property
    def settings(self) -> dict[str, str]:
        return dict(settings(_read(self.common_folder, "config")))

    @cached_property
    def ignore_case(self) -> bool:
        return is_true(self.settings.get("core.ignorecase"))

    @cached_property
    def fold(self) -> Callable[[bytes], bytes] | None:
        """Makes equal the names that git takes for one file. None if only equal names are."""
        if not is_true(self.settings.get("core.precomposeunicode")):
            return bytes.lower if self.ignore_case else None
        return (lambda name: _composed(name).lower()) if self.ignore_case else _composed

    def excludes(self) -> bytes:
        return _read(self.common_folder, "info/exclude")

    def tracked(self) -> Tracked:
        if self._tracked is None:
            self._tracked = Tracked(self._read_index(), self.fold)
        return self._tracked

    def forget_index(self) -> None:
        self._tracked = None

    def hashed(self) -> list[tuple[int, int, int, int, bytes]]:
        """See `hashed_before`. None are known if the index cannot be read."""
        if self.git_folder is None:
            return []
        folder = Root(self.git_folder)
        try:
            written = folder.stat("index").st_mtime_ns
            index = self._index_in(folder, with_heads=True)
            return list(hashed_before(index, self._hash_bytes, written))
        except (OSError, ValueError, struct.error):
            return []

    @property
    def _hash_bytes(self) -> int:
        return 32 if self.settings.get("extensions.objectformat") == "sha256" else 20

    def _index_in(self, folder: Root, with_heads: bool = False) -> Index:
        return read_index(
            lambda name: folder.read(name, _INDEX_LIMIT), self._hash_bytes, with_heads
        )

    def _read_index(self) -> list[bytes]:
        if self.git_folder is None:
            return []
        self.problem = None
        try:
            return self._index_in(Root(self.git_folder)).paths
        except FileNotFoundError:
            pass  # Nothing has been added yet.
        except (OSError, ValueError) as error:
            self.problem = f"git's index cannot be read ({error})"
        return []


def repository_at(top: Path, root: Path | None = None) -> Repository | None:
    """The repository whose work tree starts at this real path, in the project at `root`."""
    try:
        mode = os.lstat(top / ".git").st_mode
    except OSError:
        return None
    if stat.S_ISDIR(mode):
        return Repository(top, top / ".git") if os.path.lexists(top / ".git/HEAD") else None
    if stat.S_ISLNK(mode):
        folder = _follow(top, ".git")
    elif (pointer := os.fsdecode(_read(top, ".git", _POINTER_LIMIT))).startswith("gitdir:"):
        folder = _follow(top, pointer.removeprefix("gitdir:"))
    else:
        return None
    if folder is None:
        return Repository(top, None)
    is_linked = folder.parent.name == "worktrees"
    common = folder.parent.parent if is_linked else folder
    is_inside = common.is_relative_to(top) or common.is_relative_to(root or top)
    trusted = is_inside or _points_back(folder, is_linked, top, root or top)
    trusted = trusted and os.path.isdir(common / "objects")
    return Repository(top, folder if trusted else None, is_linked)


def _points_back(folder: Path, is_linked: bool, top: Path, root: Path) -> bool:
    """Whether a git folder that the project cannot have written names this work tree."""
    if is_linked:
        back = os.fsdecode(_read(folder, "gitdir", _POINTER_LIMIT))
        return _follow(folder, back) == top / ".git" and not folder.is_relative_to(root)
    back = dict(settings(_read(folder, "config"))).get("core.worktree", "")
    return _follow(folder, back) == top


def enclosing_repository(folder: Path) -> Repository | None:
    """The nearest work tree at or above this real path."""
    return next(filter(None, map(repository_at, _search_path(folder))), None)


def _search_path(folder: Path) -> Iterator[Path]:
    ceilings = filter(None, os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep))
    stops = {Path(os.path.realpath(ceiling)) for ceiling in ceilings}
    yield folder
    for parent in folder.parents:
        if parent in stops:
            return
        try:
            # Someone else's `.git` in a shared folder such as /tmp must not claim this one.
            if os.lstat(parent / ".git").st_uid != os.lstat(folder).st_uid:
                return
        except OSError:
            continue
        yield parent


def _composed(name: bytes) -> bytes:
    """macOS may list `é` as `e` and an accent, where git keeps one character."""
    return name if name.isascii() else os.fsencode(unicodedata.normalize("NFC", os.fsdecode(name)))


def _follow(base: Path, pointer: str) -> Path | None:
    pointer = pointer.strip()
    # Windows would contact the host of a UNC path merely to resolve it.
    if not pointer or "\0" in pointer or pointer.replace("\\", "/").startswith("//"):
        return None
    return Path(os.path.realpath(base / pointer))


def _read(folder: Path | None, name: str, limit: int = 1 << 22) -> bytes:
    try:
        return Root(folder).read(name, limit) if folder else b""
    except OSError:
        return b""
