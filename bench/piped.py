"""Whether a real runner, given what `impact --tests` prints, runs the tests that a break fails.

`python -m bench.piped [psr7|hashie|textwrap]...`, for PHPUnit, RSpec and cargo.
"""

import argparse
import statistics
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from bench.breakage import break_functions, inserted
from bench.figures import print_table
from bench.impact import commit_all
from bench.piped_suites import PIPED_SUITES, PipedSuite
from bench.processes import codekeep, environment, isolate, scratch

BREAKS = 30


def _selection(work: Path, style: str) -> str:
    return subprocess.run(
        [codekeep(), "impact", "--style", style],
        cwd=work / "repo",
        env=environment(work),
        capture_output=True,
        text=True,
        check=True,
    ).stdout


def score(suite: PipedSuite, seed: int) -> list[str]:
    """A break that keeps the suite from loading fails no one test, and is counted apart."""
    tests, failures = break_functions(suite, seed, BREAKS)
    sizes, found, failing, stopped = [], [], [], []
    with scratch(suite.source) as edited, scratch(suite.source) as built:
        suite.trim(edited / "repo")
        commit_all(edited)
        suite.prepare(built)
        chosen_by = cache(partial(suite.chosen_by, built))
        for function, failed in failures.items():
            with inserted(edited / "repo", function, suite.failure):
                selection = _selection(edited, suite.style)
            chosen = chosen_by(selection) & tests
            sizes.append(len(chosen))
            if failed == tests:
                stopped.append(bool(chosen - chosen_by(selection, function)))
                continue
            found.append(len(failed & chosen))
            failing.append(len(failed))
            if missed := sorted(failed - chosen):
                where = f"{function.path}:{function.line} {function.name}"
                print(f"{where}: {len(missed)} missed, as {missed[0]}", file=sys.stderr)
    median = statistics.median(sizes)
    return [
        suite.name,
        f"{len(tests)}",
        f"{sum(found) / sum(failing):.1%} ({sum(found):,} of {sum(failing):,})",
        f"{sum(map(int.__eq__, found, failing))} of {len(found)}",
        f"{median:g} ({median / len(tests):.0%})",
        f"{statistics.median(failing):g}",
        f"{sum(stopped)} of {len(stopped)}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.piped", description=__doc__)
    parser.add_argument("projects", nargs="*", default=list(PIPED_SUITES))
    parser.add_argument("--seed", type=int, default=404)
    options = parser.parse_args()
    suites = [PIPED_SUITES[name]() for name in options.projects]
    isolate()
    header = ["Project", "Tests", "Failing tests run", "All run", "Median run", "Median failing"]
    header.append("Nothing loads, and the selection fails")
    print_table(header, [score(suite, options.seed) for suite in suites])


if __name__ == "__main__":
    main()
