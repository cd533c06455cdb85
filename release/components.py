"""What the binary is made of. Audit stage 8, the SBOM and the notices all start from this."""

import os
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from release.steps import BUILD, CHECKOUT, PACKAGES, TOOLCHAIN, ReleaseError, run

_READ_BY_TRACER = ("LICENSE", "build", "release", "requirements", "src")


class Component(msgspec.Struct, kw_only=True):
    name: str
    version: str
    purl: str
    # An SPDX expression, or empty where nobody has established one.
    licence: str
    # Of the locked wheel or conda package, or else of the shipped file that holds the component.
    sha256: str
    # Empty where its metadata names nobody, which stops a release.
    supplier: str = ""
    cpe: str | None = None
    copyright: list[str] = []
    licence_texts: list[str] = []
    requires: list[str] = []
    # Members of the binary, with the SHA-256 of each as shipped.
    libraries: dict[str, str] = {}
    files: dict[str, str] = {}
    # The members that are compiled here, with the purls of their source packages.
    built_from: dict[str, list[str]] = {}


class Inventory(msgspec.Struct):
    """The first component is codekeep itself."""

    components: list[Component]
    # Members that no component accounts for, and why.
    untraced: list[tuple[str, str]]
    # For each native member, its package and the protections that it does not show.
    hardening: dict[str, tuple[str, list[str]]] = {}


def policy(checkout: Path = CHECKOUT) -> dict[str, Any]:
    return tomllib.loads((checkout / "release/licences/policy.toml").read_text())


def take_inventory(binary: Path, checkout: Path = CHECKOUT) -> Inventory:
    """Trace the binary under the toolchain's Python, which alone compiles to the same code."""
    packages = checkout / PACKAGES.relative_to(CHECKOUT)
    if not packages.exists():
        raise ReleaseError("The locked packages are needed to compare with. Run `make toolchain`.")
    # Without src/, so that the tracer cannot import the code that it judges.
    path = os.pathsep.join(map(str, (checkout, packages)))
    command = (TOOLCHAIN / "bin/python", "-sBP", "-m", "release.tracing", binary.resolve())
    shown = [binary.resolve(), BUILD, *(checkout / name for name in _READ_BY_TRACER)]
    printed = run(*_namespace(shown), "--setenv", "PYTHONPATH", path, *command)
    return msgspec.json.decode(printed, type=Inventory)


def _namespace(shown: list[Path]) -> list[str | Path]:
    """The tracer unmarshals the binary's code and gives its libraries to binutils. Neither is safe
    on a hostile file, so it has no network, no rights, and nothing to write to but its own /tmp."""
    command: list[str | Path] = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
    command += ["--cap-drop", "ALL", "--clearenv", "--chdir", "/"]
    command += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for path in dict.fromkeys([*map(Path, ("/usr", "/lib", "/lib64")), *shown]):
        command += ["--ro-bind-try", path, path]
    return command
