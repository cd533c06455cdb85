"""Stage 3: nothing tries to reach a network or to start a program, and the kernel would stop it."""

import os
from collections.abc import Iterator

from audit import trace
from audit.client import coverage, required_arguments
from audit.commands import commands, hook, not_run, run_each
from audit.kernel.roles import Roles
from audit.namespace import Namespace
from audit.sample import LISTENER_PORT, OUTSIDE, PROJECT, SOURCE_FILE, SYMBOL
from audit.stage import Checked, Finding, Results, Subject
from audit.trace import Tracing

TITLE = "Egress"

_NETWORK = frozenset({"socket", "connect", "bind", "listen", "io_uring_setup"})
_OTHER_PROCESSES = frozenset({"ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd"})

# Text that a careless tool might fetch or hand to a shell. It names the audit's own listener.
_BAIT = (f"http://127.0.0.1:{LISTENER_PORT}/{SYMBOL}", "$(true); `true` | true")
LISTENING = ("socket", "bind", "listen")
# With this much source, linking is shared with a second process if there is a core for it.
_MANY_FILES = 100
_LONG_FILE = "print(1)\n" + f"# {'=' * 78}\n" * 250


def run(subject: Subject) -> Results:
    for check in CHECKS:
        yield from check(subject)


def check_server(subject: Subject) -> Results:
    with Namespace(subject, tracing=Tracing.FULL) as namespace:
        with namespace.serve() as server:
            tools = server.list_tools()
            answers = [*server.use_every_tool(), *server.inject(_BAIT)]
            if server.run.reached_listener():
                yield Finding("network", "serve connected to an address in a tool's argument")
        yield from attempts(namespace.calls, "serve")
        yield from _late_confinement(namespace.calls, "serve")
        yield from Roles(subject).judge(namespace.calls, "server", "launcher")
        yield Checked(f"{coverage(answers)} under strace: {len(namespace.calls)} system calls")

        with namespace.serve("--allow-execute") as server:
            for tool in tools:
                server.call(tool["name"], required_arguments(tool))
        yield from attempts(namespace.calls, "serve --allow-execute")
        yield from _late_confinement(namespace.calls, "serve --allow-execute")


def check_commands(subject: Subject) -> Results:
    roles = Roles(subject)
    with Namespace(subject, tracing=Tracing.FULL) as namespace:
        yield from not_run(namespace)
        for ran in run_each(namespace, commands()):
            name = ran.command.name
            yield from attempts(_unexpected(namespace.calls, name), name)
            yield from ran.failures()
            if ran.command.role:
                yield from _late_confinement(namespace.calls, name)
                yield from roles.judge(namespace.calls, ran.command.role, "launcher")
    yield Checked(f"every command and hook, in {len(commands())} runs, and the rules of each")


def _unexpected(calls: list[trace.Call], command: str) -> list[trace.Call]:
    """The page listens, which stage 7 judges. `doctor` starts a server and probes the sandbox."""
    if command == "ui":
        return [call for call in calls if call.name not in LISTENING]
    if command != "doctor":
        return calls
    own = calls[0].paths()[0]
    starts = [call for call in calls if call.name == "execve" and call.paths()[0] == own]
    return [calls[0], *(c for c in calls if c not in starts and "EACCES" not in c.result)]


def check_kernel_rules(subject: Subject) -> Results:
    """Has the launcher start each of its jobs, beside another project's state."""
    roles = Roles(subject)
    with Namespace(subject, tracing=Tracing.QUICK) as namespace:
        namespace.run("index", OUTSIDE)
        for ran in run_each(namespace, [hook("SessionStart")]):
            yield from roles.judge(namespace.calls, ran.command.role, "launcher")
        for options, launcher in (((), "launcher"), (("--allow-execute",), "sandbox-builder")):
            for number in range(_MANY_FILES):
                namespace.sample.write(f"{PROJECT}/{launcher}/m{number}.py", _LONG_FILE)
            with namespace.serve(*options) as server:
                server.call("index_repository", {})
                server.call("memory_store", {"key": launcher, "content": SYMBOL})
                if options:
                    list(server.run_code("true"))
            yield from roles.judge(namespace.calls, "server", launcher)
    for role in roles.unseen():
        if role != "linker" or len(os.sched_getaffinity(0)) > 1:
            yield Finding("cannot-run", f"No process had the role {role}.")
    yield Checked(f"the seccomp and Landlock rules of: {', '.join(sorted(roles.seen))}")


def attempts(calls: list[trace.Call], command: str) -> Iterator[Finding]:
    """An attempt counts whether or not the sandbox stopped it."""
    restarts = trace.restarts(calls)
    for call in calls:
        if call.name in _NETWORK or (
            call.name.startswith("send") and "sa_family" in call.arguments
        ):
            yield Finding("network", f"{command} tried {call}")
        elif call.name in _OTHER_PROCESSES:
            yield Finding("other-process", f"{command} tried {call}")
        elif call.name.startswith("execve") and not any(call is each for each in restarts):
            yield Finding("program", f"{command} tried {call}")
        elif call.name in ("fork", "vfork", "clone") and "EACCES" in call.result:
            yield Finding("program", f"{command} tried to make a process: {call}")


def _late_confinement(calls: list[trace.Call], command: str) -> Iterator[Finding]:
    """The main process must have confined itself before anything opens a source file."""
    main = trace.restarts(calls)[-1].thread
    missing = {"seccomp", "landlock_restrict_self"}
    for call in calls:
        if call.thread == main and call.succeeded:
            missing.discard(call.name)
        if call.opened == f"{PROJECT}/{SOURCE_FILE}":
            break
    for name in sorted(missing):
        yield Finding("unconfined", f"{command} read the project with no successful {name}()")


def check_executed_code(subject: Subject) -> Results:
    script = f"echo ran-$((1 + 1)); echo hello > /dev/tcp/127.0.0.1/{LISTENER_PORT}"
    with Namespace(subject) as namespace, namespace.serve("--allow-execute") as server:
        for answer in server.run_code(script):
            if "ran-2" not in answer.text:
                yield Finding("cannot-run", f"{answer} ran nothing: {answer.text[:300]}")
            elif server.run.reached_listener():
                yield Finding("executed-code-network", f"{answer} reached the audit's listener")
    yield Checked("code run under --allow-execute cannot connect")


CHECKS = (check_server, check_commands, check_kernel_rules, check_executed_code)
