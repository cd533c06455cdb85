"""What `impact --tests` prints is given to each real runner, which has no network.

In each project a change makes some tests fail. The runner must run those, and not `unaffected`.
"""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from asking import command
from conftest import missing

pytestmark = [pytest.mark.runners, pytest.mark.linux]

JEST = Path(__file__).parents[2] / "build/jest/node_modules/.bin/jest"
JARS = Path("/usr/share/java")


@pytest.fixture
def piped(repo, program):
    """Turn 41 into 42, and give what a shell command prints when the selection is its input."""
    program("unshare")

    def run(files, style, script):
        repo.commit(files).write({name: text.replace("41;", "42;") for name, text in files.items()})
        selection = command(repo.path, "impact", "--style", style, check=True).stdout
        done = subprocess.run(
            ["unshare", "--map-root-user", "--net", "sh", "-c", script],
            cwd=repo.path,
            input=selection,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"NO_COLOR": "1"},
        )
        assert done.returncode and "unaffected" not in done.stdout, selection + done.stdout
        return done.stdout

    return run


def test_jest_takes_paths_that_are_no_patterns(piped, program):
    program("node")
    if not JEST.exists():
        missing("Jest, which make test-runners installs,")
    test = "const {{ price }} = require('{}price')\ntest('costs', () => expect(price()).toBe(41))\n"
    files = {
        "package.json": "{}",
        "price.js": "exports.price = function price() { return 41; }\n",
        "price.test.js": test.format("./"),
        "app/(shop)/[id]/my page.test.js": test.format("../../../"),
        "other/price.test.js": "test('unaffected', () => {})\n",
    }
    output = piped(files, "jest", f"xargs -r {shlex.quote(str(JEST))} --runInBand --verbose")
    assert re.search(r"Tests: +2 failed, 2 total", output), output


JUNIT = {
    "src/main/java/shop/Price.java": "package shop;\nclass Price {\n"
    "  static int of() { return 41; }\n}\n",
    "src/test/java/shop/PriceTest.java": """\
package shop;
import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
class PriceTest {
  @Test void plain() { assertEquals(41, Price.of()); }
  @ParameterizedTest @ValueSource(ints = {41}) void each(int n) { assertEquals(n, Price.of()); }
  @Nested class Inside {
    @Test void nested() { assertEquals(41, Price.of()); }
  }
}
""",
    "src/test/java/shop/Contract.java": "package shop;\nabstract class Contract {\n"
    "  @org.junit.jupiter.api.Test void inherited() { assert Price.of() == 41 : 0; }\n}\n",
    "src/test/java/shop/HeirCase.java": "package shop;\nclass HeirCase extends Contract {}\n",
    "src/test/java/shop/OldPriceTest.java": "package shop;\nclass OldPriceTest {\n"
    "  @org.junit.jupiter.api.Test void unaffected() {}\n}\n",
}


def test_junit_runs_nested_inherited_and_parameterized_tests(piped, program):
    program("javac")
    if not (JARS / "junit-platform-console.jar").exists():
        missing("Debian's junit5")
    names = ("junit-jupiter*", "junit-platform*", "opentest4j*", "picocli", "univocity-parsers")
    jars = ":".join(str(jar) for name in names for jar in JARS.glob(f"{name}.jar"))
    script = (
        f"javac -nowarn -cp {jars} -d out src/*/java/shop/*.java && "
        f"xargs -r java -ea -cp out:{jars} org.junit.platform.console.ConsoleLauncher"
        " --scan-classpath=out"
    )
    output = piped(JUNIT, "junit", script)
    assert re.search(r"\b4 tests found(?s:.*)\b4 tests failed", output), output


def test_cargo_runs_unit_and_integration_tests(piped, program):
    program("cargo")
    files = {
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "pub mod price;\npub mod tax;\n",
        "src/price.rs": "pub fn of() -> u8 { return 41; }\n#[cfg(test)]\nmod tests {\n"
        "  use super::*;\n  #[test]\n  fn inside() { assert_eq!(of(), 41) }\n"
        "  #[test]\n  fn unaffected() {}\n}\n",
        "src/tax.rs": "#[cfg(test)]\nmod tests {\n  macro_rules! check {\n"
        "    ($name:ident) => { #[test] fn $name() { assert_eq!(crate::price::of(), 41) } };\n"
        "  }\n  check!(made);\n}\n",
        "tests/api.rs": "#[test]\nfn outside() { assert_eq!(shop::price::of(), 41) }\n",
    }
    output = piped(files, "cargo", "xargs -r cargo test --offline --tests --no-fail-fast --")
    assert set(re.findall(r"test (\S+) \.\.\. FAILED", output)) == {
        "price::tests::inside",
        "tax::tests::made",
        "outside",
    }


PHPUNIT = {
    "src/price.php": "<?php\nfunction price() { return 41; }\n",
    "tests/PriceTest.php": """\
<?php
require_once __DIR__ . '/../src/price.php';
class PriceTest extends PHPUnit\\Framework\\TestCase {
    function testPlain() { $this->assertSame(41, price()); }
    function testPlain_unaffected() { $this->fail(); }
    /** @dataProvider prices */
    function testEach($n) { $this->assertSame($n, price()); }
    static function prices() { return ['usual' => [41]]; }
}
""",
    "tests/Contract.php": """\
<?php
require_once __DIR__ . '/../src/price.php';
abstract class Contract extends PHPUnit\\Framework\\TestCase {
    function testInherited() { $this->assertSame(41, price()); }
}
""",
    "tests/HeirTest.php": "<?php\nrequire_once __DIR__ . '/Contract.php';\n"
    "class HeirTest extends Contract {}\n",
}


def test_phpunit_runs_data_sets_and_no_abstract_class(piped, program):
    program("phpunit")
    output = piped(PHPUNIT, "phpunit", "xargs -r -L1 phpunit --do-not-cache-result")
    failed = {"PriceTest::testPlain", "PriceTest::testEach", "HeirTest::testInherited"}
    assert set(re.findall(r"(?m)^\d+\) ([\w:]+)", output)) == failed
    assert "abstract" not in output


RSPEC = {
    "lib/price.rb": "class Price\n  def self.of\n    41;\n  end\nend\n",
    "spec/support/priced.rb": "RSpec.shared_examples 'a priced thing' do\n"
    "  it 'is shared' do\n    expect(Price.of).to eq(41)\n  end\nend\n",
    "spec/price_spec.rb": """\
require 'price'
RSpec.describe 'prices' do
  it 'is plain' do
    expect(Price.of).to eq(41)
  end
  it 'is unaffected' do
  end
  context 'when lazy' do
    let(:price) { Price.of }
    it 'is let' do
      expect(price).to eq(41)
    end
  end
  context 'with no title' do
    it { expect(Price.of).to eq(41) }
  end
end
""",
    "spec/thing_spec.rb": "require 'price'\nrequire 'support/priced'\n"
    "RSpec.describe 'things' do\n  it 'is unaffected' do\n  end\n"
    "  context 'like others' do\n    it_behaves_like 'a priced thing'\n  end\nend\n",
}


def test_rspec_runs_shared_and_untitled_examples(piped, program):
    program("rspec")
    output = piped(RSPEC, "rspec", "xargs -r rspec --format documentation")
    assert "4 examples, 4 failures" in output, output
