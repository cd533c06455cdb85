"""What an expression can stand for. None is the unknown value."""

from __future__ import annotations

from enum import Enum

from msgspec import Struct

from codekeep.link.units import Entity, Unit

# The names by which every language's facts spell these types.
FUNCTION_TYPE = "fn"  # its type arguments are the result, then the parameters
ARRAY, POINTER, TUPLE, NULL = "[]", "*", "tuple", "null"
ROOT_CLASS, SELF_TYPE = "Object", "Self"
# How many names a type may be written with.
_LARGEST_TYPE = 200


class Foreign(Enum):
    OUTSIDE = "known to come from outside the project, and no more than that"
    WRAPPER = "an outside member that may hold or return a value of the project"


OUTSIDE, WRAPPER = Foreign.OUTSIDE, Foreign.WRAPPER


class Instance(Struct, gc=False):
    """A value of a type: one of the project's, or an outside one by its simple name."""

    type: Entity | str
    arguments: tuple[Value, ...] = ()
    union: tuple[Instance, ...] = ()  # what else it may be
    is_read_only: bool = False


class Generic(Struct, gc=False):
    """A value of a type variable."""

    name: str
    bounds: tuple[Value, ...]


class Type(Struct, gc=False):
    """A type that is used as a value."""

    of: Value


class Super(Struct, gc=False):
    """An object, seen as its base types."""

    of: Instance


class Candidates(Struct, gc=False):
    """The definitions that a name or member leads to, best first."""

    entities: tuple[Entity, ...]
    receiver: Instance | None = None
    type_arguments: tuple[Value, ...] = ()


class Namespace(Struct, gc=False):
    """A dotted name that is no definition: a package, or something outside the project."""

    unit: Unit  # where it is written
    paths: tuple[str, ...]  # what it may be short for
    name: str
    known: bool  # if it is no package of the project, it is surely outside
    type_arguments: tuple[Value, ...] = ()

    @property
    def is_bare(self) -> bool:
        """Whether it was written as one name, with nothing before it."""
        return self.paths[-1:] == (self.name,)


class ObjectLiteral(Struct, gc=False):
    unit: Unit
    names: str  # separated by spaces
    values: tuple[int, ...]  # expressions
    known: dict[str, Value] | None = None  # the type variables of the call that returned it


class LibraryMember(Struct, gc=False):
    """A member of an outside type that the language's library table describes."""

    signature: str
    receiver: Value
    type_arguments: tuple[Value, ...] = ()


Value = (
    Instance
    | Generic
    | Type
    | Super
    | Candidates
    | Namespace
    | ObjectLiteral
    | LibraryMember
    | Unit
    | Foreign
    | None
)


def applied(cls: Entity | str, arguments: tuple[Value, ...]) -> Instance:
    """A type with its arguments, unless they are too large to be worth knowing.

    After `type Twice<T> = Pair<T, T>`, each further alias of an alias can square a type's size.
    """
    parts = list(arguments)
    for part in parts:
        if type(part) is Instance:
            parts += part.arguments
        elif type(part) is Generic:
            parts += part.bounds
        elif type(part) is Type:
            parts.append(part.of)
        if len(parts) > _LARGEST_TYPE:
            return Instance(cls, (None,) * len(arguments))
    return Instance(cls, arguments)


def class_of(value: Value) -> Entity | None:
    """The project's type that a value is an instance of."""
    if type(value) is Instance and type(value.type) is Entity:
        return value.type
    return None


def outside_type(value: Value) -> str | None:
    """The name of the outside type that a value is an instance of."""
    if type(value) is Instance and type(value.type) is str:
        return value.type
    return None


def is_read_only(value: Value) -> bool:
    """Of a value, or of what it points to."""
    if type(value) is not Instance:
        return False
    return is_read_only(item(value.arguments, 0)) if value.type == POINTER else value.is_read_only


def holds_project_value(value: Value) -> bool:
    """Whether a value of one of the project's types is known to be in it."""
    if type(value) is not Instance:
        return False
    return type(value.type) is not str or any(map(holds_project_value, value.arguments))


def is_foreign(value: Value) -> bool:
    """Whether no value of one of the project's types can be in it."""
    if type(value) is Instance:
        return type(value.type) is str and all(map(is_foreign, value.arguments))
    return value is OUTSIDE or (type(value) is Namespace and value.known)


def item(values: tuple[Value, ...], position: int) -> Value:
    return values[position] if position < len(values) else None
