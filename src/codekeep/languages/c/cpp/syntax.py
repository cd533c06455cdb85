"""How C++ is read."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type, each
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Declare, Draft, Lazy, Local
from codekeep.extract.spec import Syntax
from codekeep.languages.c import missed_calls, preprocessor, structs
from codekeep.languages.c import syntax as c
from codekeep.model.facts import Op
from codekeep.model.language import words
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_CASTS = words("static_cast reinterpret_cast const_cast dynamic_cast down_cast")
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
_TEMPLATE_ARGUMENTS = re.compile(r"<(?:[^<>]|<[^<>]*>)*>")


def _pointer(reader: Reader, pointee: int) -> int:
    return reader.emit(Op.BUILTIN, "*", pointee)


def _as_qualified(reader: Reader, value: int, declaration: Node | None) -> int:
    """`const Cart &cart` and `Cart const *cart` reach only the `const` overloads of a method."""
    for part in declaration.children if declaration else ():
        if part.type == "type_qualifier" and reader.text(part) == "const":
            return reader.wrap(Op.READ_ONLY, value)
    return value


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
    return _pointer(reader, reader.wrap(Op.READ_ONLY, reader.emit(Op.BUILTIN, "char")))


def _number(reader: Reader, node: Node) -> int:
    text = reader.text(node).lower()
    if "." in text or ("e" in text and "x" not in text):
        return reader.emit(Op.BUILTIN, "float" if text.endswith("f") else "double")
    return reader.emit(Op.BUILTIN, "unsigned" * ("u" in text) + "long" * text.count("l") or "int")


def _descriptor(reader: Reader, node: Node) -> int:
    held = reader.type(node.child_by_field_name("type"))
    declarator = node.child_by_field_name("declarator")
    held = _as_qualified(reader, held, node) if declarator else held
    if declarator is not None and declarator.type == "abstract_function_declarator":
        taken = children(declarator.child_by_field_name("parameters"))
        return reader.emit(
            Op.BUILTIN, forms.FUNCTION, held, *[_descriptor(reader, p) for p in taken]
        )
    for _ in range(reader.text(declarator).count("*") if declarator else 0):
        held = _pointer(reader, held)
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
        return _pointer(reader, operand)
    return reader.wrap(Op.UNWRAP, operand)


def _binary(reader: Reader, node: Node) -> int:
    operator = node.child_by_field_name("operator")
    if operator and operator.type in ("==", "!=", "<", ">", "<=", ">=", "&&", "||"):
        return reader.emit(Op.BUILTIN, "bool")
    return reader.value(node.child(0))


def _declared(reader: Reader, value: Lazy, around: list[Node]) -> Lazy:
    def held() -> int:
        result = value()
        declaration = around[0].parent if around else None
        if not result and around and around[0].type == "init_declarator":
            given = reader.value(around[0].child_by_field_name("value"))
            return _as_qualified(reader, given, declaration)
        result = _as_qualified(reader, result, declaration)
        for declarator in around:
            if declarator.type in ("pointer_declarator", "array_declarator"):
                result = _pointer(reader, result)
            elif declarator.type == "function_declarator":
                if trailing := child_of_type(declarator, "trailing_return_type"):
                    result = sum(reader.types(trailing)[:1])
                if declarator is not around[-1]:
                    return reader.emit(Op.BUILTIN, forms.FUNCTION, result)
        return result

    return held


def _binds(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    name, around = c.declared_name(node)
    held = _declared(reader, value, around)
    if name.type == "structured_binding_declarator":
        forms.binds_items(reader, name, held, declare)
    elif not name.is_missing:
        declare(name, held)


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


@dataclass
class _Template:
    """The last `template <typename T>` that was met."""

    end: int = 0  # of the declaration that it stands before
    names: list[str] = field(default_factory=list)


def _template(reader: Reader, node: Node) -> None:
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


def _refine(reader: Reader, draft: Draft) -> None:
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


QUERIES = {"cpp": ("../c_family.scm", "cpp.scm")}

SYNTAX = Syntax(
    values={
        "identifier": forms.name,
        "this": lambda reader, node: _pointer(reader, reader.this(node.start_byte)),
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
        **dict.fromkeys(c.DECLARATORS, _binds),
        **dict.fromkeys(("identifier", "field_identifier", "qualified_identifier"), forms.binds),
        "structured_binding_declarator": forms.binds_items,
    },
    statements={
        **dict.fromkeys(("using_declaration", "namespace_alias_definition"), _using),
        "template_declaration": _template,
        "ERROR": missed_calls.note_error,
    },
    modifiers=c.MODIFIERS,
    qualifiers=("const", "struct"),
    prepare=preprocessor.prepare,
    refine=_refine,
    finish=preprocessor.finish,
)
