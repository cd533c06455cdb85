import pytest

KOTLIN = """class Screen : Activity() {
  fun show(rows: List<Int>) = rows.map { rowCount ->
    println(rowCount)
  }
}
"""
GO = "package a\nfunc F() int {\n\trowCount := 1\n\treturn rowCount\n}\n"
JAVA = "class A {{\n  {}\n  int f() {{\n    int rowCount = 1;\n    return rowCount;\n  }}\n}}\n"
PYTHON = "def f(rows):\n    for rowCount in rows:\n        print(rowCount)\n"


@pytest.mark.parametrize(
    ("path", "source", "broken"),
    [
        ("a.kt", KOTLIN, ["a.kt:3"]),
        ("a.go", GO, ["a.go:4"]),
        ("a.py", PYTHON, ["a.py:3"]),
        ("A.java", JAVA.format(""), ["A.java:5"]),
        ("A.java", JAVA.format("int rowCount;"), []),
    ],
    ids=["kotlin", "go", "python", "java", "a field takes over"],
)
def test_a_local_that_is_renamed_only_where_it_is_declared(repo, path, source, broken):
    repo.commit({path: source})
    head, _, tail = source.rpartition("rowCount")
    declared = head.rpartition("rowCount")
    assert repo.write({path: f"{declared[0]}size{declared[2]}rowCount{tail}"}).broken() == broken
    assert repo.write({path: f"{declared[0]}size{declared[2]}size{tail}"}).broken() == []


def test_the_other_overloads_of_a_renamed_function_are_mentioned(repo):
    both = "fun show(size: Int) = 1\nfun show(text: String, bold: Boolean) = 2\n"
    repo.commit({"a.kt": both, "b.kt": 'val shown = show("a", true)\n'})
    answer = repo.edit("a.kt", "show(size", "showSize(size").data()
    assert answer["broken"] == []
    assert {each["file_path"] for each in answer["mentions"]} == {"a.kt", "b.kt"}


def test_the_overrides_of_a_renamed_method_are_mentioned_with_their_calls(repo):
    heir = "import { Pager } from './a'\nclass Book implements Pager {\n  pageCount() {}\n}\n"
    other = "class Other {\n  pageCount() {}\n}\n"
    base = "export interface Pager {\n  pageCount(): void\n}\n"
    repo.commit({"a.ts": base, "b.ts": heir + "new Book().pageCount()\n", "c.ts": other})
    answer = repo.edit("a.ts", "pageCount", "pages").data()
    listed = {(each["file_path"], each["line"]) for each in answer["mentions"]}
    assert listed == {("b.ts", 3), ("b.ts", 5)}
