"""Which grammars ship, and where each lies in its wheel.

Audit stage 8 depends on this, so it reads the product's data and runs none of its code.
"""

import tomllib
from functools import cache
from typing import Any

from release.steps import SOURCE

PACK = "tree-sitter-language-pack"


@cache
def upstreams() -> dict[str, dict[str, Any]]:
    """The grammars that ship: those in use, whose origin and licence are established."""
    return tomllib.loads((SOURCE / "codekeep/languages/upstreams.toml").read_text())


def package_of(grammar: str) -> str:
    return str(upstreams()[grammar]["package"])


def path_in_wheel(grammar: str) -> str:
    package = package_of(grammar)
    stem = f"bindings/{grammar}" if package == PACK else "_binding"
    return f"{package.replace('-', '_')}/{stem}.abi3.so"
