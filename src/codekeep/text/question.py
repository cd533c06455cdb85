"""A question in plain words, as the stems to look for and how much each says."""

import re
from itertools import pairwise
from typing import NamedTuple

from codekeep.text.stems import parts_of, stem, stems_of

MAX_WORDS = 24
_MAX_NAMES = 8
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*(?:\.[a-z]{1,4}\b(?!\())?")
# `max_age`, `maxAge`, `OAuth`, `utf8` or `poll.c`: no word of prose.
_IS_NAME = re.compile(r"[^_][_.][^_]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z]\d|^[A-Z]{3,}$")
# Any word is a name between backticks, as in `strings.Builder`, and as in `close()`.
_CODE = re.compile(r"`[^`]{1,80}`|\b\w+(?:(?:\.|::)\w+|\(\))")
# What a logger puts before the message: `2025-03-01 12:00:01,250 ERROR [worker-3] `.
_TIME_OR_LEVEL = r"\[?(?:\d[\dTZ:/.,+-]{7,35}|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL)\]?[ :|-]+"
_LOG_PREAMBLE = re.compile(rf"\A{_TIME_OR_LEVEL}(?:{_TIME_OR_LEVEL}|\[[^]]{{1,80}}\] +){{0,6}}")
# A name counts as a whole too.
_NAME_PART_WEIGHT = 0.85

# They say what is to be done, and not where.
_TASK_WORDS = """add after all allow also avoid before better bug change code correct correctly
    doesn don done ensure fix get handle implement improve instead issue make missing more new now
    only prevent properly remove set show some support update use via"""
_TASK_STEMS = frozenset(stems_of(_TASK_WORDS))
_TASK_WEIGHT = 0.45

# Words that code spells in several ways.
_SPELLINGS = """address/addr administrator/admin allocate/alloc application/app argument/arg
    attribute/attr authenticate/auth authorize/auth buffer/buf button/btn certificate/cert
    command/cmd configuration/configure/config/conf/cfg connection/conn context/ctx database/db
    delete/del destination/dest/dst device/dev directory/folder/dir document/doc environment/env
    error/err execute/exec function/func image/img index/idx information/info initialize/init
    interrupt/irq javascript/js language/lang length/len library/lib maximum/max memory/mem
    message/msg minimum/min navigation/nav number/num organization/organisation/org package/pkg
    parameter/param password/passwd/pwd preference/pref previous/prev property/prop reference/ref
    repository/repo request/req response/resp source/src specification/spec statistic/stat
    synchronize/sync temporary/temp/tmp transaction/txn utility/util variable/var"""
_GROUPS = [stems_of(group) for group in _SPELLINGS.split()]
_OTHER_SPELLINGS = {one: [s for s in group if s != one] for group in _GROUPS for one in group}


class Word(NamedTuple):
    stems: list[bytes]  # its own, then those of its other spellings
    weight: float


class Question(NamedTuple):
    words: list[Word]
    pairs: list[tuple[bytes, bytes]]  # stems that follow each other
    compounds: list[bytes]  # `keepalive` for "keep alive"; `csrf` for "cross site request forgery"
    names: list[str]  # its identifiers and names of files
    spellings: list[str]  # its other words that say something, as they are written
    text: bytes  # in lower case


def read_question(text: str) -> Question:
    text = _LOG_PREAMBLE.sub("", text, 1) or text
    stems = stems_of(text)
    identifiers = dict.fromkeys(_IDENTIFIER.findall(text))
    quoted = {word for code in _CODE.findall(text) for word in _IDENTIFIER.findall(code)}
    names = [each for each in identifiers if each in quoted or _IS_NAME.search(each)]
    plain = [each for each in identifiers if each not in names]
    weights = dict.fromkeys(stems_of(" ".join(names)), _NAME_PART_WEIGHT)
    weights |= dict.fromkeys(_TASK_STEMS, _TASK_WEIGHT)
    words = [
        Word([own, *_OTHER_SPELLINGS.get(own, ())], weights.get(own, 1))
        for own in list(dict.fromkeys(stems))[:MAX_WORDS]
    ]
    data = text.encode(errors="replace")
    compounds = _compounds(parts_of(data)[:MAX_WORDS])
    compounds += [stem(name.encode()) for name in names if name.isascii() and name.isalpha()]
    return Question(
        words,
        list(dict.fromkeys(pairwise(stems)))[:MAX_WORDS],
        [each for each in dict.fromkeys(compounds) if each and each not in stems],
        names[:_MAX_NAMES],
        list(filter(_is_telling, plain))[:MAX_WORDS],
        data.lower(),
    )


def _is_telling(word: str) -> bool:
    return not _TASK_STEMS.issuperset(stems_of(word))


def _compounds(parts: list[bytes]) -> list[bytes]:
    joined = [stem(one + other) for one, other in pairwise(parts)]
    initials = bytes(part[0] for part in parts if stem(part))
    # Any three letters are some name, so they count only when they are all that was asked.
    sizes = (3,) if len(initials) == 3 else (4, 5)
    acronyms = [initials[at : at + n] for n in sizes for at in range(len(initials) - n + 1)]
    return [*joined, *map(stem, acronyms)]
