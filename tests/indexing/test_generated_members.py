"""What no line declares, or only a name leads to, still follows every edit."""

import pytest
from indexing.graphs import difference, rebuilt, rows

BOOK = "{} class Book {{ {} }} class Shelf {{ void dust() {{}} }}"
DATA = "data class Book({})\nclass Shelf {{\n  fun dust() {{}}\n}}\n"
BEHIND = "namespace Acme; partial class Cart {{ void {}() {{}} }}"
EDITS = {
    "lombok": [
        {"Use.java": "class Use { void go(Book b) { b.getShelf().dust(); } }"},
        {"Book.java": BOOK.format("", "Shelf shelf;")},
        {"Book.java": BOOK.format("@lombok.Getter", "Shelf shelf;")},
        {"Book.java": BOOK.format("@lombok.Getter", "int pages; Book shelf;")},
        {"Book.java": BOOK.format("@lombok.Getter", "int pages;")},
    ],
    "extension": [
        {"Use.kt": "package a\nimport b.scrollDown\nfun go() { Rule.device.scrollDown() }\n"},
        {"More.kt": "package b\nfun Device.scrollDown() {}\n"},
        {"More.kt": "package c\nfun Device.scrollDown() {}\n"},
        {"More.kt": "package b\nfun Device.scrollDown() {}\n"},
        {"Own.kt": "package d\nclass Own {\n  fun scrollDown() {}\n}\n"},
    ],
    "accessor": [
        {"Use.java": "class Use { void go(Book b) { b.getShelf().dust(); } }"},
        {"Take.kt": "fun go(b: Book) {\n  val (first) = b\n  first.dust()\n}\n"},
        {"Book.kt": DATA.format("val shelf: Shelf, val pages: Int")},
        {"Book.kt": DATA.format("val pages: Int, val shelf: Shelf")},
        {"Book.kt": DATA.format("val place: Shelf")},
    ],
    "page": [
        {"Pages/Cart.razor": "<p>@Clear()</p>"},
        {"Pages/Cart.razor.cs": BEHIND.format("Clear")},
        {"Pages/Cart.razor.cs": BEHIND.format("Reset")},
    ],
}


@pytest.mark.parametrize("edits", EDITS.values(), ids=EDITS)
def test_an_update_equals_a_rebuild(edits, write_tree, open_project, pool):
    root = write_tree(edits[0])
    project = open_project(root)
    for files in edits:
        write_tree(files)
        project.refresh()
        assert not difference(rows(project), rebuilt(root, pool))
