"""Requests in Rails's request, system and controller tests, with Minitest or RSpec."""

import re

from codekeep.model.marks import BY_NAME, VERBS, Kind
from codekeep.services.frameworks.rails import action_of
from codekeep.services.read.sheet import Sheet
from codekeep.services.read.terms import Term
from codekeep.services.read.urls import Url, add_request

_CONTROLLER = re.compile(r"(?:.*/)?controllers/(.*)_controller_(?:test|spec)\.rb")
_HELPER = re.compile(r"(\w+)_(?:path|url)")


def read(sheet: Sheet) -> None:
    """`get "/posts"`, `get post_path(post)`, or in a controller's own test `get :index`."""
    if not sheet.reader.is_test:
        return
    sheet.route_name = _route_name
    controller = _CONTROLLER.fullmatch(sheet.path)
    for call in sheet.calls(" ".join((*VERBS, "visit"))):
        if call.receiver or not (given := call.argument(0)):
            continue
        method = "GET" if call.name == "visit" else call.name.upper()
        if given.type not in sheet.kinds.symbols:
            add_request(call, method, Url(given))
        elif controller:
            sheet.add(Kind.REQUEST, call, method, (f"{BY_NAME}{controller[1]}#{given.literal}",))
            sheet.refer(call, action_of(sheet, controller[1], given.literal)[0])


def _route_name(url: Term) -> str:
    helper = _HELPER.fullmatch(url.name)
    is_local = url.is_name and url.sheet.local(url)
    return helper[1] if helper and not url.receiver and not is_local else ""
