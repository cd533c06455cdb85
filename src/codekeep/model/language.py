"""What extraction, linking and the analyses all need to know of a language."""

import re
from dataclasses import dataclass

USUAL_TEST_PATHS = (
    r"(?:^|/)(?:[Tt]ests?|__tests__|specs?|testdata|e2e|\w+[._-]?Tests)/"
    r"|(?:^|/)(?:test_[^/]*|tests?|conftest|[^/]*(?:[._-](?:tests?|spec|unittest)|[A-Za-z\d]Tests?))\.\w+$"
)


@dataclass(frozen=True)
class Language:
    # Calls link only within a family. None marks an outline, whose symbols are never targets.
    family: str | None
    # Its scopes and types are followed, not only its names.
    typed: bool = True
    ignores_case: bool = False
    # Top-level symbols belong to the file's package, and other files find them there.
    packages: bool = False
    # A name in a method may be a member of its class.
    implicit_members: bool = False
    # A class's body sees its members by name, though its methods do not.
    class_scope: bool = False
    # Arguments choose between functions of one name.
    overloads: bool = False
    test_paths: str = USUAL_TEST_PATHS
    # A pattern that a file's text matches if it defines NAME in a package, and seldom otherwise.
    # A comment may stand between a keyword and the name.
    defined_as: str = ""
    # The same, for a file that adds to the type NAME from outside it.
    extended_as: str = ""
    # A pattern for places in which NAME defines nothing that another file could look up.
    idly_named_as: str = ""
    # Names and packages that a file can define without spelling them: the name or the package's
    # start, and words of which the text or the path of such a file has one.
    unspelled: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # A file that has all of these words may define a name that it spells only in parts.
    joins_names: tuple[str, ...] = ()

    def is_test(self, path: str) -> bool:
        return re.search(self.test_paths, path) is not None


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
