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
    r"|(?:delegate|namespace)\s[^;{]*NAME|\bpartial\s",
    unspelled=((GLOBAL_USING, ("global", "Imports")),),  # Razor has `_Imports.razor`
)
