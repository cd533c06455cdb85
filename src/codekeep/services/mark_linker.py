"""Resolves a file's service marks with the linker's scopes and types."""

import re
from collections.abc import Iterator

from codekeep.link.evaluation import Evaluation
from codekeep.link.units import Entity, Unit
from codekeep.link.values import Candidates, Instance, Type, Value
from codekeep.model.facts import Bind, Op
from codekeep.model.marks import HOLE, Flag, Kind, LinkedMark, Mark, Place
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, EdgeType, Label, Trait
from codekeep.services.data.subjects import models_behind
from codekeep.services.stub_calls import called, stub_calls
from codekeep.store.ids import folder_id

_ALIASES = 4
_LOGIN_OR_QUERY = re.compile(r"(?<=//)[^/]*@|\?.*")
_SERVER = re.compile(r"Unimplemented(\w+)Server|(\w+?)(?:Servicer|(?:Coroutine)?ImplBase|Base)")


class MarkLinker:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.resolver = evaluation.resolver
        self.unit = evaluation.unit
        self._known_models: dict[tuple[tuple[int, ...], int], str] = {}

    def link(self) -> list[LinkedMark]:
        marks = [linked for mark in self.unit.facts.marks for linked in self._facts(mark)]
        # A call that is given a part of its URL has a mark already.
        marked = {(mark.line, mark.targets) for mark in marks if mark.kind == Kind.REQUEST}
        relayed = self._relayed_requests()
        return marks + [each for each in relayed if (each.line, each.targets) not in marked]

    def _relayed_requests(self) -> Iterator[LinkedMark]:
        """In `users.getOne(id)`, a base class's method asks its receiver for the URL."""
        unit = self.unit
        relays = {
            expression: found
            for expression, found in self.evaluation.known.items()
            if type(found) is Candidates and found.entities[0].flags & Trait.RELAYS
        }
        for kind, expression, symbol, line in unit.facts.sites if relays else ():
            if kind == EdgeType.CALLS and (found := relays.get(called(unit, expression))):
                fact = LinkedMark(Kind.REQUEST, unit.path, line, unit.node(symbol), "GET", "")
                fact.flags, fact.targets = Flag.UNSURE, (found.entities[0].id,)
                fact.receiver = self._lineage(found.receiver)
                yield fact

    def _facts(self, mark: Mark) -> Iterator[LinkedMark]:
        if mark.kind == Kind.STUBS:
            yield from stub_calls(self.evaluation)
            return
        if mark.kind in (Kind.USES_TABLE, Kind.USES_COLUMNS) and not mark.word:
            if models := self._models(mark):
                fact = self._linked(mark)
                fact.place = models
                yield fact
            return
        fact = self._linked(mark)
        self._add_targets(mark, fact)
        if mark.kind == Kind.METHOD:
            yield from self._services(mark, fact)
        if not _leads_nowhere(mark, fact):
            yield fact

    def _models(self, use: Mark) -> str:
        key = (use.targets, use.flags & Flag.ON_SETS_ALONE)
        if key not in self._known_models:
            self._known_models[key] = "\n".join(map(_key, models_behind(self.evaluation, use)))
        return self._known_models[key]

    def _linked(self, mark: Mark) -> LinkedMark:
        text = "".join([p if isinstance(p, str) else self._constant(p) for p in mark.text])
        head = (mark.kind, self.unit.path, mark.line, self.unit.node(mark.symbol), mark.word, text)
        place, other = self._place(mark.place), self._place(mark.other)
        flags = mark.flags | Flag.IN_TEST if self.unit.facts.is_test else mark.flags
        return LinkedMark(*head, place, other, flags, (), mark.names, mark.title)

    def _add_targets(self, mark: Mark, fact: LinkedMark) -> None:
        if mark.kind == Kind.BUILDS and self.resolver.table.is_folder(mark.names):
            fact.targets = (folder_id(mark.names),)
        elif mark.kind == Kind.REQUEST and mark.targets:
            callee = self.evaluation.resolve(mark.targets[0])
            fact.targets = self._nodes(mark.targets)
            fact.receiver = self._lineage(callee.receiver) if type(callee) is Candidates else ""
        elif mark.flags & Flag.EVERY_TARGET:
            fact.targets = self._nodes(mark.targets)
        elif mark.targets:
            fact.targets = self._handlers(mark, fact)
        if mark.flags & Flag.FROM_OTHER:
            sender = self._nodes(mark.other[:1])
            fact.targets = (*sender, *fact.targets) if sender else ()

    def _nodes(self, expressions: tuple[int, ...]) -> tuple[int, ...]:
        found = (self._entity(self.evaluation.resolve(each)) for each in expressions)
        return tuple(
            dict.fromkeys(each.id for each in found if isinstance(each, Entity) and each.id)
        )

    def _services(self, mark: Mark, method: LinkedMark) -> Iterator[LinkedMark]:
        """`class Shop(ShopServicer)` implements the gRPC service `Shop`."""
        owner = self._instance(mark.place[0])
        for view in self.resolver.members.lineage(owner) if owner else ():
            if base := _SERVER.fullmatch(_type_name(view)):
                head = (method.path, method.line, method.node)
                yield LinkedMark(Kind.SERVICE, *head, base[1] or base[2], "", method.place)

    def _lineage(self, instance: Instance | None) -> str:
        views = self.resolver.members.lineage(instance) if instance else ()
        return "\n".join([_key(view.type) for view in views if isinstance(view.type, Entity)])

    def _constant(self, expression: int) -> str:
        entity = self._entity(self.evaluation.resolve(expression))
        for _ in range(_ALIASES):
            if not isinstance(entity, Entity) or entity.label != Label.Variable:
                break
            string, alias = entity.unit.constant(entity)
            if string is not None:
                return _LOGIN_OR_QUERY.sub("", string)
            if not alias:
                break
            scope = entity.symbol.parent
            entity = self._entity(self.resolver.names.name(entity.unit, scope, alias, Op.NAME))
        return HOLE

    def _entity(self, value: Value) -> Entity | Unit | None:
        """The definition that a value names, through other names for it."""
        for _ in range(_ALIASES):
            if type(value) is Unit:
                inner = self.resolver.exports.whole(value)
            elif (
                type(value) is Candidates and (entity := value.entities[0]).label == Label.Variable
            ):
                inner = self.resolver.resolved(entity.unit, entity.symbol.type)
            else:
                break
            if type(inner) not in (Candidates, Unit):
                break
            value = inner
        if type(value) is Type and type(value.of) is Instance:
            return value.of.type if isinstance(value.of.type, Entity) else None
        if type(value) is Candidates:
            return value.entities[0]
        return value if type(value) is Unit else None

    def _instance(self, expression: int) -> Instance | None:
        value = self.evaluation.value(expression)
        value = value.of if type(value) is Type else value
        return value if type(value) is Instance else None

    def _place(self, place: Place) -> str:
        expression, detail = place
        if detail == "lineage":
            return self._lineage(self._instance(expression))
        if not expression and detail != "type":
            return detail if detail[:1] in ("", "@") else f"{self.unit.path} {detail}"
        if detail == "type":
            instance = self._instance(expression)
            return _key(instance.type) if instance and isinstance(instance.type, Entity) else ""
        entity = self._entity(self.evaluation.resolve(expression))
        entity = entity or self._default_export(expression)
        if isinstance(entity, Unit):
            return f"{entity.path} exports{detail}"
        if entity and detail and entity.label in TYPE_LABELS:
            made = self.resolver.members.constructors(Instance(entity))
            entity = made.entities[0] if made else entity
        return _key(entity) + detail if entity else ""

    def _default_export(self, expression: int) -> Unit | None:
        """The module behind an import whose value has no definition, as `export default f()`."""
        unit = self.unit
        for value in unit.bound(Bind.IMPORT, 0, unit.expressions[expression][1]):
            _, name, operands = unit.expressions[value]
            if name == "default" and type(module := self.evaluation.resolve(operands[0])) is Unit:
                return module
        return None

    def _handlers(self, mark: Mark, fact: LinkedMark) -> tuple[int, ...]:
        found = [self._entity(self.evaluation.resolve(target)) for target in mark.targets]
        entities = [entity for entity in found if isinstance(entity, Entity) and entity.id]
        handler = next((e for e in entities if e.label != Label.Variable), None)
        if handler is None or handler.label not in CALLABLE_LABELS:
            instance = self._instance(mark.targets[0])
            cls = handler or (instance and instance.type)
            if isinstance(cls, Entity):
                members = self.resolver.members
                named = (members.declared(Instance(cls), n, Op.NAME) for n in mark.names.split())
                methods = [each.entities[0].id for each in named if each]
                return tuple(filter(None, [*([cls.id] if handler else []), *methods]))
        if handler:
            fact.flags &= ~Flag.NEEDS_FUNCTION
        return tuple([entity.id for entity in ([handler] if handler else entities[-1:])])


def _leads_nowhere(mark: Mark, fact: LinkedMark) -> bool:
    """Whether what the mark depends on is not in the project."""
    if fact.flags & Flag.NEEDS_OTHER and not fact.other:
        return True
    if fact.kind in (Kind.HOLDS, Kind.PASSES):
        return not (fact.place and fact.other)
    if fact.kind == Kind.REQUEST:
        return bool(fact.flags & Flag.UNSURE) and not (fact.place or fact.targets)
    if fact.kind == Kind.SEND:
        return not (fact.place or fact.text or fact.targets)
    if fact.kind == Kind.RECEIVE:
        return not mark.text and not fact.targets
    return fact.kind == Kind.MOUNT and not fact.place


def _key(entity: Entity) -> str:
    symbol = entity.symbol
    prefix = symbol.prefix if entity.id else f"{entity.parent.symbol.prefix}{entity.parent.name}."
    return f"{entity.unit.path}:{prefix}{symbol.name}{symbol.suffix}"


def _type_name(instance: Instance) -> str:
    return instance.type if isinstance(instance.type, str) else instance.type.name
