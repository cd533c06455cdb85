"""Check a worker's facts before the linker follows their positions."""

from operator import itemgetter

import msgspec

from codekeep.languages.associations import ASSOCIATIONS
from codekeep.model.facts import FileFacts, Op, unpack_facts


def decode_facts(data: bytes) -> FileFacts:
    """Raises ValueError unless the facts are well typed and refer only to each other."""
    try:
        facts = unpack_facts(data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(error) from None
    return checked(facts)


def checked(facts: FileFacts) -> FileFacts:
    """A parent precedes its symbol and an operand its expression, so no chain is endless."""
    if facts.language not in ASSOCIATIONS or facts.spec not in ASSOCIATIONS:
        raise ValueError("the language is unknown")
    _check_symbols(facts)
    _check_expressions(facts)
    _check_sites(facts)
    _check_demands(facts)
    return facts


def _check_symbols(facts: FileFacts) -> None:
    symbols, expressions = len(facts.symbols), len(facts.expressions)
    for position, symbol in enumerate(facts.symbols):
        if (
            symbol.parent >= (position or 1)
            or symbol.column >= len(facts.symbols)
            or symbol.type >= expressions
            or symbol.owner >= expressions
            or symbol.condition >= expressions
            or (symbol.bases and max(symbol.bases) >= expressions)
            or (symbol.parameters and max(symbol.parameters) >= expressions)
        ):
            raise ValueError("a symbol refers to nothing")
    for binding in facts.bindings:
        if binding.scope >= symbols or binding.value >= expressions:
            raise ValueError("a binding refers to nothing")


def _check_expressions(facts: FileFacts) -> None:
    symbols, of_symbol = len(facts.symbols), Op.OF_SYMBOL
    for position, (op, _, operands) in enumerate(facts.expressions):
        for operand in operands:
            if operand >= (symbols if op in of_symbol else position):
                raise ValueError("an expression refers to nothing")


def _check_sites(facts: FileFacts) -> None:
    symbols, expressions = len(facts.symbols), len(facts.expressions)
    if facts.sites and (
        max(map(itemgetter(1), facts.sites)) >= expressions
        or max(map(itemgetter(2), facts.sites)) >= symbols
    ):
        raise ValueError("a site refers to nothing")
    for mark in facts.marks:
        pieces = [piece for piece in mark.text if isinstance(piece, int)]
        last = max(mark.place[0], mark.other[0], *mark.targets, *pieces)
        if mark.symbol >= symbols or last >= expressions:
            raise ValueError("a mark refers to nothing")


def _check_demands(facts: FileFacts) -> None:
    symbols, expressions = len(facts.symbols), len(facts.expressions)
    for demand in facts.demands.sites if facts.demands else ():
        if demand.holder >= symbols or max(demand.expressions()) >= expressions:
            raise ValueError("a demand refers to nothing")
