"""Finds the files that hold a word, while there is no word index yet."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

from codekeep.guard.paths import Root
from codekeep.host import linear_regex
from codekeep.languages import registry
from codekeep.languages.detection import detect
from codekeep.model.language import Language
from codekeep.text.decoding import clean, is_binary

# Texts beyond this are read again for each word.
_KEPT_BYTES = 256 << 20
_WORD = re.compile(r"\w+")
_SEPARATORS = str.maketrans("", "", "-_. ")


def longest_word(name: str) -> str:
    """`valid` for `is-valid?`. Any file may hold a name that has none, such as `<<`."""
    return max(_WORD.findall(name), key=len, default="")


def is_in_path(name: str, path: str) -> bool:
    return _squashed(name) in _squashed(path)


class WordSearch:
    """It errs only by naming too many files."""

    def __init__(self, root: Root, paths: Iterable[str], declared: Callable[[str], str]) -> None:
        self._root = root
        self._declared = declared
        self._paths = {path: _squashed(path) for path in sorted(paths)}
        self._texts: dict[str, bytes] = {}
        self._room = _KEPT_BYTES
        self._language_of: dict[str, str | None] = {}

    def holders(
        self, word: str, among: Iterable[str] | None = None, ignore_case: bool = False
    ) -> list[str]:
        """By their text or their path, since `price-tag.vue` defines `PriceTag`."""
        in_path = _squashed(word)
        wanted = (word.lower() if ignore_case else word).encode(errors="replace")
        is_whole = _whole_word(wanted).search
        lower = bytes.lower if word.isascii() else _lower_in_any_script
        found = []
        for path in self._paths if among is None else among:
            text = lower(self._text(path)) if ignore_case else self._text(path)
            at = text.find(wanted)
            if (at >= 0 and is_whole(text, at)) or in_path in self._paths[path]:
                found.append(path)
        return found

    def is_idle(self, path: str, word: str) -> bool:
        """Whether a file holds a word only where it can define nothing, in a package or not."""
        idle = self._form(path, word, attrgetter("idly_named_as"))
        if idle is None or not word:
            return False
        return not _whole_word(word.encode()).search(idle.sub(b" ", self._text(path)))

    def may_define(self, path: str, word: str) -> bool:
        """In a package."""
        form = self._form(path, word, attrgetter("defined_as"))
        return form is None or form.search(self._text(path)) is not None

    def may_extend(self, path: str, type_name: str) -> bool:
        form = self._form(path, type_name, attrgetter("extended_as"))
        return form is None or form.search(self._text(path)) is not None

    def _form(self, path: str, word: str, form_of: Callable[[Language], str]) -> Any:
        """None if anything goes. A template defines things in ways of its own."""
        name = self._language_of[path] or ""
        language = registry.language(name)
        if not form_of(language) or registry.is_host(name) or not word.isascii():
            return None
        return _spelling(form_of(language), word, language.ignores_case)

    def joiners_of_names(self) -> Iterator[str]:
        """The files that may define a name without holding it."""
        for name, paths in self._by_language.items():
            if clues := registry.language(name).joins_names:
                for clue in clues:
                    paths = self.holders(clue, paths)
                yield from paths

    def of_family(self, family: str | None) -> Iterable[str]:
        return chain.from_iterable(self.by_language(family).values())

    def by_language(self, family: str | None) -> dict[str, list[str]]:
        """The files of each language of a family."""
        languages = self._by_language.items()
        return {name: paths for name, paths in languages if registry.may_be_of(name, family)}

    @cached_property
    def _by_language(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._paths:
            if path not in self._language_of:
                self._text(path)
            if name := self._language_of[path]:
                found.setdefault(name, []).append(path)
        return found

    def _text(self, path: str) -> bytes:
        text = self._texts.get(path)
        if text is None:
            text = self._read(path)
            if path not in self._language_of:
                self._language_of[path] = detect(path, text, self._declared(path))
            if len(text) <= self._room:
                self._room -= len(text)
                self._texts[path] = text
        return text

    def _read(self, path: str) -> bytes:
        try:
            content = self._root.read(path)
        except OSError:
            return b""
        return b"" if is_binary(content) else clean(content)


def _lower_in_any_script(text: bytes) -> bytes:
    return text.decode(errors="replace").lower().encode()


def _squashed(text: str) -> str:
    return text.lower().translate(_SEPARATORS)


@lru_cache(16)
def _spelling(form: str, word: str, ignore_case: bool) -> Any:
    import re2

    options = linear_regex.options(on_bytes=True, case_sensitive=not ignore_case)
    return re2.compile(form.replace("NAME", re.escape(word)).encode(errors="replace"), options)


def _whole_word(word: bytes) -> re.Pattern[bytes]:
    """A notebook has its code in JSON strings, where a word may follow `\\t`."""
    if not word:
        return re.compile(b"")
    return re.compile(rb"%(w)b(?!\w)(?:(?<!\w%(w)b)|(?<=\\[nt]%(w)b))" % {b"w": re.escape(word)})
