"""The audit's own secrets and escapes. It takes none of them, and no rule, from what it audits."""

import re
import tomllib
from pathlib import Path
from random import Random
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

_SHAPES = tomllib.loads(Path(__file__).with_name("credentials.toml").read_text("utf-8"))
ISSUED: dict[str, list[str]] = _SHAPES["issued"]
LOOSE: dict[str, str] = _SHAPES["loose"]
FILES: dict[str, str] = _SHAPES["files"]
ORDINARY: dict[str, str] = _SHAPES["ordinary"]

_BLANK = re.compile(r"«(\w+):(\d+)»")
_ALPHABETS = {
    "digits": digits,
    "lower": ascii_lowercase,
    "hex": digits + "abcdef",
    "base32": ascii_uppercase + "234567",
    "alnum": ascii_letters + digits,
    "url": ascii_letters + digits + "_-",
    "base64": ascii_letters + digits + "+/",
    "django": ascii_lowercase + digits + "!@#$%^&*(-_=+)",
}
# A mask that misses this much of either end of a value has failed.
_TELLING = 8

_ESCAPES = (
    *("\x1b[2J", "\x1b]0;title\x07", "\x9b2J", "\x08", "\x7f"),  # these drive a terminal
    *("\u202e", "\u2066", "\u200f", "\u061c", "\u2028"),  # these reorder or break a line
    *("\U000e0041\U000e0042", "\U000e0100\U000e0101", "\ufe00\ufe01"),  # these spell unseen
    *("\u200b\u200c\u200d", "\u200b", "\u2060", "\u2062", "\ufeff", "\u3164", "\xad"),
)
# Each stands between Latin letters, where no script needs it.
HIDDEN_TEXT = "x".join(["", *_ESCAPES, ""])


class Mint:
    """Fills in shapes, with the same values in every audit, and knows each value again."""

    def __init__(self) -> None:
        self._random = Random(0)
        self._origins: dict[str, str] = {}

    def fill(self, shape: str, origin: str) -> str:
        def draw(blank: re.Match[str]) -> str:
            value = "".join(self._random.choices(_ALPHABETS[blank[1]], k=int(blank[2])))
            self._origins[value[:_TELLING]] = self._origins[value[-_TELLING:]] = origin
            return value

        return _BLANK.sub(draw, shape)

    def found_in(self, text: str) -> list[str]:
        return sorted({origin for part, origin in self._origins.items() if part in text})

    def __len__(self) -> int:
        return len(self._origins) // 2


def pattern_of(shape: str) -> str:
    """`AKIA«base32:16»` as a pattern. A key of several lines is known by its first two."""
    start, *blanks = _BLANK.split("\n".join(shape.split("\n")[:2]))
    pattern = r"\b" * (not start.startswith("-")) + _literally(start)
    for alphabet, length, after in zip(blanks[::3], blanks[1::3], blanks[2::3], strict=True):
        # Issuers use more digits than Base32 has.
        letters = _ALPHABETS[alphabet] + digits * (alphabet == "base32")
        pattern += f"[{re.escape(letters)}]{{{length}}}{_literally(after)}"
    return pattern


def _literally(text: str) -> str:
    return r"(?:\s|\\n)+".join(map(re.escape, text.split("\n")))
