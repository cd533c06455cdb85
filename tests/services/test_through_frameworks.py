"""Traces and test selection pass through requests, and a framework that is absent costs nothing."""

import pytest
from services.projects import files_of

from codekeep.workers.extractor import extract


@pytest.mark.parametrize(
    ("project", "path", "old", "test"),
    [
        ("spring_events", "src/main/java/a/Orders.java", "Placed(1)", "WebTest.places"),
        ("spring_events", "src/main/java/a/Mail.java", "count() {}", "WebTest.places"),
        ("laravel_events", "app/Http/Controllers/Seats.php", "1", "SeatTest.test_lists"),
        ("django_signals", "shop/models.py", "sender=Order)", "Paying.test_pays"),
        ("aspnet", "Shelf.cs", "Clear() {}", "ShelfTests.Clears"),
        ("rails", "app/controllers/pages_controller.rb", "def home", "categories.lists"),
    ],
)
def test_a_changed_handler_selects_the_test_that_requests_it(repo, project, path, old, test):
    new = old.replace("1", "2").replace("{}", "{ other(); }").replace("=Order", "=Gift")
    repo.commit(files_of(project)).edit(path, old, new.replace("home", "home; 1"))
    assert test in repo.tests()


def test_one_trace_goes_from_a_component_to_the_listener_behind_its_handler(repo):
    web = {
        "web/api.ts": "export const send = (path) => fetch(path, { method: 'POST' });",
        "web/Cart.tsx": "import { send } from './api';\n"
        "export function Cart({ id }) { return <a onClick={() => send(`/orders/${id}`)} />; }",
    }
    repo.write(files_of("spring_events") | web)
    trace = repo.text("trace_call_path", function_name="Cart", direction="outbound", depth=3)
    assert (
        trace.index("POST/orders/{id}") < trace.index("place, its handler") < trace.index("confirm")
    )


def test_a_subclass_that_changes_its_url_moves_the_requests_of_its_callers(repo):
    cypher = "MATCH ({name: 'show'})-[:HTTP_CALLS]->(r) RETURN r.method, r.path"
    with repo.write(files_of("wrappers")).asking() as ask:
        assert ["POST", "/api/trips"] in ask.data("query_graph", query=cypher)["rows"]
        repo.edit("web/resources.ts", "baseRoute = routes.all", "baseRoute = '/api/gone'")
        assert ["POST", "/api/trips"] not in ask.data("query_graph", query=cypher)["rows"]


PLAIN = {
    "a.ts": "export class A extends B { run(m) { return m.get('key') ?? this.load(`${m}!`); } }",
    "a.py": "def run(table, socket):\n    socket.send(table.get('key'))\n",
    "A.java": 'class A { int run(Map m) { return m.get("key"); } }',
    "a.php": "<?php class A { function run($bag) { return $bag->get('key'); } }",
    "a.rb": "class A\n  def perform(table)\n    table.fetch(:key)\n  end\nend\n",
    "A.cs": 'class A { void Run() { cache.GetAsync("key"); } }',
}


@pytest.mark.parametrize("path", PLAIN)
def test_no_rule_runs_for_a_file_that_uses_no_framework(path, monkeypatch):
    loaded = []
    monkeypatch.setattr("codekeep.services.read.triggers.import_module", loaded.append)
    assert not extract(path, PLAIN[path].encode()).marks
    assert not loaded


def test_wrappers_that_call_each_other_without_end_are_no_fault(repo):
    loop = """function a(path) { b(path + path); fetch(path); }
        function b(path) { a(path + path); }
        const self = (id) => self(id) + records.a; const records = { a: records.a };
        export function go() { a("/api/trips"); fetch(self(1)); }"""
    repo.write({"server.js": files_of("wrappers")["server.js"], "loop.js": loop})
    assert "GET/api/trips" in repo.text("trace_call_path", function_name="go", direction="outbound")


def test_a_mount_in_a_test_leads_to_the_products_route_but_adds_none(repo):
    pattern = "from django.urls import include, path\nurlpatterns = [path({!r}, {})]\n"
    files = {
        "shop/urls.py": "def cart(request): ...\n" + pattern.format("cart/", "cart"),
        "urls.py": pattern.format("shop/", "include('shop.urls')"),
        "tests/urls.py": pattern.format("trial/", "include('shop.urls')"),
        "tests/test_cart.py": "def test_cart(client):\n    client.get('/trial/cart/')\n",
    }
    cypher = "MATCH (r:Route) OPTIONAL MATCH (t)-[:HTTP_CALLS]->(r) RETURN r.path, t.name"
    with repo.write(files).asking() as ask:
        assert ask.data("query_graph", query=cypher)["rows"] == [["/shop/cart/", "test_cart"]]


def test_renaming_an_action_breaks_its_route(repo):
    controller = "app/controllers/pages_controller.rb"
    repo.commit(files_of("rails")).edit(controller, "def home", "def start")
    with repo.asking() as ask:
        broken = ask.data("detect_changes")["broken"]
    assert "config/routes.rb" in {site["file_path"] for site in broken}


def test_a_cut_trace_still_leads_from_a_component_to_the_table_that_it_changes(repo):
    parts = [f"part{number}" for number in range(300)]
    files = {
        "web/api.ts": "export const save = () => fetch('/orders', { method: 'POST' });",
        "web/Cart.tsx": "import { save } from './api';\n"
        + "".join(f"function {part}() {{}}\n" for part in parts)
        + f"export function Cart() {{ {'(); '.join(parts)}(); useMutation(save); }}",
        "api.py": "from flask import Flask\napp = Flask(__name__)\n@app.post('/orders')\n"
        "def place():\n    db.run('INSERT INTO orders (id) VALUES (1)')\n",
        "schema.sql": "CREATE TABLE orders (id int);",
    }
    trace = repo.write(files).text(
        "trace_call_path", function_name="web/Cart.tsx:Cart", direction="outbound", depth=6, limit=5
    )
    assert "orders: save > POST/orders > place, at api.py:5" in trace
