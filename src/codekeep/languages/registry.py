"""The way from a language's name to its folder. A part is imported only when it is asked for.

A typed language's folder holds `LANGUAGE` in `__init__.py`, `SYNTAX` and `QUERIES` in `syntax.py`,
`RULES` in `resolution.py` and `CONVENTIONS` in `conventions.py`. One that a rule in `services/`
reads has `NODE_KINDS` in `node_kinds.py` too. Every other language is in `untyped/`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from codekeep.languages import untyped
from codekeep.model.language import Language

if TYPE_CHECKING:
    from codekeep.extract.node_kinds import NodeKinds
    from codekeep.extract.spec import Spec
    from codekeep.link.rules import Rules
    from codekeep.model.conventions import Conventions

TYPED = {
    "c": "c",
    "cpp": "c.cpp",
    "csharp": "dotnet",
    "go": "go",
    "java": "jvm.java",
    "javascript": "ecmascript",
    "kotlin": "jvm.kotlin",
    "php": "php",
    "python": "python",
    "ruby": "ruby",
    "rust": "rust",
    "scala": "jvm.scala",
    "tsx": "ecmascript",
    "typescript": "ecmascript",
}
# Files that are read for the settings that decide where imports lead.
MANIFESTS = {"cargo": "rust", "gomod": "go", "manifest_json": "ecmascript"}
_DIALECTS = {"arduino": "cpp", "cuda": "cpp"}


@cache
def language(name: str) -> Language:
    """`name` is one that `detection` gave."""
    name = _code_in(name)
    if name in TYPED:
        typed: Language = _module(TYPED[name]).LANGUAGE
        return typed
    if name in _DIALECTS:
        return replace(language(_DIALECTS[name]), typed=False)
    return Language(None, typed=False) if name in MANIFESTS else untyped.language(name)


@cache
def spec(name: str) -> Spec:
    """How to read a language's files."""
    from codekeep.extract.spec import Spec
    from codekeep.languages.queries import query_text

    name = _code_in(name)
    if name in TYPED:
        syntax = _module(TYPED[name], "syntax")
        query = query_text(TYPED[name], syntax.QUERIES[name])
        return Spec(name, language(name), name, query, syntax.SYNTAX)
    if name in MANIFESTS:
        return Spec(name, language(name), None, "", _module(MANIFESTS[name], "manifest").SYNTAX)
    from codekeep.languages.untyped import specs

    if name in _DIALECTS:
        return replace(specs.dialect(name, spec(_DIALECTS[name])), language=language(name))
    return specs.spec(name)


@cache
def rules(name: str) -> Rules:
    """How to link a language's facts."""
    name = _code_in(name)
    if name in TYPED:
        typed: Rules = _module(TYPED[name], "resolution").RULES
        return typed
    if name in _DIALECTS:
        return type(rules(_DIALECTS[name]))(language(name))
    from codekeep.languages.untyped import resolution

    return resolution.rules(name, language(name))


@cache
def node_kinds(name: str) -> NodeKinds:
    """For the rules that read services. Those of an untyped language name its nodes themselves."""
    from codekeep.extract.node_kinds import NodeKinds

    if name not in TYPED:
        return NodeKinds()
    kinds: NodeKinds = _module(TYPED[name], "node_kinds").NODE_KINDS
    return kinds


@cache
def conventions(name: str) -> Conventions:
    """What the analyses need to know of a language. A file with none has the defaults."""
    if name in TYPED:
        typed: Conventions = _module(TYPED[name], "conventions").CONVENTIONS[name]
        return typed
    from codekeep.languages.untyped import conventions as untyped_conventions

    own = untyped_conventions.conventions(name)
    code = _DIALECTS.get(name) or _code_in(name)
    if code == name:
        return own
    # No runner selects a test in a page or a notebook, and its top level is not a script.
    return replace(
        conventions(code),
        select_test=None,
        runners={},
        has_main_guards=False,
        is_markup=own.is_markup,
        deploys=own.deploys,
    )


def in_any_language(part: Callable[[Conventions], Iterable[str]]) -> list[str]:
    """All that the languages list in one part of their conventions, each once."""
    names = (*TYPED, "")  # the others list nothing of their own
    listed = (item for name in names for item in part(conventions(name)) if item)
    return list(dict.fromkeys(listed))


def is_host(name: str) -> bool:
    """Whether it is a page, template or notebook, whose code is in another language."""
    return name in untyped.HOSTS


def may_be_of(name: str, family: str | None) -> bool:
    """Whether a file's code may be of a family. A notebook's is that of whichever kernel it has."""
    return name == "jupyter" or language(name).family == family


def _code_in(name: str) -> str:
    """The language of the code in a page, template or notebook. Any other is its own."""
    return untyped.HOSTS[name][1] if is_host(name) else name


def _module(*path: str) -> ModuleType:
    return import_module(".".join((__package__, *path)))
