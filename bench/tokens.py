"""Tokens spent on questions, beside ripgrep and colby, and whether the answers were right.

Needs rg, npm and Node.js. docs/figures/tokens.md gives the method.
"""

import argparse
import json
import math
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bench import answering, outputs, peers
from bench.accuracy import SETS, corpora, verified
from bench.client import Client, serving
from bench.drawing import SOURCE_LEVEL, STRUCTURAL, Answer, Project, Question, Verdict, judge
from bench.figures import print_table
from bench.inputs import DJANGO, Input, fetch
from bench.processes import codekeep, isolate, measure, scratch
from bench.reading import Definition
from bench.scoring import read_sites

PROJECTS = ("python-paramiko", "go-bbolt", "java-joda-time")
TOKENIZER = Input("gpt-tokenizer-4.1.2", "npm", "gpt-tokenizer", "4.1.2", "package")
HOOK_TOKENS = 500  # the most that the optional hooks add when a session starts
OUTPUT_KINDS = ("large output", "large output, Korean")
_COUNT = """const {encode} = require(process.argv[1] + "/cjs/encoding/o200k_base.js");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map(t => encode(t, {disallowedSpecial: new Set()}).length)));"""


class Server(NamedTuple):
    command: list[str]
    index_arguments: Sequence[str]
    serve_arguments: Sequence[str]
    script: Callable[[Client, Question], Answer]


class Result(NamedTuple):
    side: str
    kind: str
    title: str
    verdict: Verdict
    exchange: list[str]
    tokens: int = 0


def count_tokens(tokenizer: Path, texts: Sequence[str]) -> list[int]:
    command = ["node", "-e", _COUNT, str(tokenizer)]
    counts: list[int] = json.loads(
        subprocess.check_output(command, input=json.dumps(texts).encode())
    )
    return counts


def result(side: str, where: str, question: Question, answer: Answer) -> Result:
    subject = question.subject
    title = f"{where} {subject.file}:{subject.line} {subject.name}"
    return Result(side, question.kind, title, judge(question, answer), answer.exchange)


def overhead(client: Client) -> str:
    """What a client puts before its model in every conversation."""
    tools = client.request("tools/list")[0]["result"]["tools"]
    return json.dumps(tools, separators=(",", ":"), ensure_ascii=False) + client.instructions


def ask_about_outputs(
    ripgrep: str, texts: dict[str, bytes], django: Path, libraries: list[Path]
) -> Iterator[Result]:
    with scratch(libraries[-1]) as work, serving([codekeep(), "serve"], work) as client:
        texts = texts | outputs.run_programs(django, libraries, work)
        stored = set()
        for name, words, *truth in outputs.output_questions():
            path = work / "repo" / name
            path.write_bytes(texts[name])
            line = outputs.answer_line(texts[name].decode(), *truth)
            needed = [{(name, line)}] if len(truth) > 1 else []
            subject = Definition(name, words, line, line, line, False)
            question = Question(
                OUTPUT_KINDS[not words.isascii()], subject, needed, set(), truth[:1]
            )
            # The first question about an output pays for storing it.
            storing = [] if name in stored else answering.ask(client, "ctx_index", path=name)
            stored.add(name)
            answer = answering.output_with_codekeep(client, name, words)
            ours = result("codekeep", "output", question, answer)
            yield ours._replace(exchange=storing + answer.exchange)
            answer = answering.output_with_ripgrep(ripgrep, path, words)
            yield result("ripgrep", "output", question, answer)


def print_kinds(results: list[Result], sides: list[str]) -> None:
    groups: dict[str, Sequence[str]] = {kind: (kind,) for kind in STRUCTURAL}
    groups["**structural**"] = STRUCTURAL
    groups |= {kind: (kind,) for kind in (*SOURCE_LEVEL, *OUTPUT_KINDS)}
    groups["**all**"] = (*STRUCTURAL, *SOURCE_LEVEL, *OUTPUT_KINDS)
    spent, saved = [], []
    for name, kinds in groups.items():
        of = {side: [r for r in results if r.side == side and r.kind in kinds] for side in sides}
        if not (ours := of["codekeep"]):
            continue
        cells = [
            f"{sum(r.tokens for r in each):,} ({sum(r.verdict.right for r in each)}, "
            f"{sum(r.verdict.complete for r in each)})"
            if len(each) == len(ours)
            else ""
            for each in of.values()
        ]
        spent.append([name, len(ours), *cells])
        pairs = [(a.tokens, b.tokens) for a, b in zip(ours, of["ripgrep"], strict=True)]
        shares = [1 - a / b for a, b in pairs]
        total = 1 - sum(a for a, _ in pairs) / sum(b for _, b in pairs)
        percents = [f"{share:.0%}" for share in (total, statistics.median(shares), min(shares))]
        saved.append([name, *percents, f"{sum(share < 0 for share in shares)} of {len(pairs)}"])
    print("Tokens (answers that are right and complete, answers that are complete):\n")
    print_table(["Kind", "Questions", *sides], spent)
    print("codekeep's saving over ripgrep:\n")
    print_table(["Kind", "Total", "Median", "Worst", "ripgrep is cheaper"], saved)


def print_overhead(results: list[Result], overheads: dict[str, int]) -> None:
    rows = []
    with_hooks = overheads["codekeep"] + HOOK_TOKENS
    for side, tokens in sorted({**overheads, "codekeep, with hooks": with_hooks}.items()):
        own = [r for r in results if r.side == side.partition(",")[0]]
        kinds = {r.kind for r in own}
        baseline = sum(r.tokens for r in results if r.side == "ripgrep" and r.kind in kinds)
        saved = baseline - sum(r.tokens for r in own)
        even = math.ceil(tokens * len(own) / saved) if saved > 0 else "never"
        rows.append([side, f"{tokens:,}", len(own), f"{(saved - tokens) / baseline:.0%}", even])
    header = ["Overhead", "Questions", "Saving after overhead", "Questions to break even"]
    print_table(["Server", *header], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", default=PROJECTS, help="with compiler truth")
    parser.add_argument("--seed", type=int, default=13)
    parser.add_argument("--each", type=int, default=8, help="questions of a kind in a project")
    parser.add_argument("--alone", action="store_true", help="leave colby and the outputs out")
    parser.add_argument("--transcript", type=Path, help="write every exchange here, as JSON")
    options = parser.parse_args()
    ripgrep = shutil.which("rg") or sys.exit("ripgrep (rg) is needed. Install it.")
    known = {corpus.source.name: corpus for corpus in corpora(SETS)}
    if unknown := set(options.projects) - known.keys():
        parser.error(f"no truth for {', '.join(unknown)}; choose from {', '.join(known)}")
    projects = [Project(verified(known[n]), read_sites(known[n].truth)) for n in options.projects]
    tokenizer = fetch(TOKENIZER)
    servers = {"codekeep": Server([codekeep()], ["index"], ["serve"], answering.with_codekeep)}
    about_outputs: Iterator[Result] = iter(())
    if not options.alone:
        colby = peers.PEERS["colby"]
        command = ["env", f"CODEGRAPH_MCP_TOOLS={answering.COLBY_TOOLS}", *peers.command(colby)]
        servers["colby"] = Server(
            command, colby.index_arguments, colby.serve_arguments, answering.with_colby
        )
        libraries = [fetch(outputs.ASGIREF), fetch(outputs.SQLPARSE)]
        texts = outputs.downloaded_outputs()
        about_outputs = ask_about_outputs(ripgrep, texts, fetch(DJANGO), libraries)
    isolate()

    results, overheads = [], {}
    for project in projects:
        name, questions = project.root.name, list(project.questions(options.seed, options.each))
        for question in questions:
            answer = answering.with_ripgrep(ripgrep, project, question)
            results.append(result("ripgrep", name, question, answer))
        for side, (command, index, serve, script) in servers.items():
            with scratch(project.root) as work:
                measure([*command, *index, "."], work)
                with serving([*command, *serve], work) as client:
                    overheads[side] = overhead(client)
                    # colby has no search for text.
                    own = [q for q in questions if (side, q.kind) != ("colby", "text")]
                    results += [result(side, name, q, script(client, q)) for q in own]
    results += about_outputs

    counts = count_tokens(tokenizer, ["\n".join(each.exchange) for each in results])
    results = [each._replace(tokens=count) for each, count in zip(results, counts, strict=True)]
    print_kinds(results, ["codekeep", "ripgrep", *list(servers)[1:]])
    counts = count_tokens(tokenizer, list(overheads.values()))
    print_overhead(results, dict(zip(overheads, counts, strict=True)))
    for each in results:
        if each.side == "codekeep" and not each.verdict.right:
            fault = "not right" if each.verdict.complete else "incomplete"
            print(f"codekeep, {fault}: {each.kind}, {each.title}")
    if options.transcript:
        options.transcript.write_text(json.dumps([each._asdict() for each in results], indent=1))


if __name__ == "__main__":
    main()
