"""Scores how well a call's arguments fit each overload, as far as their types are known."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_lowercase
from typing import TYPE_CHECKING

from codekeep.link.arguments import Arguments, places_of
from codekeep.link.generics import substitute, upper_bound
from codekeep.link.type_identity import may_be_same, same_type
from codekeep.link.units import Entity
from codekeep.link.values import (
    ARRAY,
    FUNCTION_TYPE,
    NULL,
    OUTSIDE,
    POINTER,
    ROOT_CLASS,
    Candidates,
    Generic,
    Instance,
    Value,
    class_of,
    item,
)
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver
    from codekeep.link.rules import Rules

# How well one argument fits. A conversion costs a point for each step, down to _FAR.
_EXACT, _CONVERTED, _FAR, _ANY, _UNKNOWN, _UNLIKELY, _MISFIT = 40, 36, 17, 16, 12, 0, -100
# Below this an argument fits none of the overloads, and the least bad is no better than another.
_NOTHING_FITS = _MISFIT // 2
# What it costs to be one of the values that a rest parameter gathers.
_GATHERED = 8


class ArgumentFit:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.members = resolver.members

    def best(
        self, functions: list[Entity], arguments: Arguments, receiver: Instance | None = None
    ) -> list[Entity]:
        values = [argument() for argument in arguments]
        scores = [
            self._score(each, values, places_of(each, arguments), receiver) for each in functions
        ]
        best = max(scores)
        if best <= _NOTHING_FITS:
            return functions
        kept = [each for each, score in zip(functions, scores, strict=True) if score == best]
        if len(kept) > 1 and kept[0].unit.rules.prefers_fewest_defaults:
            return self._with_fewest_defaults(kept, arguments)
        return kept

    def may_suit(self, function: Entity, arguments: Arguments) -> bool:
        """False if an argument is known to be of a type that the function does not take."""
        values = [argument() for argument in arguments]
        return self._score(function, values, places_of(function, arguments)) > _NOTHING_FITS

    def _with_fewest_defaults(self, functions: list[Entity], arguments: Arguments) -> list[Entity]:
        """`Log(text)` means `Log(string text)` before `Log(string text, int level = 0)`."""
        shortest = min(functions, key=lambda function: len(function.symbol.parameters))
        taken = self._taken(shortest, arguments)
        return [
            function
            for function in functions
            if len(function.symbol.parameters) == len(shortest.symbol.parameters)
            or not all(map(may_be_same, self._taken(function, arguments), taken))
        ]

    def _taken(self, function: Entity, arguments: Arguments) -> list[Value]:
        parameters = function.symbol.parameters
        places = [at for at in places_of(function, arguments) or () if at < len(parameters)]
        return [self.resolver.type_of(function, parameters[place]) for place in places]

    def _score(
        self,
        function: Entity,
        values: list[Value],
        places: Sequence[int] | None,
        receiver: Instance | None = None,
    ) -> int:
        if places is None:
            return _MISFIT * (len(values) + 1)
        rules, parameters = function.unit.rules, function.symbol.parameters
        own = function.symbol.generics
        is_variadic, last = function.flags & Trait.VARIADIC, len(parameters) - 1
        # With an argument of unknown type, a rest parameter is as likely as any other.
        score = -1 if is_variadic and None not in values[last:] else 0
        for place, value in zip(places, values if parameters else (), strict=False):
            declared = self.resolver.type_of(function, parameters[min(place, last)])
            if receiver and type(declared) is Generic and declared.name not in own:
                # On a `ListOf<string>`, `Add(T item)` takes a string.
                declared = substitute(declared, self.members.type_arguments(function, receiver))
            fit = self._fit(rules, declared, value)
            if is_variadic and place >= last:
                # `join(String... parts)` takes strings, or one array of them.
                fit = max(fit - _GATHERED, self._fit(rules, Instance(ARRAY, (declared,)), value))
            score += fit
        return score

    def _fit(self, rules: Rules, declared: Value, value: Value) -> int:
        if type(declared) is Generic:
            return self._fit_type_variable(rules, declared, value)
        if value is OUTSIDE and class_of(declared):
            return _UNLIKELY
        value = _as_argument(value)
        if type(value) is not Instance:
            return _UNKNOWN
        if type(declared) is not Instance or ROOT_CLASS == declared.type != value.type:
            return _ANY
        related = self._fit_related(rules, declared, value)
        return self._fit_unrelated(rules, declared, value) if related is None else related

    def _fit_type_variable(self, rules: Rules, declared: Generic, value: Value) -> int:
        if type(value) is Generic:
            return _EXACT
        if declared.bounds:
            return self._fit(rules, declared.bounds[0], value) - 1
        if rules.generics_fit_exactly and value is not None:
            return _EXACT - 1
        return self._fit(rules, None, value)

    def _fit_related(self, rules: Rules, declared: Instance, value: Instance) -> int | None:
        """By the nearest ancestor of the value that is the declared type, or converts to it."""
        for steps, view in enumerate(self.members.lineage(value)):
            if _holds_numbers_for_objects(declared, view):
                continue
            if same_type(view.type, declared.type):
                return self._fit_same(rules, declared, view, steps) - self._strays(declared, view)
            targets = rules.conversions.get(view.type, "").split() if type(view.type) is str else []
            if declared.type in targets:
                cost = rules.conversion_cost(targets.index(str(declared.type)))
                return max(_FAR, _CONVERTED - steps - cost) - self._strays(declared, view)
        return None

    def _strays(self, declared: Instance, view: Instance) -> bool:
        """A `List<Book>` suits `Remove(List<Book>)` better than `Remove(List<Shelf>)`."""
        wanted, held = class_of(item(declared.arguments, 0)), item(view.arguments, 0)
        if wanted is None or type(held) is not Instance or view.type == FUNCTION_TYPE:
            return False
        return not any(same_type(each.type, wanted) for each in self.members.lineage(held))

    def _fit_same(self, rules: Rules, declared: Instance, view: Instance, steps: int) -> int:
        if view.type in (ARRAY, POINTER) and view.arguments and declared.arguments:
            # `int[]` and `char[]` are told apart by what is in them.
            inner = self._fit(rules, declared.arguments[0], view.arguments[0])
            return inner if inner <= _UNLIKELY else max(inner, _FAR)
        if view.type == FUNCTION_TYPE and len(view.arguments) > 1:
            # `(form, user) => ...` suits a function of two parameters better than one of one.
            return _EXACT - (len(view.arguments) != len(declared.arguments))
        return max(_FAR, _CONVERTED - steps) if steps else _EXACT

    def _fit_unrelated(self, rules: Rules, declared: Instance, value: Instance) -> int:
        if value.type == NULL:
            return _MISFIT if _is_scalar(declared) else _FAR
        if value.type == FUNCTION_TYPE:
            return _FAR if self._takes_function(rules, declared, value) else _MISFIT
        if isinstance(declared.type, Entity):
            return _ANY if rules.converts_implicitly(self.resolver, value, declared) else _MISFIT
        return self._fit_outside(rules, declared.type, value)

    def _takes_function(self, rules: Rules, declared: Instance, function: Instance) -> bool:
        """`x -> x` can be passed for an interface that has a method with one parameter."""
        if not isinstance(declared.type, Entity):
            return declared.type not in rules.conversions
        if declared.type.label == Label.Class:
            return False
        counts = [len(each.symbol.parameters) for each in self.members.methods(declared.type)]
        return not function.arguments or len(function.arguments) - 1 in counts

    def _fit_outside(self, rules: Rules, declared: str, value: Instance) -> int:
        """The ancestors of an outside type are unknown, unless a table lists them."""
        outside = [view.type for view in self.members.lineage(value) if isinstance(view.type, str)]
        # Types of one family tend to end in the same word: `FileInputStream`, `InputStream`.
        if _last_word(declared) in map(_last_word, outside):
            return _UNKNOWN
        are_listed = all(name in rules.conversions for name in (declared, *outside))
        return _MISFIT if are_listed or not outside else _UNLIKELY


def _as_argument(value: Value) -> Value:
    if type(value) is Generic:
        value = upper_bound(value) if value.bounds else Instance(ROOT_CLASS)
    return Instance(FUNCTION_TYPE) if type(value) is Candidates else value


def _holds_numbers_for_objects(declared: Instance, view: Instance) -> bool:
    """An `IList<byte>` is no `IEnumerable<Book>`."""
    wanted, held = item(declared.arguments, 0), item(view.arguments, 0)
    if type(held) is not Instance or type(view.type) is not str or view.type.islower():
        return False
    return class_of(wanted) is not None and view.type not in (ARRAY, POINTER) and _is_scalar(held)


def _is_scalar(declared: Instance) -> bool:
    """Languages with overloads spell their numbers and booleans in lower case."""
    name = declared.type
    return type(name) is str and name.islower() and name not in (FUNCTION_TYPE, "string")


def _last_word(name: str) -> str:
    return name[len(name.rstrip(ascii_lowercase)) - 1 :] if name[:1].isupper() else name
