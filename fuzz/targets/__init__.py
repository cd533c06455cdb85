"""One module for each reader. None imports the fuzzer, so the tests run them anywhere."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Protocol

# Reads one input. It raises only for a fault: an error that a user could act on is none.
Reader = Callable[[bytes], None]


class FuzzTarget(Protocol):
    # The modules whose coverage guides the fuzzer, by the start of their names.
    GUIDES: tuple[str, ...]
    # How many inputs a brief run tries.
    BRIEF_RUNS: int

    def seeds(self, scratch: Path) -> Iterable[bytes]: ...

    def tokens(self, scratch: Path) -> Iterable[bytes]:
        """Pieces of the format that changing single bytes would seldom spell."""

    def reader(self, scratch: Path) -> AbstractContextManager[Reader]: ...


def names() -> list[str]:
    return [module.name for module in iter_modules(__path__)]


def load(name: str) -> FuzzTarget:
    target: FuzzTarget = import_module(f"{__name__}.{name}")
    return target
