"""How C++ is read."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type, each
from codekeep.extract.reader import Reader, children
from codekeep.extract.spec import Syntax
from codekeep.languages.c import missed_calls, preprocessor, structs
from codekeep.languages.c import syntax as c
from codekeep.languages.c.cpp.declarators import (
    add_template,
    as_qualified,
    binds_declarator,
    pointer_to,
    refine,
)
from codekeep.model.facts import Bind, Op
from codekeep.model.language import words
from codekeep.model.vocabulary import EdgeType, Label

if TYPE_CHECKING:
    from tree_sitter import Node

_CASTS = words("static_cast reinterpret_cast const_cast dynamic_cast down_cast")
_USINGS = (Bind.IMPORT, Bind.WILDCARD)
_REOPENINGS = 16
_SIZES = words("unsigned long short")
# The built-in types by what they are on 64-bit Linux, as overloads tell them apart.
_SAME_AS = {
    **dict.fromkeys(("", "int32_t"), "int"),
    **dict.fromkeys(("int64_t", "ssize_t", "ptrdiff_t", "intptr_t"), "long"),
    **dict.fromkeys(("uint64_t", "size_t", "uintptr_t"), "unsignedlong"),
    "uint32_t": "unsigned",
    "int16_t": "short",
    "uint16_t": "unsignedshort",
    "int8_t": "signedchar",
    "uint8_t": "unsignedchar",
}


def _qualified(reader: Reader, node: Node, first: int = Op.NAME) -> int:
    """A name with its qualifiers and template arguments, as a reference."""
    holder = None
    while node.type == "qualified_identifier":
        scope, name = node.child_by_field_name("scope"), node.child_by_field_name("name")
        if name is None:
            return 0
        if scope is None:
            holder = reader.emit(Op.NAMESPACE, "")
        else:
            holder = _segment(reader, scope, holder, Op.TYPE_NAME)
        node = name
    return _segment(reader, node, holder, first)


def _segment(reader: Reader, node: Node, holder: int | None, op: int) -> int:
    if node.type == "dependent_name":
        node = children(node)[0]
    arguments = node.child_by_field_name("arguments")
    text = reader.text(node.child_by_field_name("name") or node)
    if holder is None:
        named = reader.name(text, node.start_byte, op)
    else:
        named = reader.emit(Op.MEMBER, text, holder)
    if arguments is not None and node.type == "template_type":
        return reader.class_of(reader.instance(named, *map(reader.type, children(arguments))))
    return forms.applied(reader, named, arguments)


def _named_type(reader: Reader, node: Node) -> int:
    return reader.instance(_qualified(reader, node, Op.TYPE_NAME))


def _primitive(reader: Reader, node: Node) -> int:
    spelling = [word for word in reader.text(node).split() if word != "int"]
    name = "".join(sorted(spelling, key=lambda word: not word.endswith("signed")))
    return reader.emit(Op.BUILTIN, _SAME_AS.get(name, name))


def _string(reader: Reader, node: Node) -> int:
    return pointer_to(reader, reader.wrap(Op.READ_ONLY, reader.emit(Op.BUILTIN, "char")))


def _number(reader: Reader, node: Node) -> int:
    text = reader.text(node).lower()
    if "." in text or ("e" in text and "x" not in text):
        return reader.emit(Op.BUILTIN, "float" if text.endswith("f") else "double")
    return reader.emit(Op.BUILTIN, "unsigned" * ("u" in text) + "long" * text.count("l") or "int")


def _descriptor(reader: Reader, node: Node) -> int:
    held = reader.type(node.child_by_field_name("type"))
    declarator = node.child_by_field_name("declarator")
    held = as_qualified(reader, held, node) if declarator else held
    if declarator is not None and declarator.type == "abstract_function_declarator":
        taken = children(declarator.child_by_field_name("parameters"))
        return reader.emit(
            Op.BUILTIN, forms.FUNCTION, held, *[_descriptor(reader, p) for p in taken]
        )
    for _ in range(reader.text(declarator).count("*") if declarator else 0):
        held = pointer_to(reader, held)
    return held


def _field(reader: Reader, node: Node) -> int:
    holder, operator, field = reader.value(node.child(0)), node.child(1), node.children[-1]
    if operator is not None and operator.type == "->":
        holder = reader.wrap(Op.UNWRAP, holder)
    if field.type == "qualified_identifier":
        return _qualified(reader, field)
    return _segment(reader, field, holder, Op.NAME)


def _is_size(reader: Reader, callee: Node) -> bool:
    return callee.type == "identifier" and reader.text(callee) in _SIZES


def _call(reader: Reader, node: Node) -> int:
    callee = node.child(0)
    if callee is not None and (callee.type == "primitive_type" or _is_size(reader, callee)):
        return _primitive(reader, callee)  # `int64_t(3)`
    if callee is not None and callee.type == "template_function":
        if reader.text(callee).partition("<")[0] in _CASTS:
            return sum(reader.types(callee.child_by_field_name("arguments"))[:1])
    return forms.called(reader, reader.value(callee), node.child_by_field_name("arguments"))


def _made(reader: Reader, node: Node) -> int:
    arguments = node.child_by_field_name("arguments") or node.child_by_field_name("value")
    made = reader.type(node.child_by_field_name("type"))
    return forms.called(reader, reader.class_of(made), arguments)


def _constructed(reader: Reader, node: Node) -> int:
    """`Type name(arguments);`, which the grammar takes for a prototype if they are all names."""
    declarator = node.child_by_field_name("declarator")
    made = reader.class_of(reader.type(node.child_by_field_name("type")))
    if declarator is None or declarator.type != "function_declarator":
        return forms.called(reader, made, declarator and declarator.child_by_field_name("value"))
    given = children(declarator.child_by_field_name("parameters"))
    arguments = [_misread_argument(reader, each) for each in given]
    for argument in filter(None, arguments):
        source = reader.frame_at(node.start_byte).symbol
        reader.sites.append((EdgeType.USAGE, argument, source, node.start_point[0] + 1))
    return made and reader.emit(Op.CALL, "", made, *arguments) if given else 0


def _misread_argument(reader: Reader, parameter: Node) -> int:
    text = reader.text(parameter)
    return reader.name(text, parameter.start_byte) if text.isidentifier() else 0


def _initialized(reader: Reader, node: Node) -> int:
    """`Base(arguments)` after a constructor's colon. A field's own type is used, not called."""
    first, *_, arguments = children(node)
    if not reader.text(first).rpartition("::")[2][:1].isupper():
        return 0
    made = reader.instance(_qualified(reader, first, Op.TYPE_NAME))
    return forms.called(reader, reader.class_of(made), arguments)


def _made_shared(reader: Reader, node: Node) -> int:
    """The type argument of `make_unique` or `make_shared`."""
    call = node.parent and node.parent.parent and node.parent.parent.parent
    made = reader.class_of(sum(reader.types(node)[:1]))
    return forms.called(reader, made, call and call.child_by_field_name("arguments"))


def _pointer_operation(reader: Reader, node: Node) -> int:
    operand = reader.value(node.child_by_field_name("argument"))
    if reader.source.startswith(b"&", node.start_byte):
        return pointer_to(reader, operand)
    return reader.wrap(Op.UNWRAP, operand)


def _binary(reader: Reader, node: Node) -> int:
    operator = node.child_by_field_name("operator")
    if operator and operator.type in ("==", "!=", "<", ">", "<=", ">=", "&&", "||"):
        return reader.emit(Op.BUILTIN, "bool")
    return reader.value(node.child(0))


def _using(reader: Reader, node: Node) -> None:
    target = children(node)[-1]
    path = "".join(reader.text(target).split()).strip(":").split("::")
    if node.type == "namespace_alias_definition":
        value = reader.members(reader.name(path[0], node.start_byte, Op.TYPE_NAME), path[1:])
        reader.add_import(reader.text(children(node)[0]), value, node)
    elif child_of_type(node, "namespace"):
        around = (reader.scope.frame.space or "").split(".")
        for depth in range(len(around) + 1 if around[0] else 1):
            reader.add_import(
                None, reader.emit(Op.NAMESPACE, ".".join(around[:depth] + path)), node
            )
    elif not reader.scope.frame.holder:
        reader.add_import(path[-1], _qualified(reader, target), node)


def _finish(reader: Reader) -> None:
    preprocessor.finish(reader)
    _carry_usings(reader)


def _carry_usings(reader: Reader) -> None:
    """A `using` in `namespace shop {...}` still holds when the file opens `shop` again."""
    usings = [each for each in reader.bindings if each.scope and each.kind in _USINGS]
    blocks: dict[str, list[int]] = defaultdict(list)
    for index, symbol in enumerate(reader.symbols if usings else ()):
        if symbol.label == Label.Module:
            blocks[symbol.prefix + symbol.name].append(index)
    for using in usings:
        block = reader.symbols[using.scope]
        alike = blocks[block.prefix + block.name]
        later = bisect_right(alike, using.scope)
        reader.bindings += [replace(using, scope=at) for at in alike[later : later + _REOPENINGS]]


QUERIES = {"cpp": ("../c_family.scm", "cpp.scm")}

SYNTAX = Syntax(
    values={
        "identifier": forms.name,
        "this": lambda reader, node: pointer_to(reader, reader.this(node.start_byte)),
        **each("qualified_identifier template_function", _qualified),
        "field_expression": _field,
        "call_expression": _call,
        **each("new_expression compound_literal_expression", _made),
        "declaration": _constructed,
        "field_identifier": forms.this,  # whose member `count` is in `Cart() : count(0) {}`
        **structs.INITIALIZERS,
        "field_initializer": _initialized,
        "template_argument_list": _made_shared,
        "pointer_expression": _pointer_operation,
        "subscript_expression": forms.operation(Op.INDEX, "argument"),
        "cast_expression": forms.typed("type"),
        "conditional_expression": forms.either("consequence", "alternative"),
        "binary_expression": _binary,
        "lambda_expression": forms.closure,
        **each("parenthesized_expression update_expression unary_expression", forms.through(0)),
        **each("assignment_expression co_await_expression", forms.through(0)),
        **each(
            "string_literal concatenated_string raw_string_literal",
            _string,
        ),
        "number_literal": _number,
        "sizeof_expression": forms.literal("unsignedlong"),
        **each("true false", forms.literal("bool")),
        "char_literal": forms.literal("char"),
        "null": forms.literal("null"),
    },
    types={
        "type_identifier": forms.type_name,
        **each("qualified_identifier template_type", _named_type),
        **each("primitive_type sized_type_specifier", _primitive),
        **each(
            "struct_specifier class_specifier enum_specifier union_specifier",
            structs.tagged_type,
        ),
        **each("type_descriptor parameter_declaration", _descriptor),
        "dependent_type": forms.typed(0),
        "decltype": forms.through(0),
    },
    patterns={
        **dict.fromkeys(c.DECLARATORS, binds_declarator),
        **dict.fromkeys(("identifier", "field_identifier", "qualified_identifier"), forms.binds),
        "structured_binding_declarator": forms.binds_items,
    },
    statements={
        **dict.fromkeys(("using_declaration", "namespace_alias_definition"), _using),
        "template_declaration": add_template,
        "ERROR": missed_calls.note_error,
    },
    modifiers=c.MODIFIERS,
    qualifiers=("const", "struct"),
    prepare=preprocessor.prepare,
    refine=refine,
    finish=_finish,
)
