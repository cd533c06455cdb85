"""How Python is read."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import each
from codekeep.extract.headers import summary
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Draft, Lazy, Local
from codekeep.extract.spec import Syntax
from codekeep.languages.python import mapped_fields, quoted_names
from codekeep.languages.python.annotations import annotation
from codekeep.languages.python.call_forms import call
from codekeep.model.facts import Bind, Op, Passed, Region, Runs
from codekeep.model.vocabulary import EdgeType, Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_ALIASED = re.compile(rb"(?:\w+\.)?(?:[A-Z]\w*|list|dict|set|tuple|type)\[|[A-Z][\w.]* *\|")
_GUARD = re.compile(
    r"(?:.* and )?\(?(?:(?P<types>(?:\w+\.)?TYPE_CHECKING\b)|(?:__name__|.__main__.) *(?:==|in))"
)
_ONLY_DESCRIBES = re.compile(r"(?:(?:t|te|tp|_?typing\w*)\.)?(?:Generic|Protocol)")
_LIKE_A_VARIABLE = re.compile(r"_?\w?T\w?|\w+T|T_\w+|[A-Z]")
_GUARD_LENGTH = 200
_MAY_NARROW = ("call", "not_operator", "boolean_operator")
_EXITS = ("return_statement", "raise_statement", "continue_statement", "break_statement")


def _attribute(reader: Reader, node: Node) -> int:
    holder, field = node.child(0), node.child_by_field_name("attribute")
    name = reader.text(field) if field else ""
    if name == "__class__":
        return reader.class_of(reader.value(holder))
    return reader.emit(Op.MEMBER, name, reader.value(holder))


def _dotted(reader: Reader, node: Node) -> int:
    """`State.OPEN` in `case State.OPEN:`."""
    first, *rest = map(reader.text, children(node))
    return reader.members(reader.name(first, node.start_byte), rest)


def _subscript(reader: Reader, node: Node) -> int:
    whole, index = reader.value(node.child(0)), node.child(2)
    if index is not None and index.type == "slice":
        return whole
    if index is not None and index.type == "integer" and (digit := reader.text(index)).isdigit():
        return reader.wrap(Op.ITEM, whole, digit[:2])
    return reader.wrap(Op.INDEX, whole)


def _aliased(reader: Reader, node: Node) -> int:
    """The value of `with` or `except`, as its `as` name sees it."""
    first = node.child(0)
    if first is None or node.parent is None:
        return 0
    if node.parent.type != "with_item":
        return reader.either(
            map(reader.type, children(first) if first.type == "tuple" else [first])
        )
    held = reader.value(first)
    entered = (reader.wrap(Op.METHOD, held, name) for name in ("__enter__", "__aenter__"))
    return reader.either(
        [*(reader.wrap(Op.CALL, method) for method in entered), reader.wrap(Op.UNWRAP, held)]
    )


def _dictionary(reader: Reader, node: Node) -> int:
    values = [reader.value(pair.child_by_field_name("value")) for pair in children(node)[:3]]
    return reader.emit(Op.BUILTIN, "dict", 0, reader.chiefly(sum(values[:1]), values[1:]))


def _import(reader: Reader, node: Node) -> None:
    origin = node.child_by_field_name("module_name")
    module = reader.emit(Op.MODULE, "".join(reader.text(origin).split())) if origin else 0
    names = node.children_by_field_name("name")
    if origin and names:
        reader.add_dependency(module, node)
    elif origin:
        reader.add_import(None, module, node)
    for item in names:
        alias = item.child_by_field_name("alias")
        name = reader.text(item.child_by_field_name("name") or item)
        value = reader.emit(Op.MEMBER, name, module) if origin else reader.emit(Op.MODULE, name)
        if alias is None and "." in name:
            reader.add_dependency(value, item)
            name = name.partition(".")[0]
            value = reader.emit(Op.MODULE, name)
        reader.add_import(reader.text(alias) if alias else name, value, item)


def _narrow(reader: Reader, node: Node) -> None:
    """`isinstance` gives a name a type, in the code that it guards."""
    condition = node.child(1)
    if condition is None or reader.source.find(b"isinstance(", *condition.byte_range) < 0:
        return
    test: Node | None = condition
    block = node.child_by_field_name("consequence")
    start, end = condition.end_byte, block.end_byte if block else END
    while test and test.type == "boolean_operator" and b" or " not in (test.text or b""):
        test = test.child(0)
        start = test.end_byte if test else start
    if test and test.type == "not_operator" and block and children(block)[-1:]:
        test = test.child(1) if children(block)[-1].type in _EXITS else None
        start, end = block.end_byte, END
    given = children(test.child(1)) if test and reader.text(test).startswith("isinstance") else []
    if len(given) == 2 and given[0].type == "identifier" and given[1].type != "tuple":
        if end == END and node.parent:
            end = node.parent.end_byte
        reader.add_local(reader.text(given[0]), Local(start, end, reader.lazy_type(given[1])))


def _separator(reader: Reader, node: Node) -> None:
    """In `def f(a, /, b, *, c)`, no call can name `a`, and every call must name `c`."""
    draft = reader.scope.frame.draft
    if draft and node.type == "keyword_separator":
        draft.keywords_follow = True
    elif draft:
        for parameter in draft.parameters:
            parameter.formal.passed = Passed.BY_POSITION


def _condition(reader: Reader, node: Node) -> None:
    """What `if __name__ == "__main__":` or `if TYPE_CHECKING:` guards does not run on import."""
    condition, block = node.child(1), node.child_by_field_name("consequence")
    if condition is not None and block is not None and not reader.scope.is_local:
        if guard := _GUARD.match(reader.text(condition)[:_GUARD_LENGTH]):
            runs = Runs.LATER if guard["types"] else Runs.AS_PROGRAM
            reader.regions.append(Region(runs, node.start_point[0] + 1, block.end_point[0] + 1))
    if condition is not None and condition.type in _MAY_NARROW:
        _narrow(reader, node)


def _borrow(reader: Reader, node: Node) -> None:
    reader.scope.frame.borrowed |= frozenset(map(reader.text, children(node)))


def _refine(reader: Reader, draft: Draft) -> None:
    node = draft.node
    if draft.label == Label.Variable:
        _refine_variable(reader, draft)
        return
    body = draft.part("body")
    first = body.named_child(0) if body and body.named_child_count else None
    if first is not None and first.type == "string":
        draft.doc = summary(reader.text(first).lstrip("rRuU").strip("\"'"))
    if draft.name in ("__init__", "__new__") and draft.scope.frame.holder:
        draft.traits |= Trait.CONSTRUCTOR
    elif draft.name in ("__class_getitem__", "__init_subclass__"):
        draft.traits |= Trait.CLASS_BOUND
    if draft.traits & Trait.DECORATED and draft.extent and reader.is_test:
        _read_fixture_marks(reader, draft, reader.source[draft.extent.start_byte : node.start_byte])
    if draft.traits & Trait.FIXTURE and draft.type:
        yielded = draft.type
        draft.type = lambda: reader.wrap(Op.UNWRAP, yielded())
    for base in children(node.child_by_field_name("superclasses")):
        if base.type != "keyword_argument":
            _read_base(reader, draft, base)


def _read_base(reader: Reader, draft: Draft, base: Node) -> None:
    """`Store[T]` is a base. `Generic[T]`, `Protocol` and `ABC` only say what the class is."""
    draft.bases.append(reader.lazy_type(base))
    name, _, arguments = reader.text(base).partition("[")
    variables = [word for word in re.findall(r"\w+", arguments) if _is_type_variable(reader, word)]
    if _ONLY_DESCRIBES.fullmatch(name):
        draft.generics = re.findall(r"\w+", arguments)
        draft.label = Label.Interface if name.endswith("Protocol") else draft.label
        draft.bases.pop()
    elif name in ("object", "ABC", "abc.ABC"):
        draft.bases.pop()
    elif name.endswith("Enum") or name.removeprefix("enum.") in ("Flag", "IntFlag"):
        draft.label = Label.Enum
    draft.generics = draft.generics or variables
    mapped_fields.read_base(reader, draft, base)


def _is_type_variable(reader: Reader, name: str) -> bool:
    """One that is imported is known by its spelling alone."""
    return bool(
        _LIKE_A_VARIABLE.fullmatch(name) or f"\n{name} = TypeVar(".encode() in reader.source
    )


def _read_fixture_marks(reader: Reader, draft: Draft, decorators: bytes) -> None:
    if draft.traits & Trait.FIXTURE and b"fixture" in decorators and b"autouse" not in decorators:
        draft.traits |= Trait.ON_REQUEST
    if draft.traits & Trait.FIXTURE and (alias := re.search(rb"\bname=.(\w+)", decorators)):
        fixture = partial(forms.closure, reader, draft.node)
        reader.add_binding(Bind.IMPORT, alias[1].decode(), fixture)
    for names in re.findall(rb"usefixtures\(([^)]*)", decorators):
        for name in re.findall(r"\w+", names.decode()):
            used = reader.emit(Op.FIXTURE, name, draft.scope.frame.lookup)
            reader.sites.append((EdgeType.USAGE, used, len(reader.drafts) + 1, draft.first_row + 1))


def _refine_variable(reader: Reader, draft: Draft) -> None:
    value = draft.part("value")
    if value is None:
        return
    if draft.scope.frame.holder:
        quoted_names.note_member_list(reader, draft, value)
        mapped_fields.read_field(reader, draft, value)
    elif draft.name == "__all__":
        for entry in children(value):
            if entry.type == "string":
                name = reader.emit(Op.NAME, forms.unquoted(reader.text(entry)), 0)
                reader.sites.append((EdgeType.USAGE, name, 0, entry.start_point[0] + 1))
    elif _ALIASED.match(reader.source, value.start_byte) and value.type != "call":
        if not draft.name.isupper():
            draft.label, draft.type = Label.Type, reader.lazy_type(value)


def _parameter(reader: Reader, draft: Draft, name: str, position: int) -> Lazy | None:
    holder = draft.scope.frame.holder
    if not position and holder and draft.label == Label.Method:
        if not draft.traits & Trait.STATIC:
            draft.receiver = True
            if draft.traits & Trait.CLASS_BOUND or draft.name == "__new__":
                return lambda: reader.class_of(reader.self_of(holder))
            return lambda: reader.self_of(holder)
    if draft.traits & (Trait.TEST | Trait.FIXTURE):
        fixture = reader.emit(Op.FIXTURE, name, draft.scope.frame.lookup)
        reader.sites.append((EdgeType.USAGE, fixture, draft.index, draft.node.start_point[0] + 1))
        return lambda: reader.emit(Op.CALL, "", fixture)
    return None


QUERIES = {"python": ("python.scm",)}

SYNTAX = Syntax(
    values={
        "identifier": forms.name,
        "attribute": _attribute,
        "dotted_name": _dotted,
        "call": call,
        "subscript": _subscript,
        "await": forms.operation(Op.UNWRAP, 0),
        # The grammar binds a star more tightly than the call or attribute after it.
        **each("parenthesized_expression list_splat", forms.through(0)),
        "assignment": forms.through("right"),
        "named_expression": forms.through("value"),
        "as_pattern": _aliased,
        "conditional_expression": forms.either(0, 2),
        "boolean_operator": forms.either("left", "right"),
        "lambda": forms.closure,
        "dictionary": _dictionary,
        "dictionary_comprehension": _dictionary,
        **each("tuple expression_list", forms.tuple_),
        **each("list list_comprehension generator_expression", forms.collection("list")),
        **each("set set_comprehension", forms.collection("set")),
        **each("string concatenated_string", forms.literal("str")),
        **each("integer float true false", forms.literal("int")),
    },
    types=each(
        "type identifier attribute subscript string binary_operator dotted_name", annotation
    ),
    patterns={
        "identifier": forms.binds,
        "attribute": forms.binds_field("object", "attribute", b"self", b"cls"),
        "list_splat_pattern": forms.binds_unknowns,
        **dict.fromkeys(
            ("pattern_list", "tuple_pattern", "list_pattern", "tuple"), forms.binds_items
        ),
    },
    statements={
        **dict.fromkeys(("import_statement", "import_from_statement"), _import),
        **dict.fromkeys(("assert_statement", "elif_clause"), _narrow),
        "module": quoted_names.note_module,
        "if_statement": _condition,
        **dict.fromkeys(("keyword_separator", "positional_separator"), _separator),
        **dict.fromkeys(("global_statement", "nonlocal_statement"), _borrow),
    },
    modifiers={
        "async": Trait.ASYNC,
        "staticmethod": Trait.STATIC,
        "classmethod": Trait.CLASS_BOUND,
        "overload": Trait.DECLARATION,
        "override": Trait.OVERRIDE,
        "fixture": Trait.FIXTURE,
        **dict.fromkeys(("property", "cached_property", "classproperty"), Trait.PROPERTY),
        **dict.fromkeys(("setter", "deleter", "abstractproperty"), Trait.PROPERTY),
    },
    test_names={"test": Trait.TEST, "(?:async)?(?i:set_?up|tear_?down)": Trait.FIXTURE},
    definition_start=r"[ \t]*+(?:def|class|async def) ",
    comment=r"#[^\n]*",
    hoists=True,
    passed=Passed.EITHER_WAY,
    assignment_statement="expression_statement",
    refine=_refine,
    parameter=_parameter,
    finish=quoted_names.add_references,
)
