"""The imports and modifiers that the languages of the JVM share."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract.reader import Reader
from codekeep.extract.scopes import Draft, Lazy
from codekeep.model.facts import Op
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node


def add_import(reader: Reader, node: Node, path: str, all: bool, alias: str | None = None) -> None:
    first, *rest = "".join(path.split()).split(".")
    root = reader.emit(Op.NAMESPACE, first)
    reader.add_import(
        None if all else alias or [first, *rest][-1], reader.members(root, rest), node
    )
    # `import shop.Cart.Line` names the class `Cart` too.
    for count, name in enumerate(rest[:-1], start=1):
        if name[:1].isupper():
            reader.add_dependency(reader.members(root, rest[:count]), node)


def make_enum_constant(reader: Reader, draft: Draft) -> None:
    """It is a value of its enum, or with a body of its own a subclass."""
    enum = partial(reader.self_of, draft.scope.frame.holder)
    if draft.label == Label.Variable:
        draft.type = enum
    else:
        draft.bases = [enum]


def add_enum_methods(reader: Reader, enum: Draft) -> None:
    """No line declares `Color.values()` and `Color.valueOf(name)`."""
    name = reader.emit(Op.BUILTIN, "String")
    reader.add_field(enum, "values", reader.lazy_part(Op.SIGNATURE, all_constants(reader, enum)))
    reader.add_field(
        enum, "valueOf", lambda: reader.emit(Op.SIGNATURE, "", reader.self_of(enum), name)
    )


def all_constants(reader: Reader, enum: Draft) -> Lazy:
    return reader.lazy_part(Op.BUILTIN, partial(reader.self_of, enum), "[]")


MODIFIERS = {
    "static": Trait.STATIC,
    "private": Trait.PRIVATE,
    **dict.fromkeys(("Override", "override"), Trait.OVERRIDE),
    **dict.fromkeys(("Test", "ParameterizedTest", "RepeatedTest", "TestFactory"), Trait.TEST),
    **dict.fromkeys(("Before", "BeforeEach", "BeforeAll", "BeforeClass"), Trait.FIXTURE),
    **dict.fromkeys(("After", "AfterEach", "AfterAll", "AfterClass", "BeforeTest"), Trait.FIXTURE),
}
