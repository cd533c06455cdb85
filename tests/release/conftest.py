"""A real release of the built binary, signed by real cosign with a key of the tests' own."""

import json
import os
import platform
import shlex
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import pytest
from advising import advisory, database

from audit.report import Outcome, Report
from codekeep import __version__
from release import cosign, layout, scan
from release.assemble import assemble
from release.provenance import REHEARSAL_BUILDER
from release.sign import Signer, sign_release
from release.source import Source
from release.steps import BUILD, DIST, sha256

REVIEW = """
[[statement]]
advisory = "PLANTED-0"
component = "pkg:pypi/parsy@{}"
action_statement = "None: the advisory is made up."
"""


@dataclass
class Signed:
    unsigned: Path
    folder: Path
    key: Path
    signer: Signer
    source: Source
    binary: str = layout.binary_name(platform.machine())

    def replace(self, name, content):
        """Files are hard links to the session's copy, so they are never written in place."""
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).write_bytes(content)

    def read_json(self, name):
        return json.loads((self.folder / name).read_bytes())


@pytest.fixture(scope="session")
def offline_cosign(tmp_path_factory, program):
    """Every use of cosign in these tests is in a namespace with no network."""
    wrapper = tmp_path_factory.mktemp("offline") / "cosign"
    command = shlex.join([program("unshare"), "-cn", str(BUILD / "signer/bin/cosign")])
    wrapper.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    wrapper.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cosign, "PINNED", wrapper.parent)
        patch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def original(tmp_path_factory, offline_cosign):
    work = tmp_path_factory.mktemp("release")
    source = Source("c0" * 20, datetime(2027, 1, 1, tzinfo=UTC), __version__)
    # The audit has its own tests, and `make rehearse` signs a real report.
    passed = [Outcome(number, "stage") for number in layout.AUDIT_STAGES]
    Report("codekeep", sha256(DIST / "codekeep"), passed, complete=True).write(work)
    # A finding that is explained, so that the release holds every kind of file.
    advisories = database(work / "all.zip", advisory("PLANTED-0", "parsy"))
    (work / "vex.toml").write_text(REVIEW.format(version("parsy")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "REVIEWED", work / "vex.toml")
        assemble(work / "unsigned", DIST / "codekeep", work / "audit.json", source, advisories)
    signer = Signer.throw_away(work)
    folder = shutil.copytree(work / "unsigned", work / "release", copy_function=os.link)
    sign_release(folder, source, signer, REHEARSAL_BUILDER)
    return Signed(work / "unsigned", folder, work / "throw-away.pub", signer, source)


@pytest.fixture
def signed(original, tmp_path):
    """A copy of the release that a test may tamper with."""
    folder = shutil.copytree(original.folder, tmp_path / "release", copy_function=os.link)
    return Signed(**vars(original) | {"folder": folder})


@pytest.fixture(scope="session")
def other_key(tmp_path_factory, offline_cosign):
    work = tmp_path_factory.mktemp("other")
    Signer.throw_away(work)
    return work / "throw-away.pub"
