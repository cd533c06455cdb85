"""A project's text as the index saw it: decoded, masked, and true to the index's line numbers."""

from functools import cached_property
from io import BytesIO
from itertools import islice
from typing import TYPE_CHECKING

import msgspec

from codekeep.errors import CodekeepError
from codekeep.guard.paths import Root
from codekeep.guard.secrets import mask, mask_text
from codekeep.host.sized_cache import SizedCache
from codekeep.indexing.stamps import content_hash
from codekeep.store.graph import FileRecord, Graph
from codekeep.text.decoding import clean, decode, is_binary

if TYPE_CHECKING:
    from codekeep.indexing.linguist import Linguist

_KEPT_BYTES = 4 << 20
# Masking a file takes longer than the rest of most answers. So its result is kept, by the file's
# path and hash: the masked text, or nothing for one that holds no credential.
_masked: SizedCache[tuple[str, int], bytes] = SizedCache(16 << 20)


class SourceChanged(CodekeepError):
    """A file no longer has the bytes that were indexed."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed while it was being read. Call again.")


def shown_text(path: str, data: bytes) -> bytes:
    """The only form in which bytes that the index has not vouched for may be matched or shown."""
    if is_binary(data):
        return b""
    key = path, content_hash(data)
    if masked := _masked.get(key):
        return masked
    text = clean(data)
    if masked is not None:
        return text
    shown = mask(text, path)
    kept = b"" if shown is text else shown
    _masked.put(key, kept, len(kept))
    return shown


def _cell_line(line: str) -> str:
    """A notebook keeps each line of a cell as a JSON string on a line of its own."""
    try:
        source = msgspec.json.decode(line.strip().removesuffix(","), type=str).removesuffix("\n")
    except msgspec.DecodeError:
        return line
    # An escape may have hidden a credential from the masking of the file.
    return line if "\n" in source else mask_text(source)


class Sources:
    """Reads files for one answer. The first few are kept, and the last, as sites come by file."""

    def __init__(self, root: Root, graph: Graph) -> None:
        self._root = root
        self._graph = graph
        self._path: str | None = None
        self._saved = self._text = b""
        self._kept: dict[str, tuple[bytes, bytes]] = {}
        self._room = _KEPT_BYTES
        self._stream = BytesIO()
        self._lines_read = 0

    @cached_property
    def linguist(self) -> "Linguist":
        from codekeep.indexing.linguist import Linguist

        graph = self._graph
        return Linguist(self._root, lambda path: bool((file := graph.file(path)) and file.hash))

    def text(self, path: str, record: FileRecord | None = None) -> bytes:
        """A caller who has the file's record spares a query."""
        if path != self._path:
            self._saved, self._text = self._kept.get(path) or self._read(path, record)
            self._path, self._stream, self._lines_read = path, BytesIO(self._text), 0
        return self._text

    def _read(self, path: str, record: FileRecord | None) -> tuple[bytes, bytes]:
        """The bytes as they were saved, and as they are shown."""
        record = record or self._graph.file(path)
        stored, plain = (record.hash, record.plain) if record else (None, False)
        try:
            data = self._root.read(path)
        except OSError:
            raise SourceChanged(path) from None
        if stored is not None and content_hash(data) != stored:
            raise SourceChanged(path)
        both = data, data if plain and stored is not None else shown_text(path, data)
        self._room -= len(data)
        if self._room >= 0:
            self._kept[path] = both
        return both

    def doubt(self, path: str) -> str:
        """Why the text may differ from what was saved, if decoding was not exact."""
        self.text(path)
        return decode(self._saved).doubt

    def lines(self, path: str, first: int, last: int) -> list[str]:
        """Lines `first` to `last`, or as many of them as there are."""
        self.text(path)
        if first <= self._lines_read:
            self._lines_read = self._stream.seek(0)
        start = max(first - 1 - self._lines_read, 0)
        stop = max(last - self._lines_read, start)
        self._lines_read += stop
        wanted = islice(self._stream, start, stop)
        lines = [line.removesuffix(b"\n").decode(errors="replace") for line in wanted]
        return list(map(_cell_line, lines)) if path.endswith(".ipynb") else lines

    def line(self, path: str, number: int) -> str:
        """One line, or nothing if the file has changed since the call began."""
        try:
            return "".join(self.lines(path, number, number))
        except SourceChanged:
            return ""
