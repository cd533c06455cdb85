"""Which sites an edit breaks, in each language.

A project's lines are labelled `@@name`. An edit is `old => new` in every file, or in the one that
it names, and its outcome lists the labels of the broken lines, with `?` after a possible one.
"""

import re

import pytest
from repositories import Checkout

GO = {
    "go.mod": "module shop\ngo 1.22\n",
    "a.go": """package shop
type Order struct {
	Total int
	Note string
}
type Store interface {
	Save(id int) error
}
type Disk struct{} @@disk
func (d *Disk) Save(key int) error { return nil }
func Exists(id int) bool {
	return id > 0 @@body
}
func Label(name string) string { return "" }
func Keep(s Store) {}
""",
    "b.go": """package shop
import "os"
func Check(id int, o Order) bool {
	ok := Exists(id) @@exists
	Keep(&Disk{}) @@keep
	Label(os.Getenv("A")) @@label
	_ = Order{1, "a"} @@ordered
	_ = Order{Total: 1} @@keyed
	return ok && o.Total > 1 @@read
}
""",
}
TYPESCRIPT = {
    "send.ts": """export type Opts = {
  id: number;
};
export const send = ({ id }: Opts) => id;
export function patch(opts: Partial<Opts>) {}
export function size(of: string): number { return 1 }
export interface Store {
  save(key: string): void;
}
export class Box {
  depth: number = 0;
  grow() { this.depth = 2 } @@grow
}
export enum Size { Small, Large }
""",
    "plain.js": "import { Box } from './send'\nnew Box().depth @@plain\n",
    "Tag.tsx": "export function Tag({ label }: { label: string }) { return <b>{label}</b> }\n",
    "use.tsx": """import { send, patch, size, Store, Box, Size } from './send'; @@import
import { Tag } from './Tag';
export const go = () => send({ id: 1 }); @@send
export const mend = () => patch({ id: 1 });
export const loose = (given: any) => send(given ? given : { id: 1 });
export const count = size('a'); @@size
export class Disk implements Store { @@disk
  save(key: string) {} @@save
}
export const page = () => <Tag label="a" />; @@tag
export const spread = (props) => <Tag {...props} />;
export const deep = (box: Box) => box.depth; @@depth
export const large = Size.Large; @@large
""",
}
JAVA = {
    "Store.java": "public interface Store {\n  String find(String id);\n}\n",
    "DiskStore.java": """public class DiskStore implements Store { @@disk
  @Override
  public String find(String key) { return key; } @@find
}
abstract class Half implements Store {}
""",
    "Pager.java": """public class Pager {
  private CharSequence unused;
  private Integer cursor;
  public Pager(Integer cursor) {
    setCursor(cursor); @@set
  }
  private void setCursor(Integer to) { this.cursor = to; } @@assign
}
""",
    "Base.java": "class Base {\n  Base() {}\n  int size;\n  int size() { return 1; }\n}\n",
    "Heir.java": """class Heir extends Base { @@heir
  int both(Base base) {
    return base.size @@field
      + base.size(); @@method
  }
}
""",
    "Book.java": """public class Book {
  private String isbn;
  public String getIsbn() { return isbn; } @@getter
}
""",
    "Shop.java": "class Shop {\n  String of(Book book) { return book.getIsbn(); } @@isbn\n}\n",
    "Coin.java": "class Coin {\n  Coin(int value) {}\n  static Coin ONE = new Coin(1); @@coin\n}\n",
    "Point.java": "record Point(int x) {\n  static Point ONE = new Point(1); @@point\n}\n",
}
CSHARP = {
    "IRepo.cs": "public interface IRepo {\n  string Find(string id);\n}\n",
    "Repo.cs": """public class Repo : IRepo { @@repo
  public string Find(string key) { return key; } @@find
}
""",
    "Shelf.cs": "public class Shelf {\n  public bool Watched { get; set; }\n}\n",
    "Dto.cs": "public class ShelfDto { public bool Watched { get; set; } }\n",
    "Ext.cs": """public static class PrincipalExt {
  public static string Login(this ClaimsPrincipal user) { return ""; }
  public static string Cut(this string text, int size) { return text; }
}
""",
    "Svc.cs": """public class Svc : ControllerBase {
  public void Update(Shelf shelf, ShelfDto dto) {
    shelf.Watched = dto.Watched; @@write
    var a = dto.Watched;
    var b = a && shelf.Watched; @@read
    var made = new Shelf { }; @@made
    var name = User.Login(); @@login
    "a".Cut(size: 1); @@cut
  }
}
""",
}
LONG = ", ".join(f"option_number_{n}=None" for n in range(70))
PYTHON = {
    "base.py": f"""from abc import ABC, abstractmethod
from dataclasses import dataclass
class Reader(ABC):
    def __init__(self, url):
        self.url = url
    def read(self, size): ...
class HtmlReader(Reader): @@heir
    def read(self, count): ... @@override
class Own(Reader): @@own
    def __init__(self):
        Reader.__init__(self, "a") @@explicit
@dataclass
class Point:
    x: int
def copy(source, target): ...
def pair(): return 1, 2
def long({LONG}, last=1): ...
def loose(a=1, **options): ...
def slug(text): ...
""",
    "use.py": """from base import HtmlReader, Point, copy, long, loose, pair
from base import slug @@import
def fetch(url, items):
    HtmlReader(url) @@made
    Point(x=1) @@point
    copy(url, "b") @@copy
    copy(source=url, target="b") @@named
    copy(*items) @@spread
    a, b = pair() @@pair
    long(last=2) @@long
    loose(a=1) @@loose
    slug(url) @@slug
""",
}
C = {
    "cart.h": "int total(int count); @@prototype\n",
    "cart.c": '#include "cart.h"\nint total(int size) { return 1; }\n',
    "main.c": '#include "cart.h"\nint main(void) { return total(1); } @@call\n',
}
RUST = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": """mod label;
pub enum Size { Small, Large }
pub struct Cart { pub weight: u32 }
pub trait Shape {
    fn area(&self) -> u32;
}
impl Cart {
    pub fn new(grams: u32) -> u32 { 1 }
    pub fn add(&self, more: u32) {}
}
""",
    "src/label.rs": """use crate::{Cart, Shape, Size};
impl Shape for Cart { @@impl
    fn area(&self) -> u32 { 1 }
}
pub fn label(size: Size, cart: Cart) -> u32 {
    let made = Cart { weight: 1 }; @@made
    let rest = Cart { ..made };
    Cart::new(1); @@new
    Cart::add(&cart, 1); @@explicit
    cart.add(1); @@add
    match size {
        Size::Large => cart.weight, @@arm
        _ => 0,
    }
}
""",
}
THROWS = {
    "Disk.java": """class Disk implements Source {
  Disk() {}
  public void load() {} @@override
  void sync() throws java.io.IOException {}
}
interface Source { void load(); }
class Full extends java.io.IOException {}
class Bug extends IllegalStateException {}
@FunctionalInterface
interface Job { void run(); } @@job
class Tag {
  @Override
  public String toString() { return "a"; } @@text
  void clear() { } @@clear
}
""",
    "App.java": """class App {
  void plain(Disk disk) { disk.load(); } @@plain
  void declares(Disk disk) throws IOException {
    disk.load(); @@declares
    disk.sync(); @@sync
  }
  void catches(Disk disk) {
    try {
      disk.load();
    } catch (Bug | Exception e) {
      new Disk(); @@made
    }
    run(() -> disk.load());
  }
}
""",
    "Pen.java": """import lombok.*;
@Getter
@AllArgsConstructor
public class Pen {
  @Setter private String keeper;
}
""",
    "Zoo.java": """class Zoo {
  void open(Pen pen) {
    pen.getKeeper(); @@get
    pen.setKeeper("a"); @@put
    new Pen("a"); @@pen
  }
}
""",
}
NULLS = {
    "Users.kt": "class User(val name: String)\nfun find(id: Int): User = TODO()\n"
    "fun greet(user: User?) {}\n",
    "Page.kt": """fun show() {
  find(1).name @@direct
  find(1)?.name
  find(1).let { }
  val first = find(2)
  first.name @@local
  val tested = find(3)
  if (tested != null) tested.name
  val other = find(4) ?: return
  other.name
  greet(null) @@null
}
""",
    "tsconfig.json": '{ "compilerOptions": { "strict": true } }\n',
    "carts.ts": """export interface Cart { owner: string }
export async function load(): Promise<Cart> { return { owner: '' } }
export function last(): Cart { return { owner: '' } }
export function pay(cart: Cart | null) {}
export class Till { ring(sum: number) {} }
export interface Task { (): void }
export function start(task: Task): void {} @@start
""",
    "page.ts": """import { Cart, Till, last, load, pay, start } from './carts'
export const size = (cart: Cart) => cart.owner.length @@property
export async function show(till: Till) {
  const cart = await load()
  cart.owner @@awaited
  load().then(() => 1)
  last().owner @@last
  last()?.owner
  const sure = last()!
  sure.owner
  const tested = last()
  if (tested) tested.owner
  pay(null) @@pay
  till.ring.bind(till)
  start(idle) @@task
}
function idle() {
}
""",
}
LOANS = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": """mod till;
pub struct Cart {}
impl Cart {
    pub fn count(&self) {}
}
pub fn fill(into: &Cart) {}
""",
    "src/till.rs": """use crate::{Cart, fill};
pub struct Till { cart: Cart }
impl Till {
    fn look(&self) { self.cart.count(); } @@look
    fn ring(&mut self) { self.cart.count(); }
}
fn all(mut own: Cart, lent: &Cart) {
    fill(&own); @@shared
    fill(&mut own); @@mutable
    fill(lent); @@plain
}
""",
}
LENIENT = {
    "book.py": "from pydantic import BaseModel\nclass Book(BaseModel):\n    name: str = ''\n"
    "    tags: list = []\n",
    "use.py": "from book import Book\nbook = Book(tags=[]) @@keyword\nbook.tags @@read\n",
    "make.ts": "import { Rule } from './rule'\nfunction each(make: () => Rule) {}\n"
    "each(() => ({ id: 'a' })) @@spare\nconst one = (): Rule => ({ id: 'a' }) @@declared\n",
    "rule.ts": "export interface Rule {\n  id: string\n  days?: string[]\n}\n",
    "Rule.vue": """<script setup lang="ts">
import { Rule } from './rule'
const rule: Rule = load()
</script>
<template>
  <p v-if="rule.days" /> @@days
  <p v-if="rule.id" /> @@id
</template>
""",
}
OTHERS = {
    "UseCase.kt": "class LoadCart {\n  operator fun invoke(id: Int): Int { return 1 }\n}\n"
    "fun each(times: Int, body: () -> Unit) {}\n",
    "Vm.kt": """class Vm(private val load: LoadCart) {
  fun open() = load(1) @@invoke
  fun all() = each(times = 1) { } @@each
}
""",
    "a.rb": "def pay(sum, tip: 1); end\ndef log(line, options); end\nclass Cart\n"
    "  def total; end\nend\n",
    "b.rb": "require_relative 'a'\npay(1) @@pay\nlog(1, a: 1, b: 2) @@log\n"
    "Cart.new.total @@total\n",
    "a.php": "<?php\nfunction mail_to($to, $cc = 1) {}\n",
    "b.php": "<?php\nmail_to(1, cc: 2); @@mail\n",
    "a.js": "export function draw(shape) {}\n",
    "b.js": "import { draw } from './a.js'\ndraw(1) @@draw\n",
    "a.cc": "void put(int item) {}\nvoid run() { put(1); } @@put\n",
    "a.lua": "function shout(word) end\nshout(1) @@shout\n",
}
ROUTES = {
    "api/paths.py": "ORDERS = '/orders'\n",
    "api/app.py": "from flask import Flask\nfrom paths import ORDERS\napp = Flask('a')\n"
    "@app.get('/users/<id>')\ndef user(id): return 1\n@app.get(ORDERS)\ndef orders(): return 2\n",
    "web/page.py": "import requests\ndef show(): requests.get('http://api/users/7') @@user\n"
    "def both(data):\n    requests.get('http://api/orders', auth=data.get('key')) @@orders\n"
    "    data.get('key')\n"
    "def every(): requests.get('http://api/orders') @@orders\n",
}
TEMPLATES = {
    "go.mod": "module shop\n",
    "item.go": "package shop\ntype Item int\nfunc (i Item) PrettyPrice() string { return `` }\n",
    "item.html": "<b>{{ .PrettyPrice }}</b>\n",
    "cart.component.ts": "@Component({ templateUrl: './cart.component.html' })\n"
    "export class CartComponent {\n  emptyCart() {}\n}\n",
    "cart.component.html": '<button (click)="emptyCart()">Empty</button>\n',
}
PROJECTS = {name: files for name, files in globals().items() if name.isupper() and name != "LONG"}
GETTER = "public String getIsbn() { return isbn; }"
RESULTS = "bool {\n\treturn id > 0 => (bool, error) {\n\treturn id > 0, nil"

EDITS = [
    ("GO", [RESULTS], "exists"),
    ("GO", [RESULTS, "ok := => ok, _ :="], ""),
    ("GO", ["Exists(id int) => Exists(id, shop int)"], "exists"),
    ("GO", ["Exists(id int) => Exists(id, shop int)", "Exists(id) => Exists(id, 1)"], ""),
    ("GO", ["Exists(id int) => Exists(id, a, b int)", "Exists(id) => Exists(id, 1)"], "exists"),
    ("GO", ["Exists(id int) => Exists(id int, more ...int)"], ""),
    ("GO", ["Exists(id int) => Exists(id int64)"], "exists"),
    ("GO", ["Exists(id int) => Exists(id int64)", "Check(id int => Check(id int64"], ""),
    ("GO", ["Exists(id int) => Exists(key int)"], "body"),
    ("GO", ["Label(name string) => Label(name int)"], "label"),
    ("GO", ["Save(id int) error => Save(id int) error\n\tDrop()"], "disk keep"),
    ("GO", ["Save(key int) => Save(key int, force bool)"], "disk keep"),
    ("GO", ["Note string => Note string\n\tPaid bool"], "ordered"),
    ("GO", ["o Order) => o Disk)"], "read"),
    ("GO", ["Total int => Sum int"], "keyed read"),
    ("GO", ["Total int => Total string"], "ordered keyed read"),
    ("TYPESCRIPT", ["id: number; => id: number; note?: string;", "{ id }: => { id, note }:"], ""),
    ("TYPESCRIPT", ["id: number; => id: number;\n  note: string;"], "send"),
    ("TYPESCRIPT", ["id: number; => id: number; note: string;", "id: 1 => id: 2"], "send"),
    ("TYPESCRIPT", ["id: number; => id: number | string;"], ""),
    ("TYPESCRIPT", ["of: string => of: number | Box"], "size"),
    ("TYPESCRIPT", ["of: string => of: 'a' | 'b'"], ""),
    ("TYPESCRIPT", ["of: string => of: number"], "size"),
    ("TYPESCRIPT", ["of: string => of: number | string, exact?: boolean"], ""),
    ("TYPESCRIPT", ["export function size => function size"], "import size"),
    ("TYPESCRIPT", ["string): void; => string): void;\n  drop(): void;"], "disk"),
    ("TYPESCRIPT", ["string): void; => string): void;\n  drop?(): void;"], ""),
    ("TYPESCRIPT", ["key: string): void; => key: string, force: boolean): void;"], ""),
    ("TYPESCRIPT", ["key: string): void; => ): void;"], "save"),
    ("TYPESCRIPT", ["{ label: string } => { label: string; tone: string }"], "tag"),
    ("TYPESCRIPT", ["{ label: string } => { label: string; tone?: string }"], ""),
    ("TYPESCRIPT", ["depth: number => deepness: number"], "grow depth plain"),
    ("TYPESCRIPT", ["Small, Large => Small, Big"], "large"),
    ("JAVA", ["find(String id); => find(String id);\n  void drop();"], "disk"),
    ("JAVA", ["find(String id); => find(String id);\n  default void drop() {}"], ""),
    ("JAVA", ["String id => String shop, String id"], "find"),
    ("JAVA", ["String find(String id); => "], "find"),
    ("JAVA", ["Integer => String"], ""),
    ("JAVA", ["Integer to => String to"], "set assign"),
    ("JAVA", ["Base() {} => Base(int size) {}"], "heir"),
    ("JAVA", ["String id => String... id"], "find"),
    ("JAVA", ["Coin(int value) {} => "], "coin"),
    ("JAVA", ["int size; => int count;"], "field"),
    ("JAVA", ["int size() => int count()"], "method"),
    ("JAVA", [f"{GETTER} => ", "public class Book => @Getter\npublic class Book"], ""),
    ("JAVA", ["(int x) => (int x, int y)"], "point"),
    ("CSHARP", ["string id => string shop, string id"], "find"),
    ("CSHARP", ["string id); => string id);\n  int Count { get; }"], "repo"),
    ("CSHARP", ["Shelf.cs: Watched => Monitored"], "write read"),
    ("CSHARP", ["Shelf.cs: set; } => set; }\n  public required int Id { get; set; }"], "made"),
    ("CSHARP", ["string Login => string LoginName"], "login"),
    ("CSHARP", ["int size => int size, int from = 0"], ""),
    ("CSHARP", ["int size => int length"], "cut"),
    ("PYTHON", ["self, url) => self, url, lang)"], "explicit made"),
    ("PYTHON", ["self, url) => self, url, lang=None)"], ""),
    ("PYTHON", ["self, size) => self, size, wait)"], "override"),
    ("PYTHON", ["size): ... => size): ...\n    @abstractmethod\n    def f(self): ..."], "heir own"),
    ("PYTHON", ["x: int => x: int\n    y: int"], "point"),
    ("PYTHON", ["x: int => x: int\n    y: int = 0"], ""),
    ("PYTHON", ["(source, target) => (target, source)"], "copy"),
    ("PYTHON", ["(source, target) => (source, *, target)"], "copy"),
    ("PYTHON", ["(source, target) => (source, target, /)"], "named"),
    ("PYTHON", ["(source, target) => (source: int, target: str)"], ""),
    ("PYTHON", ["(source, target) => (source, target, mode)"], "copy named spread?"),
    ("PYTHON", ["return 1, 2 => return 1, 2, 3"], "pair"),
    ("PYTHON", [", last=1 => "], "long"),
    ("PYTHON", ["a=1, **options => **options"], "loose?"),
    ("PYTHON", ["def slug => async def slug"], "slug"),
    ("PYTHON", ["def slug(text): ... => "], "import slug"),
    ("PYTHON", ["def slug(text): ... => ", "from base import slug => from slugs import slug"], ""),
    ("PYTHON", ["def slug(text): ... => from slugs import slug"], ""),
    ("C", ["int size => int size, int tax"], "prototype"),
    ("C", ["int size => int size, int tax", "int count => int count, int tax"], "call"),
    ("C", ["total(int size) => sum(int size)"], "prototype call"),
    ("C", ["total(int size) => sum(int size)", "total(1) => sum(1)"], "prototype?"),
    ("C", ["int size => int amount"], ""),
    ("RUST", ["Small, Large => Small, Big"], "arm"),
    ("RUST", ["pub weight => pub grams"], "made arm"),
    ("RUST", ["weight: u32 => weight: u32, pub paid: bool"], "made"),
    ("RUST", ["-> u32; => -> u32;\n    fn sides(&self);"], "impl"),
    ("RUST", ["-> u32; => -> u32;\n    fn sides(&self) {}"], ""),
    ("RUST", ["grams: u32 => grams: u32, paid: bool"], "new"),
    ("RUST", ["more: u32 => more: u32, paid: bool"], "explicit add"),
    ("THROWS", ["void load() {} => void load() throws Full {}"], "override plain"),
    ("THROWS", ["void load() => void load() throws SQLException"], "plain declares"),
    ("THROWS", ["void load() => void load() throws Bug"], ""),
    ("THROWS", ["void load() => void load() throws org.lib.Odd"], "plain? declares?"),
    ("THROWS", ["Disk() {} => Disk() throws Full {}"], "made"),
    ("THROWS", ["disk) throws IOException => disk)"], "sync"),
    ("THROWS", ["void run(); => void run(); void stop();"], "job"),
    ("THROWS", ["void run(); => void run(); default void stop() {}"], ""),
    ("THROWS", ["toString() => toText()"], "text"),
    ("THROWS", ["toString() => toString(int size)"], "text"),
    ("THROWS", ["void clear() => int clear()"], "clear"),
    ("THROWS", ["void clear() { => int clear() { return 1;"], ""),
    ("NULLS", ["Task): void => Task): string"], "start"),
    ("NULLS", ["{ (): void } => { (): void; id: string }"], "task"),
    ("NULLS", ["{ (): void } => { (): void; id?: string; name: string }"], ""),
    ("THROWS", ["@Getter => "], "get"),
    ("THROWS", ["@Setter  => "], "put"),
    ("THROWS", ["@AllArgsConstructor => "], "pen"),
    ("THROWS", ["@Getter => @Data", "@Setter  => "], ""),
    ("THROWS", ["@Getter => ", "keeper; => keeper;\n  String getKeeper() { return keeper; }"], ""),
    ("NULLS", ["): User = => ): User? ="], "direct local"),
    ("NULLS", ["user: User? => user: User"], "null"),
    ("NULLS", ["Promise<Cart> => Promise<Cart | null>"], "awaited"),
    ("NULLS", ["last(): Cart => last(): Cart | undefined"], "last"),
    ("NULLS", ["last(): Cart => last(): Cart | undefined", "true => false"], "last?"),
    ("NULLS", ["owner: string => owner?: string"], "property?"),
    ("NULLS", ["cart: Cart | null => cart: Cart"], "pay"),
    ("NULLS", ["sum: number => sum: number, tip: number"], ""),
    ("LOANS", ["into: &Cart => into: &mut Cart"], "shared plain?"),
    ("LOANS", ["into: &Cart => into: &mut Cart", "(&own => (&mut own", "fill(lent); => "], ""),
    ("LOANS", ["into: &Cart => into: Cart"], "shared mutable plain?"),
    ("LOANS", ["into: &Cart => into: &'static Cart"], ""),
    ("LOANS", ["count(&self => count(&mut self"], "look"),
    ("LENIENT", ["tags: list = [] => "], "keyword? read?"),
    ("LENIENT", ["tags: list => labels: list"], "keyword read"),
    ("LENIENT", ["days?: string[] => ", "id: string => "], "days? id spare? declared"),
    ("OTHERS", ["id: Int => id: Int, shop: Int"], "invoke"),
    ("OTHERS", ["times: Int => times: Int, step: Int = 1"], ""),
    ("OTHERS", ["times: Int => count: Int"], "each"),
    ("OTHERS", ["tip: 1 => tip:", "line, options => line, options, level"], "pay log"),
    ("OTHERS", ["def total; end => delegate :total, to: :order"], ""),
    ("OTHERS", ["def total; end => ALL = %i[total]\n  ALL.each { |n| define_method(n) {} }"], ""),
    ("OTHERS", [", $cc = 1 => "], "mail"),
    ("OTHERS", ["(shape) => (shape, colour)"], "draw?"),
    ("OTHERS", ["int item => int item, int at"], "put"),
    ("OTHERS", ["int item => int item, int at = 0"], ""),
    ("OTHERS", ["(word) => (word, times)"], "shout?"),
    ("ROUTES", ["app.py: /users/ => /people/"], "user"),
    ("ROUTES", ["/users/ => /people/"], ""),
    ("ROUTES", ["<id> => <int:id>"], ""),
    ("ROUTES", ["= '/orders' => = '/sales'"], "orders"),
]  # fmt: skip
LABEL = re.compile(r" @@(\w+)")


@pytest.fixture(scope="module")
def projects(tmp_path_factory, pool):
    """Each is indexed once."""
    made = {}

    def project(name):
        if name not in made:
            files = {path: LABEL.sub("", text) for path, text in PROJECTS[name].items()}
            made[name] = Checkout(tmp_path_factory.mktemp(name), pool).commit(files)
        return made[name]

    return project


def edited(files, edits):
    for edit in edits:
        only, old, new = re.fullmatch(r"(?s)(?:(\w+\.\w+): )?(.*?) => (.*)", edit).groups()
        chosen = [path for path in files if path.endswith(only or "") and old in files[path]]
        assert chosen, edit
        files = files | {path: files[path].replace(old, new) for path in chosen}
    return files


@pytest.mark.parametrize(("name", "edits", "outcome"), EDITS, ids=lambda value: str(value)[:60])
def test_an_edit_breaks_the_sites_that_no_longer_fit(projects, program, name, edits, outcome):
    program("git")
    files = edited(PROJECTS[name], edits)
    repo = projects(name).write({path: LABEL.sub("", text) for path, text in files.items()})
    found = set()
    for site in repo.data()["broken"]:
        line = files[site["file_path"]].split("\n")[site["line"] - 1]
        found.add("".join(LABEL.findall(line) or line) + "?" * site.get("possible", False))
    assert found == set(outcome.split())


def test_a_name_in_a_template_is_listed(repo):
    repo.commit(TEMPLATES).edit("item.go", "Pretty", "Nice")
    answer = repo.edit("cart.component.ts", "emptyCart", "clearCart").data()
    listed = {site["file_path"] for site in answer["broken"] + answer["mentions"]}
    assert listed == {"item.html", "cart.component.html"}


def test_a_field_behind_a_generated_getter_is_followed(repo):
    book = "import lombok.Getter;\n@Getter\npublic class Book {\n  private String isbn;\n}\n"
    repo.commit({"Book.java": book, "Shop.java": LABEL.sub("", JAVA["Shop.java"])})
    assert repo.edit("Book.java", "isbn", "ean").broken() == ["Shop.java:2"]


def test_the_tests_of_an_implementer_that_is_left_behind_are_run(repo):
    test = "class DiskStoreTest {\n  @Test void finds() { new DiskStore(); }\n}\n"
    files = {path: LABEL.sub("", JAVA[path]) for path in ("Store.java", "DiskStore.java")}
    repo.commit(files | {"DiskStoreTest.java": test}).edit("Store.java", "}", "void drop();\n}")
    assert repo.tests() == ["DiskStoreTest.finds"]
    assert "DiskStore.java:1 | Store.drop was added: `DiskStore` lacks `drop`" in repo.text()


@pytest.mark.parametrize(
    ("header", "ignored", "broken"),
    [("", "", ["use.ts:1", "use.ts:2"]), ("", "api/\n", []), ("// @generated\n", "", [])],
    ids=["deleted", "ignored", "generated"],
)
def test_a_file_that_the_build_writes_may_leave_the_repository(repo, header, ignored, broken):
    use = "import { get } from './api/client'\nget()\n"
    repo.commit({"api/client.ts": header + "export function get() {}\n", "use.ts": use})
    repo.git("rm", "api/client.ts")
    assert repo.write({".gitignore": ignored}).broken() == broken


def test_code_with_no_facts_is_answered(repo):
    assert repo.commit({"a.js": "a();" * 900}).write({"a.js": "b();\n"}).broken() == []


def test_a_symbol_that_moves_within_its_package_breaks_nothing(repo):
    moved = "func Label(name string) string { return name }\n"
    use = 'package shop\nvar a = Label("a")\n'
    repo.commit({"go.mod": GO["go.mod"], "a.go": f"package shop\n{moved}", "use.go": use})
    assert repo.write({"a.go": "package shop\n", "b.go": f"package shop\n{moved}"}).broken() == []
