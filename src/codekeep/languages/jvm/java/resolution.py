"""How names and calls are resolved in Java."""

from __future__ import annotations

import re
from types import MappingProxyType

from codekeep.languages.jvm import library as jvm
from codekeep.languages.jvm.accessors import field_behind, property_as_accessor
from codekeep.languages.jvm.java import LANGUAGE
from codekeep.link.field_lookup import Access
from codekeep.link.resolver import Resolver
from codekeep.link.rules import Rules
from codekeep.link.units import Entity
from codekeep.link.values import Candidates, Instance, Namespace, Type, Value, class_of
from codekeep.link.wanted import FUNCTION, TYPE

# The type of a generated class that has the fields of the class in its type argument.
_METAMODEL = "<metamodel>"
_METAMODEL_NAME = re.compile(r"Q([A-Z][a-z]\w*)|([A-Z]\w*)_")


class JavaRules(Rules):
    closed = True
    separate_methods = True
    hides_overloads = False
    protocols = MappingProxyType({"*": "next iterator"})
    library = MappingProxyType({**jvm.LIBRARY, _METAMODEL: {".": "A"}})
    conversions = jvm.CONVERSIONS
    next_method = "next"

    def accessed(self, resolver: Resolver, method: Entity, called_as: str) -> Access | None:
        return field_behind(method)

    def counterpart(
        self, resolver: Resolver, receiver: Instance, name: str, want: int
    ) -> Candidates | None:
        is_asked = want == FUNCTION and class_of(receiver)
        return property_as_accessor(resolver, receiver, name) if is_asked else None

    def in_namespace(self, resolver: Resolver, namespace: Namespace, name: str, want: int) -> Value:
        """QueryDSL's `QBook.title` and JPA's `Book_.title` are generated from `Book.title`."""
        found = super().in_namespace(resolver, namespace, name, want)
        if type(found) is Namespace and (generated := _METAMODEL_NAME.fullmatch(name)):
            model = generated[1] or generated[2]
            if cls := resolver.packages.find(namespace.unit, namespace.paths, model, TYPE):
                return Type(Instance(_METAMODEL, (resolver.instance(cls, ()),)))
        return found


RULES = JavaRules(LANGUAGE)
