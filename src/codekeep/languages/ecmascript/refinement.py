"""Corrects each definition, by what stands at its head and around it."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract.forms import child_of_type
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Draft, Local, unknown
from codekeep.languages.ecmascript import jsdoc, prototypes
from codekeep.languages.ecmascript.commonjs import note_exports_alias
from codekeep.languages.ecmascript.frameworks import options, react
from codekeep.languages.ecmascript.literals import all_found
from codekeep.model.facts import Bind, Op
from codekeep.model.language import words
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_HANDS_ON = words("arguments return_statement jsx_expression array")
# `require("express").Router()` makes a router, which is a variable and no import.
_REQUIRED = re.compile(rb"require\((?!.express.\)(?:\.Router)?\()")
_DECLARED_FUNCTION = re.compile(rb"(?m)^(?:async )?function[ *]++([\w$]++)")


def refine(reader: Reader, draft: Draft) -> None:
    node = draft.node
    function = draft.part("function") or node
    if node.type == "property_signature":
        _refine_property(draft)
    elif draft.label == Label.Variable:
        _refine_variable(reader, draft)
    elif node.type == "type_alias_declaration" and _is_mapped(draft.part("body")):
        draft.label, draft.type = Label.Type, reader.lazy_type(draft.part("body"))
    elif node.id in reader.defined:
        _give_name_to_itself(reader, draft)
    else:
        _refine_head(reader, draft, function)
        if owner := draft.label == Label.Method and prototypes.filled_by(reader, node):
            prototypes.add_method(reader, draft, owner, node.start_byte)
        else:
            _refine_place(reader, draft, function)
    if draft.doc and reader.spec.name == "javascript":
        jsdoc.refine(reader, draft, draft.label == Label.Variable)


def _give_name_to_itself(reader: Reader, draft: Draft) -> None:
    """`{ next: function step() {...} }` is known by its key, and only inside as `step`."""
    itself = partial(reader.emit, Op.SYMBOL, "", reader.defined[draft.node.id].index)
    reader.add_local(draft.name, Local(0, END, itself, is_type=True))
    draft.name = ""


def _is_mapped(body: Node | None) -> bool:
    """`{ [K in keyof T]: ... }` declares no member of its own."""
    return [member.type for member in children(body)] == ["index_signature"]


def _refine_head(reader: Reader, draft: Draft, function: Node) -> None:
    if function is not draft.node and (body := function.child_by_field_name("body")):
        draft.captures["body"] = [body]
    if draft.label in TYPE_LABELS:
        for clause in children(child_of_type(function, "class_heritage", "extends_type_clause")):
            for base in [clause] if clause.type != "implements_clause" else children(clause):
                draft.bases.append(reader.lazy_type(base))
    elif returned := function.child_by_field_name("return_type"):
        draft.type = reader.lazy_type(returned)
    if reader.source.startswith((b"async ", b"async("), function.start_byte):
        draft.traits |= Trait.ASYNC
    if draft.name == "constructor":
        draft.traits |= Trait.CONSTRUCTOR
    if draft.label == Label.Function:
        react.note_component(reader, draft)


def _refine_place(reader: Reader, draft: Draft, function: Node) -> None:
    """What follows from where a definition is written."""
    node = draft.node
    if draft.label == Label.Method and (draft.scope.is_local or not draft.scope.frame.holder):
        draft.traits |= Trait.UNNAMED if not draft.scope.frame.symbol else 0
    if function.type != "arrow_function" and draft.label not in TYPE_LABELS:
        _bind_this(reader, draft)
    if draft.label == Label.Method and options.is_computed(node):
        draft.traits |= Trait.PROPERTY
    if node.type in ("function_expression", "pair", "method_definition"):
        _note_handed_on(reader, draft)
    if node.type == "function_expression" and draft.scope.is_local:
        _keep_name_inside(reader, draft)
    if node.type == "assignment_expression":
        _refine_assigned(reader, draft, function)
    elif draft.name == "default" and (name := function.child_by_field_name("name")):
        draft.name = reader.text(name)


def _refine_property(draft: Draft) -> None:
    """A property of a nameless type, as in `function pay(to: { name: string })`, is a symbol too.

    The query calls it a type, because a variable in a function would be taken for a local.
    """
    draft.label = Label.Variable
    holder, spelling = draft.scope.frame.holder, draft.part("type")
    draft.opens = spelling is not None and b"{" in (spelling.text or b"")
    if holder is None or draft.scope.is_local or holder.part("body") != draft.node.parent:
        draft.traits |= Trait.UNNAMED
        if draft.scope.is_local or holder is None:
            draft.traits |= Trait.PARAMETER


def _bind_this(reader: Reader, draft: Draft) -> None:
    """A function that is no member of a class does not share the `this` of the code around it."""
    if draft.scope.frame.holder and not draft.scope.is_local and draft.node.type != "pair":
        return
    if draft.label == Label.Method and (holder := draft.node.parent) and holder.type == "object":
        draft.this = partial(options.this_in, reader, holder)
    elif draft.name[:1].isupper():
        draft.this = lambda: reader.instance(reader.emit(Op.SYMBOL, "", draft.index))
        prototypes.note_constructor(reader, draft)
    else:
        draft.this = unknown


def _note_handed_on(reader: Reader, draft: Draft) -> None:
    """A function written in an argument or a result is used there, whatever it is called later."""
    node = draft.node
    if node.type != "function_expression":
        if draft.scope.frame.holder:
            return
        node = node.parent or node
    place, index = node.parent, len(reader.drafts) + 1
    if place and place.type in _HANDS_ON and draft.name and not reader.is_full(index):
        used = reader.emit(Op.SYMBOL, "", index)
        reader.sites.append((EdgeType.USAGE, used, draft.scope.frame.symbol, draft.first_row + 1))


def _keep_name_inside(reader: Reader, draft: Draft) -> None:
    """`return function pay() {...}` hides no other `pay` from the code around it."""
    draft.traits |= Trait.UNNAMED
    if not reader.is_full(index := len(reader.drafts) + 1):
        itself = partial(reader.emit, Op.SYMBOL, "", index)
        reader.add_local(draft.name, Local(*draft.node.byte_range, itself, is_type=True))


def _refine_assigned(reader: Reader, draft: Draft, function: Node) -> None:
    """`a.b = function` exports a function, or adds a method to something."""
    left = draft.node.child(0)
    holder = left.child(0) if left else None
    path = reader.text(holder) if holder else ""
    if path in ("exports", "module.exports", "module"):
        draft.traits |= Trait.EXPORTED
        if path == "module":
            name = function.child_by_field_name("name")
            draft.name = reader.text(name) if name else "default"
        elif _is_defined_too(reader, draft.name):
            draft.traits |= Trait.UNNAMED
    elif path.removesuffix(".prototype").isidentifier() and path != "this" and holder:
        prototypes.add_method(reader, draft, path.removesuffix(".prototype"), holder.start_byte)
        draft.traits |= 0 if path.endswith(".prototype") else Trait.STATIC
    else:
        if path == "this" and function.type == "function_expression":
            draft.this = None  # it is called on the object that it is put on
        draft.label = Label.Method if draft.label == Label.Function else draft.label
        draft.traits |= Trait.UNNAMED


def _is_defined_too(reader: Reader, name: str) -> bool:
    """Beside `function pay() {}`, `exports.pay = function () {}` is `pay` only to other files."""
    return name.encode() in all_found(reader, _DECLARED_FUNCTION)


def _refine_variable(reader: Reader, draft: Draft) -> None:
    value = draft.part("value")
    if value is not None and _REQUIRED.match(reader.source, value.start_byte):
        reader.add_binding(Bind.IMPORT, draft.name, lambda: draft.values[0]())
        draft.name = ""
    elif value is not None and not draft.scope.frame.symbol:
        note_exports_alias(reader, draft.name, value)
