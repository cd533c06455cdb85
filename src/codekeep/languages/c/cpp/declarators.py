"""What a C++ declaration says of its name: type, owner, template parameters and traits."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Declare, Draft, Lazy, Local
from codekeep.languages.c import syntax as c
from codekeep.model.facts import Op
from codekeep.model.vocabulary import TYPE_LABELS, Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_TEMPLATE_ARGUMENTS = re.compile(r"<(?:[^<>]|<[^<>]*>)*>")


def pointer_to(reader: Reader, pointee: int) -> int:
    return reader.emit(Op.BUILTIN, "*", pointee)


def as_qualified(reader: Reader, value: int, declaration: Node | None) -> int:
    """`const Cart &cart` and `Cart const *cart` reach only the `const` overloads of a method."""
    for part in declaration.children if declaration else ():
        if part.type == "type_qualifier" and reader.text(part) == "const":
            return reader.wrap(Op.READ_ONLY, value)
    return value


def _declared(reader: Reader, value: Lazy, around: list[Node]) -> Lazy:
    def held() -> int:
        result = value()
        declaration = around[0].parent if around else None
        if not result and around and around[0].type == "init_declarator":
            given = reader.value(around[0].child_by_field_name("value"))
            return as_qualified(reader, given, declaration)
        result = as_qualified(reader, result, declaration)
        for declarator in around:
            if declarator.type in ("pointer_declarator", "array_declarator"):
                result = pointer_to(reader, result)
            elif declarator.type == "function_declarator":
                if trailing := child_of_type(declarator, "trailing_return_type"):
                    result = sum(reader.types(trailing)[:1])
                if declarator is not around[-1]:
                    return reader.emit(Op.BUILTIN, forms.FUNCTION, result)
        return result

    return held


def binds_declarator(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    name, around = c.declared_name(node)
    held = _declared(reader, value, around)
    if name.type == "structured_binding_declarator":
        forms.binds_items(reader, name, held, declare)
    elif not name.is_missing:
        declare(name, held)


@dataclass
class _Template:
    """The last `template <typename T>` that was met."""

    end: int = 0  # of the declaration that it stands before
    names: list[str] = field(default_factory=list)


def add_template(reader: Reader, node: Node) -> None:
    """Type parameters stand before what they belong to, so they go in the scope around it."""
    names = []
    for parameter in children(node.child_by_field_name("parameters")):
        name = child_of_type(parameter, "type_identifier") if "type_" in parameter.type else None
        names.append(text := reader.text(name) if name else "")
        if text:
            variable = reader.class_of(reader.emit(Op.GENERIC, text))
            reader.add_local(text, Local(node.start_byte, node.end_byte, variable, is_type=True))
    template = reader.notes(_Template)
    template.end, template.names = node.end_byte, names


def refine(reader: Reader, draft: Draft) -> None:
    declarator = draft.name_node
    c.refine(reader, draft)
    name = draft.name_node
    if name is None or declarator is None or not draft.name:
        return
    template = reader.notes(_Template)
    if template.end and template.end <= draft.node.end_byte + 1:
        draft.generics = template.names if template.end >= draft.node.end_byte else []
    if draft.label == Label.Module:
        # What is in `inline namespace v2` is named without it.
        is_inline = reader.source.startswith(b"inline", draft.node.start_byte)
        draft.name = "" if is_inline else draft.name.replace("::", ".")
        return
    if draft.node.type == "enumerator" and (enum := draft.scope.frame.holder):
        draft.type = partial(reader.self_of, enum)
    if name.type in ("qualified_identifier", "template_type", "template_function"):
        _split_qualifier(reader, draft, name)
    if draft.label in TYPE_LABELS:
        bases = children(child_of_type(draft.node, "base_class_clause"))
        draft.bases = [reader.lazy_type(base) for base in bases if base.type != "access_specifier"]
    if draft.label in (Label.Function, Label.Type) and draft.type:
        draft.type = _declared(reader, draft.type, c.declared_name(declarator)[1])
    if draft.label == Label.Function:
        _refine_function(reader, draft, name)


def _refine_function(reader: Reader, draft: Draft, name: Node) -> None:
    """What stands around the parameters: `friend`, `const`, `override`, `= 0`."""
    holder = draft.scope.frame.holder
    if name.type == "template_function" and not draft.generics:
        draft.generics = [""]  # `template <> int bits<long>()` is called as its template is
    if draft.name == (holder.name if holder else draft.owner_path.rpartition(".")[2]):
        draft.traits |= Trait.CONSTRUCTOR
    body = draft.part("body")
    tail = reader.source[name.end_byte : body.start_byte if body else draft.node.end_byte]
    if re.search(rb"\)\s*const\b", tail):
        draft.traits |= Trait.CONSTANT
    if re.search(rb"\b(?:override|final)\b", tail):
        draft.traits |= Trait.OVERRIDE
    if body is None and b"default" not in tail.rpartition(b")")[2]:
        draft.traits |= Trait.DECLARATION
    if tail.replace(b" ", b"").endswith(b"=0;"):
        draft.traits |= Trait.ABSTRACT
    if reader.source.startswith(b"friend", max(0, draft.node.start_byte - 7)):
        draft.name = draft.name if body else ""
        draft.traits |= Trait.STATIC


def _split_qualifier(reader: Reader, draft: Draft, name: Node) -> None:
    text = "".join(reader.text(name).split())
    path, operator, symbol = text.partition("operator")
    *owner, last = _TEMPLATE_ARGUMENTS.sub("", path).lstrip(":").split("::")
    draft.name = last + operator + symbol
    if owner:
        draft.owner_path = ".".join(owner)
        scope = draft.scope.frame.lookup
        first = reader.emit(Op.TYPE_NAME, owner[0], scope)
        written = re.search(r"<([\w,]+)>::[^:]+$", path)
        variables = [reader.emit(Op.GENERIC, v) for v in written[1].split(",")] if written else []
        draft.owner = lambda: reader.instance(reader.members(first, owner[1:]), *variables)
