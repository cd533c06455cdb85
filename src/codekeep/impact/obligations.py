"""What a type owes to its interfaces and bases, and what its makers must give it."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from codekeep.extract.checking import REQUIRED_KEY, Overriding, Sort
from codekeep.impact.checked_exceptions import added_by_override
from codekeep.impact.faults import SOUND, Fit, Verdict
from codekeep.impact.sides import Side
from codekeep.impact.signatures import can_override
from codekeep.impact.type_fit import TypeFit
from codekeep.languages.checkings import checking
from codekeep.link.members import self_of
from codekeep.link.units import Entity
from codekeep.link.values import TUPLE, Instance, ObjectLiteral, Value, class_of
from codekeep.model.demands import Obligation
from codekeep.model.facts import SPREAD, Op
from codekeep.model.vocabulary import CALLABLE_LABELS, Label, Trait

_MOST_PARTS = 24


class Debt(NamedTuple):
    """A member that a type must have."""

    owed: Entity
    offered: list[Entity]  # the type's members of that name
    verdict: Verdict


class Keys(NamedTuple):
    """What a literal of some type may have."""

    fields: dict[str, Value]
    required: list[str]
    is_open: bool  # it may have others too
    about: list[Entity]


class Obligations:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._members = side.members
        self.debts = cache(lambda cls, to, names=None: list(self._debts(cls, to, names)))

    def classes(self, cls: Entity) -> list[Entity]:
        """It and those of its ancestors that are the project's."""
        return [each for each in map(class_of, self._members.lineage(self_of(cls))) if each]

    def written_in(self, cls: Entity) -> list[Entity]:
        return [*cls.unit.children(cls, Label.Variable), *cls.unit.children(cls, Label.Method)]

    def is_owed(self, member: Entity) -> bool:
        """Whether its type leaves it to those that implement or extend that."""
        notes = self._side.notes(member)
        if (
            member.flags & Trait.STATIC and member.unit.language.overloads
        ) or notes & Obligation.OPTIONAL:
            return False
        if member.parent.label == Label.Interface:
            return bool(member.flags & Trait.DECLARATION or notes & Obligation.REQUIRED)
        return bool(member.flags & Trait.ABSTRACT or notes & Obligation.ABSTRACT)

    def owed_by(self, interface: Entity) -> list[Entity]:
        """The members that it writes itself, and leaves to others."""
        return [each for each in self.written_in(interface) if self.is_owed(each)]

    def _debts(self, cls: Entity, to: Entity, names: frozenset[str] | None) -> Iterator[Debt]:
        """Each member that `to` and its ancestors leave to `cls`, which may be `to` itself."""
        for holder in self.classes(to):
            members = self.written_in(holder) if holder is not cls else []
            named = (each for each in members if names is None or each.name in names)
            for owed in filter(self.is_owed, named):
                offered = self._offered(cls, owed)
                verdicts = [self.stands_for(each, owed) for each in offered]
                lacking = Verdict(self._lack(cls, holder), f"`{cls.name}` lacks `{owed.name}`")
                yield Debt(owed, offered, min(verdicts, default=lacking))

    def _offered(self, cls: Entity, owed: Entity) -> list[Entity]:
        """Where types fit by their members, an interface has what it declares."""
        is_structural = checking(cls.unit.facts.spec).structural
        found = []
        for holder in self.classes(cls):
            named = self._members.own(holder, owed.name) or [
                each for each in self.written_in(holder) if each.name.endswith(f".{owed.name}")
            ]
            counts_anyway = is_structural and (
                cls.label == Label.Interface or cls.unit.rules.closed
            )
            found += [each for each in named if counts_anyway or not self.is_owed(each)]
        if owed.unit.rules.separate_methods and not owed.unit.rules.dynamic:
            # A field is no method, but another language's property may be.
            spec = owed.unit.facts.spec
            return [e for e in found if e.label == owed.label or e.unit.facts.spec != spec]
        return found

    def _lack(self, cls: Entity, holder: Entity) -> Fit:
        """A library's base class, or a tool, may supply what is not written."""
        above = self.classes(holder)
        for each in self.classes(cls):
            if each.label != Label.Interface and self._side.notes(each) & Obligation.OPEN:
                return Fit.FITS
            if each.symbol.bases and each not in above and not self._side.first_base(each):
                return Fit.POSSIBLE
        return Fit.BROKEN if cls.unit.language == holder.unit.language else Fit.POSSIBLE

    def stands_for(self, own: Entity, base: Entity) -> Verdict:
        """Whether a member can take the place of another of its name."""
        rules, types = checking(own.unit.facts.spec), TypeFit(self._side, own.unit)
        unlike = Verdict(
            Fit.BROKEN, f"`{own.name}` does not match `{base.parent.name}.{base.name}`"
        )
        if own.label != base.label or own.unit.language != base.unit.language:
            return SOUND
        if own.label in CALLABLE_LABELS:
            if not can_override(own.symbol, base.symbol, rules):
                return unlike
            if rules.counts_results and self.results(own) != self.results(base):
                return unlike
        ours, theirs = self._side.declared_types(own), self._side.declared_types(base)
        if rules.overriding is Overriding.SAME and not all(
            map(types.may_match, ours[1:], theirs[1:])
        ):
            return unlike
        pairs = list(zip(ours, theirs, strict=False))
        if rules.has_any and types.sort(theirs[0]) is Sort.NOTHING:
            del pairs[0]  # a result that nobody asks for is dropped
        if any(types.never_meet(*pair) for pair in pairs):
            return unlike
        return added_by_override(self._side, own, base)

    def results(self, function: Entity) -> int:
        """How many it has, in a language that counts them."""
        op, text, parts = function.unit.expressions[function.symbol.type]
        if (op, text) == (Op.BUILTIN, TUPLE):
            return len(parts)
        return 0 if self._side.notes(function) & Obligation.VOID else 1

    def keys(self, made: Value) -> Keys | None:
        """Of `A & { id: number }`, those of both parts."""
        keys, is_open, parts = Keys({}, [], False, []), False, [made]
        for part in islice(parts, _MOST_PARTS):
            if type(part) is ObjectLiteral:
                parts += self._add_written_keys(keys, part)
            elif type(part) is Instance and class_of(part) and not part.union:
                is_open |= self._add_fields(keys, part)
            else:
                is_open = True
        return keys._replace(is_open=is_open) if keys.fields or keys.about else None

    def _add_written_keys(self, keys: Keys, written: ObjectLiteral) -> list[Value]:
        """Returns the types that are spread into it."""
        resolver, spread = self._side.resolver, []
        for name, expression in zip(written.names.split(" "), written.values, strict=False):
            value = resolver.value(resolver.resolved(written.unit, expression))
            if name == SPREAD:
                spread.append(value)
            elif name.startswith(REQUIRED_KEY):
                keys.required.append(name.removeprefix(REQUIRED_KEY))
            else:
                keys.fields[name] = value
        return spread

    def _add_fields(self, keys: Keys, made: Instance) -> bool:
        """Returns whether it may have others. Where bases are embedded, they give it no keys."""
        cls = class_of(made)
        assert cls
        lineage = [cls] if checking(cls.unit.facts.spec).exact_types else self.classes(cls)
        if cls.label != Label.Interface:
            lineage = [each for each in lineage if each.label != Label.Interface]
        for holder in lineage:
            keys.about.append(holder)
            for member in self.written_in(holder):
                notes = self._side.notes(member)
                is_data = member.label == Label.Variable
                is_required = notes & Obligation.REQUIRED or (
                    cls.label == Label.Interface and self.is_owed(member)
                )
                if (
                    is_required
                    and not notes & Obligation.OPTIONAL
                    and member.name not in keys.fields
                ):
                    keys.required.append(member.name)
                held = self._side.resolver.type_of(member, member.symbol.type) if is_data else None
                keys.fields.setdefault(member.name, held)
                keys.about.append(member)
        return cls.label == Label.Type or any(map(self.may_have_more, lineage))

    def may_have_more(self, cls: Entity) -> bool:
        """Members, that is, beyond those that the project writes."""
        bases = [self._side.resolver.type_of(cls, base) for base in cls.symbol.bases]
        is_whole = all(map(class_of, bases)) and len(cls.symbol.base_names) <= len(bases)
        return not is_whole or bool(
            self._side.notes(cls) & Obligation.OPEN or cls.flags & Trait.PARTIAL
        )
