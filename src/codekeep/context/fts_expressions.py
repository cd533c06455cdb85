"""Plain words, or a whole question, as FTS5 expressions for passages."""

from itertools import pairwise

from codekeep.text.question_words import telling_words
from codekeep.text.words import MAX_QUERY_WORDS, match_terms, searchable, words_of

_PAIRED_WORDS = 12


def passage_terms(text: str) -> list[str]:
    """An expression for each word. One such as `max-age` or `pool_size` also counts as a whole,
    and so do two that follow each other."""
    telling = telling_words(text)
    terms = match_terms(telling)
    compounds = [words_of(each) for each in text.split()[:MAX_QUERY_WORDS]]
    compounds += map(list, pairwise(words_of(telling)[:_PAIRED_WORDS]))
    phrases = {" ".join(words[:MAX_QUERY_WORDS]): None for words in compounds if len(words) > 1}
    return [*terms, *(f'"{searchable(phrase)}"' for phrase in phrases)]
