"""The URL and method of a request, with slots for the parts that its callers give."""

import re

from codekeep.extract.scopes import Draft
from codekeep.model.marks import (
    BY_NAME,
    HOLE,
    NOWHERE,
    SLOT_DEFAULT,
    SLOT_END,
    SLOT_START,
    VERBS,
    Kind,
    Place,
    Text,
)
from codekeep.model.vocabulary import Trait
from codekeep.services.read.sheet import Sheet
from codekeep.services.read.strings import Pieces, Speller
from codekeep.services.read.terms import Term

URL_KEYS = ("url", "path", "endpoint", "uri")
URL_WORDS = r"(?i)ur[li]|path|endpoint|route"
URL_NAME = re.compile(r"(?i)(?:ur[li]|path|endpoint|route|href|resource|prefix|^base)$")
_PARAMETER_NAME = re.compile(r"(?i)(?!.*base).*(?:ur[li]|path|endpoint|route|href|resource)|input")
_USER = re.compile(r"(?<=//)[^/]*@")
_HOLES = re.compile(r"\{[^/{}]*\}")


class Url(Speller):
    """`spelled` is without the query and the user, which may hold credentials."""

    def __init__(self, term: Term) -> None:
        super().__init__(term.sheet)
        self.wrapper: Draft | None = None  # the function whose parameter has a slot
        self.has_members = False
        self.spelled = _without_secrets(self.text(term))
        self.known = "".join(piece for piece in self.spelled if isinstance(piece, str))

    @property
    def is_open(self) -> bool:
        return self.wrapper is not None or self.has_members

    def named(self, name: Term) -> Pieces:
        if self.sheet.route_name and (title := self.sheet.route_name(name)):
            return [BY_NAME + title]
        pieces = super().named(name)
        if name.is_own_member:
            return self._member(name, pieces)
        holder = name.receiver
        if holder.is_name and name.name in URL_KEYS and self.sheet.local(holder):
            if (parameter := self.sheet.as_parameter(holder)) and not self.definition(holder):
                return self._argument(*parameter, name.name)  # `options.url`
        return pieces

    def parameter(self, name: Term, function: Draft, position: int) -> Pieces:
        """In `const get = (path) => fetch("/api" + path)`, each caller says what `path` is."""
        if self.is_being_called(function) or not _PARAMETER_NAME.fullmatch(name.source):
            return super().parameter(name, function, position)
        is_whole = function.parameters[position].formal.name.lstrip("$").isidentifier()
        return self._argument(function, position, "" if is_whole else name.source)

    def called(self, call: Term) -> Pieces:
        if self.sheet.route_name and (title := self.sheet.route_name(call)):
            return [BY_NAME + title]
        if call.name == "toString":
            return self.pieces(call.receiver)
        pieces = super().called(call)
        if pieces != [HOLE] or not URL_NAME.search(call.name):
            return pieces
        # Whatever `apiUrl("/users")` adds, it is likely to be a prefix or a query.
        first = self.pieces(call.argument(0))
        if any(isinstance(each, str) and ("/" in each or SLOT_START in each) for each in first):
            return [HOLE, *first]
        return self._member(call.callee, pieces) if call.callee.is_own_member else pieces

    def _argument(self, function: Draft, position: int, key: str) -> Pieces:
        if function.traits & Trait.CONSTRUCTOR:
            self.has_members = True
            return _slot(constructor_slot(position), [HOLE])
        if not function.index or self.wrapper not in (None, function):
            return [HOLE]
        self.wrapper = function
        return _slot(argument_slot(position, key), [HOLE])

    def _member(self, member: Term, pieces: Pieces) -> Pieces:
        """In `get(this.baseRoute)`, a member with no value here is left to subclasses."""
        has_value = any(pieces) and self.definition(member)
        if has_value or not URL_NAME.search(member.name):
            return pieces
        constructor = self.sheet.member(self.sheet.class_at(member), "constructor")
        names = [each.formal.name for each in constructor.parameters] if constructor else []
        self.has_members = True
        if member.name in names:  # `constructor(private path: string)`
            return _slot(constructor_slot(names.index(member.name)), pieces)
        return _slot(member.name, pieces)


def argument_slot(position: int, key: str = "") -> str:
    return f"@{position}.{key}" if key else f"@{position}"


def constructor_slot(position: int) -> str:
    return f"new.{position}"


def _slot(name: str, default: Pieces) -> Pieces:
    return [SLOT_START + name + SLOT_DEFAULT, *default, SLOT_END]


def _without_secrets(text: Text) -> Text:
    kept: Pieces = []
    for piece in text:
        if isinstance(piece, int) or piece.startswith((SLOT_START, BY_NAME)):
            kept.append(piece)
            continue
        if "@" in piece and kept and "//" in str(kept[0]) and "/" not in piece.partition("@")[0]:
            kept, piece = ["//"], piece.partition("@")[2]
        path, *query = re.split("[?#]", _USER.sub("", piece), maxsplit=1)
        kept.append(_HOLES.sub(HOLE, path))
        if query:
            break
    return tuple(kept)


def verb(term: Term) -> str:
    """A method, spelled as a string or a constant. Nothing stands for one that is not known."""
    name = (term.literal or term.name).lower().removeprefix("method")
    return name.upper() if name in VERBS else ""


def stated_method(given: Term, url: Url) -> str:
    """GET is the default, and a wrapper's caller may replace it: `fetch(url, { method })`."""
    sheet, root = given.sheet, given.receiver or given
    is_passed_on = url.wrapper and root.is_name and sheet.local(root) and sheet.as_parameter(root)
    return "GET" if is_passed_on or not given else verb(given)


def add_request(
    call: Term, method: str, url: Url, client: Place = NOWHERE, flags: int = 0, slot: str = ""
) -> None:
    """`slot` says which argument the URL is, in case what is called is the project's own."""
    sheet = call.sheet
    if (call.start, call.end) in sheet.requests:
        return
    sheet.requests.add((call.start, call.end))
    callee = sheet.callee(call) if slot else 0
    sheet.add(
        Kind.REQUEST,
        call,
        method.upper(),
        url.spelled,
        symbol=url.wrapper and url.wrapper.index,
        place=client,
        other=_note_relay(sheet, call) if url.has_members else NOWHERE,
        flags=flags,
        targets=(callee,) if callee else (),
        names=slot,
    )


def _note_relay(sheet: Sheet, call: Term) -> Place:
    """Tell the callers of this method that their receiver matters. Gives the method's class."""
    reader = sheet.reader
    if method := reader.frame_at(call.start).symbol:
        reader.symbols[method].flags |= Trait.RELAYS
    return (reader.this(call.start), "lineage")
