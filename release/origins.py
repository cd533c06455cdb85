"""The places that a shipped file may come from: our source, locked wheels and conda packages."""

import json
import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from email import message_from_string
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from release import suppliers
from release.components import Component, policy
from release.steps import (
    BUILD_LOCK,
    CHECKOUT,
    RUNTIME,
    RUNTIME_LOCK,
    SOURCE,
    TOOLCHAIN,
    ReleaseError,
    sha256,
)
from release.toolchain import lock_file, pin

# Advisory databases know these by CPE, and not by their conda names.
_CONDA_PRODUCTS = {
    "python": "python:python",
    "libffi": "libffi_project:libffi",
    "libgcc": "gnu:gcc",
    "libstdcxx": "gnu:gcc",
    "libuuid": "kernel:util-linux",
    "libzlib": "zlib:zlib",
    "yaml": "pyyaml:libyaml",
}


@dataclass(frozen=True)
class Origin:
    component: Component
    paths: Collection[str]
    read: Callable[[str], bytes]


def origins(binary_sha256: str) -> Iterator[Origin]:
    yield own_source(binary_sha256)
    for wheel in sorted(RUNTIME.glob("wheels/*.whl")):
        yield locked_wheel(wheel, RUNTIME_LOCK)
    # Of the build tools, only PyInstaller puts anything of its own into the binary.
    for wheel in TOOLCHAIN.glob("wheels/pyinstaller-*.whl"):
        yield locked_wheel(wheel, BUILD_LOCK)
    for record in sorted(TOOLCHAIN.glob("conda-meta/*.json")):
        yield _conda_package(record)


def _own_version() -> str:
    """Read as text: the code that is audited must not run in its auditor."""
    text = (SOURCE / "codekeep/__init__.py").read_text()
    if found := re.search(r'(?m)^__version__ = "(.+)"$', text):
        return found[1]
    raise ReleaseError('codekeep/__init__.py has no line `__version__ = "…"`. Put it back.')


def own_source(binary_sha256: str) -> Origin:
    version = _own_version()
    component = Component(
        name="codekeep",
        version=version,
        purl=f"pkg:generic/codekeep@{version}",
        supplier="The codekeep authors",
        licence="MIT",
        sha256=binary_sha256,
        licence_texts=[(CHECKOUT / "LICENSE").read_text()],
    )
    paths = {str(path.relative_to(SOURCE)) for path in SOURCE.rglob("*") if path.is_file()}
    return Origin(component, paths, lambda path: (SOURCE / path).read_bytes())


def locked_wheel(path: Path, lock: Path) -> Origin:
    digest = sha256(path)
    if f"--hash=sha256:{digest}" not in lock.read_text():
        raise ReleaseError(f"{path.name} is not in {lock.name}. Delete build/ and try again.")
    wheel = zipfile.ZipFile(path)
    about = {
        name.partition("/")[2]: wheel.read(name).decode(errors="replace")
        for name in wheel.namelist()
        if name.partition("/")[0].endswith(".dist-info")
    }
    metadata = message_from_string(about["METADATA"])
    name = canonicalize_name(metadata["Name"])
    reviewed = policy()["reviewed"].get(name, {})
    declared = metadata["License-Expression"] or metadata["License"] or ""
    component = Component(
        name=name,
        version=metadata["Version"],
        purl=f"pkg:pypi/{name}@{metadata['Version']}",
        supplier=reviewed.get("supplier") or suppliers.of_wheel(metadata),
        licence=reviewed.get("licence", declared),
        sha256=digest,
        copyright=reviewed.get("copyright", []),
        licence_texts=[
            text for file, text in about.items() if re.search("LICEN[CS]E|COPYING|NOTICE", file)
        ],
        requires=[
            canonicalize_name(requirement.name)
            for requirement in map(Requirement, metadata.get_all("Requires-Dist", []))
            if requirement.marker is None or requirement.marker.evaluate({"extra": ""})
        ],
    )
    return Origin(component, set(wheel.namelist()), wheel.read)


def _conda_package(path: Path) -> Origin:
    record = json.loads(path.read_text())
    if pin(record) not in lock_file("toolchain").read_text().split():
        raise ReleaseError(f"{path.stem} is not in the lock. Delete build/ and try again.")
    digests = {
        each["_path"]: each.get("sha256_in_prefix") for each in record["paths_data"]["paths"]
    }

    def read(file: str) -> bytes:
        content = (TOOLCHAIN / file).read_bytes()
        if sha256(content) != digests[file]:
            raise ReleaseError(f"{file} has changed since it was installed. Delete build/.")
        return content

    name, version = record["name"], record["version"]
    product = _CONDA_PRODUCTS.get(name)
    texts = {*TOOLCHAIN.glob(f"share/licenses/{name}/*")}
    texts |= {TOOLCHAIN / file for file in digests if file.startswith("share/licenses/")}
    component = Component(
        name=_component_name(name),
        version=version,
        purl=f"pkg:conda/{name}@{version}?build={record['build']}&channel=conda-forge"
        f"&subdir={record['subdir']}",
        supplier="conda-forge",
        cpe=product and f"cpe:2.3:a:{product}:{version}:*:*:*:*:*:*:*",
        licence=record.get("license", ""),
        sha256=record["sha256"],
        licence_texts=[text.read_text() for text in sorted(texts)],
        requires=[_component_name(each.split()[0]) for each in record["depends"]],
    )
    return Origin(component, digests, read)


def _component_name(conda_name: str) -> str:
    return "cpython" if conda_name == "python" else conda_name
