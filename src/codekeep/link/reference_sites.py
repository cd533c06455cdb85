"""Turns an import, or a reference that is not a call, into edges."""

from codekeep.link.cascade import Cascade
from codekeep.link.evaluation import Evaluation
from codekeep.link.outcomes import (
    Outcome,
    Resolved,
    Unresolved,
    column_of,
    how_found,
    table_written_with,
)
from codekeep.link.units import Entity, Unit
from codekeep.link.values import Candidates
from codekeep.model.facts import Op
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Resolution, Trait
from codekeep.store.ids import file_node, folder_id

_USAGE, _USES_TYPE = EdgeType.USAGE.value, EdgeType.USES_TYPE.value
_IMPORTS, _WRITES = EdgeType.IMPORTS.value, EdgeType.WRITES.value


class ReferenceSites:
    def __init__(self, evaluation: Evaluation, cascade: Cascade) -> None:
        self.evaluation = evaluation
        self.resolver = evaluation.resolver
        self.unit = evaluation.unit
        self.cascade = cascade

    def use(self, kind: int, expression: int) -> Outcome:
        op, name, operands = self.unit.expressions[expression]
        if op == Op.INSTANCE:
            found = self.evaluation.named_type(operands[0])
        else:
            found = self.evaluation.resolve(expression)
        if type(found) is not Candidates:
            return self._unknown_member(op, name) if found is None else []
        outcome = self._used(kind, found)
        if outcome and op == Op.METHOD and len(found.entities) > 1 and self.unit.language.overloads:
            outcome.append(Unresolved(name, True))  # `Cart::add` has no arguments to choose by
        return outcome

    def _used(self, kind: int, found: Candidates) -> Outcome:
        entity = found.entities[0]
        if entity.flags & Trait.PROPERTY and len(found.entities) > 1:
            # A read and a write look alike here, so both accessors are used.
            how = Resolution.TYPE.value
            return [
                Resolved(_USAGE, accessor.id, how) for accessor in found.entities if accessor.id
            ]
        entity = self.resolver.fields.original(self.resolver.variants.body(entity, found.entities))
        if not entity.id:
            return self._through_accessor(entity)
        if kind == _USES_TYPE and entity.label not in TYPE_LABELS:
            kind = _USAGE
        how = how_found(self.unit, found, entity)
        if found.receiver and (other := self.unit.rules.named_with(self.resolver, entity)):
            return [Resolved(kind, entity.id, how), Resolved(_USES_TYPE, other.id, how)]
        return [Resolved(kind, entity.id, how), *column_of(entity)]

    def _through_accessor(self, method: Entity) -> Outcome:
        """`Book::getTitle` uses the field, if that method is generated."""
        access = method.unit.rules.accessed(self.resolver, method, method.name)
        if access is None or not access.field.id:
            return []
        return [Resolved(_USAGE, access.field.id, Resolution.TYPE.value)]

    def _unknown_member(self, op: int, name: str) -> Outcome:
        """Reading `thing.total` may call any property of that name."""
        if op == Op.MEMBER and self.cascade.is_property(name):
            return [Unresolved(name, True)]
        return []

    def write(self, expression: int) -> Outcome:
        outcome = self.use(_USAGE, expression)
        edges = [each for each in outcome if isinstance(each, Resolved) and each.type == _USAGE]
        outcome += [Resolved(_WRITES, edge.target, edge.resolution) for edge in edges]
        op, found = self.unit.expressions[expression][0], self.evaluation.known.get(expression)
        # `Order(status=1)` changes nothing until it is saved.
        if op == Op.MEMBER and type(found) is Candidates:
            outcome += table_written_with(found.entities[0])
        return outcome

    def imported(self, expression: int) -> Outcome:
        op, text, _ = self.unit.expressions[expression]
        if op == Op.MODULE:
            return self._imported_modules(text)
        found = self.evaluation.resolve(expression)
        target = 0
        if type(found) is Unit:
            target = found.node(0)
        elif type(found) is Candidates:
            target = self.resolver.variants.body(found.entities[0], found.entities).id
        return [Resolved(_IMPORTS, target, Resolution.IMPORT_MAP.value)] if target else []

    def _imported_modules(self, text: str) -> Outcome:
        paths = self.resolver.exports.module_paths(self.unit, text) or []
        how = Resolution.IMPORT_MAP if len(paths) == 1 else Resolution.NEAREST
        return [Resolved(_IMPORTS, node, how.value) for node in map(self._node, paths) if node]

    def _node(self, path: str) -> int:
        if path.endswith("/"):
            return folder_id(path.strip("/"))
        return file_node(self.resolver.table.file(path) or 0)
