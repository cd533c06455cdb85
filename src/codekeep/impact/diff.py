"""Which of a project's files differ from a commit, and what they held in it.

The new side is the graph's own list of files, so that a diff and its impact tell of one moment.
"""

from collections import defaultdict
from typing import NamedTuple

from codekeep.errors import CodekeepError
from codekeep.git.objects import Commit, Id, Objects
from codekeep.git.packs import Unreadable
from codekeep.git.repository import Repository, enclosing_repository, repository_at
from codekeep.git.revisions import Revisions
from codekeep.guard.paths import native, storable
from codekeep.host.deadline import check
from codekeep.impact.blob_ids import BlobIds
from codekeep.impact.comparison import Comparison
from codekeep.impact.former_rules import FormerRules
from codekeep.impact.symbol_edits import FileChange, Version
from codekeep.impact.unanalysed import Unanalysed, unanalysed
from codekeep.indexing.discovery import SECOND_CHECKOUT, SPECIAL_FILE
from codekeep.languages.detection import may_parse
from codekeep.project.project import Project
from codekeep.project.sources import SourceChanged, Sources, shown_text
from codekeep.store.lookup import Lookup
from codekeep.store.queries.files import StampedFile, stamped_files
from codekeep.workers.pool import Parsed

MAX_FILES = 5000
MAX_BYTES = 200 << 20


class Diff(NamedTuple):
    base: str  # in words
    folder: str  # the project's, in its work tree, as in `a/b/`
    changes: list[FileChange]
    unanalysed: list[Unanalysed]
    remarks: list[str]

    @property
    def files(self) -> int:
        """How many are known to have changed."""
        unseen = {file.file_path for file in self.unanalysed if file.state == "changed"}
        return len(unseen | {change.path for change in self.changes})


class _Nested(NamedTuple):
    folder: str  # as in `a/b/`
    repository: Repository


def project_diff(project: Project, base: str) -> Diff:
    """Against the merge base of HEAD and `base`, or against HEAD. Call it while reading."""
    sides = _Sides(project)
    files = stamped_files(project.graph)
    folder = ""
    if repository := enclosing_repository(project.root.path):
        described = sides.compare(repository, "", files, base)
        steps = project.root.path.relative_to(repository.top).parts
        folder = "".join(f"{storable(step)}/" for step in steps)
    elif nested := sides.split_nested("", files)[1]:
        for inner, its_files in nested.items():
            sides.compare_nested(inner, its_files, base)
        described = f"{base or 'HEAD'} in each repository"
    else:
        raise CodekeepError(
            f"{project.name} is not in a git repository, so there is nothing to compare it with. "
            "Run `git init` and commit, or ask trace_call_path about a symbol."
        )
    changes = sides.changes()
    unseen = sorted(sides.unanalysed, key=lambda f: (not f.hidden, not f.is_code, f.file_path))
    return Diff(described, folder, changes, unseen, sides.remarks)


class _Sides:
    """Gathers the old side from each repository, then sets the graph's side beside it."""

    def __init__(self, project: Project) -> None:
        self.remarks: list[str] = []
        self.unanalysed: list[Unanalysed] = []
        self._project = project
        self._sources = Sources(project.root, project.graph)
        self._lookup = Lookup(project.graph.connection)
        self._ids = BlobIds(project)
        self._former_rules = FormerRules(project.root)
        self._old: dict[str, bytes | None] = {}  # of the files that differ; None for a new one
        self._old_bytes = 0

    def compare(
        self, repository: Repository, folder: str, files: list[StampedFile], base: str
    ) -> str:
        """Compare the files below a folder of the project, and say with what."""
        with Objects(repository) as objects:
            commit, described = _base_commit(objects, base)
            found = Comparison(self._project, objects, folder, self._ids, self._former_rules)
            found.run(commit, files)
            self._read_old(objects, found.differing)
        self.unanalysed += found.unanalysed
        if found.not_checked_out:
            self.remarks.append(
                f"The sparse checkout leaves out {found.not_checked_out:,} of the files, so no "
                "site or test in them is seen."
            )
        added, nested = self.split_nested(folder, found.untracked)
        self._old |= dict.fromkeys(file.path for file in added if self._is_addition(file))
        for inner, its_files in nested.items():
            self.compare_nested(inner, its_files, found.submodules.get(inner.folder, ""))
        return described

    def _is_addition(self, file: StampedFile) -> bool:
        """Git adds no socket or pipe, and another worktree is no change to this one."""
        record = self._project.graph.file(file.path) if file.hash is None else None
        return not (record and record.skipped in (SPECIAL_FILE, SECOND_CHECKOUT))

    def compare_nested(self, inner: _Nested, files: list[StampedFile], base: str) -> None:
        try:
            self.compare(inner.repository, inner.folder, files, base)
        except CodekeepError as error:
            check()
            reason = str(error).removesuffix(".")
            self.unanalysed.append(Unanalysed(inner.folder, "may have changed", reason, True))

    def split_nested(
        self, top: str, files: list[StampedFile]
    ) -> tuple[list[StampedFile], dict[_Nested, list[StampedFile]]]:
        """The files that are in no repository below a folder, and those of each one."""
        owners: dict[str, _Nested | None] = {top: None}
        groups = defaultdict(list)
        for file in files:
            groups[self._owner(_parent(file.path), owners)].append(file)
        return groups[None], {inner: its_files for inner, its_files in groups.items() if inner}

    def _owner(self, folder: str, known: dict[str, _Nested | None]) -> _Nested | None:
        """The outermost repository around a folder, below those that are known."""
        root, unknown = self._project.root.path, []
        while folder not in known:
            unknown.append(folder)
            folder = _parent(folder)
        owner = known[folder]
        for below in reversed(unknown):
            if owner is None and (repository := repository_at(root / native(below), root)):
                owner = _Nested(below, repository)
            known[below] = owner
        return owner

    def changes(self) -> list[FileChange]:
        self._ids.keep()
        _require_few(len(self._old), 0)
        declared = self._sources.linguist.language
        wanted = [
            (path, old)
            for path, old in self._old.items()
            if old and (may_parse(path) or declared(path))
        ]
        parsed = {}
        for each in self._project.recent_parses().parse(wanted, declared=declared):
            check()
            parsed[each.path] = each
        changes = (self._change(path, parsed.get(path)) for path in sorted(self._old))
        return list(filter(None, changes))

    def _change(self, path: str, parsed: Parsed | None) -> FileChange | None:
        check()
        old, record = self._old[path], self._project.graph.file(path)
        change = FileChange(path, None, None)
        if old is not None:
            text = old if parsed and parsed.plain else shown_text(path, old)
            change.old = Version(text, parsed.facts if parsed else None)
        if parsed and parsed.skipped and record and not record.skipped:
            self._name(path, f"its old text is unread ({parsed.skipped})", was_in_sight=False)
        # A tracked file that has a record and no hash has turned into a link.
        if record is None or (old is not None and record.hash is None):
            return change
        if record.skipped:
            was_in_sight = bool(parsed and parsed.facts)
            self._name(path, record.skipped, was_in_sight=was_in_sight)
            return None
        facts = self._lookup.whole_facts(record.id) if record.language else None
        try:
            change.new = Version(self._sources.text(path), facts)
        except SourceChanged:
            self._name(path, "still being written", was_in_sight=False)
            return None
        # A new line end or encoding alone changes nothing that is read.
        is_same = change.old and change.new.text == change.old.text != b""
        return None if is_same else change

    def _name(self, path: str, reason: str, *, was_in_sight: bool) -> None:
        self.unanalysed.append(unanalysed(path, "changed", reason, was_in_sight=was_in_sight))

    def _read_old(self, objects: Objects, files: dict[str, Id]) -> None:
        for path, id in files.items():
            _require_few(len(files), self._old_bytes)
            try:
                content = objects.blob(id)
            except Unreadable as error:
                # What it used to define is unknown, so nothing can be found broken by its loss.
                self._name(path, "its old text is unread", was_in_sight=False)
                self.remarks.append(f"All of {path} counts as changed. {error}")
                content = b""
            self._old[path] = content
            self._old_bytes += len(content)


def _parent(path: str) -> str:
    """The folder of a file or of a folder, as in `a/b/`."""
    return path[: path.rfind("/", 0, -1) + 1]


def _base_commit(objects: Objects, base: str) -> tuple[Commit | None, str]:
    revisions = Revisions(objects)
    head = revisions.head()
    if head is None and base in ("", "HEAD"):
        return None, "an empty repository, which has no commit yet"
    named = revisions.resolve(base or "HEAD")
    commit = revisions.merge_base(head, named, base) if head else named
    described = (base or "HEAD") if commit == named else f"the merge base with {base}"
    return commit, f"{described} ({commit.id[:7].decode()})"


def _require_few(files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise CodekeepError(
            f"The diff has {files:,} files, and the limit is {MAX_FILES:,} files or "
            f"{MAX_BYTES >> 20} MB. Name a nearer base, or commit or ignore some of them."
        )
