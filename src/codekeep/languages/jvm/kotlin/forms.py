"""How Kotlin's expressions are read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type, each
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Frame
from codekeep.languages.jvm.kotlin.library import LIBRARY
from codekeep.languages.jvm.kotlin.type_forms import RECEIVER_PLACE, AnyTypes, spelling_in
from codekeep.languages.jvm.library import COLLECTIONS, MAPS
from codekeep.model.facts import Op
from codekeep.model.language import words

if TYPE_CHECKING:
    from tree_sitter import Node

# The local that holds the receiver of an extension or a lambda.
RECEIVER = "<receiver>"
_NESTED_RECEIVERS = 4
# Before type arguments, the grammar takes all of `saved ?: load` for what is called.
_OPERATORS = words(
    """elvis_expression additive_expression multiplicative_expression conjunction_expression
    disjunction_expression equality_expression prefix_expression infix_expression"""
)
# A library's receiver might have any member, but it is not asked for these.
_STANDARD_FUNCTIONS = words(" ".join([*LIBRARY[""], COLLECTIONS, MAPS])) - {"run"}
_BUILDERS = {
    b"buildString": "StringBuilder",
    b"buildList": "MutableList",
    b"buildSet": "MutableSet",
    b"buildMap": "MutableMap",
}


class LocalExtensions(set[str]):
    """The names of the extension functions that are defined inside a function."""


def _receivers(reader: Reader, position: int) -> list[int]:
    """What `this` may be besides the class, innermost first."""
    found: list[int] = []
    frame: Frame | None = reader.frame_at(position)
    while frame and len(found) < _NESTED_RECEIVERS:
        around = reversed(frame.locals.get(RECEIVER, ()))
        found += [reader.content(each) for each in around if each.start <= position < each.end]
        frame = frame.outer
    return [receiver for receiver in found if receiver]


def _bare(reader: Reader, text: str, position: int, is_called: bool) -> int:
    """A name may be a local, a member of any receiver around it, or one that is in scope."""
    frame = reader.frame_at(position)
    local = reader.find(text, position, frame) if text in reader.local_names else None
    if local and (local.is_type or not is_called):
        return reader.content(local)
    on_receiver, in_scope = (Op.METHOD, Op.FUNCTION_NAME) if is_called else (Op.MEMBER, Op.NAME)
    held = reader.content(local) if local else 0
    places = [held, reader.emit(Op.METHOD, "invoke", held)] if held else []
    if is_called and text in _STANDARD_FUNCTIONS:
        return reader.first(text, [*places, reader.emit(in_scope, text, frame.lookup)])
    if is_called or not text[:1].isupper():
        places += [reader.emit(on_receiver, text, each) for each in _receivers(reader, position)]
    places.append(reader.emit(in_scope, text, frame.lookup))
    if frame.this and (is_called or text[:1].islower()):  # an extension of the class itself
        places.append(reader.emit(on_receiver, text, reader.self_of(frame.this)))
    return reader.first(text, places)


def _name(reader: Reader, node: Node) -> int:
    return _bare(reader, reader.text(node).strip("`"), node.start_byte, False)


def _this(reader: Reader, node: Node) -> int:
    label = child_of_type(node, "type_identifier")
    if label is not None and reader.text(label)[:1].isupper():
        return forms.type_name(reader, label)
    receivers = _receivers(reader, node.start_byte)
    frame: Frame | None = reader.frame_at(node.start_byte)
    while frame and not frame.holder:
        if frame.draft and frame.draft.owner:
            return frame.draft.owner() if label else reader.either(receivers)
        frame = frame.outer
    return reader.either([*receivers, reader.this(node.start_byte)])


def _super(reader: Reader, node: Node) -> int:
    return reader.type(spelling_in(node)) or forms.super_(reader, node)


def _navigation(reader: Reader, node: Node, op: int = Op.MEMBER) -> int:
    parts = children(node)
    suffix, holder = parts[-1], reader.value(parts[0])
    name = reader.text(suffix.children[-1]).strip("`")
    if name == "class":
        return reader.emit(Op.BUILTIN, "KClass", holder)
    if name == "java":
        return reader.emit(Op.BUILTIN, "Class", reader.wrap(Op.ELEMENT, holder))
    if op == Op.METHOD and name in reader.local_names:
        return _member_or_local(reader, name, holder, node.start_byte)
    return holder if name == "Companion" else reader.emit(op, name, holder)


def _member_or_local(reader: Reader, name: str, holder: int, position: int) -> int:
    """After `fun Path.hidden() = ...` in the same function, `file.hidden()` may mean that."""
    member = reader.emit(Op.METHOD, name, holder)
    local = reader.find(name, position, reader.frame_at(position), is_type=True)
    if local is None or name not in reader.notes(LocalExtensions):
        return member
    return reader.first(name, [member, reader.content(local)])


def _assigned(reader: Reader, node: Node) -> int:
    """The left side of `cart.lines[0].count = 1`, which the grammar leaves flat."""
    first, *suffixes = children(node)
    target = reader.value(first)
    for suffix in suffixes:
        if suffix.type == "navigation_suffix":
            target = reader.emit(Op.MEMBER, reader.text(suffix.children[-1]).strip("`"), target)
        else:
            target = reader.wrap(Op.INDEX, target) if suffix.type == "indexing_suffix" else 0
    return target


def _spread(reader: Reader, node: Node) -> int:
    """`log(*lines)` gives a `vararg` parameter all of its values."""
    element = reader.wrap(Op.ELEMENT, reader.value(node.children[-1]))
    return reader.emit(Op.BUILTIN, "[]", element)


def _reference(reader: Reader, node: Node) -> int:
    holder, name = child_of_type(node, "type_identifier"), reader.text(node.children[-1])
    if holder is None:
        return _bare(reader, name, node.start_byte, True)
    value = _bare(reader, reader.text(holder), node.start_byte, False)
    if name == "class":
        return reader.emit(Op.BUILTIN, "KClass", value)
    return reader.first(name, [reader.emit(op, name, value) for op in (Op.METHOD, Op.MEMBER)])


def _argument(reader: Reader, node: Node) -> int:
    parts = children(node)
    value = reader.value(parts[-1]) if parts else 0
    if value in reader.notes(AnyTypes):
        value = reader.emit(Op.BUILTIN, "Object")  # `show(count as Any)` is not `show(Int)`
    return reader.emit(Op.KEYWORD, reader.text(parts[0]).strip("`"), value) if parts[1:] else value


def _call(reader: Reader, node: Node) -> int:
    parts = children(node)
    function, suffix = parts[0], parts[-1]
    while function.type in _OPERATORS:
        function = children(function)[-1]
    if function.type == "simple_identifier":
        callee = _bare(reader, reader.text(function).strip("`"), node.start_byte, True)
    elif function.type == "navigation_expression":
        callee = _navigation(reader, function, Op.METHOD)
    else:
        callee = reader.value(function)
    callee = forms.applied(reader, callee, child_of_type(suffix, "type_arguments"))
    given = reader.values(child_of_type(suffix, "value_arguments"))
    if trailing := child_of_type(suffix, "annotated_lambda"):
        given.append(reader.emit(Op.KEYWORD, "", reader.value(trailing.children[-1])))
    return callee and reader.emit(Op.CALL, "", callee, *given)


def _infix(reader: Reader, node: Node) -> int:
    parts = children(node)
    if len(parts) != 3:
        return 0
    callee = reader.emit(Op.METHOD, reader.text(parts[1]), reader.value(parts[0]))
    return reader.emit(Op.CALL, "", callee, reader.value(parts[2]))


def _delegation(reader: Reader, node: Node) -> int:
    this = reader.this(node.start_byte)
    callee = reader.class_of(this) if child_of_type(node, "this") else reader.wrap(Op.SUPER, this)
    return forms.called(reader, callee, child_of_type(node, "value_arguments"))


def _call_around(function: Node) -> Node | None:
    around = function.parent
    while around and around.type in ("annotated_lambda", "value_argument", "value_arguments"):
        around = around.parent
    return around.parent if around and around.type == "call_suffix" else None


def _expected(reader: Reader, function: Node) -> int:
    """The type that a lambda's place calls for: in a call, a declaration or an assignment."""
    if (call := _call_around(function)) is not None:
        outer, reader.placeholder = reader.placeholder, function.id
        expression = _call(reader, call)
        reader.placeholder = outer
        return reader.wrap(Op.EXPECTED, expression)
    place = function.parent
    if place and place.type == "assignment":
        return reader.value(place.child(0))
    if place and place.type == "property_declaration":
        place = child_of_type(place, "variable_declaration")
    elif place and place.type == "function_value_parameters":
        place = function.prev_named_sibling
    elif place and place.type == "function_body":
        place = place.parent
    elif place and place.type != "class_parameter":
        return 0
    return reader.type(place and spelling_in(place))


def callback(reader: Reader, function: Node, position: int) -> int:
    """A lambda's parameter, as whatever takes the lambda will fill it."""
    return reader.wrap(Op.CALLBACK, _expected(reader, function), str(position))


def lambda_receiver(reader: Reader, function: Node) -> int:
    parts = children(_call_around(function))
    if parts and parts[0].type == "navigation_expression":
        holder, *_, suffix = children(parts[0])
        if suffix.children[-1].text in (b"apply", b"run"):
            return reader.value(holder)
    elif parts and parts[0].type == "simple_identifier" and parts[0].text == b"with":
        given = children(child_of_type(parts[-1], "value_arguments"))
        return reader.value(given[0]) if given else 0
    elif parts and parts[0].type == "simple_identifier" and parts[0].text in _BUILDERS:
        return reader.emit(Op.BUILTIN, _BUILDERS[parts[0].text or b""])
    return callback(reader, function, RECEIVER_PLACE)


def _real(reader: Reader, node: Node) -> int:
    return reader.emit(Op.BUILTIN, "Float" if reader.text(node)[-1] in "fF" else "Double")


def _when(reader: Reader, node: Node) -> int:
    entries = [entry for entry in children(node) if entry.type == "when_entry"]
    return reader.either(reader.value(children(entry)[-1]) for entry in entries[:3])


VALUES = {
    **each("simple_identifier interpolated_identifier", _name),
    "this_expression": _this,
    "super_expression": _super,
    "navigation_expression": _navigation,
    "directly_assignable_expression": _assigned,
    "spread_expression": _spread,
    "user_type": lambda reader, node: reader.class_of(reader.type(node)),
    "callable_reference": _reference,
    "call_expression": _call,
    "range_expression": forms.literal("IntRange"),
    "value_argument": _argument,
    "infix_expression": _infix,
    "constructor_delegation_call": _delegation,
    "constructor_invocation": forms.new(0, 1),
    "indexing_expression": forms.operation(Op.INDEX, 0),
    "as_expression": forms.typed(-1),
    "elvis_expression": forms.either(0, -1),
    "if_expression": forms.either("consequence", "alternative"),
    "when_expression": _when,
    **each("lambda_literal anonymous_function object_literal", forms.closure),
    **each("parenthesized_expression postfix_expression additive_expression", forms.through(0)),
    **each("multiplicative_expression try_expression", forms.through(0)),
    **each("prefix_expression control_structure_body statements", forms.through(-1)),
    **each("function_body getter", forms.through(-1)),
    "property_delegate": forms.operation(Op.UNWRAP, -1),
    **each("boolean_literal check_expression equality_expression", forms.literal("Boolean")),
    "comparison_expression": forms.literal("Boolean"),
    **each("conjunction_expression disjunction_expression", forms.literal("Boolean")),
    **each("integer_literal hex_literal", forms.literal("Int")),
    "string_literal": forms.literal("String"),
    "character_literal": forms.literal("Char"),
    "long_literal": forms.literal("Long"),
    "real_literal": _real,
    "null_literal": forms.literal("null"),
}
