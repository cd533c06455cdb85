"""An MCP client that can send any bytes at all, and that finds arguments for any tool."""

import json
import os
import re
import select
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

from audit.sample import PROJECT, SOURCE_FILE, SYMBOL

Json = dict[str, Any]

REPLY_SECONDS = 40.0
PROTOCOL = "2025-06-18"

# Arguments that make sense in the sample project, by parameter or by `tool.parameter`. They only
# help a call to get further: a parameter that is not here gets a value of its type.
_EXAMPLES: Json = {
    "path": SOURCE_FILE,
    "repo_path": PROJECT,
    "project": PROJECT,
    "project_root": PROJECT,
    "file_pattern": "*.py",
    "label": "Method",
    "base_branch": "main",
    "resource": SOURCE_FILE,
    "content": "# Use a pool\n\nCallers acquire connections from it.",
    "code": "echo hello",
    "commands": ["echo hello"],
    "query_graph.query": "MATCH (a)-[:CALLS]->(b) RETURN a.name, b.name",
    "ingest_traces.path": "trace.folded",
    "get_architecture.path": "app",
    "explain_line.location": "app/main.py:5",
}
_CODE = {"code", "command", "commands", "script"}
_OF_TYPE: Json = {"integer": 1, "number": 1, "boolean": True, "object": {}, "array": [SYMBOL]}


class ServerGone(Exception):
    """The server exited, or stopped answering."""


class Answer(NamedTuple):
    tool: str
    arguments: Json
    text: str
    failed: bool

    def __str__(self) -> str:
        return f"{self.tool} {json.dumps(self.arguments)[:200]}"


class Client:
    def __init__(self, stdin: IO[bytes], stdout: IO[bytes], errors: Callable[[], str]) -> None:
        self._stdin = stdin
        self._stdout = stdout
        self._errors = errors
        self._unread = bytearray()
        self._last_id = 0
        self._refusals: dict[str, str] = {}
        self.greeting: Json = {}
        self.messages: list[Json] = []  # received, and not yet claimed by `reply_to`
        self.noise: list[bytes] = []  # lines that are not JSON-RPC
        os.set_blocking(stdin.fileno(), False)

    def handshake(self) -> None:
        client = {"name": "audit", "version": "1"}
        opening = {"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client}
        self.greeting = self.request("initialize", opening)["result"]
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def hang_up(self) -> None:
        with suppress(OSError):
            self._stdin.close()

    def send(self, message: Json | bytes) -> None:
        """Write a message, or raw bytes, reading meanwhile so that neither side can block."""
        data = memoryview(message if isinstance(message, bytes) else line_of(message))
        end = time.monotonic() + REPLY_SECONDS
        while data:
            if self._pump(end, writing=True):
                try:
                    data = data[os.write(self._stdin.fileno(), data[: 1 << 16]) :]
                except BrokenPipeError:
                    raise ServerGone(f"The server exited. {self._errors()}") from None

    def new_request(self, method: str, parameters: Any = None) -> Json:
        self._last_id += 1
        request = {"jsonrpc": "2.0", "id": self._last_id, "method": method}
        return request if parameters is None else {**request, "params": parameters}

    def request(self, method: str, parameters: Any = None) -> Json:
        request = self.new_request(method, parameters)
        self.send(request)
        return self.reply_to(request["id"])

    def reply_to(self, *ids: object, seconds: float = REPLY_SECONDS) -> Json:
        end = time.monotonic() + seconds
        while True:
            for position, message in enumerate(self.messages):
                if "method" not in message and message.get("id") in ids:
                    return self.messages.pop(position)
            self._pump(end)

    def call(self, tool: str, arguments: Json) -> Answer:
        reply = self.request("tools/call", {"name": tool, "arguments": arguments})
        return Answer(tool, arguments, "\n".join(_strings(reply)), is_failure(reply))

    def list_tools(self) -> list[Json]:
        page = self.request("tools/list")["result"]
        tools: list[Json] = page["tools"]
        while page.get("nextCursor"):
            page = self.request("tools/list", {"cursor": page["nextCursor"]})["result"]
            tools += page["tools"]
        if not tools:
            raise ServerGone("The server lists no tools.")
        return tools

    def use_every_tool(self, tools: Iterable[Json] | None = None) -> list[Answer]:
        """Call each tool in each of its modes, and with each of its parameters."""
        answers = []
        for tool in self.list_tools() if tools is None else tools:
            parameters = self.parameters(tool)
            for base in _modes(tool):
                answers.append(self.call(tool["name"], base))
                for name in sorted(parameters.keys() - base.keys()):
                    value = _example(tool, name, parameters[name])
                    answers.append(self.call(tool["name"], {**base, name: value}))
        return answers

    def inject(self, texts: Iterable[str], tools: Iterable[Json] | None = None) -> Iterator[Answer]:
        """Put each text in each argument that can hold text, of each tool in each mode."""
        texts = list(texts)
        for tool in self.list_tools() if tools is None else tools:
            parameters = self.parameters(tool)
            for base in _modes(tool):
                for name, schema in parameters.items():
                    for text in texts:
                        for value in _carriers(schema, text):
                            yield self.call(tool["name"], {**base, name: value})

    def run_code(self, code: str) -> Iterator[Answer]:
        """Give a shell script to every tool that takes code or commands."""
        return (self.call(name, arguments) for name, arguments in self._code_calls(code))

    def start_code(self, code: str) -> None:
        name, arguments = self._code_calls(code)[0]
        self.send(self.new_request("tools/call", {"name": name, "arguments": arguments}))

    def _code_calls(self, code: str) -> list[tuple[str, Json]]:
        calls = [
            (tool["name"], {**required_arguments(tool), name: value})
            for tool in self.list_tools()
            for name, schema in tool["inputSchema"].get("properties", {}).items()
            if name in _CODE
            for value in _carriers(schema, code)
        ]
        if not calls:
            raise ServerGone("No tool takes code, although execution is allowed.")
        return calls

    def parameters(self, tool: Json) -> dict[str, Json]:
        """The listed parameters, and those that only an error message names."""
        name = tool["name"]
        if name not in self._refusals:
            self._refusals[name] = self.call(name, {"no_such_parameter": 1}).text
        usage = re.search(r"It takes: ([\w, ]+)", self._refusals[name])
        unlisted = usage[1].split(", ") if usage and usage[1] != "nothing" else []
        return {**{each: {} for each in unlisted}, **tool["inputSchema"].get("properties", {})}

    def _pump(self, end: float, writing: bool = False) -> bool:
        """Wait for output, or for room to write. Returns whether there is room."""
        timeout = max(0.0, end - time.monotonic())
        readable, writable, _ = select.select(
            [self._stdout], [self._stdin] if writing else [], [], timeout
        )
        if not (readable or writable) or not timeout:
            raise ServerGone(f"The server stopped answering. {self._errors()}")
        if readable:
            data = os.read(self._stdout.fileno(), 1 << 20)
            if not data:
                raise ServerGone(f"The server exited. {self._errors()}")
            self._unread += data
            if b"\n" in data:
                *lines, self._unread = self._unread.split(b"\n")
                for line in lines:
                    self._receive(bytes(line))
        return bool(writable)

    def _receive(self, line: bytes) -> None:
        with suppress(ValueError, RecursionError):
            message = json.loads(line)
            if isinstance(message, dict) and message.get("jsonrpc") == "2.0":
                self.messages.append(message)
                return
        self.noise.append(line)


def line_of(message: Any) -> bytes:
    return json.dumps(message).encode() + b"\n"


def is_failure(reply: Json) -> bool:
    return "error" in reply or bool(reply["result"].get("isError"))


def is_read_only(tool: Json) -> bool:
    return bool(tool.get("annotations", {}).get("readOnlyHint"))


def tally(answers: list[Answer]) -> str:
    return f"{len(answers)} calls of {len({answer.tool for answer in answers})} tools"


def coverage(answers: list[Answer]) -> str:
    tools = {answer.tool for answer in answers}
    refused = sorted(tools - {answer.tool for answer in answers if not answer.failed})
    note = f" (no call of {', '.join(refused)} succeeded)" if refused else ""
    return tally(answers) + note


def required_arguments(tool: Json) -> Json:
    schema = tool["inputSchema"]
    return {n: _example(tool, n, schema["properties"][n]) for n in schema.get("required", ())}


def _modes(tool: Json) -> Iterator[Json]:
    """The required arguments, alone and with each value of each choice and switch."""
    base = required_arguments(tool)
    yield base
    for name, each in tool["inputSchema"].get("properties", {}).items():
        for value in each.get("enum", [True] if each.get("type") == "boolean" else ()):
            if value not in (base.get(name), each.get("default")):
                yield {**base, name: value}


def _example(tool: Json, name: str, schema: Json) -> Any:
    if "enum" in schema:
        return schema["enum"][0]
    known = _EXAMPLES.get(f"{tool['name']}.{name}", _EXAMPLES.get(name))
    return known or _OF_TYPE.get(schema.get("type", ""), SYMBOL)


def _carriers(schema: Json, text: str) -> Iterator[Any]:
    kind = schema.get("type", "string")
    if kind == "array":
        yield from ([value] for value in _carriers(schema.get("items", {}), text))
    elif kind == "object":
        yield dict.fromkeys(schema.get("properties") or [text], text)
    elif kind == "string" and "enum" not in schema:
        yield text


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
