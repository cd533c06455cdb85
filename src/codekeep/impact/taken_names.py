"""Uses of a variable that a pattern named after a member which is gone.

After `const { total } = cart`, a later `total` is no reference to the member, and has no edge. But
once the cart has lost `total`, the variable holds nothing, and those are the lines that fail.
"""

from collections import defaultdict
from collections.abc import Iterator

from codekeep.impact.faults import Fault, Fit, Verdict
from codekeep.impact.sides import Side, StrictReadings
from codekeep.impact.symbol_edits import SymbolEdit
from codekeep.model.facts import Op
from codekeep.model.vocabulary import EdgeType

# The edit that broke each name, by its line and that name.
_Broken = dict[tuple[int, str], SymbolEdit]


def uses_of_taken(faults: list[Fault], today: Side, readings: StrictReadings) -> Iterator[Fault]:
    by_file: dict[str, _Broken] = defaultdict(dict)
    for edit, path, line, verdict, _ in faults:
        if verdict.fit == Fit.BROKEN and edit.old:
            by_file[path][line, edit.old.symbol.name] = edit
    paths = [path for path, broken in by_file.items() if _has_broken_pattern(today, path, broken)]
    readings.load(paths, old=False)
    for path in paths:
        facts = readings.facts(path, old=False)
        for taken in facts.demands.taken if facts and facts.demands else ():
            if cause := by_file[path].get((taken.line, taken.name)):
                verdict = Verdict(Fit.BROKEN, f"line {taken.line} takes `{taken.name}` from it")
                yield from (Fault(cause, path, line, verdict) for line in taken.uses)


def _has_broken_pattern(today: Side, path: str, broken: _Broken) -> bool:
    """Only such a file is worth parsing again."""
    unit = today.linker.table.unit_at(path)
    if unit is None:
        return False
    for kind, expression, _, line in unit.facts.sites:
        op, name, _ = unit.expressions[expression]
        if kind == EdgeType.USAGE and op == Op.KEY and (line, name) in broken:
            return True
    return False
