"""Smart casts: after `shape is Circle` has held, `shape` is a `Circle`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from codekeep.extract.forms import child_of_type
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Local
from codekeep.languages.jvm.kotlin.forms import RECEIVER
from codekeep.model.vocabulary import EdgeType

if TYPE_CHECKING:
    from tree_sitter import Node

Span = tuple[int, int]

# Calls that return only if their argument holds.
_ASSERTIONS = (b"require", b"check", b"assertTrue")
_ENDINGS = (b"error(", b"fail(")
# If `a && b` holds, so do both. If `a || b` fails, so do both.
_JOINED = {True: "conjunction_expression", False: "disjunction_expression"}
_LONGEST_CONDITION = 16


class _Cast(NamedTuple):
    subject: Node
    local: Local


class _CastProperties(list[_Cast]):
    """A cast is kept as a local, which hides the property that it is of."""


def add_test(reader: Reader, test: Node) -> None:
    """`shape is Circle`, or `shape !is Circle`"""
    subject, operator = test.children[:2]
    if operator.type in ("is", "!is"):
        for span in _where_known(test, holds=operator.type == "is"):
            _narrow(reader, subject, children(test)[-1], span)


def add_branch(reader: Reader, test: Node) -> None:
    """`when (shape) { is Circle -> ... }`, where that is the branch's only condition."""
    entry = test.parent and test.parent.parent
    when = entry.parent if entry else None
    given = children(when and child_of_type(when, "when_subject"))
    parts = children(entry)
    if given and len(parts) == 2 and test.children[0].type == "is":
        is_declared = given[0].type == "variable_declaration"
        subject = children(given[0])[0] if is_declared else given[0]
        _narrow(reader, subject, children(test)[-1], parts[-1].byte_range)


def add_conversion(reader: Reader, cast: Node) -> None:
    """`shape as Circle` throws unless it is one. Read from the statement that holds just that."""
    if cast.children[1].type == "as":
        _narrow(reader, cast.children[0], children(cast)[-1], (cast.end_byte, END))


def _where_known(condition: Node, holds: bool) -> Iterator[Span]:
    """The code that runs only if a condition holds, or only if it fails."""
    for _ in range(_LONGEST_CONDITION):
        around = condition.parent
        if around is None:
            return
        if around.type == _JOINED[holds]:
            yield condition.end_byte, around.end_byte
        elif around.type == "prefix_expression" and around.children[0].type == "!":
            holds = not holds
        elif around.type != "parenthesized_expression":
            yield from _guarded_by(around, holds)
            return
        condition = around


def _guarded_by(guard: Node, holds: bool) -> Iterator[Span]:
    if guard.type == "if_expression":
        yield from _branches(guard, holds)
    elif holds and guard.type in ("when_condition", "while_statement"):
        whole = guard.parent if guard.type == "when_condition" else guard
        if len(parts := children(whole)) == 2:
            yield parts[-1].byte_range
    elif holds and guard.type == "value_argument" and _is_asserted(guard):
        yield guard.end_byte, END


def _branches(choice: Node, holds: bool) -> Iterator[Span]:
    """After `if (shape !is Circle) return`, the rest of the block is such a branch too."""
    taken, other = map(choice.child_by_field_name, ("consequence", "alternative"))
    if not holds:
        taken, other = other, taken
    if taken is not None:
        yield taken.byte_range
    is_statement = choice.parent is not None and choice.parent.type == "statements"
    if other is not None and is_statement and _never_ends(other):
        yield choice.end_byte, END


def _never_ends(branch: Node) -> bool:
    last = branch
    while last.type in ("control_structure_body", "statements") and (parts := children(last)):
        last = parts[-1]
    if last.type == "call_expression":
        return (last.text or b"").startswith(_ENDINGS)
    return last.type == "jump_expression"


def _is_asserted(argument: Node) -> bool:
    suffix = argument.parent and argument.parent.parent
    callee = suffix.prev_sibling if suffix else None
    return callee is not None and not callee.child_count and callee.text in _ASSERTIONS


def _narrow(reader: Reader, subject: Node, spelling: Node, span: Span) -> None:
    local = Local(*span, reader.lazy_type(spelling), declared=True)
    if subject.type == "this_expression" and subject.text == b"this":
        reader.add_local(RECEIVER, local)
    elif subject.type == "simple_identifier":
        reader.add_local(reader.text(subject), local)
        reader.notes(_CastProperties).append(_Cast(subject, local))


def add_hidden_reads(reader: Reader) -> None:
    """In `if (state is Done) state.show()`, the second `state` reads the property too."""
    casts = reader.notes(_CastProperties)
    properties: dict[int, Node] = {}  # by the id of the local that hides it
    for subject, local in casts:
        name, start = reader.text(subject), subject.start_byte
        hidden = reader.find(name, start, reader.frame_at(start))
        is_declared_here = subject.parent and subject.parent.type == "variable_declaration"
        origin = properties.get(id(hidden)) if hidden or is_declared_here else subject
        if origin is not None:
            properties[id(local)] = origin
            _add_reads(reader, origin, local)


def _add_reads(reader: Reader, subject: Node, local: Local) -> None:
    name, block = reader.text(subject), subject
    while block.end_byte < local.end and block.parent:
        block = block.parent
    word = re.compile(rb"(?<![\w.])%b\b(?!\s*=[^=])" % re.escape(name.encode()))
    for found in word.finditer(reader.source, local.start, local.end):
        node, frame = block.descendant_for_byte_range(*found.span()), reader.frame_at(found.start())
        is_name = node is not None and node.type.endswith("_identifier")
        if node and is_name and reader.find(name, found.start(), frame) is local:
            line = node.start_point[0] + 1
            reader.sites.append((EdgeType.USAGE, reader.value(subject), frame.symbol, line))
