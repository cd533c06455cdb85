"""Write the packages of `dist/codekeep` to `dist/packages/`, beside the wheel.

This runs under the toolchain's Python, whose zlib is locked, so one commit gives the same bytes.
"""

import platform

from release import layout, licensing, wheelhouse
from release.components import take_inventory
from release.fleet import deb, image, mcp, rpm
from release.fleet.payload import Payload, unpacked
from release.source import checked_out
from release.steps import DIST, run_step


def main() -> None:
    binary, folder, source = DIST / "codekeep", DIST / "packages", checked_out()
    program = binary.read_bytes()
    payload = Payload(
        source=source,
        machine=platform.machine(),
        program=program,
        unpacked=unpacked(program),
        notices=licensing.notices(take_inventory(binary)).encode(),
    )
    names = layout.fleet(payload.machine, source.version)
    (folder / names.deb).write_bytes(deb.package(payload))
    (folder / names.rpm).write_bytes(rpm.package(payload))
    (folder / names.image).write_bytes(image.archive(payload, image.glibc()))
    (folder / names.bundle).write_bytes(mcp.bundle(payload))
    (folder / layout.SERVER).write_text(mcp.server(source.version, folder / names.bundle))
    wheel = folder / layout.packages(source.version)[0]
    (folder / names.wheelhouse).write_bytes(wheelhouse.archive(wheel, source))
    for path in sorted(folder.iterdir()):
        print(f"dist/packages/{path.name}: {path.stat().st_size / 1e6:.1f} MB")


run_step(main)
