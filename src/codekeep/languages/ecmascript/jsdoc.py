"""The types that plain JavaScript writes in its comments: `/** @param {Cart} cart */`.

Nothing checks most of these, so they count only where they lead to a type of the project.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Draft, Lazy, Local
from codekeep.model.facts import Bind, Op

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE = r"\s*+\{([^{}@]{1,200}+)\}"
_PARAMETER = re.compile(rf"@(?:param|arg|argument){_TYPE}\s*+\[?([\w$]++)(?![.\[])")
_RESULT = re.compile(rf"@returns?{_TYPE}")
_DECLARED = re.compile(rf"@type{_TYPE}")
_ALIAS = re.compile(rf"@typedef{_TYPE}\s*+([\w$]++)")
_IMPORT = re.compile(
    r"""@import\s++([\w$]*+)[\s,]*+(?:\{([^{}@]*+)\})?[\s*]*+from\s*+["']([^"'\n]++)"""
)
_SPECIFIER = re.compile(r"([\w$]++)(?:\s++as\s++([\w$]++))?")
_NAMED = re.compile(
    r"""(?:import\(["']([^"']++)["']\)|([A-Za-z_$][\w$]*+))((?:\.[\w$]++)*+)(?:\.?<(.*)>)?""",
    re.DOTALL,
)
_LONGEST_COMMENT = 8192


class _Parameters(dict[Draft, dict[str, str]]):
    """For each function, the text of each parameter's type."""


def refine(reader: Reader, draft: Draft, is_variable: bool) -> None:
    """What a function takes and returns, or what a variable holds."""
    start = (draft.extent or draft.node).start_byte
    comment = _comment_before(reader, start)
    if found := (_DECLARED if is_variable else _RESULT).search(comment):
        draft.values.append(partial(_type, reader, found[1], start))
    if parameters := {name: text for text, name in _PARAMETER.findall(comment)}:
        reader.notes(_Parameters)[draft] = parameters


def parameter(reader: Reader, function: Draft, name: str, position: int) -> Lazy | None:
    text = function.doc and reader.notes(_Parameters).get(function, {}).get(name)
    if not text or text.islower():
        return None
    return partial(_type, reader, text, function.node.start_byte)


def parenthesized(reader: Reader, node: Node) -> int:
    """`/** @type {Cart} */ (found)` is a cast."""
    cast = _DECLARED.search(_comment_before(reader, node.start_byte))
    declared = _type(reader, cast[1], node.start_byte) if cast else 0
    return reader.either((declared, *map(reader.value, children(node)[:1])))


def add_comment(reader: Reader, comment: Node) -> None:
    """One with a tag that declares something: `@type`, `@typedef` or `@import`."""
    text, start = reader.text(comment), comment.start_byte
    for spelled, name in _ALIAS.findall(text):
        if spelled.startswith("import("):
            reader.add_binding(Bind.IMPORT, name, partial(_imported_type, reader, spelled))
    for default, named, path in _IMPORT.findall(text):
        module = reader.emit(Op.MODULE, path)
        for name, alias in _SPECIFIER.findall(named) + [("default", default)] * bool(default):
            member = partial(reader.emit, Op.MEMBER, name, module)
            reader.add_binding(Bind.IMPORT, alias or name, member)
    if (found := _DECLARED.search(text)) and (statement := comment.next_named_sibling):
        for written in children(statement)[:1]:
            _declare(reader, written, partial(_type, reader, found[1], start))


def _declare(reader: Reader, written: Node, declared: Lazy) -> None:
    """The comment stands above `let cart` in a function, or above `this.cart = null`."""
    target = written.children[0] if written.child_count else written
    if written.type == "variable_declarator" and reader.scope.is_local:
        reader.add_local(reader.text(target), Local(0, END, declared, declared=True))
    elif written.type == "assignment_expression" and target.type == "member_expression":
        reader.bind(target, declared, lambda name, value: None)


def _comment_before(reader: Reader, position: int) -> str:
    source = reader.source
    if not source[max(0, position - 80) : position].rstrip().endswith(b"*/"):
        return ""
    start = source.rfind(b"/**", max(0, position - _LONGEST_COMMENT), position)
    comment = source[start:position].decode() if start >= 0 else ""
    return comment if comment.count("*/") == 1 else ""


def _type(reader: Reader, text: str, position: int) -> int:
    """An unknown alternative keeps `{Object}` or `{Error}` from ruling out the project's types."""
    found = reader.either(_alternative(reader, each, position) for each in _split(text, "|"))
    return found and reader.emit(Op.EITHER, "", found, 0)


def _alternative(reader: Reader, text: str, position: int) -> int:
    """`?Cart`, `Cart[]`, `Promise.<Cart>` or `import("./cart").Cart`."""
    text = text.strip(" \t\n*?!=").removeprefix("readonly ")
    if text.endswith("[]"):
        return reader.wrap(Op.BUILTIN, _type(reader, text[:-2], position), "Array")
    if text.startswith("(") and text.endswith(")"):
        return _type(reader, text[1:-1], position)
    found = _NAMED.fullmatch(text)
    if found is None or (text.islower() and not found[1]):
        return 0
    if found[1]:
        named = _imported_type(reader, text)
    else:
        named = forms.dotted_type(reader, found[2] + found[3], position)
    arguments = [_type(reader, each, position) for each in _split(found[4] or "", ",")]
    return reader.instance(named, *arguments)


def _imported_type(reader: Reader, text: str) -> int:
    found = _NAMED.match(text)
    if found is None or not found[1]:
        return 0
    return reader.members(reader.emit(Op.MODULE, found[1]), found[3].split(".")[1:])


def _split(text: str, separator: str) -> Iterator[str]:
    """At each separator that is in no brackets."""
    depth = start = 0
    for at, mark in enumerate(text + separator):
        depth += (mark in "<([") - (mark in ">)]")
        if mark == separator and not depth and at > start:
            yield text[start:at]
            start = at + 1
