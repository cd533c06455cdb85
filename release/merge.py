"""Join the machines' builds, one folder each in `dist/built/`, into `dist/unsigned/`."""

import json
import shutil
from pathlib import Path

from release.layout import SERVER
from release.steps import DIST, ReleaseError, run_step, sha256


def merge(built: Path, folder: Path) -> None:
    """Each machine makes the wheel, the sdist and the installer too. The copies must agree."""
    chosen: dict[str, Path] = {}
    for file in sorted(built.glob("*/*")):
        first = chosen.setdefault(file.name, file)
        if file.name != SERVER and sha256(first) != sha256(file):
            raise ReleaseError(f"{first} and {file} differ. The build is not reproducible.")
    if not chosen:
        raise ReleaseError(f"{built} holds no build. Put each machine's in a folder of its own.")
    folder.mkdir()
    for file in chosen.values():
        shutil.copy(file, folder)
    if servers := [json.loads(file.read_bytes()) for file in sorted(built.glob(f"*/{SERVER}"))]:
        bundles = [package for each in servers for package in each["packages"]]
        (folder / SERVER).write_text(
            json.dumps(servers[0] | {"packages": bundles}, indent=1) + "\n"
        )


if __name__ == "__main__":
    run_step(lambda: merge(DIST / "built", DIST / "unsigned"))
