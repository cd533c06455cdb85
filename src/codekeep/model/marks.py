"""Marks: what a file says about services, before any other file is known."""

import re
from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct

POSITIONS = 1 << 31
Position = Annotated[int, Meta(ge=0, lt=POSITIONS)]

# Where a router, client or task is kept: an expression of the file's facts, and a detail such as
# the number of a parameter. With no expression, the detail names a call in this file, or starts
# with `@` and means the same in every file. The detail `type` gives the expression's class, and
# `lineage` that class and its bases, a line each.
Place = tuple[Position, str]
NOWHERE: Place = (0, "")

# A string in pieces. A number is an expression, which may name a constant in another file.
Text = tuple[str | Position, ...]
# Stands for a piece that is known only when the program runs.
HOLE = "\0"
# A slot is a part of a URL that a caller gives: its name, then what stands there if none does.
# It is named as the argument is, `@0` or `@0.url`, or as the receiver's member, `baseRoute`.
SLOT_START, SLOT_DEFAULT, SLOT_END = "\1", "\2", "\3"
# Starts a URL that is given as the name of a route, as by `reverse("blog:post")`.
BY_NAME = "\4"
ANY = "ANY"
# The methods of routes that are called by name, and have no URL of their own.
TRPC, GRAPHQL = "TRPC", "GRAPHQL"
# The files that gRPC's compilers write.
GENERATED = re.compile(r"(?:_pb2(?:_grpc)?\.pyi?|\.pb\.\w+|Grpc(?:Kt)?\.\w+|_pb\.[\w.]+)$")
VERBS = ("get", "post", "put", "patch", "delete", "head", "options")


class Kind:
    """What a mark says. Each kind belongs to a topic: see `TOPIC_OF`."""

    ROUTE = 0  # `place` answers the method `word` at the path `text`, by the first known target
    ROUTER = 1  # `place` is a router, whose own prefix is `text`
    MOUNT = 2  # the routes of `place` are served by `other`, under `text`
    HOLDS = 3  # `place` is given the value of `other`
    PASSES = 4  # the parameter `place` is given `other` by one caller
    BASE = 5  # routes below the folder `word` whose `other` is this `place` start with `text`
    CLIENT = 6  # `place` is an HTTP client, whose base URL is `text`
    # The client `place` sends the method `word` to the URL `text`, from code in the class `other`.
    # Its target may be the project's own wrapper, which takes the URL as the argument `names`.
    REQUEST = 7
    SPELLS = 21  # in the class `place`, the member `word` is the URL `text`

    SEND = 8  # to the channel `text` or `place` of the broker `word`, and to its own target
    RECEIVE = 9  # the same, by the first known target
    BIND = 10  # `text` is a pattern of channels, a space, and the queue that gets them
    SERVICE = 11  # the type `place` implements the gRPC service `word`
    METHOD = 12  # the type `place` has the method `word`
    STUBS = 13  # the file may call gRPC stubs

    DECLARES = 14  # the resource is known as `word`, in the namespace `names`
    REFERS = 15  # the resource depends on whatever is known as `word`
    SELECTS = 16  # it leads to the workloads in the namespace `word` with the labels in `names`
    LABELS = 17
    BUILDS = 18  # the Dockerfile `text` builds the image `word` from the folder `names`
    SETS = 19  # the environment variable `word`
    READS = 20

    TABLE = 30  # its symbol is the table `word`, or that table's column `names`
    MODEL = 31  # the class `place` stands for the table `word`
    USES_TABLE = 32  # the table `word`, or else that of the first target that leads to a model
    USES_COLUMNS = 33  # the columns `names` of the same. `word` may name several tables.
    STATEMENT = 34  # its symbol is SQL that is known as `word`
    RUNS = 35  # its symbol runs the statement `word`, if there is one


class Topic(IntEnum):
    """The marks of one topic are joined with one another, and with no others."""

    WEB = 0
    MESSAGES = 1
    DEPLOYMENT = 2
    DATA = 3


_KINDS = {
    Topic.WEB: (
        Kind.ROUTE, Kind.ROUTER, Kind.MOUNT, Kind.HOLDS, Kind.PASSES, Kind.BASE, Kind.CLIENT,
        Kind.REQUEST, Kind.SPELLS,
    ),
    Topic.MESSAGES: (Kind.SEND, Kind.RECEIVE, Kind.BIND, Kind.SERVICE, Kind.METHOD, Kind.STUBS),
    Topic.DEPLOYMENT: (
        Kind.DECLARES, Kind.REFERS, Kind.SELECTS, Kind.LABELS, Kind.BUILDS, Kind.SETS, Kind.READS,
    ),
    Topic.DATA: (
        Kind.TABLE, Kind.MODEL, Kind.USES_TABLE, Kind.USES_COLUMNS, Kind.STATEMENT, Kind.RUNS,
    ),
}  # fmt: skip
TOPIC_OF = {kind: topic for topic, kinds in _KINDS.items() for kind in kinds}


class Flag:
    UNSURE = 1  # it counts only if `place` turns out to be a router, or a client
    TRIMS = 2  # a path has no slash at its end
    GLUES = 4  # no slash is put between a prefix and a path
    REPLACES = 8  # the mount's prefix stands in for the router's own
    OVERRIDES = 16  # the mount hides those of base classes
    UNLESS_ROUTER = 32  # the route is only a mount if `other` is a router
    NEEDS_OTHER = 64  # it counts only if `other` exists
    NEEDS_FUNCTION = 128  # it counts if `place` is a router, or its handler is a function
    DEFAULT = 256  # the mount counts only if the router has no other
    ROOTED = 512  # the path ignores every prefix
    STANDS_ALONE = 1024  # what is mounted is an application, which can also run by itself
    PAGE = 2048  # the route is a screen, which a URL with an unknown start is not meant for
    DOTTED = 4096  # prefixes are joined by dots
    EVERY_TARGET = 8192  # each known target counts, and not only the first
    DOCUMENT = 16384  # the request is sent by whoever passes its symbol to a client
    FROM_OTHER = 32768  # the framework sends it for the class `other`, which is its first target
    IN_TEST = 1 << 16  # it was linked in a file of tests
    WRITES = 1 << 24  # the use of a table or column changes it
    ON_SETS_ALONE = 1 << 25  # the method is one of a set of rows, and never of a model


class Mark(Struct, array_like=True, gc=False, omit_defaults=True):
    kind: Annotated[int, Meta(ge=0, le=max(TOPIC_OF))]
    line: Position
    symbol: Position  # the one that it is written in, or is about
    word: str = ""
    text: Text = ()
    place: Place = NOWHERE
    other: Place = NOWHERE
    flags: Position = 0
    targets: tuple[Position, ...] = ()  # expressions
    names: str = ""  # separated by spaces; for a route, the methods of a class that handle it
    # The names that code knows a route by, separated by spaces. Those of its mounts come before.
    title: str = ""


class LinkedMark(Struct, array_like=True, gc=False):
    """See `Mark`. A place is now a text that is the same in every file."""

    kind: int
    path: str
    line: int
    node: int
    word: str
    text: str
    place: str = ""
    other: str = ""
    flags: int = 0
    targets: tuple[int, ...] = ()  # nodes
    names: str = ""
    title: str = ""
    receiver: str = ""  # the class that a request's target is called on, and its bases, a line each
