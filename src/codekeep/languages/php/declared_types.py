"""What PHP's definitions say of their types, in the code and in doc comments."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import END, Draft, Lazy, Local, Parameter
from codekeep.languages.php.laravel.magic_methods import refine_method
from codekeep.languages.php.phpdoc import (
    documented,
    tags,
    variable_in,
)
from codekeep.model.facts import Formal, Op, Passed
from codekeep.model.vocabulary import TYPE_LABELS, Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node


def _declared(reader: Reader, spelling: Node | None, tag: str | None, position: int) -> Lazy:
    """A doc comment says more than the type in the code, where it can be read."""
    return lambda: reader.either(
        [documented(reader, tag, position) if tag else 0, reader.type(spelling)]
    )


def read_parameters(reader: Reader, node: Node) -> None:
    draft = reader.scope.frame.draft
    if draft is None:
        return
    _templates(reader, draft)
    described = {variable_in(text): text for text in tags(reader, draft.node, "param")}
    for position, parameter in enumerate(children(node)):
        name, spelling = map(parameter.child_by_field_name, ("name", "type"))
        text = reader.text(name).lstrip("&") if name else ""
        value = declared = _declared(reader, spelling, described.get(text), node.start_byte)
        if rest := parameter.type == "variadic_parameter":
            value = reader.lazy_part(Op.BUILTIN, declared, "array")
        elif spelling is None and not draft.index:
            expected = partial(forms.as_argument, reader, draft.node)
            value = reader.lazy_part(Op.CALLBACK, expected, str(position))
        if parameter.type == "property_promotion_parameter":
            reader.add_field(reader.scope.frame.this, text, value, name, parameter)
        reader.add_local(text, Local(0, END, value, spelling is not None or text in described))
        formal = Formal(text.lstrip("$"), Passed.REST if rest else Passed.EITHER_WAY)
        formal.type = reader.text(spelling) if spelling else ""
        formal.has_default = parameter.child_by_field_name("default_value") is not None
        draft.parameters.append(Parameter(declared, parameter, formal))


def _templates(reader: Reader, draft: Draft) -> None:
    def variable(name: str, bound: str) -> int:
        limit = documented(reader, bound, draft.node.start_byte) if bound else 0
        return reader.class_of(reader.emit(Op.GENERIC, name, *filter(None, [limit])))

    for text in tags(reader, draft.node, "template", "template-covariant"):
        name = text.split()[0] if text.strip() else ""
        draft.generics.append(name)
        value = partial(variable, name, text.partition(" of ")[2])
        reader.add_local(name, Local(0, END, value, is_type=True))


def read_class_body(reader: Reader, node: Node) -> None:
    if holder := reader.scope.frame.holder:
        _templates(reader, holder)
        for text in tags(reader, holder.node, "property", "property-read"):
            value = partial(documented, reader, text, node.start_byte)
            reader.add_field(holder, variable_in(text), value)


def annotate(reader: Reader, comment: Node) -> None:
    """`/** @var Type $name */` overrules the assignment or loop below it."""
    below = comment.next_named_sibling
    if below is None or reader.scope.frame.holder:
        return
    body = below.child_by_field_name("body") if below.type == "foreach_statement" else None
    for text in tags(reader, comment, "var"):
        name, start = variable_in(text), body.start_byte if body else comment.end_byte
        if reader.source.startswith(f"{name} =".encode(), below.start_byte):
            start = below.end_byte
        value = partial(documented, reader, text.replace(name, "", 1), comment.start_byte)
        reader.add_local(name, Local(start, END, value))


def _bases(reader: Reader, draft: Draft) -> None:
    node = draft.node
    described = [*tags(reader, node, "extends", "implements", "template-extends")]
    for clause in children(node):
        for base in children(clause) if clause.type.endswith("_clause") else ():
            tag = next((t for t in described if t.startswith(reader.text(base) + "<")), None)
            draft.bases.append(_declared(reader, base, tag, node.end_byte - 1))


def _refine_function(reader: Reader, draft: Draft) -> None:
    node = draft.node
    tag = next(tags(reader, node, "return"), None)
    draft.type = _declared(reader, draft.part("type"), tag, node.end_byte - 1)
    draft.type = draft.type if tag or draft.part("type") else None
    if draft.type and not tag and _inherits_doc(node):
        draft.type = partial(_or_inherited, reader, draft, draft.type)
    draft.traits |= 0 if draft.part("body") else Trait.DECLARATION
    draft.traits |= Trait.CONSTRUCTOR if draft.name.lower() == "__construct" else 0
    above = node.prev_sibling if reader.is_test else None
    if above is not None and above.is_extra and {"@test"} & {*reader.text(above).split()}:
        draft.traits |= Trait.TEST
    refine_method(reader, draft)


def _inherits_doc(method: Node) -> bool:
    above = method.prev_sibling
    return above is not None and above.is_extra and b"@inheritdoc" in (above.text or b"").lower()


def _or_inherited(reader: Reader, method: Draft, declared: Lazy) -> int:
    """`/** @inheritDoc */ function find(): Model` returns the `T` that its interface documents."""
    base = reader.wrap(Op.SUPER, reader.self_of(method.scope.frame.holder))
    inherited = reader.wrap(Op.CALL, reader.wrap(Op.METHOD, base, method.name))
    return reader.either([declared(), inherited])


def refine(reader: Reader, draft: Draft) -> None:
    node, holder = draft.node, draft.scope.frame.holder
    if draft.label == Label.Module:
        draft.name = draft.name.replace("\\", ".")
    elif node.type == "function_call_expression":
        draft.name = draft.name if reader.is_test else ""
    elif draft.label in TYPE_LABELS:
        _bases(reader, draft)
    elif node.type == "enum_case":
        draft.type = partial(reader.self_of, holder)
    elif node.type == "property_element":
        tag = next(tags(reader, node.parent, "var"), None)
        if tag or draft.part("type"):
            draft.type = _declared(reader, draft.part("type"), tag, node.start_byte)
    elif draft.label != Label.Variable:
        _refine_function(reader, draft)
    # All is public unless it is marked, so the table of modifiers marks what is not.
    draft.traits ^= Trait.EXPORTED
