"""Which rules read which files. A file that none reads costs one pass over its bytes."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from codekeep.host import linear_regex
from codekeep.model.marks import Mark

if TYPE_CHECKING:
    from tree_sitter import Node

    from codekeep.extract.matches import Matches
    from codekeep.extract.reader import Reader
    from codekeep.services.read.sheet import Sheet

_FEW_WORDS = 3  # are found sooner by a search for each
_SCRIPTS = "javascript typescript tsx"
_JVM = "java kotlin"
_PYTHON_CLIENTS = """requests.get requests.p requests.delete requests.head requests.request
    requests.Session httpx aiohttp TestClient test_client( locust
    lient.get( lient.p lient.delete("""
_PYTHON_WRAPPERS = r"""~(get|post|put|patch|delete|request)\w*\(\s*f?["']/
    ~["'](GET|POST|PUT|PATCH|DELETE)["'],\s*(f?["']/|url|path|endpoint)
    ~(?m)^\s{4}\w*(path|endpoint|resource)\s=\s["']/ ~__init__\([^)]*["']/"""
_SCRIPT_CLIENTS = r"""~[fF]etch[(<] axios supertest useSWR ~\bky[.(] HttpClient HttpInterceptor
    ~\.\$?(post|put|patch|request)[(<] ~(?i:http|api|client|requests?)\s*\.\$?(get|delete)[(<]"""
# A call that is given a URL, or a class that spells one.
_SCRIPT_WRAPPERS = r"""~\(\s*['"`](/|\$\{\w*(?i:url|api|base|prefix)) ~[(,]\s?(url|endpoint)[,)]
    ~(url|endpoint):\s*['"`] ~(?i:get|post|put|patch|delete)['"],\s*['"`]
    ~(?i:api|request)\w*(<[^(]*>)?\(\s*['"`] ~\bsuper\([^)]*['"`][a-z/_-]+['"`]
    ~\n\s+((p\w+|readonly|override)\s)*\w*(?i:route|url|path|endpoint|resource|prefix)(:\s\w+)?\s=\s
    ~\bget\s\w*(?i:route|url|path|endpoint)\(\)"""
_LARAVEL_TESTS = r"""~(get|post|put|patch|delete)\(\s*(['"][\w-]*/|route\(|\$ur) ~(Json|As)\(
    ~this->(json|call|get|post|put|patch|delete)\("""
_LARAVEL_EVENTS = r"""~\b(dispatch\w*|event|broadcast)\( $listen ~(Event::|events->)listen
    Bus:: Queue::push ~chedule(::|->)job\( ^(.*/)?Listeners/"""
_ENTITY_FRAMEWORK = "EntityFramework DbContext DataContext SaveChanges CommitAsync("
_ALL = f"python {_SCRIPTS} go {_JVM} csharp ruby php rust"
_SQL = r"""~SELECT\s ~INSERT\s+INTO ~UPDATE\s ~DELETE\s+FROM ~(CREATE|ALTER)\s+TABLE
    ~["'`](select|insert\s+into|update|delete\s+from|create\s+table)\s"""

# A module with a function `read(sheet)`, its languages, and the words of which a file must have
# one. A word that starts with `^` is a pattern for the file's path, and one that starts with `~`
# is a pattern for its text.
_RULES = (
    ("frameworks.flask", "python", "flask Flask .route( register_blueprint( add_url_rule("),
    (
        "frameworks.fastapi",
        "python",
        "fastapi starlette Router( router.get( router.post( @router. @app.",
    ),
    ("frameworks.django", "python", "urlpatterns get_urls( rest_framework ^(.*/)?urls(/.*)?.py$"),
    ("frameworks.express", _SCRIPTS, "express Router hono .use( .route( ('/ (\"/ (`/ app. router."),
    ("frameworks.hono", _SCRIPTS, "hono Hono .route( .basePath( .on("),
    ("frameworks.nestjs", _SCRIPTS, "@nestjs/"),
    ("frameworks.nextjs", _SCRIPTS, r"^(.*/)?(app/(.*/)?(route|page)|pages/.*)\.\w+$"),
    ("frameworks.fastify", _SCRIPTS, r"astify ~\.register\([^;]*?prefix:"),
    ("frameworks.remix", _SCRIPTS, r"@react-router/dev/routes ^(.*/)?app/routes/"),
    (
        "frameworks.react_router",
        _SCRIPTS,
        r"~<Route\s ~create(Browser|Hash|Memory)Router\( useRoutes(",
    ),
    ("frameworks.nuxt", _SCRIPTS, r"^(.*/)?(server/(api|routes)/|pages/.*\.vue$)"),
    ("frameworks.sveltekit", _SCRIPTS, r"^(.*/)?src/routes/(.*/)?\+(page|server)"),
    (
        "frameworks.trpc",
        _SCRIPTS,
        r"trpc TRPC ~rocedure\s*\.(input|query|mutation|meta|use)\( .useQuery( .useMutation(",
    ),
    ("frameworks.graphql", _SCRIPTS, r"graphql gql apollo urql @Resolver ~(Query|Mutation):\s\{"),
    ("frameworks.graphql", "python", "ariadne graphene strawberry"),
    ("frameworks.graphql", _JVM, "springframework.graphql netflix.graphql"),
    ("frameworks.spring", _JVM, "Mapping Controller"),
    ("frameworks.spring_tests", _JVM, "MockMvc mockMvc restassured"),
    (
        "frameworks.spring_events",
        _JVM,
        r"publishEvent( registerEvent( ~@\w*(Event|Module)Listener onApplicationEvent(",
    ),
    ("frameworks.jaxrs", _JVM, ".ws.rs"),
    ("frameworks.nethttp", "go", '"net/http" /mux" /chi'),
    ("frameworks.gin", "go", "gin-gonic labstack/echo .GET( .POST( .Group("),
    ("frameworks.aspnet", "csharp", "[Http [Route Controller .Map"),
    ("frameworks.rails", "ruby", r"^(.*/)?config/routes(/.*)?\.rb$"),
    ("frameworks.rails_tests", "ruby", r"~(?m)^\s+(get|post|put|patch|delete|head|visit)[\x20(]"),
    ("frameworks.rails_jobs", "ruby", "perform_ deliver_later Sidekiq::Client"),
    ("frameworks.laravel", "php", "Route:: withRouting("),
    (
        "frameworks.laravel_tests",
        "php",
        _LARAVEL_TESTS,
    ),
    (
        "frameworks.laravel_events",
        "php",
        _LARAVEL_EVENTS,
    ),
    (
        "frameworks.django_signals",
        "python",
        r"@receiver( sender= django.dispatch ~(?m)^from\s[\w.]*signals\simport signals.",
    ),
    ("frameworks.axum", "rust", "axum Router"),
    # The libraries come first, since a call is read as a request only once.
    ("read.http_clients", "python", f"{_PYTHON_CLIENTS} {_PYTHON_WRAPPERS}"),
    ("read.http_clients", _SCRIPTS, f"{_SCRIPT_CLIENTS} {_SCRIPT_WRAPPERS}"),
    ("read.http_clients", "go", '"net/http"'),
    ("read.http_clients", _JVM, "estTemplate .uri("),
    (
        "read.http_clients",
        "csharp",
        r"~lient(\(\))?\s*\.(Get|Post|Put|Patch|Delete)\w*Async HttpRequestMessage(",
    ),
    ("read.wrappers", _SCRIPTS, _SCRIPT_WRAPPERS),
    ("read.wrappers", "python", _PYTHON_WRAPPERS),
    ("read.celery", "python", "celery .task .delay( .apply_async("),
    ("read.kafka", _ALL, "afka sarama"),
    ("read.rabbitmq", _ALL, "pika amqp Amqp abbitMQ abbitmq abbitListener abbitTemplate"),
    (
        "read.grpc",
        f"python {_SCRIPTS} go {_JVM} csharp",
        'grpc Grpc _pb2 pb.New pb.Register proto" pb"',
    ),
    ("read.environment", "python", "environ getenv env("),
    ("read.environment", _SCRIPTS, ".env"),
    ("read.environment", f"go {_JVM} csharp ruby php rust", "etenv Env ENV[ ENV. env( env::var"),
    ("read.environment", "c cpp", "getenv("),
    ("read.dockerfile", "dockerfile", "^"),
    ("read.kubernetes", "yaml", "apiVersion"),
    ("read.kustomize", "yaml", r"^(.*/)?kustomization\.ya?ml$"),
    ("read.compose", "yaml", "services:"),
    ("data.raw_sql", "sql", "^"),
    ("data.raw_sql", _ALL, _SQL),
    ("data.mybatis", "xml", "<mapper"),
    ("data.mybatis", _JVM, r"~interface\s\w+(Mapper|Dao|DAO)\b"),
    ("data.prisma", "prisma", "^"),
    ("data.prisma", _SCRIPTS, "prisma Prisma"),
    ("data.django_orm", "python", "django.db .objects. .save( .delete()"),
    ("data.sqlalchemy", "python", "sqlalchemy __tablename__ session."),
    ("data.repositories", "python", r"Repository ~\b(repos?|crud|dao|\w+_(repo|repository|dao))\."),
    ("data.jpa", _JVM, "@Entity Repository DAO Dao EntityManager"),
    (
        "data.entity_framework",
        "csharp",
        _ENTITY_FRAMEWORK,
    ),
    ("data.active_record", "ruby", r"^(.*/)?(app|db|lib/tasks|spec|test)/ ActiveRecord"),
    ("data.eloquent", "php", "Illuminate Models Repository"),
)


@cache
def _finder(language: str) -> Callable[[str, bytes], list[str]]:
    """Gives the modules that apply to a file, from one pass over its bytes."""
    rules = [
        (module, words.split()) for module, names, words in _RULES if language in names.split()
    ]
    texts = [(module, word) for module, words in rules for word in words if word[0] != "^"]
    paths = [(module, re.compile(w)) for module, words in rules for w in words if w[0] == "^"]
    search = _searcher([word.encode() for _, word in texts])

    def find(path: str, source: bytes) -> list[str]:
        found = {texts[at][0] for at in search(source) or ()}
        found.update(module for module, pattern in paths if pattern.match(path))
        return [module for module, _ in rules if module in found] if found else []

    return find


def _searcher(words: list[bytes]) -> Callable[[bytes], list[int] | None]:
    """Gives the positions in `words` of those that a text has."""
    if len(words) <= _FEW_WORDS and not any(word.startswith(b"~") for word in words):
        return lambda source: [at for at, word in enumerate(words) if word in source]
    import re2

    automaton = re2.Set.SearchSet(linear_regex.options(on_bytes=True))
    for word in words:
        automaton.Add(word[1:] if word.startswith(b"~") else re2.escape(word))
    automaton.Compile()
    search: Callable[[bytes], list[int] | None] = automaton.Match
    return search


def read_marks(reader: Reader, root: Node, matches: Matches) -> list[Mark]:
    """A file's marks. Its resources and nameless handlers are added to the reader's symbols."""
    modules = _finder(reader.spec.name)(reader.path, reader.source)
    if not modules:
        return []
    from codekeep.services.read.flow import follow_values
    from codekeep.services.read.sheet import Sheet

    sheet = Sheet(reader, root, matches)
    rules = [import_module(f"codekeep.services.{module}") for module in modules]
    for rule in rules:
        sheet.chained.update(getattr(rule, "CHAINED", "").split())
    try:
        for rule in rules:
            rule.read(sheet)
        if sheet.follows_values:
            follow_values(sheet)
    except (RecursionError, OverflowError):
        pass  # a file that nests without end, or has too many symbols, keeps the marks read so far
    _move_into_handlers(sheet)
    marks = sheet.marks
    sheet.__dict__.clear()  # its terms hold the tree, and workers collect no garbage
    return marks


def _move_into_handlers(sheet: Sheet) -> None:
    spans = sorted(sheet.inline)
    starts = [span[0] for span in spans]

    def owner(symbol: int, line: int) -> int:
        _, last, around, handler = spans[at - 1] if (at := bisect_right(starts, line)) else (0,) * 4
        return handler if line <= last and symbol == around else symbol

    if spans:
        sites = sheet.reader.sites
        sites[:] = [(kind, to, owner(symbol, line), line) for kind, to, symbol, line in sites]
        for mark in sheet.marks:
            mark.symbol = owner(mark.symbol, mark.line)
