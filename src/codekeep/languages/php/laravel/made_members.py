"""The members that Laravel gives to facades, models, queries and factories."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from codekeep.languages.php.library import BEHIND, FACADE_ACCESSOR, FACTORY, MODELS, QUERIES, QUERY
from codekeep.link.units import Entity
from codekeep.link.values import (
    Candidates,
    Instance,
    LibraryMember,
    Type,
    Value,
    class_of,
    item,
    outside_type,
)
from codekeep.link.wanted import FUNCTION, TYPE, VALUE

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver
    from codekeep.link.units import Unit

_GIVE_THE_MODEL = ("fresh", "refresh", "replicate", "load", "loadMissing", "loadCount", "fill")


def with_its_method(resolver: Resolver, field: Candidates, name: str) -> Candidates:
    """`$album->songs` holds the songs, and refers to the method `songs()`."""
    behind = field.receiver and resolver.members.declared(field.receiver, name + BEHIND, VALUE)
    method = resolver.value(behind)
    if type(method) is not Candidates:
        return field
    hidden = field.entities[0]
    seen = Entity(hidden.unit, hidden.index, method.entities[0].id, hidden.symbol)
    return replace(field, entities=(seen,))


def made_member(resolver: Resolver, unit: Unit, holder: Instance, name: str) -> Value:
    """For a method that the holder's class does not declare."""
    for view in resolver.members.lineage(holder):
        base = outside_type(view)
        if base == "Facade":
            return _behind_facade(resolver, unit, holder, name)
        if base in MODELS and class_of(holder):
            return _of_model(resolver, unit, holder, name)
        if base in QUERIES:
            return _of_query(resolver, unit, holder, _model_of(holder, view), name)
        if base == "Factory" and name in FACTORY:
            return _made(FACTORY[name], holder, _model_of(holder, view))
    return None


def relation_named(resolver: Resolver, holder: Instance, path: str) -> Candidates | None:
    """`Song::query()->with('album.artist:id')` names the method `Song::album`."""
    queries = (view for view in resolver.members.lineage(holder) if outside_type(view) in QUERIES)
    model = next((_model_of(holder, view) for view in queries), holder)
    name = path.partition(":")[0].partition(".")[0]
    declared = resolver.members.declared
    if type(model) is Instance and declared(model, f"${name}{BEHIND}", VALUE):
        return declared(model, name, FUNCTION)
    return None


def _model_of(holder: Instance, view: Instance) -> Value:
    """`@extends Builder<Album>` says it, or else the call that made the holder."""
    models = (item(view.arguments, 0), item(holder.arguments, 0))
    return next(filter(class_of, models), None)


def _made(signature: str, holder: Instance, model: Value) -> Value:
    """`S` stays the project's own builder or factory, and `A` is its model."""
    if "A" in signature:
        return model and LibraryMember(signature, Instance("Builder", (model,)))
    return LibraryMember(signature, holder) if model or class_of(holder) else None


def _result(resolver: Resolver, unit: Unit, holder: Instance, method: str) -> Value:
    found = resolver.members.declared(holder, method, FUNCTION)
    return found and resolver.calls.result(unit, found, ())


def _behind_facade(resolver: Resolver, unit: Unit, facade: Instance, name: str) -> Value:
    service = _result(resolver, unit, facade, FACADE_ACCESSOR)
    service = service.of if type(service) is Type else service
    return resolver.members.declared(service, name, FUNCTION) if type(service) is Instance else None


def _of_model(resolver: Resolver, unit: Unit, model: Instance, name: str) -> Value:
    """`Song::where(...)` is `Song::query()->where(...)`."""
    if name in _GIVE_THE_MODEL:
        return LibraryMember("S", model)
    if name == "factory":
        return LibraryMember("S", _factory(resolver, unit, model))
    query = _query(resolver, unit, model)
    if name in ("query", "newQuery"):
        return LibraryMember("S", query)
    own = resolver.members.declared(query, name, FUNCTION)
    return own or _of_query(resolver, unit, query, model, name)


def _query(resolver: Resolver, unit: Unit, model: Instance) -> Instance:
    """A model may have a builder of its own."""
    for method in ("newEloquentBuilder", "query"):
        if builder := class_of(_result(resolver, unit, model, method)):
            return Instance(builder, (model,))
    return Instance("Builder", (model,))


def _factory(resolver: Resolver, unit: Unit, model: Instance) -> Instance:
    cls = class_of(model)
    own = cls and resolver.packages.find(unit, ["Database.Factories"], cls.name + "Factory", TYPE)
    return Instance(own.entities[0] if own else "Factory", (model,))


def _of_query(resolver: Resolver, unit: Unit, query: Instance, model: Value, name: str) -> Value:
    """`Post::popular()` runs `scopePopular`. A relation passes the rest to its model's builder."""
    members = resolver.members
    if type(model) is Instance and (scope := members.declared(model, "scope" + name, FUNCTION)):
        return scope
    if signature := QUERY.get(name) or ("S" if name.startswith(("where", "orWhere")) else ""):
        return _made(signature, query, model)
    if type(model) is not Instance:
        return None
    return members.declared(_query(resolver, unit, model), name, FUNCTION)
