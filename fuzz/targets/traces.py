"""Folded stacks and OpenTelemetry spans, from a file's bytes to the calls that they show."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from codekeep.errors import CodekeepError
from codekeep.recordings.frames import Observed
from codekeep.recordings.stacks import read_steps
from codekeep.text.decoding import clean
from fuzz.fixtures import RECORDED, recorded_graph, strings_in
from fuzz.targets import Reader

GUIDES = ("codekeep.recordings",)
BRIEF_RUNS = 4_000

_ATTRIBUTES = {"code.function": "run", "code.lineno": "3", "http.route": "/jobs/{id}"}


def seeds(scratch: Path) -> Iterator[bytes]:
    yield (RECORDED / "spans.json").read_bytes()
    yield from (RECORDED / "run.folded").read_bytes().splitlines()
    yield from strings_in("tests/analysis/test_traces.py", r";|^[\[{]")
    listed = [{"key": key, "value": {"stringValue": value}} for key, value in _ATTRIBUTES.items()]
    for attributes in (_ATTRIBUTES, listed):
        parent = {"name": "a", "spanId": "1", "kind": 2, "attributes": attributes}
        yield json.dumps([parent, {"name": "render", "spanId": "2", "parent_id": "1"}]).encode()


def tokens(scratch: Path) -> Iterable[bytes]:
    return b"null~[]~{}~1e999~\\ud800~ (jobs.py:3)~py::~ - ~::~<locals>~.".split(b"~")


@contextmanager
def reader(scratch: Path) -> Iterator[Reader]:
    def read(data: bytes) -> None:
        with suppress(CodekeepError):
            _, steps, _ = read_steps(clean(data).decode(errors="replace"))
            assert all(step.parent is None or step.parent < at for at, step in enumerate(steps))
            Observed(graph, steps)

    with recorded_graph(scratch) as graph:
        yield read
