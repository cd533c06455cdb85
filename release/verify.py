"""Check a release folder, with no network. With a key, this needs only Python and cosign."""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from release import layout, scan_rules
from release.provenance import REHEARSAL_BUILDER
from release.steps import ReleaseError, run_step, sha256
from release.trust import IdentityTrust, KeyTrust, Trust


@dataclass(frozen=True)
class Build:
    """What the signer says of a release."""

    version: str
    commit: str
    builder: str


def verify(folder: Path, trust: Trust, version: str = "", commit: str = "") -> Build:
    digests = _signed_digests(folder, trust)
    built = layout.binaries(digests)
    builds = {_check_binary(folder, name, digests, trust) for name in built}
    if len(builds) != 1:
        raise ReleaseError("A release has one binary or more, all from the same build.")
    (build,) = builds
    if version and version.removeprefix("v") != build.version:
        raise ReleaseError(f"The release is version {build.version}, not {version}.")
    if commit and commit.lower() != build.commit:
        raise ReleaseError(f"The release is from commit {build.commit}, not {commit}.")

    signed = layout.signed_files(built, build.version)
    expected = layout.unsigned_files(built, build.version, folder)
    expected |= set(map(layout.signature, signed))
    for binary in built:
        kinds = ("provenance", *layout.claims(binary, build.version, folder))
        expected |= {layout.attestation(binary, kind) for kind in kinds}
    if build.builder == REHEARSAL_BUILDER:
        expected.add(layout.REHEARSAL_LABEL)
    _require_exactly(expected, set(digests))
    for name in signed:
        with _reading(folder / layout.signature(name)) as bundle:
            trust.check_signature(bundle, digests[name])
    return build


def _signed_digests(folder: Path, trust: Trust) -> dict[str, str]:
    """Every file's digest, once the signed list and the folder are known to agree."""
    if not folder.is_dir():
        raise ReleaseError(f"{folder} is not a folder.")
    for path in folder.iterdir():
        if path.is_symlink() or not path.is_file():
            raise ReleaseError(f"Extra entry, which is not a plain file: {path.name!r}")
    with _reading(folder / layout.CHECKSUMS) as checksums:
        listing = checksums.read_bytes()
    with _reading(folder / layout.signature(layout.CHECKSUMS)) as bundle:
        trust.check_signature(bundle, sha256(listing))
    digests = {line[66:]: line[:64] for line in listing.decode().splitlines()}
    present = {path.name for path in folder.iterdir()}
    _require_exactly({*digests, checksums.name, bundle.name}, present)
    for name, digest in digests.items():
        if sha256(folder / name) != digest:
            raise ReleaseError(f"{name} has been changed: its digest is not the signed one.")
    return digests


def _require_exactly(expected: set[str], present: set[str]) -> None:
    for fault, names in (("Missing", expected - present), ("Extra", present - expected)):
        if names:
            raise ReleaseError(f"{fault} file: {', '.join(map(repr, sorted(names)))}")


def _check_binary(folder: Path, binary: str, digests: dict[str, str], trust: Trust) -> Build:
    digest = digests[binary]
    with _reading(folder / layout.attestation(binary, "provenance")) as bundle:
        statement = _statement(bundle, "provenance", trust, {binary: digest})
        definition = statement["predicate"]["buildDefinition"]
        build = Build(
            version=definition["externalParameters"]["version"],
            commit=definition["resolvedDependencies"][0]["digest"]["gitCommit"],
            builder=statement["predicate"]["runDetails"]["builder"]["id"],
        )
        packages = {name: digests.get(name) for name in layout.made_with(binary, build.version)}
        _require_subjects(bundle, statement, packages)
        trust.check_commit(bundle, build.commit)
    checks: dict[str, Callable[[Any], None]] = {
        "sbom": lambda bom: layout.require_matching_sbom(bom, binary, digest, build.commit),
        "audit": lambda report: layout.require_passed_audit(report, binary, digest),
        "scan": lambda scan: scan_rules.require_passed_scan(scan, binary, digest),
    }
    for kind, name in layout.claims(binary, build.version, folder).items():
        with _reading(folder / layout.attestation(binary, kind)) as bundle:
            attested = _statement(bundle, kind, trust, {binary: digest})["predicate"]
            if kind in checks:
                checks[kind](attested)
        with _reading(folder / name) as plain:
            if json.loads(plain.read_bytes()) != attested:
                raise ReleaseError(f"{name} differs from the attested copy.")
    return build


def _statement(bundle: Path, kind: str, trust: Trust, subjects: dict[str, Any]) -> Any:
    statement = trust.statement(bundle)
    if statement["_type"] != layout.STATEMENT_TYPE:
        raise ReleaseError(f"{bundle.name} is not an in-toto v1 statement.")
    found, wanted = statement["predicateType"], layout.PREDICATE_TYPES[kind]
    if found != wanted:
        raise ReleaseError(f"{bundle.name} has the predicate type {found}, not {wanted}.")
    _require_subjects(bundle, statement, subjects)
    return statement


def _require_subjects(bundle: Path, statement: Any, subjects: dict[str, Any]) -> None:
    for name, digest in subjects.items():
        if {"name": name, "digest": {"sha256": digest}} not in statement["subject"]:
            raise ReleaseError(f"{bundle.name} is about another build, not this {name}.")


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    if not path.is_file():
        raise ReleaseError(f"Missing file: {path.name!r}")
    try:
        yield path
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ReleaseError(
            f"{path.name} is damaged, or was not signed in this way ({type(error).__name__})."
        ) from None


def chosen_trust(folder: Path, key: str, identity: str, issuer: str) -> Trust:
    if key and not identity and not issuer:
        path = Path(key).expanduser()
        places = (path.resolve(), *(parent.resolve() for parent in path.absolute().parents[:1]))
        if any(place.is_relative_to(folder.resolve()) for place in places):
            raise ReleaseError(
                f"{key} is inside the release, and whoever made the folder chose it. "
                "Use a key that you got in another way."
            )
        return KeyTrust(path)
    if identity and issuer and not key:
        return IdentityTrust(identity, issuer)
    raise ReleaseError("Say whom you trust: KEY=file, or IDENTITY= with ISSUER=.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("release", "key", "identity", "issuer", "version", "commit"):
        parser.add_argument(f"--{name}", default="")
    options = parser.parse_args()
    if not options.release:
        raise ReleaseError("Name the folder to check: RELEASE=folder.")
    folder = Path(options.release).expanduser()
    trust = chosen_trust(folder, options.key, options.identity, options.issuer)
    build = verify(folder, trust, options.version, options.commit)
    print(f"Verified: codekeep {build.version}, from commit {build.commit}")
    print(f"  built by {build.builder}, signed by {options.key or options.identity}")
    print("  every file, signature and attestation holds, and all eight audit stages passed")
    for binary in layout.binaries(path.name for path in folder.iterdir()):
        report = folder / layout.scan_report(binary)
        scan = json.loads(report.read_bytes()) if report.exists() else None
        print(f"  {binary}: {scan_rules.summary(scan)}")
    if build.builder == REHEARSAL_BUILDER:
        print("  This is a REHEARSAL: its key was a throw-away one.")


if __name__ == "__main__":
    run_step(main)
