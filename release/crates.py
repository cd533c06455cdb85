"""The Rust crates in a wheel's extensions: those that it declares, locks, or leaves a path of."""

import json
import re
import tarfile
import tomllib
from collections.abc import Iterator
from typing import Any

from release import sources, suppliers
from release.components import Component, policy
from release.origins import Origin

# A panic's message names its file: `.../similar-3.2.1/src/algorithms/myers.rs`.
_CRATE_PATH = re.compile(rb"/([A-Za-z][\w-]*?)-(\d+\.\d+\.\d+)/src/")
_COMPILER_PATH = re.compile(rb"/rustc/([0-9a-f]{40})/")


def crates_in(wheel: Origin, holder: str) -> Iterator[Component]:
    """`holder` is the hash that stands in for a crate whose own is unknown."""
    code = [wheel.read(each) for each in wheel.component.libraries if each in wheel.paths]
    compilers = {found.decode() for each in code for found in _COMPILER_PATH.findall(each)}
    if not compilers:
        return
    yield from (_standard_library(commit, holder) for commit in sorted(compilers))
    declared = {(each["name"], each["version"]): each for each in _declared(wheel)}
    yield from (_from_sbom(each, wheel, holder) for each in declared.values())
    seen = {(n.decode(), v.decode()): holder for each in code for n, v in _CRATE_PATH.findall(each)}
    for (name, version), digest in sorted((seen | _locked(wheel)).items()):
        if (name, version) not in declared:
            facts = policy()["crates"].get(name, {})
            yield Component(
                name=_name(name, version),
                version=version,
                purl=f"pkg:cargo/{name}@{version}",
                supplier=facts.get("supplier", wheel.component.supplier),
                licence=facts.get("licence", ""),
                sha256=digest,
            )


def _name(crate: str, version: str) -> str:
    """A crate that two wheels hold is one component."""
    return f"{crate}-{version} (crate)"


def _standard_library(commit: str, holder: str) -> Component:
    return Component(
        name=_name("std", commit[:9]),
        version=commit,
        purl=f"pkg:github/rust-lang/rust@{commit}#library",
        supplier="The Rust Project Developers",
        licence="MIT OR Apache-2.0",
        sha256=holder,
    )


def _declared(wheel: Origin) -> Iterator[dict[str, Any]]:
    for path in sorted(wheel.paths):
        if re.search(r"\.dist-info/sboms/.*\.json$", path):
            for each in json.loads(wheel.read(path)).get("components", []):
                if "purl" in each and each.get("scope") != "excluded":
                    yield each


def _from_sbom(crate: dict[str, Any], wheel: Origin, holder: str) -> Component:
    is_crate = crate["purl"].startswith("pkg:cargo/")
    return Component(
        name=_name(crate["name"], crate["version"]) if is_crate else crate["name"],
        version=crate["version"],
        purl=crate["purl"],
        supplier=suppliers.of_crate(crate) or wheel.component.supplier,
        licence=next((each.get("expression", "") for each in crate.get("licenses", [])), ""),
        copyright=[f"By {crate['author']}"] if "author" in crate else [],
        sha256=next((each["content"] for each in crate.get("hashes", [])), holder),
    )


def _locked(wheel: Origin) -> dict[tuple[str, str], str]:
    """The hash of each crate in the Cargo.lock of the wheel's sdist, less the build's tools."""
    tools = policy()["cargo_locks"].get(wheel.component.name)
    if tools is None:
        return {}
    with tarfile.open(sources.fetched(wheel.component.name).file) as sdist:
        file = sdist.extractfile(next(x for x in sdist if re.fullmatch("[^/]+/Cargo.lock", x.name)))
        assert file is not None
        crates = tomllib.loads(file.read().decode())["package"]
    return {
        (each["name"], each["version"]): each["checksum"]
        for each in crates
        if "checksum" in each and each["name"] not in tools
    }
