"""Cold index time and peak memory, and the first answer, beside the peers and the parse floor."""

import argparse
import shutil
import statistics
import sys
from collections.abc import Iterable
from pathlib import Path

from bench import peers
from bench.accuracy import SETS, corpora
from bench.figures import print_table
from bench.floor import parse_floor
from bench.inputs import DEVTOOLS, DJANGO, GIT, SNAPD, fetch
from bench.processes import Usage, codekeep, isolate, measure, scratch
from bench.symbols import pick_symbols

LARGE = (DJANGO, DEVTOOLS, SNAPD, GIT)
# The whole graph's speed is not tuned on these.
SMALL = (
    *("c-mbedtls", "c-zstd", "cpp-googletest", "csharp-taglib", "java-joda-time"),
    *("python-scrapy", "rust-clap", "tsx-tldraw"),
)
_FIRST_QUESTIONS = 5


def forget(work: Path) -> None:
    """A tool keeps its state in the home folder or in the tree."""
    for state in (work / "home", work / "repo/.codegraph"):
        shutil.rmtree(state, ignore_errors=True)
    (work / "home").mkdir()


def cold_index(command: list[str], work: Path) -> Usage:
    forget(work)
    return measure([*command, str(work / "repo")], work)


def callers(name: str, work: Path) -> tuple[float, list[str]]:
    """The seconds and the answer, without lines of progress."""
    usage = measure([codekeep(), "callers", name], work, statuses=(0, 1))
    lines = (work / "log").read_text().splitlines()
    return usage.wall_s, [line for line in lines if not line.endswith((" done", " files"))]


def first_answers(work: Path, count: int = _FIRST_QUESTIONS) -> list[float]:
    """The seconds of `callers` with no state. Call it with the finished graph in place."""
    names = [symbol.name for symbol in pick_symbols(work / "repo", count)]
    finished = {name: callers(name, work)[1] for name in names}
    times = []
    for name in names:
        forget(work)
        seconds, answer = callers(name, work)
        if answer != finished[name]:
            sys.exit(f"The first answer about {name} is not that of the finished graph.")
        times.append(seconds)
    return times


def standard_folders() -> list[Path]:
    small = {each.source.name: each.source for each in corpora(SETS)}
    return [fetch(wanted) for wanted in (*LARGE, *map(small.__getitem__, SMALL))]


def median_usage(runs: Iterable[Usage]) -> Usage:
    return Usage(*map(statistics.median, zip(*runs, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="default: the standard inputs")
    parser.add_argument("--runs", type=int, default=3, help="for each tool; the median counts")
    parser.add_argument("--peers", nargs="*", choices=peers.PEERS, default=list(peers.PEERS))
    options = parser.parse_args()
    folders = options.folders or standard_folders()
    commands = {}
    for name in options.peers:
        commands[name] = [*peers.command(peers.PEERS[name]), *peers.PEERS[name].index_arguments]
    commands["codekeep"] = [codekeep(), "index"]  # last, so that its graph is there afterwards
    isolate()

    rows = []
    results = []
    for folder in folders:
        with scratch(folder) as work:
            floor = parse_floor(work)
            # Taking turns spreads any drift of the machine over all of them.
            rounds = [
                {name: cold_index(command, work) for name, command in commands.items()}
                for _ in range(options.runs)
            ]
            first = first_answers(work)
        result = {name: median_usage(turn[name] for turn in rounds) for name in commands}
        results.append(result)
        usages = [f"{usage.wall_s:.2f} s, {usage.peak_mb:.0f} MB" for usage in result.values()]
        source = f"{floor.files:,} files, {floor.mb} MB"
        answers = f"{statistics.median(first):.2f} s, at most {max(first):.2f} s"
        rows.append([folder.name, source, f"{floor.wall_s:.2f} s", *usages, answers])
    print_table(["Project", "Parsed by the floor", "Floor", *commands, "First answer"], rows)
    for name in options.peers:
        times = [result["codekeep"].wall_s / result[name].wall_s for result in results]
        peaks = [result["codekeep"].peak_mb / result[name].peak_mb for result in results]
        print(
            f"codekeep takes {statistics.geometric_mean(times):.2f} of {name}'s time "
            f"and {statistics.geometric_mean(peaks):.2f} of its memory (geometric means)."
        )


if __name__ == "__main__":
    main()
