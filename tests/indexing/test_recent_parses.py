"""A diff parses no bytes that the graph, or the last question, has had parsed."""

import pytest
from repositories import pool, repo  # noqa: F401

# ruff: noqa: F811

LIB = 'def total(a):\n    """Adds up."""\n    return a\n'
SHOP = {"lib.py": LIB, "use.py": "import lib\nlib.total(1)\n"}


@pytest.fixture
def sent(pool, monkeypatch):
    """What goes to a parser, and whether for its demands."""
    parse, files = pool.parse, []

    def recording(given, with_demands=False, **options):
        noted = (
            files.append((text.decode(), with_demands)) or (path, text) for path, text in given
        )
        return parse(noted, with_demands=with_demands, **options)

    monkeypatch.setattr(pool, "parse", recording)
    return files


def test_the_old_side_is_what_the_update_replaced(repo, sent):
    repo.commit(SHOP).data()
    repo.edit("lib.py", "total(a)", "total(a, b)")
    sent.clear()
    from_the_graph = repo.data()
    assert (LIB, False) not in sent
    assert repo.data() == from_the_graph and from_the_graph["broken"]
    assert (LIB, False) in sent


def test_a_second_question_parses_nothing_and_sees_the_next_edit(repo, sent):
    with repo.commit(SHOP).edit("lib.py", "total(a)", "total(a, b)").asking() as ask:
        first = ask.data("detect_changes")
        sent.clear()
        assert ask.data("detect_changes") == first and not sent
        repo.edit("use.py", "(1)", "(1, 2)")
        assert first["broken"] and not ask.data("detect_changes")["broken"]
