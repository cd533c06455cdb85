"""A project as a few dozen modules, and how much each depends on the others.

    modules = main_modules(source_tree(graph, "django/db"), limit=20)
    weights = dependencies(graph, modules)  # (from, to, edge type) -> sites, by list position

`file_modules` gives the same graph between single files.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from posixpath import commonpath, dirname
from typing import Literal

from codekeep.languages import registry
from codekeep.languages.authorship import VENDORED
from codekeep.model.source_paths import folders_above
from codekeep.model.vocabulary import EdgeType
from codekeep.store.graph import Graph
from codekeep.store.queries.coupling import sites_from
from codekeep.store.queries.files import ParsedFile, parsed_files

# Files that change together do not depend on one another.
DEPENDENCY_TYPES = frozenset(EdgeType) - {EdgeType.FILE_CHANGES_WITH}
# When choosing which folder to look into, tests, examples, copies and markup count for little.
SIDE_WEIGHT = 0.05
LARGEST_COUNTED = 100_000  # bytes; what is far larger is generated
_ASIDE = re.compile(
    r"^(?:samples|docs?|Documentation|bench(?:marks)?|scripts|tools|dev|ci|contrib|fuzz|tests?)/"
    r"|(?:^|/)(?:examples?/(?<!com/example/)(?<!org/example/)|\.\w)"
    r"|(?i:migrat\w+|versions)/\d"
)
# A part with less than this share of an overview's code stays in the rest of its folder.
_SLIGHT_SHARE = 0.015
# A folder with more parts than this shows only its large ones.
MOST_PARTS = 24

Weights = Counter[tuple[int, int, int]]


def is_aside(path: str) -> bool:
    """An example, a chore, a migration or a copy: no part of what a project is for."""
    return bool(_ASIDE.search(path) or VENDORED.search(path))


def depending(source: int, target: int, type: int) -> tuple[int, int]:
    """An edge's ends, the dependent first. A route depends on its handler."""
    return (target, source) if type == EdgeType.HANDLES else (source, target)


# Each split of a folder asks again, so all the files of a kernel must fit.
@lru_cache(1 << 17)
def _weight_of(file: ParsedFile) -> float:
    is_markup = registry.conventions(file.language).is_markup
    aside = file.is_test or is_markup or is_aside(file.path)
    return min(file.size, LARGEST_COUNTED) * (SIDE_WEIGHT if aside else 1)


@dataclass(frozen=True, eq=False)
class Module:
    """A folder with all that is below it, one file, or the rest of a folder that was split."""

    path: str
    kind: Literal["folder", "file", "rest"]
    files: Sequence[ParsedFile]  # by path

    @property
    def name(self) -> str:
        """`src/db/`, `src/db/pool.py` or `src/db/*`."""
        folder = f"{self.path or '.'}/"
        return {"folder": folder, "file": self.path, "rest": f"{folder}*"}[self.kind]

    @cached_property
    def weight(self) -> float:
        return sum(map(_weight_of, self.files))

    @cached_property
    def is_test(self) -> bool:
        """Whether nearly all of it is tests."""
        return sum(file.is_test for file in self.files) > 0.8 * len(self.files)

    def parts(self) -> list["Module"]:
        """The folders and files directly inside it, the largest first."""
        if self.kind == "file":
            return []
        start = len(self.path) + 1 if self.path else 0
        groups = defaultdict(list)
        for file in self.files:
            groups[file.path[start:].partition("/")[0]].append(file)
        return sorted(map(_module_of, groups.values()), key=lambda part: (-part.weight, part.path))

    def without(self, parts: Sequence["Module"]) -> "Module":
        taken = {file.id for part in parts for file in part.files}
        return Module(self.path, "rest", [file for file in self.files if file.id not in taken])


def source_tree(graph: Graph, folder: str = "") -> Module:
    """The parsed files of the project, or of a folder. It may have none."""
    return Module(folder, "folder", parsed_files(graph, folder))


def file_modules(tree: Module) -> list[Module]:
    return [Module(file.path, "file", [file]) for file in tree.files]


def main_modules(tree: Module, limit: int, least: float = 0) -> list[Module]:
    """At most `limit` modules, by name, that hold each file once. The largest is split first.

    One with less than the share `least` of the whole is never split.
    """
    pending = [tree] if tree.files else []
    settled: list[Module] = []
    while pending:
        largest = max(pending, key=lambda module: module.weight)
        pending.remove(largest)
        taken = _parts_to_show(largest, len(pending) + len(settled), limit, tree.weight)
        if least:
            taken = _worth_telling(taken, largest, least, tree)
        if not taken:
            settled.append(largest)
            continue
        pending += taken
        if (rest := largest.without(taken)).files:
            pending.append(rest if len(rest.files) > 1 else _module_of(rest.files))
    return sorted(_swept(settled, tree) if least else settled, key=lambda module: module.name)


def _swept(modules: list[Module], tree: Module) -> list[Module]:
    """A slight leftover joins the rest of the nearest folder around it."""
    kept: list[Module] = []
    rests: dict[str, list[Module]] = {tree.path: []}
    for module in sorted(modules, key=lambda module: len(module.path)):
        if module.weight < _SLIGHT_SHARE * tree.weight and not module.is_test:
            around = (module.path, *folders_above(module.path))
            rests[next(filter(rests.__contains__, around))].append(module)
        elif module.kind == "rest":
            rests.setdefault(module.path, []).append(module)
        else:
            kept.append(module)
    return kept + [_together(path, parts) for path, parts in rests.items() if parts]


def _together(path: str, parts: list[Module]) -> Module:
    files = sorted((file for part in parts for file in part.files), key=lambda file: file.path)
    return Module(path, "rest", files) if len(parts) > 1 else parts[0]


def _worth_telling(parts: list[Module], whole: Module, least: float, tree: Module) -> list[Module]:
    if whole.is_test or whole.weight < least * tree.weight:
        return []
    slight = _SLIGHT_SHARE * tree.weight
    return [part for part in parts if part.weight >= slight or (part.is_test and whole is tree)]


def services(code: Module, tree: Module) -> list[Module]:
    """The outermost folders below the top that have a Dockerfile and code, largest first."""
    folders = _image_folders(tree)
    groups = defaultdict(list)
    for file in code.files if folders else ():
        if folder := _outermost(folders, file.path):
            groups[folder].append(file)
    found = [Module(path, "folder", files) for path, files in groups.items() if _has_code(files)]
    return sorted((each for each in found if not each.is_test), key=lambda each: -each.weight)


def _image_folders(tree: Module) -> set[str]:
    images = (f.path for f in tree.files if registry.conventions(f.language).builds_images)
    return {dirname(path) for path in images if not is_aside(path)} - {tree.path}


def _outermost(folders: set[str], path: str) -> str | None:
    above = (path[:end] for end, letter in enumerate(path) if letter == "/")
    return next((folder for folder in above if folder in folders), None)


def _has_code(files: list[ParsedFile]) -> bool:
    return not all(registry.conventions(file.language).deploys for file in files)


def dependencies(
    graph: Graph, modules: Sequence[Module], types: Collection[int] = DEPENDENCY_TYPES
) -> Weights:
    """The number of sites from one module to another, by edge type. Modules must not overlap."""
    owners = {file.id: place for place, module in enumerate(modules) for file in module.files}
    weights: Weights = Counter()
    for source, module in enumerate(modules):
        for file, type, count in sites_from(graph, (file.id for file in module.files)):
            target = owners.get(file, source)
            if target != source and type in types:
                weights[*depending(source, target, type), type] += count
    return weights


def _module_of(files: Sequence[ParsedFile]) -> Module:
    """Folders that hold a single folder, as in `src/main/java/org`, are passed over."""
    if len(files) == 1:
        return Module(files[0].path, "file", files)
    return Module(commonpath([files[0].path, files[-1].path]), "folder", files)


def _parts_to_show(module: Module, others: int, limit: int, total: float) -> list[Module]:
    """Folders come out first. Single files do only while there is little else to show."""
    room, alone = limit - others, others < 3
    parts = module.parts()
    folders = [part for part in parts if part.kind == "folder"]
    eligible = parts if others < max(3, limit / 4) else folders
    whole = folders or eligible
    needed = len(whole) + (len(whole) < len(parts))
    if needed <= (room if alone else min(room, MOST_PARTS)):
        return whole
    least = 0 if alone else total / limit / 2
    return [part for part in eligible if part.weight >= least][: room - 1]
