def test_a_renamed_method_breaks_the_line_that_binds_it(repo):
    source = (
        "class Page {\n  constructor() {\n    this.onKey = this.onKey.bind(this);\n  }\n"
        "  onKey(event) { return event.key; }\n}\n"
    )
    repo.commit({"page.js": source}).edit("page.js", "onKey(event)", "onPress(event)")
    with repo.asking() as ask:
        assert [site["line"] for site in ask.data("detect_changes")["broken"]] == [3]


def test_a_test_that_is_titled_with_a_renamed_name_is_a_mention(repo):
    files = {
        "route.ts": "export function compileRoute(path) { return path; }\n",
        "route.spec.ts": "describe('compileRoute', () => {});\n",
    }
    repo.commit(files).edit("route.ts", "compileRoute", "buildRoute")
    with repo.asking() as ask:
        assert [each["file_path"] for each in ask.data("detect_changes")["mentions"]] == [
            "route.spec.ts"
        ]
