"""Requests through the usual HTTP libraries of each language."""

import re

from codekeep.model.marks import BY_NAME, HOLE, NOWHERE, VERBS, Flag, Kind, Place
from codekeep.services.frameworks import django
from codekeep.services.read.sheet import Sheet
from codekeep.services.read.terms import Term
from codekeep.services.read.urls import (
    URL_WORDS,
    Url,
    add_request,
    argument_slot,
    stated_method,
    verb,
)

_METHODS = " ".join(VERBS)
_CLIENT_NAMES = re.compile(r"(?i)(?:requests|httpx|axios|client|http|^ky|^request)$")
# Unlike a cache's `client`, these take no word but a URL.
_HTTP_NAMES = re.compile(r"(?i)(?:axios|http|http_?client|^ky)$")
_SENDER = re.compile(rf"{_CLIENT_NAMES.pattern}|api|instance|service")
_URL_WORD = re.compile(f"{URL_WORDS}|api|href|resource")
_FETCHERS = "fetch axios ky ofetch useFetch useLazyFetch useSWR"
_AXIOS: Place = (0, "@axios")
_ANGULAR: Place = (0, "@angular")


def read(sheet: Sheet) -> None:
    readers = {"python": _python, "go": _go, "java": _spring, "kotlin": _spring, "csharp": _dotnet}
    readers.get(sheet.language, _scripts)(sheet)


def _python(sheet: Sheet) -> None:
    if sheet.has(b"reverse"):
        sheet.route_name = django.reversed_name
    for call in sheet.calls("Session Client AsyncClient ClientSession TestClient test_client"):
        _add_client(call, call.option("base_url"))
    for call in sheet.calls(f"{_METHODS} request stream"):
        if call.receiver and not sheet.decorated(call):
            at = int(call.name not in VERBS)
            url = Url(call.argument(at, "url", "path"))
            method = stated_method(call.argument(0, "method"), url) if at else call.name
            _through_client(call, method, url, argument_slot(at))


def _scripts(sheet: Sheet) -> None:
    _read_script_clients(sheet)
    for call in sheet.calls(_FETCHERS):
        _read_options(call, _AXIOS if call.name == "axios" else NOWHERE)
    for call in sheet.calls(f"{_METHODS} request"):
        has_callback = any(argument.is_function for argument in call.arguments)
        if call.receiver and not has_callback and not _is_lookup(call):
            _read_script_method(call)


def _is_lookup(call: Term) -> bool:
    """`users.get(id)`: most `get` and `delete` are a map's, and no name here tells of a request."""
    if call.name not in ("get", "delete") or len(call.arguments) != 1:
        return False
    key = call.arguments[0]
    is_variable = (key.is_reference or key.is_call) and not key.name.isupper()
    return is_variable and not (_URL_WORD.search(key.source) or _SENDER.search(call.receiver.name))


def _read_script_clients(sheet: Sheet) -> None:
    """`axios.create({ baseURL })`, and the prefixes that are set for a whole application."""
    for call in sheet.calls("create extend"):
        if call.receiver.name.lower() in ("axios", "ky", "got", "ofetch", "$fetch"):
            _add_client(call, call.option("baseURL", "prefixUrl"))
    for name, value in sheet.assignments if sheet.has(b".defaults.baseURL") else ():
        if name.source.endswith("axios.defaults.baseURL"):
            sheet.add(Kind.CLIENT, name, "", Url(value).spelled, place=_AXIOS)
    for call in sheet.calls("clone") if sheet.has(b"HttpInterceptor") else ():
        if call.option("url"):
            sheet.add(Kind.CLIENT, call, "", (HOLE,), place=_ANGULAR)


def _read_options(call: Term, client: Place) -> None:
    """`fetch(url, { method })`, or `axios({ url, method })`."""
    key = "url" if call.argument(0).origin.is_list else ""
    url = Url(call.argument(0).option("url") if key else call.argument(0))
    method = stated_method(call.option("method"), url)
    add_request(call, method, url, client, slot=argument_slot(0, key))


def _read_script_method(call: Term) -> None:
    """`http.get(url)`, `http.request("GET", url)`, or `http.request({ url, method })`."""
    name, first = call.name.lstrip("$"), call.argument(0)
    key = "url" if first.origin.is_list else ""
    at = int(name == "request" and (verb(first) != "" or first.name == "method"))
    url = Url(first.option("url") if key else call.argument(at))
    method = name if name in VERBS else stated_method(first if at else call.option("method"), url)
    if base := call.option("baseURL"):
        url.spelled = (*Url(base).spelled, "/", *url.spelled)
        add_request(call, method, url)
    else:
        _through_client(call, method, url, argument_slot(at, key))


def _go(sheet: Sheet) -> None:
    for call in sheet.calls("Get Head Post PostForm"):
        if _CLIENT_NAMES.search(call.receiver.name):
            add_request(call, call.name.removesuffix("Form"), Url(call.argument(0)))
    for call in sheet.calls("NewRequest NewRequestWithContext"):
        add_request(call, verb(call.argument(-3)), Url(call.argument(-2)))


def _spring(sheet: Sheet) -> None:
    for call in sheet.calls(r"(?:get|post|patch)For(?:Object|Entity|Location) exchange"):
        method = call.name.partition("For")[0] if "For" in call.name else verb(call.argument(1))
        if call.arguments:
            add_request(call, method, Url(call.argument(0)))
    for call in sheet.calls("uri"):  # WebClient, RestClient and WebTestClient
        if call.receiver.is_call and call.receiver.name in (*VERBS, "method"):
            method = verb(call.receiver.argument(0)) or verb(call.receiver)
            add_request(call, method, Url(call.argument(0)))
    for call in sheet.calls("put delete"):
        if re.search("(?i)rest|template", call.receiver.name):
            add_request(call, call.name, Url(call.argument(0)))


def _dotnet(sheet: Sheet) -> None:
    """`client.PostAsJsonAsync("/orders", order)`, also on a `WebApplicationFactory`'s client."""
    forms = "(?:String|Stream|ByteArray|FromJson|AsJson)?"
    for call in sheet.calls(f"(?:Get|Post|Put|Patch|Delete){forms}Async"):
        url = Url(call.argument(0, "requestUri"))
        if _CLIENT_NAMES.search(call.receiver.name) and "/" in url.known:
            add_request(call, re.sub(f"{forms}Async", "", call.name), url)
    for call in sheet.calls("HttpRequestMessage"):
        if len(call.arguments) == 2:
            add_request(call, verb(call.argument(0)), Url(call.argument(1)))


def _add_client(call: Term, base: Term) -> None:
    call.sheet.add(Kind.CLIENT, call, "", Url(base).spelled, place=call.sheet.place(call))
    call.sheet.follows_values = True


def _through_client(call: Term, method: str, url: Url, slot: str) -> None:
    """`api.get("users")` counts if `api` is named like a client, or turns out to be or wrap one."""
    sheet, name = call.sheet, call.receiver.name
    is_url = "/" in url.known or BY_NAME in url.known or url.is_open
    is_word = url.known.strip(HOLE) != ""
    is_constant = any(isinstance(piece, int) for piece in url.spelled)
    is_named = _CLIENT_NAMES.search(name) and (is_url or not is_word or _HTTP_NAMES.search(name))
    if " " in url.known or not (is_word or (is_constant and is_named)):
        return
    add_request(call, method, url, _client(call.receiver), 0 if is_named else Flag.UNSURE, slot)
    # A test's client comes from its framework, and following values is the dearest step.
    if (is_url or "api" in name.lower()) and not (is_named and sheet.reader.is_test):
        sheet.follows_values = True


def _client(receiver: Term) -> Place:
    sheet = receiver.sheet
    if receiver.source.removeprefix("window.") == "axios" and sheet.has(b"'axios'", b'"axios"'):
        return _AXIOS
    if _HTTP_NAMES.search(receiver.name) and sheet.has(b"@angular/common/http"):
        return _ANGULAR
    return sheet.place(receiver)
