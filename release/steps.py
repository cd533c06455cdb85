"""What every step shares: the checkout's folders, digests, programs and failure."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
LOCKS = CHECKOUT / "release/locks"
BUILD_LOCK = LOCKS / "build.txt"
RUNTIME_LOCK = CHECKOUT / "requirements/runtime.txt"
SOURCE = CHECKOUT / "src"
BUILD = CHECKOUT / "build"
DIST = CHECKOUT / "dist"
# CPython, binutils and the Python build tools.
TOOLCHAIN = BUILD / "toolchain"
# GCC, and the headers and libraries of the oldest glibc.
COMPILER = BUILD / "compiler"
# The packages that may ship, kept apart from the tools that must not.
RUNTIME = BUILD / "runtime"
PACKAGES = RUNTIME / "packages"
# What `make inputs` exported. With it, nothing is downloaded.
INPUTS = Path(os.environ["INPUTS"]).resolve() if os.environ.get("INPUTS") else None


class ReleaseError(Exception):
    """A step cannot go on. The message names the cause and the next step."""


def sha256(content: bytes | Path) -> str:
    data = content.read_bytes() if isinstance(content, Path) else content
    return hashlib.sha256(data).hexdigest()


def run(*command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Run a program, and return what it printed."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    except FileNotFoundError:
        raise ReleaseError(f"{name} is not installed. Put it on PATH.") from None
    if done.returncode:
        raise ReleaseError(f"{name} failed:\n{(done.stderr or done.stdout).strip()}")
    return done.stdout


def run_step(main: Callable[[], None]) -> None:
    """Report a failure as its message, with no traceback."""
    try:
        main()
    except ReleaseError as error:
        sys.exit(f"FAILED: {error}")
