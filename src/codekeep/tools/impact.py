"""detect_changes: what a diff touches, what it breaks, and the tests to run."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from codekeep.guard import launcher
from codekeep.model.vocabulary import Label
from codekeep.project.project import Project
from codekeep.project.sources import Sources
from codekeep.tools.core.catalogue import Range, Short, Unlisted, tool
from codekeep.tools.core.paging import AnswerBudget, Offset
from codekeep.tools.core.rendering import ROWS, counted, weight
from codekeep.tools.impact_report import Change, ImpactRow, Reached, Report
from codekeep.tools.mention_rows import MentionRow
from codekeep.tools.notes import anchored_notes

if TYPE_CHECKING:
    from codekeep.impact.assessment import Impact
    from codekeep.impact.reach import Arrival
    from codekeep.impact.symbol_edits import SymbolEdit

EVERYTHING = 1_000_000
# Past this many affected symbols the answer is "run it all", unless more rows are asked for.
WALK_LIMIT = 4000
_REMARKS_SHOWN = 5
_GRAVITY = ("deleted", "renamed", "moved", "signature", "body", "added")


def _prepare(project: Project, arguments: dict[str, Any]) -> None:
    """While the graph is refreshed, a parser gets ready, and the old side's facts are kept."""
    launcher.preload("worker")
    project.recent_parses()


# A pull request cannot be narrowed as a query can, and CI machines are slow.
@tool(read_only=True, prepare=_prepare, command_seconds=600)
def detect_changes(
    project: Project,
    base_branch: Annotated[str, "Branch, tag or commit; default: uncommitted changes", Short] = "",
    depth: Annotated[int | None, "Most steps from a change", Range(1, 1000)] = None,
    offset: Offset = 0,
    limit: Annotated[int, "Rows in each list", Range(1, EVERYTHING), Unlisted] = ROWS,
    all_findings: Annotated[bool, "Cut no list of sites or unanalysed files", Unlisted] = False,
    fall_back: Annotated[bool, "List every test if some cannot be told", Unlisted] = False,
    follow: Annotated[bool, "Find the tests and the affected code", Unlisted] = True,
) -> Report:
    """What the git diff affects: changed symbols, broken call sites, entry points and the tests
    to run, nearest first.

    The working tree is compared with HEAD, or with the merge base of HEAD and `base_branch`.
    Staged, unstaged and untracked files all count. See [impact.md](impact.md).
    """
    from codekeep.impact.assessment import Impact
    from codekeep.impact.diff import project_diff
    from codekeep.impact.lost_names import leftovers
    from codekeep.impact.suite import add_every_test, suite_size, untraceable_files
    from codekeep.tools.impact_findings import Findings

    diff = project_diff(project, base_branch.strip())
    sources = Sources(project.root, project.graph)
    room = max(WALK_LIMIT, 10 * (offset + limit))
    impact = Impact(project, sources, diff.changes, depth or EVERYTHING, room)
    if follow:
        impact.follow()
    findings = Findings(impact.uses, diff, sources)
    listed = {(use.node.path, use.line) for use in impact.uses if use.state != "served"}
    thorough = all_findings or limit > ROWS
    left = leftovers(project.graph, sources, diff.changes, impact.edits, listed, thorough)
    edits = _worth_telling(impact.edits)
    others = sorted({each.path for each in diff.changes} - _paths(impact.edits))
    entries, affected = _entries_and_rest(impact, findings.holders)
    untraceable = untraceable_files(diff) if follow else []
    if untraceable and fall_back:
        add_every_test(impact, project.graph)
    tests = impact.tests()

    totals = {"files": diff.files, "changed": len(edits), "other_files": len(others)}
    totals |= findings.totals() | {"untraceable": len(untraceable), "tests": len(tests)}
    totals |= {"entry_points": len(entries), "affected": len(affected)}
    totals["mentions"] = len(left.found)
    if suite := suite_size(project.graph, len(tests)):
        totals["suite"] = suite

    budget = AnswerBudget.for_rows(limit)
    budget.take(900)
    found = findings.everything() if all_findings else findings.page(offset, budget)
    window, few = slice(offset, offset + limit), limit // 5 + 1
    mentions = map(MentionRow.of, left.found if all_findings else left.found[window])
    mentioned = list(mentions) if all_findings else budget.fit(mentions, _weight, 0.25)
    remarks = [*_first(findings.remarks + diff.remarks), *_reach_remarks(impact, depth, room)]
    changed = budget.fit(map(_change, edits[window]), _weight, 0.4)
    shown = budget.fit(map(_reached, tests[window]), _weight, 0.7)
    rest = Counter(each.node.path for each in tests[offset + len(shown) :])
    ids = {side.id for edit in impact.edits for side in (edit.old, edit.new) if side}
    return Report(
        base=diff.base,
        followed=follow,
        folder=diff.folder,
        totals=totals,
        offset=offset,
        broken=found.broken,
        mentions=mentioned,
        waived=found.waived,
        unanalysed=found.unanalysed,
        changed=changed,
        other_files=others[:few],
        untraceable=untraceable[:few],
        tests=shown,
        test_files=dict(list(rest.items())[:few]),
        entry_points=budget.fit(map(_reached, entries[window]), _weight, 0.6),
        affected=budget.fit(map(_reached, affected[window]), _weight),
        remarks=remarks + left.remarks(),
        notes=anchored_notes(project, sorted(ids | set(others))),
    )


def _entries_and_rest(impact: "Impact", told: set[int]) -> tuple[list["Arrival"], list["Arrival"]]:
    """The affected product code, without the symbols that have been told of as broken."""
    entries = [each for each in impact.entry_points() if each.node.id not in told]
    told = told | {each.node.id for each in entries}
    rest = [
        each
        for each in impact.reach.arrivals.values()
        if each.before and each.node.id > 0 and not each.node.is_test and each.node.id not in told
    ]
    return entries, rest


def _first(remarks: list[str]) -> Iterator[str]:
    yield from remarks[:_REMARKS_SHOWN]
    if unsaid := len(remarks[_REMARKS_SHOWN:]):
        yield f"And {counted(unsaid, 'more remark')} of that kind."


def _reach_remarks(impact: "Impact", depth: int | None, room: int) -> Iterator[str]:
    if impact.reach.stopped:
        yield (
            f"The search for tests stopped after {room:,} symbols, so their totals are too low. "
            "Run the whole suite, or get every test from `codekeep impact --tests`."
        )
    elif impact.reach.deeper:
        yield f"More is affected beyond depth {depth}. Leave depth out to see it."


def _weight(row: ImpactRow) -> int:
    return weight(row.describe())


def _worth_telling(edits: list["SymbolEdit"]) -> list["SymbolEdit"]:
    """Product code first, and the gravest. Members go unsaid when they share their class's fate."""
    kinds = {edit.subject.id: edit.kind for edit in edits if edit.subject.position}

    def is_implied(edit: "SymbolEdit") -> bool:
        outer = kinds.get(edit.subject.parent.id)
        if edit.kind == "moved":
            return outer in ("moved", "renamed") and not edit.lines
        return edit.kind == outer and edit.kind in ("added", "deleted")

    told = [edit for edit in edits if not is_implied(edit)]

    def order(edit: "SymbolEdit") -> tuple[bool, int, str]:
        facts = edit.subject.version.facts
        return bool(facts and facts.is_test), _GRAVITY.index(edit.kind), edit.subject.path

    return sorted(told, key=order)


def _paths(edits: list["SymbolEdit"]) -> set[str]:
    return {side.path for edit in edits for side in (edit.old, edit.new) if side}


def _change(edit: "SymbolEdit") -> Change:
    subject = edit.subject
    hunks: list[tuple[int, int]] = []
    for number in edit.lines:
        start = hunks.pop()[0] if hunks and number - hunks[-1][1] <= 2 else number
        hunks.append((start, number))
    change = Change(subject.id, subject.path, Label(subject.symbol.label).name, edit.kind, hunks)
    if edit.old and edit.kind == "signature":
        if edit.old.symbol.signature != subject.symbol.signature:
            change.was, change.signature = edit.old.symbol.signature, subject.symbol.signature
    elif edit.old and edit.old.id != subject.id:
        change.was = edit.old.id
    return change


def _reached(arrival: "Arrival") -> Reached:
    node = arrival.node
    chain = [
        (each.step.words, each.before.node.qualified_name)
        for each in arrival.chain()
        if each.before
    ]
    return Reached(
        node.qualified_name,
        node.path,
        node.start_line,
        node.kind,
        node.language,
        arrival.hops,
        chain,
    )
