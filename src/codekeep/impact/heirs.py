"""What a change to one definition leaves behind: implementers, overrides and prototypes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from codekeep.extract.checking import Overriding
from codekeep.impact.faults import SOUND, Edits, Fault, Fit, Verdict
from codekeep.impact.obligations import Debt, Obligations
from codekeep.impact.sides import NONSENSE, Side, Sides
from codekeep.impact.signatures import compared_formals
from codekeep.impact.type_fit import TypeFit
from codekeep.languages.checkings import checking
from codekeep.link.keys import CONSTRUCTORS
from codekeep.link.units import Entity, Unit
from codekeep.link.values import class_of
from codekeep.link.variants import is_prototype
from codekeep.model.demands import Obligation
from codekeep.model.facts import IMPLEMENTATION
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, Label, Trait

UNDEFINED = Verdict(Fit.POSSIBLE, "its definition is gone")


class _Bond(NamedTuple):
    """How a definition stands to what it must agree with."""

    site: Entity
    verdict: Verdict
    about: list[Entity]


# What a bond is known by on both sides: its kind, and the names of its two ends.
_Key = tuple[str, str, str]


def left_behind(sides: Sides, edits: Edits, path: str, extended: set[str]) -> Iterator[Fault]:
    """`extended` are the names of the types that have heirs."""
    old_file, new_file = sides.old.open(path), sides.new.open(path)
    if old_file is None or new_file is None:
        return
    # To tell whether a member is owed, its file is parsed. Most heirs pass on the edited names.
    edited = _Bonds(sides.new, new_file.unit, extended, edits.names).found.values()
    if not any(bond.verdict.fit for bond in edited):
        return
    old = _Bonds(sides.old, old_file.unit, extended).found
    # A type that owed something before is abstract in all but name, or we misread it.
    excused = {name for (kind, name, _), bond in old.items() if kind == "debt" and bond.verdict.fit}
    known = {symbol.prefix + symbol.name for symbol in old_file.unit.symbols}
    for key, bond in _Bonds(sides.new, new_file.unit, extended).found.items():
        kind, name, _ = key
        before = old.get(key) or _before_its_rename(edits, old, kind, bond)
        is_new_debt = kind == "debt" and name in known - excused
        if bond.verdict.fit and (not before.verdict.fit if before else is_new_debt):
            if edit := edits.blamed(bond.about, before.about if before else ()):
                line = bond.site.symbol.start_line + bond.site.symbol.head_lines
                yield Fault(edit, bond.site.unit.path, line, bond.verdict)


def _before_its_rename(
    edits: Edits, old: dict[_Key, _Bond], kind: str, bond: _Bond
) -> _Bond | None:
    """A library's base may well have the new name too, so only a sure fault counts."""
    edit = edits.of_new(bond.site)
    if kind != "override" or bond.verdict.fit != Fit.BROKEN or not (edit and edit.old):
        return None
    return old.get((kind, edit.old.symbol.prefix + edit.old.symbol.name, ""))


def _name(entity: Entity) -> str:
    return entity.symbol.prefix + entity.name


class _Bonds:
    """Those of one file's definitions."""

    def __init__(
        self, side: Side, unit: Unit, extended: set[str], names: frozenset[str] | None = None
    ) -> None:
        """With `names`, only the debts of those members and types are sought."""
        self.found: dict[_Key, _Bond] = {}
        self._side, self._extended, self._names = side, extended, names
        self._members = side.members
        self._obligations = Obligations(side)
        self._rules = checking(unit.facts.spec)
        for index in range(len(unit.symbols) if unit.language.typed else 0):
            with suppress(*NONSENSE):
                self._add_definition(unit.entity(index))

    def _add_definition(self, entity: Entity) -> None:
        if entity.label == Label.Interface and self._rules.root_methods:
            self._add_single(entity)
        elif entity.label in TYPE_LABELS and entity.symbol.bases:
            self._add_type(entity)
        elif (
            entity.label in CALLABLE_LABELS and entity.unit.rules.includes and is_prototype(entity)
        ):
            self._add_prototype(entity)
        elif entity.label == Label.Method and not entity.flags & Trait.CONSTRUCTOR:
            self._add_override(entity)

    def _add(self, kind: str, other: str, bond: _Bond, of: Entity | None = None) -> None:
        """Of overloads, the worst counts."""
        key = kind, _name(of or bond.site), other
        if key not in self.found or self.found[key].verdict < bond.verdict:
            self.found[key] = bond

    def _add_single(self, interface: Entity) -> None:
        """`@FunctionalInterface` allows one method without a body, besides those of the root."""
        if self._side.notes(interface) & Obligation.SINGLE:
            owed = self._obligations.owed_by(interface)
            names = {each.name for each in owed} - self._rules.root_methods.keys()
            several = Verdict(Fit.BROKEN, f"`{interface.name}` may have only one such method")
            self._add("single", "", _Bond(interface, several if len(names) > 1 else SOUND, owed))

    def _add_type(self, written: Entity) -> None:
        if written.name == IMPLEMENTATION and written.symbol.owner:
            # `impl Shape for Circle` says what another type implements.
            cls, interface = class_of(self._members.owner(written)), self._side.first_base(written)
            if cls and interface:
                self._add_debts(written, cls, interface)
        elif written.label in (Label.Class, Label.Enum):
            if self._rules.implicit_base_call:
                self._add_base_call(written)
            # Where types are exact, a base is only embedded.
            has_debts = not self._rules.exact_types and self._debts(written, written)
            if has_debts and not self._is_abstract(written):
                self._add_debts(written, written, written)

    def _debts(self, cls: Entity, to: Entity) -> list[Debt]:
        return self._obligations.debts(
            cls, to, None if cls.name in (self._names or ()) else self._names
        )

    def _is_abstract(self, cls: Entity) -> bool:
        if cls.label == Label.Enum and cls.unit.children(cls, Label.Class):
            return True  # its constants have bodies of their own
        if self._rules.marks_abstract:
            return bool(self._side.notes(cls) & Obligation.ABSTRACT)
        return any(map(self._obligations.is_owed, self._obligations.written_in(cls)))

    def _add_debts(self, written: Entity, cls: Entity, to: Entity) -> None:
        # Unless it must say so, a class with heirs may be meant as abstract.
        is_sure = self._rules.marks_abstract or cls.name not in self._extended
        for owed, offered, verdict in self._debts(cls, to):
            own = (each for each in offered if each.unit is written.unit and _is_in(each, cls))
            told = verdict if is_sure else verdict.at_most(Fit.POSSIBLE)
            bond = _Bond(next(own, written), told, [owed, *offered, cls])
            self._add("debt", _name(owed), bond, of=written)

    def _add_base_call(self, cls: Entity) -> None:
        """A constructor that says nothing runs the one of its base that takes nothing."""
        base, notes = self._side.first_base(cls), self._side.notes
        if base is None or base.label != Label.Class or cls.flags & Trait.UNNAMED:
            return
        if (notes(base) | notes(cls)) & (Obligation.OPEN | Obligation.RECORD) or notes(
            cls
        ) & Obligation.DELEGATES:
            return
        theirs = self._members.own(base, CONSTRUCTORS)
        is_served = not theirs or any(not each.symbol.required for each in theirs)
        unserved = Verdict(Fit.BROKEN, f"the constructor of `{base.name}` needs arguments")
        ours = [
            each for each in self._members.own(cls, CONSTRUCTORS) if not each.flags & Trait.STATIC
        ]
        for own in ours or [cls]:
            if not notes(own) & Obligation.DELEGATES:
                self._add(
                    "base", own.symbol.suffix, _Bond(own, SOUND if is_served else unserved, theirs)
                )

    def _add_override(self, method: Entity) -> None:
        cls = class_of(self._members.owner(method))
        if cls is None or self._rules.exact_types or method.flags & Trait.STATIC:
            return
        inherited = self._inherited(cls, method.name)
        is_of_root = self._rules.root_methods.get(method.name) == len(method.symbol.formals)
        is_marked = method.flags & Trait.OVERRIDE or method.symbol.bases
        alone = Verdict(Fit.BROKEN, f"`{method.name}` overrides nothing") if is_marked else SOUND
        verdicts = (self._obligations.stands_for(method, each) for each in inherited)
        verdict = SOUND if is_of_root else min(verdicts, default=alone)
        is_an_overload_now = self._rules.overriding is Overriding.SAME and not is_marked
        if is_an_overload_now or (not inherited and self._extends_a_library(cls)):
            verdict = verdict.at_most(Fit.POSSIBLE)
        self._add("override", "", _Bond(method, verdict, [*inherited, method]))

    def _inherited(self, cls: Entity, name: str) -> list[Entity]:
        """Where there are no overloads, those of the nearest base that has any."""
        found: list[Entity] = []
        for base in self._obligations.classes(cls)[1:]:
            found += [each for each in self._members.own(base, name) if each.label == Label.Method]
            if found and self._rules.overriding is not Overriding.SAME:
                break
        return found

    def _extends_a_library(self, cls: Entity) -> bool:
        heirs = [each for each in self._obligations.classes(cls) if each.symbol.bases]
        return not all(map(self._side.first_base, heirs))

    def _add_prototype(self, prototype: Entity) -> None:
        """Each file of bodies is for a build of its own, and in one file they are overloads."""
        table = self._side.linker.table
        namesakes = map(table.entity, table.named(prototype.unit.rules, prototype.name))
        bodies = [each for each in namesakes if _may_define(each, prototype)]
        for path in {body.unit.path for body in bodies}:
            own = [body for body in bodies if body.unit.path == path]
            verdict = min(self._agreement(prototype, body) for body in own)
            self._add("prototype", path, _Bond(prototype, verdict, [*own, prototype]))
        self._add("defined", "", _Bond(prototype, SOUND if bodies else UNDEFINED, bodies))

    def _agreement(self, prototype: Entity, body: Entity) -> Verdict:
        reason = f"it does not match the definition in {body.unit.path}"
        types = TypeFit(self._side, prototype.unit)
        ours, theirs = self._side.declared_types(prototype), self._side.declared_types(body)
        if len(ours) != len(theirs) or not all(map(types.may_match, ours, theirs)):
            return Verdict(Fit.BROKEN, reason)
        spelled = [[each.type for each in compared_formals(f.symbol)] for f in (prototype, body)]
        return SOUND if spelled[0] == spelled[1] else Verdict(Fit.POSSIBLE, reason)


def _may_define(body: Entity, prototype: Entity) -> bool:
    is_body = body.label in (Label.Function, Label.Method) and not body.flags & Trait.DECLARATION
    is_seen = body.unit is prototype.unit or not body.flags & Trait.FILE_LOCAL
    return is_body and is_seen and body.full_name == prototype.full_name


def _is_in(member: Entity, cls: Entity) -> bool:
    return member.symbol.prefix == f"{_name(cls)}."
