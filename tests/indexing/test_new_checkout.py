"""With a restored graph, a fresh clone's files are read only where git cannot vouch for them."""

import os
import shutil
import time

import pytest
from repositories import pool, repo  # noqa: F401

from codekeep.indexing import indexer
from codekeep.indexing.storing import Storing

# ruff: noqa: F811

pytestmark = pytest.mark.linux
FILES = {f"{name}.py": f"def {name}_one(): ...\n" for name in ("same", "branch", "dirty")}


def settle(repo):
    """Files that were written in the same tick as git's index, or as the listing, are read."""
    time.sleep(0.06)
    os.utime(repo.path / ".git/index")


def test_only_the_files_that_differ_are_read(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(indexer, "_WORTH_ASKING_GIT", 1)
    settle(repo.commit(FILES))
    repo.text("search_graph", query="one")
    origin = repo.at(shutil.move(repo.path, tmp_path / "origin"))
    origin.edit("branch.py", "one", "two").commit().git("clone", ".", repo.path)
    time.sleep(0.02)
    settle(repo.edit("dirty.py", "one", "six"))
    read, original = set(), Storing._read
    monkeypatch.setattr(Storing, "_read", lambda *call: read.add(call[1]) or original(*call))
    names = repo.data("query_graph", query="MATCH (f:Function) RETURN f.name")["rows"]
    assert sorted(names) == [["branch_two"], ["dirty_six"], ["same_one"]]
    assert read == {"branch.py", "dirty.py"}
