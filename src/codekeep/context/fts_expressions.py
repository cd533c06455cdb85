"""Plain words, or a whole question, as FTS5 expressions for passages."""

from codekeep.text.question_words import telling_words
from codekeep.text.words import MAX_QUERY_WORDS, match_terms, searchable, words_of


def passage_terms(text: str) -> list[str]:
    """An expression for each word. One such as `max-age` or `pool_size` also counts as a whole."""
    terms = match_terms(telling_words(text))
    compounds = (words_of(each) for each in text.split()[:MAX_QUERY_WORDS])
    phrases = [" ".join(words[:MAX_QUERY_WORDS]) for words in compounds if len(words) > 1]
    return [*terms, *(f'"{searchable(phrase)}"' for phrase in phrases)]
