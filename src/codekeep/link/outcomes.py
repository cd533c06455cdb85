"""What linking makes of a site, and of a whole file."""

from msgspec import Struct

from codekeep.link.units import Entity, Unit
from codekeep.link.values import Candidates, Value
from codekeep.model.marks import LinkedMark
from codekeep.model.vocabulary import EdgeType, Resolution

_SCOPE, _TYPE = Resolution.SCOPE.value, Resolution.TYPE.value
_SAME_MODULE, _IMPORT_MAP = Resolution.SAME_MODULE.value, Resolution.IMPORT_MAP.value


class Resolved(Struct, gc=False):
    """An edge from the site."""

    type: int
    target: int
    resolution: int


class Unresolved(Struct, gc=False):
    """A possible call of whatever has this name."""

    name: str
    is_member: bool
    guess: int | None = None
    resolution: int | None = None  # the stage that guessed


# A site may have several of each, or none.
Outcome = list[Resolved | Unresolved]

# These go to SQLite as they are, so they are plain tuples in the order of their tables' columns.
EdgeRow = tuple[int, int, int, int, int, int | None]
OpenCallRow = tuple[int, int, str, bool, int | None, int | None]


class Links(Struct, array_like=True, gc=False):
    """A file's rows of `edges`, `open_calls` and `lookups`."""

    file: int
    edges: list[EdgeRow] = []
    open_calls: list[OpenCallRow] = []
    keys: bytes = b""
    key_groups: list[tuple[int, bytes]] = []
    services: list[LinkedMark] = []
    failure: str | None = None  # why some of its calls are known by name alone


def how_found(unit: Unit, found: Value, target: Entity) -> int:
    if type(found) is Candidates and found.receiver is not None:
        return _TYPE
    if target.unit is unit:
        return _SCOPE if unit.language.typed else _SAME_MODULE
    return _SCOPE if unit.language.packages else _IMPORT_MAP


def table_written_with(field: Entity) -> list[Resolved]:
    """A mapper saves what is assigned to a model's field, with no call that names the model."""
    table = field.unit.entity(field.symbol.column).parent if field.symbol.column else None
    return [Resolved(EdgeType.WRITES_TABLE.value, table.id, Resolution.RULE.value)] if table else []


def column_of(field: Entity) -> list[Resolved]:
    """A use of a model's field is a use of the column that it is kept in."""
    if not field.symbol.column:
        return []
    column = field.unit.entity(field.symbol.column)
    return [Resolved(EdgeType.USAGE.value, column.id, Resolution.RULE.value)]
