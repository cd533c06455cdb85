"""Links many files on several cores: in this process, and in linker processes beside it.

Linking a file only reads the graph's nodes and facts, so it gives the same rows wherever it runs.
Each process takes a run of neighbouring files, because those look up the same things.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from codekeep.errors import CodekeepError
from codekeep.guard.worker_pipes import open_worker
from codekeep.host.capacity import capacity
from codekeep.link.outcomes import Links
from codekeep.workers.link_worker import NUMBER

# One process writes the rows, and each linker has a cache of its own to fill.
_MAX_LINKERS = 3
_MEMORY_PER_LINKER = 700 << 20
BYTES_WORTH_A_LINKER = 700 << 10
_MAX_QUEUED = 256

_decode = msgspec.msgpack.Decoder(Links).decode


class _Linker:
    def __init__(self) -> None:
        self.channel = open_worker("codekeep.workers.link_worker", "link")
        self.share: deque[int] = deque()  # its files that another may still take over
        self.queued: deque[int] = deque()  # those that it has been sent

    def feed(self) -> None:
        """Send enough to outlast a pause in this process, but less and less toward the end."""
        while self.share and len(self.queued) < min(_MAX_QUEUED, 2 + len(self.share) // 4):
            self.queued.append(self.share.popleft())
            self.channel.outbox += NUMBER.pack(self.queued[-1])
        self.channel.send()

    def replies(self) -> Iterator[Links]:
        self.channel.receive()
        inbox = self.channel.inbox
        while len(inbox) >= NUMBER.size:
            end = NUMBER.size + NUMBER.unpack_from(inbox)[0]
            if len(inbox) < end:
                return
            links = _decode(inbox[NUMBER.size : end])
            del inbox[:end]
            self.queued.popleft()
            yield links


class Linkers:
    """A linker that cannot start, or dies, only leaves more for the others."""

    def __init__(self, source_bytes: int) -> None:
        """Start as many as this much source is worth. They get ready in the meantime."""
        cores, memory = capacity()
        room = min(cores, memory // _MEMORY_PER_LINKER) - 1
        self._crew: list[_Linker] = []
        with suppress(CodekeepError, OSError):
            for _ in range(min(room, _MAX_LINKERS, source_bytes // BYTES_WORTH_A_LINKER)):
                self._crew.append(_Linker())

    def __len__(self) -> int:
        return len(self._crew)

    def link(
        self, graph: Path, files: Sequence[int], link_here: Callable[[int], Links]
    ) -> Iterator[Links]:
        """Each file's links, in any order. The graph's nodes and facts must be committed."""
        path = os.fsencode(graph)
        for linker in self._crew:
            linker.channel.outbox += NUMBER.pack(len(path)) + path
        own = deque(files)
        while True:
            for linker in self._crew[:]:
                yield from linker.replies()
                if linker.channel.closed:
                    own += linker.queued + linker.share
                    self._crew.remove(linker)
                    linker.channel.end()
                else:
                    self._refill(linker.share, own)
                    linker.feed()
            self._refill(own, own)
            if own:
                yield link_here(own.popleft())
            elif busy := [linker.channel for linker in self._crew if linker.queued]:
                busy[0].wait(busy, 1.0)
            else:
                return self.close()

    def close(self) -> None:
        while self._crew:
            self._crew.pop().channel.end()

    def _refill(self, share: deque[int], own: deque[int]) -> None:
        """An empty share takes over the far half of the largest."""
        if not share:
            largest = max([own, *(linker.share for linker in self._crew)], key=len)
            share.extendleft([largest.pop() for _ in range(len(largest) // 2)])
