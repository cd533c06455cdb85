"""Build the checked-out commit in two clean clones that share nothing, and compare the results."""

import argparse
import os
import platform
import tarfile
import tempfile
import zipfile
from pathlib import Path

from release import archive, layout
from release.steps import CHECKOUT, ReleaseError, run, run_step, sha256

# The clone's folder, its time zone, its locale and its umask.
SETTINGS = (("a", "UTC", "C", "022"), ("another/deeper-clone", "<+14>-14", "C.UTF-8", "077"))


def build_in_clone(clone: Path, zone: str, locale: str, umask: str) -> dict[str, Path]:
    print(f"Building in {clone} with TZ={zone}, LC_ALL={locale} and umask {umask}", flush=True)
    script = 'umask "$1" && git clone -q "$2" "$3" && make -C "$3" binary packages'
    environment = os.environ | {"TZ": zone, "LC_ALL": locale, "MAKEFLAGS": ""}
    run("sh", "-c", script, "sh", umask, CHECKOUT, clone, env=environment)
    built = {path.name: path for path in sorted(clone.glob("dist/packages/*"))}
    # A release's lists the bundles of all machines.
    del built[layout.SERVER]
    return {layout.binary_name(platform.machine()): clone / "dist/codekeep", **built}


def differences(first: Path, second: Path) -> list[str]:
    """The members in which two builds of one file differ."""
    if sha256(first) == sha256(second):
        return []
    differing = {name for name, _ in _members(first) ^ _members(second)}
    return sorted(differing) or [
        "(no member can be named: their order, metadata or packing differs)"
    ]


def _members(path: Path) -> set[tuple[str, str]]:
    if path.suffix in (".deb", ".rpm"):
        return set()
    if path.suffix in (".whl", ".mcpb"):
        with zipfile.ZipFile(path) as wheel:
            return {(name, sha256(wheel.read(name))) for name in wheel.namelist()}
    if path.suffix in (".gz", ".tar"):
        with tarfile.open(path) as sdist:
            files = ((member.name, sdist.extractfile(member)) for member in sdist)
            return {(name, sha256(file.read())) for name, file in files if file}
    return {(member.name, sha256(member.data)) for member in archive.members(path)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", default="", help="a folder whose files must be equal too")
    parser.add_argument("--once", action="store_true", help="compare one clone with the release")
    options = parser.parse_args()
    release = options.release
    settings = SETTINGS[1:] if options.once and release else SETTINGS
    commit = run("git", "rev-parse", "HEAD", cwd=CHECKOUT).strip()
    faults = []
    with tempfile.TemporaryDirectory() as work:
        first, *more = (build_in_clone(Path(work, folder), *rest) for folder, *rest in settings)
        for name, path in first.items():
            print(f"{sha256(path)}  {name}")
            others = {"the second clone": more[0][name]} if more else {}
            if release:
                others[release] = Path(release, name)
            for place, other in others.items():
                if not other.is_file():
                    faults.append(f"{name} is missing from {place}.")
                elif members := differences(path, other):
                    faults.append("\n  ".join([f"{name} differs in {place}:", *members]))
    if faults:
        raise ReleaseError("\n".join(faults))
    clones = "both clones" if more else "a clean clone"
    print(f"Commit {commit} gave the same bytes in {clones}{release and f' and in {release}'}.")


if __name__ == "__main__":
    run_step(main)
