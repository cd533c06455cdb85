"""Files that were parsed lately, for a question that would parse the same bytes again.

A diff needs the old side of each changed file. That is most often what an update has just replaced
in the graph, or what the last such question had parsed.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import apsw
import msgspec

from codekeep.indexing.stamps import content_hash
from codekeep.languages.detection import is_open_to_declaration
from codekeep.store.lookup import Lookup
from codekeep.store.upkeep import extracted
from codekeep.workers.pool import Parsed, Pool

_KEPT_BYTES = 16 << 20
_decode = msgspec.msgpack.Decoder(Parsed).decode


class _Key(NamedTuple):
    path: str
    hash: int
    with_demands: bool = False
    declared: str = ""


class RecentParses:
    """Threads may share it. Each reader gets facts of its own."""

    def __init__(self, pool: Callable[[], Pool]) -> None:
        self._pool = pool
        self._lock = threading.Lock()
        self._kept: dict[_Key, bytes] = {}  # the oldest first
        self._size = 0

    def parse(
        self,
        files: Iterable[tuple[str, bytes]],
        *,
        with_demands: bool = False,
        declared: Callable[[str], str] = lambda path: "",
    ) -> Iterator[Parsed]:
        """As `Pool.parse`, but without terms."""
        keys, unparsed = {}, []
        for path, content in files:
            keys[path] = _Key(path, content_hash(content), with_demands, declared(path))
            if kept := self._kept.get(keys[path]):
                yield _decode(kept)
            else:
                unparsed.append((path, content))
        for parsed in self._pool().parse(unparsed, with_demands=with_demands, declared=declared):
            if parsed.facts:
                self._keep(keys[parsed.path], parsed)
            yield parsed

    def keep_from(self, graph: apsw.Connection, path: str, hash_: int) -> None:
        """Call it before a file's facts are replaced. The graph does not say what was declared."""
        found = None if is_open_to_declaration(path) else extracted(graph, path, hash_)
        if found and found.file:
            facts = Lookup(graph).whole_facts(found.file)
            self._keep(_Key(path, hash_), Parsed(path, facts, bool(found.plain)))

    def _keep(self, key: _Key, parsed: Parsed) -> None:
        encoded = msgspec.msgpack.encode(Parsed(parsed.path, parsed.facts, parsed.plain))
        with self._lock:
            self._size += len(encoded) - len(self._kept.pop(key, b""))
            self._kept[key] = encoded
            while self._size > _KEPT_BYTES:
                self._size -= len(self._kept.pop(next(iter(self._kept))))
