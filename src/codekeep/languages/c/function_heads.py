"""Takes the macros out of a function's head, as `API` out of `API int open(void)`."""

import re
from functools import lru_cache

from codekeep.languages.c.library import KEYWORDS
from codekeep.model.language import words

_BASIC_TYPES = words("void char short int long float double signed unsigned bool auto")
_HEAD = rb"((?:(?:\w++::)*+\w++(?:[ \t*&]++\n?|\n)){2,8}?)(?=(?:\w++::)*+\w++ ?\()"
# By whether the language is C++, where a head may be indented.
HEADS = {False: re.compile(rb"\n()" + _HEAD), True: re.compile(rb"\n([ \t]*+)" + _HEAD)}
_HEAD_WORD = re.compile(rb"(?:(?:struct|union|enum)\s+)?[\w:]+")


def plain_head(match: re.Match[bytes]) -> bytes:
    return b"\n" + match[1] + _simplified(match[2])


@lru_cache(1 << 12)
def _simplified(head: bytes) -> bytes:
    """Of the words before a function's name, keep the keywords and one type."""
    named = [word for word in _HEAD_WORD.findall(head) if word.decode() not in KEYWORDS]
    if not named or head.startswith((b"return", b"else", b"case", b"new ", b"throw", b"typedef")):
        return head
    if _BASIC_TYPES.isdisjoint(head.replace(b"*", b" ").decode().split()):
        if len(named) == 1:
            return head
        named.remove(max(reversed(named), key=_type_likeness))
    for word in named:
        if b" " not in word:
            head = re.sub(rb"(?<![\w:])%s\b[ \t]*" % re.escape(word), b"", head, count=1)
    return head


def _type_likeness(word: bytes) -> tuple[bool, bool, bool, bool]:
    return b" " in word, word.endswith(b"_t"), not word.isupper(), not word.startswith(b"__")
