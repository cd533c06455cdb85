"""Each package is judged by its format's own tools, then installed or unpacked, and used."""

import json
import platform
import subprocess
import tarfile
import zipfile
from datetime import UTC, datetime

import pytest

from codekeep import __version__
from release import layout, trees
from release.fleet import deb, image, mcp, rpm
from release.fleet.payload import Payload
from release.source import Source
from release.steps import BUILD, DIST, TOOLCHAIN, ReleaseError, run, sha256

pytestmark = pytest.mark.linux
shipped = pytest.mark.shipped

CANDIDATE = Payload(
    source=Source("c0" * 20, datetime(2027, 1, 1, tzinfo=UTC), "1.0rc1"),
    machine="aarch64",
    program=b"one file",
    unpacked={"codekeep": trees.program(b"odd"), "_internal/a/b.so": trees.File(b"library")},
    notices=b"notices",
)
NO_EXEC_IN_TMP = 'mount -t tmpfs -o noexec none "$1" && export TMPDIR="$1" && shift && "$@"'


@pytest.fixture
def built():
    return layout.Fleet(
        *(DIST / "packages" / name for name in layout.fleet(platform.machine(), __version__))
    )


@pytest.fixture
def project(write_tree, tmp_path):
    files = {"a.py": "def sound(): pass\n", "b.py": "from a import sound\ndef user(): sound()\n"}
    return write_tree(files, tmp_path / "project")


@pytest.fixture
def check_installed(project, tmp_path, program):
    def check(root):
        (tmp_path / "noexec").mkdir()
        hardened = (
            program("unshare"),
            "-rmn",
            "sh",
            "-c",
            NO_EXEC_IN_TMP,
            "sh",
            tmp_path / "noexec",
        )
        before = sorted(root.rglob("*"))
        assert "b.py:2" in run(
            *hardened, root / "usr/bin/codekeep", "callers", "sound", cwd=project
        )
        assert sorted(root.rglob("*")) == before

    return check


@pytest.mark.parametrize(
    "pack", [deb.package, rpm.package, mcp.bundle, lambda payload: image.archive(payload, {})]
)
def test_the_bytes_do_not_depend_on_the_clock(pack, monkeypatch):
    first = pack(CANDIDATE)
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert pack(CANDIDATE) == first


def test_a_candidate_sorts_before_its_release_in_dpkg_and_rpm(tmp_path, program):
    (tmp_path / "a.deb").write_bytes(deb.package(CANDIDATE))
    (tmp_path / "a.rpm").write_bytes(rpm.package(CANDIDATE))
    fields = run(program("dpkg-deb"), "--field", tmp_path / "a.deb", "Version", "Architecture")
    assert fields == "Version: 1.0~rc1\nArchitecture: arm64\n"
    assert run(program("rpm"), "-qp", tmp_path / "a.rpm") == "codekeep-1.0~rc1-1.aarch64\n"


@shipped
def test_dpkg_installs_a_program_that_needs_no_temporary_folder(
    built, tmp_path, program, check_installed
):
    root = tmp_path / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = (program("unshare"), "-r", program("dpkg"), f"--root={root}", f"--log={tmp_path}/log")
    run(*dpkg, "--force-depends", "--force-bad-path", "--install", built.deb)
    assert run(*dpkg, "--verify", "codekeep") == ""
    check_installed(root)
    run(*dpkg, "--force-bad-path", "--purge", "codekeep")
    assert not list(root.glob("usr/**/codekeep"))


@shipped
def test_lintian_finds_no_error(built, program):
    done = subprocess.run([program("lintian"), built.deb], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@shipped
def test_rpm_installs_a_program_that_needs_no_temporary_folder(
    built, tmp_path, program, check_installed
):
    root = tmp_path / "root"
    tool = (program("unshare"), "-r", program("rpm"), "--root", root)
    assert run(*tool, "--checksig", built.rpm).endswith("digests OK\n")
    run(*tool, "--install", "--nodeps", built.rpm)
    assert run(*tool, "--verify", "--nodeps", "codekeep") == ""
    check_installed(root)
    run(*tool, "--erase", "codekeep")
    assert not list(root.glob("usr/**/codekeep"))


@shipped
def test_the_image_indexes_a_project_with_nothing_of_the_host(built, project, tmp_path, program):
    copy = f"{tmp_path / 'layout'}:copy"
    run(program("skopeo"), "--insecure-policy", "copy", f"oci-archive:{built.image}", f"oci:{copy}")
    run(program("umoci"), "unpack", "--rootless", "--image", copy, tmp_path / "bundle")
    process = json.loads((tmp_path / "bundle/config.json").read_text())["process"]
    assert process["args"] == ["/usr/bin/codekeep", "serve"]
    container = [program("bwrap"), "--unshare-all", "--clearenv", "--uid", "65532"]
    container += ["--bind", tmp_path / "bundle/rootfs", "/", "--proc", "/proc", "--dev", "/dev"]
    container += ["--ro-bind", project, process["cwd"], "--chdir", process["cwd"]]
    container += [word for each in process["env"] for word in ("--setenv", *each.split("="))]
    assert "b.py:2" in run(*container, process["args"][0], "callers", "sound")


@shipped
def test_the_mcpb_tool_accepts_the_bundle_and_unpacks_a_program(built, project, tmp_path):
    mcpb, folder = BUILD / "mcpb/node_modules/.bin/mcpb", tmp_path / "bundle"
    run(mcpb, "unpack", built.bundle, folder)
    run(mcpb, "validate", folder / "manifest.json")
    command = json.loads((folder / "manifest.json").read_text())["server"]["mcp_config"]["command"]
    started = command.replace("${__dirname}", str(folder))
    assert "b.py:2" in run(started, "callers", "sound", cwd=project)


@shipped
def test_server_json_names_the_bundle_by_its_hash(built):
    (package,) = json.loads((DIST / "packages" / layout.SERVER).read_text())["packages"]
    assert package["identifier"].endswith(f"/v{__version__}/{built.bundle.name}")
    assert package["fileSha256"] == sha256(built.bundle)


@shipped
def test_pip_installs_the_wheelhouse_offline_and_refuses_a_changed_wheel(
    built, project, tmp_path, program
):
    with tarfile.open(built.wheelhouse) as archive:
        archive.extractall(tmp_path, filter="data")
    wheels, python = tmp_path / "wheelhouse", TOOLCHAIN / "bin/python"
    pip = (program("unshare"), "-cn", python, "-I", "-m", "pip", "install", "--no-compile")
    locked = ("--no-index", "--find-links", wheels, "-r", wheels / "requirements.txt")
    run(*pip, *locked, "--target", tmp_path / "site")
    installed = ("env", f"PYTHONPATH={tmp_path / 'site'}", python, "-sm", "codekeep")
    assert "b.py:2" in run(*installed, "callers", "sound", cwd=project)
    with zipfile.ZipFile(next(wheels.glob("parsy-*")), "a") as wheel:
        wheel.writestr("extra.py", "")
    with pytest.raises(ReleaseError, match="HASHES"):
        run(*pip, *locked, "--target", tmp_path / "other")
