"""Which of a project's files hold a pattern, in the text that may be shown of them."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import takewhile

from codekeep.guard.bulk_read import sweep
from codekeep.guard.paths import Root
from codekeep.host.deadline import check
from codekeep.indexing.stamps import content_hash
from codekeep.project.likely_holders import narrowed
from codekeep.project.sources import shown_text
from codekeep.store.graph import FileRecord, Graph
from codekeep.store.queries.files import TextFile, files_with_ids, text_files
from codekeep.text.line_patterns import LinePattern

# A batch stays in the processor's cache between its reading and its search.
_BATCH_BYTES = 1 << 20
_LARGE_BYTES = 20 << 10  # about where both threads finish together
_LINE_FEED = ord("\n")


def matching_files(
    root: Root, graph: Graph, pattern: LinePattern, among: list[int] | None
) -> list[FileRecord]:
    """The files with a match, by path.

    Each system call takes the interpreter's lock, so two threads that both read small files only
    slow each other. Copying and RE2 run without it, so a second thread takes the large files.
    """
    files = text_files(graph, narrowed(graph, pattern.exact_texts, among))
    small = [file for file in files if file.plain and file.size < _LARGE_BYTES]
    large = [file for file in files if file.plain and file.size >= _LARGE_BYTES]
    found: list[int] = []
    stopped = threading.Event()

    def scan_large() -> list[int]:
        batches = takewhile(lambda _: not stopped.is_set(), _scan(root, large, pattern))
        return [id for ids in batches for id in ids]

    with ThreadPoolExecutor(1) as thread:
        try:
            in_large = thread.submit(scan_large)
            for ids in _scan(root, small, pattern):
                check()
                found += ids
            found += _scan_altered(root, files, pattern)
            while wait([in_large], 0.1).not_done:
                check()
            found += in_large.result()
        finally:
            stopped.set()
    return files_with_ids(graph, found)


def read_searchable(root: Root, path: str, stored: int | None, plain: int) -> tuple[bytes, bool]:
    """A file's text, and whether the index's line numbers hold for it."""
    try:
        data = root.read(path)
    except OSError:
        return b"", False
    is_indexed = content_hash(data) == stored
    return data if is_indexed and plain else shown_text(path, data), is_indexed


def _scan(root: Root, rows: list[TextFile], pattern: LinePattern) -> Iterator[list[int]]:
    """The matches in each batch of files that decoding and masking leave as they are."""
    largest = max((row.size for row in rows), default=0)
    buffer = memoryview(bytearray(_BATCH_BYTES + largest + 1))
    parts: list[tuple[str, memoryview]] = []
    starts = [0]
    for done, row in enumerate(rows, 1):
        end = starts[-1] + row.size
        parts.append((row.path, buffer[starts[-1] : end]))
        buffer[end] = _LINE_FEED
        starts.append(end + 1)
        if end >= _BATCH_BYTES or done == len(rows):
            sweep(root, parts)
            batch = rows[done - len(parts) : done]
            suspects = pattern.suspects(buffer[: end + 1], starts)
            yield [
                batch[at].id for at in suspects if _holds(root, batch[at], parts[at][1], pattern)
            ]
            parts, starts = [], [0]


def _scan_altered(root: Root, files: list[TextFile], pattern: LinePattern) -> Iterator[int]:
    """The matches among the files that must be decoded or masked first."""
    for file in files:
        if not file.plain:
            check()
            if pattern.occurs_in(read_searchable(root, file.path, file.hash, file.plain)[0]):
                yield file.id


def _holds(root: Root, row: TextFile, swept: memoryview, pattern: LinePattern) -> bool:
    data = bytes(swept)
    if content_hash(data) != row.hash:
        data, _ = read_searchable(root, row.path, row.hash, row.plain)
    return pattern.occurs_in(data)
