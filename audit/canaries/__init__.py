"""Planted faults that the audit must catch, as data: one file per stage.

A canary appends `code` to a `file` in a copy of the source, or puts it `instead_of` a text there.
Python then runs that copy in the binary's place, and one of the stage's checks must report `rule`,
with `saying` in its message.
"""

import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

from audit.namespace import from_source
from audit.stage import REPOSITORY, Finding, Subject

_MAIN = "from codekeep.cli.main import main; sys.exit(main())"


@dataclass(frozen=True)
class Canary:
    stage: str
    name: str
    rule: str
    code: str
    file: str = ""  # in the package; a module of its own if none is named
    check: str = "run"
    saying: str = ""
    instead_of: str = ""
    slow: bool = False  # only `make canaries` runs it

    @property
    def path(self) -> str:
        return f"src/codekeep/{self.file or self.name.replace('-', '_') + '.py'}"

    def plant(self, repository: Path) -> None:
        target = repository / self.path
        target.parent.mkdir(parents=True, exist_ok=True)
        text = target.read_text("utf-8") if target.exists() else ""
        if not self.instead_of:
            target.write_text(f"{text}\n{self.code}\n", "utf-8")
        elif self.instead_of in text:
            target.write_text(text.replace(self.instead_of, self.code), "utf-8")
        else:
            raise ValueError(f"{self.path} no longer holds the text that {self.name} replaces")

    def is_caught_by(self, result: object) -> bool:
        return (
            isinstance(result, Finding)
            and result.rule == self.rule
            and self.saying in result.message
        )


def canaries() -> list[Canary]:
    return [
        Canary(path.stem, name, **fields)
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for name, fields in tomllib.loads(path.read_text("utf-8")).items()
    ]


def planted_subject(canary: Canary, binary: Path, folder: Path) -> Subject:
    for part in ("src/codekeep", "audit/policy"):
        shutil.copytree(REPOSITORY / part, folder / part)
    canary.plant(folder)
    return from_source(Subject(binary, folder), _MAIN)
