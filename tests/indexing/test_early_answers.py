"""A question about one function is answered before a first index ends, as it would be after."""

import json
import random
import shutil
import threading
from functools import partial
from pathlib import Path

import pytest
from asking import Asker, command
from indexing.graphs import difference, rebuilt, rows

from codekeep.errors import CodekeepError
from codekeep.indexing import heap, pipeline
from codekeep.indexing.discovery import Discovery
from codekeep.indexing.early.mailbox import EarlyQuestion
from codekeep.indexing.storing import Storing
from codekeep.model.vocabulary import CALLABLE_LABELS
from codekeep.project import project
from codekeep.project.workspace import Workspace
from codekeep.store.upkeep import is_complete
from codekeep.text.file_terms import UNREAD
from codekeep.tools.core.calling import Patience, ToolCall
from codekeep.tools.core.catalogue import find_tool
from codekeep.workers.pool import Parsed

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

R_NOTEBOOK = {
    "cells": [{"cell_type": "code", "source": ["tidy(1)"]}],
    "metadata": {"kernelspec": {"language": "R", "name": "ir"}},
}
SLUGIFY = {"a.ts": "export function slugify(title: string) {}\n"}
ROUTE_LIST = {
    "app/routes.ts": """import { route } from '@react-router/dev/routes';
export default [route('users', './users.tsx')];
""",
    "app/users.tsx": "export function loader() {}\nfunction save() {}\nexport const action = save;",
}
DELEGATION = {
    "post.rb": "class Post\n  delegate :name, to: :author, prefix: true\nend\n",
    "book.rb": "class Book\n  def author_name; end\nend\n",
    "show.rb": "def show(it)\n  it.author_name\n  Book.new\nend\n",
}


def cpp_pipes(definition, receiver):
    return {
        "a.hpp": "struct A { void drain() {} };\nstruct B { void drain() {} };\n",
        "m.hpp": f'#include "a.hpp"\n{definition}\n',
        "u.cpp": f'#include "m.hpp"\nvoid go() {{ {receiver}.drain(); }}\n',
    }


def rust_pipes(header):
    return {
        "src/lib.rs": "mod a; mod n; mod u; pub struct Cart;\n",
        "src/a.rs": "pub struct A; pub struct B;\n"
        "impl A { pub fn drain(&self) {} }\nimpl B { pub fn drain(&self) {} }\n",
        "src/n.rs": f"use crate::{{a::A, Cart}};\n{header} {{ fn make(&self) -> A {{ A }} }}\n",
        "src/u.rs": "use crate::Cart;\nfn go(c: Cart) { c.make().drain(); }\n",
    }


ODD_DEFINITIONS = {
    "an address in a comment": cpp_pipes("/* https://a.org */ A make() { return A(); }", "make()"),
    "a keyword in a comment": cpp_pipes("extern A // for each namespace\n  shared;", "shared"),
    "a brace in a header": rust_pipes("impl Tr<{\n 1 + 2\n}> for Cart"),
    "a brace in a line comment": rust_pipes("impl<\n T, // `Foo {`\n> Tr<T> for Cart"),
    "a brace in a block comment": rust_pipes("impl<T /* {\n */> Tr<T> for Cart"),
}
# A symbol, what its answer must have, and a project in which a search for its name falls short.
HIDDEN_USES = {
    **{case: ("A.drain", " 2 call", files) for case, files in ODD_DEFINITIONS.items()},
    "capitals in any script": (
        "Ändere",
        "b.ps1\n 1 call",
        {"a.ps1": "function Ändere { }\n", "b.ps1": "ÄNDERE\n"},
    ),
    "a notebook of another kernel": (
        "tidy",
        " call",
        {"lib.R": "tidy <- function(x) x\n", "a.ipynb": json.dumps(R_NOTEBOOK)},
    ),
    "a callback's parameter": (
        "slugify",
        "c.ts\n 2 call",
        SLUGIFY
        | {
            "b.ts": """import { slugify } from './a';
export function run(go: (f: typeof slugify) => void) {}
""",
            "c.ts": "import { run } from './b';\nrun((f) => f('x'));\n",
        },
    ),
    "a base's type argument": (
        "slugify",
        "c.ts\n 2 call",
        SLUGIFY
        | {
            "b.ts": """import { slugify } from './a';
class Box<T> { held: T }
export class Slugs extends Box<typeof slugify> {}
""",
            "c.ts": "import { Slugs } from './b';\nnew Slugs().held('x');\n",
        },
    ),
    "super": (
        "Emitter",
        " 3 call",
        {"a.js": "function Emitter() {}\nclass Bus extends Emitter {\nconstructor() { super() } }"},
    ),
    "a pipe": (
        "transform",
        "cart.html\n 1 call",
        {
            "money.ts": """import { Pipe } from '@angular/core';
@Pipe({ name: 'money' })
export class MoneyPipe { transform(value) { return value; } }
""",
            "cart.html": '<p *ngIf="total">{{ total | money }}</p>\n',
        },
    ),
    "a listed route's loader": ("loader", "app/routes.ts\n 2 call", ROUTE_LIST),
    "a listed route's action": ("save", "app/routes.ts\n 2 call", ROUTE_LIST),
    "a path with a hyphen": (
        "about_us",
        "config/routes.rb\n 2 call",
        {
            "config/routes.rb": "Rails.application.routes.draw do\n  get 'pages/about-us'\nend\n",
            "app/controllers/pages.rb": "class PagesController\n  def about_us; end\nend\n",
        },
    ),
    "a comment before a name": (
        "Book.go",
        "C.java\n 1 call |",
        {
            "A.java": "class Book { void go() {} }\n",
            "B.java": "class /* old */ Novel extends Book {}\n",
            "C.java": "class C { void f(Novel it) { it.go(); } }\n",
        },
    ),
    "a head of several lines": (
        "Box.go",
        "c.kt\n 1 call |",
        {
            "a.kt": "class Box {\n  fun go() {}\n}\n",
            "b.kt": "fun <\n  T,\n> make(): Box = Box()\n",
            "c.kt": "fun use() { make<Int>().go() }\n",
        },
    ),
    "a base from an extension": (
        "Shape.area",
        "a.swift\n 2 call |",
        {
            "a.swift": "struct Disc {\n  func f() { self.area() }\n}\n",
            "b.swift": "protocol Shape {}\nextension Shape {\n  func area() {}\n}\n",
            "c.swift": "extension Disc: Shape {}\n",
        },
    ),
    "a delegated namesake": ("author_name", "names 2 symbols", DELEGATION),
    "a doubt from a delegated namesake": ("Book.author_name", "call (possible)", DELEGATION),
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
@pytest.mark.parametrize("case", HIDDEN_USES)
def test_what_does_not_spell_the_name_is_not_missed(case, write_tree, pool, state_folder):
    symbol, needed, files = HIDDEN_USES[case]
    root = write_tree(files)
    [(answer, expected, _)] = first_and_finished(root, lambda _: [symbol], pool, state_folder)
    assert needed in answer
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


# A symbol, the files that its answer rests on, and one that only names what they look up.
BYSTANDERS = {
    "a namespace": (
        "total",
        {
            "cart.h": "namespace shop { struct Cart { int total(); }; }\n",
            "make.h": '#include "cart.h"\nnamespace shop { Cart make(); }\n',
            "main.cc": '#include "make.h"\nint run() { return shop::make().total(); }\n',
        },
        {"other.cc": "// The shop.\nnamespace shop { int other(); }  // namespace shop\n"},
    ),
    "a namespace of C#": (
        "Total",
        {
            "Cart.cs": "namespace Shop { class Cart { public int Total() => 1; } }\n",
            "Till.cs": "namespace Shop { class Till { int Run(Shop.Cart it) => it.Total(); } }\n",
        },
        {"Other.cs": "// The Shop.\nusing Shop;\nnamespace Shop.Back { class O { Shop.X x; } }\n"},
    ),
    "an impl of another type": (
        "Cart.total",
        {
            "src/lib.rs": "mod sum;\npub struct Cart;\nfn run(it: Cart) { it.price().total(); }\n",
            "src/sum.rs": "use crate::Cart;\nimpl Cart { pub fn total(&self) {} }\n",
            "src/price.rs": "trait Priced { fn price(&self) -> Self; }\nimpl Priced for Cart {}\n",
        },
        {"src/other.rs": "struct Till;\nimpl Till { fn price(&self, _: Cart) {} }\n"},
    ),
}


@pytest.mark.usefixtures("eager")
@pytest.mark.parametrize("case", BYSTANDERS)
def test_a_file_that_can_define_nothing_sought_is_not_read(case, write_tree, pool):
    symbol, needed, bystanders = BYSTANDERS[case]
    with Workspace([write_tree(needed | bystanders)], pool) as workspace:
        answer = references(workspace, symbol)
        assert stored(workspace) == set(needed)
        assert references(workspace, symbol) == answer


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


@pytest.mark.parametrize("is_clock_coarse", [False, True])
def test_a_server_answers_during_its_index_and_sees_a_later_save(
    is_clock_coarse, write_tree, pool, monkeypatch
):
    if is_clock_coarse:
        list_all = Discovery.list_all
        monkeypatch.setattr(Discovery, "list_all", lambda it: list_all(it)._replace(begun_at=1.0))
        monkeypatch.setattr(project, "EarlyQuestion", partial(EarlyQuestion, asked_at=1.0))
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


def test_a_file_whose_parser_failed_is_tried_again_for_a_question(write_tree, pool, monkeypatch):
    root = write_tree(SHOP | FILLERS | {"a.py": "import text\ntext.slugify('x')\n"})
    has_failed, is_asked = threading.Event(), threading.Event()
    put = Storing._put

    def failing_once(self, entry, parsed):
        if entry.path != "a.py" or has_failed.is_set():
            put(self, entry, parsed)
            return
        put(self, entry, Parsed(entry.path, skipped="the parser crashed", terms=UNREAD))
        has_failed.set()
        is_asked.wait(30)

    monkeypatch.setattr(Storing, "_put", failing_once)
    with Workspace([root], pool, watch=True) as workspace:
        workspace.project().start()
        assert has_failed.wait(30)
        call = ToolCall(find_tool("find_references"), {"symbol": "slugify"})
        assert "a.py\n 2 call" in call.run(workspace, Patience(20, lambda _: is_asked.set()))
        workspace.project().refresh()
        assert not difference(rows(workspace.project()), rebuilt(root, pool))
