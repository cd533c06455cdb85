"""How well detect_changes names the tests that really fail, and how long it and the overview take.

`python -m bench.impact [selection|django|restored|kernel]...`. The kernel is run only when named.
In place of `selection`, name some of its projects: flask, gin, tinydb, pflag, commons-cli.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.breakage import SUITES, Suite, break_functions, inserted
from bench.client import serving
from bench.figures import print_table
from bench.inputs import DJANGO, KERNEL, fetch
from bench.processes import codekeep, environment, isolate, measure, scratch

BREAKS = 50
DIFF_FILES = 10
BRANCH_FILES = 20
_RUNS = 5
_DJANGO_SOURCE = "django/**/*.py"

# Gives the text with one place of it changed, or None if it has no such place.
Edit = Callable[[bytes, random.Random], bytes | None]


def git(work: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0"]
    command = ["git", *identity, *arguments]
    subprocess.run(
        command, cwd=work / "repo", env=environment(work), check=True, capture_output=True
    )


def commit_all(work: Path) -> None:
    git(work, "init", "--initial-branch=main")
    git(work, "add", "--force", "--all")
    git(work, "commit", "--message", "As released")


def selection(suite: Suite, seed: int) -> list[str]:
    tests, failures = break_functions(suite, seed, BREAKS)
    named: list[list[str]] = []
    with scratch(suite.source) as work:
        commit_all(work)
        measure([codekeep(), "index"], work)
        with serving([codekeep(), "serve", "--json"], work) as client:
            for function in failures:
                with inserted(work / "repo", function, suite.failure):
                    answer = json.loads(client.call("detect_changes", {"limit": 10_000}).text)
                # Flask's examples have suites of their own, which are not run.
                names = (test["qualified_name"] for test in answer["tests"])
                named.append([name for name in names if name in tests])
    results = list(zip(named, failures.values(), strict=True))
    found = [len(failed.intersection(names)) for names, failed in results]
    failing = [len(failed) for _, failed in results]
    median = statistics.median(map(len, named))
    return [
        suite.name,
        f"{len(tests)}",
        f"{sum(found) / sum(failing):.1%} ({sum(found):,} of {sum(failing):,})",
        f"{sum(map(int.__eq__, found, failing))} of {len(results)}",
        f"{sum(not failed.isdisjoint(names[:10]) for names, failed in results)} of {len(results)}",
        f"{statistics.median(len(names) / len(failed) for names, failed in results):.2f}",
        f"{median:g} ({median / len(tests):.0%})",
        f"{statistics.median(failing):g}",
    ]


def replacing(pattern: bytes, replacement: bytes) -> Edit:
    def edit(text: bytes, chance: random.Random) -> bytes | None:
        if not (places := list(re.finditer(pattern, text, re.MULTILINE))):
            return None
        place = chance.choice(places)
        return text[: place.start()] + place.expand(replacement) + text[place.end() :]

    return edit


_PYTHON_BODY = replacing(rb"^ {8}return ", rb"        pass\n\g<0>")
_C_BODY = replacing(rb"^\treturn ", rb"\tbarrier();\n\g<0>")
_NEW_OPTION = replacing(rb"^( *def [a-z]\w+\([\w, ]+)\):", rb"\1, strict=False):")
_NEW_NAME = replacing(rb"^( *def [a-z]+_\w+)\(", rb"\1_now(")
_BRANCHES = {
    "20 bodies": [_PYTHON_BODY] * BRANCH_FILES,
    "15 bodies, 4 new parameters, a rename": [*[_PYTHON_BODY] * 15, *[_NEW_OPTION] * 4, _NEW_NAME],
}


def edit_files(repo: Path, pattern: str, edits: list[Edit], seed: int) -> None:
    """Make each edit in a random file of its own."""
    chance, waiting = random.Random(seed), edits[::-1]
    files = [file for file in sorted(repo.glob(pattern)) if file.stat().st_size > 4000]
    chance.shuffle(files)
    for file in files:
        if waiting and (edited := waiting[-1](file.read_bytes(), chance)):
            file.write_bytes(edited)
            waiting.pop()


def restored_timings(work: Path, seed: int) -> Iterator[list[str]]:
    """As in CI: the state folder was saved on main, and each run has a fresh clone of a branch."""
    commit_all(work)
    gate = [codekeep(), "impact", "origin/main", "--fail-on", "broken", "--format", "github"]
    measure([codekeep(), "index"], work)
    shutil.copytree(work / "home", work / "cache")
    for number, edits in enumerate(_BRANCHES.values()):
        git(work, "switch", "--create", f"branch-{number}", "main")
        edit_files(work / "repo", _DJANGO_SOURCE, edits, seed)
        git(work, "commit", "--all", "--message", "A branch")
    git(work, "clone", "--bare", "--no-local", ".", "../origin")
    for number, name in enumerate(_BRANCHES):
        runs = []
        for _ in range(_RUNS):
            _restore(work, f"branch-{number}")
            runs.append(measure(gate, work, statuses=(0, 3)))
        wall, cpu, _ = map(statistics.median, zip(*runs, strict=True))
        verdict = (work / "log").read_text(encoding="utf-8").splitlines()[-1]
        yield [name, f"{wall:.2f} s", f"{cpu:.2f} s", verdict]


def _restore(work: Path, branch: str) -> None:
    shutil.rmtree(work / "repo")
    (work / "repo").mkdir()
    git(work, "clone", "--branch", branch, "../origin", ".")
    shutil.rmtree(work / "home")
    shutil.copytree(work / "cache", work / "home")
    os.sync()


def timings(name: str, work: Path) -> list[list[str]]:
    """In a tree that is committed and edited."""
    measure([codekeep(), "index"], work)
    rows = []
    for tool in ("detect_changes", "get_architecture"):
        with serving([codekeep(), "serve"], work) as client:
            client.call("search_graph", {"query": "main"})
            first, *later = (client.call(tool, {}) for _ in range(1 + _RUNS))
        if first.is_error or first.text.startswith("PARTIAL"):
            raise SystemExit(first.text)
        command = [measure([codekeep(), "call", tool], work).wall_s * 1000 for _ in range(3)]
        figures = first.ms, statistics.median(each.ms for each in later), statistics.median(command)
        rows.append([name, tool, *(f"{ms:,.0f} ms" for ms in figures)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["selection", "django", "restored"])
    parser.add_argument("--seed", type=int, default=404)
    options = parser.parse_args()
    suites = [make() for name, make in SUITES.items() if {name, "selection"} & {*options.parts}]
    edits = {
        "django": (DJANGO, _DJANGO_SOURCE, [_PYTHON_BODY] * DIFF_FILES),
        "kernel": (KERNEL, "**/*.c", [_C_BODY] * DIFF_FILES),
    }
    trees = {name: fetch(edits[name][0]) for name in edits if name in options.parts}
    cached = fetch(DJANGO) if "restored" in options.parts else None
    isolate()
    if suites:
        header = ["Project", "Tests", "Failing tests named", "All named", "One in the first ten"]
        header += ["Median named / failing", "Median named", "Median failing"]
        print_table(header, [selection(suite, options.seed) for suite in suites])
    rows = []
    for name, tree in trees.items():
        with scratch(tree) as work:
            commit_all(work)
            edit_files(work / "repo", *edits[name][1:], options.seed)
            rows += timings(name, work)
    if rows:
        print_table(["Project", "Tool", "MCP, first call", "MCP, later", "Command line"], rows)
    if cached:
        with scratch(cached) as work:
            rows = list(restored_timings(work, options.seed))
        print_table(["A branch of Django", "Wall", "CPU", "Verdict"], rows)


if __name__ == "__main__":
    main()
