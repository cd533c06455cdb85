"""A scanner that an sdist lacks comes from npm, if that is the locked file and the same grammar."""

import pytest

from release import sources
from release.native import require_same_grammar
from release.steps import ReleaseError, sha256

PACKAGE = "@maker/tree-sitter-toy"


@pytest.fixture
def exported(tmp_path, monkeypatch):
    """The package's file in the folder of `make inputs`, locked as it is now."""
    file = tmp_path / "inputs/sources/maker-tree-sitter-toy-1.0.0.tgz"
    file.parent.mkdir(parents=True)
    file.write_bytes(b"the maker's")
    lock = tmp_path / "npm-sources.lock"
    lock.write_text(f"{PACKAGE}==1.0.0 --hash=sha256:{sha256(file)}\n")
    monkeypatch.setattr(sources, "NPM_LOCK", lock)
    monkeypatch.setattr(sources, "INPUTS", tmp_path / "inputs")
    monkeypatch.setattr(sources, "BUILD", tmp_path)
    monkeypatch.setattr(sources, "SOURCES", tmp_path / "sources")
    return file


def test_the_locked_package_is_taken_from_exported_inputs(exported):
    purl = f"pkg:npm/%40maker/tree-sitter-toy@1.0.0?checksum=sha256:{sha256(exported)}"
    assert sources.fetched_from_npm(PACKAGE).purl == purl


def test_a_package_with_another_hash_is_refused(exported):
    exported.write_bytes(b"someone else's")
    with pytest.raises(ReleaseError, match="with a locked hash"):
        sources.fetched_from_npm(PACKAGE)


def test_only_the_same_grammar_may_lend_its_scanner(write_tree):
    folder = write_tree(
        {
            "sdist/src/parser.c": "/* generator 2 */\n#define STATE_COUNT 7\n",
            "same/src/parser.c": "/* generator 1 */\n#define STATE_COUNT 7\n",
            "other/src/parser.c": "/* generator 2 */\n#define STATE_COUNT 8\n",
        }
    )
    require_same_grammar(folder / "sdist", folder / "same")
    with pytest.raises(ReleaseError, match="its scanner does not fit"):
        require_same_grammar(folder / "sdist", folder / "other")
