"""The marks of one file while rules add to them, and the places that they refer to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from codekeep.model.facts import Bind, Op, Symbol
from codekeep.model.hashes import name_key
from codekeep.model.marks import ANY, NOWHERE, Kind, Mark, Place, Text
from codekeep.model.vocabulary import EdgeType, Label, Trait
from codekeep.services.read.source_file import SourceFile
from codekeep.services.read.terms import Term

if TYPE_CHECKING:
    from tree_sitter import Node

    from codekeep.extract.matches import Matches
    from codekeep.extract.reader import Reader

_INLINE = "<handler>"


class Sheet(SourceFile):
    def __init__(self, reader: Reader, root: Node, matches: Matches) -> None:
        super().__init__(reader, root, matches)
        self.marks: list[Mark] = []
        self.chained: set[str] = set()  # methods that return the router that they are called on
        self.calls_at: dict[Place, Term] = {}  # the calls that were given a place
        self.placed_names: set[str] = set()  # of the variables that were given one
        self.inline: list[tuple[int, int, int, int]] = []  # lines, the symbol around, the new one
        self.follows_values = False
        self.requests: set[tuple[int, int]] = set()  # the bytes of the calls read as requests
        # A framework's rule for a URL given by name: "blog:post" for `reverse("blog:post")`.
        self.route_name: Callable[[Term], str] | None = None
        self._ends: dict[int, Place] = {}

    def term(self, node: Node | None) -> Term:
        return Term(self, node)

    # Places and expressions

    def parameter(self, function: Term, position: int) -> Place:
        """The place of a parameter of a function that is written inline, or is named."""
        draft = self.reader.defined.get(function.node.id) if function.node is not None else None
        if draft and position < len(draft.parameters):
            self.placed_names.add(draft.parameters[position].formal.name)
        if draft and not draft.index:
            return (0, f"{function.start}#{position}")
        expression = self.expression(function)
        return (expression, f"#{position}") if expression else NOWHERE

    def expression(self, term: Term) -> int:
        if term.type in self.kinds.shorthand_entries:
            return self.reader.name(term.source, term.start)
        if term.node is not None and (draft := self.reader.defined.get(term.node.id)):
            return self.defined(draft)[0]
        if term.node is not None and term.type in self.kinds.typed_by_parent:
            return self.reader.value(term.node.parent)
        return self.reader.value(term.node)

    def method(self, instance: int, name: str) -> int:
        return self.reader.wrap(Op.METHOD, instance, name)

    def exported(self, name: str) -> int:
        """The expression for what a script exports under a name, or 0."""
        for binding in self.reader.bindings:
            if binding.kind == Bind.EXPORT and binding.name == name:
                return binding.value
        draft = self.member(None, name)
        return self.defined(draft)[0] if draft and draft.traits & Trait.EXPORTED else 0

    def export_of(self, *names: str) -> Term:
        """The statement that exports the first of these names that is exported."""
        statements = [t for t in self.term(self.root).children if t.type == "export_statement"]
        for name in names:
            head = re.compile(rf"export\s[\w\s{{}},]*?\b{name}\b")
            if found := next((each for each in statements if head.match(each.source)), None):
                return found
        return self.term(None)

    def callee(self, call: Term) -> int:
        """The expression for what a call calls."""
        if call.receiver and not call.callee.receiver:
            return self.reader.wrap(Op.METHOD, self.expression(call.receiver), call.name)
        return self.expression(call.callee)

    def place(self, term: Term) -> Place:
        passed: list[int] = []
        while term.is_call or term.is_name:
            if term.is_name:
                self.placed_names.add(term.source)
            if term.is_call:
                if term.name not in self.chained or not term.receiver:
                    break
                if term.end in self._ends:
                    return self._remember(passed, self._ends[term.end])
                passed.append(term.end)
                term = term.receiver
            elif (local := self.local(term)) is None or local.is_type:
                break
            elif (value := self.value_of(term)) and value.end <= term.start:
                term = value
            elif known := self.as_parameter(term):
                draft, position = known
                return self.parameter(Term(self, draft.part("function") or draft.node), position)
            else:
                return (0, str(local.start))
        return self._remember(passed, self._own_place(term))

    def _remember(self, ends: list[int], place: Place) -> Place:
        self._ends.update(dict.fromkeys(ends, place))
        return place

    def _own_place(self, term: Term) -> Place:
        if term.is_call and term.name != "require":
            place = (0, f"{term.start}-{term.end}")
            self.calls_at[place] = term
            return place
        return (self.expression(term), "") if term.is_call or term.is_reference else NOWHERE

    def handlers(self, term: Term) -> list[int]:
        """What may be the function behind a term: itself, what it wraps, or what makes it."""
        if term.is_name and self.local(term):
            term = term.origin
        if not term.is_call or term.name == "require":
            return [self.expression(term)]
        if term.name in ("as_view", "bind"):
            return self.handlers(term.receiver)
        given = (each for each in term.arguments[:3] if each.is_call or each.is_reference)
        return [*(found for each in given for found in self.handlers(each)), self.callee(term)][-8:]

    # Marks

    def add(self, kind: int, at: Term, word: str = "", text: Text = (), **parts: Any) -> None:
        symbol = parts.pop("symbol", None) or self.reader.frame_at(at.start).symbol
        self.marks.append(Mark(kind, at.line, symbol, word, text, **parts))

    def refer(self, at: Term, expression: int) -> None:
        """Say that a string or symbol names a definition, so that a rename finds it."""
        symbol = self.reader.frame_at(at.start).symbol
        self.reader.sites.append((EdgeType.USAGE, expression, symbol, at.line))

    def router(self, call: Term, prefix: Text = ()) -> None:
        self.follows_values = True
        self.add(Kind.ROUTER, call, "", prefix, place=self.place(call))

    def mount(
        self,
        at: Term,
        inner: Place,
        outer: Place,
        prefix: Text = (),
        flags: int = 0,
        title: str = "",
    ) -> None:
        if inner != NOWHERE:
            self.add(Kind.MOUNT, at, "", prefix, place=inner, other=outer, flags=flags, title=title)

    def group(self, call: Term, prefix: Text) -> None:
        """A call that gives a router under a prefix of its receiver."""
        self.follows_values = True
        self.mount(call, self.place(call), self.place(call.receiver), prefix)

    def route(
        self,
        at: Term,
        router: Place,
        methods: Iterable[str],
        path: Text,
        handler: Term | list[int],
        **parts: Any,
    ) -> None:
        methods = [ANY if m.lower() in ("all", "any") else m.upper() for m in methods] or [ANY]
        if isinstance(handler, Term):
            label = methods[0] + "".join(piece for piece in path if isinstance(piece, str))
            handler = self.named_handlers(handler, label)
        targets = tuple(filter(None, handler))
        for method in methods:
            self.add(Kind.ROUTE, at, method, path, place=router, targets=targets, **parts)

    def channel(self, kind: int, at: Term, broker: str, channels: Term) -> None:
        for channel in channels.items:
            if kind == Kind.RECEIVE:
                self.receive(at, broker, channel.text, Term(self, None))
            elif channel.is_text or channel.is_reference:
                self.add(kind, at, broker, channel.text)

    def receive(self, at: Term, broker: str, channel: Text, callback: Term) -> None:
        """By a callback, by what `at` annotates, or else by the code that it is written in."""
        found = self.handlers(callback) if callback else [self.defined(self.decorated(at))[0]]
        self.add(Kind.RECEIVE, at, broker, channel, targets=tuple(filter(None, found)))

    def listen(self, at: Term, broker: str, event: int, handlers: list[int]) -> None:
        """For the events of a type, by the first known handler."""
        targets = tuple(filter(None, handlers))
        self.add(Kind.RECEIVE, at, broker, place=(event, "type"), targets=targets)

    def named_handlers(self, handler: Term, label: str) -> list[int]:
        inline = _inline_function(handler)
        return [self._name_inline(inline, label)] if inline else self.handlers(handler)

    def _name_inline(self, function: Term, label: str) -> int:
        """Give a nameless handler a symbol, so that its calls belong to its route alone."""
        reader, node = self.reader, function.node
        draft = reader.defined.get(node.id) if node is not None else None
        if node is None or (draft and draft.index) or reader.is_full(len(reader.symbols)):
            return self.defined(draft)[0]
        around = reader.frame_at(function.start)
        first, last = node.start_point[0] + 1, node.end_point[0] + 1
        suffix = "(" + re.sub(r"[^\w/:{}<>*-]", "", label).replace("//", "/") + ")"
        signature = function.source.partition("\n")[0].partition("=>")[0].strip(" {")[:120]
        head = (Label.Function.value, _INLINE, around.symbol, around.prefix, suffix, first, last)
        reader.symbols.append(Symbol(*head, signature, "", Trait.UNNAMED, name_key(_INLINE), 0))
        self.inline.append((first, last, around.symbol, len(reader.symbols) - 1))
        return reader.emit(Op.SYMBOL, "", len(reader.symbols) - 1)


def _inline_function(handler: Term) -> Term | None:
    """The handler if it is written in place, perhaps inside a wrapper."""
    wrapped = handler.arguments[-1:] if handler.is_call else [handler]
    return next((term for term in wrapped if term.is_function), None)
