"""The names along a path are references too: `Model` and `objects` in `Model.objects.get()`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from codekeep.model.facts import Expression, Op

_ON_A_RECEIVER = frozenset({Op.MEMBER, Op.METHOD, Op.INDEX, Op.ITEM, Op.UNWRAP})
_MEMBERS = frozenset({Op.MEMBER, Op.METHOD})
_NAMED = _MEMBERS | {Op.NAME, Op.TYPE_NAME, Op.FUNCTION_NAME, Op.FIRST}
# As in `new Outer.Inner<T>()`.
_AROUND_A_PATH = frozenset({Op.INSTANCE, Op.CLASS_OF, Op.APPLY, Op.FIRST})
# Only the end of a path is searched. Before that stand the arguments of calls, which have sites.
LOOK_BACK = 400
_WORD = re.compile(rb"[\w\x80-\xff]+")
_WORD_BYTES = frozenset(b"".join(_WORD.findall(bytes(range(256)))))


class Receiver(NamedTuple):
    expression: int
    lines_above: int  # the path's last line


def written_receivers(path: bytes, expression: int, table: list[Expression]) -> Iterator[Receiver]:
    """Those that stand in the text. After `cart = self.cart`, `cart.total()` names no field."""
    op, name, operands = table[expression]
    if op == Op.CALL:  # where there are overloads, a site is the whole call
        op, name, operands = table[operands[0]]
    while op in _AROUND_A_PATH:
        op, name, operands = table[operands[-1 if op == Op.FIRST else 0]]
    end = _find_word(path, name, len(path)) if op in _MEMBERS else len(path)
    while op in _ON_A_RECEIVER and end > 0:
        expression = operands[0]
        op, name, operands = table[expression]
        if op in _NAMED:
            end = _find_word(path, name, end)
            # A member has something before it.
            if end >= (op in _MEMBERS):
                yield Receiver(expression, path.count(b"\n", end))


def _find_word(text: bytes, name: str, end: int) -> int:
    """Where a name last starts before `end`, as a whole word, or -1."""
    word = _word_of(name)
    at = text.rfind(word, 0, end)
    while at > 0 and text[at - 1] in _WORD_BYTES:
        at = text.rfind(word, 0, at)
    after = at + len(word)
    return -1 if at < 0 or (after < len(text) and text[after] in _WORD_BYTES) else at


@lru_cache(1 << 12)
def _word_of(name: str) -> bytes:
    """Without a sigil or the like, which the text may spell otherwise."""
    found = _WORD.search(name.encode())
    return found[0] if found else name.encode()
