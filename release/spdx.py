"""The SBOM in SPDX 2.3. It is converted from the CycloneDX one, so the two cannot disagree."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from release.layout import BUILT_FROM_PROPERTY
from release.steps import sha256

_DOCUMENT = "SPDXRef-DOCUMENT"
_IDENTIFIERS = {"purl": ("PACKAGE-MANAGER", "purl"), "cpe": ("SECURITY", "cpe23Type")}


def from_cyclonedx(text: str) -> str:
    bom = json.loads(text)
    metadata = bom["metadata"]
    own = metadata["component"]
    outer = [own, *bom["components"]]
    nested = [inner for each in outer for inner in each.get("components", [])]
    created = datetime.fromisoformat(metadata["timestamp"]).astimezone(UTC)
    document = {
        "spdxVersion": "SPDX-2.3",
        "dataLicense": "CC0-1.0",
        "SPDXID": _DOCUMENT,
        "name": f"{own['name']}-{own['version']}",
        "documentNamespace": bom["serialNumber"],
        "creationInfo": {
            "created": created.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "creators": [f"Organization: {author['name']}" for author in metadata["authors"]],
        },
        "packages": [_package(each) for each in outer + nested],
        "relationships": [
            _relationship(_DOCUMENT, "DESCRIBES", _id(own["bom-ref"])),
            *_relationships(outer, bom["dependencies"]),
        ],
    }
    return json.dumps(document, indent=1) + "\n"


def _package(component: dict[str, Any]) -> dict[str, Any]:
    (declared,) = component["licenses"]
    facts = component.get("properties", [])
    sources = [each["value"] for each in facts if each["name"] == BUILT_FROM_PROPERTY]
    origin = {"sourceInfo": f"Compiled from {' and '.join(sources)}"} if sources else {}
    return {
        **origin,
        "SPDXID": _id(component["bom-ref"]),
        "name": component["name"],
        "versionInfo": component["version"],
        "supplier": f"Organization: {component['supplier']['name']}",
        "primaryPackagePurpose": component["type"].upper(),
        "downloadLocation": "NOASSERTION",
        "filesAnalyzed": False,
        "checksums": [{"algorithm": "SHA256", "checksumValue": component["hashes"][0]["content"]}],
        "licenseDeclared": declared.get("expression")
        or declared["license"].get("id", "NOASSERTION"),
        "copyrightText": component.get("copyright", "NOASSERTION"),
        "externalRefs": [
            {"referenceCategory": category, "referenceType": kind, "referenceLocator": locator}
            for field, (category, kind) in _IDENTIFIERS.items()
            if (locator := component.get(field))
        ],
    }


def _relationships(
    components: list[dict[str, Any]], dependencies: list[dict[str, Any]]
) -> Iterator[dict[str, str]]:
    for each in components:
        for inner in each.get("components", []):
            yield _relationship(_id(each["bom-ref"]), "CONTAINS", _id(inner["bom-ref"]))
    for each in dependencies:
        for needed in each.get("dependsOn", []):
            yield _relationship(_id(each["ref"]), "DEPENDS_ON", _id(needed))


def _relationship(source: str, kind: str, target: str) -> dict[str, str]:
    return {"spdxElementId": source, "relationshipType": kind, "relatedSpdxElement": target}


def _id(purl: str) -> str:
    """An identifier has few characters to choose from. The hash keeps `a_b` apart from `a-b`."""
    name = re.sub(r"[^A-Za-z0-9.]+", "-", purl.removeprefix("pkg:").partition("@")[0])
    return f"SPDXRef-{name}-{sha256(purl.encode())[:12]}"
