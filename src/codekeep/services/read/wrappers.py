"""Calls that may be to the project's own HTTP client, and the URLs that its subclasses spell.

Whether they are is known only when marks are joined: see `join/wrapped_requests.py`.
"""

import re
from collections.abc import Iterator

from codekeep.model.marks import BY_NAME, HOLE, SLOT_START, Flag, Kind
from codekeep.services.read.sheet import Sheet
from codekeep.services.read.terms import Term
from codekeep.services.read.urls import (
    URL_KEYS,
    URL_NAME,
    URL_WORDS,
    Url,
    add_request,
    argument_slot,
    constructor_slot,
    stated_method,
    verb,
)

# The first bytes of its arguments tell whether a call is worth reading. Any function may be given
# a path that is spelled out. Most that are given a variable `url` or `path` send nothing.
_SPELLED_PATH = r"""["'`](?:/[\w$]|\$?\{|[\w-]+/[\w/:%-]*(?:["'`?{$]|\.json))|reverse"""
_SENDING = re.compile(
    rb"(?:(?i:fetch|req|send|call|api|http|ajax|xhr|rpc|json|load|query|client|exec|invoke|perform)"
    rb"[\w$.]*|(?:\b|_)use[A-Z]\w*|(?i:get|post|put|patch|del|delete|head|create|update)"
    rb"(?i:_?(?:one|all|many|data|list|page|form|file|blob|raw|text|async|with\w+))?)$"
)
_NAME_BYTES = 40
_HINT_BYTES = 160
_PATH = re.compile(rf"(?:[{HOLE}{SLOT_START}][^/]*|[a-z][a-z\d_-]*)?/(?!/)\S*")
_WORD = re.compile(r"[\w-]+")
_SENDERS = r"request api fetchApi apiFetch (?:get|post|put|patch|delete)(?:Json|JSON|As)"
_POSITIONS = 3


def read(sheet: Sheet) -> None:
    for call in sheet.calls(_SENDERS):
        _read_call(call, takes_words=True)
    for call in _given_paths(sheet):
        _read_call(call, takes_words=False)
    _read_members(sheet)
    for call in sheet.calls("__init__") if sheet.has(b"super()") else _super_calls(sheet):
        _read_base_arguments(call)


def _given_paths(sheet: Sheet) -> list[Term]:
    index, source = sheet.call_index, sheet.reader.source
    spelled, named = ([at for at, _ in sheet.spans(hint)] for hint in (_SPELLED_PATH, URL_WORDS))
    found = dict(index.given(spelled, _HINT_BYTES))
    for name_end, node in index.given(named, _HINT_BYTES):
        if _SENDING.search(source[max(node.start_byte, name_end - _NAME_BYTES) : name_end]):
            found[name_end] = node
    return [sheet.term(found[name_end]) for name_end in sorted(found)]


def _read_call(call: Term, takes_words: bool) -> None:
    """`api("/users")`, `send("POST", "/users")` or `request({ url: "/users", method: "post" })`."""
    sheet = call.sheet
    if (call.start, call.end) in sheet.requests or not call.name:
        return
    for position, key, given in _candidates(call):
        url = Url(given)
        is_word = takes_words and _WORD.fullmatch(url.known) and not verb(given)
        if url.wrapper or is_word or _PATH.fullmatch(url.known) or BY_NAME in url.known:
            method = stated_method(_method(call, position), url)
            slot = argument_slot(position, key)
            add_request(call, method, url, sheet.place(call.callee), Flag.UNSURE, slot)
            return


def _candidates(call: Term) -> Iterator[tuple[int, str, Term]]:
    for position, argument in enumerate(call.arguments[:_POSITIONS]):
        if argument.origin.is_list:
            entries = argument.origin.keywords
            yield from ((position, key, entries[key]) for key in URL_KEYS if key in entries)
        elif not argument.is_function:
            yield position, "", argument


def _method(call: Term, position: int) -> Term:
    """An option, or an argument beside the URL."""
    others = [each for at, each in enumerate(call.arguments[:_POSITIONS]) if at != position]
    named = (each for each in others if each.name.lstrip("$") in ("method", "verb"))
    return next(filter(verb, others), None) or next(named, None) or call.option("method")


def _read_members(sheet: Sheet) -> None:
    """`class Users extends Resource { baseRoute = "/users" }`"""
    for draft in sheet.reader.drafts:
        if (holder := draft.scope.frame.holder) and URL_NAME.search(draft.name):
            value = sheet.content(draft)
            _add_spelling(value.result or value, draft.name, sheet.defined(holder)[0])


def _super_calls(sheet: Sheet) -> Iterator[Term]:
    for start, end in sheet.spans(r"\bsuper\([^)]"):
        keyword = sheet.term_at(start, end - len("(x"))
        yield next(keyword.ancestors(), keyword)


def _read_base_arguments(call: Term) -> None:
    """`constructor() { super("/users") }`"""
    holder = call.sheet.defined(call.sheet.class_at(call))[0]
    for position, argument in enumerate(call.arguments[:_POSITIONS]):
        _add_spelling(argument, constructor_slot(position), holder)


def _add_spelling(value: Term, member: str, holder: int) -> None:
    url = Url(value)
    if holder and (_PATH.fullmatch(url.known) or re.fullmatch("[a-z_-]+", url.known)):
        value.sheet.add(Kind.SPELLS, value, member, url.spelled, place=(holder, ""))
