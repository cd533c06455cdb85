"""An incremental update equals a full rebuild. Set CODEKEEP_TEST_SEEDS to search further."""

import os
import random

import pytest
from indexing.edits import LANGUAGES, Editor
from indexing.graphs import difference, rebuilt, rows

from codekeep.indexing import pipeline
from codekeep.model.vocabulary import EdgeType
from codekeep.project.workspace import Workspace

MIXES = [
    *LANGUAGES,
    "typescript javascript",
    "c cpp",
    "java kotlin",
    "python typescript go c rust",
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("CODEKEEP_TEST_SEEDS", "2"))))
@pytest.mark.parametrize("mix", MIXES)
def test_random_edits_give_the_graph_of_a_rebuild(mix, seed, tmp_path, pool):
    rng = random.Random(f"{mix} {seed}")
    root = tmp_path / "project"
    editor = Editor(root, rng, mix.split())
    with Workspace([root], pool, watch=seed % 2 == 0) as workspace:
        project = workspace.project()
        project.refresh()
        for _ in range(15):
            edits = [editor.edit() for _ in range(rng.choice([1, 1, 2, 4]))]
            project.refresh()
            wrong = difference(rows(project), rebuilt(root, pool))
            assert not wrong, "\n".join([f"In {root}, after", *edits, wrong])
        assert project.status().notes == []


CHAIN = {
    "a.c": '#include "middle.h"\nint main(void) { return pick(); }\n',
    "middle.h": '#include "inner.h"\n#include "late.h"\n',
    "inner.h": "\n",
    "one.h": "static int pick(void) { return 1; }\n",
    "two.h": "static int pick(void) { return 2; }\n",
}
TOUCHED = {"middle.h": CHAIN["middle.h"] + "\n"}
INCLUDES = {
    "include added": {"inner.h": '#include "two.h"\n'},
    "header appears": {"late.h": '#include "two.h"\n'},
}


@pytest.mark.parametrize("meanwhile", ["nothing", "includer saved", "first index stopped"])
@pytest.mark.parametrize("change", INCLUDES)
def test_include_far_down_a_chain_reaches_the_source_file(
    change, meanwhile, write_tree, open_project, pool, monkeypatch
):
    root = write_tree(CHAIN)
    project = open_project(root)
    if meanwhile == "first index stopped":
        monkeypatch.setattr(pipeline, "BATCH_SECONDS", 0)
        monkeypatch.setattr(pipeline, "_REPORT_SECONDS", 0)

        def stop_after_the_source_file(progress):
            if progress.stage == "linking":
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            project.refresh(report=stop_after_the_source_file)
    else:
        project.refresh()
    write_tree(INCLUDES[change] | (TOUCHED if meanwhile == "includer saved" else {}))
    project.refresh()
    expected = rebuilt(root, pool)
    assert any(row[:4] == ("edge", "a.c:main", EdgeType.CALLS, "two.h:pick") for row in expected)
    assert not difference(rows(project), expected)


def test_a_macro_far_down_a_chain_chooses_the_variant(write_tree, open_project, pool):
    variants = (
        "#if WIDE\nint pick(void) { return 1; }\n#else\nint pick(void) { return 2; }\n#endif\n"
    )
    files = {"pick.c": '#include "middle.h"\n' + variants, "middle.h": '#include "inner.h"\n'}
    root = write_tree(files | {"a.c": "int main(void) { return pick(); }\n", "inner.h": "\n"})
    project = open_project(root)
    project.refresh()
    for change, target in [
        ({"inner.h": "#define WIDE 1\n"}, "pick.c:pick"),
        ({"inner.h": "#define WIDE (0)\n"}, "pick.c:pick#2"),
        ({"other.h": "#define WIDE 1\n", "middle.h": '#include "other.h"\n\n'}, "pick.c:pick"),
    ]:
        write_tree(change)
        project.refresh()
        expected = rebuilt(root, pool)
        assert any(row[:4] == ("edge", "a.c:main", EdgeType.CALLS, target) for row in expected)
        assert not difference(rows(project), expected)
