"""Angular's components: their templates, inline or in a file, their selectors, and pipes."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from codekeep.extract.forms import unquoted
from codekeep.extract.headers import SIGNATURE_LENGTH
from codekeep.extract.reader import Reader
from codekeep.extract.scopes import Draft
from codekeep.extract.spec import Syntax
from codekeep.languages.ecmascript import spaces
from codekeep.languages.ecmascript.literals import arguments_of, called_name, entries
from codekeep.languages.ecmascript.templates.angular_markup import translate
from codekeep.languages.ecmascript.templates.output import STRING
from codekeep.languages.ecmascript.templates.template_names import (
    TemplateScope,
    implicit_member,
    rows,
)
from codekeep.languages.untyped.lifted import Lifted, Piece, joined
from codekeep.model import source_paths
from codekeep.model.facts import Op, Symbol
from codekeep.model.hashes import name_key
from codekeep.model.vocabulary import Label, Trait

if TYPE_CHECKING:
    from tree_sitter import Node

_TEMPLATE_URL = "templateUrl"
_INLINE = re.compile(
    rf"(?P<decorator>@Component\()|\btemplate\s*+:\s*+(?P<text>{STRING})"
    r"|\bclass\s++(?P<owner>[\w$]++)",
    re.DOTALL,
)
# `app-row`, `[appTip]` or `button[appTip]`.
_SELECTOR = re.compile(r"\s*+(?:([\w-]++)|[\w-]*+(\[[\w-]++\]))\s*+")


def lift(host: str, path: str, source: bytes) -> Lifted:
    text = source.decode()
    if host == "html":
        return joined("typescript", _block("", translate(text, 1)), FileTemplate(0).adapt)
    pieces, scope = [Piece(1, source)], Classes(text.count("\n") + 1)
    for owner, template in _inline_templates(text):
        scope.add_template(owner, template)
        pieces += template
    lifted = joined(host, pieces, scope.adapt)
    return lifted if len(pieces) > 1 else lifted._replace(lines=[])


def _block(parameters: str, code: list[Piece]) -> list[Piece]:
    head = f";(function ({parameters}) {{".encode()
    return [Piece(code[0].line, head), *code, Piece(code[-1].line, b"});")]


def _inline_templates(source: str) -> list[tuple[str, list[Piece]]]:
    """The name of each class that follows `@Component({ template: "..." })`, and that code."""
    found: list[tuple[str, list[Piece]]] = []
    code: list[Piece] = []
    is_in_decorator, line, position = False, 1, 0
    for match in _INLINE.finditer(source):
        if match["text"] and is_in_decorator:
            line += source.count("\n", position, match.start("text"))
            position = match.start("text")
            code = translate(match["text"][1:-1], line)
        elif match["owner"] and code:
            found.append((match["owner"], _block(f"this: {match['owner']}", code)))
            code = []
        is_in_decorator = bool(match["decorator"])
    return found


class FileTemplate(TemplateScope):
    """Its names are members of the class whose `templateUrl` it is."""

    def adapt(self, syntax: Syntax) -> Syntax:
        adapted = super().adapt(syntax)
        return replace(adapted, values={**adapted.values, "this": self._this})

    def _this(self, reader: Reader, node: Node) -> int:
        space = reader.emit(Op.NAMESPACE, spaces.TEMPLATE + reader.path)
        return reader.instance(reader.emit(Op.MEMBER, _TEMPLATE_URL, space))

    def free_name(self, reader: Reader, name: str, node: Node) -> int:
        return implicit_member(reader, name, self._this(reader, node))


class _Handle(NamedTuple):
    """What a template knows a class by. It is a variable in the class, which holds that class."""

    space: str
    name: str
    holder: Draft
    string: Node


class Classes(TemplateScope):
    """A file of TypeScript that imports Angular. The code of its inline templates follows it."""

    def __init__(self, first_row: int) -> None:
        super().__init__(first_row)
        self.handles: list[_Handle] = []
        self.owners: list[str] = []
        self.last_lines = [first_row]  # of the file's own code, and then of each template

    def add_template(self, owner: str, code: list[Piece]) -> None:
        self.owners.append(owner)
        self.last_lines.append(self.last_lines[-1] + rows(code))

    def adapt(self, syntax: Syntax) -> Syntax:
        adapted = super().adapt(syntax)
        values = adapted.values if self.owners else syntax.values
        return replace(adapted, values=values, refine=self._refine)

    def free_name(self, reader: Reader, name: str, node: Node) -> int:
        return implicit_member(reader, name, self.base.values["this"](reader, node))

    def _refine(self, reader: Reader, draft: Draft) -> None:
        if self.base.refine:
            self.base.refine(reader, draft)
        if draft.label == Label.Class:
            for decorator in dict.fromkeys(
                [*(draft.extent or draft.node).children, *draft.node.children]
            ):
                if decorator.type == "decorator" and (call := decorator.named_child(0)):
                    self._read_decorator(reader, draft, call)

    def _read_decorator(self, reader: Reader, draft: Draft, call: Node) -> None:
        kind, settings = called_name(call), entries(next(iter(arguments_of(call)), None))
        strings = {key: node for key, node in settings.items() if node.type == "string"}
        found: list[_Handle] = []
        if kind == "Pipe" and (node := strings.get("name")):
            found.append(_Handle(spaces.PIPES, unquoted(reader.text(node)), draft, node))
        if kind in ("Component", "Directive") and (node := strings.get("selector")):
            tags = map(_SELECTOR.fullmatch, unquoted(reader.text(node)).split(","))
            names = [tag[1] or tag[2] for tag in tags if tag]
            found += [_Handle(spaces.SELECTORS, name, draft, node) for name in names]
        if kind == "Component" and (node := strings.get(_TEMPLATE_URL)):
            url = unquoted(reader.text(node))
            path = source_paths.joined(source_paths.folder_of(reader.path), url)
            found.append(_Handle(spaces.TEMPLATE + path, _TEMPLATE_URL, draft, node))
            reader.add_dependency(reader.emit(Op.MODULE, f"./{url}"), node)
        self.handles += found

    def finish(self, reader: Reader) -> None:
        for handle in self.handles:
            if handle.holder.index and not reader.is_full(len(reader.symbols)):
                reader.symbols.append(_symbol(reader, handle))
        if self.owners:
            self._give_sites_to_classes(reader)
        super().finish(reader)

    def _give_sites_to_classes(self, reader: Reader) -> None:
        classes = {each.name: each.index for each in reader.drafts if each.label == Label.Class}
        for place, (kind, target, source, line) in enumerate(reader.sites):
            if not source and (template := bisect_left(self.last_lines, line)):
                owner = self.owners[min(template, len(self.owners)) - 1]
                reader.sites[place] = (kind, target, classes.get(owner, 0), line)


def _symbol(reader: Reader, handle: _Handle) -> Symbol:
    holder, line = handle.holder, handle.string.start_point[0] + 1
    place = (holder.index, f"{holder.prefix}{holder.name}.", "", line, line)
    signature = reader.text(handle.string.parent or handle.string)[:SIGNATURE_LENGTH]
    traits = Trait.UNNAMED | Trait.PARAMETER
    symbol = Symbol(
        Label.Variable, handle.name, *place, signature, "", traits, name_key(handle.name), 0
    )
    symbol.type = reader.emit(Op.SYMBOL, "", holder.index)
    spaces.file_in(handle.space, symbol)
    return symbol
