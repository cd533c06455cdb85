"""Evaluates the condition of an `#if`, where some of its macros can only be guessed."""

import operator
import re
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from codekeep.model.vocabulary import Trait

TOKEN = re.compile(r"\$?\w+|'(?:\\.|[^'\\])'|&&|\|\||<<|>>|[<>=!]=|\S")
# The rest of a longer condition is not read.
MOST_TOKENS = 300
_NUMBER = re.compile(r"(0[xX][\da-fA-F]{1,16}|\d{1,20})[uUlL]*")
_WIDTH = 64


class Grounds(IntEnum):
    """What a value rests on, weakest first."""

    GUESS = 1
    DEFINITION = 2
    PLATFORM = 3  # it is otherwise only on another system or processor


class ConditionValue(NamedTuple):
    is_true: bool
    grounds: Grounds
    number: int | None = None


class MacroSetting(NamedTuple):
    """A macro, as `#ifdef` and `#if` see it."""

    is_defined: bool
    value: ConditionValue


# Of a macro's name, and of its arguments if it is called.
SettingOf = Callable[[str, str | None], MacroSetting]

_UNKNOWN = ConditionValue(True, Grounds.GUESS)
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "*": operator.mul,
    "==": operator.eq,
    "!=": operator.ne,
    "+": operator.add,
    "-": operator.sub,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "<<": lambda left, right: left << right % _WIDTH,
    ">>": lambda left, right: left >> right % _WIDTH,
    "/": lambda left, right: right and left // right,
    "%": lambda left, right: right and left % right,
}


def exactly(number: int, grounds: Grounds = Grounds.DEFINITION) -> ConditionValue:
    return ConditionValue(bool(number), grounds, int(number))


def evaluate(condition: str, setting_of: SettingOf) -> ConditionValue:
    """Whatever the text is, this gives a value."""
    return _Parser(condition, setting_of).choice()


def traits_under(conditions: list[ConditionValue]) -> int:
    """Of code that is built only if all of these hold."""
    unmet = [condition.grounds for condition in conditions if not condition.is_true]
    doubts = sum(grounds for grounds in unmet if grounds != Grounds.PLATFORM)
    traits = Trait.ALTERNATIVE if Grounds.PLATFORM in unmet else 0
    return traits | Trait.UNUSUAL | min(doubts, 7) * Trait.DOUBT if doubts else traits


class _Parser:
    def __init__(self, text: str, setting_of: SettingOf) -> None:
        self._rest = ["", *reversed(TOKEN.findall(text)[:MOST_TOKENS])]
        self._setting_of = setting_of

    def _take(self) -> str:
        return self._rest[-1] and self._rest.pop()

    def _takes(self, token: str) -> bool:
        return self._rest[-1] == token and bool(self._take())

    def choice(self) -> ConditionValue:
        value = self._binary(1)
        if not self._takes("?"):
            return value
        if_true = self.choice()
        self._takes(":")
        if_false = self.choice()
        return if_true if value.is_true else if_false

    def _binary(self, lowest: int) -> ConditionValue:
        value = self._unary()
        while (level := _PRECEDENCE.get(self._rest[-1], 0)) >= lowest:
            sign = self._take()
            combine = _logical if sign in ("&&", "||") else _arithmetic
            value = combine(sign, value, self._binary(level + 1))
        return value

    def _unary(self) -> ConditionValue:
        word = self._take()
        if word == "(":
            value = self.choice()
            self._takes(")")
            return value
        if word == "!":
            value = self._unary()
            return exactly(not value.is_true, value.grounds)
        if word in ("-", "+"):
            return _arithmetic(word, exactly(0), self._unary())
        if word == "defined":
            setting = self._setting_of(self._bracketed() or self._take(), None)
            return exactly(setting.is_defined, setting.value.grounds)
        if word.lstrip("$").isidentifier():
            return self._setting_of(word, self._bracketed()).value
        return _literal(word)

    def _bracketed(self) -> str | None:
        if not self._takes("("):
            return None
        inside, depth = [], 1
        while word := self._take():
            depth += (word == "(") - (word == ")")
            if not depth:
                break
            inside.append(word)
        return " ".join(inside)


def _literal(token: str) -> ConditionValue:
    if number := _NUMBER.fullmatch(token):
        return exactly(int(number[1], 16 if "x" in token.lower() else 10))
    return exactly(ord(token[1])) if len(token) == 3 and token[0] == "'" else _UNKNOWN


def _logical(sign: str, left: ConditionValue, right: ConditionValue) -> ConditionValue:
    """One false operand settles `a && b`, but it is true only as surely as both are."""
    settles = sign == "||"
    if settling := [each.grounds for each in (left, right) if each.is_true == settles]:
        return exactly(settles, max(settling))
    return exactly(not settles, min(left.grounds, right.grounds))


def _arithmetic(sign: str, left: ConditionValue, right: ConditionValue) -> ConditionValue:
    if left.number is None or right.number is None:
        # In `#if LIBFOO_VERSION < 3`, the number that nothing here gives is taken to be recent.
        only_if_old = ("<", "<=") if left.number is None else (">", ">=")
        return ConditionValue(sign not in only_if_old, Grounds.GUESS)
    number = _ARITHMETIC[sign](left.number, right.number)
    if number.bit_length() > _WIDTH:
        return _UNKNOWN
    grounds = (left.grounds, right.grounds)
    return exactly(number, max(grounds) if Grounds.PLATFORM in grounds else min(grounds))
