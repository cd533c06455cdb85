"""Whether a route, a queue or an event could lead to a function, judged without joining marks."""

from codekeep.link.name_flow import NameFlow
from codekeep.link.units import Unit
from codekeep.model.facts import Bind
from codekeep.model.language import words
from codekeep.model.marks import VERBS, Kind
from codekeep.model.vocabulary import Label

# What a framework's rule finds on a class or in a module, from files that need not hold its name.
UNSPELLED_HANDLERS = frozenset(VERBS) | words(
    """dispatch list retrieve partial_update index create new edit show store update destroy
    perform handle __invoke ServeHTTP loader action transform"""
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
    return _is_given_a_handlers_name(unit, flow)


def _is_given_a_handlers_name(unit: Unit, flow: NameFlow) -> bool:
    """`export const action = saveUser` is found by a route in another file."""
    given = [(each.name, each.type) for each in unit.symbols if each.label == Label.Variable]
    given += [(each.name, each.value) for each in unit.facts.bindings if each.kind == Bind.EXPORT]
    return any(name in UNSPELLED_HANDLERS and flow.of_expression[value] for name, value in given)
