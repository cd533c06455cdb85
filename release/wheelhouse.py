"""The wheel with all that it needs, locked by hash, and the inventory of those wheels."""

from pathlib import Path

from release.components import Component, Inventory
from release.linked import linked_into
from release.origins import locked_wheel, own_source
from release.source import Source
from release.steps import RUNTIME, RUNTIME_LOCK, sha256
from release.trees import File, tar


def _wheels() -> list[Path]:
    return sorted(RUNTIME.glob("wheels/*.whl"))


def archive(wheel: Path, source: Source) -> bytes:
    """The wheels are this machine's, for the binary's Python. The lock fits every platform."""
    own = f"codekeep=={source.version} --hash=sha256:{sha256(wheel)}\n"
    tree = {each.name: File(each.read_bytes()) for each in (wheel, *_wheels())}
    tree["requirements.txt"] = File((own + RUNTIME_LOCK.read_text()).encode())
    inside = {f"wheelhouse/{name}": file for name, file in tree.items()}
    return tar(inside, int(source.committed.timestamp()))


def inventory(wheel: Path) -> Inventory:
    own = own_source(sha256(wheel)).component
    by_name: dict[str, Component] = {own.name: own}
    for path in _wheels():
        origin = locked_wheel(path, RUNTIME_LOCK)
        outer = origin.component
        native = sorted(name for name in origin.paths if ".so" in Path(name).suffixes)
        outer.libraries = {name: sha256(origin.read(name)) for name in native}
        inner = list(linked_into(origin))
        outer.requires += [each.name for each in inner]
        own.requires.append(outer.name)
        by_name |= {each.name: each for each in (outer, *inner)}
    for component in by_name.values():
        component.requires = sorted(by_name.keys() & component.requires)
    return Inventory(list(by_name.values()), [])
