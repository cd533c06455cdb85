"""The whole Linux kernel: index time, memory and size, then freshness and questions. Needs rg."""

import argparse
import random
import shutil
import statistics
import sys
from pathlib import Path
from typing import Any

from bench.client import Client, serving
from bench.figures import print_table
from bench.floor import parse_floor
from bench.freshness import save_to_answer, unchanged_index
from bench.index import first_answers
from bench.inputs import KERNEL, fetch
from bench.latency import KINDS, QUESTIONS, time_questions
from bench.processes import MB, codekeep, isolate, measure, scratch
from bench.symbols import pick_symbols

# Debian's copy of the top .gitignore ends in lines that ignore everything.
_DEBIAN_RULES = ("/*", "!/debian/")
# A rare name, a common one, one that is nowhere, one with no parts, and a regular expression.
_SEARCHES = (
    ("tcp_v4_rcv", False),
    ("kfree_rcu", False),
    ("nowhere_in_the_kernel", False),
    ("kmemdup", False),
    (r"spin_lock_irq\w*\(&\w+->wait", True),
)
_TASKS = (
    "parse the header value",
    "allocate memory for a network packet buffer",
    "limit the rate of log messages",
    "kill a process when out of memory",
    "check a module's signature before loading",
)
_RUNS = 3


def remove_debian_rules(repo: Path) -> None:
    if (rules := repo / ".gitignore").exists():
        lines = rules.read_text().splitlines()
        rules.write_text("".join(f"{line}\n" for line in lines if line not in _DEBIAN_RULES))


def keep_a_tenth(repo: Path) -> None:
    """A random tenth of the files, so that the mix of code stays the same."""
    rng = random.Random(0)
    for path in sorted(repo.rglob("*")):
        if not path.is_dir() and rng.random() >= 0.1:
            path.unlink()


def size_mb(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir()) / MB


def call_ms(client: Client, tool: str, arguments: dict[str, Any]) -> float:
    replies = [client.call(tool, arguments) for _ in range(_RUNS)]
    if replies[0].is_error:
        sys.exit(replies[0].text)
    return statistics.median(reply.ms for reply in replies)


def ripgrep_ms(ripgrep: str, work: Path, pattern: str, regex: bool) -> float:
    command = [ripgrep, "-n", *([] if regex else ["-F"]), pattern, "."]
    runs = [measure(command, work, statuses=(0, 1)) for _ in range(_RUNS)]
    return statistics.median(run.wall_s for run in runs) * 1000


def time_server(work: Path, ripgrep: str) -> list[list[str]]:
    symbols = pick_symbols(work / "repo", 51)
    _, ask_callers, _ = QUESTIONS["codekeep"]
    with serving([codekeep(), "serve"], work) as client:
        client.call("index_repository", {})
        medians = time_questions(client, "codekeep", symbols)
        rows = [list(row) for row in zip(KINDS, medians, strict=True)]
        hub = call_ms(client, *ask_callers("mm/slab_common.c:kfree"))
        rows.append(["Callers of `kfree`", f"{hub:.0f} ms"])
        slowest = max(call_ms(client, "search_graph", {"query": task}) for task in _TASKS)
        rows.append([f"The slowest of {len(_TASKS)} searches in words", f"{slowest:.0f} ms"])
        rows.append(["get_architecture", f"{call_ms(client, 'get_architecture', {}):.0f} ms"])
        rows.append(["Save to answer", save_to_answer(client, work / "repo")])
        searches = {
            (pattern, regex): call_ms(client, "search_code", {"pattern": pattern, "regex": regex})
            for pattern, regex in _SEARCHES
        }
    # Measuring a command ends every other process, so ripgrep runs once the server is done.
    for (pattern, regex), ms in searches.items():
        ratio = ms / ripgrep_ms(ripgrep, work, pattern, regex)
        rows.append([f"search_code `{pattern}`", f"{ms:.0f} ms, {ratio:.2f} of ripgrep's time"])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="default: Debian's linux-source-6.1")
    folder = parser.parse_args().folder or fetch(KERNEL)
    ripgrep = shutil.which("rg") or sys.exit("ripgrep (rg) is needed. Install it.")
    isolate()
    with scratch(folder) as work:
        repo = work / "repo"
        remove_debian_rules(repo)
        floor = parse_floor(work)
        whole, whole_mb = measure([codekeep(), "index"], work), size_mb(repo)
        rows = [
            ["Parse floor", f"{floor.wall_s:.1f} s for {floor.files:,} files"],
            ["Cold index", f"{whole.wall_s:.1f} s, {whole.wall_s / floor.wall_s:.2f} floors"],
            ["Peak memory, all processes", f"{whole.peak_mb:.0f} MB"],
            ["Index size", f"{size_mb(work / 'home'):.0f} MB for {whole_mb:.0f} MB of source"],
            ["Index, nothing changed", unchanged_index(work)],
            *time_server(work, ripgrep),
        ]
        first = max(first_answers(work, 3))
        rows.append(["First answer, at most", f"{first:.1f} s, {first / floor.wall_s:.2f} floors"])
        keep_a_tenth(repo)
        shutil.rmtree(work / "home")
        (work / "home").mkdir()
        tenth, tenth_mb = measure([codekeep(), "index"], work), size_mb(repo)
        growth = (whole.wall_s / whole_mb) / (tenth.wall_s / tenth_mb)
        rows.append(["Time per MB, over that of a tenth", f"{growth:.2f}"])
    print_table([folder.name, "Measured"], rows)


if __name__ == "__main__":
    main()
