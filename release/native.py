"""Compile the recipes of native.toml, and put the results in place of the wheels' files.

This runs under the toolchain's Python. A result is kept under the hash of all that went into it.
"""

import ctypes
import os
import platform
import shutil
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from release import grammars, sources
from release.components import policy
from release.sources import SourcePackage
from release.steps import (
    BUILD,
    BUILD_LOCK,
    COMPILER,
    PACKAGES,
    TOOLCHAIN,
    ReleaseError,
    run,
    run_step,
    sha256,
)
from release.toolchain import lock_file

_HERE = Path(__file__).parent
_KEPT = BUILD / "native"
_MACHINE = platform.machine()
_SYSTEM = {"x86_64": "Linux-64bit-intel", "aarch64": "Linux-64bit-arm"}
BOOTLOADER = f"PyInstaller/bootloader/{_SYSTEM.get(_MACHINE)}/run"

_PARSER = "src/parser.c"
_SCANNER = "src/scanner.c"

_HARDENING = (
    "-fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=2 "
    "-Wl,-z,relro,-z,now,-z,noexecstack"
)
# As CPython compiles any extension, and with no symbol but the module's entry. A large lexer turns
# the optimiser off by a pragma, and is five times slower if that takes its jump tables too.
_USUAL = "-DNDEBUG -fno-strict-overflow -fvisibility=hidden -fno-plt -fjump-tables -w -s"
_USUAL += " -Wl,--as-needed"

_fetched = cache(sources.fetched)


@dataclass(frozen=True)
class Recipe:
    # The file that it replaces, by its path in its wheel.
    path: str
    # The sdist of that wheel, then the package that lends a grammar its scanner, if one does.
    packages: tuple[SourcePackage, ...]
    files: tuple[str, ...]
    options: tuple[str, ...]

    @property
    def result(self) -> Path:
        locks = (lock_file("compiler"), lock_file("toolchain"), BUILD_LOCK, _HERE / "hardened.h")
        inputs = [self.path, *self.files, *self.options, *map(sha256, locks)]
        inputs += [package.purl for package in self.packages]
        return _KEPT / sha256(" ".join(inputs).encode())


@cache
def recipes() -> dict[str, Recipe]:
    """By the path that each replaces, the slowest first."""
    settings = tomllib.loads((_HERE / "native.toml").read_text())
    found = [_recipe(_extension(each["replaces"]), each) for each in settings["library"]]
    found += [_grammar(name, settings) for name in settings["grammars"]]
    found.append(_recipe(BOOTLOADER, settings["bootloader"]))
    return {each.path: each for each in found}


def _extension(stem: str) -> str:
    return f"{stem}{sysconfig.get_config_var('EXT_SUFFIX')}"


def _grammar(name: str, settings: dict[str, Any]) -> Recipe:
    package = grammars.package_of(name)
    kind = "grammar_of_the_pack" if package == grammars.PACK else "grammar_of_its_own_package"
    entry = settings[kind] | {"packages": [package]}
    recipe = _recipe(grammars.path_in_wheel(name), entry, grammar=name)
    lender = settings["scanner_from_npm"].get(name)
    return _with_scanner_of(sources.fetched_from_npm(lender), recipe) if lender else recipe


def _with_scanner_of(lender: SourcePackage, recipe: Recipe) -> Recipe:
    files = (f"../{lender.file.name}/{each}" if each == _SCANNER else each for each in recipe.files)
    return replace(recipe, packages=(*recipe.packages, lender), files=tuple(files))


def _recipe(path: str, entry: dict[str, Any], **words: str) -> Recipe:
    packages = tuple(map(_fetched, entry["packages"]))
    words["version"] = packages[0].purl.partition("@")[2].partition("?")[0]
    linking = "-fPIE -pie" if path == BOOTLOADER else "-fPIC -shared"
    options = f"{_HARDENING} {_USUAL} {linking} {entry['options'].format_map(words)}"
    options += f" {entry.get(f'options_on_{_MACHINE}', '')}"
    files = tuple(each.format_map(words) for each in entry["files"])
    return Recipe(path, packages, files, tuple(options.split()))


def _unpack(package: SourcePackage, work: Path, wanted: list[Recipe]) -> None:
    """The pack holds a gigabyte of grammars, so only the wanted ones are written."""
    grammar_folders = tuple(f"parsers/{Path(each.path).name.split('.')[0]}/" for each in wanted)

    def without_top_folder(member: tarfile.TarInfo, folder: str) -> tarfile.TarInfo | None:
        name = member.name.partition("/")[2]
        unwanted = name.startswith("parsers/") and not name.startswith(grammar_folders)
        if unwanted or not member.isfile():
            return None
        return tarfile.data_filter(member.replace(name=name), folder)

    with tarfile.open(package.file, "r|gz") as archive:
        archive.extractall(work / package.file.name, filter=without_top_folder)


def require_same_grammar(sdist: Path, lender: Path) -> None:
    """The scanner of another version would compile and load, and give wrong trees."""
    # The first line names the version of the generator.
    ours, theirs = ((each / _PARSER).read_bytes().partition(b"\n")[2] for each in (sdist, lender))
    if ours != theirs:
        raise ReleaseError(
            f"{lender.name} holds another grammar than {sdist.name}, so its scanner does not fit. "
            f"Lock a version with the same parser.c in {sources.NPM_LOCK.name}."
        )


def _compile(recipe: Recipe, work: Path) -> None:
    folder, *lenders = (work / each.file.name for each in recipe.packages)
    for lender in lenders:
        require_same_grammar(folder, lender)
    # Paths are relative and the clock is stopped, so that neither reaches the result.
    environment = {"PATH": str(COMPILER / "bin"), "SOURCE_DATE_EPOCH": "0", "PYTHONHASHSEED": "0"}
    files = [
        path.relative_to(folder) for each in recipe.files for path in sorted(folder.glob(each))
    ]
    for file in files:
        if file.suffix == ".pyx":
            run(sys.executable, "-sBm", "cython", file, cwd=folder, env=environment)
    headers = (sysconfig.get_path("include"), COMPILER / "include", TOOLCHAIN / "include")
    built = work / recipe.result.name
    run(
        COMPILER / f"bin/{_MACHINE}-conda-linux-gnu-gcc",
        *(file.with_suffix(".c") for file in files),
        *recipe.options,
        *(f"-idirafter{each}" for each in headers),
        *(f"-L{prefix / 'lib'}" for prefix in (COMPILER, TOOLCHAIN)),
        f"-ffile-prefix-map={BUILD}=build",
        *("-include", _HERE / "hardened.h", "-o", built),
        cwd=folder,
        env=environment,
    )
    if recipe.path != BOOTLOADER:
        _require_loadable(built, recipe)
    built.replace(recipe.result)


def _require_loadable(library: Path, recipe: Recipe) -> None:
    """The linker cannot tell: an extension leaves Python's symbols undefined."""
    try:
        ctypes.CDLL(str(library))
    except OSError as error:
        raise ReleaseError(
            f"{recipe.path} does not load. Its source package may lack a file: {error}"
        ) from None


def main() -> None:
    _KEPT.mkdir(exist_ok=True)
    # The tracer reads these, and has no network.
    for name in policy()["cargo_locks"]:
        sources.fetched(name)
    missing = [each for each in recipes().values() if not each.result.exists()]
    print(f"Compiling {len(missing)} of {len(recipes())} native files", flush=True)
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        for package in {package for each in missing for package in each.packages}:
            _unpack(package, Path(folder), missing)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as compilers:
            list(compilers.map(lambda recipe: _compile(recipe, Path(folder)), missing))
    for path, recipe in recipes().items():
        if path != BOOTLOADER:
            # This process has some of them mapped.
            (PACKAGES / path).unlink()
            shutil.copyfile(recipe.result, PACKAGES / path)


if __name__ == "__main__":
    run_step(main)
