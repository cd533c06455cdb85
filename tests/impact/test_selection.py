"""A change selects the tests that can notice it, and no more."""

import pytest

GREETING = {
    "go.mod": "module shop\n",
    "a/a.go": 'package a\n\nimport (\n\t"fmt"\n\t"log/slog"\n)\n\n'
    'func Greet() string {\n\tslog.Info("x")\n\treturn fmt.Sprint("hi")\n}\n',
    "a/a_test.go": "package a\nfunc TestGreet(t *testing.T) { Greet() }\n"
    "func TestOther(t *testing.T) {}\n",
}


@pytest.mark.parametrize("imports", ['import (\n\t"fmt"\n)', 'import "fmt"'])
def test_an_import_that_goes_with_its_use_selects_only_that_users_tests(repo, imports):
    repo.commit(GREETING).edit("a/a.go", '\tslog.Info("x")\n', "")
    repo.edit("a/a.go", 'import (\n\t"fmt"\n\t"log/slog"\n)', imports)
    assert repo.tests() == ["TestGreet"]


def test_an_import_that_nothing_names_may_matter_to_any_test(repo):
    repo.commit(GREETING).edit("a/a.go", '\t"fmt"\n', '\t"fmt"\n\t_ "image/png"\n')
    assert set(repo.tests()) == {"TestGreet", "TestOther"}


POST = """\
class Post < ApplicationRecord
  before_save :tidy

  def shout() = 11
  def tidy() = 12
  def to_param() = 13
  def teaser() = 14
  def whisper() = 15
  def small_url() = 16
  def url(size) = send("#{size}_url")
end
"""
RAILS = {
    "app/models/application_record.rb": "class ApplicationRecord < ActiveRecord::Base\nend\n",
    "app/models/post.rb": POST,
    "app/views/posts/show.haml": "%p= @post.teaser\n",
    "README.md": "A post can shout.\n",
    "spec/post_spec.rb": "describe 'posts' do\n  it 'whispers' do\n    latest.whisper\n  end\n"
    "  it 'builds' do\n    Post.new\n  end\nend\n",
}


@pytest.mark.parametrize(
    ("body", "tests"),
    [("11", []), *((n, ["builds"]) for n in ("12", "13", "14", "16")), ("15", ["whispers"])],
    ids=["unused", "callback", "hook", "template", "computed", "called"],
)
def test_a_records_method_runs_implicitly_only_if_it_is_a_hook_or_is_named(repo, body, tests):
    repo.commit(RAILS).edit("app/models/post.rb", body, "0")
    assert [name.rpartition(".")[2] for name in repo.tests()] == tests


@pytest.mark.parametrize(("base", "tests"), [("models.Model", []), ("html.Parser", ["test_new"])])
def test_a_base_of_which_nothing_is_known_may_call_any_method(repo, base, tests):
    code = f"from lib import html, models\nclass Post({base}):\n    def shout(self): return 1\n"
    repo.commit({"m.py": code, "test_m.py": "import m\ndef test_new(): m.Post()\n"})
    assert repo.edit("m.py", "1", "2").tests() == tests


CART = {
    "Cart.java": """\
class Cart {
  int limit = 11;
  int size = measure();
  static final int TAX = 13;
  enum State {
    OPEN(14),
    PAID(15);
    State(int code) {}
  }
  static int measure() { return 12; }
  int room() { return limit; }
  int count() { return size; }
  static int tax() { return TAX; }
  static Object first() { return State.OPEN; }
  static Object last() { return State.PAID; }
}
""",
    "CartTest.java": """\
class CartTest {
  @Test void room() { new Cart().room(); }
  @Test void made() { new Cart(); }
  @Test void tax() { Cart.tax(); }
  @Test void first() { Cart.first(); }
  @Test void last() { Cart.last(); }
}
""",
}


@pytest.mark.parametrize(("value", "tests"), [("11", {"room"}), ("13", {"tax"}), ("14", {"first"})])
def test_a_changed_member_reaches_its_users_tests_alone(repo, value, tests):
    repo.commit(CART).edit("Cart.java", value, "0")
    assert {name.removeprefix("CartTest.") for name in repo.tests()} == tests


def test_what_a_field_is_computed_by_runs_for_whoever_makes_the_object(repo):
    assert "CartTest.made" in repo.commit(CART).edit("Cart.java", "12", "0").tests()


def test_a_shared_groups_users_stand_for_its_tests(repo):
    shared = (
        "shared_examples 'a list' do\n  it 'counts' do\n    size\n  end\nend\n"
        "shared_examples 'a queue' do\n  include_examples 'a list'\nend\n"
    )
    users = "".join(
        f"describe '{name}' do\n  it_behaves_like '{group}'\nend\n"
        for name, group in (("stacks", "a list"), ("lines", "a queue"), ("no", "a list of one"))
    )
    files = {"size.rb": "def size\n  1\nend\n", "spec/shared.rb": shared, "spec/a_spec.rb": users}
    assert set(repo.commit(files).edit("size.rb", "1", "2").tests()) == {"stacks", "lines"}


def test_an_abstract_classs_tests_run_only_in_its_heirs(repo):
    tests = (
        "abstract class Base {\n @Test void runs() { Cart.tax(); }\n}\nclass Heir extends Base {}"
    )
    repo.commit({"Cart.java": CART["Cart.java"], "HeirTest.java": tests})
    assert repo.edit("Cart.java", "13", "0").tests() == ["Heir.runs"]


def test_to_be_listed_as_an_export_is_no_use(repo):
    code = "__all__ = [\n    'one',\n    'two',\n]\ndef one(): 1\ndef two(): ...\n"
    tests = "import m\ndef test_one(): m.one()\ndef test_two(): m.two()\n"
    repo.commit({"m.py": code, "test_m.py": tests}).edit("m.py", "1", "2")
    assert repo.tests() == ["test_one"]


STORES = {
    "lib/store.rb": """class Store
  def [](key) = 11
  alias fetch []
  def put(key) = known_key?(key)
  def known_key?(key) = 12
end
module Lenient
  def known_key?(key) = 13
end
module Checked
  def self.included(base) = base.send(:patch, :put, :put_checked)
  def put_checked(key) = 14
end
""",
    "test/store_test.rb": """class Loose < Store
  include Lenient
end
class Strict
  include Checked
end
class StoreTest < Minitest::Test
  def test_reads = Store.new.fetch(1)
  def test_loose = Loose.new.put(1)
  def test_strict = Strict.new.put(1)
end
""",
}


@pytest.mark.parametrize(("body", "test"), [("13", "test_loose"), ("14", "test_strict")])
def test_a_mixins_method_that_no_call_names_selects_its_hosts_tests(repo, body, test):
    repo.commit(STORES).edit("lib/store.rb", body, "0")
    assert repo.tests() == [f"StoreTest.{test}"]


def test_a_class_that_no_code_makes_is_followed_wherever_it_is_named(repo):
    wrapper = "<?php class Wrapper {\n static function open() {}\n function stream_eof() { 1; }\n}"
    test = "<?php class WrapperTest extends TestCase {\n function testOpens() { Wrapper::open(); }}"
    repo.commit({"Wrapper.php": wrapper, "tests/WrapperTest.php": test})
    assert repo.edit("Wrapper.php", "1;", "2;").tests() == ["WrapperTest.testOpens"]
