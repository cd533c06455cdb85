"""Marks for the way that routers and clients travel: by assignment, return and argument."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Node

from codekeep.extract.reader import children
from codekeep.model.marks import NOWHERE, Kind, Place
from codekeep.model.vocabulary import Label
from codekeep.services.read.sheet import Sheet
from codekeep.services.read.terms import Term

# A file may only hand a router on. Its name or type is then the one sign of what it is.
_ROUTER_WORDS = r"(?i)app\b|application|rout|group|mux|engine|api\b|blueprint|hono|\bbp\b"
_ROUTER_LIKE = re.compile(_ROUTER_WORDS)
_WORD = re.compile(r"\w+")
# A local begins where its value ends, or after the few closing marks that `Term` sees through.
_CLOSING_BYTES = 4


def follow_values(sheet: Sheet) -> None:
    flow = _Flow(sheet)
    flow.add_assignments()
    flow.add_loops()
    flow.add_results()
    flow.add_arguments()
    flow.add_callees()


class _Flow:
    """Each step adds to the places that are known to matter, for the steps after it."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        places = {place for mark in sheet.marks for place in (mark.place, mark.other)}
        self._known = places - {NOWHERE}
        names = [text for _, text, _ in sheet.reader.expressions]
        self._used = {names[at] for at, detail in self._known if at and not detail}
        # Only the syntax around these bytes is looked at: a followed value is spelled at each.
        self._sightings = [start for start, _ in sheet.spans(_ROUTER_WORDS)]
        self._sightings += (c.end - 1 for at, c in sheet.calls_at.items() if at in self._known)
        self._watched: set[str] = set()
        formals = (each.formal for draft in sheet.reader.drafts for each in draft.parameters)
        typed = (each.name for each in formals if each.type and _ROUTER_LIKE.search(each.type))
        self._watch(*self._used, *sheet.placed_names, *typed)

    def _watch(self, *names: str) -> None:
        source = self._sheet.reader.source
        for word in set(_WORD.findall(" ".join(names))) - self._watched:
            self._watched.add(word)
            self._sightings += _whole_words(source, word.encode())
        self._sightings.sort()

    def _is_sighted(self, start: int, end: int) -> bool:
        return bisect_left(self._sightings, start) < bisect_left(self._sightings, end)

    def add_assignments(self) -> None:
        """`self.router = Router()`. A local needs no mark: its uses are read as its value."""
        for nodes in self._sheet.assigned_nodes:
            if self._is_sighted(nodes[0].start_byte, nodes[1].end_byte):
                name, value = self._sheet.assignment(*nodes)
                if name.is_reference and (value.is_call or value.is_reference):
                    self._add_assignment(name, value)

    def _add_assignment(self, name: Term, value: Term) -> None:
        if name.is_name and _is_local(name, value):
            if name.source not in self._watched and self._is_followed(value):
                self._watch(name.source)
        elif self._is_followed(name) or self._is_followed(value):
            self._holds((self._sheet.expression(name), ""), value)

    def add_loops(self) -> None:
        """`for router in (users, orders): app.include_router(router)`"""
        is_local = any(not at and detail.isdigit() for at, detail in self._known)
        for name, members in self._sheet.loops if is_local else ():
            if (variable := (0, str(max(name.end, members.end)))) in self._known:
                for member in members.items:
                    self._holds(variable, member)

    def add_results(self) -> None:
        """`return router`, and `export default makeRouter()`."""
        sheet = self._sheet
        returned = (node for node in _returned(sheet) if self._is_sighted(*node.byte_range))
        for value in filter(self._is_followed, map(sheet.term, returned)):
            self._holds(sheet.defined(sheet.reader.frame_at(value.start).draft), value)
        for value in filter(self._is_followed, _exported(sheet)):
            self._holds((0, "exports"), value)

    def add_arguments(self) -> None:
        """`add_routes(app)`"""
        sheet = self._sheet
        for _, node in sheet.call_index.given(self._sightings, len(sheet.reader.source)):
            call = Term(sheet, node)
            if call.name in sheet.chained:
                continue
            passed = [
                (at, each) for at, each in enumerate(call.arguments) if self._is_followed(each)
            ]
            if passed and (callee := sheet.callee(call)):
                for at, argument in passed:
                    parameter = (callee, f"#{at}")
                    sheet.add(Kind.PASSES, call, place=parameter, other=sheet.place(argument))

    def add_callees(self) -> None:
        """In `app.use(makeRouter())`, the call is whatever `makeRouter` returns."""
        sheet = self._sheet
        for place, call in list(sheet.calls_at.items()):
            if place in self._known and (callee := sheet.callee(call)):
                sheet.add(Kind.HOLDS, call, place=place, other=(callee, ""))

    def _is_followed(self, term: Term) -> bool:
        if term.is_reference and (term.name in self._used or _ROUTER_LIKE.search(_declared(term))):
            return True
        return (term.is_name or term.is_call) and self._sheet.place(term) in self._known

    def _holds(self, holder: Place, value: Term) -> None:
        if NOWHERE not in (holder, held := self._sheet.place(value)):
            self._known.add(held)
            if value.is_reference and value.name not in self._watched:
                self._watch(value.name)
            self._sheet.add(Kind.HOLDS, value, place=holder, other=held)


def _whole_words(source: bytes, word: bytes) -> Iterator[int]:
    """Compiling a pattern for each would cost more than the search."""
    at = source.find(word)
    while at >= 0:
        end = at + len(word)
        if not (source[at - 1 : at].isalnum() or source[end : end + 1].isalnum()):
            yield at
        at = source.find(word, end)


def _exported(sheet: Sheet) -> Iterator[Term]:
    """What a script exports as a whole, where no variable stands for it."""
    for start, _ in sheet.spans(r"\bexport\sdefault|\bmodule\.exports\s*="):
        keyword = sheet.term_at(start, start + 1)
        values = (term.field("value", "right") for term in (keyword, *keyword.ancestors()))
        if (value := next(filter(None, values), keyword)).is_call:
            yield value


def _is_local(name: Term, value: Term) -> bool:
    """Whether this assignment gives a local its value."""
    namesakes = name.sheet.reader.frame_at(name.start).locals.get(name.source, ())
    for local in namesakes:
        follows_at_once = 0 <= local.start - value.end < _CLOSING_BYTES
        is_hoisted_over_it = local.floor <= name.start < value.end <= local.start
        if follows_at_once or is_hoisted_over_it:
            return True
    return False


def _declared(term: Term) -> str:
    """A parameter with its type, or else the last name of a path."""
    if not (term.is_name and term.sheet.local(term)):
        return term.name
    if (found := term.sheet.as_parameter(term)) is None:
        return ""
    draft, position = found
    formal = draft.parameters[position].formal
    return f"{formal.name} {formal.type}".rstrip()


def _returned(sheet: Sheet) -> list[Node]:
    kinds = sheet.kinds
    statements = (term.node for term in sheet.mentions("return") if term.type in kinds.returns)
    nodes = [value for statement in statements for value in children(statement)[:1]]
    for draft in sheet.reader.drafts:
        if draft.label in (Label.Function, Label.Method):
            body = (draft.part("function") or draft.node).child_by_field_name("body")
            if body is not None:
                nodes += children(body)[-1:] if kinds.returns_last_expression else [body]
    return nodes
