"""What became of each symbol between two versions of some files.

A line belongs to the innermost symbol around it, and a symbol has changed when its own lines
have. So a function that only moved within its file is unchanged, and so is the class around an
edited method.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import takewhile
from typing import Literal

from codekeep.host.deadline import check
from codekeep.impact.signatures import compared_formals
from codekeep.languages import registry
from codekeep.link.values import TUPLE
from codekeep.model.facts import Bind, FileFacts, Op, Symbol, last_name
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, EdgeType, Label, Trait

WORD = re.compile(rb"[\w$\x80-\xff]+")
# The share of its words that a symbol must keep to count as renamed or moved.
SAME_SYMBOL = 0.7
_MAX_CANDIDATES = 20
# `//go:embed logo.png` is an order to a tool, and no comment.
_COMMENT = re.compile(rb"\s*(?:#(?:\s|$|#)|//(?![a-z]+:\w)|/\*(?!.*\*/\s*\S)|\*(?:\s|/|$)|--\s)")
_DECORATOR = re.compile(rb"@[\w.]+")
_HOW_CALLED = Trait.STATIC | Trait.PROPERTY | Trait.CLASS_BOUND | Trait.EXPORTED | Trait.PRIVATE
_SERVICE_LABELS = (Label.Route, Label.Resource)
_NO_CONTRACT = (Label.Module, *_SERVICE_LABELS)

Kind = Literal["deleted", "renamed", "moved", "signature", "body", "added"]


@dataclass
class Version:
    text: bytes  # decoded and masked
    facts: FileFacts | None = None

    @cached_property
    def lines(self) -> list[bytes]:
        """By line number, so the first is empty."""
        return [b"", *self.text.split(b"\n")]

    @property
    def symbols(self) -> list[Symbol]:
        return self.facts.symbols if self.facts else []

    @cached_property
    def names_used(self) -> dict[int, set[bytes]]:
        """By line."""
        used = defaultdict(set)
        if facts := self.facts:
            for _, expression, _, line in facts.sites:
                used[line].add(last_name(expression, facts.expressions, facts.symbols).encode())
        return used

    @cached_property
    def followed(self) -> list[int]:
        """Positions in `symbols`. Of a document or a data file, only what services use."""
        is_code = self.facts and registry.language(self.facts.spec).family
        return [at for at, s in enumerate(self.symbols) if is_code or _is_service(s)]

    @cached_property
    def own_lines(self) -> list[list[int]]:
        """For each symbol, the lines that are in none of those inside it."""
        owners = [0] * len(self.lines)
        symbols = self.symbols
        spans = sorted(
            (symbols[at].start_line, -symbols[at].end_line, at) for at in self.followed if at
        )
        own: list[list[int]] = [[] for _ in self.symbols]
        for start, minus_end, at in spans:
            if not symbols[at].flags & Trait.IN_A_FUNCTION:
                owners[start : 1 - minus_end] = [at] * len(owners[start : 1 - minus_end])
        for number, (owner, line) in enumerate(zip(owners, self.lines, strict=True)):
            is_code = owner and self.symbols[owner].label not in TYPE_LABELS
            if own and line.strip() and (is_code or not _COMMENT.match(line)):
                own[owner].append(number)
        for start, _, at in spans:
            if start < len(owners) and owners[start] != at:
                own[at].insert(0, start)
        return own


@dataclass
class FileChange:
    path: str
    old: Version | None
    new: Version | None


@dataclass(eq=False)
class Definition:
    """A symbol in one version of a file. Position 0 is the file's top level."""

    path: str
    version: Version
    position: int

    @property
    def symbol(self) -> Symbol:
        return self.version.symbols[self.position]

    @property
    def dotted_name(self) -> str:
        symbol = self.symbol
        return symbol.prefix + symbol.name + symbol.suffix if self.position else ""

    @property
    def id(self) -> str:
        return f"{self.path}:{self.dotted_name}" if self.position else self.path

    @property
    def parent(self) -> "Definition":
        return Definition(self.path, self.version, self.symbol.parent)

    @property
    def numbers(self) -> list[int]:
        return self.version.own_lines[self.position]

    @property
    def results(self) -> int:
        """How many it has if they are several, as `return low, high` says with no head."""
        assert self.version.facts
        op, text, parts = self.version.facts.expressions[self.symbol.type]
        is_tuple = self.symbol.label in CALLABLE_LABELS and (op, text) == (Op.BUILTIN, TUPLE)
        return len(parts) if is_tuple else 0

    @cached_property
    def text(self) -> list[bytes]:
        return [self.version.lines[number].rstrip() for number in self.numbers]

    @cached_property
    def words(self) -> Counter[bytes]:
        """All but its name, with those of its members."""
        lines = self.version.lines[self.symbol.start_line : self.symbol.end_line + 1]
        words = Counter(WORD.findall(b"\n".join(lines)))
        del words[self.symbol.name.encode()]
        return words


@dataclass
class SymbolEdit:
    kind: Kind
    old: Definition | None
    new: Definition | None
    lines: list[int] = field(default_factory=list)  # that differ, on the new side

    @property
    def subject(self) -> Definition:
        definition = self.new or self.old
        assert definition
        return definition


def symbol_edits(changes: list[FileChange]) -> list[SymbolEdit]:
    edits: list[SymbolEdit] = []
    gone: list[Definition] = []
    come: list[Definition] = []
    for change in changes:
        check()
        old, new = _definitions(change.path, change.old), _definitions(change.path, change.new)
        if any(each.symbol.suffix for each in (*old.values(), *new.values())):
            # A suffix such as `#2` shifts when a namesake comes or goes.
            for before, after in list(_pairs(old, new, _same_text)):
                del old[before.dotted_name], new[after.dotted_name]
        for name in [name for name in old if name in new and _is_undeclared(old[name], new[name])]:
            del new[name]
        for name in [name for name in old if name in new]:
            edits += _compared(old.pop(name), new.pop(name))
        for before, after in list(_pairs(old, new, _same_name)):
            edits += _compared(old.pop(before.dotted_name), new.pop(after.dotted_name))
        gone += old.values()
        come += new.values()
    return edits + list(_departures_and_arrivals(gone, come))


def import_users(edit: SymbolEdit) -> list[Definition] | None:
    """For a change to a file's imports alone, the symbols that use the names. Otherwise None."""
    if not (edit.old and edit.new):
        return None
    lost, gained = _imported_only_in(edit.old, edit.new), _imported_only_in(edit.new, edit.old)
    if lost is None or gained is None:
        return None
    names = lost | gained
    users = _naming(names, edit.new)
    # What neither side names is imported for what it does as it loads.
    return users if users or _naming(names, edit.old) else None


def _naming(names: set[bytes], file: Definition) -> list[Definition]:
    return [
        each
        for each in _definitions(file.path, file.version).values()
        if each.position and not names.isdisjoint(WORD.findall(b" ".join(each.text)))
    ]


def _imported_only_in(one: Definition, other: Definition) -> set[bytes] | None:
    """The imported names on the lines that `other` lacks, or None if such a line is no import."""
    facts = one.version.facts
    assert facts
    imports = {line for kind, _, _, line in facts.sites if kind == EdgeType.IMPORTS}
    bound = {each.name.encode() for each in facts.bindings if each.kind == Bind.IMPORT}
    kept = set(other.text)
    names: set[bytes] = set()
    for number, line in zip(one.numbers, one.text, strict=True):
        if line not in kept and (words := set(WORD.findall(line)) - {b"import"}):
            if not _imports(words, bound, starts_import=number in imports):
                return None
            names |= words & bound
    return names


def _imports(words: set[bytes], bound: set[bytes], *, starts_import: bool) -> bool:
    """`from db import Pool`, or the line `Pool as P,` of a longer import."""
    return not words.isdisjoint(bound) and (starts_import or words <= bound | {b"as"})


def _definitions(path: str, version: Version | None) -> dict[str, Definition]:
    found = [Definition(path, version, at) for at in version.followed] if version else []
    return {each.dotted_name: each for each in found}


def _is_undeclared(old: Definition, new: Definition) -> bool:
    """A field has lost its declaration, and a compiler takes no `this.size = 1` for one."""
    facts = new.version.facts
    is_lost = new.symbol.flags & ~old.symbol.flags & Trait.IMPLIED
    return bool(is_lost and facts and registry.conventions(facts.language).checks_types)


def _same_name(each: Definition) -> object:
    return each.symbol.prefix, each.symbol.name


def _same_text(each: Definition) -> object:
    return (_same_name(each), *each.text) if each.symbol.label in CALLABLE_LABELS else each


def _pairs(
    old: dict[str, Definition], new: dict[str, Definition], key: Callable[[Definition], object]
) -> Iterator[tuple[Definition, Definition]]:
    waiting = defaultdict(list)
    for each in reversed(new.values()):
        waiting[key(each)].append(each)
    for each in old.values():
        if matches := waiting[key(each)]:
            yield each, matches.pop()


def _compared(old: Definition, new: Definition) -> list[SymbolEdit]:
    before, after = old.symbol, new.symbol
    is_type = after.label in TYPE_LABELS
    if old.text == new.text and not (is_type and _fields(old) != _fields(new)):
        return []
    edit = SymbolEdit("body", old, new, _differing_lines(old, new))
    is_reshaped = _shape(before) != _shape(after) or 0 != old.results != new.results != 0
    # `@dataclass` and `@AllArgsConstructor` make a constructor.
    is_reshaped |= is_type and not _decorators(old) <= _decorators(new)
    if is_reshaped and new.position and after.label not in _NO_CONTRACT:
        edit.kind = "signature"
    return [edit]


def _decorators(each: Definition) -> set[bytes]:
    first = each.symbol.start_line
    head = each.version.lines[first : first + each.symbol.head_lines + 1]
    return set(_DECORATOR.findall(b" ".join(head)))


def _fields(holder: Definition) -> list[str]:
    """Their order makes a constructor's parameters, and an enum's values."""
    symbols, last = holder.version.symbols, holder.symbol.end_line
    following = (symbols[at] for at in range(holder.position + 1, len(symbols)))
    members = takewhile(lambda symbol: symbol.start_line <= last, following)
    return [s.name for s in members if s.parent == holder.position and s.label == Label.Variable]


def _shape(symbol: Symbol) -> object:
    """What its users depend on. The signature shows defaults, but only the first of a long list."""
    shown = "".join(symbol.signature.split()).replace(",)", ")")
    if symbol.label == Label.Variable:
        # Its value is its body. One that is only assigned declares nothing.
        declared = "" if symbol.flags & Trait.IMPLIED else shown.replace("=>", "").partition("=")[0]
        shown = declared.rstrip(",;")
    formals = compared_formals(symbol)
    return shown, formals, symbol.flags & _HOW_CALLED


def _differing_lines(old: Definition, new: Definition) -> list[int]:
    spare = Counter(old.text)
    numbers = []
    for number, line in zip(new.numbers, new.text, strict=True):
        spare[line] -= 1
        if spare[line] < 0:
            numbers.append(number)
    # Lines were only removed or reordered.
    pairs = zip(new.numbers, new.text, old.text, strict=False)
    return (
        numbers or [number for number, one, other in pairs if one != other][:1] or new.numbers[-1:]
    )


class _Newcomers:
    """The definitions that are new in a diff, each of which may be what an old one became."""

    def __init__(self, come: list[Definition]) -> None:
        self.taken: set[Definition] = set()
        self._by_place: dict[tuple[str, int], list[Definition]] = defaultdict(list)
        self._by_name: dict[tuple[str, int], list[Definition]] = defaultdict(list)
        self._members: dict[tuple[str, str], Definition] = {}
        for each in sorted(come, key=_first_line):
            if each.position:
                self._by_place[each.parent.id, each.symbol.label].append(each)
                self._by_name[each.symbol.name, each.symbol.label].append(each)
                self._members[each.parent.id, each.symbol.name] = each

    def successor(self, old: Definition, holder: str) -> Definition | None:
        """A rename keeps the place and most words. A move keeps the name and most words.

        `holder` is today's id of what it was written in.
        """
        symbol = old.symbol
        # A member follows a class that was renamed or moved, however it changed.
        if (member := self._members.get((holder, symbol.name))) and member not in self.taken:
            return member
        place = self._by_place[holder, symbol.label]
        at = bisect_left(place, symbol.start_line, key=_first_line)
        near = place[max(at - _MAX_CANDIDATES, 0) : at + _MAX_CANDIDATES]
        near += self._by_name[symbol.name, symbol.label][:_MAX_CANDIDATES]
        free = (each for each in near if each not in self.taken)
        best = max(free, key=partial(_likeness, old), default=None)
        return best if best and _likeness(old, best) >= SAME_SYMBOL else None


def _departures_and_arrivals(
    gone: list[Definition], come: list[Definition]
) -> Iterator[SymbolEdit]:
    newcomers = _Newcomers(come)
    became: dict[str, Definition] = {}
    for old in gone:
        check()
        new = newcomers.successor(old, became.get(old.parent.id, old.parent).id)
        if new is None:
            yield SymbolEdit("deleted", old, None)
            continue
        became[old.id] = new
        newcomers.taken.add(new)
        kind: Kind = "moved" if new.symbol.name == old.symbol.name else "renamed"
        yield SymbolEdit(kind, old, new, _differing_lines(old, new) if old.text != new.text else [])
    yield from (
        SymbolEdit("added", None, new, new.numbers) for new in come if new not in newcomers.taken
    )


def _first_line(each: Definition) -> int:
    return each.symbol.start_line


def _gap(one: Definition, other: Definition) -> int:
    return abs(one.symbol.start_line - other.symbol.start_line)


def _likeness(old: Definition, new: Definition) -> float:
    total = old.words.total() + new.words.total()
    shared = 2 * (old.words & new.words).total() / total if total else _gap(old, new) == 0
    return shared + (old.symbol.name == new.symbol.name) / 4 - _gap(old, new) / 1e9


def _is_service(symbol: Symbol) -> bool:
    return symbol.label in _SERVICE_LABELS or bool(symbol.flags & Trait.STORED)
