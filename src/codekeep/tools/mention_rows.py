"""Mentions as answers show them."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from codekeep.analysis.mentions import Mention, Mentions
from codekeep.tools.core.rendering import counted, one_line
from codekeep.tools.places import Row, written

CHECKED = "the text was checked"
_ROWS = 20
_ROWS_WITH_TEXT = 6


class MentionRow(Struct, gc=False):
    file_path: str
    line: int
    text: str
    setting: str  # code; text, which is a template, a string or configuration; or prose
    kind: str = "mention"

    @classmethod
    def of(cls, mention: Mention, width: int = 100) -> "MentionRow":
        text = one_line(mention.text, width)
        return cls(mention.path, mention.line, text, mention.setting.name.lower())

    def describe(self) -> str:
        return f"{self.file_path}:{self.line} | {self.text}"


class MentionSummary(Struct, gc=False):
    """The first mentions, for the end of an answer about something else."""

    total: int
    rows: list[MentionRow]
    unread_files: int

    @classmethod
    def of(cls, mentions: Mentions) -> "MentionSummary":
        rows = list(map(MentionRow.of, mentions.found[:_ROWS]))
        return cls(len(mentions.found), rows, mentions.unread)

    @property
    def is_none(self) -> bool:
        return not (self.total or self.unread_files)

    def lines(self) -> Iterator[str]:
        if self.is_none:
            yield "No other mention."
        if self.total:
            yield from self._listed()
        if self.unread_files:
            files = counted(self.unread_files, "more file" if self.total else "file")
            yield f"Mentions: not sought in {files} with the name. find_references lists them."
        elif self.total > len(self.rows):
            yield f"{self.total - len(self.rows):,} more: find_references lists them."

    def _listed(self) -> Iterator[str]:
        code = [row for row in self.rows if row.setting != "prose"]
        prose = " ".join(_in_short(self.rows[len(code) :]))
        if not code:
            yield f"Mentions, only in comments and docs: {prose}"
            return
        yield f"Mentions (the name in text, not resolved): {self.total:,}"
        full = code[:_ROWS_WITH_TEXT]
        yield from written(Row(row.file_path, row.line, rest=f" | {row.text}") for row in full)
        yield from _in_short(code[len(full) :])
        if prose:
            yield f"In comments and docs: {prose}"


def _in_short(rows: Iterable[MentionRow]) -> list[str]:
    files: dict[str, list[str]] = {}
    for row in rows:
        files.setdefault(row.file_path, []).append(str(row.line))
    return [f"{path}:{','.join(numbers)}" for path, numbers in files.items()]
