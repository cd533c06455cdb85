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
            r"(?m)^[ \t]*#[ \t]*include\b.*NAME.*",
            # With no quote or star after it, this is in no string and no other comment.
            r'//[^"*\n]*NAME[^"*\n]*$|^[ \t]*//[^*\n]*NAME[^*\n]*$',
            r"\bnamespace[ \t]+NAME\b|\bNAME::",
            r"[:,]\s*(?:public|protected|private)[ \t]+(?:\w*::)*NAME\b",
        )
    ),
)
