import json
import re

import pytest
from asking import Asker

from codekeep.errors import CodekeepError
from codekeep.languages.untyped.syntax import OUTLINE_ENTRIES
from codekeep.model.vocabulary import EdgeType, Resolution
from codekeep.project.sources import SourceChanged, Sources
from codekeep.project.workspace import Workspace
from codekeep.store.queries.site_lists import CallSite
from codekeep.tools.core.rendering import ANSWER_CHARS
from codekeep.tools.digests import digest

POOL = '''\
class Source:
    def acquire(self):
        raise NotImplementedError


class Pool(Source):
    """Keeps database connections open."""

    def __init__(self, size):
        self.size = check_size(size)

    def acquire(self):
        """Borrow a connection."""
        return self.size


def check_size(size):
    return size


def never_called():
    pass
'''
APP = """\
from db.pool import Pool, Source, check_size


def direct():
    pool = Pool(3)
    return pool.acquire()


def through_base(source: Source):
    return source.acquire()


def unknown(thing):
    return thing.acquire()


def main():
    direct()
    return map(check_size, [])
"""
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0" + "k1L2m3N4o5P6q7R8"
FILES = {
    "db/__init__.py": "",
    "db/pool.py": POOL,
    "app.py": APP,
    "tests/test_app.py": "from app import direct\n\n\ndef test_direct():\n    direct()\n",
    "web/client.js": "export function parseHeader(x) {\n  return x.acquire();\n}\n",
    "c/ring.h": "int ring_push(int value);\n",
    "c/ring.c": '#include "ring.h"\nint ring_push(int value) {\n  return value;\n}\n',
    "Box.java": "class Box {\n  Box() {}\n  void put(int a) {}\n  void put(int a, int b) {}\n}\n",
    "many.py": "def popular():\n    pass\n"
    + "".join(f"def caller_number_{n}():\n    popular()\n" for n in range(300)),
    "loud.py": f'def loud():\n    return "\x1b[2J\x9b", "{TOKEN}"\n',
    "my notes.txt": "check_size is documented here\n" + "x" * 5000 + " needle " + "y" * 5000 + "\n",
    ".env": "HIDDEN_SETTING=1\n",
    "logo.png": b"\x89PNG\0check_size",
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, pool):
    root = tmp_path_factory.mktemp("project")
    for name, content in FILES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODEKEEP_HOME", str(tmp_path_factory.mktemp("state")))
        with Workspace([root], pool) as workspace:
            workspace.project().refresh()
            yield workspace


@pytest.fixture
def ask(workspace):
    return Asker(workspace)


def found(ask, **arguments):
    return [each["qualified_name"] for each in ask.data("search_graph", **arguments)["results"]]


def traced(ask, name, **arguments):
    groups = ask.data("trace_call_path", function_name=name, **arguments)["groups"]
    return {
        (group["kind"], group["depth"]): [call["qualified_name"] for call in group["calls"]]
        for group in groups
    }


def source(ask, name):
    return ask.data("get_code_snippet", qualified_name=name)["snippets"][0]


@pytest.mark.parametrize(
    "reference",
    [
        "db/pool.py:Pool.acquire",
        "./db/pool.py:Pool.acquire",
        "pool.py:Pool.acquire",
        "Pool.acquire",
        "Pool::acquire",
        "Pool.acquire()",
        "db.pool.Pool.acquire",
        "db/pool.py:13",
    ],
)
def test_any_unambiguous_spelling_names_a_symbol(ask, reference):
    assert source(ask, reference)["qualified_name"] == "db/pool.py:Pool.acquire"


def test_an_ambiguous_name_gives_candidates_that_each_resolve(ask):
    for name in ("acquire", "Box.put"):
        with pytest.raises(CodekeepError, match="names 2 symbols") as error:
            source(ask, name)
        for line in str(error.value).splitlines()[1:]:
            assert source(ask, line.split()[0])["qualified_name"] == line.split()[0]


@pytest.mark.parametrize("typo", ["Pool.aquire", "pool.Acquire", "ool.acquire"])
def test_an_unknown_name_gives_the_closest(ask, typo):
    with pytest.raises(CodekeepError, match=r"Closest: db/pool\.py:Pool\.acquire"):
        source(ask, typo)


def test_prototypes_and_constructors_do_not_make_a_name_ambiguous(ask):
    assert source(ask, "ring_push")["file_path"] == "c/ring.c"
    assert source(ask, "Box")["label"] == "Class"


def test_search_puts_the_exact_name_first_and_tests_last(ask):
    assert found(ask, query="direct") == ["app.py:direct", "tests/test_app.py:test_direct"]
    text = ask.text("search_graph", query="direct")
    assert text == "app.py:4-6 Function direct()\n1 similar: offset=1"
    assert "test_direct" in ask.text("search_graph", query="direct", offset=1)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("parse header", "web/client.js:parseHeader"),
        ("parse_header", "web/client.js:parseHeader"),
        ("how to borrow connections", "db/pool.py:Pool.acquire"),
        ("never_cal", "db/pool.py:never_called"),
        ('database" OR (', "db/pool.py:Pool"),
    ],
)
def test_search_by_words(ask, query, first):
    assert found(ask, query=query)[0] == first


@pytest.mark.parametrize(
    ("query", "label", "expected"),
    [
        ("borrow connections", "Method", ["db/pool.py:Pool.acquire"]),
        ("borrowing some idle connection", "Method", ["db/pool.py:Pool.acquire"]),
        ("box put", "Method", ["Box.java:Box.put(int)", "Box.java:Box.put(int,int)"]),
        ("size", "Function", ["db/pool.py:check_size"]),
        ("thing", "Function", ["app.py:unknown"]),
    ],
)
def test_words_with_a_label_are_sought_in_owners_signatures_and_docs(ask, query, label, expected):
    assert found(ask, query=query, label=label) == expected


def test_a_text_of_several_words_is_found_wherever_it_is(ask_about):
    texts = {
        "a.py": "# we cannot open the files\n",
        "b.min.js": "x=1;" * 3000 + "'cannot open the file'",
        "c.po": 'msgstr "cannot open the file"\n',
        "d.txt": "cannot open the file".encode("utf-16"),
        "e.py": "# the file: cannot open\n",
    }
    hits = ask_about(texts).data("search_code", pattern="not open the file")["hits"]
    assert {hit["file_path"] for hit in hits} == texts.keys() - {"e.py"}


def test_any_one_filter_is_enough_and_filters_combine(ask):
    assert set(found(ask, label="class")) == {
        "Box.java:Box",
        "db/pool.py:Pool",
        "db/pool.py:Source",
    }
    assert found(ask, name_pattern="^parse.*r$") == ["web/client.js:parseHeader"]
    assert "web/client.js:parseHeader" in found(ask, file_pattern="*.js")
    assert found(ask, min_degree=100) == ["many.py:popular"]
    unused = found(ask, max_degree=0, label="Function", file_pattern="db/")
    assert unused == ["db/pool.py:never_called"]
    assert found(ask, query="ring_push", file_pattern="!*.h") == ["c/ring.c:ring_push"]


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search_graph", {}, "Give a query"),
        ("search_graph", {"label": "Struct"}, "Class, Interface"),
        ("search_graph", {"name_pattern": "a("}, "Bad regular expression"),
        ("search_code", {"pattern": "a", "file_pattern": "*.zig"}, "No file matches"),
        ("get_outline", {"path": "../elsewhere"}, "outside the project"),
        ("get_outline", {"path": "nowhere"}, "No file, folder or symbol"),
        ("get_code_snippet", {"qualified_name": ".env"}, "secret"),
        ("get_code_snippet", {"qualified_name": "app.py:90-99"}, "has 19 lines"),
        ("index_repository", {"repo_path": ".."}, "outside"),
    ],
)
def test_a_question_with_no_answer_says_why(ask, tool, arguments, message):
    with pytest.raises(CodekeepError, match=message):
        ask.text(tool, **arguments)


def test_sure_base_and_possible_callers_are_listed_apart(ask):
    assert traced(ask, "Pool.acquire", direction="inbound") == {
        ("callers", 1): ["app.py:direct"],
        ("base_callers", 1): ["app.py:through_base"],
        ("possible_callers", 1): ["app.py:unknown"],
        ("callers", 2): ["app.py:main", "tests/test_app.py:test_direct"],
    }
    text = ask.text("trace_call_path", function_name="Pool.acquire")
    assert "app.py:6 direct | return pool.acquire()" in text


def test_a_callback_is_a_reference_and_an_unused_function_has_none(ask):
    assert traced(ask, "check_size", depth=1)["references", 1] == ["app.py:main"]
    assert "Callers: none" in ask.text("trace_call_path", function_name="never_called")


def test_a_class_includes_its_constructor(ask):
    groups = traced(ask, "Pool", depth=1)
    assert groups["callers", 1] == ["app.py:direct"]
    assert groups["callees", 1] == ["db/pool.py:check_size"]


def test_callees_continue_into_overrides(ask):
    assert traced(ask, "through_base", direction="outbound") == {
        ("callees", 1): ["db/pool.py:Source.acquire"],
        ("callees", 2): ["db/pool.py:Pool.acquire"],
    }


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search_graph", {"query": "caller number", "limit": 50}),
        ("search_graph", {"name_pattern": "^caller_"}),
        ("trace_call_path", {"function_name": "popular", "direction": "inbound"}),
        ("search_code", {"pattern": "    popular()"}),
        ("get_outline", {"path": "many.py"}),
    ],
)
def test_pages_fit_the_budget_and_cover_everything_once(ask, tool, arguments):
    seen, offset = [], 0
    while offset is not None:
        text = ask.text(tool, **arguments, offset=offset)
        assert len(text) < ANSWER_CHARS + 300
        rows = re.split("\n|; " if tool == "get_outline" else "\n", text)
        seen += [name for row in rows for name in re.findall(r"number_\d+", row)[:1]]
        following = re.search(r"offset=(\d+)", text)
        offset = following and int(following[1])
    assert sorted(seen) == sorted(f"number_{n}" for n in range(300))


def test_several_snippets_come_with_callers_and_one_bad_name_spoils_none(ask):
    text = ask.text("get_code_snippet", qualified_name="direct nonsense my notes.txt:1-1 popular")
    assert "def direct():\n    pool = Pool(3)\n    return pool.acquire()\n[2 callers" in text
    assert source(ask, "direct")["callers"][0] == "app.py:18 main"
    assert "check_size is documented here" in text
    assert "[300 callers" in text
    assert 'No symbol "nonsense"' in text


def test_cut_source_says_how_to_get_the_rest(ask):
    parts = [source(ask, "many.py")]
    while "rest" in parts[-1]:
        parts.append(source(ask, parts[-1]["rest"]))
    assert len(parts) > 1
    assert "".join(part["source"] + "\n" for part in parts) == FILES["many.py"]


def test_outlines(ask):
    assert "db/pool.py Source, Pool, check_size, never_called" in ask.text("get_outline")
    assert "\n 12-14 acquire()" in ask.text("get_outline", path=f"{ask.root}/db/pool.py")
    members = ask.data("get_outline", path="Pool")["entries"]
    assert [each["name"] for each in members] == ["Pool", "__init__", "size", "acquire"]


def test_a_large_folder_is_shown_by_its_children(ask_about):
    ask = ask_about(
        {f"src/main/{part}/{n}.txt": "" for part in "ab" for n in range(30)} | {"a.txt": ""}
    )
    assert "src/main/ (60 files) a/, b/" in ask.text("get_outline")


def test_text_hits_name_their_symbol_with_the_definition_first(ask):
    hits = ask.data("search_code", pattern="check_size")["hits"]
    assert [(hit["qualified_name"], hit["line"]) for hit in hits] == [
        ("db/pool.py:Pool.__init__", 10),
        ("db/pool.py:check_size", 17),
        ("app.py", 1),
        ("app.py:main", 19),
        ("my notes.txt", 1),
    ]


def test_a_pattern_is_plain_text_unless_told_otherwise(ask):
    assert ask.data("search_code", pattern="Pool(3")["total"] == 1
    assert ask.data("search_code", pattern=r"pool\(\d\)", regex=True)["total"] == 0
    assert (
        ask.data("search_code", pattern=r"pool\(\d\)", regex=True, ignore_case=True)["total"] == 1
    )


def test_a_long_line_is_shown_round_its_match(ask):
    (hit,) = ask.data("search_code", pattern="needle")["hits"]
    assert "needle" in hit["text"]
    assert len(hit["text"]) < 200


def test_secrets_can_be_neither_read_nor_spelled_out(ask):
    for pattern in ("HIDDEN_SETTING", TOKEN[:10]):
        assert ask.data("search_code", pattern=pattern)["files"] == 0
    assert "[MASKED:" in source(ask, "loud")["source"]


def test_control_characters_reach_no_terminal_and_survive_in_json(ask):
    assert "\\x1b[2J\\x9b" in ask.text("get_code_snippet", qualified_name="loud")
    assert "\x1b[2J\x9b" in source(ask, "loud")["source"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(ask_about, save):
    body = 'def greet():\n    return "Le café est fermé à côté"'
    ask = ask_about({"a.py": save(f"# one\f two\n{body}\n")})
    assert source(ask, "greet")["source"] == body
    (hit,) = ask.data("search_code", pattern='côté"$', regex=True)["hits"]
    assert (hit["line"], hit["qualified_name"]) == (3, "a.py:greet")


def test_masking_changes_no_identifier_and_loses_no_call(ask_about):
    code = (
        "export class AwsS3V4Credentials { sign() { return 1 } }\n"
        "export class Client {\n"
        "  private credentials: AwsS3V4Credentials;\n"
        "  password = 'hunter2024';\n"
        "  go() { return this.credentials.sign() }\n"
        "}\n"
    )
    ask = ask_about({"a.ts": code})
    assert code.replace("hunter2024", "[MASKED:password]").strip() in ask.text(
        "get_code_snippet", qualified_name="a.ts"
    )
    assert source(ask, "AwsS3V4Credentials.sign")["callers"] == ["a.ts:5 Client.go"]


def test_a_bare_word_is_masked_in_settings_by_every_tool(ask_about):
    ask = ask_about({"app.ini": "[db]\npassword = swordfish\n"})
    assert "password = [MASKED:password]" in ask.text("get_code_snippet", qualified_name="app.ini")
    assert not ask.data("search_code", pattern="swordfish").get("hits")
    assert "swordfish" not in ask.text("get_outline", path="app.ini")


def test_a_stray_byte_is_named_and_the_rest_is_found(ask_about):
    ask = ask_about({"a.py": "# 연결 풀\n".encode() + b"# \xa9 2003\n", "b.py": "# 풀\n".encode()})
    assert "a.py" in ask.text("search_code", pattern="연결")
    assert "not UTF-8" in ask.text(
        "get_code_snippet", qualified_name="a.py"
    ) and "UTF-8" not in ask.text("get_code_snippet", qualified_name="b.py")
    status = ask.text("index_status").partition("Not valid Unicode")[2]
    assert "a.py" in status and "b.py" not in status


def test_source_is_never_cut_from_bytes_that_were_not_indexed(ask_about):
    ask = ask_about({"a.py": "def f():\n    pass\n"})
    project = ask.workspace.project()
    project.refresh()
    (ask.root / "a.py").write_text("# moved\n\ndef f():\n    return 1\n")
    with pytest.raises(SourceChanged):
        Sources(project.root, project.graph).lines("a.py", 1, 2)
    assert source(ask, "f")["source"] == "def f():\n    return 1"


def test_status_names_what_was_left_out(ask):
    status = json.dumps(ask.data("index_status")["left_out"])
    assert ".env" in status
    assert "logo.png" in status


def test_projects_are_indexed_listed_and_deleted(ask_about):
    ask = ask_about({"api/a.py": "def f(): pass\n", "web/b.py": "def f(): pass\n"})
    assert ask.data("index_repository", repo_path="api")["changed"] == 1
    assert ask.data("index_repository", repo_path="api")["changed"] == 0
    assert [each["name"] for each in ask.data("list_projects")["projects"]] == ["project", "api"]
    assert found(ask, query="f", project="api") == ["a.py:f"]
    ask.text("delete_project", project="api")
    assert [each["name"] for each in ask.data("list_projects")["projects"]] == ["project"]
    assert (ask.root / "api/a.py").exists()


def test_keys_of_data_files_never_get_in_the_way_of_code(ask_about):
    ask = ask_about({"ci.yml": "build: 1\n", "a.py": "def build(): pass\ndef build_all(): pass\n"})
    assert found(ask, query="build") == ["a.py:build", "a.py:build_all", "ci.yml:build"]
    assert source(ask, "build")["file_path"] == "a.py"
    assert source(ask, "ci.yml:build")["source"] == "build: 1"


def test_text_is_found_in_every_batch_of_small_and_large_files(ask_about):
    sizes = [0, 10, 140_000, 300_000] * 10 + [3 << 20]
    ask = ask_about(
        {f"{n}.txt": "filler\n" * (size // 7) + f"end {n % 3}" for n, size in enumerate(sizes)}
    )
    hits = ask.data("search_code", pattern="^end 0$", regex=True)["hits"]
    assert {hit["file_path"] for hit in hits} == {f"{n}.txt" for n in range(0, len(sizes), 3)}


def test_sites_that_do_not_fit_are_listed_in_short(ask):
    text = ask.text("trace_call_path", function_name="popular", direction="inbound")
    shown = re.findall(r"(?m)^(?:many\.py)?:([\d,]+)", text.partition("\n")[2])
    assert [int(line) for lines in shown for line in lines.split(",")] == [*range(4, 604, 2)]
    assert "More:" not in text


def test_a_short_list_keeps_names_and_doubts(ask_about):
    calls = "".join(f"def f{n}():\n    target()\n    target()\n" for n in range(30))
    ask = ask_about({"a.py": f"def target():\n    pass\n{calls}"})
    assert "; 91,92 f29\n" in ask.text("trace_call_path", function_name="target")
    node = ask.workspace.project().graph.symbol("f0")
    link = CallSite(0, EdgeType.CALLS, 4, Resolution.UNIQUE_NAME, "a.py", node)
    assert digest([link], named=False) == ["a.py:4?"]


def test_an_unresolved_call_shows_its_guess_as_a_guess(ask_about):
    box = "class Box:\n    def refill(self): ...\n"
    ask = ask_about({"box.py": box, "a.py": "def unknown(thing):\n    thing.refill()\n"})
    text = ask.text("trace_call_path", function_name="unknown", direction="outbound")
    assert text.endswith(
        "Callees: none\nPossible callees (same name, target not resolved):\nbox.py:2 refill"
    )


def test_an_unresolved_call_lists_its_few_namesakes_in_its_own_language(ask_about):
    files = {f"{name}.py": "class Tank:\n    def refill(self): ...\n" for name in "bc"}
    files["d.js"] = "class Tank { refill() {} }\n"
    files["a.py"] = "def unknown(thing):\n    thing.refill(thing.level())\n"
    text = ask_about(files).text("trace_call_path", function_name="unknown", direction="outbound")
    assert text.endswith("b.py:2 Tank.refill\nc.py:2 Tank.refill\nAlso calls, unresolved: level")


def test_the_second_level_of_callers_has_its_possible_ones(ask_about):
    box = "def leaf(): ...\nclass Box:\n    def refill(self):\n        leaf()\n"
    ask = ask_about({"box.py": box, "a.py": "def unknown(thing):\n    thing.refill()\n"})
    assert traced(ask, "leaf", direction="inbound")["possible_callers", 2] == ["a.py:unknown"]


def test_the_source_of_a_function_comes_with_a_field_of_its_name(ask_about):
    ask = ask_about({"a.py": "class A:\n    size = 1\n", "b.py": "def size():\n    return 2\n"})
    snippets = ask.data("get_code_snippet", qualified_name="size")["snippets"]
    assert [each["qualified_name"] for each in snippets] == ["b.py:size", "a.py:A.size"]


def test_an_outline_of_very_many_functions_names_them_all_in_one_answer(ask_about):
    code = "".join(f"def convert_{n}(value):\n    return value\n" for n in range(280))
    text = ask_about({"a.py": code}).text("get_outline", path="a.py")
    assert "\n1 convert_0; 3 convert_1; " in text
    assert text.endswith("; 559 convert_279")


def test_callees_include_those_of_closures(ask_about):
    code = "def leaf(): ...\ndef outer():\n    def inner():\n        leaf()\n    return inner\n"
    ask = ask_about({"a.py": code})
    assert traced(ask, "outer", direction="outbound", depth=1) == {("callees", 1): ["a.py:leaf"]}


def test_a_private_member_is_found_without_its_sign(ask_about):
    ask = ask_about({"a.js": "class Ky {\n  #delay() {}\n}\n"})
    for name in ("delay", "Ky.delay", "Ky.#delay"):
        assert source(ask, name)["qualified_name"] == "a.js:Ky.#delay"


def test_titles_of_tests_do_not_hide_the_code(ask_about):
    tests = "".join(f"def test_retry_delay_header_{n}(): ...\n" for n in range(4))
    ask = ask_about({"tests/test_a.py": tests, "a.py": "def retry_delay(): ...\n"})
    assert "a.py:retry_delay" in found(ask, query="retry delay header")


def test_an_outline_of_a_type_points_to_its_methods_in_other_files(ask_about):
    ask = ask_about(
        {"a.go": "package p\ntype Cmd struct{}\n", "b.go": "package p\nfunc (c Cmd) Run() {}\n"}
    )
    assert "More methods are in b.go (1)." in ask.text("get_outline", path="Cmd")


def test_every_namesake_comes_in_one_answer_unless_a_limit_is_given(ask_about):
    ask = ask_about({"a.py": "".join(f"class C{n}:\n    def run(self): ...\n" for n in range(20))})
    assert len(found(ask, query="run")) == 20
    assert len(found(ask, query="run", limit=15)) == 15


def test_answers_say_when_a_file_has_symbols_that_are_not_indexed(ask_about):
    ask = ask_about({"a.yaml": "".join(f"key{n}: 1\n" for n in range(OUTLINE_ENTRIES + 1))})
    assert "Some symbols of a.yaml are not indexed" in ask.text("search_graph", query="absent")
    assert "cut short" in ask.text("get_outline", path="a.yaml")
    assert "cut short): a.yaml" in ask.text("index_status")


def test_a_function_inside_a_test_does_not_make_a_name_ambiguous(ask_about):
    ask = ask_about(
        {"a.py": "def echo(): ...\n", "test_a.py": "def test_x():\n  def echo(): ...\n"}
    )
    assert source(ask, "echo")["file_path"] == "a.py"
    assert source(ask, "test_x.echo")["file_path"] == "test_a.py"


def test_a_crowd_of_possible_callers_costs_the_sure_ones_nothing(ask_about):
    sure = "".join(f"def sure_{n}():\n    Box().fill()\n" for n in range(40))
    others = "".join(f"def other_{n}(x):\n    x.fill()\n" for n in range(300))
    ask = ask_about({"a.py": f"class Box:\n    def fill(self): ...\n{sure}{others}"})
    text = ask.text("trace_call_path", function_name="fill", direction="inbound")
    certain, _, possible = text.partition("Possible callers (same name, target not resolved): 300")
    assert certain.count("| Box().fill()") == 40
    assert "x.fill()" in possible
    assert "x.fill()" not in certain
