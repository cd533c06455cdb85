"""Files that were parsed lately, for a question that would parse the same bytes again.

A diff needs the old side of each changed file. That is most often what an update has just replaced
in the graph, or what the last such question had parsed.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import apsw

from codekeep.host.sized_cache import SizedCache
from codekeep.indexing.stamps import content_hash
from codekeep.languages.detection import is_open_to_declaration
from codekeep.store.lookup import Lookup
from codekeep.store.packed_facts import PackedFacts, pack
from codekeep.store.upkeep import extracted
from codekeep.workers.pool import Parsed, Pool

_KEPT_BYTES = 16 << 20


class _Key(NamedTuple):
    path: str
    hash: int
    with_demands: bool = False
    declared: str = ""


class _Kept(NamedTuple):
    facts: bytes  # packed
    plain: bool


class RecentParses:
    """Threads may share it. Each reader gets facts of its own."""

    def __init__(self, pool: Callable[[], Pool]) -> None:
        self._pool = pool
        self._kept: SizedCache[_Key, _Kept] = SizedCache(_KEPT_BYTES)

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
                yield Parsed(path, PackedFacts(kept.facts), kept.plain)
            else:
                unparsed.append((path, content))
        for parsed in self._pool().parse(unparsed, with_demands=with_demands, declared=declared):
            if parsed.packed:
                self._keep(keys[parsed.path], _Kept(parsed.packed.whole, parsed.plain))
            yield parsed

    def keep_from(self, graph: apsw.Connection, path: str, hash_: int) -> None:
        """Call it before a file's facts are replaced. The graph does not say what was declared."""
        found = None if is_open_to_declaration(path) else extracted(graph, path, hash_)
        if found and found.file:
            facts = Lookup(graph).whole_facts(found.file)
            self._keep(_Key(path, hash_), _Kept(pack(facts), bool(found.plain)))

    def _keep(self, key: _Key, kept: _Kept) -> None:
        self._kept.put(key, kept, len(kept.facts))
