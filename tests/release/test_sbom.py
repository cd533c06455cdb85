import base64
import json
from collections import Counter

import apsw
import pytest
from repacking import BINARY, entries, repack

from release import archive, layout
from release.assemble import assemble
from release.grammars import upstreams
from release.steps import BUILD, ReleaseError, run, sha256

pytestmark = pytest.mark.shipped


@pytest.fixture(scope="module")
def bom(original):
    return original.read_json(layout.sbom(original.binary))


def everything(bom):
    outer = [bom["metadata"]["component"], *bom["components"]]
    return outer + [inner for each in outer for inner in each.get("components", [])]


def test_every_member_of_the_binary_is_listed_with_its_hash(bom):
    listed = {f"{each['hashes'][0]['content']} {each['name']}" for each in everything(bom)}
    listed |= {fact["value"] for each in everything(bom) for fact in each.get("properties", [])}
    members = [each for each in archive.members(BINARY) if each.kind != "option"]
    assert {f"{sha256(each.data)} {each.name}" for each in members} <= listed


def test_every_component_has_a_version_hash_purl_and_licence(bom):
    for component in everything(bom):
        assert all(component[field] for field in ("version", "hashes", "purl", "licenses"))
    assert Counter(each["bom-ref"] for each in everything(bom)).most_common(1)[0][1] == 1


def test_it_describes_what_ships_and_not_the_build_environment(bom):
    versions = {each["name"]: each["version"] for each in everything(bom)}
    assert versions["sqlite"] == apsw.sqlite_lib_version()
    assert {"cpython", "bootloader", "libffi", "mcp"} <= versions.keys()
    assert {f"tree-sitter-{name} (grammar)" for name in upstreams()} <= versions.keys()
    assert not {"hatchling", "pip", "openssl", "cryptography", "uvicorn"} & versions.keys()


def test_it_says_what_was_built_here_and_from_which_source(bom):
    built = {
        each["name"]: fact["value"]
        for each in everything(bom)
        for fact in each.get("properties", [])
        if fact["name"] == layout.BUILT_FROM_PROPERTY
    }
    assert {"bootloader", "zstd", "tree-sitter", "tree-sitter-go (grammar)"} <= set(built)
    assert not {"tree-sitter-language-pack", "tree-sitter-ada (grammar)", "cpython"} & set(built)
    assert all("?checksum=sha256:" in source for source in built.values())


def test_a_grammar_with_a_lent_scanner_names_both_its_sources(bom):
    (yaml,) = (each for each in everything(bom) if each["name"] == "tree-sitter-yaml (grammar)")
    sources = [
        fact["value"] for fact in yaml["properties"] if fact["name"] == layout.BUILT_FROM_PROPERTY
    ]
    assert {source.partition("@")[0] for source in sources} == {
        "pkg:npm/%40tree-sitter-grammars/tree-sitter-yaml",
        "pkg:pypi/tree-sitter-yaml",
    }


def test_it_lists_crates_that_no_wheel_declares(bom):
    purls = {each["purl"].partition("@")[0] for each in bom["components"]}
    # One from Dulwich's Cargo.lock, and one of Rust's standard library, by its path in a file.
    assert {"pkg:cargo/bstr", "pkg:cargo/gimli", "pkg:github/rust-lang/rust"} <= purls


def test_the_ntia_checker_refuses_the_sbom_once_a_supplier_is_gone(original, tmp_path):
    document = original.read_json(layout.spdx(original.binary))
    checker, file = BUILD / "checkers/bin/ntia-checker", tmp_path / "copy.spdx.json"
    file.write_text(json.dumps(document))
    run(checker, file)
    del document["packages"][-1]["supplier"]
    file.write_text(json.dumps(document))
    with pytest.raises(ReleaseError):
        run(checker, file)


def test_every_component_is_reachable_in_the_dependency_graph(bom):
    edges = {each["ref"]: each.get("dependsOn", []) for each in bom["dependencies"]}
    reached, pending = set(), {bom["metadata"]["component"]["bom-ref"]}
    while pending:
        reached |= pending
        pending = {needed for ref in pending for needed in edges[ref]} - reached
    assert {each["bom-ref"] for each in bom["components"]} <= reached


def test_the_notices_name_every_component(original, bom):
    text = (original.folder / layout.notices(original.binary)).read_text("utf-8")
    assert all(f"\n{each['name']} {each['version']}\n" in text for each in bom["components"])


def test_the_provenance_names_the_commit_and_the_locked_inputs(original):
    envelope = original.read_json(layout.attestation(original.binary, "provenance"))["dsseEnvelope"]
    statement = json.loads(base64.b64decode(envelope["payload"]))
    inputs = statement["predicate"]["buildDefinition"]["resolvedDependencies"]
    assert inputs[0]["digest"] == {"gitCommit": original.source.commit}
    pinned = {
        each.get("uri", "").partition("@")[0] for each in inputs if "sha256" in each["digest"]
    }
    assert {"pkg:conda/python", "pkg:pypi/pyinstaller", "pkg:pypi/apsw"} <= pinned
    assert "release/locks/npm-sources.lock" in {each.get("name") for each in inputs}


def test_a_file_that_no_component_accounts_for_fails_the_release(original, tmp_path):
    binary = repack(tmp_path / "codekeep", entries() | {"stowaway": (b"x", b"data")})
    report = original.read_json(layout.audit_report(original.binary)) | {"sha256": sha256(binary)}
    (tmp_path / "audit.json").write_text(json.dumps(report))
    with pytest.raises(ReleaseError, match="stowaway is in no locked package"):
        assemble(tmp_path / "unsigned", binary, tmp_path / "audit.json", original.source)
