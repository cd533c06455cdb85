"""How names and calls are resolved in C, and in the languages that build on it."""

from __future__ import annotations

from codekeep.languages.c import LANGUAGE, visibility
from codekeep.languages.c.configuration import traits_in_project
from codekeep.languages.c.library import BUILTINS
from codekeep.languages.c.modules import find_module
from codekeep.link.resolver import Resolver
from codekeep.link.rules import Files, Rules
from codekeep.link.units import Entity, Unit
from codekeep.model.vocabulary import Trait
from codekeep.store.lookup import Declaration


class IncludeRules(Rules):
    """What follows from `#include`, and from one name for a symbol in the whole program."""

    includes = True
    classes_are_values = False

    def visible(
        self, resolver: Resolver, unit: Unit, namesakes: list[Declaration], name: str
    ) -> list[Declaration]:
        return visibility.visible(resolver, unit, namesakes, name)

    def build_traits(self, resolver: Resolver, definition: Entity) -> int:
        return traits_in_project(resolver, self, definition)

    def is_for_another_build(self, target: Entity, caller_traits: int) -> bool:
        """Where only `#ifdef _WIN32` defines `poll`, other platforms have their own."""
        return bool(target.flags & ~caller_traits & Trait.ALTERNATIVE)


class CRules(IncludeRules):
    closed = True
    fields_hold_namesakes = True
    builtins = BUILTINS

    def find_module(self, files: Files, importer: str, module: str) -> list[str]:
        return find_module(files, importer, module)


RULES = CRules(LANGUAGE)
