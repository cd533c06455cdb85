"""Strings that stand for a class: `class_name: "Order"`, `assert_difference "Order.count"`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codekeep.model.facts import Op
from codekeep.model.vocabulary import EdgeType

if TYPE_CHECKING:
    from tree_sitter import Node

    from codekeep.extract.reader import Reader

_CONSTANT = re.compile(r"(?:::)?([A-Z]\w*(?:::[A-Z]\w*)*)")


def add_reference(reader: Reader, text: Node) -> None:
    if constant := _CONSTANT.match(reader.text(text)):
        first, *rest = constant[1].split("::")
        paths = [reader.name(first, text.start_byte)]
        paths += (reader.emit(Op.MEMBER, name, paths[-1]) for name in rest)
        source, line = reader.scope.frame.symbol, text.start_point[0] + 1
        reader.sites += [(EdgeType.USAGE, path, source, line) for path in paths]
