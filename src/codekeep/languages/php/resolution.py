"""How names and calls are resolved in PHP."""

from __future__ import annotations

from types import MappingProxyType
from typing import TYPE_CHECKING

from codekeep.languages.import_paths import SearchPathRules, by_path
from codekeep.languages.php import LANGUAGE
from codekeep.languages.php.laravel.made_members import made_member, relation_named, with_its_method
from codekeep.languages.php.library import ENUM, LIBRARY
from codekeep.link.rules import Files
from codekeep.link.values import (
    OUTSIDE,
    Candidates,
    Instance,
    LibraryMember,
    Namespace,
    Super,
    Type,
    Value,
    class_of,
)
from codekeep.link.wanted import VALUE
from codekeep.model.language import words
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from codekeep.link.arguments import Arguments
    from codekeep.link.resolver import Resolver
    from codekeep.link.units import Unit

# Of the other outside names in the global namespace, nothing is kept.
_KNOWN_GLOBALS = words("app App Mockery")


class PhpRules(SearchPathRules):
    closed = True
    separate_methods = True
    passes_arguments = True
    dynamic = True
    constructor = "__construct"
    builtins = words(
        """array_filter array_key_exists array_keys array_map array_merge array_pop array_shift
            array_slice array_values assert call_user_func class_exists compact count current
            defined empty end explode function_exists get_class implode in_array is_array is_bool
            is_callable is_int is_null is_numeric is_object is_string isset json_decode json_encode
            max method_exists min preg_match preg_replace reset sprintf str_contains str_replace
            str_starts_with strlen strpos strtolower substr trim"""
    )
    protocols = MappingProxyType({"*": "current getIterator", "[]": "offsetGet", "()": "__invoke"})
    library = LIBRARY
    top_types = words("mixed object")

    def find_module(self, files: Files, importer: str, module: str) -> list[str]:
        return by_path(files, importer, module)

    def supplied(
        self, resolver: Resolver, unit: Unit, holder: Value, name: str, found: Value
    ) -> Value:
        if type(found) is Candidates:
            return found if found.entities[0].id else with_its_method(resolver, found, name)
        if type(holder) is Namespace and found is OUTSIDE and name in _KNOWN_GLOBALS:
            return resolver.packages.member(holder, name, VALUE)
        holder = holder.of if isinstance(holder, Type | Super) else holder
        if type(holder) is not Instance or name.startswith("$"):
            return found
        if holder.type == "string":
            return None  # a string has no methods, so it names something: `$app->get('db')->run()`
        return _of_enum(holder, name) or made_member(resolver, unit, holder, name) or found

    def other_key(self, resolver: Resolver, unit: Unit, literal: Value, name: str) -> Value:
        """`new Cart(total: 0)` sets the property that a parameter of its constructor declares."""
        if type(literal) is not Instance:
            return None
        if not name.endswith(":"):
            # `Post::shouldReceive('ship')`
            return relation_named(resolver, literal, name) or made_member(
                resolver, unit, literal, name
            )
        found = resolver.members.declared(literal, "$" + name[:-1], VALUE)
        return found if found and found.entities[0].flags & Trait.PARAMETER else None

    def outside_result(
        self, resolver: Resolver, unit: Unit, callee: Value, arguments: Arguments
    ) -> Value:
        """`app(Courier::class)` is a `Courier`, and `app()` is the container."""
        if type(callee) is not Namespace or callee.name != "app":
            return super().outside_result(resolver, unit, callee, arguments)
        asked = arguments[0]() if arguments else Type(Instance("Application"))
        return asked.of if type(asked) is Type else None


def _of_enum(holder: Instance, name: str) -> LibraryMember | None:
    """`Size::from('s')`"""
    cls = class_of(holder)
    signature = ENUM.get(name) if cls and cls.label == Label.Enum else None
    return LibraryMember(signature, holder) if signature else None


RULES = PhpRules(LANGUAGE)
