"""The lines that still use a local variable under the name that its declaration has lost."""

from collections.abc import Callable, Iterator

from codekeep.impact.faults import Edits, Fault, Fit, Verdict
from codekeep.impact.file_expressions import NAMES, named_part
from codekeep.impact.lost_names import swapped_names
from codekeep.impact.sides import Side
from codekeep.impact.symbol_edits import WORD, Definition, SymbolEdit
from codekeep.languages import registry
from codekeep.link.linker import FileLinker
from codekeep.link.values import Foreign, Namespace
from codekeep.model.facts import FileFacts, Op

_BARE = NAMES - {Op.TYPE_NAME} | {Op.FIRST}

# A name that is no local, its expression and its line.
_FreeName = tuple[str, int, int]


def uses_of_renamed_locals(today: Callable[[], Side], edits: Edits) -> Iterator[Fault]:
    """After `{ total -> show(total) }` has become `{ sum -> show(total) }`."""
    for edit in edits.all:
        if edit.kind == "body" and edit.old and edit.new and _has_locals(edit.new):
            freed = _freed_names(edit.old, edit.new)
            if freed and (linker := today().open(edit.new.path)):
                yield from _faults(linker, edit, edit.new, freed)


def _has_locals(definition: Definition) -> bool:
    facts = definition.version.facts
    return bool(definition.position and facts and registry.language(facts.spec).typed)


def _lines(definition: Definition) -> list[bytes]:
    return [definition.version.lines[number] for number in definition.numbers]


def _freed_names(old: Definition, new: Definition) -> dict[str, bytes]:
    """Each name that was swapped on a line, and is now sought outside. With its successor."""
    swaps = {was.decode(): now for was, now in swapped_names(_lines(old), _lines(new))}
    if not swaps:
        return {}
    before, after = (
        {name for name, _, _ in _free_names(each, each.version.facts)} for each in (old, new)
    )
    return {name: now for name, now in swaps.items() if name in after - before}


def _free_names(definition: Definition, facts: FileFacts | None) -> Iterator[_FreeName]:
    lines = set(definition.numbers)
    for _, site, _, line in facts.sites if facts else ():
        if facts and line in lines:
            expression = named_part(facts, site)
            op, name, _ = facts.expressions[expression]
            if op in _BARE:
                yield name, expression, line


def _faults(
    linker: FileLinker, edit: SymbolEdit, function: Definition, freed: dict[str, bytes]
) -> Iterator[Fault]:
    words = WORD.findall(b" ".join(_lines(function)))
    for name, expression, line in _free_names(function, linker.unit.facts):
        if name not in freed or name in linker.unit.rules.builtins:
            continue
        found = linker.evaluation.resolve(expression)
        if found is None or (type(found) is Namespace and found.is_bare) or type(found) is Foreign:
            # A library's base class may have the name. That is meant if the new one is used too.
            is_doubtful = type(found) is Foreign and words.count(freed[name]) > 1
            verdict = Verdict(Fit.POSSIBLE if is_doubtful else Fit.BROKEN, f"`{name}` is gone")
            yield Fault(edit, function.path, line, verdict)
