"""JSON5, as manifests are read and as the installer edits a client's settings."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from codekeep.clients.document import SettingsDocument
from codekeep.text.json5 import decode
from fuzz.fixtures import CHECKOUT, strings_in
from fuzz.targets import Reader

GUIDES = ("codekeep.text.json5", "codekeep.clients.formats.json5", "codekeep.clients.document")
BRIEF_RUNS = 15_000

_KEYS = ("mcpServers", "codekeep")
_ENTRY = {"command": "codekeep", "args": ["serve"]}


def seeds(scratch: Path) -> Iterator[bytes]:
    yield from strings_in("tests/text/test_json5.py", r"[\[{]")
    yield from strings_in("tests/clients/test_*.py", r"^\s*(\{|/[/*])")
    yield from (path.read_bytes() for path in CHECKOUT.glob("tests/link/**/tsconfig*.json"))


def tokens(scratch: Path) -> Iterable[bytes]:
    return b'//~/**/~,~\\u0041~\xe2\x80\xa8~NaN~"mcpServers":{}~codekeep:{}'.split(b"~")


@contextmanager
def reader(scratch: Path) -> Iterator[Reader]:
    def read(data: bytes) -> None:
        _agrees_with_json(data.decode(errors="replace"))
        with suppress(ValueError):
            _install_and_remove(SettingsDocument(Path("settings.json"), data))

    yield read


def _agrees_with_json(text: str) -> None:
    try:
        expected = json.loads(text)
    except (ValueError, RecursionError):
        with suppress(ValueError):
            decode(text)
    else:
        # The comment takes it off the path for plain JSON, which may nest a little deeper.
        if text.count("[") + text.count("{") < 500:
            assert repr(decode(f"// a comment\n{text}")) == repr(expected)


def _install_and_remove(document: SettingsDocument) -> None:
    document.put(_KEYS, _ENTRY)
    assert SettingsDocument(Path("settings.json"), document.encode()).get(_KEYS) == _ENTRY
    document.drop(_KEYS)
