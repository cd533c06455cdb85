"""Judges a definition's `#if` again, now with the macros of the headers that its file includes."""

from functools import partial

from codekeep.languages.c.conditions import (
    ConditionValue,
    Grounds,
    MacroSetting,
    evaluate,
    exactly,
    traits_under,
)
from codekeep.languages.c.default_build import (
    CPP_STANDARD,
    FALLBACK,
    OWN,
    guessed_setting,
    guessed_value,
)
from codekeep.link.packages import CANDIDATES
from codekeep.link.resolver import Resolver
from codekeep.link.rules import Rules
from codekeep.link.units import Entity, Unit
from codekeep.link.variants import UNBUILT
from codekeep.model.vocabulary import Label, Trait
from codekeep.store.ids import file_of


def traits_in_project(resolver: Resolver, asker: Rules, definition: Entity) -> int:
    unit = definition.unit
    terms = unit.expressions[definition.symbol.condition][1].split("\n")
    setting_of = partial(_setting, resolver, asker, unit)
    values = [evaluate(term, setting_of) for term in terms if term != FALLBACK]
    traits = traits_under(values) | unit.traits & UNBUILT
    # A fallback is built, but gives way to any other definition that is.
    return traits + Trait.DOUBT if FALLBACK in terms else traits


def _setting(
    resolver: Resolver, asker: Rules, unit: Unit, written: str, arguments: str | None
) -> MacroSetting:
    """With `#if __x86_64__ / #define WIDE 1` in an included header, `#if WIDE` is true."""
    name = written.lstrip(OWN)
    if name == "__cplusplus" and asker.language.overloads:
        return MacroSetting(True, exactly(CPP_STANDARD))
    # A project defines `__has_feature` only for compilers that do not.
    macros = [] if name.startswith("__") else _included_macros(resolver, unit, name)
    traits = {macro: resolver.variants.build_traits(asker, macro) for macro in macros}
    if built := [macro for macro in macros if not traits[macro] & UNBUILT]:
        return MacroSetting(True, _value(min(built, key=traits.__getitem__)))
    if any(not each & Trait.ALTERNATIVE for each in traits.values()):
        written = OWN + name
    return guessed_setting(written, arguments)


def _included_macros(resolver: Resolver, unit: Unit, name: str) -> list[Entity]:
    table, sees = resolver.table, resolver.includes.sees
    table.note_includes(unit.path)
    rows = [row for row in table.in_package(unit.rules, "", name) if row.label == Label.Macro]
    included = [row for row in rows if row.path != unit.path and sees(unit.file, file_of(row.id))]
    return [table.entity(row) for row in included[:CANDIDATES]]


def _value(macro: Entity) -> ConditionValue:
    """Its own file's macros are expanded in its body, and any others are guessed."""
    text = macro.unit.expressions[macro.symbol.type][1]
    return guessed_value(text) if text else ConditionValue(True, Grounds.GUESS)
