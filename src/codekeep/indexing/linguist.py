"""What `.gitattributes` files tell GitHub's Linguist: a file's language, and if it is generated."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

from codekeep.git.attributes import ATTRIBUTES, attribute_lines
from codekeep.git.ignore import IgnoreFile
from codekeep.guard.paths import Root
from codekeep.languages.detection import declared_language, is_open_to_declaration
from codekeep.model.source_paths import folder_of, joined
from codekeep.text.decoding import clean

_LANGUAGE, _GENERATED = "linguist-language", "linguist-generated"
# Each value of an attribute costs a pass over its file, and a match for each path.
_VALUES = 32


class Linguist:
    """Only files in the graph count, since nothing tells when another one changes."""

    def __init__(self, root: Root, is_indexed: Callable[[str], bool]) -> None:
        self._root = root
        self._is_indexed = is_indexed
        self._layers = cache(self._read_upwards)

    def language(self, path: str) -> str:
        """`*.module linguist-language=PHP`. Empty where the file's name and text decide."""
        if not is_open_to_declaration(path):
            return ""
        return declared_language(path, self._value(_LANGUAGE, path))

    def is_generated(self, path: str) -> bool:
        return self._value(_GENERATED, path) == "true"

    def _value(self, attribute: str, path: str) -> str:
        """The nearest file decides, and in it the last line that matches."""
        for folder, values in self._layers(attribute, folder_of(path)):
            below = path[len(folder) :].lstrip("/")
            for value, patterns in values.items():
                if patterns.ignores(below, False):
                    return value
        return ""

    def _read_upwards(self, attribute: str, folder: str) -> list[tuple[str, dict[str, IgnoreFile]]]:
        """The folders that set an attribute, from this one up. Mostly there is none."""
        above = self._layers(attribute, folder_of(folder)) if folder else []
        values = self._read(attribute, folder)
        return [(folder, values), *above] if values else above

    def _read(self, attribute: str, folder: str) -> dict[str, IgnoreFile]:
        """For each value, its patterns, with those of the other values negated."""
        path = joined(folder, ATTRIBUTES)
        if not self._is_indexed(path):
            return {}
        with suppress(OSError, ValueError):
            said = _settings(clean(self._root.read(path)), attribute)
            return {
                value: IgnoreFile(b"\n".join(b"!" * (each != value) + line for line, each in said))
                for value in [*dict.fromkeys(each for _, each in said)][:_VALUES]
            }
        return {}


def _settings(text: bytes, attribute: str) -> list[tuple[bytes, str]]:
    """Each pattern that sets an attribute, with the value. `-name` and `!name` clear it."""
    found = []
    for pattern, settings in attribute_lines(text):
        for setting in settings.decode().lower().split():
            name, _, value = setting.partition("=")
            if name.lstrip("-!") == attribute:
                found.append((pattern, value or "true" if name == attribute else ""))
    return found
