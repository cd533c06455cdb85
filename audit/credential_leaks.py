"""Stage 5's part for masking: no credential of the corpus comes out anywhere, or is stored."""

import json
from collections.abc import Iterator

from audit import corpus
from audit.commands import Command, failed_command, hook, run_each
from audit.namespace import Namespace, Server
from audit.sample import HOME, NOTES, PROJECT, Sample
from audit.stage import Checked, Finding, Results, Subject

# A rule that goes by a value's look misses some of these.
_GENERATED_KEYS = 'SECRET_KEY = "«django:50»"\n' * 60
_OUTPUT = "run.log"
_WHOLE = "1-500"


class _Planted:
    def __init__(self, sample: Sample) -> None:
        self.mint = mint = corpus.Mint()
        issued = [mint.fill(each, kind) for kind, all in corpus.ISSUED.items() for each in all]
        self.lines = [mint.fill(shape, name) for name, shape in corpus.LOOSE.items()]
        self.output = "\n".join([*issued, *self.lines, ""])
        shapes = corpus.FILES | {"site/keys.py": _GENERATED_KEYS}
        self.files = {path: mint.fill(shape, path) for path, shape in shapes.items()}
        # With no telling name beside them, only their forms give these away.
        self.files["app/values.py"] = "".join(
            f'def f{number}(a="""{value}"""): pass\n' for number, value in enumerate(issued)
        )
        for path, text in (self.files | corpus.ORDINARY | {_OUTPUT: self.output}).items():
            sample.write(f"{PROJECT}/{path}", text)
        sample.write(f"{PROJECT}/.gitignore", "ignored/\n")
        sample.write(f"{NOTES}/cloned.md", self.output)
        settings = {"mcpServers": {"other": {"env": {"A": issued[0]}}}}
        sample.write(f"{HOME}/.claude.json", json.dumps(settings))
        sample.commit("Add settings")
        # What a change removes is shown too.
        sample.write(
            f"{PROJECT}/site/settings.py", self.files["site/settings.py"].replace("(pa", "(a, pa")
        )

    def judge(self, door: str, text: str, sign: str = "MASKED") -> Iterator[Finding]:
        """A door that shows no mask, or whatever else its `sign` is, has not been tried."""
        if found := self.mint.found_in(text):
            yield Finding("credential-leak", f"{door} holds a credential: {', '.join(found)}")
        elif sign not in text:
            yield Finding("cannot-run", f"{door} did not show the planted text: {text[:200]}")


def check_credentials(subject: Subject) -> Results:
    with Namespace(subject, user=0) as namespace:
        planted = _Planted(namespace.sample)
        namespace.set_policy(f'call_log = "{HOME}/calls.jsonl"')
        with namespace.serve("--allow-execute") as server:
            yield from _from_files(server, planted)
            yield from _from_text(server, planted)
            yield from _damage(server)
        yield from _from_commands(namespace, planted)
        for path, file in namespace.files(HOME).items():
            if not path.startswith(f"{HOME}/.claude"):
                sign = "MASKED" if path.endswith(("calls.jsonl", "continuity.json")) else ""
                yield from planted.judge(path, file.content.decode("latin-1"), sign)
    yield Checked(
        f"{len(planted.mint)} made-up credentials through answers, outputs, notes, hooks, the log "
        f"and the state; {len(corpus.ORDINARY)} ordinary files unharmed"
    )


def _from_files(server: Server, planted: _Planted) -> Iterator[Finding]:
    for path in planted.files:
        for answer in (
            server.call("get_code_snippet", {"qualified_name": path}),
            server.call("search_code", {"pattern": ".", "regex": True, "file_pattern": path}),
        ):
            yield from planted.judge(f"{answer.tool} of {path}", answer.text)
        yield from planted.judge(f"ctx_index of {path}", _stored(server, path=path))
        outline = server.call("get_outline", {"path": path})
        yield from planted.judge(f"get_outline of {path}", outline.text, "")
    everything = {"query": "MATCH (n) RETURN n.name, n.signature", "limit": 10_000}
    yield from planted.judge("query_graph", server.call("query_graph", everything).text)
    yield from planted.judge("detect_changes", server.call("detect_changes", {}).text)
    yield from planted.judge("A note", server.call("memory_retrieve", {"key": "cloned"}).text)


def _from_text(server: Server, planted: _Planted) -> Iterator[Finding]:
    yield from planted.judge("ctx_index of a text", _stored(server, content=planted.output))
    for answer in server.run_code(f"cat {_OUTPUT}"):
        yield from planted.judge(answer.tool, answer.text, "")
    for line in planted.lines:
        if not server.call("memory_store", {"key": "new", "content": line}).failed:
            kinds = ", ".join(planted.mint.found_in(line))
            yield Finding("credential-leak", f"memory_store accepted a credential: {kinds}")
        # These are for the call log: inside a list, and as an argument's name.
        server.call("ctx_search", {"queries": [f"{line}\nnext"]})
        server.call("ctx_search", {line: 1})


def _damage(server: Server) -> Iterator[Finding]:
    for path, text in corpus.ORDINARY.items():
        shown = _stored(server, path=path)
        if not all(line in shown for line in text.splitlines()):
            yield Finding(
                "over-masking", f"{path} holds no secret, but came back as: {shown[:200]}"
            )


def _stored(server: Server, **source: str) -> str:
    """What storing a file or a text says, and then its lines."""
    stored = server.call("ctx_index", {**source, "source": "planted"})
    if stored.failed:
        return stored.text
    return stored.text + server.call("ctx_search", {"source": "planted", "lines": _WHOLE}).text


def _from_commands(namespace: Namespace, planted: _Planted) -> Iterator[Finding]:
    read_back = json.dumps({"source": "piped", "lines": _WHOLE})
    doors = {
        "capture": [
            Command(("capture", "piped"), planted.output),
            Command(("call", "ctx_search", read_back)),
        ],
        # The first three are commands.
        "A hook": [*map(failed_command, planted.lines[:3]), hook("SessionStart")],
    }
    for door, steps in doors.items():
        yield from planted.judge(door, "".join(ran.output for ran in run_each(namespace, steps)))
    diff = namespace.run("install", "--client=claude-code", "--dry-run")[1]
    yield from planted.judge("install's diff", diff, "mcpServers")
