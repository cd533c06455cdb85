"""Python's generic repositories: on a `Repository[Order]`, `create(...)` writes `Order`'s table."""

from codekeep.model.marks import Flag
from codekeep.services.data.models import Verbs
from codekeep.services.data.tables import use
from codekeep.services.read.sheet import Sheet
from codekeep.services.read.terms import Term

_VERBS = Verbs(
    r"(?:get|find|list|page|count|exists|search|\w*query)(?:_\w+)?",
    r"(?:bulk_)?(?:create|add|save|update|upsert|patch|merge|delete|remove)(?:_\w+)?",
)


def read(sheet: Sheet) -> None:
    for names, flags in _VERBS.with_flags():
        for call in sheet.calls(names):
            subjects = map(sheet.expression, (call.receiver, _wrapped_by(call.receiver)))
            use(sheet, call, flags | Flag.ON_SETS_ALONE, subjects=subjects)


def _wrapped_by(receiver: Term) -> Term:
    """After `self.crud = HttpRepo(self.orders)`, `self.crud` does its work on `self.orders`."""
    sheet = receiver.sheet
    given = (sheet.declared(receiver) or receiver) if receiver.is_own_member else receiver
    made = given.result or given.origin
    is_repository = made.is_call and "repo" in made.callee.source.lower()
    return made.argument(0) if is_repository and made.source[0].isupper() else sheet.term(None)
