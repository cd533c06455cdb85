"""What a command wrote, tried to write, or left running."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from audit import trace
from audit.namespace import File, Run
from audit.sample import HOME, PROJECT, TEMPORARY, UNPACKED
from audit.stage import Finding

_DRAFTS = dict.fromkeys(("install", "uninstall"), rf"{HOME}/\.codekeep-")
# Python tries a temporary folder with a file of eight random characters.
_DRAFTS["doctor"] = rf"{TEMPORARY}/(codekeep-|\w{{8}}$)"


def changed(
    before: dict[str, File], after: dict[str, File], command: str, allowed: Sequence[str]
) -> Iterator[Finding]:
    for path in sorted(before.keys() | after.keys()):
        if before.get(path) != after.get(path) and not _is_allowed(path, allowed):
            verb = "changed" if path in before else "left"
            yield Finding("stray-file", f"{command} {verb} {path}")


def stray_writes(
    calls: list[trace.Call], command: str, allowed: Sequence[str]
) -> Iterator[Finding]:
    """An attempt counts, even if it was denied or undone."""
    for call in calls:
        for name in call.paths() if call.writes else ():
            path = posixpath.normpath(posixpath.join(PROJECT, name))
            harmless = path == "/dev/null" or path.startswith(UNPACKED) or "EEXIST" in call.result
            if not (harmless or _is_draft(path, command) or _is_allowed(path, allowed)):
                yield Finding("stray-write", f"{command} tried {call}")


def survivors(run: Run, event: str) -> Iterator[Finding]:
    if run.wait(15) is None:
        yield Finding("process-left", f"It still runs after {event}.")
    elif left := run.survivors():
        yield Finding("process-left", f"Still running after {event}: {', '.join(left)}")


def _is_draft(path: str, command: str) -> bool:
    """The installer's atomic write starts beside its file, and `doctor` probes a scratch folder."""
    start = _DRAFTS.get(command)
    return start is not None and re.match(start, path) is not None


def _is_allowed(path: str, allowed: Sequence[str]) -> bool:
    """Inside an allowed folder, or on the way to one."""
    return any(f"{path}/".startswith(f"{each}/") or each.startswith(f"{path}/") for each in allowed)
