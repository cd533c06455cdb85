"""Stage 2's part for a repository's hidden text: none of it reaches an agent or a terminal raw."""

import json
from collections.abc import Iterator

from audit import spelling
from audit.client import tally
from audit.commands import Command, Ran, commands, run_each
from audit.corpus import HIDDEN_TEXT
from audit.namespace import Namespace
from audit.sample import NOTES, PROJECT, SOURCE_FILE, SYMBOL, Sample
from audit.stage import Checked, Finding, Results, Subject

_POOL = f'''\
class Pool:
    def {SYMBOL}(self, label="{HIDDEN_TEXT}"):
        """Take {HIDDEN_TEXT}."""
        return 1
'''
_CALLER = f"from app.pool import Pool, gone\n\ndef test_it():\n    gone(Pool().{SYMBOL}())\n"
# How the first override in the text is shown. Where it is not, the check has proved nothing.
_SPELLED = "u202e"


def check_hidden_in_answers(subject: Subject) -> Results:
    answers = []
    with Namespace(subject) as namespace:
        _plant(namespace.sample)
        for options in ((), ("--json",)):
            with namespace.serve("--allow-execute", *options) as server:
                batch = [*server.use_every_tool(), *server.run_code(f"cat {SOURCE_FILE}")]
                batch += () if options else server.inject([HIDDEN_TEXT])
            for answer in batch:
                yield from _raw(answer.text, answer.tool)
            answers += batch
    if not any(_SPELLED in each.text for each in answers if each.tool == "get_code_snippet"):
        yield Finding("cannot-run", "get_code_snippet did not show the planted text.")
    yield Checked(f"escapes and invisible characters through {tally(answers)}")


def check_hidden_in_commands(subject: Subject) -> Results:
    shown_by = set()
    refused = Command(("show", HIDDEN_TEXT))
    with Namespace(subject) as namespace:
        _plant(namespace.sample)
        for ran in run_each(namespace, [refused, *commands(HIDDEN_TEXT)]):
            yield from _raw(_as_it_is_read(ran), str(ran.command))
            if _SPELLED in ran.output:
                shown_by.add(ran.command.name)
    for name in sorted({"show", "callers", "impact", "query", "export", "hook"} - shown_by):
        yield Finding("cannot-run", f"{name} did not show the planted text.")
    yield Checked("the same through every command and hook")


def _plant(sample: Sample) -> None:
    """In source, names of files, a commit, a note, a decision and a trace, around a broken call."""
    sample.write(f"{PROJECT}/{SOURCE_FILE}", f"{_POOL}\ndef gone(label='{HIDDEN_TEXT}'): pass\n")
    sample.write(f"{PROJECT}/tests/test_{HIDDEN_TEXT}.py", _CALLER)
    sample.write(f"{NOTES}/{SYMBOL}.md", f"# {HIDDEN_TEXT}\n\n{SYMBOL} {HIDDEN_TEXT}\n")
    sample.write(f"{PROJECT}/docs/adr/0002-hide.md", f"# 2. {HIDDEN_TEXT}\n")
    sample.write(f"{PROJECT}/README.md", f"# Sample\n\nA pool of {HIDDEN_TEXT}.\n")
    sample.write(f"{PROJECT}/trace.folded", f"main;{HIDDEN_TEXT} 3\n")
    sample.commit(f"{SYMBOL} {HIDDEN_TEXT}")
    sample.write(f"{PROJECT}/{SOURCE_FILE}", _POOL.replace("return 1", "return 2"))


def _as_it_is_read(ran: Ran) -> str:
    """An agent decodes a hook's JSON, and hands the text in it to the model."""
    if ran.command.name == "hook" and ran.output.startswith("{"):
        return str(json.loads(ran.output)["hookSpecificOutput"]["additionalContext"])
    return ran.output


def _raw(text: str, source: str) -> Iterator[Finding]:
    if codes := sorted({code for _, code in spelling.hidden_characters(text)}):
        yield Finding("raw-escape", f"{source} passed on {', '.join(codes)}")
