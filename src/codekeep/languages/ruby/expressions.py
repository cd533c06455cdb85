"""The forms that read Ruby's values."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import each
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Draft, Frame, Local
from codekeep.model.facts import Op
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

CONSTANTS = ("constant", "scope_resolution")
_SPLATS = ("splat_argument", "forward_argument")
_ARGUMENTS = 8
# Between a symbol and its call there may be an array, a pair and the list of arguments.
_AROUND_A_SYMBOL = ("array", "symbol_array", "pair", "argument_list")


class _Hosts(dict[Draft, tuple[int, int]]):
    """For each block, the object that it surely runs in and the one that it may."""


def part(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def word_of(reader: Reader, call: Node | None) -> str:
    """The name of the method that a node calls, if it is a call."""
    method = part(call, "method")
    return reader.text(method) if method else ""


def option(reader: Reader, call: Node, key: str) -> Node | None:
    """The value of `key:` among a call's arguments."""
    for argument in reversed(children(part(call, "arguments"))):
        if argument.type != "pair":
            break
        if (written := part(argument, "key")) and reader.text(written).strip(":") == key:
            return part(argument, "value")
    return None


def call_around(symbol: Node) -> Node | None:
    around = symbol.parent
    while around and around.type in _AROUND_A_SYMBOL:
        around = around.parent
    return around if around and around.type == "call" else None


def constant(reader: Reader, node: Node) -> int:
    if node.type == "constant":
        return forms.name(reader, node)
    scope = part(node, "scope")
    holder = reader.value(scope) if scope else reader.emit(Op.NAMESPACE, "")
    return reader.emit(Op.MEMBER, reader.text(children(node)[-1]), holder)


def method_at(reader: Reader, position: int) -> tuple[Draft | None, bool]:
    """The method that code is written in, and whether it is in a block there."""
    frame: Frame | None = reader.frame_at(position)
    in_block = False
    while frame and not frame.holder:
        if frame.draft and frame.draft.label == Label.Method:
            return frame.draft, in_block
        in_block, frame = in_block or frame.draft is not None, frame.outer
    return None, in_block


def self_at(reader: Reader, node: Node, op: int = 0) -> int:
    """In a class's own body a block is taken to run in an instance, as most such blocks do."""
    method, in_block = method_at(reader, node.start_byte)
    this = reader.this(node.start_byte)
    this = reader.wrap(op, this) if op else this
    is_class = method.traits & Trait.STATIC if method else not in_block
    return reader.class_of(this) if is_class else this


def _constructor(reader: Reader, cls: int) -> int:
    return cls and reader.first("new", [reader.emit(Op.METHOD, "new", cls), cls])


def _super(reader: Reader, node: Node) -> int:
    method = method_at(reader, node.start_byte)[0]
    if method and method.name == "new":
        return reader.class_of(reader.this(node.start_byte))
    return reader.wrap(Op.METHOD, self_at(reader, node, Op.SUPER), method.name) if method else 0


def _implicit(reader: Reader, node: Node) -> int:
    """What a call with no receiver names."""
    text, start = reader.text(node), node.start_byte
    local = reader.find(text, start, reader.frame_at(start), is_type=True)
    if local:
        return reader.content(local)
    if node.type == "super":
        return _super(reader, node)
    this = self_at(reader, node)
    if text == "new" and this and not _is_in_instance_method(reader, start):
        return _constructor(reader, reader.class_of(reader.this(start)))
    places = [reader.emit(Op.METHOD, text, each) for each in _selves(reader, start, this)]
    if text[0].isupper():  # a view library gives each component a method of its name
        return reader.first(text, [*places, reader.name(text, start)])
    return reader.first(text, [*places, reader.emit(Op.FUNCTION_NAME, text, 0)])


def _is_in_instance_method(reader: Reader, position: int) -> bool:
    method = method_at(reader, position)[0]
    return method is not None and not method.traits & (Trait.STATIC | Trait.CLASS_BOUND)


def _selves(reader: Reader, position: int, this: int) -> list[int]:
    """`app.instance_eval { load }` runs in `app`. So may the block of `Builder.new { use x }`."""
    block = reader.frame_at(position).draft
    if block is None or block.label:
        return [this]
    hosts = reader.notes(_Hosts)
    if block not in hosts:
        hosts[block] = (0, 0)  # its call's receiver may be read from inside it
        hosts[block] = _host(reader, block.node.parent)
    sure, possible = hosts[block]
    return [*filter(None, [sure]), this, *filter(None, [possible])]


def _host(reader: Reader, call: Node | None) -> tuple[int, int]:
    receiver, word = part(call, "receiver"), word_of(reader, call)
    if receiver is not None and word in ("instance_eval", "instance_exec"):
        return reader.value(receiver), 0
    is_made = receiver is not None and receiver.type in CONSTANTS and word == "new"
    return 0, reader.type(receiver) if is_made else 0


def _variable(reader: Reader, node: Node) -> Local | None:
    local = reader.find(reader.text(node), node.start_byte, reader.frame_at(node.start_byte))
    return local if local and not local.is_type else None


def _bare(reader: Reader, node: Node) -> int:
    """A name by itself is a local if one was assigned, and otherwise a call."""
    local = _variable(reader, node)
    return reader.content(local) if local else reader.wrap(Op.CALL, _implicit(reader, node))


def _call(reader: Reader, node: Node) -> int:
    receiver, method = part(node, "receiver"), part(node, "method")
    if method is None:
        return 0
    name, holder = reader.text(method), _receiver(reader, receiver)
    if receiver is None:
        callee = _implicit(reader, method)
    elif name == "class":
        return reader.class_of(holder)
    elif name == "new":
        callee = _constructor(reader, holder)
    elif _is_assigned(node):
        # One definition stands for both methods of an `attr_accessor`.
        places = [reader.emit(Op.METHOD, each, holder) for each in (name + "=", name)]
        callee = reader.first(name + "=", places)
    else:
        callee = reader.emit(Op.METHOD, name, holder)
    return callee and reader.emit(Op.CALL, "", callee, *map(reader.value, _given(node)))


def _receiver(reader: Reader, node: Node | None) -> int:
    """A local keeps its name here, which may be all that tells of its type."""
    value = reader.value(node)
    is_local = node is not None and node.type == "identifier" and _variable(reader, node)
    return reader.emit(Op.TAKEN, reader.text(node), value) if node and is_local else value


def _index(reader: Reader, node: Node) -> int:
    """`Task[name]` calls the class's own `[]`."""
    whole = part(node, "object")
    value = reader.value(whole)
    if whole is None or whole.type not in CONSTANTS or reader.text(whole).isupper():
        return reader.wrap(Op.INDEX, value)
    return reader.wrap(Op.CALL, reader.wrap(Op.METHOD, value, "[]"))


def _given(call: Node) -> list[Node]:
    """The arguments in their places, and then the block."""
    arguments = children(part(call, "arguments"))[:_ARGUMENTS]
    placed = [*takewhile(lambda argument: argument.type not in _SPLATS, arguments)]
    # A splat may fill any of the places that are left.
    placed += arguments[len(placed) :][:1] * (_ARGUMENTS - len(placed))
    return [*placed, *filter(None, [part(call, "block")])]


def _is_assigned(node: Node) -> bool:
    around = node.parent
    return part(around, "left") == node and around is not None and "assignment" in around.type


def _keyword(reader: Reader, node: Node) -> int:
    """`bill(order: cart)`, and `bill(order:)`, whose key is its value too."""
    key = part(node, "key")
    if key is None or key.type != "hash_key_symbol":
        return 0
    return reader.emit(Op.KEYWORD, reader.text(key), reader.value(part(node, "value") or key))


def callee(reader: Reader, node: Node) -> int:
    around = node.parent
    if node.type == "simple_symbol":
        call = around.parent.parent if around and around.parent else None
        element = reader.wrap(Op.ELEMENT, reader.value(part(call, "receiver")))
        return reader.emit(Op.METHOD, reader.text(node)[1:], element)
    if part(around, "method") == node:
        return 0 if node.text == b"class" else reader.value(around)
    return 0 if _variable(reader, node) else reader.value(node)


def _instance_variable(reader: Reader, node: Node) -> int:
    if this := reader.this(node.start_byte):
        return reader.emit(Op.MEMBER, reader.text(node), this)
    if local := _variable(reader, node):
        return reader.content(local)
    return reader.emit(Op.NAME, reader.text(node), 0)  # a template's, which something else sets


def _binary(reader: Reader, node: Node) -> int:
    operator = part(node, "operator")
    if operator and operator.type in ("&&", "and"):
        return reader.value(part(node, "right"))
    sides = children(node) if operator and operator.type in ("||", "or") else []
    return reader.either(map(reader.value, sides))


def _last(reader: Reader, node: Node) -> int:
    """A sequence of statements gives the value of its last, whatever is rescued."""
    statements = [n for n in children(node) if n.type not in ("rescue", "ensure")]
    return reader.value(statements[-1]) if statements else 0


VALUES = {
    **each("identifier super hash_key_symbol", _bare),
    **each("constant scope_resolution", constant),
    **each("instance_variable class_variable", _instance_variable),
    **each("body_statement block_body then else begin parenthesized_statements", _last),
    **each("if unless elsif conditional", forms.either("consequence", "alternative")),
    **each("if_modifier unless_modifier", forms.through("body")),
    **each("block do_block", forms.closure),
    **each("string chained_string heredoc_beginning", forms.literal("String")),
    **each("integer float", forms.literal("Integer")),
    "self": self_at,
    "call": _call,
    "pair": _keyword,
    "simple_symbol": forms.literal("Symbol"),
    "element_reference": _index,
    "assignment": forms.through("right"),
    "operator_assignment": forms.either("left", "right"),
    "binary": _binary,
    "array": forms.collection("Array"),
    "hash": forms.literal("Hash"),
    "lambda": forms.literal("Proc"),
    "regex": forms.literal("Regexp"),
}
