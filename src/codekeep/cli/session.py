"""What every command on a project does: confine itself, open the project, run a tool, print."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from codekeep.cli.progress import ProgressBar
from codekeep.errors import UsageError
from codekeep.guard import confinement
from codekeep.guard.policy import policy
from codekeep.guard.state import granted
from codekeep.indexing import known_projects
from codekeep.indexing.location import default_root
from codekeep.indexing.stand_in import find_stand_in
from codekeep.project.workspace import Workspace, readable_paths
from codekeep.tools.core.calling import Patience, ToolCall
from codekeep.tools.core.catalogue import OPEN_SETS, Tool, find_tool
from codekeep.tools.core.rendering import Answer, render
from codekeep.workers import load_worker

_ONLY_CAPTURED = "The state folder is read-only, so this searches only what was stored meanwhile."


def add_sandbox_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--require-sandbox",
        action="store_true",
        help="refuse to run unless the kernel enforces every protection",
    )


def add_common_options(parser: ArgumentParser) -> None:
    """`--json`, `--root` and `--require-sandbox`, to pass on to `answer`."""
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.add_argument(
        "--root", metavar="PATH", help="the project (default: this folder's git work tree)"
    )
    add_sandbox_option(parser)


def project_root(named: str | None) -> Path:
    """The folder that the user named, or else the project of the current folder."""
    try:
        if named is None:
            return default_root(Path.cwd())
        root = Path(os.path.realpath(os.path.expanduser(named)))
    except FileNotFoundError:
        raise UsageError("The current folder no longer exists. Change to a project.") from None
    if not os.path.isdir(root):
        raise UsageError(f"{named} is not a folder. Name the folder of a project.")
    return root


@contextmanager
def confined_workspace(
    roots: Sequence[Path], *, watch: bool = False, may_stand_in: bool = False
) -> Iterator[Workspace]:
    """Give up everything but the roots, and open them. `confinement.begin` comes first."""
    # Answers build long lists of rows and few cycles, which the default would scan again and again.
    gc.set_threshold(100_000)
    policy().check_roots(roots)
    claim = known_projects.claim_stand_in(roots[0]) if may_stand_in else None
    claim = claim or known_projects.claim(roots)
    confinement.confine(claim.grant, [*readable_paths(roots), *claim.readable])
    with Workspace(roots, watch=watch) as workspace:
        yield workspace


@contextmanager
def session(
    root: str | None = None, require_sandbox: bool = False, *, may_stand_in: bool = True
) -> Iterator[Workspace]:
    """A command that changes the user's data must not use a stand-in, where no server looks."""
    confinement.begin(load_worker, require_sandbox=require_sandbox)
    with confined_workspace([project_root(root)], may_stand_in=may_stand_in) as workspace:
        yield workspace


def ask(
    tool: str, arguments: dict[str, Any], root: str | None = None, require_sandbox: bool = False
) -> Answer:
    """Run a tool, first indexing to the end if it needs the graph."""
    found = find_tool(tool, OPEN_SETS)
    may_stand_in = _suits_a_stand_in(found, project_root(root))
    with session(root, require_sandbox, may_stand_in=may_stand_in) as workspace:
        if tool == "ctx_search" and (grant := granted()) and grant.replaced:
            print(f"codekeep: {_ONLY_CAPTURED}", file=sys.stderr)
        with ProgressBar() as bar:
            patience = Patience(report=bar.show, question_seconds=found.command_seconds)
            return ToolCall(found, arguments).answer(workspace, patience)[0]


def _suits_a_stand_in(tool: Tool, root: Path) -> bool:
    if tool.name == "ctx_search":
        stand_in = find_stand_in(root)
        return stand_in is not None and (stand_in / "outputs.db").exists()
    if tool.name in ("index_repository", "ctx_index"):
        return True
    # The checkpoint is only in the real folder.
    return tool.read_only and tool.name != "memory_get_last"


def answer(tool: str, arguments: dict[str, Any], options: Namespace) -> int:
    """Print a tool's answer. The options are those of `add_common_options`."""
    print(render(ask(tool, arguments, options.root, options.require_sandbox), as_json=options.json))
    return 0
