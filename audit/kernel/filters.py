"""Seccomp filters, read from strace's listing and run on calls that are never made."""

import operator
import os
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

_NUMBERS = tomllib.loads(Path(__file__).with_name("numbers.toml").read_text("utf-8"))
# Per machine: its column in that file, the kernel's name for it, and for its 32-bit forerunner.
_MACHINES = {"x86_64": (0, 0xC000003E, 0x40000003), "aarch64": (1, 0xC00000B7, 0x40000028)}
_X32 = 0x40000000
# Calls above this have not been reviewed, and may be a new way to any of the others' ends.
_LAST_REVIEWED = 469
_EVERY_NUMBER = range(1024)

_INSTRUCTION = re.compile(r"BPF_(?:STMT|JUMP)\(([^,]+), ([^,)]+)(?:, (\w+), (\w+))?\)")
_TESTS = {"JEQ": operator.eq, "JGT": operator.gt, "JGE": operator.ge, "JSET": operator.and_}
_STOPPING = ("SECCOMP_RET_KILL", "SECCOMP_RET_ERRNO", "SECCOMP_RET_TRAP")
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16


class Step(NamedTuple):
    operation: str  # such as `JMP K JEQ`
    operand: str
    if_true: int
    if_false: int


class Attempt(NamedTuple):
    """A system call, as the words of `struct seccomp_data` by offset. Others may be anything."""

    name: str
    words: tuple[tuple[int, int], ...]


class Filter:
    def __init__(self, arguments: str) -> None:
        """From the arguments of `seccomp(SECCOMP_SET_MODE_FILTER, 0, {len=2, filter=[...]})`."""
        self._steps = [
            Step(_named(operation), operand, int(if_true or "0", 0), int(if_false or "0", 0))
            for operation, operand, if_true, if_false in _INSTRUCTION.findall(arguments)
        ]
        if f"len={len(self._steps)}," not in arguments:
            raise ValueError(f"strace did not list a whole filter: {arguments[:100]}")

    def may_allow(self, attempt: Attempt) -> bool:
        """Where the filter tests a word that could be anything, both ways are followed."""
        words = dict(attempt.words)
        waiting: list[tuple[int, int | None]] = [(0, 0)]
        seen = set()
        while waiting:
            position, held = state = waiting.pop()
            step = self._steps[position]
            if step.operation == "RET K":
                if not step.operand.startswith(_STOPPING):
                    return True
            elif state not in seen:
                seen.add(state)
                waiting += [(position + 1 + by, value) for by, value in _after(step, held, words)]
        return False


def _named(operation: str) -> str:
    return operation.replace("BPF_", "").replace("|", " ")


def _after(step: Step, held: int | None, words: dict[int, int]) -> list[tuple[int, int | None]]:
    """How many steps may be skipped, each with what the accumulator then holds."""
    match step.operation.split():
        case ["LD", "W", "ABS"]:
            return [(0, words.get(int(step.operand, 0)))]
        case ["ALU", "K", "AND"]:
            return [(0, None if held is None else held & int(step.operand, 0))]
        case ["JMP", "K", test] if test in _TESTS:
            if held is None:
                return [(step.if_true, None), (step.if_false, None)]
            holds = _TESTS[test](held, int(step.operand, 0))
            return [(step.if_true if holds else step.if_false, held)]
    raise ValueError(f"A seccomp filter has a step that the audit cannot judge: {step.operation}")


@cache
def attempts_of(spellings: str) -> list[Attempt]:
    """`socket ioctl(_,0x5412)`, less the calls that this machine lacks."""
    attempts = []
    for spelling in spellings.split():
        name, _, given = spelling.removesuffix(")").partition("(")
        for number in _numbers_of(name):
            words = [*_numbered(spelling, number).words, *_arguments(given)]
            attempts.append(Attempt(spelling, tuple(words)))
    return attempts


def all_but(spellings: str) -> list[Attempt]:
    allowed = {number for name in spellings.split() for number in _numbers_of(name)}
    names = {number: name for name in _NUMBERS for number in _numbers_of(name)}
    return [_numbered(names.get(n, f"call {n}"), n) for n in _EVERY_NUMBER if n not in allowed]


def other_names() -> list[Attempt]:
    """A filter that goes by numbers must stop every other numbering, or all its rules are void."""
    _, _, forerunner = _MACHINES[os.uname().machine]
    return [
        Attempt("32-bit calls", ((_ARCHITECTURE_AT, forerunner),)),
        _numbered("x32 calls", _X32 | _NUMBERS["socket"][0]),
        _numbered("calls that are newer than the review", _LAST_REVIEWED + 1),
    ]


def _numbers_of(name: str) -> list[int]:
    column, _, _ = _MACHINES[os.uname().machine]
    return list(_NUMBERS[name][column : column + 1])


def _numbered(name: str, number: int) -> Attempt:
    _, architecture, _ = _MACHINES[os.uname().machine]
    return Attempt(name, ((_NUMBER_AT, number), (_ARCHITECTURE_AT, architecture)))


def _arguments(given: str) -> Iterator[tuple[int, int]]:
    """Only the low halves. The kernel ignores the rest of an int, so a filter may not trust it."""
    for position, value in enumerate(given.split(",")):
        if value not in ("", "_"):
            yield _ARGUMENTS_AT + 8 * position, int(value, 0) & 0xFFFFFFFF
