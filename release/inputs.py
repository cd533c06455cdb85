"""Export all that a build, an audit and a release download, for use as `make INPUTS=folder`."""

import json
import os
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from release.steps import BUILD, CHECKOUT, DIST, RUNTIME, TOOLCHAIN, ReleaseError, run, run_step

# What an installer needs to know of a conda package. The rest tells of the machine that had it.
_FACTS = (
    "name",
    "version",
    "build",
    "build_number",
    "subdir",
    "noarch",
    "depends",
    "license",
    "sha256",
    "md5",
    "size",
)


def export(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for wheels in (TOOLCHAIN / "wheels", RUNTIME / "wheels"):
        shutil.copytree(wheels, folder / "wheels", dirs_exist_ok=True)
    lock = ("--require-hashes", "--no-deps", "-r", str(CHECKOUT / "requirements/dev.txt"))
    run(sys.executable, "-m", "pip", "download", "--quiet", *lock, "--dest", folder / "wheels")
    shutil.copytree(BUILD / "sources", folder / "sources")
    _export_channel(folder / "conda")
    (folder / "bin").mkdir()
    shutil.copy(shutil.which("micromamba") or "micromamba", folder / "bin")


def _export_channel(channel: Path) -> None:
    records = [
        json.loads(path.read_text())
        for environment in ("toolchain", "compiler", "signer")
        for path in BUILD.glob(f"{environment}/conda-meta/*.json")
    ]
    locked = {record["name"] for record in records}
    listed: dict[str, dict[str, Any]] = {"noarch": defaultdict(dict)}
    for record in records:
        name, subdir = record["fn"], record["subdir"]
        cached = Path(record["extracted_package_dir"]).with_name(name)
        if not cached.exists():
            raise ReleaseError(f"micromamba's cache has lost {name}. Delete build/ and try again.")
        (channel / subdir).mkdir(parents=True, exist_ok=True)
        shutil.copy(cached, channel / subdir)
        facts = {fact: record[fact] for fact in _FACTS if record.get(fact) is not None}
        # The solver looks for each, also for those that the locks leave out, such as Tk.
        facts["depends"] = [each for each in record["depends"] if each.split()[0] in locked]
        kind = "packages.conda" if name.endswith(".conda") else "packages"
        listed.setdefault(subdir, defaultdict(dict))[kind][name] = facts
    for subdir, packages in listed.items():
        index = json.dumps({"info": {"subdir": subdir}, **packages}, sort_keys=True)
        (channel / subdir / "repodata.json").write_text(index)


def main() -> None:
    folder = DIST / "inputs"
    if os.environ.get("INPUTS"):
        raise ReleaseError("INPUTS= names an export to build from. Leave it out to make one.")
    export(folder)
    size = sum(path.stat().st_size for path in folder.rglob("*"))
    print(
        f"dist/inputs: {size / 1e6:.0f} MB, for Python {sys.version_info[0]}.{sys.version_info[1]}"
    )


if __name__ == "__main__":
    run_step(main)
