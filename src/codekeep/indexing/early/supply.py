"""Brings into an unfinished graph the files that the linker's questions could rest on."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import islice

from codekeep.indexing.early.word_search import WordSearch, longest_word
from codekeep.link.symbol_table import OUTSIDE_ITS_TYPE
from codekeep.model.language import Language
from codekeep.model.source_paths import folder_of
from codekeep.store.ids import folder_id
from codekeep.store.lookup import Lookup

_TEST_PACKAGE = "_test"


class Supply:
    """A `Supplier` of `link/demanding_table.py`. `take` stores those files that are not yet."""

    def __init__(
        self,
        paths: Collection[str],
        search: WordSearch,
        lookup: Lookup,
        take: Callable[[Iterable[str]], None],
        index_words: Callable[[], None],
    ) -> None:
        self._paths = sorted(paths)
        self._search = search
        self._lookup = lookup
        self._take = take
        self._index_words = index_words
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in self._paths:
            self._by_name[path.rpartition("/")[2]].append(path)
        self.holders = cache(self._holders)
        self._namers = cache(self._find_namers)
        self._definers = cache(self._find_definers)

    def take_namesakes(self, language: Language, name: str) -> None:
        self._take(self._namers(language, name))

    def take_definers(self, language: Language, name: str, package: str) -> None:
        self._take(self._definers(language, name, package))

    def take_callers(self, language: Language, name: str) -> None:
        self._take(self.holders(language, name))
        self._index_words()

    def take_file(self, path: str) -> None:
        self._take([path])

    def take_ending(self, tail: str) -> None:
        namesakes = self._by_name.get(tail.rpartition("/")[2], ())
        self._take([path for path in namesakes if f"/{path}".endswith(f"/{tail}")])

    def take_folder(self, path: str) -> None:
        """A folder has a node once any file below it has one."""
        for below in islice(self._paths, bisect_left(self._paths, path + "/"), None):
            if not below.startswith(path + "/") or self._lookup.has_node(folder_id(path)):
                return
            self._take([below])

    def _holders(self, language: Language, name: str) -> list[str]:
        family = self._search.of_family(language.family)
        return self._search.holders(longest_word(name), family, language.ignores_case)

    def _find_namers(self, language: Language, name: str) -> list[str]:
        word = longest_word(name)
        return [
            path for path in self.holders(language, name) if not self._search.is_idle(path, word)
        ]

    def _find_definers(self, language: Language, name: str, package: str) -> list[str]:
        """A file spells what it defines, and the package that it adds to."""
        for start, clues in language.unspelled:
            if name == start or (package.startswith(start) and not start.isidentifier()):
                holders = [path for clue in clues for path in self.holders(language, clue)]
                is_of_type = package.startswith(OUTSIDE_ITS_TYPE)
                return self._naming(language, package, holders) if is_of_type else holders
        holders = self._namers(language, name)
        if package.startswith("/"):
            folders = package[1:], package[1:].removesuffix(_TEST_PACKAGE)
            return [path for path in holders if folder_of(path) in folders]
        if not package.startswith(OUTSIDE_ITS_TYPE):
            word = longest_word(name)
            holders = [path for path in holders if self._search.may_define(path, word)]
        return self._naming(language, package, holders)

    def _naming(self, language: Language, package: str, holders: list[str]) -> list[str]:
        """Those that spell the last part of a package."""
        last = package.removeprefix(OUTSIDE_ITS_TYPE).rpartition(".")[2]
        if not last.isidentifier():
            return holders
        holders = self._search.holders(last, holders, language.ignores_case)
        if package.startswith(OUTSIDE_ITS_TYPE):
            return [path for path in holders if self._search.may_extend(path, last)]
        return holders
