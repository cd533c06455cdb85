"""All that the linker can read of a file from another, by the key that leads to each part.

An edit changes the keys whose parts differ. One inside a body seldom changes any.
"""

from collections import defaultdict

from codekeep.link import keys
from codekeep.link.rules import RulesOf
from codekeep.link.units import calls_by_name, offered_names
from codekeep.model.facts import Bind, FileFacts, Op, Symbol
from codekeep.model.hashes import name_key
from codekeep.model.vocabulary import Label, Trait

_NAMELESS_BINDINGS = (Bind.WILDCARD, Bind.EXPORT_ALL, Bind.SETTING)


def changed_keys(
    path: str, old: FileFacts | None, new: FileFacts | None, rules_of: RulesOf
) -> set[int]:
    before = PublicView(path, old, rules_of).parts if old else {}
    after = PublicView(path, new, rules_of).parts if new else {}
    return {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}


class PublicView:
    def __init__(self, path: str, facts: FileFacts, rules_of: RulesOf) -> None:
        self.parts: dict[int, list[object]] = defaultdict(list)
        self._facts = facts
        self._here = keys.file_key(path)
        family = rules_of(facts.spec).language.family
        self._by_callers = rules_of(facts.spec).infers_parameters
        self._anywhere = keys.family_key(family)
        # Positions shift with every edit, so symbols go by id and expressions by what they say.
        self._ids = [symbol.prefix + symbol.name + symbol.suffix for symbol in facts.symbols]
        self._shapes = self._expression_shapes()
        head = (facts.spec, facts.space, facts.is_test, facts.symbols[0].flags)
        self.parts[self._here].append(head)
        for id, symbol in zip(self._ids[1:], facts.symbols[1:], strict=True):
            self._add_symbol(id, symbol)
        self._add_bindings()
        if self._by_callers:
            for name, calls in calls_by_name(facts).items():
                shapes = [self._shapes[call] for call in calls]
                self.parts[keys.calls_key(family) ^ name_key(name)].append(shapes)
        for name in sorted(offered_names(facts)):
            self.parts[keys.offers_key(family) ^ name_key(name)].append(name)

    def _expression_shapes(self) -> list[int]:
        shapes: list[int] = []
        for op, text, operands in self._facts.expressions:
            table = self._ids if op in Op.OF_SYMBOL else shapes
            shapes.append(hash((op, text, *[table[operand] for operand in operands])))
        return shapes

    def _add_symbol(self, id: str, symbol: Symbol) -> None:
        parts, here = self.parts, self._here
        parent = self._facts.symbols[symbol.parent]
        entry = (id, self._facts.spec, self._signature(symbol), self._ids[symbol.parent])
        parts[here ^ symbol.name_key].append(entry)
        parts[self._anywhere ^ symbol.name_key].append((id, symbol.label, symbol.flags))
        parts[keys.children_key(here, parent.name)].append((id, symbol.label))
        if symbol.space_key:
            parts[symbol.space_key ^ symbol.name_key].append(entry)
        if symbol.label == Label.Variable:
            parts[keys.constant_key(here, symbol)].append((symbol.string, symbol.alias))
        if symbol.flags & Trait.CONSTRUCTOR:
            parts[here ^ name_key(keys.CONSTRUCTORS)].append(entry)

    def _signature(self, symbol: Symbol) -> object:
        shapes = self._shapes
        return (
            (symbol.label, symbol.flags, symbol.space_key, symbol.generics),
            (shapes[symbol.type], shapes[symbol.owner], shapes[symbol.condition], symbol.required),
            [shapes[parameter] for parameter in symbol.parameters],
            [
                (each.name, each.passed)
                for each in symbol.formals
                if each.passed or self._by_callers
            ],
            [shapes[base] for base in symbol.bases],
            self._ids[symbol.column],
        )

    def _add_bindings(self) -> None:
        for binding in self._facts.bindings:
            key = self._here
            if binding.kind not in _NAMELESS_BINDINGS:
                key ^= name_key(binding.name)
            value = self._shapes[binding.value]
            self.parts[key].append((binding.kind, self._ids[binding.scope], binding.name, value))
