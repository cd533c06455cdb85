"""get_code_snippet: what a symbol's source says."""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from codekeep.analysis.call_tree import inbound
from codekeep.errors import CodekeepError, UsageError
from codekeep.model.vocabulary import Label
from codekeep.project.project import Project
from codekeep.project.sources import SourceChanged, Sources
from codekeep.store.graph import FileRecord, Graph, Node
from codekeep.store.references import candidates
from codekeep.tools.core.catalogue import Range, Short, Unlisted, tool
from codekeep.tools.core.paging import AnswerBudget
from codekeep.tools.core.rendering import ANSWER_CHARS, MAX_SOURCE_CHARS, Answer, counted, weight
from codekeep.tools.notes import ShownNote, anchored_notes, note_lines
from codekeep.tools.places import name_in
from codekeep.tools.symbol_rows import handlers_of

MAX_SYMBOLS = 20
CALLERS_SHOWN = 3
_HANDLERS_SHOWN = 3
_NAMESAKES_SHOWN = 5
LONGEST_LINE = 2000

_FILE_LINES = re.compile(r"(.+?)(?::(\d{1,9})-(\d{1,9}))?", re.DOTALL)
_USES = {
    "callers": ("caller", "callers"),
    "base_callers": ("through a base", "through a base"),
    "references": ("reference", "references"),
    "imports": ("import", "imports"),
    "possible_callers": ("possible caller", "possible callers"),
}


class Snippet(Struct, omit_defaults=True, gc=False):
    qualified_name: str
    label: str
    file_path: str
    start_line: int
    end_line: int
    source: str = ""
    rest: str = ""  # what to ask for, when the source was cut
    doubt: str = ""  # why some characters may not be the file's own
    callers: list[str] = []
    totals: dict[str, int] = {}

    def lines(self) -> Iterator[str]:
        name = name_in(self.file_path, self.qualified_name)
        yield f"{self.file_path}:{self.start_line}-{self.end_line} {name}".rstrip()
        yield self.source
        if self.doubt:
            yield f"[This file {self.doubt}. Do not write this text back to it.]"
        if self.rest:
            has_parts = self.label in ("File", "Class", "Interface", "Module")
            yield f"… cut. The rest: {self.rest}" + " (get_outline lists its parts)" * has_parts
        if uses := [counted(n, *_USES[kind]) for kind, n in self.totals.items() if n]:
            yield f"[{', '.join(uses)}]"


class Snippets(Answer):
    snippets: list[Snippet]
    errors: list[str]
    notes: list[ShownNote]

    def lines(self) -> Iterator[str]:
        blocks = ["\n".join(snippet.lines()) for snippet in self.snippets]
        yield "\n\n".join([*blocks, *self.errors])
        yield from note_lines(self.notes)


@tool(read_only=True, quick=True)
def get_code_snippet(
    project: Project,
    qualified_name: Annotated[
        str | list[str], "Symbol ids or their ends, or path:first-last, separated by spaces", Short
    ],
    max_chars: Annotated[
        int, "Room for source", Range(100, MAX_SOURCE_CHARS), Unlisted
    ] = ANSWER_CHARS,
) -> Snippets:
    """The current source of symbols, each with a count of its callers and its notes.

    `path:line` gives the symbol around that line, `path:first-last` those lines, and `path` the
    whole file. Source that does not fit is cut at a line, and the answer says what to ask for next.
    A route comes with its handler, and a function with the few fields that share its name.
    JSON names the first three callers.
    """
    graph = project.graph
    sources = Sources(project.root, graph)
    answer = Snippets([], [], [])
    for reference in _references(graph, qualified_name):
        try:
            answer.snippets += _locate(graph, sources, reference)
        except SourceChanged:
            raise
        except CodekeepError as error:
            answer.errors.append(str(error))
    if not answer.snippets:
        raise CodekeepError("\n".join(answer.errors))

    # Short ones go first, so that what they leave of their share goes to the long ones.
    room = max_chars
    by_length = sorted(answer.snippets, key=lambda each: each.end_line - each.start_line)
    for done, snippet in enumerate(by_length):
        _fill(snippet, sources, AnswerBudget(room // (len(by_length) - done)))
        room -= len(snippet.source)
    answer.notes = anchored_notes(project, [each.qualified_name for each in answer.snippets])
    return answer


def _references(graph: Graph, given: str | list[str]) -> list[str]:
    """The ids in an argument. Ids of routes, tests and some files hold spaces themselves."""
    words = given.split() if isinstance(given, str) else given
    if not 0 < len(words) <= 10 * MAX_SYMBOLS:
        raise UsageError(f"Give from 1 to {MAX_SYMBOLS} symbols.")
    references = []
    while words:
        count = min(len(words), 30) if isinstance(given, str) else 1
        while count > 1 and not _names_something(graph, " ".join(words[:count])):
            count -= 1
        references.append(" ".join(words[:count]).rstrip(",") or words[0])
        words = words[count:]
        if len(references) > MAX_SYMBOLS:
            raise UsageError(f"Give from 1 to {MAX_SYMBOLS} symbols.")
    return list(dict.fromkeys(references))


def _names_something(graph: Graph, text: str) -> bool:
    lines = _FILE_LINES.fullmatch(text)
    return bool((lines and _file_named(graph, lines[1])) or candidates(graph, text))


def _file_named(graph: Graph, path: str) -> FileRecord | None:
    """`./pkg/core.py` and `pkg\\core.py` are `pkg/core.py`."""
    return graph.file(path) or graph.file(path.replace("\\", "/").removeprefix("./"))


def _locate(graph: Graph, sources: Sources, reference: str) -> list[Snippet]:
    lines = None if reference.isidentifier() else _FILE_LINES.fullmatch(reference)
    file = _file_named(graph, lines[1]) if lines else None
    if not (lines and file):
        return [_of_node(graph, each) for each in _nodes_for(graph, reference)]
    if file.skipped:
        raise CodekeepError(f"{file.path} is left out of the index: {file.skipped}.")
    text = sources.text(file.path)
    length = text.count(b"\n") + (not text.endswith(b"\n"))
    first, last = max(int(lines[2] or 1), 1), min(int(lines[3] or length), length)
    if first > last:
        raise CodekeepError(f"{file.path} has {counted(length, 'line')}. Give a range inside it.")
    return [Snippet(file.path, "File", file.path, first, last)]


def _nodes_for(graph: Graph, reference: str) -> list[Node]:
    """A function comes with the few fields of its name, each of which takes only a line."""
    found = candidates(graph, reference)
    if 1 < len(found) <= _NAMESAKES_SHOWN and sum(map(_is_one_field, found)) == len(found) - 1:
        return found
    node = found[0] if len(found) == 1 else graph.symbol(reference)
    handlers = [each for each in handlers_of(graph, node) if each.is_symbol]
    return [node, *handlers[:_HANDLERS_SHOWN]]


def _is_one_field(node: Node) -> bool:
    return node.label == Label.Variable and node.start_line == node.end_line


def _of_node(graph: Graph, node: Node) -> Snippet:
    if node.is_folder:
        raise CodekeepError(f"{node.path} is a folder. get_outline lists what is in it.")
    snippet = Snippet(node.qualified_name, node.kind, node.path, node.start_line, node.end_line)
    for kind, _, sites in inbound(graph, node, 1) if node.is_symbol else ():
        if sites:
            links, snippet.totals[kind] = sites.page(0, CALLERS_SHOWN * (kind == "callers"))
            snippet.callers += [
                f"{link.path}:{link.line} {link.node.dotted_name * link.node.is_symbol}".rstrip()
                for link in links
            ]
    return snippet


def _fill(snippet: Snippet, sources: Sources, budget: AnswerBudget) -> None:
    path, first, last = snippet.file_path, snippet.start_line, snippet.end_line
    lines = sources.lines(path, first, min(last, first + budget.left))
    kept: list[str] = []
    for line in lines:
        if len(line) > max(LONGEST_LINE, budget.left):
            line = f"{line[:LONGEST_LINE]}… [{len(line) - LONGEST_LINE:,} more characters]"
        if not budget.take(weight(line)) and kept:
            snippet.rest = f"{path}:{first + len(kept)}-{last}"
            break
        kept.append(line)
    snippet.source = "\n".join(kept)
    if not snippet.source.isascii():
        snippet.doubt = sources.doubt(path)
