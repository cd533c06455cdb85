"""What a view sees: every helper, and its controller's instance variables."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.languages.ruby.constant_lookup import instance_named
from codekeep.languages.ruby.rails.inflection import camelized
from codekeep.link.values import Candidates
from codekeep.link.wanted import VALUE
from codekeep.model.facts import Bind
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from codekeep.link.resolver import Resolver
    from codekeep.link.units import Entity, Unit

# The application's folder, and the path from `views` or `helpers` to the file's own folder.
_IN_A_VIEW = re.compile(r"((?:.*/)?app/)(?:views/(.+)/[^/]*\.(?!rb$)\w+$|helpers/|views/)")


def seen_by_view(resolver: Resolver, unit: Unit, name: str) -> Candidates | None:
    """What a bare name means in a template, a component or a helper."""
    place = _IN_A_VIEW.match(unit.path)
    if place is None:
        return None
    if name.startswith("@"):
        return _assigned(resolver, unit, place[2] or "", name)
    return helper(resolver, unit, name)


def _assigned(resolver: Resolver, unit: Unit, folder: str, name: str) -> Candidates | None:
    """`@post` in `views/posts/show.html.erb` is that of `PostsController`."""
    for path in (f"{folder}_controller", folder, "application_controller"):
        if owner := instance_named(resolver, unit, camelized(path)):
            return resolver.members.declared(owner, name, VALUE)
    return None


def helper(resolver: Resolver, unit: Unit, name: str) -> Candidates | None:
    """The one method of this name that views are given."""
    application = unit.path[: max(0, unit.path.rfind("app/"))] + "app/"
    rows = resolver.table.named(unit.rules, name)
    methods = [
        resolver.table.entity(row)
        for row in rows
        if row.label == Label.Method and not row.flags & Trait.STATIC
        if row.path.startswith((application + "helpers/", application + "controllers/"))
    ]
    given = [method for method in methods if _is_given_to_views(method)]
    return Candidates((given[0],)) if len(given) == 1 else None


def _is_given_to_views(method: Entity) -> bool:
    """It is in a `...Helper` module, or named by `helper_method`."""
    if method.parent.name.endswith("Helper"):
        return True
    return bool(method.unit.bound(Bind.EXPORT, method.symbol.parent, method.name))
