"""`functools.cached_property` without its lock, which is most of its cost before Python 3.12."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy_attribute(Generic[Value]):
    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self._name = compute.__name__

    def __get__(self, instance: object, owner: type) -> Value:
        value = instance.__dict__[self._name] = self._compute(instance)
        return value
