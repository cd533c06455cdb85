"""The vulnerability gate, with planted advisories."""

import json
import os
import shutil
import subprocess
from datetime import UTC, datetime

import pytest
from advising import advisory, database

from release import layout, scan, scan_rules
from release.assemble import assemble
from release.provenance import LOCAL_BUILDER
from release.sign import sign_release
from release.steps import CHECKOUT, DIST, ReleaseError
from release.trust import KeyTrust
from release.verify import verify

COMMITTED = datetime(2027, 1, 10, tzinfo=UTC)
HARMLESS = """
[[statement]]
advisory = "CVE-0000-1"
component = "pkg:pypi/a-b@1.10"
justification = "vulnerable_code_not_present"
impact_statement = "The module is left out."
"""


def bom(purl):
    name, version = purl.rpartition("/")[2].split("@")
    own = {"purl": "pkg:generic/codekeep@1", "hashes": [{"content": "ab" * 32}]}
    return {
        "metadata": {"component": own},
        "components": [{"name": name, "version": version, "purl": purl}],
    }


@pytest.fixture
def scanned(tmp_path):
    def scanned(purl, *advisories, reviews=""):
        (tmp_path / "vex.toml").write_text(reviews)
        place = database(tmp_path / "all.zip", *advisories)
        return scan.report([bom(purl)], place, tmp_path / "vex.toml")

    return scanned


@pytest.mark.parametrize(
    ("events", "is_found"),
    [
        ("introduced=0", True),
        ("introduced=1.10 fixed=1.10.1", True),
        ("introduced=0 fixed=1.9", False),
        ("introduced=0 fixed=1.10.0", False),
        ("introduced=1.11", False),
        ("introduced=0 last_affected=1.10", True),
        ("introduced=0 last_affected=1.10rc1", False),
        ("fixed=2 introduced=1.5 fixed=1.2 introduced=0", True),
        ("introduced=0 fixed=1.10 introduced=1.10", True),
        ("introduced=0 fixed=no-version", True),
    ],
)
def test_a_python_package_is_found_within_a_range(scanned, events, is_found):
    found = scanned("pkg:pypi/a-b@1.10", advisory("X", "A_b", *events.split()))["findings"]
    assert bool(found) == is_found


@pytest.mark.parametrize(
    ("fixed", "is_found"),
    [("0.3.0-0", False), ("0.3.0-rc.9", False), ("0.3.0-rc.11", True), ("0.3.0", True)],
)
def test_a_crate_is_placed_by_semantic_versions(scanned, fixed, is_found):
    planted = advisory("X", "pyo3", "introduced=0.0.0-0", f"fixed={fixed}", ecosystem="crates.io")
    assert bool(scanned("pkg:cargo/pyo3@0.3.0-rc.10", planted)["findings"]) == is_found


@pytest.mark.parametrize(("version", "count"), [("3.50.1", 1), ("3.50.10", 0)])
def test_a_c_library_is_found_by_its_repositorys_tags(scanned, version, count):
    commits = {"type": "GIT", "repo": "https://github.com/sqlite/sqlite.git", "events": []}
    planted = advisory("X", "", affected=[{"ranges": [commits], "versions": ["version-3.50.1"]}])
    assert len(scanned(f"pkg:generic/sqlite@{version}", planted)["findings"]) == count


def test_what_the_database_cannot_speak_of_is_listed(scanned):
    assert scanned("pkg:generic/sqlite@3")["not_searched"] == ["pkg:generic/sqlite@3"]
    assert scanned("pkg:pypi/a-b@1")["not_searched"] == []


def test_a_withdrawn_advisory_is_not_a_finding(scanned):
    assert not scanned("pkg:pypi/a-b@1", advisory("X", "a-b", withdrawn="2026-01-01"))["findings"]


def test_a_review_covers_an_alias_in_one_version_and_becomes_a_statement(scanned):
    planted = advisory("X", "a-b", aliases=["CVE-0000-1"])
    with pytest.raises(ReleaseError, match=r"X in pkg:pypi/a-b@1\.11"):
        scan_rules.require_reviewed_findings(
            scanned("pkg:pypi/a-b@1.11", planted, reviews=HARMLESS)
        )
    report = scanned("pkg:pypi/a-b@1.10", planted, reviews=HARMLESS)
    scan_rules.require_reviewed_findings(report)
    (statement,) = scan.vex(report, "us", COMMITTED)["statements"]
    assert statement["status"] == "not_affected"
    assert statement["products"][0]["subcomponents"] == [{"@id": "pkg:pypi/a-b@1.10"}]


def test_a_review_needs_a_reason_that_openvex_knows(scanned):
    with pytest.raises(ReleaseError, match="neither form"):
        scanned("pkg:pypi/a-b@1", reviews=HARMLESS.replace("vulnerable_code", "it_is"))


def test_an_empty_damaged_or_old_database_passes_nothing(scanned, tmp_path):
    with pytest.raises(ReleaseError, match="no advisories for PyPI or crates"):
        scan.report([bom("pkg:pypi/a@1")], tmp_path, scan.REVIEWED)
    (tmp_path / "cut.zip").write_bytes(database(tmp_path / "all.zip").read_bytes()[:-30])
    with pytest.raises(ReleaseError, match=r"cut\.zip is not a zip file"):
        scan.report([bom("pkg:pypi/a@1")], tmp_path, scan.REVIEWED)
    report = scanned("pkg:pypi/a@1")
    scan_rules.require_current_database(report, COMMITTED)
    with pytest.raises(ReleaseError, match="is of 2027-01-01"):
        scan_rules.require_current_database(report, COMMITTED.replace(month=3))


@pytest.mark.posix
def test_make_release_with_a_key_asks_for_a_database_before_it_builds(program):
    command = [program("make"), "-C", CHECKOUT, "release", "KEY=any", "ADVISORIES="]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and "make advisories" in done.stderr and "unsigned" not in done.stdout


@pytest.mark.shipped
def test_a_planted_advisory_stops_the_release(original, tmp_path):
    crate = advisory("PLANTED-2", "bstr", ecosystem="crates.io")
    place = database(tmp_path / "all.zip", advisory("PLANTED-1", "starlette"), crate)
    report = original.folder / layout.audit_report(original.binary)
    with pytest.raises(ReleaseError, match=r"PLANTED-1 in pkg:pypi/starlette.*\n.*PLANTED-2"):
        assemble(tmp_path / "unsigned", DIST / "codekeep", report, original.source, place)
    assert not (tmp_path / "unsigned").exists()


@pytest.mark.shipped
def test_a_finding_that_is_left_has_a_signed_statement(original):
    (statement, _in_wheelhouse) = original.read_json(layout.vex(original.binary))["statements"]
    assert statement["vulnerability"]["name"] == "PLANTED-0"
    assert (original.folder / layout.attestation(original.binary, "vex")).exists()
    verify(original.folder, KeyTrust(original.key))


@pytest.mark.shipped
def test_only_a_rehearsal_is_signed_unscanned_without_being_told(original, tmp_path):
    folder = shutil.copytree(original.unsigned, tmp_path / "release", copy_function=os.link)
    report = folder / layout.scan_report(original.binary)
    unscanned = json.loads(report.read_text()) | {"database": None, "findings": []}
    for file in (report, folder / layout.vex(original.binary)):
        file.unlink()
    report.write_text(json.dumps(unscanned))
    arguments = (folder, original.source, original.signer, LOCAL_BUILDER)
    with pytest.raises(ReleaseError, match="No vulnerability scan"):
        sign_release(*arguments)
    sign_release(*arguments, may_be_unscanned=True)
    verify(folder, KeyTrust(original.key))
