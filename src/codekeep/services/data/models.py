"""What object-relational mappers share: a call on a model, or on its rows, uses a table."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codekeep.model.facts import Symbol, last_name
from codekeep.model.marks import Flag
from codekeep.model.vocabulary import Label
from codekeep.services.data.tables import use, use_columns
from codekeep.services.read.sheet import Sheet
from codekeep.services.read.terms import Term

# What stands between a model and its queries, as in `Order.objects.filter()`.
_MANAGERS = ("objects", "query", "_default_manager")


class Verbs(NamedTuple):
    """Methods, as regular expressions that are separated by spaces."""

    reads: str
    writes: str

    def with_flags(self) -> list[tuple[str, int]]:
        return [pair for pair in ((self.reads, 0), (self.writes, Flag.WRITES)) if pair[0]]


def first(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[1] if found else ""


def classes(sheet: Sheet) -> Iterator[tuple[int, Symbol, str]]:
    """Each class, with its position among the symbols and its source."""
    lines = sheet.reader.source.decode().split("\n")
    for index, symbol in enumerate(list(sheet.reader.symbols)):
        if symbol.label == Label.Class:
            yield index, symbol, "\n".join(lines[symbol.start_line - 1 : symbol.end_line])


def base_names(sheet: Sheet, cls: Symbol) -> set[str]:
    expressions = list(sheet.reader.expressions) if cls.bases else []
    return {last_name(base, expressions, sheet.reader.symbols) for base in cls.bases}


def source_of(field: Symbol, cls: Symbol, source: str) -> str:
    """A field's lines, its annotations among them, out of its class's."""
    first, last = field.start_line - cls.start_line, field.end_line - cls.start_line
    return "\n".join(source.split("\n", last + 1)[first : last + 1])


def mark_calls(sheet: Sheet, verbs: Verbs, with_columns: bool = False, also: int = 0) -> None:
    """`with_columns`: `update(status: 1)` names a column, and no field that the linker knows."""
    for names, flags in verbs.with_flags():
        for call in sheet.calls(names):
            subjects = _subjects(sheet, call)
            use(sheet, call, flags | also, subjects=subjects)
            if with_columns:
                use_columns(sheet, keys_of(call), flags, "", subjects)


def keys_of(call: Term) -> dict[str, Term]:
    """`status` in `where(status: 1)`, `update(['status' => 1])` and `where('status', 1)`."""
    given = call.argument(0)
    named = {given.literal: given} if given.literal.isidentifier() else {}
    return named | call.keywords | (given.keywords if given.is_list else {})


def _subjects(sheet: Sheet, call: Term) -> list[int]:
    """The receiver, then the class at the start of `Order.where(...).limit(5).delete_all`."""
    if not call.receiver:
        return (
            [sheet.reader.this(call.start)] if sheet.reader.spec.language.implicit_members else []
        )
    root = call.receiver
    while root.receiver and (root.is_call or root.name in _MANAGERS):
        root = root.receiver
    is_class = root is not call.receiver and root.source[:1].isupper()
    return [sheet.expression(call.receiver), sheet.expression(root) if is_class else 0]


def mark_arguments(sheet: Sheet, verbs: Verbs, receivers: tuple[str, ...]) -> None:
    """`session.add(order)`, where the receiver's name has one of these words. `""` is none."""
    for names, flags in verbs.with_flags():
        for call in sheet.calls(names):
            name = call.receiver.name.lower()
            if any(word in name if word else not call.receiver for word in receivers):
                use(sheet, call, flags, subjects=[sheet.expression(call.argument(0))])


def mark_assignments(sheet: Sheet) -> None:
    """`order.status = 1`, where a column needs no declared field."""
    for name, owner in assigned_members(sheet):
        use_columns(sheet, {name.source: name}, Flag.WRITES, "", [owner])


def assigned_members(sheet: Sheet) -> Iterator[tuple[Term, int]]:
    """`status` in `order.status = 1`, with the expression of `order`."""
    for start, _ in sheet.spans(r"[.>]\w+\s*(?:\|\||[+-])?=[^=>~]"):
        name = sheet.term_at(start + 1, start + 2)
        member = next(name.ancestors(), None)
        if member and member.receiver:
            yield name, sheet.expression(member.receiver)
