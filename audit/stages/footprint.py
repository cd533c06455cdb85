"""Stage 7: it writes only where the docs say, privately, and leaves nothing behind."""

import os
import signal
import stat
from collections.abc import Iterator

from audit.client import coverage
from audit.commands import commands, finish
from audit.installer import check_installer
from audit.leftovers import changed, stray_writes, survivors
from audit.namespace import File, Namespace
from audit.page import check_page
from audit.sample import NOTES, PROJECT, STATE, SYMBOL
from audit.stage import Checked, Finding, Results, Subject
from audit.trace import Tracing

TITLE = "Footprint"

_STAND_IN = f"{PROJECT}/.codekeep-state"


def run(subject: Subject) -> Results:
    for check in CHECKS:
        yield from check(subject)


def check_server(subject: Subject) -> Results:
    with Namespace(subject, tracing=Tracing.QUICK) as namespace:
        before = namespace.files()
        with namespace.serve() as server:
            answers = server.use_every_tool()
            server.call("search_graph", {"query": SYMBOL})
            # Journal files exist only while a database is open.
            yield from _permissions(namespace.files())
            server.hang_up()
            yield from survivors(server.run, "the end of its input")
        yield from stray_writes(namespace.calls, "serve", [STATE, NOTES])
        yield from _leftovers(namespace, before, "serve", [STATE, NOTES])
    yield Checked(f"{coverage(answers)}, under a umask of 0")


def check_commands(subject: Subject) -> Results:
    with Namespace(subject, tracing=Tracing.QUICK) as namespace:
        for command in commands():
            before, allowed = namespace.files(), [STATE, *command.writes]
            with namespace.start(*command.arguments) as run:
                finish(run, command)
                yield from survivors(run, command.name)
            yield from stray_writes(namespace.calls, command.name, allowed)
            yield from _leftovers(namespace, before, command.name, allowed)
    yield Checked("every command and hook")


def check_read_only_state(subject: Subject) -> Results:
    """As in a coding agent's sandbox. Only the stand-in may then appear in the project."""
    with Namespace(subject, tracing=Tracing.QUICK) as namespace:
        namespace.host(STATE).mkdir(parents=True)
        namespace.host(STATE).chmod(0o500)
        for command in (("search", SYMBOL), ("capture",)):
            before = namespace.files()
            status, output = namespace.run(*command, text="Some output.\n")
            if status:
                yield Finding("cannot-run", f"{command[0]} exited with {status}: {output}")
            yield from stray_writes(namespace.calls, command[0], [STATE, _STAND_IN])
            yield from _leftovers(namespace, before, command[0], [_STAND_IN])
    yield Checked("search and capture with a read-only state folder")


def _leftovers(
    namespace: Namespace, before: dict[str, File], command: str, allowed: list[str]
) -> Iterator[Finding]:
    after = namespace.files()
    yield from changed(before, after, command, allowed)
    yield from _permissions(after)
    for path in after:
        if path.endswith((".tmp", ".temp", "~")):
            yield Finding("stray-file", f"{command} left the temporary file {path}")


def _permissions(files: dict[str, File]) -> Iterator[Finding]:
    for path, file in files.items():
        mode = stat.S_IMODE(file.mode)
        # Notes are the project's files, so the user's umask decides who may read them.
        forbidden = 0o7077 if f"{path}/".startswith((f"{STATE}/", f"{_STAND_IN}/")) else 0
        if path.startswith((STATE, NOTES)) and stat.S_ISREG(file.mode):
            forbidden |= 0o7111
        if mode & forbidden:
            yield Finding("permissions", f"{path} has the mode {mode:o}")


def check_killing(subject: Subject) -> Results:
    with Namespace(subject) as namespace:
        before = namespace.files()
        with namespace.serve("--allow-execute") as server:
            server.call("search_graph", {"query": SYMBOL})
            resting = len(server.run.processes())
            for answer in server.run_code('setsid sleep 60 & touch "$TMPDIR/scratch"; sleep 0.1'):
                if len(server.run.survivors(resting)) > resting:
                    yield Finding("executed-code-left", f"{answer} left a process running")
        yield from changed(before, namespace.files(), "executed code", [STATE])

        for number in (signal.SIGTERM, signal.SIGKILL):
            with namespace.serve("--allow-execute") as server:
                namespace.sample.write(f"{PROJECT}/{number.name}.py", "def edited(): pass\n")
                server.call("search_graph", {"query": SYMBOL})
                server.start_code("sleep 60")
                server.run.await_process("sleep")
                os.kill(server.run.processes()[0].pid, number)
                yield from survivors(server.run, number.name)
        # Nothing can tidy up after SIGKILL, so the next start has to.
        before |= namespace.files(PROJECT)
        namespace.run("index")
        yield from changed(before, namespace.files(), "a killed server", [STATE])
    yield Checked("no process or temporary file after executed code, SIGTERM or SIGKILL")


CHECKS = (
    check_server,
    check_commands,
    check_read_only_state,
    check_killing,
    check_installer,
    check_page,
)
