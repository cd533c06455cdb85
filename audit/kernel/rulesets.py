"""Landlock's rulesets, and what several of them together leave a process at a path."""

import re
from collections.abc import Iterable
from enum import IntFlag
from pathlib import PurePosixPath
from typing import NamedTuple

Right = IntFlag(
    "Right",
    "EXECUTE WRITE_FILE READ_FILE READ_DIR REMOVE_DIR REMOVE_FILE MAKE_CHAR MAKE_DIR MAKE_REG "
    "MAKE_SOCK MAKE_FIFO MAKE_BLOCK MAKE_SYM REFER TRUNCATE IOCTL_DEV",
)


class Ruleset(NamedTuple):
    governed: int
    granted: dict[str, int]  # beneath each path

    def leaves(self, path: str) -> int:
        """A right that the ruleset does not govern is left everywhere."""
        rights = ~self.governed
        for top, granted in self.granted.items():
            if PurePosixPath(path).is_relative_to(top):
                rights |= granted
        return rights


def rights_in(arguments: str) -> int:
    """From `{allowed_access=LANDLOCK_ACCESS_FS_READ_FILE|0x4000, ...}`."""
    spelled = re.findall(r"(?:allowed_access|handled_access_fs)=([\w|]+)", arguments)[0]
    names = (word.removeprefix("LANDLOCK_ACCESS_FS_") for word in spelled.split("|"))
    return sum(
        int(name, 0) if name[0].isdigit() else Right.__members__.get(name, 0) for name in names
    )


def governable(version: int) -> int:
    """The rights that a kernel with this version of Landlock, the third or later, can withhold."""
    return sum(Right) - (Right.IOCTL_DEV if version < 5 else 0)


def left_at(path: str, rulesets: Iterable[Ruleset], version: int) -> int:
    rights = governable(version)
    for ruleset in rulesets:
        rights &= int(ruleset.leaves(path))
    return rights
