"""Where a call's arguments go among a function's parameters, and whether they all find a place."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from codekeep.extract.checking import Checking, Overriding
from codekeep.model.facts import Formal, Passed, Symbol

_NAMED = (Passed.EITHER_WAY, Passed.BY_KEYWORD)
_PLACED = (Passed.BY_POSITION, Passed.EITHER_WAY)


class Placement(NamedTuple):
    places: list[int | None]  # for each argument, the parameter that takes it
    missing: list[Formal]  # those that are required, and get nothing


def place(formals: Sequence[Formal], keywords: Sequence[str | None], rules: Checking) -> Placement:
    """`keywords` has one item for each argument: see `Given.keyword`."""
    takes_names = any(each.passed in (*_NAMED, Passed.KEYWORD_REST) for each in formals)
    is_gathered = rules.gathers_keywords and not takes_names
    free = dict(enumerate(formals))
    places: list[int | None] = []
    for number, keyword in enumerate(keywords):
        if is_gathered and keyword and number and keywords[number - 1]:
            places.append(places[-1])
            continue
        at = _parameter_for(free, None if is_gathered else keyword)
        if at is not None and free[at].passed not in Passed.VARIADIC:
            del free[at]
        places.append(at)
    return Placement(places, [each for each in free.values() if each.is_required])


def _parameter_for(free: dict[int, Formal], keyword: str | None) -> int | None:
    if keyword is None:
        return next((at for at, f in free.items() if f.passed in (*_PLACED, Passed.REST)), None)
    if not keyword:
        return max(free, default=None)
    named = (at for at, f in free.items() if f.name.lstrip("$") == keyword and f.passed in _NAMED)
    rest = (at for at, each in free.items() if each.passed == Passed.KEYWORD_REST)
    return next(named, next(rest, None))


def can_override(own: Symbol, base: Symbol, rules: Checking) -> bool:
    """By the number and the names of their parameters."""
    if rules.overriding is Overriding.SAME:
        ours, theirs = ([each.passed == Passed.REST for each in s.formals] for s in (own, base))
        return ours == theirs
    if rules.overriding is Overriding.NO_MORE:
        has_rest = any(each.passed == Passed.REST for each in base.formals)
        return has_rest or own.required <= len(base.formals)
    # The shortest call of the base.
    required = [each for each in base.formals if each.is_required]
    keywords = [each.name if each.passed == Passed.BY_KEYWORD else None for each in required]
    placement = place(own.formals, keywords, rules)
    return None not in placement.places and not placement.missing


def only_gains_options(old: Symbol, new: Symbol) -> bool:
    """`send(to)` has become `send(to, retry=False)`, which takes every call as it did."""
    was, now = compared_formals(old), compared_formals(new)
    has_same_head = bool(old.head_key) and (old.head_key, old.flags) == (new.head_key, new.flags)
    gained = now[len(was) :]
    has_rest = any(each.passed in Passed.VARIADIC for each in was)
    is_extended = bool(gained) and now[: len(was)] == was and not has_rest
    return has_same_head and is_extended and all(each.has_default for each in gained)


def compared_formals(symbol: Symbol) -> list[Formal]:
    """Its parameters, without what a formatter may change."""
    return [
        Formal(squeezed(each.name), each.passed, squeezed(each.type), each.has_default)
        for each in symbol.formals
    ]


def squeezed(text: str) -> str:
    return re.sub(r"\s+|[,;](?=\s*[])}>])", "", text)
