"""Classes from before `class`: a function, the fields that it sets, and its prototype."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader
from codekeep.extract.scopes import Draft, Lazy
from codekeep.languages.ecmascript.literals import (
    all_found,
    arguments_of,
    call_around,
    called_name,
    mentions,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_METHOD = re.compile(rb"\.prototype\.([\w$]++)\s*+=(?!=)")
_PATH = rb"[\w$]++(?:\.(?!prototype\b)[\w$]++)*+"
_INHERITS = re.compile(
    rb"(?<![\w$])(?:inherits\(\s*+([\w$]++),\s*+"
    rb"|([\w$]++)\.prototype(?:\.__proto__)?\s*+[=,]\s*+(?:Object\.create\(\s*+|new )?)"
    rb"(?=(?<=new )|%b(?:\.prototype\b(?!\.)|\s*+\)))(%b)" % (_PATH, _PATH)
)


class _Constructors:
    def __init__(self) -> None:
        self.by_name: dict[str, Draft] = {}
        self.by_method: dict[int, Draft] = {}  # by the id of a node in which `this` is one's object


def note_constructor(reader: Reader, function: Draft) -> None:
    notes = reader.notes(_Constructors)
    notes.by_name[function.name] = notes.by_method[function.node.id] = function


def add_method(reader: Reader, method: Draft, owner: str, position: int) -> None:
    """It is put on the function or the object of that name, or on its prototype."""
    method.owner_path = owner
    method.keeps_this = (method.part("function") or method.node).type == "arrow_function"
    method.owner = lambda: reader.instance(reader.name(owner, position))
    notes = reader.notes(_Constructors)
    if owner in notes.by_name:
        notes.by_method[method.node.id] = notes.by_name[owner]


def filled_by(reader: Reader, method: Node) -> str:
    """`Cart` in `Cart.prototype = { pay() {} }` and `Object.assign(Cart.prototype, {...})`."""
    literal = method.parent if mentions(reader, b".prototype") else None
    if literal is None or literal.type != "object":
        return ""
    parent, call = literal.parent, call_around(literal)
    target = parent.child(0) if parent and parent.type == "assignment_expression" else None
    if call and called_name(call) in ("assign", "extend"):
        target = arguments_of(call)[0]
    owner, _, last = reader.text(target).partition(".") if target else ("", "", "")
    return owner if last == "prototype" else ""


def add_field(reader: Reader, member: Node, value: Lazy) -> None:
    """`this.total = 0`. After `this.pay = this.pay.bind(this)`, a call still means the method."""
    notes, this = reader.notes(_Constructors), reader.scope.frame.this
    holder = notes.by_method.get(this.node.id) if this else None
    receiver, name = member.child(0), member.child_by_field_name("property")
    if holder is None or receiver is None or receiver.type != "this" or name is None:
        return
    if not is_method(reader, reader.text(name)):
        reader.add_field(holder, reader.text(name), value, member)


def is_method(reader: Reader, name: str) -> bool:
    """Whether the file puts this name on some prototype."""
    return name.encode() in all_found(reader, _METHOD)


def add_bases(reader: Reader) -> None:
    """`inherits(Cart, Base)`, `Cart.prototype = Object.create(Base.prototype)` and the like."""
    constructors = reader.notes(_Constructors).by_name
    if not constructors or not (mentions(reader, b".prototype") or mentions(reader, b"inherits(")):
        return
    for found in _INHERITS.finditer(reader.source):
        heir = constructors.get((found[1] or found[2]).decode())
        if heir and heir.index:
            base = forms.dotted_type(reader, found[3].decode(), found.start())
            reader.symbols[heir.index].bases += (base,)
