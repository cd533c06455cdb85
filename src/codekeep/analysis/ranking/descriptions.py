"""Where to look for symbols whose signature or doc has some words."""

import heapq
from collections import Counter

from codekeep.analysis.ranking.evidence import rarity
from codekeep.store.graph import Graph
from codekeep.store.queries.files import file_count
from codekeep.store.queries.search import Description
from codekeep.store.word_index import holders_of_each
from codekeep.text.file_terms import LEVELS, level_term
from codekeep.text.question import MAX_WORDS
from codekeep.text.stems import stems_of

_LOOSE_FILES = 40


def describe(graph: Graph, query: str, loose: bool) -> Description | None:
    """The files with every word, or if `loose` those with the rarest."""
    stems = list(dict.fromkeys(stems_of(query)))[:MAX_WORDS]
    if not stems:
        return None
    total = file_count(graph)
    holders = {stem.decode(): _holders(graph, stem) for stem in stems}
    words = {word: rarity(len(files), total) for word, files in holders.items()}
    if loose:
        return Description(_best_files(holders, words), words, 1)
    # The stem of `sha256` is `sha`.
    words |= {word: 0 for word in query.split() if word.isalnum() and not word.isalpha()}
    return Description(list(set.intersection(*holders.values())), words, len(words))


def _holders(graph: Graph, stem: bytes) -> set[int]:
    terms = [level_term(stem, level) for level in range(LEVELS)]
    return set().union(*holders_of_each(graph, terms))


def _best_files(holders: dict[str, set[int]], words: dict[str, float]) -> list[int]:
    scores: Counter[int] = Counter()
    for word, files in holders.items():
        scores.update(dict.fromkeys(files, round(100 * words[word])))
    # Cutting by score leaves no tie to be decided by an id.
    least = min(heapq.nlargest(_LOOSE_FILES, scores.values()), default=0)
    return [file for file, score in scores.items() if score >= least]
