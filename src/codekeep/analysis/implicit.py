"""Code that runs although no call names it: protocols, framework overrides and test set-up."""

import re
import sys
from collections.abc import Callable, Iterator
from functools import cache

from codekeep.analysis.mentions import holders_of
from codekeep.analysis.name_forms import name_forms
from codekeep.analysis.stored_facts import StoredFacts
from codekeep.languages import registry
from codekeep.languages.file_kinds import is_prose
from codekeep.model.facts import Expression, Op, Runs
from codekeep.model.source_paths import nearest
from codekeep.model.vocabulary import TYPE_LABELS, EdgeType, Label, Trait
from codekeep.store.graph import Graph, Node
from codekeep.store.ids import file_of, is_symbol
from codekeep.store.queries.edges import open_calls_named
from codekeep.store.queries.files import files_with_ids
from codekeep.text.occurrences import occurrences

# Reads lines `first` to `last` of a file.
ReadLines = Callable[[str, int, int], list[str]]

INHERITANCE = (EdgeType.INHERITS, EdgeType.IMPLEMENTS)


def is_case(node: Node) -> bool:
    """A test, or a group of them. A fixture may be named like one."""
    return node.flags & (Trait.TEST | Trait.FIXTURE) == Trait.TEST


def is_protocol(node: Node, is_idle: bool = True) -> bool:
    """Whether code outside may call it for its name alone. `is_idle`: no product code calls it."""
    return registry.conventions(node.language).is_protocol(node.name, is_idle)


def is_private(node: Node) -> bool:
    return registry.conventions(node.language).is_private(node.name, node.flags)


class Implicit:
    """Answers are kept, so one serves a single question."""

    def __init__(self, graph: Graph, read: ReadLines) -> None:
        self._graph = graph
        self.read = read
        self.facts = StoredFacts(graph)
        self.node = cache(graph.node)
        self.has_foreign_base: Callable[[Node], bool] = cache(self._has_foreign_base)
        self._is_record: Callable[[Node], bool] = cache(self._derives_from_record)
        self.head = cache(self._head)
        self._type_named = cache(self._find_type)
        self._bases = cache(lambda id: [site.node for site in graph.callees(id, INHERITANCE)])

    def lines_of(self, path: str) -> list[str]:
        return self.read(path, 1, sys.maxsize)

    def owner(self, member: Node) -> Node | None:
        """The type of a method or field, which may be written apart from it."""
        if not member.prefix or member.parent is None:
            return None
        parent = self.node(member.parent)
        if parent.label in TYPE_LABELS and not parent.flags & Trait.EXTENSION:
            return parent
        if member.label != Label.Method:
            return None
        return self._type_named(member.owner_name, member.path)

    def may_be_called_by_base(self, method: Node, owner: Node, *, is_used: bool) -> bool:
        """Whether a base from outside the project may call it.

        Nothing is known of most such bases. That of a stored record calls its hooks, and what it
        is told to call, as in `before_save :shout`.
        """
        if not self.has_foreign_base(owner):
            return False
        if self._calls_its_base(method):
            return True
        if not self._is_record(owner):
            return not is_used
        is_hook = re.match(registry.conventions(method.language).record_hooks, method.name)
        return not is_used and bool(is_hook or self._is_named_without_a_call(method))

    def mixed_into(self, method: Node, mixin: Node) -> Iterator[Node]:
        """The heirs in which an unused method may stand for that of another of their bases."""
        if method.label == Label.Method and not registry.conventions(method.language).checks_types:
            for heir in (site.node for site in self._graph.callers(mixin.id, INHERITANCE)):
                others = {node.id for node, _ in self._lineage(heir)} - {mixin.id, heir.id}
                namesakes = self._graph.named(method.name) if others else []
                overrides = any(each.parent in others for each in namesakes)
                if overrides or self.may_be_called_by_base(method, heir, is_used=False):
                    yield heir

    def _is_named_without_a_call(self, method: Node) -> bool:
        """A file that may call it is followed by that call, unless it is a template."""
        calls = open_calls_named(self._graph, [method.name])
        calling = {file_of(call.source) for call in calls if call.language == method.language}
        forms = name_forms(method)
        holders = {file for form in forms for file in holders_of(self._graph, form) or ()}
        others = files_with_ids(self._graph, holders - calling - {method.file})
        is_elsewhere = not all(is_prose(file.path) for file in others)
        return is_elsewhere or self._is_named_around(method, forms)

    def _is_named_around(self, method: Node, forms: list[str]) -> bool:
        """In its own file, outside its own lines."""
        text = "\n".join(self.lines_of(method.path)).encode()
        lines = (each.line for form in forms for each in occurrences(text, form.encode()))
        return not all(method.start_line <= line <= method.end_line for line in lines)

    def _calls_its_base(self, method: Node) -> bool:
        """`def save(self): super().save()`"""
        facts = self.facts.of(method.path)
        return facts is not None and any(
            _member_of_base(expression, facts.expressions) == method.name
            for _, expression, _, line in facts.sites
            if method.start_line <= line <= method.end_line
        )

    def only_checks_for(self, user: int, type_name: str) -> bool:
        """Whether a symbol names a type only to test values against it.

        The facts hold a symbol's first use of a type and no other, so this reads its text.
        """
        node = self.node(user)
        test = registry.conventions(node.language).type_test
        text = self.read(node.path, node.start_line, node.end_line) if test else []
        lines = [line for line in text if type_name in line]
        return bool(lines) and all(re.search(test, line) for line in lines)

    def only_exports(self, user: int, line: int) -> bool:
        """Whether a use is an entry of `__all__ = ["Pool"]` or its like."""
        if is_symbol(user):
            return False
        name = registry.conventions(self.node(user).language).export_list
        holder = self._graph.enclosing(file_of(user), line) if name else None
        return holder is not None and holder.name == name

    def _head(self, node: Node) -> str:
        """The decorators, and whatever else stands before a definition's name."""
        symbol = self.facts.symbol(node)
        name_line = node.start_line + (symbol.head_lines if symbol else 0)
        *above, last = self.read(node.path, node.start_line, name_line) or [""]
        return "\n".join([*above, last.partition(node.name)[0]])

    def runs_only_as_program(self, path: str, line: int) -> bool:
        """Whether a top-level line is under `if __name__ == "__main__"` or its like."""
        return self.facts.is_in_region(path, line, Runs.AS_PROGRAM)

    def _has_foreign_base(self, start: Node) -> bool:
        """Whether a type derives from one outside the project, whose code may call any method."""
        conventions = registry.conventions(start.language)
        for node, bases in self._lineage(start) if conventions.bases_call_heirs else ():
            symbol = self.facts.symbol(node)
            if symbol and len(set(symbol.base_names) - conventions.inert_bases) > len(bases):
                return True
        return False

    def _derives_from_record(self, start: Node) -> bool:
        known = registry.conventions(start.language).record_bases
        last_names = {name.rpartition(".")[2] for name in known}
        for node, _ in self._lineage(start) if known else ():
            symbol = self.facts.symbol(node)
            if symbol and not last_names.isdisjoint(symbol.base_names):
                facts = self.facts.of(node.path)
                written = {_dotted(base, facts.expressions) for base in symbol.bases if facts}
                if known & {*written, *symbol.base_names}:
                    return True
        return False

    def _lineage(self, start: Node) -> Iterator[tuple[Node, list[Node]]]:
        """A type and all that it derives from in the project, each with its own bases."""
        pending, seen = [start], {start.id}
        while pending:
            node = pending.pop()
            bases = self._bases(node.id)
            yield node, bases
            pending += [base for base in bases if base.id not in seen]
            seen.update(base.id for base in bases)

    def _find_type(self, name: str, path: str) -> Node | None:
        types = [
            node
            for node in self._graph.named(name)
            if node.name == name and node.label in TYPE_LABELS and not node.flags & Trait.EXTENSION
        ]
        paths = nearest(path, [node.path for node in types])
        near = (node for node in types if node.path in paths)
        return min(near, key=lambda node: node.qualified_name, default=None)


def _dotted(expression: int, expressions: list[Expression]) -> str:
    """`models.Model`, as a base is written."""
    op, name, operands = expressions[expression]
    names = [name]
    while operands and op not in Op.OF_SYMBOL:
        op, name, operands = expressions[operands[0]]
        names.append(name)
    return ".".join(filter(None, reversed(names)))


def _member_of_base(expression: int, expressions: list[Expression]) -> str:
    """`save` for `super().save(now)`, and nothing for what is not a member of a base."""
    op, name, operands = expressions[expression]
    while op in (Op.CALL, Op.APPLY):
        op, name, operands = expressions[operands[0]]
    if op not in (Op.MEMBER, Op.METHOD):
        return ""
    op, _, operands = expressions[operands[0]]
    if op == Op.CLASS_OF:
        op, _, _ = expressions[operands[0]]
    return name if op == Op.SUPER else ""
