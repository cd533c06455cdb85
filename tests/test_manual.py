"""The manual's commands work as they are written."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).parents[1]
TUTORIAL = TOP / "docs/tutorial.md"
PAGES = [TOP / "README.md", TOP / "SECURITY.md", *sorted(TOP.glob("docs/**/*.md"))]
POOL = """\
class Pool:
    def acquire(self):
        return self.parse()

    def parse(self):
        return 1
"""
# What the examples take for granted.
PROJECT = {
    "src/db/pool.py": POOL,
    "api.js": "const app = require('express')();\napp.get('/api/users/:id', () => 1);\n",
    "schema.sql": "CREATE TABLE orders (id int, status text);\n",
    "Makefile": "test:\n\t@echo test_file_interface failed\n",
    "question.cypher": "MATCH (c:Class) RETURN c.name",
}


def commands(page):
    """The lines of a page's shell blocks, without prompts and sample output."""
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8")):
        if language == "console":
            yield from re.findall(r"(?m)^\$ (.*)", block)
        elif language in ("", "sh"):
            yield from block.replace("\\\n", "").splitlines()


def examples(page):
    """Those that run codekeep. One with `[OPTION]` in it is a synopsis."""
    runs = [line for line in commands(page) if re.search(r"(^|\| )codekeep [a-z-]", line)]
    return [line for line in runs if not re.search(r" \[(--|[A-Z]+\])", line)]


@pytest.fixture
def shell(tmp_path, program):
    """Runs a line as a user with one coding agent would, and answers yes to its questions."""
    home = tmp_path / "home"
    (home / ".cursor").mkdir(parents=True)
    (home / ".gitconfig").write_text("[user]\nname = a\nemail = a@b\n")
    folders = [Path(sys.executable).parent, *(Path(program(x)).parent for x in ("git", "make"))]
    path = os.pathsep.join([*map(str, folders), os.defpath])
    env = {"PATH": path, "HOME": str(home), "CODEKEEP_HOME": os.environ["CODEKEEP_HOME"]}

    def run(line, folder):
        command = [program("sh"), "-c", line]
        done = subprocess.run(
            command, cwd=folder, env=env, input="y\n", capture_output=True, text=True
        )
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        return done

    return run


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page != TUTORIAL and examples(page)], ids=lambda x: x.name
)
def test_examples_of_codekeep_run(page, write_tree, shell):
    root = write_tree(PROJECT)
    shell("git init -qb main && git add . && git commit -qm a", root)
    for line in examples(page):
        done = shell(line, root)
        assert done.stdout or done.stderr, line


def test_the_tutorial_shows_real_answers(tmp_path, shell):
    clone, shop = tmp_path / "codekeep", tmp_path / "shop"
    shutil.copytree(TOP / "examples", clone / "examples")
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ |```).*\n)*)", TUTORIAL.read_text("utf-8"))
    assert len(steps) > 5
    for line, shown in steps:
        printed = shell(line, shop if shop.exists() else clone).stdout
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


def test_every_make_target_in_the_manual_exists():
    rules = "\n".join(path.read_text() for path in [TOP / "Makefile", *TOP.glob("*/targets.mk")])
    named = {
        target
        for page in PAGES
        for target in re.findall(r"(?m)(?:^|`)make ([a-z][a-z0-9-]*)", page.read_text("utf-8"))
    }
    assert {"demo", "test"} <= named <= set(re.findall(r"(?m)^([a-z][a-z0-9-]*):", rules))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_in_the_manual_leads_somewhere():
    broken = []
    for page in [*TOP.glob("*.md"), *TOP.glob("docs/**/*.md")]:
        prose = re.sub(r"(?ms)^```.*?^```|(?<!\[)`[^`\n]*\]\([^`\n]*`", "", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
