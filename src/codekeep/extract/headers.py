"""What stands at the head of a definition: its doc comment, decorators, modifiers and signature."""

import re
import zlib
from bisect import bisect_left
from functools import cached_property
from operator import attrgetter

from tree_sitter import Node

from codekeep.extract.matches import Matches
from codekeep.extract.reader import Reader
from codekeep.extract.scopes import Draft
from codekeep.model.vocabulary import Label, Trait

SIGNATURE_LENGTH = 240
DOC_LENGTH = 200
NAME_LENGTH = 200
_HEAD_BYTES = 2000

_DECORATOR = re.compile(r"@\w|#\[|^\[")
_LINE_COMMENT = re.compile(r"(?m)(?:^|[ \t])(?:#|//) [^\"'\n]*(?:\w'\w[^\"\n]*)?$")
_WORD = re.compile(r"\w+")
_ARGUMENTS = re.compile(r"""\((?:"[^"]*"|'[^']*'|[^()"']|\([^()]*\))*+\)""")
_REST_OF_LIST = re.compile(r"(?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)")
# A key is only compared with the one that its function had before, so three bytes will do.
_HEAD_KEYS = 0xFFFF
_LEADING_ANNOTATIONS = re.compile(rf"(?:@(?!interface\b)[\w.]+(?:{_ARGUMENTS.pattern})?\s+)+")
_COMMENT_MARKS = re.compile(
    r"(?m)^[ \t]*(?:/[/*]+!?|\*+/?|#+|--+\|?|;+|%+|\(\*+)|\*+[/)]\s*$|</?summary>"
)
_TYPE_ARGUMENTS = re.compile(r"<.*>|\[.*\]|\(.*\)", re.DOTALL)
_CALLABLE = (Label.Function, Label.Method)


def spelled(reader: Reader, node: Node) -> str:
    """A node's text as a name. Ids are separated by spaces, so a name has none."""
    text = reader.text(node)
    if text.isidentifier():
        return text
    return "_".join(text[:NAME_LENGTH].strip("\"'`").split())


def summary(comment: str) -> str:
    """The first paragraph of a doc comment, on one line."""
    opening = comment[: 2 * DOC_LENGTH].strip().partition("\n\n")[0]
    return " ".join(opening.split())[:DOC_LENGTH]


def comment_summary(comment: str) -> str:
    return summary(_COMMENT_MARKS.sub("", comment[: 3 * DOC_LENGTH]))


def head_of(source: bytes, draft: Draft) -> str:
    """A definition up to its body, on one line, without annotations and comments."""
    captures = draft.captures
    start, end = (captures["extent"][0] if "extent" in captures else draft.node).byte_range
    body = captures["body"][0].start_byte if "body" in captures else None
    if body is not None and body > start:
        end = _before_comments(captures["body"][0]) if source.find(b"#", start, body) > 0 else body
    text = source[start : min(end, start + 4 * SIGNATURE_LENGTH)].decode(errors="ignore")
    if body is None and draft.label not in _CALLABLE:
        text = text.partition("\n")[0]
    if text.startswith("@") and (annotations := _LEADING_ANNOTATIONS.match(text)):
        text = text[annotations.end() :]
    if "\n" in text or "#" in text or "\t" in text or "  " in text:
        text = _LINE_COMMENT.sub("", text)
        text = " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return text


def _before_comments(body: Node) -> int:
    """Where a body has no bracket, the comments that open it stand before it in the tree."""
    while (above := body.prev_sibling) is not None and above.is_extra:
        body = above
    return body.start_byte


def signature(head: str) -> str:
    return head[:SIGNATURE_LENGTH].rstrip(" \t{:;")


def head_key(head: str, name: str) -> int:
    """A hash of what stands around a function's parameters, as `static int open` does."""
    before, found, after = head.partition(name + "(")
    if not found:
        before, _, after = head.partition("(")
    parameters = _REST_OF_LIST.match(after)
    around = before + after[parameters.end() :] if parameters else before
    return 1 + zlib.crc32("".join(around.split()).encode()) % _HEAD_KEYS


def _by_last_row(nodes: list[Node]) -> dict[int, Node]:
    # Some grammars end a line comment after its line break.
    ends = map(attrgetter("end_point"), nodes)
    return {row - (not column): node for (row, column), node in zip(ends, nodes, strict=True)}


class Headers:
    def __init__(self, reader: Reader, matches: Matches) -> None:
        self.reader = reader
        self.modifiers = reader.spec.syntax.modifiers
        tests = reader.spec.syntax.test_names if reader.is_test else {}
        self.test_names = [(re.compile(pattern), traits) for pattern, traits in tests.items()]
        self.comments = _by_last_row(matches.nodes("comment"))
        self.decorators = _by_last_row(matches.nodes("decorator"))
        self.wrappers = {
            captures["inner"][0].id: captures["wrapper"][0]
            for _, group in matches.get("wrapper", ())
            for captures in group
        }
        self.heads: dict[bytes, int] = {}

    def describe(self, draft: Draft, name: Node | None) -> None:
        """Fill in a draft's extent, doc comment and traits."""
        extent = draft.captures["extent"][0] if "extent" in draft.captures else draft.node
        while (wrapper := self.wrappers.get(extent.id)) is not None:
            extent = wrapper
        draft.extent = extent
        start = self._take_lines_above(draft, extent)
        if name is not None and (end := name.start_byte) > start:
            head = self.reader.source[start : min(end, start + _HEAD_BYTES)]
            traits = self.heads.get(head)
            if traits is None:
                traits = self.heads[head] = self._traits(head.decode(errors="ignore"))
            draft.traits |= traits
        if self.test_names and draft.label in _CALLABLE and not draft.scope.is_local:
            for pattern, traits in self.test_names:
                if pattern.match(draft.name):
                    draft.traits |= traits

    def _take_lines_above(self, draft: Draft, extent: Node) -> int:
        """Its comments and decorators, each on lines of its own. Returns where its head starts."""
        source = self.reader.source
        row = draft.first_row = extent.start_point[0]
        start = extent.start_byte
        comments: list[str] = []
        while (above := self.decorators.get(row - 1) or self.comments.get(row - 1)) is not None:
            first, column = above.start_point
            if first >= row or source[above.start_byte - column : above.start_byte].strip():
                break
            if row - 1 in self.decorators:
                draft.first_row, start = first, above.start_byte
            else:
                comments.append(self.reader.text(above))
            row = first
        if comments:
            draft.doc = comment_summary("\n".join(map(str.rstrip, reversed(comments))))
        return start

    def _traits(self, head: str) -> int:
        """What the text before a definition's name says of it."""
        traits = Trait.DECORATED if _DECORATOR.search(head) else 0
        for word in _WORD.findall(_ARGUMENTS.sub("", head) if traits else head):
            traits |= self.modifiers.get(word, 0)
        return traits

    def type_path(self, node: Node) -> str:
        """The dotted name of a type, without its arguments, pointers and qualifiers."""
        text = self.reader.text(node)
        path = _TYPE_ARGUMENTS.sub("", text).replace("::", ".")
        names = re.findall(r"[\w.$]+", path) or re.findall(r"\w+", text) or ["_"]
        return str(names[-1].strip("."))

    def row_before(self, position: int) -> int:
        """The last row with text on it before a byte."""
        source = self.reader.source
        while position and source[position - 1] in b" \t\n":
            position -= 1
        return bisect_left(self._line_ends, position)

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer(b"\n", self.reader.source)]
