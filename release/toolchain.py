"""Install the programs that build and sign a release, each pinned by version, build and hash."""

import argparse
import json
import os
import platform
import shutil
from pathlib import Path

from release.steps import (
    BUILD,
    BUILD_LOCK,
    INPUTS,
    LOCKS,
    PACKAGES,
    RUNTIME,
    RUNTIME_LOCK,
    TOOLCHAIN,
    ReleaseError,
    run,
    run_step,
)

GLIBC_FLOOR = (2, 28)
PLATFORMS = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}

# What `make lock-toolchain` asks conda-forge for. Signing and linting run on x86-64 alone.
REQUESTS = {
    ("toolchain", "linux-64"): "python=3.13 libstdcxx yaml binutils_impl_linux-64",
    ("toolchain", "linux-aarch64"): "python=3.13 libstdcxx yaml binutils_impl_linux-aarch64",
    ("compiler", "linux-64"): "gcc_impl_linux-64 sysroot_linux-64=2.28 zlib",
    ("compiler", "linux-aarch64"): "gcc_impl_linux-aarch64 sysroot_linux-aarch64=2.28 zlib",
    ("signer", "linux-64"): "cosign",
    ("linters", "linux-64"): "actionlint shellcheck zizmor",
    ("wine", "win-64"): "python=3.11 pip",  # for `make test-windows`
}
# Large, and needed only to link programs or to open windows. The compiler compiles plain C.
UNUSED = ("sysroot_", "kernel-headers_", "tk")
UNUSED_BY_COMPILER = ("libstdcxx-devel_", "libsanitizer")

# conda writes the folder of an installation into its libraries. A fixed one keeps them the same
# in every checkout, and a path below /dev/null can never hold anything for them to load.
EMBEDDED_PREFIX = "/dev/null/codekeep"


def lock_file(environment: str) -> Path:
    path = LOCKS / f"{environment}-{PLATFORMS.get(platform.machine())}.txt"
    if platform.system() != "Linux" or not path.exists():
        raise ReleaseError(
            f"No {environment} is locked for {platform.system()} on {platform.machine()}. "
            "Run this step on Linux x86-64, or install the wheel."
        )
    return path


def install_locked(prefix: Path, lock: Path, *options: str) -> list[dict[str, str]]:
    """Make a folder hold the locked conda packages and nothing else. Returns their records."""
    pins = lock.read_text().split()
    shutil.rmtree(prefix, ignore_errors=True)
    _create(prefix, "--no-deps", "--no-pyc", "--always-copy", *options, *pins)
    records = [json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json")]
    if strays := {pin(record) for record in records} ^ set(pins):
        shutil.rmtree(prefix)
        raise ReleaseError(f"What was installed differs from the lock: {sorted(strays)}")
    return records


def install(environment: str) -> None:
    prefix = BUILD / environment
    records = install_locked(prefix, lock_file(environment), "--relocate-prefix", EMBEDDED_PREFIX)
    for record in records:
        # For the notices: conda leaves the licence texts behind in its cache.
        texts = Path(record["extracted_package_dir"], "info/licenses")
        if texts.exists():
            shutil.copytree(texts, prefix / "share/licenses" / record["name"], dirs_exist_ok=True)
    for specs in prefix.glob("lib/gcc/*/*/specs"):
        # It differs from GCC's defaults by making each result search conda's folder for libraries.
        specs.unlink()
    if environment != "toolchain":
        return
    for tool in ("objcopy", "objdump", "readelf", "strip"):
        (prefix / "bin" / tool).symlink_to(f"{platform.machine()}-conda-linux-gnu-{tool}")
    _install_wheels(BUILD_LOCK, TOOLCHAIN / "wheels")


def install_runtime() -> None:
    """Install the wheels that may ship: those for the oldest glibc, not for this machine's."""
    shutil.rmtree(RUNTIME, ignore_errors=True)
    tags = [f"manylinux_2_{minor}" for minor in range(GLIBC_FLOOR[1], 4, -1)] + ["manylinux2014"]
    platforms = [f"--platform={tag}_{platform.machine()}" for tag in tags]
    _install_wheels(RUNTIME_LOCK, RUNTIME / "wheels", *platforms, target=PACKAGES)


def _install_wheels(lock: Path, wheels: Path, *options: str, target: Path | None = None) -> None:
    """The wheels are kept, so that the audit can trace each shipped file to a locked hash."""
    pip = (TOOLCHAIN / "bin/python", "-I", "-m", "pip", "--quiet")
    locked: tuple[str | Path, ...] = (
        "--require-hashes",
        "--no-deps",
        "--only-binary=:all:",
        *options,
        "-r",
        lock,
    )
    run(*pip, "download", *locked, "--dest", wheels)
    place: tuple[str | Path, ...] = ("--target", target) if target else ()
    run(*pip, "install", *locked, *place, "--no-compile", "--no-index", "--find-links", wheels)


def lock() -> None:
    for (environment, subdir), request in REQUESTS.items():
        plan = _create(BUILD / "unused", "--dry-run", "--platform", subdir, *request.split())
        packages = json.loads(plan)["actions"]["LINK"]
        unused = UNUSED_BY_COMPILER if environment == "compiler" else UNUSED
        pins = sorted(pin(each) for each in packages if not each["name"].startswith(unused))
        (LOCKS / f"{environment}-{subdir}.txt").write_text("\n".join(pins) + "\n")


def _create(prefix: Path, *arguments: str) -> str:
    channel = (INPUTS / "conda").as_uri() if INPUTS else "conda-forge"
    command = ("micromamba", "create", "-y", "--json", "--override-channels", "-c", channel)
    floor = {"CONDA_OVERRIDE_GLIBC": ".".join(map(str, GLIBC_FLOOR))}
    return run(*command, "--prefix", prefix, *arguments, env=os.environ | floor)


def pin(record: dict[str, str]) -> str:
    return "{name}=={version}[build={build},sha256={sha256}]".format_map(record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    environments = ["toolchain", "compiler", "signer", "linters"]
    parser.add_argument("what", choices=[*environments, "runtime", "lock"])
    what = parser.parse_args().what
    if what == "lock":
        lock()
    elif what == "runtime":
        install_runtime()
    else:
        install(what)


if __name__ == "__main__":
    run_step(main)
