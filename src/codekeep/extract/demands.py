"""Reads a file's demands. `checking.py` lists what a language's query captures for them."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial

from tree_sitter import Node, QueryCursor

from codekeep.extract.forms import as_argument, unquoted
from codekeep.extract.matches import Matches, matcher
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Captures, Local
from codekeep.model.demands import (
    Asks,
    Demand,
    Demands,
    Given,
    Guard,
    Loan,
    Manner,
    Obligation,
    TakenName,
)
from codekeep.model.facts import Op, last_name

Settings = dict[str, str | None]
# Calls nest, so to hash the whole of each would take time by the square of the depth.
_SPELLED_BYTES = 2000
_MANNERS = {"awaited": Manner.AWAITED, "discarded": Manner.DISCARDED, "on_self": Manner.ON_SELF}
_LOANS = {"lent.shared": Loan.SHARED, "lent.mutable": Loan.MUTABLE}
# How far from its use a value is thought to be tested for null.
_TESTED_BYTES = 4000


def read_demands(query: str, reader: Reader, root: Node, matches: Matches) -> Demands:
    found = _DemandReader(query, reader, root)
    sites = []
    for read in found.readings(matches):
        with suppress(RecursionError):
            sites.append(read())
    found.name_calls(sites)
    sites.sort(key=lambda site: site.line)
    return Demands(sites, found.notes(), taken=found.taken(), guards=found.guards())


class _DemandReader:
    def __init__(self, query: str, reader: Reader, root: Node) -> None:
        self.reader = reader
        # By a capture's name and its node's id: the whole match.
        self.captured: dict[str, dict[int, tuple[Captures, Settings]]] = defaultdict(dict)
        self._guarded: list[tuple[Captures, Settings]] = []  # one node may have several
        if query and reader.spec.grammar:
            compiled = matcher(reader.spec.grammar, query).query
            for pattern, captures in QueryCursor(compiled).matches(root):
                match = captures, compiled.pattern_settings(pattern)
                for name, nodes in captures.items():
                    self.captured[name][nodes[0].id] = match
                self._guarded += [match] * ("guarded" in captures)

    def readings(self, matches: Matches) -> Iterator[Callable[[], Demand]]:
        calls = [
            (call, callee, not each.receivers)
            for each in matches.calls
            for call, callee in zip(each.whole, each.callees, strict=True)
        ]
        # In this order a chain is read from its innermost call, and never deepens the stack.
        for parts in sorted(calls, key=lambda parts: parts[0].end_byte):
            yield partial(self._call, *parts)
        readers: dict[str, Callable[[Node, Captures, Settings], Demand]] = {
            "literal": self._literal,
            "stored": partial(self._flow, Asks.STORE),
            "compared": partial(self._flow, Asks.COMPARISON),
            "returned": self._return,
        }
        for anchor, read in readers.items():
            for captures, settings in self.captured[anchor].values():
                yield partial(read, captures[anchor][0], captures, settings)
        for captures, origin in self._untested():
            yield partial(self._presence, captures, origin)

    @cached_property
    def _symbols_named(self) -> dict[int, list[int]]:
        """By the node of its name, the position of each symbol."""
        named = defaultdict(list)
        for draft in self.reader.drafts:
            if draft.name_node is not None:
                named[draft.name_node.id].append(draft.index)
        return named

    def guards(self) -> list[Guard]:
        guards = []
        for captures, settings in self._guarded:
            node = captures["guarded"][0]
            caught = settings.get("caught") or self.reader.text(captures["caught"][0])
            lines = node.start_point[0] + 1, node.end_point[0] + 1
            of = [at for name in captures.get("thrower", ()) for at in self._symbols_named[name.id]]
            guards.append(Guard(*lines, caught.rpartition(".")[2], max(of, default=0)))
        return guards

    def notes(self) -> dict[int, int]:
        notes: dict[int, int] = defaultdict(int)
        for capture, nodes in self.captured.items():
            if capture.startswith("note."):
                for index in (index for node in nodes for index in self._symbols_named[node]):
                    notes[index] |= getattr(Obligation, capture.removeprefix("note.").upper())
        return notes

    def taken(self) -> list[TakenName]:
        by_variable = {
            variable: TakenName(variable[0], line, []) for variable, line in self._names("taken")
        }
        for variable, line in self._names("named") if by_variable else ():
            if taken := by_variable.get(variable):
                taken.uses.append(line)
        return [*by_variable.values()]

    def _names(self, capture: str) -> Iterator[tuple[tuple[str, Local | None], int]]:
        """Each with the local that it means, which is None at the top of the file, and its line."""
        reader = self.reader
        for captures, _ in self.captured[capture].values():
            node = captures[capture][0]
            name, start = reader.text(node), node.start_byte
            yield (name, reader.find(name, start, reader.frame_at(start))), node.start_point[0] + 1

    def name_calls(self, sites: list[Demand]) -> None:
        table = list(self.reader.expressions)
        for site in sites:
            if site.asks == Asks.CALL and not site.name:
                site.name = last_name(site.subject, table, self.reader.symbols)

    def _demand(self, asks: int, node: Node, subject: int, given: list[Given]) -> Demand:
        start, end = node.byte_range
        text = b"".join(self.reader.source[max(start, end - _SPELLED_BYTES) : end].split())
        spelling = zlib.crc32(text.replace(b",)", b")")) >> 1
        holder = self.reader.frame_at(start).symbol
        return Demand(asks, node.start_point[0] + 1, holder, spelling, subject, given)

    # Calls and literals

    def _call(self, call: Node, callee: Node, is_value: bool) -> Demand:
        demand = self._demand(Asks.CALL, call, 0, [])
        demand.line = callee.end_point[0] + 1
        if is_value:
            demand.subject = self._callee(call, callee)
        else:
            demand.name = self.reader.text(callee)
        if (arguments := _argument_list(call)) is not None:
            self._add_entries(demand, arguments)
            # As in `sum(x for x in items)`, where no list is written.
            demand.manner |= Manner.SPREADS * ("argument" not in arguments.type)
        if call.id in self.captured["spread"]:
            demand.manner |= Manner.SPREADS
        self._add_result(demand, call)
        return demand

    def _callee(self, call: Node, callee: Node) -> int:
        """As the call's site has it. Where arguments choose the target, that is the whole call."""
        reader, spec = self.reader, self.reader.spec
        if spec.language.overloads:
            return reader.value(call)
        return spec.syntax.callee(reader, callee) if spec.syntax.callee else reader.value(callee)

    def _add_result(self, demand: Demand, call: Node) -> None:
        demand.manner |= sum(
            bit for name, bit in _MANNERS.items() if call.id in self.captured[name]
        )
        if unpacked := self.captured["unpacked"].get(call.id):
            names = children(unpacked[0]["names"][0])
            is_counted = not any(name.id in self.captured["spread"] for name in names)
            demand.takes = len(names) * is_counted
        elif call.id in self.captured["single"]:
            demand.takes = 1

    def _literal(self, node: Node, captures: Captures, settings: Settings) -> Demand:
        reader = self.reader
        if "props" in captures:
            subject = reader.wrap(Op.CALLBACK, reader.value(captures["props"][0]), "0")
        elif (written := self._wanted(captures, settings)) is not None:
            subject = written
        else:
            subject = (reader.spec.syntax.expected or as_argument)(reader, node)
        demand = self._demand(Asks.LITERAL, node, subject, [])
        self._add_entries(demand, node)
        demand.manner |= Manner.SPREADS * (node.id in self.captured["spread"])
        if key := settings.get("key"):
            demand.given.append(Given(0, key))
        return demand

    def _add_entries(self, demand: Demand, listed: Node) -> None:
        reader, captured = self.reader, self.captured
        for child in children(listed):
            if child.id in captured["spread"]:
                demand.manner |= Manner.SPREADS
            elif entry := captured["entry"].get(child.id):
                value = reader.value(entry[0]["value"][0]) if "value" in entry[0] else 0
                demand.given.append(Given(value, unquoted(reader.text(entry[0]["key"][0]))))
            elif child.id not in captured["aside"]:
                loan = sum(kind for name, kind in _LOANS.items() if child.id in captured[name])
                demand.given.append(Given(reader.value(child), None, loan))

    # Values that must not be null

    def _untested(self) -> Iterator[tuple[Captures, Node]]:
        """Each use that no test for null can have come before, with what gave its value."""
        source, uses = self.reader.source, {}
        for captures, _ in self.captured["dereferenced"].values():
            node = captures["dereferenced"][0]
            if not node.child_count:
                uses[node.start_byte] = captures
            elif _is_fresh(source, node):
                yield captures, node
        for captures, _ in self.captured["held"].values():
            name, origin = captures["held"][0], captures["origin"][0]
            word = re.compile(rb"(?<![\w$.])%b(?![\w$])" % re.escape(name.text or b""))
            first = word.search(source, origin.end_byte, origin.end_byte + _TESTED_BYTES)
            if first and (use := uses.get(first.start())):
                yield use, origin

    def _presence(self, captures: Captures, origin: Node) -> Demand:
        reader, node = self.reader, captures["dereferenced"][0]
        given = [Given(reader.value(origin))]
        demand = self._demand(Asks.PRESENCE, node, reader.value(node), given)
        demand.name = reader.text(captures["member"][0])
        return demand

    # Values that must have a type

    def _wanted(self, captures: Captures, settings: Settings) -> int | None:
        if "type" in captures:
            return self.reader.type(captures["type"][0])
        if "value" in captures:
            return self.reader.value(captures["value"][0])
        return self.reader.emit(Op.BUILTIN, name) if (name := settings.get("type")) else None

    def _flow(self, asks: int, node: Node, captures: Captures, settings: Settings) -> Demand:
        wanted = self._wanted(captures, settings) or 0
        return self._demand(asks, node, wanted, [Given(self.reader.value(node))])

    def _return(self, node: Node, captures: Captures, settings: Settings) -> Demand:
        reader = self.reader
        function = reader.frame_at(node.start_byte).draft
        wanted = function.type() if function and function.type else 0
        results = children(node) if "list" in settings else [node]
        given = [Given(reader.value(each)) for each in results]
        demand = self._demand(Asks.RETURN, node, wanted, given)
        demand.name = function.name if function and function.index else ""
        return demand


def _is_fresh(source: bytes, node: Node) -> bool:
    """A call's result is. `cart.owner` is unless it is spelled above, as in `if (cart.owner)`."""
    start, end = node.byte_range
    if source.endswith((b")", b"}"), start, end):
        return True
    last = source[max(start, source.rfind(b".", start, end)) : end]
    return source.find(last, max(0, start - _TESTED_BYTES), start) < 0


def _argument_list(call: Node) -> Node | None:
    if (listed := call.child_by_field_name("arguments")) is not None:
        return listed
    near = [*children(call), *(children(children(call)[-1]) if children(call)[1:] else ())]
    return next((node for node in near if "argument" in node.type), None)
