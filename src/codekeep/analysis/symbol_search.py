"""Finding symbols by name, by words, and by filters."""

from collections.abc import Iterator
from typing import NamedTuple

from codekeep.model.vocabulary import Trait
from codekeep.store.graph import Graph, Node
from codekeep.store.queries.search import Description, Filters, Order, list_symbols, select
from codekeep.store.references import candidates, importance
from codekeep.text.words import match_terms, split_humps, words_of

_WORDS_OF_A_NAME = 2
_FILLER = frozenset(
    ("a", "an", "and", "are", "do", "does", "how", "in", "is", "of", "the", "to", "what", "where")
)


class FoundSymbols(NamedTuple):
    nodes: list[Node]
    total: int
    exact: int = 0  # how many of the total have the very name
    loose: bool = False  # few or no symbols have every word, so these have some


def find_symbols(
    graph: Graph, query: str, filters: Filters, offset: int, limit: int
) -> FoundSymbols:
    """One page of the nodes that fit. Exact names come first, then the best by BM25."""
    if not query:
        return FoundSymbols(*list_symbols(graph, filters, offset, limit))

    selection = select(graph, filters)
    exact = selection.keep(exact_symbols(graph, query))
    first = exact[offset : offset + limit]
    # With no such filter, a search for a task takes over where names fail.
    widely = filters._replace(files=None) != Filters()
    for match, order, loose in _word_queries(query, bool(exact)):
        description = _description(graph, query, loose) if widely and order == Order.WORDS else None
        matching = selection.without(exact).with_words(match, description)
        rest, total = matching.page(order, max(offset - len(exact), 0), limit - len(first))
        # One or two symbols that have every word of a sentence mostly have them by chance, and
        # the long titles of tests must not hide the code that they test.
        is_sentence = not loose and query.count(" ") >= 2
        if exact or (total > 2 and matching.has_product_code() if is_sentence else total):
            return FoundSymbols(first + rest, len(exact) + total, len(exact), loose)
    return FoundSymbols(first, len(exact), len(exact))


def is_a_name(graph: Graph, query: str) -> bool:
    """Whether a query is a name or part of one, as "parse header" is of `parseHttpHeader`."""
    if len(query.split()) <= 1:
        return True
    words = match_terms(query)
    if not 0 < len(words) <= _WORDS_OF_A_NAME or query.count(" ") >= _WORDS_OF_A_NAME:
        return False
    named = select(graph, Filters()).with_words(" AND ".join(words))
    return named.has_product_code()


def exact_symbols(graph: Graph, query: str) -> list[Node]:
    """What has that name or id, and what has those words as its name, in any convention."""
    words = words_of(query)
    names = {query, "_".join(words), "".join(words)} if " " in query else {query}
    found = {node.id: node for node in graph.named(*names) if not node.flags & Trait.OUTLINE}
    if not query.isidentifier():
        found.update((node.id, node) for node in candidates(graph, query))

    def rank(node: Node) -> tuple[object, ...]:
        unlike = node.flags & Trait.OUTLINE, not node.is_symbol, node.name != query, node.is_test
        return *unlike, -graph.uses(node.id), importance(node)

    return sorted(found.values(), key=rank) if len(found) > 1 else list(found.values())


def _word_queries(query: str, has_exact: bool) -> Iterator[tuple[str, Order, bool]]:
    """FTS5 queries to try in turn, each with its order and whether it is loose."""
    if has_exact and " " not in query:
        # Whoever knows a name wants its relatives, and the shortest are the closest.
        if words := words_of(split_humps(query)):
            yield f'"{" ".join(words)}"', Order.SHORTEST_NAME, False
        return
    text = " ".join(word for word in words_of(query) if word.lower() not in _FILLER) or query
    if terms := match_terms(text):
        yield " AND ".join(terms), Order.WORDS, False
        parts = split_humps(text)
        yield " AND ".join(match_terms(parts, prefix=True)), Order.WORDS, False
        yield " OR ".join(match_terms(parts)), Order.WORDS, True


def _description(graph: Graph, query: str, loose: bool) -> Description | None:
    """Only a search with a filter pays for the import."""
    from codekeep.analysis.ranking.descriptions import describe

    return describe(graph, query, loose)
