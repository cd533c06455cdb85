"""Kotlin's habits."""

import re
from dataclasses import replace

from codekeep.languages.jvm.conventions import JVM


def _as_property(method: str) -> list[str]:
    """`book.title` runs the `getTitle()` of a Java class."""
    getter = re.fullmatch(r"get([A-Z])(.*)", method)
    return [getter[1].lower() + getter[2], getter[1] + getter[2]] if getter else []


CONVENTIONS = {"kotlin": replace(JVM, reaches_as=_as_property)}
