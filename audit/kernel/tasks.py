"""Each thread and process in a trace, with the rules that it installed or was born under."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from audit import trace
from audit.kernel.filters import Filter
from audit.kernel.rulesets import Ruleset, rights_in

_FORKS = ("clone", "clone3", "fork", "vfork")


class InForce(NamedTuple):
    filters: tuple[Filter, ...] = ()
    rulesets: tuple[Ruleset, ...] = ()


class Task(NamedTuple):
    generation: int  # 0 for the command and its threads, 1 for their children, and so on
    calls: list[tuple[trace.Call, InForce]]  # each with the rules under which it was made
    at_last: InForce


def tasks_of(calls: list[trace.Call]) -> Iterator[Task]:
    """From the command's own process on. The bootloader above it is not confined."""
    by_thread = defaultdict(list)
    for call in calls:
        by_thread[call.thread].append(call)
    waiting = [(trace.restarts(calls)[-1].thread, 0, InForce())]
    while waiting:
        thread, generation, inherited = waiting.pop()
        task = _follow(by_thread[thread], generation, inherited)
        yield task
        for call, in_force in task.calls:
            if call.name in _FORKS and call.succeeded:
                is_process = "CLONE_THREAD" not in call.arguments
                waiting.append((call.child, generation + is_process, in_force))


def landlock_version(calls: list[trace.Call]) -> int:
    """As the kernel told the command. If it never asked, every known right has to be governed."""
    asked = (call for call in calls if "LANDLOCK_CREATE_RULESET_VERSION" in call.arguments)
    return next((int(call.result) for call in asked if call.succeeded), 99)


def _follow(calls: list[trace.Call], generation: int, in_force: InForce) -> Task:
    drafts: dict[str, Ruleset] = {}  # by descriptor
    made = []
    for call in calls:
        made.append((call, in_force))
        if not call.succeeded:
            continue
        descriptor = call.arguments.partition("<")[0]
        if call.name == "seccomp" and "SET_MODE_FILTER" in call.arguments and call.result == "0":
            in_force = in_force._replace(filters=(*in_force.filters, Filter(call.arguments)))
        elif call.name == "landlock_create_ruleset" and call.opened:
            drafts[call.result.partition("<")[0]] = Ruleset(rights_in(call.arguments), {})
        elif call.name == "landlock_add_rule" and "PATH_BENEATH" in call.arguments:
            (path,) = re.findall(r"parent_fd=\d+<([^<>]*)", call.arguments)
            granted = drafts[descriptor].granted
            granted[path] = granted.get(path, 0) | rights_in(call.arguments)
        elif call.name == "landlock_restrict_self":
            in_force = in_force._replace(rulesets=(*in_force.rulesets, drafts.pop(descriptor)))
    return Task(generation, made, in_force)
