"""C++."""

from codekeep.model.language import Language

LANGUAGE = Language(
    "c",
    packages=True,
    implicit_members=True,
    overloads=True,
    # The name of a library's namespace is in all of its files, and no lookup finds a namespace.
    idly_named_as="|".join(
        (
            r"(?m)^[ \t]*(?://|#[ \t]*include\b).*NAME.*",
            r'//[^"\n]*NAME[^"\n]*$',  # with no quote after it, this is in no string
            r"\bnamespace\s+NAME\b|\bNAME::",
            r"[:,]\s*(?:public|protected|private)\s+(?:\w*::)*NAME\b",
        )
    ),
)
