"""Whether uses of tables are found, in the back ends of the applications of `bench.front_ends`.

`python -m bench.tables [NAME...]`. Lines that use the database are drawn by a pattern in the text,
and `tables.tsv` holds the model-labelled use of each. It also names the table that each sampled
request changes, which a trace from the request's handler must reach. `--draw` prints the lines.
"""

import argparse
import csv
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from bench.figures import print_table
from bench.front_ends import FRONT_ENDS
from bench.processes import isolate, scratch
from bench.services import clone, query

SEED, SAMPLE = 1, 20
_TRUTH = Path(__file__).with_name("tables.tsv")
# The back end's files, and a line that may use a table.
_BACK_ENDS = {
    "Kavita": (
        r"API/(?!Data/Manual|Data/Migr).*\.cs",
        r"(?i:context)\.(?:[A-Z]\w+\.?\w*\(|[A-Z]\w+$)",
    ),
    "mealie": (r"mealie/.*\.py", r"\b(?:repos\.\w+|repo|mixins)\.\w+\(|\bselect\("),
    "koel": (r"app/.*\.php", r"(?:->|::)(?:create|update|save|delete|find|findOrFail|first)\("),
    "commafeed": (r"commafeed-server/src/main/.*\.java", r"DAO\.\w+\("),
    "documenso": (r"packages/(?:lib|trpc)/.*\.ts", r"\b(?:prisma|tx)\.\w+\.\w+\("),
}  # fmt: skip
_USES = """MATCH (a)-[e:READS_TABLE|WRITES_TABLE]->(t)
    RETURN a.qualified_name, a.file_path, e.line, type(e), t.name"""
_STEPS = """MATCH (a)-[e:CALLS|ASYNC_CALLS|OVERRIDES]->(b) WHERE e.confidence >= 0.75
    RETURN a.qualified_name, type(e), b.qualified_name"""
# The most that `trace_call_path` takes, less two steps for the component and its client.
_DEPTH = 7
# The name of a call may stand a few lines below the start of its chain.
_CHAIN_LINES = 3


def draw(name: str, root: Path) -> dict[tuple[str, int], str]:
    files, use = map(re.compile, _BACK_ENDS[name])
    paths = (path.relative_to(root).as_posix() for path in root.rglob("*.*"))
    lines = {
        (path, number): text.strip()
        for path in filter(files.fullmatch, paths)
        for number, text in enumerate((root / path).read_text("utf-8").splitlines(), start=1)
        if use.search(text) and not text.lstrip().startswith(("//", "*", "#"))
    }
    return {site: lines[site] for site in sorted(random.Random(SEED).sample(sorted(lines), SAMPLE))}


class Uses:
    """What the graph says, with each use spelled as `write orders`."""

    def __init__(self, uses: list[list[str]], steps: list[list[str]]) -> None:
        self._at_line: dict[tuple[str, int], set[str]] = defaultdict(set)
        self._in_symbol: dict[str, set[str]] = defaultdict(set)
        for symbol, path, line, kind, table in uses:
            use = f"{'write' if kind == 'WRITES_TABLE' else 'read'} {table}"
            self._at_line[path, int(line)].add(use)
            self._in_symbol[symbol].add(use)
        self._next: dict[str, set[str]] = defaultdict(set)
        for source, kind, target in steps:
            source, target = (target, source) if kind == "OVERRIDES" else (source, target)
            self._next[source].add(target)

    def line_verdict(self, path: str, line: int, expected: str) -> str:
        """`expected` is `-` for a line that uses no table. A write may well read first."""
        table = expected.rpartition(" ")[2]
        if self._at_line[path, line] - {expected, f"read {table}"}:
            return "Wrong"
        if expected == "-":
            return "No table"
        lines = range(line, line + _CHAIN_LINES)
        return "Right" if any(expected in self._at_line[path, at] for at in lines) else "Missed"

    def reaches(self, handler: str, use: str) -> bool:
        """`handler` is the end of an id."""
        reached = {each for each in {*self._next, *self._in_symbol} if each.endswith(handler)}
        for _ in range(_DEPTH):
            reached |= {target for each in reached for target in self._next.get(each, ())}
        return any(use in self._in_symbol.get(each, ()) for each in reached)


def score(name: str, uses: Uses) -> list[object]:
    with _TRUTH.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["application"] == name]
    counts: Counter[str] = Counter()
    for row in rows:
        if row["line"]:
            verdict = uses.line_verdict(row["place"], int(row["line"]), row["use"])
        else:
            verdict = "Reached" if uses.reaches(row["place"], row["use"]) else "Not reached"
        counts[verdict] += 1
        if verdict in ("Missed", "Wrong", "Not reached"):
            print(verdict, *row.values(), file=sys.stderr)
    traces = f"{counts['Reached']} of {counts['Reached'] + counts['Not reached']}"
    return [name, *(counts[each] for each in ("Right", "Missed", "Wrong", "No table")), traces]


def check(name: str, root: Path) -> list[object]:
    with scratch(root) as work:
        return score(name, Uses(query(work, _USES), query(work, _STEPS)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.tables", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--draw", action="store_true")
    options = parser.parse_args()
    chosen = [each for each in FRONT_ENDS if each.name in options.names or not options.names]
    roots = {each.name: clone(each.repository) for each in chosen}
    if options.draw:
        for name, root in roots.items():
            for (path, line), text in draw(name, root).items():
                print(name, path, line, text, sep="\t")
        return
    isolate()
    header = ["Application", "Right", "Missed", "Wrong", "No table", "Requests traced to a table"]
    print_table(header, [check(name, root) for name, root in roots.items()])


if __name__ == "__main__":
    main()
