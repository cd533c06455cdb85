"""The text backstop: lines that hold a name, and are not known to mean something else.

The word index names the files, so only those are read. Whatever the linker misses, in any
language or in none, is found here, and an answer says "none" only when the text agrees.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from codekeep.analysis.call_tree import called_as, with_constructors
from codekeep.host.deadline import check
from codekeep.languages.file_kinds import is_code, is_prose
from codekeep.model.facts import Symbol
from codekeep.model.vocabulary import Label, Trait
from codekeep.project.sources import SourceChanged, Sources
from codekeep.store.graph import FileRecord, Graph, Node
from codekeep.store.queries.files import files_with_ids
from codekeep.store.queries.site_lists import known_sites
from codekeep.store.word_index import holders
from codekeep.text.file_terms import ANY_FOREIGN, UNREAD, name_terms
from codekeep.text.occurrences import Occurrence, Setting, occurrences, settings
from codekeep.text.templates import is_evaluated, is_template

# What an answer reads unless it is asked for everything: a few milliseconds' worth.
QUICK_FILES = 150
_QUICK_BYTES = 8 << 20
_TEXT_BEFORE, _TEXT_BYTES = 40, 400

Place = tuple[str, int]  # a path and a line


class Mention(NamedTuple):
    setting: Setting
    is_test: bool
    path: str
    line: int
    text: str
    is_evaluated: bool = False  # by a template, so it may well be a reference


class Mentions(NamedTuple):
    found: list[Mention]  # code first, then templates, strings and configuration, then prose
    unread: int = 0  # files that hold the name too, and were not read


class Subject(NamedTuple):
    """What the mentions are sought of. It need not be in the graph."""

    name: str
    word: str  # as its uses spell it
    prefix: str = ""
    id: int = 0
    path: str = ""  # of a file whose symbols of that name are all the subject
    heirs: frozenset[int] = frozenset()  # types whose members of that name are the subject too

    @classmethod
    def of(cls, symbol: Node | Symbol) -> "Subject":
        name = word = called_as(symbol)
        is_member = symbol.prefix and symbol.label in (Label.Variable, Label.Method)
        if is_member and name.strip("$@=").isidentifier():
            # `$size`, `@size` and `size=` are used as `box->size` and `box.size = 1`.
            word = name.strip("$@=")
        return cls(name, word, symbol.prefix, symbol.id if isinstance(symbol, Node) else 0)


def holders_of(graph: Graph, name: str) -> list[int] | None:
    """The files that may hold a name. None for one with no word in it, such as `<<`."""
    terms = name_terms(name)
    unindexed = [[UNREAD]] if name.isascii() else [[UNREAD], [ANY_FOREIGN]]
    return holders(graph, terms, *unindexed) if terms else None


class NameInText:
    """One name, and the files that hold it."""

    def __init__(self, graph: Graph, sources: Sources, subject: Subject) -> None:
        self._graph = graph
        self._sources = sources
        self._subject = subject
        files = holders_of(graph, subject.word)
        self.is_searchable = files is not None
        self.files = files or []
        self.is_common = len(self.files) > QUICK_FILES

    def mentions(self, listed: Collection[Place], *, thorough: bool = False) -> Mentions:
        """`listed` are its known uses. A common name is only counted, unless `thorough`."""
        if not self.files or (self.is_common and not thorough):
            return Mentions([], len(self.files))
        accounts = _Accounts(self._graph, self._subject)
        word = self._subject.word.encode()
        found: list[Mention] = []
        unread = read_bytes = 0
        for file in sorted(files_with_ids(self._graph, self.files), key=lambda file: file.size):
            check()
            read_bytes += file.size
            text = self._text(file) if thorough or read_bytes <= _QUICK_BYTES else None
            if text is None:
                unread += 1
                continue
            lines = accounts.left(file.id, occurrences(text, word))
            if lines := [each for each in lines if (file.path, each.line) not in listed]:
                found += _mentions_in(file, text, lines)
        return Mentions(sorted(found), unread)

    def _text(self, file: FileRecord) -> bytes | None:
        try:
            return self._sources.text(file.path, file)
        except SourceChanged:
            return None


class _Accounts:
    """The definitions of a name, and the edges that surely lead to the subject's namesakes."""

    def __init__(self, graph: Graph, subject: Subject) -> None:
        self._defined: dict[int, list[Node]] = defaultdict(list)
        namesakes: list[int] = []
        for node in graph.named(subject.name):
            if node.id == subject.id:
                self._defined[node.file].append(node)
            elif _is_something_else(node, subject):
                self._defined[node.file].append(node)
                namesakes += with_constructors(graph, node)
        self._edges = Counter(known_sites(graph, set(namesakes))) if namesakes else {}

    def left(self, file: int, lines: list[Occurrence]) -> list[Occurrence]:
        """In `a.save(b.save())`, one edge leaves the other `save` unaccounted for."""
        numbers = [each.line for each in lines]
        known = {line: self._edges.get((file, line), 0) for line in numbers}
        for node in self._defined.get(file, ()):
            if line := _line_of_name(node, numbers):
                known[line] += 1
        return [each for each in lines if len(each.positions) > known[each.line]]


def _is_something_else(node: Node, subject: Subject) -> bool:
    """A data file's key or a test's title may well mean the subject, and its prototype is it."""
    if node.flags & Trait.TEST and node.flags & Trait.UNNAMED:
        return False
    if node.name != subject.name or not node.is_symbol or node.flags & Trait.OUTLINE:
        return False
    is_prototype = node.flags & Trait.DECLARATION and node.prefix == subject.prefix
    return not is_prototype and node.path != subject.path and node.parent not in subject.heirs


def _line_of_name(node: Node, numbers: list[int]) -> int:
    """A definition may begin with decorators. Its name is on the first of its lines that has it."""
    at = bisect_left(numbers, node.start_line)
    return numbers[at] if at < len(numbers) and numbers[at] <= node.end_line else 0


def _mentions_in(file: FileRecord, text: bytes, lines: list[Occurrence]) -> Iterator[Mention]:
    if is_code(file.language):
        kinds = list(settings(text, lines))
    else:
        kinds = [Setting.PROSE if is_prose(file.path) else Setting.TEXT] * len(lines)
    in_template = is_template(file.path)
    for (line, start, positions), kind in zip(lines, kinds, strict=True):
        # Of a long line, the part around the name.
        is_far = positions[0] - start > 3 * _TEXT_BEFORE
        first = positions[0] - _TEXT_BEFORE if is_far else start
        shown = text[first : first + _TEXT_BYTES].partition(b"\n")[0].decode(errors="ignore")
        is_read = in_template and any(is_evaluated(text, position) for position in positions)
        yield Mention(kind, bool(file.is_test), file.path, line, "…" * is_far + shown, is_read)
