"""detect_changes on each kind of repository that git can make."""

import os
import random
import shutil
import zlib
from pathlib import Path

import pytest
from asking import command

from codekeep.errors import CodekeepError
from codekeep.git.objects import Objects
from codekeep.git.reftable import read_reftables
from codekeep.git.repository import repository_at
from codekeep.git.revisions import Revisions
from codekeep.guard.paths import Root

FILES = {
    "app/one.py": "def one():\n    return 1\n",
    "app/two.py": "def two():\n    return 2\n",
    "lib/three.py": "def three():\n    return 3\n",
}
ONE = {"app/one.py:one": "body"}


def touch_one(repo):
    return repo.edit("app/one.py", "return 1", "return 11")


def test_staged_unstaged_and_untracked_changes_all_count(repo):
    assert "Nothing has changed since HEAD" in repo.commit(FILES).text()
    touch_one(repo).git("add", "--all")
    repo.edit("app/two.py", "2", "22").write({"new.py": "def new(): ...\n"})
    repo.write({".gitignore": "junk.py\n", "junk.py": "def junk(): ...\n"})
    added = dict.fromkeys(("new.py", "new.py:new"), "added")
    assert repo.changed() == ONE | {"app/two.py:two": "body"} | added


def test_a_branch_is_compared_from_its_merge_base(repo):
    repo.commit(FILES).git("tag", "--annotate", "--message=first", "v1")
    first = repo.git("rev-parse", "--short", "HEAD")
    repo.git("branch", "work")
    repo.edit("app/two.py", "2", "22").commit().git("switch", "work")
    touch_one(repo).commit().git("gc")
    for base in ("main", "v1", first, "HEAD~1", "@^"):
        assert repo.changed(base_branch=base) == ONE, base


def test_merge_bases_agree_with_git(repo):
    chance, commits = random.Random(1), []
    tree = repo.commit(FILES).git("rev-parse", "HEAD^{tree}")
    for number in range(14):
        parents = chance.sample(commits[-5:], min(len(commits), chance.choice((1, 1, 2))))
        commits.append(repo.git("commit-tree", tree, f"-m{number}", *(f"-p{p}" for p in parents)))
    with Objects(repository_at(repo.path)) as objects:
        revisions = Revisions(objects)
        for pair in (chance.sample(commits, 2) for _ in range(20)):
            found = revisions.merge_base(*map(revisions.resolve, pair), "")
            assert found.id.decode() in repo.git("merge-base", "--all", *pair)


@pytest.mark.parametrize(
    ("base", "message"),
    [
        ("master", 'No branch, tag or commit "master". Try main'),
        ("HEAD~5", "history is shorter"),
        ("main..HEAD", "not understood"),
        ("../../config", "not understood"),
    ],
)
def test_a_bad_base_is_explained(repo, base, message):
    with pytest.raises(CodekeepError, match=message):
        repo.commit(FILES).data(base_branch=base)


def test_no_repository_and_no_commit(repo, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(repo.path.parent))
    with pytest.raises(CodekeepError, match="not in a git repository"):
        repo.write(FILES).data()
    repo.git("init")
    assert repo.changed().items() > dict.fromkeys(FILES, "added").items()


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", *options, repo.path.as_uri(), repo.path.parent / "clone")
    return repo.at(repo.path.parent / "clone")


def test_a_shallow_clone_answers_as_far_as_it_reaches(repo):
    shallow = clone(repo.commit(FILES).commit({"x.py": ""}), "--depth=1")
    assert touch_one(shallow).changed() == ONE
    with pytest.raises(CodekeepError, match="shallow clone"):
        shallow.data(base_branch="HEAD~1")


def test_a_partial_clone_says_what_it_lacks(repo):
    partial = clone(touch_one(repo.commit(FILES)).commit(), "--filter=blob:none")
    answer = partial.data(base_branch="HEAD~1")
    assert {row["file_path"] for row in answer["changed"]} == {"app/one.py"}
    assert "partial clone" in answer["remarks"][0]


@pytest.mark.parametrize("index", ["--no-sparse-index", "--sparse-index"])
def test_what_a_sparse_checkout_leaves_out_is_not_deleted(repo, index):
    repo.commit(FILES).git("sparse-checkout", "set", "--cone", index, "app")
    (touch_one(repo).path / "app/two.py").unlink()
    assert repo.changed() == ONE | dict.fromkeys(("app/two.py", "app/two.py:two"), "deleted")


def test_borrowed_objects_are_not_followed(repo):
    repo.commit(FILES).git("clone", "--shared", ".", "../clone")
    with pytest.raises(CodekeepError, match="borrowed from another repository"):
        repo.at(repo.path.parent / "clone").data()


def test_a_link_among_the_objects_is_not_followed(repo):
    repo.commit(FILES)
    os.symlink(
        shutil.move(repo.path / ".git/objects", repo.path.parent), repo.path / ".git/objects"
    )
    with pytest.raises(CodekeepError, match="cannot be read"):
        repo.data()


def test_a_worktree_and_a_subfolder_work_in_the_sandbox(repo):
    repo.commit(FILES).git("gc")
    repo.git("worktree", "add", "../other")
    other = touch_one(repo.at(repo.path.parent / "other")).edit("lib/three.py", "3", "4")
    done = command(other.path, "impact", "--root", "app")
    assert "1 file changed" in done.stdout and "body one.py:one @2" in done.stdout, done.stderr


def test_a_submodule_is_compared_with_its_recorded_commit(repo):
    (repo.path.parent / "inner").mkdir()
    repo.at(repo.path.parent / "inner").commit(FILES)
    repo.commit({"top.py": ""}).git("submodule", "add", "../inner", "inner")
    assert repo.commit().changed() == {}
    touch_one(repo.at(repo.path / "inner")).commit()
    assert repo.changed() == {"inner/app/one.py:one": "body"}


@pytest.mark.parametrize(
    "setup", [["update-index", "--split-index"], ["update-index", "--index-version=4"], ["gc"]]
)
def test_any_form_of_index_in_sha256(repo, setup):
    repo.git("init", "--object-format=sha256")
    repo.commit(FILES).git(*setup)
    assert touch_one(repo).changed() == ONE


def test_line_ends_and_encodings_are_no_change(repo):
    text = 'def greet():\n    return "é"\n'
    repo.commit({"a.py": text, "b.py": text, "naïve name.py": text})
    repo.write({"a.py": text.replace("\n", "\r\n"), "b.py": text.encode("utf-16")})
    assert repo.edit("naïve name.py", "é", "e").changed() == {"naïve name.py:greet": "body"}


def test_the_old_side_shows_no_secret(repo):
    token = "ghp" + "_" + "a1B2" * 9
    repo.commit({".env": f"KEY={token}\n", "a.py": f'def f(key="{token}"): ...\n'})
    (repo.write({"a.py": "def f(key): ...\n"}).path / ".env").unlink()
    assert token not in (text := repo.text()) and "signature a.py:f" in text


def test_an_object_too_large_is_refused_by_its_header(repo):
    blob = repo.commit(FILES).git("rev-parse", "HEAD:app/one.py")
    file = repo.path / ".git/objects" / blob[:2] / blob[2:]
    file.unlink()
    file.write_bytes(zlib.compress(b"blob 99999999999\0"))
    assert "larger than 32 MB" in touch_one(repo).text()


def test_a_tree_that_holds_itself_is_refused(repo):
    tree = repo.commit(FILES).git("rev-parse", "HEAD:app")
    (repo.path / ".git/index").unlink()
    file = repo.path / ".git/objects" / tree[:2] / tree[2:]
    file.unlink()
    entry = b"40000 again\0" + bytes.fromhex(tree)
    file.write_bytes(zlib.compress(b"tree %d\0%b" % (len(entry), entry)))
    with pytest.raises(CodekeepError, match="holds itself"):
        repo.text()


def test_reftables_are_read_across_blocks_and_tables():
    """Git 2.56 wrote 30 branches and a tag in blocks of 256 bytes, then deleted one branch."""
    folder = Path(__file__).parent / "fixtures"
    refs = read_reftables(Root(folder), 20)
    expected = dict(line.split()[::-1] for line in (folder / "refs.txt").read_text().splitlines())
    assert refs.pop("HEAD") == "ref: refs/heads/main"
    assert {name: id for name, id in refs.items() if id} == expected
