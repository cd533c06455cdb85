"""What the word index holds of one file: its *terms*, separated by spaces.

- Each identifier, as a hash, so that the files which hold a name are known without a sweep.
- Each stem with its *level*, as in `pars_3`: BM25's weight for it in this file, rounded.
- Each stem of its name (`pars_n`), of its folders (`pars_f`) and of its functions and types
  (`pars_d`).
- Each stem of a word that starts with a digit and is no number (`pars_x`), as in `2024_parse.sql`.

It runs in the parsers for every byte of a project, so no Python code runs for each word.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, filterfalse, repeat
from operator import add
from string import ascii_letters, digits
from zlib import crc32

from codekeep.model.facts import FileFacts
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, Label
from codekeep.text.stems import foreign_words, parts_of, stem, stems_of

LEVELS = 6
IN_FILE_NAME = b"_n"
IN_FOLDER = b"_f"
DEFINED = b"_d"
_AFTER_A_DIGIT = b"_x"
LETTERS_OF_NUMBERS = b"abcdefluxABCDEFLUX"
# The only term of a text whose parser failed. Any name may be in it.
UNREAD = b"_unread"
# Stands for all the stems of a bulky file.
ANY_STEM = b"_stems"
# Stands for all the names of a bulky file that are not ASCII.
ANY_FOREIGN = b"_foreign"

# BM25's constants. The usual length is fixed, so that a file's terms depend on no other file.
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.6
_USUAL_LENGTH = 300

# Dumps, generated tables and gettext's catalogues are nobody's answer to a task, and their stems
# would cost more than those of all the code.
_BULKY_BYTES = 1 << 20
_CATALOGUES = (".po", ".pot")

_DEFINITIONS = frozenset({*CALLABLE_LABELS, *TYPE_LABELS}) - {Label.Macro}
_CHUNK_BYTES = 1 << 20
_WORD_BYTES = (ascii_letters + digits + "_").encode()
_KEEP_ASCII_WORDS = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
_KEEP_ALL_WORDS = _KEEP_ASCII_WORDS[:128] + bytes(range(128, 256))
_SET_TOP_BIT = bytes(range(128, 256)) * 2
_FOREIGN_LETTERS = re.compile(r"[^\W\x00-\x7f]+")
_NUMBER_BYTES = digits.encode() + b"_" + LETTERS_OF_NUMBERS
_is_no_number = b"A".__le__


def file_terms(path: str, source: bytes, facts: FileFacts | None) -> bytes:
    """`source` is decoded and masked."""
    words = _ascii_words(source)
    names = list(filter(_is_no_number, words))
    if len(source) > _BULKY_BYTES or path.endswith(_CATALOGUES):
        return b" ".join((_hashes(names), ANY_STEM, b"" if source.isascii() else ANY_FOREIGN))
    in_name = name_stems(path)
    counts = Counter(map(stem, parts_of(b" ".join(names))))
    if not source.isascii():
        foreign = _foreign_text(source)
        names += _foreign_names(foreign)
        counts.update(foreign_words(foreign))
    symbols = facts.symbols[1:] if facts else ()
    defined = " ".join({each.name for each in symbols if each.label in _DEFINITIONS})
    return b" ".join(
        (
            _hashes(names),
            *_with_levels(counts),
            _marked(in_name, IN_FILE_NAME),
            _marked(set(stems_of(path.rpartition("/")[0])) - in_name, IN_FOLDER),
            _marked(set(stems_of(defined)), DEFINED),
            _marked(_stems_after_digits(words).difference(counts), _AFTER_A_DIGIT),
        )
    )


def name_terms(name: str) -> list[bytes]:
    """The terms that every file with this name has. `is-valid?` has those of `is` and `valid`."""
    names = filter(_is_no_number, _ascii_words(name.encode(errors="replace")))
    return _hashes([*names, *_foreign_names(name)]).split()


def name_stems(path: str) -> set[bytes]:
    """Those of a file's name, without its extension."""
    name = path.rpartition("/")[2]
    return set(stems_of(name.rpartition(".")[0] or name))


def level_term(word: bytes, level: int) -> bytes:
    return b"%b_%d" % (word, level)


def _ascii_words(source: bytes) -> set[bytes]:
    return _distinct_words(source.translate(_KEEP_ASCII_WORDS))


def _stems_after_digits(words: set[bytes]) -> set[bytes]:
    after_digits = list(filterfalse(_is_no_number, words))
    worded = compress(after_digits, map(bytes.strip, after_digits, repeat(_NUMBER_BYTES)))
    return set(filter(None, map(stem, parts_of(b" ".join(worded)))))


def _foreign_text(source: bytes) -> str:
    words = _distinct_words(source.translate(_KEEP_ALL_WORDS))
    foreign: list[bytes] = list(filterfalse(bytes.isascii, words))
    return b" ".join(foreign).decode(errors="replace")


def _foreign_names(text: str) -> list[bytes]:
    return list(map(str.encode, set(_FOREIGN_LETTERS.findall(text))))


def _distinct_words(spaced: bytes) -> set[bytes]:
    """A list of all the words of a large file would take many times its size."""
    words: set[bytes] = set()
    start = 0
    while (end := spaced.find(b" ", start + _CHUNK_BYTES)) > 0:
        words.update(spaced[start:end].split())
        start = end
    words.update(spaced[start:].split())
    return words


def _hashes(names: Iterable[bytes]) -> bytes:
    """Four bytes each, with their top bits set, since FTS5 takes any such byte for a letter."""
    packed = array("I", map(crc32, names)).tobytes().translate(_SET_TOP_BIT)
    spaced = bytearray(b" " * (len(packed) // 4 * 5))
    for at in range(4):
        spaced[at::5] = packed[at::4]
    return bytes(spaced)


def _with_levels(counts: Counter[bytes]) -> Iterator[bytes]:
    """A stem's count is that of the different identifiers and words that have it."""
    del counts[b""]
    length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * counts.total() / _USUAL_LENGTH
    marks = {
        count: level_term(b"", int(LEVELS * count / (count + _SATURATION * length)))
        for count in set(counts.values())
    }
    return map(add, counts, map(marks.__getitem__, counts.values()))


def _marked(stems: set[bytes], mark: bytes) -> bytes:
    return (mark + b" ").join([*stems, b""])
