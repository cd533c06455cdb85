"""Which of the project's classes a mapper's call may be about, going by its subjects' types."""

import re
from collections.abc import Iterator

from codekeep.link.evaluation import Evaluation
from codekeep.link.units import Entity
from codekeep.link.values import Instance, Type, class_of
from codekeep.model.marks import Flag, Mark

# A `dict[int, Order]` has `get` and `update` too, but only these keep their rows in a table.
_ROWS_OF = re.compile(
    r"(?:Set|Manager|Query|Queryable|Relation|Builder|HasMany|HasOne|DAO|Dao|Repo)$|Repository|CRUD"
)
_NOT_ROWS = ("Set", "HashSet", "ISet", "SortedSet", "TreeSet", "LinkedHashSet", "MutableSet")


def models_behind(evaluation: Evaluation, mark: Mark) -> Iterator[Entity]:
    """Likeliest first. Only the join knows which of them is a model."""
    for value in map(evaluation.value, mark.targets):
        instance = value.of if type(value) is Type else value
        if type(instance) is not Instance:
            continue
        for view in evaluation.resolver.members.lineage(instance):
            if isinstance(view.type, Entity) and not mark.flags & Flag.ON_SETS_ALONE:
                yield view.type
            name = view.type if isinstance(view.type, str) else view.type.name
            if _ROWS_OF.search(name) and name not in _NOT_ROWS:
                yield from filter(None, map(class_of, view.arguments))
