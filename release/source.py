"""The commit that a release is made from."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from release.steps import CHECKOUT, ReleaseError, run, run_step


@dataclass(frozen=True)
class Source:
    commit: str
    committed: datetime
    version: str


def clean_source(checkout: Path = CHECKOUT) -> Source:
    """The commit that is checked out, provided that the files are exactly that commit's."""

    def git(*arguments: str) -> list[str]:
        return run("git", *arguments, cwd=checkout).splitlines()

    changed = {line[3:] for line in git("status", "--porcelain", "--untracked-files=all")}
    # `git status` hides both of these, and the build would take them in.
    changed |= set(git("ls-files", "--others", "--exclude=__pycache__", "src"))
    changed |= {line[2:] for line in git("ls-files", "-v") if not line.startswith("H")}
    if changed:
        names = ", ".join(sorted(changed)[:10])
        raise ReleaseError(f"The tree is dirty, so nothing is signed. Commit or remove: {names}")
    return checked_out(checkout)


def checked_out(checkout: Path = CHECKOUT) -> Source:
    log = ("git", "log", "-1", "--no-show-signature", "--format=%H %ct")
    commit, seconds = run(*log, cwd=checkout).split()
    package = (checkout / "src/codekeep/__init__.py").read_text()
    (version,) = re.findall(r'__version__ = "(.+)"', package)
    return Source(commit, datetime.fromtimestamp(int(seconds), UTC), version)


def main() -> None:
    source = clean_source()
    print(f"Releasing codekeep {source.version} from {source.commit}")


if __name__ == "__main__":
    run_step(main)
