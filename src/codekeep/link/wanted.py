"""Which of several namesakes can stand where a name is written."""

from __future__ import annotations

from codekeep.link.units import Entity
from codekeep.model.facts import Op
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, Label, Trait

# What is wanted of a name, as the operation that asks for it.
VALUE, TYPE, FUNCTION = Op.NAME, Op.TYPE_NAME, Op.FUNCTION_NAME
ON_CLASS, ON_INSTANCE = -1, -2  # a method, where `Rules.class_sides` holds

TYPE_LIKE = TYPE_LABELS | {Label.Module}
_NEVER_VALUES = TYPE_LIKE - {Label.Class}
_CALLED = CALLABLE_LABELS | TYPE_LABELS


def wanted(entities: list[Entity], want: int, dynamic: bool) -> tuple[Entity, ...]:
    """Best first. In a `dynamic` language a variable may hold a type."""
    if want == TYPE:
        return tuple(_types(entities) or (entities if dynamic else ()))
    if want == FUNCTION:
        return tuple(_functions(entities))
    if want == VALUE:
        return tuple(sorted(entities, key=_value_rank) if len(entities) > 1 else entities)
    return tuple(_methods_of_side(entities, Trait.STATIC if want == ON_CLASS else 0))


def _types(entities: list[Entity]) -> list[Entity]:
    """`struct node {...}` comes before `struct node;` and `typedef struct node node`."""
    kept = [entity for entity in entities if entity.label in TYPE_LIKE]
    return sorted(kept, key=_type_rank) if len(kept) > 1 else kept


def _type_rank(entity: Entity) -> tuple[bool, bool]:
    is_second_name = entity.label == Label.Type or bool(entity.flags & Trait.DECLARATION)
    return is_second_name, _is_left_out(entity)


def _is_left_out(entity: Entity) -> bool:
    """Whether it stands under a condition, such as `#ifdef _WIN32`, that most builds fail."""
    unmet = entity.flags & (Trait.ALTERNATIVE | Trait.UNUSUAL)
    return bool(unmet and unmet & ~entity.unit.traits)


def _functions(entities: list[Entity]) -> list[Entity]:
    """Where case is ignored, `tester()` is still the function and not `new Tester()`."""
    kept = [entity for entity in entities if entity.label in _CALLED]
    if len(kept) > 1 and kept[0].unit.language.ignores_case:
        kept.sort(key=lambda entity: entity.label in TYPE_LABELS)
    return kept


def _value_rank(entity: Entity) -> tuple[bool, bool]:
    """Beside `interface Cart`, the value `Cart` is `function Cart` or `const Cart`."""
    not_values = _NEVER_VALUES if entity.unit.rules.classes_are_values else TYPE_LIKE
    return entity.label in not_values, entity.label == Label.Variable


def _methods_of_side(entities: list[Entity], side: int) -> list[Entity]:
    """`Job.run` means `def self.run`, and `job.run` means `def run`."""
    sided = [entity for entity in entities if entity.flags & Trait.STATIC == side]
    if not sided:
        sided = [entity for entity in entities if entity.flags & Trait.CLASS_BOUND]
    return [entity for entity in sided if entity.label in CALLABLE_LABELS]
