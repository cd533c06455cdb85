"""How JavaScript and TypeScript are read."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import each, unquoted
from codekeep.extract.reader import Reader, children
from codekeep.extract.spec import Syntax
from codekeep.languages.ecmascript import (
    commonjs,
    jsdoc,
    narrowing,
    prototypes,
    spaces,
    string_keys,
)
from codekeep.languages.ecmascript.expectations import expected
from codekeep.languages.ecmascript.frameworks import react, redux, stores, streams
from codekeep.languages.ecmascript.imports import (
    add_export,
    add_import,
    add_require,
    loaded_module,
    mark_module,
)
from codekeep.languages.ecmascript.literals import (
    FUNCTIONS,
    arguments_of,
    called_name,
    object_value,
)
from codekeep.languages.ecmascript.patterns import PATTERNS, symbol_key
from codekeep.languages.ecmascript.refinement import refine
from codekeep.languages.ecmascript.type_forms import TYPES
from codekeep.model.facts import Op
from codekeep.model.vocabulary import Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_VARIANCE = re.compile(rb"([<,]\s*+)(?:in out|in|out) (?=[A-Z]\w*(?:\s*[,>=\n]| extends))")
# A search is quick only if its pattern starts with text that is rare.
_COVARIANCE = re.compile(rb"out [A-Z]")
_LEADING_TYPE_PARAMETERS = re.compile(rb"<(?<=  <)(?=[A-Z]\w*(?:>\(|,| extends| =)|\n)")
_ENDS_A_TYPE = re.compile(rb"(?:[\w\])}\"']|[^=]>)$(?<!return)")
_LOOK_BACK = 4096
# What some calls give, by the name that is called. A rule is told what the call would give else.
_FRAMEWORK_CALLS = {
    **react.CALLS,
    **redux.CALLS,
    **stores.CALLS,
    **streams.CALLS,
}
_LOADERS = ("require", "import")


def _after_a_semicolon(match: re.Match[bytes]) -> bytes:
    *before, indent = match.string[max(0, match.start() - _LOOK_BACK) : match.start()].split(b"\n")
    lines = (line.partition(b"//")[0].strip() for line in reversed(before))
    previous = next((line for line in lines if line and not line.startswith((b"*", b"/*"))), b"")
    return b";<" if _ENDS_A_TYPE.search(previous) and not indent.strip() else match[0]


def _for_the_grammar(reader: Reader) -> bytes:
    """The grammar is older than `export type *`, and than `in` and `out` on type parameters. It
    also needs a semicolon before a generic call signature, as in `<T>(value: T): T`.
    """
    source = reader.source.replace(b"export type * ", b"export * ")
    source = _LEADING_TYPE_PARAMETERS.sub(_after_a_semicolon, source)
    has_variance = b"<in " in source or _COVARIANCE.search(source)
    return _VARIANCE.sub(rb"\1", source) if has_variance else source


def _call(reader: Reader, node: Node) -> int:
    callee, name = node.child(0), called_name(node)
    if name in _LOADERS and callee and callee.child_count < 2:
        module = loaded_module(reader, node)
        return reader.wrap(Op.BUILTIN, module, "Promise") if name == "import" else module
    given = node.child_by_field_name("type_arguments")
    target = forms.applied(reader, reader.value(callee), given)
    result = forms.called(reader, target, node.child_by_field_name("arguments"))
    if rule := _FRAMEWORK_CALLS.get(name):
        result = rule(reader, node, result) or result
    return reader.wrap(Op.UNWRAP, result) if given and _gives_awaited(reader, node) else result


def _gives_awaited(reader: Reader, call: Node) -> bool:
    """The grammar reads `await load<Cart>()` as `(await load)<Cart>()`.

    To tell what one of its arguments is expected to be, the bare call is needed.
    """
    is_asked_about = any(each.id == reader.placeholder for each in arguments_of(call))
    return call.children[0].type == "await_expression" and not is_asked_about


def _await(reader: Reader, node: Node) -> int:
    inner = reader.value(node.children[-1])
    if reader.source.startswith(b"<", node.end_byte) and node.parent:
        if node.parent.type == "call_expression":
            return inner
    return reader.wrap(Op.UNWRAP, inner)


def _new(reader: Reader, node: Node) -> int:
    named = reader.value(node.child_by_field_name("constructor"))
    made = reader.instance(named, *reader.types(node.child_by_field_name("type_arguments")))
    return forms.called(reader, reader.class_of(made), node.child_by_field_name("arguments"))


def _member(reader: Reader, node: Node) -> int:
    holder, field = node.child(0), node.child_by_field_name("property")
    name = reader.text(field) if field else ""
    if name == "prototype":
        return reader.instance(reader.value(holder))
    if name == "exports" and holder and holder.text == b"module":
        return commonjs.own_module(reader)
    return reader.emit(Op.MEMBER, name, reader.value(holder))


def _name(reader: Reader, node: Node) -> int:
    text = reader.text(node)
    if text == "exports" and text not in reader.local_names:
        return commonjs.own_module(reader)
    return reader.name(text, node.start_byte)


def _this(reader: Reader, node: Node) -> int:
    if "this" in reader.local_names:
        if found := reader.find("this", node.start_byte, reader.frame_at(node.start_byte)):
            return reader.content(found)
    return reader.this(node.start_byte)


def _subscript(reader: Reader, node: Node) -> int:
    whole, index = reader.value(node.child(0)), node.child_by_field_name("index")
    if index is None or index.type != "string":
        key = symbol_key(reader, node)
        element = reader.wrap(Op.INDEX, whole)
        return reader.either((reader.wrap(Op.MEMBER, whole, key), element)) if key else element
    member = reader.emit(Op.MEMBER, unquoted(reader.text(index)), whole)
    is_called = reader.source.startswith(b"(", node.end_byte)
    return member if is_called else reader.either((member, reader.wrap(Op.INDEX, whole)))


def _cast(reader: Reader, node: Node) -> int:
    parts = children(node)
    return reader.type(parts[1] if len(parts) > 1 else None) or reader.value(node.child(0))


def _binary(reader: Reader, node: Node) -> int:
    operator = node.child_by_field_name("operator")
    if operator is None or operator.type not in ("||", "??", "&&"):
        return reader.emit(Op.BUILTIN, "string")
    right = reader.value(node.child_by_field_name("right"))
    return right if operator.type == "&&" else reader.either((reader.value(node.child(0)), right))


def _finish(reader: Reader) -> None:
    commonjs.export_through_aliases(reader)
    prototypes.add_bases(reader)
    mark_module(reader)
    react.add_props(reader)
    spaces.offer_symbols(reader)


_VALUES = {
    **each("identifier shorthand_property_identifier", _name),
    **each("member_expression nested_identifier", _member),
    "call_expression": _call,
    "new_expression": _new,
    "this": _this,
    "super": forms.super_,
    "object": object_value,
    "array": forms.collection("Array"),
    "subscript_expression": _subscript,
    "sequence_expression": forms.through(-1),
    "await_expression": _await,
    "assignment_expression": forms.through("right"),
    "ternary_expression": forms.either("consequence", "alternative"),
    "binary_expression": _binary,
    "as_expression": _cast,
    "type_assertion": lambda reader, node: sum(reader.types(node.child(0))[:1]),
    **each("non_null_expression satisfies_expression", forms.through(0)),
    "parenthesized_expression": jsdoc.parenthesized,
    **dict.fromkeys(FUNCTIONS, forms.closure),
    **each("class method_definition method_signature", forms.closure),
    **each("function_declaration class_declaration abstract_class_declaration", forms.closure),
    **each("string template_string", forms.literal("string")),
    **each("number true false regex", forms.literal("number")),
}


SYNTAX = Syntax(
    values=_VALUES,
    types=TYPES,
    patterns=PATTERNS,
    statements={
        "import_statement": add_import,
        "export_statement": add_export,
        "assignment_expression": commonjs.add_assignment,
        "switch_statement": narrowing.narrow_cases,
        "if_statement": narrowing.narrow_branch,
        "string": string_keys.add_argument,
        "type_parameter": string_keys.note_bound,
        "literal_type": string_keys.add_type_argument,
        "generic_type": string_keys.add_picked,
        "ambient_declaration": spaces.note_global_block,
        "call_expression": add_require,
        "comment": jsdoc.add_comment,
    },
    modifiers={
        "export": Trait.EXPORTED,
        "static": Trait.STATIC,
        "async": Trait.ASYNC,
        "private": Trait.PRIVATE,
        "override": Trait.OVERRIDE,
        "get": Trait.PROPERTY,
        "set": Trait.PROPERTY,
    },
    expected=expected,
    definition_start="(?:export|function|async function|class|interface) ",
    hoists=True,
    assignment_statement="expression_statement",
    prepare=_for_the_grammar,
    refine=refine,
    parameter=jsdoc.parameter,
    finish=_finish,
)


QUERIES = {
    "javascript": ("ecmascript.scm", "javascript.scm", "jsx.scm"),
    "typescript": ("ecmascript.scm", "typescript.scm"),
    "tsx": ("ecmascript.scm", "typescript.scm", "jsx.scm"),
}
