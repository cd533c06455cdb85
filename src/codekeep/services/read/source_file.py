"""What rules can ask of the file being read: its calls, definitions and variables."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice, starmap
from typing import TYPE_CHECKING, Any

from codekeep.host import linear_regex
from codekeep.languages import registry
from codekeep.model.facts import Op
from codekeep.model.marks import HOLE, NOWHERE, Place, Text
from codekeep.model.vocabulary import Label
from codekeep.services.read.call_index import CallIndex
from codekeep.services.read.lazy_attribute import lazy_attribute

if TYPE_CHECKING:
    from tree_sitter import Node

    from codekeep.extract.matches import Matches
    from codekeep.extract.reader import Reader
    from codekeep.extract.scopes import Draft, Local
    from codekeep.services.read.terms import Term

_NAME_TO_CALL = 4  # the most nodes from a called name up to its call
_SPELLED_BYTES = 400  # rules need only the start of a term
_AFTER_A_CALLED_NAME = re.compile(rb"\s*[(<\[\]!?:),]")  # also in `[HttpGet, Authorize]`
_OWN = (b"this", b"self", b"$this")


@cache
def _finder(pattern: str) -> Any:
    """RE2 passes over a file many times faster, but it cannot look ahead or behind."""
    import re2

    if re.search(r"\(\?<?[=!]", pattern):
        return re.compile(pattern.encode())
    return re2.compile(pattern.encode(), linear_regex.options(on_bytes=True))


@cache
def _any_word(names: str) -> str:
    return rf"\b(?:{'|'.join(names.split())})\b"


class SourceFile(ABC):
    def __init__(self, reader: Reader, root: Node, matches: Matches) -> None:
        self.reader = reader
        self.root = root
        self.matches = matches
        self.language = reader.spec.name
        kinds = self.kinds = registry.node_kinds(self.language)
        self.wrapping_kinds = kinds.around_first | kinds.around_last
        self.entry_kinds = kinds.pairs | kinds.shorthand_entries | kinds.method_entries
        self.path = reader.path
        self._values: dict[str, dict[int, Term]] = {}

    @abstractmethod
    def term(self, node: Node | None) -> Term: ...

    def has(self, *words: bytes) -> bool:
        return any(word in self.reader.source for word in words)

    def spelling(self, start: int, end: int) -> str:
        end = end if end - start < _SPELLED_BYTES else start + _SPELLED_BYTES
        return self.reader.source[start:end].decode("utf-8", "ignore")

    def spans(self, pattern: str) -> list[tuple[int, int]]:
        return [hit.span() for hit in _finder(pattern).finditer(self.reader.source)]

    def term_at(self, start: int, end: int) -> Term:
        return self.term(self.root.named_descendant_for_byte_range(start, end))

    def mentions(self, names: str) -> Iterator[Term]:
        """The smallest term around each of these words, which are regular expressions."""
        return (self.term_at(*span) for span in self.spans(_any_word(names)))

    @lazy_attribute
    def call_index(self) -> CallIndex:
        return CallIndex(self.matches)

    def calls(self, names: str) -> Iterator[Term]:
        """The calls, constructions and annotations with one of these names."""
        for start, end in self.spans(_any_word(names)):
            node = self.call_index.by_name_end.get(end)
            call = self.term(node) if node is not None else self._unindexed_call(start, end)
            if call and call.is_call and start - len("$") <= call.name_start <= start:
                yield call

    def _unindexed_call(self, start: int, end: int) -> Term | None:
        """The language's query leaves out annotations, and ends `get<T>()` after its types."""
        kinds = self.kinds
        may_annotate = not kinds.calls.isdisjoint(kinds.decorators)
        if may_annotate or _AFTER_A_CALLED_NAME.match(self.reader.source, end):
            name = self.term_at(start, end)
            if name.type in kinds.name_tokens:
                around = islice(name.ancestors(), _NAME_TO_CALL)
                return next((term for term in around if term.is_call), None)
        return None

    # Definitions

    @lazy_attribute
    def _named(self) -> list[tuple[int, int]]:
        drafts = (draft for draft in self.reader.drafts if draft.label != Label.Variable)
        return sorted((d.name_node.start_byte, d.index) for d in drafts if d.name_node is not None)

    def decorated(self, call: Term) -> Draft | None:
        """The definition that a call decorates or annotates, if it does."""
        kinds = {call.type, *(term.type for term in islice(call.ancestors(), 1))}
        if kinds.isdisjoint(self.kinds.decorators):
            return None
        at = bisect_left(self._named, (call.end, 0))
        return self.reader.drafts[self._named[at][1] - 1] if at < len(self._named) else None

    def defined(self, draft: Draft | None) -> Place:
        """The place of a class, or of what a function returns."""
        index = draft.index if draft else 0
        return (self.reader.emit(Op.SYMBOL, "", index), "") if index else NOWHERE

    def local(self, name: Term) -> Local | None:
        reader = self.reader
        return reader.find(name.source, name.start, reader.frame_at(name.start))

    @lazy_attribute
    def assigned_nodes(self) -> list[tuple[Node, Node]]:
        """Each name that is given a value, with that value, in the file's order."""
        groups = (
            g for k in ("variable", "local", "assign", "field") for g in self.matches.get(k, ())
        )
        pairs = [
            (c["name"][0], c["value"][0]) for _, group in groups for c in group if "value" in c
        ]
        pairs.sort(key=lambda pair: pair[0].start_byte)
        return pairs

    def assignment(self, name: Node, value: Node) -> tuple[Term, Term]:
        return self._first(name), self._first(value)

    @property
    def assignments(self) -> Iterator[tuple[Term, Term]]:
        return starmap(self.assignment, self.assigned_nodes)

    @lazy_attribute
    def _assigned_by_name(self) -> dict[str, list[tuple[Node, Node]]]:
        found: dict[str, list[tuple[Node, Node]]] = {}
        for pair in self.assigned_nodes:
            name = pair[0]
            is_plain = not name.named_child_count
            text = self.spelling(*name.byte_range) if is_plain else self._first(name).source
            found.setdefault(text, []).append(pair)
        return found

    def _first(self, node: Node) -> Term:
        """Of `router, err := build()`, the first name is the value and the second the error."""
        return self.term(node.named_children[0] if node.type in self.kinds.value_lists else node)

    @lazy_attribute
    def loops(self) -> list[tuple[Term, Term]]:
        """Each loop's variable, and what it runs over."""
        found = (c for _, group in self.matches.get("local", ()) for c in group if "iterable" in c)
        pairs = ((self.term(c["name"][0]), self.term(c["iterable"][0])) for c in found)
        return sorted(pairs, key=lambda loop: loop[1].end)

    def _values_of(self, text: str) -> dict[int, Term]:
        """By the byte from which a local of this name has its value, or -1 for any other name."""
        if text in self._values:
            return self._values[text]
        values = self._values[text] = {}
        for name, value in starmap(self.assignment, self._assigned_by_name.get(text, ())):
            if not (name.is_name and self._is_in_function(name)):
                values.setdefault(-1, value)
            # Syntax that `Term` sees through may end later than the value does.
            node = value.node
            for _ in range(_NAME_TO_CALL):
                if node is not None and node.start_byte > name.start:
                    values[node.end_byte] = value
                    node = node.parent
        return values

    def _is_in_function(self, name: Term) -> bool:
        frame = self.reader.frame_at(name.start)
        around = (self.reader.drafts[frame.symbol - 1] if frame.symbol else None) or frame.draft
        return around is not None and around.label in (Label.Function, Label.Method)

    @lazy_attribute
    def _own_values(self) -> dict[tuple[Draft | None, str], Term]:
        """`self.url = "/a"`, by class. What a file assigns just once, its subclasses see too."""
        source = self.reader.source
        own = (pair for pair in self.assigned_nodes if source.startswith(_OWN, pair[0].start_byte))
        pairs = [pair for pair in starmap(self.assignment, own) if pair[0].is_own_member]
        counts = Counter(name.name for name, _ in pairs)
        given = (key for key, draft in self._drafts.items() if draft.part("value"))
        declared = {name for holder, name in given if holder}
        values: dict[tuple[Draft | None, str], Term] = {}
        for name, value in pairs:
            values.setdefault((self.class_at(name), name.name), value)
            if counts[name.name] == 1 and name.name not in declared:
                values[None, name.name] = value
        return values

    @lazy_attribute
    def _drafts(self) -> dict[tuple[Draft | None, str], Draft]:
        """The members of each class, and with no class the definitions at the top level."""
        return {
            (draft.scope.frame.holder, draft.name): draft
            for draft in reversed(self.reader.drafts)
            if draft.scope.frame.holder or not draft.scope.frame.symbol
        }

    def class_at(self, term: Term) -> Draft | None:
        return self.reader.frame_at(term.start).this

    def member(self, holder: Draft | None, name: str) -> Draft | None:
        return self._drafts.get((holder, name))

    def declared(self, name: Term) -> Term | None:
        """What `this.name`, or a name at the top level, is declared as."""
        holder = self.class_at(name) if name.is_own_member else None
        is_global = name.is_name and not self.local(name)
        draft = self.member(holder, name.name) if holder or is_global else None
        return (self.content(draft) or None) if draft else None

    def content(self, draft: Draft) -> Term:
        """A variable's value, or a function's own syntax."""
        if draft.label == Label.Variable:
            return self.term(draft.part("value"))
        function = self.term(draft.part("function") or draft.node)
        is_written = draft.label in (Label.Function, Label.Method) and function.field("body")
        return function if is_written else self.term(None)

    def unrolled(self, term: Term) -> list[Text]:
        """Its text for each turn of the loop around it, if that runs over a list written here."""
        at = bisect_left(self.loops, term.start, key=lambda loop: loop[1].end)
        if HOLE not in term.text or not at or not self.loops[at - 1][1].origin.is_list:
            return [term.text]
        name, members = self.loops[at - 1]
        values, since, texts = self._values_of(name.source), max(name.end, members.end), []
        for member in members.items:
            values[since] = member
            texts.append(self.term(term.node).text)
        values.pop(since, None)
        return [*dict.fromkeys(texts)]

    def value_of(self, name: Term) -> Term | None:
        if not name.is_reference:
            return None
        if name.is_own_member:
            own = self._own_values
            return own.get((self.class_at(name), name.name)) or own.get((None, name.name))
        local = self.local(name) if name.is_name else None
        return self._values_of(name.source).get(local.start if local else -1)

    def as_parameter(self, name: Term) -> tuple[Draft, int] | None:
        """The function whose parameter a name is, with its position."""
        text, frame = name.source, self.reader.frame_at(name.start)
        while frame.outer and text not in frame.locals:
            frame = frame.outer
        for position, parameter in enumerate(frame.draft.parameters if frame.draft else ()):
            # A pattern, such as `{ app, db }`, has several names.
            if frame.draft and text.lstrip("$") in re.findall(r"\w+", parameter.formal.name):
                return frame.draft, position
        return None
