"""How names and calls are resolved in C#."""

from __future__ import annotations

from types import MappingProxyType

from codekeep.languages.dotnet import GLOBAL_USING, LANGUAGE
from codekeep.languages.dotnet import library as dotnet
from codekeep.link.resolver import Resolver
from codekeep.link.rules import Rules
from codekeep.link.units import Unit
from codekeep.link.values import (
    Candidates,
    Instance,
    ObjectLiteral,
    Value,
    class_of,
    item,
    outside_type,
)
from codekeep.link.wanted import TYPE, VALUE
from codekeep.model.facts import Bind
from codekeep.model.language import words
from codekeep.model.vocabulary import TYPE_LABELS, Trait

_PAGES = (".razor", ".cshtml")


class CSharpRules(Rules):
    closed = True
    nested_packages = True
    extension_functions = True
    overloaded_types = True
    hides_overloads = False
    protocols = MappingProxyType({"*": "GetEnumerator", "[]": "Item"})
    library = dotnet.LIBRARY
    inherited_fields = words("Model Html CreateMap RuleFor RuleForEach Set") | {*dotnet.INHERITED}
    conversions = dotnet.CONVERSIONS
    top_types = words("dynamic object")
    tuple_types = words("tuple Tuple")
    capital_means_class = False
    counts_type_arguments = True
    prefers_fewest_defaults = True

    def imported_everywhere(self, resolver: Resolver, unit: Unit, name: str, want: int) -> Value:
        """`global using Shop;` holds in and below its file's folder."""
        exports = resolver.exports
        for row in resolver.table.in_package(self, "", GLOBAL_USING):
            # Such a file may be kept in a project's `Properties` folder.
            folder = row.path[: row.path.rfind("/") + 1].removesuffix("Properties/")
            if not unit.path.startswith(folder):
                continue
            holder = resolver.table.entity(row)
            found = exports.bound(holder.unit, Bind.IMPORT, holder.index, name, want)
            if found is None:
                found = exports.through_wildcards(
                    holder.unit, Bind.WILDCARD, holder.index, name, want
                )
            if found is not None:
                return found
        return self._for_page(resolver, unit, name, want) if unit.path.endswith(_PAGES) else None

    def _for_page(self, resolver: Resolver, unit: Unit, name: str, want: int) -> Value:
        """A page's namespace is only guessed from its path, as the project file is not read.

        So a name may yet be declared in the code behind it, or be the one type that is called so.
        """
        behind = resolver.table.unit_at(unit.path + ".cs")
        rows = resolver.table.named(self, name)
        types = [row for row in rows if row.label in TYPE_LABELS]
        if behind is not None:
            types = [row for row in types if row.path == behind.path] or types
            stem = unit.path.rpartition("/")[2].partition(".")[0]
            for row in resolver.table.named(self, stem):
                if row.path == behind.path and row.label in TYPE_LABELS:
                    if found := resolver.members.of_class(resolver.table.entity(row), name, want):
                        return found
        is_one = len(types) == 1 and not types[0].flags & Trait.PRIVATE
        return Candidates((resolver.table.entity(types[0]),)) if is_one else None

    def converts_implicitly(self, resolver: Resolver, value: Instance, to: Instance) -> bool:
        """By `public static implicit operator Bytes(string text)`, in either class."""
        sources = [view.type for view in resolver.members.lineage(value)]
        for cls in filter(None, map(class_of, (to, value))):
            for operator in resolver.members.inherited(cls, "operator", VALUE, 0) or ():
                symbol = operator.symbol
                made = resolver.type_of(operator, symbol.type)
                taken = resolver.type_of(operator, symbol.parameters[0] if symbol.parameters else 0)
                if class_of(made) is to.type and type(taken) is Instance and taken.type in sources:
                    return True
        return False

    def undeclared(self, resolver: Resolver, unit: Unit, scope: int, name: str, want: int) -> Value:
        """A `.csproj` file, which is not read, may import the namespace of a project's type."""
        namespace = resolver.names.as_namespace(unit, scope, name, want)
        if name[:1].isupper() and name not in dotnet.GENERIC_TYPES:
            if any(row.label in TYPE_LABELS for row in resolver.table.named(self, name)):
                # In `Parser.Parser.Read()`, the first is the namespace of the class.
                is_namespace = resolver.packages.find(unit, namespace.paths, name, TYPE)
                return namespace if is_namespace else None
        return namespace

    def unpacked(self, resolver: Resolver, unit: Unit, value: Value, position: int) -> Value:
        """`var (book, count) = line;` takes apart a record, or a tuple whose items have names."""
        if outside_type(value) == "KeyValuePair" and type(value) is Instance:
            return item(value.arguments, position)
        if type(value) is not ObjectLiteral:
            return resolver.fields.at_position(value, position)
        names = value.names.split()
        return resolver.access.member(value, names[position], VALUE) if names[position:] else None


RULES = CSharpRules(LANGUAGE)
