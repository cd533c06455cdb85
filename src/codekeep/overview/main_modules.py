"""The few modules that an overview shows: what to call them, and which depends on which."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from codekeep.model.language import words
from codekeep.model.vocabulary import EdgeType
from codekeep.overview.partition import Module, Weights, dependencies, main_modules, services
from codekeep.store.graph import Graph

MOST_SERVICES = 24
_LEAST_SHARE = 0.03
_REMOTE = {
    EdgeType.HTTP_CALLS.value: "HTTP",
    EdgeType.ASYNC_CALLS.value: "queue",
    EdgeType.CONFIGURES.value: "config",
}
# In Go a type fits an interface that it has never heard of.
_NOT_WRITTEN = {*_REMOTE, EdgeType.IMPLEMENTS, EdgeType.OVERRIDES}
# Folders that many modules have, and that tell none apart.
_LAYOUT = words("src source sources main lib app pkg include")
_NEARLY_ALL = 0.75


class RemoteLink(NamedTuple):
    source: int
    target: int
    kind: str
    sites: int


class MainModules:
    """Modules are known by their positions in `modules`."""

    def __init__(self, graph: Graph, code: Module, tree: Module, limit: int) -> None:
        self._graph = graph
        units = services(code, tree)[:MOST_SERVICES]
        self._has_services = len(units) > 1
        if not self._has_services:
            self.modules = main_modules(code, limit, _LEAST_SHARE)
        else:
            room = max(limit - len(units), 3)
            self.modules = units + main_modules(code.without(units), room, _LEAST_SHARE)

    @cached_property
    def pairs(self) -> Counter[tuple[int, int]]:
        """The sites in one module that refer to another, tests aside."""
        pairs: Counter[tuple[int, int]] = Counter()
        for (source, target, kind), sites in sorted(self._weights.items()):
            if kind not in _NOT_WRITTEN:
                pairs[source, target] += sites
        return pairs

    @cached_property
    def remote(self) -> list[RemoteLink]:
        """Requests, then messages, then settings. In a single service, settings link nothing."""
        kinds = _REMOTE.keys() - (set() if self._has_services else {EdgeType.CONFIGURES})
        return [
            RemoteLink(source, target, _REMOTE[kind], self._weights[source, target, kind])
            for source, target, kind in sorted(self._weights, key=lambda key: (key[2], key))
            if kind in kinds
        ]

    @cached_property
    def _weights(self) -> Weights:
        """Tests keep their places, and have no links in either direction."""
        product = [replace(each, files=[]) if each.is_test else each for each in self.modules]
        return dependencies(self._graph, product)


def short_name(name: str, among: Sequence[str]) -> str:
    """The shortest end of a module's name that says something, and is the end of no other."""
    parts = name.split("/")
    for start in reversed(range(1, len(parts))):
        end = "/".join(parts[start:])
        is_shared = sum(f"/{other}".endswith(f"/{end}") for other in among) > 1
        if parts[start] not in ("", "*", *_LAYOUT) and not is_shared:
            return end
    return name


def largest_parts(module: Module, count: int) -> list[str]:
    """By name. Where nearly all is in `src/main`, they are the parts of that."""
    parts = module.parts()
    while parts and _is_only_layout(parts[0], module):
        module, parts = parts[0], parts[0].parts()
    names = (_name_within(part, module) for part in parts if module.is_test or not part.is_test)
    return list(dict.fromkeys(names))[:count]


def _is_only_layout(part: Module, module: Module) -> bool:
    is_plain = _steps(part, module)[0] in _LAYOUT
    return is_plain and part.kind == "folder" and part.weight > _NEARLY_ALL * module.weight


def _name_within(part: Module, module: Module) -> str:
    """`printer` for `printer/src`, and `shop` for `src/main/shop`."""
    steps = _steps(part, module)
    return steps[-1] if steps[0] in _LAYOUT else steps[0]


def _steps(part: Module, module: Module) -> list[str]:
    return part.path.removeprefix(f"{module.path}/").split("/")
