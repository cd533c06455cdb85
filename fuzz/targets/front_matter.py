"""A note's front matter, as it is read and as an update rewrites it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import msgspec

from codekeep.memory.front_matter import BrokenNote
from codekeep.memory.note import load_note, parse
from codekeep.text.decoding import decode
from fuzz.fixtures import strings_in
from fuzz.targets import Reader

GUIDES = ("codekeep.memory.front_matter", "codekeep.memory.note")
BRIEF_RUNS = 3_000


def seeds(scratch: Path) -> list[bytes]:
    return strings_in("tests/memory/test_*.py", r"^\s*---")


def tokens(scratch: Path) -> Iterable[bytes]:
    """YAML is parsed in C, which gives the fuzzer no hints."""
    return "\n? ~\n: ~: |+\n  a\n~\n  # a\n~\n\n~: &a ~: *a~!!str ~\x85~\u2028~\r".encode().split(
        b"~"
    )


@contextmanager
def reader(scratch: Path) -> Iterator[Reader]:
    def read(data: bytes) -> None:
        with suppress(BrokenNote):
            msgspec.msgpack.encode(load_note("note.md", data, 0))
            _update_loses_nothing(decode(data).text)

    yield read


def _update_loses_nothing(text: str) -> None:
    """Each of the first keys is set and removed in turn, and one is added."""
    old = parse(text)
    for name in (*islice(old.fields, 4), "added"):
        for value in (["new: value"], None):
            new = parse(old.rewritten({name: value}))
            expected = {key: v for key, v in (old.fields | {name: value}).items() if v is not None}
            assert (new.fields, new.body) == (expected, old.body)
