"""How names and calls are resolved in Python."""

from __future__ import annotations

from types import MappingProxyType

from codekeep.languages.import_paths import SearchPathRules
from codekeep.languages.python import LANGUAGE, django_models
from codekeep.languages.python.library import BUILTINS, LIBRARY
from codekeep.languages.python.modules import find_module
from codekeep.link.resolver import Resolver
from codekeep.link.rules import Files
from codekeep.link.units import Unit
from codekeep.link.values import (
    Candidates,
    Instance,
    Namespace,
    Value,
    class_of,
    outside_type,
)
from codekeep.link.wanted import VALUE
from codekeep.model.language import words
from codekeep.model.source_paths import folders_above, joined
from codekeep.model.vocabulary import Label, Trait


class PythonRules(SearchPathRules):
    closed = True
    dynamic = True
    duck_typed = True
    constructor = "__init__"
    builtins = BUILTINS
    sealed = words(
        """argparse base64 csv datetime decimal fractions glob gzip hashlib hmac io json logging
            math os pathlib re secrets shutil socket sqlite3 ssl struct subprocess tarfile tempfile
            textwrap time urllib uuid zipfile zlib structlog"""
    )
    protocols = MappingProxyType(
        {"*": "__next__ __iter__ __aiter__", "[]": "__getitem__", "()": "__call__"}
    )
    library = LIBRARY
    next_method = "__next__"
    top_types = words("Any any object")
    tuple_types = words("tuple Tuple")

    def find_module(self, files: Files, importer: str, module: str) -> list[str]:
        return find_module(files, importer, module)

    def submodule(self, resolver: Resolver, module: Unit, name: str) -> Value:
        """`from shop import cart` finds `shop/cart.py`, whatever `shop/__init__.py` says."""
        return _existing_module(resolver, module, "/" + name)

    def has_submodules(self, module: Unit) -> bool:
        return "__init__." in module.path

    def in_namespace(self, resolver: Resolver, namespace: Namespace, name: str, want: int) -> Value:
        """`shop.cart` is a module even if the folder `shop` has no `__init__.py`."""
        for path in namespace.paths:
            dotted = path + name if path.endswith(".") else f"{path}.{name}"
            if module := _existing_module(resolver, namespace.unit, dotted):
                return module
        return super().in_namespace(resolver, namespace, name, want)

    def injected(self, resolver: Resolver, unit: Unit, scope: int, name: str) -> Value:
        """`def test_total(cart)` is given the nearest pytest fixture that is called `cart`."""
        places = [(unit, scope), (unit, 0)]
        for folder in folders_above(unit.path):
            if conftest := resolver.table.unit_at(joined(folder, "conftest.py")):
                places.append((conftest, 0))
        for place, index in places:
            found = resolver.names.lookup(place, index, name, VALUE)
            if type(found) is Candidates and found.entities[0].flags & Trait.FIXTURE:
                return found
        return None

    def supplied(
        self, resolver: Resolver, unit: Unit, holder: Value, name: str, found: Value
    ) -> Value:
        if name in django_models.NAMES and type(found) is not Candidates:
            return django_models.made_up(resolver, holder, name) or found
        return found

    def other_key(self, resolver: Resolver, unit: Unit, literal: Value, name: str) -> Value:
        return django_models.field_of_rows(resolver, literal, name)

    def unpacked(self, resolver: Resolver, unit: Unit, value: Value, position: int) -> Value:
        """`x, y = point` takes the fields of a `NamedTuple` in their order."""
        members = resolver.members
        if type(value) is Instance and (cls := class_of(value)):
            if "NamedTuple" in map(outside_type, members.lineage(value)):
                fields = members.written_in(cls, Label.Variable)[position : position + 1]
                return resolver.value(Candidates(tuple(fields), value)) if fields else None
        return super().unpacked(resolver, unit, value, position)


def _existing_module(resolver: Resolver, importer: Unit, text: str) -> Value:
    exports = resolver.exports
    return exports.module(importer, text) if exports.module_paths(importer, text) else None


RULES = PythonRules(LANGUAGE)
