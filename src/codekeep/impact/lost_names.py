"""The lines that still hold a name which the diff took away.

A name is lost with a symbol that is renamed or deleted. It is also lost when it leaves a line that
defines something which is no symbol to us, such as a key of an object or a method in a template.
"""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from codekeep.analysis.implicit import INHERITANCE
from codekeep.analysis.mentions import Mention, NameInText, Place, Subject, holders_of
from codekeep.host.deadline import check
from codekeep.impact.symbol_edits import Definition, FileChange, SymbolEdit, Version
from codekeep.languages.file_kinds import is_code, source_extension
from codekeep.model.facts import Symbol
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, Trait
from codekeep.project.sources import Sources
from codekeep.store.graph import Graph
from codekeep.store.queries.edges import arriving_at
from codekeep.store.queries.files import files_with_ids
from codekeep.text.occurrences import without_strings
from codekeep.text.stems import parts_of

_NAME = re.compile(rb"(?<!\w)[A-Za-z_]\w*")
_LONGEST_LINE = 500
# How many files are read for all the names of a diff, and for a caller who wants every line.
_USUAL_READS, _MOST_READS = 2000, 40_000
# A word of a deleted line that more files hold is a keyword, or a library's name.
_FILES_OF_A_DELETED_NAME = 60


class Leftovers(NamedTuple):
    found: list[Mention]  # code first
    unread: dict[str, int]  # for each name that is too common, how many files were not read

    def remarks(self) -> list[str]:
        names = [f"{name} ({files:,} files)" for name, files in self.unread.items()]
        listed = ", ".join(names[:5]) + f" and {len(names) - 5:,} more" * (len(names) > 5)
        advice = f"Too common for their mentions to be listed, so use search_code: {listed}."
        return [advice] if names else []


def leftovers(
    graph: Graph,
    sources: Sources,
    changes: list[FileChange],
    edits: list[SymbolEdit],
    listed: Collection[Place],
    thorough: bool,
) -> Leftovers:
    """The mentions of the lost names, but for the `listed` lines."""
    subjects = {subject.word: subject for subject in _lost_symbols(graph, edits)}
    for subject in _ChangedLines(graph, changes).lost_names():
        subjects.setdefault(subject.word, subject)
    found: dict[Place, Mention] = {}
    unread = {}
    reads = _MOST_READS if thorough else _USUAL_READS
    texts = {word: NameInText(graph, sources, subjects[word]) for word in sorted(subjects)}
    for word, text in sorted(texts.items(), key=lambda item: len(item[1].files)):
        reads -= len(text.files)
        if reads < 0 < len(text.files):
            unread[word] = len(text.files)
            continue
        mentions = text.mentions(listed, thorough=thorough)
        for mention in mentions.found:
            found.setdefault((mention.path, mention.line), mention)
        if mentions.unread:
            unread[word] = mentions.unread
    return Leftovers(sorted(found.values()), unread)


def _lost_symbols(graph: Graph, edits: list[SymbolEdit]) -> Iterator[Subject]:
    for edit in edits:
        if edit.kind in ("deleted", "renamed") and edit.old and edit.old.position:
            symbol = edit.old.symbol
            if not symbol.flags & (Trait.UNNAMED | Trait.CONSTRUCTOR):
                yield _with_kin(graph, edit.old) if edit.kind == "renamed" else Subject.of(symbol)


def _with_kin(graph: Graph, renamed: Definition) -> Subject:
    """Overloads and overrides are one name to a reader, who has the others to look at."""
    subject, holder = Subject.of(renamed.symbol), renamed.parent.symbol
    if _has_overloads(renamed):
        subject = subject._replace(path=renamed.path)
    if holder.label in TYPE_LABELS:
        types = [each.id for each in graph.named(holder.name) if each.path == renamed.path]
        subject = subject._replace(heirs=_heirs(graph, types))
    return subject


def _heirs(graph: Graph, types: list[int]) -> frozenset[int]:
    found: set[int] = set()
    while types:
        edges = arriving_at(graph, types, INHERITANCE).values()
        types = [*{heir.node for heirs in edges for heir in heirs} - found]
        found.update(types)
    return frozenset(found)


def _has_overloads(function: Definition) -> bool:
    own = function.symbol
    namesakes = (each for each in function.version.symbols if each.name == own.name)
    return own.label in CALLABLE_LABELS and sum(each.prefix == own.prefix for each in namesakes) > 1


class _Line(NamedTuple):
    """The code of a line that only one side of a change has."""

    number: int
    names: list[bytes]
    shape: bytes  # all but the names


class _ChangedLines:
    """Finds the lost names that were no symbols."""

    def __init__(self, graph: Graph, changes: list[FileChange]) -> None:
        self._graph = graph
        self._changes = changes

    def lost_names(self) -> Iterator[Subject]:
        """A field whose declaration was renamed stays a symbol through `this.size = 1`."""
        for change in self._changes:
            check()
            if change.old and change.new and _is_program(change.path, change.old):
                for name in map(bytes.decode, self._lost_from(change.old, change.new)):
                    yield Subject(name, name, path=change.path)

    def _lost_from(self, old: Version, new: Version) -> Iterator[bytes]:
        added = _lines_only_in(new.lines, old.lines)
        written = {name for line in added for name in line.names}
        successors = dict(_with_a_gap(added))
        holders = {n: old.symbols[at] for at, own in enumerate(old.own_lines) for n in own}
        for line in _lines_only_in(old.lines, new.lines):
            holder = holders.get(line.number)
            swaps = [(name, successors.get(key)) for key, name in _with_a_gap([line])]
            if renamed := [name for name, other in swaps if other and self._is_coined(other)]:
                yield from (name for name in renamed if not _is_local(name, holder, old, new))
            elif holder and holder.label in TYPE_LABELS:
                gone = set(line.names) - written - old.names_used[line.number]
                yield from filter(self._is_undefined_and_rare, gone)

    def _is_coined(self, name: bytes) -> bool:
        """A name that the project never had is being defined: `maxAge: 5` became `lifetime: 5`."""
        files = holders_of(self._graph, name.decode()) or []
        if name in self._old_names or len(files) > len(self._changes):
            return False
        changed = {change.path for change in self._changes}
        return all(file.path in changed for file in files_with_ids(self._graph, files))

    def _is_undefined_and_rare(self, name: bytes) -> bool:
        """In a deleted `private Size maxAge;`, only `maxAge` is."""
        word = name.decode()
        is_defined = any(node.name == word for node in self._graph.named(word))
        is_rare = len(holders_of(self._graph, word) or []) <= _FILES_OF_A_DELETED_NAME
        return is_rare and not is_defined and _is_compound(name)

    @cached_property
    def _old_names(self) -> set[bytes]:
        return {name for each in self._changes if each.old for name in _NAME.findall(each.old.text)}


def _is_program(path: str, version: Version) -> bool:
    return is_code(version.facts.language) if version.facts else bool(source_extension(path))


def swapped_names(old: list[bytes], new: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """For each line that differs in one name alone, that name before and after."""
    successors = dict(_with_a_gap(_lines_only_in(new, old)))
    for key, name in _with_a_gap(_lines_only_in(old, new)):
        if key in successors:
            yield name, successors[key]


def _lines_only_in(lines: list[bytes], other: list[bytes]) -> list[_Line]:
    shared = set(map(bytes.strip, other))
    codes = {
        number: without_strings(line).strip()
        for number, line in enumerate(lines)
        if len(line) < _LONGEST_LINE and line.strip() not in shared
    }
    return [_Line(at, _NAME.findall(code), _NAME.sub(b"", code)) for at, code in codes.items()]


def _with_a_gap(lines: list[_Line]) -> Iterator[tuple[tuple[bytes, ...], bytes]]:
    """Each line without each of its names in turn, and that name. A rename keeps the rest."""
    for _, names, shape in lines:
        for name in dict.fromkeys(names):
            yield (shape, *[b"" if each == name else each for each in names]), name


def _is_local(name: bytes, holder: Symbol | None, old: Version, new: Version) -> bool:
    """A function's own variable is used on another of its lines, and those were renamed too."""
    if holder is None or holder.label not in CALLABLE_LABELS:
        return False
    body = b" ".join(old.lines[holder.start_line : holder.end_line + 1])
    uses = _NAME.findall(body).count(name)
    return not _is_compound(name) or 1 < uses <= old.text.count(name) - new.text.count(name)


def _is_compound(name: bytes) -> bool:
    return len(parts_of(name)) > 1
