"""The vulnerability gate: match SBOMs against a database, and explain what is found in OpenVEX."""

import json
import os
import sys
import tomllib
from datetime import datetime
from pathlib import Path
from typing import Any

from packageurl import PackageURL

from release import advisories, scan_rules
from release.advisories import Package
from release.steps import CHECKOUT, ReleaseError, run_step, sha256

REVIEWED = CHECKOUT / "release/vex.toml"
_ECOSYSTEMS = {"pypi": "PyPI", "cargo": "crates.io"}
_AFFECTED = {"advisory", "component", "action_statement"}
_NOT_AFFECTED = {"advisory", "component", "justification", "impact_statement"}
_JUSTIFICATIONS = {
    "component_not_present",
    "vulnerable_code_not_present",
    "vulnerable_code_not_in_execute_path",
    "vulnerable_code_cannot_be_controlled_by_adversary",
    "inline_mitigations_already_exist",
}
# The repositories under which OSV files the software that has no registry.
_REPOSITORIES = {
    "cpython": "python/cpython",
    "libffi": "libffi/libffi",
    "libuuid": "util-linux/util-linux",
    "libzlib": "madler/zlib",
    "openssl": "openssl/openssl",
    "sqlite": "sqlite/sqlite",
    "yaml": "yaml/libyaml",
}

Document = dict[str, Any]


def report(boms: list[Document], place: Path | None, reviewed: Path) -> Document:
    """What is signed of a scan. With no database, it says that there was none."""
    products = [_product(bom) for bom in boms]
    if place is None:
        return {"products": products, "database": None, "findings": []}
    components = [(_product(bom), each) for bom in boms for each in bom["components"]]
    known = [(*each, package) for each in components if (package := _package(each[1]))]
    database = advisories.read(place, {package for *_, package in known})
    if missing := [name for name in _ECOSYSTEMS.values() if not database.ecosystems[name]]:
        raise ReleaseError(f"{place} has no advisories for {' or '.join(missing)}. Add those.")
    reviews = _reviews(reviewed)
    findings = [
        {
            "advisory": advisory.id,
            "aliases": advisory.aliases,
            "summary": advisory.summary,
            "product": product,
            "component": component["purl"],
            "review": _review_of(advisory, component, reviews),
        }
        for product, component, package in known
        for advisory in database.affecting(package, component["version"])
    ]
    searched = {
        each["purl"] for _, each, package in known if database.ecosystems[package.ecosystem]
    }
    return {
        "products": products,
        "database": {"files": database.files, "newest": database.newest},
        "findings": findings,
        "not_searched": sorted({each["purl"] for _, each in components} - searched),
    }


def _product(bom: Document) -> str:
    own = bom["metadata"]["component"]
    return f"{own['purl']}?checksum=sha256:{own['hashes'][0]['content']}"


def _package(component: Document) -> Package | None:
    purl = PackageURL.from_string(component["purl"])
    if purl.type in _ECOSYSTEMS:
        return Package.named(_ECOSYSTEMS[purl.type], purl.name)
    if purl.type == "github":
        # OSV gives tags, and a commit cannot be placed among them without its repository.
        is_commit = len(component["version"]) == 40
        return (
            None if is_commit else Package.named("GIT", f"github.com/{purl.namespace}/{purl.name}")
        )
    repository = _REPOSITORIES.get(component["name"])
    return Package.named("GIT", f"github.com/{repository}") if repository else None


def _reviews(file: Path) -> list[Document]:
    reviews: list[Document] = tomllib.loads(file.read_text()).get("statement", [])
    for each in reviews:
        form = _NOT_AFFECTED if each.get("justification") in _JUSTIFICATIONS else _AFFECTED
        if each.keys() != form or not all(each.values()):
            raise ReleaseError(f"{file.name} has a statement of neither form: {each}")
    return reviews


def _review_of(advisory: advisories.Advisory, component: Document, reviews: list[Document]) -> Any:
    """A review is of one version, so an upgrade that is still affected is looked at again."""
    for each in reviews:
        is_this_one = each["component"] == component["purl"].partition("?")[0]
        if is_this_one and each["advisory"] in (advisory.id, *advisory.aliases):
            status = "affected" if "action_statement" in each else "not_affected"
            said = {name: each[name] for name in each.keys() - {"advisory", "component"}}
            return {"status": status, **dict(sorted(said.items()))}
    return None


def vex(scan: Document, author: str, committed: datetime) -> Document:
    statements = {
        (each["advisory"], each["product"], each["component"]): {
            "vulnerability": {"name": each["advisory"], "aliases": each["aliases"]},
            "products": [{"@id": each["product"], "subcomponents": [{"@id": each["component"]}]}],
            **each["review"],
        }
        for each in scan["findings"]
    }
    return {
        "@context": "https://openvex.dev/ns/v0.2.0",
        "@id": f"urn:codekeep:vex:{sha256(json.dumps(scan).encode())}",
        "author": author,
        "timestamp": committed.isoformat(),
        "version": 1,
        "statements": list(statements.values()),
    }


def chosen_database() -> Path | None:
    named = os.environ.get("ADVISORIES", "")
    return None if named in ("", "none") else Path(named).expanduser()


def main() -> None:
    """Scan a release that exists, with a newer database than its own."""
    boms = [json.loads(path.read_bytes()) for path in sorted(Path(sys.argv[1]).glob("*.cdx.json"))]
    if not boms or chosen_database() is None:
        raise ReleaseError("Name a release and a database: RELEASE=folder ADVISORIES=folder.")
    scan = report(boms, chosen_database(), REVIEWED)
    print(scan_rules.summary(scan))
    scan_rules.require_reviewed_findings(scan)


if __name__ == "__main__":
    run_step(main)
