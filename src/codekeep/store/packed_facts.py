"""Facts by column, in MessagePack: as a parser sends them, and as the graph stores them.

A column of like values compresses far better than rows do, and better still as the differences
between neighbours. It is also checked and written with no object for each symbol or site, which
spares the one process that writes. Signatures and docs are kept apart: in the graph the nodes have
them, and linking needs none.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, repeat
from operator import sub
from typing import Any, get_args

from msgspec import Raw, defstruct, msgpack, structs

from codekeep.model.facts import FileFacts, Site, Symbol

# A Symbol in which each field holds the values of all of a file's symbols.
Columns = Any

_RISING = ("parent", "start_line", "end_line")
_Column: Any = tuple
_Symbols = defstruct(
    "Symbols",
    [(f.name, _Column[int if f.name in _RISING else f.type, ...]) for f in structs.fields(Symbol)],
    array_like=True,
    gc=False,
)
_Steps = tuple[int, ...]
_COLUMNS = {
    "symbols": _Symbols,
    "sites": _Column[_Column[get_args(Site)[0], ...], _Steps, _Steps, _Steps],
}
_FIELDS = [(each.name, _COLUMNS.get(each.name, each.type)) for each in structs.fields(FileFacts)]
_UP_TO_SYMBOLS = _FIELDS[: FileFacts.__struct_fields__.index("symbols") + 1]
_decode = msgpack.Decoder(defstruct("Packed", _FIELDS, array_like=True, gc=False)).decode
_decode_start = msgpack.Decoder(defstruct("Start", _UP_TO_SYMBOLS, array_like=True)).decode
_decode_whole = msgpack.Decoder(tuple[Raw, tuple[str, ...], tuple[str, ...]]).decode


def pack(facts: FileFacts) -> bytes:
    """What `PackedFacts` reads."""
    symbols = columns_of(facts.symbols)
    texts = symbols.signature, symbols.doc
    symbols.signature = symbols.doc = ()
    for name in _RISING:
        setattr(symbols, name, _differences(getattr(symbols, name)))
    kinds, *positions = list(zip(*facts.sites, strict=True)) or [()] * len(get_args(Site))
    sites = [kinds, *map(_differences, positions)]
    stored = msgpack.encode(structs.replace(facts, symbols=symbols, sites=sites))
    return msgpack.encode((Raw(stored), *texts))


class PackedFacts:
    """Only types are checked: a parser's reply must go through `workers/validation.py`."""

    def __init__(self, whole: bytes) -> None:
        self.whole = whole
        self.stored, signatures, docs = _decode_whole(whole)
        packed: Any = _decode(self.stored)
        self.symbols: Columns = _summed(packed.symbols)
        self.symbols.signature, self.symbols.doc = signatures, docs
        self.sites = _site_columns(packed.sites)
        self.rest = _facts(packed, [], [])  # all but the symbols and sites

    @cached_property
    def facts(self) -> FileFacts:
        sites = list(zip(*self.sites, strict=True))
        return structs.replace(self.rest, symbols=_rows(self.symbols), sites=sites)


def unpack(stored: bytes) -> FileFacts:
    """With empty signatures and docs."""
    packed: Any = _decode(stored)
    sites = list(zip(*_site_columns(packed.sites), strict=True))
    return _facts(packed, _without_texts(packed.symbols), sites)


def unpack_symbols(stored: bytes) -> list[Symbol]:
    """For a fraction of the cost of `unpack`."""
    packed: Any = _decode_start(stored)
    return _without_texts(packed.symbols)


def columns_of(symbols: list[Symbol]) -> Columns:
    return _Symbols(*zip(*map(structs.astuple, symbols), strict=True))


def _facts(packed: Any, symbols: list[Symbol], sites: list[Any]) -> FileFacts:
    packed.symbols, packed.sites = symbols, sites
    return FileFacts(*structs.astuple(packed))


def _without_texts(stored: Columns) -> list[Symbol]:
    stored.signature = stored.doc = repeat("")
    return _rows(_summed(stored))


def _rows(columns: Columns) -> list[Symbol]:
    return list(map(Symbol, *structs.astuple(columns)))


def _summed(stored: Columns) -> Columns:
    for name in _RISING:
        setattr(stored, name, list(accumulate(getattr(stored, name))))
    return stored


def _site_columns(stored: Sequence[Sequence[int]]) -> list[Sequence[int]]:
    kinds, *positions = stored
    return [kinds, *(list(accumulate(column)) for column in positions)]


def _differences(column: Sequence[int]) -> list[int]:
    return list(map(sub, column, (0, *column)))
