"""Brackets in text that has no tree, or none that can be trusted."""

import re

_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_STRINGS = rb'""".*?"""|\'\'\'.*?\'\'\'|`[^`]*+`|"(?:[^"\\\n]|\\.)*+"|\'(?:[^\'\\\n]|\\.)*+\'(?!\w)'
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])*'(?!\w)|[-=]>|[][(){},<>]""")


def bracketed(text: str, *, angles: bool = False) -> tuple[list[str], int] | None:
    """The items in the first round brackets, and where those end, if they do.

    With `angles`, the comma in `Map<K, V>` separates nothing.
    """
    openers, closers = ("([{<", ")]}>") if angles else ("([{", ")]}")
    start = text.find("(") + 1
    items: list[str] = []
    depth = 0
    for token in _TOKEN.finditer(text, start) if start else ():
        mark = token[0]
        if depth == 0 and mark in ",)":
            items.append(" ".join(text[start : token.start()].split()))
            start = token.end()
            if mark == ")":
                return list(filter(None, items)), start
        elif mark in openers:
            depth += 1
        elif mark in closers:
            depth -= 1
    return None


def close_brackets(source: bytes, definition: str, comment: str) -> bytes:
    """Close what is open before each line that starts as `definition` does. Lines stay in place.

    What a half-written definition leaves open would otherwise swallow the rest of its file.
    """
    text = b"%s|%s" % (comment.encode(), _STRINGS)
    code = re.sub(b"(?s)" + text, b"", source)
    if all(code.count(opener) <= code.count(closer) for opener, closer in _CLOSERS.items()):
        return source
    token = b"(?s)(?P<start>\\n(?=%s))|%s|[][(){}]" % (definition.encode(), text)
    parts: list[bytes] = []
    pending: list[bytes] = []
    copied = 0
    for match in re.finditer(token, source):
        if match["start"] and pending:
            parts += (source[copied : match.start()], *reversed(pending))
            copied = match.start()
            pending.clear()
        elif match[0] in _CLOSERS:
            pending.append(_CLOSERS[match[0]])
        elif pending and match[0] == pending[-1]:
            pending.pop()
    return b"".join([*parts, source[copied:]])
