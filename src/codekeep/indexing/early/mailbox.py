"""How a question gets to the update that it would otherwise wait for. It is cheap to import."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import apsw

T = TypeVar("T")


@dataclass(eq=False)
class EarlyQuestion(Generic[T]):
    """About the direct uses of one symbol."""

    reference: str
    # Reads the answer from a graph that has all of those uses, on the update's thread.
    ask: Callable[[apsw.Connection], T]
    ends_update: bool  # the process wants nothing else
    asked_at: float = field(default_factory=time.monotonic)
    answers: list[T] = field(default_factory=list)  # one, unless the question has to wait


Mailbox = deque[EarlyQuestion[Any]]


def next_question(mailbox: Mailbox) -> EarlyQuestion[Any] | None:
    """A caller that gives up takes its question back, at any moment."""
    try:
        return mailbox.popleft()
    except IndexError:
        return None


class Answered(Exception):
    """Ends an update that nobody waits for any more. What it has stored is kept."""
