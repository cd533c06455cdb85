"""Entity Framework: `DbSet<Order> Orders` declares a table, whose columns are `Order`'s own."""

import re

from codekeep.model.facts import last_name
from codekeep.model.marks import Flag, Kind, Mark
from codekeep.services.data.models import Verbs, assigned_members, mark_arguments, mark_calls
from codekeep.services.data.tables import Tables, use
from codekeep.services.read.sheet import Sheet

_CHANGES = r"(?:Add|Update|Remove)(?:Range)?(?:Async)?"
_ON_SETS = Verbs(
    r"Where Select Include AsNoTracking (?:Find|Any|Count|ToList|First\w*|Single\w*)(?:Async)?",
    rf"{_CHANGES} Execute(?:Update|Delete)(?:Async)?",
)
_KNOWN = re.compile("|".join(" ".join(_ON_SETS).split()))
_MARKED_AS_CHANGED = re.compile(rb"\s*\.(?:State\s*=\s*EntityState\.(?:Mod|Add|Del)|CurrentValues)")


def read(sheet: Sheet) -> None:
    if sheet.has(b"DbSet<"):
        _read_sets(sheet)
    mark_calls(sheet, _ON_SETS, also=Flag.ON_SETS_ALONE)
    mark_arguments(sheet, Verbs("", _CHANGES), ("context", "db"))
    _read_other_queries(sheet)
    if sheet.has(b"SaveChanges", b"CommitAsync(", b"EntityState."):
        _read_tracked_changes(sheet)


def _read_other_queries(sheet: Sheet) -> None:
    """`context.Orders.ForUser(id)`: an extension method of the project's own starts a query."""
    for _, end in sheet.spans(r"(?i:context|db)\.[A-Z]\w*\s*\.\w+"):
        call = sheet.term(sheet.call_index.by_name_end.get(end))
        if call and not _KNOWN.fullmatch(call.name):
            use(sheet, call, Flag.ON_SETS_ALONE, subjects=[sheet.expression(call.receiver)])


def _read_tracked_changes(sheet: Sheet) -> None:
    """`order.Status = 1` is saved with the context, as is `Entry(order).State = Modified`."""
    for name, owner in assigned_members(sheet):
        use(sheet, name, Flag.WRITES, subjects=[owner])
    for call in sheet.calls("Entry"):
        if _MARKED_AS_CHANGED.match(sheet.reader.source, call.end):
            use(sheet, call, Flag.WRITES, subjects=[sheet.expression(call.argument(0))])


def _read_sets(sheet: Sheet) -> None:
    tables, expressions = Tables(sheet), list(sheet.reader.expressions)
    for symbol in list(sheet.reader.symbols):
        _, _, operands = expressions[symbol.type]
        if (
            len(operands) == 2
            and last_name(symbol.type, expressions, sheet.reader.symbols) == "DbSet"
        ):
            tables.table(symbol.name, symbol.start_line)
            place = (operands[1], "type")
            sheet.marks.append(Mark(Kind.MODEL, symbol.start_line, 0, symbol.name, place=place))
