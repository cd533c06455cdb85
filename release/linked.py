"""Find the libraries that are linked into a package's extensions, and have no file of their own."""

import pkgutil
import re
from collections.abc import Iterator
from typing import Any

from release.components import Component, policy
from release.crates import crates_in
from release.origins import Origin
from release.steps import ReleaseError


def linked_into(package: Origin) -> Iterator[Component]:
    outer = package.component
    if not outer.libraries:
        return
    holder = min(outer.libraries)
    for entry in policy()["linked"]:
        is_left_out = entry.get("only_in_wheel") and holder in outer.built_from
        if entry["package"] == outer.name and not is_left_out:
            version = _version(entry, package)
            yield Component(
                name=entry["name"],
                version=version,
                purl=entry["purl"].format(version=version),
                supplier=entry["supplier"],
                cpe=entry.get("cpe", "").format(version=version) or None,
                licence=entry["licence"],
                copyright=entry.get("copyright", []),
                sha256=outer.libraries[holder],
                built_from=outer.built_from,
            )
    yield from crates_in(package, outer.libraries[holder])


def _version(entry: dict[str, Any], package: Origin) -> str:
    if "version_from" in entry:
        value = pkgutil.resolve_name(entry["version_from"])
        value = value() if callable(value) else value
        return value if isinstance(value, str) else ".".join(map(str, value))
    outer = package.component
    if "version_pattern" not in entry:
        return f"{outer.name}-{outer.version}"
    for library in outer.libraries:
        if found := re.search(entry["version_pattern"].encode(), package.read(library)):
            return found[1].decode()
    raise ReleaseError(f"No version of {entry['name']} is in {outer.name}. Mend policy.toml.")
