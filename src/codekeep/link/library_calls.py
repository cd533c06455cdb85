"""Evaluates a signature of a library table for one call."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.link.arguments import Arguments
from codekeep.link.library_tables import LibraryTerm, parse_signature
from codekeep.link.units import Unit
from codekeep.link.values import Instance, LibraryMember, Type, Value, applied, item

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver

_OF_RECEIVER = {"A": 0, "B": 1, "C": 2}
_OF_ARGUMENTS = {"X": 0, "Y": 1}
_OF_TYPE_ARGUMENTS = {"T": 0, "U": 1}


class LibraryCall:
    __slots__ = ("arguments", "member", "resolver", "unit")

    def __init__(
        self, resolver: Resolver, unit: Unit, member: LibraryMember, arguments: Arguments = ()
    ) -> None:
        self.resolver = resolver
        self.unit = unit
        self.member = member
        self.arguments = arguments

    def result(self) -> Value:
        return self._evaluate(parse_signature(self.member.signature)[0])

    def callback_parameter(self, place: int, position: int) -> Value:
        """In `users.map(user => ...)`, the first is an element of `users`."""
        parameters = parse_signature(self.member.signature, place)[1:]
        return self._evaluate(parameters[position]) if position < len(parameters) else None

    def _evaluate(self, term: LibraryTerm) -> Value:
        if not term.operands:
            return self._leaf(term.word)
        resolver, first = self.resolver, self._evaluate(term.operands[0])
        match term.word:
            case "/":
                return first or self._evaluate(term.operands[1])
            case "*t" | "?t":
                return resolver.behaviours.of(self.unit, first, term.word[0])
            case "!t":
                return resolver.calls.result(self.unit, first, ())
            case "@t":
                return first.of if type(first) is Type else resolver.instance(first, ())
        return applied(term.word, (first, *map(self._evaluate, term.operands[1:])))

    def _leaf(self, word: str) -> Value:
        receiver = self.member.receiver
        if word == "S":
            return receiver
        if word in _OF_RECEIVER:
            return (
                item(receiver.arguments, _OF_RECEIVER[word]) if type(receiver) is Instance else None
            )
        if word in _OF_ARGUMENTS:
            return self._argument(_OF_ARGUMENTS[word])
        if word == "L":
            return self._argument(len(self.arguments) - 1)
        if word in _OF_TYPE_ARGUMENTS:
            return item(self.member.type_arguments, _OF_TYPE_ARGUMENTS[word])
        return None if word == "_" else Instance(word)

    def _argument(self, position: int) -> Value:
        return self.arguments[position]() if 0 <= position < len(self.arguments) else None
