"""Fuzz each target: `python -m fuzz [TARGET]... [--seconds N] [--replay FILE]`."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from fuzz import targets
from fuzz.fixtures import CHECKOUT

# An input that takes this long, or this much memory, is a fault.
_LIMITS = ("-timeout=20", "-rss_limit_mb=1024", "-max_len=4096")


def fuzz(name: str, output: Path, seconds: int, replay: Path | None = None) -> bool:
    """Whether no fault was found. A brief run always starts from the same seeds and number."""
    kept = output / name
    (kept / "corpus").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="codekeep-fuzz-") as scratch:
        seeds = f"{scratch}/seeds"
        if replay:
            options = [str(replay.resolve())]
        elif seconds:
            options = [f"-max_total_time={seconds}", str(kept / "corpus"), seeds]
        else:
            options = [f"-runs={targets.load(name).BRIEF_RUNS}", "-seed=1", seeds]
        options += [*_LIMITS, f"-artifact_prefix={kept}/"]
        done = subprocess.run(
            [sys.executable, "-m", "fuzz.engine", name, scratch, *options],
            cwd=CHECKOUT,
            env=os.environ | {"PYTHONHASHSEED": "0"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    log = done.stdout.decode("ascii", "backslashreplace")
    ending = re.search(r"#(\d+)\s+DONE +cov: (\d+)", log)
    if not done.returncode and (ending or replay):
        told = f"{int(ending[1]):,} inputs, {ending[2]} edges" if ending else "the input is read"
        print(f"pass  {name}: {told}", flush=True)
        return True
    lines = [line for line in log.splitlines() if not line.startswith(("#", "INFO"))]
    # What is quoted here came from the fuzzer, and must not reach a terminal as control codes.
    shown = (re.sub(r"[^ -~]", "?", line[:300]) for line in lines[-40:])
    print(f"FAIL  {name}", *shown, sep="\n      ", flush=True)
    return False


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description="Fuzz our own readers.")
    parser.add_argument("targets", nargs="*", help=", ".join(targets.names()))
    parser.add_argument("--seconds", type=int, default=0, help="for each (default: a brief run)")
    parser.add_argument("--replay", type=Path, help="read only this input, which a run has saved")
    parser.add_argument("--output", type=Path, default=CHECKOUT / "build/fuzz")
    options = parser.parse_args(arguments)
    if unknown := set(options.targets) - set(targets.names()):
        parser.error(f"no target {min(unknown)}. Choose from {', '.join(targets.names())}")
    output = options.output.resolve()
    run = partial(fuzz, output=output, seconds=options.seconds, replay=options.replay)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(run, options.targets or targets.names()))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
