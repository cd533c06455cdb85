"""The rows of get_architecture's lists. Each can describe itself in a line."""

from msgspec import Struct

from codekeep.store.graph import Node
from codekeep.tools.core.rendering import counted, one_line


class ModuleRow(Struct, gc=False):
    name: str
    files: int
    is_test: bool
    purpose: str
    depends_on: dict[str, int]  # sites, most first
    uses_most: list[str]  # the first of those, by names that are short and still their own

    def describe(self) -> str:
        uses = ", ".join(self.uses_most)
        about = "tests" if self.is_test else one_line(self.purpose, 90)
        files = f" ({self.files:,})" * (self.files > 1)
        return f"{self.name}{files}{about and ': '}{about}{uses and ' -> '}{uses}"


class SymbolRow(Struct, omit_defaults=True, gc=False):
    qualified_name: str
    file_path: str
    line: int
    label: str
    counts: dict[str, int] = {}

    @classmethod
    def of(cls, node: Node, **counts: int) -> "SymbolRow":
        return cls(node.qualified_name, node.path, node.start_line, node.kind, counts)

    def describe(self) -> str:
        counts = "".join(f", {counted(count, noun[:-1])}" for noun, count in self.counts.items())
        place = f" (line {self.line}{counts})" * (self.label != "File")
        return one_line(self.qualified_name) + place


class RouteGroupRow(Struct, gc=False):
    prefix: str
    routes: int
    handlers: str  # the file or folder that holds most

    def describe(self) -> str:
        return one_line(f"{self.prefix} ({self.routes}){self.handlers and ' in '}{self.handlers}")


class PlaceRow(Struct, gc=False):
    """A file or folder, and what it holds."""

    path: str
    names: list[str]

    def describe(self) -> str:
        more = f" and {len(self.names) - 4} more" * (len(self.names) > 4)
        return one_line(f"{self.path}: {', '.join(self.names[:4])}{more}")


class LinkRow(Struct, gc=False):
    source: str
    target: str
    kind: str
    count: int

    def describe(self) -> str:
        if self.kind == "commits":
            return f"{self.source} + {_relative(self.target, self.source)} ({self.count} commits)"
        return f"{self.source} -> {self.target} ({self.kind})"


class GroupRow(Struct, gc=False):
    members: list[str]
    cycle: list[str]

    def describe(self) -> str:
        first, *rest = self.cycle or self.members
        names = [first, *(_relative(name, first) for name in rest[:5])]
        if self.cycle:
            way = " -> ".join([*names, *["…"] * (len(rest) > 5), _relative(first, first)])
            return f"{len(self.members)} in a tangle, as in " * (len(self.members) > 2) + way
        return ", ".join(names) + f" and {len(rest) - 5} more" * (len(rest) > 5)


class HotspotRow(Struct, gc=False):
    file_path: str
    commits: int
    size: int

    def describe(self) -> str:
        return f"{self.file_path} ({counted(self.commits, 'commit')}, {self.size // 1000 + 1} KB)"


def _relative(name: str, beside: str) -> str:
    """Without the folder that the two are in, if it is the same."""
    folder = beside.rstrip("/*").rpartition("/")[0]
    return name.removeprefix(f"{folder}/") or name
