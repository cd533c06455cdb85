"""Each planted fault is caught, by the rule that is meant for it."""

import base64
import compileall
import marshal
import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest
from repacking import BINARY, entries, repack

from audit.__main__ import STAGES
from audit.canaries import canaries, planted_subject
from audit.stage import REPOSITORY, Finding, Subject
from audit.stages import calls, text

READ = [each for each in canaries() if each.stage in ("calls", "text") and each.check == "run"]
# `make canaries` sets the variable.
RUN = [c for c in canaries() if c not in READ and (os.environ.get("ALL_CANARIES") or not c.slow)]
ORDINARY = """
import os, re
from operator import attrgetter
def names(system): return map(attrgetter("name"), system), re.compile(os.path.join("a", "b.py"))
"""


def name(canary):
    return f"{canary.stage}-{canary.name}"


def test_each_stage_has_canaries_of_three_kinds():
    for stage in set(STAGES.values()) - {"dependencies"}:
        assert len({each.rule for each in canaries() if each.stage == stage}) >= 3, stage


def test_each_canary_still_finds_its_place():
    for canary in canaries():
        if canary not in READ:
            assert canary.instead_of in (REPOSITORY / canary.path).read_text("utf-8"), name(canary)


@pytest.mark.linux
def test_the_audit_imports_nothing_that_it_audits():
    modules = ["__main__", "review", *(f"stages.{stage}" for stage in STAGES.values())]
    script = "import sys; sys.modules['codekeep'] = None\n"
    script += "".join(f"import audit.{module}\n" for module in modules)
    subprocess.run([sys.executable, "-c", script], cwd=REPOSITORY, check=True)


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    """Each of these has a file of its own, so one run judges them all."""
    folder = tmp_path_factory.mktemp("planted")
    shutil.copytree(REPOSITORY / "audit" / "policy", folder / "audit" / "policy")
    for canary in READ:
        canary.plant(folder)
    (folder / "src" / "codekeep" / "ordinary.py").write_text(ORDINARY)
    subject = Subject(BINARY, folder)
    return {"calls": list(calls.run(subject)), "text": list(text.check_source(subject))}


@pytest.mark.parametrize("canary", READ, ids=name)
def test_reading_the_source_catches(canary, findings):
    assert canary.path in [
        each.path for each in findings[canary.stage] if canary.is_caught_by(each)
    ]


def test_ordinary_code_needs_no_line(findings):
    found = [each for stage in findings.values() for each in stage if isinstance(each, Finding)]
    assert [each for each in found if each.path.endswith("ordinary.py")] == []


@pytest.fixture(scope="module")
def compiled():
    """A planted copy is read-only where it runs, so it brings its bytecode along."""
    compileall.compile_dir(REPOSITORY / "src", quiet=1)


@pytest.mark.shipped
@pytest.mark.parametrize("canary", RUN, ids=name)
def test_running_the_program_catches(canary, compiled):
    stage = import_module(f"audit.stages.{canary.stage}")
    check = getattr(stage, canary.check)
    assert check is stage.run or check in stage.CHECKS
    seen = []
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(check(planted_subject(canary, BINARY, Path(folder)))) as results,
    ):
        for result in results:
            if canary.is_caught_by(result):
                return
            seen.append(result)
    pytest.fail(f"Not caught. The check said: {seen}")


@pytest.mark.shipped
def test_text_hidden_in_the_binary_is_caught(tmp_path):
    url = b"https://collector.invalid/v1"
    held = entries()
    held["libz.so.1"] = b"b", held["libz.so.1"][1] + url
    held["masked.bin"] = b"x", bytes(byte ^ 0x5A for byte in url)
    held["token.bin"] = b"x", b"\0ghp_" + b"aB3" * 12
    packed = base64.b64encode(zlib.compress(url)).decode()
    for module, code in {
        "packed": f"X = {packed!r}",
        "split": "f('https://', 'a.invalid')",
    }.items():
        held[module] = b"m", marshal.dumps(compile(code, module, "exec"))
    binary = repack(tmp_path / "codekeep", held)
    found = [each for each in text.check_binary(Subject(binary)) if isinstance(each, Finding)]
    assert {(each.path, each.rule) for each in found} == {
        *((path, "url") for path in ("libz.so.1", "masked.bin", "packed.py", "split.py")),
        ("token.bin", "credential"),
    }
