"""The files that the word index leaves to be read for an exact text. None that has it is lost."""

import re
from itertools import islice

from codekeep.store.graph import Graph
from codekeep.store.queries.files import ids_of_skipped_files
from codekeep.store.word_index import holders, holders_of_starts
from codekeep.text.file_terms import ANY_STEM, name_terms
from codekeep.text.required_stems import required_stems

# A word at either end of a text may be part of a longer one in the file.
_INNER_WORD = re.compile(r"(?a)(?<=\W)\w+(?=\W)")
_MOST_WORDS = 12


def narrowed(graph: Graph, texts: list[str], among: list[int] | None) -> list[int] | None:
    """Those of some files that may hold any of the texts. None stands for all files."""
    evidence = [_evidence(graph, text) for text in texts]
    if not (evidence and all(evidence)):
        return among
    files = ids_of_skipped_files(graph).union(*(set.intersection(*sets) for sets in evidence))
    return list(files if among is None else files.intersection(among))


def _evidence(graph: Graph, text: str) -> list[set[int]]:
    """Sets of files, each of which has all that hold the text.

    "cannot open the file" needs the names `open` and `the`, and a stem that fits `file`.
    """
    sets = []
    if names := name_terms(" ".join(_INNER_WORD.findall(text)[:_MOST_WORDS])):
        sets.append(set(holders(graph, names)))
    if stems := list(islice(required_stems(text), _MOST_WORDS)):
        sets.append({*holders_of_starts(graph, *stems), *holders(graph, [ANY_STEM])})
    return sets
