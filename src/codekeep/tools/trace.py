"""trace_call_path: who calls a symbol, and what it calls."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Any, Literal

from msgspec import field

from codekeep.analysis.call_tree import Level, inbound, namesakes, outbound, unresolved_callees
from codekeep.analysis.mentions import NameInText, Subject
from codekeep.analysis.written_tables import written_tables
from codekeep.model.vocabulary import CALLABLE_LABELS, Label
from codekeep.project.project import Project
from codekeep.project.sources import Sources
from codekeep.store.graph import Graph, Node
from codekeep.tools.call_pages import Pager
from codekeep.tools.call_rows import Group
from codekeep.tools.callee_tree import callee_lines
from codekeep.tools.core.catalogue import Explained, Range, Short, Unlisted, tool
from codekeep.tools.core.paging import AnswerBudget, Offset
from codekeep.tools.core.rendering import ROWS, Answer, weight
from codekeep.tools.mention_rows import CHECKED, MentionSummary
from codekeep.tools.places import Row, name_in, written
from codekeep.tools.symbol_rows import SymbolRow
from codekeep.tools.table_rows import TableRow, table_lines

UNRESOLVED_SHOWN = 15
# Of a name with more definitions, only the likeliest is a possible callee.
_MOST_NAMESAKES = 5
_MOST_POSSIBLE = 30
_DEEP = 3  # a shallower tree shows its tables itself
_ROOM_FOR_HEADINGS = 600
_EVERY_SITE = 1_000_000
_CALLABLE = {label.name for label in CALLABLE_LABELS}


class Trace(Answer):
    symbol: SymbolRow
    groups: list[Group]
    next_offset: dict[str, int]
    unresolved: list[str]
    guesses: dict[str, str]  # the likeliest target of some of the unresolved names
    possible_callees: list[SymbolRow]  # the definitions of those names, where they are few
    mentions: MentionSummary | None = None  # on the first inbound page, if the name has a word
    tables: list[TableRow] = field(default_factory=list)  # on a deep outbound trace's first page

    def lines(self) -> Iterator[str]:
        yield self.symbol.heading()
        callers = list(self._inbound_lines())
        yield from callers
        callees = [group for group in self.groups if group.kind == "callees"]
        if callees and (callees[0].total or self._is_called or not callers):
            yield from callee_lines("" if callers else self.symbol.file_path, callees)
        yield from table_lines(self.tables)
        yield from self._unresolved_lines()
        for direction, offset in self.next_offset.items():
            what = "With their text" if self._names_every_site(direction) else "More"
            yield f"{what}: direction={direction} offset={offset}"

    def _unresolved_lines(self) -> Iterator[str]:
        if self.possible_callees:
            yield "Possible callees (same name, target not resolved):"
            yield from written(map(_place, self.possible_callees))
        listed = {each.name for each in self.possible_callees}
        if names := [name for name in self.unresolved if name not in listed]:
            rest = f" and {len(names) - UNRESOLVED_SHOWN} more" * (len(names) > UNRESOLVED_SHOWN)
            yield f"Also calls, unresolved: {', '.join(names[:UNRESOLVED_SHOWN])}{rest}"

    def _names_every_site(self, direction: str) -> bool:
        own = [g for g in self.groups if (g.kind == "callees") == (direction == "outbound")]
        return all(
            group.rest or group.is_folded or len(group.calls) == group.total for group in own
        )

    @property
    def _is_called(self) -> bool:
        return self.symbol.label != "Variable"

    def _inbound_lines(self) -> Iterator[str]:
        """The word "none" is kept for a name that the text does not have either."""
        groups = [group for group in self.groups if group.kind != "callees"]
        found = [group for group in groups if group.total != 0]
        if groups and not found and self.mentions and self.mentions.is_none:
            yield f"{'Callers' if self._is_called else 'Uses'}: none, and no mention: {CHECKED}."
            return
        if groups and groups[0].total == 0:
            yield from self._without_direct_callers(found)
        else:
            yield from chain.from_iterable(group.lines() for group in found)
        if self.mentions:
            yield from self.mentions.lines()

    def _without_direct_callers(self, found: list[Group]) -> Iterator[str]:
        if not found or self.symbol.label in _CALLABLE:
            yield "Direct, resolved callers: 0" if self._is_called else "Resolved uses: 0"
        titles = {"references": "Uses"}
        if not self._is_called:
            titles["base_callers"] = "Uses through a base or interface"
        for group in found:
            yield from group.lines(titles.get(group.kind, "") if group.depth == 1 else "")


def _only_direct_callers(arguments: dict[str, Any]) -> str:
    is_direct = arguments.get("direction") == "inbound" and arguments.get("depth") == 1
    return str(arguments["function_name"]) if is_direct else ""


@tool(read_only=True, quick=True, about=_only_direct_callers)
def trace_call_path(
    project: Project,
    function_name: Annotated[str, "Symbol id, or any unambiguous end of one", Short],
    direction: Annotated[
        Literal["inbound", "outbound", "both"], Explained("Callers, callees, or both")
    ] = "both",
    depth: Annotated[int, Range(1, 10), Explained("Levels of calls to follow")] = 2,
    offset: Offset = 0,
    limit: Annotated[int | None, "Sites in each direction", Range(1, 10_000), Unlisted] = None,
) -> Trace:
    """Who calls or refers to a symbol (inbound), and a tree of what it calls (outbound), with each
    call's line. Follows overrides, routes and queues.

    Sure callers come first, then calls made through a base or an interface, then references that
    are not calls, such as callbacks, subclasses and uses of a type. Possible callers follow: calls
    of that name whose target could not be resolved. Beside those, imports are only counted, unless
    a `limit` is given. A class includes its constructors, and a function's callees include those of
    its closures. Deeper levels follow sure calls only, and list possible callers of the names that
    have up to 30. An edge below 0.9 confidence is marked `likely`. Callers that do not fit are
    listed in short, without their text, if a group has up to 600 sites or 50 possible callers.
    There `?` stands for `likely`. An inbound trace ends with the [mentions](search.md#mentions) of
    the name.

    The tree has each callee once, under the first of its nearest callers. A row gives where it is
    defined, and after `at` the caller's lines that call it. JSON has every site, with its text.
    Possible callees follow: the definitions of each unresolved name that has up to five, or else
    the likeliest. From a `depth` of 3, the [tables](tables.md) that it writes are listed apart.
    """
    graph = project.graph
    node = graph.symbol(function_name)
    sources = Sources(project.root, graph)
    trace = Trace(SymbolRow.of(node), [], {}, [], {}, [])
    room = AnswerBudget.for_rows(limit or ROWS).left - _ROOM_FOR_HEADINGS
    if direction != "inbound":
        share = room // 2 if direction == "both" else room
        budget = AnswerBudget(share)
        _add_unresolved(trace, graph, node, budget, with_namesakes=not offset)
        if depth >= _DEEP and not offset:
            trace.tables = [TableRow.of(each, node) for each in written_tables(graph, node, depth)]
            budget.take(sum(map(weight, table_lines(trace.tables))))
        pager = Pager(graph, sources, node, list(outbound(graph, node, depth)))
        trace.groups, rest = pager.callees(offset, limit, budget)
        trace.next_offset |= {"outbound": rest} if rest else {}
        room -= share - max(budget.left, 0)
    if direction != "outbound":
        levels = list(inbound(graph, node, depth))
        if not offset and (mentions := _mentions(graph, sources, node, levels)):
            trace.mentions = mentions
            room -= min(sum(map(weight, mentions.lines())), room // 2)
        levels.sort(key=lambda level: level.kind == "imports")
        folded = [] if limit else _folded_imports(graph, sources, node, levels)
        pager = Pager(graph, sources, node, levels[: len(levels) - len(folded)])
        groups, rest = pager.callers(offset, limit, room)
        trace.groups[:0] = groups + folded
        trace.next_offset |= {"inbound": rest} if rest else {}
    return trace


def _add_unresolved(
    trace: Trace, graph: Graph, node: Node, budget: AnswerBudget, with_namesakes: bool
) -> None:
    unresolved = unresolved_callees(graph, node)
    trace.unresolved = list(unresolved)
    for name, guess in islice(unresolved.items(), _MOST_POSSIBLE):
        likeliest = [graph.node(guess)] if guess else []
        if guess:
            trace.guesses[name] = likeliest[0].qualified_name
        found = namesakes(graph, node, name) if with_namesakes else []
        nodes = dict.fromkeys(likeliest + (found if len(found) <= _MOST_NAMESAKES else []))
        if with_namesakes and len(trace.possible_callees) + len(nodes) <= _MOST_POSSIBLE:
            trace.possible_callees += map(SymbolRow.of, nodes)
    trace.possible_callees.sort(key=_place)
    budget.take(sum(map(weight, written(map(_place, trace.possible_callees)))))


def _place(symbol: SymbolRow) -> Row:
    name = name_in(symbol.file_path, symbol.qualified_name)
    return Row(symbol.file_path, symbol.start_line, name)


def _folded_imports(graph: Graph, sources: Sources, node: Node, levels: list[Level]) -> list[Group]:
    """The last level, if it is the imports. They are the answer for a module, or when alone."""
    *uses, last = levels
    if last.kind != "imports" or not node.is_symbol or node.label == Label.Module:
        return []
    if not any(level.sites and level.sites.far_ends(1) for level in uses):
        return []
    groups, _ = Pager(graph, sources, node, [last]).callers(0, ROWS, AnswerBudget().left)
    for group in groups:
        group.is_folded = True
    return groups


def _mentions(
    graph: Graph, sources: Sources, node: Node, levels: list[Level]
) -> MentionSummary | None:
    text = NameInText(graph, sources, Subject.of(node))
    if node.is_folder or not text.is_searchable:
        return None
    direct = [each.sites for each in levels if each.sites and each.depth == 1]
    pages = [] if text.is_common else [sites.page(0, _EVERY_SITE)[0] for sites in direct]
    listed = {(site.path, site.line) for page in pages for site in page}
    return MentionSummary.of(text.mentions(listed))
