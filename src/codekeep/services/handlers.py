"""Whether a route, a queue or an event could lead to a function, judged without joining marks."""

from codekeep.link.name_flow import NameFlow
from codekeep.link.units import Unit
from codekeep.model.language import words
from codekeep.model.marks import VERBS, Kind

# Methods that a framework's rule finds on a class, in files that need not hold their names.
UNSPELLED_HANDLERS = frozenset(VERBS) | words(
    """dispatch list retrieve partial_update index create new edit show store update destroy
    perform handle __invoke ServeHTTP"""
)
_LEAD_TO_TARGETS = (Kind.ROUTE, Kind.SEND, Kind.RECEIVE)
_LEAD_TO_THEIR_SYMBOL = (Kind.RECEIVE, Kind.METHOD)


def has_handler(unit: Unit, flow: NameFlow) -> bool:
    """Whether one of a file's marks may lead to the function that is followed."""
    for mark in unit.facts.marks:
        if mark.kind in _LEAD_TO_THEIR_SYMBOL and flow.of_name(unit.symbols[mark.symbol].name):
            return True
        if mark.kind in _LEAD_TO_TARGETS and (
            any(flow.of_expression[target] for target in mark.targets)
            or any(map(flow.of_name, mark.names.split()))
        ):
            return True
    return False
