"""Stage 2: no address, credential or hidden text that nobody has reviewed."""

import ast
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path

from audit import spelling
from audit.agent_text import (
    check_descriptions,
    check_hook_text,
    check_installed_text,
    check_sentences,
)
from audit.allowlist import Allowlist, Use
from audit.constants import Constants
from audit.hidden_text import check_hidden_in_answers, check_hidden_in_commands
from audit.stage import Checked, Results, Subject
from release.archive import Member, code_constants, members

TITLE = "URLs, credentials and hidden text"

# Enough to push the rest of a line out of a reviewer's window.
_OFF_SCREEN = re.compile(r"[ \t]{100,}\S")
# Encoded data that no decoder here opens is still worth a look.
_BLOB = re.compile(rb"[A-Za-z0-9+/]{120,}")
_BROWSER_CODE = (".js", ".mjs", ".html", ".css", ".svg")
_QUOTED = re.compile(r"""(["'`])((?:\\.|(?!\1)[^\\\n])*)\1""")
# A string can hold these by their escapes, and pass them to an agent or a terminal.
_INVISIBLE = re.compile(r"[\u200b-\u200f\u202a-\u202e\u2060-\u2069\U000e0000-\U000e01ef]")


def run(subject: Subject) -> Results:
    for check in CHECKS:
        yield from check(subject)


def check_source(subject: Subject) -> Results:
    yield from source_allowlist(subject).judge(source_uses(subject))
    yield Checked(f"{len(subject.source_files())} source files")


def check_binary(subject: Subject) -> Results:
    unpacked = members(subject.binary)
    yield from binary_allowlist(subject).judge(binary_uses(unpacked))
    size = sum(len(member.data) for member in unpacked) >> 20
    yield Checked(f"{len(unpacked)} files in the binary, {size} MB unpacked")


def source_allowlist(subject: Subject) -> Allowlist:
    return Allowlist(subject.policy / "source-text.txt")


def binary_allowlist(subject: Subject) -> Allowlist:
    return Allowlist(subject.policy / "binary-text.txt")


def source_uses(subject: Subject) -> Iterator[Use]:
    for path in subject.source_files():
        place = path.relative_to(subject.source).as_posix()
        shown = path.relative_to(subject.repository).as_posix()
        for line, rule, item in _in_source_file(path):
            yield Use(place, item, rule, shown, line)


def _in_source_file(path: Path) -> Iterator[tuple[int, str, str]]:
    data = path.read_bytes()
    text = data.decode("utf-8", "surrogateescape")
    for position, code in spelling.hidden_characters(text):
        yield text.count("\n", 0, position) + 1, "hidden-character", code
    for position, kind in (*spelling.credentials(data), *spelling.named_credentials(data)):
        yield data.count(b"\n", 0, position) + 1, "credential", f"credential:{kind}"
    pieces = [(number, line, False) for number, line in enumerate(data.split(b"\n"), 1)]
    literals: list[tuple[int, bytes]] = []
    if path.suffix == ".py":
        tree = ast.parse(data, path)
        yield from _misleading_code(data)
        literals = _python_literals(tree)
        constants = Constants(tree)
        for node in ast.walk(tree):
            if isinstance(node, ast.expr) and isinstance(
                value := constants.value(node), str | bytes
            ):
                pieces.append((node.lineno, _as_bytes(value), True))
    else:
        # Scripts and pages can split a string too.
        pieces.append((0, re.sub(rb"""["'`]\s*\+\s*["'`]""", b"", data), False))
        if path.suffix in _BROWSER_CODE:
            literals = [
                (text.count("\n", 0, found.start()) + 1, _as_bytes(spelling.unescaped(found[2])))
                for found in _QUOTED.finditer(text)
            ]
            pieces += [(number, literal, True) for number, literal in literals]
    for position, spelled in spelling.number_lists(data):
        pieces.append((data.count(b"\n", 0, position) + 1, spelled, True))
    for index in spelling.split_schemes([literal for _, literal in literals]):
        yield literals[index][0], "url", "disguised-url:split"
    for number, piece, is_string in pieces:
        if not is_string and _OFF_SCREEN.search(piece.decode("latin-1")):
            yield number, "hidden-character", "off-screen-text"
        for rule, item in _in_our_text(piece, is_string):
            yield number, rule, item


def _misleading_code(data: bytes) -> Iterator[tuple[int, str, str]]:
    """What Python reads otherwise than a reviewer. The syntax tree has names already normalised."""
    for token in tokenize.tokenize(io.BytesIO(data).readline):
        if token.type == tokenize.ENCODING and token.string != "utf-8":
            yield 1, "hidden-character", f"coding:{token.string}"
        elif token.type == tokenize.NAME and not token.string.isascii():
            yield token.start[0], "hidden-character", "non-ascii-name"


def _python_literals(tree: ast.Module) -> list[tuple[int, bytes]]:
    """The strings in the order in which they are written, each with its line."""
    found = sorted(
        (node.lineno, node.col_offset, _as_bytes(node.value))
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    )
    return [(line, literal) for line, _, literal in found]


def _in_our_text(data: bytes, is_string: bool) -> Iterator[tuple[str, str]]:
    if _BLOB.search(data):
        yield "encoded-data", "encoded-data"
    for reading in spelling.readings(data):
        for _, url in spelling.urls(reading):
            yield "url", url
        for disguise in spelling.disguised_urls(reading):
            yield "url", f"disguised-url:{disguise}"
        if is_string:
            for host in spelling.bare_hosts(reading):
                yield "url", host
            if spelling.has_open_url(reading):
                yield "url", "open-url"
        for _, kind in spelling.credentials(b"%b %b" % (reading, reading[::-1])):
            yield "credential", f"credential:{kind}"
    if is_string and _INVISIBLE.search(data.decode("utf-8", "replace")):
        yield "hidden-character", "invisible-characters"


def binary_uses(unpacked: Iterable[Member]) -> Iterator[Use]:
    """Each package or library has its own lines, which name hosts and not whole URLs."""
    for member in unpacked:
        place = re.split(r"[./ ]", member.name)[0]
        if member.kind == "grammar" or place == "codekeep":
            place = member.name
        for rule, item in set(_in_member(member)):
            yield Use(place, item, rule, member.name)


def _in_member(member: Member) -> Iterator[tuple[str, str]]:
    readings: Iterable[bytes] = [member.data]
    if member.kind == "module":
        constants = list(map(_as_bytes, code_constants(member)))
        decoded = [each for value in constants for each in spelling.readings(value, depth=2)]
        readings = [b"\n".join(decoded)]
        # A scheme and its host may be two constants, joined when the module runs.
        for before, after in zip(constants, constants[1:], strict=False):  # noqa: RUF007
            if not any(spelling.urls(before + b" " + after)) and len(before) < 9:
                for _, url in spelling.urls(before + after):
                    if any(spelling.bare_hosts(spelling.host_of(url).encode())):
                        yield "url", spelling.host_of(url)
        if re.search(rb"\xf3\xa0[\x80\x81]..?\xf3\xa0|\xe2\x80\xae", b"\n".join(constants)):
            yield "hidden-character", "hidden-characters"
    for data in readings:
        for _, url in spelling.urls(data):
            yield "url", spelling.host_of(url)
        for disguise in spelling.disguised_urls(data):
            yield "url", f"disguised-url:{disguise}"
        for _, kind in spelling.credentials(data):
            yield "credential", f"credential:{kind}"


def _as_bytes(value: str | bytes) -> bytes:
    return value if isinstance(value, bytes) else value.encode("utf-8", "surrogatepass")


CHECKS = (
    *(check_source, check_binary, check_sentences, check_descriptions),
    *(check_installed_text, check_hook_text, check_hidden_in_answers, check_hidden_in_commands),
)
