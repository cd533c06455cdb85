"""search_code: text in any file."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Annotated

from msgspec import Struct

from codekeep.errors import UsageError
from codekeep.model.vocabulary import Trait
from codekeep.project.project import Project
from codekeep.project.text_scan import matching_files, read_searchable
from codekeep.store.graph import FileRecord, Graph, Node
from codekeep.text.line_patterns import LinePattern
from codekeep.tools.core.catalogue import Explained, Range, Short, Unlisted, tool
from codekeep.tools.core.filters import FilePattern, files_matching
from codekeep.tools.core.paging import AnswerBudget, Offset, offset_after
from codekeep.tools.core.rendering import LINE_CHARS, ROWS, Answer, counted, one_line, weight
from codekeep.tools.places import Row, RowWriter, name_in, written

# Files are always counted in full. Lines are counted this far past the page.
COUNTED_LINES = 5000
_SEEN_AT_A_GLANCE = 5


class _Match(Struct, gc=False):
    file: FileRecord
    is_indexed: bool  # the index's line numbers hold for the text that was read
    number: int
    line: bytes
    column: int


class Hit(Struct, gc=False):
    file_path: str
    line: int
    text: str
    qualified_name: str  # the enclosing symbol, or the file

    def row(self) -> Row:
        name = name_in(self.file_path, self.qualified_name)
        return Row(self.file_path, self.line, name, f" | {self.text}")


class Hits(Answer):
    total: int
    files: int
    hits: list[Hit]
    total_is_lower_bound: bool = False
    next_offset: int | None = None
    note: str = ""

    def lines(self) -> Iterator[str]:
        if not 0 < self.total == len(self.hits) <= _SEEN_AT_A_GLANCE:
            total = "Over " * self.total_is_lower_bound + counted(self.total, "line")
            yield f"{total} in {counted(self.files, 'file')}. {self.note}".rstrip()
        yield from written(map(Hit.row, self.hits))
        if self.next_offset:
            yield f"More: offset={self.next_offset}, or narrow with file_pattern."


@tool(read_only=True)
def search_code(
    project: Project,
    pattern: Annotated[str, Short, Explained("The text to find, or with `regex` an expression")],
    regex: Annotated[bool, Explained("Read the pattern as a regular expression")] = False,
    ignore_case: Annotated[bool, Explained("Let upper and lower case match")] = False,
    file_pattern: FilePattern = "",
    offset: Offset = 0,
    limit: Annotated[int, "Lines to show", Range(1, 10_000), Unlisted] = ROWS,
) -> Hits:
    """Search every text file for a string or a regex. Lines are grouped by enclosing symbol.

    A match lies within one line, and the regex syntax is RE2's. Files that define a symbol of that
    name come first, then other code, tests, and the rest. Secret files are never searched, and
    credentials are masked before matching.
    """
    if not pattern:
        raise UsageError("The pattern is empty. Give the text to find.")
    graph = project.graph
    matcher = LinePattern(pattern, regex=regex, ignore_case=ignore_case)
    chosen = files_matching(graph, file_pattern) if file_pattern else None
    files = matching_files(project.root, graph, matcher, chosen)
    defining = {node.file for node in graph.named(pattern)}
    files.sort(key=lambda file: (file.id not in defining, _is_prose(file.language), file.is_test))

    enough = offset + limit + COUNTED_LINES
    matches = islice(_matches(project, files, matcher), enough + 1)
    skipped = sum(1 for _ in islice(matches, offset))
    page = list(islice(matches, limit))
    seen = skipped + len(page) + sum(1 for _ in matches)
    hits = _fitting(_hits(graph, page), AnswerBudget.for_rows(limit))
    total = min(seen, enough)
    note = "" if files else _advice(pattern, regex, ignore_case)
    return Hits(
        total, len(files), hits, seen > enough, offset_after(offset, len(hits), total), note
    )


def _matches(project: Project, files: list[FileRecord], matcher: LinePattern) -> Iterator[_Match]:
    for file in files:
        text, is_indexed = read_searchable(project.root, file.path, file.hash, file.plain)
        for number, line, column in matcher.lines(text):
            yield _Match(file, is_indexed, number, line, column)


def _hits(graph: Graph, matches: list[_Match]) -> Iterator[Hit]:
    for (file, is_indexed), in_file in groupby(matches, lambda each: (each.file, each.is_indexed)):
        symbols = _innermost_first(graph, file.id) if is_indexed else []
        for match in in_file:
            around = next((s for s in symbols if s.start_line <= match.number <= s.end_line), None)
            id = around.qualified_name if around else file.path
            yield Hit(file.path, match.number, _excerpt(match.line, match.column), id)


def _fitting(hits: Iterator[Hit], budget: AnswerBudget) -> list[Hit]:
    rows = RowWriter()
    # Line numbers take more tokens than their length suggests.
    return budget.fit(hits, lambda hit: weight(rows.write(hit.row())) + 4)


def _is_prose(language: str | None) -> bool:
    return language in (None, "markdown", "rst", "po", "json")


def _innermost_first(graph: Graph, file: int) -> list[Node]:
    return [node for node in graph.symbols_in(file)[::-1] if not node.flags & Trait.IN_A_FUNCTION]


def _excerpt(line: bytes, column: int) -> str:
    """The line, or the part of a long one that holds the match."""
    start = max(column - 40, 0) if column > LINE_CHARS - 40 else 0
    return "…" * (start > 0) + one_line(line[start : start + 1000].decode(errors="ignore"))


def _advice(pattern: str, regex: bool, ignore_case: bool) -> str:
    options = ["regex=true"] if not regex and set(pattern) & set("|*\\^$[") else []
    options += [] if ignore_case else ["ignore_case=true"]
    advice = f"Try {' or '.join(options)}. " if options else ""
    return f"{advice}Ignored, binary and secret files are not searched."
