"""Manifests are read for the settings that decide where imports lead."""

import re
from collections.abc import Callable, Iterator

from codekeep.extract.reader import Reader
from codekeep.extract.spec import Syntax
from codekeep.model.facts import Bind, Binding, Op

MAX_DEPTH = 32
_LINE = re.compile(r"\bline (\d+)")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can spell one, and no path holds one


def manifest(parse: Callable[[str], object], *keys: str) -> Syntax:
    """Keeps the strings under some top-level keys. A broken manifest has none, and says where."""

    def finish(reader: Reader) -> None:
        try:
            document = parse(reader.source.decode())
        except (ValueError, RecursionError) as error:
            said = _LINE.search(str(error))
            reader.broken_line = int(said[1]) if said else 1
            return
        if not isinstance(document, dict):
            return
        for key in keys:
            for path, text in _strings(key, document.get(key), MAX_DEPTH):
                reader.bindings.append(Binding(Bind.SETTING, 0, path, reader.emit(Op.TEXT, text)))

    return Syntax(finish=finish)


def _strings(path: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        if not _HALF_CHARACTER.search(path + value):
            yield path, value
    elif depth == 0:
        return
    elif isinstance(value, list):
        for item in value:
            yield from _strings(path, item, depth - 1)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _strings(f"{path} {key}", item, depth - 1)
