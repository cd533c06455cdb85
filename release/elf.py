"""What the build and the audit ask of native libraries, answered by the pinned binutils."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from release.steps import TOOLCHAIN, run


@dataclass(frozen=True)
class Linkage:
    needed: list[str]
    search_path: list[str]
    glibc: tuple[int, ...]


def linkage(library: Path) -> Linkage:
    """The libraries that a file loads, where it looks for them, and its newest glibc symbol."""
    headers = run(TOOLCHAIN / "bin/objdump", "--private-headers", library)
    versions = re.findall(r"\bGLIBC_(\d[\d.]*)", headers)
    paths = re.findall(r"^\s+R(?:UN)?PATH\s+(\S+)", headers, re.MULTILINE)
    return Linkage(
        needed=re.findall(r"^\s+NEEDED\s+(\S+)", headers, re.MULTILINE),
        search_path=[folder for path in paths for folder in path.split(":")],
        glibc=max((tuple(map(int, each.split("."))) for each in versions), default=()),
    )


def stripped(library: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "library")
        path.write_bytes(library)
        run(TOOLCHAIN / "bin/strip", path)
        return path.read_bytes()


def with_archive(bootloader: bytes, archive: bytes) -> bytes:
    """The executable that PyInstaller makes of the two."""
    return _with_section(bootloader, "--add-section", archive)


def with_other_archive(binary: bytes, archive: bytes) -> bytes:
    return _with_section(binary, "--update-section", archive)


def _with_section(executable: bytes, how: str, archive: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path, section = Path(folder, "executable"), Path(folder, "archive")
        path.write_bytes(executable)
        section.write_bytes(archive)
        run(TOOLCHAIN / "bin/objcopy", how, f"pydata={section}", path)
        return path.read_bytes()
