"""Java."""

from codekeep.model.language import Language

LANGUAGE = Language(
    "jvm",
    packages=True,
    implicit_members=True,
    overloads=True,
    defined_as=r"(?:class|interface|enum|record)(?:\s+NAME|\s*/[/*])",
)
