"""What a language's compiler or runtime refuses: the rules by which a diff's sites are judged.

A language's `checking.py` holds `CHECKING`, and its `demands.scm` captures:

| Capture | Parts | Is |
|---|---|---|
| `@entry` | `@key`, perhaps `@value` | an argument or an entry that has a name |
| `@spread`, `@aside` | | one that stands for several; a child of the list that is neither |
| `@literal` | `@type`, `@value`, `@props`, or none | entries of that type, of that value's type, of that function's parameter, or of what the code around expects |
| `@stored` | `@type`, `@value` or `(#set! type "bool")` | a value that must have that type |
| `@compared` | `@value` | one side of an operation on two values of one kind |
| `@returned` | | what a function returns; with `(#set! list)`, each child is one result |
| `@awaited`, `@discarded`, `@single` | | a call whose result is awaited, dropped, or used as one value |
| `@unpacked` | `@names` | a call whose results go to the children of `@names` |
| `@taken`, `@named` | | a variable that a pattern names after a member; any use of a name |
| `@on_self` | | a call on the receiver of the method around it, or on a field of that |
| `@lent.shared`, `@lent.mutable` | | an argument such as `&cart` |
| `@guarded` | `@caught` or `(#set! caught "Error")`, perhaps `@thrower` | code in which an exception may be thrown, and the name of the function that declares it |
| `@dereferenced` | `@member` | a value that must not be null: a call, a property, or a `@held` name at its first use |
| `@held` | `@origin` | a constant local that holds a call's result |
| `@note.required`, ... | | the name of a definition: see `model.demands.Obligation` |

`(#set! key "children")` gives a literal an entry that is not written as one.
"""  # noqa: E501

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from codekeep.extract.spec import Syntax

# In the text of a RECORD that is a type, this before a member's name says that it must be given.
REQUIRED_KEY = "!"
# The type of a number that is written out, and becomes whichever type of number is needed.
ANY_NUMBER = "0"
# The type of a value that has one of the types that are its arguments.
ONE_OF = "|"


class Sort(Enum):
    """No value is of two sorts."""

    TEXT = "text"
    NUMBER = "a number"
    TRUTH = "a truth value"
    NOTHING = "no value"
    LIST = "a list"
    MAP = "a map"
    FUNCTION = "a function"
    OBJECT = "an object"


class Overriding(Enum):
    """Which parameters a method needs, to stand for its base's."""

    SAME = "the same"
    NO_MORE = "no more than the base's, as the rest are dropped"
    AT_LEAST = "such as take every call that the base takes"


class Switch(NamedTuple):
    """A setting of the compiler."""

    files: tuple[str, ...]  # the names of those that may hold it
    options: tuple[bytes, ...]  # patterns with a group `on`, the strongest first


@dataclass(frozen=True)
class Checking:
    queries: tuple[str, ...] = ()
    # Reads types so that each is right or unknown. To link, a likely type is better than none.
    strict: Callable[[Syntax], Syntax] | None = None
    # Other files are read that way too, as their declarations would otherwise mislead.
    strict_throughout: bool = False

    # Calls

    # A call with too few, or too many, arguments runs all the same.
    allows_fewer: bool = False
    allows_more: bool = False
    # A method may be called on its class, with its receiver first: `Base.save(self)`.
    explicit_receivers: bool = False
    # Keywords that no parameter takes become one last argument.
    gathers_keywords: bool = False
    # A function that is not awaited never runs.
    lazy_async: bool = False
    # A function may have several results, and each call must take them all.
    counts_results: bool = False
    # Outside classes whose heirs take their fields as arguments.
    record_bases: frozenset[str] = frozenset()
    # Those of them that drop a keyword which is no field.
    lenient_bases: frozenset[str] = frozenset()
    # Methods of a function, which do not give it their arguments as they stand: `save.bind(this)`.
    function_methods: frozenset[str] = frozenset()
    # A pattern for what makes a type a loan, with a group `mutable`.
    loan: str = ""
    # The base of each standard exception. With none, no exception has to be handled.
    exceptions: Mapping[str, str] = field(default_factory=dict)
    # Those whose heirs need no handling, and those that catch whatever a library throws.
    unchecked: frozenset[str] = frozenset()
    any_exception: frozenset[str] = frozenset()

    # Types

    # The sorts of the standard types. With none, types are not checked.
    sorts: Mapping[str, Sort] = field(default_factory=dict)
    # No type converts to another by itself. These are other names for one type.
    exact_types: bool = False
    same_types: Mapping[str, str] = field(default_factory=dict)
    # A value of a class fits only that class and its bases.
    nominal: bool = False
    # A type implements an interface by having its members.
    structural: bool = False
    # A value may have a type that fits everywhere.
    has_any: bool = False
    # A literal may have keys to spare if a function returns it which declares no result.
    loose_results: bool = False
    # A pattern for what ends a function with a result, or keeps it from ending.
    exits: bytes = b""
    # What every function has, where one may be given for an interface that asks no more.
    function_members: frozenset[str] = frozenset()
    # A pattern for what lets a type take null, in its text without spaces.
    or_null: str = ""
    # What turns the checks for null on, where they may be off.
    null_switch: Switch | None = None
    # An extension may be called on null.
    extends_null: bool = False

    # Heirs

    overriding: Overriding = Overriding.AT_LEAST
    # A class that leaves a member to its heirs has to say so.
    marks_abstract: bool = False
    # A constructor that names no other runs its base's, with no arguments.
    implicit_base_call: bool = False
    # The methods that every class may override, each with its number of parameters.
    root_methods: Mapping[str, int] = field(default_factory=dict)


def sorts(**types: str) -> dict[str, Sort]:
    """From `text="String CharSequence"`."""
    return {name: Sort[sort.upper()] for sort, names in types.items() for name in names.split()}
