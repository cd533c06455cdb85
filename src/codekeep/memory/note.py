"""One note as a file: YAML front matter over a Markdown body, in Open Knowledge Format 0.2.

Each top-level key is kept as the text that it was written in, so that an update leaves unknown
keys, comments and spellings alone. Scalars are read as text: the key `010` is not the number 8.
"""

import json
import re
from datetime import UTC, datetime
from textwrap import dedent
from typing import Any, NamedTuple

import yaml
from msgspec import Struct

from codekeep.guard.secrets import mask
from codekeep.memory.front_matter import BrokenNote, entries, replaced
from codekeep.text.decoding import decode, is_binary

DEFAULT_NAMESPACE = "default"
MAX_NOTE = 1 << 20
MAX_FRONT_MATTER = 64 * 1024

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_CODE = re.compile(r"[^:/\s][^:\s]*\.[A-Za-z]\w*(?::(?!//).+)?|\w+")
_CONFLICT = re.compile(r"^(<{7}|={7}|>{7})(?: |$)", re.MULTILINE)
# A path may hold colons too: `routes/:id/view.py:get`.
_END_OF_PATH = re.compile(r"\.[A-Za-z]\w*(?=:|$)")
# Each may open with a byte-order mark. UTF-32's starts with UTF-16's, so it comes first.
_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_ENTANGLED = (
    "The note is unchanged: this update would alter other keys of its front matter. "
    "Edit its file instead."
)
_NULLS = ("", "~", "null", "Null", "NULL")
_UNDERSTOOD = frozenset(
    {
        *("", "type", "title", "key", "namespace", "description", "resource", "tags", "status"),
        *("stale_after", "generated", "verified", "anchor", "content_type", "timestamp"),
        *("created_at", "updated_at"),
    }
)


class Document(Struct):
    """A note's text, taken apart."""

    fields: dict[str, Any] = {}
    written: dict[str, str] = {}  # each field as it stands in the file; "" is what precedes them
    rest: str = "\n"  # all that follows the front matter, as written

    @property
    def body(self) -> str:
        return trimmed(self.rest)

    def text(self, name: str) -> str:
        return scalar(self.fields.get(name))

    def rewritten(self, changes: dict[str, Any], body: str | None = None) -> str:
        """The file's text with some fields set, or removed by None, and perhaps a new body."""
        written = dict(self.written)
        try:
            for name, value in changes.items():
                if value is None or value != self.fields.get(name):
                    written[name] = replaced(written.get(name, ""), name, value)
        except yaml.YAMLError:
            raise BrokenNote(_ENTANGLED) from None
        front = f"---\n{''.join(written.values())}---\n"
        if self.fields and not self._is_meant(front, changes):
            raise BrokenNote(_ENTANGLED)
        return front + (self.rest if body is None else f"\n{body}\n")

    def _is_meant(self, front: str, changes: dict[str, Any]) -> bool:
        """A key's removal can join its comment to the text above, or take an anchor away."""
        kept = {name: value for name, value in self.fields.items() if name not in changes}
        try:
            changed = parse(Document().rewritten(changes, "")).fields
            new = parse(front)
        except BrokenNote:
            return len(front) > MAX_FRONT_MATTER  # which the writer refuses by that name
        return new.fields == kept | changed and not new.rest


class Code(NamedTuple):
    path: str
    symbol: str  # dotted within the file, or "" for the file itself

    @classmethod
    def of(cls, id: str, path: str = "") -> "Code":
        """Unless it is given, the path ends with the first extension, or at the first colon."""
        if not path or not f"{id}:".startswith(f"{path}:"):
            extension = _END_OF_PATH.search(id)
            path = id[: extension.end()] if extension else id.partition(":")[0]
        return cls(path, id[len(path) + 1 :])

    @property
    def id(self) -> str:
        return f"{self.path}:{self.symbol}" if self.symbol else self.path

    @property
    def name(self) -> str:
        """What stays the same when it moves."""
        if not self.symbol:
            return self.path.rpartition("/")[2]
        return self.symbol.partition("#")[0].rpartition(".")[2]


class Note(Struct, omit_defaults=True):
    """What answers and searches need of a note."""

    path: str
    key: str
    namespace: str
    names_key: bool
    type: str
    title: str
    description: str
    resource: str
    tags: list[str]
    status: str
    stale_after: str
    supersedes: str
    superseded_by: str
    updated: float
    verified: list[tuple[str, str]]  # who, and when
    anchor: dict[str, str]
    other: str  # the remaining front matter, as written
    body: str
    own: bool = False  # these very bytes were stored by a tool call on this machine
    doubt: str = ""  # about its decoding

    @property
    def code(self) -> Code | None:
        """The file or symbol that `resource` names. A URL or a URN names none."""
        if self.anchor or _CODE.fullmatch(self.resource):
            resource = self.anchor.get("id") or self.resource.removeprefix("./")
            return Code.of(resource, self.anchor.get("path", ""))
        return None

    @property
    def is_conflicted(self) -> bool:
        """A note that was stored with git's markers in it is about them."""
        return not self.own and _has_conflict(self.body)


def parse(text: str) -> Document:
    """Take a note apart. Markdown with no front matter is a note with no fields."""
    opening = _OPENING.match(text)
    if not opening:
        return Document(rest=f"\n{text}")
    closing = _CLOSING.search(text, opening.end())
    if "<<<<<<<" in _CONFLICT.findall(text, 0, closing.start() if closing else len(text)):
        raise BrokenNote("its front matter holds an unresolved git conflict")
    if not closing:
        raise BrokenNote("its front matter has no closing --- line")
    front = dedent(text[opening.end() : closing.start()])
    if len(front) > MAX_FRONT_MATTER:
        raise BrokenNote(f"its front matter is over {MAX_FRONT_MATTER // 1024} KB")
    try:
        found = entries(front)
        fields = yaml.load(front, yaml.CBaseLoader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + opening[0].count(chr(10)) + 1}" if mark else ""
        reason = getattr(error, "problem", None) or "it holds a control character"
        raise BrokenNote(f"its front matter is not YAML{where}: {reason}") from None
    if not isinstance(fields, dict):
        raise BrokenNote("its front matter is not a list of `key: value` lines")
    written: dict[str, str] = {}
    for name, entry in found:
        written[_spelled(name)] = written.get(_spelled(name), "") + entry
    fields = {_spelled(name): value for name, value in fields.items()}
    return Document(fields, written, text[closing.end() + 1 :])


def saved_like(old: bytes, text: str) -> bytes:
    """A text in the encoding, and with the mark and line ends, of the file that it replaces."""
    marked = next((each for each in _ENCODINGS if old.startswith("\ufeff".encode(each))), None)
    encoding = marked or "utf-8"
    if 2 * old.count("\r\n".encode(encoding)) > old.count("\n".encode(encoding)):
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return (f"\ufeff{text}" if marked else text).encode(encoding)


def load_note(path: str, data: bytes, modified: float) -> Note:
    """The note in a file, as answers may show it."""
    if is_binary(data):
        raise BrokenNote("it is not text")
    decoded = decode(data)
    note = read_note(path, mask(decoded.data).decode(), modified)
    note.doubt = decoded.doubt
    return note


def read_note(path: str, text: str, modified: float) -> Note:
    """The note in a file. Its path within the notes folder is its key, unless it names one."""
    document = parse(text)
    field = document.text
    heading = re.search(r"^# +(.+)", document.rest, re.MULTILINE)
    generated = document.fields.get("generated")
    generated = generated if isinstance(generated, dict) else {}
    times = (field("updated_at"), scalar(generated.get("at")), field("timestamp"))
    updated = max(filter(None, map(moment, times)), default=None)
    verified = document.fields.get("verified")
    anchor = document.fields.get("anchor")
    # An anchor that was taken for another resource says nothing about this one.
    if not (isinstance(anchor, dict) and "" != field("resource") == anchor.get("id")):
        anchor = {}
    key, namespace = document.fields.get("key"), document.fields.get("namespace")
    return Note(
        path=path,
        key=key if isinstance(key, str) and key else path[:-3],
        namespace=namespace if isinstance(namespace, str) and namespace else DEFAULT_NAMESPACE,
        names_key=bool(key),
        type=field("type"),
        title=field("title") or (heading[1] if heading else ""),
        description=field("description"),
        resource=field("resource"),
        tags=tag_list(document.fields.get("tags")),
        status=field("status").lower(),
        stale_after=field("stale_after"),
        supersedes=field("supersedes"),
        superseded_by=field("superseded_by"),
        updated=updated.timestamp() if updated else modified,
        verified=[
            (scalar(claim.get("by")), scalar(claim.get("at")))
            for claim in (verified if isinstance(verified, list) else [verified])
            if isinstance(claim, dict)
        ],
        anchor={name: scalar(anchor[name]) for name in anchor},
        other="".join(text for name, text in document.written.items() if name not in _UNDERSTOOD),
        body=document.body,
    )


def trimmed(body: str) -> str:
    """Without the blank lines around it. The first line keeps its indentation."""
    return body.rstrip().lstrip("\n")


def scalar(value: object) -> str:
    return value.strip() if isinstance(value, str) and value not in _NULLS else ""


def tag_list(value: object) -> list[str]:
    """Tags from a list, or from one string: `a, b`, or else `a b`."""
    if isinstance(value, str):
        value = re.split("[,;]", value) if re.search("[,;]", value) else value.split()
    tags = (scalar(tag) for tag in value) if isinstance(value, list) else ()
    return list(dict.fromkeys(tag for tag in tags if tag))


def moment(text: str) -> datetime | None:
    """A date or a timestamp with the year first, in UTC unless it says otherwise."""
    day = re.match(r"(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?", text)
    if day:
        text = f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{text[day.end() :]}"
    try:
        parsed = datetime.fromisoformat(re.sub(r" ?(?:Z|UTC|GMT)$", "Z", text.upper()))
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def json_body(content: dict[str, Any]) -> str:
    return f"```json\n{json.dumps(content, indent=2, ensure_ascii=False)}\n```"


def _has_conflict(text: str) -> bool:
    markers = iter(_CONFLICT.findall(text))
    return all(marker in markers for marker in ("<<<<<<<", "=======", ">>>>>>>"))


def _spelled(name: str) -> str:
    """`Tags` is `tags`."""
    return name.lower() if name.lower() in _UNDERSTOOD else name
