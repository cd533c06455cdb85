"""The files of a release, and the statements that are signed about each binary."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from release.steps import ReleaseError

# It had the binary, the wheel and the sdist, with three statements. It still verifies.
FIRST_VERSION = "0.1.0"

CHECKSUMS = "SHA256SUMS"
INSTALLER = "install.sh"
SERVER = "server.json"
REHEARSAL_LABEL = "REHEARSAL.txt"

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPES = {
    "provenance": "https://slsa.dev/provenance/v1",
    "sbom": "https://cyclonedx.org/bom",
    "audit": "urn:codekeep:audit:v1",
    "scan": "urn:codekeep:vulnerability-scan:v1",
    "vex": "https://openvex.dev/ns/v0.2.0",
}
COMMIT_PROPERTY = "codekeep:commit"
BUILT_FROM_PROPERTY = "codekeep:built-from"
AUDIT_STAGES = list(range(1, 9))
DEBIAN_MACHINES = {"x86_64": "amd64", "aarch64": "arm64"}


class Fleet(NamedTuple):
    """The packages that are made for one machine."""

    deb: str
    rpm: str
    image: str
    bundle: str
    wheelhouse: str


def binary_name(machine: str) -> str:
    return f"codekeep-linux-{machine}"


def binaries(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if re.fullmatch(binary_name(r"\w+"), name))


def packages(version: str) -> list[str]:
    return [f"codekeep-{version}-py3-none-any.whl", f"codekeep-{version}.tar.gz"]


def machine_of(binary: str) -> str:
    return binary.rpartition("-")[2]


def fleet(machine: str, version: str) -> Fleet:
    return Fleet(
        deb=f"codekeep_{version}_{DEBIAN_MACHINES[machine]}.deb",
        rpm=f"codekeep-{version}-1.{machine}.rpm",
        image=f"codekeep-{version}-linux-{machine}.oci.tar",
        bundle=f"codekeep-{version}-linux-{machine}.mcpb",
        wheelhouse=f"codekeep-{version}-linux-{machine}.wheelhouse.tar",
    )


def made_with(binary: str, version: str) -> list[str]:
    """The other files that a binary's provenance covers."""
    if version == FIRST_VERSION:
        return packages(version)
    return [*packages(version), *fleet(machine_of(binary), version)]


def sbom(binary: str) -> str:
    return f"{binary}.cdx.json"


def spdx(binary: str) -> str:
    return f"{binary}.spdx.json"


def audit_report(binary: str) -> str:
    return f"{binary}.audit.json"


def scan_report(binary: str) -> str:
    return f"{binary}.scan.json"


def vex(binary: str) -> str:
    return f"{binary}.openvex.json"


def notices(binary: str) -> str:
    return f"{binary}.third-party-notices.txt"


def signature(name: str) -> str:
    return f"{name}.sigstore.json"


def attestation(binary: str, kind: str) -> str:
    return signature(f"{binary}.{kind}")


def signed_files(built: list[str], version: str) -> list[str]:
    """The files that have a signature of their own, so that each can travel alone."""
    made = {name for binary in built for name in made_with(binary, version)}
    return [*built, *sorted(made), INSTALLER, *([] if version == FIRST_VERSION else [SERVER])]


def claims(binary: str, version: str, folder: Path) -> dict[str, str]:
    """The statements about a binary that have a plain copy, by kind. OpenVEX cannot be empty."""
    found = {"sbom": sbom(binary), "audit": audit_report(binary)}
    if version != FIRST_VERSION:
        found["scan"] = scan_report(binary)
        scan = folder / found["scan"]
        if scan.is_file() and json.loads(scan.read_bytes())["findings"]:
            found["vex"] = vex(binary)
    return found


def unsigned_files(built: list[str], version: str, folder: Path) -> set[str]:
    """All that a release holds before it is signed."""
    names = set(signed_files(built, version))
    for binary in built:
        names |= {notices(binary), *claims(binary, version, folder).values()}
        if version != FIRST_VERSION:
            wheelhouse = fleet(machine_of(binary), version).wheelhouse
            names |= {spdx(binary), sbom(wheelhouse), spdx(wheelhouse)}
    return names


def require_passed_audit(report: dict[str, Any], binary: str, sha256: str) -> None:
    if report["sha256"] != sha256:
        raise ReleaseError(f"The audit report is about another build, not this {binary}.")
    passed = [stage["number"] for stage in report["stages"] if stage["passed"] is True]
    if passed != AUDIT_STAGES or not (report["passed"] and report["complete"]):
        others = ", ".join(str(number) for number in AUDIT_STAGES if number not in passed)
        raise ReleaseError(
            f"{binary} has not passed the audit. Failed or missing stages: {others}."
        )


def require_matching_sbom(bom: dict[str, Any], binary: str, sha256: str, commit: str) -> None:
    described = bom["metadata"]["component"]
    if {"alg": "SHA-256", "content": sha256} not in described["hashes"]:
        raise ReleaseError(f"The SBOM is about another build, not this {binary}.")
    if {"name": COMMIT_PROPERTY, "value": commit} not in described["properties"]:
        raise ReleaseError(f"The SBOM of {binary} is from another commit than {commit}.")
