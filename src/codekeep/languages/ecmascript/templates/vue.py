"""A Vue file, with `<script setup>` or with an object of options."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from codekeep.extract import forms
from codekeep.extract.reader import Reader, children
from codekeep.extract.scopes import Draft, Lazy, unknown
from codekeep.extract.spec import Syntax
from codekeep.languages.ecmascript import spaces
from codekeep.languages.ecmascript.frameworks import options, react
from codekeep.languages.ecmascript.literals import (
    arguments_of,
    entries,
    key_of,
    merged,
    returned_literal,
    type_arguments,
)
from codekeep.languages.ecmascript.templates.component import Component, as_function, macro_call
from codekeep.languages.ecmascript.templates.template_names import implicit_member, rows
from codekeep.languages.ecmascript.templates.vue_markup import VueMarkup
from codekeep.languages.untyped.lifted import Lifted, joined
from codekeep.model.facts import Bind, Op
from codekeep.model.vocabulary import EdgeType, Trait

if TYPE_CHECKING:
    from tree_sitter import Node


def lift(host: str, path: str, source: bytes) -> Lifted:
    markup = VueMarkup()
    markup.read("vue", source)
    scripts = markup.scripts
    component = VueComponent(rows(scripts.pieces), scripts.has_attribute("setup"))
    pieces = [*scripts.pieces, *as_function(markup.output.pieces, source)]
    return joined(scripts.language, pieces, component.adapt)


class VueComponent(Component):
    def __init__(self, first_row: int, has_setup_script: bool) -> None:
        super().__init__(first_row)
        self.has_setup_script = has_setup_script
        self.options: Node | None = None
        self.props_call: Node | None = None
        self.script_names: set[str] = set()
        self._instance: int | None = None

    def adapt(self, syntax: Syntax) -> Syntax:
        adapted = super().adapt(syntax)
        values = {**adapted.values, "call_expression": self._call}
        return replace(adapted, values=values, expected=self._expected)

    def declare(self, reader: Reader, draft: Draft, program: Node) -> None:
        self.options = _exported_options(program)
        self.props_call = macro_call(reader, program, "defineProps")
        self.script_names = _top_level_names(reader)
        sections = entries(self.options)
        given = arguments_of(self.props_call) if self.props_call else []
        for entry, value in _props(reader, sections.get("props") or next(iter(given), None)):
            _add_member(reader, draft, entry, value)
        for entry in children(returned_literal(sections.get("data"))):
            if entry.type == "pair":
                _add_member(reader, draft, entry, reader.lazy(entry.child_by_field_name("value")))
        if self.options:
            reader.notes(options.Declared)[self.options.id] = partial(self._fields, reader)
        _expose(reader, draft, macro_call(reader, program, "defineExpose"))
        _register_components(reader, sections.get("components"))
        self._call_hooks(reader, sections)

    def _call_hooks(self, reader: Reader, sections: dict[str, Node]) -> None:
        """Rendering runs `setup()`, `mounted()` and the like."""
        for hook in sections.values():
            if (draft := reader.defined.get(hook.id)) and draft.index:
                called = reader.emit(Op.SYMBOL, "", draft.index)
                reader.sites.append((EdgeType.CALLS, called, self.index, draft.first_row + 1))

    def _fields(self, reader: Reader) -> int:
        return reader.instance(reader.emit(Op.SYMBOL, "", self.index))

    def props(self, reader: Reader) -> int:
        declared = type_arguments(reader, self.props_call) if self.props_call else []
        return declared[0] if declared else self._fields(reader)

    def free_name(self, reader: Reader, name: str, node: Node) -> int:
        """Only `<script setup>` shows its own names to the template."""
        plain = reader.name(name, node.start_byte)
        if self.has_setup_script and name in self.script_names:
            return plain
        if self._instance is None:
            members = options.instance(reader, self.options) if self.options else 0
            self._instance = merged(reader, [self.props(reader), members])
        if self.has_setup_script or not self.options or name[:1].isupper():
            return reader.first(name, [plain, reader.emit(Op.MEMBER, name, self._instance)])
        return implicit_member(reader, name, self._instance)

    def _call(self, reader: Reader, node: Node) -> int:
        if node == self.props_call:
            return self.props(reader)
        return self.base.values["call_expression"](reader, node)

    def _expected(self, reader: Reader, node: Node) -> int:
        """`setup(props)` is given the props."""
        entry = node.parent if node.parent and node.parent.type == "pair" else node
        if self.options and entry.parent == self.options and key_of(entry) == "setup":
            return reader.emit(Op.BUILTIN, forms.FUNCTION, 0, self.props(reader))
        return self.base.expected(reader, node) if self.base.expected else 0

    def _import_by_tags(self, reader: Reader) -> None:
        """A tag that nothing here declares is where its file is imported, if that is automatic."""
        table, declared = list(reader.expressions), _imported_names(reader) | self.script_names
        for kind, expression, _, line in list(reader.sites):
            op, tag, operands = table[expression]
            is_tag = op == Op.MEMBER and table[operands[0]] == (Op.NAMESPACE, spaces.COMPONENTS, ())
            if is_tag and kind == EdgeType.CALLS and tag not in declared:
                declared.add(tag)
                file = reader.emit(
                    Op.MEMBER, tag, reader.emit(Op.NAMESPACE, spaces.COMPONENT_FILES)
                )
                reader.sites.append((EdgeType.IMPORTS, file, 0, line))

    def finish(self, reader: Reader) -> None:
        self._import_by_tags(reader)
        super().finish(reader)
        if self.index:
            symbol, slots = reader.symbols[self.index], reader.drafts[self.index - 1].values
            symbol.type = merged(reader, [passed() for passed in slots])
            spaces.file_in(spaces.COMPONENTS, symbol)


def _exported_options(program: Node) -> Node | None:
    """The object in `export default {...}` or `export default defineComponent({...})`."""
    for statement in program.children:
        is_export = statement.type == "export_statement"
        if value := is_export and statement.child_by_field_name("value"):
            candidates = [value, *arguments_of(value)]
            return next((each for each in candidates if each.type == "object"), None)
    return None


def _top_level_names(reader: Reader) -> set[str]:
    named = (draft for draft in reader.drafts if not draft.traits & Trait.UNNAMED)
    defined = {draft.name for draft in named if not draft.scope.frame.symbol}
    return defined | _imported_names(reader)


def _imported_names(reader: Reader) -> set[str]:
    return {binding.name for binding in reader.bindings if binding.kind == Bind.IMPORT}


def _props(reader: Reader, declaration: Node | None) -> Iterator[tuple[Node, Lazy]]:
    """`["title"]`, `{ title: String }` and `{ cart: { type: Object as PropType<Cart> } }`."""
    for entry in children(declaration):
        if entry.type == "string":
            yield entry, unknown
        elif entry.type == "pair" and (value := entry.child_by_field_name("value")):
            yield entry, partial(_prop_type, reader, entries(value).get("type", value))


def _prop_type(reader: Reader, maker: Node) -> int:
    """What `Cart`, `Object as () => Cart` and `Object as PropType<Cart>` make."""
    cast = children(maker)[-1] if maker.type == "as_expression" else None
    if cast and cast.type == "generic_type":
        return sum(type_arguments(reader, cast)[:1])
    if cast:
        return reader.wrap(Op.CALL, reader.type(cast))
    return 0 if maker.text == b"Object" else reader.instance(reader.value(maker))


def _add_member(reader: Reader, component: Draft, entry: Node, value: Lazy) -> None:
    if (name := key_of(entry)).replace("$", "_").isidentifier():
        reader.add_field(component, name, value, entry.child_by_field_name("key") or entry, entry)


def _expose(reader: Reader, component: Draft, call: Node | None) -> None:
    """After `defineExpose({ open })`, a parent's reference to the component has `open`."""
    for name, value in entries(next(iter(arguments_of(call)), None) if call else None).items():
        reader.add_field(component, name, reader.lazy(value))


def _register_components(reader: Reader, registered: Node | None) -> None:
    """`components: { "cart-row": Row, Later: () => import("./Later.vue") }` names two tags."""
    for key, value in entries(registered).items():
        tag = spaces.pascal_case(key)
        if reader.text(value) != tag:
            reader.add_binding(Bind.IMPORT, tag, partial(_registered, reader, value))


def _registered(reader: Reader, value: Node) -> int:
    return react.loaded_by(reader, value) or reader.value(value)
