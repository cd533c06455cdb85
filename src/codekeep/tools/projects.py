"""The tools that build, describe, list and delete graphs."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Annotated

from msgspec import Struct

from codekeep.guard.confinement import missing_protections
from codekeep.guard.paths import storable
from codekeep.languages.file_kinds import source_extension
from codekeep.project.project import Project
from codekeep.project.workspace import Workspace
from codekeep.store.graph import Graph
from codekeep.store.queries.status import (
    Problem,
    file_totals,
    files_by_language,
    graph_totals,
    problems,
    unparsed_files,
)
from codekeep.tools.core.calling import current_patience, partial_notice
from codekeep.tools.core.catalogue import Short, Unlisted, tool
from codekeep.tools.core.paging import AnswerBudget, Offset
from codekeep.tools.core.rendering import Answer, counted

# index_status is how a caller learns of progress, so it does not wait out a long first index.
STATUS_WAIT_SECONDS = 5.0
EXAMPLES_SHOWN = 5
_EXTENSIONS_NAMED = 3


class Indexed(Answer):
    root: str
    complete: bool
    files: int
    parsed: int
    left_out: int
    changed: int
    removed: int
    seconds: float
    notes: list[str]

    def lines(self) -> Iterator[str]:
        yield from self.notes
        yield f"{self.root}: {counted(self.files, 'file')}, {self.parsed:,} of them parsed."
        if self.complete and (self.changed or self.removed):
            removed = f" and removed {self.removed:,}" if self.removed else ""
            yield f"Indexed {counted(self.changed, 'file')}{removed} in {self.seconds:.2f} s."
        elif self.complete:
            yield "Up to date."
        if self.left_out:
            yield f"{self.left_out:,} left out: index_status says which, and why."


class LeftOut(Struct):
    reason: str
    total: int
    paths: list[str]


class StatusReport(Answer):
    root: str
    complete: bool
    progress: str
    freshness: str
    files: int
    languages: dict[str, int]
    nodes: int
    calls: int
    unresolved_calls: int
    ignored: list[str]
    left_out: list[LeftOut]
    notes: list[str]
    next_offset: int | None = None

    def lines(self) -> Iterator[str]:
        state = "up to date" if self.complete else f"PARTIAL, {self.progress}"
        yield f"{self.root}: {state}; {self.freshness}."
        calls = f"{counted(self.calls, 'resolved call')}, {self.unresolved_calls:,} unresolved"
        yield f"{counted(self.files, 'file')}, {counted(self.nodes, 'node')}, {calls}."
        if self.languages:
            yield ", ".join(f"{name} {count:,}" for name, count in self.languages.items())
        yield from self.notes
        if self.ignored:
            yield f"Ignored: {_examples(self.ignored[:EXAMPLES_SHOWN], len(self.ignored))}"
        for group in self.left_out:
            yield f"{group.reason}: {_examples(group.paths, group.total)}"
        if self.next_offset is not None:
            yield f"Every path: all_paths=true offset={self.next_offset}"


class ProjectEntry(Struct):
    name: str
    root: str
    indexed: bool


class Projects(Answer):
    projects: list[ProjectEntry]

    def lines(self) -> Iterator[str]:
        for at, each in enumerate(self.projects):
            marks = " (default)" * (at == 0) + " (not indexed yet)" * (not each.indexed)
            yield f"{each.name} {each.root}{marks}"


class Deleted(Answer):
    root: str

    def lines(self) -> Iterator[str]:
        yield f"Deleted the graph of {self.root}. The next question about it builds a new one."


@tool(read_only=False)
def index_repository(
    workspace: Workspace,
    repo_path: Annotated[str, "A folder in the server's roots", Short] = "",
    rebuild: Annotated[bool, "Discard the graph first", Unlisted] = False,
    project: Annotated[str, "A project's name, in place of `repo_path`", Short, Unlisted] = "",
) -> Indexed:
    """Index a folder as a project. Rarely needed: every tool updates the index first.

    A folder inside a root becomes a project of its own, which other tools reach with `project`.
    """
    chosen = workspace.open(repo_path) if repo_path else workspace.project(project)
    start, before = time.monotonic(), chosen.status().last_update
    if rebuild:
        chosen.delete()
    patience = current_patience()
    (files, parsed, left_out), progress = chosen.read(
        lambda: file_totals(chosen.graph), patience.seconds, patience.report
    )
    status = chosen.status()
    update = status.last_update
    changed, removed = (0, 0) if update is before else (update.changed, update.removed)
    notes = [partial_notice(progress), *status.notes] if progress else status.notes
    if status.ignored and not parsed and not progress:
        ignored = _examples(status.ignored[:EXAMPLES_SHOWN], len(status.ignored))
        notes.append(f"No source was found. Ignore rules leave out: {ignored}")
    seconds = round(time.monotonic() - start, 3)
    return Indexed(
        _root(chosen), not progress, files, parsed, left_out, changed, removed, seconds, notes
    )


@tool(read_only=True, needs_graph=False)
def index_status(
    project: Project,
    all_paths: Annotated[bool, "List every file that was left out", Unlisted] = False,
    offset: Annotated[Offset, Unlisted] = 0,
) -> StatusReport:
    """How far the index is, what it holds, and which files were left out and why."""
    patience = current_patience()

    def describe() -> StatusReport:
        graph, status = project.graph, project.status()
        totals = graph_totals(graph)
        left_out, next_offset = _left_out(graph, all_paths, offset)
        return StatusReport(
            root=_root(project),
            complete=True,
            progress="",
            freshness=status.freshness,
            files=file_totals(graph).indexed,
            languages=files_by_language(graph),
            nodes=totals.nodes,
            calls=totals.calls,
            unresolved_calls=totals.open_calls,
            ignored=status.ignored,
            left_out=left_out,
            notes=[*missing_protections(), *status.notes],
            next_offset=next_offset,
        )

    wait = patience.seconds and min(patience.seconds, STATUS_WAIT_SECONDS)
    answer, progress = project.read(describe, wait, patience.report)
    if progress:
        answer.complete, answer.progress = False, str(progress)
    return answer


@tool(read_only=True)
def list_projects(workspace: Workspace) -> Projects:
    """The projects in this server's roots. Other tools take one's name or path as `project`."""
    return Projects(
        [
            ProjectEntry(each.name, _root(each), each.index_path.exists())
            for each in workspace.projects()
        ]
    )


@tool(read_only=False, destructive=True, needs_graph=False)
def delete_project(project: Project) -> Deleted:
    """Delete a project's graph. Source, memories and traces stay."""
    project.delete()
    return Deleted(_root(project))


def _left_out(graph: Graph, all_paths: bool, offset: int) -> tuple[list[LeftOut], int | None]:
    """Files by reason: a few of each, or a page of them all. Also where the next page starts."""
    groups: dict[str, LeftOut] = {}
    budget = AnswerBudget(4000)
    next_offset = None
    for at, (path, reason) in enumerate(chain(_unread_sources(graph), problems(graph))):
        group = groups.setdefault(reason, LeftOut(reason, 0, []))
        group.total += 1
        if at < offset:
            continue
        if (all_paths or len(group.paths) < EXAMPLES_SHOWN) and budget.take(min(len(path), 2000)):
            group.paths.append(path)
        elif next_offset is None:
            next_offset = at if all_paths else 0
    return list(groups.values()), next_offset


def _unread_sources(graph: Graph) -> list[Problem]:
    """Programs and templates in no language that we read, the commonest extension first."""
    extensions = {path: source_extension(path) for path in unparsed_files(graph)}
    counts = Counter(filter(None, extensions.values()))
    named = [extension for extension, _ in counts.most_common(_EXTENSIONS_NAMED)]
    reason = "No parser, so only words and mentions are found in {} files"
    return [
        Problem(path, reason.format(group))
        for group in (*named, "other")
        for path, extension in extensions.items()
        if extension and group == (extension if extension in named else "other")
    ]


def _examples(paths: list[str], total: int) -> str:
    rest = total - len(paths)
    if not paths:
        return counted(total, "file")
    return ", ".join(paths) + (f" and {rest:,} more" if rest else "")


def _root(project: Project) -> str:
    return storable(str(project.root.path))
