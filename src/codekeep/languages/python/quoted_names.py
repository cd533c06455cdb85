"""Names that a string or a keyword stands for: `patch("shop.cart.total")`, `filter(paid=True)`."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Draft, Lazy
from codekeep.host import linear_regex
from codekeep.languages.python.django_models import COLUMN_KEY, READING_KEYS, WRITING_KEYS
from codekeep.model.facts import Op
from codekeep.model.language import words
from codekeep.model.vocabulary import EdgeType

if TYPE_CHECKING:
    from tree_sitter import Node

# Few strings and calls are of these kinds, so a search is cheaper than a query for them all. Each
# hit ends with the string's closing quote, or with the `=` of the call's first keyword.
_SOUGHT = "|".join(
    (
        r"""["'][a-z_]\w*(?:\.\w+)+[.:]\w+["']""",
        r"""patch\(\s*["']\w+\.\w+["']""",
        r"""(?:patch\.object|patch\.setattr|\.spy)\(\s*[\w.]+,\s*["']\w+["']""",
        r"""(?:(?:relationship|ForeignKey|To(?:One|Many)Field)\(\s*|bound=)["'][A-Z]\w*["']""",
        rf"""\.(?:{"|".join(f"{READING_KEYS} {WRITING_KEYS}".split())})\(\s*\w+=""",
    )
)
_WRITING = words(WRITING_KEYS)
# Django's admin, forms and serializers list members by name.
_MEMBER_LISTS = words("actions fields list_display list_filter readonly_fields search_fields")


class _Noted:
    def __init__(self) -> None:
        self.module: Node | None = None
        self.lists: list[tuple[Lazy, Node]] = []


@cache
def _finder() -> Any:
    import re2

    return re2.compile(_SOUGHT.encode(), linear_regex.options(on_bytes=True))


def note_module(reader: Reader, module: Node) -> None:
    reader.notes(_Noted).module = module


def note_member_list(reader: Reader, variable: Draft, value: Node) -> None:
    """`list_display = ("total",)` names its class's members, and in `Meta` the model's."""
    frame = variable.scope.frame
    if variable.name not in _MEMBER_LISTS or value.type not in ("list", "tuple"):
        return
    holder, model = frame.holder, (frame.variables or {}).get("model")
    if holder and holder.name == "Meta" and model:
        reader.notes(_Noted).lists.append((reader.lazy(model.part("value")), value))
    elif holder and holder.name.count("Admin"):
        reader.notes(_Noted).lists.append((lambda: reader.self_of(holder), value))


def add_references(reader: Reader) -> None:
    noted = reader.notes(_Noted)
    for holder, names in noted.lists:
        for string in children(names):
            if (name := _unquoted(reader, string)).isidentifier():
                _add(reader, EdgeType.USAGE, reader.wrap(Op.KEY, holder(), name), string)
    for hit in _finder().finditer(reader.source) if noted.module else ():
        last = noted.module and noted.module.descendant_for_byte_range(hit.end() - 1, hit.end())
        around = last and last.parent
        if around and around.type == "keyword_argument":
            _add_keywords(reader, around)
        elif around and around.type == "string" and around.start_byte >= hit.start():
            _add_string(reader, around)


def _unquoted(reader: Reader, string: Node) -> str:
    return reader.text(string).strip("\"'") if string.type == "string" else ""


def _add_string(reader: Reader, string: Node) -> None:
    text = _unquoted(reader, string).replace(":", ".")
    before = string.prev_named_sibling
    if "." in text:
        _add_path(reader, text.split("."), string)
    elif before is not None and string.parent and string.parent.type == "argument_list":
        # `patch.object(cart, "total")`
        _add(reader, EdgeType.USAGE, reader.wrap(Op.MEMBER, reader.value(before), text), string)
    else:  # `relationship("Order")`
        named = reader.name(text, string.start_byte, Op.TYPE_NAME)
        _add(reader, EdgeType.USES_TYPE, reader.instance(named), string)


def _add_path(reader: Reader, names: list[str], string: Node) -> None:
    """`"shop.cart.Cart.total"` names a method, and its class too."""
    named = reader.emit(Op.MODULE, names[0])
    for name in names[1:]:
        named = reader.emit(Op.MEMBER, name, named)
        if name is names[-1] or name[0].isupper():
            _add(reader, EdgeType.USAGE, named, string)


def _add_keywords(reader: Reader, first: Node) -> None:
    """`Order.objects.filter(owner__name=name)` reads `Order.owner`."""
    arguments = first.parent
    callee = arguments and arguments.prev_sibling
    if callee is None or callee.type != "attribute":
        return
    rows = reader.value(callee.child(0))
    kind = EdgeType.WRITES if reader.text(callee.children[-1]) in _WRITING else EdgeType.USAGE
    for argument in children(arguments) if rows else ():
        if key := argument.child_by_field_name("name"):
            name = reader.text(key).partition("__")[0]
            _add(reader, kind, reader.emit(Op.KEY, name + COLUMN_KEY, rows), key)


def _add(reader: Reader, kind: int, expression: int, at: Node) -> None:
    if expression:
        source = reader.frame_at(at.start_byte).symbol
        reader.sites.append((kind, expression, source, at.start_point[0] + 1))
