"""Extraction: a pure function from a path and its text to facts."""

from dataclasses import replace

from codekeep.extract.engine import read_facts
from codekeep.extract.symbols import file_symbol
from codekeep.languages import registry
from codekeep.languages.detection import detect
from codekeep.languages.untyped.embedded import unwrap
from codekeep.languages.untyped.lifted import restore_lines
from codekeep.model.facts import FileFacts
from codekeep.services.read.triggers import read_marks
from codekeep.workers.demand_extractor import read_with_demands


def extract(
    path: str, source: bytes, with_demands: bool = False, declared: str = ""
) -> FileFacts | None:
    """The facts of a file in UTF-8 with line feeds, or None if no language reads it."""
    language = detect(path, source, declared)
    if language is None:
        return None
    if not source.endswith(b"\n"):
        source += b"\n"  # to Docker's grammar and others, a line without one is unfinished
    name, code, lines, adapt = unwrap(language, path, source)
    spec = registry.spec(name)
    if adapt:
        spec = replace(spec, syntax=adapt(spec.syntax))
    file = file_symbol(path, source)
    if with_demands:
        facts = read_with_demands(spec, file, language, code)
    else:
        facts = read_facts(spec, file, language, code, read_marks)
    if lines:
        restore_lines(facts, lines)
    return facts
