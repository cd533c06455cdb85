"""Rails: the blocks of `config/routes.rb`."""

import re
from dataclasses import dataclass, replace

from codekeep.extract.reader import children
from codekeep.model.facts import Op
from codekeep.model.marks import VERBS, Flag
from codekeep.services.read.nouns import plural, singular
from codekeep.services.read.sheet import Sheet
from codekeep.services.read.terms import Term

# An action, its methods, whether it is about one item, and the end of its path.
_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "POST", False, ""),
    ("new", "GET", False, "/new"),
    ("edit", "GET", True, "/edit"),
    ("show", "GET", True, ""),
    ("update", "PATCH PUT", True, ""),
    ("destroy", "DELETE", True, ""),
)


@dataclass(frozen=True)
class _Scope:
    path: str = ""  # under which a route that is written here goes
    module: str = ""
    controller: str = ""
    collection: str = ""
    member: str = ""
    outside: str = ""  # the path without the resources around, for shallow routes
    shallow: bool = False
    # Helpers are named as paths are built: `admin_post_comments_path`.
    helper: str = "{}"  # for a route that is written here
    collection_helper: str = ""
    member_helper: str = ""
    outside_helper: str = "{}"


def read(sheet: Sheet) -> None:
    _read_block(Term(sheet, sheet.root), _Scope(), {})


def _read_block(block: Term, scope: _Scope, concerns: dict[str, Term]) -> None:
    for node in children(block.node):
        call = Term(block.sheet, node)
        if not call.is_call:
            _read_block(call, scope, concerns)
        elif call.name in ("resources", "resource"):
            for name in call.arguments:
                inner = _resource(call, name.literal, scope)
                _read_concerns(call.option("concerns").literals, inner, concerns)
                _read_block(call.field("block"), inner, concerns)
        elif call.name in (*VERBS, "match", "root"):
            _single(call, scope)
        elif call.name == "concern":
            concerns[call.argument(0).literal] = call.field("block")
        elif call.name == "concerns":
            _read_concerns([n for each in call.arguments for n in each.literals], scope, concerns)
        elif call.name == "draw" and call.arguments:
            folder = block.sheet.path.rpartition("config/")[0]
            drawn = (0, f"@{folder}config/routes/{call.argument(0).literal}.rb")
            block.sheet.mount(call, drawn, (0, "@" + block.sheet.path), (scope.path,))
        else:
            _read_block(call.field("block"), _inside(call, scope), concerns)


def _read_concerns(names: list[str], scope: _Scope, concerns: dict[str, Term]) -> None:
    for name in names:
        if name in concerns:
            _read_block(concerns[name], scope, {})


def _inside(call: Term, scope: _Scope) -> _Scope:
    first = call.argument(0).literal
    if call.name in ("member", "collection"):
        return _on(scope, call.name)
    if call.name in ("controller", "shallow"):
        return replace(scope, controller=first) if first else replace(scope, shallow=True)
    if call.name not in ("namespace", "scope"):
        return scope
    path = call.argument(0, "path").literal
    module = call.option("module").literal or (first if call.name == "namespace" else "")
    name = call.option("as").literal or (first if call.name == "namespace" else "")
    return replace(
        scope,
        helper=_helper(scope.helper, name + "_{}") if name else scope.helper,
        outside_helper=_helper(scope.outside_helper, name + "_{}")
        if name
        else scope.outside_helper,
        path=f"{scope.path}/{path}",
        outside=f"{scope.outside}/{path}",
        module=f"{scope.module}/{module}",
        controller=call.option("controller").literal or scope.controller,
    )


def _on(scope: _Scope, place: str) -> _Scope:
    """`member do ... end`, or `on: :collection`."""
    if place == "member":
        return replace(scope, path=scope.member, helper="{}_" + scope.member_helper)
    if place == "collection":
        return replace(scope, path=scope.collection, helper="{}_" + scope.collection_helper)
    return scope


def _helper(pattern: str, name: str) -> str:
    return pattern.replace("{}", name)


def _resource(call: Term, name: str, scope: _Scope) -> _Scope:
    inner = _inside_resource(call, name, scope)
    only, without = call.option("only"), call.option("except").literals
    for action, methods, is_member, tail in _ACTIONS[call.name == "resource" :]:
        if (not only or action in only.literals) and action not in without:
            path = (inner.member if is_member else inner.collection) + tail
            helper = inner.member_helper if is_member else inner.collection_helper
            helper = f"{action}_{inner.member_helper}" if tail else helper
            _add(call, inner, methods.split(), path, f"#{action}", helper)
    return inner


def _inside_resource(call: Term, name: str, scope: _Scope) -> _Scope:
    many, key = call.name == "resources", call.option("param").literal or "id"
    segment = call.option("path").literal if call.option("path") else name
    shallow = scope.shallow or call.option("shallow").source == "true"
    collection = f"{scope.path}/{segment}"
    base = f"{scope.outside}/{segment}" if shallow and many else collection
    known_as = call.option("as").literal or name
    one = singular(known_as) if many else known_as
    member_helper = _helper(scope.outside_helper if shallow and many else scope.helper, one)
    return replace(
        scope,
        path=f"{base}/:{singular(name)}_{key}" if many else base,
        module=f"{scope.module}/{call.option('module').literal}",
        controller=call.option("controller").literal or (name if many else plural(name)),
        collection=collection,
        member=f"{base}/:{key}" if many else base,
        shallow=shallow,
        helper=member_helper + "_{}",
        collection_helper=_helper(scope.helper, known_as + "_index" * (many and one == known_as)),
        member_helper=member_helper,
    )


def _single(call: Term, scope: _Scope) -> None:
    """`get "about", to: "pages#about"`, `get "about" => "pages#about"` or `root "pages#home"`."""
    path, target = call.argument(0).literal, call.option("to").literal
    if call.name == "root":
        path, target = "", target or path
    elif not call.arguments and call.keywords:
        path, given = next(iter(call.keywords.items()))
        target = given.literal
    if not target and not call.option("to"):
        target = _implied_target(call, path, scope)
    methods = {"root": ["GET"], "match": call.option("via").literals}.get(call.name, [call.name])
    scope = _on(scope, call.option("on").literal)
    name = call.option("as").literal or re.sub("[/-]", "_", path.strip("/"))
    helper = _helper(scope.helper, "root" if call.name == "root" else name)
    for action in _add(call, scope, methods, f"{scope.path}/{path}", target, helper)[:1]:
        call.sheet.refer(call, action)


def _implied_target(call: Term, path: str, scope: _Scope) -> str:
    """`get "pages/about"` means `pages#about`."""
    controller, _, action = path.strip("/").rpartition("/")
    controller = call.option("controller").literal or ("" if scope.controller else controller)
    return f"{controller}#{call.option('action').literal or action.replace('-', '_')}"


def _add(
    call: Term, scope: _Scope, methods: list[str], path: str, target: str, helper: str
) -> list[int]:
    sheet = call.sheet
    controller, _, action = target.rpartition("#")
    folders = [*filter(None, f"{scope.module}/{controller or scope.controller}".split("/"))]
    controller = "/".join(folders)
    handler = action_of(sheet, controller, action) if action else []
    parts = {"flags": Flag.TRIMS, "title": f"{helper} {controller}#{action}"}
    sheet.route(call, (0, "@" + sheet.path), methods, (path,), handler, **parts)
    return handler


def action_of(sheet: Sheet, controller: str, action: str) -> list[int]:
    """The method that `admin/posts#show` names, and then its class."""
    reader = sheet.reader
    first, *rest = (part.title().replace("_", "") for part in f"{controller}_controller".split("/"))
    cls = reader.members(reader.name(first, 0, Op.TYPE_NAME), rest)
    return [reader.emit(Op.METHOD, action, reader.instance(cls)), cls]
