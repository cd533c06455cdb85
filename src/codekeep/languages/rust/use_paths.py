"""Rust's paths, and the declarations that bind them: `use`, `mod` and `extern crate`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Draft
from codekeep.model.facts import Op
from codekeep.model.vocabulary import Label

if TYPE_CHECKING:
    from tree_sitter import Node


def _inline_modules(reader: Reader, position: int) -> list[Draft]:
    """The `mod` blocks around a position, innermost first."""
    found = []
    index = reader.frame_at(position).symbol
    while index:
        draft = reader.drafts[index - 1]
        if draft.label == Label.Module:
            found.append(draft)
        index = draft.scope.frame.symbol
    return found


def path_value(reader: Reader, parts: list[str], position: int, last: int = Op.MEMBER) -> int:
    """`last` is the operation for the final segment."""
    first, *rest = parts
    if first in ("self", "super"):
        steps = parts.count("super")
        rest = [part for part in parts if part not in ("self", "super")]
        around = _inline_modules(reader, position)
        if steps < len(around):
            base = reader.emit(Op.SYMBOL, "", around[steps].index)
        else:
            base = reader.emit(Op.MODULE, "/".join(["self"] + ["super"] * (steps - len(around))))
    elif first in ("crate", "$crate"):
        base = reader.emit(Op.MODULE, "crate")
    elif first == "Self":
        base = reader.class_of(reader.this(position))
    elif not first:
        base, rest = reader.emit(Op.MODULE, rest[0] if rest else ""), rest[1:]
    else:
        base = reader.name(first, position, Op.TYPE_NAME if rest else Op.NAME)
        if rest and first in reader.local_names:
            # After a function's own `use shapes::Kind;`, `Kind::Round` still names `Kind`.
            base = reader.wrap(Op.FIRST, base, first)
    return reader.emit(last, rest[-1], reader.members(base, rest[:-1])) if rest else base


def scoped(reader: Reader, node: Node, last: int = Op.MEMBER) -> int:
    text = reader.text(node)
    if "<" not in text:
        return path_value(reader, "".join(text.split()).split("::"), node.start_byte, last)
    holder, name = node.child_by_field_name("path"), node.child_by_field_name("name")
    return reader.emit(last, reader.text(name), reader.type(holder)) if name else 0


def add_use(reader: Reader, node: Node) -> None:
    def visit(item: Node | None, prefix: list[str]) -> None:
        if item is None:
            return
        if item.type == "use_list":
            for child in children(item):
                visit(child, prefix)
            return
        path = item.child_by_field_name("path") if "use_" in item.type else item
        text = (
            reader.text(path or item).rstrip("*: \n") if path or item.type == "use_wildcard" else ""
        )
        parts = prefix + ("".join(text.split()).split("::") if text else [])
        if item.type == "scoped_use_list":
            visit(item.child_by_field_name("list"), parts)
        elif parts:
            parts = parts[:-1] if parts[-1] == "self" and len(parts) > 1 else parts
            alias = item.child_by_field_name("alias")
            name = reader.text(alias) if alias else parts[-1]
            value = path_value(reader, parts, node.start_byte)
            reader.add_import(None if item.type == "use_wildcard" else name, value, item)

    visit(node.child_by_field_name("argument"), [])


def add_module(reader: Reader, node: Node) -> None:
    """`mod name;` and `extern crate name;`"""
    name, alias = node.child_by_field_name("name"), node.child_by_field_name("alias")
    if name is None:
        return
    text = reader.text(name)
    if node.type == "mod_item":
        inline = [draft.name for draft in _inline_modules(reader, node.start_byte)[::-1]]
        before = reader.source[max(0, node.start_byte - 200) : node.start_byte]
        placed = re.search(rb'[\[, ]path\s*=\s*"([^"]+)"\)?\]\s*(?:#\[.*\]\s*)*$', before)
        text = "./" + placed[1].decode() if placed else "/".join(["self", *inline, text])
    reader.add_import(reader.text(alias or name), reader.emit(Op.MODULE, text), node)
