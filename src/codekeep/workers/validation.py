"""Check a worker's facts before the linker follows their positions."""

from collections.abc import Sequence
from itertools import chain, count
from operator import lt

import msgspec

from codekeep.languages.associations import ASSOCIATIONS
from codekeep.model.facts import MAX_SYMBOLS, FileFacts, Op
from codekeep.model.marks import POSITIONS
from codekeep.store.packed_facts import Columns, PackedFacts


def decode_facts(data: bytes) -> PackedFacts:
    """Raises ValueError unless the facts are well typed and refer only to each other.

    A parent precedes its symbol and an operand its expression, so no chain is endless.
    """
    try:
        packed = PackedFacts(data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(error) from None
    rest, symbols = packed.rest, _length(msgspec.structs.astuple(packed.symbols))
    if rest.language not in ASSOCIATIONS or rest.spec not in ASSOCIATIONS:
        raise ValueError("the language is unknown")
    if not 0 < symbols <= MAX_SYMBOLS:
        raise ValueError("it has no symbol, or too many")
    _check_symbols(packed.symbols, symbols, len(rest.expressions))
    _check_sites(packed.sites, symbols, len(rest.expressions))
    _check_bindings(rest, symbols)
    _check_expressions(rest, symbols)
    _check_marks(rest, symbols)
    _check_demands(rest, symbols)
    return packed


def _length(columns: Sequence[Sequence[object]]) -> int:
    if len(set(map(len, columns))) > 1:
        raise ValueError("its columns differ in length")
    return len(columns[0])


def _are_below(positions: Sequence[int], end: int) -> bool:
    return min(positions) >= 0 and max(positions) < end


def _check_symbols(columns: Columns, symbols: int, expressions: int) -> None:
    used = columns.type, columns.owner, columns.condition, *columns.bases, *columns.parameters
    if not (
        _are_below(columns.parent, symbols)
        and all(map(lt, columns.parent, chain([1], count(1))))
        and _are_below(columns.start_line + columns.end_line, POSITIONS)
        and max(columns.column) < symbols
        and max(chain.from_iterable(used)) < expressions
    ):
        raise ValueError("a symbol refers to nothing")


def _check_sites(columns: Sequence[Sequence[int]], symbols: int, expressions: int) -> None:
    ends = expressions, symbols, POSITIONS
    if _length(columns) and not all(map(_are_below, columns[1:], ends)):
        raise ValueError("a site refers to nothing")


def _check_bindings(facts: FileFacts, symbols: int) -> None:
    expressions = len(facts.expressions)
    for binding in facts.bindings:
        if binding.scope >= symbols or binding.value >= expressions:
            raise ValueError("a binding refers to nothing")


def _check_expressions(facts: FileFacts, symbols: int) -> None:
    of_symbol = Op.OF_SYMBOL
    for position, (op, _, operands) in enumerate(facts.expressions):
        for operand in operands:
            if operand >= (symbols if op in of_symbol else position):
                raise ValueError("an expression refers to nothing")


def _check_marks(facts: FileFacts, symbols: int) -> None:
    expressions = len(facts.expressions)
    for mark in facts.marks:
        pieces = [piece for piece in mark.text if isinstance(piece, int)]
        last = max(mark.place[0], mark.other[0], *mark.targets, *pieces)
        if mark.symbol >= symbols or last >= expressions:
            raise ValueError("a mark refers to nothing")


def _check_demands(facts: FileFacts, symbols: int) -> None:
    expressions = len(facts.expressions)
    for demand in facts.demands.sites if facts.demands else ():
        if demand.holder >= symbols or max(demand.expressions()) >= expressions:
            raise ValueError("a demand refers to nothing")
