"""Precision and recall of references to fields, properties and enum members, against compilers.

A project of bench/truth/corpora.json is scored if bench/truth/members/ has a table for it, made by
a program in bench/oracles/. The table has a row for each name that the compiler takes for a member:

    file  line  name  target_file  target_line  kind

`line` holds the name, and `target_line` its declaration. `kind` is read or write. A member from
outside the project has no target. Files that have no row are not judged.
"""

import argparse
import gzip
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bench.accuracy import SETS, TRUTH, copy_of, corpora, verified
from bench.figures import print_table
from bench.processes import codekeep, isolate, measure
from bench.scoring import Score, read_table
from codekeep.indexing.index_file import INDEX_NAME
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Label, Trait
from codekeep.store.ids import SLOT_BITS

_TYPES = ", ".join(f"{label:d}" for label in sorted(TYPE_LABELS))
# An enum's constant that has a body is a subclass of the enum.
_IS_CONSTANT = f"""holder.label = {Label.Enum:d} AND EXISTS (SELECT 1 FROM edges base
    WHERE base.source = n.id AND base.type = {EdgeType.INHERITS:d} AND base.target = holder.id)"""
_CLAIMS = f"""SELECT s.path, e.line, n.name, t.path, n.start_line, n.end_line,
        max(e.type = {EdgeType.WRITES:d})
    FROM edges e JOIN nodes n ON n.id = e.target JOIN nodes holder ON holder.id = n.parent
    JOIN files s ON s.id = e.source >> {SLOT_BITS} JOIN files t ON t.id = n.id >> {SLOT_BITS}
    WHERE e.type IN ({EdgeType.USAGE:d}, {EdgeType.WRITES:d})
        AND (n.label = {Label.Variable:d} OR n.flags & {Trait.PROPERTY:d} OR {_IS_CONSTANT})
        AND (holder.label IN ({_TYPES}) OR holder.label = {Label.Variable:d}
            OR n.flags & {Trait.PARAMETER:d})
    GROUP BY s.id, e.line, n.id"""


class Use(NamedTuple):
    """A member's name, as the compiler resolved it."""

    file: str
    line: int
    name: str
    target_file: str
    target_line: int
    is_write: bool


class Claim(NamedTuple):
    """An edge from a line to a member."""

    file: str
    line: int
    name: str
    target_file: str
    target_first: int
    target_last: int
    is_write: bool

    def reaches(self, use: Use) -> bool:
        is_inside = self.target_first <= use.target_line <= self.target_last
        return is_inside and self.target_file == use.target_file


class Verdict(NamedTuple):
    score: Score
    wrong: list[Claim]
    missed: list[Use]
    miscalled: list[Claim]  # right, but a read for a write or a write for a read


def read_uses(path: Path) -> set[Use]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as lines:
        return {
            Use(
                row["file"],
                int(row["line"]),
                row["name"],
                row["target_file"],
                int(row["target_line"] or 0),
                row["kind"] == "write",
            )
            for row in read_table(lines)
        }


def claims(work: Path) -> list[Claim]:
    measure([codekeep(), "index", str(work / "repo")], work)
    with closing(sqlite3.connect(next((work / "home").rglob(INDEX_NAME)))) as index:
        return [Claim(*row) for row in index.execute(_CLAIMS)]


def judge(uses: set[Use], claimed: Iterable[Claim]) -> Verdict:
    """A claim is wrong too where the compiler sees no member of that name on the line."""
    at: dict[tuple[str, int, str], list[Use]] = defaultdict(list)
    for use in uses:
        at[use.file, use.line, use.name].append(use)
    judged_files = {use.file for use in uses}
    found: set[Use] = set()
    right, wrong, miscalled = 0, [], []
    for claim in claimed:
        if reached := [use for use in at[claim[:3]] if claim.reaches(use)]:
            right += 1
            found.update(reached)
            if claim.is_write != any(use.is_write for use in reached):
                miscalled.append(claim)
        elif claim.file in judged_files:
            wrong.append(claim)
    internal = {use for use in uses if use.target_file}
    score = Score(right, len(wrong), len(found), len(internal))
    return Verdict(score, wrong, sorted(internal - found), miscalled)


def _row(name: str, verdict: Verdict) -> list[str]:
    score = verdict.score
    kinds = 1 - len(verdict.miscalled) / max(1, score.right)
    return [name, f"{score.sites:,}", *(f"{s:.2%}" for s in (score.precision, score.recall, kinds))]


def _print_mistakes(verdict: Verdict) -> None:
    for kind in verdict._fields[1:]:
        for mistake in getattr(verdict, kind):
            print(kind, *mistake, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help="starts of names, such as `go`; default: all")
    parser.add_argument("--mistakes", action="store_true", help="list each one")
    options = parser.parse_args()
    starts = tuple(options.projects or [""])
    chosen = {
        corpus.source.name: (truth, verified(corpus))
        for corpus in corpora(SETS)
        if (truth := TRUTH / "members" / corpus.truth.name).exists()
        if corpus.source.name.startswith(starts)
    }
    if not chosen:
        parser.error("no project is left to score")
    isolate()
    rows = []
    for name, (truth, folder) in chosen.items():
        with copy_of(folder) as work:
            verdict = judge(read_uses(truth), claims(work))
        rows.append(_row(name, verdict))
        if options.mistakes:
            _print_mistakes(verdict)
    print_table(["Project", "References", "Precision", "Recall", "Read or write right"], rows)


if __name__ == "__main__":
    main()
