"""A question about one function is answered before a first index ends, as it would be after."""

import random
import shutil
import threading
from pathlib import Path

import pytest
from asking import Asker, command
from indexing.graphs import difference, rebuilt, rows

from codekeep.errors import CodekeepError
from codekeep.indexing import heap, pipeline
from codekeep.model.vocabulary import CALLABLE_LABELS
from codekeep.project.workspace import Workspace
from codekeep.store.upkeep import is_complete
from codekeep.tools.core.calling import Patience, ToolCall
from codekeep.tools.core.catalogue import find_tool

TESTS = Path(__file__).parent.parent
FIXTURES = sorted(
    path
    for folder in ("link", "services", "services/data")
    for path in (TESTS / folder / "fixtures").iterdir()
    if path.is_dir()
)
PER_FIXTURE = 2
FILLERS = {f"other/m{number}.py": f"def f{number}(): ...\n" for number in range(150)}
SHOP = {
    "text.py": "def slugify(title): ...\n",
    "aliases.py": "from text import slugify as slug\n\nto_url = slug\n",
    "views.py": "from aliases import to_url\n\ndef show(post):\n    return [to_url(post)]\n",
    "notes.md": "Call slugify first.\n",
}


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(pipeline, "FILES_WORTH_AN_EARLY_ANSWER", 0)
    monkeypatch.setattr(heap, "abandon", lambda: None)


def references(workspace, symbol):
    try:
        return Asker(workspace).text("find_references", symbol=symbol, limit=10_000)
    except CodekeepError as error:
        return str(error)


def stored(workspace):
    return {
        path for (path,) in workspace.project().graph.connection.execute("SELECT path FROM files")
    }


def used_functions(graph):
    """Those that another file uses, the ones with the least common kinds of use first."""
    sql = """SELECT target FROM edges WHERE source >> 15 != target >> 15
        GROUP BY target ORDER BY max(type) DESC"""
    nodes = [graph.node(id) for (id,) in graph.connection.execute(sql)]
    return [node.qualified_name for node in nodes if node.label in CALLABLE_LABELS]


def first_and_finished(root, symbols, pool, state_folder):
    """For each symbol: its first answer, the finished graph's, and whether the first was early."""
    with Workspace([root], pool) as workspace:
        workspace.project().refresh()
        chosen = symbols(workspace.project().graph)
        finished = [references(workspace, symbol) for symbol in chosen]
    for symbol, expected in zip(chosen, finished, strict=True):
        shutil.rmtree(state_folder / "projects")
        with Workspace([root], pool) as workspace:
            answer = references(workspace, symbol)
            yield answer, expected, not is_complete(workspace.project().graph.connection)


@pytest.mark.usefixtures("eager")
@pytest.mark.parametrize("share", range(4))
def test_an_early_answer_is_that_of_the_finished_graph(share, pool, state_folder):
    def drawn(graph):
        rarest, *others = used_functions(graph) or [None]
        more = random.Random(1).sample(sorted(others), min(len(others), PER_FIXTURE - 1))
        return [rarest, *more] if rarest else []

    early = 0
    for root in FIXTURES[share::4]:
        for answer, expected, was_early in first_and_finished(root, drawn, pool, state_folder):
            assert answer == expected, root.name
            early += was_early
    assert early > 15


@pytest.mark.usefixtures("eager")
@pytest.mark.parametrize(
    ("fixture", "symbol"),
    [
        ("javascript-idioms", "Mixed"),
        ("kotlin-java-accessors", "Shelf.getFirst"),
        ("php-laravel", "Album.fullName"),
        ("php-laravel", "Album.songs"),
        ("php-laravel", "Song.album"),
        ("php-laravel", "Album.getOldNameAttribute"),
    ],
)
def test_a_use_under_another_spelling_is_found_early(fixture, symbol, pool, state_folder):
    root = TESTS / "link/fixtures" / fixture
    [(answer, expected, was_early)] = first_and_finished(
        root, lambda _: [symbol], pool, state_folder
    )
    assert was_early
    assert answer == expected


@pytest.mark.usefixtures("eager")
def test_a_call_of_a_namesake_in_another_language_is_no_mention(write_tree, pool, state_folder):
    root = write_tree({"a.rs": "fn add() {}\n", "b.py": "def add(): ...\nadd()\n"})
    [(answer, _, was_early)] = first_and_finished(root, lambda _: ["a.rs:add"], pool, state_folder)
    assert was_early
    assert "0 references, 0 mentions" in answer


def test_only_the_files_that_matter_are_read_and_they_are_kept(write_tree, pool, monkeypatch):
    monkeypatch.setattr(heap, "abandon", lambda: None)
    root = write_tree(SHOP | FILLERS)
    with Workspace([root], pool) as workspace:
        answer = references(workspace, "slugify")
        assert "views.py\n 4 call" in answer
        assert "notes.md\n 1 mention" in answer
        assert stored(workspace) == set(SHOP)

        assert references(workspace, "slugify") == answer
        assert workspace.project().status().last_update.changed == len(FILLERS)
        assert not difference(rows(workspace.project()), rebuilt(root, pool))


@pytest.mark.parametrize("symbol", ["Cart", "Cart.__init__", "Cart.__call__", "page", "missing"])
def test_a_question_that_a_name_cannot_settle_waits(symbol, write_tree, pool):
    source = """from flask import Flask
app = Flask(__name__)
class Cart:
    def __init__(self): ...
    def __call__(self): ...
@app.route("/")
def page(): ...
"""
    with Workspace([write_tree({"shop.py": source} | FILLERS)], pool) as workspace:
        references(workspace, symbol)
        assert is_complete(workspace.project().graph.connection)


def test_a_server_answers_during_its_index_and_sees_a_later_save(write_tree, pool, monkeypatch):
    root = write_tree(SHOP | FILLERS)
    has_begun, is_asked, is_answered = threading.Event(), threading.Event(), threading.Event()
    step = pipeline.Pipeline._step

    def held_step(self, stage, done, total):
        has_begun.set()
        (is_answered if stage == "linking" else is_asked).wait(30)
        step(self, stage, done, total)

    monkeypatch.setattr(pipeline.Pipeline, "_step", held_step)
    with Workspace([root], pool, watch=True) as workspace:
        workspace.project().start()
        assert has_begun.wait(30)
        (root / "late.py").write_text("import text\ntext.slugify('x')\n")
        call = ToolCall(find_tool("find_references"), {"symbol": "slugify"})
        answer = call.run(workspace, Patience(20, lambda _: is_asked.set()))
        is_answered.set()

        assert "PARTIAL" not in answer
        assert "late.py\n 2 call" in answer
        assert answer == references(workspace, "slugify")
        assert not difference(rows(workspace.project()), rebuilt(root, pool))


def test_the_first_command_answers_and_the_next_one_indexes(write_tree):
    root = write_tree(SHOP | FILLERS)
    first = command(root, "callers", "slugify")
    assert "views.py:4 show" in first.stdout
    assert f"Indexed {len(FILLERS)} files" in command(root, "index").stdout
    assert command(root, "callers", "slugify").stdout == first.stdout
