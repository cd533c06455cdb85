"""Live with PyInstaller's bootloader. Nothing here runs in a pip install.

The bootloader unpacks the runtime into a private folder below $TMPDIR, starts this process, waits
for it, and removes the folder. It passes on every signal but SIGKILL. The program of the deb,
the rpm and the image is unpacked already, and there the bootloader itself becomes this process.
"""

import contextlib
import fcntl
import os
import sys
import time

from codekeep.guard.linux import die_with_parent

_FOLDER_PREFIX = "_MEI"
# Made once the folder is locked, so that one still being unpacked never looks abandoned.
_MARK = "codekeep.started"
# A folder that has no mark after this long belonged to a run that was killed while starting.
_START_SECONDS = 3600


def take_over() -> None:
    """Run before anything else, and before the sandbox closes."""
    _restore_environment()
    folder: str = sys._MEIPASS  # type: ignore[attr-defined]
    if not os.path.basename(folder).startswith(_FOLDER_PREFIX):
        return
    _die_with_bootloader()
    # The descriptor stays open: the kernel drops the lock when this process ends.
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)
    os.close(os.open(os.path.join(folder, _MARK), os.O_CREAT | os.O_WRONLY, 0o600))
    # A temporary folder need not be listable.
    with contextlib.suppress(OSError), os.scandir(os.path.dirname(folder)) as neighbours:
        for neighbour in neighbours:
            if neighbour.name.startswith(_FOLDER_PREFIX):
                _remove_if_abandoned(neighbour.path)


def _die_with_bootloader() -> None:
    parent = os.getppid()
    die_with_parent(parent)
    # If it was killed while Python was starting, some other process is the parent by now.
    with contextlib.suppress(OSError):
        if os.path.samefile(f"/proc/{parent}/exe", "/proc/self/exe"):
            return
    os._exit(1)


def _restore_environment() -> None:
    """Programs that we start must not load our libraries, or take our folder for their own."""
    original = os.environ.pop("LD_LIBRARY_PATH_ORIG", None)
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original is not None:
        os.environ["LD_LIBRARY_PATH"] = original
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]


def _remove_if_abandoned(folder: str) -> None:
    """Remove what a killed run of ours left behind."""
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        stack.callback(os.close, descriptor)
        status, names = os.fstat(descriptor), os.listdir(descriptor)
        is_ours = status.st_uid == os.geteuid() and "codekeep" in names
        if is_ours and (_MARK in names or time.time() - status.st_mtime > _START_SECONDS):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            import shutil

            shutil.rmtree(folder)
