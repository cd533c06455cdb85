"""search_graph with a task in plain words."""

import subprocess
import threading

import pytest

from codekeep.analysis.ranking.commit_words import CommitWords
from codekeep.overview import co_changes
from codekeep.text.question import read_question
from codekeep.text.stems import stems_of

SHOP = {
    "web/guard.py": (
        "def check(request):\n"
        "    # A forged request from another site lacks the token.\n"
        "    return request.csrf_token\n\n\n"
        "class CsrfError(Exception): ...\n"
    ),
    "web/pages.py": "def home(request):\n    return request.site\n",
    "store/lock.py": (
        "def acquire(name):\n    ...\n\n\n"
        'def fail(name):\n    log("cannot open the %s file for writing", name)\n'
    ),
    "store/files.py": "def open_file_for_writing(lock): ...\ndef cannot(): ...\n",
    "store/tidy.py": "def sweep():\n    return cfg.retention\n",
    "vendor/lib/guard.py": "# forged request from another site lacks the token\n" * 9,
    "web/stubs.py": "# DO NOT EDIT\n" + "# forged request from another site lacks the token\n" * 9,
    "locales/en.json": '{\n  "basket.wipe": "Empty your trolley now",\n  "other": "Hello"\n}\n',
    "web/basket.js": 'export function button() {\n  return t("basket.wipe");\n}\n',
    "calc/q.py": "def qz(parcel, rate):\n    return parcel * rate\n",
    "calc/a.py": "def other(parcel, rate):\n    return parcel * rate\n",
    "tests/test_q.py": (
        "from calc.q import qz\n\n\ndef test_heavy_parcel_rate_doubles():\n    qz(1, 2)\n"
    ),
    "ko.py": "def pay():\n    # 결제를 취소한다\n    ...\n",
}


def hits(ask, query, **arguments):
    results = ask.data("search_graph", query=query, **arguments)["results"]
    return [(each["qualified_name"], each.get("best_line")) for each in results]


def product_files(ask, query):
    paths = [name.partition(":")[0] for name, _ in hits(ask, query)]
    return [path for path in paths if not path.startswith(("tests/", "locales/"))]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("reject a forged request from other sites", ("web/guard.py:check", 2)),
        ("cannot open the lock file for writing", ("store/lock.py:fail", 6)),
        ("12:00:01 WARN [files] cannot open the lock file for writing", ("store/lock.py:fail", 6)),
        ("where is the configuration read", ("store/tidy.py:sweep", 2)),
        ("retention", ("store/tidy.py:sweep", 2)),
        ("결제 취소 하는 곳", ("ko.py:pay", 2)),
    ],
)
def test_a_task_finds_the_symbol_and_its_best_line(ask_about, query, first):
    assert hits(ask_about(SHOP), query)[0] == first


def test_initials_find_an_acronym(ask_about):
    files = {"a.py": "def csrf(): ...\n", "b.py": "def cross(): ...\n"}
    assert "a.py" in product_files(ask_about(files), "prevent cross site request forgery")


def test_vendored_and_generated_code_comes_last(ask_about):
    found = product_files(ask_about(SHOP), "forged request from another site lacks the token")
    assert set(found[-2:]) == {"vendor/lib/guard.py", "web/stubs.py"}


def test_a_log_line_finds_the_vendored_code_that_wrote_it(ask_about):
    files = {"vendor/net.py": 'def dial():\n    log("the peer hung up before the handshake")\n'}
    ask = ask_about(files | {"peer.py": "def handshake(peer): ...\n"})
    assert hits(ask, "the peer hung up before the handshake")[0] == ("vendor/net.py:dial", 2)


def test_a_file_that_is_declared_generated_comes_last(ask_about):
    files = {"a.py": "def refund_parcel(): ...\n", "b.py": "def refund(): ...  # a parcel\n"}
    ask = ask_about(files | {".gitattributes": "a.py linguist-generated\n"})
    assert product_files(ask, "refund the parcel") == ["b.py", "a.py"]


def test_a_string_of_the_interface_and_a_test_lead_to_the_code_behind_them(ask_about):
    ask = ask_about(SHOP)
    assert ("web/basket.js:button", 2) in hits(ask, "empty your trolley")
    assert product_files(ask, "heavy parcel rate doubles")[:2] == ["calc/q.py", "calc/a.py"]


@pytest.mark.parametrize(
    "trace",
    [
        'Traceback (most recent call last):\n File "/srv/web/pages.py", line 2, in home\n'
        ' File "/usr/lib/other/lock.py", line 1\n File "/srv/store/lock.py", line 6, in fail\n',
        "Error: no\n at fail (C:\\app\\store\\lock.py:6:3)\n at home(pages.py:2)",
    ],
)
def test_a_stack_trace_gives_its_own_frames_innermost_first(ask_about, trace):
    found = hits(ask_about(SHOP), trace)
    assert found[:2] == [("store/lock.py:fail", 6), ("web/pages.py:home", 2)]
    assert len(set(found)) == len(found)


def test_an_exact_name_comes_first_and_filters_and_pages_hold(ask_about):
    ask = ask_about(SHOP)
    query = "open file for writing"
    assert hits(ask, query)[0] == ("store/files.py:open_file_for_writing", None)
    assert hits(ask, query, file_pattern="lock.py") == [("store/lock.py:fail", 6)]
    assert hits(ask, query, limit=1) + hits(ask, query, offset=1) == hits(ask, query)


def test_a_save_and_a_commit_change_the_ranking(ask_about, program):
    code = "def run(mail, queue): ...\n"
    ask = ask_about({"a.py": code, "b.py": code})
    git = [program("git"), "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        subprocess.run([*git, *arguments], cwd=ask.root, check=True)
    assert product_files(ask, "throttle the mail queue") == ["a.py", "b.py"]
    (ask.root / "b.py").write_text(code.replace("run", "ran"))
    subprocess.run([*git, "commit", "-qam", "Throttle retries"], cwd=ask.root, check=True)
    assert product_files(ask, "throttle the mail queue") == ["b.py", "a.py"]
    (ask.root / "c.py").write_text(f"# Throttles the mail queue.\n{code}")
    assert product_files(ask, "throttle the mail queue")[0] == "c.py"


def test_words_count_for_more_together_in_one_commit_than_apart():
    history = CommitWords([("mail queue", ["a"]), ("mail log", ["b"]), ("job queue", ["b"])])
    likeness = history.by_likeness(read_question("the mail queue").words)
    assert likeness["a"] > likeness["b"] > 0


def test_a_search_does_not_wait_for_a_long_history_and_says_so(ask_about, program, monkeypatch):
    monkeypatch.setattr(co_changes, "_SEARCH_SECONDS", 1e-12)
    code = "def run(mail, queue): ...\n"
    ask = ask_about({"a.py": code, "b.py": code, "c.py": ""})
    git = [program("git"), "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        subprocess.run([*git, *arguments], cwd=ask.root, check=True)

    def commit(name, subject):
        with (ask.root / name).open("a") as file:
            file.write("\n")
        subprocess.run([*git, "commit", "-qam", subject], cwd=ask.root, check=True)

    def is_unread():
        before = set(threading.enumerate())
        text = ask.text("search_graph", query="throttle the mail queue")
        for thread in set(threading.enumerate()) - before:
            if "_finish_words" in thread.name:
                thread.join()
        return "history is still unread" in text

    def subjects(seconds):
        history = co_changes.current_history(ask.workspace.project(), seconds=seconds)
        return list(history.subjects.values())

    for name, subject in (("b.py", "Throttle retries"), ("c.py", "One"), ("c.py", "Two")):
        commit(name, subject)
    assert [is_unread(), is_unread()] == [True, False]
    assert product_files(ask, "throttle the mail queue") == ["b.py", "a.py"]
    commit("c.py", "Three")
    commit("c.py", "Four")
    assert subjects(1e-12) == ["Four", "Two", "One", "Throttle retries"]
    assert subjects(1e-12) == ["Four", "Three", "Two", "One", "Throttle retries"]


@pytest.mark.parametrize("query", ['" OR ( *', "the of and", "a.py:99999999 x", "é " * 3000])
def test_any_text_is_a_question(ask_about, query):
    assert "result" in ask_about(SHOP).text("search_graph", query=query)


def test_forms_of_a_word_share_a_stem():
    assert stems_of("parsedHTTPHeaders entries running") == stems_of("parse_http_header entry run")
    assert stems_of("scraper validation slugifying") == stems_of("scraping validator slugify")
    assert len(set(stems_of("format form author auth"))) == 4
