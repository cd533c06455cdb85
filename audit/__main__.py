"""Run the audit: `python -m audit BINARY [--stages 1 2] [--output FOLDER]`."""

import argparse
import hashlib
import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path

from audit.report import Outcome, Report
from audit.stage import REPOSITORY, Finding, Subject

STAGES = {
    1: "calls",
    2: "text",
    3: "egress",
    4: "database",
    5: "paths",
    6: "protocol",
    7: "footprint",
    8: "dependencies",
}


def run_stage(number: int, subject: Subject) -> Outcome:
    """A stage that cannot run, or that checks nothing, fails."""
    outcome = Outcome(number, STAGES[number])
    started = time.monotonic()
    try:
        stage = import_module(f"audit.stages.{STAGES[number]}")
        outcome.title = stage.TITLE
        for result in stage.run(subject):
            if not isinstance(result, Finding):
                outcome.checked.append(result.what)
            elif result not in outcome.findings:
                outcome.findings.append(result)
    except Exception as error:
        outcome.findings.append(Finding("cannot-run", f"{type(error).__name__}: {error}"))
    if not (outcome.checked or outcome.findings):
        outcome.findings.append(Finding("cannot-run", "The stage checked nothing."))
    outcome.seconds = round(time.monotonic() - started, 1)
    return outcome


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m audit", description="Audit a codekeep binary.")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--stages", type=int, nargs="*", choices=STAGES, default=[])
    parser.add_argument("--output", type=Path, default=REPOSITORY / "dist" / "audit")
    options = parser.parse_args(arguments)

    binary = options.binary.resolve()
    digest = hashlib.sha256(binary.read_bytes()).hexdigest() if binary.is_file() else None
    numbers = sorted(set(options.stages or STAGES))
    report = Report(binary.name, digest, [], complete=len(numbers) == len(STAGES))
    # A run that is cut short must not leave an earlier verdict behind.
    for name in ("summary.txt", "audit.json", "audit.sarif"):
        (options.output / name).unlink(missing_ok=True)
    with ProcessPoolExecutor(min(len(os.sched_getaffinity(0)), len(numbers))) as processes:
        for outcome in processes.map(partial(run_stage, subject=Subject(binary)), numbers):
            report.outcomes.append(outcome)
            print(outcome.text(), flush=True)
    report.write(options.output)
    print(report.verdict())
    return 0 if report.passed else 1


if __name__ == "__main__":
    sys.exit(main())
