"""A file's facts as the linker reads them. Each accessor records the key of what it read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from codekeep.link import keys
from codekeep.link.keys import CONSTRUCTORS, key_of_name
from codekeep.model.facts import Bind, Expression, FileFacts, Op, Symbol, last_name
from codekeep.model.vocabulary import EdgeType, Label, Trait
from codekeep.store.ids import node_id

if TYPE_CHECKING:
    from codekeep.link.rules import Rules


class Entity:
    """A symbol, or a field that is no node and so has the id 0.

    Its key was recorded when it was handed out, so whoever holds it may read its symbol's types.
    """

    __slots__ = ("flags", "id", "index", "key", "label", "name", "symbol", "unit")

    def __init__(self, unit: Unit, index: int, id: int, symbol: Symbol) -> None:
        self.unit = unit
        self.index = index
        self.id = id
        self.symbol = symbol
        self.name = symbol.name
        self.label = symbol.label
        self.flags = symbol.flags
        self.key = unit.key ^ symbol.name_key if index else unit.key

    @property
    def parent(self) -> Entity:
        return self.unit.entity(self.symbol.parent)

    @property
    def full_name(self) -> str:
        """Its package and dotted name, as in `shop.Cart.total`."""
        return f"{self.unit.package}.{self.symbol.prefix}{self.name}".lstrip(".")

    @property
    def namespace(self) -> str:
        return self.full_name.rpartition(".")[0]


class Unit:
    """`facts`, `symbols` and `expressions` record nothing. Read them only for the file that is
    being linked, or at a position that an entity gave."""

    def __init__(
        self,
        file: int,
        path: str,
        facts: FileFacts,
        slots: Sequence[int] | None,
        rules: Rules,
        trail: list[int],
    ) -> None:
        self.file = file
        self.path = path
        self.facts = facts
        self.symbols = facts.symbols
        self.expressions = facts.expressions
        self.slots = slots or range(len(facts.symbols))
        self.rules = rules
        self.language = rules.language
        self.key = keys.file_key(path)
        self._trail = trail
        self._entities: dict[int, Entity] = {}

    def release(self) -> None:
        """Break the cycle between a unit and its entities, as no garbage is collected."""
        self._entities.clear()

    def node(self, index: int) -> int:
        return node_id(self.file, self.slots[index])

    @property
    def package(self) -> str:
        self._trail.append(self.key)
        return self.facts.space

    @property
    def traits(self) -> int:
        self._trail.append(self.key)
        return self.symbols[0].flags

    @property
    def is_test(self) -> bool:
        self._trail.append(self.key)
        return self.facts.is_test

    def entity(self, index: int) -> Entity:
        entity = self._entities.get(index) or self._new_entity(index)
        self._trail.append(entity.key)
        return entity

    def entity_in_slot(self, slot: int) -> Entity:
        """For the symbol table, which records the key that led here."""
        index = slot if type(self.slots) is range else self._indexes[slot]
        return self._entities.get(index) or self._new_entity(index)

    def declared(self, scope: int, name: str) -> list[Entity]:
        """The symbols and fields of one name that are written directly in a scope."""
        self._trail.append(self.key ^ key_of_name(name))
        indexes = self._declared.get((scope, self.fold(name)))
        if indexes is None:
            return []
        return [self._entities.get(index) or self._new_entity(index) for index in indexes]

    def children(self, holder: Entity, label: int) -> list[Entity]:
        """The symbols of one kind that are written directly in another."""
        self._trail.append(keys.children_key(self.key, holder.name))
        found = []
        for index in range(holder.index + 1, len(self.symbols)):
            symbol = self.symbols[index]
            if symbol.parent < holder.index:
                break
            if symbol.parent == holder.index and symbol.label == label:
                found.append(self.entity(index))
        return found

    def bound(self, kind: int, scope: int, name: str) -> Sequence[int]:
        """The expressions that a scope imports or exports under a name."""
        self._trail.append(self.key ^ key_of_name(name))
        return self._bound.get((kind, scope, self.fold(name)), ())

    def wildcards(self, kind: int, scope: int) -> Sequence[int]:
        """The expressions whose every name a scope imports or exports."""
        self._trail.append(self.key)
        return self._bound.get((kind, scope, ""), ())

    def settings(self) -> dict[str, list[str]]:
        self._trail.append(self.key)
        return {
            name: [self.expressions[value][1] for value in values]
            for (kind, _, name), values in self._bound.items()
            if kind == Bind.SETTING
        }

    def constant(self, variable: Entity) -> tuple[str | None, str]:
        """Its string and its alias. They have their own key, as few files care what they are."""
        symbol = variable.symbol
        self._trail.append(keys.constant_key(self.key, symbol))
        return symbol.string, symbol.alias

    def offered_names(self) -> set[str]:
        """Whoever looks for a name among these records that with `SymbolTable.note_offers`."""
        return offered_names(self.facts)

    @cached_property
    def calls_by_name(self) -> dict[str, list[int]]:
        """`SymbolTable.calls_of` records the key."""
        return calls_by_name(self.facts)

    @cached_property
    def spelled_names(self) -> set[str]:
        """Those in this file's own expressions, which need no key."""
        return {text for _, text, _ in self.expressions}

    def imported_modules(self) -> Iterator[str]:
        """As the imports spell them. See `includes.py` for why this needs no key."""
        for kind, expression, _, _ in self.facts.sites:
            if kind == EdgeType.IMPORTS:
                op, text, _ = self.expressions[expression]
                if op == Op.MODULE:
                    yield text

    def fold(self, name: str) -> str:
        return name.lower() if self.language.ignores_case else name

    def _new_entity(self, index: int) -> Entity:
        if index >= 0:
            entity = Entity(self, index, self.node(index), self.symbols[index])
        else:
            field = self.facts.bindings[~index]
            key = key_of_name(field.name)
            symbol = Symbol(
                Label.Variable, field.name, field.scope, "", "", 0, 0, "", "", 0, key, 0
            )
            symbol.type = field.value
            if self.expressions[field.value][0] == Op.SIGNATURE:
                _make_method(symbol, self.expressions[field.value])
            entity = Entity(self, index, 0, symbol)
        self._entities[index] = entity
        return entity

    @cached_property
    def _indexes(self) -> dict[int, int]:
        return {slot: index for index, slot in enumerate(self.slots)}

    @cached_property
    def _declared(self) -> dict[tuple[int, str], list[int]]:
        """By scope and name. A field that is no symbol has a negative index."""
        table = self._symbols_by_name()
        for index, binding in enumerate(self.facts.bindings):
            if binding.kind == Bind.FIELD:
                table.setdefault((binding.scope, self.fold(binding.name)), []).append(~index)
        return table

    def _symbols_by_name(self) -> dict[tuple[int, str], list[int]]:
        table: dict[tuple[int, str], list[int]] = {}
        folds = self.language.ignores_case
        for index, symbol in enumerate(self.symbols[1:], start=1):
            if symbol.flags & Trait.UNNAMED or symbol.owner:
                continue
            if symbol.flags & Trait.CONSTRUCTOR and symbol.label == Label.Method:
                table.setdefault((symbol.parent, CONSTRUCTORS), []).append(index)
                if self.rules.constructor is None:
                    continue  # its name is the class's, and means the class
            name = symbol.name.lower() if folds else symbol.name
            table.setdefault((symbol.parent, name), []).append(index)
        return table

    @cached_property
    def _bound(self) -> dict[tuple[int, int, str], list[int]]:
        table: dict[tuple[int, int, str], list[int]] = {}
        for binding in self.facts.bindings:
            if binding.kind != Bind.FIELD:
                key = (binding.kind, binding.scope, self.fold(binding.name))
                table.setdefault(key, []).append(binding.value)
        return table


def _make_method(symbol: Symbol, signature: Expression) -> None:
    """A method that a code generator adds. Its `alias` is the field that it is for."""
    _, symbol.alias, operands = signature
    symbol.label, symbol.type, symbol.parameters = Label.Method, operands[0], operands[1:]
    symbol.required = len(symbol.parameters)


def offered_names(facts: FileFacts) -> set[str]:
    """All that a file defines, imports or exports at its top level, in lower case."""
    names = [symbol.name for symbol in facts.symbols[1:] if not symbol.parent]
    names += [binding.name for binding in facts.bindings if not binding.scope]
    return set(map(str.lower, names))


def calls_by_name(facts: FileFacts) -> dict[str, list[int]]:
    """The calls that pass something, by the name of the function or class that is written."""
    expressions = facts.expressions
    found: dict[str, list[int]] = {}
    for call in dict.fromkeys(site[1] for site in facts.sites if site[0] == EdgeType.CALLS):
        op, _, operands = expressions[call]
        if op == Op.CALL and len(operands) > 1:
            kind, _, places = expressions[operands[0]]
            callee = places[-1] if kind == Op.FIRST else operands[0]
            found.setdefault(last_name(callee, expressions, facts.symbols), []).append(call)
    return found
