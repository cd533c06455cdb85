"""Judges each process of a traced command against its role in `policy/sandbox.toml`."""

import sys
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from string import Template

from audit import trace
from audit.kernel.filters import all_but, attempts_of, other_names
from audit.kernel.rulesets import Right, left_at
from audit.kernel.tasks import InForce, Task, landlock_version, tasks_of
from audit.namespace import BINARY
from audit.sample import HOME, NOTES, PROJECT, STATE, UNPACKED
from audit.stage import Finding, Subject

_POLICY = "audit/policy/sandbox.toml"
_OWN = (BINARY, f"{UNPACKED}*", "/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache")
_PLACES = {"PROJECT": PROJECT, "STATE": f"{STATE}/projects/project-{'[0-9a-f]' * 16}"}

_READING = Right.READ_FILE | Right.READ_DIR
_MAKING = Right.MAKE_DIR | Right.MAKE_REG | Right.REMOVE_DIR | Right.REMOVE_FILE | Right.REFER
_RIGHTS = {
    "reads": _READING,
    "writes": _READING | _MAKING | Right.WRITE_FILE | Right.TRUNCATE,
    "runs": _READING | Right.EXECUTE,
}
# Programs expect to make these where they may write.
_OF_SCRATCH = Right.MAKE_SYM | Right.MAKE_FIFO


class Roles:
    def __init__(self, subject: Subject) -> None:
        policy = tomllib.loads((subject.repository / _POLICY).read_text("utf-8"))
        self._roles, self._groups = policy["roles"], policy["groups"]
        # A canary's copy of the source runs on the audit's Python.
        python = (sys.prefix, sys.base_prefix, *map(str, subject.mounts)) if subject.command else ()
        self._own = (*_OWN, *python)
        self.seen: set[str] = set()

    def unseen(self) -> list[str]:
        return sorted(self._roles.keys() - self.seen)

    def judge(self, calls: list[trace.Call], main: str, launcher: str) -> Iterator[Finding]:
        """`main` and `launcher` are the roles of the command's own process and of its child."""
        judged = set()
        for task in tasks_of(calls):
            role, in_force = _job(task) if task.generation > 1 else ("", task.at_last)
            role = {0: main, 1: launcher}.get(task.generation, role)
            if role and (key := (role, *map(id, sum(in_force, ())))) not in judged:
                judged.add(key)
                self.seen.add(role)
                yield from self._open_calls(role, in_force)
                yield from self._open_places(role, in_force, landlock_version(calls))

    def _open_calls(self, role: str, in_force: InForce) -> Iterator[Finding]:
        limits = self._roles[role]
        attempts = other_names()
        for group in limits["denies"]:
            attempts += attempts_of(self._groups[group])
        if "only" in limits:
            attempts += all_but(self._groups[limits["only"]])
        allowed = [a.name for a in attempts if all(f.may_allow(a) for f in in_force.filters)]
        if allowed:
            message = f"seccomp lets the {role} make: {', '.join(allowed)}"
            yield Finding("loose-filter", message[:300], _POLICY)

    def _open_places(self, role: str, in_force: InForce, version: int) -> Iterator[Finding]:
        """Rights change only where a rule is, so those paths and the top stand for all."""
        if not self._roles[role].keys() & _RIGHTS.keys():
            return
        for path in sorted({"/", *(top for each in in_force.rulesets for top in each.granted)}):
            if excess := left_at(path, in_force.rulesets, version) & ~self._most(role, path):
                message = f"Landlock leaves the {role} {Right(excess).name} in {path}"
                yield Finding("wide-sandbox", message, _POLICY)
                return

    def _most(self, role: str, path: str) -> int:
        uses = [use for use in _RIGHTS if self._is_in(path, self._roles[role].get(use, []))]
        rights = int(_OF_SCRATCH) if {"writes", "runs"} <= set(uses) else 0
        for use in uses:
            rights |= int(_RIGHTS[use])
        return rights

    def _is_in(self, path: str, places: list[str]) -> bool:
        globs = [Template(each).substitute(_PLACES) for each in places if each != "$OWN"]
        globs += self._own if "$OWN" in places else ()
        steps = (PurePosixPath(path), *PurePosixPath(path).parents)
        return any(fnmatchcase(str(step), glob) for step in steps for glob in globs)


def _job(task: Task) -> tuple[str, InForce]:
    """A job is known by the first thing that it does, and judged by the rules at that moment."""
    for call, in_force in task.calls:
        opened = (
            "" if "O_PATH" in call.arguments or "O_DIRECTORY" in call.arguments else call.opened
        )
        if call.name == "execve":
            return "executed-code", in_force
        if call.name == "setitimer":  # it asks for a time limit on each file
            return "parser", in_force
        if opened.startswith((PROJECT, HOME)):
            return "notes-job" if opened.startswith(NOTES) else "linker", in_force
    return "", task.at_last
