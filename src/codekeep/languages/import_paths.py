"""The import rule of languages that name a file by its path."""

import posixpath
import re

from codekeep.link.rules import Files, Rules
from codekeep.model.source_paths import folder_of, joined, nearest


def by_path(files: Files, importer: str, module: str) -> list[str]:
    """The file that an import names by a path or a dotted name, from its folder or from any."""
    extension = posixpath.splitext(importer)[1]
    slashed = re.sub(r"::|\.|\\", "/", module).strip("/")
    tails = [module, module + extension, slashed + extension, slashed.lower() + extension]
    if found := files.first(joined(folder_of(importer), tail) for tail in tails):
        return [found]
    for tail in dict.fromkeys(tails):
        if paths := files.ending(joined(tail).lstrip("./")):
            return nearest(importer, paths)[:1]
    return []


def may_be_on_search_path(files: Files, importer: str, module: str) -> bool:
    """A search path that is set when the program starts may lead `shop.cart` to `shop/cart.py`."""
    slashed = module.replace(".", "/")
    return "/" in slashed and bool(files.ending(slashed + posixpath.splitext(importer)[1]))


class SearchPathRules(Rules):
    """For a language whose imports are sought along a search path."""

    def is_outside_module(self, files: Files, importer: str, module: str) -> bool:
        return not module.startswith(".") and not may_be_on_search_path(files, importer, module)
