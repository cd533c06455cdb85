"""Translates an Angular template.

The grammar for HTML loses its way in `@if (a < b) {`, so the text is scanned instead.
"""

import re
from collections import Counter
from typing import NamedTuple

from codekeep.languages.ecmascript.templates.angular_expressions import translated
from codekeep.languages.ecmascript.templates.output import (
    NAME,
    ROWS,
    STRING,
    ScriptWriter,
    separated,
)
from codekeep.languages.untyped.lifted import Piece
from codekeep.model.language import words

_INTERPOLATION = r"\{\{(?P<shown>.{0,2000}?)\}\}"
_BLOCKS = r"else\s+if|if|else|for|empty|switch|case|default|defer|placeholder|loading|error"
_MARKUP = re.compile(
    rf"""<!--(?:.*?-->|.*)
    |<(?P<tag>[a-zA-Z][\w:-]*+)(?P<attributes>(?:[^<>"']++|"[^"]*+"|'[^']*+')*+)>
    |</(?P<end>[\w:-]++)
    |{_INTERPOLATION}
    |@let\s++(?P<name>{NAME})\s*+=(?P<value>(?:{STRING}|[^;@])*+);
    |@(?:{_BLOCKS})\s*+(?:\((?P<head>(?:{STRING}|[^@'"`]){{0,2000}}?)\)\s*+)?(?P<block>\{{)
    |(?P<brace>[{{}}])""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s="'/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'))?""")
_SHOWN = re.compile(_INTERPOLATION, re.DOTALL)
_BOUND = re.compile(rf"[\[(]*+({NAME})[\])]*+")
_COMPONENT = re.compile(r"(?!ng-)[a-z]\w*+-[\w-]++")
# An attribute that may select a directive. Those of HTML have no capitals.
_DIRECTIVE = re.compile(
    r"[\[*(]*+(?!ng(?:If|For|Class|Style|Model|Switch|Template)|form[A-Z]|routerLink)"
    r"([a-z]++[A-Z]\w*+)[\])]*+"
)
_OUTLET = re.compile(rf"\s*+({NAME})\s*+[;,]?\s*+context\s*+:(.*)", re.DOTALL)
_REFERENCE = re.compile(rf"#{NAME}")
# Each directive looks at all the attributes beside it.
_ATTRIBUTES = 64
_IMPLICIT = "$implicit"
# A method may have a name that no function can.
_RESERVED_CALL = re.compile(
    r"(?<![\w$.])(?=(?:break|catch|continue|delete|do|export|import|new|return|switch)\()"
)
_VOID = words("area base br col embed hr img input link meta source track wbr")

_LOOP = re.compile(rf"\s*+(?:let\s++)?({NAME})\s++of\s(.*?)(?:\strackBy\b:?(.*))?", re.DOTALL)
_LET = re.compile(r"\s*+let\s")
_ALIAS = re.compile(rf"(.*?)\bas\s++({NAME})\s*+", re.DOTALL)
_LATER_ALIAS = re.compile(r";(\s*+as\s)")  # `@if (cart; as c)`
_KEYWORD = re.compile(rf"\s*+{NAME}\s*+:?")
_TRIGGER = re.compile(
    r"\s*+(?:(?:prefetch|hydrate)\s++)?(?:when\s|(?:on|minimum|after)\s.*)", re.DOTALL
)


class _Attribute(NamedTuple):
    line: int
    name: str
    value: str


def translate(template: str, first_line: int) -> list[Piece]:
    return _AngularMarkup(template, first_line).read()


class _AngularMarkup:
    def __init__(self, template: str, first_line: int) -> None:
        self.template = template
        self.output = ScriptWriter()
        self.first_line = self.line = first_line
        self.position = 0
        self.references: dict[str, Piece] = {}  # each `#name`, which the whole template sees
        self.written_references = set(_REFERENCE.findall(template))
        self.contexts: set[str] = set()  # those of templates, once an outlet has given one
        self.open: list[tuple[str, str]] = []  # a tag or a brace, and the code that closes it
        self.counts: Counter[str] = Counter()

    def read(self) -> list[Piece]:
        for found in _MARKUP.finditer(self.template):
            self._read_markup(found)
        while self.open:
            self._close(self.open[-1][0])
        return [Piece(self.first_line, b""), *self.references.values(), *self.output.pieces]

    def _line_at(self, position: int) -> int:
        """Positions are asked for in order."""
        self.line += self.template.count("\n", self.position, position)
        self.position = max(self.position, position)
        return self.line

    def _read_markup(self, found: re.Match[str]) -> None:
        line = self._line_at(found.start())
        if found["tag"]:
            self._element(found, line)
        elif found["end"] or found["brace"] == "}":
            self._close(found["end"] or "{")
        elif found["shown"]:
            self.output.expression(line, translated(found["shown"]))
        elif found["name"]:
            self.output.add(line, f";const {found['name']} = ({translated(found['value'])});")
        elif found["block"] or found["brace"]:
            self._open("{", self._clauses(line, found["head"] or ""))

    def _open(self, what: str, closing: str) -> None:
        self.open.append((what, closing))
        self.counts[what] += 1

    def _close(self, what: str) -> None:
        """With all that was left open inside it, as `<input>` is."""
        while self.counts[what]:
            inner, closing = self.open.pop()
            self.counts[inner] -= 1
            self.output.add(self.line, closing)
            if inner == what:
                break

    def _element(self, found: re.Match[str], line: int) -> None:
        tag = found["tag"]
        attributes = [
            _Attribute(self._line_at(each.start()), each[1], each[2] or each[3] or "")
            for each in _ATTRIBUTE.finditer(self.template, *found.span("attributes"))
        ]
        component = f'$selector["{tag}"]' if _COMPONENT.fullmatch(tag) else ""
        closing = self._declare(attributes, component)
        if component:
            self._render(line, component, attributes)
        self._render_directives(attributes, on_component=bool(component))
        self._give_context(attributes)
        for at, name, value in attributes:
            self._attribute(at, name, value)
            if name[1:-1] in ROWS and value and (component or name == "[dataSource]"):
                closing = self.output.open_rows(at, translated(value)) + closing
        self._open(tag, closing)
        if found["attributes"].endswith("/") or tag in _VOID:
            self._close(tag)

    def _declare(self, attributes: list[_Attribute], component: str) -> str:
        """`#cart` is the component that it stands on, and `let-row` a part of a context."""
        closing = ""
        named = [each.name[1:] for each in attributes if each.name.startswith("#")]
        context = next((name for name in named if name in self.contexts), "")
        for at, name, value in attributes:
            if name.startswith("*"):
                closing = self._clauses(at, value) + closing
            elif name.startswith("#") and name[1:].isidentifier():
                held = f" = {component}" if component and not value else ""
                self.references.setdefault(name, Piece(at, f"let {name[1:]}{held};".encode()))
            elif name.startswith("let-") and (local := name[4:].rstrip(":")).isidentifier():
                key = value if value.isidentifier() else _IMPLICIT
                given = context or f'({{ "{_IMPLICIT}": $row, row: $row, item: $row }})'
                closing = self.output.open_binding(at, f"{{ {key}: {local} }}", given) + closing
        return closing

    def _render(self, line: int, selected: str, attributes: list[_Attribute]) -> None:
        """An input is written and an output read. A literal takes its input's type."""
        self.output.add(line, f";{selected}();")
        for at, name, value in attributes:
            if member := _BOUND.fullmatch(name):
                is_object = name.startswith("[") and value.startswith("{")
                given = translated(value) if is_object else "0"
                written = "" if name.startswith("(") else f" ||= {given}"
                self.output.add(at, f";{selected}.{member[1]}{written};")

    def _render_directives(self, attributes: list[_Attribute], on_component: bool) -> None:
        """A bare `appTip` may have any input beside it, and `[appTip]` has `[appTipDelay]`.

        On a component, an attribute with a value is taken for that component's input.
        """
        for at, name, value in attributes[:_ATTRIBUTES]:
            is_member = name.startswith("(") or (on_component and value and name[0] != "*")
            if not is_member and (directive := _DIRECTIVE.fullmatch(name)):
                own = [each for each in attributes if not value or directive[1] in each.name]
                self._render(at, f'$selector["[{directive[1]}]"]', own)

    def _give_context(self, attributes: list[_Attribute]) -> None:
        """`*ngTemplateOutlet="row; context: {...}"`, or `[tip]="row" [tipContext]="{...}"`."""
        for at, name, value in attributes[:_ATTRIBUTES]:
            if name == "*ngTemplateOutlet" and (both := _OUTLET.match(value)):
                self._assign_context(_line_of(both, 2, at), both[1], next(separated(both[2], ";")))
            elif name.endswith("Context]") and value:
                for other in attributes:
                    self._assign_context(at, other.value, value)

    def _assign_context(self, line: int, template: str, context: str) -> None:
        if f"#{template}" in self.written_references:
            self.contexts.add(template)
            self.output.add(line, f";{template} = ({translated(context)});")

    def _attribute(self, line: int, name: str, value: str) -> None:
        if name.startswith("[("):
            self.output.assigned(line, value)
        elif name.startswith("("):
            self.output.add(line, ";{" + _RESERVED_CALL.sub("this.", value) + "}")
        elif name.startswith("["):
            self.output.expression(line, translated(value))
        else:
            for shown in _SHOWN.finditer(value):
                at = line + value.count("\n", 0, shown.start())
                self.output.expression(at, translated(shown["shown"]))

    def _clauses(self, line: int, text: str) -> str:
        """The head of `@for (row of rows; track row.id)`, or the value of `*ngIf="cart as c"`."""
        closing = ""
        for place, clause in enumerate(separated(_LATER_ALIAS.sub(r" \1", text), ";")):
            closing = self._clause(line, clause, is_first=not place) + closing
            line += clause.count("\n")
        return closing

    def _clause(self, line: int, clause: str, is_first: bool) -> str:
        output = self.output
        if loop := _LOOP.fullmatch(clause):
            items = aliased[1] if (aliased := _ALIAS.fullmatch(loop[2])) else loop[2]
            output.expression(line, loop[3] or "")
            return output.open_loop(_line_of(loop, 2, line), loop[1], translated(items))
        if _LET.match(clause):
            if (row := clause.split()[-1]).isidentifier() and "=" not in clause:
                return output.open_binding(line, row, "$row")  # `*matCellDef="let row"`
            names = (each.partition("=")[0].split()[-1:] for each in clause.split(","))
            return output.open_unknowns(line, ",".join(map("".join, names)))
        if alias := _ALIAS.fullmatch(clause):
            value = translated(alias[1]) if is_first and alias[1].strip() else "$event"
            return output.open_binding(line, alias[2], f"({value})")
        keyword = _TRIGGER.match(clause) or (None if is_first else _KEYWORD.match(clause))
        start = keyword.end() if keyword else 0
        output.expression(line + clause.count("\n", 0, start), translated(clause[start:]))
        return ""


def _line_of(found: re.Match[str], group: int, first: int) -> int:
    return first + found.string.count("\n", 0, found.start(group))
