"""YAML front matter as text: where each key is written, and how one is rewritten."""

import re
from collections.abc import Iterator

import yaml

from codekeep.errors import CodekeepError

# libyaml builds nested values by recursion in C, where a deep enough note is a crash.
MAX_DEPTH = 32

_COMMENT = re.compile(r"#.*")


class BrokenNote(CodekeepError):
    """A file that cannot be read as a note. The message says why."""


def entries(front: str) -> list[tuple[str, str]]:
    """Each top-level key with its text, up to the next key. "" is what precedes them."""
    keys = [("", 0), *_top_keys(front)]
    ends = [start for _, start in keys[1:]] + [len(front)]
    found = [(name, front[start:end]) for (name, start), end in zip(keys, ends, strict=True)]
    in_braces = _COMMENT.sub("", found[0][1]).rstrip().endswith("{")
    if in_braces or any(start and front[start - 1] != "\n" for _, start in keys):
        return [("", "".join(_comments(front))), *_as_blocks(front)]
    return found


def replaced(entry: str, name: str, value: object) -> str:
    """An entry with a new value, or with none. Its comments stay.

    Those below it, which are about the next key, stay below. Those inside it go above.
    """
    tokens = [each for each in yaml.scan(entry, yaml.CBaseLoader) if _span(each)]
    end = entry.find("\n", _span(tokens[-1]).stop - 1) + 1 if tokens else 0
    written = "" if value is None else _dump(name, value)
    if tokens and written.partition("\n") == (entry[: _span(tokens[-1]).stop], "\n", ""):
        return entry
    return "".join([*_comments(entry[:end]), written, entry[end:]])


def _span(token: yaml.Token) -> range:
    start, end = token.start_mark, token.end_mark
    return range(start.index, end.index) if start and end else range(0)


def _comments(text: str) -> Iterator[str]:
    """A comment lies between tokens: in `title: "C# 9"  # why`, there is one."""
    done = 0
    for span in map(_span, yaml.scan(text, yaml.CBaseLoader)):
        yield from (f"{comment}\n" for comment in _COMMENT.findall(text, done, span.start))
        done = max(done, span.stop)


def _top_keys(front: str) -> Iterator[tuple[str, int]]:
    """Each top-level key, with the position at which it starts."""
    depth = nodes = 0
    for event in yaml.parse(front, yaml.CBaseLoader):
        if depth == 1 and isinstance(event, yaml.NodeEvent):
            if nodes % 2 == 0 and isinstance(event, yaml.ScalarEvent) and event.start_mark:
                yield event.value, event.start_mark.index
            nodes += 1
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            if depth > MAX_DEPTH:
                raise BrokenNote(f"its front matter is nested over {MAX_DEPTH} deep")
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1


def _as_blocks(front: str) -> list[tuple[str, str]]:
    """Keys in braces, or indented under a comment, each get a line. `1.10` stays `1.10`."""
    top = yaml.compose(front, yaml.CSafeLoader)
    if not isinstance(top, yaml.MappingNode):
        return []
    return [(str(key.value), _block(key, value)) for key, value in top.value]


def _block(key: yaml.Node, value: yaml.Node) -> str:
    entry = yaml.MappingNode(yaml.CSafeDumper.DEFAULT_MAPPING_TAG, [(key, value)], flow_style=False)
    return yaml.serialize(entry, None, yaml.CSafeDumper, allow_unicode=True, width=-1)


def _dump(name: str, value: object) -> str:
    try:
        field = {name: value}
        return yaml.dump(
            field, None, yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=-1
        )
    except RecursionError:
        raise BrokenNote(f'"{name}" is nested over {MAX_DEPTH} deep') from None
