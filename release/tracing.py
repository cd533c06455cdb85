"""Trace each member of a binary to its origin, and print the inventory as JSON.

Nothing that the build recorded is believed. Each member is made again from the locked file that
its name points at (compiled, stripped or copied), and the two hashes must agree. A native file
that is built from source is compared with the one that this checkout compiled.
"""

import marshal
import sys
import warnings
from pathlib import Path
from types import CodeType

import msgspec

from release import elf, hardening, native, suppliers
from release.archive import Member, members
from release.binary import ENTRY_SCRIPT, OPTIONS, optimization
from release.components import Component, Inventory
from release.contents import read_contents
from release.grammars import path_in_wheel, upstreams
from release.linked import linked_into
from release.origins import Origin, origins
from release.steps import SOURCE, run_step, sha256

# Where a member's name may start, within a wheel or a conda package.
_FOLDERS = ("", "lib/", "lib/python{}.{}/".format(*sys.version_info))
_START_UP_FOLDERS = ("PyInstaller/loader/", "PyInstaller/hooks/rthooks/")
# PyInstaller writes these into every binary.
_DEFAULT_OPTIONS = (
    "pyi-contents-directory _internal",
    "python-library libpython{}.{}.so.1.0".format(*sys.version_info),
)


class Untraced(Exception):
    pass


class Tracer:
    def __init__(self, binary: Path) -> None:
        self._binary = binary
        self._content = binary.read_bytes()
        self._origins = list(origins(sha256(self._content)))
        self._grammars: list[tuple[Origin, Component]] = []
        self._hardening: dict[str, tuple[str, list[str]]] = {}

    def inventory(self) -> Inventory:
        untraced = []
        for member in members(self._binary):
            try:
                self._trace(member)
            except Untraced as reason:
                untraced.append((member.name, str(reason)))
        return Inventory(self._components(), untraced, self._hardening)

    def _trace(self, member: Member) -> None:
        if member.kind == "option":
            if member.name not in (*_DEFAULT_OPTIONS, *OPTIONS):
                raise Untraced("is a start-up option that the build does not set")
            return
        if member.kind == "grammar":
            self._trace_grammar(member)
            return
        origin, original = self._find(member, _paths_of(member))
        if not self._is_made_from(member, original):
            raise Untraced(f"differs from the file in {origin.component.purl}")
        is_native = member.kind in ("library", "bootloader")
        held = origin.component.libraries if is_native else origin.component.files
        held[member.name] = sha256(member.data)

    def _find(self, member: Member, paths: list[str]) -> tuple[Origin, bytes]:
        """Also notes the hardening of a native member, and whether it is built here."""
        holders = ((each, path) for path in paths for each in self._origins if path in each.paths)
        origin, path = next(holders, (None, ""))
        if origin is None:
            raise Untraced("is in no locked package, nor in the Python runtime or our source")
        if member.kind in ("library", "bootloader", "grammar"):
            whole = self._content if member.kind == "bootloader" else member.data
            self._hardening[member.name] = origin.component.name, hardening.lacking(whole)
        if recipe := native.recipes().get(path):
            origin.component.built_from[member.name] = [each.purl for each in recipe.packages]
            return origin, recipe.result.read_bytes()
        return origin, origin.read(path)

    def _is_made_from(self, member: Member, original: bytes) -> bool:
        match member.kind:
            case "module":
                return _is_compiled_from(member.data, original, optimization(member.name))
            case "library":
                return sha256(member.data) == sha256(elf.stripped(original))
            case "bootloader":
                archive = read_contents(self._content)
                remade = elf.with_archive(original, self._content[archive.start : archive.end])
                return sha256(self._content) == sha256(remade)
        return sha256(member.data) == sha256(original)

    def _trace_grammar(self, member: Member) -> None:
        name = member.name.removeprefix("grammars/")
        upstream = upstreams().get(name)
        if upstream is None:
            raise Untraced("has no upstream and licence in languages/upstreams.toml")
        origin, original = self._find(member, [path_in_wheel(name)])
        digest = sha256(member.data)
        if digest != sha256(original) or origin.component.name != upstream["package"]:
            raise Untraced(f"differs from the grammar in {upstream['package']}")
        host, _, repository = upstream["repository"].removeprefix("https://").partition("/")
        revision = upstream["revision"]
        purl = f"pkg:github/{repository.lower()}@{revision}#{name}"
        if host != "github.com":
            purl = f"pkg:generic/tree-sitter-{name}@{revision}?vcs_url={upstream['repository']}"
        grammar = Component(
            name=f"tree-sitter-{name} (grammar)",
            version=revision,
            purl=purl,
            supplier=suppliers.of_repository(upstream["repository"]),
            licence=upstream["licence"],
            copyright=upstream["copyright"],
            sha256=digest,
            files={member.name: digest},
        )
        # The pack as a whole is not built here.
        if sources := origin.component.built_from.pop(member.name, None):
            grammar.built_from[member.name] = sources
        self._grammars.append((origin, grammar))

    def _components(self) -> list[Component]:
        inner = self._grammars + [(each, x) for each in self._origins for x in linked_into(each)]
        for origin, component in inner:
            origin.component.requires.append(component.name)
        holders = {origin.component.name for origin, _ in inner}
        own, *packages = (origin.component for origin in self._origins)
        shipped = [
            each for each in packages if each.files or each.libraries or each.name in holders
        ]
        by_name = {each.name: each for each in (own, *shipped, *(x for _, x in inner))}
        for component in by_name.values():
            component.requires = sorted(by_name.keys() & component.requires)
        needed = {name for component in shipped for name in component.requires}
        own.requires = sorted({each.name for each in shipped} - needed)
        return list(by_name.values())


def _paths_of(member: Member) -> list[str]:
    if member.kind == "bootloader":
        return [native.BOOTLOADER]
    if member.name == ENTRY_SCRIPT.name:
        return [str(ENTRY_SCRIPT.relative_to(SOURCE))]
    # Run as a script, even a module of the standard library could start a web server.
    is_start_up = member.runs_at_start and member.name != "struct.py"
    return [folder + member.name for folder in (_START_UP_FOLDERS if is_start_up else _FOLDERS)]


def _is_compiled_from(marshalled: bytes, source: bytes, level: int) -> bool:
    with warnings.catch_warnings(action="ignore"):
        compiled = compile(source, "", "exec", dont_inherit=True, optimize=level)
    try:
        # Loaded to be hashed, never run.
        shipped = marshal.loads(marshalled)
    except (EOFError, ValueError, TypeError):
        return False
    return isinstance(shipped, CodeType) and _code_digest(shipped) == _code_digest(compiled)


def _code_digest(code: CodeType) -> str:
    # Later formats share equal objects, so their bytes depend on the state of the interpreter.
    return sha256(marshal.dumps(_without_filename(code), 2))


def _without_filename(code: CodeType) -> CodeType:
    constants = (_without_filename(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_filename="", co_consts=tuple(constants))


def main() -> None:
    sys.stdout.buffer.write(msgspec.json.encode(Tracer(Path(sys.argv[1])).inventory()))


if __name__ == "__main__":
    run_step(main)
