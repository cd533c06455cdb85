"""The gate, and the signing: turn `dist/unsigned/` into `dist/release/`.

This needs only Python's standard library, git and cosign, so that the job which holds the signing
identity installs no other code.
"""

import argparse
import getpass
import json
import os
import secrets
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from release import layout, provenance, scan_rules
from release.cosign import canonical, cosign
from release.source import Source, clean_source
from release.steps import DIST, ReleaseError, run_step, sha256
from release.trust import KeyTrust
from release.verify import verify

_REHEARSAL_TEXT = """\
This is a rehearsal, signed with a throw-away key that no longer exists.
It shows that the release process works. It does not show who built it. Do not distribute it.
"""


class Signer:
    """Signs with a key and no network. With no key, it signs as the workflow that runs it."""

    def __init__(self, work: Path, key: str | None = None, password: str = "") -> None:
        self._work = work
        self._key = key
        self._environment = {"COSIGN_PASSWORD": password}
        self._options: list[str | Path] = ["--yes"]
        if key:
            # Without these two, cosign asks the public Sigstore services for its own.
            services, root = work / "no-services.json", work / "no-authorities.json"
            cosign("signing-config", "create", "--out", services)
            cosign("trusted-root", "create", "--out", root)
            self._options += ["--key", key, "--signing-config", services, "--trusted-root", root]

    @classmethod
    def throw_away(cls, work: Path) -> "Signer":
        password = secrets.token_hex()
        prefix = ("--output-key-prefix", work / "throw-away")
        cosign("generate-key-pair", *prefix, env={"COSIGN_PASSWORD": password})
        return cls(work, str(work / "throw-away.key"), password)

    def public_key(self) -> str:
        return cosign("public-key", f"--key={self._key}", env=self._environment)

    def sign(self, file: Path) -> None:
        self._bundle(file.with_name(layout.signature(file.name)), "sign-blob", file)

    def attest(self, kind: str, subjects: list[Path], predicate: dict[str, Any]) -> None:
        statement = {
            "_type": layout.STATEMENT_TYPE,
            "subject": [
                {"name": each.name, "digest": {"sha256": sha256(each)}} for each in subjects
            ],
            "predicateType": layout.PREDICATE_TYPES[kind],
            "predicate": predicate,
        }
        # Given a bare predicate, cosign writes an old kind of statement and drops fields.
        path = self._work / "statement.json"
        path.write_bytes(canonical(statement))
        binary = subjects[0]
        bundle = binary.with_name(layout.attestation(binary.name, kind))
        self._bundle(bundle, "attest-blob", binary, "--statement", path)

    def seal(self, folder: Path) -> None:
        """List and sign everything in the folder."""
        own = (layout.CHECKSUMS, layout.signature(layout.CHECKSUMS))
        files = sorted(path for path in folder.iterdir() if path.name not in own)
        listing = self._work / layout.CHECKSUMS
        listing.write_text("".join(f"{sha256(file)}  {file.name}\n" for file in files))
        self.sign(listing.replace(folder / layout.CHECKSUMS))

    def _bundle(self, bundle: Path, *command: str | Path) -> None:
        written = self._work / "bundle.json"
        cosign(*command, *self._options, "--bundle", written, env=self._environment)
        written.write_bytes(canonical(json.loads(written.read_bytes())))
        written.chmod(0o644)
        written.replace(bundle)


def sign_release(
    folder: Path, source: Source, signer: Signer, builder: str, *, may_be_unscanned: bool = False
) -> None:
    names = {path.name for path in folder.iterdir()}
    built = layout.binaries(names)
    if wrong := names ^ layout.unsigned_files(built, source.version, folder) or not built:
        raise ReleaseError(f"The files to sign are not those of a release: {wrong}")
    claims = {name: _passed_claims(folder, name, source) for name in built}
    for scan in (each["scan"] for each in claims.values()):
        is_excused = may_be_unscanned and scan["database"] is None
        if builder != provenance.REHEARSAL_BUILDER and not is_excused:
            scan_rules.require_current_database(scan, source.committed)

    for name in built:
        binary = folder / name
        packages = [folder / each for each in layout.made_with(name, source.version)]
        origin = provenance.predicate(name, claims[name]["sbom"], source, builder)
        signer.attest("provenance", [binary, *packages], origin)
        for kind, claim in claims[name].items():
            signer.attest(kind, [binary], claim)
    for name in layout.signed_files(built, source.version):
        signer.sign(folder / name)
    if builder == provenance.REHEARSAL_BUILDER:
        (folder / layout.REHEARSAL_LABEL).write_text(_REHEARSAL_TEXT)
    signer.seal(folder)


def _passed_claims(folder: Path, binary: str, source: Source) -> dict[str, Any]:
    files = layout.claims(binary, source.version, folder)
    claims = {kind: json.loads((folder / name).read_bytes()) for kind, name in files.items()}
    digest = sha256(folder / binary)
    layout.require_passed_audit(claims["audit"], binary, digest)
    layout.require_matching_sbom(claims["sbom"], binary, digest, source.commit)
    scan_rules.require_passed_scan(claims["scan"], binary, digest)
    return claims


def _password(key: str) -> str:
    if "COSIGN_PASSWORD" not in os.environ and os.path.isfile(key) and sys.stdin.isatty():
        return getpass.getpass(f"Password of {key}: ")
    return os.environ.get("COSIGN_PASSWORD", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--key", default="", help="a private key file, or a KMS or PKCS #11 URI")
    parser.add_argument("--identity", default="", help="sign keyless, as this workflow")
    parser.add_argument("--builder", default="", help="a URI that names the builder")
    options = parser.parse_args()
    if options.key and options.identity:
        raise ReleaseError("Give KEY= or IDENTITY=, not both.")
    source = clean_source()
    if not (DIST / "unsigned").is_dir():
        raise ReleaseError("There is nothing to sign. Run `make release`.")
    # The release appears whole or not at all, and a throw-away key never outlives this block.
    with tempfile.TemporaryDirectory(dir=DIST) as scratch:
        work = Path(scratch)
        if options.identity:
            signer, builder = Signer(work), options.identity
        elif options.key:
            signer = Signer(work, options.key, _password(options.key))
            builder = options.builder or provenance.LOCAL_BUILDER
        else:
            signer, builder = Signer.throw_away(work), provenance.REHEARSAL_BUILDER
        folder = shutil.copytree(DIST / "unsigned", work / "release")
        unscanned = os.environ.get("ADVISORIES") == "none"
        sign_release(folder, source, signer, builder, may_be_unscanned=unscanned)
        if not options.identity:
            public = work / "signer.pub"
            public.write_text(signer.public_key())
            verify(folder, KeyTrust(public), source.version, source.commit)
            if not options.key:
                shutil.copy(public, DIST / "rehearsal.pub")
        folder.rename(DIST / "release")
    print(f"dist/release: codekeep {source.version} from {source.commit}")
    if builder == provenance.REHEARSAL_BUILDER:
        print("This is a REHEARSAL: no KEY= was given, so a throw-away key signed it. To check it:")
        print("  make verify RELEASE=dist/release KEY=dist/rehearsal.pub")


if __name__ == "__main__":
    run_step(main)
