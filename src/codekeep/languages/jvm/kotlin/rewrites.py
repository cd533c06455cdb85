"""Valid code that Kotlin's grammar misreads, and the nearest thing to it that it can read."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.extract.reader import Reader

if TYPE_CHECKING:
    from tree_sitter import Node

# `@Preview private fun Card() {}` is taken for an annotated infix call, unless a modifier is first.
_TOP_ANNOTATION = re.compile(rb"(?m)^@(?!file:)")
_MARKED, _UNMARKED = b"final\t@", b"@____\t@"

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (
            rb"(class(?<!\wclass) \w+(?:<[^\n{(]{1,200}>)?)"
            rb"([ \t]*+(?:\n[ \t]*@\w[^\n]{0,200}?){0,3}\n[ \t]*)"
            rb"((?:(?:@\w+|private|internal|protected|public) ){0,3}constructor\()",
            lambda found: found[1] + b" " + found[3] + b"\n" * found[2].count(b"\n"),
        ),
        # In a class's header, not a property's, the body is taken for a lambda.
        (
            rb"(?m)^(?![ \t]*+(?:[@\w:]+ ){0,4}va[lr] )(.{0,200}) by [a-z][\w.]*+(?= \{\s)",
            rb"\1",
        ),
        # The last member of `object Empty : Box { val size = 0 }` needs an end.
        (rb"(\{ (?:override|fun|const|va[lr]) [^\n]{1,300}) \}", rb"\1;}"),
        # In `{ annotation -> annotation.name }`, a name is taken for a modifier.
        (
            rb"([{>\n][ \t]*+)(annotation|operator|actual|expect|open|inner|constructor|override)"
            rb"(?=\??\.\w|(?:, \w+){0,4} ->| = |\[)",
            rb"\1`\2`",
        ),
        # `find<Card>(id).flip()` is taken for two comparisons.
        (rb">\(([\w.]{1,80})\)(?=\s{0,80}\??\.)", rb">(\1,)"),
        (rb"!(?=i[sn]\w)", b"! "),
        (rb"<[*\w]{1,80}>::", b"::"),
        # In a `when`: a comma after the last condition, and `in` at the start of a line.
        (rb",(?=\s{1,80}->)", b" "),
        (rb"\n(?<=[\w)}\"]\n)(?=[ \t]{0,80}!?in [^\n]{1,200}->)", b";\n"),
        (rb"\.\.<", b".. "),
        (rb"0b(?<!\w0b)(?=[01])", b"0x"),
        # A line that goes on with `as` or `by` is taken for a new statement.
        (rb"\n([ \t]{0,80})(as\??|by) ", rb" \2\n\1"),
    )
]


_LOOK_BACK = 2000
_OPENING_BRACKET = re.compile(rb"\n([ \t]*+)\(")
# Code that needs more: it ends in an operator, a comma, a keyword or an infix function.
_UNFINISHED = re.compile(rb"(?:[^\w)\]}\"!]|\b(?:and|or|xor|shl|shr|ushr|to|until|else|in))$")


def _with_statements_apart(source: bytes) -> bytes:
    """A line that starts with `(view as Card)` is taken for the arguments of the line above."""
    pieces, done, is_in_string = [], 0, False
    for found in _OPENING_BRACKET.finditer(source):
        pieces.append(source[done : found.end(1)])
        is_in_string ^= pieces[-1].count(b'"""') % 2 == 1
        above = _last_line_of_code(source[max(0, found.start() - _LOOK_BACK) : found.start()])
        is_deeper = len(found[1]) > len(above) - len(above.lstrip())
        if above and not (is_in_string or is_deeper or _UNFINISHED.search(above[-8:])):
            pieces.append(b";")
        done = found.end(1)
    return b"".join([*pieces, source[done:]])


def _last_line_of_code(text: bytes) -> bytes:
    lines = (line.partition(b"//")[0].rstrip() for line in reversed(text.split(b"\n")))
    return next((line for line in lines if line and line.lstrip()[:1] not in b"/*"), b"")


def prepare(reader: Reader) -> bytes:
    source = _with_statements_apart(reader.source)
    for pattern, replacement in _REWRITES:
        source = pattern.sub(replacement, source)
    # Only a script has expressions at its top level.
    return source if reader.path.endswith(".kts") else _TOP_ANNOTATION.sub(_MARKED, source)


def hide_added_modifiers(reader: Reader, root: Node) -> None:
    """Once the file is parsed they become annotations, which no signature shows."""
    reader.source = reader.source.replace(_MARKED, _UNMARKED)
