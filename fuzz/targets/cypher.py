"""Cypher, from a query's text to the rows as they are shown."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from codekeep.cypher.budget import Budget
from codekeep.cypher.code_graph import CodeGraph
from codekeep.cypher.results import to_data
from codekeep.cypher.running import run_query
from codekeep.errors import CodekeepError
from codekeep.tools.core.rendering import render
from codekeep.tools.query import Table
from fuzz.fixtures import CHECKOUT, recorded_graph, strings_in
from fuzz.targets import Reader

GUIDES = ("codekeep.cypher",)
BRIEF_RUNS = 4_000

_MANUAL = CHECKOUT / "docs/cypher.md"
_PARAMETERS = {"name": "run", "n": 2, "names": ["run", None]}


def seeds(scratch: Path) -> Iterator[bytes]:
    yield from re.findall(rb"```cypher\r?\n(.*?)```", _MANUAL.read_bytes(), re.DOTALL)
    yield from strings_in("tests/cypher/test_*.py", r"^(MATCH|RETURN|UNWIND|WITH) ")
    for expression in strings_in("tests/cypher/test_engine.py", r"^(\[|[a-zA-Z]+\()"):
        yield b"RETURN " + expression


def tokens(scratch: Path) -> Iterable[bytes]:
    """What the manual spells as code, and numbers at their limits."""
    quoted = re.findall(rb"`([^`\n]{2,30})`", _MANUAL.read_bytes())
    return [*quoted, b"9223372036854775807", b"1e308", b"0.0/0", b"null", b"[]", b"''", b"{}"]


@contextmanager
def reader(scratch: Path) -> Iterator[Reader]:
    def read(data: bytes) -> None:
        layout, budget = CodeGraph(graph.connection), Budget(seconds=0.5, size=8 << 20)
        text = data.decode(errors="replace")
        with suppress(CodekeepError):
            with run_query(layout, text, _PARAMETERS, budget) as result:
                table = Table(result.columns, list(map(to_data, islice(result.rows, 50))))
            assert all(len(row) == len(table.columns) for row in table.rows)
            render(table).encode()
            render(table, as_json=True).encode()

    with recorded_graph(scratch) as graph:
        yield read
