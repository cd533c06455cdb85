"""Types that a call gives to what is in it: its type variables, and its closures' parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codekeep.link.arguments import Arguments, places_of
from codekeep.link.generics import Substitution, has_variables, substitute, unify
from codekeep.link.library_calls import LibraryCall
from codekeep.link.units import Entity, Unit
from codekeep.link.values import (
    FUNCTION_TYPE,
    Candidates,
    Generic,
    Instance,
    LibraryMember,
    Type,
    Value,
    class_of,
    item,
)
from codekeep.link.variants import Caller
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver

# No library table describes more of a callback's parameters.
_CALLBACK_PARAMETERS = 2


class Inference:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.members = resolver.members

    def of_call(
        self, unit: Unit, function: Entity, callee: Candidates, arguments: Arguments
    ) -> Substitution:
        """The type variables of a call: from its receiver, then its type arguments and values."""
        known = self.members.type_arguments(function, callee.receiver)
        known.update(zip(function.symbol.generics, callee.type_arguments, strict=False))
        parameters = function.symbol.parameters
        for place, argument in zip(places_of(function, arguments) or (), arguments, strict=False):
            if place >= len(parameters):
                break
            declared = self.resolver.type_of(function, parameters[place])
            if has_variables(substitute(declared, known)):
                unify(declared, self._seen_as(unit, declared, argument()), known)
        return known

    def _seen_as(self, unit: Unit, declared: Value, actual: Value) -> Value:
        """A `UserList` passed for a `List<T>` is seen as the `List<User>` that it extends."""
        if type(actual) is Candidates and self.function_type(declared):
            return Instance(FUNCTION_TYPE, (self.resolver.calls.result(unit, actual, ()),))
        if type(declared) is Instance and type(actual) is Instance:
            for view in self.members.lineage(actual):
                if view.type == declared.type:
                    return view
        return actual

    def function_type(self, value: Value) -> Instance | None:
        if type(value) is Generic:
            return next(filter(None, map(self.function_type, value.bounds)), None)
        if type(value) is Instance:
            for view in self.members.lineage(value):
                if view.type == FUNCTION_TYPE:
                    return view
        return None

    def expected(self, unit: Unit, callee: Value, arguments: Arguments, place: int) -> Value:
        """The type that a call takes as its argument number `place`."""
        callee = self.resolver.calls.callable(unit, callee)
        if type(callee) is LibraryMember:
            call = LibraryCall(self.resolver, unit, callee, arguments)
            parameters = (call.callback_parameter(place, at) for at in range(_CALLBACK_PARAMETERS))
            return Instance(FUNCTION_TYPE, (None, *parameters))
        if type(callee) is Type and type(callee.of) is Instance:
            if (cls := class_of(callee.of)) and cls.label == Label.Interface:
                return callee.of  # `Listener { event -> ... }` makes one of a closure
            callee = self.members.constructors(callee.of)
        if type(callee) is Candidates:
            return self._declared_parameter(unit, callee, arguments, place)
        return self.parameter(callee, place)

    def _declared_parameter(
        self, unit: Unit, callee: Candidates, arguments: Arguments, place: int
    ) -> Value:
        choice = self.resolver.overloads.choose(callee, arguments, Caller(unit.path))
        if choice is None or not choice.signature.symbol.parameters:
            return None
        function, parameters = choice.signature, choice.signature.symbol.parameters
        if places := places_of(function, arguments):
            place = places[place]
        declared = self.resolver.type_of(function, parameters[min(place, len(parameters) - 1)])
        if not has_variables(declared):
            return declared
        return substitute(declared, self.of_call(unit, function, callee, arguments))

    def parameter(self, function: Value, position: int) -> Value:
        """What a closure of some type is given."""
        if function_type := self.function_type(function):
            return item(function_type.arguments, position + 1)
        if type(function) is Candidates:
            return self._first_parameter_at(function, position)
        if type(function) is not Instance:
            return None
        if isinstance(function.type, Entity):
            # An interface with one method, as in `Listener listener = event -> ...`.
            methods = self.members.methods(function.type)
            abstract = [method for method in methods if method.flags & Trait.DECLARATION]
            return self._first_parameter_at(Candidates(tuple(abstract), function), position)
        # A library's `Consumer<User>` or `Comparator<User>` takes what its type arguments say.
        taken = function.arguments
        return taken[min(position, len(taken) - 1)] if taken else None

    def _first_parameter_at(self, functions: Candidates, position: int) -> Value:
        for function in functions.entities:
            if position < len(function.symbol.parameters):
                value = self.resolver.type_of(function, function.symbol.parameters[position])
                return substitute(value, self.members.type_arguments(function, functions.receiver))
        return None
