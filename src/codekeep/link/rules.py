"""What a language tells the linker: data, and hooks whose defaults suit most languages.

A language subclasses `Rules` in its folder's `resolution.py`, and overrides what differs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Protocol, TypeVar

from codekeep.link.library_tables import Library, spelled_out
from codekeep.link.values import TUPLE, Instance
from codekeep.model.language import Language

if TYPE_CHECKING:
    from codekeep.link.arguments import Arguments
    from codekeep.link.evaluation import Evaluation
    from codekeep.link.field_lookup import Access
    from codekeep.link.hierarchy import Relation
    from codekeep.link.resolver import Resolver
    from codekeep.link.units import Entity, Unit
    from codekeep.link.values import Candidates, Namespace, Value
    from codekeep.store.lookup import Declaration

T = TypeVar("T")


class Files(Protocol):
    """The project's files, as an import rule sees them."""

    def first(self, paths: Iterable[str]) -> str | None:
        """The first of these paths that is a parsed file."""

    def ending(self, tail: str) -> list[str]:
        """The parsed files whose path ends in these whole segments, sorted."""

    def cached(self, rule: Callable[[Files, str], T], text: str) -> T | None:
        """`rule(files, text)`, worked out once for all importers."""

    def is_folder(self, path: str) -> bool: ...

    def settings(self, path: str) -> Mapping[str, list[str]]:
        """The values in a manifest, by key. The parts of a nested key are joined by spaces."""


class NameRules:
    """What a name means."""

    # Scopes and imports account for every name, so one that they lack is never guessed.
    closed = False
    # A top-level name can be used from any file, with no import.
    ambient = True
    # What a module imports is not among what it exports.
    private_imports = False
    # A package sees the names of the packages around it.
    nested_packages = False
    # Imports paste text, so a file sees whatever its imports see.
    includes = False
    # A class's name is a value too. Where it is not, `stat(path)` never means `struct stat`.
    classes_are_values = True
    # A name that stands for a module is never given another value.
    modules_are_constant = False
    # The export that an import gets if it names none.
    default_export: str | None = None
    builtins: frozenset[str] = frozenset()

    def find_module(self, files: Files, importer: str, module: str) -> list[str]:
        """The files that an import names, or a package as `[name + "/"]`."""
        return []

    def is_outside_module(self, files: Files, importer: str, module: str) -> bool:
        """Whether an import that finds no file is a library's. A relative one is only broken."""
        return not module.startswith(".")

    def submodule(self, resolver: Resolver, module: Unit, name: str) -> Value:
        """A module that can be named as a member of another, though that does not import it."""
        return None

    def has_submodules(self, module: Unit) -> bool:
        return False

    def imported_everywhere(self, resolver: Resolver, unit: Unit, name: str, want: int) -> Value:
        """What a name means by an import that is written in another file."""
        return None

    def undeclared(self, resolver: Resolver, unit: Unit, scope: int, name: str, want: int) -> Value:
        """What a name means that no scope declares."""
        return resolver.names.as_namespace(unit, scope, name, want)

    def in_namespace(self, resolver: Resolver, namespace: Namespace, name: str, want: int) -> Value:
        """What `namespace.name` means."""
        return resolver.packages.member(namespace, name, want)

    def visible(
        self, resolver: Resolver, unit: Unit, namesakes: list[Declaration], name: str
    ) -> list[Declaration]:
        """Those of a package's definitions of one name that a file can mean, best first."""
        return resolver.packages.accessible(unit, namesakes)

    def injected(self, resolver: Resolver, unit: Unit, scope: int, name: str) -> Value:
        """What a parameter with no type is passed: by a framework, or by its callers."""
        return None


class TypeRules:
    """Which members a value has."""

    # An object may have members that its class does not declare.
    dynamic = False
    # Any object with the right members may stand for an interface, and no edge says that it does.
    duck_typed = False
    # Code that uses what only a `Song` has was checked to know that its `Episode | Song` is one.
    narrows_unions = False
    # A field that is called may hold any function of its name, as `ops->open` may hold `open`.
    fields_hold_namesakes = False
    # A method and a field may have one name.
    separate_methods = False
    # A class and its instances have separate methods. A CLASS_BOUND one belongs to both.
    class_sides = False
    # A type's members may be written outside it.
    extensions = False
    # A function with the trait EXTENSION is called as a member of its owner or first parameter.
    extension_functions = False
    # `load(1)` may call what a field holds, though methods and fields are apart.
    calls_fields = False
    # The members in `library` that code names with no receiver, where its class inherits them.
    inherited_fields: frozenset[str] = frozenset()
    # Types of one name differ by how many type arguments they take.
    overloaded_types = False
    constructor: str | None = None  # None: as the class
    # Outside types that say nothing of what a value is.
    top_types: frozenset[str] = frozenset()
    tuple_types: frozenset[str] = frozenset({TUPLE})
    # The members that give an object each behaviour of `library_tables.py`, in the order tried.
    protocols: Mapping[str, str] = MappingProxyType({})
    # The member of a loop's protocol that gives an element. The others give an iterator.
    next_method = ""
    library: Library = MappingProxyType({})

    @cached_property
    def library_types(self) -> dict[str, dict[str, str]]:
        return spelled_out(self.library)

    def lookup_order(self, resolver: Resolver, ancestors: list[Instance]) -> list[Instance]:
        """Sorts a type and its ancestors, which come depth first and with repeats."""
        return resolver.members.shared_bases_last(ancestors)

    def implementation_blocks(
        self, resolver: Resolver, asker: Unit, cls: Entity | str
    ) -> Sequence[Entity]:
        """Blocks outside a type that give it further bases."""
        return ()

    def assigned_member(
        self, resolver: Resolver, unit: Unit, variable: Entity, name: str
    ) -> Candidates | None:
        """A member that is put on one object, whatever its type."""
        return None

    def supplied(
        self, resolver: Resolver, unit: Unit, holder: Value, name: str, found: Value
    ) -> Value:
        """Where members are `dynamic`, the last word on one: a framework may make it up."""
        return found

    def counterpart(
        self, resolver: Resolver, receiver: Instance, name: str, want: int
    ) -> Candidates | None:
        """A member that a class in a related language declares under another name.

        It is asked for if none has the name, or only a private one.
        """
        return None

    def extension_by_name(
        self, resolver: Resolver, unit: Unit, namesakes: list[Entity]
    ) -> tuple[Entity, ...]:
        """The extension functions that a call surely means, though its receiver is unknown."""
        return ()

    def other_key(self, resolver: Resolver, unit: Unit, literal: Value, name: str) -> Value:
        """What a key of a literal means that is no member of its type."""
        return None

    def named_with(self, resolver: Resolver, field: Entity) -> Entity | None:
        """Another symbol that is referred to wherever a field is."""
        return None

    def unpacked(self, resolver: Resolver, unit: Unit, value: Value, position: int) -> Value:
        """One of the names in `a, b = value`, if the value is no tuple."""
        return resolver.behaviours.element(unit, value)

    def unwraps(self, outside_type: Instance) -> bool:
        """Whether unwrapping a type that no table describes gives its first type argument."""
        return False

    def overridable_bases(self, resolver: Resolver, method: Entity, cls: Entity) -> list[Instance]:
        """The types in which to look for what a method of `cls` overrides."""
        return resolver.members.bases(cls) or []

    def implementations(self, resolver: Resolver, interface: Entity) -> Iterable[Relation]:
        """The edges from types that implement an interface without saying so."""
        return ()


class CallRules:
    """What a call reaches, and what it returns."""

    # A call's site holds its arguments, although the language has no overloads.
    passes_arguments = False
    # A parameter may hold what its callers pass: see `passed.py`.
    infers_parameters = False
    # A member hides every inherited one of its name, overloads too.
    hides_overloads = True
    # `f<A, B>()` can only mean an overload with two type parameters.
    counts_type_arguments = False
    # Of overloads that take the arguments alike, the one that needs the fewest defaults wins.
    prefers_fewest_defaults = False
    # A type variable takes any argument as it is, so it beats every conversion.
    generics_fit_exactly = False
    # Calling a library's `Path(...)` makes a `Path`. Not so where functions have capitals too.
    capital_means_class = True
    # Outside modules whose functions never return a value of the project.
    sealed: frozenset[str] = frozenset()
    # The types that a standard type converts to, closest first.
    conversions: Mapping[str, str] = MappingProxyType({})

    def found_by_arguments(
        self, resolver: Resolver, name: Namespace, arguments: Arguments
    ) -> Candidates | None:
        """The functions that an undeclared name means because of its arguments."""
        return None

    def applicable(
        self,
        resolver: Resolver,
        unit: Unit,
        nearest: Candidates,
        meanings: Iterable[Value],
        arguments: Arguments,
    ) -> Value:
        """What a call means of all that its name does, from the nearest place outward."""
        return nearest

    def likely_target(self, evaluation: Evaluation, callee: int) -> Entity | None:
        """What the language's customs say that a call means, where scopes and types do not."""
        return None

    def conversion_cost(self, rank: int) -> int:
        """`rank` is the target's place in a list of `conversions`."""
        return rank

    def converts_implicitly(self, resolver: Resolver, value: Instance, to: Instance) -> bool:
        """Whether a value can be passed for an unrelated type of the project."""
        return False

    def best_overloads(
        self, resolver: Resolver, found: Candidates, functions: list[Entity], arguments: Arguments
    ) -> list[Entity]:
        """Of several that take this many arguments, those that they fit best."""
        return resolver.overloads.fit.best(functions, arguments, found.receiver)

    def build_traits(self, resolver: Resolver, definition: Entity) -> int:
        """What a symbol's `condition` comes to, once other files' definitions are known."""
        return 0

    def is_for_another_build(self, target: Entity, caller_traits: int) -> bool:
        """Whether the caller's own build would take this name from a library instead."""
        return False

    def accessed(self, resolver: Resolver, method: Entity, called_as: str) -> Access | None:
        """The field that a generated accessor stands for."""
        return None

    def undeclared_result(self, function: Entity) -> Value:
        """What a function returns that neither says so nor returns anything."""
        return None

    def outside_result(
        self, resolver: Resolver, unit: Unit, callee: Value, arguments: Arguments
    ) -> Value:
        """What a function returns that is not the project's, and is in no table."""
        return resolver.calls.outside_result(unit, callee, arguments)

    def may_call_back(self, resolver: Resolver, unit: Unit, receiver: Value, name: str) -> bool:
        """Whether calling an outside member may run a method of the project."""
        return resolver.dispatch.is_implemented(unit, receiver, name)


class Rules(NameRules, TypeRules, CallRules):
    def __init__(self, language: Language) -> None:
        self.language = language


RulesOf = Callable[[str], Rules]
