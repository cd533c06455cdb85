"""What is compiled here, against the wheels that pip installs."""

import sys
import tomllib

import pytest
from languages import annotated

from codekeep.languages.detection import detect
from release.steps import CHECKOUT, PACKAGES, SOURCE, TOOLCHAIN, run

pytestmark = pytest.mark.shipped

# Each grammar reads the others' files too, which drives its scanner and its error recovery.
TREES = """
import hashlib, pathlib, sys, tree_sitter
from codekeep.extract.grammars import load
texts = [path.read_bytes() for path in sorted(pathlib.Path(sys.argv[1]).iterdir())]
for name in sys.argv[2:]:
    parser = tree_sitter.Parser(load(name))
    trees = "".join(str(parser.parse(text).root_node) for text in texts)
    print(name, hashlib.sha256(trees.encode()).hexdigest())
"""


def test_each_grammar_gives_the_trees_of_its_wheel(write_tree):
    grammars = tomllib.loads((CHECKOUT / "release/native.toml").read_text())["grammars"]
    texts = {}
    for path in sorted(annotated.FIXTURES.parents[1].glob("link/fixtures/*/**/*.*")):
        texts[detect(path.name, path.read_bytes())] = path.read_bytes()
    for name in set(grammars) & set(annotated.LANGUAGES):
        texts[name] = next(iter(annotated.read(name).files.values()))
    folder = write_tree({name: text for name, text in texts.items() if name in grammars})
    assert len(list(folder.iterdir())) > 20
    ours = {"PYTHONPATH": f"{SOURCE}:{PACKAGES}"}
    built = run(TOOLCHAIN / "bin/python", "-sBc", TREES, folder, *grammars, env=ours)
    assert built == run(sys.executable, "-c", TREES, folder, *grammars)
