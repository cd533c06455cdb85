"""How Java is read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type, each
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Declare, Draft, Lazy
from codekeep.extract.spec import Syntax
from codekeep.languages.jvm import preamble as jvm
from codekeep.languages.jvm.java.generated import add_generated_methods
from codekeep.model.facts import Op
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_BASE_CLAUSES = ("superclass", "super_interfaces", "extends_interfaces")
_LINKS = ("method_invocation", "field_access", "array_access")
_WIDEST_FIRST = ("String", "double", "float", "long")


def _import(reader: Reader, node: Node) -> None:
    path = child_of_type(node, "scoped_identifier", "identifier")
    if path is not None:
        jvm.add_import(reader, node, reader.text(path), bool(child_of_type(node, "asterisk")))


def _invocation(reader: Reader, node: Node) -> int:
    holder, name = node.child_by_field_name("object"), node.child_by_field_name("name")
    if name is None:
        return 0
    if holder is None:
        scope = reader.frame_at(node.start_byte).lookup
        callee = reader.emit(Op.FUNCTION_NAME, reader.text(name), scope)
    else:
        callee = reader.emit(Op.METHOD, reader.text(name), reader.value(holder))
    callee = forms.applied(reader, callee, node.child_by_field_name("type_arguments"))
    return forms.called(reader, callee, node.child_by_field_name("arguments"))


def _constructor_call(reader: Reader, node: Node) -> int:
    keyword = node.child_by_field_name("constructor")
    callee = reader.value(keyword)
    callee = reader.class_of(callee) if keyword and keyword.type == "this" else callee
    return forms.called(reader, callee, node.child_by_field_name("arguments"))


def _constant(reader: Reader, node: Node) -> int:
    """A constant's arguments go to the constructor of its enum."""
    made = reader.class_of(reader.this(node.start_byte - 1))
    return forms.called(reader, made, node.child_by_field_name("arguments"))


def _field(reader: Reader, node: Node) -> int:
    holder, field = node.child(0), node.child_by_field_name("field")
    if field is None or field.type == "this":
        return reader.type(holder)
    return reader.emit(Op.MEMBER, reader.text(field), reader.value(holder))


def _start_of_chain(reader: Reader, node: Node) -> None:
    """`shop.cart().total` hides the path `shop` that starts with it, but ends at the call."""
    part = node.children[0]
    while part.type in _LINKS:
        if part.type == "field_access" and part.children[-1].type == "identifier":
            reader.add_key(part.children[-1], reader.lazy(part.child(0)))
        if part.type == "method_invocation" and not part.child_by_field_name("object"):
            return
        part = part.children[0]
    if part.type == "identifier":
        frame = reader.scope.frame
        if reader.find(reader.text(part), part.start_byte, frame) is None:
            site = (EdgeType.USAGE, reader.value(part), frame.symbol, part.start_point[0] + 1)
            reader.sites.append(site)


def _reference(reader: Reader, node: Node) -> int:
    holder, name = node.child(0), node.children[-1]
    if name.type == "new":
        return reader.class_of(reader.type(holder))
    return reader.emit(Op.METHOD, reader.text(name), reader.value(holder) or reader.type(holder))


def _binary(reader: Reader, node: Node) -> int:
    operator = node.child_by_field_name("operator")
    if operator is None or operator.type in ("==", "!=", "<", ">", "<=", ">=", "&&", "||"):
        return reader.emit(Op.BUILTIN, "boolean")
    sides = [reader.value(node.child_by_field_name(side)) for side in ("left", "right")]
    for name in _WIDEST_FIRST:
        if (wide := reader.emit(Op.BUILTIN, name)) in sides:
            return wide
    integer = reader.emit(Op.BUILTIN, "int")
    return integer if integer in sides else reader.either(sides)


def _number(reader: Reader, node: Node) -> int:
    last = reader.text(node)[-1].lower()
    if "floating" in node.type:
        return reader.emit(Op.BUILTIN, "float" if last == "f" else "double")
    return reader.emit(Op.BUILTIN, "long" if last == "l" else "int")


def _type_name(reader: Reader, node: Node) -> int:
    text = reader.text(node)
    if text == "String":
        return reader.emit(Op.BUILTIN, text)
    return 0 if text == "var" else forms.type_name(reader, node)


def _array_type(reader: Reader, node: Node) -> int:
    value = reader.type(node.child_by_field_name("element") or node.child_by_field_name("type"))
    for _ in range(
        sum(reader.text(d).count("[") for d in node.children_by_field_name("dimensions"))
    ):
        value = reader.emit(Op.BUILTIN, "[]", value)
    return value


def _expected(reader: Reader, node: Node) -> int:
    parent = node.parent
    if parent and parent.type == "variable_declarator" and parent.parent:
        return reader.type(parent.parent.child_by_field_name("type"))
    if parent and parent.type == "return_statement":
        function = reader.frame_at(parent.start_byte).draft
        return function.type() if function and function.type else 0
    return forms.as_argument(reader, node)


def _binds(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    is_array = reader.source.startswith(b"[", node.end_byte)
    declare(node, reader.lazy_part(Op.BUILTIN, value, "[]") if is_array else value)


def _bases(node: Node) -> list[Node]:
    clauses = (child for child in children(node) if child.type in _BASE_CLAUSES)
    return [base for each in clauses for base in children(child_of_type(each, "type_list") or each)]


def _refine(reader: Reader, draft: Draft) -> None:
    node, holder = draft.node, draft.scope.frame.holder
    if node.type == "enum_constant":
        draft.traits |= Trait.EXPORTED
        jvm.make_enum_constant(reader, draft)
    elif draft.label in TYPE_LABELS and node.type != "class_body":
        draft.bases += map(reader.lazy_type, _bases(node))
    elif node.type == "method_declaration" and not draft.part("body"):
        draft.traits |= Trait.DECLARATION
    if draft.label == Label.Enum:
        jvm.add_enum_methods(reader, draft)
    if holder and (holder.label == Label.Interface or node.type == "formal_parameter"):
        draft.traits |= holder.traits & Trait.EXPORTED


QUERIES = {"java": ("java.scm",)}

SYNTAX = Syntax(
    values={
        "identifier": forms.name,
        "this": forms.this,
        "super": forms.super_,
        "field_access": _field,
        "method_invocation": _invocation,
        "method_reference": _reference,
        "explicit_constructor_invocation": _constructor_call,
        "enum_constant": _constant,
        "object_creation_expression": forms.new("type", "arguments"),
        "array_creation_expression": _array_type,
        "array_access": forms.operation(Op.INDEX, "array"),
        "cast_expression": forms.typed("type"),
        "class_literal": forms.container_type("Class", 0),
        "ternary_expression": forms.either("consequence", "alternative"),
        "assignment_expression": forms.through("left"),
        "binary_expression": _binary,
        "lambda_expression": forms.closure,
        "string_literal": forms.literal("String"),
        "character_literal": forms.literal("char"),
        "null_literal": forms.literal("null"),
        **each("parenthesized_expression unary_expression update_expression", forms.through(0)),
        **each("true false instanceof_expression", forms.literal("boolean")),
        **each("decimal_integer_literal hex_integer_literal octal_integer_literal", _number),
        **each("decimal_floating_point_literal binary_integer_literal", _number),
    },
    types={
        **each("type_identifier identifier", _type_name),
        **each("integral_type floating_point_type boolean_type void_type", forms.primitive),
        **each("scoped_type_identifier scoped_identifier", forms.qualified_type(0, -1)),
        **each("annotated_type wildcard", forms.typed(-1)),
        "generic_type": forms.generic_type(0, 1),
        "array_type": _array_type,
        "catch_type": forms.union_type,
    },
    expected=_expected,
    patterns={"identifier": _binds},
    statements={
        "import_declaration": _import,
        **dict.fromkeys(("field_access", "method_reference"), _start_of_chain),
    },
    modifiers={**jvm.MODIFIERS, "public": Trait.EXPORTED, "protected": Trait.EXPORTED},
    test_names={"test": Trait.TEST, "setUp|tearDown": Trait.FIXTURE},
    qualifiers=("final",),
    refine=_refine,
    finish=add_generated_methods,
)
