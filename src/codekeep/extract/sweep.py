"""One pass over a file's matches in source order, which opens scopes and declares names."""

from codekeep.extract.declarations import Declarations
from codekeep.extract.definitions import Definitions
from codekeep.extract.events import Handler, events_in_order
from codekeep.extract.fields import define_fields
from codekeep.extract.headers import Headers
from codekeep.extract.matches import Matches
from codekeep.extract.reader import Reader
from codekeep.extract.scopes import Captures


def sweep(reader: Reader, matches: Matches) -> None:
    reader.call_types = {calls.whole[0].type for calls in matches.calls}
    headers = Headers(reader, matches)
    definitions = Definitions(reader, headers)
    declarations = Declarations(definitions, _merge_definitions(matches))
    # Of two anchors on one node, the earlier here is met first.
    handlers: dict[str, Handler] = {
        "package": definitions.add_package,
        "define": definitions.add_definition,
        "extension": definitions.add_extension,
        "lambda": definitions.add_lambda,
        "scope": definitions.add_scope,
        "statement": definitions.add_statement,
        "import": definitions.add_import,
        "generic": declarations.add_generic,
        "parameter": declarations.add_parameter,
        "variable": declarations.add_variable,
        "member": declarations.add_member,
        "local": declarations.add_local,
        "assign": declarations.add_assignment,
        "field": declarations.add_field,
        "return": declarations.add_return,
        "region": definitions.add_region,
    }
    for event in events_in_order(matches, handlers, len(reader.source)):
        while reader.scope.end <= event.start:
            reader.close()
        reader.anchor_end = -event.negated_end
        try:
            event.handler(event.role, event.node, event.captures)
        except RecursionError:
            continue  # a pattern or an import that nests too deeply costs only its own names
    while reader.scope.parent:
        reader.close()
    define_fields(definitions)


def _merge_definitions(matches: Matches) -> set[int]:
    """Join the matches of one definition into the first. Returns the ids of all their names."""
    merged: dict[tuple[int, int], Captures] = {}
    for role, group in sorted(matches.get("define", ()), key=lambda pair: pair[0].order):
        kept = []
        for captures in group:
            name = captures["name"][0].id if "name" in captures else 0
            known = merged.setdefault((captures[role.anchor][0].id, name), captures)
            if known is captures:
                kept.append(captures)
                continue
            for part, nodes in captures.items():
                have = known.setdefault(part, [])
                have += [node for node in nodes if node not in have]
        group[:] = kept
    return {name for _, name in merged}
