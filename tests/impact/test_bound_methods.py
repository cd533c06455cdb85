def test_a_renamed_method_breaks_the_line_that_binds_it(repo):
    source = (
        "class Page {\n  constructor() {\n    this.onKey = this.onKey.bind(this);\n  }\n"
        "  onKey(event) { return event.key; }\n}\n"
    )
    repo.commit({"page.js": source}).edit("page.js", "onKey(event)", "onPress(event)")
    with repo.asking() as ask:
        assert [site["line"] for site in ask.data("detect_changes")["broken"]] == [3]
