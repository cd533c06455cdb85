"""A file that is one component. It is a function, named after the file, that its tags call."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from codekeep.extract.reader import Reader
from codekeep.extract.scopes import Draft
from codekeep.extract.spec import Syntax
from codekeep.languages.ecmascript.spaces import pascal_case
from codekeep.languages.ecmascript.templates.template_names import TemplateScope
from codekeep.languages.untyped.lifted import Piece
from codekeep.model.facts import Bind, Binding, Formal, Op
from codekeep.model.vocabulary import EdgeType, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_PLACEHOLDER = "$render"


def as_function(template: list[Piece], source: bytes) -> list[Piece]:
    """It covers the whole file, as any edit there may change what is shown."""
    last_line = source.rstrip().count(b"\n") + 1
    head = f";function {_PLACEHOLDER}() {{".encode()
    return [Piece(1, head), *template, Piece(last_line, b"}")]


def component_name(path: str) -> str:
    """`PriceTag` for `price-tag.vue`, `PriceTag.client.vue` and `price-tag/index.vue`."""
    *folders, file = path.split("/")
    stem = file.partition(".")[0]
    return pascal_case(folders[-1] if stem == "index" and folders else stem) or "Component"


def macro_call(reader: Reader, program: Node, name: str) -> Node | None:
    """The first call of something like `defineProps`, which a compiler looks for too."""
    for found in re.finditer(re.escape(name.encode()), reader.source):
        callee = program.descendant_for_byte_range(*found.span())
        call = callee.parent if callee and callee.type == "identifier" else None
        if call and call.type == "call_expression" and call.child(0) == callee:
            return call
    return None


class Component(TemplateScope):
    index = 0  # of its symbol

    def adapt(self, syntax: Syntax) -> Syntax:
        return replace(super().adapt(syntax), refine=self._refine)

    def declare(self, reader: Reader, draft: Draft, program: Node) -> None:
        """Called when the scripts have been swept."""

    def props(self, reader: Reader) -> int:
        """The value whose members a tag's attributes name."""
        return 0

    def _refine(self, reader: Reader, draft: Draft) -> None:
        if draft.name == _PLACEHOLDER and draft.node.parent and draft.node.id not in reader.defined:
            # In `Song.vue`, the name `Song` is free for a type or an import.
            draft.name = component_name(reader.path)
            draft.traits |= Trait.UNNAMED | Trait.EXPORTED
            self.index = 0 if reader.is_full(len(reader.drafts) + 1) else len(reader.drafts) + 1
            self.declare(reader, draft, draft.node.parent)
        if self.base.refine:
            self.base.refine(reader, draft)

    def finish(self, reader: Reader) -> None:
        if self.index:
            self._complete(reader)
        super().finish(reader)

    def _complete(self, reader: Reader) -> None:
        """What a script does at its top level, it does for each time that it is rendered."""
        symbol = reader.symbols[self.index]
        symbol.signature = f"<{symbol.name}>"
        if props := self.props(reader):
            symbol.parameters, symbol.formals = (props,), (Formal("props", has_default=True),)
        exported = Binding(Bind.EXPORT, 0, "default", reader.emit(Op.SYMBOL, "", self.index))
        reader.bindings.insert(0, exported)
        reader.sites[:] = [
            (kind, target, source if source or kind == EdgeType.IMPORTS else self.index, line)
            for kind, target, source, line in reader.sites
        ]
