"""The steps from a file's code to its facts."""

from collections.abc import Callable
from operator import attrgetter

from tree_sitter import Node, Parser

from codekeep.extract.brackets import close_brackets
from codekeep.extract.matches import Matches, matcher
from codekeep.extract.member_keys import add_keys
from codekeep.extract.reader import Reader
from codekeep.extract.sites import Sites
from codekeep.extract.spec import Spec
from codekeep.extract.sweep import sweep
from codekeep.extract.symbols import add_symbols, name_bases, set_namesakes_apart
from codekeep.model.facts import FileFacts, Symbol
from codekeep.model.marks import Mark

# Reads what a file says about services, and may add symbols for it.
MarkReader = Callable[[Reader, Node, Matches], list[Mark]]


def read_facts(
    spec: Spec, file: Symbol, language: str, code: bytes, read_marks: MarkReader
) -> FileFacts:
    """`code` is all of a file, or what was lifted out of one that is in another `language`."""
    reader = Reader(spec, file.prefix + file.name, code)
    reader.symbols.append(file)
    marks = []
    if spec.syntax.prepare:
        reader.source = spec.syntax.prepare(reader)
    if spec.grammar:
        # A tree is many times the size of its source, so only coordinates outlive this call.
        grammar = matcher(spec.grammar, spec.query)
        root = grammar.parser.parse(reader.source).root_node
        reader.broken_line = _first_error(root)
        if reader.broken_line:
            root = _with_brackets_closed(reader, grammar.parser, root)
        matches = grammar.read(reader.source, root)
        sweep(reader, matches)
        sites = Sites(reader, matches)
        sites.add_calls()
        sites.add_uses()
        add_keys(reader, matches)
        add_symbols(reader)
        marks = read_marks(reader, root, matches)
    reader.symbols[0].flags |= reader.traits
    if spec.syntax.finish:
        spec.syntax.finish(reader)
    set_namesakes_apart(reader)
    expressions = list(reader.expressions)
    name_bases(reader.symbols, expressions)
    facts = FileFacts(
        language,
        spec.name,
        reader.file.frame.space or "",
        reader.is_test,
        reader.broken_line,
        reader.symbols,
        reader.bindings,
        expressions,
        reader.sites,
        marks,
        sorted(reader.regions, key=attrgetter("first_line")),
    )
    reader.release()
    return facts


def _with_brackets_closed(reader: Reader, parser: Parser, root: Node) -> Node:
    """A half-written `def f(a,` would otherwise swallow the definitions below it."""
    syntax = reader.spec.syntax
    if not syntax.definition_start:
        return root
    closed = close_brackets(reader.source, syntax.definition_start, syntax.comment)
    if closed == reader.source:
        return root
    reader.source = closed
    return parser.parse(closed).root_node


def _first_error(node: Node) -> int:
    if not node.has_error:
        return 0
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point[0] + 1
