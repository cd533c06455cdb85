"""Fuzz one target in this process: `python -m fuzz.engine TARGET SCRATCH [LIBFUZZER OPTION]...`.

With a file in the place of the options, it reads that one input.
"""

import os
import sys
from importlib import import_module
from pathlib import Path

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]

from fuzz import targets


def main(name: str, scratch: Path, options: list[str]) -> None:
    os.environ["CODEKEEP_HOME"] = str(scratch / "state")
    target = _instrumented(name)
    (scratch / "seeds").mkdir()
    for number, seed in enumerate(target.seeds(scratch)):
        (scratch / "seeds" / str(number)).write_bytes(seed)
    spelled = ("".join(f"\\x{byte:02x}" for byte in token) for token in target.tokens(scratch))
    (scratch / "tokens").write_text("".join(f'"{each}"\n' for each in spelled))
    with target.reader(scratch) as read:
        atheris.Setup([name, f"-dict={scratch}/tokens", *options], read)
        atheris.Fuzz()


def _instrumented(name: str) -> targets.FuzzTarget:
    """Instrumenting is slow, so the target is first loaded to learn which modules to pass over."""
    guides = targets.load(name).GUIDES
    loaded = [each for each in sys.modules if each.startswith(("codekeep.", "fuzz."))]
    for module in loaded:
        if not module.startswith(("fuzz.engine", "fuzz.targets")) or module.endswith(name):
            del sys.modules[module]
    others = [each for each in loaded if not each.startswith(guides)]
    with atheris.instrument_imports(["codekeep"], exclude=others, enable_loader_override=False):
        import_module(f"fuzz.targets.{name}")
    return targets.load(name)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
