"""What C++ adds to the choice of an overload by its arguments."""

from functools import partial

from codekeep.link.arguments import Arguments
from codekeep.link.resolver import Resolver
from codekeep.link.type_identity import may_be_same
from codekeep.link.units import Entity
from codekeep.link.values import (
    OUTSIDE,
    Candidates,
    Generic,
    Instance,
    Namespace,
    Value,
    class_of,
    is_read_only,
)
from codekeep.model.vocabulary import Label, Trait

_INT = Instance("int")


def best_overloads(
    resolver: Resolver, found: Candidates, functions: list[Entity], arguments: Arguments
) -> list[Entity]:
    values = [argument() for argument in arguments]
    if found.type_arguments:  # `find<char>(text)` means a template
        functions = [each for each in functions if each.symbol.generics] or functions
    functions = [each for each in functions if _is_viable(resolver, each, values)] or functions
    passed = [partial(_as_passed, resolver, functions, *each) for each in enumerate(values)]
    best = resolver.overloads.fit.best(functions, passed, found.receiver)
    return _of_closest_constness(resolver, best, values) if len(best) > 1 else best


def _declared(resolver: Resolver, function: Entity) -> list[Value]:
    return [resolver.type_of(function, parameter) for parameter in function.symbol.parameters]


def _is_enum(value: Value) -> bool:
    cls = class_of(value)
    return cls is not None and cls.label == Label.Enum


def _is_viable(resolver: Resolver, function: Entity, values: list[Value]) -> bool:
    """`template <class T> void check(T, T)` takes no `int` with a `long`, and an enum no `int`."""
    if function.flags & Trait.VARIADIC:
        return True
    deduced: dict[str, Value] = {}
    for declared, value in zip(_declared(resolver, function), values, strict=False):
        if _is_enum(declared) and value == _INT:
            return False
        if type(declared) is Generic and declared.name in function.symbol.generics:
            if not may_be_same(deduced.setdefault(declared.name, value), value):
                return False
    return True


def _as_passed(resolver: Resolver, functions: list[Entity], place: int, value: Value) -> Value:
    """`std::cout` is of no type of the project, and an enum is an `int` where none takes it."""
    if type(value) is Namespace and value.known:
        return OUTSIDE
    if not _is_enum(value):
        return value
    taken = (each for function in functions for each in _declared(resolver, function)[place:][:1])
    return value if any(may_be_same(each, value) for each in taken) else _INT


def _of_closest_constness(
    resolver: Resolver, functions: list[Entity], values: list[Value]
) -> list[Entity]:
    """Of `skip(char *)` and `skip(const char *)`, the one that keeps its argument as it is."""
    # Only a temporary goes to `add(Item &&)`, and a value does not say whether it is one.
    moves = any("&&" in formal.type for each in functions for formal in each.symbol.formals)
    known = [type(value) is Instance and (is_read_only(value) or not moves) for value in values]
    changes = [
        sum(
            is_known and is_read_only(declared) != is_read_only(value)
            for declared, value, is_known in zip(
                _declared(resolver, each), values, known, strict=False
            )
        )
        for each in functions
    ]
    fewest = min(changes)
    return [each for each, count in zip(functions, changes, strict=True) if count == fewest]
