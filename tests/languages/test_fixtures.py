"""Each language gives exactly what its annotated fixture says, and its calls are linked."""

import re
from collections import Counter

import msgspec
import pytest
from languages.annotated import LANGUAGES, described, read

from codekeep.languages import registry
from codekeep.languages.associations import OUTLINES
from codekeep.model.facts import FileFacts
from codekeep.model.vocabulary import EdgeType
from codekeep.project.workspace import Workspace
from codekeep.store.ids import SLOT_BITS
from codekeep.workers.extractor import extract
from codekeep.workers.pool import Pool

_REFERENCE = re.compile(r"\buses |^import default$")


def edges(root):
    """Each edge's path and line, its target's name and language, and its type."""
    with Pool() as pool, Workspace([root], pool) as workspace:
        project = workspace.project()
        project.refresh()
        return project.graph.connection.execute(
            f"""SELECT f.path, e.line, n.name, g.language, e.type FROM edges e
            JOIN nodes n ON n.id = e.target
            JOIN files f ON f.id = e.source >> {SLOT_BITS}
            JOIN files g ON g.id = e.target >> {SLOT_BITS}"""
        ).fetchall()


@pytest.mark.parametrize("language", LANGUAGES)
def test_facts_are_as_annotated(language):
    fixture = read(language)
    assert any(fixture.expected.values())
    for path, text in fixture.files.items():
        facts = extract(path, text.encode())
        assert (facts.language, facts.broken_line) == (language, 0), path
        found, expected = described(facts), fixture.expected[path]
        if registry.spec(facts.spec).syntax.values:
            # A typed language's own tests say which references it records.
            found -= Counter(n for n in (found - expected).elements() if _REFERENCE.search(n[1]))
        assert sorted(found.elements()) == sorted(expected.elements())
        assert b"VALUE" not in msgspec.json.encode(facts)


@pytest.mark.parametrize("language", LANGUAGES)
def test_half_written_file_gives_valid_facts(language):
    for path, text in read(language).files.items():
        for length in range(0, len(text), len(text) // 7 + 1):
            source = text[:length].encode()
            if facts := extract(path, source):
                msgspec.msgpack.decode(msgspec.msgpack.encode(facts), type=FileFacts)
                last = source.count(b"\n") + 1
                assert all(s.start_line <= s.end_line <= last for s in facts.symbols)
                assert all(site[3] <= last for site in facts.sites)


def test_calls_to_a_fixtures_own_definitions_are_linked_within_its_family(write_tree):
    fixtures = {language: read(language) for language in LANGUAGES}
    root = write_tree(
        {
            f"{language}/{path}": text
            for language, fixture in fixtures.items()
            for path, text in fixture.files.items()
            if language != "gitignore"
        }
    )
    rows = edges(root)
    calls = [row for row in rows if row[4] == EdgeType.CALLS]
    assert [
        row
        for row in calls
        if registry.language(row[0].split("/")[0]).family != registry.language(row[3]).family
    ] == []
    assert [row for row in rows if row[3] in OUTLINES and row[4] != EdgeType.IMPORTS] == []
    linked = {(path, line) for path, line, *_ in calls}
    promised = {
        (f"{language}/{path}", line)
        for language, fixture in fixtures.items()
        for path, line in fixture.inner_calls()
    }
    assert len(promised) > 100
    assert not promised - linked, sorted(promised - linked)


def test_calls_cross_languages_only_within_a_family(write_tree):
    root = write_tree(
        {
            "Pool.java": "package shop;\npublic class Pool { public static void reset() {} }\n",
            "Use.scala": "import shop.Pool\nobject Use { def run() = Pool.reset() }\n",
            "Job.groovy": "package shop\nPool.reset()\n",
            "cache.h": "void evict(void);\n",
            "cache.c": "void evict(void) {}\n",
            "View.m": '#import "cache.h"\nvoid draw(void) { evict(); }\n',
            "other.r": "evict()\n",
            "ci.yml": "evict: 1\n",
        }
    )
    calls = {(row[0], row[2], row[3]) for row in edges(root) if row[4] == EdgeType.CALLS}
    assert calls == {
        ("Use.scala", "reset", "java"),
        ("Job.groovy", "reset", "java"),
        ("View.m", "evict", "c"),
    }


@pytest.mark.parametrize(
    ("path", "text"),
    [("Dockerfile", b'FROM alpine\nCMD ["serve"]'), ("requirements.txt", b"flask\nrich==14.0")],
)
def test_the_last_line_needs_no_line_feed(path, text):
    facts = extract(path, text)
    assert not facts.broken_line
    assert facts == extract(path, text + b"\n")
