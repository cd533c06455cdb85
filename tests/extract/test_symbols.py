import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codekeep.languages.c.preprocessor import LISTING
from codekeep.model.vocabulary import Label, Trait
from codekeep.store.packed_facts import pack
from codekeep.workers.extractor import extract
from codekeep.workers.validation import decode_facts

DISTINCT = {
    "receivers.go": (
        "package p\nfunc (a *A) Close() {}\nfunc (b B[T]) Close() {}\nfunc Close() {}\n",
        ["A.Close", "B.Close", "Close"],
    ),
    "Overloads.java": (
        "class A { A() {} int add(int a) {} int add(final java.util.List<X> b, long... c) {} }",
        ["A", "A.A", "A.add(int)", "A.add(java.util.List<X>,long...)"],
    ),
    "accessors.ts": (
        "class A { get size() {} set size(v) {} tap = () => {} }\nconst run = async () => {};\n"
        "const api = { get: () => {} };\nfunction f(a: A): A;\nfunction f(a) {}\n",
        ["A", "A.size", "A.size#2", "A.tap", "run", "api", "api.get", "f#decl", "f"],
    ),
    "accessors.py": (
        "class A:\n @property\n def x(s): ...\n @x.setter\n def x(s, v): ...\nB = C = 1\nB = 2\n",
        ["A", "A.x", "A.x#2", "B", "C"],
    ),
    "branches.c": (
        "int f(void);\n#ifdef A\nint f(void) { return 1; }\n#else\nint f(void) { return 2; }\n"
        "#endif\n#define MAX(a, b) a\n#define LIMIT 3\ntypedef struct { int a; } pair;\n",
        ["f#decl", "f", "f#2", "pair", "pair.a", "MAX", "LIMIT"],
    ),
    "branches.rs": (
        "#[cfg(unix)]\nfn f() {}\n#[cfg(windows)]\nfn f() {}\nmacro_rules! f { () => {} }\n"
        "impl Show for A { fn fmt(&self) {} }\nimpl Debug for A { fn fmt(&self) {} }\n",
        ["f", "f#2", "f!", "A.impl(Show)", "A.fmt", "A.impl(Debug)", "A.fmt#2"],
    ),
    "cases_test.cc": (
        "TEST(Math, Adds) {}\nTEST(Math, Divides) {}\nTEST_F(Disk, Adds) {}\n"
        "namespace a::b { int C::f(int x) const {} int C::f(int x) {} }\n",
        ["Math.Adds", "Math.Divides", "Disk.Adds", "a.b", "a.b.C.f(int)const", "a.b.C.f(int)"],
    ),
    "suite.test.js": (
        'describe("cart", () => { it("adds up", () => {}); it.only("adds up", () => {}); });',
        ["cart", "cart.adds_up", "cart.adds_up#2"],
    ),
}


def symbols(path, source):
    facts = extract(path, source.encode())
    return {s.prefix + s.name + s.suffix: s for s in facts.symbols[1:]}


@pytest.mark.parametrize("path", DISTINCT)
def test_namesakes_stay_distinct(path):
    source, expected = DISTINCT[path]
    assert list(symbols(path, source)) == expected


def test_annotations_are_no_part_of_an_overloads_id():
    plain = "class A { void f(int a) {} void f(long a) {} }"
    annotated = plain.replace("int a", '@Path(name = "a") @Min(1) int a')
    assert list(symbols("A.java", annotated)) == list(symbols("A.java", plain))


def test_an_overload_keeps_its_id_when_another_is_added_above():
    before = symbols("A.java", "class A { void f(int a) {} void f(long a) {} }")
    after = symbols("A.java", "class A { void f(B b) {} void f(int a) {} void f(long a) {} }")
    assert before.keys() < after.keys()


@pytest.mark.parametrize(
    ("path", "source", "lines", "signature"),
    [
        (
            "a.py",
            '@cached\ndef f(\n    a,  # one\n    b,\n):  # why\n    """Adds up.\n\n    More."""\n',
            (1, 8),
            "def f(a, b)",
        ),
        ("a.py", 'def f():  #why\n    #\n    # "a"\n    """Adds up."""\n', (1, 4), "def f()"),
        ("a.rs", "/// Adds up.\n#[inline]\npub fn f(a: u8) {\n}\n", (2, 4), "pub fn f(a: u8)"),
        ("a.go", "package p\n\n// Adds up.\nfunc f(a int) {\n}\n", (4, 5), "func f(a int)"),
        ("a.ts", "/**\n * Adds up.\n */\nexport function f(a) {\n}\n", (4, 5), "function f(a)"),
        ("a.c", "/* Adds up. */\nstatic int\nf(int a)\n{\n}\n", (2, 5), "static int f(int a)"),
    ],
)
def test_a_symbol_has_its_lines_signature_and_doc(path, source, lines, signature):
    symbol = symbols(path, source)["f"]
    assert (symbol.start_line, symbol.end_line) == lines
    assert (symbol.signature, symbol.doc) == (signature, "Adds up.")


@pytest.mark.parametrize(
    ("path", "source", "name"),
    [
        ("test_a.py", "def test_x(): ...\n", "test_x"),
        ("a_test.go", "package p\nfunc TestX(t *testing.T) {}\n", "TestX"),
        ("A.java", "class A { @Test void x() {} }", "A.x"),
        ("a.rs", "#[tokio::test]\nasync fn x() {}\n", "x"),
        ("a.cc", "TEST(A, x) {}\n", "A.x"),
    ],
)
def test_tests_are_marked(path, source, name):
    assert symbols(path, source)[name].flags & Trait.TEST


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "def before(): ...\n\ndef broken():\n    x = = 1\n\ndef after(): ...\n"),
        ("b.py", "def before(): ...\n\ndef broken(:\n    x = f(1, [\n\ndef after(): ...\n"),
        ("b.go", "package p\nfunc before() {}\nfunc broken() { if f( {\n}\nfunc after() {}\n"),
        ("b.rs", "fn before() {}\n\nfn broken<'a>(a: &'a A) { if x {\n}\nfn after() {}\n"),
        ("b.ts", "function before() {}\n\nfunction broken() { f(() => {\n}\nfunction after() {}\n"),
        ("b.c", "int before(void) {}\n\nint broken(void) { if (x) {\n}\nint after(void) {}\n"),
        ("a.go", "package p\nfunc before() {}\nfunc broken() { x := }\nfunc after() {}\n"),
        ("a.c", "int before(void) {}\n\nint broken(void) { int = ; }\nint after(void) {}\n"),
        ("a.ts", "function before() {}\n\nfunction broken() { let = ; + }\nfunction after() {}\n"),
    ],
)
def test_a_syntax_error_costs_only_the_broken_part(path, source):
    assert {"before", "after"} <= symbols(path, source).keys()
    assert extract(path, source.encode()).broken_line


def test_a_register_map_says_that_its_numbers_are_left_out():
    numbers = "".join(f"#define REGISTER_{n} 0x{n:x}L\n" for n in range(LISTING + 1))
    facts = extract("map.h", (numbers + "#define READ(r) peek(r)\n").encode())
    assert [(s.name, s.start_line) for s in facts.symbols[1:]] == [("READ", LISTING + 2)]
    assert facts.symbols[0].flags & Trait.NUMBER_MACROS_CUT


def test_a_long_chain_keeps_every_call():
    facts = extract("a.py", b"(x\n" + b".step()\n" * 1500 + b")\n")
    assert len({line for _, _, _, line in facts.sites}) >= 1500


@settings(max_examples=150)
@given(st.sampled_from(sorted(DISTINCT)), st.data())
def test_any_half_typed_file_gives_valid_facts_with_unique_ids(path, data):
    source = DISTINCT[path][0]
    start = data.draw(st.integers(0, len(source)))
    end = data.draw(st.integers(start, min(start + 12, len(source))))
    typed = data.draw(st.text("(){}<>[]#.,;:*&\"'\n é", max_size=3))
    facts = decode_facts(
        pack(extract(path, (source[:start] + typed + source[end:]).encode()))
    ).facts
    ids = [s.prefix + s.name + s.suffix for s in facts.symbols[1:]]
    assert len(ids) == len(set(ids))
    assert not any(" " in id or "\n" in id for id in ids)
    assert facts.symbols[0].label == Label.File


@pytest.mark.parametrize(
    ("path", "deep", "after"),
    [
        ("union.ts", "type Mime =" + "\n| 'a'" * 2000 + ";", "function after() {}"),
        ("export.js", "module.exports = a" + "\n|| b" * 2000 + ";", "function after() {}"),
        ("pattern.js", "const " + "[\n" * 600 + "a" + "]" * 600 + " = b;", "function after() {}"),
        ("use.rs", "use " + "a::{\n" * 600 + "b" + "}" * 600 + ";", "fn after() {}"),
    ],
    ids=["union", "export", "pattern", "import"],
)
def test_very_deep_syntax_costs_only_itself(path, deep, after):
    assert extract(path, f"{deep}\n{after}\n".encode()).symbols[-1].name == "after"


@pytest.mark.parametrize(
    ("path", "source"), [("package.json", '{\n"name" "a"}'), ("Cargo.toml", "[package]\nname a")]
)
def test_a_manifest_that_cannot_be_read_says_where(path, source):
    assert extract(path, source.encode()).broken_line == 2
