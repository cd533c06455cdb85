"""Which expressions could evaluate to a function of some name, judged from one file's facts.

The linker reaches a function by looking up its name. From there the function travels only in the
values of other definitions, as in `from text import slugify as slug`, and those are looked up by
their own names. So the sites that can lead to it are found by following names, with no linking.
"""

import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from operator import itemgetter

from codekeep.link.units import Unit
from codekeep.model.facts import SPREAD, Op, Site, Symbol
from codekeep.model.vocabulary import Label

# These stand for one of their operands, as it is.
_TRANSPARENT = frozenset({Op.EITHER, Op.PROBABLY, Op.FIRST, Op.APPLY, Op.KEYWORD, Op.TAKEN})
_NAMELESS = frozenset({Op.TEXT, Op.MODULE, Op.KEYWORD})
_WORD = re.compile(r"\w+")


class Carries(IntEnum):
    """What a value may have to do with the function."""

    NOTHING = 0
    ITSELF = 1  # so what it returns is of no interest
    SOMEWHERE = 2  # as a member, an element or a result


class NameFlow:
    def __init__(self, unit: Unit, followed: Mapping[str, Carries]) -> None:
        self._unit = unit
        # Of names that differ only in their sigils, the one that carries most comes last.
        by_weight = sorted(followed.items(), key=itemgetter(1))
        self._followed = {self._bare(name): carries for name, carries in by_weight}
        self.of_expression: list[Carries] = []
        for expression in unit.expressions:
            self.of_expression.append(self._carried(*expression))

    def of_name(self, name: str) -> Carries:
        return self._followed.get(self._bare(name), Carries.NOTHING)

    def sites(self) -> list[Site]:
        return [site for site in self._unit.facts.sites if self._may_lead_there(site[1])]

    def definitions(self) -> list[int]:
        """Those whose bases and overrides matter: namesakes, their types, and their heirs."""
        found = set()
        for index, symbol in enumerate(self._unit.symbols):
            if self.of_name(symbol.name):
                found |= {index, symbol.parent}
            elif any(map(self._is_made_from_it, symbol.bases)):
                found.add(index)
        return sorted(found)

    def carriers(self) -> Iterator[tuple[str, Carries]]:
        """The names under which this file hands the function on."""
        of_expression = self.of_expression
        for symbol in self._unit.symbols:
            if carries := of_expression[symbol.type]:
                yield symbol.name, carries if symbol.label == Label.Variable else Carries.SOMEWHERE
            if self._unit.rules.duck_typed and self._has_it_in_a_type(symbol):
                yield symbol.name, Carries.SOMEWHERE
        for binding in self._unit.facts.bindings:
            if carries := of_expression[binding.value]:
                yield binding.name, carries
        for op, keys, values in self._unit.expressions:
            if op == Op.RECORD:
                yield from self._keys(keys.split(" "), values)

    def _has_it_in_a_type(self, symbol: Symbol) -> bool:
        """`run(go: (f: typeof slugify) => void)` hands it to closures, and a base to its heir.

        Where types go by their names alone, none is made from a function.
        """
        types = (*symbol.parameters, *symbol.bases)
        return any(self.of_expression[each] == Carries.SOMEWHERE for each in types)

    def _bare(self, name: str) -> str:
        """`$album->songs` asks for `$songs`, and may get the method `songs`."""
        return self._unit.fold(name.strip("$@="))

    def _keys(self, keys: list[str], values: tuple[int, ...]) -> Iterator[tuple[str, Carries]]:
        """`{ toSlug: slugify }` gives the function to whoever asks for `toSlug`."""
        for key, value in zip(keys, values, strict=False):
            if key != SPREAD and (carries := self.of_expression[value]):
                yield key, carries

    def _may_lead_there(self, expression: int) -> bool:
        """A site's expression is either the callee or the whole call."""
        op, _, operands = self._unit.expressions[expression]
        return bool(
            self.of_expression[expression] or (op == Op.CALL and self.of_expression[operands[0]])
        )

    def _is_made_from_it(self, base: int) -> bool:
        """`class Page extends Themed(View)` inherits from the function `Themed`."""
        op, _, operands = self._unit.expressions[base]
        while operands and not self.of_expression[base] and op not in Op.OF_SYMBOL:
            base = operands[0]
            op, _, operands = self._unit.expressions[base]
        return bool(self.of_expression[base])

    def _carried(self, op: int, text: str, operands: tuple[int, ...]) -> Carries:
        if op in Op.OF_SYMBOL:
            return self.of_name(text or self._unit.symbols[operands[0]].name)
        if op == Op.RECORD:
            return Carries.NOTHING
        inner = [self.of_expression[operand] for operand in operands]
        if op == Op.CALL and inner[0] == Carries.ITSELF:
            del inner[0]
        if any(inner):
            return max(inner) if op in _TRANSPARENT else Carries.SOMEWHERE
        if op == Op.KEY:  # it may be a whole string, as in `with('album.artist:id')`
            return max(map(self.of_name, [text, *_WORD.findall(text)]))
        return Carries.NOTHING if op in _NAMELESS else self.of_name(text)
