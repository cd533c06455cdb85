"""What extraction knows about one file, in no language's terms.

Facts refer to each other by position: a `scope` or `parent` indexes `symbols`, and an expression
indexes `expressions`. Position 0 is the file itself, and the unknown expression.
"""

from typing import Annotated

from msgspec import Meta, Struct

from codekeep.model.demands import Demands
from codekeep.model.marks import Mark, Position
from codekeep.model.vocabulary import EdgeType, Trait

# Of a file with more, the first ones are kept. It is a little under what a file has slots for.
MAX_SYMBOLS = 30_000

# What a File node's traits say that it lacks, gravest first.
OMISSIONS = {
    Trait.SYMBOLS_CUT: f"only its first {MAX_SYMBOLS:,} symbols are indexed",
    Trait.NUMBER_MACROS_CUT: "its macros for plain numbers are not symbols",
    Trait.OUTLINE_CUT: "its outline is cut short",
}
# The name of the symbol that says what an extension implements: `Pool.impl(Display)`.
IMPLEMENTATION = "impl"
# In the text of a RECORD, a value whose members the object has too.
SPREAD = "..."

Traits = Annotated[int, Meta(ge=0, lt=1 << 56)]
LabelNumber = Annotated[int, Meta(ge=4, le=15)]

# An operation (`Op`), its text, and its operands.
Expression = tuple[Position, str, tuple[Position, ...]]

# An edge type, the expression that names the target, the enclosing symbol, and the line.
Site = tuple[
    Annotated[int, Meta(ge=EdgeType.IMPORTS.value, le=max(EdgeType).value)],
    Position,
    Position,
    Position,
]


def omission(traits: int) -> str:
    """What a file with these traits lacks, in brackets, or nothing."""
    return next((f"({said})" for trait, said in OMISSIONS.items() if traits & trait), "")


class Op:
    """What an expression does. A type and a value of that type are the same expression."""

    UNKNOWN = 0
    NAME = 1  # `text`, looked up from the scope that is its one operand
    TYPE_NAME = 2  # the same, among types
    SYMBOL = 3  # the symbol of this file that is its one operand
    MEMBER = 4  # `text`, in a value, type or module
    CALL = 5  # the callee, then the arguments
    APPLY = 6  # a callee, then its explicit type arguments
    INSTANCE = 7  # a value of a named type, then the type's arguments
    BUILTIN = 8  # a value of the language's own type `text`, with the type's arguments
    GENERIC = 9  # a value of the type variable `text`, with its bounds
    CLASS_OF = 10  # the type of a value, itself used as a value
    SUPER = 11  # a value, seen as its base types
    MODULE = 12  # what the import `text` names
    NAMESPACE = 13  # the package or namespace `text`, unless an operand names something outside
    EITHER = 14  # the first operand that is known
    ELEMENT = 15  # what a loop over a value yields
    INDEX = 16  # what indexing a value gives
    ITEM = 17  # the item of a tuple at position `text`
    UNWRAP = 18  # what is in a pointer, promise, optional or result
    RECORD = 19  # an object whose properties are the words of `text`
    CALLBACK = 20  # parameter number `text` of a function of the operand's type
    FIXTURE = 21  # what the parameter `text` is passed: see `Rules.injected`
    TEXT = 22  # a string
    FUNCTION_NAME = 23  # a NAME that is called, where methods and fields may share a name
    METHOD = 24  # the same for a MEMBER
    EXPECTED = 25  # the type that a call takes where an empty TEXT stands among its arguments
    FIRST = 26  # what the name `text` means in the first of these places that defines it
    KEYWORD = 27  # an argument for the parameter `text`, or with no text for the last one
    PROBABLY = 28  # the first operand, though it may be one of the others
    KEY = 29  # the member `text` that a value's type declares, named in a literal or a pattern
    CALL_KEY = 30  # the field that the keyword `text` sets, if the operand is a class
    INSIDE = 31  # a value of the nameless type whose members are under the symbol that it names
    SIGNATURE = 32  # of a generated method for the field `text`: its result, then its parameters
    TAKEN = 33  # a member under a name that a pattern gave it, which is no reference to it
    READ_ONLY = 34  # a value that may not be changed through this name: `const Cart &cart`

    # The operand of these is a position in `symbols`, not in `expressions`.
    OF_SYMBOL = frozenset({NAME, TYPE_NAME, FUNCTION_NAME, SYMBOL, FIXTURE, INSIDE})


class Bind:
    """What a binding's name stands for."""

    IMPORT = 0
    WILDCARD = 1  # every name in its value
    EXPORT = 2  # seen by importers only; the name `=` stands for the whole module
    EXPORT_ALL = 3
    FIELD = 4  # a member that is no symbol, such as `0` in `struct Meters(f64)`, or a SIGNATURE
    SETTING = 5  # a key of a manifest


class Passed:
    """How a call gives a parameter its value, as in `def f(a, /, b, *rest, c, **keywords)`."""

    BY_POSITION = 0
    EITHER_WAY = 1
    REST = 2
    BY_KEYWORD = 3
    KEYWORD_REST = 4

    VARIADIC = frozenset({REST, KEYWORD_REST})


class Formal(Struct, array_like=True, gc=False, omit_defaults=True):
    """A parameter as it is written."""

    name: str  # empty if it has none
    passed: Annotated[int, Meta(ge=0, le=Passed.KEYWORD_REST)] = Passed.BY_POSITION
    type: str = ""
    has_default: bool = False

    @property
    def is_required(self) -> bool:
        return not self.has_default and self.passed not in Passed.VARIADIC


class Symbol(Struct, array_like=True, gc=False, omit_defaults=True):
    """A definition: a node of the graph, with what the linker needs to follow it."""

    label: LabelNumber
    name: str
    parent: Position
    prefix: str
    suffix: str
    start_line: Position
    end_line: Position
    signature: str  # to be shown, and cut to fit: never a source of facts
    doc: str
    flags: Traits
    name_key: Position
    space_key: Position
    type: Position = 0  # what a function returns, a variable holds, or an alias stands for
    owner: Position = 0  # the type that it belongs to, when it is written outside that type
    parameters: tuple[Position, ...] = ()
    required: Position = 0  # how many parameters have no default
    bases: tuple[Position, ...] = ()
    generics: tuple[str, ...] = ()
    # In step with `parameters`, where it has those. A receiver such as `self` is in neither.
    formals: tuple[Formal, ...] = ()
    # A hash of a function's head without its parameters: the result's type and the modifiers.
    # It is 0 if the head was not read, and then `formals` says nothing.
    head_key: Position = 0
    # How many lines of decorators and modifiers stand above the line of its name.
    head_lines: Position = 0
    # The last name of each base of a type, found or not: `Model` for `models.Model[T]`.
    base_names: tuple[str, ...] = ()
    # A variable's string, from the masked source: "/v1" for `BASE = "/v1"`, and for a setting's
    # default, as in `BASE = getenv("BASE", "/v1")`. Whoever wants a constant reads this, and where
    # it is None follows `alias`, the name in `BASE: str = PREFIX`, from the variable's `parent`.
    string: str | None = None
    alias: str = ""
    column: Position = 0  # the symbol of the database column in which a field is kept
    condition: Position = 0  # a TEXT that says which builds have it: see `Rules.build_traits`


class Binding(Struct, array_like=True, gc=False):
    """A name that is no node: an import, a re-export or a hidden field."""

    kind: Position  # Bind
    scope: Position
    name: str
    value: Position


class Runs:
    """When a region of a file runs, if not whenever the file is loaded."""

    AS_PROGRAM = 0  # `if __name__ == "__main__":`
    LATER = 1  # or never: an import in a function, or one for types alone


class Region(Struct, array_like=True, gc=False):
    runs: Annotated[int, Meta(ge=0, le=Runs.LATER)]
    first_line: Position
    last_line: Position


class FileFacts(Struct, array_like=True, gc=False):
    language: str
    spec: str  # differs from `language` for code inside another format
    space: str  # the package that the file's top level adds to
    is_test: bool
    broken_line: Position  # the first syntax error, or 0
    symbols: list[Symbol]
    bindings: list[Binding]
    expressions: list[Expression]
    sites: list[Site]
    marks: list[Mark] = []
    regions: list[Region] = []
    demands: Demands | None = None  # read on request, and never stored


def last_name(expression: int, expressions: list[Expression], symbols: list[Symbol]) -> str:
    """The name that an expression ends on: `Model` for `models.Model[T]`. It may have none."""
    op, text, operands = expressions[expression]
    while operands and not text and op not in Op.OF_SYMBOL:
        op, text, operands = expressions[operands[0]]
    return symbols[operands[0]].name if op == Op.SYMBOL else text
