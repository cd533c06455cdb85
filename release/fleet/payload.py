"""What every package is made of: the binary as one file, and as an unpacked folder."""

import re
import zlib
from dataclasses import dataclass

from release import elf
from release.contents import Packed, read_contents, write_archive
from release.source import Source
from release.steps import sha256
from release.trees import File, Tree, link, program

# Whoever publishes the project replaces these two, and OWNER in .github/CODEOWNERS.
REPOSITORY = "https://github.com/OWNER/codekeep"
CONTACT = "codekeep@example.org"

AUTHORS = "The codekeep authors"
SUMMARY = "Code graph, memory and output store for coding agents"
DESCRIPTION = (
    "An MCP server and command line that indexes a repository and answers\n"
    "questions about its symbols, calls and changes. It uses no network."
)
HOME = "usr/lib/codekeep"
# The types of the entries that the bootloader would unpack.
_LIBRARY, _DATA = b"b", b"x"


@dataclass(frozen=True)
class Payload:
    source: Source
    machine: str
    program: bytes
    unpacked: Tree
    notices: bytes

    @property
    def time(self) -> int:
        return int(self.source.committed.timestamp())

    @property
    def system_version(self) -> str:
        """dpkg and rpm put 1.0~rc1 before 1.0, and 1.0rc1 after it."""
        return re.sub("a|b|rc", r"~\g<0>", self.source.version).replace(".dev", "~~dev")

    def installed(self) -> Tree:
        tree = {f"{HOME}/{name}": file for name, file in self.unpacked.items()}
        tree["usr/bin/codekeep"] = link("../lib/codekeep/codekeep")
        tree["usr/share/doc/codekeep/copyright"] = File(self.notices)
        return tree


def unpacked(binary: bytes) -> Tree:
    """The audited bytes, laid out so that the bootloader finds nothing to unpack."""
    contents = read_contents(binary)
    tree: Tree = {}
    kept: list[tuple[Packed, bytes]] = []
    for entry in contents.entries:
        data = binary[entry.offset : entry.offset + entry.size]
        if entry.typecode in (_LIBRARY, _DATA):
            tree[f"_internal/{entry.name}"] = File(
                zlib.decompress(data) if entry.deflated else data
            )
        else:
            kept.append((entry, data))
    # A graph is rebuilt when the program's archive changes, and the queries have just left it.
    kept.append((Packed(f"unpacked-from/{sha256(binary)}", b"a", 0, 0, False), b""))
    archive = write_archive(kept, like=binary)
    return tree | {"codekeep": program(elf.with_other_archive(binary, archive))}
