"""How C is read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Declare, Draft, Lazy
from codekeep.extract.spec import Syntax
from codekeep.languages.c import missed_calls, preprocessor, structs
from codekeep.languages.c.library import KEYWORDS
from codekeep.model.facts import Op
from codekeep.model.language import words
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_TEST_MACROS = words(
    """TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P TEST_CASE SCENARIO BOOST_AUTO_TEST_CASE START_TEST
    BOOST_FIXTURE_TEST_CASE Test"""
)
DECLARATORS = words(
    """pointer_declarator reference_declarator array_declarator function_declarator init_declarator
    parenthesized_declarator attributed_declarator variadic_declarator"""
)


def inner_declarator(node: Node) -> Node | None:
    return node.child_by_field_name("declarator") or next(iter(children(node)), None)


def declared_name(node: Node) -> tuple[Node, list[Node]]:
    """The name inside a declarator, and the declarators around it from the outside in."""
    around = []
    while node.type in DECLARATORS and (inner := inner_declarator(node)) is not None:
        around.append(node)
        node = inner
    return node, around


def _binds(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    name = node.child_by_field_name("declarator")
    if name is not None and name.type == "identifier" and node.type != "function_declarator":
        if not name.is_missing:
            declare(name, value)  # most are as simple as `*name` or `name = 0`
        return
    name, around = declared_name(node)
    is_prototype = around and around[-1].type == "function_declarator"
    # A prototype inside a function hides nothing.
    if not name.is_missing and not (is_prototype and reader.scope.is_local):
        declare(name, value)


def _field(reader: Reader, node: Node) -> int:
    return reader.emit(Op.MEMBER, reader.text(node.children[-1]), reader.value(node.child(0)))


def refine(reader: Reader, draft: Draft) -> None:
    name = draft.name_node
    if name is None:
        return
    if draft.label == Label.Variable:
        _refine_declaration(reader, draft)
    elif draft.label in (Label.Function, Label.Type):
        draft.name_node, around = declared_name(name)
        draft.name = "".join(reader.text(draft.name_node).split())
        if draft.label == Label.Function:
            _refine_function(reader, draft, around)
        elif held := draft.part("type"):
            tag = held.child_by_field_name("name") if held.type.endswith("_specifier") else None
            is_same = reader.text(tag) == draft.name if tag else held.next_named_sibling == name
            if is_same and not around and held.child_by_field_name("body"):
                draft.name = ""  # the struct itself has this name
            elif is_same and tag:
                draft.traits |= Trait.DECLARATION
    if draft.traits & Trait.STATIC and not draft.scope.frame.holder:
        draft.traits |= Trait.FILE_LOCAL
    draft.traits &= ~Trait.EXPORTED
    if draft.name in KEYWORDS:
        draft.name = ""


def _refine_declaration(reader: Reader, draft: Draft) -> None:
    """A variable, an enumerator or a prototype, which the grammar does not tell apart."""
    node = draft.node
    is_assigned = reader.source.find(b"=", *node.byte_range) >= 0
    # To ask a node for its parent is to search from the root.
    around = declared_name(draft.captures["name"][0])[1]
    if around and around[-1].type == "function_declarator":
        draft.label = Label.Function
        draft.traits |= Trait.DECLARATION
        holder = draft.scope.frame.holder
        if (
            draft.name.isupper()
            and not draft.part("type")
            and draft.name != (holder and holder.name)
        ):
            draft.name = ""  # a macro that declares something
    elif node.type == "enumerator":
        holder = draft.scope.frame.holder
        if holder and not reader.source.startswith(b"enum class", holder.node.start_byte):
            draft.space = holder.scope.frame.space
    elif draft.traits & Trait.EXPORTED and not is_assigned:
        draft.traits |= Trait.DECLARATION
    draft.opens = is_assigned or structs.is_nameless_struct(draft.part("type"))


def _refine_function(reader: Reader, draft: Draft, around: list[Node]) -> None:
    """A macro may write a function's head, as in `TEST(Suite, Case) {`."""
    returned, holder = draft.part("type"), draft.scope.frame.holder
    if around and around[-1].type == "function_declarator":
        if returned or holder or "::" in draft.name:
            draft.name = "" if draft.scope.is_local else draft.name
            return
        macro, arguments = draft.name, reader.text(around[-1])[len(draft.name) :]
    else:
        macro, arguments = reader.text(returned) if returned else "", reader.text(draft.node)[:200]
        arguments = arguments[arguments.find("(") :].partition(")")[0]
    first, _, rest = "".join(arguments.split()).strip("()").partition(",")
    if draft.scope.is_local or not macro.isidentifier():
        draft.name = ""
    elif macro in _TEST_MACROS or (macro.isupper() and "TEST" in macro):
        draft.traits |= Trait.TEST | Trait.UNNAMED
        draft.name = rest.partition(",")[0] or first
        if macro != "TEST" and first.isidentifier() and rest and reader.spec.language.overloads:
            position = draft.node.start_byte
            draft.owner_path = first
            draft.owner = lambda: forms.dotted_type(reader, first, position)
        elif rest:
            draft.prefix += first + "."
    elif macro.isupper() and first.isidentifier():
        draft.name = first
        draft.traits |= Trait.UNNAMED | Trait.DECORATED
    elif around and around[-1].type == "parenthesized_declarator" and macro not in KEYWORDS:
        draft.name = macro  # it has no return type, so the grammar took its name for one


MODIFIERS = {"static": Trait.STATIC, "extern": Trait.EXPORTED}


QUERIES = {"c": ("c_family.scm", "c.scm")}

SYNTAX = Syntax(
    # Types serve only to find members, so a pointer and an array count as what is in them.
    values={
        "identifier": forms.name,
        **forms.each(
            """parenthesized_expression pointer_expression subscript_expression update_expression
            assignment_expression""",
            forms.through(0),
        ),
        "field_expression": _field,
        "call_expression": lambda r, n: r.wrap(Op.CALL, r.value(n.child(0))),
        **forms.each("cast_expression compound_literal_expression", forms.typed("type")),
        "conditional_expression": forms.either("consequence", "alternative"),
        "binary_expression": forms.through("left"),
        **structs.INITIALIZERS,
    },
    types={
        "type_identifier": forms.type_name,
        "type_descriptor": forms.typed("type"),
        **forms.each("struct_specifier union_specifier", structs.tagged_type),
    },
    patterns={
        **dict.fromkeys(("identifier", "field_identifier"), forms.binds),
        **dict.fromkeys(DECLARATORS, _binds),
    },
    statements={"ERROR": missed_calls.note_error},
    modifiers=MODIFIERS,
    test_names={"test_": Trait.TEST},
    definition_start=r"(?<=\n\}\n)",
    prepare=preprocessor.prepare,
    refine=refine,
    finish=preprocessor.finish,
)
