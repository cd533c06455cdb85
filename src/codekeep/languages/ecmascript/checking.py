"""What TypeScript's compiler refuses."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.checking import ONE_OF, REQUIRED_KEY, Checking, Overriding, Switch, sorts
from codekeep.extract.reader import children
from codekeep.model.facts import SPREAD, Op

if TYPE_CHECKING:
    from tree_sitter import Node

    from codekeep.extract.reader import Reader
    from codekeep.extract.spec import Syntax

# Each has the members of its argument, but asks for others of them.
_LOOSENED = (b"Partial", b"Required", b"Omit", b"Pick", b"Exclude")
_GIVES_TRUTH = ("==", "===", "!=", "!==", "<", ">", "<=", ">=", "in", "instanceof")
_GIVES_NUMBER = ("-", "*", "/", "%", "|", "&", "<<", ">>")
_FUNCTION_METHODS = frozenset({"apply", "bind", "call"})
_OPTION = rb'(?m)^[^/\n]*"%b"\s*:\s*(?:(?P<on>true)|false)'


def _union(reader: Reader, node: Node) -> int:
    """`Cart | undefined` is a cart. A `string | number` is not sure to be either."""
    parts = [part for part in children(node) if part.text not in (b"undefined", b"null")]
    types = [reader.type(part) for part in parts]
    return types[0] if len(types) == 1 else reader.emit(Op.BUILTIN, ONE_OF, *types)


def _literal_type(reader: Reader, node: Node) -> int:
    return reader.value(node.child(0))


def _intersection(reader: Reader, node: Node) -> int:
    parts = [reader.type(part) for part in children(node)]
    return reader.emit(Op.RECORD, " ".join([SPREAD] * len(parts)), *parts)


def _object_type(reader: Reader, node: Node) -> int:
    """In `{ id: number; note?: string }`, the key `id` must be given."""
    members: dict[str, int] = {}
    for member in children(node):
        name = member.child_by_field_name("name")
        key = SPREAD if name is None else forms.unquoted(reader.text(name))
        members[key] = reader.type(member.child_by_field_name("type")) if key != SPREAD else 0
        if key != SPREAD and not forms.child_of_type(member, "?"):
            members[REQUIRED_KEY + key] = 0
    return forms.record(reader, members) if members else 0


def _binary(reader: Reader, node: Node) -> int:
    operator = node.child_by_field_name("operator")
    kind = operator.type if operator else ""
    if kind in _GIVES_TRUTH or kind in _GIVES_NUMBER:
        return reader.emit(Op.BUILTIN, "boolean" if kind in _GIVES_TRUTH else "number")
    return 0


def _unary(reader: Reader, node: Node) -> int:
    made = {"!": "boolean", "-": "number", "typeof": "string"}.get(node.children[0].type)
    return reader.emit(Op.BUILTIN, made) if made else 0


def _strict(syntax: Syntax) -> Syntax:
    def generic_type(reader: Reader, node: Node) -> int:
        is_loosened = node.children[0].text in _LOOSENED
        return 0 if is_loosened else syntax.types["generic_type"](reader, node)

    values = {
        "binary_expression": _binary,
        "unary_expression": _unary,
        "regex": forms.literal("RegExp"),
        **forms.each("true false", forms.literal("boolean")),
        **forms.each("null undefined", forms.literal("null")),
    }
    types = {
        "union_type": _union,
        "literal_type": _literal_type,
        "intersection_type": _intersection,
        "object_type": _object_type,
        "generic_type": generic_type,
    }
    return replace(syntax, values={**syntax.values, **values}, types={**syntax.types, **types})


_TYPESCRIPT = Checking(
    queries=("demands.scm", "typescript_demands.scm"),
    strict=_strict,
    strict_throughout=True,
    sorts=sorts(
        text="string",
        number="number",
        truth="boolean",
        nothing="void",
        list="Array ReadonlyArray tuple",
        function="fn",
        object="Promise Map Set RegExp Date",
    ),
    function_methods=_FUNCTION_METHODS,
    or_null=r"\|(?:null|undefined)\b|^(?:null|undefined)\|",
    null_switch=Switch(
        ("tsconfig.json", "tsconfig.app.json", "tsconfig.base.json"),
        tuple(_OPTION % name for name in (b"strictNullChecks", b"strict")),
    ),
    exits=rb"\b(?:return\b(?!\s*;)|throw\b|yield\b|exit\b|while\s*\(true|for\s*\(;)|=>\s*[^\s{]",
    function_members=_FUNCTION_METHODS | {"name", "length", "prototype", "toString"},
    loose_results=True,
    structural=True,
    has_any=True,
    overriding=Overriding.NO_MORE,
    marks_abstract=True,
)

CHECKING = {
    "typescript": _TYPESCRIPT,
    "tsx": replace(_TYPESCRIPT, queries=(*_TYPESCRIPT.queries, "jsx_demands.scm")),
    "javascript": Checking(
        queries=("demands.scm",),
        function_methods=_FUNCTION_METHODS,
        allows_fewer=True,
        allows_more=True,
        overriding=Overriding.NO_MORE,
    ),
}
