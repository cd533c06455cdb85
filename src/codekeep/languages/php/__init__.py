"""PHP."""

from codekeep.model.language import Language

LANGUAGE = Language(
    "php",
    ignores_case=True,
    packages=True,
    defined_as=r"(?:class|interface|trait|enum|function)(?:[\s&]+NAME|\s*(?:/[/*]|#))"
    r"|(?:const|define)\b[^;]*NAME",
)
