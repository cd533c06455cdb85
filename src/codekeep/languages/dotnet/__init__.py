"""C#."""

from codekeep.model.language import Language

# The name of the symbol that holds a file's `global using` directives.
GLOBAL_USING = "global-using"

LANGUAGE = Language(
    "dotnet",
    packages=True,
    implicit_members=True,
    overloads=True,
    defined_as=r"(?:class|interface|enum|record|struct)(?:\s+@?NAME|\s*/[/*])"
    r"|delegate\s[^;{]*NAME|\bpartial\s",
    # A comment, a namespace, which no lookup finds, and a qualifier.
    idly_named_as=r"(?m)^[ \t]*//[^*\n]*NAME[^*\n]*$"
    r"|\b(?:namespace|using)[ \t]+(?:\w+\.)*NAME\b\s*[.;{]|\bNAME\.",
    unspelled=((GLOBAL_USING, ("global", "Imports")),),  # Razor has `_Imports.razor`
)
