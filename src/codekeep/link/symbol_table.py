"""The project as the linker sees it: files by path and symbols by name. Lookups leave keys."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from codekeep.link import keys
from codekeep.link.keys import key_of_name, key_of_package
from codekeep.link.memo import Memo
from codekeep.link.rules import Files, Rules, RulesOf, T
from codekeep.link.units import Entity, Unit
from codekeep.store.ids import file_of, folder_id, slot_of
from codekeep.store.lookup import Declaration, Lookup
from codekeep.text.file_terms import name_terms

# Bytes of encoded facts to hold at once. Decoded and indexed, they take about 14 times as much.
BUDGET = 20 << 20
# A member that is written outside its type is filed in a package of this and the type's name.
OUTSIDE_ITS_TYPE = "::"


class SymbolTable:
    def __init__(self, lookup: Lookup, rules_of: RulesOf, budget: int = BUDGET) -> None:
        self.lookup = lookup
        self.rules_of = rules_of
        self.memo = Memo()
        self._trail = self.memo.trail
        self._budget = budget
        self._weight = 0
        self._units: dict[int, Unit] = {}
        self._entities: dict[int, Entity] = {}
        self._in_package: dict[tuple[int, str], list[Declaration]] = {}
        self._packages_with: dict[int, frozenset[int]] = {}
        self._named: dict[tuple[int, str], list[Declaration]] = {}
        self._files: dict[str, int | None] = {}
        self._folders: dict[str, bool] = {}
        self._endings: dict[str, list[str]] = {}
        self._by_folder: dict[tuple[str, ...], list[str]] = {}
        self._ruled: Callable[..., Any] = self.memo.shared(self._apply)

    def trim(self) -> None:
        """Between files: forget everything once it has outgrown the budget."""
        if self._weight > self._budget:
            self.clear()

    def clear(self) -> None:
        self.memo.clear()
        for unit in self._units.values():
            unit.release()
        self._units.clear()
        for table in (self._entities, self._in_package, self._packages_with, self._named):
            table.clear()
        self._weight = 0

    def unit(self, file: int) -> Unit:
        unit = self._units.get(file)
        if unit is None:
            path, facts, slots, size = self.lookup.load(file)
            self._weight += size
            unit = Unit(file, path, facts, slots, self.rules_of(facts.spec), self._trail)
            self._units[file] = unit
        return unit

    def unit_at(self, path: str) -> Unit | None:
        file = self.file(path)
        return self.unit(file) if file else None

    def entity(self, declaration: Declaration) -> Entity:
        entity = self._entities.get(declaration.id)
        if entity is None:
            unit = self.unit(file_of(declaration.id))
            entity = unit.entity_in_slot(slot_of(declaration.id))
            self._entities[declaration.id] = entity
        # The key of a name in a package already stands for all of each symbol.
        if not declaration.is_from_package:
            self._trail.append(entity.key)
        return entity

    def in_package(self, asker: Rules, package: str, name: str) -> list[Declaration]:
        """The symbols of one name in a package, by path and line."""
        place, key = key_of_package(asker.language.family or "", package), key_of_name(name)
        self._trail.append(place ^ key)
        found = self._in_package.get((place, name))
        if found is None:
            # These are asked about many names, and have few of them.
            is_sparse = asker.nested_packages or package.startswith(OUTSIDE_ITS_TYPE)
            if is_sparse and place not in self._packages(key):
                return []
            found = _spelled(asker, name, self.lookup.in_space(key, place))
            for declaration in found:
                declaration.is_from_package = True
            self._in_package[place, name] = found
        return found

    def added_to(self, asker: Rules, type_name: str, name: str) -> list[Declaration]:
        """The members of one name that are written outside any type of another name."""
        return self.in_package(asker, OUTSIDE_ITS_TYPE + type_name, name)

    def _packages(self, name_key: int) -> frozenset[int]:
        packages = self._packages_with.get(name_key)
        if packages is None:
            packages = self._packages_with[name_key] = self.lookup.spaces(name_key)
        return packages

    def named(self, asker: Rules, name: str) -> list[Declaration]:
        """The symbols of one name in the asker's family of languages, by path and line."""
        family = asker.language.family
        place, key = keys.family_key(family), key_of_name(name)
        self._trail.append(place ^ key)
        found = self._named.get((place, name))
        if found is None:
            rows = self.lookup.named(key)
            rows = [row for row in rows if self.rules_of(row.language).language.family == family]
            found = self._named[place, name] = _spelled(asker, name, rows)
        return found

    def calls_of(self, asker: Rules, name: str) -> Iterator[tuple[Unit, int]]:
        """The calls with arguments that spell a name, by path. The word index finds their files."""
        family = asker.language.family
        self._trail.append(keys.calls_key(family) ^ key_of_name(name))
        for file, language in self.lookup.parsed_files_with(name_terms(name)):
            if self.rules_of(language).language.family == family:
                unit = self.unit(file)
                yield from ((unit, call) for call in unit.calls_by_name.get(name, ()))

    def note_offers(self, asker: Rules, name: str) -> None:
        """Record that an answer rests on which files have a name among their `offered_names`."""
        self._trail.append(keys.offers_key(asker.language.family) ^ key_of_name(name))

    def note_includes(self, path: str) -> None:
        """Record that an answer rests on what another file includes."""
        self._trail.append(keys.file_key(path))

    # The protocol `Files`

    def file(self, path: str) -> int | None:
        self._trail.append(keys.path_key(path))
        if path not in self._files:
            self._files[path] = self.lookup.parsed_file(path)
        return self._files[path]

    def first(self, paths: Iterable[str]) -> str | None:
        return next((path for path in paths if self.file(path) is not None), None)

    def ending(self, tail: str) -> list[str]:
        self._trail.append(keys.tail_key(tail))
        found = self._endings.get(tail)
        if found is None:
            whole = "/" + tail
            found = [path for path in self._roughly_ending(tail) if f"/{path}".endswith(whole)]
            self._endings[tail] = found
        return found

    def _roughly_ending(self, tail: str) -> list[str]:
        """The files that end in the last two segments of a path."""
        *above, name = tail.split("/")
        if name not in self._endings:
            self._endings[name] = self.lookup.parsed_files_named(name)
            for path in self._endings[name]:
                self._by_folder.setdefault(tuple(path.split("/")[-2:]), []).append(path)
        return self._by_folder.get((above[-1], name), []) if above else self._endings[name]

    def cached(self, rule: Callable[[Files, str], T], text: str) -> T | None:
        answer: T | None = self._ruled(rule, text)
        return answer

    def _apply(self, rule: Callable[[Files, str], object], text: str) -> object:
        return rule(self, text)

    def is_folder(self, path: str) -> bool:
        self._trail.append(keys.path_key(path))
        if path not in self._folders:
            self._folders[path] = self.lookup.has_node(folder_id(path))
        return self._folders[path]

    def settings(self, path: str) -> Mapping[str, list[str]]:
        unit = self.unit_at(path)
        return unit.settings() if unit else {}


def _spelled(asker: Rules, name: str, rows: list[Declaration]) -> list[Declaration]:
    if asker.language.ignores_case:
        return [row for row in rows if row.name.lower() == name.lower()]
    return [row for row in rows if row.name == name]
