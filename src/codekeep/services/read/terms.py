"""Calls, strings and collections, seen the same way in every language.

Each language says what its nodes are called, in the `node_kinds.py` of its folder.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codekeep.extract.reader import children
from codekeep.model.marks import HOLE, Text
from codekeep.services.read.lazy_attribute import lazy_attribute
from codekeep.services.read.strings import Speller

if TYPE_CHECKING:
    from tree_sitter import Node

    from codekeep.services.read.sheet import Sheet

_DEPTH = 12
_SELF = ("this", "self", "$this")
_LONGEST_CHAIN = 64


class Term:
    """A node of syntax. One with no node is false, and every part of it is empty too."""

    def __init__(self, sheet: Sheet, node: Node | None) -> None:
        kinds = self._kinds = sheet.kinds
        kind = node.type if node is not None else ""
        while kind in sheet.wrapping_kinds and node is not None and node.named_child_count:
            inner = children(node)
            node = inner[0 if kind in kinds.around_first else -1] if inner else None
            kind = node.type if node is not None else ""
        self.sheet = sheet
        self.node = node
        self.type = kind
        self.start, self.end = node.byte_range if node is not None else (0, 0)
        self.is_call = kind in kinds.calls
        self.is_name = kind in kinds.names
        self.is_reference = self.is_name or kind in kinds.members

    def __bool__(self) -> bool:
        return self.node is not None

    def field(self, *names: str) -> Term:
        return Term(self.sheet, self._field(*names))

    def _field(self, *names: str) -> Node | None:
        if self.node is not None:
            for name in names:
                if (found := self.node.child_by_field_name(name)) is not None:
                    return found
        return None

    @property
    def source(self) -> str:
        return self.sheet.spelling(self.start, self.end)

    @property
    def line(self) -> int:
        named = self._callee[1] if self.is_call else self.node
        return named.start_point[0] + 1 if named is not None else 1

    @property
    def is_function(self) -> bool:
        return self.type in self._kinds.functions

    @property
    def is_list(self) -> bool:
        return self.type in self._kinds.collections

    @property
    def is_own_member(self) -> bool:
        """`this.base`"""
        return self.type in self._kinds.members and self.receiver.source in _SELF

    @property
    def children(self) -> list[Term]:
        return [Term(self.sheet, node) for node in children(self.node)]

    def ancestors(self) -> Iterator[Term]:
        node = self.node
        while node is not None and (node := node.parent) is not None:
            if (term := Term(self.sheet, node)).node is node:
                yield term

    # Calls and members

    @lazy_attribute
    def callee(self) -> Term:
        named = self._field("function", "constructor", "name", "method", "type")
        return Term(self.sheet, named or next(iter(children(self.node)), None))

    @lazy_attribute
    def _callee(self) -> tuple[Node | None, Node | None]:
        """The receiver and the last name, of a call or of a path."""
        node, receiver, kinds = self.node, None, self._kinds
        if self.is_call:
            node, receiver = self.callee.node, self._field("object", "receiver", "scope")
        while node is not None and node.named_child_count and (parts := children(node)):
            kind = node.type
            if kind in kinds.generics:
                node = parts[0]
            elif kind in kinds.members:
                node, receiver = parts[-1], parts[0] if len(parts) > 1 else None
            else:
                break
        return receiver, node

    @lazy_attribute
    def name(self) -> str:
        named = self._callee[1] if self.is_call or self.is_reference else None
        if named is None:
            return ""
        if named.named_child_count:
            return Term(self.sheet, named).source
        return self.sheet.spelling(*named.byte_range)

    @property
    def name_start(self) -> int:
        return named.start_byte if (named := self._callee[1]) is not None else -1

    @lazy_attribute
    def receiver(self) -> Term:
        return Term(self.sheet, self._callee[0] if self.is_call or self.is_reference else None)

    def chain(self) -> Iterator[Term]:
        """This call and those that it is made on, as in `a().b().c()`, from the last."""
        term = self
        for _ in range(_LONGEST_CHAIN):
            if not term.is_call:
                break
            yield term
            term = term.receiver

    @lazy_attribute
    def _parts(self) -> tuple[list[Term], dict[str, Term]]:
        """A call's arguments or a collection's members: those with no key, and those with one."""
        plain, keyed = [], {}
        for node in children(self._holder()):
            if node.type in self.sheet.entry_kinds and (entry := self._entry(node)):
                keyed[entry[0]] = entry[1]
            else:
                plain.append(Term(self.sheet, node))
        return plain, keyed

    def _holder(self) -> Node | None:
        """The node whose children are its parts. One list of arguments may lie inside another."""
        if not self.is_call:
            return self.node if self.is_list else None
        holder, inner = None, self.node
        direct = self._field("arguments")
        if direct is not None and direct.type in self._kinds.argument_lists:
            return direct
        while inner := next(
            (c for c in children(inner) if c.type in self._kinds.argument_lists), None
        ):
            holder = inner
        return holder

    def _entry(self, node: Node) -> tuple[str, Term] | None:
        """The key and the value of `path="/a"`, `path` or `get() {}`."""
        parts = children(node) if node.type in self._kinds.pairs else ()
        if len(parts) > 1:
            return Term(self.sheet, parts[0]).source.strip("\"':"), Term(self.sheet, parts[-1])
        if node.type in self._kinds.shorthand_entries:
            return self.sheet.reader.text(node), Term(self.sheet, node)
        if node.type in self._kinds.method_entries:
            method = Term(self.sheet, node)
            return method.field("name").source, method
        return None

    @property
    def arguments(self) -> list[Term]:
        return self._parts[0]

    @property
    def keywords(self) -> dict[str, Term]:
        return self._parts[1]

    def argument(self, position: int | None, *keys: str) -> Term:
        """By one of its keywords, or else by its position."""
        plain, keyed = self._parts
        for key in keys:
            if key in keyed:
                return keyed[key]
        if position is not None and -len(plain) <= position < len(plain):
            return plain[position]
        return Term(self.sheet, None)

    def option(self, *keys: str) -> Term:
        """A keyword argument, or an entry of this record or of one among the arguments."""
        records = (each.origin for each in (self, *self.arguments[:4]))
        holders = (self, *(record for record in records if record.is_list))
        found = (holder.argument(None, *keys) for holder in holders)
        return next(filter(None, found), Term(self.sheet, None))

    # Values

    @property
    def origin(self) -> Term:
        """What a variable of this file was given, or else the term itself."""
        return (self.is_reference and self._given) or self

    @lazy_attribute
    def _given(self) -> Term | None:
        """Never the term itself: workers collect no garbage, and a cycle would keep the tree."""
        term = self
        for _ in range(_DEPTH):
            if not (value := self.sheet.value_of(term)):
                break
            term = value
        return term if term is not self else None

    @property
    def result(self) -> Term:
        """What a function gives, if it has one way to end."""
        body = self.field("body")
        if not body.type.endswith(("block", "compound_statement")):
            return body
        last = body.children[-1:]
        is_only = self.sheet.reader.source.count(b"return", body.start, body.end) == 1
        values = (
            last[0].children if is_only and last and last[0].type in self._kinds.returns else []
        )
        return values[0] if values else Term(self.sheet, None)

    @property
    def items(self) -> list[Term]:
        """The members of a list. Anything else is a list of one."""
        origin = self.origin
        if origin.is_call and origin.name in ("asList", "of", "singletonList", "listOf", "arrayOf"):
            return origin.arguments
        return origin.arguments if origin.is_list else [self] if self else []

    @lazy_attribute
    def text(self) -> Text:
        return Speller(self.sheet).text(self)

    @property
    def literal(self) -> str:
        """Its text if all of it is known here, or else nothing."""
        known = [piece for piece in self.text if isinstance(piece, str) and piece != HOLE]
        return "".join(known) if len(known) == len(self.text) else ""

    @property
    def literals(self) -> list[str]:
        return [text for item in self.items if (text := item.literal)]

    @property
    def is_text(self) -> bool:
        return any(isinstance(piece, str) and piece != HOLE for piece in self.text)
