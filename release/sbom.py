"""The CycloneDX SBOM of the shipped bytes."""

import uuid
from collections.abc import Iterable
from datetime import datetime

from cyclonedx.contrib.license.factories import LicenseFactory
from cyclonedx.model import HashAlgorithm, HashType, Property
from cyclonedx.model import component as cyclonedx
from cyclonedx.model.bom import Bom, BomMetaData
from cyclonedx.model.contact import OrganizationalContact, OrganizationalEntity
from cyclonedx.model.lifecycle import LifecyclePhase, PredefinedLifecycle
from cyclonedx.output.json import JsonV1Dot6
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from packageurl import PackageURL

from release.components import Component, Inventory
from release.layout import BUILT_FROM_PROPERTY, COMMIT_PROPERTY
from release.steps import ReleaseError


def document(inventory: Inventory, commit: str, committed: datetime) -> str:
    """The same binary and commit always give the same text."""
    if unknown := [each.name for each in inventory.components if not each.supplier]:
        raise ReleaseError(
            f"No supplier is known for {', '.join(unknown)}. "
            "Record a wheel's in release/licences/policy.toml."
        )
    described = {each.name: _describe(each) for each in inventory.components}
    own, *others = described.values()
    own.type = cyclonedx.ComponentType.APPLICATION
    own.properties.add(Property(name=COMMIT_PROPERTY, value=commit))
    bom = Bom(
        serial_number=uuid.uuid5(uuid.NAMESPACE_OID, commit + inventory.components[0].sha256),
        metadata=BomMetaData(
            component=own,
            timestamp=committed,
            authors=[OrganizationalContact(name=inventory.components[0].supplier)],
            supplier=own.supplier,
            lifecycles=[PredefinedLifecycle(LifecyclePhase.POST_BUILD)],
        ),
        components=others,
    )
    for each in inventory.components:
        bom.register_dependency(described[each.name], [described[name] for name in each.requires])
    text = JsonV1Dot6(bom).output_as_string(indent=1)
    if error := JsonStrictValidator(SchemaVersion.V1_6).validate_str(text):
        raise ReleaseError(f"The SBOM does not fit the CycloneDX 1.6 schema: {error}")
    return text + "\n"


def _describe(component: Component) -> cyclonedx.Component:
    whole = _library(component, component.name, component.purl, component.sha256)
    whole.cpe = component.cpe
    whole.copyright = "; ".join(component.copyright) or None
    for name, digest in component.libraries.items():
        library = _library(component, name, f"{component.purl}#{name}", digest)
        library.properties.update(_sources(component, [name]))
        whole.components.add(library)
    whole.properties.update(_sources(component, component.built_from))
    for name, digest in component.files.items():
        whole.properties.add(Property(name="codekeep:member", value=f"{digest} {name}"))
    return whole


def _sources(component: Component, members: Iterable[str]) -> list[Property]:
    purls = (purl for each in members for purl in component.built_from.get(each, []))
    return [Property(name=BUILT_FROM_PROPERTY, value=purl) for purl in purls]


def _library(component: Component, name: str, purl: str, sha256: str) -> cyclonedx.Component:
    return cyclonedx.Component(
        name=name,
        version=component.version,
        supplier=OrganizationalEntity(name=component.supplier),
        bom_ref=purl,
        purl=PackageURL.from_string(purl),
        hashes=[HashType(alg=HashAlgorithm.SHA_256, content=sha256)],
        licenses=[LicenseFactory().make_from_string(component.licence or "NOASSERTION")],
    )
