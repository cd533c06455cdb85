"""The statements that change a graph."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import apsw
import zstandard
from msgspec import Struct

from codekeep.model.facts import FileFacts
from codekeep.model.hashes import name_key
from codekeep.model.vocabulary import Label
from codekeep.store.ids import file_node, folder_id, node_range
from codekeep.store.packed_facts import Columns, PackedFacts
from codekeep.store.schema import EDGE_INDEXES, NODE_INDEXES, TABLES
from codekeep.store.sql import INSERT_NODE, json_list, statement

# A folder with one of these in it is a Package.
_MANIFESTS = (
    *("__init__.py", "package.json", "go.mod", "Cargo.toml", "pom.xml", "build.gradle"),
    *("build.gradle.kts", "composer.json"),
)
# Those after a node's id and parent.
_node_columns = attrgetter(
    *("label", "name", "prefix", "suffix", "start_line", "end_line", "signature", "doc", "flags"),
    *("name_key", "space_key"),
)
_INCLUDERS = statement("""WITH RECURSIVE reach(file) AS (
        SELECT value FROM json_each(?1)
        UNION
        SELECT e.source >> {SLOT_BITS} FROM reach
        CROSS JOIN files f ON f.id = reach.file
        CROSS JOIN edges e ON e.target = reach.file << {SLOT_BITS}
        WHERE e.type = {EdgeType.IMPORTS:d} AND e.source & {SLOT_MASK} = 0
            AND f.language IN (SELECT value FROM json_each(?2))
    )
    SELECT id, path FROM reach JOIN files ON id = file
    WHERE language IN (SELECT value FROM json_each(?2))""")


class StoredFile(NamedTuple):
    id: int
    language: str | None
    has_node: bool


class FileEntry(Struct, gc=False):
    """What is known of a file apart from its facts: see the `files` table."""

    path: str
    stamp: bytes
    size: int
    hash: int | None
    plain: bool = False
    skipped: str | None = None
    doubtful: bool = False


class Writer:
    def __init__(self, connection: apsw.Connection) -> None:
        self._execute = connection.execute
        self._executemany = connection.executemany
        self._compress = zstandard.ZstdCompressor(level=4).compress
        self._folders: set[str] = {""}

    def create(self, project: str) -> None:
        self._execute(TABLES)
        self._add_folder_node(folder_id(""), None, Label.Project, project, "")

    def index_nodes(self) -> None:
        self._execute(NODE_INDEXES)

    def index_edges(self) -> None:
        self._execute(EDGE_INDEXES)

    def file(self, path: str) -> StoredFile | None:
        sql = "SELECT id, language, skipped IS NULL FROM files WHERE path = ?"
        row = self._execute(sql, (path,)).get
        return StoredFile(*row) if row else None

    def put_file(self, id: int | None, entry: FileEntry, facts: FileFacts | None) -> int:
        language, test, broken = None, False, 0
        if facts:
            language, test, broken = facts.language, facts.is_test, facts.broken_line
        sql = "INSERT OR REPLACE INTO files VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
        state = (entry.path, entry.stamp, entry.size, entry.hash, language, entry.plain)
        problems = (entry.skipped, broken or None, entry.doubtful)
        file: int = self._execute(sql, (id, *state, test, *problems)).get
        return file

    def put_facts(self, file: int, facts: PackedFacts, slots: Sequence[int] | None) -> None:
        row = (file, self._compress(facts.stored), slots and array("I", slots).tobytes())
        self._execute("INSERT INTO facts VALUES(?, ?, ?)", row)

    def put_nodes(self, file: int, folder: str, symbols: Columns, slots: Sequence[int]) -> None:
        base = file_node(file)
        ids = [base | slot for slot in slots]
        parents = [folder_id(folder), *map(ids.__getitem__, symbols.parent[1:])]
        self._executemany(INSERT_NODE, zip(ids, parents, *_node_columns(symbols), strict=True))

    def clear_file(self, file: int) -> None:
        """Remove what was extracted from a file."""
        self._execute("DELETE FROM nodes WHERE id BETWEEN ? AND ?", node_range(file))
        self._execute("DELETE FROM facts WHERE file = ?", (file,))
        self._execute("DELETE FROM unlinked WHERE file = ?", (file,))

    def remove_file(self, file: int) -> None:
        self.clear_links(file)
        self._execute("DELETE FROM edges WHERE source BETWEEN ? AND ?", node_range(file))
        self._execute("DELETE FROM files WHERE id = ?", (file,))

    # Folders

    def add_folders(self, folder: str) -> Iterator[str]:
        """Give nodes to a folder and those around it. Yields the ones that are new."""
        while folder not in self._folders:
            self._folders.add(folder)
            outer, slash, name = folder.rpartition("/")
            if not self._execute("SELECT 1 FROM nodes WHERE id = ?", (folder_id(folder),)).get:
                node, parent = folder_id(folder), folder_id(outer)
                self._add_folder_node(node, parent, Label.Folder, name, outer + slash)
                yield folder
            folder = outer

    def _add_folder_node(
        self, id: int, parent: int | None, label: int, name: str, prefix: str
    ) -> None:
        row = (id, parent, label, name, prefix, "", 0, 0, "", "", 0, name_key(name), 0)
        self._execute(INSERT_NODE, row)

    def prune_folders(self, folder: str) -> Iterator[str]:
        """Remove a folder's node, and those around it, while they are empty. Yields each."""
        self.index_nodes()
        child = "SELECT 1 FROM nodes WHERE parent = ? AND parent < 0 LIMIT 1"
        while folder and not self._execute(child, (folder_id(folder),)).get:
            self._execute("DELETE FROM nodes WHERE id = ?", (folder_id(folder),))
            self._folders.discard(folder)
            yield folder
            folder = folder.rpartition("/")[0]

    def label_folder(self, path: str) -> None:
        """After a file came or went: its folder is a Package while it holds a manifest."""
        folder, _, name = path.rpartition("/")
        if folder and name in _MANIFESTS:
            rows = (self.file(f"{folder}/{manifest}") for manifest in _MANIFESTS)
            held = any(row and row.has_node for row in rows)
            label = Label.Package if held else Label.Folder
            self._execute("UPDATE nodes SET label = ? WHERE id = ?", (label, folder_id(folder)))

    # Links

    def has_links(self) -> bool:
        return self._execute("SELECT 1 FROM lookups LIMIT 1").get is not None

    def mark_unlinked(self, files: Iterable[int]) -> None:
        self._executemany("INSERT OR IGNORE INTO unlinked VALUES(?)", [(file,) for file in files])

    def unlinked(self) -> dict[int, int]:
        """With their sizes, in the order of their paths, as neighbours look up the same things."""
        sql = "SELECT file, size FROM unlinked JOIN files ON id = file ORDER BY path"
        return dict(self._execute(sql))

    def never_linked(self) -> set[int]:
        sql = "SELECT file FROM unlinked WHERE file NOT IN (SELECT file FROM lookups)"
        return {file for (file,) in self._execute(sql)}

    def includers(self, files: set[int], languages: Sequence[str]) -> dict[int, str]:
        """These files and all that import them, however indirectly, within some languages."""
        self.index_edges()
        return dict(self._execute(_INCLUDERS, (json_list(files), json_list(languages))))

    def languages(self) -> list[str]:
        return [name for (name,) in self._execute("SELECT DISTINCT language FROM files") if name]

    def clear_links(self, file: int) -> None:
        nodes = node_range(file)
        self.index_edges()
        self._execute("DELETE FROM edges WHERE source BETWEEN ? AND ? AND origin IS NULL", nodes)
        self._execute("DELETE FROM edges WHERE origin = ?", (file,))
        self._execute("DELETE FROM open_calls WHERE source BETWEEN ? AND ?", nodes)
        self._execute("DELETE FROM lookups WHERE file = ?", (file,))
        self._execute("DELETE FROM link_failures WHERE file = ?", (file,))

    def is_linked(self, file: int) -> bool:
        return self._execute("SELECT 1 FROM lookups WHERE file = ?", (file,)).get is not None

    def put_link_failure(self, file: int, cause: str) -> None:
        self._execute("INSERT INTO link_failures VALUES(?, ?)", (file, cause))

    def put_links(
        self,
        file: int,
        edges: Sequence[tuple[Any, ...]],
        open_calls: Sequence[tuple[Any, ...]],
    ) -> None:
        self._executemany("INSERT OR IGNORE INTO edges VALUES(?, ?, ?, ?, ?, ?)", edges)
        self._executemany("INSERT OR IGNORE INTO open_calls VALUES(?, ?, ?, ?, ?, ?)", open_calls)
        self._execute("DELETE FROM unlinked WHERE file = ?", (file,))
