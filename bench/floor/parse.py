"""Times the parse floor: reading and parsing a tree's source on every core, and nothing else.

No indexer built on tree-sitter can be faster. Usage: python parse.py FOLDER
"""

import json
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from tree_sitter import Parser
from tree_sitter_language_pack import SupportedLanguage, get_language

LANGUAGES: dict[str, SupportedLanguage] = {
    ".py": "python",
    ".js": "javascript",
    ".ts": "typescript",
    ".tsx": "tsx",
    ".go": "go",
    ".java": "java",
    ".cs": "csharp",
    ".rs": "rust",
    ".c": "c",
    ".h": "c",
    ".cc": "cpp",
    ".cpp": "cpp",
}


@cache
def parser_for(suffix: str) -> Parser:
    return Parser(get_language(LANGUAGES[suffix]))


def parse(path: Path) -> int:
    source = path.read_bytes()
    parser_for(path.suffix).parse(source)
    return len(source)


def main() -> None:
    start = time.perf_counter()
    paths = [p for p in Path(sys.argv[1]).rglob("*") if p.suffix in LANGUAGES and p.is_file()]
    with ProcessPoolExecutor() as pool:
        size = sum(pool.map(parse, paths, chunksize=16))
    wall = time.perf_counter() - start
    print(json.dumps({"wall_s": round(wall, 2), "files": len(paths), "mb": round(size / 1e6, 1)}))


if __name__ == "__main__":
    main()
