"""How values flow through a language's standard types, from the table in its `library.py`.

The table maps type names to members, and members to signatures; a key may list several names. The
type `` holds free functions, and `any` what every value has. These members are special: `*` is what
a loop yields, `[]` what indexing gives, `?` what unwrapping gives, `.` where other members are
sought, and `()` what a call gives. A member whose name starts with `=` is a field.

A signature is a result, then after `|` the parameters of its callback. Where callbacks differ, each
argument has its own `|`. The terms are:

    S  the receiver      A B C  the receiver's type arguments     _  unknown
    X Y  the arguments   L  the last argument                     T U  explicit type arguments
    *t  an element of t      ?t  t unwrapped      !t  the result of calling t      @t  a value of t
    t/u  the first that is known      Name<t,u>  a value of an outside type
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

Library = Mapping[str, Mapping[str, str]]

# The special types and members.
FREE_FUNCTIONS, EVERY_TYPE = "", "any"
ELEMENT, INDEX, UNWRAP, DELEGATE, CALL, FIELD = "*", "[]", "?", ".", "()", "="

_TOKEN = re.compile(r"\[\]|\w+|\S")
_PREFIXES = ("*", "?", "!", "@")


class LibraryTerm(NamedTuple):
    word: str  # a prefix is followed by `t`, to tell `*X` from the pointer type `*<X>`
    operands: tuple["LibraryTerm", ...] = ()


def spelled_out(library: Library) -> dict[str, dict[str, str]]:
    """The same table with one name for each key."""
    types: dict[str, dict[str, str]] = {}
    for names, members in library.items():
        for name in names.split() or [FREE_FUNCTIONS]:
            for spellings, signature in members.items():
                types.setdefault(name, {}).update(dict.fromkeys(spellings.split(), signature))
    return types


@cache
def parse_signature(signature: str, place: int = 0) -> list[LibraryTerm]:
    """The result, then the parameters of a callback that is the argument number `place`."""
    result, *callbacks = signature.split("|")
    written = ",".join([result, *callbacks[: place + 1][-1:]])
    return _terms(_TOKEN.findall(written)[::-1])


def _terms(tokens: list[str]) -> list[LibraryTerm]:
    found = [_alternatives(tokens)]
    while _skip(tokens, ","):
        found.append(_alternatives(tokens))
    return found


def _alternatives(tokens: list[str]) -> LibraryTerm:
    first = _atom(tokens)
    return LibraryTerm("/", (first, _alternatives(tokens))) if _skip(tokens, "/") else first


def _atom(tokens: list[str]) -> LibraryTerm:
    word = tokens.pop()
    if _skip(tokens, "<"):
        operands = _terms(tokens)
        _skip(tokens, ">")
        return LibraryTerm(word, tuple(operands))
    return LibraryTerm(word + "t", (_atom(tokens),)) if word in _PREFIXES else LibraryTerm(word)


def _skip(tokens: list[str], expected: str) -> bool:
    """Tokens are kept last first."""
    is_next = tokens[-1:] == [expected]
    if is_next:
        tokens.pop()
    return is_next
