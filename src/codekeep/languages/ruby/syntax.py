"""How Ruby is read."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import each
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Declare, Draft, Lazy, Local, unknown
from codekeep.extract.spec import Syntax
from codekeep.languages.ruby import blocks, named_methods, quoted_constants
from codekeep.languages.ruby.expressions import CONSTANTS, VALUES, callee, constant, part, word_of
from codekeep.languages.ruby.library import ANCESTORS
from codekeep.languages.ruby.methods import read_parameters, refine_method
from codekeep.model.facts import Bind, Op
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node


def _directive(reader: Reader, node: Node) -> None:
    word, given = word_of(reader, node), children(part(node, "arguments"))
    if word in ("include", "extend", "prepend"):
        _mix_in(reader, given)
    elif word == "helper_method":
        for symbol in given:
            reader.add_binding(Bind.EXPORT, reader.text(symbol).lstrip(":"), unknown)
    elif given[0].type == "string":
        path = forms.unquoted(reader.text(given[0])).removesuffix(".rb")
        path = "./" + path if word == "require_relative" else path
        reader.add_dependency(reader.emit(Op.MODULE, path), node)


def _mix_in(reader: Reader, mixins: list[Node]) -> None:
    """The latest mixin is searched first, and all before the superclass."""
    frame = reader.scope.frame
    if frame.holder:
        named = [mixin for mixin in mixins if mixin.type in CONSTANTS]
        frame.holder.bases[:0] = [partial(_mixin, reader, frame.space, each) for each in named]


def _mixin(reader: Reader, space: str | None, node: Node) -> int:
    """A base is named from outside its class, but a mixin may be written inside it."""
    inner = reader.members(reader.emit(Op.NAMESPACE, space or ""), reader.text(node).split("::"))
    return reader.either([reader.instance(inner), reader.type(node)])


def _binds_field(reader: Reader, node: Node, value: Lazy, declare: Declare) -> None:
    if holder := reader.scope.frame.this:
        reader.add_field(holder, reader.text(node), value, node)
    elif (group := reader.scope.frame.outer) and group.outer:
        # What a `before` block assigns, the examples of its group see.
        group.locals.setdefault(reader.text(node), []).append(Local(0, END, value))


def _refine_class(reader: Reader, draft: Draft) -> None:
    outer, _, draft.name = draft.name.replace("::", ".").lstrip(".").rpartition(".")
    if outer:
        draft.prefix += outer + "."
        draft.space = None if draft.space is None else f"{draft.space}.{outer}".lstrip(".")
    _refine_bases(reader, draft)
    if draft.name == "ClassMethods" and (holder := draft.scope.frame.holder):
        # By custom, whatever includes a module is extended with its `ClassMethods`.
        holder.bases.append(partial(reader.self_of, draft))
    draft.traits |= Trait.EXPORTED


def _refine_bases(reader: Reader, draft: Draft) -> None:
    base = draft.part("base")
    written = reader.text(base).removeprefix("::") if base else ""
    if written in ("Class", "Module"):
        draft.bases.clear()
    elif written in ANCESTORS:
        # An outside type is known by its last name, and many are called `Base`.
        draft.bases.append(partial(reader.emit, Op.BUILTIN, written))
    for given in children(part(part(draft.node, "right"), "arguments"))[:1]:
        draft.bases += [reader.lazy_type(given)] if given.type in CONSTANTS else []


def _refine(reader: Reader, draft: Draft) -> None:
    if draft.label == Label.Class:
        _refine_class(reader, draft)
    elif draft.label == Label.Function:
        refine_method(reader, draft)


def _prepare(reader: Reader) -> bytes:
    """The grammar reads on into the next line after `div class: "row", &`."""
    return reader.source.replace(b", &\n", b"   \n")


QUERIES = {"ruby": ("ruby.scm", "rails/rails.scm")}

SYNTAX = Syntax(
    values=VALUES,
    types={
        **each("constant scope_resolution", lambda r, node: r.instance(constant(r, node))),
        "exceptions": forms.union_type,
    },
    patterns={
        **dict.fromkeys(("identifier", "constant", "hash_key_symbol"), forms.binds),
        **dict.fromkeys(("instance_variable", "class_variable"), _binds_field),
        "left_assignment_list": forms.binds_unknowns,
        "destructured_left_assignment": forms.binds_unknowns,
        "destructured_parameter": forms.binds_unknowns,
        "rest_assignment": forms.binds_unknowns,
    },
    statements={
        "call": _directive,
        "method_parameters": read_parameters,
        **dict.fromkeys(("block", "do_block"), blocks.read_block),
        "yield": blocks.note_yield,
        "string_content": quoted_constants.add_reference,
        **dict.fromkeys(("simple_symbol", "bare_symbol", "identifier"), named_methods.note_symbol),
    },
    callee=callee,
    test_names={"test_": Trait.TEST, "(?:setup|teardown)$": Trait.FIXTURE},
    prepare=_prepare,
    refine=_refine,
    parameter=blocks.parameter,
    finish=named_methods.add_references,
)
