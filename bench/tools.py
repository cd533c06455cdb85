"""How long every tool takes, over MCP and on the command line, from source and from the binary."""

import argparse
import contextlib
import json
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.client import serving
from bench.figures import print_table
from bench.inputs import DJANGO, fetch
from bench.outputs import SQLPARSE
from bench.processes import codekeep, environment, isolate, measure, scratch
from bench.symbols import Symbol, pick_symbols
from codekeep.guard.state import state_path
from codekeep.tools.core.catalogue import OPEN_SETS, SETS, modules_by_tool

Call = tuple[str, dict[str, Any]]
RUNS = 5
_TRACE = "profile.folded"


def reading_calls(symbol: Symbol, repo: Path) -> dict[str, Call]:
    name, path = symbol.name, symbol.file.relative_to(repo).as_posix()
    id = f"{path}:{name}" if symbol.file.suffix == ".c" else name
    callers = f"MATCH (a)-[:CALLS]->(b {{name: '{name}'}}) RETURN a.name"
    busiest = "MATCH ()-[:CALLS]->(f) RETURN f.name, count(*) AS n ORDER BY n DESC LIMIT 10"
    line = symbol.file.read_text(errors="replace").partition(f"{name}(")[0].count("\n") + 1
    return {
        "a name": ("search_graph", {"query": name}),
        "words": ("search_graph", {"query": "parse the header value"}),
        "a common word": ("search_graph", {"query": "get"}),
        "no result": ("search_graph", {"query": f"{name}zq"}),
        "name_pattern": ("search_graph", {"name_pattern": f"^{name[:5]}.*{name[-2:]}$"}),
        "min_degree": ("search_graph", {"min_degree": 100}),
        "both ways": ("trace_call_path", {"function_name": id}),
        "references": ("find_references", {"symbol": id}),
        "a line": ("explain_line", {"location": f"{path}:{line}"}),
        "a symbol": ("get_code_snippet", {"qualified_name": id}),
        "a file": ("get_outline", {"path": path}),
        "the root": ("get_outline", {}),
        "text": ("search_code", {"pattern": name}),
        "ignore_case": ("search_code", {"pattern": name, "ignore_case": True}),
        "a phrase": ("search_code", {"pattern": "is not a valid value"}),
        "whole graph": ("query_graph", {"query": busiest}),
        "main modules": ("get_map", {}),
        "callers": ("query_graph", {"query": callers}),
        "schema": ("get_graph_schema", {}),
        "architecture": ("get_architecture", {}),
        "status": ("index_status", {}),
        "nothing changed": ("index_repository", {}),
        "projects": ("list_projects", {}),
    }


def writing_calls(symbol: Symbol) -> dict[str, Call]:
    """In an order that gives each what it needs. Deleting the graph comes last."""
    note = {"key": "timing"}
    return {
        "one edit": ("detect_changes", {}),
        "one stack": ("ingest_traces", {"path": _TRACE}),
        "decisions": ("manage_adr", {}),
        "store": ("memory_store", {**note, "content": f"`{symbol.name}` is timed."}),
        "retrieve": ("memory_retrieve", note),
        "find": ("memory_search", {"query": "timed"}),
        "progress": ("memory_update_last", {"content": "Timing the tools."}),
        "resume": ("memory_get_last", {}),
        "forget": ("memory_delete", note),
        "a source file": ("ctx_index", {"path": str(symbol.file)}),
        "a query": ("ctx_search", {"queries": [symbol.name]}),
        "a script": ("ctx_execute", {"language": "shell", "code": "ls"}),
        "two commands": ("ctx_batch_execute", {"commands": ["ls", "pwd"]}),
        "delete": ("delete_project", {}),
    }


def commit_and_edit(work: Path, symbol: Symbol) -> None:
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], cwd=work / "repo", env=environment(work), check=True)
    text = symbol.file.read_bytes()
    symbol.file.write_bytes(text.replace(f"{symbol.name}(".encode(), f"{symbol.name} (".encode()))
    (work / "repo" / _TRACE).write_text(f"main;{symbol.name} 1\n")


def time_served(command: list[str], work: Path, calls: dict[str, Call], runs: int) -> list[str]:
    """For each call, the median over MCP."""
    cells = []
    options = ["--tools", ",".join(OPEN_SETS)]
    options += ["--allow-execute"] * any(map(_executes, calls.values()))
    with serving([*command, "serve", *options], work) as client:
        client.call("index_repository", {})
        for call in calls.values():
            replies = [client.call(*call) for _ in range(1 if "delete" in call[0] else runs)]
            if failed := [reply.text for reply in replies if reply.is_error]:
                raise SystemExit(f"{call}: {failed[0]}")
            cells.append(f"{statistics.median(reply.ms for reply in replies):,.1f}")
    return cells


def time_commands(command: list[str], work: Path, calls: dict[str, Call]) -> Iterator[str]:
    """For each call, one run on the command line, which has no tool that runs code."""
    for tool, arguments in calls.values():
        if _executes((tool, arguments)):
            yield ""
        else:
            usage = measure([*command, "call", tool, json.dumps(arguments)], work)
            yield f"{usage.wall_s * 1000:,.0f}"


def _executes(call: Call) -> bool:
    return call[0] in modules_by_tool(["execute"])


def time_both_ways(
    command: list[str], work: Path, calls: dict[str, Call], runs: int
) -> tuple[list[str], list[str]]:
    """Each way ends by deleting the graph, so a copy of the state spares a second cold index."""
    home, copy = work / "home", work / "home-copy"
    measure([*command, "index", "."], work)
    shutil.copytree(home, copy)
    served = time_served(command, work, calls, runs)
    shutil.rmtree(home)
    copy.rename(home)
    measure([*command, "index", "."], work)
    return served, list(time_commands(command, work, calls))


def require_every_tool(calls: dict[str, Call]) -> None:
    if missing := modules_by_tool(SETS).keys() - {tool for tool, _ in calls.values()}:
        raise SystemExit(f"No case times {', '.join(sorted(missing))}. Add one to {__file__}.")


@contextlib.contextmanager
def in_place(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="codekeep-bench-") as work:
        for name in ("home", "tmp"):
            Path(work, name).mkdir(mode=0o700)
        Path(work, "repo").symlink_to(folder.resolve())
        yield Path(work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="default: sqlparse and Django")
    parser.add_argument("--binary", type=Path, default=Path("dist/codekeep"))
    parser.add_argument("--runs", type=int, default=RUNS, help="of each call over MCP")
    parser.add_argument(
        "--in-place",
        action="store_true",
        help="use the folder and its index as they are, with only the tools that leave it alone",
    )
    options = parser.parse_args()
    folders = options.folders or [fetch(SQLPARSE), fetch(DJANGO)]
    programs = {"": codekeep()}
    if options.binary.exists():
        programs[", binary"] = str(options.binary.resolve())
    isolate()
    for folder in folders:
        with (in_place if options.in_place else scratch)(folder) as work:
            (symbol,) = pick_symbols(work / "repo", 1)
            calls = reading_calls(symbol, work / "repo")
            prefix = ["env", f"CODEKEEP_HOME={state_path()}"] if options.in_place else []
            if not options.in_place:
                commit_and_edit(work, symbol)
                calls |= writing_calls(symbol)
                require_every_tool(calls)
            rows = [[tool, name] for name, (tool, _) in calls.items()]
            for program in programs.values():
                times = time_both_ways([*prefix, program], work, calls, options.runs)
                rows = [[*row, *cells] for row, *cells in zip(rows, *times, strict=True)]
        rows.sort(key=lambda row: -float(row[2].replace(",", "")))
        columns = [f"{way}{kind}, ms" for kind in programs for way in ("MCP", "Command")]
        print_table([folder.name, "Case", *columns], rows)


if __name__ == "__main__":
    main()
