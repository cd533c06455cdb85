"""Which protections a native file lacks, read from its bytes, and which of those are accepted."""

import re
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from release.components import Inventory
from release.steps import CHECKOUT, TOOLCHAIN, run

# What shows each in the output of readelf. Either of the last two is shown by a call of a checking
# function, or by the note that hardened.h leaves.
_EVIDENCE = {
    "position independence": [r"Type:\s+DYN"],
    "a stack that cannot be executed": [r"GNU_STACK.* RW  0"],
    "full RELRO": [r"GNU_RELRO", r"\(BIND_NOW\)|\(FLAGS\).*BIND_NOW|\(FLAGS_1\).*\bNOW\b"],
    "a stack protector": [r"UND __stack_chk_fail|hardened with: stack protector"],
    "fortify": [r"UND __\w+_chk\b|hardened with: fortify"],
}


def lacking(native: bytes) -> list[str]:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(native)
        parts = ("--file-header", "--segments", "--dynamic", "--dyn-syms", "-p.comment")
        facts = run(TOOLCHAIN / "bin/readelf", "--wide", *parts, file.name)
    return [
        name for name, signs in _EVIDENCE.items() if not all(re.search(s, facts) for s in signs)
    ]


def unhardened(inventory: Inventory, checkout: Path = CHECKOUT) -> Iterator[tuple[str, str]]:
    """Each file that lacks a protection with no reviewed reason. What is built here has none."""
    excused = tomllib.loads((checkout / "release/hardening.toml").read_text())
    built_here = {member for each in inventory.components for member in each.built_from}
    for member, (package, lacks) in inventory.hardening.items():
        accepted = [] if member in built_here else excused.get(package, {}).get("lacks", [])
        if faults := [each for each in lacks if each not in accepted]:
            remedy = "Build it by release/native.toml, or give a reason in release/hardening.toml"
            yield member, f"lacks {' and '.join(faults)}. {remedy}"
