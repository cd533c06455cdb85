"""A symbol table for a graph that lacks most files. Each question first has them brought in."""

from collections.abc import Iterator
from typing import Protocol

from codekeep.link.rules import Rules, RulesOf
from codekeep.link.symbol_table import SymbolTable
from codekeep.link.units import Unit
from codekeep.model.language import Language
from codekeep.store.lookup import Declaration, Lookup


class Supplier(Protocol):
    """Each method stores the files that could bear on one question."""

    def take_namesakes(self, language: Language, name: str) -> None: ...

    def take_definers(self, language: Language, name: str, package: str) -> None: ...

    def take_callers(self, language: Language, name: str) -> None: ...

    def take_file(self, path: str) -> None: ...

    def take_ending(self, tail: str) -> None: ...

    def take_folder(self, path: str) -> None: ...


class DemandingTable(SymbolTable):
    """It answers as the table of the whole project would."""

    def __init__(self, lookup: Lookup, rules_of: RulesOf, supplier: Supplier) -> None:
        super().__init__(lookup, rules_of)
        self._supplier = supplier

    def in_package(self, asker: Rules, package: str, name: str) -> list[Declaration]:
        self._supplier.take_definers(asker.language, name, package)
        return super().in_package(asker, package, name)

    def _packages(self, name_key: int) -> frozenset[int]:
        """Not kept, since a question about another package may bring in more."""
        return self.lookup.spaces(name_key)

    def named(self, asker: Rules, name: str) -> list[Declaration]:
        self._supplier.take_namesakes(asker.language, name)
        return super().named(asker, name)

    def calls_of(self, asker: Rules, name: str) -> Iterator[tuple[Unit, int]]:
        self._supplier.take_callers(asker.language, name)
        return super().calls_of(asker, name)

    def file(self, path: str) -> int | None:
        self._supplier.take_file(path)
        return super().file(path)

    def _roughly_ending(self, tail: str) -> list[str]:
        """Not kept by name, since another tail may bring in more files of that name."""
        self._supplier.take_ending(tail)
        return self.lookup.parsed_files_named(tail.rpartition("/")[2])

    def is_folder(self, path: str) -> bool:
        self._supplier.take_folder(path)
        return super().is_folder(path)
