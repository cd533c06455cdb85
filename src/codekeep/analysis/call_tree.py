"""The calls around a symbol, level by level."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codekeep.model.facts import Symbol
from codekeep.model.symbol_names import owner_name
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, Label, Trait
from codekeep.store.graph import Graph, Node
from codekeep.store.queries import site_lists as call_sites
from codekeep.store.queries.edges import with_base_methods
from codekeep.store.queries.site_lists import CallForm, StoredCallSites, Surroundings
from codekeep.store.queries.symbols import ids_within

# The next level of a wider one is most of the project, which tells nobody anything.
MAX_FRONTIER = 1000
_CALLED = CALLABLE_LABELS | {Label.Class}


class Level(NamedTuple):
    kind: str  # callers, base_callers, possible_callers, references, imports or callees
    depth: int
    sites: StoredCallSites | None  # None where the level before was too wide to follow


def inbound(graph: Graph, node: Node, depth: int) -> Iterator[Level]:
    """Who calls a node, refers to it or may call it; then who calls the sure callers."""
    frontier = with_constructors(graph, node)
    seen = set(frontier)
    around = call_sites.surroundings(graph, node.id, called_as(node))
    for distance in range(1, depth + 1):
        sure = [Level("callers", distance, call_sites.callers(graph, frontier))]
        if (around.overrides or distance > 1) and (bases := _bases(graph, frontier, seen)):
            sure.append(Level("base_callers", distance, call_sites.base_callers(graph, bases)))
        yield from sure
        if distance == 1:
            yield from _other_uses(graph, node, around, seen)
        else:
            possible = call_sites.further_possible_callers(graph, frontier)
            yield Level("possible_callers", distance, possible)
        if distance < depth and not (frontier := _advance(sure, seen)):
            return
        if len(frontier) > MAX_FRONTIER:
            yield Level("callers", distance + 1, None)
            return


def outbound(graph: Graph, node: Node, depth: int) -> Iterator[Level]:
    """What a node calls, and what those call in turn."""
    frontier = _with_inner_code(graph, node)
    seen = set(frontier)
    for distance in range(1, depth + 1):
        level = Level("callees", distance, call_sites.callees(graph, frontier))
        yield level
        if distance < depth and not (frontier := _advance([level], seen)):
            return
        if len(frontier) > MAX_FRONTIER:
            yield Level("callees", distance + 1, None)
            return


def unresolved_callees(graph: Graph, node: Node) -> dict[str, int | None]:
    """The names that a node calls with no sure target, each with the best guess if it has one.

    Those with a guess come first, and then source order holds.
    """
    return call_sites.unresolved_names(graph, _with_inner_code(graph, node))


def namesakes(graph: Graph, caller: Node, name: str) -> list[Node]:
    """What an unresolved call of a name may reach. Product code is not taken to call a test's."""
    found = [
        each
        for each in graph.named(name)
        if each.name == name and each.label in _CALLED and not each.flags & Trait.OUTLINE
        if caller.in_test_file or not each.in_test_file
    ]
    family = _family(caller.language, {each.language for each in found}) if found else []
    found = [each for each in found if each.language in family]
    return sorted(found, key=lambda each: (each.path, each.start_line))


def called_as(symbol: Node | Symbol) -> str:
    """A constructor is called by its class's name."""
    if symbol.flags & Trait.CONSTRUCTOR:
        return owner_name(symbol.prefix) or symbol.name
    return symbol.name


def _other_uses(
    graph: Graph, node: Node, around: Surroundings, listed: set[int]
) -> Iterator[Level]:
    if around.has_references:
        yield Level("references", 1, call_sites.referrers(graph, [node.id]))
    if around.is_imported:
        yield Level("imports", 1, call_sites.importers(graph, [node.id]))
    if around.overrides and node.label == Label.Variable:
        bases = [id for id in with_base_methods(graph, [node.id]) if id != node.id]
        yield Level("base_callers", 1, call_sites.base_users(graph, bases))
    if around.open_call_languages and node.language:
        form = _call_form(node, called_as(node), around.open_call_languages)
        yield Level(
            "possible_callers", 1, call_sites.possible_callers(graph, node.id, form, listed)
        )


def _with_inner_code(graph: Graph, node: Node) -> list[int]:
    """What a function's named closures call is written in it too."""
    if node.label not in CALLABLE_LABELS:
        return with_constructors(graph, node)
    return ids_within(graph, node)


def _advance(levels: list[Level], seen: set[int]) -> list[int]:
    limit = len(seen) + MAX_FRONTIER + 1
    ends = {end for level in levels if level.sites for end in level.sites.far_ends(limit)} - seen
    seen |= ends
    return list(ends)


def with_constructors(graph: Graph, node: Node) -> list[int]:
    """Calling a class is calling its constructor, so a trace of the class covers both."""
    if node.label not in TYPE_LABELS:
        return [node.id]
    # C++ defines constructors outside the class, and under the class's name.
    outside = [each for each in graph.named(node.name) if each.prefix.endswith(f"{node.name}.")]
    members = {each.id: each for each in graph.members(node)}
    if any(each.flags & Trait.DECLARATION for each in members.values()):
        members.update((each.id, each) for each in outside)
    return [node.id, *(id for id, each in members.items() if each.flags & Trait.CONSTRUCTOR)]


def _bases(graph: Graph, nodes: list[int], seen: set[int]) -> list[int]:
    bases = [id for id in with_base_methods(graph, nodes) if id not in seen]
    seen.update(bases)
    return bases


def _call_form(node: Node, name: str, languages: list[str]) -> CallForm:
    """Where an unresolved call may be one of this node.

    A receiver decides nothing: a function can be reached as `module.name()`, and a method as
    `name()` once it is unpacked.
    """
    is_header = node.flags & Trait.HEADER
    is_private = bool(node.flags & Trait.FILE_LOCAL) and not is_header and node.is_symbol
    return CallForm(name, _family(node.language, languages), is_private)


def _family(language: str, among: Iterable[str]) -> list[str]:
    """Those whose code can call that language's."""
    from codekeep.languages import registry

    family = registry.language(language).family
    return [each for each in among if family and registry.language(each).family == family]
