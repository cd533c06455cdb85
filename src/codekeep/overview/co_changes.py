"""A project's recent history. It is read when asked for, and kept for the next time."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import combinations, islice
from math import inf
from weakref import WeakKeyDictionary

import msgspec

from codekeep.analysis.ranking.commit_words import CommitWords
from codekeep.errors import CodekeepError
from codekeep.git.history import change_reader, recent_commits
from codekeep.git.objects import Commit, Objects
from codekeep.git.packs import Unreadable
from codekeep.git.repository import enclosing_repository
from codekeep.git.revisions import Revisions
from codekeep.guard.paths import read_named_file, storable
from codekeep.guard.secrets import mask_text
from codekeep.guard.state import write_atomic
from codekeep.host.deadline import check
from codekeep.indexing.overlay import HISTORY
from codekeep.model.vocabulary import EdgeType
from codekeep.project.project import Project
from codekeep.store.observed import Observation

COMMITS = 500
# Two files change together if they did so this often, in this share of the quieter one's commits.
TOGETHER, SHARE = 3, 0.3
_FOCUSED_FILES = 20
_MAX_PAIRS = 500
# What a search spends on commits that were not read before, which is mostly enough for them all.
# A server reads the rest meanwhile, and a command goes on from there the next time.
_SEARCH_SECONDS = 0.5
_CACHE = "commits-and-subjects"
_WORDS: WeakKeyDictionary[Project, tuple[str, CommitWords]] = WeakKeyDictionary()


class History(msgspec.Struct):
    head: str = ""
    commits: dict[str, list[str]] = {}  # the files of each
    remark: str = ""  # why it is shorter than it could be
    subjects: dict[str, str] = {}  # of each commit, masked
    is_unfinished: bool = False  # the time for reading it ran out

    def take(self, commit: str, other: "History") -> None:
        self.commits[commit], self.subjects[commit] = other.commits[commit], other.subjects[commit]

    def churn(self) -> Counter[str]:
        return Counter(path for paths in self.commits.values() for path in paths)

    def pairs(self) -> list[tuple[str, str, int]]:
        """The files that change together, and how often, most often first."""
        focused = (paths for paths in self.commits.values() if len(paths) <= _FOCUSED_FILES)
        counts = Counter(pair for paths in focused for pair in combinations(paths, 2))
        churn = self.churn()
        found = [
            (one, other, count)
            for (one, other), count in counts.items()
            if count >= max(TOGETHER, SHARE * min(churn[one], churn[other]))
        ]
        return sorted(found, key=lambda pair: (-pair[2], pair))[:_MAX_PAIRS]


def read_history(project: Project) -> History:
    """As of the last `current_history`."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.msgpack.decode(read_named_file(project.state / _CACHE), type=History)
    return History()


def refresh_history(project: Project) -> None:
    """Catch up with HEAD. The next read of the graph has FILE_CHANGES_WITH edges to match."""
    history = current_history(project, may_have_grown=True)
    kind = EdgeType.FILE_CHANGES_WITH.value
    edges = [Observation(kind, a, "", b, "", 0, count) for a, b, count in history.pairs()]
    file, content = project.state / HISTORY, msgspec.json.encode({history.head: edges})
    if not file.exists() or read_named_file(file) != content:
        write_atomic(file, content)
        project.invalidate()


def current_history(
    project: Project, *, may_have_grown: bool = False, seconds: float = inf
) -> History:
    """As of HEAD. One that ended early is read anew only if it `may_have_grown`."""
    known = read_history(project)
    try:
        history = _current(project, known, may_have_grown and bool(known.remark), seconds)
    except CodekeepError as error:
        check()
        history = History(remark=str(error))
    if history != known:
        write_atomic(project.state / _CACHE, msgspec.msgpack.encode(history))
    return history


def commit_words(project: Project) -> CommitWords:
    """For ranking. A server makes it once for each HEAD, and no search waits long for it."""
    head, words = _WORDS.get(project, ("", None))
    if words is None or head != _head(project):
        words = _learn_words(project, _SEARCH_SECONDS)
        if words.is_unfinished:
            threading.Thread(target=_finish_words, args=(project,), daemon=True).start()
    return words


def _learn_words(project: Project, seconds: float) -> CommitWords:
    history = current_history(project, seconds=seconds)
    commits = ((history.subjects[id], paths) for id, paths in history.commits.items())
    words = CommitWords(commits, is_unfinished=history.is_unfinished)
    _WORDS[project] = history.head, words
    return words


def _finish_words(project: Project) -> None:
    """If this fails, the next search tries again, and can report why."""
    try:
        _learn_words(project, inf)
    except (OSError, CodekeepError):
        _WORDS.pop(project, None)


def _head(project: Project) -> str:
    with suppress(CodekeepError):
        if repository := enclosing_repository(project.root.path):
            with Objects(repository) as objects:
                return head.id.decode() if (head := Revisions(objects).head()) else ""
    return ""


def _current(project: Project, known: History, again: bool, seconds: float) -> History:
    repository = enclosing_repository(project.root.path)
    if repository is None:
        return History(remark="This is not a git repository, so it has no history.")
    with Objects(repository) as objects:
        head = Revisions(objects).head()
        if head is None:
            return History(remark="The repository has no commit yet.")
        history = History(head.id.decode())
        if known.head == history.head and not (again or known.is_unfinished):
            return known
        changed = change_reader(objects, objects.folder_name(project.root.path))
        try:
            _read(history, islice(recent_commits(objects, head), COMMITS), changed, known, seconds)
        except Unreadable as error:
            history.remark = f"The history ends early. {error}"
        if objects.shallow and len(history.commits) < COMMITS and not history.is_unfinished:
            history.remark = "This clone is shallow. `git fetch --unshallow` gives more history."
        return history


def _read(
    history: History,
    commits: Iterable[Commit],
    changed: Callable[[Commit], list[bytes]],
    known: History,
    seconds: float,
) -> None:
    """Only new commits count against the time, so that each reading gets further."""
    for commit in commits:
        id = commit.id.decode()
        if id in known.commits:
            history.take(id, known)
        elif seconds > 0:
            start = time.thread_time()
            history.commits[id] = list(map(storable, map(os.fsdecode, changed(commit))))
            history.subjects[id] = mask_text(commit.subject.decode(errors="replace"))
            seconds -= time.thread_time() - start
        else:
            history.is_unfinished = True
            older = [id for id in known.commits if id not in history.commits]
            for id in older[: COMMITS - len(history.commits)]:
                history.take(id, known)
            return
