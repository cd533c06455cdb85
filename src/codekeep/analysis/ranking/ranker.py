"""The files for a task in plain words, each with its best line.

1. The word index and the history give a shortlist, with no file read.
2. The best few are read, for passages, phrases and quoted lines.
3. The best of those point at the code behind them.

The frames of a stack trace come before all that, and vendored or generated files after it.
"""

from collections.abc import Collection
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from codekeep.analysis.ranking.commit_words import CommitWords
from codekeep.analysis.ranking.evidence import Candidate
from codekeep.analysis.ranking.pointers import Lead, leads_from
from codekeep.analysis.ranking.reading import TextReader, line_at
from codekeep.analysis.ranking.shortlist import POOL, Shortlist
from codekeep.analysis.ranking.stack_trace import frames_in
from codekeep.host.deadline import check
from codekeep.languages.file_kinds import is_code, is_prose
from codekeep.project.sources import SourceChanged, Sources
from codekeep.store.graph import FileRecord, Graph, Node
from codekeep.store.ids import file_node
from codekeep.store.queries.files import files_with_ids
from codekeep.text.question import read_question

_READ = 14
# With long files or many words, reading ends sooner, but not before a page is full.
_EFFORT, _LEAST_READ = 3_000_000, 10
# Tests and data files are seldom among those, so the best of each kind are read as well.
_READ_OF_EACH_KIND = 2
_LEADING = 3
_MOST_FOLLOWED = 8
_COMMENT_LINES = 3


class RankedLine(NamedTuple):
    node: Node  # the symbol around it, or its file
    line: int
    text: str


class Ranker:
    def __init__(self, graph: Graph, sources: Sources, query: str, history: CommitWords) -> None:
        question = read_question(query)
        self._graph = graph
        self._sources = sources
        self._query = query
        self._shortlist = Shortlist(graph, question, history)
        self._reader = TextReader(question, self._shortlist.rarity)
        self._read: dict[int, Candidate] = {}

    def page(
        self, among: Collection[int] | None, offset: int, limit: int
    ) -> tuple[list[RankedLine], int]:
        """Some of the results, and the number of them all. `among` limits the files."""
        frames = [
            (file, line)
            for file, line in frames_in(self._graph, self._query)
            if among is None or file.file in among
        ]
        in_frames = {file.file for file, _ in frames}
        ranked = [file for file in self.ranked(among) if file.id not in in_frames]
        page = [self._frame(*frame) for frame in frames[offset : offset + limit]]
        page += map(self._result, ranked[max(offset - len(frames), 0) :][: limit - len(page)])
        return page, len(frames) + len(ranked)

    def ranked(self, among: Collection[int] | None) -> list[FileRecord]:
        files = self._shortlist.files(among)
        tests = islice((file for file in files if file.is_test), _READ_OF_EACH_KIND)
        data = islice(filter(_is_data, files), _READ_OF_EACH_KIND)
        pointing = list(map(self._study, chain(tests, data)))
        code = [file for file in files if is_code(file.language) and not file.is_test]
        for file in self._shortlist.most_literal(code, _READ_OF_EACH_KIND):
            self._study(file)
        for count, file in enumerate(files[:_READ]):
            if count >= _LEAST_READ and self._reader.effort > _EFFORT:
                break
            self._study(file)
        for source in {each.file.id: each for each in self._best()[:_LEADING] + pointing}.values():
            self._follow(list(leads_from(self._graph, source)), among)
        best = self._best()
        first = [each.file for each in best if not self._comes_last(each)]
        last = [each.file for each in best if self._comes_last(each)]
        return first + [file for file in files if file.id not in self._read] + last

    def _comes_last(self, candidate: Candidate) -> bool:
        """Vendored and generated code does, unless it wrote the line that was pasted."""
        return candidate.is_foreign and candidate.evidence.quoted < self._shortlist.rarity / 2

    def _best(self) -> list[Candidate]:
        scale = self._shortlist.scale
        return sorted(self._read.values(), key=lambda each: (-each.score(scale), each.file.path))

    def _follow(self, leads: list[Lead], among: Collection[int] | None) -> None:
        by_file = {lead.file: lead for lead in leads if among is None or lead.file in among}
        records = files_with_ids(self._graph, by_file) if 0 < len(by_file) <= POOL else []
        files = [file for file in records if is_code(file.language) and not file.is_test]
        for file in files if len(files) <= _MOST_FOLLOWED else ():
            lead = by_file[file.id]
            if lead.key:
                self._follow_key(file, lead)
            elif target := self._read.get(file.id):
                target.evidence.pointed_at = max(target.evidence.pointed_at, lead.weight)

    def _follow_key(self, file: FileRecord, lead: Lead) -> None:
        text = self._text(file)
        if (position := text.find(lead.key.encode())) >= 0:
            target = self._study(file)
            target.evidence.shows_string = max(target.evidence.shows_string, lead.weight)
            target.best_line = partial(line_at, text, position)

    def _study(self, file: FileRecord) -> Candidate:
        if file.id not in self._read:
            check()
            self._read[file.id] = self._shortlist.candidate(file)
            self._reader.read(self._read[file.id], self._text(file))
            self._read[file.id].is_foreign |= self._sources.linguist.is_generated(file.path)
        return self._read[file.id]

    def _text(self, file: FileRecord) -> bytes:
        try:
            return self._sources.text(file.path, file)
        except SourceChanged:
            return b""

    def _result(self, file: FileRecord) -> RankedLine:
        line, text = self._study(file).best_line()
        return RankedLine(self._around(file.id, line), line, text)

    def _frame(self, file: Node, line: int) -> RankedLine:
        return RankedLine(self._around(file.file, line), line, self._sources.line(file.path, line))

    def _around(self, file: int, line: int) -> Node:
        """A comment outside any symbol belongs to the one below it."""
        graph = self._graph
        symbol = graph.enclosing(file, line) or graph.enclosing(file, line + _COMMENT_LINES)
        return symbol or graph.node(file_node(file))


def _is_data(file: FileRecord) -> bool:
    return not is_code(file.language) and not is_prose(file.path)
