"""Lists a project's files: what git would track or offer to add, less `.codekeepignore`."""

import os
import stat
import time
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from codekeep.errors import CodekeepError
from codekeep.git.ignore import IgnoreFile
from codekeep.git.repository import Repository, enclosing_repository, repository_at
from codekeep.git.user import user_ignore_file
from codekeep.guard.paths import Refused, Root, native, storable
from codekeep.guard.secret_files import METADATA
from codekeep.guard.state import state_path
from codekeep.guard.watch import Watcher
from codekeep.indexing.ignore_rules import (
    CODEKEEPIGNORE,
    GITIGNORE,
    IgnoreRules,
    Layer,
    folders_above,
    last_read,
    read_outside,
    start_of,
    verdict,
)
from codekeep.indexing.project_root import DENIED, ProjectRoot
from codekeep.indexing.stamps import stamp
from codekeep.text.decoding import clean

SPECIAL_FILE = "not a regular file"
SECOND_CHECKOUT = "a git worktree, which is a project of its own"

_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
# A change to one of these decides anew about the whole folder that holds it.
_DECIDING = _ENVIRONMENT_MARKS | {".git", GITIGNORE, CODEKEEPIGNORE}
# The watcher's signals. No relative path starts with a slash.
_RULES_CHANGED, _INDEX_CHANGED = "/rules", "/index"


class Listing(NamedTuple):
    covers: Collection[str]  # the paths, with all below them, that were looked at; "" is the root
    files: dict[str, bytes]  # each one's stamp
    left_out: dict[str, str]  # the reason; a folder's path ends in a slash
    begun_at: float = 0.0  # on the clock of `time.monotonic`, if the whole root was listed


class _Folder(NamedTuple):
    rules: IgnoreRules
    # What git ignores here: whether it is a folder, and whether it is tracked all the same.
    ignored: dict[str, tuple[bool, bool]]
    notes: list[str]


class Discovery:
    """Remembers the folders that it has seen, so that a change costs only the paths it names."""

    def __init__(self, root: Root, watcher: Watcher | None = None) -> None:
        self._root = root if isinstance(root, ProjectRoot) else ProjectRoot(root.path)
        self._watcher = watcher
        self._prefix = root.path.as_posix().rstrip("/") + "/"
        self._state = state_path().as_posix()
        self._folders: dict[str, _Folder] = {}
        self._now = 0

    def list_all(self) -> Listing:
        listing = Listing([""], {}, {}, time.monotonic())
        self._now = time.time_ns()
        self._folders = {}
        notes: list[str] = []
        for file in self._root.rule_files_above():
            self._watch(file, _RULES_CHANGED)
        rules = self._rules_above(notes)._replace(own=self._root.rules_above())
        self._walk([("", rules)], listing)
        if "" not in self._folders:
            raise CodekeepError(
                f"Cannot read the project's folder {storable(str(self._root.path))}. "
                "Check that it exists, and restart codekeep if it was replaced."
            )
        self._folders[""].notes.extend(notes)
        return listing

    def list_changed(self, changed: set[str]) -> Listing:
        """What is now at the paths that the watcher has reported."""
        paths = set(map(_affected_by, changed - {_RULES_CHANGED, _INDEX_CHANGED}))
        if "" in paths or _RULES_CHANGED in changed:
            return self.list_all()
        if _INDEX_CHANGED in changed:
            paths.update(self._newly_tracked_or_untracked())
        listing = Listing([path for path in paths if not _has_ancestor_in(path, paths)], {}, {})
        self._now = time.time_ns()
        if any(path in self._folders for path in listing.covers):
            self._forget_folders(paths)
        folders: list[tuple[str, IgnoreRules]] = []
        for path in listing.covers:
            self._look_again(path, listing, folders)
        self._walk(folders, listing)
        return listing

    def notes(self) -> list[str]:
        """Whatever kept the rules from being applied in full."""
        folders = list(self._folders.values())
        notes = [note for folder in folders for note in folder.notes]
        for repository in {folder.rules.repository for folder in folders}:
            if repository and repository.problem:
                notes.append(
                    f"In {storable(repository.top.name)}, tracked files that match an ignore rule "
                    f"are left out: {repository.problem}."
                )
        return sorted(notes)

    def ignored(self) -> list[str]:
        """The uppermost paths that git's rules leave out."""
        return sorted(
            path + "/" * is_folder
            for folder in list(self._folders.values())
            for path, (is_folder, tracked) in list(folder.ignored.items())
            if not tracked
        )

    def _forget_folders(self, paths: set[str]) -> None:
        self._folders = {
            path: folder
            for path, folder in self._folders.items()
            if path not in paths and not _has_ancestor_in(path, paths)
        }

    def _walk(self, pending: list[tuple[str, IgnoreRules]], listing: Listing) -> None:
        while pending:
            path, rules = pending.pop()
            if self._watcher:
                self._watcher.add_folder(path)
            try:
                with self._root.scandir(path) as scan:
                    entries = {entry.name: entry for entry in scan}
                    folder = _Folder(rules, {}, [])
                    if not _DECIDING.isdisjoint(entries):
                        entered = self._enter(path, entries, folder)
                        if isinstance(entered, str):
                            listing.left_out[path + "/"] = entered
                            continue
                        folder = entered
                    self._folders[path] = folder
                    self._list_entries(path, entries.values(), folder, listing, pending)
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                listing.left_out[path + "/"] = reason_of(error)

    def _list_entries(
        self,
        parent: str,
        entries: Iterable[os.DirEntry[str]],
        folder: _Folder,
        listing: Listing,
        pending: list[tuple[str, IgnoreRules]],
    ) -> None:
        prefix = parent + "/" if parent else ""
        has_rules = folder.rules.git or folder.rules.own
        change_times = self._root.change_times(parent)
        for entry in entries:
            path = prefix + storable(entry.name)
            try:
                if entry.is_dir(follow_symlinks=False):
                    self._add_folder(path, folder, listing, pending)
                elif not has_rules or self._admit(path, False, folder):
                    state = entry.stat(follow_symlinks=False)
                    self._add_file(path, state, listing, change_times.get(entry.name))
            except FileNotFoundError:
                pass
            except OSError as error:
                listing.left_out[path] = reason_of(error)

    def _look_again(
        self, path: str, listing: Listing, pending: list[tuple[str, IgnoreRules]]
    ) -> None:
        folder = self._folders.get(path.rpartition("/")[0])
        if folder is None:
            return
        folder.ignored.pop(path, None)
        try:
            state = self._root.stat(path)
            if stat.S_ISDIR(state.st_mode):
                self._add_folder(path, folder, listing, pending)
            elif self._admit(path, False, folder):
                self._add_file(path, state, listing)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            listing.left_out[path] = reason_of(error)

    def _add_file(
        self, path: str, state: os.stat_result, listing: Listing, changed_ns: int | None = None
    ) -> None:
        if path.endswith(".git") and path.rpartition("/")[2] == ".git":
            return
        if self._root.is_denied(self._prefix + native(path), False):
            listing.left_out[path] = DENIED
        elif stat.S_ISREG(state.st_mode):
            listing.files[path] = stamp(state, self._now, changed_ns)
            if state.st_nlink > 1 and self._watcher:
                self._watcher.add_hard_link(path)
                listing.files[path] = stamp(self._root.stat(path), self._now)
        elif stat.S_ISLNK(state.st_mode):
            listing.left_out[path] = "a symbolic link"
        else:
            listing.left_out[path] = SPECIAL_FILE

    def _add_folder(
        self, path: str, parent: _Folder, listing: Listing, pending: list[tuple[str, IgnoreRules]]
    ) -> None:
        name = path.rpartition("/")[2]
        if name in METADATA or not (rules := self._admit(path, True, parent)):
            return
        absolute = self._prefix + native(path)
        if absolute == self._state or absolute == self._state + "/projects":
            return
        if self._root.is_denied(absolute, True):
            listing.left_out[path + "/"] = DENIED
        elif name == "node_modules" and self._is_unvouched(absolute, rules):
            listing.left_out[path + "/"] = "installed packages"
        elif name != "__pycache__" or rules.repository:
            pending.append((path, rules))

    def _admit(self, path: str, is_folder: bool, parent: _Folder) -> IgnoreRules | None:
        """The rules that go on below an entry, or None if it is ignored."""
        rules = parent.rules
        absolute = self._prefix + native(path)
        if rules.own and (ignored := verdict(rules.own, absolute, is_folder)) is not None:
            return None if ignored else rules._replace(all_ignored=False)
        if rules.all_ignored or verdict(rules.git, absolute, is_folder):
            tracked = rules.tracks(absolute, is_folder)
            parent.ignored[path] = is_folder, tracked
            return rules._replace(all_ignored=True) if tracked else None
        return rules

    def _is_unvouched(self, folder: str, rules: IgnoreRules) -> bool:
        """Whether neither git nor `.codekeepignore` speaks for a folder."""
        return rules.repository is None and verdict(rules.own, folder, True) is None

    def _enter(self, path: str, names: Collection[str], folder: _Folder) -> _Folder | str:
        """The folder with its own rules added, or why it is left out."""
        rules, notes = folder.rules, folder.notes
        absolute = self._root.path / native(path)
        if ".git" in names:
            self._watch(absolute / ".git" / "HEAD", _RULES_CHANGED, unless_it_exists=True)
            if repository := repository_at(absolute, self._root.path):
                if path and repository.is_linked and self._is_second_checkout(repository, rules):
                    return SECOND_CHECKOUT
                rules = self._rules_of(repository, notes)._replace(own=rules.own)
        is_environment = path and not _ENVIRONMENT_MARKS.isdisjoint(names)
        if is_environment and self._is_unvouched(absolute.as_posix(), rules):
            return "a virtual environment"
        if GITIGNORE in names:
            rules = rules._replace(
                git=self._layer(absolute / GITIGNORE, absolute, rules, notes) + rules.git
            )
        if CODEKEEPIGNORE in names:
            self._root.require_rules(path)
            rules = rules._replace(
                own=self._layer(absolute / CODEKEEPIGNORE, absolute, rules, notes) + rules.own
            )
        return folder._replace(rules=rules)

    def _is_second_checkout(self, worktree: Repository, rules: IgnoreRules) -> bool:
        """A plain folder of worktrees is a parent of repositories, unless it holds their origin."""
        common = worktree.common_folder
        return bool(
            rules.repository
            or (common and common.name == ".git" and common.is_relative_to(self._root.path))
        )

    def _rules_above(self, notes: list[str]) -> IgnoreRules:
        """What the rest of a monorepo says about a root that is a part of it."""
        root = self._root.path
        repository = enclosing_repository(root)
        if repository is None or repository.top == root:
            return IgnoreRules()
        rules = self._rules_of(repository, notes)
        above = folders_above(root, repository)
        for folder, below in zip(above, [*above[1:], root], strict=True):
            rules = rules._replace(
                git=self._layer(folder / GITIGNORE, folder, rules, notes) + rules.git
            )
            if verdict(rules.git, below.as_posix(), True):
                rules = rules._replace(all_ignored=True)
        # A folder that its repository disowns was still named as the project.
        return (
            IgnoreRules()
            if rules.all_ignored and not rules.tracks(root.as_posix(), True)
            else rules
        )

    def _rules_of(self, repository: Repository, notes: list[str]) -> IgnoreRules:
        if repository.git_folder and repository.common_folder:
            self._watch(repository.git_folder / "index", _INDEX_CHANGED)
            self._watch(repository.common_folder / "config", _RULES_CHANGED)
            self._watch(repository.common_folder / "info" / "exclude", _RULES_CHANGED)
        rules = IgnoreRules(repository)
        file = user_ignore_file()
        if (named := repository.settings.get("core.excludesfile")) is not None:
            chosen = Path(os.path.normpath(repository.top / os.path.expanduser(named)))
            if chosen.is_relative_to(self._root.path):
                file = chosen
            elif chosen != file:
                notes.append("core.excludesFile in .git/config leads outside, so it is not read.")
        layers = self._parse(repository.excludes(), "info/exclude", repository.top, rules, notes)
        if file:
            self._watch(file, _RULES_CHANGED)
            layers += self._layer(file, repository.top, rules, notes)
        return rules._replace(git=layers)

    def _layer(
        self, file: Path, base: Path, rules: IgnoreRules, notes: list[str]
    ) -> tuple[Layer, ...]:
        inside = file.is_relative_to(self._root.path) and file != user_ignore_file()
        shown = storable(file.as_posix().removeprefix(self._prefix))
        data = b""
        try:
            if not inside:
                self._watch(file, _RULES_CHANGED)
            data = self._root.read(shown) if inside else read_outside(file)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            if inside or not isinstance(error, PermissionError):
                notes.append(f"The rules in {shown} are not applied: {reason_of(error)}.")
            else:
                data = last_read(file)
                notes.append(f"{shown} cannot be read. Restart codekeep if it was replaced.")
        # Git's files are bytes, as they are to git. Ours is text, however it was saved.
        data = clean(data) if file.name == CODEKEEPIGNORE else data
        return self._parse(data, shown, base, rules, notes)

    def _parse(
        self, data: bytes, shown: str, base: Path, rules: IgnoreRules, notes: list[str]
    ) -> tuple[Layer, ...]:
        ignore_case = rules.repository is not None and rules.repository.ignore_case
        try:
            patterns = IgnoreFile(data, ignore_case)
        except ValueError as error:
            notes.append(f"The rules in {shown} are not applied: {error}.")
            return ()
        return (Layer(patterns, start_of(base)),) if patterns else ()

    def _watch(self, path: Path, signal: str, unless_it_exists: bool = False) -> None:
        # `git init` makes `.git` first, and only then what makes it a repository.
        if unless_it_exists and (os.path.lexists(path) or not path.parent.is_dir()):
            return
        if self._watcher:
            self._watcher.add_signal(path, signal)

    def _newly_tracked_or_untracked(self) -> list[str]:
        for repository in {folder.rules.repository for folder in self._folders.values()}:
            if repository:
                repository.forget_index()
        return [
            path
            for folder in self._folders.values()
            for path, (is_folder, tracked) in folder.ignored.items()
            if folder.rules.tracks(self._prefix + native(path), is_folder) != tracked
        ]


def reason_of(error: OSError) -> str:
    """Why a path is left out, in a few words."""
    return error.reason if isinstance(error, Refused) else f"unreadable ({error.strerror})"


def _affected_by(path: str) -> str:
    """A change to `src/.gitignore` decides anew about all of `src`."""
    folder, _, name = path.rpartition("/")
    return folder if name in _DECIDING else path


def _has_ancestor_in(path: str, paths: Collection[str]) -> bool:
    while path := path.rpartition("/")[0]:
        if path in paths:
            return True
    return False
