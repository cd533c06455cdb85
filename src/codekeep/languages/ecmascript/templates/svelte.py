"""A Svelte file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.forms import child_of_type
from codekeep.extract.reader import Reader
from codekeep.extract.scopes import Draft
from codekeep.languages.ecmascript.templates.component import Component, as_function, macro_call
from codekeep.languages.ecmascript.templates.markup import Markup, line, text
from codekeep.languages.ecmascript.templates.output import Prop, is_path, separated
from codekeep.languages.ecmascript.templates.template_names import rows
from codekeep.languages.untyped.lifted import Lifted, joined
from codekeep.model.facts import Op
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_HOLD_AN_EXPRESSION = "expression html_expr if_start_expr else_if_expr key_start_expr"
_KEYED = re.compile(r"(?<=[\w\]}\s])\(")
_BRACES = re.compile(r"\{((?:[^{}]++|\{[^{}]*+\})*+)\}")
_HANDLER = re.compile(r"on:?[a-z]")
_ACTION = re.compile(r"(?:use|transition|in|out|animate):(\w+)")


def lift(host: str, path: str, source: bytes) -> Lifted:
    markup = SvelteMarkup()
    markup.read("svelte", source)
    scripts = markup.scripts
    pieces = [*scripts.pieces, *as_function(markup.output.pieces, source)]
    return joined(scripts.language, pieces, SvelteComponent(rows(scripts.pieces)).adapt)


def _component(tag: Node) -> str:
    name = text(child_of_type(tag, "tag_name"))
    return name if is_path(name) and (name[0].isupper() or "." in name) else ""


class SvelteMarkup(Markup):
    def __init__(self) -> None:
        super().__init__()
        self._written: set[int] = set()  # the ids of expressions that their attribute wrote
        self.rules |= dict.fromkeys(_HOLD_AN_EXPRESSION.split(), self._expression)
        self.rules |= dict.fromkeys(("start_tag", "self_closing_tag"), self._tag)
        self.rules |= {
            "end_tag": self._end_tag,
            "attribute_value": self._quoted,
            "each_statement": self._each,
            "await_statement": self._await,
            "snippet_statement": self._snippet,
            "render_expr": self._render,
            "const_expr": self._constant,
        }

    def _expression(self, node: Node) -> None:
        code = child_of_type(node, "raw_text_expr")
        if code and code.id not in self._written:
            self.output.expression(line(code), text(code))

    def _tag(self, tag: Node) -> None:
        component, props = _component(tag), []
        for attribute in tag.children:
            if attribute.type == "attribute" and (prop := self._attribute(attribute)):
                props.append(prop)
        if component:
            self.output.render(line(tag), component, props)
        else:
            for at, _, value in props:
                self.output.expression(at, value)

    def _attribute(self, attribute: Node) -> Prop | None:
        """Gives a prop, such as `total={sum}` or `{total}`. Writes the code of anything else."""
        written = child_of_type(attribute, "attribute_name") or attribute
        braces = child_of_type(attribute, "expr_attribute_value")
        holder = (braces and braces.named_child(0)) or written
        code = child_of_type(holder, "raw_text_expr")
        name, value, at = text(written).strip("{ }"), text(code), line(code or attribute)
        if code:
            self._written.add(code.id)
        if action := _ACTION.match(name):
            self.output.add(at, f";{action[1]}({value});")
        elif name.startswith("bind:"):
            self.output.assigned(at, value or name.removeprefix("bind:"))
        elif _HANDLER.match(name) and braces and is_path(value):
            self.output.add(at, f";{value}();")
        elif name.isidentifier():
            return at, name, value or "0"
        else:
            self.output.expression(at, value)
        return None

    def _quoted(self, node: Node) -> None:
        """The grammar takes `"of {total}"` for text."""
        at = line(node)
        for place, part in enumerate(_BRACES.split(text(node))):
            if place % 2:
                self.output.expression(at, part)
            at += part.count("\n")

    def _end_tag(self, node: Node) -> None:
        self.output.expression(line(node), _component(node))

    def _each(self, node: Node) -> str:
        """`{#each rows as row, index (row.id)}`"""
        head = node.children[0]
        items, named = (
            text(child_of_type(head, "raw_text_each")),
            child_of_type(head, "raw_text_expr"),
        )
        if not items:
            self._expression(head)
            return ""
        names, *key = _KEYED.split(text(named), 1)
        item, *counters = separated(names, ",")
        closing = self.output.open_loop(line(head), item.strip() or "$item", items)
        closing = self.output.open_unknowns(line(head), ",".join(counters)) + closing
        self.output.expression(line(head), "".join(f"({each}" for each in key))
        return closing

    def _await(self, node: Node) -> str:
        """`{#await load() then cart}`, or with `{:then cart}` further down."""
        head = node.children[0]
        promise = child_of_type(head, "raw_text_await")
        named = child_of_type(head, "raw_text_expr")
        if promise is None:
            branch = child_of_type(node, "then_statement")
            promise, named = named, branch and child_of_type(branch.children[0], "raw_text_expr")
        value = f"await ({text(promise) or 0})"
        return self.output.open_binding(line(head), text(named).strip() or "$item", value)

    def _snippet(self, node: Node) -> str:
        """`{#snippet row(item)}` defines a function."""
        head = node.children[0]
        name, parameters = child_of_type(head, "snippet_name"), child_of_type(head, "raw_text_expr")
        self.output.add(line(head), f";function {text(name)}({text(parameters)}) {{")
        return "}"

    def _render(self, node: Node) -> None:
        """`{@render row(item)}`"""
        self.output.expression(line(node), text(node).removeprefix("{@render").removesuffix("}"))

    def _constant(self, node: Node) -> None:
        self.output.add(line(node), f";const {text(child_of_type(node, 'raw_text_expr'))};")


class SvelteComponent(Component):
    props_call: Node | None = None

    def declare(self, reader: Reader, draft: Draft, program: Node) -> None:
        self.props_call = macro_call(reader, program, "$props")

    def props(self, reader: Reader) -> int:
        """`let { total }: Props = $props()`, or each `export let total`."""
        if self.props_call and (declarator := self.props_call.parent):
            return reader.type(declarator.child_by_field_name("type"))
        exported = {
            draft.name: reader.emit(Op.SYMBOL, "", draft.index)
            for draft in reader.drafts
            if draft.label == Label.Variable and draft.traits & Trait.EXPORTED
        }
        return forms.record(reader, exported) if exported else 0

    def free_name(self, reader: Reader, name: str, node: Node) -> int:
        """`$cart` reads the store `cart`."""
        return reader.name(name.removeprefix("$") or name, node.start_byte)
