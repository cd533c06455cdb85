"""What the head of a definition says is a fact, however long its signature is."""

import pytest

from codekeep.model.facts import Passed, Runs
from codekeep.model.vocabulary import Trait
from codekeep.store.packed_facts import pack
from codekeep.workers.extractor import extract
from codekeep.workers.validation import decode_facts

SIGNS = {
    Passed.BY_POSITION: "/",
    Passed.EITHER_WAY: "",
    Passed.REST: "*",
    Passed.BY_KEYWORD: ":",
    Passed.KEYWORD_REST: "**",
}


def facts_of(path, source):
    return decode_facts(pack(extract(path, source.encode() + b"\n"))).facts


def symbol(path, source, name="f"):
    return [each for each in facts_of(path, source).symbols if each.name == name][-1]


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.py", "def f(a, /, b: int = 1, *c, d, **e): ...", "/a, b int=, *c, :d, **e"),
        ("a.py", "class A:\n def f(self, a, *, b=1): ...", "a, :b="),
        ("a.js", "function f(a, b = 1, ...c) {}", "/a, /b=, *c"),
        ("a.ts", "const f = (a: A<B, C>, b?: D, {c}: E) => 1", "/a A<B, C>, /b D=, /{c} E"),
        ("a.go", "package p\nfunc (r R) f(a, b int, c ...T) (d D) {}", "/a int, /b int, *c T"),
        ("a.rs", "impl A { fn f(&self, mut a: u8, b: &T) {} }", "/a u8, /b &T"),
        ("A.java", "class A { void f(@N final int a, T... b) {} }", "/a int, *b T"),
        ("a.kt", "fun f(a: Int = 1, vararg b: T) {}", "a Int=, *b T"),
        ("a.cs", "class A { void f(int a = 1, params T[] b) {} }", "a int=, *b T[]"),
        ("a.php", "<?php function f(?int $a = 1, ...$b) {}", "a ?int=, *b"),
        ("a.rb", "def f(a, b = 1, *c, d:, e: 1, **g, &h); end", "/a, /b=, *c, :d, :e=, **g"),
        ("a.c", "int f(int a, const char *b) { return 0; }", "/a int, /b const char *"),
        ("a.c", "#define f(a, ...) g(a)", "/a, *"),
        ("a.cc", "int f(const T &a, int b = 1) { return 0; }", "/a const T &, /b int="),
        ("a.lua", "function f(a, ...) end", "a, *"),
        ("a.swift", "func f(_ a: Map<K, V>, b: Int = 1) {}", "a Map<K, V>, b Int="),
    ],
)
def test_parameters(path, source, expected):
    written = [
        f"{SIGNS[each.passed]}{each.name} {each.type}".strip() + ("=" if each.has_default else "")
        for each in symbol(path, source).formals
    ]
    assert ", ".join(written) == expected


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("a.go", "package p\nfunc f({parameter}) {result} {{ {body} }}"),
        ("a.c", "{result} f({parameter}) {{ {body} }}"),
        ("A.java", "class A {{ {result} f({parameter}) {{ {body} }} }}"),
    ],
)
def test_a_heads_key_follows_its_result_alone(path, template):
    def key(result="A", parameter="", body=""):
        return symbol(path, template.format_map(locals())).head_key

    assert key() == key(parameter="B b") == key(body="g();") != key(result="B")


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.py", "class A(models.Model, Mixin[T], Generic[T], metaclass=M): ...", "Model Mixin"),
        ("a.py", "class A(make_base()): ...", "?"),
        ("a.ts", "class A extends ui.View<P> implements B, C {}", "View B C"),
        ("A.java", "class A<T extends X> extends p.B<T> implements C {}", "B C"),
        ("a.kt", "class A : B(x), C", "B C"),
        ("a.cs", "class A<T> : N.B<T>, IC where T : X {}", "B IC"),
        ("a.php", "<?php class A extends \\N\\B implements C {}", "B C"),
        ("a.rb", "class A < N::B; end", "B"),
        ("a.cc", "class A : public n::B<int>, private C {};", "B C"),
    ],
)
def test_base_names(path, source, expected):
    assert [name or "?" for name in symbol(path, source, "A").base_names] == expected.split()


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.py", 'B: str = "/v1"  # the prefix', "/v1"),
        ("a.py", 'B = (\n    "/v1"\n)', "/v1"),
        ("a.py", 'B = ""', ""),
        ("a.py", 'B = os.environ.get(\n    "B",\n    "/v1",\n)', "/v1"),
        ("a.py", 'B = Router(tag="users")', None),
        ("a.py", 'B = A + "/v1"', None),
        ("a.ts", 'export const A = "/a", B = process.env.B ?? `/v1`;', "/v1"),
        ("a.ts", "const B = `${A}/v1`;", None),
        ("a.go", 'package p\nconst (\n\tB string = "/v1"\n)', "/v1"),
        ("a.rs", 'pub const B: &str = "/v1";', "/v1"),
        ("A.java", 'class A { static final String B = "/v1", C = "/c"; }', "/v1"),
        ("a.kt", 'const val B = "/v1"', "/v1"),
        ("a.cs", 'class A { const string B = "/v1"; }', "/v1"),
        ("a.php", "<?php class A { const B = '/v1'; }", "/v1"),
        ("a.rb", "B = '/v1'", "/v1"),
        ("a.c", 'const char *B = "/v1";', "/v1"),
        ("a.sh", 'B="hunter2"', None),
    ],
)
def test_a_constants_string(path, source, expected):
    assert symbol(path, source, "B").string == expected


def test_a_constant_may_be_another_name():
    assert symbol("A.java", "class A { static final String B = PREFIX; }", "B").alias == "PREFIX"


@pytest.mark.parametrize(
    ("path", "template", "words", "trait"),
    [
        ("A.java", "class A { %s void f() {} }", "private", Trait.PRIVATE),
        ("a.kt", "class A { %s fun f() {} }", "private", Trait.PRIVATE),
        ("a.cs", "class A { %s void f() {} }", "private", Trait.PRIVATE),
        ("a.ts", "class A { %s f() {} }", "private", Trait.PRIVATE),
        ("a.php", "<?php class A { %s function f() {} }", "private", Trait.PRIVATE),
        ("a.rb", "class A\n%s\ndef f; end\nend", "private", Trait.PRIVATE),
        ("a.py", "%sdef f(): ...", "async ", Trait.ASYNC),
        ("a.js", "const f = %s () => 1", "async", Trait.ASYNC),
        ("a.rs", "pub %s fn f() {}", "async", Trait.ASYNC),
        ("a.kt", "%s fun f() {}", "suspend", Trait.ASYNC),
        ("a.py", "f: T %s", "= T()", Trait.ASSIGNED),
    ],
)
def test_a_word_gives_a_trait(path, template, words, trait):
    assert symbol(path, template % words).flags & trait
    assert not symbol(path, template % "").flags & trait


def test_a_fixture_waits_to_be_asked_for_unless_it_is_automatic():
    template = "@pytest.fixture(%s)\ndef f(): ..."
    assert symbol("conftest.py", template % "").flags & Trait.ON_REQUEST
    assert not symbol("conftest.py", template % "autouse=True").flags & Trait.ON_REQUEST


@pytest.mark.parametrize(
    ("path", "expected"),
    [(path, Trait.HEADER) for path in ("a.h", "a.hpp", "a.inl", "a.tcc", "a.cuh")]
    + [(path, 0) for path in ("a.c", "a.cc", "A.CPP", "a.ino")],
)
def test_a_header_and_all_in_it_say_so(path, expected):
    traits = {each.flags & Trait.HEADER for each in facts_of(path, "#define A 1\nint f();").symbols}
    assert traits == {expected}


@pytest.mark.parametrize(
    ("path", "source", "runs", "lines"),
    [
        ("a.py", "f()\nif __name__ == '__main__':\n f()\nelse:\n g()", Runs.AS_PROGRAM, {2, 3}),
        ("a.py", "f()\nif ready and __name__ == '__main__': f()", Runs.AS_PROGRAM, {2}),
        ("a.js", "f()\nif (require.main === module) {\n f()\n}", Runs.AS_PROGRAM, {2, 3, 4}),
        ("a.rb", "f\nf if __FILE__ == $0", Runs.AS_PROGRAM, {2}),
        ("a.sh", 'f\nif [[ "$BASH_SOURCE" == "$0" ]]; then f; fi', Runs.AS_PROGRAM, {2}),
        ("a.py", "if t.TYPE_CHECKING: import b\nimport a\ndef f(): import c", Runs.LATER, {1, 3}),
        ("a.ts", "import a from 'a'\nimport type B from 'b'\nimport('c')", Runs.LATER, {2, 3}),
    ],
)
def test_what_does_not_run_when_a_file_is_loaded(path, source, runs, lines):
    regions = facts_of(path, source).regions
    assert {each.runs for each in regions} == {runs}
    assert {n for each in regions for n in range(each.first_line, each.last_line + 1)} == lines
