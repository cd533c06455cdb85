"""Hand files to parser processes, and check what comes back.

    with Pool() as pool:
        for parsed in pool.parse((path, root.read(path)) for path in paths):
            ...

A worker reads untrusted bytes with C code, so its replies are untrusted too. One that hangs,
crashes or breaks the protocol costs the file that it was on, and is replaced.
"""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from typing import Self

import msgspec

from codekeep.errors import CodekeepError
from codekeep.guard.paths import storable
from codekeep.guard.worker_pipes import Channel, open_worker
from codekeep.host.capacity import capacity
from codekeep.languages.detection import may_parse
from codekeep.model.facts import FileFacts
from codekeep.store.packed_facts import PackedFacts
from codekeep.text.decoding import is_binary
from codekeep.text.file_terms import UNREAD
from codekeep.workers.messages import FACTS, READY, REPLY, REQUEST, REST, SKIPPED, TEXT
from codekeep.workers.validation import decode_facts

PARSE_SECONDS = 30.0

# One process writes the rows, and cannot keep up with more workers than this.
_MAX_WORKERS = 12
_MEMORY_PER_WORKER = 400 << 20

# A worker's load is in bytes of source. It is given enough to outlast a pause in the caller.
# At first it gets less, so that in a small project one is not left with much when the others end.
_FIRST_LOAD, _FULL_LOAD = 96 << 10, 768 << 10
_LOAD_PER_BYTE_DONE = 1 / 16
# A new worker compiles its queries first, which takes as long as parsing this much.
_WORTH_A_WORKER = 256 << 10
_LOAD_PER_FILE = 1000
# Waking for each reply would take the core from a worker, so those with a backlog are left alone.
_BACKLOG = 192 << 10
_NAP_SECONDS = 0.008


class Parsed(msgspec.Struct, gc=False):
    """What became of a file. Text in no known language has neither facts nor a reason."""

    path: str
    packed: PackedFacts | None = None
    plain: bool = False  # decoding and masking leave the bytes as they are
    skipped: str | None = None
    terms: bytes = b""  # for the word index
    timed_out: bool = False

    @property
    def facts(self) -> FileFacts | None:
        return self.packed.facts if self.packed else None

    @property
    def failed(self) -> bool:
        """It was left out for what befell the parser, which another try may be spared."""
        return self.skipped is not None and self.terms == UNREAD


class _Task(msgspec.Struct, gc=False):
    path: str
    content: bytes
    load: int
    with_demands: bool
    declared: str
    retried: bool = False

    @property
    def extension(self) -> str:
        return self.path.rpartition(".")[2]


class _Worker:
    def __init__(self) -> None:
        self.channel: Channel = open_worker("codekeep.workers.worker")
        self.tasks: deque[_Task] = deque()
        self.load = 0
        self.done = 0  # the load that it has finished
        self.extensions: set[str] = set()  # whose queries it has compiled, or soon will have
        self.ready = False
        self.silence = 0.0

    def assign(self, task: _Task, seconds: float) -> None:
        path = task.path.encode()
        declared = task.declared.encode()
        header = REQUEST.pack(len(path), len(task.content), seconds, task.with_demands, declared)
        self.channel.outbox += header + path
        self.channel.outbox += task.content
        self.tasks.append(task)
        self.load += task.load
        self.extensions.add(task.extension)

    @property
    def is_full(self) -> bool:
        return self.load >= min(_FIRST_LOAD + self.done * _LOAD_PER_BYTE_DONE, _FULL_LOAD)

    def load_with(self, task: _Task) -> int:
        return self.load + (0 if task.extension in self.extensions else _WORTH_A_WORKER)

    def replies(self) -> Iterator[Parsed]:
        """The complete replies in the inbox. Raises ValueError at one that cannot be true."""
        inbox = self.channel.inbox
        if not self.ready and inbox.startswith(READY):
            self.ready = True
            del inbox[: len(READY)]
        while self.tasks and len(inbox) >= REPLY.size:
            task = self.tasks[0]
            body_size, terms_size, kind, plain = REPLY.unpack_from(inbox)
            size = body_size + terms_size
            if size > (1 << 20) + min(200 * len(task.content), 256 << 20):
                raise ValueError("too large")
            if len(inbox) < REPLY.size + size:
                return
            body = bytes(inbox[REPLY.size : REPLY.size + body_size])
            if kind == FACTS:
                parsed = Parsed(task.path, decode_facts(body), plain)
            elif kind == SKIPPED:
                reason = storable(body[:200].decode("ascii"))
                parsed = Parsed(task.path, plain=plain, skipped=reason)
            elif kind == TEXT:
                parsed = Parsed(task.path, plain=plain)
            else:
                raise ValueError("unknown kind")
            parsed.terms = bytes(inbox[REPLY.size + body_size : REPLY.size + size])
            del inbox[: REPLY.size + size]
            self.tasks.popleft()
            self.load -= task.load
            self.done += task.load
            self.silence = 0.0
            yield parsed


class Pool:
    """Starts workers as the work calls for them, and keeps one warm. Threads may share it."""

    def __init__(self, workers: int | None = None, seconds: float = PARSE_SECONDS) -> None:
        cores, memory = capacity()
        self.size = workers or max(1, min(cores, memory // _MEMORY_PER_WORKER, _MAX_WORKERS))
        self._seconds = seconds
        self._lock = threading.Lock()
        self._idle: _Worker | None = None
        self._busy = 0
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        self.dismiss()

    def dismiss(self) -> None:
        """End the warm worker, to free its memory. The pool can still be used."""
        with self._lock:
            idle, self._idle = self._idle, None
        if idle:
            idle.channel.end()

    def parse(
        self,
        files: Iterable[tuple[str, bytes]],
        *,
        with_demands: bool = False,
        declared: Callable[[str], str] = lambda path: "",
    ) -> Generator[Parsed, None, None]:
        """One result for each (path, content), in any order. Reads only a few megabytes ahead."""
        source = iter(files)
        crew: list[_Worker] = []
        returned: deque[_Task] = deque()
        try:
            while True:
                results = self._collect(crew, returned)
                exhausted = self._feed(crew, returned, source, results, with_demands, declared)
                for worker in crew:
                    worker.channel.send()
                if results:
                    yield from results
                elif any(worker.tasks for worker in crew):
                    self._wait([worker for worker in crew if worker.tasks])
                elif exhausted:
                    return
        finally:
            for worker in crew:
                self._release(worker)

    def _feed(
        self,
        crew: list[_Worker],
        returned: deque[_Task],
        source: Iterator[tuple[str, bytes]],
        results: list[Parsed],
        with_demands: bool,
        declared: Callable[[str], str],
    ) -> bool:
        """Fill the workers' queues. Returns whether the files have run out."""
        while len(results) < 1000:
            may_grow = not crew or self._busy < self.size
            if not may_grow and all(worker.is_full for worker in crew):
                break
            if returned:
                task = returned.popleft()
            elif file := next(source, None):
                path, content = file
                if is_binary(content):
                    results.append(Parsed(path, skipped="binary"))
                    continue
                load = len(content) if may_parse(path) else len(content) // 4
                task = _Task(path, content, load + _LOAD_PER_FILE, with_demands, declared(path))
            else:
                return True
            worker = min(crew, key=partial(_Worker.load_with, task=task), default=None)
            if worker is None or (worker.load >= _WORTH_A_WORKER and may_grow):
                worker = self._acquire()
                crew.append(worker)
            worker.assign(task, self._seconds)
        return False

    def _collect(self, crew: list[_Worker], returned: deque[_Task]) -> list[Parsed]:
        results: list[Parsed] = []
        for worker in crew[:]:
            worker.channel.receive()
            fault = None
            try:
                for parsed in worker.replies():
                    results.append(parsed)
                if worker.channel.inbox and not worker.tasks:
                    raise ValueError("unasked")
            except ValueError as error:
                fault = f"the parser's reply was invalid ({storable(str(error)[:100])})"
            # The worker's own limit counts processor time, and a lying one can cancel it.
            if worker.silence > 4 * self._seconds:
                fault = self._too_slow
            if fault or worker.channel.closed:
                crew.remove(worker)
                results += self._bury(worker, fault, returned)
        return results

    def _bury(self, worker: _Worker, fault: str | None, returned: deque[_Task]) -> list[Parsed]:
        """End a failed worker, blame the file that it was on, and take back the others."""
        with self._lock:
            self._busy -= 1
        code = worker.channel.end()
        if not worker.ready:
            raise CodekeepError(
                f"A parser process could not start (exit code {code}). Run `codekeep doctor`."
            )
        if hasattr(signal, "SIGPROF") and code == -signal.SIGPROF:
            fault = self._too_slow
        results = []
        if worker.tasks:
            task = worker.tasks[0]
            # It may have been killed from outside, or damaged by an earlier file.
            timed_out = fault == self._too_slow
            if timed_out or task.retried:
                worker.tasks.popleft()
                reason = fault or f"the parser crashed or ran out of memory (exit code {code})"
                results.append(Parsed(task.path, skipped=reason, terms=UNREAD, timed_out=timed_out))
            task.retried = True
        returned.extendleft(reversed(worker.tasks))
        return results

    @property
    def _too_slow(self) -> str:
        return f"parsing took over {self._seconds:g} s"

    def _wait(self, crew: list[_Worker]) -> None:
        channels = [worker.channel for worker in crew]
        started = time.monotonic()
        if all(worker.load > _BACKLOG and not worker.channel.outbox for worker in crew):
            time.sleep(_NAP_SECONDS)
        channels[0].wait(channels, 1.0)
        # Time that this process spent stopped is not held against a worker.
        waited = min(time.monotonic() - started, 1.0)
        for worker in crew:
            worker.silence += waited

    def _acquire(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise CodekeepError("Indexing was stopped, because codekeep is closing.")
            worker, self._idle = self._idle or _Worker(), None
            self._busy += 1
        return worker

    def _release(self, worker: _Worker) -> None:
        with self._lock:
            self._busy -= 1
            if not (worker.tasks or self._idle or self._closed):
                worker.channel.outbox += REST
                worker.channel.send()
                self._idle = worker
                return
        worker.channel.end()
