"""Notes under edits by hand, merges, and folders and disks that fail."""

import errno
import os
import shutil
import stat
import subprocess
import sys

import pytest
from asking import CODEKEEP, command, serving

from codekeep.errors import CodekeepError
from codekeep.guard import note_writes as notes
from codekeep.guard.paths import Root

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

COMMENTED = """\
---
# About the key
key: n  # fixed
# Ask Kim before changing the owner.
owner: kim
tags:  # sorted
  # the main one
  - 'a # b'
  - c  # why c

# Shown in lists
title: "C# 9"  # short
# The end
---
Body  \n
"""


@pytest.mark.parametrize(
    "note",
    [
        "---\n{title: Old, version: 1.10, code: 010, country: no}\n---\n",
        "---\n# Indented\n  title: Old\n  version: 1.10\n  code: 010\n  country: no\n---\n",
        "---\n? title\n: Old\nversion: 1.10\ncode: 010\ncountry: no\n---\n",
        "---\ntitle: Old\u2028version: 1.10\ncode: 010\ncountry: no\n---\n",
    ],
)
def test_an_update_keeps_other_values_however_they_are_laid_out(agent, write_tree, note):
    path = write_tree({"memory/n.md": note}) / "memory/n.md"
    agent.text("memory_store", key="n", title="New")
    assert "title: New\nversion: 1.10\ncode: 010\ncountry: no\n" in path.read_text("utf-8")


@pytest.mark.parametrize(
    "note",
    [
        "---\nsteps: |\n  first\ntitle: Old\n  # would join the steps\n---\n",
        "---\ntitle: |\n  Old\u2028steps: first\n---\n",
    ],
)
def test_an_update_that_would_alter_another_key_is_refused(agent, write_tree, note):
    path = write_tree({"memory/n.md": note}) / "memory/n.md"
    with pytest.raises(CodekeepError, match="would alter other keys"):
        agent.text("memory_store", key="n", title="")
    assert path.read_text("utf-8") == note


def test_an_update_keeps_every_comment_and_the_body(agent, write_tree):
    path = write_tree({"memory/n.md": COMMENTED}) / "memory/n.md"
    assert "Removed: title (was C# 9)" in agent.text("memory_store", key="n", tags="x", title="")
    text = path.read_text()
    assert text.startswith(COMMENTED[: COMMENTED.index("tags")])
    kept = "# sorted\n# the main one\n# why c\ntags:\n- x\n\n# Shown in lists\n# short\n# The end\n"
    assert f"owner: kim\n{kept}" in text
    assert text.endswith("---\nBody  \n\n")
    agent.text("memory_store", key="n", content="", status="draft")
    assert agent.data("memory_retrieve", key="n")["content"] == "Body"


@linux_only
def test_a_confined_update_keeps_the_files_mode(write_tree):
    path = write_tree({"memory/n.md": "Body"}) / "memory/n.md"
    path.chmod(0o664)
    command(path.parent.parent, "call", "memory_store", '{"key": "n", "title": "T"}', umask=0o077)
    assert "title: T" in path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o664


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_an_update_keeps_the_encoding_and_line_ends(agent, write_tree, encoding):
    start, end = "\ufeff---\r\ntype: 메모\r\n", "---\r\n\r\nCafé\r\n"
    path = write_tree({"memory/n.md": (start + end).encode(encoding)}) / "memory/n.md"
    agent.text("memory_store", key="n", title="한글")
    text = path.read_bytes().decode(encoding)
    assert text.startswith(start)
    assert text.endswith(end)
    assert "title: 한글\r\n" in text


@pytest.mark.parametrize(
    "saved",
    ["한국어 메모 ".encode() + b"caf\xe9\n", "한국어 메모를 여기에 적는다\n".encode("cp949")],
)
def test_what_was_read_with_doubt_says_so_and_is_never_written_back(agent, write_tree, saved):
    path = write_tree({"memory/n.md": saved}) / "memory/n.md"
    assert "not UTF-8" in agent.text("memory_search", query="메모")
    with pytest.raises(CodekeepError, match=r"not UTF-8.*unchanged"):
        agent.text("memory_store", key="n", tags=["x"])
    assert path.read_bytes() == saved


def test_conflict_markers_are_flagged_unless_the_note_is_about_them(agent, write_tree):
    conflict = "<<<<<<< HEAD\nsize: 5\n=======\nsize: 50\n>>>>>>> other\n"
    write_tree({"memory/decisions/1-a.md": conflict, "memory/b.md": f"---\n{conflict}---\n"})
    assert "CONFLICT" in agent.text("memory_retrieve", key="decisions/1-a")
    assert "CONFLICT" in agent.text("manage_adr")
    assert "b.md is broken: its front matter holds an unresolved" in agent.text("memory_search")
    agent.text("memory_store", key="git", content=conflict)
    assert "CONFLICT" not in agent.text("memory_retrieve", key="git")


@pytest.mark.parametrize("before", [{}, {"memory/index.md": "* [a](a.md)\n", "memory/log.md": ""}])
def test_branches_that_each_add_notes_merge(agent, write_tree, program, before):
    def git(*arguments):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.invalid"]
        subprocess.run([program("git"), *identity, *arguments], cwd=agent.root, check=True)

    def work(name):
        agent.text("memory_store", key=f"db/{name}", content=name)
        agent.text("manage_adr", mode="add", content=f"# Use {name}")
        agent.text("memory_update_last", content=f"{name} is done")
        git("add", "-A")
        git("commit", "-qm", name)

    write_tree({"a.py": "", **before})
    git("init", "-qb", "main")
    git("add", "-A")
    git("commit", "-qm", "start")
    git("checkout", "-qb", "other")
    work("redis")
    git("checkout", "-q", "main")
    work("kafka")
    git("merge", "-q", "--no-edit", "other")
    assert agent.data("memory_search", query="redis")["total"] == 2
    with pytest.raises(CodekeepError, match='as "path"'):
        agent.text("manage_adr", mode="get", number=1)
    agent.text("manage_adr", mode="supersede", path="0001-use-redis.md", content="# Use files")
    statuses = [each["status"] for each in agent.data("manage_adr")["records"]]
    assert statuses == ["accepted", "superseded by 2", "accepted"]


def test_a_checkpoint_is_personal_and_one_in_the_work_tree_is_still_read(agent, write_tree):
    agent.text("memory_update_last", content="Halfway", namespace="other")
    assert os.listdir(agent.root) == []
    path = write_tree({"memory/system/last_memory.md": "Older"}) / "memory/system/last_memory.md"
    assert agent.data("memory_get_last")["content"] == "Older"
    agent.text("memory_update_last", content="Newer")
    assert (agent.data("memory_get_last")["content"], path.read_text()) == ("Newer", "Older")
    assert agent.data("memory_search", tags=["checkpoint"])["total"] == 2
    assert "now answers" in agent.text("memory_delete", key="system/last_memory")
    assert agent.data("memory_get_last", namespace="other")["content"] == "Halfway"


def test_an_unreadable_folder_is_never_taken_for_an_empty_one(agent, write_tree, monkeypatch):
    write_tree({"a.py": "def f(): ...\n", "memory/db/a.md": "alpha"})
    scandir, denied = Root.scandir, {"memory"}

    def guarded(root, folder=""):
        if folder in denied:
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(root, folder)

    monkeypatch.setattr(Root, "scandir", guarded)  # No mode keeps the superuser out.
    with pytest.raises(CodekeepError, match=r"Cannot read the notes.*Permission denied"):
        agent.text("memory_search")
    assert "Cannot read the notes" in agent.text("get_code_snippet", qualified_name="f")
    denied = {"memory/db"}
    with pytest.raises(CodekeepError, match="memory/db is broken: Permission denied"):
        agent.text("memory_retrieve", key="db/a")
    denied = set()
    assert agent.text("memory_search").endswith("alpha")


@linux_only
@pytest.mark.parametrize("replaced", ["root", "parent"])
def test_a_replaced_project_gives_its_new_notes_or_says_to_restart(write_tree, tmp_path, replaced):
    root = write_tree({"memory/before.md": "x"}, tmp_path / "parent/project")
    with serving(root) as wire:
        wire.handshake()
        assert "before" in wire.text("memory_search")
        shutil.rmtree(root) if replaced == "root" else root.parent.rename(tmp_path / "old")
        write_tree({"memory/after.md": "x"}, root)
        answer = wire.text("memory_search")
    assert '"after"' in answer or "restart codekeep" in answer


def test_a_write_waits_for_a_reader_that_holds_the_file(agent, monkeypatch):
    replace, refusals = os.replace, [PermissionError(errno.EACCES, "Access denied")] * 3

    def as_on_windows(*arguments, **options):
        if refusals:
            raise refusals.pop()
        replace(*arguments, **options)

    monkeypatch.setattr(notes, "_BUSY_SECONDS", 60)
    monkeypatch.setattr(os, "replace", as_on_windows)
    agent.text("memory_store", key="a", content="x")
    assert (refusals, sorted(os.listdir(agent.root / "memory"))) == ([], ["a.md", "index.md"])


def test_a_path_with_a_colon_anchors_like_any_other(agent, write_tree):
    write_tree({"routes/:id/view.py": "def get(): ...\n", "v1.x:old/a.py": "def put(): ...\n"})
    for name in ("get", "put"):
        agent.text("memory_store", key=f"on-{name}", content="c", resource=name)
        assert f'"on-{name}" on' in agent.text("get_code_snippet", qualified_name=name)


FAILING_DISK = """
codekeep() { "${program[@]}" "$@" 2>&1; echo; echo ===; }
program=("$@")
mount -t tmpfs -o size=3m tmpfs "$CODEKEEP_HOME" || exit 2
echo keep me | codekeep capture old
codekeep call memory_store '{"key": "a", "content": "first"}'
seq -f 'line %g of the log' 200000 | codekeep capture big
cat /dev/zero > "$CODEKEEP_HOME/fill" 2> /dev/null
codekeep call memory_store '{"key": "b", "content": "second"}'
rm "$CODEKEEP_HOME/fill"
mount -o remount,ro "$CODEKEEP_HOME"
codekeep call ctx_search '{"source": "old", "lines": "1"}'
codekeep call memory_retrieve '{"key": "b"}'
codekeep call memory_update_last '{"content": "more"}'
"""


@linux_only
def test_a_full_or_read_only_disk_is_named_and_what_is_stored_can_be_read(write_tree, program):
    script = [program("unshare"), "-Urm", "bash", "-c", FAILING_DISK, "bash", *CODEKEEP]
    done = subprocess.run(script, cwd=write_tree({}), capture_output=True, text=True, check=True)
    expected = ["Stored", "Stored", "disk is full", 'Stored "b"', "keep me", "second", "read-only"]
    for part, answer in zip(expected, done.stdout.split("===\n")[:-1], strict=True):
        assert part in answer
