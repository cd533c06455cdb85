"""A Debian package."""

import hashlib
import stat
import textwrap
from email.utils import format_datetime

from release.fleet.payload import AUTHORS, CONTACT, DESCRIPTION, REPOSITORY, SUMMARY, Payload
from release.layout import DEBIAN_MACHINES
from release.trees import File, gzipped, tar

_LINTIAN_OVERRIDES = """\
# It ships the very libraries that were audited, and that its SBOM lists.
codekeep: embedded-library *
# The file holds the notices of every component, each with its whole licence.
codekeep: copyright-file-contains-full-apache-2-license
codekeep: copyright-file-contains-full-gpl-license
# This module of CPython calls nothing but CPython.
codekeep: library-not-linked-against-libc *_statistics*
"""


def package(payload: Payload) -> bytes:
    data = payload.installed() | {
        "usr/share/doc/codekeep/changelog.gz": File(gzipped(_changelog(payload).encode(), 9)),
        "usr/share/lintian/overrides/codekeep": File(_LINTIAN_OVERRIDES.encode()),
    }
    fields = {
        "Package": "codekeep",
        "Version": payload.system_version,
        "Architecture": DEBIAN_MACHINES[payload.machine],
        "Maintainer": f"{AUTHORS} <{CONTACT}>",
        "Installed-Size": sum(len(file.content) // 1024 + 1 for file in data.values()),
        "Depends": "libc6 (>= 2.28), zlib1g",
        "Section": "devel",
        "Priority": "optional",
        "Homepage": REPOSITORY,
        "Description": f"{SUMMARY}\n{textwrap.indent(DESCRIPTION, ' ')}",
    }
    # For `dpkg --verify`, which knows no other digest.
    sums = (
        f"{hashlib.md5(file.content, usedforsecurity=False).hexdigest()}  {path}\n"
        for path, file in sorted(data.items())
        if stat.S_ISREG(file.mode)
    )
    control = {
        "control": File("".join(f"{name}: {value}\n" for name, value in fields.items()).encode()),
        "md5sums": File("".join(sums).encode()),
    }
    members = {
        "debian-binary": b"2.0\n",
        "control.tar.gz": gzipped(tar(control, payload.time, "./")),
        "data.tar.gz": gzipped(tar(data, payload.time, "./")),
    }
    return b"!<arch>\n" + b"".join(_member(*each, payload.time) for each in members.items())


def _changelog(payload: Payload) -> str:
    return (
        f"codekeep ({payload.system_version}) stable; urgency=medium\n\n"
        f"  * Built from commit {payload.source.commit}.\n\n"
        f" -- {AUTHORS} <{CONTACT}>  {format_datetime(payload.source.committed)}\n"
    )


def _member(name: str, content: bytes, time: int) -> bytes:
    header = f"{name:<16}{time:<12}{0:<6}{0:<6}{100644:<8}{len(content):<10}`\n"
    return header.encode() + content + b"\n" * (len(content) % 2)
