"""Stage 8's canaries. Tracing takes seconds, so several share one planted binary."""

import os
import shutil
import zipfile

import pytest
import zstandard
from repacking import BINARY, entries, flipped, repack

from audit.__main__ import run_stage
from audit.stage import REPOSITORY, Subject
from release import archive, elf
from release.components import take_inventory
from release.steps import RUNTIME, TOOLCHAIN, sha256

pytestmark = pytest.mark.shipped

IN_THE_BINARY = {
    "codekeep/extra.dat": "untraced-file",
    "libz.so.1": "untraced-file",
    "pyiboot01_bootstrap.py": "untraced-file",
    "json/__init__.py": "untraced-file",
    "grammars/go": "untraced-file",
    "grammars/unheard-of": "untraced-file",
    "W ignore": "untraced-file",
    "archive bytes": "untraced-file",
    "bootloader": "untraced-file",
    "readline": "licence",
    "msgspec/_core": "untraced-file",
}
IN_THE_CHECKOUT = {
    "codekeep/errors.py": "untraced-file",
    "tree-sitter-actionscript (grammar)": "licence",
}
LOOKING_AROUND = f"""
import json, os
seen = [
    ("writable", str(any(os.access(x, os.W_OK) for x in (__file__, {str(TOOLCHAIN)!r})))),
    ("network", os.readlink("/proc/self/ns/net")),
    ("sees other files", str(os.path.exists({str(REPOSITORY / "tests")!r}))),
]
print(json.dumps({{"components": [], "untraced": seen}}))
"""


def findings(subject):
    return {(each.path, each.rule) for each in run_stage(8, subject).findings}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    held = entries()
    held["codekeep/extra.dat"] = b"x", b"from no package"
    held["libz.so.1"] = b"b", flipped(held["libz.so.1"][1], 20000)
    # Valid code, changed in one constant.
    held["pyiboot01_bootstrap"] = b"s", held["pyiboot01_bootstrap"][1].replace(b".egg", b".ham")
    # An honest module, but set to run as a script.
    module = next(m for m in archive.members(BINARY) if m.name == "json/__init__.py")
    held["json/__init__"] = b"s", module.data
    go = zstandard.decompress(held.pop(next(n for n in held if n.startswith("grammars/go/")))[1])
    for name, library in (("go", flipped(go, 5000)), ("unheard-of", go)):
        packed = zstandard.compress(library)
        held[f"grammars/{name}/{sha256(packed)}"] = b"a", packed
    held["W ignore"] = b"o", b""
    # Locked and unchanged, but under the GPL.
    readline = (TOOLCHAIN / "lib/libreadline.so.8").read_bytes()
    held["libreadline.so.8"] = b"b", elf.stripped(readline)
    # The locked wheel's own file, which has no protection, in place of the one built here.
    name = next(name for name in held if name.startswith("msgspec/_core"))
    with zipfile.ZipFile(next(RUNTIME.glob("wheels/msgspec-*"))) as wheel:
        held[name] = b"b", elf.stripped(wheel.read(name))
    binary = repack(folder / "codekeep", held, unlisted=b"hidden between the entries")
    with binary.open("ab") as file:
        file.write(b"appended to the file")

    checkout = folder / "checkout"
    for name in ("src", "release", "requirements"):
        shutil.copytree(REPOSITORY / name, checkout / name)
    for name in ("build", "LICENSE"):
        (checkout / name).symlink_to(REPOSITORY / name)
    with (checkout / "src/codekeep/errors.py").open("a") as source:
        source.write("REVIEWED = True\n")
    upstreams = checkout / "src/codekeep/languages/upstreams.toml"
    upstreams.write_text(upstreams.read_text().replace('"MIT"', '"MIT AND AGPL-3.0-only"', 1))
    return findings(Subject(binary, checkout))


@pytest.mark.parametrize(("path", "rule"), [*IN_THE_BINARY.items(), *IN_THE_CHECKOUT.items()])
def test_the_plant_is_caught(found, path, rule):
    assert any(where.startswith(path) and what == rule for where, what in found), found


def test_a_library_without_its_protections_is_caught(found):
    assert [where[:13] for where, what in found if what == "hardening"] == ["msgspec/_core"]


def test_nothing_but_the_plants_is_reported(found):
    assert len(found) == len(IN_THE_BINARY) + len(IN_THE_CHECKOUT) + 1, found


def test_the_tracer_can_neither_write_nor_see_the_network(tmp_path):
    checkout = tmp_path / "checkout"
    (checkout / "release").mkdir(parents=True)
    (checkout / "build").symlink_to(REPOSITORY / "build")
    (checkout / "release/tracing.py").write_text(LOOKING_AROUND)
    seen = dict(take_inventory(BINARY, checkout).untraced)
    assert seen.pop("network") != os.readlink("/proc/self/ns/net")
    assert seen == {"writable": "False", "sees other files": "False"}


def test_a_file_that_is_not_our_binary_fails(tmp_path):
    other = tmp_path / "codekeep"
    other.write_bytes(BINARY.read_bytes()[:1_000_000])
    assert findings(Subject(other)) == {("", "cannot-run")}
