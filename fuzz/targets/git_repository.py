"""Git's index, objects, packs and refs. An input is `PATH NUL CONTENT`: one file of `.git`.

It takes that file's place in a small repository, which is then read as `impact` would.
"""

import os
import shutil
import subprocess
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from codekeep.errors import CodekeepError
from codekeep.git.history import change_reader, recent_commits
from codekeep.git.objects import Objects
from codekeep.git.repository import Repository
from codekeep.git.revisions import Revisions
from codekeep.git.snapshot import Staged, committed_files
from fuzz.fixtures import CHECKOUT
from fuzz.targets import Reader

GUIDES = ("codekeep.git",)
BRIEF_RUNS = 1_500

_REFTABLES = CHECKOUT / "tests/git/fixtures/reftable"
_READ = ("index", "sharedindex.*", "HEAD", "packed-refs", "shallow", "refs/*/*", "objects/??/*")
_INDEX_FORMS = (
    ("sparse-checkout", "set", "--sparse-index", "app"),
    ("sparse-checkout", "disable"),
    ("update-index", "--index-version=4"),
    ("update-index", "--split-index"),
    ("rm", "--cached", "--quiet", "app/0.py"),
)
_TEXT = "".join(f"line = {number}\n" for number in range(20))


def seeds(scratch: Path) -> Iterator[bytes]:
    top = _repository(scratch)
    for path in (*_files(top), *sorted(top.glob("index-*"))):
        name, data = "index" if path.parent == top else _name(path, top), path.read_bytes()
        yield b"%b\0%b" % (name.encode(), zlib.decompress(data) if _is_loose(name) else data)


def tokens(scratch: Path) -> Iterable[bytes]:
    """An object that names another, or itself, needs its id."""
    loose = (_repository(scratch) / ".git/objects").glob("??/*")
    ids = sorted(path.parent.name + path.name for path in loose)
    return [*map(str.encode, ids), *map(bytes.fromhex, ids)]


@contextmanager
def reader(scratch: Path) -> Iterator[Reader]:
    top = _repository(scratch)
    originals = {_name(path, top): path.read_bytes() for path in _files(top)}

    def read(data: bytes) -> None:
        spelled, _, content = data.partition(b"\0")
        if (name := spelled.decode("latin-1")) not in originals:
            return
        # No change to compressed bytes would get past the checksum.
        _replace(top / ".git" / name, zlib.compress(content) if _is_loose(name) else content)
        try:
            _read_all(top, in_tables=name.startswith("reftable/"))
        finally:
            _replace(top / ".git" / name, originals[name])

    yield read


def _read_all(top: Path, in_tables: bool) -> None:
    repository = Repository(top, top / ".git")
    if in_tables:
        repository.settings["extensions.refstorage"] = "reftable"
    repository.tracked().holds("app", is_folder=True)
    with Objects(repository) as objects:
        for step in (_read_files, _read_history):
            with suppress(CodekeepError):
                step(objects, Revisions(objects))


def _read_files(objects: Objects, revisions: Revisions) -> None:
    staged = Staged(objects)
    for name in staged.names(b""):
        staged.entry(name)
    for revision in ("HEAD", "v1"):
        tree = revisions.resolve(revision).tree
        for _, id in committed_files(objects, staged, tree, b"").values():
            objects.blob(id)


def _read_history(objects: Objects, revisions: Revisions) -> None:
    head = revisions.resolve("HEAD")
    changed = change_reader(objects, b"")
    for commit in islice(recent_commits(objects, head), 10):
        changed(commit)
    base = revisions.merge_base(head, revisions.resolve("HEAD~2"), "HEAD~2")
    revisions.resolve(base.id[:7].decode("latin-1"))


def _repository(scratch: Path) -> Path:
    """Two packed commits, a loose one and its tag. Beside `.git` lies each form of the index."""
    top = scratch / "repository"
    if top.exists():
        return top
    top.mkdir()
    _git(top, "init", "--quiet", "--initial-branch=main")
    for number in range(3):
        for name in (f"app/{number}.py", "lib/deep/shared.py"):
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_text(f"{_TEXT}version = {number}\n")
        _git(top, "add", ".")
        _git(top, "commit", "--quiet", f"--message=Add {number}")
        _git(top, "tag", f"v{number}", "--message=A version")
        if number == 1:
            _git(top, "gc", "--quiet")
    for number, command in enumerate(_INDEX_FORMS):
        _git(top, *command)
        shutil.copy(top / ".git/index", top / f"index-{number}")
    (top / ".git/shallow").touch()
    shutil.copytree(_REFTABLES, top / ".git/reftable")
    return top


def _git(top: Path, *arguments: str) -> None:
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    for role in ("AUTHOR", "COMMITTER"):
        environment[f"GIT_{role}_NAME"] = environment[f"GIT_{role}_EMAIL"] = "sample"
        environment[f"GIT_{role}_DATE"] = "2020-01-01T00:00:00Z"
    subprocess.run(["git", *arguments], cwd=top, env=environment, check=True)


def _files(top: Path) -> list[Path]:
    globs = (*_READ, "objects/pack/*.idx", "objects/pack/*.pack", "reftable/*")
    return sorted(path for glob in globs for path in (top / ".git").glob(glob))


def _name(path: Path, top: Path) -> str:
    return path.relative_to(top / ".git").as_posix()


def _is_loose(name: str) -> bool:
    return name.startswith("objects/") and not name.startswith("objects/pack/")


def _replace(path: Path, data: bytes) -> None:
    """Git's objects are read-only."""
    path.chmod(0o600)
    path.write_bytes(data)
