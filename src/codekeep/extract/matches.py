"""Parses a file and sorts its query matches by what they are for."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

from tree_sitter import Node, Parser, Query, QueryCursor, Range

from codekeep.extract import grammars
from codekeep.extract.scopes import Captures
from codekeep.model.language import words
from codekeep.model.vocabulary import Label, Trait

_ANCHORS = words(
    """package define extension lambda scope statement import generic parameter local assign field
    return call use key comment decorator wrapper reparse ignore region"""
)
_LONE_ANCHORS = words("use comment decorator reparse ignore")
_REPARSE_DEPTH = 8


@dataclass(frozen=True, slots=True)
class Role:
    """What one pattern of a query stands for."""

    anchor: str  # the name of its anchor capture
    kind: str
    variant: str  # what follows the dot in the anchor
    order: int  # its place in the query
    label: int
    traits: int
    settings: dict[str, str | None]


class Calls(NamedTuple):
    """The matches of one pattern, in step."""

    whole: list[Node]
    callees: list[Node]  # or the names, if it has `receivers`
    receivers: list[list[Node] | None] | None  # of a pattern that captures `@name`


class Matches(dict[str, list[tuple[Role, list[Captures]]]]):
    """By kind, each pattern's role with its matches.

    Three in four are calls or lone anchors. Of those only the nodes are kept, in a fraction of the
    memory, so that more of a file's data stays in the processor's cache.
    """

    def __init__(self) -> None:
        self.anchors: dict[str, list[list[Node]]] = {}  # by name, a list for each pattern
        self.calls: list[Calls] = []

    def add(self, role: Role, group: list[Captures]) -> None:
        if role.kind in _LONE_ANCHORS:
            self.anchors.setdefault(role.anchor, []).append(_nodes(group, role.anchor))
        elif role.kind != "call":
            self.setdefault(role.kind, []).append((role, group))
        elif "callee" in group[0]:
            self.calls.append(Calls(_nodes(group, "call"), _nodes(group, "callee"), None))
        else:
            receivers = [captures.get("receiver") for captures in group]
            self.calls.append(Calls(_nodes(group, "call"), _nodes(group, "name"), receivers))

    def nodes(self, anchor: str) -> list[Node]:
        return list(chain.from_iterable(self.anchors.get(anchor, ())))


def _nodes(group: list[Captures], name: str) -> list[Node]:
    return [captures[name][0] for captures in group]


class Matcher:
    def __init__(self, grammar: str, query: str) -> None:
        self.language = grammars.load(grammar)
        self.parser = Parser(self.language)
        self.query = Query(self.language, query)
        self.roles: dict[int, Role] = {}

    def read(self, source: bytes, root: Node) -> Matches:
        found = Matches()
        self._collect(root, found)
        if "reparse" in found.anchors:
            self._reparse(source, found)
        return found

    def _collect(self, root: Node, found: Matches, only: str | None = None) -> None:
        groups: dict[int, list[Captures]] = defaultdict(list)
        for pattern, captures in QueryCursor(self.query).matches(root):
            groups[pattern].append(captures)
        for pattern in list(groups):
            group = groups.pop(pattern)
            role = self.roles.get(pattern) or self._role(pattern, group[0])
            if only is None or role.kind in only:
                found.add(role, group)

    def _reparse(self, source: bytes, found: Matches) -> None:
        # The closing semicolon makes a statement of an expression, with no error to recover from.
        ended = source + b";"
        row = source.count(b"\n") + 1
        semicolon = Range((row, 0), (row, 1), len(source), len(ended))
        parser = Parser(self.language)
        for _ in range(_REPARSE_DEPTH):
            nodes = found.nodes("reparse")
            found.anchors.pop("reparse", None)
            for node in nodes:
                parser.included_ranges = [_inside_braces(source, node), semicolon]
                root = parser.parse(ended).root_node
                # Tokens that are not code must not define anything.
                self._collect(root, found, "call use reparse" if root.has_error else None)

    def _role(self, pattern: int, captures: Captures) -> Role:
        anchor = next(name for name in captures if name.partition(".")[0] in _ANCHORS)
        kind, _, variant = anchor.partition(".")
        label = 0
        if kind == "define" and variant in ("variable", "member"):
            kind, label = variant, Label.Variable.value
        elif kind == "define":
            label = Label[variant.capitalize()].value
        settings = self.query.pattern_settings(pattern)
        traits = sum(
            getattr(Trait, word) for word in (settings.get("traits") or "").upper().split()
        )
        role = Role(anchor, kind, variant, pattern, label, traits, settings)
        self.roles[pattern] = role
        return role


def _inside_braces(source: bytes, node: Node) -> Range:
    """What is between the braces of `{ a(); b() }`. Anything else is taken whole."""
    if source[node.start_byte] == ord("{") and node.child_count > 2:
        opener, closer = node.child(0), node.child(node.child_count - 1)
        if opener is not None and closer is not None:
            return Range(opener.end_point, closer.start_point, opener.end_byte, closer.start_byte)
    return node.range


matcher = cache(Matcher)
