"""What speaks for a file, and how much each thing counts."""

from collections.abc import Callable
from math import log
from operator import mul

from msgspec import Struct
from msgspec.structs import astuple

from codekeep.store.graph import FileRecord


class Evidence(Struct, gc=False):
    """Each is a sum of the rarities of the question's words, so the rare ones decide."""

    # From the word index.
    body: float = 0
    file_name: float = 0
    whole_name: float = 0  # the same, by the share of the file's name that they make up
    folder: float = 0
    defined: float = 0  # in the names of its symbols
    holds_name: float = 0  # an identifier of the question, as it is spelled
    defines_name: float = 0
    holds_word: float = 0  # any other word of the question, as it is spelled
    commits: float = 0  # in the subjects of the commits that changed it
    like_commit: float = 0  # together in one of those
    # From its text.
    frequency: float = 0
    passage: float = 0  # near each other
    company: float = 0  # often in one line
    phrases: float = 0  # next to each other, as in the question
    quoted: float = 0  # in a string that repeats the question, as that of a log message does
    # From other files.
    pointed_at: float = 0  # by the edges of a passage that has them, as in a test or a route
    shows_string: float = 0  # it holds the key of a string that has them


# Fitted to commits of thirteen applications (docs/figures/features.md). The last three are set
# higher than that fit, for what commits seldom ask: a log line, or the words on a button.
WEIGHTS = Evidence(
    body=0.2,
    file_name=0.16,
    whole_name=0.11,
    folder=0.37,
    defined=0.04,
    holds_name=0.28,
    defines_name=0.3,
    holds_word=0.06,
    commits=0.13,
    like_commit=0.17,
    frequency=0.2,
    passage=0.13,
    company=0.11,
    phrases=0.24,
    quoted=0.6,
    pointed_at=0.06,
    shows_string=0.12,
)
_WEIGHTS = astuple(WEIGHTS)
_FOREIGN = 2


class Candidate(Struct):
    file: FileRecord
    evidence: Evidence
    stems: dict[bytes, float]  # those of the question that it holds, with their rarities
    prior: float = 0  # what speaks for it whatever the question
    share: float = 1  # of its evidence that counts: tests and prose are seldom the answer
    is_foreign: bool = False  # vendored or generated
    # Its number and text. Few of the files that are read are shown, so it is found on demand.
    best_line: Callable[[], tuple[int, str]] = lambda: (1, "")

    def score(self, scale: float) -> float:
        """`scale` keeps a long question's evidence in proportion to the prior."""
        total = sum(map(mul, _WEIGHTS, astuple(self.evidence)))
        return total * scale * self.share + self.prior - _FOREIGN * self.is_foreign


def rarity(holders: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))
