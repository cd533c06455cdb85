"""Kotlin."""

from codekeep.model.language import Language

LANGUAGE = Language(
    "jvm",
    packages=True,
    implicit_members=True,
    overloads=True,
    defined_as=r"(?:class|interface|object|typealias|fun|val|var)\s*"
    r"(?:(?:<.*>\s*)?(?:.*\.)?`?NAME|/[/*])|\bfun\s*<[^(\n]*\n",
)
