"""What a project's history says: which files were changed for which words."""

from collections import defaultdict
from collections.abc import Iterable
from math import log, sqrt
from typing import NamedTuple

from codekeep.text.question import Word
from codekeep.text.stems import stems_of


class _Commit(NamedTuple):
    paths: list[str]
    share: float  # a commit of many files says little about each
    words: int  # in its subject

    def likeness(self, common: float) -> float:
        return common * sqrt(self.share / sqrt(self.words))


class CommitWords:
    def __init__(
        self, commits: Iterable[tuple[str, list[str]]] = (), is_unfinished: bool = False
    ) -> None:
        """Each commit is a subject and its files, the newest first."""
        self.is_unfinished = is_unfinished
        self._commits: list[_Commit] = []
        self._by_stem: dict[bytes, list[int]] = defaultdict(list)
        for age, (subject, paths) in enumerate(commits):
            stems = set(stems_of(subject))
            self._commits.append(_Commit(paths, 1 / sqrt(len(paths) or 1), len(stems)))
            for each in stems:
                self._by_stem[each].append(age)

    def by_words(self, words: list[Word]) -> dict[str, float]:
        """By path, how often each word was in the subject of a change to it."""
        scores: dict[str, float] = defaultdict(float)
        for weight, ages in map(self._with_word, words):
            changes: dict[str, float] = defaultdict(float)
            for paths, share, _ in map(self._commits.__getitem__, ages):
                for path in paths:
                    changes[path] += share
            for path, count in changes.items():
                scores[path] += weight * count / (count + 1)
        return scores

    def by_likeness(self, words: list[Word]) -> dict[str, float]:
        """By path, how much the subject of one change to it is like the whole question."""
        common: dict[int, float] = defaultdict(float)
        for weight, ages in map(self._with_word, words):
            for age in ages:
                common[age] += weight
        scores: dict[str, float] = {}
        likeness = {age: self._commits[age].likeness(common[age]) for age in common}
        for age in sorted(likeness, key=likeness.__getitem__):
            scores.update(dict.fromkeys(self._commits[age].paths, likeness[age]))
        return scores

    def _with_word(self, word: Word) -> tuple[float, list[int]]:
        ages = self._by_stem.get(word.stems[0], [])
        return word.weight * log(1 + len(self._commits) / (1 + len(ages))), ages
