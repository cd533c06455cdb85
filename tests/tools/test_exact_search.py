"""search_code reads only the files that the word index leaves, and must lose no match by it."""

import random
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from codekeep.guard import secrets
from codekeep.project import sources, text_scan
from codekeep.text.file_terms import file_terms
from codekeep.text.required_stems import required_stems

BITS = [
    *("parse", "Parsing", "HTTP", "Server", "validator", "the", "Their", "running", "ies", "add"),
    *("notifier", "full", "IDs", "A", "b", "x", "0x", "20", "_", "_", " ", ".", "é", "q" * 23),
    *("Q" * 22, "classes", "FLUX", "normalization"),
]
TEXTS = st.lists(st.sampled_from(BITS), max_size=6).map("".join)


@given(TEXTS, TEXTS, TEXTS, st.integers(0, 8), st.integers(0, 8))
@example("2024_", "create_users", "_table", 0, 0)
@example("0x", "dead_beef", "", 0, 0)
@example("", "get_HTTPS", "erver", 0, 0)
@example("", "is_runn", "ing", 0, 0)
@example("", "in_the", "ir", 0, 0)
def test_a_file_has_the_stems_that_any_of_its_texts_requires(before, middle, after, start, end):
    terms = file_terms("a", f"{before}{middle}{after}".encode(), None).split()
    for starts in required_stems(middle[start : len(middle) - end]):
        assert any(term.startswith(tuple(starts)) for term in terms)


def found_in(ask, pattern, **options):
    hits = ask.data("search_code", pattern=pattern, limit=10_000, **options).get("hits", ())
    return {hit["file_path"] for hit in hits}


def test_any_part_of_a_text_is_found_in_every_file_that_has_it(ask_about):
    chance = random.Random(21)
    texts = {f"{n}.txt": "".join(chance.choices(BITS, k=25)) for n in range(40)}
    texts["catalogue.po"] = "".join(chance.choices(BITS, k=25))
    ask = ask_about(texts)
    for text in [*texts.values()] * 5:
        start = chance.randrange(len(text))
        part = text[start : start + chance.randint(3, 20)]
        expected = {path for path, other in texts.items() if part in other}
        assert found_in(ask, part) == expected, part
        assert found_in(ask, f"{re.escape(part)}|no_such_thing", regex=True) == expected, part


@pytest.mark.parametrize(
    ("pattern", "options", "read"),
    [
        ("lock_irq", {}, {"a.c", "c.po"}),
        ("lock_irq", {"ignore_case": True}, {"a.c", "b.c", "c.po"}),
        (r"lock_irq\w+\(", {"regex": True}, {"a.c", "c.po"}),
        (r"lock_irq|lock", {"regex": True}, {"a.c", "b.c", "c.po"}),
    ],
)
def test_only_files_with_the_stems_are_read(ask_about, monkeypatch, pattern, options, read):
    ask = ask_about({"a.c": "unlock_irqrestore();\n", "b.c": "unlock();\n", "c.po": "msgid\n"})
    swept, sweep = set(), text_scan.sweep

    def noting(root, parts):
        swept.update(path for path, _ in parts)
        sweep(root, parts)

    monkeypatch.setattr(text_scan, "sweep", noting)
    assert "a.c" in found_in(ask, pattern, **options)
    assert swept == read


def test_a_file_is_masked_once_for_each_content(ask_about, monkeypatch):
    masked = []

    def noting(text, path):
        masked.append(path)
        return secrets.mask(text, path)

    monkeypatch.setattr(sources, "mask", noting)
    texts = {"once.ini": "password = Zq8vK2mXp41r\n", "once.txt": b"no password\r\n"}
    ask = ask_about(texts)
    for _ in range(2):
        assert found_in(ask, "password") == texts.keys()
        assert not found_in(ask, "Zq8")
    assert sorted(masked) == sorted(texts)
    assert b"Hw3" not in sources.shown_text("once.txt", b"password = Hw3tB7nLs95d\r\n")
