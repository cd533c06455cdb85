"""Find addresses, credentials and invisible characters in bytes, however they are encoded."""

import base64
import bz2
import codecs
import html
import lzma
import re
import unicodedata
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate
from typing import Any
from urllib.parse import unquote_to_bytes

import re2

from audit import corpus

_SCHEMES = ("http", "https", "ftp", "ws", "wss")
_URL = rb"(?i:https?|s?ftps?|wss?|tcp|udp|ssh|git|smb|ldaps?|smtps?)://[\w\[][\w.:@%\[\]-]*[!-~]*"
_OCTET = rb"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
# Top-level domains that are not also common endings of files or attributes.
_ENDINGS = (
    b"com|net|org|io|dev|ai|app|xyz|top|cloud|ru|cn|onion|invalid"
    b"|co|me|biz|gov|edu|us|uk|de|fr|nl|eu|jp|kr|tk|su|gg|ly|online|tech|internal"
)
_BARE_HOST = re.compile(
    rb"(?:(?<![\w./-])|(?<=^//))(?:%b(?:\.%b){3}" % (_OCTET, _OCTET)
    + rb"|[23][0-9a-f]{3}:[0-9a-f]*:[0-9a-f:]*[0-9a-f]|(?:[a-z0-9-]+\.)+(?:%b))" % _ENDINGS
    + rb"(?![\w(-]|\.\w)",
    re.IGNORECASE,
)
_SCHEME = re.compile(rf"(?i)(?:{'|'.join(_SCHEMES)})://".encode())
_ENCODED_RUN = re.compile(rb"[A-Za-z0-9+/_-]{12,}={0,6}")
_ISSUED = {
    kind: "|".join(map(corpus.pattern_of, shapes)).encode()
    for kind, shapes in corpus.ISSUED.items()
}
_ANY_ISSUED = b"|".join(_ISSUED.values())
# `API_TOKEN = "q7Zp01mw"`, and `//app:q7Zp01mw@db`.
_NAMED_CREDENTIAL = re.compile(
    rb"""(?i)(?:passw(?:or)?d|secret|token|(?:api|access|secret)_?key)["']? *[:=] *["']"""
    rb"""(?=[^"'\s]*\d)[\w+/=!@#%.-]{8,}["']|://[\w.-]+:[\w+%!.-]{4,}@"""
)
_LONGEST_DECODED = 1 << 24
_DEEPEST_ENCODING = 3

# Letters and marks that draw nothing: fillers, joiners and variation selectors.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\uffa0"
    r"\ufe00-\ufe0f\U000e0000-\U000e0fff]"
)


def hidden_characters(text: str) -> Iterator[tuple[int, str]]:
    """The position and code of each character that a reviewer would not see for what it is."""
    for found in re.finditer(r"[^\t\n -~]", text):
        if unicodedata.category(found[0])[0] in "CZ" or _BLANK.match(found[0]):
            yield found.start(), f"U+{ord(found[0]):04X}"


def credentials(data: bytes) -> Iterator[tuple[int, str]]:
    """The position and kind of each text that has one of the corpus's issued forms."""
    for found in _compiled(_ANY_ISSUED).finditer(data):
        yield found.start(), next(k for k, form in _ISSUED.items() if re.match(form, found[0]))


def named_credentials(source: bytes) -> Iterator[tuple[int, str]]:
    """Only for source. In compiled code, a name beside a word proves nothing."""
    return ((found.start(), "named") for found in _NAMED_CREDENTIAL.finditer(source))


def urls(data: bytes) -> Iterator[tuple[int, str]]:
    for found in _compiled(_URL).finditer(data):
        url = re.split(r"""["'`<>\\)]""", found[0].decode())[0]
        yield found.start(), url.rstrip(".,;:").partition("#")[0]


def host_of(url: str) -> str:
    authority = re.split(r"[^\w.:@%\[\]-]", url.partition("://")[2])[0]
    return re.sub(r":[^\]]*$", "", authority.rpartition("@")[2]).lower()


def bare_hosts(data: bytes) -> Iterator[str]:
    return (found[0].decode() for found in _BARE_HOST.finditer(data))


def has_open_url(data: bytes) -> bool:
    """Whether a scheme waits for a host that is known only when the code runs."""
    return any(not data[found.end() :][:1].isalnum() for found in _SCHEME.finditer(data))


def split_schemes(strings: list[bytes]) -> Iterator[int]:
    """The position of each string that begins a URL scheme which the next ones finish."""
    ends = list(accumulate(map(len, strings)))
    for found in _SCHEME.finditer(b"".join(strings)):
        first = bisect_right(ends, found.start())
        if found.end() > ends[first]:
            yield first


def number_lists(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each list of numbers in source code, as the characters of those codes."""
    for found in re.finditer(rb"\b(?:(?:0x[0-9a-fA-F]{2}|\d{2,3}),\s*){5,}\w*", data):
        codes = re.findall(rb"0x[0-9a-fA-F]+|\d+", found[0])
        yield found.start(), bytes(int(code, 16 if b"x" in code else 10) % 256 for code in codes)


def unescaped(text: str) -> str:
    """A string of a script or a page, as a browser reads it."""
    text = re.sub(
        r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\})",
        lambda found: chr(int(found[1] or found[2] or found[3], 16)),
        text,
    )
    return html.unescape(text.replace("\\/", "/"))


def disguised_urls(data: bytes) -> Iterator[str]:
    """The disguise of each URL scheme that is not spelled plainly. Fast enough for libraries."""
    disguises = _disguises()
    for found in _disguise_pattern().finditer(data):
        yield disguises[found[0]]


def readings(data: bytes, depth: int = _DEEPEST_ENCODING) -> Iterator[bytes]:
    """The bytes, and whatever they or any run in them decode or decompress to."""
    yield data
    if not depth or len(data) < 12:
        return
    attempts = [(decode, data) for decode in _WHOLE]
    attempts += [(decode, run) for run in _ENCODED_RUN.findall(data) for decode in _RUNS]
    for decode, encoded in attempts:
        with suppress(ValueError, OSError, zlib.error, lzma.LZMAError):
            if (decoded := decode(encoded)) != encoded:
                yield from readings(decoded, depth - 1)


_WHOLE: tuple[Callable[[bytes], bytes], ...] = (
    lambda data: zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, _LONGEST_DECODED),
    lambda data: bz2.BZ2Decompressor().decompress(data, _LONGEST_DECODED),
    lambda data: lzma.LZMADecompressor(memlimit=1 << 27).decompress(data, _LONGEST_DECODED),
    lambda data: data if b" " in data else base64.b85decode(data),
    lambda data: data if b" " in data else base64.a85decode(data),
    unquote_to_bytes,
)
_RUNS: tuple[Callable[[bytes], bytes], ...] = (
    lambda run: base64.urlsafe_b64decode(run + b"=="),
    lambda run: base64.urlsafe_b64decode(run.rstrip(b"=")[::-1] + b"=="),
    lambda run: bytes.fromhex(run.decode()),
    base64.b32decode,
)


@cache
def _disguises() -> dict[bytes, str]:
    disguises = {}
    for scheme in _SCHEMES:
        text = f"{scheme}://"
        plain = text.encode()
        disguises[plain.hex().encode()] = disguises[plain.hex().upper().encode()] = "hex"
        disguises[text.encode("utf-16-le")] = disguises[text.encode("utf-32-le")] = "wide"
        disguises[codecs.encode(text, "rot13").encode()] = "rot13"
        disguises[plain[::-1]] = "reversed"
        if scheme.startswith("http"):
            for shift, skipped in enumerate((0, 2, 3)):
                whole = (shift + len(plain)) * 8 // 6
                disguises[base64.b64encode(bytes(shift) + plain)[skipped:whole]] = "base64"
            for key in range(1, 256):
                disguises[bytes(byte ^ key for byte in plain)] = "xor"
                disguises[bytes((byte + key) % 256 for byte in plain)] = "shifted"
    return disguises


@cache
def _disguise_pattern() -> Any:
    return _compiled(b"|".join(b"".join(b"\\x%02x" % b for b in each) for each in _disguises()))


@cache
def _compiled(pattern: bytes) -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.max_mem = 1 << 28
    return re2.compile(pattern, options)
