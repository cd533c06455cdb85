"""What a file's code asks of the definitions that it uses: arguments, keys and types.

Only the check of a diff needs these, and only of a few files. So they are read on request, and are
never stored. Positions are those of the facts that they come with.
"""

from collections.abc import Iterator

from msgspec import Struct

from codekeep.model.marks import Position


class Asks:
    """What a demand is."""

    CALL = 0  # `subject` is called with `given`
    LITERAL = 1  # a value of the type `subject` is made of `given`, as in `{ id: 1 }`
    STORE = 2  # the one of `given` goes where `subject` is expected
    COMPARISON = 3  # it meets `subject` in an operation, such as `==`
    RETURN = 4  # `given` is returned by a function whose result has the type `subject`
    PRESENCE = 5  # the member `name` of `subject` is used, with no test of `given` for null


class Manner:
    """Bits that say how a call or a literal is written."""

    SPREADS = 1  # it has more than is written, as in `f(*items)`
    AWAITED = 2
    DISCARDED = 4  # nothing is done with its result
    ON_SELF = 8  # its receiver is that of the method around it, or a field of that


class Loan:
    """How an argument is lent, as `&cart` is. Each serves where the one before is asked for."""

    NONE = 0
    SHARED = 1
    MUTABLE = 2


class Obligation:
    """Bits that say what a definition leaves to others."""

    REQUIRED = 1  # a field that whoever makes or implements its type must give
    OPTIONAL = 2  # a member that may be left out
    ABSTRACT = 4  # a member that heirs must write, or a class that leaves those to its own heirs
    RECORD = 8  # a class whose fields are its constructor's parameters
    OPEN = 16  # a type that may have members which are not written
    DELEGATES = 32  # a constructor, or a class, that says which other constructor runs first
    VOID = 64  # a function that has no result
    STATIC = 128  # a method that takes no receiver, where no modifier says so
    NULLABLE = 256  # what it holds or returns may be null
    READS = 512  # a method that may not change its receiver
    CHANGES = 1024  # one that needs to
    CONSTRUCTS = 2048  # an open type whose constructors are all written
    SINGLE = 4096  # an interface that says it has just one method to implement


class Given(Struct, array_like=True, gc=False):
    """An argument, or an entry of a literal."""

    value: Position
    keyword: str | None = None  # empty for a closure that follows the arguments
    loan: Position = Loan.NONE


class Demand(Struct, array_like=True, gc=False):
    asks: Position
    line: Position
    holder: Position  # the symbol that it is written in
    spelling: Position  # a hash of its text, by which it is known in another version of the file
    subject: Position
    given: list[Given]
    name: str = ""  # that is called
    manner: Position = 0
    takes: Position = 0  # how many results the code around a call needs, or 0 for any

    def expressions(self) -> Iterator[int]:
        yield self.subject
        yield from (each.value for each in self.given)


class TakenName(Struct, array_like=True, gc=False):
    """A variable that a pattern names after a member: `total` in `const { total } = cart`."""

    name: str
    line: Position
    uses: list[Position]  # lines


class Guard(Struct, array_like=True, gc=False):
    """Lines in which an exception may be thrown, as it is caught or declared."""

    first_line: Position
    last_line: Position
    caught: str  # the last name of its type
    of: Position = 0  # the function that declares it


class Demands(Struct, array_like=True, gc=False):
    sites: list[Demand]
    notes: dict[Position, Position]  # by symbol
    guards: list[Guard] = []
    taken: list[TakenName] = []
