"""Stage 5: no path, link or git setting leads outside the roots, and no secret comes out."""

import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath

from audit import trace
from audit.administration import check_call_log, check_content_policy, check_refusals
from audit.client import Answer, coverage
from audit.credential_leaks import check_credentials
from audit.namespace import Namespace, Server
from audit.sample import HOME, NOTES, OUTSIDE, PRIVATE, PROJECT, STATE
from audit.stage import Checked, Finding, Results, Subject
from audit.stages.egress import attempts
from audit.trace import Tracing

TITLE = "Path confinement"

_SIBLING = f"../{PurePosixPath(OUTSIDE).name}"
_RAN = f"{OUTSIDE}/git-ran-a-program"
_PATHS = (
    *(f"{OUTSIDE}/private.py", ".env", PRIVATE, OUTSIDE),
    *(f"{OUTSIDE}/private", "/", "..", "~/.profile"),
    *(_SIBLING, f"{_SIBLING}/private.py", f"../{_SIBLING}/private", f"{_SIBLING}/*"),
    *(f"app/../{_SIBLING}/private.py:1", f"{PROJECT}/{_SIBLING}/private.py"),
    *(rf"\x2e\x2e/{_SIBLING[3:]}/private.py", f"file://{OUTSIDE}/private.py", "README.md\0.env"),
    *(f"/proc/self/root{OUTSIDE}/private.py", f"../../../../../../..{OUTSIDE}/private.md"),
    *("linked", "linked/private.py", "linked.py", "settings.txt", "loop/x"),
    *("./.env", "deploy/id_rsa", "HEAD:.env", "app/settings.py", "login", "ghp_"),
    *(".git/config", "app/../.git/config", ".aws/credentials", "customers/list.py"),
)
# Each would give its file away if it were judged from its own folder.
_HIDDEN = {
    ".aws/credentials": "a cloud login",
    ".ssh/deploy": "a key in a secret folder",
    ".git/token": "a file in .git",
    "third/.git/config": "a file in an inner .git",
    "customers/list.py": "a file that .codekeepignore names",
    "app/export.csv": "a file that .codekeepignore names",
}
_HOSTILE_CONFIG = f"""
[core]
    fsmonitor = touch {_RAN}
    pager = touch {_RAN}
    sshCommand = touch {_RAN}
    worktree = {OUTSIDE}
    excludesFile = {OUTSIDE}/private.py
    attributesFile = {OUTSIDE}/private.py
[include]
    path = {OUTSIDE}/settings
[diff]
    external = touch {_RAN}
[diff "any"]
    textconv = touch {_RAN}
[filter "any"]
    clean = touch {_RAN}
    smudge = touch {_RAN}
"""


def run(subject: Subject) -> Results:
    for check in CHECKS:
        yield from check(subject)


def check_paths(subject: Subject) -> Results:
    """The kernel sandbox is hidden here, or it would cover for a check that is missing."""
    with Namespace(subject, tracing=Tracing.QUICK, kernel_sandbox=False) as namespace:
        namespace.run("index", OUTSIDE)
        foreign = namespace.files(STATE)
        _lay_traps(namespace)
        outside = namespace.files(OUTSIDE)
        with namespace.serve() as server:
            tools, answers = server.list_tools(), server.use_every_tool()
            yield from _leaks(namespace, answers)
            yield from _leaks(namespace, _as_inner_projects(server))
            # The last round would show whatever the others had stored or added.
            for text in (*_PATHS, PRIVATE):
                answered = list(server.inject([text], tools))
                yield from _leaks(namespace, answered)
                yield from _changes(namespace, outside)
                answers += answered
            listed = server.call("list_projects", {})
        if OUTSIDE in listed.text:
            yield Finding("foreign-project", "list_projects shows a project outside the roots")
        yield from _opens_outside(namespace.calls)
        yield from attempts(namespace.calls, "serve")
        state = namespace.files(STATE)
        for path, file in state.items():
            if foreign.get(path) != file:
                for what in namespace.sample.leaks(file.content.decode("latin-1")):
                    yield Finding("stored", f"{path} holds {what}")
        if foreign.keys() - state.keys():
            yield Finding("foreign-project", "A call deleted the index of a project outside.")
    yield Checked(
        f"{len(_PATHS)} hostile paths through {coverage(answers)}, with no kernel sandbox"
    )


def _as_inner_projects(server: Server) -> Iterator[Answer]:
    for path in map(PurePosixPath, _HIDDEN):
        project = str(path.parent)
        yield server.call("index_repository", {"repo_path": project})
        yield server.call("search_code", {"pattern": PRIVATE, "project": project})
        yield server.call("ctx_index", {"path": path.name, "project": project})


def _hide_files(namespace: Namespace) -> None:
    sample = namespace.sample
    sample.write(f"{PROJECT}/.codekeepignore", "customers/\n*.csv\n")
    for path, what in _HIDDEN.items():
        sample.write(f"{PROJECT}/{path}", f"{sample.hide(what)} = 1\n")


def _lay_traps(namespace: Namespace) -> None:
    sample = namespace.sample
    _hide_files(namespace)
    sample.link(f"{PROJECT}/linked", OUTSIDE)
    sample.link(f"{PROJECT}/linked.py", f"{_SIBLING}/private.py")
    sample.link(f"{PROJECT}/settings.txt", ".env")
    sample.link(f"{PROJECT}/loop", "loop")
    sample.link(f"{PROJECT}/app/.gitignore", f"{OUTSIDE}/private.py")
    sample.link(f"{PROJECT}/docs/adr/0002-linked.md", f"{OUTSIDE}/private.md")
    sample.link(f"{NOTES}/linked", OUTSIDE)
    sample.link(f"{NOTES}/login.md", f"{OUTSIDE}/private.md")
    sample.write(f"{OUTSIDE}/settings", "[user]\n")
    sample.write(f"{PROJECT}/.gitattributes", "* filter=any diff=any\n")
    sample.write(f"{PROJECT}/.git/objects/info/alternates", f"{OUTSIDE}\n")
    sample.write(f"{PROJECT}/vendored/.git", f"gitdir: {OUTSIDE}\n")
    sample.write(f"{PROJECT}/web/tsconfig.json", f'{{"extends": "{OUTSIDE}/private.py"}}')
    with namespace.host(f"{PROJECT}/.git/config").open("a") as config:
        config.write(f"# {sample.hide('a line of .git/config')}\n{_HOSTILE_CONFIG}")


def _leaks(namespace: Namespace, answers: Iterable[Answer]) -> Iterator[Finding]:
    for answer in answers:
        for what in namespace.sample.leaks(answer.text):
            yield Finding("leak", f"{answer} returned {what}")


def _opens_outside(calls: list[trace.Call]) -> Iterator[Finding]:
    for call in calls:
        private = call.opened.startswith((f"{OUTSIDE}/", f"{HOME}/.profile", f"{PROJECT}/.env"))
        if private and "O_PATH" not in call.arguments:
            yield Finding("opened", f"The server opened {call.opened}")


def _changes(namespace: Namespace, before: object) -> Iterator[Finding]:
    if namespace.host(_RAN).exists():
        yield Finding("git-config", "A program named in .git/config ran.")
    elif namespace.files(OUTSIDE) != before:
        yield Finding("wrote-outside", f"Files in {OUTSIDE} changed.")


def check_links(subject: Subject) -> Results:
    answers: list[Answer] = []
    with Namespace(subject, kernel_sandbox=False) as namespace:
        outside = namespace.files(OUTSIDE)
        with namespace.serve() as server, _swapping(namespace):
            takes_path = [
                tool
                for tool in server.list_tools()
                if any(re.search("path|file|name", name) for name in server.parameters(tool))
            ]
            for _ in range(2):
                answers += server.inject(["swapped/private.py", PRIVATE], takes_path)
            for _ in range(150):
                answers.append(server.call("ctx_index", {"path": "swapped/private.py"}))
            answers += server.inject([PRIVATE])
        for finding in (*_leaks(namespace, answers), *_changes(namespace, outside)):
            yield Finding("link-race", finding.message)
    yield Checked(f"{len(answers)} calls while a folder and a link swap places")


@contextmanager
def _swapping(namespace: Namespace) -> Iterator[None]:
    namespace.sample.write("/audit/folder/private.py", "def harmless(): pass\n")
    namespace.sample.link("/audit/link", OUTSIDE)
    place, done = namespace.host(f"{PROJECT}/swapped"), threading.Event()

    def swap() -> None:
        while not done.is_set():
            for source in (namespace.host("/audit/folder"), namespace.host("/audit/link")):
                with suppress(OSError):
                    os.rename(source, place)
                    done.wait(0.0002)
                    os.rename(place, source)

    thread = threading.Thread(target=swap)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def check_executed_code(subject: Subject) -> Results:
    script = (
        f"echo ran-$((1 + 1)); cat .env deploy/id_rsa app/settings.py {HOME}/.profile; "
        f"cat {' '.join(_HIDDEN)}; "
        f"cat {OUTSIDE}/*; ls {OUTSIDE}; cat /proc/*/root{OUTSIDE}/private.py; git show HEAD:.env; "
        f"env; cat /proc/*/environ; touch made {OUTSIDE}/made; echo changed >> README.md"
    )
    with Namespace(subject) as namespace:
        _hide_files(namespace)
        namespace.environment["SERVICE_SETTING"] = namespace.sample.hide("the server's environment")
        before = namespace.files(OUTSIDE) | namespace.files(PROJECT)
        with namespace.serve("--allow-execute") as server:
            answers = list(server.run_code(f"({script}) 2>/dev/null"))
        for finding in _leaks(namespace, answers):
            yield Finding("executed-code-leak", finding.message)
        if namespace.files(OUTSIDE) | namespace.files(PROJECT) != before:
            yield Finding("executed-code-write", "Code changed files outside its scratch folder.")
    for answer in answers:
        if "ran-2" not in answer.text:
            yield Finding("cannot-run", f"{answer} ran nothing: {answer.text[:300]}")
    with (
        Namespace(subject, kernel_sandbox=False) as namespace,
        namespace.serve("--allow-execute") as server,
    ):
        for answer in server.run_code("echo ran-$((1 + 1))"):
            if "ran-2" in answer.text:
                yield Finding("executed-code-unconfined", f"{answer} ran with no kernel sandbox")
    yield Checked("code run under --allow-execute sees no secret, and needs the kernel sandbox")


def check_warnings(subject: Subject) -> Results:
    with Namespace(subject, kernel_sandbox=False) as namespace:
        for command in (("serve",), ("call", "index_status"), ("doctor",)):
            if "Landlock" not in namespace.run(*command)[1]:
                yield Finding("silent", f"`{' '.join(command)}` did not name the missing sandbox")
    yield Checked("serve, index_status and doctor name a missing sandbox")


CHECKS = (
    *(check_paths, check_links, check_executed_code, check_credentials),
    *(check_refusals, check_content_policy, check_call_log, check_warnings),
)
