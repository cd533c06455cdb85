"""The answer of detect_changes, and its text form."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from codekeep.impact.unanalysed import Unanalysed
from codekeep.tools.core.rendering import Answer, counted, one_line
from codekeep.tools.mention_rows import MentionRow
from codekeep.tools.notes import ShownNote, note_lines

_CHAIN_SHOWN = 4
_FILES_SHOWN = 10


class ImpactRow(Protocol):
    def describe(self) -> str: ...


class Change(Struct, omit_defaults=True, gc=False):
    qualified_name: str
    file_path: str
    label: str
    change: str  # deleted, renamed, moved, signature, body or added
    lines: list[tuple[int, int]]  # the hunks, on the new side
    was: str = ""  # its old id, or its old signature
    signature: str = ""

    def describe(self) -> str:
        name = self.qualified_name + " (top level)" * (
            self.label == "File" and self.change == "body"
        )
        hunks = [f"{a}" if a == b else f"{a}-{b}" for a, b in self.lines]
        where = f" @{','.join(hunks[:4])}{',…' * (len(hunks) > 4)}" if hunks else ""
        if self.signature:
            return f"signature {name}{where}: {one_line(self.was)} => {one_line(self.signature)}"
        was = self.was and f", was {self.was.removeprefix(f'{self.file_path}:')}"
        return f"{self.change} {name}{where}{was}"


class BrokenSite(Struct, omit_defaults=True, gc=False):
    qualified_name: str
    file_path: str
    line: int
    text: str
    target: str
    change: str
    possible: bool = False  # it is not sure to be broken
    reason: str = ""  # what is wrong with it, where the change does not say
    waiver: str = ""  # why it is accepted

    @property
    def fate(self) -> str:
        return "has a new signature" if self.change == "signature" else f"was {self.change}"

    @property
    def cause(self) -> str:
        """As in `Cart.total was renamed`."""
        return f"{_short(self.target)} {self.fate}" + f": {self.reason}" * bool(self.reason)


class Reached(Struct, omit_defaults=True, gc=False):
    qualified_name: str
    file_path: str
    line: int
    label: str
    language: str
    distance: int
    chain: list[tuple[str, str]]  # each step towards the change: the relation, and an id

    def describe(self) -> str:
        steps = [f"{words} {_short(id)}" for words, id in self.chain]
        if len(steps) > _CHAIN_SHOWN:
            steps[2:-2] = [f"({len(steps) - 4} more)"]
        return f"{self.qualified_name} | {', '.join(steps) or 'changed'}"


class Report(Answer):
    base: str
    folder: str  # the project's, in its work tree, as in `a/b/`
    followed: bool  # to the tests and the affected code
    totals: dict[str, int]
    offset: int
    broken: list[BrokenSite]
    mentions: list[MentionRow]  # of the names that were renamed or deleted
    waived: list[BrokenSite]
    unanalysed: list[Unanalysed]
    changed: list[Change]
    other_files: list[str]  # changed, with no symbols to follow
    untraceable: list[str]  # changed, and any test may depend on them
    tests: list[Reached]
    test_files: dict[str, int]  # where the tests after these are
    entry_points: list[Reached]
    affected: list[Reached]
    remarks: list[str]
    notes: list[ShownNote]

    def lines(self) -> Iterator[str]:
        if self.totals["files"] or self.totals["unanalysed"]:
            yield from self._site_lines()
            yield from self._section("Mentions of old names", "mentions", self.mentions)
            yield from self._unanalysed_lines()
            yield f"{counted(self.totals['files'], 'file')} changed since {self.base}."
        else:
            yield f"Nothing has changed since {self.base}. Name a base to see a branch's commits."
        yield from self._section("Changed", "changed", self.changed)
        if self.followed:
            yield from self._reach_lines()
        yield from self.remarks
        yield from note_lines(self.notes)

    def _reach_lines(self) -> Iterator[str]:
        if total := self.totals["other_files"]:
            names = _some(self.other_files, total)
            yield f"No symbol changed, so only imports are followed, in: {names}"
        yield from self.about_the_suite()
        yield from self._test_lines()
        yield from self._section("Entry points", "entry_points", self.entry_points)
        yield from self._section("Other affected code", "affected", self.affected)

    def about_the_suite(self) -> Iterator[str]:
        if total := self.totals["untraceable"]:
            names = _some(self.untraceable, total)
            yield f"Run the whole suite, since any test may depend on: {names}"
        elif suite := self.totals.get("suite"):
            yield f"Most of the suite is selected: {self.totals['tests']:,} of {suite:,} tests."

    def _site_lines(self) -> Iterator[str]:
        if possible := self.totals["possible"]:
            sure = self.totals["broken"] - possible
            heading = f"Broken sites: {sure:,}, and {possible:,} possible"
            yield heading + self._more("broken", self.broken)
        elif self.totals["broken"]:
            yield self._heading("Broken sites", "broken", self.broken)
        else:
            unseen = self.totals["unanalysed_code"]
            yield "No broken sites in the code that was analysed." if unseen else "No broken sites."
        yield from _compact(self.broken)
        if self.totals["waived"]:
            yield self._heading("Waived sites", "waived", self.waived)
            yield from _compact(self.waived)

    def _unanalysed_lines(self) -> Iterator[str]:
        if self.totals["unanalysed"]:
            yield self._heading("Not analysed", "unanalysed", self.unanalysed)
        groups: dict[str, list[str]] = {}
        for file in self.unanalysed:
            groups.setdefault(why_unanalysed(file), []).append(file.file_path)
        yield from (f"{', '.join(paths)} | {why}" for why, paths in groups.items())

    def _test_lines(self) -> Iterator[str]:
        yield from self._section("Tests to run, nearest first", "tests", self.tests)
        if self.test_files:
            listed = ", ".join(f"{path} {count}" for path, count in self.test_files.items())
            unlisted = self.totals["tests"] - self.offset - len(self.tests)
            yield f"The rest are in: {listed}{', …' * (unlisted > sum(self.test_files.values()))}"
        elif self.totals["changed"] and not self.totals["tests"] and not self.untraceable:
            yield "No test reaches these changes."

    def _section(self, title: str, key: str, rows: Sequence[ImpactRow]) -> Iterator[str]:
        if self.totals[key]:
            yield self._heading(title, key, rows)
            yield from (row.describe() for row in rows)

    def _heading(self, title: str, key: str, rows: Sequence[object]) -> str:
        return f"{title}: {self.totals[key]:,}{self._more(key, rows)}"

    def _more(self, key: str, rows: Sequence[object]) -> str:
        end = self.offset + len(rows)
        return f" (more from offset={end})" if end < self.totals[key] else ""


def why_unanalysed(file: Unanalysed) -> str:
    """As in `changed; a secret file`."""
    return f"{file.state}; {file.reason}" + f"; waived: {file.waiver}" * bool(file.waiver)


def places(sites: Iterable[BrokenSite | MentionRow]) -> list[str]:
    """One for each file, as in `shop/cart.py:12,40,77`."""
    files: dict[str, dict[int, None]] = {}
    for site in sites:
        files.setdefault(site.file_path, {})[site.line] = None
    return [f"{path}:{','.join(map(str, lines))}" for path, lines in files.items()]


def by_cause(sites: Iterable[BrokenSite]) -> list[list[BrokenSite]]:
    groups: dict[object, list[BrokenSite]] = {}
    for site in sites:
        groups.setdefault((site.possible, site.target, site.cause, site.waiver), []).append(site)
    return list(groups.values())


def _compact(sites: list[BrokenSite]) -> Iterator[str]:
    for group in by_cause(sites):
        first = group[0]
        marks = ", possibly" * first.possible + f"; waived: {first.waiver}" * bool(first.waiver)
        yield f"{' '.join(places(group))} | {first.cause}{marks}"


def _some(paths: list[str], total: int) -> str:
    shown = paths[:_FILES_SHOWN]
    return ", ".join(shown) + f" and {total - len(shown):,} more" * (total > len(shown))


def _short(id: str) -> str:
    """The end of an id, which other tools take for the whole."""
    path, _, name = id.partition(":")
    return one_line(name or path, 60)
