"""How names and calls are resolved in C++."""

from __future__ import annotations

from types import MappingProxyType

from codekeep.languages.c.cpp import LANGUAGE
from codekeep.languages.c.cpp.library import CONVERSIONS, LIBRARY
from codekeep.languages.c.cpp.overloading import best_overloads
from codekeep.languages.c.library import BUILTINS
from codekeep.languages.c.modules import find_module
from codekeep.languages.c.resolution import IncludeRules
from codekeep.languages.c.visibility import in_macro_namespace
from codekeep.link.arguments import Arguments, takes
from codekeep.link.resolver import Resolver
from codekeep.link.rules import Files
from codekeep.link.type_identity import may_be_same
from codekeep.link.units import Entity, Unit
from codekeep.link.values import (
    Candidates,
    Instance,
    Namespace,
    Value,
    class_of,
)
from codekeep.link.wanted import FUNCTION
from codekeep.model.language import words
from codekeep.model.vocabulary import Trait


class CppRules(IncludeRules):
    ambient = False
    nested_packages = True
    extensions = True
    builtins = BUILTINS
    protocols = MappingProxyType(
        {"?": "operator->", "[]": "operator[]", "()": "operator()", "*": "begin"}
    )
    library = LIBRARY
    conversions = CONVERSIONS
    top_types = words("any auto")
    tuple_types = words("tuple pair")
    generics_fit_exactly = True

    def find_module(self, files: Files, importer: str, module: str) -> list[str]:
        return find_module(files, importer, module)

    def undeclared(self, resolver: Resolver, unit: Unit, scope: int, name: str, want: int) -> Value:
        if name not in BUILTINS and (found := in_macro_namespace(resolver, unit, name, want)):
            return found
        return super().undeclared(resolver, unit, scope, name, want)

    def in_namespace(self, resolver: Resolver, namespace: Namespace, name: str, want: int) -> Value:
        found = super().in_namespace(resolver, namespace, name, want)
        if type(found) is Namespace and not namespace.known:
            return in_macro_namespace(resolver, namespace.unit, name, want) or found
        return found

    def found_by_arguments(
        self, resolver: Resolver, name: Namespace, arguments: Arguments
    ) -> Candidates | None:
        """`swap(a, b)` is also sought in the namespaces of the types of `a` and `b`."""
        if not name.is_bare:
            return None
        types = [*filter(None, [class_of(argument()) for argument in arguments])]
        namespaces = [cls.namespace for cls in types]
        found = resolver.packages.find(name.unit, namespaces, name.name, FUNCTION)
        return found or _friends(types, name.name)

    def best_overloads(
        self, resolver: Resolver, found: Candidates, functions: list[Entity], arguments: Arguments
    ) -> list[Entity]:
        return best_overloads(resolver, found, functions, arguments)

    def unwraps(self, outside_type: Instance) -> bool:
        """Only a smart pointer or an iterator takes an arrow, as in `handle->close()`."""
        return True

    def conversion_cost(self, rank: int) -> int:
        """A promotion, as of `char` to `int`, comes first. The other conversions are all alike."""
        return min(rank, 1)

    def converts_implicitly(self, resolver: Resolver, value: Instance, to: Instance) -> bool:
        """With `Slice(const char *)`, a string can be passed for a `Slice`."""
        constructors = resolver.members.constructors(to)
        return any(
            may_be_same(resolver.type_of(constructor, constructor.symbol.parameters[0]), value)
            for constructor in (constructors.entities if constructors else ())
            if constructor.symbol.parameters and takes(constructor, 1)
        )


def _friends(classes: list[Entity], name: str) -> Candidates | None:
    """`friend int compare(Big a, Big b) {...}` is written among the methods of `Big`."""
    members = (
        each for cls in dict.fromkeys(classes) for each in cls.unit.declared(cls.index, name)
    )
    friends = tuple(each for each in members if each.flags & Trait.STATIC)
    return Candidates(friends) if friends else None


RULES = CppRules(LANGUAGE)
