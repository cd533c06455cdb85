"""Stage 2's part for what agents are told. Each text must equal its reviewed copy."""

import ast
import json
import re
import sys
from collections.abc import Callable, Iterator
from difflib import unified_diff
from itertools import islice
from typing import Any

from audit import spelling
from audit.commands import agent_session, run_each
from audit.namespace import BINARY, Namespace
from audit.sample import STATE
from audit.stage import Checked, Finding, Results, Subject

# Three words in a row.
_PROSE = re.compile(r"[A-Za-z][,.:]?\s+[A-Za-z]+[,.:]?\s+[A-Za-z]")
_SHOWN_CHANGES = 10


def check_descriptions(subject: Subject) -> Results:
    """All that the server tells an agent about itself, at first and after it has been used."""
    reviewed = json.loads((subject.policy / "tools.json").read_text("utf-8"))
    for offered in descriptions(subject):
        for name in sorted(reviewed.keys() | offered.keys()):
            if offered.get(name) != reviewed.get(name):
                message = f"{name} differs from its reviewed copy: {json.dumps(offered.get(name))}"
                yield Finding("unreviewed-description", message[:500], "audit/policy/tools.json")
        for _, code in spelling.hidden_characters(json.dumps(offered, ensure_ascii=False)):
            yield Finding("hidden-character", f"{code} in the list of tools")
    yield Checked(f"{len(reviewed) - 1} tool descriptions and the server's instructions")


def descriptions(subject: Subject) -> Iterator[dict[str, Any]]:
    with Namespace(subject) as namespace, namespace.serve("--allow-execute") as server:
        greeting = {key: server.greeting.get(key) for key in ("instructions", "capabilities")}
        yield {"(server)": greeting, **{tool["name"]: tool for tool in server.list_tools()}}
        server.use_every_tool()
        yield {"(server)": greeting, **{tool["name"]: tool for tool in server.list_tools()}}


def check_installed_text(subject: Subject) -> Results:
    yield from _compared(subject, "installed.txt", "what install writes for each client")


def check_hook_text(subject: Subject) -> Results:
    yield from _compared(subject, "hooks.txt", "what the hooks print")


def check_sentences(subject: Subject) -> Results:
    yield from _compared(subject, "sentences.txt", "wording in the source")


def _compared(subject: Subject, name: str, what: str) -> Results:
    reviewed = (subject.policy / name).read_text("utf-8").splitlines()
    found = PINNED[name](subject)
    changes = islice(unified_diff(reviewed, found, n=0), 2, None)
    for change in islice((each for each in changes if each[0] != "@"), _SHOWN_CHANGES):
        message = f"Not as reviewed, so run `make review`: {change[:300]}"
        yield Finding("unreviewed-text", message, f"audit/policy/{name}")
    yield Checked(f"{len(found)} lines of {what}")


def _installed(subject: Subject) -> list[str]:
    """Each file that `install` makes in any scope. Files with the same text share it."""
    paths_by_text: dict[str, list[str]] = {}
    with Namespace(subject) as namespace:
        before = namespace.files()
        refusal = namespace.run("install", "--client=")[1]
        clients = [
            f"--client={id}" for id in re.findall(r"[\w-]+", refusal.split("choose from")[1])
        ]
        for scope in ("user", "project"):
            namespace.run("install", *clients, "--hooks", "--yes", "--scope", scope)
        for path, file in sorted(namespace.files().items()):
            if file.content and file != before.get(path) and not path.startswith(STATE):
                paths_by_text.setdefault(file.content.decode(), []).append(path)
        paths_by_text[namespace.run("install", "--managed", "--hooks")[1]] = ["--managed"]
    lines = []
    for text, paths in paths_by_text.items():
        # A canary's copy of the source takes the program beside the audit's Python for itself.
        text = text.replace(f"{sys.prefix}/bin/codekeep", BINARY)
        lines += [*(f"=== {path}" for path in paths), *map(_visible, text.split("\n"))]
    return lines


def _hooks(subject: Subject) -> list[str]:
    lines = []
    with Namespace(subject) as namespace:
        for ran in run_each(namespace, agent_session("work")):
            if ran.command.name == "hook":
                lines += [f"=== {ran.command}", *map(_visible, ran.output.splitlines())]
    return lines


def _sentences(subject: Subject) -> list[str]:
    """Answers and errors are made of these, also on paths that no run of the audit takes."""
    modules = (path for path in subject.source_files() if path.suffix == ".py")
    texts = {text for path in modules for text in _texts(ast.parse(path.read_bytes()))}
    return sorted({_visible(" ".join(text.split())) for text in texts if _PROSE.search(text)})


def _texts(node: ast.AST) -> Iterator[str]:
    """Strings, with `{}` for a value. Of docstrings only a tool's is shown, as its help."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.Constant(value=str(text)):
            yield text
        case ast.JoinedStr(values=parts):
            yield "".join(str(p.value) if isinstance(p, ast.Constant) else "{}" for p in parts)
            values = [part for part in parts if not isinstance(part, ast.Constant)]
            yield from (text for value in values for text in _texts(value))
            return
        case ast.FunctionDef(decorator_list=[ast.Call(func=ast.Name(id="tool"))]):
            yield ast.get_docstring(node) or ""
    for child in ast.iter_child_nodes(node):
        yield from _texts(child)


def _visible(line: str) -> str:
    return re.sub(r"[^ -~]", lambda found: ascii(found[0])[1:-1], line)


# The files in `policy/` that `make review` writes anew, each with what makes its lines.
PINNED: dict[str, Callable[[Subject], list[str]]] = {
    "installed.txt": _installed,
    "hooks.txt": _hooks,
    "sentences.txt": _sentences,
}
