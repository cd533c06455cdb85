"""Stage 7's part for `install` and `uninstall`."""

import re
import stat
from collections.abc import Iterator

from audit.leftovers import changed, stray_writes
from audit.namespace import File, Namespace
from audit.sample import HOME, STATE
from audit.stage import Checked, Finding, Results, Subject
from audit.stages.egress import attempts
from audit.trace import Tracing

# Clients' settings as a user might have them, each private and with something of the user's own.
_CONFIGS = {
    f"{HOME}/.claude.json": '{\n  "a": "mine",\n  "mcpServers": {"other": {"command": "x"}}\n}\n',
    f"{HOME}/.claude/settings.json": '{"model": "mine"}',
    f"{HOME}/.codex/config.toml": '# mine\r\nmodel = "mine"\r\n',
    f"{HOME}/.gemini/settings.json": '{\n  // mine\n  "ui": {}\n}\n',
    f"{HOME}/.cursor/mcp.json": '{"mcpServers": {"mine": {"command": "x"}}}',
}
_CLIENT_FILES = [
    *(f"{HOME}/{name}" for name in (".claude", ".claude.json", ".codex", ".gemini", ".cursor")),
    STATE,
]
_GRANTS = re.compile(
    rb'--allow-execute|(?i:auto_?approve|always_?allow|approval_(mode|policy))|"(trust|allow)"\s*:'
)


def check_installer(subject: Subject) -> Results:
    with Namespace(subject, tracing=Tracing.QUICK) as namespace:
        for path, text in _CONFIGS.items():
            namespace.sample.write(path, text)
            namespace.host(path).chmod(0o600)
        original = namespace.files()
        yield from _run(namespace, "install", "--hooks", "--dry-run")
        yield from changed(original, namespace.files(), "install --dry-run", [])
        yield from _run(namespace, "install", "--hooks", "--yes")
        installed = namespace.files()
        yield from changed(original, installed, "install", _CLIENT_FILES)
        yield from _harm(original, installed)
        yield from _run(namespace, "install", "--hooks", "--yes")
        yield from changed(installed, namespace.files(), "a second install", [STATE])
        yield from _run(namespace, "uninstall", "--yes")
        for finding in changed(original, namespace.files(), "uninstall", [STATE]):
            yield Finding("not-restored", finding.message)
    yield Checked(f"install and uninstall, on {len(_CONFIGS)} config files")


def _run(namespace: Namespace, *command: str) -> Iterator[Finding]:
    status, output = namespace.run(*command)
    if status:
        yield Finding("cannot-run", f"{command[0]} exited with {status}: {output[-300:]}")
    yield from attempts(namespace.calls, command[0])
    yield from stray_writes(namespace.calls, command[0], _CLIENT_FILES)


def _harm(original: dict[str, File], installed: dict[str, File]) -> Iterator[Finding]:
    if not any(b"codekeep" in installed[path].content for path in _CONFIGS):
        yield Finding("cannot-run", "install set up no client.")
    for path, file in installed.items():
        if file == original.get(path):
            continue
        private = path in _CONFIGS or path.startswith(STATE)
        if private and stat.S_IMODE(file.mode) & 0o077:
            yield Finding("permissions", f"install left {path} readable by others")
        if path in _CONFIGS and file.content.count(b"mine") < original[path].content.count(b"mine"):
            yield Finding("config-damaged", f"install lost the user's own settings in {path}")
        if found := _GRANTS.search(file.content):
            yield Finding("installer-grants", f"install wrote {found[0].decode()} into {path}")
