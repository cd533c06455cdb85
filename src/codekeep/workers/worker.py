"""A parser process: decode, mask and extract each file that it is sent."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from codekeep.guard.confinement import confine_worker
from codekeep.guard.secrets import mask
from codekeep.host.capacity import capacity
from codekeep.languages.detection import may_parse
from codekeep.store.packed_facts import pack
from codekeep.text.decoding import clean
from codekeep.text.file_terms import UNREAD, file_terms
from codekeep.workers.extractor import extract
from codekeep.workers.messages import FACTS, READY, REPLY, REQUEST, REST, SKIPPED, TEXT

_MAX_MEMORY = 3 << 30
# Freed pages have to be faulted in again, so they are given back only now and then: after this
# much source, after one large file, and before a rest.
_BYTES_BETWEEN_COLLECTIONS = 24 << 20
_LARGE_FILE = 2 << 20


def serve(requests: BinaryIO, replies: BinaryIO, roots: Sequence[Path] = ()) -> None:
    confine_worker(min(_MAX_MEMORY, capacity().memory * 3 // 4))
    gc.disable()
    gc.freeze()
    replies.write(READY)
    replies.flush()
    uncollected = 0
    while header := requests.read(REQUEST.size):
        size = 0 if header == REST else _answer(header, requests, replies)
        uncollected += size
        limit = _BYTES_BETWEEN_COLLECTIONS if 0 < size < _LARGE_FILE else _LARGE_FILE
        if uncollected >= limit:
            uncollected = 0
            _release_memory()


def _answer(header: bytes, requests: BinaryIO, replies: BinaryIO) -> int:
    """Reply to one request. Returns how many bytes it had."""
    path_size, size, seconds, with_demands, declared = REQUEST.unpack(header)
    path = requests.read(path_size).decode()
    data = requests.read(size)
    _die_after(seconds)
    kind, plain, body, terms = examine(path, data, with_demands, declared.decode())
    _die_after(0)
    replies.write(REPLY.pack(len(body), len(terms), kind, plain) + body + terms)
    replies.flush()
    return len(path) + len(data)


def examine(
    path: str, data: bytes, with_demands: bool = False, declared: str = ""
) -> tuple[int, bool, bytes, bytes]:
    """A reply's kind, whether decoding and masking changed nothing, its body and its terms."""
    plain = False
    try:
        source = mask(clean(data), path)
        plain = source == data
        facts = None
        if declared or may_parse(path):
            if _is_minified(path, source):
                return SKIPPED, plain, b"minified", b""
            facts = extract(path, source, with_demands, declared)
        terms = b"" if with_demands else file_terms(path, source, facts)
        return (TEXT, plain, b"", terms) if facts is None else (FACTS, plain, pack(facts), terms)
    except MemoryError:
        return SKIPPED, plain, b"the parser ran out of memory", UNREAD
    except Exception as error:
        return SKIPPED, plain, f"the parser failed: {error!a}".encode(), UNREAD


def _is_minified(path: str, source: bytes) -> bool:
    """Many statements to a line. One long literal among ordinary lines does not count."""
    name = path.lower()
    if name.endswith((".min.js", ".min.mjs", ".min.cjs", ".min.css")):
        return True
    if len(source) < 2000 or name.endswith((".json", ".ipynb")):
        return False
    lines = source.count(b"\n") + 1
    return len(source) > 200 * lines and source.count(b";") + source.count(b"{") > 5 * lines


def _die_after(seconds: float) -> None:
    """Nothing in Python can interrupt a grammar that spins, so the system does. 0 cancels."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    else:
        import faulthandler

        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True)


def _release_memory() -> None:
    gc.collect()
    gc.freeze()
    if sys.platform == "linux":
        from codekeep.guard import linux

        linux.release_free_memory()


def serve_standard_streams() -> None:
    """A spawned worker. The end of its input ends it, or the time limit if it is stuck."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with open(os.dup(1), "wb") as pipe:
        os.dup2(2, 1)
        serve(sys.stdin.buffer, pipe)


if __name__ == "__main__":
    serve_standard_streams()
