"""How C#'s definitions are read."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Declare, Draft, Lazy, Local, Parameter
from codekeep.extract.spec import Syntax
from codekeep.languages.dotnet import GLOBAL_USING, conditions, initializers
from codekeep.languages.dotnet import library as dotnet
from codekeep.languages.dotnet.forms import TYPES, VALUES
from codekeep.model.facts import Bind, Binding, Formal, Op, Passed
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node


class _GlobalUsings:
    holder = 0  # the symbol that stands for them all


def _full_paths(reader: Reader, path: str) -> list[str]:
    """Inside `namespace Shop`, `using Orders;` may mean `Shop.Orders`."""
    space = reader.scope.frame.space or ""
    if path.partition(".")[0] in ("System", space.partition(".")[0]):
        return [path]
    parts = space.split(".") if space else []
    return [".".join([*parts[:count], path]) for count in range(len(parts), -1, -1)]


def _type_or_namespace(reader: Reader, path: str) -> int:
    places = []
    for each in _full_paths(reader, path):
        first, *rest = each.split(".")
        places.append(reader.members(reader.emit(Op.NAMESPACE, first), rest))
    return reader.first(path.rpartition(".")[2], places)


def _using(reader: Reader, node: Node) -> None:
    alias, target = node.child_by_field_name("name"), children(node)[-1]
    path = "".join(reader.text(target).split()).removeprefix("global::").partition("<")[0]
    name = reader.text(alias) if alias is not None and alias != target else None
    *relative, value = (reader.emit(Op.NAMESPACE, each) for each in _full_paths(reader, path))
    if name or child_of_type(node, "static"):
        value = _type_or_namespace(reader, path)
    else:
        scope = reader.scope.frame.lookup
        reader.bindings += [Binding(Bind.WILDCARD, scope, "", each) for each in relative]
    if child_of_type(node, "global"):
        # The first of these is about to define the symbol that holds them all.
        usings = reader.notes(_GlobalUsings)
        usings.holder = usings.holder or len(reader.drafts) + 1
        kind = Bind.IMPORT if name else Bind.WILDCARD
        reader.bindings.append(Binding(kind, usings.holder, name or "", value))
    else:
        reader.add_import(name, value, node)


def _attribute(reader: Reader, node: Node) -> None:
    """`[Name]` is short for `[NameAttribute]`."""
    path = reader.text(children(node)[0]).partition("<")[0].removesuffix("Attribute")
    named = forms.dotted_type(reader, path + "Attribute", node.start_byte)
    source = reader.scope.frame.symbol
    reader.sites.append((EdgeType.USES_TYPE, named, source, node.start_point[0] + 1))
    for argument in children(child_of_type(node, "attribute_argument_list")):
        if child_of_type(argument, "="):
            reader.add_key(argument.children[0], lambda: named, EdgeType.WRITES)


def _declared(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    spelling = node.child(0)
    reader.bind(children(node)[-1], lambda: reader.type(spelling) or value(), declare)


def _parameters(reader: Reader, node: Node) -> None:
    """The grammar gives a `params` parameter no node, and `this` makes the first a receiver."""
    draft = reader.scope.frame.draft
    if draft is None or draft.label in (Label.Class, Label.Interface):
        return
    for parameter in (*children(node), node):
        spelling, name = map(parameter.child_by_field_name, ("type", "name"))
        if spelling is None or name is None or parameter.type.endswith("_type"):
            continue
        declared = reader.lazy_type(spelling)
        keyword = reader.text(name).lstrip("@")
        reader.add_local(keyword, Local(0, END, declared, True))
        formal = Formal(keyword, Passed.EITHER_WAY, reader.text(spelling))
        if parameter is node:
            formal.passed = Passed.REST
            element = reader.lazy_part(Op.ELEMENT, declared)
            draft.parameters.append(Parameter(element, spelling, formal))
            continue
        if any(word.type == "modifier" and word.text == b"this" for word in parameter.children):
            draft.traits |= Trait.EXTENSION
        formal.has_default = child_of_type(parameter, "=") is not None
        draft.parameters.append(Parameter(declared, spelling, formal))


def _setter(reader: Reader, node: Node) -> None:
    """In `set { Store(value); }`, `value` has the property's type."""
    draft = reader.scope.frame.draft
    if draft and draft.type:
        reader.add_local("value", Local(*node.byte_range, draft.type, True))


def _refine_type(reader: Reader, draft: Draft) -> None:
    node = draft.node
    if node.type == "delegate_declaration":
        result = reader.lazy_type(node.child_by_field_name("type"))
        draft.type = lambda: reader.emit(
            Op.BUILTIN, forms.FUNCTION, result(), *[taken.type() for taken in draft.parameters]
        )
    elif draft.label != Label.Enum:
        bases = children(child_of_type(node, "base_list"))
        draft.bases += [reader.lazy_type(base) for base in bases if base.type != "argument_list"]


def _refine_member(reader: Reader, draft: Draft) -> None:
    kind = draft.node.type
    draft.traits &= ~Trait.PARTIAL
    draft.opens = kind == "variable_declarator"
    if child_of_type(draft.node, "explicit_interface_specifier"):
        draft.traits |= Trait.UNNAMED | Trait.OVERRIDE  # `object ICloneable.Clone()`
    if kind == "using_directive":
        draft.name, draft.space = GLOBAL_USING, ""
    elif kind == "enum_member_declaration":
        draft.type = partial(reader.self_of, draft.scope.frame.holder)
    elif kind == "operator_declaration":
        draft.name = "operator" + draft.name
    elif kind == "constructor_declaration" and draft.traits & Trait.STATIC:
        draft.traits |= Trait.UNNAMED
    elif kind == "method_declaration" and not draft.part("body"):
        draft.traits |= Trait.DECLARATION


def _refine(reader: Reader, draft: Draft) -> None:
    node, holder = draft.node, draft.scope.frame.holder
    (_refine_type if draft.label in TYPE_LABELS else _refine_member)(reader, draft)
    if conditions.is_unusual(reader, node.start_byte):
        draft.traits |= Trait.UNUSUAL
    if holder and (holder.label in (Label.Interface, Label.Enum) or node.type == "parameter"):
        draft.traits |= holder.traits & Trait.EXPORTED


QUERIES = {"csharp": ("csharp.scm",)}

SYNTAX = Syntax(
    values=VALUES,
    types=TYPES,
    patterns={
        **dict.fromkeys(("identifier", "implicit_parameter", "global"), forms.binds),
        "declaration_expression": _declared,
        "parenthesized_variable_designation": forms.binds_items,
        "tuple_expression": forms.binds_items,
        "argument": forms.binds_through(-1),
    },
    statements={
        "using_directive": _using,
        "attribute": _attribute,
        "accessor_declaration": _setter,
        "initializer_expression": initializers.add_assigned_members,
        "with_initializer": initializers.add_changed_member,
        "subpattern": initializers.add_matched_member,
        **dict.fromkeys(("parameter_list", "bracketed_parameter_list"), _parameters),
    },
    modifiers={**dotnet.MODIFIERS, "private": Trait.PRIVATE},
    expected=initializers.closure_type,
    passed=Passed.EITHER_WAY,
    prepare=conditions.with_all_branches,
    refine=_refine,
)
