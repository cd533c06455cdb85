"""Which stems a file has if it holds a text, though the text may start or end inside a word.

Wherever `lock_irq` stands, a part of an identifier starts with `irq`. Nothing is known of `lock`,
which may be the end of `unlock`.
"""

import re
from collections.abc import Iterator

from codekeep.text.file_terms import LETTERS_OF_NUMBERS
from codekeep.text.stems import FILLER, SHORTEST_CUT, parts_of, stem

# A part surely starts after what is no letter, and at a capital that follows a small letter.
_PIECE = re.compile(rb"(?:(?<=[^A-Za-z])|(?<=[a-z])(?=[A-Z]))(?=[A-Za-z])[A-Z]*[a-z]*")
# The last of some capitals may belong to the next part.
_START_OF_A_PART = re.compile(rb"[A-Z]?[a-z]{2,23}|[A-Z]{2,23}(?=[A-Z])")


def required_stems(text: str) -> Iterator[list[bytes]]:
    """Each list has starts of terms. A file with the text has a term for every list."""
    data = text.encode(errors="replace")
    for piece in _PIECE.finditer(data):
        if piece.end() < len(data):
            parts = filter(_is_always_indexed, parts_of(piece[0]))
            yield from ([whole + b"_"] for whole in map(stem, parts) if whole)
        elif (start := _START_OF_A_PART.match(piece[0])) and _tells_a_stem(start[0].lower()):
            yield _stems_of_words_from(start[0].lower())


def _is_always_indexed(part: bytes) -> bool:
    return bool(part.strip(LETTERS_OF_NUMBERS))


def _tells_a_stem(start: bytes) -> bool:
    may_be_filler = any(word.startswith(start) for word in FILLER)
    return len(start) >= SHORTEST_CUT and _is_always_indexed(start) and not may_be_filler


def _stems_of_words_from(start: bytes) -> list[bytes]:
    """A stem is the start of its word, so it is a start of `start`, or goes on from it."""
    return [start, *(start[:length] + b"_" for length in range(SHORTEST_CUT, len(start)))]
