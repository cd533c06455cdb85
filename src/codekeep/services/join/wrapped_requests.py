"""Follows a request through the project's own wrappers and base classes to its client.

With `get(path) { return fetch("/api" + path) }`, the call `get("/users")` sends `GET /api/users`.
The edge starts at that call, since the wrapper itself serves every route alike.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codekeep.model.marks import SLOT_DEFAULT, SLOT_END, SLOT_START, Flag, Kind, LinkedMark

_SLOT = re.compile(f"{SLOT_START}([^{SLOT_DEFAULT}]*){SLOT_DEFAULT}([^{SLOT_END}]*){SLOT_END}")
_DEPTH = 8
_MAX_BRANCHES = 8
_LONGEST_URL = 2000


class Sent(NamedTuple):
    method: str
    url: str
    sender: LinkedMark  # the innermost request, which names the client


class WrappedRequests:
    def __init__(self, kinds: Mapping[int, list[LinkedMark]]) -> None:
        self._requests = kinds[Kind.REQUEST]
        self._spellings = {(mark.place, mark.word): mark.text for mark in kinds[Kind.SPELLS]}
        self._wrappers: dict[int, list[LinkedMark]] = {}
        for mark in self._requests:
            if SLOT_START in mark.text or (mark.flags & Flag.DOCUMENT and mark.text):
                self._wrappers.setdefault(mark.node, []).append(mark)
        self._sent: dict[int, list[Sent]] = {}
        self._completed: set[int] = set()  # the requests that some caller gave a URL to

    def __iter__(self) -> Iterator[tuple[LinkedMark, Sent]]:
        """Each site, with what it sends."""
        found = [(site, sent) for site in self._requests for sent in self._sends(site, 0)]
        for site, sent in found:
            if id(site) not in self._completed:
                yield site, Sent(sent.method, _without_slots(sent.url), sent.sender)

    def _sends(self, site: LinkedMark, depth: int) -> list[Sent]:
        if SLOT_START not in site.text and not (site.targets and site.targets[0] in self._wrappers):
            return [Sent(site.word, site.text, site)]
        if id(site) not in self._sent:
            self._sent[id(site)] = []  # a wrapper may call itself to try again
            url = _SLOT.sub(lambda slot: self._member(site.other, slot[1]) or slot[0], site.text)
            wrapped = [*self._through_target(site, url, depth)] if depth < _DEPTH else []
            # A wrapper may have a branch for each method.
            wrapped = [each for each in wrapped if each.method == site.word] or wrapped
            self._sent[id(site)] = wrapped[:_MAX_BRANCHES] or [Sent(site.word, url, site)]
        return self._sent[id(site)]

    def _through_target(self, site: LinkedMark, url: str, depth: int) -> Iterator[Sent]:
        def given(slot: str) -> str | None:
            return url if slot == site.names else self._member(site.receiver, slot)

        def fill(slot: re.Match[str]) -> str:
            text = given(slot[1])
            return slot[2] if text is None else text

        for inner in self._wrappers.get(site.targets[0], ()) if site.targets else ():
            for sent in self._sends(inner, depth + 1):
                is_filled = any(given(slot) is not None for slot, _ in _SLOT.findall(sent.url))
                if is_filled or inner.flags & site.flags & Flag.DOCUMENT:
                    self._completed.add(id(inner))
                    whole = _SLOT.sub(fill, sent.url)[:_LONGEST_URL]
                    yield Sent(_method(sent.method, site.word), whole, sent.sender)

    def _member(self, lineage: str, name: str) -> str | None:
        found = (self._spellings.get((cls, name)) for cls in lineage.splitlines())
        text = next(filter(None, found), None)
        return text and _without_slots(text)


def _without_slots(url: str) -> str:
    return _SLOT.sub(lambda slot: slot[2], url) if SLOT_START in url else url


def _method(inner: str, outer: str) -> str:
    """GET is what either side has when it says nothing, so the other's word counts."""
    if inner == "GET":
        return outer
    return inner or ("" if outer == "GET" else outer)
