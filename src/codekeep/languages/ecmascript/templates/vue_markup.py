"""Translates the template of a Vue file."""

import re
from typing import NamedTuple

from tree_sitter import Node

from codekeep.extract.forms import child_of_type
from codekeep.languages.ecmascript.spaces import pascal_case
from codekeep.languages.ecmascript.templates.markup import Markup, line, text
from codekeep.languages.ecmascript.templates.output import ROWS, Prop, is_path, separated

_LOOP = re.compile(r"\s*+(.+?)\s(?:in|of)\s(.*)", re.DOTALL)
_PROP = re.compile(r"(:|v-bind:|v-model:|)((?!v-)[a-zA-Z][\w-]*+)(?:\.[\w.]*)?")
_COMPONENT = re.compile(r"[A-Z][\w.-]*|[a-z]\w*-[\w-]+")
_STATEMENTS = re.compile(r";|^\s*(?:return|if)\b")
_SLOTS = ("#", "v-slot", "slot-scope")
_SLOT_PROPS = "({ ...$slot, ...{ item: $row, row: $row, data: $row } })"
_TYPED_PATTERN = re.compile(r"^\s*+\w++\s*+:|\}\s*+[:=]|,[^},]*+$")


class Attribute(NamedTuple):
    name: str
    value: str
    line: int  # of the value, if it has one


def _attribute(node: Node) -> Attribute:
    quoted = child_of_type(node, "quoted_attribute_value") or node
    value = child_of_type(quoted, "attribute_value")
    return Attribute(text(node).partition("=")[0].strip(), text(value), line(value or node))


def _attributes(tag: Node) -> list[Attribute]:
    return [_attribute(each) for each in tag.children if each.type.endswith("attribute")]


def _takes_slot_props(attribute: Attribute) -> bool:
    return bool(attribute.value.strip()) and attribute.name.startswith(_SLOTS)


def _fills_slots(element: Node) -> bool:
    """With `v-slot` on itself, or with a `<template>` right inside it."""
    inside = element.named_children
    return any(each.type == "template_element" for each in inside) or "v-slot" in text(inside[0])


def camel_case(name: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), name)


def _callee(tag: str) -> str:
    """`<price-tag>` is `PriceTag`, and `<Form.Row>` a member of what the script imports."""
    if not _COMPONENT.fullmatch(tag):
        return ""
    return tag if "." in tag and is_path(tag) else f"$component.{pascal_case(tag)}"


class VueMarkup(Markup):
    def __init__(self) -> None:
        super().__init__()
        self.rules |= dict.fromkeys(("element", "template_element"), self._element)
        self.rules |= {"interpolation": self._interpolation, "end_tag": self._end_tag}
        self.rules["ERROR"] = self._unclosed

    def _interpolation(self, node: Node) -> None:
        if code := child_of_type(node, "raw_text"):
            self.output.expression(line(code), text(code))

    def _end_tag(self, node: Node) -> None:
        if callee := _callee(text(child_of_type(node, "tag_name"))):
            self.output.expression(line(node), callee)

    def _element(self, node: Node) -> str:
        tag = child_of_type(node, "start_tag", "self_closing_tag")
        return self._tag(tag, _fills_slots(node)) if tag else ""

    def _unclosed(self, node: Node) -> None:
        """In a half-written template, tags may belong to no element."""
        for tag in node.children:
            if tag.type in ("start_tag", "self_closing_tag"):
                self.output.add(line(tag), self._tag(tag))

    def _tag(self, tag: Node, fills_slots: bool = False) -> str:
        attributes = _attributes(tag)
        closing = "".join(self._loop(each) for each in attributes if each.name == "v-for")
        props = [prop for each in attributes if (prop := self._prop_or_directive(each))]
        name = text(child_of_type(tag, "tag_name"))
        if callee := _callee(name):
            closing = self._component(tag, callee, props, fills_slots) + closing
        elif name == "slot" and any(key != "name" for _, key, _ in props):
            self.output.render(line(tag), "", props, "return ")
        else:
            for at, _, value in props:
                self.output.expression(at, value)
        for each in filter(_takes_slot_props, attributes):
            closing = self._slot(each) + closing
        return closing

    def _component(self, tag: Node, callee: str, props: list[Prop], fills_slots: bool) -> str:
        """A component returns what its own `<slot :total="sum">` passes."""
        lists = [(at, value) for at, key, value in props if key in ROWS and value != "0"]
        closing = self.output.open_rows(*lists[0]) if lists and tag.type == "start_tag" else ""
        self.output.render(line(tag), callee, props, "{ const $slot = " * fills_slots)
        return closing + "}" * fills_slots

    def _slot(self, attribute: Attribute) -> str:
        """`#default="{ total }"`. A library's table passes one of its rows, under some name."""
        if _TYPED_PATTERN.search(attribute.value):
            return self.output.open_unknowns(attribute.line, attribute.value)
        return self.output.open_binding(attribute.line, attribute.value, _SLOT_PROPS)

    def _loop(self, attribute: Attribute) -> str:
        """`v-for="(row, index) in rows"`"""
        loop = _LOOP.fullmatch(attribute.value)
        if loop is None:
            return ""
        item, *counters = separated(loop[1].strip().removeprefix("(").removesuffix(")"), ",")
        at = attribute.line + attribute.value.count("\n", 0, loop.start(2))
        closing = self.output.open_loop(at, item, loop[2])
        return self.output.open_unknowns(at, ",".join(counters)) + closing if counters else closing

    def _prop_or_directive(self, attribute: Attribute) -> Prop | None:
        """Gives a prop, as `:unit-price="price"` is, and writes the code of anything else."""
        name, value, at = attribute
        prop = _PROP.fullmatch(name)
        if name.startswith("v-model") and value:
            self.output.assigned(at, value)
            return (at, camel_case(prop[2]) if prop else "modelValue", "0")
        if prop:
            key = camel_case(prop[2])
            # `:price` alone is short for `:price="price"`.
            return (at, key, ((value.strip() and value) or key) if prop[1] else "0")
        if value and name.startswith(("@", "v-on:")):
            self._handler(at, value)
        elif value and name != "v-for" and not name.startswith(_SLOTS):
            self.output.expression(at, value)
        return None

    def _handler(self, at: int, code: str) -> None:
        """`@click="save"` calls `save`."""
        if is_path(code):
            self.output.add(at, f";{code.rstrip()}();")
        elif _STATEMENTS.search(code):
            self.output.add(at, f";{{{code}\n}}" if "//" in code else f";{{{code}}}")
        else:
            self.output.expression(at, code)
