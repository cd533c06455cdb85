"""Functions that had no result, declare one now, and never give it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from codekeep.extract.checking import Sort
from codekeep.impact.faults import Edits, Fault, Fit, Verdict
from codekeep.impact.readings import Readings
from codekeep.impact.sides import NONSENSE
from codekeep.impact.symbol_edits import Definition
from codekeep.model.vocabulary import CALLABLE_LABELS, Trait

_NO_PLAIN_BODY = Trait.DECLARATION | Trait.ABSTRACT | Trait.ASYNC


def missing_results(edits: Edits, old: Readings, new: Readings) -> Iterator[Fault]:
    """`void save() { … }` has become `int save() { … }`, with no `return`."""
    path = new.unit.path
    for edit in edits.all if new.rules.exits and path in edits.changes else ():
        if edit.kind == "signature" and edit.old and edit.new and edit.new.path == path:
            with suppress(*NONSENSE):
                was, now = _result(old, edit.old), _result(new, edit.new)
                if was is Sort.NOTHING and now not in (None, was) and _runs_out(edit.new, new):
                    symbol, verdict = edit.new.symbol, Verdict(Fit.BROKEN, "it returns nothing")
                    yield Fault(edit, path, symbol.start_line + symbol.head_lines, verdict)


def _result(readings: Readings, function: Definition) -> Sort | None:
    entity = readings.unit.entity(function.position)
    if entity.label not in CALLABLE_LABELS or entity.flags & _NO_PLAIN_BODY:
        return None
    return readings.types.sort(readings.side.declared_types(entity)[0])


def _runs_out(function: Definition, readings: Readings) -> bool:
    symbol = function.symbol
    text = b"\n".join(function.version.lines[symbol.start_line : symbol.end_line + 1])
    return b"{" in text and not re.search(readings.rules.exits, text)
