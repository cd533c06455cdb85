"""Follows a file's `#if` branches, with the macros that the file itself defines above each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from codekeep.languages.c.conditions import MOST_TOKENS, traits_under
from codekeep.languages.c.default_build import FALLBACK, OWN, guessed_value

NOISE = re.compile(r"/\*.*?\*/|//[^\n]*|\\\n", re.S)
_NAME = re.compile(
    r"'.'|\bdefined(?:\s*+\(\s*+(?P<tested>\w++)\s*+\)|\s++(?P<bare>\w++))"
    r"|\b(?P<read>[A-Za-z_]\w*+)(?:\([^()]*+\))?"
)
_UNLESS_DEFINED = re.compile(r"!\s*+defined\b[\s(]*+(\w++)[\s)]*+(?:/|$)")
_ZERO = re.compile(r"0(?: &&[^|?]*)?")
_EXPANSIONS = 40
_LONGEST = 4 * MOST_TOKENS
# Of the conditions around a line, and of the branches before an `#elif`, the last so many count.
_REMEMBERED = 16
# Spans are found by line, in buckets of two to this power.
_BUCKET = 6


class Conditions(NamedTuple):
    """What must hold for some code to be built. The file's own macros are expanded in it."""

    terms: tuple[str, ...] = ()
    traits: int = 0  # as far as that can be guessed without other files

    def within(self, *terms: str) -> "Conditions":
        kept = (*self.terms, *terms)[-_REMEMBERED:]
        traits = traits_under([guessed_value(term) for term in kept])
        return Conditions(kept, traits)


_ALWAYS = Conditions()


@dataclass(slots=True)
class _Branch:
    """The open branch of a condition."""

    line: int
    conditions: Conditions
    refusals: tuple[str, ...]  # what holds in the branches after it
    brackets: int = 0  # how many its code has left open
    is_dropped: bool = False
    is_never: bool = False
    wanting: str = ""  # the name of its `#ifndef`


class _Span(NamedTuple):
    """The lines of a closed branch."""

    first_line: int
    last_line: int
    conditions: Conditions
    wanting: str


class Branches:
    def __init__(self, all_macros: Callable[[], set[str]]) -> None:
        self.open: list[_Branch] = []
        self.dropped = 0  # how many of the open ones are not to be parsed
        self.spans: dict[int, list[_Span]] = {}  # by bucket, inner ones first
        self._bodies: dict[str, str | None] = {}  # None after an `#undef`
        self._all_macros = all_macros
        self._expansions = 0  # that the text in hand may still take

    @cached_property
    def _own_macros(self) -> set[str]:
        return self._all_macros()

    @property
    def conditions(self) -> Conditions:
        return self.open[-1].conditions if self.open else _ALWAYS

    @property
    def is_never(self) -> bool:
        return bool(self.dropped) and self.open[-1].is_never

    def kept(self, code: bytes) -> bytes:
        if self.dropped:
            return b"\n" * code.count(b"\n")
        if self.open:
            self.open[-1].brackets += _open_brackets(code)
        return code

    def define(self, name: str, body: str | None) -> None:
        """The body is None for `#undef`, and empty if its value is unknown."""
        if not (self.open and self.open[-1].conditions.traits):
            self._bodies[name] = body

    def begin_guard(self, line: int) -> None:
        """A header is read as if for the first time."""
        self._push(_Branch(line, _ALWAYS, ("0",)))

    def begin(self, word: str, text: str, line: int) -> None:
        name = "".join(text.split(maxsplit=1)[:1])
        term = self._term(word, text)
        conditions = self.conditions.within(term)
        is_zero = bool(_ZERO.fullmatch(term)) and name == "0"
        branch = _Branch(line, conditions, (f"!({term})",), 0, is_zero, is_zero or self.is_never)
        if word == "ifndef":
            branch.wanting = name
        elif unless := _UNLESS_DEFINED.match(text):
            branch.wanting = unless[1]
        self._push(branch)

    def end(self, word: str, text: str, line: int) -> None:
        """Ends the innermost branch. `#else` and `#elif` also start the next."""
        ended = self.open.pop()
        self.dropped -= ended.is_dropped
        if ended.conditions.terms:
            span = _Span(ended.line, line, ended.conditions, ended.wanting)
            for bucket in range(ended.line >> _BUCKET, (line >> _BUCKET) + 1):
                self.spans.setdefault(bucket, []).append(span)
        if word != "endif":
            terms = [] if word == "else" else [self._term(word, text)]
            conditions = self.conditions.within(*ended.refusals, *terms)
            refusals = (*ended.refusals[-_REMEMBERED:], *[f"!({term})" for term in terms])
            # Two branches that each open a block cannot stand in a row.
            is_dropped = bool(ended.brackets)
            self._push(
                _Branch(line, conditions, refusals, ended.brackets, is_dropped, self.is_never)
            )
        elif self.open:
            self.open[-1].brackets += ended.brackets

    def _push(self, branch: _Branch) -> None:
        self.open.append(branch)
        self.dropped += branch.is_dropped

    def _term(self, word: str, text: str) -> str:
        if word.endswith("def"):
            text = f"{'!' if word.endswith('ndef') else ''}defined {text.lstrip()}"
        return self.expanded(text)

    def expanded(self, text: str) -> str:
        """After `#define BITS 64`, `BITS > 32 && defined(FAST)` is `(64) > 32 && defined(FAST)`."""
        self._expansions = _EXPANSIONS
        return " ".join(self._expand(text).split())

    def _expand(self, text: str) -> str:
        return _NAME.sub(self._expansion, NOISE.sub(" ", text[:_LONGEST]))[:_LONGEST]

    def _expansion(self, match: re.Match[str]) -> str:
        name = match["read"] or match["tested"] or match["bare"]
        if name not in self._bodies:
            if name not in self._own_macros:
                return match[0]
            return OWN + match[0] if match["read"] else f"defined {OWN}{name}"
        body = self._bodies[name]
        if body is None or not match["read"]:
            return "0" if body is None else "1"
        self._expansions -= 1
        return f"({self._expand(body)})" if body and self._expansions > 0 else match[0]

    def around(self, line: int, defining: str = "") -> Conditions:
        """Of the code on a line, once the file is read. `defining` is the name that it defines."""
        found = None
        for first, last, conditions, wanting in self.spans.get(line >> _BUCKET, ()):
            if first < line < last:
                found = found or conditions
                if defining and wanting == defining:
                    return found.within(FALLBACK)
        return found or _ALWAYS


def _open_brackets(code: bytes) -> int:
    return code.count(b"{") - code.count(b"}") + 100 * (code.count(b"(") - code.count(b")"))
