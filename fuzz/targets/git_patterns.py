"""Git's files of text: settings, ignore files and attributes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from codekeep.git.attributes import attribute_lines
from codekeep.git.config import settings
from codekeep.git.ignore import IgnoreFile
from fuzz.fixtures import CHECKOUT, strings_in
from fuzz.targets import Reader

GUIDES = ("codekeep.git.config", "codekeep.git.ignore", "codekeep.git.attributes")
BRIEF_RUNS = 5_000


def seeds(scratch: Path) -> Iterator[bytes]:
    yield (CHECKOUT / ".gitignore").read_bytes()
    for tests in ("tests/git/test_*.py", "tests/indexing/test_*.py"):
        yield from strings_in(tests, r"^(\[\w+.*\]\n|[!/]?\S*[*\[]\S*( \S+=\S+)?(\n|$))")


def tokens(scratch: Path) -> Iterable[bytes]:
    return b'**/~[!a-z]~[[:alpha:]]~\\\n~\r\n~[a "b"]'.split(b"~")


@contextmanager
def reader(scratch: Path) -> Iterator[Reader]:
    def read(data: bytes) -> None:
        list(settings(data))
        attribute_lines(data)
        for ignore_case in (False, True):
            with suppress(ValueError):
                # Whatever comes before it, the last line decides.
                rules = IgnoreFile(data + b"\n!*.p[y]", ignore_case)
                assert rules.ignores("src/a.py", is_folder=False) is False

    yield read
