"""How C#'s expressions and types are read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type, each
from codekeep.extract.reader import Reader, children
from codekeep.languages.dotnet import library as dotnet
from codekeep.languages.dotnet.initializers import matched, place_type
from codekeep.model.facts import Op
from codekeep.model.language import words

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")
_TAKE_AN_ITEM = words("TryGetValue TryRemove TryDequeue TryPeek TryPop TryTake TryGetTarget")


# Types


def _named(reader: Reader, node: Node, holder: int | None, is_type: bool) -> int:
    """A name with any type arguments, by itself or in a holder."""
    is_generic = node.type == "generic_name"
    text = reader.text(children(node)[0] if is_generic else node).lstrip("@")
    arguments = child_of_type(node, "type_argument_list") if is_generic else None
    if holder is not None:
        named = reader.emit(Op.MEMBER, text, holder)
    else:
        named = reader.name(text, node.start_byte, Op.TYPE_NAME if is_type else Op.NAME)
    if not is_type:
        return forms.applied(reader, named, arguments)
    given = reader.types(arguments)
    if text == "Expression" and given:
        return given[0]
    if text == "Func" and given:
        return reader.emit(Op.BUILTIN, forms.FUNCTION, given[-1], *given[:-1])
    if text in ("Action", "Predicate") and given:
        return reader.emit(Op.BUILTIN, forms.FUNCTION, 0, *given)
    if text == "EventHandler" and given:
        return reader.emit(Op.BUILTIN, forms.FUNCTION, 0, 0, *given)
    if text in dotnet.KEYWORDS:
        return reader.emit(Op.BUILTIN, dotnet.KEYWORDS[text])
    return reader.instance(named, *given)


def _keyword(reader: Reader, node: Node) -> int:
    text = reader.text(node)
    return reader.emit(Op.BUILTIN, dotnet.KEYWORDS.get(text, text))


def _qualifier(reader: Reader, node: Node | None) -> int:
    if node is None or node.type == "alias_qualified_name":
        return reader.emit(Op.NAMESPACE, reader.text(children(node)[-1]) if node else "")
    name = node.child_by_field_name("name")
    if node.type == "qualified_name" and name is not None:
        return _named(reader, name, _qualifier(reader, node.child(0)), False)
    if node.type == "identifier":
        return reader.name(reader.text(node), node.start_byte, Op.TYPE_NAME)
    return reader.type(node)


def _type_name(reader: Reader, node: Node) -> int:
    if node.type in ("identifier", "generic_name"):
        return _named(reader, node, None, True)
    qualifier = _qualifier(reader, node.child_by_field_name("qualifier"))
    return _named(reader, children(node)[-1], qualifier, True)


def _tuple_type(reader: Reader, node: Node) -> int:
    """`(Book Book, int Count)`"""
    return _with_names(reader, children(node), [*map(reader.type, children(node))])


def _with_names(reader: Reader, items: list[Node], values: list[int]) -> int:
    """A tuple, whose items are reached by their names if they have any."""
    names = [item.child_by_field_name("name") for item in items]
    if not any(names):
        return reader.emit(Op.BUILTIN, forms.TUPLE, *values)
    keys = [reader.text(name) if name else f"Item{at}" for at, name in enumerate(names, start=1)]
    return forms.record(reader, dict(zip(keys, values, strict=True)))


# Values


def _name(reader: Reader, node: Node) -> int:
    return _named(reader, node, None, False)


def _member(reader: Reader, node: Node) -> int:
    first, name = node.children[0], children(node)[-1]
    is_bound = node.type == "member_binding_expression"
    member = _named(
        reader, name, _guarded(reader, node) if is_bound else reader.value(first), False
    )
    if first.type == "identifier" and first.text == name.text:
        # In `Parser.Parser.Read()`, the first is the namespace of the class.
        text = reader.text(name)
        return reader.first(text, [member, reader.name(text, node.start_byte, Op.TYPE_NAME)])
    return member


def _guarded(reader: Reader, binding: Node) -> int:
    """What stands before the `?` of `?.name` or `?[index]`."""
    around = binding.parent
    while around is not None and around.start_byte == binding.start_byte:
        around = around.parent
    return reader.value(around.child_by_field_name("condition")) if around else 0


def _invocation(reader: Reader, node: Node) -> int:
    callee = node.child(0)
    if callee is not None and callee.text == b"nameof":
        return reader.emit(Op.BUILTIN, "string")
    return forms.called(reader, reader.value(callee), node.child_by_field_name("arguments"))


def _argument(reader: Reader, node: Node) -> int:
    last, name = node.children[-1], node.child_by_field_name("name")
    if last.id == reader.placeholder:
        value = reader.emit(Op.TEXT)
    elif last.type == "declaration_expression":
        value = reader.type(last.child(0))
    elif last.type == "member_access_expression" and last.children[-1].text == b"Count":
        value = reader.emit(Op.BUILTIN, "int")  # not the method `Count()`
    else:
        value = reader.value(last)
    return reader.emit(Op.KEYWORD, reader.text(name), value) if name else value


def _out_variable(reader: Reader, node: Node) -> int:
    """`out var name` is read as a lambda's parameter is: from the call that it is written in."""
    call = node.parent and node.parent.parent and node.parent.parent.parent
    callee = call.child_by_field_name("function") if call else None
    if callee is None:
        return 0
    holder, name = map(callee.child_by_field_name, ("expression", "name"))
    if name is not None and reader.text(name) in _TAKE_AN_ITEM:
        return reader.wrap(Op.INDEX, reader.value(holder))
    if (
        name is not None
        and name.text == b"TryParse"
        and holder
        and holder.type == "predefined_type"
    ):
        return reader.type(holder)
    return 0 if reader.placeholder else forms.as_argument(reader, node)


def _constructor_call(reader: Reader, node: Node) -> int:
    this = reader.this(node.start_byte)
    callee = reader.class_of(this) if child_of_type(node, "this") else reader.wrap(Op.SUPER, this)
    return forms.called(reader, callee, child_of_type(node, "argument_list"))


def _target_typed(reader: Reader, node: Node) -> int:
    """`new()` makes whatever its place calls for."""
    made = reader.class_of(place_type(reader, node))
    return forms.called(reader, made, child_of_type(node, "argument_list"))


def _anonymous(reader: Reader, node: Node) -> int:
    """`new { book.Title, Shelf = shelf }`. Its `Title` is still a use of the book's."""
    properties, name = {}, ""
    for part in children(node):
        after = part.next_sibling
        if after is not None and after.type == "=":
            name = reader.text(part)
        elif name:
            properties[name], name = reader.wrap(Op.EITHER, reader.value(part)), ""
        elif part.type == "identifier":
            properties[reader.text(part)] = reader.wrap(Op.EITHER, reader.value(part))
        else:
            properties[reader.text(part).rpartition(".")[2]] = reader.value(part)
    return forms.record(reader, properties)


def _tuple(reader: Reader, node: Node) -> int:
    """`(book: found, count: 1)`"""
    items = children(node)
    return _with_names(reader, items, [reader.value(item.children[-1]) for item in items])


def _switch(reader: Reader, node: Node) -> int:
    return reader.either(reader.value(arm.children[-1]) for arm in children(node)[1:4])


def _query(reader: Reader, node: Node) -> int:
    """`from book in books select book.Author`"""
    last = children(node)[-1]
    selected = reader.value(last.children[-1]) if last.type == "select_clause" else 0
    return reader.emit(Op.BUILTIN, "IEnumerable", selected)


def _binary(reader: Reader, node: Node) -> int:
    operator = node.child_by_field_name("operator")
    if operator is None or operator.type in _COMPARISONS:
        return reader.emit(Op.BUILTIN, "bool")
    sides = [reader.value(node.child_by_field_name(side)) for side in ("left", "right")]
    text = reader.emit(Op.BUILTIN, "string")
    return text if text in sides else reader.either(sides)


def _number(reader: Reader, node: Node) -> int:
    last = reader.text(node)[-1].lower()
    if node.type == "integer_literal":
        return reader.emit(Op.BUILTIN, "long" if last == "l" else "int")
    return reader.emit(Op.BUILTIN, {"f": "float", "m": "decimal"}.get(last, "double"))


def _array(reader: Reader, node: Node) -> int:
    items = children(children(node)[-1])
    return reader.emit(Op.BUILTIN, "[]", reader.value(items[0]) if items else 0)


VALUES = {
    **each("identifier generic_name", _name),
    **each("member_access_expression member_binding_expression", _member),
    **each("qualified_name alias_qualified_name", _qualifier),
    "this": forms.this,
    "base": forms.super_,
    "predefined_type": _keyword,
    "invocation_expression": _invocation,
    "argument": _argument,
    "declaration_expression": _out_variable,
    "constructor_initializer": _constructor_call,
    "object_creation_expression": forms.new("type", "arguments"),
    "implicit_object_creation_expression": _target_typed,
    "implicit_array_creation_expression": _array,
    "anonymous_object_creation_expression": _anonymous,
    "switch_expression": _switch,
    "element_access_expression": forms.operation(Op.INDEX, "expression"),
    "element_binding_expression": lambda r, node: r.wrap(Op.INDEX, _guarded(r, node)),
    "await_expression": forms.operation(Op.UNWRAP, 0),
    "as_expression": forms.typed("right"),
    "conditional_access_expression": forms.through(-1),
    "conditional_expression": forms.either("consequence", "alternative"),
    "assignment_expression": forms.through("left"),
    "binary_expression": _binary,
    "tuple_expression": _tuple,
    "sizeof_expression": forms.literal("int"),
    **each("declaration_pattern recursive_pattern", matched),
    "query_expression": _query,
    "typeof_expression": forms.literal("Type"),
    "character_literal": forms.literal("char"),
    "null_literal": forms.literal("null"),
    **each("cast_expression array_creation_expression default_expression", forms.typed("type")),
    **each("parenthesized_expression with_expression ref_expression", forms.through(0)),
    **each("prefix_unary_expression postfix_unary_expression", forms.through(0)),
    **each("lambda_expression anonymous_method_expression", forms.closure),
    **each("string_literal verbatim_string_literal", forms.literal("string")),
    **each("raw_string_literal interpolated_string_expression", forms.literal("string")),
    **each("boolean_literal is_expression is_pattern_expression", forms.literal("bool")),
    **each("integer_literal real_literal", _number),
}

TYPES = {
    **each("identifier generic_name qualified_name alias_qualified_name", _type_name),
    **each("nullable_type ref_type scoped_type pointer_type", forms.typed("type")),
    **each("tuple_element primary_constructor_base_type", forms.typed("type")),
    "predefined_type": _keyword,
    "array_type": forms.container_type("[]", "type"),
    "tuple_type": _tuple_type,
}
