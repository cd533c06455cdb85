"""Running a tool, in the same way for every front end."""

import math
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

from codekeep.errors import CodekeepError
from codekeep.guard.call_log import LogEntry
from codekeep.guard.policy import policy
from codekeep.host.deadline import QUERY_SECONDS, Deadline, QueryStopped
from codekeep.indexing.progress import Progress, Report
from codekeep.project.project import Project
from codekeep.project.sources import SourceChanged
from codekeep.project.workspace import Workspace
from codekeep.tools.core.catalogue import SETS, Tool, modules_by_tool
from codekeep.tools.core.rendering import Answer, render

QUICK_SECONDS = 0.005


class Patience(NamedTuple):
    """How long a caller waits for the index, and how it follows and ends the wait."""

    seconds: float | None = None
    report: Report | None = None
    cancelled: Callable[[], bool] | None = None
    question_seconds: float = QUERY_SECONDS  # for the answer, once the index is there


UNHURRIED = Patience()
_NO_WAIT = Patience(0)
_patience = ContextVar("patience", default=UNHURRIED)


class ToolCall:
    """A tool with its checked arguments."""

    def __init__(self, tool: Tool, arguments: dict[str, Any], *, as_json: bool = False) -> None:
        self._logged = LogEntry("tool", tool.name, arguments)
        self._tool = tool
        self._as_json = as_json
        with self._logged.recording_failure():
            _require_allowed(tool)
            self._arguments = tool.check(arguments)
        self._project = self._arguments.pop("project", None) if tool.takes_project else None

    def run(self, workspace: Workspace, patience: Patience = UNHURRIED) -> str:
        """The rendered answer. A `CodekeepError` is for the caller to show."""
        answer, notice = self.answer(workspace, patience)
        return render(answer, as_json=self._as_json, notice=notice)

    def run_quickly(self, workspace: Workspace) -> str | None:
        """The rendered answer if it is to be had without waiting, or else None."""
        with self._logged.recording_failure():
            text = self._run_quickly(workspace)
        if text is not None:
            self._logged.end()
        return text

    def answer(self, workspace: Workspace, patience: Patience = UNHURRIED) -> tuple[Answer, str]:
        """The answer as data, and what must be said with it."""
        with self._logged.recording_failure():
            answer = self._answer(workspace, patience)
        self._logged.end()
        return answer

    def _run_quickly(self, workspace: Workspace) -> str | None:
        if not (self._tool.quick and self._tool.needs_graph):
            return None
        project = workspace.project(self._project)
        if not project.is_fresh():
            return None
        try:
            answer, notice = self._read(project, QUICK_SECONDS, _NO_WAIT)
        except (QueryStopped, SourceChanged):
            return None
        return None if notice else render(answer, as_json=self._as_json)

    def _answer(self, workspace: Workspace, patience: Patience) -> tuple[Answer, str]:
        tool, token = self._tool, _patience.set(patience)
        try:
            with Deadline(math.inf, patience.cancelled):
                if not tool.takes_project:
                    return tool.function(workspace, **self._arguments), ""
                project = workspace.project(self._project)
                if tool.prepare:
                    tool.prepare(project, self._arguments)
                if not tool.needs_graph:
                    return tool.function(project, **self._arguments), ""
                try:
                    return self._read(project, patience.question_seconds, patience)
                except SourceChanged:
                    return self._read(project, patience.question_seconds, patience)
        finally:
            _patience.reset(token)

    def _read(self, project: Project, seconds: float, patience: Patience) -> tuple[Answer, str]:
        def question() -> Answer | CodekeepError:
            try:
                with Deadline(seconds):
                    return self._tool.function(project, **self._arguments)
            except CodekeepError as error:
                return error

        subject_of = None if patience is _NO_WAIT else self._tool.about
        about = subject_of(self._arguments) if subject_of else ""
        outcome, progress = project.read(question, patience.seconds, patience.report, about)
        notice = partial_notice(progress)
        if isinstance(outcome, Answer):
            return outcome, notice
        # "No such symbol" would mislead while some files are still to be read.
        if notice and type(outcome) is CodekeepError:
            raise CodekeepError(f"{notice}\n{outcome}")
        raise outcome


def _require_allowed(tool: Tool) -> None:
    for name in SETS:
        if not policy().allows(name) and tool.name in modules_by_tool([name]):
            policy().check_tools(name)


def current_patience() -> Patience:
    """For a tool that asks for the graph itself."""
    return _patience.get()


def partial_notice(progress: Progress | None) -> str:
    if progress is None:
        return ""
    return f"PARTIAL: the index is not finished ({progress}). Call again for a complete answer."
