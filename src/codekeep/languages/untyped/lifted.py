"""Code that was taken out of a page, template or notebook, with the lines that it came from."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from codekeep.extract.matches import matcher
from codekeep.extract.spec import Syntax
from codekeep.languages.queries import query_text
from codekeep.model.facts import FileFacts


class Piece(NamedTuple):
    line: int  # where it starts in its file, counted from 1
    code: bytes


class Lifted(NamedTuple):
    language: str  # of the code
    code: bytes
    lines: list[int]  # the file's line for each line of the code. Empty if they are the same.
    # Changes how that language is read, for what its code means only in this host.
    adapt: Callable[[Syntax], Syntax] | None = None


def joined(
    language: str, pieces: Iterable[Piece], adapt: Callable[[Syntax], Syntax] | None = None
) -> Lifted:
    """Each piece starts a line of the code. They may come in any order."""
    code: list[bytes] = []
    lines: list[int] = []
    for first, text in pieces:
        code.append(text)
        lines += range(first, first + text.count(b"\n") + 1)
    return Lifted(language, b"\n".join(code), lines, adapt)


def host_matches(grammar: str, source: bytes) -> Iterator[dict[str, list[Node]]]:
    """The captures of a grammar's query in queries/host/."""
    host = matcher(grammar, query_text("untyped", (f"queries/host/{grammar}.scm",)))
    for _, captures in QueryCursor(host.query).matches(host.parser.parse(source).root_node):
        yield captures


def restore_lines(facts: FileFacts, lines: list[int]) -> None:
    """Move facts about unwrapped code to the lines of the file that holds it."""

    def true(line: int) -> int:
        return line and lines[min(line, len(lines)) - 1]

    for symbol in facts.symbols[1:]:
        symbol.start_line = true(symbol.start_line)
        symbol.end_line = max(symbol.start_line, true(symbol.end_line))
    facts.sites = [(kind, target, scope, true(line)) for kind, target, scope, line in facts.sites]
    for mark in facts.marks:
        mark.line = true(mark.line)
    for region in facts.regions:
        region.first_line, region.last_line = true(region.first_line), true(region.last_line)
    for demand in facts.demands.sites if facts.demands else ():
        demand.line = true(demand.line)
    for taken in facts.demands.taken if facts.demands else ():
        taken.line, taken.uses = true(taken.line), [*map(true, taken.uses)]
    facts.broken_line = true(facts.broken_line)
