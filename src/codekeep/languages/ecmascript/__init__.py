"""JavaScript and TypeScript."""

from codekeep.model.language import Language

LANGUAGE = Language(
    "javascript",
    # Angular's spaces: see spaces.py.
    unspelled=tuple((space, ("angular",)) for space in ("<selectors>", "<pipes>", "<template>")),
)
