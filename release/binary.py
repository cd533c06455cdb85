"""Build `dist/codekeep`. This runs under the toolchain's Python."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import zstandard

from release import elf
from release.grammars import package_of, path_in_wheel, upstreams
from release.imports import SETTINGS
from release.steps import (
    BUILD,
    CHECKOUT,
    DIST,
    PACKAGES,
    SOURCE,
    TOOLCHAIN,
    ReleaseError,
    run,
    run_step,
    sha256,
)
from release.toolchain import GLIBC_FLOOR

ENTRY_SCRIPT = SOURCE / "codekeep/cli/frozen.py"
WORK = BUILD / "pyinstaller"
# Paths and pipes are UTF-8 whatever the locale: MCP clients start servers with none.
OPTIONS = ["X utf8=1"]
# arm64's libraries are padded to pages of 64 KB, which adds about 4 MB.
SIZE_LIMIT = 55_000_000 if platform.machine() == "aarch64" else 50_000_000
GRAMMAR_COMPRESSION = 18
# What every glibc provides. Anything else that a library needs must ship with it.
GLIBC = ("ld-linux", "libc.", "libdl.", "libm.", "libpthread.", "librt.", "libutil.")

# PyInstaller's description of a file: its name in the binary, its path, and its type.
TocEntry = tuple[str, str, str]


def grammar_file(name: str) -> Path:
    file = PACKAGES / path_in_wheel(name)
    if not file.exists():
        raise ReleaseError(
            f'No locked wheel of {package_of(name)} holds the grammar "{name}". Add that package '
            "to pyproject.toml, or name another in languages/upstreams.toml."
        )
    return file


def loaded_modules() -> list[str]:
    return (WORK / "modules.txt").read_text().split()


def optimization(module: str) -> int:
    """The level at which a module is compiled, by its name or its path."""
    return 2 if module.replace("/", ".").partition(".")[0] in SETTINGS["without_docstrings"] else 0


def contents(collected: list[TocEntry]) -> list[TocEntry]:
    """Every file of the binary but its Python code, given those that PyInstaller found."""
    entries = [*_own_data(), *_packed_grammars()]
    entries += [(option, "", "OPTION") for option in OPTIONS]
    libraries = {name: grammar_file(name) for name in upstreams()}
    for name, path, kind in collected:
        if kind == "DATA":
            if _is_read(Path(name)):
                entries.append((name, path, kind))
        elif not Path(path).is_relative_to(BUILD):
            raise ReleaseError(f"{path} belongs to this machine. Lock a package that has it.")
        else:
            libraries[name] = _write(
                WORK / "stripped" / name, elf.stripped(Path(path).read_bytes())
            )
            entries.append((name, str(libraries[name]), kind))
    for name, library in libraries.items():
        check_linkage(name, elf.linkage(library), set(libraries))
    return entries


def _is_read(data: Path) -> bool:
    return not any(data.match(pattern) for pattern in SETTINGS["unread_data"])


def _own_data() -> Iterator[TocEntry]:
    for path in sorted(SOURCE.glob("codekeep/**/*")):
        if path.is_file() and path.suffix not in (".py", ".pyc") and _is_read(path):
            yield str(path.relative_to(SOURCE)), str(path), "DATA"


def _packed_grammars() -> Iterator[TocEntry]:
    for name in upstreams():
        library = grammar_file(name).read_bytes()
        # Kept between builds, under the version of zstd that made it.
        kept = BUILD / "grammars" / zstandard.__version__
        packed = kept / f"{sha256(library)}.{GRAMMAR_COMPRESSION}.zst"
        if not packed.exists():
            compressed = zstandard.compress(library, GRAMMAR_COMPRESSION)
            _write(packed.with_suffix(".part"), compressed).replace(packed)
        # The bootloader leaves entries of this type alone; `host/bundle.py` reads them.
        yield (
            f"grammars/{name}/{sha256(packed)}",
            str(packed),
            "PKG",
        )


def check_linkage(name: str, linkage: elf.Linkage, shipped: set[str]) -> None:
    if linkage.glibc > GLIBC_FLOOR:
        raise ReleaseError(
            f"{name} needs glibc {'.'.join(map(str, linkage.glibc))}. Lock an older build."
        )
    for needed in linkage.needed:
        if not needed.startswith(GLIBC) and needed not in {Path(each).name for each in shipped}:
            raise ReleaseError(f"{name} needs {needed}, which is not in the binary.")
    for folder in linkage.search_path:
        # Above the unpacked folder lies /tmp, where anyone could leave a library for us to load.
        # Some wheels name a system folder of the machine that built them, which only root writes.
        place = os.path.normpath(folder.replace("$ORIGIN", os.path.dirname(f"unpacked/{name}")))
        if not place.startswith(("unpacked", "/usr/", "/opt/")):
            raise ReleaseError(f"{name} would load libraries from {folder}, outside the binary.")


def _write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    # Nothing of the caller's environment may reach the result.
    environment = {
        "PATH": f"{TOOLCHAIN / 'bin'}:{os.defpath}",
        "LD_LIBRARY_PATH": str(TOOLCHAIN / "lib"),
        "PYTHONPATH": os.pathsep.join(map(str, (CHECKOUT, SOURCE, PACKAGES))),
        "PYTHONHASHSEED": "0",
        "PYTHONNOUSERSITE": "1",
        "PYTHONUTF8": "1",
        "PYTHONPYCACHEPREFIX": str(BUILD / "pycache"),
        "PYINSTALLER_CONFIG_DIR": str(WORK),
    }
    modules = run(sys.executable, "-SP", CHECKOUT / "release/imports.py", env=environment)
    _write(WORK / "modules.txt", modules.encode())
    folders = ("--workpath", WORK, "--distpath", WORK / "out")
    spec = CHECKOUT / "release/codekeep.spec"
    run(sys.executable, "-m", "PyInstaller", "--log-level=WARN", *folders, spec, env=environment)
    built = WORK / "out/codekeep"
    size = built.stat().st_size
    if size > SIZE_LIMIT:
        raise ReleaseError(
            f"The binary has {size:,} bytes, and the limit is {SIZE_LIMIT:,}. Exclude modules in "
            'release/binary.toml, or add "BINARY": True to cdict in codekeep.spec (a slower start).'
        )
    version = run(built, "--version").strip()
    DIST.mkdir(exist_ok=True)
    (DIST / "codekeep").unlink(missing_ok=True)
    shutil.move(built, DIST / "codekeep")
    print(f"dist/codekeep: {version}, {size / 1e6:.1f} MB, sha256 {sha256(DIST / 'codekeep')}")


if __name__ == "__main__":
    run_step(main)
