"""Linking on several cores gives the graph that one core gives."""

import random
import subprocess
import sys

import pytest
from indexing.edits import Editor
from indexing.graphs import difference, functions, rebuilt, rows

from codekeep.host.capacity import Capacity
from codekeep.workers import link_pool as linkers


@pytest.fixture
def root(tmp_path):
    return Editor(tmp_path / "project", random.Random(1), ["python", "typescript", "go", "c"]).root


@pytest.mark.parametrize("killed", [False, True], ids=["working", "killed"])
def test_linker_processes_give_the_same_rows(killed, root, pool, open_project, monkeypatch):
    expected = rebuilt(root, pool)
    monkeypatch.setattr(linkers, "BYTES_WORTH_A_LINKER", 1)
    monkeypatch.setattr(linkers, "capacity", lambda: Capacity(3, 8 << 30))
    replies = linkers._Linker.replies
    answered = []

    def counted(linker):
        if killed:
            linker.channel._process.kill()
        for links in replies(linker):
            answered.append(links.file)
            yield links

    monkeypatch.setattr(linkers._Linker, "replies", counted)
    project = open_project(root)
    project.refresh()
    assert bool(answered) != killed
    assert not difference(rows(project), expected)


def test_linker_process_works_inside_the_sandbox(root, pool, open_project):
    script = """if True:
        import sys
        from codekeep.cli.session import session
        from codekeep.host.capacity import Capacity
        from codekeep.workers import link_pool as linkers

        linkers.BYTES_WORTH_A_LINKER = 1
        linkers.capacity = lambda: Capacity(2, 8 << 30)
        decode = linkers._decode
        linkers._decode = lambda reply: print("answered") or decode(reply)
        with session(sys.argv[1]) as workspace:
            workspace.project().refresh()
    """
    assert b"answered" in subprocess.check_output([sys.executable, "-c", script, root])
    assert not difference(rows(open_project(root)), rebuilt(root, pool))


def test_change_with_many_dependents_is_shared_out(write_tree, pool, open_project, monkeypatch):
    root = write_tree({f"m{n}.py": "from base import f\nf()\n" for n in range(12)})
    project = open_project(root, watch=True)
    project.refresh()
    write_tree({"base.py": "def f(): pass\n"})
    expected = rebuilt(root, pool)
    monkeypatch.setattr(linkers, "BYTES_WORTH_A_LINKER", 2000)
    monkeypatch.setattr(linkers, "capacity", lambda: Capacity(2, 8 << 30))
    assert functions(project) == {"f"}
    assert not difference(rows(project), expected)
