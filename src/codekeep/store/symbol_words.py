"""The words of symbols' names. Their signatures and docs are found through their files' words."""

from typing import Any, cast

import apsw

from codekeep.store.sql import statement
from codekeep.text.words import TOKENIZER, searchable

# Longer files of macros are generated register maps. They hold most of the kernel's symbols, and
# are looked up by name.
MACRO_FILE_LINES = 2000

_TABLE = f"""CREATE VIRTUAL TABLE IF NOT EXISTS symbol_words USING fts5(
    name, content='', contentless_delete=1, tokenize='{TOKENIZER}'
)"""

# Python is called only for text that needs splitting, and the rest never leaves SQLite.
_ADD = statement(
    """INSERT INTO symbol_words(rowid, name)
SELECT id,
    iif(name GLOB '?*[A-Z][a-z]*' OR name GLOB '*[a-z][A-Z]*' OR length(name) < octet_length(name),
        searchable(name), name)
FROM nodes n
WHERE id BETWEEN ? AND ? AND (label != {Label.Macro:d} OR
    (SELECT end_line FROM nodes WHERE id = n.id & ~{SLOT_MASK}) <= {longest})""",
    longest=MACRO_FILE_LINES,
)


def create_symbol_index(connection: apsw.Connection) -> None:
    """Create the table if it is missing. Call it once on each connection that writes."""
    connection.create_scalar_function("searchable", cast(Any, searchable), 1, deterministic=True)
    connection.execute(_TABLE)


def add_symbols(connection: apsw.Connection, first: int, last: int) -> None:
    """Index the stored nodes of whole files, whose ids lie in a range."""
    connection.execute(_ADD, (first, last))


def remove_symbols(connection: apsw.Connection, first: int, last: int) -> None:
    connection.execute("DELETE FROM symbol_words WHERE rowid BETWEEN ? AND ?", (first, last))
