"""`codekeep impact` as a gate: its status, formats and waivers, and the tests that it prints."""

import json
import re
import subprocess
from urllib.parse import unquote

import jsonschema
import pytest
from asking import CODEKEEP, command
from markdown_it import MarkdownIt
from repositories import pool, repo  # noqa: F401

from codekeep.cli.gate import github, markdown, sarif
from codekeep.cli.gate.verdict import GateVerdict
from codekeep.tools.core.calling import ToolCall
from codekeep.tools.core.catalogue import find_tool

# ruff: noqa: F811

SHOP = {
    "lib.py": "def total(a):\n    return a\n\ndef other():\n    return 1\n",
    "use.py": "import lib\n\ndef run():\n    lib.total(1)\n    lib.total(2)\n",
    "test_lib.py": "import lib\ndef test_other(): lib.other()\n",
    "test_far.py": "def test_far(): pass\n",
}
HOSTILE = "a`b``[x](y) <img src=x> @team *z* %0A,c::error::{0}.py"


def break_total(repo):
    return repo.edit("lib.py", "total(a)", "total(a, b)")


def verdict(repo, fail_on="broken", **arguments):
    with repo.asking() as ask:
        call = ToolCall(find_tool("detect_changes"), {"all_findings": True, **arguments})
        return GateVerdict(call.answer(ask.workspace)[0], fail_on)


def rules(found):
    return {finding.path: finding.rule.id for finding in found.findings}


def test_the_command_exits_with_3_whatever_page_is_asked_for(repo):
    gate = ("impact", "--fail-on", "broken")
    assert command(repo.commit(SHOP).path, *gate).returncode == 0
    done = command(break_total(repo).path, *gate, "--offset=9", "--limit=1", "--format=github")
    assert done.returncode == 3
    assert re.findall(r"(?m)^::error file=use.py,line=(\d)", done.stdout) == ["4", "5"]
    done = command(repo.path, *gate, "--json")
    assert (done.returncode, len(json.loads(done.stdout)["broken"])) == (3, 2)


def test_a_doubtful_site_fails_only_the_stricter_gate(repo):
    classes = "".join(f"class {name}:\n    def total_up(self): ...\n" for name in "AB")
    repo.commit({"lib.py": classes, "use.py": "def run(x):\n    x.total_up()\n"})
    repo.edit("lib.py", "(self)", "(self, more)")
    assert [verdict(repo, level).status for level in (None, "broken", "possible")] == [0, 0, 3]


def test_the_answer_leads_with_every_site_once(repo):
    many = "import lib\ndef many():\n" + "    lib.total(1)\n" * 200
    assert (
        repo.commit(SHOP | {"many.py": many})
        .edit("lib.py", "1", "2")
        .text()
        .startswith("No broken sites.\n")
    )
    first, sites, *rest = break_total(repo).text().splitlines()
    assert first == "Broken sites: 202"
    numbers = ",".join(map(str, range(3, 203)))
    assert sites == f"many.py:{numbers} use.py:4,5 | total has a new signature: it lacks `b`"
    assert not [line for line in rest if "many.py" in line or "use.py" in line]


def test_a_page_is_cut_and_the_gate_is_not(repo):
    repo.commit(SHOP | {"many.py": "import lib\n" + "lib.total(1)\n" * 1500})
    text = break_total(repo).text()
    assert len(text) < 5600 and text.startswith("Broken sites: 1,502 (more from offset=")
    assert len(verdict(repo).findings) == 1502


@pytest.mark.parametrize("hidden", ["lib.py", "use.py"])
def test_a_branch_cannot_hide_the_change_or_its_caller(repo, hidden):
    break_total(repo.commit(SHOP)).commit({".codekeepignore": f"{hidden}\n"})
    found = verdict(repo, base_branch="HEAD~1")
    assert (found.status, rules(found)) == (3, {hidden: "hidden-code"})
    text = repo.text(base_branch="HEAD~1")
    assert text.startswith("No broken sites in the code that was analysed.\nNot analysed: 1\n")


@pytest.mark.parametrize("place", ["", "shop/"])
def test_nor_can_it_from_above_the_root_or_with_rules_that_cannot_be_read(repo, place):
    repo.commit({f"shop/{name}": text for name, text in SHOP.items()})
    shop = break_total(repo.at(repo.path / "shop"))
    repo.commit({f"{place}.codekeepignore": "use.py\n"})
    assert rules(verdict(shop, base_branch="HEAD~1")) == {"shop/use.py": "hidden-code"}
    repo.commit({"shop/more/a.py": "a = 1\n"}).commit(
        {"shop/more/.codekeepignore": "#" * (5 << 20)}
    )
    assert rules(verdict(shop, base_branch="HEAD~1"))["shop/more/a.py"] == "hidden-code"


def test_the_old_text_of_a_file_with_a_secret_name_is_never_shown(repo):
    repo.commit({".npmrc": "//host/:_authToken=old\n"}).write({".npmrc": "save-exact=true\n"})
    assert rules(verdict(repo)) == {".npmrc": "unanalysed-file"}


def test_code_that_turns_binary_is_hidden_and_new_binary_code_is_doubtful(repo):
    found = verdict(repo.commit(SHOP).write({"use.py": "#\0\n", "new.py": "\0", "a.png": "\0"}))
    assert rules(found) == {
        "use.py": "hidden-code",
        "new.py": "unanalysed-code",
        "a.png": "unanalysed-file",
    }


def test_what_the_base_ignores_is_named_and_never_shown(repo):
    vendored = {"vendor/a.py": "def private_name(): ...\n", "vendor/b.py": "", "vendor/c.py": "c"}
    repo.commit(SHOP | vendored | {".codekeepignore": "vendor/\n"})
    (repo.path / "vendor/a.py").unlink()
    found = verdict(repo.commit({"vendor/b.py": "b = 1\n"}), "possible", base_branch="HEAD~1")
    assert (found.status, set(rules(found))) == (0, {"vendor/a.py", "vendor/b.py"})
    assert "private_name" not in repo.text(base_branch="HEAD~1")


def test_a_waiver_is_shown_and_serves_only_the_change_that_adds_it(repo):
    waivers = "use.py -> total # goes next week\nuse.py -> other # idle\nuse.py\n"
    break_total(repo.commit(SHOP)).write({".codekeepwaivers": waivers})
    found = verdict(repo)
    assert (found.status, found.summary()) == (0, "The gate passes: 2 waived.")
    for shown in (repo.text(), *(form.render(found) for form in (github, markdown, sarif))):
        assert "goes next week" in shown
        assert ":2 waives nothing" in shown and ":3 is no waiver" in shown
    repo.commit().edit("lib.py", "def total(a, b)", "def sum_up(a, b)")
    assert verdict(repo.write({".codekeepwaivers": waivers + "# more\n"})).status == 3


def test_a_hidden_folder_can_be_waived(repo):
    repo.commit(SHOP | {"gen/a.py": "a = 1\n"})
    repo.write({".codekeepignore": "gen/\n", ".codekeepwaivers": "gen/ # generated\n"})
    assert verdict(repo, "possible").summary() == "The gate passes: 1 waived."


@pytest.fixture
def hostile(repo):
    """Findings of each level in a project below the top, with names that mean things."""
    files = SHOP | {HOSTILE: SHOP["use.py"], "line\nbreak.py": SHOP["use.py"], ".npmrc": ""}
    repo.commit({f"sub dir/{name}": text for name, text in files.items()})
    inner = break_total(repo.at(repo.path / "sub dir"))
    waiver = "use.py # <b>@all</b> `x` [a](b)\n"
    return verdict(inner.write({".npmrc": "a=1", "new.py": "\0", ".codekeepwaivers": waiver}))


def test_sarif_meets_the_schema_and_the_rules_of_code_scanning(sarif_schema, hostile, monkeypatch):
    log = json.loads(sarif.render(hostile))
    jsonschema.validate(log, sarif_schema)
    (run,) = log["runs"]
    driver = run["tool"]["driver"]
    assert log["$schema"] and driver["name"]
    for rule in driver["rules"]:
        for part in ("shortDescription", "fullDescription", "help"):
            assert 0 < len(rule[part]["text"]) <= 1024
    paths = set()
    for result in run["results"]:
        assert driver["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert result["message"]["text"] and not re.search(r"(?<!\\)\[", result["message"]["text"])
        (place,) = (each["physicalLocation"] for each in result["locations"])
        assert place["region"]["startLine"] >= 1
        assert re.fullmatch(r"[\w.][\w%./~-]*", place["artifactLocation"]["uri"], re.ASCII)
        paths.add(unquote(place["artifactLocation"]["uri"]))
    names = (HOSTILE, "line\nbreak.py", "use.py", "new.py", ".npmrc")
    assert paths == {f"sub dir/{name}" for name in names}
    monkeypatch.setattr(sarif, "MAX_RESULTS", 4)
    (run,) = json.loads(sarif.render(hostile))["runs"]
    assert [result["level"] for result in run["results"]] == ["error"] * 4


def test_users_text_stays_text_in_markdown(hostile):
    blocks = MarkdownIt("commonmark").parse(markdown.render(hostile))
    spans = [span for block in blocks for span in block.children or ()]
    assert {span.type for span in spans} == {"text", "code_inline", "strong_open", "strong_close"}
    assert f"{HOSTILE}:4,5" in [span.content for span in spans if span.type == "code_inline"]
    assert not [span for span in spans if span.type == "text" and "@" in span.content]


def test_users_text_stays_text_in_workflow_commands(hostile):
    *commands, summary = github.render(hostile).splitlines()
    assert summary == "The gate fails: 4 broken, 2 not analysed, 2 waived."
    form = r"::(?:error|warning|notice) (?:file=([^:,]+),line=\d+,)?title=[\w ]+::.+"
    files = [re.fullmatch(form, line)[1] for line in commands]
    assert [unquote(file) for file in files if file] == [each.path for each in hostile.findings]


@pytest.mark.parametrize(
    ("change", "printed"),
    [
        ({"README.md": "# Shop\n"}, ["test_lib.py::test_other"]),
        ({"uv.lock": "version = 1\n"}, ["test_far.py", "test_lib.py"]),
        ({".env.test": "A=1\n"}, ["test_far.py", "test_lib.py"]),
    ],
)
def test_every_test_is_printed_where_the_graph_cannot_tell(repo, change, printed):
    repo.commit(SHOP).edit("lib.py", "return 1", "return 2").write(change)
    done = command(repo.path, "impact", "--tests")
    assert sorted(done.stdout.split()) == printed
    assert ("Run the whole suite" in done.stderr) == (len(printed) == 2)


@pytest.mark.parametrize("arguments", ["no-such-base", "--no-such-option", ""])
def test_a_failure_to_select_fails_the_pipe(repo, program, arguments):
    repo.commit({"a.py": ""}).write({"uv.lock": "version = 1\n"})
    script = f'"$@" impact --tests {arguments} | {program("xargs")} -r true'
    done = subprocess.run(["sh", "-c", script, "sh", *CODEKEEP], cwd=repo.path, capture_output=True)
    assert done.returncode != 0


def test_one_line_says_that_most_of_the_suite_is_selected(repo):
    tests = "import lib\n" + "".join(f"def test_{n}(): lib.total(1)\n" for n in range(30))
    repo.commit(SHOP | {"test_all.py": tests}).edit("lib.py", "return a", "return -a")
    assert "Most of the suite is selected: 30 of 32 tests." in repo.text().splitlines()


def test_the_gate_seeks_tests_only_where_it_prints_them(repo):
    repo.commit(SHOP).edit("lib.py", "return 1", "return 2")
    gate = ("impact", "--fail-on", "broken")
    lines = command(repo.path, *gate).stdout.splitlines()
    assert (lines[0], lines[-1]) == ("No broken sites.", "body lib.py:other @5")
    assert "They affect 1 test " in command(repo.path, *gate, "--format=markdown").stdout
    assert json.loads(command(repo.path, *gate, "--json").stdout)["totals"]["tests"] == 1
