"""A graph's rows with names in place of ids, so that two graphs can be compared."""

import os
import tempfile
from contextlib import closing
from unittest import mock

import apsw
import zstandard

from codekeep.model.vocabulary import Label
from codekeep.project.workspace import Workspace
from codekeep.store.ids import SLOT_BITS


def rows(project):
    with closing(apsw.Connection(str(project.index_path), apsw.SQLITE_OPEN_READONLY)) as connection:
        return _rows(connection.execute)


def functions(project, wait=None):
    """The names that a call would find now."""
    sql = f"SELECT name FROM nodes WHERE label = {Label.Function:d}"
    names, progress = project.read(
        lambda: {name for (name,) in project.graph.connection.execute(sql)}, wait
    )
    assert progress is None
    return names


def rebuilt(root, pool):
    """The rows of a graph made from nothing."""
    with (
        tempfile.TemporaryDirectory() as state,
        mock.patch.dict(os.environ, CODEKEEP_HOME=state),
        Workspace([root], pool) as workspace,
    ):
        workspace.project().refresh()
        return rows(workspace.project())


def difference(found, expected):
    """Nothing if the rows are equal."""
    lines = [f"stale:   {row}" for row in found - expected]
    lines += [f"missing: {row}" for row in expected - found]
    return "\n".join(sorted(lines)[:30])


def _rows(query):
    query("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, file_words, instance)")
    query("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, symbol_words, instance); BEGIN")
    paths = dict(query("SELECT id, path FROM files"))
    names = {None: None}
    for node, name in query("SELECT id, prefix || name || suffix FROM nodes"):
        names[node] = f"{paths.get(node >> SLOT_BITS, '')}:{name}"

    def named(node):
        return names.get(node, "a node that is gone")

    found = set()
    files = "SELECT path, size, hash, language, plain, is_test, skipped, broken_line FROM files"
    found.update(("file", *row) for row in query(files))
    for file, data in query("SELECT file, data FROM facts"):
        found.add(("facts", paths.get(file), hash(zstandard.decompress(data))))
    for node, parent, *rest in query("SELECT * FROM nodes"):
        found.add(("node", named(node), named(parent), *rest))
    for source, kind, target, line, resolution, origin in query("SELECT * FROM edges"):
        found.add(("edge", named(source), kind, named(target), line, resolution, paths.get(origin)))
    calls = "SELECT source, guess, line, name, member, resolution FROM open_calls"
    for source, guess, *rest in query(calls):
        found.add(("open call", named(source), named(guess), *rest))
    found.update(("word", named(node), word) for word, node in query("SELECT term, doc FROM words"))
    terms = query("SELECT CAST(term AS BLOB), doc FROM terms")
    found.update(("term", paths.get(file), term) for term, file in terms)
    failures = query("SELECT file, cause FROM link_failures")
    found.update(("link failure", paths.get(file), cause) for file, cause in failures)
    found.update(("unlinked", paths.get(file)) for (file,) in query("SELECT file FROM unlinked"))
    return found
