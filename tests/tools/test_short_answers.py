"""What the text of an answer leaves out, and that it can still be had."""

import json
import random
import re

import pytest

from codekeep.tools.core.catalogue import load_tools
from codekeep.tools.short_signatures import brief

SHOP = {
    "shop/pool.py": (
        "class Pool:\n    def take(self):\n        log()\n        return check()\n"
        "def check():\n    log()\n"
        "def log(): ...\n"
    ),
    "app.py": (
        "from shop.pool import Pool, log\n"
        "def main(pool: Pool):\n    pool.take()\n    log()\n    log()\n"
        "log()\n"
    ),
}


def trace(ask, name, direction, **arguments):
    text = ask.text("trace_call_path", function_name=name, direction=direction, **arguments)
    return text.split("\n")


def test_a_path_and_a_caller_are_said_once_and_imports_are_counted(ask_about):
    ask = ask_about(SHOP)
    assert trace(ask, "log", "inbound", depth=1) == [
        *("shop/pool.py:7 log", "Callers: 5"),
        *("app.py:4 main | log()", ":5 | log()", ":6 (top level) | log()"),
        *("shop/pool.py:3 take | log()", ":6 check | log()"),
        *("Imports: 1, which find_references lists.", "No other mention."),
    ]
    assert "1 import |" in ask.text("find_references", symbol="log")
    [imports] = ask.data("trace_call_path", function_name="log", depth=1)["groups"][1:2]
    assert [(call["file_path"], call["line"]) for call in imports["calls"]] == [("app.py", 1)]


def test_imports_are_listed_when_they_are_all_that_there_is(ask_about):
    ask = ask_about({"a.py": "def spare(): ...\n", "b.py": "from a import spare\n"})
    assert "b.py:1 [IMPORTS] | from a import spare" in trace(ask, "spare", "inbound")


def test_an_outbound_trace_is_a_tree_with_each_callee_once(ask_about):
    assert trace(ask_about(SHOP), "main", "outbound", depth=3) == [
        *("app.py:2 main", "Callees:"),
        "shop/pool.py:2 take, at 3 (calls 1 more of these)",
        " :5 check, at 4 (calls 1 more of these)",
        ":7 log, at 4,5",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_pages_of_a_tree_name_every_callee_whatever_the_cycles(ask_about, seed):
    chance = random.Random(seed)
    calls = {n: chance.sample(range(25), 3) for n in range(25)}
    code = "".join(
        f"def f{n}():\n" + "".join(f"    f{each}()\n" for each in callees)
        for n, callees in calls.items()
    )
    reached = set(calls[0])
    for _ in range(9):
        reached |= {each for n in reached for each in calls[n]}
    ask = ask_about({"a.py": code})

    def named(rows):
        return [int(n) for n in re.findall(r"(?m):\d+ f(\d+), at", "\n".join(rows))]

    assert sorted(named(trace(ask, "f0", "outbound", depth=10))) == sorted(reached)
    pages = (trace(ask, "f0", "outbound", depth=10, limit=7, offset=n) for n in range(0, 77, 7))
    assert {n for page in pages for n in named(page)} == reached


def test_a_route_comes_with_its_handler(ask_about):
    ask = ask_about(
        {
            "urls.py": "from django.urls import path\nimport views\n"
            "urlpatterns = [path('cart/', views.show_cart)]\n",
            "views.py": "def show_cart(request):\n    return 42\n",
        }
    )
    assert "-> views.py:show_cart" in ask.text("search_graph", label="Route")
    [route] = ask.data("search_graph", label="Route")["results"]
    assert "return 42" in ask.text("get_code_snippet", qualified_name=route["qualified_name"])


def test_a_field_has_uses_and_no_callers(ask_about):
    code = "class Car:\n    speed = 0\ndef drive(car: Car):\n    return car.speed\n"
    rows = trace(ask_about({"a.py": code}), "speed", "both")
    assert rows[1:3] == ["Uses: 1", "a.py:4 drive [USAGE] | return car.speed"]
    assert not any("Call" in row for row in rows)


def test_variables_share_a_row_unless_they_are_what_was_asked_for(ask_about):
    fields = "".join(f"    n{n} = {n}\n" for n in range(400))
    ask = ask_about({"a.py": f"class Big:\n{fields}def last(): ...\n", "b.py": "A = 1\nB = 2\n"})
    rows = ask.text("get_outline", path="a.py").split("\n")
    assert rows[1:] == ["1-401 class Big", " 2-401 n0, n1, n2, n3 +396", "402 last()"]
    assert len(ask.data("get_outline", path="a.py")["entries"]) == 402
    assert "n9" in ask.text("get_outline", path="Big")
    assert ask.text("get_outline", path="b.py").endswith("1 A = 1\n2 B = 2")


def test_a_variable_of_that_name_hides_no_similar_function(ask_about):
    ask = ask_about({"a.py": "session = 1\ndef open_session(): ...\n"})
    assert "open_session" in ask.text("search_graph", query="session")


@pytest.mark.parametrize(
    ("signature", "short"),
    [
        ("async def get(self, key)", "async get(key)"),
        ("pub fn get(self) -> u8", "pub get(self) -> u8"),
        ("func (g *get) get(f func (int))", "get.get(f func (int))"),
        ("public static int get(int def)", "static int get(int def)"),
    ],
)
def test_a_brief_signature_keeps_what_tells_functions_apart(signature, short):
    assert brief(signature, "get") == short


def test_every_parameter_of_the_graph_tools_has_a_meaning_that_agents_need_not_pay_for():
    for tool in load_tools(["graph"]).values():
        for each in tool.parameters.values():
            assert each.description or each.explanation, (tool.name, each.name)
            assert not each.explanation or each.explanation not in json.dumps(tool.schema())
