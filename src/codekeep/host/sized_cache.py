"""A cache that is limited by the bytes that it holds, not by its number of entries."""

import threading
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_ENTRY_BYTES = 300  # about what a key and its place cost


class SizedCache(Generic[Key, Value]):
    """Drops what was put in first. Threads may share it."""

    def __init__(self, most_bytes: int) -> None:
        self._lock = threading.Lock()
        self._kept: dict[Key, tuple[Value, int]] = {}  # the oldest first
        self._room = most_bytes

    def get(self, key: Key) -> Value | None:
        kept = self._kept.get(key)
        return kept[0] if kept else None

    def put(self, key: Key, value: Value, size: int) -> None:
        with self._lock:
            if key in self._kept:
                self._drop(key)
            self._kept[key] = value, size + _ENTRY_BYTES
            self._room -= size + _ENTRY_BYTES
            while self._room < 0:
                self._drop(next(iter(self._kept)))

    def _drop(self, key: Key) -> None:
        self._room += self._kept.pop(key)[1]
