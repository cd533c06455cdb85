"""Read a vulnerability database: zip files of OSV advisories, as osv.dev serves them."""

import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from release.steps import ReleaseError, sha256


class Package(NamedTuple):
    """Software with no registry is in the ecosystem GIT, under its repository's address."""

    ecosystem: str
    name: str

    @classmethod
    def named(cls, ecosystem: str, name: str) -> "Package":
        if ecosystem == "GIT":
            return cls(ecosystem, re.sub(r"^\w+://|(\.git)?/?$", "", name.lower()))
        return cls(ecosystem, canonicalize_name(name))


class Advisory(NamedTuple):
    id: str
    aliases: list[str]
    summary: str
    # OSV's entry for one package.
    affected: dict[str, Any]


@dataclass
class Database:
    files: dict[str, str] = field(default_factory=dict)
    ecosystems: Counter[str] = field(default_factory=Counter)
    # For each ecosystem, the day on which its newest advisory was changed.
    newest: dict[str, str] = field(default_factory=dict)
    _about: dict[Package, list[Advisory]] = field(default_factory=lambda: defaultdict(list))

    def affecting(self, package: Package, version: str) -> Iterator[Advisory]:
        for advisory in self._about.get(package, []):
            if _is_affected(advisory.affected, package.ecosystem, version):
                yield advisory

    def add(self, record: dict[str, Any], wanted: set[Package]) -> None:
        if "withdrawn" in record:
            return
        for affected in record.get("affected") or []:
            for package in _packages(affected):
                self.ecosystems[package.ecosystem] += 1
                before = self.newest.get(package.ecosystem, "")
                self.newest[package.ecosystem] = max(before, record["modified"][:10])
                if package in wanted:
                    aliases, summary = record.get("aliases") or [], record.get("summary", "")
                    self._about[package].append(Advisory(record["id"], aliases, summary, affected))


def read(place: Path, wanted: set[Package]) -> Database:
    """From one zip file, or from all in a folder. Only what concerns `wanted` is kept."""
    database = Database()
    for file in sorted(place.glob("*.zip")) if place.is_dir() else [place]:
        try:
            database.files[file.name] = sha256(file)
            with zipfile.ZipFile(file) as archive:
                for name in archive.namelist():
                    if name.endswith(".json"):
                        database.add(json.loads(archive.read(name)), wanted)
        except (OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile) as error:
            raise ReleaseError(f"{file} is not a zip file of OSV advisories: {error!r}") from None
    return database


def _packages(affected: dict[str, Any]) -> set[Package]:
    if named := affected.get("package"):
        return {Package.named(named["ecosystem"], named["name"])}
    if not affected.get("versions"):
        # Commits alone cannot be compared with a version, so this does not count as coverage.
        return set()
    return {Package.named("GIT", x["repo"]) for x in affected.get("ranges", []) if "repo" in x}


def _is_affected(affected: dict[str, Any], ecosystem: str, version: str) -> bool:
    listed = affected.get("versions") or []
    if ecosystem == "GIT":
        # The ranges are of commits. osv.dev lists their tags, such as `version-3.50.1` or `v1.3`.
        return version.removeprefix("v") in (re.sub(r"^\D+", "", tag) for tag in listed)
    ranges = [each["events"] for each in affected.get("ranges") or [] if each["type"] != "GIT"]
    order = Version if ecosystem == "PyPI" else _semantic
    try:
        return version in listed or any(_is_within(each, version, order) for each in ranges)
    except InvalidVersion:
        # Nobody can say that it is not, so a person has to look.
        return True


def _is_within(events: list[dict[str, str]], version: str, order: Callable[[str], Any]) -> bool:
    """The last event at or before a version decides. The events may come in any order."""
    ours = order(version)
    passed: list[tuple[tuple[Any, ...], int]] = []
    for kind, at in (pair for event in events for pair in event.items()):
        if kind == "introduced" and at == "0":
            passed.append(((), 1))
        elif kind == "last_affected" and order(at) < ours:
            passed.append(((order(at),), 2))
        elif kind in ("introduced", "fixed") and order(at) <= ours:
            passed.append(((order(at),), int(kind == "introduced")))
    return bool(passed) and max(passed)[1] == 1


def _semantic(version: str) -> tuple[Any, ...]:
    """1.0.0-2 < 1.0.0-rc.2 < 1.0.0-rc.10 < 1.0.0, and what follows a + does not count."""
    release, _, early = version.partition("+")[0].partition("-")
    parts = [(0, int(x), "") if x.isdigit() else (1, 0, x) for x in early.split(".")]
    return Version(release), not early, parts
