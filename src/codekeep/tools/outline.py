"""get_outline: a folder's map, or a file's symbols."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Annotated

from msgspec import Struct

from codekeep.errors import CodekeepError
from codekeep.model.facts import omission
from codekeep.model.vocabulary import TYPE_LABELS, Label, Trait
from codekeep.project.project import Project
from codekeep.store.graph import FileRecord, Graph, Node
from codekeep.store.ids import file_node
from codekeep.store.queries.files import ids_by_path
from codekeep.store.queries.symbols import main_names, members_beside
from codekeep.store.references import candidates
from codekeep.tools.core.catalogue import Short, tool
from codekeep.tools.core.paging import AnswerBudget, Offset, more, offset_after
from codekeep.tools.core.rendering import Answer, counted, one_line, weight
from codekeep.tools.places import without_overload
from codekeep.tools.short_signatures import brief

# A folder with no more files than this is shown to its full depth.
SMALL_FOLDER = 40
NAMES_SHOWN = 8
_VARIABLES_NAMED = 4
_FUNCTIONS_IN_A_ROW = 20
_VARIABLES, _FUNCTIONS = ("Variable",), ("Function", "Method")


class OutlineEntry(Struct, omit_defaults=True, gc=False):
    """A symbol, a file or a folder."""

    name: str
    label: str
    qualified_name: str
    start_line: int = 0
    end_line: int = 0
    depth: int = 0
    summary: str = ""

    def line(self) -> str:
        if not self.start_line:
            return f"{self.name} {self.summary}".rstrip()
        summary = self.summary or self.name
        if self.label != "Variable":
            summary = brief(summary, self.name.rpartition(".")[2].partition("(")[0])
        return self.row(self.end_line, summary)

    def row(self, end_line: int, text: str) -> str:
        end = f"-{end_line}" if end_line > self.start_line else ""
        return f"{' ' * self.depth}{self.start_line}{end} {text}"


class Outline(Answer):
    path: str
    total: int
    entries: list[OutlineEntry]
    note: str
    next_offset: int | None = None
    folded: tuple[str, ...] = ()  # the labels whose symbols share rows in the text

    def lines(self) -> Iterator[str]:
        yield f"{self.path or '.'}: {self.note}"
        yield from (_row(run, self.folded) for run in _runs(self.entries, self.folded))
        yield from more(self.next_offset, self.total)


@tool(read_only=True)
def get_outline(
    project: Project,
    path: Annotated[str, "A folder, file or class; the root by default", Short] = "",
    offset: Offset = 0,
) -> Outline:
    """A folder's map with each file's main symbols, or a file's symbols with their lines.

    Beside functions or types, the variables or fields that follow each other share a row, which
    names the first few and counts the rest as `+N`. The outline of a class, and JSON, give each in
    full. A file whose signatures would not fit in one answer is listed by names alone, and if that
    is still too long, its functions share rows too, each after its first line.
    """
    graph = project.graph
    relative = project.root.resolve(path)
    if file := graph.file(relative):
        return _of_file(graph, file, offset)
    files = ids_by_path(graph, relative)
    if files or not relative:
        return _of_folder(graph, relative, files, offset)
    if not candidates(graph, path):
        raise CodekeepError(
            f'No file, folder or symbol "{one_line(path)}" is indexed. It may be ignored by git. '
            "Paths are relative to the root, which get_outline shows when given no path."
        )
    node = graph.symbol(path)
    if not node.is_symbol:
        return get_outline(project, node.path, offset)
    # Go and Rust write a type's methods outside it, but they still have its name as their prefix.
    inside = f"{node.prefix}{node.name}."
    in_file = graph.symbols_in(node.file)
    symbols = [each for each in in_file if each.id == node.id or each.prefix.startswith(inside)]
    note = _methods_elsewhere(graph, node)
    return _of_symbols(node.qualified_name, symbols, offset, note, may_fold=False)


def _of_file(graph: Graph, file: FileRecord, offset: int) -> Outline:
    note = ""
    if file.skipped:
        note = f" It is left out of the index: {file.skipped}."
    elif not file.language:
        note = " It is not parsed, but search_code and get_code_snippet read it."
    elif file.broken_line:
        note = f" Line {file.broken_line} did not parse, so some may be missing."
    for node in graph.nodes([file_node(file.id)]):
        note += f" {omission(node.flags)}".rstrip()
    return _of_symbols(file.path, graph.symbols_in(file.id), offset, note, may_fold=True)


def _of_symbols(path: str, symbols: list[Node], offset: int, note: str, may_fold: bool) -> Outline:
    """With signatures if they fit one answer, and otherwise by name."""
    depths: dict[int | None, int] = {}
    for node in symbols:
        depths[node.id] = depths.get(node.parent, -1) + 1
    heading = f"{counted(len(symbols), 'symbol')}.{note}"
    folds = may_fold and any(
        n.label != Label.Variable for n in symbols if not n.flags & Trait.OUTLINE
    )

    def page(with_signatures: bool, folded: tuple[str, ...], start: int) -> Outline:
        entries = (
            _symbol_entry(each, depths[each.id], with_signatures) for each in symbols[start:]
        )
        return _paged(path, heading, entries, start, len(symbols), folded)

    variables = _VARIABLES if folds else ()
    for form in ((True, variables), (False, variables)):
        if not (whole := page(*form, 0)).next_offset:
            return page(*form, offset) if offset else whole
    return page(False, variables + _FUNCTIONS, offset)


def _runs(entries: Iterable[OutlineEntry], folded: tuple[str, ...]) -> Iterator[list[OutlineEntry]]:
    """The entries of each row. One that holds symbols, as `api = { get() {} }` does, is alone."""
    run: list[OutlineEntry] = []
    for entry, following in pairwise(chain(entries, [None])):
        assert entry
        is_plain = entry.label in folded and not (following and following.depth > entry.depth)
        if run and not (is_plain and _continues(run, entry)):
            yield run
            run = []
        if is_plain:
            run.append(entry)
        else:
            yield [entry]
    if run:
        yield run


def _continues(run: list[OutlineEntry], entry: OutlineEntry) -> bool:
    has_room = entry.label in _VARIABLES or len(run) < _FUNCTIONS_IN_A_ROW
    return has_room and (entry.depth, entry.label) == (run[0].depth, run[0].label)


def _row(run: list[OutlineEntry], folded: tuple[str, ...]) -> str:
    if run[0].label in _VARIABLES and run[0].label in folded:
        names = _listed([entry.name for entry in run], _VARIABLES_NAMED)
        return run[0].row(max(entry.end_line for entry in run), names)
    return _functions_row(run) if len(run) > 1 else run[0].line()


def _functions_row(run: list[OutlineEntry]) -> str:
    """`12 open; 30,41 read`, where `read` has two overloads."""
    lines = defaultdict(list)
    for entry in run:
        lines[one_line(without_overload(entry.name))].append(str(entry.start_line))
    return " " * run[0].depth + "; ".join(f"{','.join(at)} {name}" for name, at in lines.items())


def _symbol_entry(node: Node, depth: int, with_signature: bool) -> OutlineEntry:
    name = node.name + node.suffix if depth else node.dotted_name
    signature = one_line(node.signature) if with_signature else ""
    if node.name not in signature:
        kind = "" if node.label in (Label.Function, Label.Method) else f"{node.kind} "
        signature = f"{kind}{name}{signature and ' | '}{signature}"
    lines = node.start_line, node.end_line
    return OutlineEntry(name, node.kind, node.qualified_name, *lines, depth, signature)


def _methods_elsewhere(graph: Graph, node: Node) -> str:
    """Go, Rust and C++ may spread a type's methods over the files of its folder."""
    if node.label not in TYPE_LABELS or node.language not in ("go", "rust", "cpp"):
        return ""
    files = _listed([f"{path} ({count})" for path, count in members_beside(graph, node).items()])
    return files and f" More methods are in {files}."


def _of_folder(graph: Graph, folder: str, files: dict[str, int], offset: int) -> Outline:
    prefix = folder and f"{folder}/"
    below: dict[str, list[str]] = {}
    here = []
    for path in sorted(files):
        name = path[len(prefix) :]
        child, slash, rest = name.partition("/")
        if slash and len(files) > SMALL_FOLDER:
            below.setdefault(child, []).append(rest)
        else:
            here.append(name)
    if len(below) == 1 and not here:
        return _of_folder(graph, prefix + next(iter(below)), files, offset)
    children = sorted(below, key=lambda child: child.startswith("."))
    here.sort(key=lambda name: name.startswith("."))

    def entries() -> Iterator[OutlineEntry]:
        for child in children[offset:]:
            yield _folder_entry(prefix, child, below[child])
        for name in here[max(offset - len(children), 0) :]:
            names = main_names(graph, files[prefix + name])
            yield OutlineEntry(name, "File", prefix + name, summary=_listed(names))

    heading = f"{counted(len(files), 'file')}."
    return _paged(folder, heading, entries(), offset, len(children) + len(here))


def _folder_entry(prefix: str, name: str, paths: list[str]) -> OutlineEntry:
    """A folder with its largest subfolders. A chain like `src/main/java/` counts as one."""
    while True:
        counts = Counter(path.partition("/")[0] + "/" for path in paths if "/" in path)
        if list(counts.values()) != [len(paths)]:
            break
        (only,) = counts
        name, paths = f"{name}/{only[:-1]}", [path[len(only) :] for path in paths]
    largest = _listed([child for child, _ in counts.most_common()])
    summary = f"({counted(len(paths), 'file')}) {largest}".rstrip()
    return OutlineEntry(f"{name}/", "Folder", prefix + name, summary=summary)


def _listed(names: list[str], most: int = NAMES_SHOWN) -> str:
    shown = ", ".join(one_line(name, 60) for name in names[:most])
    return f"{shown} +{len(names) - most:,}" if len(names) > most else shown


def _paged(
    path: str,
    note: str,
    entries: Iterator[OutlineEntry],
    offset: int,
    total: int,
    folded: tuple[str, ...] = (),
) -> Outline:
    rows = AnswerBudget().fit(_runs(entries, folded), lambda run: _weight(_row(run, folded)))
    kept = list(chain.from_iterable(rows))
    return Outline(path, total, kept, note, offset_after(offset, len(kept), total), folded)


def _weight(row: str) -> int:
    """Line numbers and line ends take more tokens than their length suggests."""
    return weight(row) + 4 + row.count(";")
