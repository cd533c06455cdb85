"""Fetch source packages by their locked hashes. This runs under the toolchain's Python."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from release.steps import BUILD, BUILD_LOCK, INPUTS, RUNTIME_LOCK, ReleaseError, sha256

SOURCES = BUILD / "sources"


@dataclass(frozen=True)
class SourcePackage:
    file: Path
    # With the file's hash as its `checksum`.
    purl: str


def fetched(name: str) -> SourcePackage:
    """An sdist has its hash beside those of its wheels, so it is always of their version."""
    version, digests = _pin(name)
    prefix = name.replace("-", "[-_]")
    pattern = f"{prefix}-{version}.tar.gz"
    if not any(SOURCES.glob(pattern)):
        SOURCES.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=BUILD) as folder:
            if INPUTS:
                found: Iterator[Path] = INPUTS.glob(f"sources/{pattern}")
            else:
                found = _from_pypi(name, version, Path(folder))
            for file in found:
                if sha256(file) in digests:
                    shutil.copy(file, SOURCES)
    for file in SOURCES.glob(pattern):
        if (digest := sha256(file)) in digests:
            return SourcePackage(file, f"pkg:pypi/{name}@{version}?checksum=sha256:{digest}")
    raise ReleaseError(f"No source package of {name} {version} with a locked hash was found.")


def _pin(name: str) -> tuple[str, list[str]]:
    for lock in (RUNTIME_LOCK, BUILD_LOCK):
        joined = lock.read_text().replace("\\\n", "")
        if line := re.search(rf"(?m)^{re.escape(name)}==(\S+)(.*)", joined):
            return line[1], re.findall(r"--hash=sha256:(\w+)", line[2])
    raise ReleaseError(f"{name} is in no lock. Add it to pyproject.toml, and run `make lock`.")


def _from_pypi(name: str, version: str, folder: Path) -> Iterator[Path]:
    """`pip download` would run the package's setup.py, and some of those download code.

    So the pinned pip is asked for the file alone, with the index and proxy of its settings.
    """
    command = import_module("pip._internal.commands").create_command("download")
    options, _ = command.parse_args(["--no-binary=:all:"])
    with command.main_context():
        session = command.get_default_session(options)
        for each in command._build_package_finder(options, session).find_all_candidates(name):
            if str(each.version) == version:
                file = folder / Path(each.link.filename).name
                file.write_bytes(session.get(each.link.url_without_fragment).content)
                yield file
