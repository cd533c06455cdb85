"""What a file's text says for a question, and its best line."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from itertools import accumulate, combinations, repeat
from math import log1p
from operator import add, floordiv, itemgetter, sub
from string import ascii_lowercase

from codekeep.analysis.ranking.evidence import Candidate
from codekeep.languages.authorship import says_generated
from codekeep.languages.file_kinds import is_code
from codekeep.text.question import Question
from codekeep.text.stems import parts_of, stem

# The rest of a longer file counts by its levels in the index.
_READ_BYTES = 120_000
# Opening, checking and lowering a text cost as much as seeking this many stems in it.
_PASSES = 3
# A passage is two such blocks: about 30 lines.
_BLOCK_BYTES = 600
_SPAN_BYTES = 60
_SATURATION, _LENGTH_WEIGHT, _USUAL_BYTES = 2.0, 0.7, 7000
# A word's ending and a separator may stand between two stems of a phrase.
_PHRASE_GAP = 7
_MOST_PAIRED = 150
_QUOTED_WORDS, _MOST_QUOTES = 3, 5
_QUOTE_MARK = re.compile(rb"[\"`]|\B'")
# A task is more often about code that decides than about code that declares.
_LOGIC = 0.2
_NOTICE_BYTES = 400
_LINE_BYTES = 300
_LETTERS = frozenset(ascii_lowercase.encode())
_IMPORT = re.compile(rb"\s*(?:import|from|using|use|package|#\s*include)\s")

Positions = dict[bytes, list[int]]


class TextReader:
    """For one question."""

    def __init__(self, question: Question, rarity: float) -> None:
        """`rarity` is that of all its words together."""
        self._rarity = rarity or 1
        self.effort = 0  # bytes passed over so far
        self._pairs = question.pairs
        words = question.text.split()[:60]
        runs = [words[at : at + _QUOTED_WORDS] for at in range(len(words) - _QUOTED_WORDS + 1)]
        quotes = (b" ".join(run).strip(b".:,'\"") for run in runs)
        self._quotes = {quote: set(map(stem, parts_of(quote))) - {b""} for quote in quotes}

    def read(self, candidate: Candidate, text: bytes) -> None:
        """Fill in the candidate's evidence from its text, and its best line."""
        text = text[:_READ_BYTES]
        lower, rarities, evidence = text.lower(), candidate.stems, candidate.evidence
        self.effort += len(text) * (len(rarities) + _PASSES)
        positions = {each: _positions(text, lower, each) for each in rarities}
        length = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(text) / _USUAL_BYTES)
        evidence.frequency = sum(
            rarities[each] * len(found) / (len(found) + length) for each, found in positions.items()
        )
        evidence.phrases = self._phrases(positions, rarities)
        evidence.company = _company(positions, rarities)
        passages = _passages(positions, rarities)
        evidence.passage = max(passages.values(), default=0)
        evidence.quoted, quote = self._quoted(lower, rarities)
        if is_code(candidate.file.language):
            candidate.prior += _LOGIC * log1p(text.count(b"if ") + text.count(b"if("))
        candidate.is_foreign |= says_generated(text, _NOTICE_BYTES)
        candidate.best_line = cache(
            lambda: line_at(
                text, quote if quote >= 0 else _best_line(text, positions, rarities, passages)
            )
        )

    def _phrases(self, positions: Positions, rarities: dict[bytes, float]) -> float:
        total = 0.0
        for one, other in self._pairs:
            if one in positions and (following := positions.get(other)):
                count = _followed(positions[one][:_MOST_PAIRED], len(one), following)
                total += (rarities[one] + rarities[other]) / 2 * count / (count + 1)
        return total

    def _quoted(self, lower: bytes, rarities: dict[bytes, float]) -> tuple[float, int]:
        """`log("cannot open the %s file", name)` wrote "cannot open the lock file"."""
        lines: dict[int, dict[bytes, int]] = defaultdict(dict)
        for quote, stems in self._quotes.items():
            if stems and stems <= rarities.keys() and (at := _in_string(lower, quote)) >= 0:
                lines[lower.rfind(b"\n", 0, at)][quote] = at
        found = [(self._worth(each, rarities), min(each.values())) for each in lines.values()]
        return max((each for each in found if each[0]), key=itemgetter(0), default=(0, -1))

    def _worth(self, quotes: Collection[bytes], rarities: dict[bytes, float]) -> float:
        """Three words of a long task are in some string by chance, and five are not."""
        stems = set().union(*map(self._quotes.__getitem__, quotes))
        worth = sum(map(rarities.__getitem__, stems)) if len(stems) > 1 else 0
        return worth * min(1, (worth / self._rarity) ** 2 + (len(quotes) - 1) / 2)


def line_at(text: bytes, position: int) -> tuple[int, str]:
    """The number and text of the line at a position. Of a long line, the text from there."""
    start = text.rfind(b"\n", 0, position) + 1
    start = start if position - start < _LINE_BYTES // 3 else position
    line = text[start : start + _LINE_BYTES].partition(b"\n")[0]
    return text.count(b"\n", 0, start) + 1, line.decode(errors="ignore")


def _followed(starts: list[int], length: int, others: list[int]) -> int:
    """How many of these words have one of the others just after them."""
    ends = list(map(add, starts[: bisect_left(starts, others[-1] - length + 1)], repeat(length)))
    nearest = map(others.__getitem__, map(bisect_left, repeat(others), ends))
    return sum(map(_PHRASE_GAP.__gt__, map(sub, nearest, ends)))


def _in_string(text: bytes, words: bytes) -> int:
    """Their first position after a quotation mark of the same line, or -1."""
    at = -1
    for _ in range(_MOST_QUOTES):
        at = text.find(words, at + 1)
        if at < 0 or _QUOTE_MARK.search(text[max(at - _LINE_BYTES, 0) : at].rpartition(b"\n")[2]):
            return at
    return -1


def _positions(text: bytes, lower: bytes, word: bytes) -> list[int]:
    """Where a stem starts a word: `log` is in `logger` and `getLog`, and not in `dialog`."""
    gaps = map(add, map(len, lower.split(word)[:-1]), repeat(len(word)))
    found = list(accumulate(gaps, initial=-len(word)))[1:]
    if len(word) > 4 or not word.isascii():
        return found
    return [at for at in found if text[at] < 97 or not at or lower[at - 1] not in _LETTERS]


def _passages(positions: Positions, rarities: dict[bytes, float]) -> dict[int, float]:
    """By its first block, the rarities of the stems in each passage."""
    passages: dict[int, float] = defaultdict(float)
    for each, found in positions.items():
        blocks, rarity = set(map(floordiv, found, repeat(_BLOCK_BYTES))), rarities[each]
        for block in blocks.union(map(add, blocks, repeat(-1))):
            passages[block] += rarity
    return passages


def _company(positions: Positions, rarities: dict[bytes, float]) -> float:
    spans = {each: set(map(floordiv, at, repeat(_SPAN_BYTES))) for each, at in positions.items()}
    total = 0.0
    for one, other in combinations(spans, 2):
        count = len(spans[one] & spans[other])
        total += min(rarities[one], rarities[other]) * count / (count + 2)
    return total


def _best_line(
    text: bytes, positions: Positions, rarities: dict[bytes, float], passages: dict[int, float]
) -> int:
    """A position in the line with the rarest words, in one of the best passages."""
    lines: dict[int, dict[bytes, int]] = defaultdict(dict)
    for block, _ in Counter(passages).most_common(3):
        for each, found in positions.items():
            first, last = (bisect_left(found, (block + n) * _BLOCK_BYTES) for n in (0, 2))
            for at in found[first:last]:
                lines[text.rfind(b"\n", 0, at) + 1].setdefault(each, at)

    def worth(start: int) -> tuple[float, int]:
        is_import = _IMPORT.match(text, start)
        return sum(map(rarities.__getitem__, lines[start])) * (0.2 if is_import else 1), -start

    return min(lines[max(lines, key=worth)].values()) if lines else 0
