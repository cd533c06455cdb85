"""Turns syntax nodes into expressions, and settles the names that are local to the file."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar, cast

from codekeep.extract.scopes import END, Declare, Draft, Field, Frame, Lazy, Local, Scope
from codekeep.model.facts import (
    MAX_SYMBOLS,
    Bind,
    Binding,
    Expression,
    Op,
    Region,
    Runs,
    Site,
    Symbol,
)
from codekeep.model.vocabulary import EdgeType, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

    from codekeep.extract.spec import Spec

# More alternatives than this add cost, and seldom a type.
_ALTERNATIVES = 4
# Of very many locals with one name in one function, only those nearby are considered.
_NEAR = 24
_start = attrgetter("start")

Notes = TypeVar("Notes")


class Reader:
    """The state of one file's extraction. A language's forms and rules work through it."""

    def __init__(self, spec: Spec, path: str, source: bytes) -> None:
        self.spec = spec
        self.path = path
        self.original = source
        self.source = source  # as parsed: see Syntax.prepare
        self.broken_line = 0  # of the first syntax error
        self.is_test = spec.language.is_test(path)
        # Of the file, and of every definition in it.
        self.traits = 0 if spec.language.family else Trait.OUTLINE
        self.is_typed = spec.language.typed
        top = Frame(None, 0, 0, "", "" if spec.language.packages else None)
        self.file = Scope(None, 0, END, top, False)
        self.scope = self.file  # the innermost open one, while the file is swept
        self.anchor_end = 0  # of the match in hand
        self.starts = [0]
        self.frames = [top, top]  # frames[i] holds the bytes before starts[i]
        self.drafts: list[Draft] = []
        self.symbols: list[Symbol] = []
        self.bindings: list[Binding] = []
        self.sites: list[Site] = []
        self.regions: list[Region] = []
        self.expressions: dict[Expression, int] = {(Op.UNKNOWN, "", ()): 0}
        self.defined: dict[int, Draft] = {}  # by the id of the function's or class's node
        self.fields: dict[tuple[Draft, str], Field] = {}
        self.keys: list[tuple[int, Lazy, Node]] = []  # the edge type, the holder and the name
        self.deferred: list[tuple[int, int, str, Lazy]] = []
        self.local_names: set[str] = set()
        self.call_types: set[str] = set()
        self.placeholder = 0  # the id of a closure that is to be left out of expressions
        self._calls: dict[int, int] = {}  # expressions by node id, as a chain asks again for each
        self._notes: dict[object, object] = {}
        self._hoists = spec.syntax.hoists
        self._values = spec.syntax.values
        self._types = spec.syntax.types
        self._patterns = spec.syntax.patterns

    def release(self) -> None:
        """Break the cycles that hold the tree, because workers collect no garbage."""
        for frame in self.frames:
            frame.locals.clear()
            frame.draft = frame.holder = frame.this = frame.variables = None
        for draft in self.drafts:
            draft.type = draft.owner = draft.this = None
            draft.values.clear()
        self.__dict__.clear()

    def notes(self, kind: Callable[[], Notes]) -> Notes:
        """This file's one instance of a class, in which a rule leaves something for another."""
        found = self._notes.get(kind)
        if found is None:
            found = self._notes[kind] = kind()
        return cast(Notes, found)

    def omit(self, omission: int) -> None:
        """Record that the file has definitions that are not symbols: one of `OMISSIONS`."""
        self.symbols[0].flags |= omission

    def is_full(self, symbols: int) -> bool:
        if symbols >= MAX_SYMBOLS:
            self.omit(Trait.SYMBOLS_CUT)
        return symbols >= MAX_SYMBOLS

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    def emit(self, op: int, text: str = "", *operands: int) -> int:
        table = self.expressions
        return table.setdefault((op, text, operands), len(table))

    def value(self, node: Node | None) -> int:
        if node is None:
            return 0
        kind = node.type
        form = self._values.get(kind)
        if form is None:
            return 0
        try:
            if kind not in self.call_types:
                return form(self, node)
            expression = self._calls.get(node.id)
            if expression is None:
                expression = self._calls[node.id] = form(self, node)
            return expression
        except RecursionError:
            return 0

    def type(self, node: Node | None) -> int:
        """A value of the type that a node spells."""
        form = self._types.get(node.type) if node is not None else None
        try:
            return form(self, node) if form and node is not None else 0
        except RecursionError:  # a union of a thousand strings nests as deeply
            return 0

    def values(self, node: Node | None) -> list[int]:
        if left_out := self.placeholder:
            gap = self.emit(Op.TEXT)
            return [gap if c.id == left_out else self.value(c) for c in children(node)]
        return [self.value(child) for child in children(node)]

    def types(self, node: Node | None) -> list[int]:
        return [self.type(child) for child in children(node) if child.type in self._types]

    def either(self, alternatives: Iterable[int]) -> int:
        known = [*dict.fromkeys(filter(None, alternatives))][:_ALTERNATIVES]
        if len(known) > 1:
            return self.emit(Op.EITHER, "", *known)
        return known[0] if known else 0

    def chiefly(self, first: int, others: Iterable[int]) -> int:
        rivals = [other for other in others if other and other != first]
        return self.emit(Op.PROBABLY, "", first, *rivals) if first and rivals else first

    def first(self, name: str, places: list[int]) -> int:
        return self.emit(Op.FIRST, name, *places) if len(places) > 1 else places[0]

    def instance(self, named: int, *arguments: int) -> int:
        return named and self.emit(Op.INSTANCE, "", named, *arguments)

    def class_of(self, value: int) -> int:
        return value and self.emit(Op.CLASS_OF, "", value)

    def wrap(self, op: int, operand: int, text: str = "") -> int:
        """An operation on one operand, which is unknown if the operand is."""
        return operand and self.emit(op, text, operand)

    def members(self, base: int, names: Iterable[str]) -> int:
        for name in names:
            base = self.emit(Op.MEMBER, name, base)
        return base

    def frame_at(self, position: int) -> Frame:
        return self.frames[bisect_right(self.starts, position)]

    def name(self, text: str, position: int, op: int = Op.NAME) -> int:
        frame = self.frames[bisect_right(self.starts, position)]
        if text in self.local_names and (local := self.find(text, position, frame, op != Op.NAME)):
            return self.content_at(local, position) if local.earlier else self.content(local)
        table = self.expressions
        return table.setdefault((op, text, (frame.lookup,)), len(table))

    def find(
        self, text: str, position: int, frame: Frame | None, is_type: bool = False
    ) -> Local | None:
        """The local that a name means at a position: the one most recently given a value."""
        while frame:
            namesakes = frame.locals.get(text)
            if namesakes and (local := _latest_visible(namesakes, position, is_type)):
                return local
            frame = frame.outer
        return None

    def content(self, local: Local) -> int:
        value = local.value
        if isinstance(value, int):
            return value
        local.value = 0  # a local that is defined by itself is unknown
        value = local.value = value()
        if local.under:
            value = local.value = self.either((value, self.content(local.under)))
        return value

    def content_at(self, local: Local, position: int) -> int:
        """Past the block that assigned it, a name may still hold what it held before."""
        value = self.content(local)
        others: list[int] = []
        while local.earlier and local.block_end <= position and len(others) < _ALTERNATIVES:
            local = local.earlier
            others.append(self.content(local))
        return self.chiefly(value, others)

    def this(self, position: int) -> int:
        return self.self_of(self.frame_at(position).this)

    def self_of(self, holder: Draft | None) -> int:
        if holder is None:
            return 0
        if holder.label and holder.index:
            return self.instance(self.emit(Op.SYMBOL, "", holder.index))
        return holder.owner() if holder.owner else 0

    # What follows is called during the sweep, and acts on the scope that is open.

    def open(self, node: Node, frame: Frame, is_local: bool) -> None:
        outer, start = self.scope, node.start_byte
        self.scope = Scope(outer, start, min(self.anchor_end, outer.end), frame, is_local)
        self.starts.append(start)
        self.frames.append(frame)

    def close(self) -> None:
        inner = self.scope
        outer = self.scope = inner.parent or self.file
        if outer.frame is not inner.frame:
            self.starts.append(inner.end)
            self.frames.append(outer.frame)

    def bind(self, pattern: Node, value: Lazy, declare: Declare) -> None:
        """Take a pattern apart, and declare each of its names with its part of the value."""
        if form := self._patterns.get(pattern.type):
            form(self, pattern, value, declare)
        elif not self._patterns:
            declare(pattern, value)

    def add_local(self, name: str, local: Local) -> None:
        scope = self.scope
        if local.start < scope.start:
            local.start = scope.start
        hoisted = self._hoists and local.end == END
        local.floor = scope.start if hoisted else local.start
        if local.end > scope.end:
            local.end = scope.end
        namesakes = scope.frame.locals.get(name)
        if namesakes is None:
            scope.frame.locals[name] = [local]
            self.local_names.add(name)
            return
        first = namesakes[0]
        if hoisted and first.declared and not local.declared and first.floor == local.floor:
            local.under = first
        namesakes.append(local)

    def add_field(
        self,
        holder: Draft | None,
        name: str,
        value: Lazy,
        node: Node | None = None,
        declaration: Node | None = None,
        traits: int = 0,
    ) -> None:
        """Give a type a member, or one more value for it.

        It becomes a symbol at its first `declaration`, or else at the first `node` that names it.
        With neither, only the linker knows of it.
        """
        if holder is None or not holder.label:
            return
        field = self.fields.setdefault((holder, name), Field())
        if len(field.values) < _ALTERNATIVES:
            field.values.append(value)
        if declaration is not None and field.declaration is None:
            field.name, field.declaration = node or declaration, declaration
            field.traits = traits | (Trait.PARAMETER if self.scope.is_local else 0)
        elif node is not None and field.name is None:
            field.name, field.traits = node, traits | Trait.IMPLIED

    def add_key(self, name: Node, holder: Lazy, kind: int = EdgeType.USAGE) -> None:
        """As `@key` does, for a pattern's form: `total` in `const { total } = cart`."""
        self.keys.append((kind, holder, name))

    def add_binding(self, kind: int, name: str, value: Lazy) -> None:
        self.deferred.append((kind, self.scope.frame.lookup, name, value))

    def add_import(self, name: str | None, value: int, node: Node) -> None:
        """Bind an imported name, or with None every name in `value`, and record the import."""
        if name is None:
            self.bindings.append(Binding(Bind.WILDCARD, self.scope.frame.lookup, "", value))
        elif self.scope.is_local:
            self.add_local(name, Local(0, END, value, is_type=True))
        else:
            self.bindings.append(Binding(Bind.IMPORT, self.scope.frame.lookup, name, value))
        self.add_dependency(value, node)

    def add_dependency(self, value: int, node: Node) -> None:
        line = node.start_point[0] + 1
        self.sites.append((EdgeType.IMPORTS, value, 0, line))
        if self.scope.is_local:
            self.regions.append(Region(Runs.LATER, line, line))

    def lazy(self, node: Node | None) -> Lazy:
        return partial(self.value, node)

    def lazy_type(self, node: Node | None) -> Lazy:
        return partial(self.type, node)

    def lazy_part(self, op: int, whole: Lazy, text: str = "") -> Lazy:
        return lambda: self.wrap(op, whole(), text)


def _latest_visible(namesakes: list[Local], position: int, is_type: bool) -> Local | None:
    """In `x = A(); x = B(); x.run()`, the last `x` is the second one.

    A hoisted local that has no value yet counts from the top of its scope, so it hides what was
    given a value before that, and loses to whatever was given one there or since.
    """
    if len(namesakes) > _NEAR:
        at = bisect_right(namesakes, position, key=_start)
        namesakes = [namesakes[0], *namesakes[max(0, at - _NEAR) : at + 2]]
    best, since = None, -1
    for local in namesakes:
        if not local.floor <= position < local.end or (is_type and not local.is_type):
            continue
        if local.start <= position:
            if local.start >= since:
                best, since = local, local.start
        elif local.floor > since:
            best, since = local, local.floor
    return best


def children(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []
