"""Every command and hook, with arguments that make sense in the sample project.

Several stages run them all. One that the binary offers and that is not here fails the audit.
"""

import json
import os
import re
import select
import signal
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from audit.client import PROTOCOL, Json, line_of
from audit.namespace import TOOL_SETS, Namespace, Run
from audit.sample import HOME, PROJECT, SOURCE_FILE, SYMBOL
from audit.stage import Finding

_QUERY = "MATCH (a)-[:CALLS]->(b) RETURN a.qualified_name, b.signature"
_CLAUDE_FILES = (f"{HOME}/.claude", f"{HOME}/.claude.json")


class Command(NamedTuple):
    arguments: tuple[str, ...]
    text: str = ""  # its input
    role: str = "server"  # in policy/sandbox.toml, or "" for one that reads no project
    writes: tuple[str, ...] = ()  # beside the state folder

    @property
    def name(self) -> str:
        return self.arguments[0]

    def __str__(self) -> str:
        return f"`{' '.join(self.arguments)[:60]}`"


class Ran(NamedTuple):
    command: Command
    status: int
    output: str

    def failures(self) -> Iterator[Finding]:
        if self.status or "nothing was recorded" in self.output:
            message = f"{self.command} exited with {self.status}: {self.output[-300:]}"
            yield Finding("cannot-run", message)


def commands(words: str = "work") -> list[Command]:
    """`words` is in all the free text that they are given."""
    return [
        Command(("index",)),
        Command(("serve",), _conversation()),
        Command(("search", SYMBOL)),
        Command(("callers", SYMBOL)),
        Command(("refs", SYMBOL, "--json")),
        Command(("show", SOURCE_FILE)),
        Command(("explain", "app/main.py:5")),
        Command(("impact",)),
        Command(("impact", "--tests")),
        *(Command(("impact", "--format", each)) for each in ("markdown", "sarif", "github")),
        Command(("query", _QUERY)),
        Command(("query", _QUERY, "--format", "csv")),
        Command(("export", "--calls")),
        Command(("capture",), f"error: {words}\n"),
        *agent_session(words),
        Command(("ui",)),
        Command(("install", "--client=claude-code", "--hooks", "--yes"), "", "", _CLAUDE_FILES),
        Command(("doctor",), role=""),
        Command(("uninstall", "--yes"), "", "", _CLAUDE_FILES),
        Command(("--version",), role=""),
    ]


def agent_session(words: str) -> list[Command]:
    """A checkpoint and each hook, so that every part of the record is filled and restored."""
    edit = {"file_path": f"{PROJECT}/{words}.py"}
    tasks = {"todos": [{"description": words, "status": "pending"}]}
    return [
        Command(("call", "memory_update_last", json.dumps({"content": words}))),
        hook("PostToolUse", tool_name="Edit", tool_input=edit),
        failed_command(words),
        hook("AfterTool", tool_name="write_todos", tool_input=tasks),
        hook("PreCompress", trigger="manual"),
        hook("BeforeAgent"),
        hook("SessionStart"),
    ]


def failed_command(line: str) -> Command:
    given = {"command": line}
    return hook("PostToolUseFailure", tool_name="Bash", tool_input=given, error="Exit code 2")


def hook(event: str, **fields: object) -> Command:
    return Command(("hook", event), json.dumps({"cwd": PROJECT, **fields}), "hook")


def run_each(namespace: Namespace, chosen: Iterable[Command]) -> Iterator[Ran]:
    """While a result is looked at, `namespace.calls` are that command's."""
    for command in chosen:
        with namespace.start(*command.arguments) as run:
            ran = finish(run, command)
        yield ran


def finish(run: Run, command: Command) -> Ran:
    if command.name == "ui":
        # It serves from when it prints its address until it is stopped.
        select.select([run.stdout], [], [], 30)
        if run.stdout.readline():
            os.kill(run.processes()[0].pid, signal.SIGTERM)
    return Ran(command, *run.finish(command.text))


def not_run(namespace: Namespace) -> Iterator[Finding]:
    """The binary names what it has when it is asked for what it has not."""
    events = {each.arguments[1] for each in commands() if each.name == "hook"}
    for kind, question, listing, known in (
        ("command", ["none"], r"commands are: ([^.]+)", {each.name for each in commands()}),
        ("hook", ["hook", "--help"], r"\n +EVENT +([^;]+);", events),
        ("set of tools", ["serve", "--tools=none"], r"Choose from ([^.]+)", set(TOOL_SETS)),
    ):
        found = re.search(listing, namespace.run(*question)[1])
        if not found:
            yield Finding("cannot-run", f"`{' '.join(question)}` lists no {kind}.")
        for name in sorted(set(re.split(r",\s+", found[1])) - known) if found else ():
            yield Finding(
                "not-run", f"The audit does not run the {kind} {name}", "audit/commands.py"
            )


def _conversation() -> str:
    client = {"name": "audit", "version": "1"}
    opening = {"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client}
    search = {"name": "search_graph", "arguments": {"query": SYMBOL}}
    messages: list[Json] = [
        {"id": 1, "method": "initialize", "params": opening},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": search},
    ]
    return b"".join(line_of({"jsonrpc": "2.0", **each}) for each in messages).decode()
