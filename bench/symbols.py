"""Picks symbols to ask about from the source text, so that every tool gets the same ones."""

import os
import random
import re
import sys
from pathlib import Path
from typing import NamedTuple

C_LIKE = r"^[A-Za-z_][\w \t*&:<>]*?[ *&:](\w+)\([^;{}()]*\)\s*(?:const\s*)?\{"
JAVA_LIKE = r"^[ \t]*(?:public|private|protected) [\w <>\[\],.?]+ (\w+) ?\("
DEFINITIONS = {
    ".py": r"^[ \t]*(?:async )?def (\w+)\(",
    ".go": r"^func (?:\([^)]*\) )?(\w+)\(",
    ".rs": r"\bfn (\w+)[(<]",
    **dict.fromkeys((".java", ".cs"), JAVA_LIKE),
    **dict.fromkeys((".js", ".ts", ".tsx"), r"^(?:export )?(?:async )?function (\w+)[(<]"),
    **dict.fromkeys((".c", ".cc", ".cpp"), C_LIKE),
}
SKIPPED = {"node_modules", "vendor", "dist", "build", "target", "static"}
MAX_FILES = 4000  # in a larger tree, "defined once" holds within a fixed sample of files


class Symbol(NamedTuple):
    name: str
    file: Path
    mentioned_in: list[Path]


def pick_symbols(repo: Path, count: int) -> list[Symbol]:
    """Functions that are defined once and called somewhere."""
    files = []
    for folder, folders, names in os.walk(repo):
        folders[:] = [name for name in folders if name[0] != "." and name not in SKIPPED]
        files += [Path(folder, name) for name in names if Path(name).suffix in DEFINITIONS]
    rng = random.Random(0)
    defined: dict[str, list[Path]] = {}
    mentioned: dict[str, list[Path]] = {}
    for path in rng.sample(sorted(files), min(len(files), MAX_FILES)):
        text = path.read_text(errors="replace") if path.is_file() else ""
        for name in re.findall(DEFINITIONS[path.suffix], text, re.M):
            defined.setdefault(name, []).append(path)
        for name in re.findall(r"\b(\w+)\(", text):
            mentioned.setdefault(name, []).append(path)
    names = sorted(
        name
        for name, paths in defined.items()
        if len(paths) == 1
        and len(mentioned.get(name, ())) > 1
        and len(name) >= 6
        and not name.lower().startswith(("test", "__"))
    )
    if not names:
        sys.exit("No symbol here is defined once and called.")
    chosen = rng.sample(names, min(count, len(names)))
    return [Symbol(name, defined[name][0], mentioned[name]) for name in chosen]
