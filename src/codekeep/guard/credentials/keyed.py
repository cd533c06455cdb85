"""Values that their key calls a credential: where each one ends, and whether it is only code."""

import re
from collections.abc import Iterator

from codekeep.guard.credentials.dialects import Dialect
from codekeep.guard.credentials.joints import OPENING, WINDOW, KeyedValue
from codekeep.guard.credentials.judging import is_credential, is_words, looks_generated
from codekeep.guard.credentials.meanings import Meaning, meaning_of
from codekeep.guard.credentials.passage import Credential, Passage, is_in_brackets

_STRING = (
    rb"""(?:\\"([^"\\\n]*)|"(?:"")?((?:[^"\\\n]|\\.)*+)|'(?:'')?([^'\n]*)|`([^`\n]*))"""
    rb"""(?:\\?["'`]+|\Z)"""
)
_QUOTED = OPENING.encode() + _STRING
_NEXT_IN_LIST = rb",\s*" + _STRING
# What may precede a key that has its line to itself.
_OWN_LINE = rb"""[ \t]*(?:[#;/<>+-]+ *|export +|ENV +|ARG +|(?i:set) +)?["']?(?:[\w.-]+:)*"""
# A template's binding, as in `:password="form.password"`, and `a ? "password" : "text"`.
_NOT_A_KEY = rb"""(?:\bv-\w+:|\b(?:bind|on|th):|\? ?["']|\bcase ["'])$"""


def keyed_credentials(passage: Passage, settings: Iterator[KeyedValue]) -> Iterator[Credential]:
    done = 0
    for setting in settings:
        if setting.position > done and not _is_no_setting(setting, passage.dialect):
            kind = "password" if setting.meaning is Meaning.PASSWORD else "secret"
            for start, done in _credentials_of(passage, setting):
                yield Credential(start, done, kind)


def _is_no_setting(setting: KeyedValue, dialect: Dialect) -> bool:
    if dialect is Dialect.TEXT and (setting.before, setting.key) == (b"", b"key"):
        # A note's own key, which may well be a commit's hash.
        return setting.between == b": "
    if setting.between == b"=" and re.search(rb"(?:^|\s)[:@#]$", setting.before):
        return True
    return setting.between in (b"]=", b")=") or re.search(_NOT_A_KEY, setting.before) is not None


def _credentials_of(passage: Passage, setting: KeyedValue) -> Iterator[tuple[int, int]]:
    data, position = passage.data, setting.position
    quoted = re.compile(_QUOTED).match(data, position, position + WINDOW)
    if not quoted or setting.joint == "element":
        yield from _bare(passage, setting)
        return
    is_list = b"[" in data[position : quoted.start(quoted.lastindex or 0)]
    while quoted and _is_string_value(passage, setting, quoted):
        yield from _judged(passage, setting, quoted, passage.dialect)
        end = quoted.end()
        quoted = re.compile(_NEXT_IN_LIST).match(data, end, end + WINDOW) if is_list else None


def _is_string_value(passage: Passage, setting: KeyedValue, quoted: re.Match[bytes]) -> bool:
    """Not the next key, a shell's `command`, or the code in `"token=" + token + "&"`."""
    data = passage.data
    start, end = quoted.span(quoted.lastindex or 0)
    if data.startswith(b":", quoted.end()):
        return False
    if data[start - 1] == ord("`") and passage.dialect is not Dialect.CODE:
        is_shell = passage.dialect is not Dialect.TEXT and setting.between == b"="
        return not is_shell and _is_one_odd_word(data[start:end])
    if b"\n" in data[setting.position : start] and passage.dialect is Dialect.CODE:
        # `if token:` above a docstring
        return setting.between.strip() != b":" and passage.in_literal(start, end)
    return passage.may_mask(start, end)


def _is_one_odd_word(value: bytes) -> bool:
    """Markdown quotes names and code in the same way as values."""
    return re.search(rb"[ ()]|\.[a-z]|^[A-Za-z_-]{3,}=\w+$", value) is None and not is_words(value)


def _bare(passage: Passage, setting: KeyedValue) -> Iterator[tuple[int, int]]:
    data, position, dialect = passage.data, setting.position, passage.dialect
    if not passage.may_mask(position, position + 1):
        return
    value = re.compile(_extent(setting, dialect)).match(data, position, position + WINDOW)
    if not value or not passage.may_mask(*value.span(1)):
        return
    if dialect is Dialect.CODE and re.search(rb"[(){},]", value[1]):
        # A regular expression or markup that holds a quote can make code pass for a string.
        return
    if dialect is Dialect.NOTEBOOK and _may_be_variable(setting, value[1]):
        return
    if dialect in (Dialect.CODE, Dialect.DATA):
        dialect = Dialect.TEXT
    after = data[value.end(1) : value.end(1) + 3]
    if not _is_syntax(value[1]) and not _is_code_or_prose(setting, value[1], after, dialect):
        yield from _judged(passage, setting, value, dialect)


def _may_be_variable(setting: KeyedValue, value: bytes) -> bool:
    """A cell's `password=pw2`, but not its `%env PASSWORD=v` or a generated value."""
    is_name = re.fullmatch(rb"[A-Za-z_][\w.]*", value) is not None
    return (
        is_name and not looks_generated(value) and not re.search(rb"[;?&]$|env $", setting.before)
    )


def _extent(setting: KeyedValue, dialect: Dialect) -> bytes:
    """The pattern of a value without quotes, whose end depends on what it stands in."""
    if setting.joint == "element":
        return rb"([^<\n]*?[^<\s])\s*(?:\]\]>|</|\Z)"
    if setting.before.endswith(b"${"):
        return rb"(?![?+])([^}\s]+)"
    if setting.between == b"=" and setting.before.endswith((b";", b"; ")):
        return rb"""([^;\s"'`<\\]+)"""
    if setting.between == b"=" and setting.before.endswith((b"?", b"&")):
        return rb"""([^&#;\s"'`<)\\]+)"""
    if dialect is Dialect.SETTINGS and is_in_brackets(setting.before):
        return rb"""([^\s"'`;\\,\]}]+)"""
    if not _has_own_line(setting) or setting.before.endswith((b'"', b"'")):
        return rb"""([^\s"'`;\\]*[^\s"'`;\\,.)\]])"""
    if dialect is Dialect.SETTINGS and setting.between not in (b"=", b" "):
        return rb"(?m)(\S.*?)[,;]?(?:[ \t]#.*|[ \t]?)$"
    return rb"(\S*[^\s,;])"


def _has_own_line(setting: KeyedValue) -> bool:
    return (
        setting.joint in ("pair", "nested") or re.fullmatch(_OWN_LINE, setting.before) is not None
    )


def _is_syntax(value: bytes) -> bool:
    """YAML's `*alias`, `!Ref name` and `{`, the `:` of `Token::new`, and a call."""
    syntax = rb"[*&][\w-]+$|!!?[A-Za-z/]+(?: |$)|[{\[:=]|[a-z_][A-Za-z_.]*\((?:$|.*\)$)|[\w.]+\[$"
    return re.match(syntax, value) is not None


def _is_code_or_prose(setting: KeyedValue, value: bytes, after: bytes, dialect: Dialect) -> bool:
    """`login(password=typed)`, `token = self.next` and `the --password option is read`."""
    if setting.joint == "sentence":
        return re.search(rb"[A-Za-z].*\d", value) is None or _is_identifier(value)
    if setting.joint == "directive":
        return _is_no_directive(setting, value, after, dialect)
    if setting.joint == "element" or (dialect is Dialect.SETTINGS and not _is_in_sentence(setting)):
        return False
    if re.match(rb"[A-Za-z_][\w.:]*(?:[(\[<]|\?\.)|(?:self|this)\b|0x", value):
        is_random = looks_generated(value) or re.search(rb"[#%^@~]|[(\[<].*[!$&*]", value)
        return not is_random or re.match(rb"[a-z]{2,}\.\w+\(", value) is not None
    if setting.between.endswith((b":", b":-")) and not setting.before.endswith(b"${"):
        return not looks_generated(value)
    if setting.between == b"=" and not after.startswith((b",", b")")):
        return False
    if is_words(value):
        is_yaml = after[:1] in b"\n" and b":" in setting.between and _has_own_line(setting)
        is_label = not value.islower() and len(value) < 12
        return not is_yaml or is_label or setting.meaning is not Meaning.PASSWORD
    return _is_identifier(value)


def _is_in_sentence(setting: KeyedValue) -> bool:
    """`echo "Wrong password: try again"`."""
    return b":" in setting.between and re.search(rb"\w $", setting.before) is not None


def _is_no_directive(setting: KeyedValue, value: bytes, after: bytes, dialect: Dialect) -> bool:
    """A directive ends with its value, and an option is followed by another or by nothing."""
    is_last = after[:1] in b"\n;"
    is_word = is_words(value)
    if not setting.key.startswith(b"-") and re.search(rb"[:#,/*]", setting.before):
        return not looks_generated(value)
    if setting.key.startswith(b"-") or re.search(rb"(?i)(?:env|setx?|login \S+) $", setting.before):
        # `sh -c "deploy --password v"` ends there too, unlike `"Give the --password option"`.
        is_last |= after[:1] in b"\"'" and not setting.before.endswith((b"the ", b" a "))
        return is_word and not is_last and not after.startswith((b" -", b" \\"))
    return not is_last or (is_word and dialect is not Dialect.SETTINGS)


def _is_identifier(value: bytes) -> bool:
    """`oauth2.token`, or `AwsS3V4Credentials`, which has a meaning of its own."""
    if not re.fullmatch(rb"[A-Za-z_][\w.]*", value):
        return False
    if b"." in value and not looks_generated(value):
        return True
    return bool(meaning_of(value)) and not re.search(rb"\d\d$", value) and _has_long_word(value)


def _has_long_word(value: bytes) -> bool:
    return re.search(rb"(?i)token|secret|passw|credential|_key|_pw", value) is not None


def _judged(
    passage: Passage, setting: KeyedValue, value: re.Match[bytes], dialect: Dialect
) -> Iterator[tuple[int, int]]:
    data = passage.data
    start, end = value.span(value.lastindex or 0)
    # In `${DB_PASS:v}`, only the default is a value.
    if default := re.compile(rb"\$\{[\w.-]+:[-=]?([^?+}][^}]*)\}").fullmatch(data, start, end):
        start, end = default.span(1)
    if not is_credential(setting.key, data[start:end], setting.meaning, dialect):
        return
    if end >= value.endpos - 1 and (whole := value.re.match(data, value.pos)):
        end = max(end, whole.end(whole.lastindex or 0))
    yield start, end
