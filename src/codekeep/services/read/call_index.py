"""A file's calls by their place in its bytes, so that a rule visits only those near its words."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

    from codekeep.extract.matches import Matches

_end = attrgetter("end_byte")


class CallIndex:
    def __init__(self, matches: Matches) -> None:
        self.by_name_end: dict[int, Node] = {}
        for whole, callees, receivers in matches.calls:
            if not receivers:
                self.by_name_end.update(zip(map(_end, callees), whole, strict=True))

    def given(self, positions: list[int], reach: int) -> Iterator[tuple[int, Node]]:
        """The calls that have one of these sorted bytes within `reach` of their name's end."""
        for name_end, call in self.by_name_end.items() if positions else ():
            at = bisect_left(positions, name_end)
            if at < len(positions) and positions[at] < name_end + reach:
                if positions[at] < call.end_byte:
                    yield name_end, call
