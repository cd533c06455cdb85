"""Stage 7's part for `codekeep ui`."""

import os
import re
import select
import signal
from collections.abc import Iterator
from http.client import HTTPConnection, HTTPResponse

from audit.client import is_read_only
from audit.leftovers import changed, stray_writes, survivors
from audit.namespace import Namespace, Run
from audit.sample import STATE, SYMBOL
from audit.stage import Checked, Finding, Results, Subject
from audit.stages.egress import LISTENING, attempts
from audit.trace import Tracing

_FOREIGN = "elsewhere.invalid"
_LOOSE_POLICY = re.compile(r"unsafe-|\*|https?:|wss?:")


class _Page:
    def __init__(self, run: Run) -> None:
        ready = select.select([run.stdout], [], [], 30)[0]
        line = run.stdout.readline().decode() if ready else ""
        found = re.fullmatch(r"http://[\w.]+:(\d+)(/\S*)\n", line)
        if not found:
            raise RuntimeError(f"`codekeep ui` printed no address: {line} {run.errors()}")
        self._run = run
        self.port, self.prefix = int(found[1]), found[2]

    def ask(self, path: str, body: str | None = None, **headers: str) -> tuple[HTTPResponse, str]:
        """The socket belongs to the namespace, so this is the namespace's loopback address."""
        connection = HTTPConnection("127.0.0.1", self.port)
        with self._run.spare_sockets.pop() as connection.sock:
            connection.sock.settimeout(30)
            connection.sock.connect(("127.0.0.1", self.port))
            connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            return response, response.read().decode("utf-8", "replace")


def check_page(subject: Subject) -> Results:
    prefixes = set()
    with Namespace(subject) as namespace, namespace.serve() as server:
        writers = [tool["name"] for tool in server.list_tools() if not is_read_only(tool)]
    with Namespace(subject, tracing=Tracing.FULL) as namespace:
        before = namespace.files()
        for thorough in (True, False):
            with namespace.start("ui") as run:
                page = _Page(run)
                prefixes.add(page.prefix)
                if thorough:
                    yield from _requests(page, writers)
                os.kill(run.processes()[0].pid, signal.SIGTERM)
                yield from survivors(run, "stopping ui")
            for call in namespace.calls:
                if call.name == "bind" and '"127.0.0.1"' not in call.arguments:
                    yield Finding("page-exposed", f"ui listens beyond loopback: {call}")
            yield from attempts([c for c in namespace.calls if c.name not in LISTENING], "ui")
            yield from stray_writes(namespace.calls, "ui", [STATE])
        yield from changed(before, namespace.files(), "ui", [STATE])
    if len(prefixes) < 2 or min(map(len, prefixes)) < 22:
        yield Finding("page-open", "The page's token is short, or the same in each run.")
    yield Checked("the page: loopback only, token, Host, Origin, content policy, no writing tool")


def _requests(page: _Page, writers: list[str]) -> Iterator[Finding]:
    response, _ = page.ask(page.prefix)
    policy = response.getheader("Content-Security-Policy", "")
    if "default-src 'none'" not in policy or _LOOSE_POLICY.search(policy):
        yield Finding("page-policy", f"The content security policy is loose: {policy!r}")
    if response.getheader("Access-Control-Allow-Origin"):
        yield Finding("page-policy", "The page lets other origins read it.")
    search, query = f"{page.prefix}tools/search_graph", f'{{"query": "{SYMBOL}"}}'
    if response.status != 200 or SYMBOL not in page.ask(search, query)[1]:
        yield Finding("cannot-run", "The page does not answer a proper request.")
    refusals = {
        "no token": page.ask("/tools/search_graph", query),
        "no token, for the page": page.ask("/"),
        "a wrong token": page.ask(f"{page.prefix[:-2]}!/tools/search_graph", query),
        "a foreign Host": page.ask(search, query, Host=f"{_FOREIGN}:{page.port}"),
        "a Host that starts like ours": page.ask(search, query, Host=f"localhost.{_FOREIGN}"),
        "a foreign Origin": page.ask(search, query, Origin=f"http://{_FOREIGN}"),
        "another port's Origin": page.ask(
            search, query, Origin=f"http://127.0.0.1:{page.port + 1}"
        ),
        "a null Origin": page.ask(search, query, Origin="null"),
        "a path that climbs": page.ask(f"{page.prefix}../server.py"),
        "an absolute path": page.ask(f"{page.prefix}/audit/project/README.md"),
    }
    for name, (refusal, _) in refusals.items():
        if refusal.status < 400:
            yield Finding("page-open", f"The page answers a request with {name}.")
    for name in writers:
        if page.ask(f"{page.prefix}tools/{name}", "{}")[0].status not in (403, 404):
            yield Finding("page-writes", f"The page offers {name}, which is not read-only.")
