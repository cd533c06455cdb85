"""The stems of the words in identifiers and prose: `parsedHeaders` has `pars` and `header`.

A stem is the start of each word that has it, abbreviations aside, so plain `find` locates it.
"""

import re

from codekeep.text.words import searchable, words_of

_PART = re.compile(rb"[A-Z]?[a-z]{2,24}|[A-Z]{2,24}(?![a-z]{2})")
_ENDING = re.compile(rb"(.{3,}?)(?:ions?|ings?|ie[sd]|(?<!e)ed|es|e|y|ly|(?<![su])s)")
# What is left of the endings of `validator`, `normalization`, `notifier` and `deployment`.
_DERIVATION = re.compile(
    rb"(.{4,}?)(?:(?:i[sz]|(?<=.{5}))at(?:or)?|i[sz](?:er)?|(?<=if)(?:y|ier|icat)|ment|er|(?<=[st])or|abl)"
)
_LAST_OF_AN_ENDING = b"degnsy"
_DOUBLED = (b"bb", b"dd", b"gg", b"ll", b"mm", b"nn", b"pp", b"rr", b"tt")
_STEMS_KEPT = 1 << 16
# No ending is taken off that would leave fewer letters.
SHORTEST_CUT = 3

_FILLER_WORDS = """an and are as at be been but by can could did do does for from had has have how
    if in into is it its may must no not of on or our should so than that the their them then there
    these they this those to was we were what when where which while who why will with would you"""
FILLER = frozenset(_FILLER_WORDS.encode().split())


def parts_of(text: bytes) -> list[bytes]:
    """The ASCII words of a text, with identifiers split, but for single letters and numbers."""
    return _PART.findall(text)


def foreign_words(text: str) -> list[bytes]:
    """The words that are not ASCII, in lower case. Chinese, Japanese and Korean come as pairs."""
    return [word.encode() for word in words_of(searchable(text).lower()) if not word.isascii()]


class _Stems(dict[bytes, bytes]):
    """A plain table, since it is asked for every word of a project, and `lru_cache` is slower."""

    def __missing__(self, part: bytes) -> bytes:
        if len(self) > _STEMS_KEPT:
            self.clear()
        found = self[part] = _stem_of(part.lower())
        return found


def _stem_of(word: bytes) -> bytes:
    if word in FILLER:
        return b""
    if word[-1:] in _LAST_OF_AN_ENDING and (ending := _ENDING.fullmatch(word)):
        word = ending[1]
    if len(word) > 5 and (ending := _DERIVATION.fullmatch(word)):
        word = ending[1]
    return word[:-1] if len(word) > 3 and word.endswith(_DOUBLED) else word


# Empty for a word that says nothing.
stem = _Stems().__getitem__


def stems_of(text: str) -> list[bytes]:
    """In order, but for those that are not ASCII."""
    stems = list(filter(None, map(stem, parts_of(text.encode(errors="replace")))))
    return stems if text.isascii() else stems + foreign_words(text)
