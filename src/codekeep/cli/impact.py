"""`codekeep impact`: what the current changes affect, a gate on that, or just the tests to run."""

import atexit
import gc
import json
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from codekeep.cli.session import add_common_options, answer, ask
from codekeep.errors import CodekeepError, UsageError
from codekeep.impact.runners import STYLES, ChosenTest, selections, whole_files
from codekeep.text.escaping import printable
from codekeep.tools.core.rendering import render

if TYPE_CHECKING:
    from codekeep.tools.impact_report import Report

# A pipe hides a failure. `xargs` refuses the open quote, and a runner the unknown option.
NO_SELECTION = "--codekeep-couldn't-select-tests"
_EXAMPLES = """examples:
  codekeep impact                                  uncommitted changes
  codekeep impact main                             all since this branch left main
  codekeep impact main --fail-on broken            exit with 3 if a site is broken
  codekeep impact --tests | xargs -r pytest
  codekeep impact --tests | xargs -r -L1 go test"""


def impact(parser: ArgumentParser, argv: list[str]) -> int:
    # Nearly all that one diff makes is needed until the end, so collections would find nothing.
    gc.disable()
    atexit.register(gc.freeze)
    try:
        return _run(_parse(parser, argv))
    except BaseException as error:
        is_help = isinstance(error, SystemExit) and not error.code
        feeds_a_runner = any(word.startswith(("--t", "--s")) for word in argv)
        if feeds_a_runner and not is_help and "--json" not in argv:
            print(NO_SELECTION, flush=True)
        raise


def _parse(parser: ArgumentParser, argv: list[str]) -> Namespace:
    parser.epilog = _EXAMPLES
    add = parser.add_argument
    add("base", nargs="?", metavar="BASE", help="a branch, a tag or a commit")
    add("--fail-on", choices=("broken", "possible"), help="exit with 3 on such a finding")
    add("--format", choices=("markdown", "sarif", "github"), help="print every finding for CI")
    add("--tests", action="store_true", help="print only the tests, all of them")
    add("--style", choices=STYLES, help="how --tests spells them (default: runner)")
    add("--depth", type=int, metavar="N", help="most steps from a change")
    add("--limit", type=int, metavar="N", help="rows to show in each list")
    add("--offset", type=int, metavar="N", help="rows to skip in each list")
    add_common_options(parser)
    args = parser.parse_args(argv)
    args.tests = args.tests or bool(args.style)
    if args.format and (args.json or args.tests):
        raise UsageError("--format goes with neither --json nor --tests. Give one of them.")
    if args.fail_on and args.tests:
        raise UsageError("A pipe would hide the status of --fail-on. Run --tests on its own.")
    return args


def _run(args: Namespace) -> int:
    if args.tests:
        _print_tests(args)
        return 0
    if args.fail_on or args.format:
        return _gate(args)
    return answer("detect_changes", _arguments(args), args)


def _arguments(args: Namespace) -> dict[str, Any]:
    page = {"offset": args.offset, "limit": args.limit}
    return {"base_branch": args.base, "depth": args.depth, **page}


def _report(args: Namespace, **arguments: Any) -> "Report":
    from codekeep.tools.impact_report import Report

    report = ask("detect_changes", _arguments(args) | arguments, args.root, args.require_sandbox)
    assert isinstance(report, Report)
    return report


def _gate(args: Namespace) -> int:
    from codekeep.cli.gate import github, markdown, sarif
    from codekeep.cli.gate.verdict import GateVerdict

    # No test decides the verdict, and finding them may take as long as all the rest.
    follow = args.json or args.format == "markdown"
    verdict = GateVerdict(_report(args, all_findings=True, follow=follow), args.fail_on)
    if args.format:
        formats = {"github": github.render, "markdown": markdown.render, "sarif": sarif.render}
        print(formats[args.format](verdict))
    else:
        print(render(verdict.report, as_json=args.json), flush=True)
        print(f"codekeep: {verdict.summary()}", file=sys.stderr)
    return verdict.status


def _print_tests(args: Namespace) -> None:
    from codekeep.tools.impact import EVERYTHING

    report = _report(args, limit=EVERYTHING, fall_back=True)
    for warning in (*report.about_the_suite(), *report.remarks):
        print(f"codekeep: {printable(warning)}", file=sys.stderr)
    cases = [
        ChosenTest(
            test.file_path, test.qualified_name[len(test.file_path) + 1 :], test.line, test.language
        )
        for test in report.tests[: args.limit]
    ]
    style = args.style or "runner"
    if report.untraceable and style != "ids":
        cases = whole_files(cases)
    lines = selections(cases, style)
    if report.untraceable and not lines:
        raise CodekeepError("No test is known, so none can be printed. Run the suite without them.")
    if args.json:
        print(json.dumps(lines))
    else:
        sys.stdout.writelines(printable(line).replace("\n", "\\n") + "\n" for line in lines)
