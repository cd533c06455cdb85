# PyInstaller's part of the build. `release/binary.py` runs it, and decides what goes in.

import zipfile

from release import binary, native
from release.imports import EXCLUDED

analysis = Analysis(
    [str(binary.ENTRY_SCRIPT)],
    hiddenimports=binary.loaded_modules(),
    excludes=EXCLUDED,
)

# Its members come in an order that changes from run to run.
base_library = next(path for name, path, _ in analysis.datas if name == "base_library.zip")
with zipfile.ZipFile(base_library) as unsorted:
    compiled = {name: unsorted.read(name) for name in unsorted.namelist()}
with zipfile.ZipFile(base_library, "w") as ordered:
    for name in sorted(compiled):
        ordered.writestr(zipfile.ZipInfo(name), compiled[name])

modules = PYZ(
    [
        (name, path, f"{kind}-{level}" if (level := binary.optimization(name)) else kind)
        for name, path, kind in analysis.pure
    ]
)
# It would bring second, unstripped copies of the two extensions that the bootloader needs.
modules.dependencies = [each for each in modules.dependencies if each[2] != "EXTENSION"]


class HardenedEXE(EXE):
    def _bootloader_file(self, *_):
        return str(native.recipes()[native.BOOTLOADER].result)


HardenedEXE(
    modules,
    analysis.scripts,
    binary.contents(analysis.binaries + analysis.datas),
    name="codekeep",
    # Libraries are stored as they are: inflating them at each start would double the start-up.
    cdict={"DATA": True},
    upx=False,
)
