"""Signatures without the words that nearly all of them have."""

import re

_KEYWORD = re.compile(r"\b(?:def|func|function|fn|fun|public) (?=[\w($*<])")
_SELF = re.compile(r"^\(self(?:, ?|(?=\)))")
_IN_A_NAME = re.compile(r"[\w$]")
_RECEIVER = re.compile(r"^\((?:\w+ )?\*?(\w+)(?:\[[^]]*\])?\) (?=\w)")


def brief(signature: str, name: str) -> str:
    """`def get(self, key)` is `get(key)`, and `func (c *Cache) Get()` is `Cache.Get()`."""
    found = _around_name(signature, name)
    if not found:
        return signature
    head, parameters = found
    if head.endswith("def "):
        # After `fn`, a `self` tells a method from an associated function, so it stays.
        parameters = _SELF.sub("(", parameters)
    return _RECEIVER.sub(r"\1.", _KEYWORD.sub("", head + name)) + parameters


def with_owner(signature: str, name: str, dotted_name: str) -> str | None:
    """`int get(K key)` as `int Cache.get(K key)`. None if the signature lacks the name."""
    found = _around_name(signature, name)
    if not found:
        return None
    head, rest = found
    spelled = name if head.endswith((".", "::")) else dotted_name
    return f"{head}{spelled}{rest}"


def _around_name(signature: str, name: str) -> tuple[str, str] | None:
    """What precedes and follows it. In `func (s *Stats) Stats()` it is the second.

    Compiling a pattern for each name would take a quarter of a search's time.
    """
    first = None
    start = signature.find(name)
    while start >= 0:
        head, rest = signature[:start], signature[start + len(name) :]
        if not (_IN_A_NAME.match(head[-1:]) or _IN_A_NAME.match(rest)):
            if rest.startswith("("):
                return head, rest
            first = first or (head, rest)
        start = signature.find(name, start + 1)
    return first
