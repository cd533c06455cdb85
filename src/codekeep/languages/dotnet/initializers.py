"""Members that are named with no receiver, in object initializers and in patterns."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader, children
from codekeep.model.facts import Op
from codekeep.model.vocabulary import EdgeType

if TYPE_CHECKING:
    from tree_sitter import Node

_SAME_TYPE = (
    *("conditional_expression", "parenthesized_expression", "binary_expression"),
    *("switch_expression_arm", "switch_expression", "expression_element", "collection_element"),
)
_JOINED_PATTERNS = ("or_pattern", "and_pattern", "negated_pattern", "parenthesized_pattern")


def add_assigned_members(reader: Reader, initializer: Node) -> None:
    """`Title` in `new Book { Title = title }`"""
    holder = partial(_initialized, reader, initializer)
    for entry in children(initializer):
        if entry.type == "assignment_expression" and entry.children[0].type == "identifier":
            reader.add_key(entry.children[0], holder, EdgeType.WRITES)


def add_changed_member(reader: Reader, entry: Node) -> None:
    """`Title` in `book with { Title = title }`"""
    if entry.parent is not None:
        reader.add_key(entry.children[0], reader.lazy(entry.parent.child(0)), EdgeType.WRITES)


def add_matched_member(reader: Reader, subpattern: Node) -> None:
    """`Shelf` and `Row` in `book is { Shelf.Row: 1 }`"""
    names = _path(subpattern)
    for count, name in enumerate(names):
        reader.add_key(name, partial(_along, reader, subpattern, names[:count]))


def place_type(reader: Reader, node: Node) -> int:
    """The type that the code around `new()`, `{ ... }` or `[...]` calls for."""
    place = node.parent
    if place is None:
        return 0
    match place.type:
        case "return_statement" | "arrow_expression_clause":
            function = reader.frame_at(place.start_byte).draft
            return reader.wrap(Op.UNWRAP, function.type()) if function and function.type else 0
        case "assignment_expression":
            return _assigned(reader, place)
        case "variable_declarator" | "property_declaration":
            declaration = place.parent if place.type == "variable_declarator" else place
            return reader.type(declaration and declaration.child_by_field_name("type"))
        case "initializer_expression":
            return reader.wrap(Op.ELEMENT, _initialized(reader, place))
        case "collection_expression":
            return reader.wrap(Op.ELEMENT, place_type(reader, place))
        case "argument":
            return _parameter_type(reader, node)
    return place_type(reader, place) if place.type in _SAME_TYPE else 0


def closure_type(reader: Reader, closure: Node) -> int:
    """`book` is a `Book` in `Action<Book> open = book => ...`, and in `Lent += book => ...`."""
    is_passed = closure.parent is not None and closure.parent.type == "argument"
    return (forms.as_argument if is_passed else place_type)(reader, closure)


def _parameter_type(reader: Reader, node: Node) -> int:
    """While one argument's type is worked out, its neighbours do not ask for theirs."""
    is_creation = node.type == "implicit_object_creation_expression"
    return forms.as_argument(reader, node) if is_creation and not reader.placeholder else 0


def _initialized(reader: Reader, initializer: Node) -> int:
    made = initializer.parent
    if made is None:
        return 0
    if made.type == "implicit_object_creation_expression":
        return place_type(reader, made)
    if made.type.endswith("creation_expression"):
        return reader.type(made.child_by_field_name("type"))
    return place_type(reader, initializer) if made.type != "initializer_expression" else 0


def _assigned(reader: Reader, assignment: Node) -> int:
    target, around = assignment.children[0], assignment.parent
    if around is None or around.type != "initializer_expression":
        return reader.value(target)
    holder = _initialized(reader, around)
    if target.type == "identifier":
        return reader.wrap(Op.MEMBER, holder, reader.text(target))
    return reader.wrap(Op.INDEX, holder)


def _path(subpattern: Node) -> list[Node]:
    """The names before its colon."""
    names: list[Node] = []
    part = subpattern.children[0]
    while part.type == "member_access_expression":
        names.append(part.children[-1])
        part = part.children[0]
    return [part, *reversed(names)] if part.type == "identifier" else []


def _along(reader: Reader, subpattern: Node, names: list[Node]) -> int:
    clause = subpattern.parent
    is_by_name = clause is not None and clause.type == "property_pattern_clause"
    holder = matched(reader, clause.parent) if clause and is_by_name else 0
    return holder and reader.members(holder, map(reader.text, names))


def matched(reader: Reader, pattern: Node | None) -> int:
    """The value that a pattern is held against, as the type that the pattern names."""
    place = pattern.parent if pattern else None
    if pattern is None or place is None:
        return 0
    if named := reader.type(pattern.child_by_field_name("type")):
        return named
    if place.type in _JOINED_PATTERNS:
        return matched(reader, place)
    if place.type == "subpattern":
        return _along(reader, place, names) if (names := _path(place)) else 0
    if place.type == "switch_expression_arm":
        place = place.parent
    elif place.type == "switch_section":
        statement = place.parent and place.parent.parent
        return reader.value(statement and statement.child_by_field_name("value"))
    elif place.type != "is_pattern_expression":
        return 0
    return reader.value(place and place.child(0))
