"""The system calls of a command and all its descendants, as strace saw them."""

import re
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

_TRACED = (
    "/^(open|creat|mk|rm|unlink|rename|link|symlink|truncate|.?ch[mo]|f?utime|l?setxattr|landlock)",
    "/^(socket|connect|bind|listen|send|io_uring_setup|ptrace|process_vm|pidfd_getfd)",
    "/^(execve|v?fork|clone|setitimer|seccomp)",
)
_WRITING = (
    *("creat", "mkdir", "mknod", "rmdir", "unlink", "rename", "link", "symlink", "truncate"),
    *("chmod", "fchmod", "chown", "lchown", "fchown", "utime", "futime", "setxattr", "lsetxattr"),
)
_CALL = re.compile(r"(\w+)\((.*)\) += (.*)")
# A string, and the folder of the descriptor before it, which strace shows in angle brackets.
_PATH = re.compile(r'(?:<([^<>]*)>, )?"((?:[^"\\]|\\.)*)"')


class Call(NamedTuple):
    thread: int
    name: str
    arguments: str
    result: str

    def __str__(self) -> str:
        return f"{self.name}({self.arguments[:200]}) = {self.result}"

    @property
    def succeeded(self) -> bool:
        return self.result[:1].isdigit()

    @property
    def opened(self) -> str:
        """The real path of the descriptor that it returned."""
        return self.result.partition("<")[2].rpartition(">")[0]

    @property
    def child(self) -> int:
        """The thread that it made, as in `7 /* 4711 in strace's PID NS */`. 0 if that has ended."""
        found = re.search(r"/\* (\d+) in", self.result)
        return int(found[1]) if found else 0

    @property
    def writes(self) -> bool:
        """Whether it would create, change or remove a file."""
        if self.name in ("open", "openat", "openat2"):
            return bool(re.search(r"O_(WRONLY|RDWR|CREAT|TRUNC)", self.arguments))
        return self.name.startswith(_WRITING)

    def paths(self) -> list[str]:
        return [
            f"{folder}/{name}" if folder and not name.startswith("/") else name
            for folder, name in _PATH.findall(self.arguments)
        ]


class Tracing(Enum):
    OFF = auto()
    # Many times faster, but blind to the calls that the program's own seccomp filter denies.
    QUICK = auto()
    FULL = auto()


def options(log: Path, tracing: Tracing) -> list[str]:
    quick = ["--seccomp-bpf"] if tracing is Tracing.QUICK else []
    chosen = ["-e", "signal=none", "-e", f"trace={','.join(_TRACED)}"]
    chosen += ["-e", "abbrev=!seccomp", "--pidns-translation"]
    return ["-f", "-qq", "-y", "-s", "256", *quick, *chosen, "-o", str(log)]


def restarts(calls: list[Call]) -> list[Call]:
    """The command's start, and the bootloader's starts of itself once it has unpacked."""
    first = calls[0].paths()
    return [call for call in calls if call.name == "execve" and call.paths() == first][:3]


def read(log: Path, command: tuple[str, ...]) -> list[Call]:
    """The calls from the one that started `command` on."""
    calls: list[Call] = []
    unfinished: dict[str, str] = {}
    for line in log.read_text("utf-8", "replace").splitlines():
        thread, _, text = line.partition(" ")
        text = text.lstrip()
        if text.endswith(" <unfinished ...>"):
            unfinished[thread] = text.removesuffix(" <unfinished ...>")
            continue
        if text.startswith("<... "):
            text = unfinished.pop(thread, "") + text.partition(" resumed>")[2]
        if found := _CALL.fullmatch(text):
            calls.append(Call(int(thread), found[1], found[2], found[3]))
    # A call that never returned was still attempted.
    for thread, text in unfinished.items():
        name, _, arguments = text.partition("(")
        calls.append(Call(int(thread), name, arguments, "?"))
    for position, call in enumerate(calls):
        if (
            call.name == "execve"
            and call.succeeded
            and call.paths()[0] == command[0]
            and "keeper.py" not in call.arguments
        ):
            return calls[position:]
    raise RuntimeError(f"strace did not see {command[0]} start.")
