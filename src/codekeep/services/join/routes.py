"""Route nodes with their full paths, their handlers, and the requests that reach them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from codekeep.model.marks import ANY, HOLE, Flag, Kind, LinkedMark
from codekeep.model.vocabulary import EdgeType, Resolution
from codekeep.services.join.requests import RouteTable, Served
from codekeep.services.join.routers import Prefix, Routers
from codekeep.services.join.rows import Joined, by_kind, grouped, is_within
from codekeep.services.join.wrapped_requests import WrappedRequests
from codekeep.store.ids import ROUTES_PER_FILE, file_of, route_id

_HANDLES, _RULE = EdgeType.HANDLES.value, Resolution.RULE.value
_TOO_MANY = "/(further-routes-are-not-indexed)"
_SLASHES = re.compile("//+")


def join(facts: list[LinkedMark]) -> Joined:
    kinds, joined = by_kind(facts), Joined()
    routers = Routers(kinds)
    in_product = Routers(by_kind(fact for fact in facts if not fact.flags & Flag.IN_TEST))
    routes = _add_routes(kinds, routers, in_product, joined)
    if kinds[Kind.REQUEST] and routes:
        table = RouteTable(routes)
        for site, (method, url, sender) in WrappedRequests(kinds):
            client = routers.client(sender)
            if client or not sender.flags & Flag.UNSURE:
                for node, how in table.reached(site, method, url, client.text if client else ""):
                    joined.add_edge(site, EdgeType.HTTP_CALLS, node, how)
    return joined


def _add_routes(
    kinds: Mapping[int, list[LinkedMark]], routers: Routers, in_product: Routers, joined: Joined
) -> list[Served]:
    """Where a test mounts the product's router, that path leads to its routes but names none."""
    bases = grouped(kinds[Kind.BASE], "place")
    routes: list[Served] = []
    namesakes: Counter[tuple[int, str, str]] = Counter()
    for fact in kinds[Kind.ROUTE]:
        if not _is_route(fact, routers):
            continue
        base = _base(fact, bases)
        paths = _paths(fact, base, routers)
        own = paths if fact.flags & Flag.IN_TEST else _paths(fact, base, in_product)
        nodes = _add_nodes(fact, own, joined, namesakes)
        for path, titles in (own | paths).items() if nodes else ():
            routes.append(Served(nodes.get(path) or next(iter(nodes.values())), path, titles, fact))
    return routes


def _add_nodes(
    fact: LinkedMark, paths: Iterable[str], joined: Joined, namesakes: Counter[tuple[int, str, str]]
) -> dict[str, int]:
    file, nodes = file_of(fact.node), {}
    rows = joined[file]
    for path in paths:
        node = route_id(file, len(rows.routes))
        room = ROUTES_PER_FILE - len(rows.routes)
        if room <= 1:
            rows.routes += [(node, ANY, _TOO_MANY, "", fact.line)] * room
            break
        number = namesakes[file, fact.word, path] = namesakes[file, fact.word, path] + 1
        rows.routes.append((node, fact.word, path, f"#{number}" * (number > 1), fact.line))
        rows.edges += [(handler, _HANDLES, node, fact.line, _RULE) for handler in fact.targets]
        nodes[path] = node
    return nodes


def _base(route: LinkedMark, bases: Mapping[str, list[LinkedMark]]) -> str:
    """The prefix of the innermost application around it."""
    around = [base for base in bases.get(route.other, ()) if is_within(route.path, base.word)]
    return max(around, key=lambda base: len(base.word)).text if around else ""


def _is_route(fact: LinkedMark, routers: Routers) -> bool:
    if fact.flags & Flag.UNLESS_ROUTER:
        return not routers.is_router(fact.other)
    if fact.flags & (Flag.UNSURE | Flag.NEEDS_FUNCTION):
        return routers.is_router(fact.place)
    return True


def _paths(fact: LinkedMark, base: str, routers: Routers) -> dict[str, list[str]]:
    """Each full path, with the names that it is known by."""
    paths: dict[str, list[str]] = {}
    glue = "" if fact.flags & Flag.GLUES else "." if fact.flags & Flag.DOTTED else "/"
    for prefix in [Prefix()] if fact.flags & Flag.ROOTED else routers.prefixes(fact.place):
        path = "/" + glue.join(filter(None, (base, *prefix.texts, fact.text)))
        path = _with_tokens(_SLASHES.sub("/", path), fact.names)
        if fact.flags & Flag.TRIMS:
            path = path.rstrip("/") or "/"
        titles = paths.setdefault("%20".join(path.split()).replace(HOLE, "{?}"), [])
        titles += [prefix.namespace + title for title in fact.title.split()]
    return paths


def _with_tokens(path: str, names: str) -> str:
    """With the names `[controller]=Users`, `api/[controller]` is `api/Users`."""
    for token in names.split() if "[" in path else ():
        name, equals, value = token.partition("=")
        path = path.replace(name, value) if equals else path
    return path
