"""find_references: every line that an edit of a symbol may have to follow."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import Annotated

from msgspec import Struct

from codekeep.analysis.call_tree import inbound
from codekeep.analysis.mentions import Mention, NameInText, Subject
from codekeep.model.vocabulary import CONFIDENCE, EdgeType, Resolution, Trait
from codekeep.project.project import Project
from codekeep.project.sources import Sources
from codekeep.store.graph import Graph, Node
from codekeep.store.queries.site_lists import CallSite
from codekeep.tools.core.catalogue import Range, Short, Unlisted, tool
from codekeep.tools.core.paging import AnswerBudget, Offset, more, offset_after
from codekeep.tools.core.rendering import ROWS, Answer, counted, one_line, weight
from codekeep.tools.digests import SURE
from codekeep.tools.mention_rows import CHECKED, MentionRow
from codekeep.tools.symbol_rows import SymbolRow

UNCUT = 10_000_000
_WIDTH = 120
_KINDS = {
    "USAGE": "read",
    "WRITES": "write",
    "READS_TABLE": "read",
    "WRITES_TABLE": "write",
    "USES_TYPE": "type",
    "INHERITS": "type",
    "IMPLEMENTS": "type",
    "IMPORTS": "import",
    "OVERRIDES": "override",
}
_KIND_OF = {edge.value: _KINDS.get(edge.name, "call") for edge in EdgeType}
_DOUBTS = {"base_callers": "through a base", "possible_callers": "possible"}


class Reference(Struct, omit_defaults=True, gc=False):
    file_path: str
    line: int
    kind: str  # call, read, write, type, import, override or declaration
    qualified_name: str  # of the symbol or file that holds it
    doubt: str = ""  # likely, through a base, or possible
    text: str = ""


_Row = Reference | MentionRow


class References(Answer):
    symbol: SymbolRow
    totals: dict[str, int]
    references: list[Reference]
    mentions: list[MentionRow]
    next_offset: int | None = None
    note: str = ""

    def lines(self) -> Iterator[str]:
        symbol, totals = self.symbol, self.totals
        counts = ", ".join(counted(count, noun[:-1]) for noun, count in totals.items())
        yield f"{symbol.heading()}: {counts}; {self.note or CHECKED}."
        yield from _by_file(self.references)
        if self.mentions:
            yield "Mentions (the name in text, not resolved), code first:"
            yield from _by_file(self.mentions)
        yield from more(self.next_offset, sum(totals.values()))


@tool(read_only=True, about=itemgetter("symbol"))
def find_references(
    project: Project,
    symbol: Annotated[str, "Symbol id, or any unambiguous end of one", Short],
    offset: Offset = 0,
    limit: Annotated[int | None, "Lines to show", Range(1, UNCUT), Unlisted] = None,
) -> References:
    """Every use of a symbol, by file, then other lines with its name. Use it before an edit.

    A reference is a call, read, write, type, import, override or declaration. One that is not sure
    says `likely`, `through a base` or `possible`. A mention is a line that holds the name and is
    not known to mean something else, in any text file. See [search.md](search.md).
    """
    graph = project.graph
    node = graph.symbol(symbol)
    sources = Sources(project.root, graph)
    references = _references(graph, node)
    text = NameInText(graph, sources, Subject.of(node))
    mentions = text.mentions({(each.file_path, each.line) for each in references}, thorough=True)
    references += [_in_template(each) for each in mentions.found if each.is_evaluated]
    others = [each for each in mentions.found if not each.is_evaluated]
    totals = {"references": len(references), "mentions": len(others)}
    answer = References(SymbolRow.of(node), totals, [], [])
    if not text.is_searchable:
        answer.note = "the name has no word, so use search_code to check the text"
    elif mentions.unread:
        answer.note = f"{counted(mentions.unread, 'file')} changed meanwhile, so call again"

    found: list[Reference | Mention] = [*references, *others]
    rows = (_row(each, sources) for each in found[offset:][:limit])
    budget = AnswerBudget.for_rows(limit or ROWS)
    budget.take(300)
    page = [row for _, row in budget.fit(pairwise(chain([None], rows)), _weight) if row]
    answer.references = [row for row in page if isinstance(row, Reference)]
    answer.mentions = [row for row in page if isinstance(row, MentionRow)]
    answer.next_offset = offset_after(offset, len(page), sum(totals.values()))
    return answer


def _references(graph: Graph, node: Node) -> list[Reference]:
    """Product code first, then by path and line. A line has each kind once, at its surest."""
    found: dict[tuple[int, str, int, str], Reference] = {}
    for level in inbound(graph, node, 1):
        for site in level.sites.page(0, UNCUT)[0] if level.sites else ():
            kind, holder = _KIND_OF[site.type], site.node
            doubt = _DOUBTS.get(level.kind) or _doubt(site)
            reference = Reference(site.path, site.line, kind, holder.qualified_name, doubt)
            found.setdefault((holder.in_test_file, site.path, site.line, kind), reference)
    for each in graph.named(node.name):
        if _declares(each, node):
            reference = Reference(each.path, each.start_line, "declaration", each.qualified_name)
            found[each.in_test_file, each.path, each.start_line, reference.kind] = reference
    return [found[key] for key in sorted(found)]


def _declares(prototype: Node, function: Node) -> bool:
    """`int open(const char *path);`, in a header or above the body."""
    if not prototype.flags & Trait.DECLARATION or function.flags & Trait.DECLARATION:
        return False
    if prototype.dotted_name.partition("#")[0] != function.dotted_name.partition("#")[0]:
        return False
    is_shared = prototype.flags & Trait.HEADER and not function.flags & Trait.FILE_LOCAL
    return prototype.label == function.label and bool(is_shared or prototype.file == function.file)


def _in_template(mention: Mention) -> Reference:
    """`{{ cart.total }}` reads whichever `total` the template is given."""
    return Reference(mention.path, mention.line, "read", mention.path, "possible")


def _doubt(site: CallSite) -> str:
    return "likely" if site.resolution and CONFIDENCE[Resolution(site.resolution)] < SURE else ""


def _row(found: Reference | Mention, sources: Sources) -> _Row:
    if isinstance(found, Mention):
        return MentionRow.of(found, _WIDTH)
    found.text = one_line(sources.line(found.file_path, found.line), _WIDTH)
    return found


def _weight(last_and_row: tuple[_Row | None, _Row | None]) -> int:
    """A path is said once for the rows that share it."""
    last, row = last_and_row
    assert row
    is_new = not last or last.file_path != row.file_path
    return weight(_describe(row)) + weight(row.file_path) * is_new


def _by_file(rows: Sequence[_Row]) -> Iterator[str]:
    for path, in_file in groupby(rows, lambda row: row.file_path):
        yield path
        yield from map(_describe, in_file)


def _describe(row: _Row) -> str:
    doubt = f" ({row.doubt})" if isinstance(row, Reference) and row.doubt else ""
    return f" {row.line} {row.kind}{doubt} | {row.text}"
