"""Questions about the expressions of one file, which need no other file."""

from collections.abc import Collection, Iterator

from codekeep.model.facts import Bind, FileFacts, Op

MEMBERS = frozenset({Op.MEMBER, Op.METHOD, Op.KEY})
NAMES = frozenset({Op.NAME, Op.TYPE_NAME, Op.FUNCTION_NAME})
_AROUND_A_NAME = frozenset({Op.CALL, Op.APPLY, Op.CLASS_OF, Op.INSTANCE})
_MOST_PARTS = 64


def named_part(facts: FileFacts, expression: int) -> int:
    """`shop.Cart` in `new shop.Cart<T>(1)`."""
    op, _, operands = facts.expressions[expression]
    while op in _AROUND_A_NAME:
        expression = operands[0]
        op, _, operands = facts.expressions[expression]
    return expression


def is_result_of_callback(facts: FileFacts, wanted: int) -> bool:
    """Whether this type, which a literal is to have, is that of `run(() => ({ id: 1 }))`."""
    op, _, operands = facts.expressions[wanted]
    if op == Op.EITHER:  # the variant that its keys choose, or else the whole type
        op, _, operands = facts.expressions[operands[-1]]
    return op == Op.UNWRAP and facts.expressions[operands[0]][0] == Op.CALL


def origins(facts: FileFacts) -> list[int]:
    """For each expression, a hash that is the same wherever a file's versions mean the same.

    Arguments do not count. Imports do: after `from costs import tax` has become
    `from duties import tax`, the name `tax` is another.
    """
    plain = _hashes(facts, {})
    imported: dict[str, tuple[int, ...]] = {}
    for binding in facts.bindings:
        if binding.kind == Bind.IMPORT:
            imported[binding.name] = (*imported.get(binding.name, ()), plain[binding.value])
    return _hashes(facts, imported)


def _hashes(facts: FileFacts, imported: dict[str, tuple[int, ...]]) -> list[int]:
    hashes: list[int] = []
    for op, text, operands in facts.expressions:
        if op in Op.OF_SYMBOL:
            name = text or facts.symbols[operands[0]].name
            hashes.append(hash((name, imported.get(name))))
        else:
            parts = operands[:1] if op == Op.CALL else operands
            hashes.append(hash((op, text, *[hashes[part] for part in parts])))
    return hashes


def holding(facts: FileFacts, names: Collection[str]) -> list[bool]:
    """For each expression, whether one of these names is in it."""
    found: list[bool] = []
    for op, text, operands in facts.expressions:
        if op in Op.OF_SYMBOL:
            found.append((text or facts.symbols[operands[0]].name) in names)
        else:
            found.append(text in names or any(found[part] for part in operands))
    return found


def references_in(facts: FileFacts, expression: int) -> Iterator[int]:
    """The names and members that decide its type, outermost first."""
    parts = [expression]
    for part in parts:
        op, _, operands = facts.expressions[part]
        if op in MEMBERS or op in Op.OF_SYMBOL or op == Op.FIRST:
            yield part
        if op not in Op.OF_SYMBOL and len(parts) < _MOST_PARTS:
            parts += operands[:1] if op == Op.CALL else operands
