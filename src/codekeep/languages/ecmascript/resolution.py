"""How names and calls are resolved in JavaScript and TypeScript."""

from __future__ import annotations

from codekeep.languages.ecmascript import LANGUAGE, spaces, unimported
from codekeep.languages.ecmascript.library import FUNCTIONS, LIBRARY
from codekeep.languages.ecmascript.modules import find_module
from codekeep.languages.import_paths import may_be_on_search_path
from codekeep.link.arguments import Arguments
from codekeep.link.library_calls import LibraryCall
from codekeep.link.library_tables import spelled_out
from codekeep.link.resolver import Resolver
from codekeep.link.rules import Files, Rules
from codekeep.link.units import Entity, Unit
from codekeep.link.values import (
    Candidates,
    Instance,
    LibraryMember,
    Namespace,
    Value,
    outside_type,
)
from codekeep.model.language import words
from codekeep.model.vocabulary import Label

_GLOBAL_OBJECTS = words("window globalThis")
_SIGNATURES = {
    f"{module}.{name}".lstrip("."): signature
    for module, functions in spelled_out(FUNCTIONS).items()
    for name, signature in functions.items()
}


class EcmascriptRules(Rules):
    private_imports = True
    dynamic = True
    duck_typed = True
    narrows_unions = True
    extensions = True
    constructor = "constructor"
    builtins = words(
        """Array ArrayBuffer BigInt Blob Boolean Buffer DataView Date Error Event File FormData
        Function Headers Intl Iterable Iterator AsyncIterable AsyncIterator IterableIterator JSON
        Map Math Number Object Promise PromiseLike Proxy RangeError ReadonlyArray ReadonlyMap
        ReadonlySet Record Reflect RegExp Request Response Set String Symbol TypeError URL
        URLSearchParams Uint8Array WeakMap WeakSet Element HTMLElement Document Window
        XMLHttpRequest AbortController WebSocket ArrayLike alert clearInterval clearTimeout console
        decodeURIComponent document encodeURIComponent fetch globalThis isFinite isNaN localStorage
        navigator parseFloat parseInt performance process queueMicrotask require setImmediate
        setInterval setTimeout structuredClone window describe it test expect beforeEach afterEach
        beforeAll afterAll jest"""
    )
    sealed = frozenset(
        scheme + module
        for scheme in ("", "node:")
        for module in words("Buffer Date Math child_process crypto fs http https os path url zlib")
    )
    library = LIBRARY
    default_export = "default"
    top_types = words("any unknown object")

    def find_module(self, files: Files, importer: str, module: str) -> list[str]:
        return find_module(files, importer, module)

    def is_outside_module(self, files: Files, importer: str, module: str) -> bool:
        """`@/cart`, `~/cart` and `#cart` are aliases of the project's own folders."""
        if module.startswith((".", "@/", "~", "#")):
            return False
        return not may_be_on_search_path(files, importer, module)

    def undeclared(self, resolver: Resolver, unit: Unit, scope: int, name: str, want: int) -> Value:
        found = None if name in self.builtins else unimported.undeclared(resolver, unit, name, want)
        return found or super().undeclared(resolver, unit, scope, name, want)

    def in_namespace(self, resolver: Resolver, namespace: Namespace, name: str, want: int) -> Value:
        """Any file may have said `window.track = function () {...}`."""
        for space in namespace.paths[:1]:
            if space.startswith(spaces.MARK):
                return unimported.in_space(resolver, namespace.unit, space, name)
        if namespace.name in _GLOBAL_OBJECTS and resolver.table.added_to(
            self, namespace.name, name
        ):
            return None
        return super().in_namespace(resolver, namespace, name, want)

    def assigned_member(
        self, resolver: Resolver, unit: Unit, variable: Entity, name: str
    ) -> Candidates | None:
        """`api.get = function () {...}` puts a method on the one object `api`."""
        if variable.symbol.parent and variable.parent.label != Label.Module:
            return None
        added = resolver.members.extensions(self, variable, name)
        return Candidates(tuple(added), Instance(variable)) if added else None

    def undeclared_result(self, function: Entity) -> Value:
        """`function Cart() {...}` is a constructor from before classes."""
        if function.label == Label.Function and function.name[:1].isupper():
            return Instance(function)
        return None

    def outside_result(
        self, resolver: Resolver, unit: Unit, callee: Value, arguments: Arguments
    ) -> Value:
        """`inject(Trips)` gives a `Trips`, and a store's hook what its selector picks."""
        function = None
        if type(callee) is Namespace and callee.paths:
            signature = _SIGNATURES.get(callee.paths[0].replace(".default.", "."))
            function = LibraryMember(signature, None, callee.type_arguments) if signature else None
        elif outside_type(callee) == "UseBoundStore":
            function = LibraryMember("!X" if arguments else "B", callee)
        if function:
            return LibraryCall(resolver, unit, function, arguments).result()
        return super().outside_result(resolver, unit, callee, arguments)


RULES = EcmascriptRules(LANGUAGE)
