"""Patterns from outside, matched line by line in linear time."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from codekeep.errors import UsageError
from codekeep.host import linear_regex

_GLOB_TOKEN = re.compile(r"\*\*/|\*+|\{[^{},]*,[^{}]*\}|.", re.DOTALL)
_REGEX_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\{[0-9,]*\}|.")
_PLAIN_TOKEN = re.compile(r"\\[^A-Za-z0-9]|[^\\.^$*+?{}()\[\]|]")


class LinePattern:
    """An RE2 expression, or plain text, that never matches across lines."""

    def __init__(self, pattern: str, *, regex: bool = True, ignore_case: bool = False) -> None:
        if "\n" in pattern:
            raise UsageError("A pattern matches within one line. Search for one of its lines.")
        self._search = _compile(pattern, regex, ignore_case)
        self._sees_ends = regex and re.search(r"\\[Az]|\(\?\w*-", pattern) is not None
        clues = _clues(pattern) if regex else []
        # RE2 skips to plain text many times faster than it runs an automaton.
        self._clues = [_compile(clue, False, ignore_case) for clue in clues]
        # One of these is in every match, letter for letter. Empty if none is known.
        self.exact_texts = [] if ignore_case else clues if regex else [pattern]

    def occurs_in(self, text: bytes) -> bool:
        found = self._search(text)
        # What follows the last line feed is no line, though `^$` matches there.
        return bool(found and (found.start() < len(text) or text[-1:] not in (b"", b"\n")))

    def suspects(self, texts: memoryview, starts: list[int]) -> set[int]:
        """Which of some texts may match. They lie end to end, each closed by a line feed."""
        if self._sees_ends and not self._clues:
            return set(range(len(starts) - 1))
        found = set()
        for search in self._clues or [self._search]:
            position = 0
            while position < len(texts) and (match := search(texts, position)):
                after = min(bisect_right(starts, match.start()), len(starts) - 1)
                found.add(after - 1)
                position = starts[after]
        return found

    def lines(self, text: bytes) -> Iterator[tuple[int, bytes, int]]:
        """Each matching line's number, its text, and where in it the match starts."""
        number, position = 1, 0
        while position < len(text) and (found := self._search(text, position)):
            at = found.start()
            start = text.rfind(b"\n", 0, at) + 1
            if start == len(text):
                return
            end = text.find(b"\n", at) % (len(text) + 1)
            number += text.count(b"\n", position, start)
            yield number, text[start:end], at - start
            number, position = number + 1, end + 1

    def positions(self, items: Sequence[str]) -> Iterator[int]:
        """Which of many one-line texts match. One pass is far faster than a call for each."""
        return (number - 1 for number, _, _ in self.lines("\n".join(items).encode()))


def path_pattern(pattern: str) -> LinePattern:
    """A glob over a path or any tail of it, or without wildcards, any part of a path.

    `*` crosses folders. Square brackets are plain text, since web frameworks put them in names.
    """
    pattern = pattern.replace("\\", "/").removeprefix("./")
    if not set(pattern) & set("*?{"):
        return LinePattern(pattern, regex=False, ignore_case=True)
    return LinePattern(f"(?:^|/){_translate(pattern.strip('/'))}(?:$|/)", ignore_case=True)


def _compile(pattern: str, regex: bool, ignore_case: bool) -> Callable[..., Any]:
    import re2

    # In Unicode, k and s also fold to the Kelvin sign and the long s, which keeps RE2 from
    # skipping ahead and makes it five times slower.
    folds_ascii = ignore_case and not regex and pattern.isascii()
    options = linear_regex.options(
        on_bytes=folds_ascii,
        literal=not regex,
        case_sensitive=not ignore_case,
        never_nl=True,
        never_capture=True,
    )
    try:
        compiled = re2.compile(("(?m)" * regex + pattern).encode(), options)
    except re2.error as error:
        reason = linear_regex.complaint(error).replace("(?m)", "")[:200]
        raise UsageError(
            f"Bad regular expression: {reason}. The syntax is RE2's: `.*` stands for any text, "
            "and there is no look-around or back-reference."
        ) from None
    search: Callable[..., Any] = compiled.search
    return search


def _clues(pattern: str) -> list[str]:
    """Plain texts, one of which is in every match of a valid expression. Empty if in doubt."""
    if re.search(r"\(\?[^:P]|\\[QpPx0-9]|\[:", pattern):
        return []
    branches = [[""]]
    depth = 0
    for token in _REGEX_TOKEN.findall(pattern):
        runs = branches[-1]
        depth += (token == "(") - (token == ")")
        if token == "|" and not depth:
            branches.append([""])
        elif not depth and _PLAIN_TOKEN.fullmatch(token):
            runs[-1] += token[-1]
        else:
            if token[0] in "?*{":
                runs[-1] = runs[-1][:-1]
            runs.append("")
    clues = [max(runs, key=len) for runs in branches]
    return clues if len(clues) <= 4 and min(map(len, clues)) >= 3 else []


def _translate(glob: str) -> str:
    parts = []
    for token in _GLOB_TOKEN.findall(glob):
        if token == "**/":
            parts.append("(?:.*/)?")
        elif token[0] in "*?":
            parts.append(".*" if token[0] == "*" else ".")
        elif len(token) > 1:
            parts.append(f"(?:{'|'.join(map(_translate, token[1:-1].split(',')))})")
        else:
            parts.append(re.escape(token))
    return "".join(parts)
