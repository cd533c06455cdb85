"""The one process that makes others. Linux only.

It is forked before any thread starts, and does nothing but fork on request. The server, which can
make no process itself, chooses only the job's name: the jobs and the roots are fixed at start-up.
"""

import atexit
import gc
import os
import signal
import socket
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, NoReturn

from codekeep.errors import CodekeepError

# A job runs in a process of its own, given its requests, its replies and the roots.
Job = Callable[[BinaryIO, BinaryIO, Sequence[Path]], None]
# Loading runs in the launcher, so that children share what it imports.
JobLoader = Callable[[], Job]
# The launcher confines itself once it has the roots and their state folders.
Confiner = Callable[[Sequence[Path], Sequence[Path]], object]

_MESSAGE_SIZE = 1 << 17
_PIPE_SIZE = 1 << 20
_DESCRIPTORS = "/proc/self/fd"

_lock = threading.Lock()
_link: socket.socket | None = None
_pid = 0


class Child(NamedTuple):
    """A running job, with the descriptors that write to it and read from it."""

    pid: int
    requests: int
    replies: int

    def end(self) -> int:
        """Close the pipes and kill the process. Returns its exit code, or minus its signal."""
        try:
            return int(_ask(b"end", b"%d" % self.pid)[0])
        except CodekeepError:
            return -signal.SIGKILL
        finally:
            os.close(self.requests)
            os.close(self.replies)


def start(jobs: Mapping[str, JobLoader], confine: Confiner) -> None:
    """Fork the launcher. It calls `confine` on itself once it is granted the roots."""
    from codekeep.guard import linux

    global _link, _pid
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    parent = os.getpid()
    _pid = os.fork()
    if not _pid:
        try:
            linux.die_with_parent(parent)
            # A collection would copy the pages that children share, and close stale descriptors.
            gc.freeze()
            # Ctrl-C reaches the whole process group, and is the parent's to handle.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            # A client may have left this ignored, and then no child's status could be read.
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            _close_inherited(theirs.fileno())
            _serve(theirs, jobs, confine)
        finally:
            os._exit(0)
    theirs.close()
    _link = ours
    atexit.register(stop)


def is_running() -> bool:
    return _link is not None


def stop() -> None:
    """End the launcher and its children, and wait until they are gone."""
    global _link
    if _link is not None:
        with suppress(OSError):
            _tell(_link, b"stop")
        _link = None
        with suppress(ChildProcessError):
            os.waitpid(_pid, 0)


def grant(roots: Sequence[Path], state: Sequence[Path] = ()) -> None:
    """Fix the roots that jobs are given. Only the first grant counts, and no job starts before."""
    if _link is not None:
        _tell(_link, b"grant", b"%d" % len(roots), *map(os.fsencode, [*roots, *state]))


def preload(job: str) -> None:
    """Have the launcher import a job that will soon be needed, without waiting for it."""
    with _lock, suppress(OSError):
        if _link is not None:
            _tell(_link, b"load", job.encode())


def spawn(job: str) -> Child:
    answer, pipes = _ask(b"spawn", job.encode())
    if not pipes:
        raise CodekeepError(f"Could not start the {job} process: {answer.decode()}.")
    return Child(int(answer), *pipes)


def _tell(link: socket.socket, *words: bytes) -> None:
    """With write(2): a coding agent's sandbox may deny sendto and shutdown even on a pair."""
    os.write(link.fileno(), b"\0".join(words))


def _ask(*words: bytes) -> tuple[bytes, list[int]]:
    with _lock, suppress(OSError):
        if link := _link:
            _tell(link, *words)
            answer, pipes, _, _ = socket.recv_fds(link, _MESSAGE_SIZE, 2)
            if answer:
                return answer, pipes
    raise CodekeepError("The launcher process has ended. Restart codekeep.")


def _serve(link: socket.socket, jobs: Mapping[str, JobLoader], confine: Confiner) -> None:
    roots: list[Path] | None = None
    children: set[int] = set()
    try:
        while (message := os.read(link.fileno(), _MESSAGE_SIZE)) not in (b"", b"stop"):
            verb, *words = message.split(b"\0")
            if verb == b"grant":
                if roots is None:
                    count, paths = int(words[0]), [Path(os.fsdecode(word)) for word in words[1:]]
                    roots = paths[:count]
                    confine(roots, paths[count:])
            elif verb == b"load":
                with suppress(Exception):  # `spawn` meets it again, and answers
                    _ = roots is not None and jobs[words[0].decode()]()
            elif verb == b"end" and int(words[0]) in children:
                children.remove(int(words[0]))
                _tell(link, b"%d" % _reap(int(words[0])))
            elif verb == b"spawn" and roots is not None and words[0].decode() in jobs:
                try:
                    child = _fork(jobs[words[0].decode()](), roots, link.fileno())
                except Exception as error:
                    _tell(link, repr(error).encode())
                    continue
                children.add(child.pid)
                socket.send_fds(link, [b"%d" % child.pid], [child.requests, child.replies])
                os.close(child.requests)
                os.close(child.replies)
            else:
                _tell(link, b"it is not allowed")
    finally:
        for pid in children:
            _reap(pid)


def _fork(job: Job, roots: Sequence[Path], link: int) -> Child:
    import fcntl

    their_requests, requests = os.pipe()
    replies, their_replies = os.pipe()
    launcher = os.getpid()
    try:
        # Deep pipes keep a worker busy while the server writes rows. The size is only a wish.
        with suppress(OSError):
            for pipe in (requests, replies):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
        pid = os.fork()
        if not pid:
            _run(job, roots, launcher, (their_requests, their_replies), (link, requests, replies))
    except OSError:
        os.close(requests)
        os.close(replies)
        raise
    finally:
        os.close(their_requests)
        os.close(their_replies)
    return Child(pid, requests, replies)


def _run(
    job: Job, roots: Sequence[Path], launcher: int, pipes: Sequence[int], others: Sequence[int]
) -> NoReturn:
    from codekeep.guard import linux

    try:
        linux.die_with_parent(launcher)
        for descriptor in others:
            os.close(descriptor)
        with open(pipes[0], "rb") as reader, open(pipes[1], "wb") as writer:
            job(reader, writer, roots)
        os._exit(0)
    finally:
        os._exit(1)


def _reap(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _close_inherited(link: int) -> None:
    """Keep only the link. The standard three descriptors lead to the null device."""
    null = os.open(os.devnull, os.O_RDWR)
    for standard in {0, 1, 2} - {link}:
        os.dup2(null, standard)
    # Trying every possible number can take minutes where the limit is high.
    listed = os.listdir(_DESCRIPTORS) if os.path.isdir(_DESCRIPTORS) else range(1024)
    for descriptor in set(map(int, listed)) - {0, 1, 2, link}:
        with suppress(OSError):
            os.close(descriptor)
