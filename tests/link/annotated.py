"""Small projects whose comments say where each line's edges lead.

    store.save()  # -> db.py:Store.save      exactly this call
    items.save()  # -> none                  no call, not even a possible one
    thing.save()  # -> possible              no sure call, but a possible one
    pet.speak()   # -> a.py:Cat.speak, possible     this call, which is also a possible one
    class A(B):   # INHERITS b.py:B          at least this edge, of any other type

A target may be followed by more, after a comma. It may leave out a namespace, and the constructor.
"""

import re
from collections import defaultdict

import apsw

from codekeep.indexing.update import Update
from codekeep.model.vocabulary import EdgeType, Label, Trait
from codekeep.store.ids import SLOT_BITS
from codekeep.store.packed_facts import PackedFacts, pack
from codekeep.store.writer import FileEntry
from codekeep.text.file_terms import file_terms
from codekeep.workers.extractor import extract

ANNOTATION = re.compile(
    r"(?://|#|--|/\*) *(->|[A-Z_]{5,}) (none|possible|\S+:[^*]*?)\s*(?:\*/|-->)?$"
)


def index(files):
    """A graph of `{path: bytes}`, made in this process."""
    connection = apsw.Connection(":memory:")
    Update.create(connection, "project")
    update = Update(connection)
    for path, source in sorted(files.items()):
        facts = extract(path, source)
        entry = FileEntry(path, b"", len(source), 0)
        update.put(entry, facts and PackedFacts(pack(facts)), file_terms(path, source, facts))
    update.link(lambda done, total: None, lambda: None)
    return connection


def edges_by_line(connection):
    """The spellings of each edge's target, by file, line and type."""
    found = defaultdict(list)
    sql = f"""SELECT site.path, e.line, e.type, f.path, n.prefix, n.name, n.suffix, n.flags, n.label
        FROM edges e JOIN nodes n ON n.id = e.target JOIN files f ON f.id = n.id >> {SLOT_BITS}
        JOIN files site ON site.id = coalesce(e.origin, e.source >> {SLOT_BITS})"""
    for site, line, kind, path, prefix, name, suffix, flags, label in connection.execute(sql):
        names = [prefix + name + suffix, prefix + name] if label != Label.File else [""]
        if flags & Trait.CONSTRUCTOR and label == Label.Method:
            names.append(prefix[:-1])
        found[site, line, EdgeType(kind).name].append([f"{path}:{name}" for name in names])
    return found


def mistakes(folder):
    """Each annotation that does not hold, and how many there are in all."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    connection = index(files)
    edges = edges_by_line(connection)
    sql = f"SELECT path, line FROM open_calls JOIN files ON id = source >> {SLOT_BITS}"
    possible = set(connection.execute(sql))
    failures = "SELECT path || ': ' || cause FROM link_failures JOIN files ON id = file"
    wrong, total = [failure for (failure,) in connection.execute(failures)], 0
    for path, source in files.items():
        for line, text in enumerate(source.decode().split("\n"), start=1):
            if match := ANNOTATION.search(text):
                total += 1
                kind = "CALLS" if match[1] == "->" else match[1]
                found = edges[path, line, kind]
                if not _holds(kind, match[2], found, (path, line) in possible):
                    got = [spellings[0] for spellings in found] or "none"
                    is_open = " and a possible call" * ((path, line) in possible)
                    wrong.append(f"{path}:{line}: expected {match[2]}, got {got}{is_open}")
    return wrong, total


def _holds(kind, expected, found, is_open):
    if expected in ("none", "possible"):
        return not found and (kind != "CALLS" or is_open == (expected == "possible"))
    if expected.endswith(", possible") and not is_open:
        return False
    targets = expected.removesuffix(", possible").split(", ")
    if kind == "CALLS" and len(found) != len(targets):
        return False
    return all(any(_names(target, spellings) for spellings in found) for target in targets)


def _names(target, spellings):
    path, _, name = target.partition(":")
    pattern = rf"{re.escape(path)}:(.+\.)?{re.escape(name)}"
    return any(re.fullmatch(pattern, spelling) for spelling in spellings)
