"""What the targets start from. All of it is this project's own."""

import ast
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codekeep.project.workspace import Workspace
from codekeep.store.graph import Graph

CHECKOUT = Path(__file__).resolve().parent.parent
RECORDED = CHECKOUT / "tests/analysis/fixtures/recorded"


def strings_in(tests: str, holding: str) -> list[bytes]:
    """The string literals in which a pattern is found, from the test files that a glob names."""
    literals = {
        node.value
        for path in CHECKOUT.glob(tests)
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    return [each.encode(errors="replace") for each in sorted(literals) if re.search(holding, each)]


@contextmanager
def recorded_graph(scratch: Path) -> Iterator[Graph]:
    """The graph of the small program whose runs the tests have recorded."""
    root = scratch / "recorded"
    shutil.copytree(RECORDED, root, dirs_exist_ok=True)
    with Workspace([root]) as workspace:
        project = workspace.project()
        project.refresh()
        yield project.graph
