"""What Django's metaclasses make: a model's manager, and querysets of a project's own class."""

from codekeep.link.members import self_of
from codekeep.link.resolver import Resolver
from codekeep.link.values import Candidates, Instance, LibraryMember, Type, Value, class_of, item
from codekeep.link.wanted import TYPE, VALUE
from codekeep.model.language import words

CHAINED = """all filter exclude order_by distinct annotate alias select_related prefetch_related
    only defer none using reverse select_for_update union"""
# The methods whose keywords are a model's fields. SQLAlchemy's are `filter_by` and `values`.
READING_KEYS = "filter exclude get aget filter_by"
WRITING_KEYS = "create acreate update aupdate get_or_create update_or_create values"
# Ends such a keyword, so that it is never taken for a member of the receiver itself.
COLUMN_KEY = "="
_ROWS = words("QuerySet Manager Select Query")
_MANAGERS = words("objects _default_manager _base_manager")
_KEEP_THEIR_CLASS = words(CHAINED + " as_manager")
NAMES = _MANAGERS | _KEEP_THEIR_CLASS
_OWN_MODEL = "django/db/models/base.py"


def made_up(resolver: Resolver, holder: Value, name: str) -> Value:
    """For one of `NAMES` that the project does not declare."""
    instance = holder.of if type(holder) is Type else holder
    if type(instance) is not Instance or not (cls := class_of(instance)):
        return None
    lineage = resolver.members.lineage(instance)
    if name in _MANAGERS:
        return _manager(resolver, instance, lineage)
    # On `class Orders(QuerySet)`, `filter()` gives an `Orders`, which has methods of its own.
    rows = instance if instance.arguments else self_of(cls)
    return LibraryMember("S", rows) if any(each.type in _ROWS for each in lineage) else None


def field_of_rows(resolver: Resolver, rows: Value, key: str) -> Candidates | None:
    """`owner` and `owner_id` are both `Order.owner` in `Order.objects.filter(owner_id=1)`."""
    if type(rows) is not Instance or not key.endswith(COLUMN_KEY):
        return None
    views = (view for view in resolver.members.lineage(rows) if view.type in _ROWS)
    model = next((item(view.arguments, 0) for view in views), None)
    if type(model) is not Instance:
        return None
    name = key.removesuffix(COLUMN_KEY)
    declared = resolver.members.declared
    return declared(model, name, VALUE) or declared(model, name.removesuffix("_id"), VALUE)


def _manager(resolver: Resolver, model: Instance, lineage: list[Instance]) -> Value:
    """`Order.objects` has a queryset's methods, which are the project's where it holds Django."""
    for view in lineage:
        if view.type in ("Model", "AbstractUser", "AbstractBaseUser"):
            return Instance("QuerySet", (model,))
        base = class_of(view)
        if base and base.unit.path.endswith(_OWN_MODEL):
            module = resolver.table.unit_at(base.unit.path.removesuffix("base.py") + "query.py")
            found = resolver.names.own(module, 0, "QuerySet", TYPE) if module else None
            return resolver.instance(found, ()) if type(found) is Candidates else None
    return None
