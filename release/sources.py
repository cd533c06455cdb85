"""Fetch source packages by their locked hashes. This runs under the toolchain's Python."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

from release.steps import BUILD, BUILD_LOCK, INPUTS, LOCKS, RUNTIME_LOCK, ReleaseError, run, sha256

SOURCES = BUILD / "sources"
NPM_LOCK = LOCKS / "npm-sources.lock"


@dataclass(frozen=True)
class SourcePackage:
    file: Path
    # With the file's hash as its `checksum`.
    purl: str


@dataclass(frozen=True)
class _Pin:
    name: str
    version: str
    digests: list[str]


def fetched(name: str) -> SourcePackage:
    """An sdist has its hash beside those of its wheels, so it is always of their version."""
    pin = _pin(name, RUNTIME_LOCK, BUILD_LOCK)
    if pin is None:
        raise ReleaseError(f"{name} is in no lock. Add it to pyproject.toml, and run `make lock`.")
    pattern = f"{name.replace('-', '[-_]')}-{pin.version}.tar.gz"
    return _kept(pin, "pypi", pattern, _from_pypi)


def fetched_from_npm(name: str) -> SourcePackage:
    pin = _pin(name, NPM_LOCK)
    if pin is None:
        raise ReleaseError(f"{name} is not in {NPM_LOCK.name}. Add its version and hash.")
    pattern = f"{name.removeprefix('@').replace('/', '-')}-{pin.version}.tgz"
    return _kept(pin, "npm", pattern, _from_npm)


def _pin(name: str, *locks: Path) -> _Pin | None:
    for lock in locks:
        joined = lock.read_text().replace("\\\n", "")
        if line := re.search(rf"(?m)^{re.escape(name)}==(\S+)(.*)", joined):
            return _Pin(name, line[1], re.findall(r"--hash=sha256:(\w+)", line[2]))
    return None


def _kept(
    pin: _Pin, registry: str, pattern: str, download: Callable[[_Pin, Path], Iterator[Path]]
) -> SourcePackage:
    """The file in build/sources, which is brought there if it is missing."""
    if not any(SOURCES.glob(pattern)):
        SOURCES.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=BUILD) as folder:
            found = INPUTS.glob(f"sources/{pattern}") if INPUTS else download(pin, Path(folder))
            for file in found:
                if sha256(file) in pin.digests:
                    shutil.copy(file, SOURCES)
    for file in SOURCES.glob(pattern):
        if (digest := sha256(file)) in pin.digests:
            purl = f"pkg:{registry}/{quote(pin.name)}@{pin.version}?checksum=sha256:{digest}"
            return SourcePackage(file, purl)
    raise ReleaseError(
        f"No source package of {pin.name} {pin.version} with a locked hash was found."
    )


def _from_npm(pin: _Pin, folder: Path) -> Iterator[Path]:
    run("npm", "pack", "--ignore-scripts", f"{pin.name}@{pin.version}", cwd=folder)
    return folder.glob("*.tgz")


def _from_pypi(pin: _Pin, folder: Path) -> Iterator[Path]:
    """`pip download` would run the package's setup.py, and some of those download code.

    So the pinned pip is asked for the file alone, with the index and proxy of its settings.
    """
    command = import_module("pip._internal.commands").create_command("download")
    options, _ = command.parse_args(["--no-binary=:all:"])
    with command.main_context():
        session = command.get_default_session(options)
        for each in command._build_package_finder(options, session).find_all_candidates(pin.name):
            if str(each.version) == pin.version:
                file = folder / Path(each.link.filename).name
                file.write_bytes(session.get(each.link.url_without_fragment).content)
                yield file
