"""The files worth reading for a question, from the word index and the history alone."""

import heapq
import re
from collections import defaultdict
from collections.abc import Collection
from math import log, sqrt
from typing import NamedTuple

from codekeep.analysis.mentions import holders_of
from codekeep.analysis.ranking.commit_words import CommitWords
from codekeep.analysis.ranking.evidence import WEIGHTS, Candidate, Evidence, rarity
from codekeep.languages.authorship import has_foreign_path
from codekeep.languages.file_kinds import is_code, is_prose
from codekeep.store.graph import FileRecord, Graph
from codekeep.store.queries.files import file_count, files_with_ids
from codekeep.store.word_index import holders_of_each
from codekeep.text.file_terms import (
    DEFINED,
    IN_FILE_NAME,
    IN_FOLDER,
    LEVELS,
    level_term,
    name_stems,
)
from codekeep.text.question import Question, Word

POOL = 250
# Until a file is read, its levels in the index stand in for its text.
_UNREAD_BODY = 0.5
_OTHER_SPELLING = 0.7
_COMPOUND = 0.6
_UNREAD_SIZE, _LARGE_BYTES = 0.2, 60_000
_LOWEST_LEVEL = 0.2
_ASIDE = 1.8
_ASIDE_PATH = re.compile(r"(?i)(?:^|/)(?:examples?|migrations?/[^/]*\d{3}|migrate/\d|versions/\d)")
_TEST_SHARE, _PROSE_SHARE, _DATA_SHARE = 0.55, 0.55, 0.7
_USUAL_RARITY = 20


class _Postings(NamedTuple):
    """For one word: what it adds to each file, by where it stands."""

    stems: dict[bytes, set[int]]
    rarity: float
    body: dict[int, float]
    file_name: dict[int, float]
    folder: dict[int, float]
    defined: dict[int, float]


class Shortlist:
    def __init__(self, graph: Graph, question: Question, history: CommitWords) -> None:
        self._graph = graph
        self._total = file_count(graph)
        words = question.words + _known_compounds(graph, question)
        self._postings = [self._postings_of(word) for word in words]
        self._commits = history.by_words(question.words)
        self._likeness = history.by_likeness(question.words)
        self._spelled = self._holding(question.spellings)
        self._holds = self._holding(question.names)
        self._defines = self._defining(question.names)
        self.rarity = sum(each.rarity for each in self._postings)
        self.scale = sqrt(_USUAL_RARITY / self.rarity) if self.rarity else 1

    def files(self, among: Collection[int] | None) -> list[FileRecord]:
        """The best first."""
        rough = self._rough_scores()
        if among is not None:
            rough = {file: rough[file] for file in among if file in rough}
        # Cutting by score leaves no tie to be decided by an id.
        least = min(heapq.nlargest(POOL, rough.values()), default=0)
        pool = [file for file, score in rough.items() if score >= least]
        # A file whose parser failed may hold any name, but has no lines to show.
        files = [each for each in files_with_ids(self._graph, pool) if not each.skipped][: 4 * POOL]
        return sorted(
            files, key=lambda f: (has_foreign_path(f.path), -self._promise(f, rough[f.id]))
        )

    def most_literal(self, files: list[FileRecord], count: int) -> list[FileRecord]:
        """Those that have most of the words as they are spelled, as a log line's source has."""
        spelled, holds = self._spelled, self._holds
        return heapq.nlargest(
            count, files, key=lambda f: (spelled.get(f.id, 0) + holds.get(f.id, 0), -f.size)
        )

    def candidate(self, file: FileRecord) -> Candidate:
        id, stems = file.id, {}
        evidence = Evidence(
            holds_name=self._holds.get(id, 0),
            defines_name=self._defines.get(id, 0),
            holds_word=self._spelled.get(id, 0),
            commits=self._commits.get(file.path, 0),
            like_commit=self._likeness.get(file.path, 0),
        )
        for word in self._postings:
            evidence.file_name += word.file_name.get(id, 0)
            evidence.folder += word.folder.get(id, 0)
            if id in word.body:
                evidence.body += word.body[id]
                evidence.defined += word.defined.get(id, 0)
                stems[next(stem for stem in word.stems if id in word.stems[stem])] = word.rarity
        if evidence.file_name:
            evidence.whole_name = evidence.file_name / (len(name_stems(file.path)) or 1)
        prior = -_ASIDE * _is_aside(file)
        return Candidate(file, evidence, stems, prior, _share(file), has_foreign_path(file.path))

    def _promise(self, file: FileRecord, rough: float) -> float:
        """A large file has low levels, yet may well have the best passage."""
        evidence = rough + WEIGHTS.commits * self._commits.get(file.path, 0)
        evidence += WEIGHTS.like_commit * self._likeness.get(file.path, 0)
        prior = _UNREAD_SIZE * _bulk(file) - _ASIDE * _is_aside(file)
        return evidence * self.scale * _share(file) + prior

    def _rough_scores(self) -> dict[int, float]:
        parts = [(WEIGHTS.holds_name, self._holds), (WEIGHTS.defines_name, self._defines)]
        parts.append((WEIGHTS.holds_word, self._spelled))
        for word in self._postings:
            parts += [
                (WEIGHTS.body + _UNREAD_BODY, word.body),
                (WEIGHTS.file_name + WEIGHTS.whole_name / 2, word.file_name),
                (WEIGHTS.folder, word.folder),
                (WEIGHTS.defined, word.defined),
            ]
        scores: dict[int, float] = defaultdict(float)
        for weight, values in parts:
            for file, value in values.items():
                scores[file] += weight * value
        return scores

    def _postings_of(self, word: Word) -> _Postings:
        marks = [*(level_term(b"", level) for level in range(LEVELS)), *_PLACES]
        lists = {
            stem: holders_of_each(self._graph, [stem + mark for mark in marks])
            for stem in word.stems
        }
        stems = {stem: set().union(*found[:LEVELS]) for stem, found in lists.items()}
        held = len(set().union(*stems.values()))
        postings = _Postings(
            stems, word.weight * rarity(held, self._total) * bool(held), {}, {}, {}, {}
        )
        # The word's own spelling comes last, and so prevails.
        for stem in reversed(word.stems):
            *levels, named, folder, defined = lists[stem]
            share = word.weight * (1 if stem == word.stems[0] else _OTHER_SPELLING)
            weight = share * rarity(held, self._total)
            for level, files in enumerate(levels):
                postings.body.update(
                    dict.fromkeys(files, weight * (level + _LOWEST_LEVEL) / (LEVELS + 1))
                )
            in_path = share * rarity(len(named) + len(folder), self._total)
            postings.file_name.update(dict.fromkeys(named, in_path))
            postings.folder.update(dict.fromkeys(folder, min(weight, in_path)))
            postings.defined.update(
                dict.fromkeys(defined, share * rarity(len(defined), self._total))
            )
        return postings

    def _holding(self, names: list[str]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for name in names:
            files = holders_of(self._graph, name) or []
            weight = rarity(len(files), self._total)
            for file in files:
                scores[file] += weight
        return scores

    def _defining(self, names: list[str]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for name in names:
            weight = rarity(len(holders_of(self._graph, name) or []), self._total)
            nodes = (node for node in self._graph.named(name) if not node.is_folder)
            # `CORS` is no reason to think of a variable `cors`.
            for file in {node.file for node in nodes if node.name == name or not name.isalpha()}:
                scores[file] += weight
        return scores


_PLACES = (IN_FILE_NAME, IN_FOLDER, DEFINED)


def _known_compounds(graph: Graph, question: Question) -> list[Word]:
    """Those that the name of some symbol has."""
    defining = holders_of_each(graph, [stem + DEFINED for stem in question.compounds])
    known = [stem for stem, files in zip(question.compounds, defining, strict=True) if files]
    return [Word([stem], _COMPOUND) for stem in known]


def _bulk(file: FileRecord) -> float:
    return log(200 + min(file.size, _LARGE_BYTES))


def _is_aside(file: FileRecord) -> bool:
    """A test, an example, or a migration that has run."""
    return bool(file.is_test or _ASIDE_PATH.search(file.path))


def _share(file: FileRecord) -> float:
    if file.is_test:
        return _TEST_SHARE
    if is_code(file.language):
        return 1
    return _PROSE_SHARE if is_prose(file.path) else _DATA_SHARE
