"""The make targets that only the workflows call, with a folder standing in for GitHub."""

import json
import os
import re
import subprocess

import pytest

from release.merge import merge
from release.steps import CHECKOUT, ReleaseError

# Like the real one, it lets a second draft take a tag, and then serves the older.
GH = """\
#!/bin/sh
case $2 in
view) [ -d "$HUB/files" ] && { [ -e "$HUB/published" ] && echo false || echo true; } ;;
delete) rm -r "$HUB/files" ;;
create) shift 6; [ -d "$HUB/files" ] || { mkdir "$HUB/files" && cp "$@" "$HUB/files"; } ;;
download) if [ "$4" = --dir ]; then mkdir -p "$5" && cp "$HUB"/files/* "$5"
          else cp "$HUB/files/$5" "$7"; fi ;;
edit) touch "$HUB/published" ;;
list) [ ! -e "$HUB/published" ] || echo v1 ;;
esac
"""
SBOM = "codekeep-linux-x86_64.cdx.json"


@pytest.fixture
def hub(write_tree):
    folder = write_tree({"bin/gh": GH, f"release/{SBOM}": "first"})
    (folder / "bin/gh").chmod(0o755)
    return folder


@pytest.fixture
def make(hub, program):
    def run(target, **variables):
        path = f"{hub / 'bin'}{os.pathsep}{os.environ['PATH']}"
        settings = [f"{name}={value}" for name, value in variables.items()]
        command = [program("make"), "-C", CHECKOUT, target, "TAG=v1", *settings]
        return subprocess.run(command, env=os.environ | {"PATH": path, "HUB": str(hub)}).returncode

    return run


def test_a_second_try_replaces_the_draft_and_only_what_was_verified_is_published(make, hub):
    assert make("draft", RELEASE=hub / "release", FETCHED=hub / "failed") == 0
    (hub / "release" / SBOM).write_text("second")
    assert make("draft", RELEASE=hub / "release", FETCHED=hub / "verified") == 0
    assert (hub / "verified" / SBOM).read_text() == "second"
    assert make("publish", RELEASE=hub / "failed") != 0
    assert not (hub / "published").exists()
    assert make("publish", RELEASE=hub / "verified") == 0
    assert make("latest-sbom", MACHINE="x86_64", SBOM=hub / "sbom.json") == 0
    assert (hub / "sbom.json").read_text() == "second"


def test_before_the_first_release_there_is_nothing_to_scan(make, hub):
    assert make("latest-sbom", MACHINE="x86_64", SBOM=hub / "sbom.json") == 0
    assert not (hub / "sbom.json").exists()


def test_each_finding_gets_a_file_of_this_repository(make, hub):
    nowhere = {"physicalLocation": {"artifactLocation": {"uri": ""}}}
    sarif = hub / "findings.sarif"
    sarif.write_text(json.dumps({"runs": [{"results": [{"locations": [nowhere]}, {}]}]}))
    assert make("locate-findings", SARIF=sarif) == 0
    assert re.findall(r'"uri": "(.*?)"', sarif.read_text()) == ["requirements/runtime.txt"] * 2


def test_builds_are_merged_only_if_their_shared_files_agree(write_tree, tmp_path):
    built = write_tree({"a/x86": "1", "a/wheel": "same", "b/arm": "2", "b/wheel": "same"})
    merge(built, tmp_path / "merged")
    assert sorted(os.listdir(tmp_path / "merged")) == ["arm", "wheel", "x86"]
    with pytest.raises(ReleaseError, match="differ"):
        merge(write_tree({"b/wheel": "other"}), tmp_path / "again")


def test_server_json_lists_the_bundles_of_all_machines(write_tree, tmp_path):
    built = write_tree({f"{x}/server.json": json.dumps({"packages": [x]}) for x in "ab"})
    merge(built, tmp_path / "merged")
    assert json.loads((tmp_path / "merged/server.json").read_text()) == {"packages": ["a", "b"]}


def test_every_target_that_a_workflow_names_exists():
    workflows = "\n".join(path.read_text() for path in CHECKOUT.glob(".github/workflows/*.yml"))
    named = set(" ".join(re.findall(r"run: .*\bmake((?: [a-z-]+)+)", workflows)).split())
    rules = "\n".join(p.read_text() for p in [CHECKOUT / "Makefile", *CHECKOUT.glob("*/*.mk")])
    assert {"test", "sign", "publish"} <= named <= set(re.findall(r"(?m)^([a-z-]+):", rules))
