"""How Kotlin is read."""

from __future__ import annotations

from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Declare, Draft, Lazy, Local, Parameter, unknown
from codekeep.extract.spec import Syntax
from codekeep.languages.jvm import preamble as jvm
from codekeep.languages.jvm.kotlin import rewrites, smart_casts
from codekeep.languages.jvm.kotlin.forms import (
    RECEIVER,
    VALUES,
    LocalExtensions,
    callback,
    lambda_receiver,
)
from codekeep.languages.jvm.kotlin.type_forms import RECEIVER_PLACE, TYPES, spelling_in
from codekeep.model.facts import Formal, Op, Passed
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node


def _import(reader: Reader, node: Node) -> None:
    written, alias = child_of_type(node, "identifier"), child_of_type(node, "import_alias")
    if written is None:
        return
    path = reader.text(written).replace(".Companion.", ".").replace("`", "")
    is_wildcard = child_of_type(node, "wildcard_import") is not None
    jvm.add_import(reader, node, path, is_wildcard, alias and reader.text(children(alias)[-1]))
    # An extension is filed under its receiver, so `KotlinRules.other_key` has to find it.
    package, _, name = path.rpartition(".")
    if not is_wildcard:
        reader.add_dependency(reader.emit(Op.KEY, name, reader.emit(Op.NAMESPACE, package)), node)


def _companion(reader: Reader, node: Node) -> None:
    """A companion's members are its class's, so its name stands for the class."""
    holder, name = reader.scope.frame.holder, child_of_type(node, "type_identifier")
    if name is not None:
        reader.add_field(holder, reader.text(name), partial(reader.self_of, holder))


def _type_use(reader: Reader, node: Node) -> None:
    """A type holds its arguments here, so each is recorded, where `@use.type` would skip them."""
    if node.type == "navigation_expression":  # as in `Cart.Line::class`
        names = [*takewhile(str.isidentifier, reader.text(node).split("."))]
    else:
        names = [reader.text(part) for part in node.children if part.type == "type_identifier"]
    for count in range(1, len(names) + 1):
        if names[count - 1][:1].isupper():
            named = forms.dotted_type(reader, ".".join(names[:count]), node.start_byte)
            site = (EdgeType.USES_TYPE, named, reader.scope.frame.symbol, node.start_point[0] + 1)
            reader.sites.append(site)


def _variable(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    spelling = spelling_in(node)
    declare(children(node)[0], (lambda: reader.type(spelling) or value()) if spelling else value)


def _is_rest(reader: Reader, parameter: Node) -> bool:
    is_inside = parameter.type == "class_parameter"
    before = child_of_type(parameter, "modifiers") if is_inside else parameter.prev_sibling
    return before is not None and "vararg" in reader.text(before).split()


def _binds_name(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    """The property of `class Bag(vararg val items: Item)` is an array."""
    parent = node.parent
    is_array = parent is not None and parent.type == "class_parameter" and _is_rest(reader, parent)
    declare(node, reader.lazy_part(Op.BUILTIN, value, "Array") if is_array else value)


def _parameter(reader: Reader, node: Node) -> Parameter:
    """In a function's list, a default value and `vararg` stand beside the parameter's node."""
    after = child_of_type(node, "=") if node.type == "class_parameter" else node.next_sibling
    name = child_of_type(node, "simple_identifier") or node
    spelling = spelling_in(node)
    formal = Formal(
        reader.text(name).strip("`"),
        Passed.REST if _is_rest(reader, node) else Passed.EITHER_WAY,
        reader.text(spelling) if spelling else "",
        has_default=after is not None and after.type == "=",
    )
    return Parameter(reader.lazy_type(spelling), spelling, formal)


def _parameters(reader: Reader, node: Node) -> None:
    draft = reader.scope.frame.draft
    for parameter in [_parameter(reader, n) for n in node.children if n.type == "parameter"]:
        value = parameter.type
        if parameter.formal.passed == Passed.REST:
            value = reader.lazy_part(Op.BUILTIN, value, "Array")
        reader.add_local(parameter.formal.name, Local(0, END, value, True))
        if draft:
            draft.parameters.append(parameter)


def _lambda(reader: Reader, node: Node) -> None:
    draft, listed = reader.scope.frame.draft, children(child_of_type(node, "lambda_parameters"))
    if draft is None or draft.index:
        return
    reader.add_local(RECEIVER, Local(0, END, partial(lambda_receiver, reader, node)))
    if not listed:
        # With no parameter of its own, a lambda sees the `it` of the one around it.
        outer = reader.find("it", node.start_byte, reader.scope.frame)
        keeps = outer if _takes_nothing(node) else None
        value = partial(reader.content, keeps) if keeps else partial(callback, reader, node, 0)
        reader.add_local("it", Local(0, END, value))
    for position, parameter in enumerate(listed[:RECEIVER_PLACE]):
        draft.parameters.append(Parameter(unknown, None, Formal("")))
        reader.bind(
            parameter,
            partial(callback, reader, node, position),
            lambda name, part: reader.add_local(reader.text(name).strip("`"), Local(0, END, part)),
        )
    if body := children(child_of_type(node, "statements")):
        draft.values.append(reader.lazy(body[-1]))


def _takes_nothing(function: Node) -> bool:
    suffix = function.parent and function.parent.parent
    callee = suffix.prev_sibling if suffix else None
    if callee is not None and callee.type == "navigation_expression":
        callee = children(callee)[-1]
    name = (callee.text or b"").lstrip(b"?.") if callee and callee.child_count < 3 else b""
    return name in (b"apply", b"run", b"with", b"lazy") or name.startswith(b"build")


def _accessor(reader: Reader, node: Node) -> None:
    """On a line of its own an accessor follows its property's node, yet it is a part of that."""
    before = node.prev_named_sibling
    while before is not None and (before.is_extra or before.type in ("getter", "setter")):
        before = before.prev_named_sibling
    inside = node.parent is not None and node.parent.type == "property_declaration"
    declaration = node.parent if inside else before
    if (held := reader.defined.get(declaration.id) if declaration else None) is None:
        return
    reader.scope.frame.symbol, held.last_row = held.index, node.end_point[0]
    if held.owner:
        reader.add_local(RECEIVER, Local(0, END, held.owner))
    if held.values:
        reader.add_local("field", Local(0, END, held.values[0]))
    if node.type == "getter":
        held.values.append(reader.lazy(node))
    elif (parameter := child_of_type(node, "parameter_with_optional_type")) and held.values:
        reader.add_local(reader.text(children(parameter)[0]), Local(0, END, held.values[0]))


def _body(reader: Reader, node: Node) -> None:
    draft = reader.scope.frame.draft
    if draft and draft.owner:
        reader.add_local(RECEIVER, Local(0, END, draft.owner))
    elif draft and (receiver := draft.node.child_by_field_name("receiver")):
        reader.add_local(RECEIVER, Local(0, END, reader.lazy_type(receiver)))
    if draft and child_of_type(node, "="):
        draft.values.append(reader.lazy(node))


def _extend(reader: Reader, draft: Draft, receiver: Node) -> None:
    if draft.scope.is_local:
        reader.notes(LocalExtensions).add(draft.name)
        return
    spelling = reader.text(receiver).partition("<")[0].strip("?() ")
    name = spelling if spelling.replace(".", "").isidentifier() else "Any"
    # `Any` has no expression of its own, and a receiver must have one.
    draft.owner = lambda: reader.type(receiver) or reader.emit(Op.BUILTIN, "any")
    draft.keeps_this = True
    draft.owner_path = name
    draft.traits |= Trait.EXTENSION | Trait.STATIC
    if draft.label == Label.Variable:
        draft.label = Label.Method
        draft.traits |= Trait.PROPERTY


def _refine_constructor(reader: Reader, draft: Draft) -> None:
    node, holder = draft.node, draft.scope.frame.holder
    draft.name = holder.name if holder else ""
    listed = children(node.parent) if node.type == "(" else []
    draft.parameters += [_parameter(reader, n) for n in listed if n.type == "class_parameter"]


def _refine_type(reader: Reader, draft: Draft) -> None:
    bases = (base for base in children(draft.node) if base.type == "delegation_specifier")
    draft.bases += map(reader.lazy_type, bases)
    if draft.label == Label.Enum:
        jvm.add_enum_methods(reader, draft)
        reader.add_field(draft, "entries", jvm.all_constants(reader, draft))


def _set_visibility(draft: Draft) -> None:
    """All is public unless it is marked, so the table of modifiers marks what is not."""
    holder = draft.scope.frame.holder
    draft.traits ^= Trait.EXPORTED
    if draft.scope.is_local or (holder and not holder.traits & Trait.EXPORTED):
        draft.traits &= ~Trait.EXPORTED
    if holder and not draft.owner:
        draft.traits &= ~Trait.FILE_LOCAL


def _refine(reader: Reader, draft: Draft) -> None:
    node, holder = draft.node, draft.scope.frame.holder
    if draft.traits & Trait.TEST and node.type == "call_expression" and not reader.is_test:
        draft.name = ""
    elif draft.traits & Trait.CONSTRUCTOR:
        _refine_constructor(reader, draft)
    elif node.type == "enum_entry":
        jvm.make_enum_constant(reader, draft)
    elif draft.label in TYPE_LABELS:
        _refine_type(reader, draft)
    elif node.type == "function_declaration":
        draft.type = reader.lazy_type(spelling) if (spelling := spelling_in(node)) else None
        draft.traits |= 0 if draft.part("body") else Trait.DECLARATION
    receiver = node.child_by_field_name("receiver")
    if receiver is not None:
        _extend(reader, draft, receiver)
    if holder and node.parent and node.parent.parent:
        draft.traits |= Trait.STATIC if node.parent.parent.type == "companion_object" else 0
    _set_visibility(draft)


QUERIES = {"kotlin": ("kotlin.scm",)}

SYNTAX = Syntax(
    values=VALUES,
    types=TYPES,
    patterns={
        "simple_identifier": _binds_name,
        "variable_declaration": _variable,
        "multi_variable_declaration": forms.binds_items,
    },
    statements={
        "source_file": rewrites.hide_added_modifiers,
        "import_header": _import,
        "companion_object": _companion,
        **dict.fromkeys(("user_type", "callable_reference", "navigation_expression"), _type_use),
        "function_value_parameters": _parameters,
        "function_body": _body,
        "check_expression": smart_casts.add_test,
        "type_test": smart_casts.add_branch,
        "as_expression": smart_casts.add_conversion,
        "lambda_literal": _lambda,
        **dict.fromkeys(("getter", "setter"), _accessor),
    },
    modifiers={
        **jvm.MODIFIERS,
        "AfterTest": Trait.FIXTURE,
        "internal": Trait.EXPORTED,
        "private": Trait.EXPORTED | Trait.FILE_LOCAL | Trait.PRIVATE,
        "suspend": Trait.ASYNC,
    },
    passed=Passed.EITHER_WAY,
    prepare=rewrites.prepare,
    refine=_refine,
    finish=smart_casts.add_hidden_reads,
)
