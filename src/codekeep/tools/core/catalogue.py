"""The catalogue of tools. A tool is one typed function, and all else is derived from it.

    @tool(read_only=True)
    def get_outline(
        project: Project,
        path: Annotated[str, "A folder or a file"] = "",
        limit: Annotated[int, Range(1, 500)] = 50,
    ) -> Outline:
        '''What the agent reads in the list of tools.

        Later paragraphs appear only in the reference page.
        '''

The first parameter is `project` or `workspace`. A tool that takes a project gets an optional
`project` argument that picks it. The others may be str, int, float, bool, a Literal, a list or a
dict, or `X | None`. A union is listed as its first member and accepts them all.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from importlib import import_module
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import msgspec

from codekeep.errors import UsageError
from codekeep.host.deadline import QUERY_SECONDS
from codekeep.tools.core.rendering import Answer, one_line

# Set -> module of `tools` -> tools. A command imports only the module that it calls.
SETS: dict[str, dict[str, tuple[str, ...]]] = {
    "graph": {
        "search": ("search_graph",),
        "trace": ("trace_call_path",),
        "refs": ("find_references",),
        "snippet": ("get_code_snippet",),
        "outline": ("get_outline",),
        "grep": ("search_code",),
        "query": ("query_graph", "get_graph_schema"),
        "architecture": ("get_architecture",),
        "impact": ("detect_changes",),
        "ingest": ("ingest_traces",),
        "decisions": ("manage_adr",),
        "projects": ("index_repository", "index_status", "list_projects", "delete_project"),
    },
    "memory": {
        "memory": (
            "memory_store",
            "memory_retrieve",
            "memory_search",
            "memory_delete",
            "memory_get_last",
            "memory_update_last",
        )
    },
    "context": {"context": ("ctx_index", "ctx_search")},
    "view": {"map": ("get_map",), "explain": ("explain_line",)},
    "execute": {"execution": ("ctx_execute", "ctx_batch_execute")},
}
DEFAULT_SETS = ("graph", "memory", "context")
OPEN_SETS = (*DEFAULT_SETS, "view")  # all that need no permission
MAX_REQUEST_BYTES = 16 << 20
MAX_SHORT_CHARS = 10_000

Preparation = Callable[[Any, dict[str, Any]], None]

PROJECT_MEANING = "A project's name, or a path in it. The first root by default"
_LARGEST = 2**31 - 1
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object"}
_Function = TypeVar("_Function", bound=Callable[..., Answer])


class Range(NamedTuple):
    """The values that a number may take, both ends included."""

    low: int
    high: int = _LARGEST

    @property
    def is_bounded(self) -> bool:
        return self.high < _LARGEST


class Unlisted:
    """Marks a parameter that is accepted and documented, but left out of the list of tools."""


class Explained(NamedTuple):
    """The meaning of a parameter whose name tells an agent enough. Only people are shown it."""

    text: str


class Short:
    """Marks a name, a path or a pattern, which is refused past `MAX_SHORT_CHARS`."""


class ToolParameter(NamedTuple):
    name: str
    type: Any
    default: Any  # msgspec.NODEFAULT when it is required
    description: str = ""
    range: Range | None = None
    listed: bool = True
    short: bool = False
    explanation: str = ""

    @property
    def required(self) -> bool:
        return self.default is msgspec.NODEFAULT

    def schema(self) -> dict[str, Any]:
        schema = _schema_of(self.type)
        if self.description:
            schema["description"] = self.description
        if not self.required and self.default:
            schema["default"] = self.default
        return schema

    def check(self, value: object) -> Any:
        """The value as the tool takes it. Models often quote numbers, so "3" passes for 3."""
        try:
            checked = msgspec.convert(_unquoted(value, self.type), self.type, strict=False)
            encoded = msgspec.json.encode(checked)
        except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
            choices = self.schema().get("enum")
            reason = f"Choose from {', '.join(choices)}" if choices else one_line(str(error))
            raise UsageError(f'Bad value for "{self.name}". {reason}.') from None
        if self.short and len(checked if type(checked) is str else encoded) > MAX_SHORT_CHARS:
            raise UsageError(f'"{self.name}" may have {MAX_SHORT_CHARS:,} characters at most.')
        if self.range and not self.range.low <= checked <= self.range.high:
            raise UsageError(f'"{self.name}" must be from {self.range.low} to {self.range.high}.')
        return checked


class Tool:
    """A function, with what its signature and its decorator say about it."""

    def __init__(
        self,
        function: Callable[..., Answer],
        *,
        read_only: bool,
        destructive: bool,
        needs_graph: bool,
        quick: bool,
        prepare: Preparation | None,
        about: Callable[[dict[str, Any]], str] | None,
        command_seconds: float,
    ) -> None:
        self.function = function
        self.name = function.__name__
        self.read_only = read_only
        self.destructive = destructive
        self.quick = quick and not prepare
        self.prepare = prepare
        self.about = about
        self.command_seconds = command_seconds
        self.takes_project = function.__code__.co_varnames[0] == "project"
        self.needs_graph = needs_graph and self.takes_project

    @cached_property
    def paragraphs(self) -> list[str]:
        return [" ".join(part.split()) for part in (self.function.__doc__ or "").split("\n\n")]

    @property
    def description(self) -> str:
        return self.paragraphs[0]

    @cached_property
    def parameters(self) -> dict[str, ToolParameter]:
        function, code = self.function, self.function.__code__
        positional = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
        defaults.update(function.__kwdefaults__ or {})
        parameters = {
            name: _parameter(
                name, function.__annotations__[name], defaults.get(name, msgspec.NODEFAULT)
            )
            for name in code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
        }
        if self.takes_project:
            parameters["project"] = ToolParameter(
                "project", str, "", short=True, explanation=PROJECT_MEANING
            )
        return parameters

    def schema(self) -> dict[str, Any]:
        """A flat JSON schema with one type for each property, which every client accepts."""
        listed = [each for each in self.parameters.values() if each.listed]
        schema: dict[str, Any] = {
            "type": "object",
            "properties": {each.name: each.schema() for each in listed},
        }
        if required := [each.name for each in listed if each.required]:
            schema["required"] = required
        return schema

    def check(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments as the function takes them. A null counts as an omitted argument."""
        checked = {}
        for name, value in arguments.items():
            if name not in self.parameters:
                raise UsageError(f'{self.name} has no argument "{one_line(name)}". {self._usage()}')
            if value is not None:
                checked[name] = self.parameters[name].check(value)
        for name, parameter in self.parameters.items():
            if name not in checked and parameter.required:
                raise UsageError(f'{self.name} needs "{name}". {self._usage()}')
        return checked

    def _usage(self) -> str:
        return f"It takes: {', '.join(self.parameters) or 'nothing'}."


_tools: dict[str, Tool] = {}


def tool(
    *,
    read_only: bool,
    destructive: bool = False,
    needs_graph: bool = True,
    quick: bool = False,
    prepare: Preparation | None = None,
    about: Callable[[dict[str, Any]], str] | None = None,
    command_seconds: float = QUERY_SECONDS,
) -> Callable[[_Function], _Function]:
    """Register a function that `SETS` names.

    With `needs_graph`, the project is brought up to date first, and the call reads one snapshot.
    A `quick` tool only reads and nearly always ends within a few milliseconds, so the server
    tries it without a thread, and starts it again in one if its SQL takes longer.
    `prepare` gets the project and the arguments before the snapshot is taken.
    `about` gets the arguments, and names a symbol if its direct uses are all that the call reads.
    `command_seconds` is its time limit on the command line.
    """

    def register(function: _Function) -> _Function:
        _tools[function.__name__] = Tool(
            function,
            read_only=read_only,
            destructive=destructive,
            needs_graph=needs_graph,
            quick=quick,
            prepare=prepare,
            about=about,
            command_seconds=command_seconds,
        )
        return function

    return register


def modules_by_tool(sets: Iterable[str]) -> dict[str, str]:
    """The tools of some sets, in the order they are listed, each with its module."""
    return {
        name: f"codekeep.tools.{module}"
        for each in sets
        for module, names in SETS[each].items()
        for name in names
    }


def find_tool(name: str, sets: Iterable[str] = DEFAULT_SETS) -> Tool:
    modules = modules_by_tool(sets)
    if name not in modules:
        raise UsageError(f'No tool "{one_line(name)}". The tools are: {", ".join(modules)}.')
    import_module(modules[name])
    return _tools[name]


def load_tools(sets: Iterable[str] = DEFAULT_SETS) -> dict[str, Tool]:
    return {name: find_tool(name, sets) for name in modules_by_tool(sets)}


def _parameter(name: str, annotation: Any, default: Any) -> ToolParameter:
    annotated = get_origin(annotation) is Annotated
    value_type, *notes = get_args(annotation) if annotated else [annotation]
    return ToolParameter(
        name,
        value_type,
        default,
        description=next((note for note in notes if isinstance(note, str)), ""),
        range=next((note for note in notes if isinstance(note, Range)), None),
        listed=Unlisted not in notes,
        short=Short in notes,
        explanation=next((note.text for note in notes if isinstance(note, Explained)), ""),
    )


def _unquoted(value: object, value_type: Any) -> object:
    """Some clients send a list or an object as JSON text: `"tags": "[\\"a\\", \\"b\\"]"`."""
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    if value.lstrip()[0] == "{" and _schema_of(value_type)["type"] == "string":
        return value  # A note's content may well be JSON text.
    try:
        return msgspec.json.decode(value, type=value_type)
    except msgspec.DecodeError:
        return value  # Such as the query `[ERROR] timeout`.


def _schema_of(value_type: Any) -> dict[str, Any]:
    origin, members = get_origin(value_type), get_args(value_type)
    if origin in (Union, UnionType):
        return _schema_of(next(member for member in members if member is not NoneType))
    if origin is Literal:
        return {"type": "string", "enum": list(members)}
    if origin in (list, tuple):
        return {"type": "array", "items": _schema_of(members[0])}
    return {"type": _JSON_TYPES[origin or value_type]}
