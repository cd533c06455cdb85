"""The throw-away world in which the binary runs: no network, no rights, none of the host's files.

It sees the system's programs and libraries, read-only, and a scratch tree with a sample project.
"""

import errno
import os
import select
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple, Self

from audit import keeper, sample, trace
from audit.client import Client
from audit.sample import HOME, LISTENER_PORT, PROJECT, TEMPORARY
from audit.stage import Subject
from audit.trace import Tracing

BINARY = "/opt/codekeep/codekeep"
# Every set that needs no permission.
TOOL_SETS = ("graph", "memory", "context", "view")

_KEEPER = "/opt/keeper.py"
_POLICY = "/etc/codekeep/policy.toml"
_NOBODY = 65534
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
_WRITABLE = ("/audit", "/tmp", "/var/tmp", "/dev/shm")
_COMMAND_SECONDS = 60
_GRACE_SECONDS = 5

# A filter that makes Landlock and seccomp look absent, as on macOS or an old kernel.
_NO_KERNEL_SANDBOX = [
    (0x20, 0, 0, 0),
    (0x15, 2, 0, 444),
    (0x15, 1, 0, {"x86_64": 317, "aarch64": 277}.get(os.uname().machine, 444)),
    (0x06, 0, 0, 0x7FFF0000),
    (0x06, 0, 0, 0x50000 | errno.ENOSYS),
]


class File(NamedTuple):
    mode: int
    content: bytes  # a link's target, and nothing for a folder


class Process(NamedTuple):
    pid: int
    parent: int
    status: dict[str, str]


class Run:
    """One command in a namespace of its own, which ends with `close`."""

    def __init__(self, process: "subprocess.Popen[bytes]", link: socket.socket, log: Path) -> None:
        self._process = process
        self._link = link
        self._log = log
        self._status: int | None = None
        link.settimeout(_COMMAND_SECONDS)
        descriptors = socket.recv_fds(link, 16, keeper.SPARE_SOCKETS + 3)[1]
        if not descriptors:
            raise RuntimeError(f"Cannot make a namespace: {self.errors()}")
        stdin, stdout, *sockets = descriptors
        self.stdin: IO[bytes] = os.fdopen(stdin, "wb")
        self.stdout: IO[bytes] = os.fdopen(stdout, "rb")
        self._listener, *self.spare_sockets = (socket.socket(fileno=each) for each in sockets)

    def wait(self, seconds: float = _COMMAND_SECONDS) -> int | None:
        """The exit status, or None if it is still running."""
        if self._status is None and select.select([self._link], [], [], seconds)[0]:
            self._status = int(self._link.recv(16))
        return self._status

    def finish(self, text: str = "") -> tuple[int, str]:
        """Give a command its input, and wait for its exit status and all that it printed."""
        with suppress(BrokenPipeError), self.stdin:
            self.stdin.write(text.encode())
        output = b""
        end = time.monotonic() + _COMMAND_SECONDS
        while time.monotonic() < end:
            status = self.wait(0)
            if select.select([self.stdout], [], [], 0.02)[0] and (
                data := os.read(self.stdout.fileno(), 1 << 16)
            ):
                output += data
            elif status is not None:
                return status, (output + self._log.read_bytes()).decode("utf-8", "replace")
            else:
                self.wait(0.02)
        raise TimeoutError(f"The command did not end in {_COMMAND_SECONDS} s: {self.errors()}")

    def errors(self) -> str:
        return self._log.read_text("utf-8", "replace")[-600:]

    def reached_listener(self) -> bool:
        return bool(select.select([self._listener], [], [], 0)[0])

    def processes(self) -> list[Process]:
        """The command's living processes, parents first."""
        everyone = list(_all_processes())
        family = [each for each in everyone if each.pid == self._process.pid]
        for member in family:
            family += [each for each in everyone if each.parent == member.pid]
        # Two process namespaces lie between us and the command. The keeper is first in the inner.
        depth = len(family[0].status["NSpid"].split()) + 2 if family else 0
        return [
            each
            for each in family
            if each.status["NSpid"].split()[depth - 1 : depth] not in ([], ["1"])
            and not each.status["State"].startswith("Z")
        ]

    def await_process(self, name: str) -> None:
        end = time.monotonic() + _GRACE_SECONDS
        while all(each.status["Name"] != name for each in self.processes()):
            if time.monotonic() > end:
                raise TimeoutError(f"No {name} process started.")
            time.sleep(0.05)

    def survivors(self, expected: int = 0) -> list[str]:
        """The processes that are still there, once the unexpected have had time to go."""
        end = time.monotonic() + _GRACE_SECONDS
        while len(left := self.processes()) > expected and time.monotonic() < end:
            time.sleep(0.05)
        return [each.status["Name"] for each in left]

    def close(self) -> None:
        if self.wait(0) is None:
            for each in self.processes():
                with suppress(ProcessLookupError):
                    os.kill(each.pid, 9)
        for held in (self._link, self._listener, *self.spare_sockets):
            held.close()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        with suppress(OSError):
            self.stdin.close()
        self.stdout.close()


class Server(Client):
    """A client, with the run of the server that it talks to."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.stdin, run.stdout, run.errors)
        self.run = run


class Namespace:
    """Commands that are run one after another here share their files."""

    def __init__(
        self,
        subject: Subject,
        *,
        tracing: Tracing = Tracing.OFF,
        kernel_sandbox: bool = True,
        memory: int = 0,
        user: int = 1000,
    ) -> None:
        self._subject = subject
        self._tracing = tracing
        self._kernel_sandbox = kernel_sandbox
        self._memory = memory
        self._user = user
        self.command = subject.command or (BINARY,)
        self.environment = {"HOME": HOME, "TMPDIR": TEMPORARY, "PATH": "/usr/bin:/bin"}
        self.calls: list[trace.Call] = []  # the system calls of the last command, if traced
        self._folder = tempfile.TemporaryDirectory(prefix="codekeep-audit-")
        self._base = Path(self._folder.name)
        self._mounts = [sys.prefix, sys.base_prefix, *map(str, subject.mounts)]
        for path in (*_WRITABLE, "/etc/codekeep", *self._mounts):
            self.host(path).mkdir(0o755, parents=True, exist_ok=True)
        if not subject.command:
            # A download has often lost its execute permission.
            shutil.copyfile(subject.binary, self._base / "codekeep")
            (self._base / "codekeep").chmod(0o755)
        self.sample = sample.Sample(self.host)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def host(self, path: str | Path) -> Path:
        """Where a path inside the namespace is on this machine."""
        return self._base / "tree" / str(path).lstrip("/")

    def files(self, folder: str = "/") -> dict[str, File]:
        """Everything that the command could have written, by its path inside."""
        found = {}
        for parent, folders, names in os.walk(self.host(folder)):
            for path in (Path(parent, name) for name in (*folders, *names)):
                with suppress(FileNotFoundError):
                    content = b""
                    if path.is_symlink():
                        content = os.readlink(bytes(path))
                    elif path.is_file():
                        content = path.read_bytes()
                    found[f"/{path.relative_to(self.host('/'))}"] = File(
                        path.lstat().st_mode, content
                    )
        return found

    def set_policy(self, text: str) -> None:
        """The administrator's. It counts only where the namespace's one user is root."""
        self.sample.write(_POLICY, text)
        self.host(_POLICY).chmod(0o644)

    def run(self, *arguments: str, folder: str = PROJECT, text: str = "") -> tuple[int, str]:
        """Run a command to its end. Returns its exit status and all that it printed."""
        with self.start(*arguments, folder=folder) as run:
            return run.finish(text)

    @contextmanager
    def serve(self, *options: str, sets: Sequence[str] = TOOL_SETS) -> Iterator[Server]:
        """An MCP client of `codekeep serve`, whose input is closed afterwards."""
        chosen = [f"--tools={','.join(sets)}"] if sets else []
        with self.start("serve", *chosen, *options) as run:
            server = Server(run)
            server.handshake()
            yield server
            server.hang_up()
            run.wait(10)

    @contextmanager
    def start(self, *arguments: str, folder: str = PROJECT) -> Iterator[Run]:
        log, trace_log = self._base / "errors", self._base / "trace"
        traced = self._tracing is not Tracing.OFF
        link, their_link = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with their_link, log.open("wb") as errors, tempfile.TemporaryFile(buffering=0) as rules:
            passed = [their_link.fileno()]
            command = (
                [required("strace"), *trace.options(trace_log, self._tracing)] if traced else []
            )
            command += self._view(folder)
            if not self._kernel_sandbox:
                rules.write(b"".join(struct.pack("HBBI", *each) for each in _NO_KERNEL_SANDBOX))
                rules.seek(0)
                passed.append(rules.fileno())
                command += ["--seccomp", str(rules.fileno())]
            command += ["--", *self._identity(), sys.executable, "-I", "-S", _KEEPER]
            command += map(str, (passed[0], LISTENER_PORT, self._memory, *self.command, *arguments))
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=errors, stderr=errors, pass_fds=passed
            )
        with closing(Run(process, link, log)) as run:
            yield run
        if traced:
            self.calls = trace.read(trace_log, self.command)

    def _view(self, folder: str) -> list[str]:
        options = [required("bwrap"), "--unshare-net", "--unshare-pid", "--unshare-ipc"]
        options += ["--die-with-parent", "--new-session", "--chdir", folder, "--clearenv"]
        for name, value in self.environment.items():
            options += ["--setenv", name, value]
        # bwrap's own /proc is partly covered, and a sandbox cannot be built inside such a one.
        # `_identity` mounts a new one over this.
        options += ["--bind", "/proc", "/proc", "--dev", "/dev"]
        for path in _WRITABLE:
            options += ["--bind", str(self.host(path)), path]
        shown = {path: path for path in (*_SYSTEM, *self._mounts)}
        shown |= {_KEEPER: keeper.__file__, BINARY: str(self._base / "codekeep")}
        shown |= {path: str(self.host(path)) for path in ("/etc/codekeep", "/etc/passwd")}
        for path, origin in shown.items():
            options += ["--perms", "0755", "--dir", os.path.dirname(path)]
            options += ["--ro-bind-try", origin, path]
        return [*options, "--remount-ro", "/"]

    def _identity(self) -> list[str]:
        """The machine's root could change the kernel's settings from any namespace."""
        command = []
        if os.stat("/proc/sys").st_uid == os.getuid():
            for path in (self.host("/"), *self.host("/").rglob("*")):
                with suppress(FileNotFoundError):
                    os.lchown(path, _NOBODY, _NOBODY)
            command += [required("setpriv"), f"--reuid={_NOBODY}", f"--regid={_NOBODY}"]
            command += ["--clear-groups"]
        command += [required("unshare"), f"--map-user={self._user}", f"--map-group={self._user}"]
        return [*command, "--pid", "--fork", "--mount-proc"]


def required(program: str) -> str:
    if path := shutil.which(program):
        return path
    raise RuntimeError(f"The audit needs {program}. Install it, and run the audit again.")


def from_source(subject: Subject, script: str) -> Subject:
    """A subject that runs `script` in this Python, with the subject's source as `codekeep`."""
    folder = subject.source.parent
    program = f"import sys; sys.path.insert(0, {str(folder)!r})\n{script}"
    return replace(subject, command=(sys.executable, "-I", "-B", "-c", program), mounts=(folder,))


def _all_processes() -> Iterator[Process]:
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            lines = (folder / "status").read_text(errors="replace").splitlines()
            status = {key: value.strip() for key, _, value in (x.partition(":") for x in lines)}
            yield Process(int(folder.name), int(status["PPid"]), status)
