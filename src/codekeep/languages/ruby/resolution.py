"""How names and calls are resolved in Ruby."""

from __future__ import annotations

from types import MappingProxyType
from typing import TYPE_CHECKING

from codekeep.languages.import_paths import SearchPathRules
from codekeep.languages.ruby import LANGUAGE
from codekeep.languages.ruby.constant_lookup import instance_named
from codekeep.languages.ruby.library import ANCESTORS, LIBRARY
from codekeep.languages.ruby.likely_methods import likely_method
from codekeep.languages.ruby.modules import find_module
from codekeep.languages.ruby.rails.made_members import made_member
from codekeep.languages.ruby.rails.views import seen_by_view
from codekeep.link.field_lookup import Access
from codekeep.link.rules import Files
from codekeep.link.values import Candidates, Instance, Value, class_of, outside_type
from codekeep.link.wanted import ON_INSTANCE, TYPE
from codekeep.model.facts import Op
from codekeep.model.language import words
from codekeep.model.vocabulary import Trait

if TYPE_CHECKING:
    from codekeep.link.evaluation import Evaluation
    from codekeep.link.resolver import Resolver
    from codekeep.link.units import Entity, Unit

# The types of literals, which a project may open again.
_CORE = words("Array Hash Integer Proc Regexp String Symbol")


class RubyRules(SearchPathRules):
    closed = True
    separate_methods = True
    passes_arguments = True
    infers_parameters = True
    class_sides = True
    dynamic = True
    constructor = "initialize"
    builtins = words(
        """alias_method attr_accessor attr_reader attr_writer block_given? define_method extend
            format include lambda loop module_function p prepend print private proc protected
            public puts raise require require_relative sleep warn after allow before context
            describe eq expect is_expected it let receive subject"""
    )
    protocols = MappingProxyType({"[]": "[]"})
    library = LIBRARY

    def find_module(self, files: Files, importer: str, module: str) -> list[str]:
        return find_module(files, importer, module)

    def undeclared(self, resolver: Resolver, unit: Unit, scope: int, name: str, want: int) -> Value:
        found = None if want == TYPE or name[:1].isupper() else seen_by_view(resolver, unit, name)
        if found or name.startswith("@"):
            return found
        return super().undeclared(resolver, unit, scope, name, want)

    def injected(self, resolver: Resolver, unit: Unit, scope: int, name: str) -> Value:
        return resolver.passed.to(unit.entity(scope), name)

    def lookup_order(self, resolver: Resolver, ancestors: list[Instance]) -> list[Instance]:
        """A project's `module Minitest::Assertions` adds to each `Minitest::Test`."""
        cls = class_of(ancestors[0])
        above = [path for each in ancestors for path in _outside_ancestors(each)]
        reopened = [instance_named(resolver, cls.unit, path) for path in above if cls]
        for each in filter(None, reopened):
            ancestors = ancestors + resolver.members.lineage(each)
        return super().lookup_order(resolver, ancestors)

    def supplied(
        self, resolver: Resolver, unit: Unit, holder: Value, name: str, found: Value
    ) -> Value:
        if holder is None or type(found) is Candidates:
            return found
        made = made_member(resolver, unit, holder, name)
        return made or _added_to_core(resolver, unit, holder, name) or found

    def likely_target(self, evaluation: Evaluation, callee: int) -> Entity | None:
        return likely_method(evaluation, callee)

    def accessed(self, resolver: Resolver, method: Entity, called_as: str) -> Access | None:
        """With `attr_accessor :total`, `cart.total = 0` writes `@total`.

        An association has no variable, and is the member itself.
        """
        if not method.flags & Trait.ACCESSOR:
            return None
        is_write = called_as.endswith("=")
        if method.unit.expressions[method.symbol.type][0] != Op.MEMBER:
            return Access(method, is_write)
        field = resolver.resolved(method.unit, method.symbol.type)
        if type(field) is not Candidates:
            return None
        return Access(resolver.fields.original(field.entities[0]), is_write)


def _outside_ancestors(view: Instance) -> list[str]:
    return ANCESTORS.get(outside_type(view) or "", "").split()


def _added_to_core(resolver: Resolver, unit: Unit, holder: Value, name: str) -> Value:
    """`class String; def shout; end; end`"""
    if (core := outside_type(holder)) is None or core not in _CORE:
        return None
    reopened = instance_named(resolver, unit, core)
    return reopened and resolver.members.declared(reopened, name, ON_INSTANCE)


RULES = RubyRules(LANGUAGE)
