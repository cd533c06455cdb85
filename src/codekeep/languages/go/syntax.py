"""How Go is read."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import each, unquoted
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Declare, Draft, Lazy, Local, Parameter
from codekeep.extract.spec import Syntax
from codekeep.model.facts import Formal, Op, Passed
from codekeep.model.source_paths import folder_of
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

# A default build is taken to be for Linux on x86-64. Variants for others are possible targets.
_DEFAULT_TAGS = re.compile(r"linux|unix|amd64|gc|cgo|go1\.\d+")
_OTHER_PLATFORM = re.compile(
    r"_(?:windows|darwin|ios|android|\w*bsd|dragonfly|solaris|illumos|aix|plan9|js|wasip1|zos"
    r"|386|arm|arm64|wasm|s390x|ppc64\w*|mips\w*|riscv64|loong64)(?:_\w+)?\.go$"
)
_STRUCT = re.compile(rb"\bstruct\s*\{\s*[^\s}]")
# The grammar takes only a type here, though `new("dark")` and `new(load())` are valid.
_NEW_VALUE = re.compile(
    rb"""new\((?<![\w.]....)(?=["'`\d!&-]|(?!func|struct|interface)[\w.]+[({])"""
)
_VERSION = re.compile(r"[/.]v\d+$")


def _prepare(reader: Reader) -> bytes:
    """A conversion to `any` holds the same calls and references."""
    return _NEW_VALUE.sub(b"any(", reader.source)


def _package(reader: Reader, node: Node) -> None:
    # Folders are told from import paths by the slash, so a folder `errors` hides no library.
    external = "_test" if reader.text(node).endswith("_test") else ""
    reader.file.frame.space = f"/{folder_of(reader.path)}{external}"
    head = reader.source[: node.start_byte].decode()
    constraints = re.findall(r"(?m)^//go:build (.*)", head) or [
        "||".join(line.split()).replace(",", "&&")
        for line in re.findall(r"(?m)^// \+build(.*)", head)
    ]
    if _OTHER_PLATFORM.search(reader.path) or not all(map(_holds, constraints)):
        reader.traits |= Trait.ALTERNATIVE


def _holds(constraint: str) -> bool:
    """Whether a build constraint is met by default."""
    text = re.sub(
        r"[\w.]+", lambda tag: "1" if _DEFAULT_TAGS.fullmatch(tag[0]) else "0", constraint
    )
    text = "".join(text.split())
    steps = (r"!0|\(1\)|1&&1", "1"), (r"!1|\(0\)|[01]&&0|0&&1", "0")
    while True:
        before = text
        for pattern, value in steps:
            text = re.sub(pattern, value, text)
        if text == before:
            text = re.sub(r"(?<![&!])([01])\|\|([01])(?!&)", lambda m: max(m[1], m[2]), text)
        if text == before:
            return text != "0"


def _import(reader: Reader, node: Node) -> None:
    path, alias = node.child_by_field_name("path"), node.child_by_field_name("name")
    text = unquoted(reader.text(path)) if path else ""
    # A package's name is only in its source, but by convention it ends its path.
    last = _VERSION.sub("", text).rpartition("/")[2].removeprefix("go-").removesuffix("-go")
    name = reader.text(alias) if alias else last.removesuffix(".go").replace("-", "")
    reader.add_import(None if name == "." else name, reader.emit(Op.MODULE, text), node)


def _parameters(reader: Reader, node: Node) -> None:
    """A receiver, parameters or named results: one type may serve several names."""
    scope = reader.scope
    draft = scope.frame.draft
    if draft is None or scope.parent is None or scope.parent.frame is scope.frame:
        return
    own = node == draft.node.child_by_field_name("parameters")
    for declaration in children(node):
        rest = declaration.type.startswith("variadic")
        spelling = declaration.child_by_field_name("type")
        held = reader.lazy_type(spelling)
        names = declaration.children_by_field_name("name")
        for name in names:
            value = reader.lazy_part(Op.BUILTIN, held, "[]") if rest else held
            reader.add_local(reader.text(name), Local(node.end_byte, END, value, True))
        if own:
            passed = Passed.REST if rest else Passed.BY_POSITION
            for text in [*map(reader.text, names)] or [""]:
                formal = Formal(text, passed, reader.text(spelling or declaration))
                draft.parameters.append(Parameter(held, declaration, formal))


def _range(reader: Reader, node: Node) -> None:
    whole = reader.lazy(node.child_by_field_name("right"))
    for name, op in zip(
        children(node.child_by_field_name("left")), (Op.ELEMENT, Op.INDEX), strict=False
    ):
        reader.add_local(reader.text(name), Local(node.end_byte, END, reader.lazy_part(op, whole)))


def _binds_list(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    if node.named_child_count == 1:
        declare(children(node)[0], value)
    else:
        forms.binds_items(reader, node, value, declare)


def _binds_name(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    """`var page, err = load()` lists its names with no node around them."""
    parent = node.parent
    names = parent.children_by_field_name("name") if parent else []
    names = [name for name in names if name.is_named]
    if parent and len(names) > 1 and not parent.child_by_field_name("type"):
        value = reader.lazy_part(Op.ITEM, value, str(names.index(node)))
    declare(node, value)


def _list(reader: Reader, node: Node) -> int:
    values = reader.values(node)
    return values[0] if len(values) == 1 else reader.emit(Op.BUILTIN, forms.TUPLE, *values)


def _call(reader: Reader, node: Node) -> int:
    callee, arguments = node.child(0), node.child_by_field_name("arguments")
    if callee and arguments and not callee.child_count and callee.text in (b"new", b"make"):
        return sum(reader.types(arguments)[:1])
    target = forms.applied(reader, reader.value(callee), node.child_by_field_name("type_arguments"))
    return forms.called(reader, target, arguments)


def _unary(reader: Reader, node: Node) -> int:
    operator, operand = node.child(0), reader.value(node.child_by_field_name("operand"))
    return reader.wrap(Op.ELEMENT, operand) if operator and operator.type == "<-" else operand


def _conversion(reader: Reader, node: Node) -> int:
    """`f[T](x)` looks like a conversion to the grammar."""
    named = node.child_by_field_name("type")
    if named is None or named.type != "generic_type":
        return reader.type(named)
    callee = forms.applied(reader, reader.value(named.child(0)), named.child(1))
    return reader.emit(Op.CALL, "", callee, reader.value(node.child_by_field_name("operand")))


def _results(reader: Reader, node: Node) -> list[int]:
    found = []
    for declaration in children(node):
        count = len(declaration.children_by_field_name("name"))
        found += [reader.type(declaration.child_by_field_name("type"))] * max(1, count)
    return found


def _result_list(reader: Reader, node: Node) -> int:
    types = _results(reader, node)
    return types[0] if len(types) == 1 else reader.emit(Op.BUILTIN, forms.TUPLE, *types)


def _function_type(reader: Reader, node: Node) -> int:
    parameters = node.child_by_field_name("parameters")
    result = reader.type(node.child_by_field_name("result"))
    taken = _results(reader, parameters) if parameters else []
    return reader.emit(Op.BUILTIN, forms.FUNCTION, result, *taken)


def _anonymous(reader: Reader, node: Node) -> int:
    """A struct or interface type that has no name."""
    if node.type == "struct_type" and children(node.child(1)):
        own = reader.defined.get(node.id)
        if defined := reader.self_of(own) or forms.nameless_type(reader, node):
            return defined
    members = {}
    for member in children(node.child(1) if node.type == "struct_type" else node)[:48]:
        for name in member.children_by_field_name("name"):
            held = reader.type(member.child_by_field_name("type")) or forms.closure(reader, member)
            members[reader.text(name)] = held
    return forms.record(reader, members) if members else 0


def _literal(reader: Reader, node: Node) -> int:
    """In `[]Cart{{Total: 1}}`, the inner braces take their type from the outer ones."""
    parent = node.parent
    if parent is None or parent.type == "composite_literal":
        return reader.value(parent)
    outer, part = parent.parent, Op.INDEX
    if outer is not None and outer.type == "keyed_element":
        part = Op.ELEMENT if outer.child(0) == parent else Op.INDEX
        outer = outer.parent
    return reader.wrap(part, reader.value(outer))


def _refine_nameless_struct(reader: Reader, draft: Draft) -> None:
    """`cases := []struct{ want int }{...}` has no variable that is a symbol, to hold `want`."""
    function = draft.scope.frame.draft
    is_in_body = function is not None and draft.scope.start > function.node.start_byte
    if is_in_body and draft.scope.is_local and children(draft.node.child(1)):
        draft.name, draft.bases = "struct", _embedded(reader, draft.node)
        draft.traits |= Trait.UNNAMED


def _embedded(reader: Reader, struct: Node) -> list[Lazy]:
    fields = (each for each in children(struct.child(1)) if not each.child_by_field_name("name"))
    return [reader.lazy_type(field.child_by_field_name("type")) for field in fields]


def _refine(reader: Reader, draft: Draft) -> None:
    if draft.node.type == "struct_type":
        _refine_nameless_struct(reader, draft)
    if draft.name == "_":
        draft.traits |= Trait.UNNAMED
    if draft.label == Label.Variable:
        draft.opens = bool(_STRUCT.search(reader.source, *draft.node.byte_range))
    if draft.name[:1].isupper():
        draft.traits |= Trait.EXPORTED
    if draft.node.type == "method_elem" and not draft.scope.frame.holder:
        draft.traits |= Trait.UNNAMED
    body = draft.node.child_by_field_name("type") if draft.node.type == "type_spec" else None
    if draft.label == Label.Class and body:
        draft.bases = _embedded(reader, body)
    elif draft.label == Label.Interface:
        draft.bases = [reader.lazy_type(e) for e in children(body) if e.type == "type_elem"]
    elif body:
        draft.bases = [reader.lazy_type(body)]


QUERIES = {"go": ("go.scm",)}

SYNTAX = Syntax(
    values={
        **each("identifier type_identifier package_identifier", forms.name),
        "selector_expression": forms.member("operand", "field"),
        "qualified_type": forms.member("package", "name"),
        "call_expression": _call,
        "expression_list": _list,
        "unary_expression": _unary,
        "index_expression": forms.operation(Op.INDEX, "operand"),
        "slice_expression": forms.through("operand"),
        "binary_expression": forms.through("left"),
        "parenthesized_expression": forms.through(0),
        "type_conversion_expression": _conversion,
        "literal_value": _literal,
        "func_literal": forms.closure,
        **each("composite_literal type_assertion_expression", forms.typed("type")),
        **each("interpreted_string_literal raw_string_literal", forms.literal("string")),
    },
    types={
        **each("type_identifier identifier", forms.type_name),
        **each("qualified_type selector_expression", lambda r, n: r.instance(r.value(n))),
        **each("pointer_type parenthesized_type type_elem type_constraint", forms.typed(0)),
        **each(
            "slice_type array_type implicit_length_array_type",
            forms.container_type("[]", "element"),
        ),
        **each("struct_type interface_type", _anonymous),
        "generic_type": forms.generic_type("type", "type_arguments"),
        "map_type": forms.container_type("map", "key", "value"),
        "channel_type": forms.container_type("chan", "value"),
        "function_type": _function_type,
        "parameter_list": _result_list,
    },
    patterns={
        **dict.fromkeys(("field_identifier", "type_identifier"), forms.binds),
        "identifier": _binds_name,
        "expression_list": _binds_list,
    },
    statements={
        "package_clause": _package,
        "import_spec": _import,
        "parameter_list": _parameters,
        "range_clause": _range,
    },
    test_names={
        "TestMain$|Set[uU]p|Tear[dD]own": Trait.FIXTURE,
        "Test(?!Main$)|Benchmark|Example|Fuzz": Trait.TEST,
    },
    definition_start="(?:func|type) ",
    prepare=_prepare,
    refine=_refine,
)
