"""Object literals and nameless object types, and the parts of a call."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import unquoted
from codekeep.extract.reader import Reader, children
from codekeep.model.facts import SPREAD, Op
from codekeep.model.language import words

if TYPE_CHECKING:
    from tree_sitter import Node


FUNCTIONS = words("arrow_function function_expression generator_function")
_PROPERTIES = 256
_AROUND_A_RESULT = words("statement_block return_statement parenthesized_expression")


def entries(literal: Node | None) -> dict[str, Node]:
    """The node of each value in `{ a: 1, b, c() {} }`, by its key."""
    if literal is None or literal.type != "object":
        return {}
    return {key_of(each): each.child_by_field_name("value") or each for each in children(literal)}


def key_of(entry: Node) -> str:
    if entry.type == "spread_element":
        return SPREAD
    key = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
    return unquoted((key.text or b"").decode())


def object_value(reader: Reader, node: Node) -> int:
    """An object, or the type of one. A property of a type is a symbol, and so is a method."""
    properties: list[tuple[str, int]] = []
    for child in children(node)[:_PROPERTIES]:
        if child.type == "spread_element":
            value = reader.value(child.named_child(0))
        elif child.type == "property_signature":
            value = forms.closure(reader, child)
        else:
            value = reader.value(child.child_by_field_name("value") or child)
        if value and (key := key_of(child)) and " " not in key:
            properties.append((key, value))
    if not properties:
        return 0
    keys, values = zip(*properties, strict=True)
    return reader.emit(Op.RECORD, " ".join(keys), *values)


def merged(reader: Reader, parts: list[int]) -> int:
    """An object with the members of all these."""
    known = [part for part in parts if part]
    if len(known) < 2:
        return sum(known)
    return reader.emit(Op.RECORD, " ".join([SPREAD] * len(known)), *known)


def returned_literal(function: Node | None) -> Node | None:
    """The object in `() => ({...})`, or in `data() { return {...} }`."""
    node = function.child_by_field_name("body") if function else None
    while node is not None and node.type in _AROUND_A_RESULT:
        inner = children(node)
        node = inner[-1] if inner else None
    return node if node is not None and node.type == "object" else None


def called_name(call: Node | None) -> str:
    """`memo` for `memo(Card)`, for `React.memo(Card)` and for `memo<Props>()(Card)`."""
    node = call
    while node is not None and (kind := node.type) == "call_expression":
        node = node.child(0)
    if node is None or node is call:
        return ""
    if kind == "await_expression":
        node = node.children[-1]
        kind = node.type
    if kind == "member_expression":
        node = node.child_by_field_name("property") or node
    return (node.text or b"").decode() if kind == "import" or not node.child_count else ""


def arguments_of(call: Node) -> list[Node]:
    return children(call.child_by_field_name("arguments"))


def call_around(argument: Node) -> Node | None:
    parent = argument.parent
    return parent.parent if parent is not None and parent.type == "arguments" else None


def type_arguments(reader: Reader, call: Node) -> list[int]:
    return [*map(reader.type, children(call.child_by_field_name("type_arguments")))]


class _Mentions(dict[bytes, bool]):
    pass


def mentions(reader: Reader, package: bytes) -> bool:
    """Whether the file names a package, and so may use it."""
    known = reader.notes(_Mentions)
    if package not in known:
        known[package] = package in reader.source
    return known[package]


class _Found(dict[re.Pattern[bytes], frozenset[bytes]]):
    pass


def all_found(reader: Reader, pattern: re.Pattern[bytes]) -> frozenset[bytes]:
    """What a pattern's one group matches anywhere in the file."""
    known = reader.notes(_Found)
    if pattern not in known:
        known[pattern] = frozenset(pattern.findall(reader.source))
    return known[pattern]
