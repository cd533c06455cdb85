"""Tampering. Where a test seals the folder again, the fault is one that the signer made."""

import base64
import copy
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from repacking import flipped

from release import layout, provenance, trust
from release.provenance import REHEARSAL_BUILDER
from release.sign import sign_release
from release.steps import CHECKOUT, ReleaseError, sha256
from release.trust import KeyTrust
from release.verify import chosen_trust, verify

pytestmark = pytest.mark.shipped


def refusal(signed, **expected):
    with pytest.raises(ReleaseError) as caught:
        verify(signed.folder, KeyTrust(signed.key), **expected)
    return str(caught.value)


def make_verify(*variables):
    command = ["unshare", "-cn", "make", "-s", "-C", CHECKOUT, "verify", *variables]
    return subprocess.run(command, capture_output=True, text=True)


def test_make_verify_accepts_the_release_with_no_network(signed):
    done = make_verify(
        f"RELEASE={signed.folder}",
        f"KEY={signed.key}",
        f"VERSION=v{signed.source.version}",
        f"COMMIT={signed.source.commit}",
    )
    assert done.returncode == 0, done.stderr
    assert signed.source.commit in done.stdout
    assert "REHEARSAL" in done.stdout


@pytest.mark.parametrize("variables", [[], ["IDENTITY=x"], ["KEY=k", "IDENTITY=x", "ISSUER=y"]])
def test_make_verify_must_be_told_whom_to_trust(tmp_path, variables):
    done = make_verify(f"RELEASE={tmp_path}", *variables)
    assert done.returncode and "Say whom you trust" in done.stderr


def test_signing_and_verifying_with_a_key_need_only_the_standard_library():
    command = [sys.executable, "-S", "-c", "import release.sign, release.verify"]
    assert subprocess.run(command, cwd=CHECKOUT).returncode == 0


def test_a_flipped_byte_in_any_file_is_named(signed):
    names = sorted(path.name for path in signed.folder.iterdir())
    assert len(names) == 36
    for name in names:
        content = (signed.folder / name).read_bytes()
        signed.replace(name, flipped(content, len(content) // 2))
        assert name in refusal(signed)
        signed.replace(name, content)


def test_no_byte_of_the_outermost_signature_can_change_unseen(signed, monkeypatch):
    bundle = signed.folder / layout.signature(layout.CHECKSUMS)
    content = bundle.read_bytes()

    def signature():
        return base64.b64decode(json.loads(bundle.read_bytes())["messageSignature"]["signature"])

    def cosign_checks_only_the_signature(*_):
        if signature() != genuine:
            raise ReleaseError("invalid signature")

    genuine = signature()
    monkeypatch.setattr(trust, "cosign", cosign_checks_only_the_signature)
    for position in range(len(content)):
        signed.replace(bundle.name, flipped(content, position))
        assert bundle.name in refusal(signed)


def test_a_forged_signature_is_refused_by_cosign(signed):
    name = layout.signature(layout.CHECKSUMS)
    bundle = signed.read_json(name)
    borrowed = signed.read_json(layout.signature(layout.INSTALLER))["messageSignature"]["signature"]
    bundle["messageSignature"]["signature"] = borrowed
    signed.replace(name, trust.canonical(bundle))
    assert "was not accepted" in refusal(signed)


def test_a_changed_binary_with_its_checksum_mended_is_refused(signed):
    old = sha256(signed.folder / signed.binary)
    signed.replace(signed.binary, b"another program")
    listing = (signed.folder / layout.CHECKSUMS).read_text()
    signed.replace(layout.CHECKSUMS, listing.replace(old, sha256(b"another program")).encode())
    assert "SHA256SUMS" in refusal(signed)


def test_the_first_release_verifies_with_the_files_that_it_had(signed, tmp_path):
    first, folder = layout.FIRST_VERSION, tmp_path / "first"
    folder.mkdir()
    about = (layout.sbom, layout.audit_report, layout.notices)
    for name in (signed.binary, layout.INSTALLER, *(each(signed.binary) for each in about)):
        os.link(signed.folder / name, folder / name)
    binary, *packages = (folder / name for name in (signed.binary, *layout.packages(first)))
    for package in packages:
        package.touch()
    bom, audit = (signed.read_json(each(signed.binary)) for each in about[:2])
    origin = provenance.predicate(binary.name, bom, replace(signed.source, version=first), "urn:x")
    signed.signer.attest("provenance", [binary, *packages], origin)
    signed.signer.attest("sbom", [binary], bom)
    signed.signer.attest("audit", [binary], audit)
    for file in (binary, *packages, folder / layout.INSTALLER):
        signed.signer.sign(file)
    signed.signer.seal(folder)
    assert verify(folder, KeyTrust(signed.key)).version == first


def test_any_missing_file_is_named(signed, tmp_path):
    for path in sorted(signed.folder.iterdir()):
        path.rename(tmp_path / "aside")
        assert refusal(signed) == f"Missing file: {path.name!r}"
        (tmp_path / "aside").rename(path)


@pytest.mark.parametrize("name", ["cosign.pub", ".hidden", "folder/file"])
def test_an_extra_file_is_named(signed, write_tree, name):
    write_tree({name: ""}, signed.folder)
    assert refusal(signed).startswith("Extra")
    assert name.partition("/")[0] in refusal(signed)


def test_an_attestation_left_out_by_the_signer_is_missed(signed):
    (signed.folder / layout.attestation(signed.binary, "audit")).unlink()
    signed.signer.seal(signed.folder)
    assert refusal(signed).startswith("Missing file")


def test_a_wrong_key_is_refused(signed, other_key):
    signed.key = other_key
    assert "another key" in refusal(signed)


def test_a_key_inside_the_release_is_never_trusted(signed, tmp_path):
    shutil.copy(signed.key, signed.folder / "key.pub")
    (tmp_path / "into").symlink_to(signed.folder / "key.pub")
    (signed.folder / "out-of").symlink_to(signed.key)
    for key in (signed.folder / "key.pub", tmp_path / "into", signed.folder / "out-of"):
        with pytest.raises(ReleaseError, match="inside the release"):
            chosen_trust(signed.folder, str(key), "", "")


def test_another_version_or_commit_is_refused(signed):
    assert "not 9.9.9" in refusal(signed, version="9.9.9")
    assert f"not {'ab' * 20}" in refusal(signed, commit="ab" * 20)


def test_an_sbom_passed_off_as_provenance_is_refused(signed):
    sbom = (signed.folder / layout.attestation(signed.binary, "sbom")).read_bytes()
    signed.replace(layout.attestation(signed.binary, "provenance"), sbom)
    signed.signer.seal(signed.folder)
    assert "predicate type https://cyclonedx.org/bom" in refusal(signed)


def test_an_attestation_with_an_edited_statement_is_refused(signed):
    name = layout.attestation(signed.binary, "provenance")
    bundle = signed.read_json(name)
    payload = base64.b64decode(bundle["dsseEnvelope"]["payload"]).replace(b"rehearsal", b"local")
    bundle["dsseEnvelope"]["payload"] = base64.b64encode(payload).decode()
    signed.replace(name, trust.canonical(bundle))
    signed.signer.seal(signed.folder)
    assert f"{name} was not accepted" in refusal(signed)


def test_an_attestation_about_another_binary_is_refused(signed, tmp_path):
    other = tmp_path / signed.binary
    other.write_bytes(b"another build")
    signed.signer.attest("audit", [other], signed.read_json(layout.audit_report(signed.binary)))
    name = layout.attestation(signed.binary, "audit")
    signed.replace(name, (tmp_path / name).read_bytes())
    signed.signer.seal(signed.folder)
    assert "about another build" in refusal(signed)


def failed(report):
    report["stages"][2]["passed"] = False


def partial(report):
    del report["stages"][7]


def of_another_binary(report):
    report["sha256"] = "0" * 64


def of_another_commit(bom):
    for each in bom["metadata"]["component"]["properties"]:
        each["value"] = "ab" * 20


def unexplained(scan):
    scan["findings"][0]["review"] = None


def of_another_product(scan):
    scan["products"] = []


BAD_CLAIMS = [
    ("scan", layout.scan_report, unexplained, "PLANTED-0"),
    ("scan", layout.scan_report, of_another_product, "another build"),
    ("audit", layout.audit_report, failed, "stages: 3"),
    ("audit", layout.audit_report, partial, "stages: 8"),
    ("audit", layout.audit_report, of_another_binary, "another build"),
    ("sbom", layout.sbom, of_another_commit, "another commit"),
]


@pytest.mark.parametrize(("kind", "file", "spoil", "cause"), BAD_CLAIMS)
def test_a_well_signed_bad_claim_is_refused(signed, kind, file, spoil, cause):
    claim = signed.read_json(file(signed.binary))
    spoil(claim)
    signed.replace(file(signed.binary), json.dumps(claim).encode())
    signed.signer.attest(kind, [signed.folder / signed.binary], claim)
    signed.signer.seal(signed.folder)
    assert cause in refusal(signed)


@pytest.mark.parametrize(("kind", "file", "spoil", "cause"), BAD_CLAIMS)
def test_the_gate_signs_nothing_for_a_bad_claim(original, tmp_path, kind, file, spoil, cause):
    unsigned = copy.copy(original)
    unsigned.folder = shutil.copytree(original.unsigned, tmp_path / "u", copy_function=os.link)
    claim = unsigned.read_json(file(unsigned.binary))
    spoil(claim)
    unsigned.replace(file(unsigned.binary), json.dumps(claim).encode())
    with pytest.raises(ReleaseError, match=cause):
        sign_release(unsigned.folder, unsigned.source, unsigned.signer, REHEARSAL_BUILDER)
    assert not list(unsigned.folder.glob("*.sigstore.json"))


def test_a_plain_sbom_that_differs_from_the_attested_one_is_refused(signed):
    bom = signed.read_json(layout.sbom(signed.binary))
    bom["components"].pop()
    signed.replace(layout.sbom(signed.binary), json.dumps(bom).encode())
    signed.signer.seal(signed.folder)
    assert "differs from the attested copy" in refusal(signed)
