"""Paths, lines and names as rows spell them, with nothing said twice."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

_OVERLOAD = re.compile(r"(?<=\w)(?:\([^()]*\)|#\d+)$")


class Row(NamedTuple):
    path: str
    line: int | str
    name: str = ""  # of the symbol around the line
    rest: str = ""


class RowWriter:
    """Leaves out a path or a name that the row above has: `a.py:3 load | x`, then `:7 | y`."""

    def __init__(self, path: str = "") -> None:
        self._path = path
        self._name = ""

    def place(self, path: str, line: int | str) -> str:
        is_new, self._path = path != self._path, path
        return f"{path * is_new}:{line}"

    def write(self, row: Row) -> str:
        name = row.name
        if row.path == self._path:
            name = "" if name == self._name else name or "(top level)"
        self._name = row.name
        return f"{self.place(row.path, row.line)} {name}".rstrip() + row.rest


def written(rows: Iterable[Row]) -> Iterator[str]:
    return map(RowWriter().write, rows)


def without_overload(dotted_name: str) -> str:
    return _OVERLOAD.sub("", dotted_name)


@lru_cache(1 << 10)
def short_name(path: str, dotted_name: str) -> str:
    """`Pool.get(int)` in `Pool.java` is `get`: the path has the type, and a line the overload."""
    name = without_overload(dotted_name)
    owner, dot, member = name.partition(".")
    stem = path.rpartition("/")[2].partition(".")[0]
    return member if dot and _letters(owner) == _letters(stem) else name


def name_in(path: str, qualified_name: str) -> str:
    """Empty for the file itself. A symbol of another file keeps its whole id."""
    if qualified_name.startswith(f"{path}:"):
        return short_name(path, qualified_name[len(path) + 1 :])
    return "" if qualified_name == path else qualified_name


def _letters(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()
