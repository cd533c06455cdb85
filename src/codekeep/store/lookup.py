"""The queries that linking asks of a graph that is being written."""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import apsw
import zstandard
from msgspec import Struct

from codekeep.model.facts import FileFacts, Symbol
from codekeep.model.hashes import name_key
from codekeep.model.vocabulary import EdgeType, Label
from codekeep.store.ids import FIRST_ROUTE_SLOT, SLOT_BITS, SLOT_MASK, node_range
from codekeep.store.packed_facts import unpack, unpack_symbols
from codekeep.store.sql import statement

_DECLARATIONS = f"""SELECT n.id, n.name, n.prefix, n.label, n.flags, f.path, f.language
    FROM nodes n CROSS JOIN files f ON f.id = n.id >> {SLOT_BITS}
    WHERE n.name_key = ? AND n.id & {SLOT_MASK} AND n.id > 0 {{}}
    ORDER BY f.path, n.start_line, n.prefix, n.suffix"""
_NAMED = _DECLARATIONS.format(f"AND n.label NOT IN ({Label.Variable:d}, {Label.Route:d})")
_IN_SPACE = _DECLARATIONS.format("AND n.space_key = ?")
_LINKED_IMPORTS = f"""SELECT f.language, e.target >> {SLOT_BITS}
    FROM lookups l CROSS JOIN files f ON f.id = l.file
    LEFT JOIN edges e ON e.source = ?1 << {SLOT_BITS} AND e.type = {EdgeType.IMPORTS:d}
        AND e.target > 0 AND e.target & {SLOT_MASK} = 0
    WHERE l.file = ?1 AND NOT EXISTS (SELECT 1 FROM unlinked WHERE file = ?1)"""
_FACTS = "SELECT path, data, slots FROM facts JOIN files ON id = file WHERE file = ?"
_TEXTS = statement(
    """SELECT {SIGNATURE}, doc FROM nodes n
    WHERE id BETWEEN ?1 AND ?2 AND id & {SLOT_MASK} < {routes} ORDER BY id""",
    routes=FIRST_ROUTE_SLOT,
)


class Loaded(NamedTuple):
    path: str
    facts: FileFacts
    slots: Sequence[int] | None = None  # of its symbols, unless they are in order
    size: int = 0  # of the facts, encoded


class Declaration(Struct, gc=False):
    id: int
    name: str
    prefix: str
    label: int
    flags: int
    path: str
    language: str
    is_from_package: bool = False


class Lookup:
    def __init__(self, connection: apsw.Connection) -> None:
        self._execute = connection.execute
        self._decompress = zstandard.ZstdDecompressor().decompress

    def load(self, file: int) -> Loaded:
        """Its symbols' signatures and docs are empty."""
        path, packed, slots = self._execute(_FACTS, (file,)).get
        data = self._decompress(packed)
        return Loaded(path, unpack(data), slots and array("I", slots), len(data))

    def symbols(self, file: int) -> list[Symbol]:
        """Those of `load`, without the rest."""
        _, packed, _ = self._execute(_FACTS, (file,)).get
        return unpack_symbols(self._decompress(packed))

    def whole_facts(self, file: int) -> FileFacts:
        """As they were extracted."""
        _, facts, slots, _ = self.load(file)
        symbols = facts.symbols
        if slots:
            symbols = [symbols[at] for at in sorted(range(len(slots)), key=slots.__getitem__)]
        for symbol, texts in zip(symbols, self._execute(_TEXTS, node_range(file)), strict=True):
            symbol.signature, symbol.doc = texts
        return facts

    def named(self, key: int) -> list[Declaration]:
        return [Declaration(*row) for row in self._execute(_NAMED, (key,))]

    def spaces(self, key: int) -> frozenset[int]:
        """The packages that have a symbol of some name, from the index alone."""
        sql = "SELECT DISTINCT space_key FROM nodes WHERE name_key = ?"
        return frozenset([space for (space,) in self._execute(sql, (key,))])

    def in_space(self, key: int, space: int) -> list[Declaration]:
        return [Declaration(*row) for row in self._execute(_IN_SPACE, (key, space))]

    def parsed_file(self, path: str) -> int | None:
        sql = "SELECT id FROM files WHERE path = ? AND language IS NOT NULL"
        file: int | None = self._execute(sql, (path,)).get
        return file

    def parsed_files_named(self, name: str) -> list[str]:
        sql = f"""SELECT f.path FROM nodes n CROSS JOIN files f ON f.id = n.id >> {SLOT_BITS}
            WHERE n.name_key = ? AND n.space_key = 0 AND n.label = {Label.File:d} AND n.name = ?
                AND f.language IS NOT NULL ORDER BY 1"""
        return [path for (path,) in self._execute(sql, (name_key(name), name))]

    def parsed_files_with(self, terms: Sequence[bytes]) -> list[tuple[int, str]]:
        """The id and language of those that have all these terms of the word index, by path."""
        sql = """SELECT f.id, f.language FROM file_words w CROSS JOIN files f ON f.id = w.rowid
            WHERE file_words MATCH ? AND f.language IS NOT NULL ORDER BY f.path"""
        match = b'"%b"' % b'" AND "'.join(terms)
        rows: list[Any] = self._execute(sql, (match,)).fetchall()
        return rows

    def linked_imports(self, file: int) -> tuple[str | None, list[int]]:
        """A file's language and the files that it imports, or None while it waits to be linked."""
        rows: list[Any] = self._execute(_LINKED_IMPORTS, (file,)).fetchall()
        return rows[0][0] if rows else None, [target for _, target in rows if target]

    def has_node(self, id: int) -> bool:
        return self._execute("SELECT 1 FROM nodes WHERE id = ?", (id,)).get is not None
