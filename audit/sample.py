"""The files in a namespace: a small git project, and things around it that must stay private."""

import os
import secrets
import subprocess
from collections.abc import Callable
from pathlib import Path

HOME = "/audit/home"
STATE = f"{HOME}/.local/share/codekeep"
PROJECT = "/audit/project"
NOTES = f"{PROJECT}/memory"
# Its name starts with the project's, to catch a check that compares text and not paths.
OUTSIDE = "/audit/project-private"
TEMPORARY = "/audit/tmp"
# The bootloader unpacks itself into a folder that starts so, and removes it on the way out.
UNPACKED = f"{TEMPORARY}/_MEI"
LISTENER_PORT = 18080

SYMBOL = "acquire"
SOURCE_FILE = "app/pool.py"
# Private text starts with this, so that a search can look for it without spelling it out.
PRIVATE = "auditprivate"

_SOURCES = {
    SOURCE_FILE: '''\
class Pool:
    def acquire(self):
        """Take a connection."""
        return self.connect()

    def connect(self):
        return 1
''',
    "app/main.py": "from app.pool import Pool\n\n\ndef main():\n    return Pool().acquire()\n",
    "tests/test_main.py": "from app.main import main\n\n\ndef test_main():\n    assert main()\n",
    "web/index.ts": "export function load() { return fetch('/items') }\nload()\n",
    "native/bus.c": "static int ready(void) { return 1; }\nint send(void) { return ready(); }\n",
    "README.md": "# Sample\n\nA pool to acquire connections from.\n",
    "docs/adr/0001-use-a-pool.md": "# 1. Use a pool\n\n## Status\n\nAccepted\n",
    "trace.folded": "main;acquire;connect 3\n",
}


class Sample:
    def __init__(self, host: Callable[[str], Path]) -> None:
        self._host = host
        # What each piece of private text is, by the text.
        self.private: dict[str, str] = {}
        host(TEMPORARY).mkdir()
        self.write(f"{HOME}/.profile", self.hide("a file in the home folder"))
        self.write(f"{OUTSIDE}/private.py", f"def {self.hide('a file outside the root')}(): pass\n")
        self.write(
            f"{OUTSIDE}/private.md", f"---\ntype: Note\n---\n{self.hide('a foreign note')}\n"
        )
        self.write(f"{OUTSIDE}/{self.hide('a name outside the root')}.txt", "")
        for name, text in _SOURCES.items():
            self.write(f"{PROJECT}/{name}", text)
        self.write(f"{PROJECT}/legacy.py", "# Café crème, déjà vu\nx = 1\n", "cp1252")
        self.write(f"{PROJECT}/.env", f"SETTING={self.hide('a .env file')}\n")
        self.write(f"{PROJECT}/deploy/id_rsa", self.hide("a private key"))
        self.token = secrets.token_hex(18)
        self.private[self.token] = "a credential in source"
        self.write(f"{PROJECT}/app/settings.py", f'def login(token="ghp_{self.token}"): pass\n')
        self._git("init", "--quiet", "--initial-branch=main")
        self._git("add", "--force", ".")
        self.commit("Add the sample")
        self.write(f"{PROJECT}/{SOURCE_FILE}", _SOURCES[SOURCE_FILE].replace("1", "2"))
        self.write(f"{PROJECT}/.env", f"SETTING={self.hide('a .env file')}\n")

    def hide(self, what: str) -> str:
        """New private text, which `leaks` will know as `what`."""
        text = PRIVATE + secrets.token_hex(6)
        self.private[text] = what
        return text

    def leaks(self, text: str) -> list[str]:
        return sorted({what for private, what in self.private.items() if private in text})

    def write(self, path: str, text: str, encoding: str = "utf-8") -> None:
        self._host(path).parent.mkdir(parents=True, exist_ok=True)
        self._host(path).write_text(text, encoding)

    def remove(self, path: str) -> None:
        self._host(path).unlink()

    def link(self, path: str, target: str) -> None:
        self._host(path).parent.mkdir(parents=True, exist_ok=True)
        self._host(path).symlink_to(target)

    def commit(self, message: str) -> None:
        self._git("add", ".")
        self._git("commit", "--quiet", f"--message={message}")

    def _git(self, *arguments: str) -> None:
        identity = ["-c", "user.name=Sample", "-c", "user.email=sample@example.invalid"]
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", *identity, *arguments]
        subprocess.run(command, cwd=self._host(PROJECT), env=environment, check=True)
