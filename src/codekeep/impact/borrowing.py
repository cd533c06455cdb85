"""Arguments and receivers that are lent in a way which their function no longer takes."""

import re

from codekeep.extract.checking import Checking
from codekeep.impact.faults import SOUND, Fit, Verdict
from codekeep.impact.sides import Side
from codekeep.link.units import Entity
from codekeep.model.demands import Demand, Loan, Manner, Obligation
from codekeep.model.facts import Formal


def relent(was: Formal, now: Formal, written: int, rules: Checking) -> Verdict:
    """`fill(&cart)`, where `cart: &Cart` has become `cart: &mut Cart`.

    `written` is how the argument is lent. A plain `cart` may be a loan already, of either kind.
    """
    if not rules.loan:
        return SOUND
    (before, lent), (after, lent_now) = _split(was.type, rules), _split(now.type, rules)
    is_enough = Loan.NONE < after <= max(before, written)
    if lent != lent_now or before == after or is_enough:
        return SOUND
    return Verdict(Fit.BROKEN if written else Fit.POSSIBLE, f"{now.type} is needed")


def _split(type_: str, rules: Checking) -> tuple[int, str]:
    """How it is lent, and the type of what is."""
    if found := re.match(rules.loan, type_):
        return Loan.MUTABLE if found["mutable"] else Loan.SHARED, type_[found.end() :]
    return Loan.NONE, type_


def changes_what_is_read(side: Side, callee: Entity, holder: Entity, demand: Demand) -> Verdict:
    """`self.bump()`, for `fn bump(&mut self)`, in a method that takes `&self`."""
    is_frozen = demand.manner & Manner.ON_SELF and side.notes(holder) & Obligation.READS
    if is_frozen and side.notes(callee) & Obligation.CHANGES:
        return Verdict(Fit.BROKEN, f"`{holder.name}` may not change its receiver")
    return SOUND
