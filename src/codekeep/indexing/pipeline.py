"""Carries out a set of changes: store, link, commit.

A small update is one transaction, so that readers never see half of it. A long one marks the graph
incomplete and commits every few seconds, so that it can resume wherever it is stopped.
"""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

import apsw

from codekeep.guard import launcher
from codekeep.guard.paths import Root
from codekeep.indexing import heap
from codekeep.indexing.changes import Changes
from codekeep.indexing.early.mailbox import Answered, EarlyQuestion, Mailbox, next_question
from codekeep.indexing.location import project_state
from codekeep.indexing.overlay import is_outdated, lay_over
from codekeep.indexing.progress import Progress, Report
from codekeep.indexing.project_root import SweptRoot
from codekeep.indexing.retries import Retries
from codekeep.indexing.siblings import Siblings
from codekeep.indexing.storing import Storing
from codekeep.store.upkeep import has_files, mark_complete
from codekeep.workers.pool import Pool

LONG_UPDATE_FILES = 1000
BATCH_SECONDS = 4.0
# With fewer to read, the whole graph is there about as soon.
FILES_WORTH_AN_EARLY_ANSWER = 40
_REPORT_SECONDS = 0.05
_FILES_THAT_FILL_THE_HEAP = 300


class Pipeline:
    def __init__(
        self,
        root: Root,
        connection: apsw.Connection,
        pool: Callable[[], Pool],
        report: Report,
        retries: Retries,
        complete: bool,
    ) -> None:
        self._root = SweptRoot(root)
        self._connection = connection
        self._pool = pool
        self._report = report
        self._complete = complete
        self._siblings = Siblings(None if complete else self._root.path)
        step = partial(self._step, "reading")
        self.storing = Storing(self._root, connection, pool, retries, self._siblings, step)
        self._is_long = False
        self._committed = time.monotonic()
        self._reported = 0.0

    def apply(
        self, changes: Changes, lives_on: bool, questions: Mailbox, relist: Callable[[], Changes]
    ) -> None:
        """On failure the caller rolls back. A process that `lives_on` gets its memory back."""
        self._is_long = not self._complete or changes.size > LONG_UPDATE_FILES
        with heap.collector_paused():
            self._connection.execute("BEGIN IMMEDIATE")
            with closing(self._siblings):
                self._store(changes, questions, relist)
            changed = self.storing.changed
            if not lives_on and changed > _FILES_THAT_FILL_THE_HEAP:
                self._pool().dismiss()
            linked, touched = 0, set[int]()
            if changed or changes.removed or not self._complete:
                update = self.storing.update
                linked = update.link(partial(self._step, "linking"), self._commit)
                touched = update.touched
            # An update that was stopped has not said what it touched.
            state = project_state(self._root.path)
            lay_over(self._connection, state, touched if self._complete else None)
            if self._is_long:
                mark_complete(self._connection, True)
            self._connection.execute("COMMIT")
            if linked:
                self._free_memory(linked > _FILES_THAT_FILL_THE_HEAP, lives_on)

    def _store(self, changes: Changes, questions: Mailbox, relist: Callable[[], Changes]) -> None:
        storing, listed_at = self.storing, changes.listed_at
        is_new = not has_files(self._connection)

        def answer_questions() -> None:
            nonlocal listed_at
            while questions and (question := next_question(questions)):
                # A command that never finished the index would leave every later one slow.
                if self._may_answer_early() and (is_new or not question.ends_update):
                    # On Windows the clock ticks so seldom that a save fits between equal times.
                    if question.asked_at >= listed_at:
                        listed_at = time.monotonic()
                        storing.begin(relist())
                    self._answer(question)

        def between_files() -> None:
            if self._is_long and len(storing.waiting) == 1:
                launcher.preload("link")  # on the core of a parser that has run out of files
            answer_questions()

        storing.begin(changes)
        answer_questions()
        while storing.waiting:
            storing.take(storing.waiting, between_files)

    def _may_answer_early(self) -> bool:
        """Edges that are already there may be stale, and those of traces are not there yet."""
        if self._complete or len(self.storing.waiting) < FILES_WORTH_AN_EARLY_ANSWER:
            return False
        has_overlay = is_outdated(self._connection, project_state(self._root.path))
        return not (has_overlay or self.storing.update.has_links)

    def _answer(self, question: EarlyQuestion[Any]) -> None:
        from codekeep.indexing.early.answering import EarlyAnswer

        EarlyAnswer(self._root, self._connection, self.storing).answer(question)
        if question.answers and question.ends_update:
            self._commit()
            heap.abandon()
            raise Answered

    def _free_memory(self, is_full: bool, lives_on: bool) -> None:
        if is_full and not lives_on:
            heap.abandon()
            return
        self.storing.update.release()
        if is_full:
            self._connection.release_memory()
            heap.give_back()

    def _step(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if self._is_long and now - self._committed >= BATCH_SECONDS:
            self._commit()
        if now - self._reported >= _REPORT_SECONDS:
            self._reported = now
            self._report(Progress(stage, done, total))

    def _commit(self) -> None:
        """A small change that many files depend on turns out to be a long update too."""
        self._is_long = True
        mark_complete(self._connection, False)
        self.storing.update.settle()
        self._connection.execute("COMMIT; BEGIN IMMEDIATE")
        self._committed = time.monotonic()
