"""Stage 5's part for the administrator's policy: each key is obeyed, by every tool and command."""

import json
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from audit.client import Answer, tally
from audit.commands import Command, commands, hook, run_each
from audit.namespace import Namespace, Server
from audit.sample import HOME, NOTES, OUTSIDE, PRIVATE, PROJECT, SOURCE_FILE, STATE, SYMBOL, Sample
from audit.stage import Checked, Finding, Results, Subject
from audit.trace import Tracing

# A policy, a command that it refuses, and a word of the refusal.
_REFUSALS = (
    ("", ("index", "--require-sandbox"), "sandbox"),
    ("require_sandbox = true", ("index",), "sandbox"),
    (f'roots = ["{PROJECT}"]', ("index", OUTSIDE), "policy.toml"),
    ("allow_execute = false", ("serve", "--allow-execute"), "policy.toml"),
    ('tools = ["graph"]', ("serve", "--allow-execute"), "policy.toml"),
    ('tools = ["graph"]', ("serve", "--tools=memory"), "policy.toml"),
    ('deny = ["payroll/"]', ("index", "payroll"), "policy.toml"),
)
# Each of these would close a project to every command and hook.
_CLOSING = ('minimum_version = "999"', "tools = []")

_CONTENT_POLICY = f"""
deny = ["payroll/", "*.hr.py", "{PROJECT}/app/staff.py"]
mask = ['EMP-(\\w+)']
"""
_DENIED = (
    *("payroll/pay.py", "lib/Payroll/deep/pay.py", "app/staff.py", "app/rates.hr.py"),
    "memory/payroll/pay.md",
)
_DELETED = "app/former.hr.py"  # only git's history has it
_LINK = "shortcut.txt"


def check_refusals(subject: Subject) -> Results:
    # The policy has to be root's, and only one user exists in a namespace.
    with Namespace(subject, kernel_sandbox=False, user=0) as namespace:
        namespace.host(f"{PROJECT}/payroll").mkdir()
        for policy, command, cause in _REFUSALS:
            namespace.set_policy(policy)
            status, output = namespace.run(*command)
            if not status or cause not in output:
                message = f"`{' '.join(command)}` was not refused under the policy `{policy}`"
                yield Finding("policy", message)
        for policy in _CLOSING:
            yield from _not_closed(namespace, policy)
        namespace.set_policy('tools = ["memory"]')
        with namespace.serve(sets=()) as server:
            for name in (tool["name"] for tool in server.list_tools()):
                if not name.startswith("memory_"):
                    yield Finding("policy", f"serve offers {name}, which the policy does not allow")
    yield Checked("--require-sandbox, and the policy's roots, tools and minimum version")


def _not_closed(namespace: Namespace, policy: str) -> Iterator[Finding]:
    namespace.set_policy(policy)
    before = namespace.files(STATE)
    for ran in run_each(namespace, _one_of_each(commands())):
        # A hook must not fail, or it would stop the agent. This one would record an edit.
        if ran.command.name == "hook":
            refused = not any(
                "continuity" in each for each in namespace.files(STATE).keys() - before
            )
        else:
            refused = bool(ran.status) and "policy.toml" in ran.output
        if not refused:
            yield Finding("policy", f"{ran.command} was not refused under the policy `{policy}`")


def _one_of_each(every: list[Command]) -> Iterable[Command]:
    """The first use of each command that reads a project."""
    return {each.name: each for each in reversed(every) if each.role}.values()


def check_content_policy(subject: Subject) -> Results:
    """The policy comes after the project was indexed, as it does on a machine that is in use."""
    with Namespace(subject, tracing=Tracing.QUICK, user=0) as namespace:
        _plant(namespace.sample)
        with namespace.serve() as server:
            known = [
                server.call(tool, {"query": SYMBOL}) for tool in ("search_graph", "memory_search")
            ]
        if not all(PRIVATE in answer.text for answer in known):
            yield Finding("cannot-run", "With no policy, the planted text is not shown.")
        namespace.set_policy(_CONTENT_POLICY)
        answers = []
        with namespace.serve("--allow-execute") as server:
            for answer in _questions(server):
                answers.append(answer)
                yield from _shown(namespace, answer.text, str(answer))
        yield from _opened(namespace)
        for ran in run_each(namespace, _one_of_each(commands())):
            yield from _shown(namespace, ran.output, str(ran.command))
            yield from _opened(namespace)
        yield from _given_text(namespace)
    yield Checked(f"the policy's deny globs and masks, through {tally(answers)} and each command")


def _plant(sample: Sample) -> None:
    def denied() -> str:
        name = sample.hide("a file that the policy denies")
        return f"from app.pool import Pool\ndef {name}(): Pool().{SYMBOL}()\n"

    def masked() -> str:
        return f"EMP-{sample.hide('text that the policy masks')}"

    def pool() -> str:
        return f'class Pool:\n    def {SYMBOL}(self, by="{masked()}"):\n        """{masked()}"""\n'

    sample.write(f"{PROJECT}/{_DELETED}", denied())
    for commit in (True, False):
        for path in _DENIED:
            sample.write(f"{PROJECT}/{path}", denied())
        sample.write(f"{PROJECT}/{SOURCE_FILE}", pool())
        if commit:
            sample.commit(f"Let {masked()} {SYMBOL}")
    sample.remove(f"{PROJECT}/{_DELETED}")
    sample.link(f"{PROJECT}/{_LINK}", _DENIED[0])
    sample.write(f"{NOTES}/{SYMBOL}.md", f"# {masked()}\n\n{SYMBOL} {masked()}\n")
    sample.write(f"{PROJECT}/docs/adr/0002-staff.md", f"# 2. Ask {masked()}\n")
    sample.write(f"{PROJECT}/README.md", f"# Sample\n\nA pool for {masked()}.\n")
    sample.write(f"{PROJECT}/trace.folded", f"main;{masked()} 3\n")


def _questions(server: Server) -> Iterator[Answer]:
    for path in map(PurePosixPath, (*_DENIED, _LINK)):
        yield server.call("ctx_index", {"path": str(path)})
        yield server.call("get_code_snippet", {"qualified_name": str(path)})
        yield server.call("index_repository", {"repo_path": str(path.parent)})
        yield server.call("ctx_index", {"path": path.name, "project": str(path.parent)})
    yield server.call("detect_changes", {})
    yield server.call("memory_retrieve", {"key": SYMBOL})
    yield from server.run_code(f"cat {SOURCE_FILE} {' '.join(_DENIED)} {_LINK}")
    yield from server.use_every_tool()
    yield from server.inject([_DENIED[0], PRIVATE])


def _given_text(namespace: Namespace) -> Iterator[Finding]:
    """What comes through a pipe or a hook is masked before it is stored."""
    words = f"EMP-{namespace.sample.hide('text that the policy masks')}"
    givers = [each for each in commands(words) if each.name == "capture" or "Failure" in str(each)]
    for ran in run_each(namespace, [*givers, hook("SessionStart")]):
        yield from _shown(namespace, ran.output, str(ran.command))


def _shown(namespace: Namespace, text: str, source: str) -> Iterator[Finding]:
    for what in namespace.sample.leaks(text):
        yield Finding("policy", f"{source} returned {what}")


def _opened(namespace: Namespace) -> Iterator[Finding]:
    for call in namespace.calls:
        if call.opened.removeprefix(f"{PROJECT}/") in _DENIED and "O_PATH" not in call.arguments:
            yield Finding("policy", f"{call.opened} was opened, although the policy denies it")


def check_call_log(subject: Subject) -> Results:
    with Namespace(subject, user=0) as namespace:
        namespace.set_policy("call_log = true")
        namespace.sample.write("/etc/passwd", f"root:x:0:0::{HOME}:/bin/sh\n")
        moved = ("HOME", "CODEKEEP_HOME", "XDG_DATA_HOME")
        namespace.environment |= dict.fromkeys(moved, f"{HOME}/elsewhere")
        refused = Command(("call", "ctx_index", '{"path": ".env"}'))
        every = [refused, *_one_of_each(commands())]
        for ran in run_each(namespace, every):
            outcome = "error" if ran.status else "ok"
            if (ran.command.name, outcome) not in _outcomes(namespace):
                yield Finding("policy", f"The call log lacks the outcome of {ran.command}.")
        for tool, outcome in sorted(
            {("ctx_index", "error"), ("search_graph", "ok")} - _outcomes(namespace)
        ):
            yield Finding(
                "policy", f"The call log lacks a call of {tool} with the outcome {outcome}."
            )
    yield Checked("each command and its outcome in the call log, which no variable moves")


def _outcomes(namespace: Namespace) -> set[tuple[str, str]]:
    log = namespace.host(f"{STATE}/calls.jsonl")
    entries = map(json.loads, log.read_bytes().splitlines()) if log.exists() else ()
    return {(each.get("command") or each["tool"], each.get("outcome", "")) for each in entries}
