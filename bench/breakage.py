"""Breaks random functions of real projects, one at a time, and records which tests then fail.

A break makes a function raise, or panic, before its first statement. Functions are found without
codekeep. A test is `path:Dotted.name`, whatever its parameters and subtests.
"""

import ast
import json
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Protocol
from xml.etree import ElementTree

from bench.inputs import Input, cache_folder, fetch
from bench.processes import environment, scratch

SUITE_SECONDS = 600


class Function(NamedTuple):
    path: str
    name: str
    line: int  # a statement put before this line runs first
    indent: str


class Suite(Protocol):
    """Making one downloads what it needs, so it comes before `isolate`."""

    name: str
    source: Path
    failure: str  # the statement that breaks a function

    def functions(self) -> list[Function]: ...

    def prepare(self, work: Path) -> set[str]:
        """Get ready to run in a scratch copy, and give the tests that pass unbroken."""

    def passing(self, work: Path, broken: Function) -> set[str]: ...


@contextmanager
def inserted(repo: Path, function: Function, statement: str) -> Iterator[None]:
    file = repo / function.path
    before = file.read_bytes()
    lines = before.split(b"\n")
    lines.insert(function.line - 1, (function.indent + statement).encode())
    file.write_bytes(b"\n".join(lines))
    try:
        yield
    finally:
        file.write_bytes(before)


class PytestSuite:
    """A source release from PyPI, whose code is in `folder` and whose tests are in `tests/`."""

    failure = 'raise SystemError("broken")'

    def __init__(self, package: str, version: str, folder: str, needs: str) -> None:
        self.name = f"{package}-{version}"
        self.source = fetch(Input(self.name, "pypi-source", package, version, self.name))
        self._folder = folder
        self._packages = cache_folder() / f"{self.name}-packages"
        if not self._packages.exists():
            pip = [sys.executable, "-m", "pip", "install", "-q", "--target", str(self._packages)]
            subprocess.run([*pip, "pytest==8.4.1", *needs.split()], check=True)

    def functions(self) -> list[Function]:
        found = []
        for file in sorted(self.source.glob(f"{self._folder}/**/*.py")):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    first = node.body[min(bool(ast.get_docstring(node)), len(node.body) - 1)]
                    decorators = getattr(first, "decorator_list", ())
                    line = min(each.lineno for each in (first, *decorators))
                    if ast.unparse(first) != "...":
                        path = file.relative_to(self.source).as_posix()
                        found.append(Function(path, node.name, line, " " * first.col_offset))
        return found

    def prepare(self, work: Path) -> set[str]:
        return self._run(work)

    def passing(self, work: Path, broken: Function) -> set[str]:
        with inserted(work / "repo", broken, self.failure):
            return self._run(work)

    def _run(self, work: Path) -> set[str]:
        # Compiled files are checked by the second, which is too coarse here.
        for folder in (work / "repo" / self._folder).rglob("__pycache__"):
            shutil.rmtree(folder)
        command = [sys.executable, "-S", "-m", "pytest", "-q", "--tb=no", "-rpfE", "tests"]
        command += ["--continue-on-collection-errors", "--override-ini=addopts="]
        output = _output(command, work, "", {"PYTHONPATH": f"{work}/repo/src:{self._packages}"})
        results = [
            (outcome, f"{path}:{name.replace('::', '.')}")
            for outcome, path, name in re.findall(r"(?m)^([A-Z]+) (tests/\S+?)::([\w:]+)", output)
        ]
        failed = {test for outcome, test in results if outcome != "PASSED"}
        return {test for _, test in results} - failed


class GoSuite:
    """Every break is compiled in once, behind a setting, which saves a build for each."""

    failure = 'panic("broken")'
    _GOPATH = Path("/usr/share/gocode")

    def __init__(self, owner: str, name: str) -> None:
        self.name = name
        self._package = f"src/github.com/{owner}/{name}"
        self.source = self._GOPATH / self._package
        if not (self.source.exists() and shutil.which("go")):
            sys.exit(f"This needs Debian's golang-go and golang-github-{owner}-{name}-dev.")
        self._tests: dict[str, dict[str, str]] = {}  # folder -> name -> test

    def functions(self) -> list[Function]:
        return [
            Function(file.relative_to(self.source).as_posix(), head[1], number + 1, "\t")
            for file in sorted(self.source.rglob("*.go"))
            if not file.name.endswith("_test.go") and "testdata" not in file.parts
            for number, line in enumerate(file.read_text().split("\n"), 1)
            if (head := re.match(r"func (?:\([^)]*\) )?(\w+).*\{$", line))
        ]

    def _insert_breaks(self, copy: Path) -> None:
        for function in reversed(self.functions()):
            file = copy / function.path
            lines = file.read_text().split("\n")
            guard = f'if broken == "{function.path}:{function.line}" {{ {self.failure} }}'
            lines.insert(function.line - 1, guard)
            file.write_text("\n".join(lines))
            package = next(line for line in lines if line.startswith("package "))
            setting = f'{package}\nimport "os"\nvar broken = os.Getenv("BROKEN")\n'
            file.with_name("broken.go").write_text(setting)

    def prepare(self, work: Path) -> set[str]:
        copy = shutil.copytree(self.source, work / "go" / self._package)
        self._insert_breaks(copy)
        for file in sorted(copy.rglob("*_test.go")):
            tests = self._tests.setdefault(file.parent.relative_to(work).as_posix(), {})
            for name in re.findall(r"(?m)^func (Test\w+)\(\w+ \*testing\.T\)", file.read_text()):
                tests[name] = f"{file.relative_to(copy).as_posix()}:{name}"
        settings = {
            "GOPATH": f"{work}/go:{self._GOPATH}",
            "GO111MODULE": "off",
            "CGO_ENABLED": "0",
            "GOCACHE": str(cache_folder() / "go-build"),
        }
        for folder, tests in self._tests.items():
            build = ["go", "test", "-c", "-vet=off", "-o", "suite"]
            subprocess.run(build, cwd=work / folder, env=environment(work) | settings, check=True)
            # A panic ends the process, so a test must also pass with none before it.
            sound = self._run(work, folder, list(tests), "")
            self._tests[folder] = {
                name: tests[name] for name in sound if self._run(work, folder, [name], "")
            }
        return {test for tests in self._tests.values() for test in tests.values()}

    def passing(self, work: Path, broken: Function) -> set[str]:
        return {
            tests[name]
            for folder, tests in self._tests.items()
            for name in self._run(work, folder, list(tests), f"{broken.path}:{broken.line}")
        }

    def _run(self, work: Path, folder: str, names: list[str], broken: str) -> list[str]:
        passed = []
        while names:
            command = [
                "./suite",
                "-test.v",
                "-test.timeout=30s",
                f"-test.run=^({'|'.join(names)})$",
            ]
            output = _output(command, work, folder, {"BROKEN": broken})
            passed += re.findall(r"--- PASS: (\w+) ", output)
            started = set(re.findall(r"=== RUN +(\w+)\n", output))
            names = [name for name in names if name not in started] if started else []
        return passed


class JUnitSuite:
    """A Debian source package in Maven's layout. Its breaks are compiled in once too."""

    failure = 'if (true) throw new Error("broken");'
    _JARS = ("junit-*", "junit4", "hamcrest", "opentest4j*", "picocli", "univocity-parsers")
    _HEAD = re.compile(r"\s+(?:public|protected|private|static) [^=(]*?(\w+)\(.*\{\s*$")

    def __init__(self, name: str, package: str, folder: str) -> None:
        self.name = name
        self.source = fetch(Input(name, "debian-source", package, "", folder))
        jars = [jar for each in self._JARS for jar in Path("/usr/share/java").glob(f"{each}.jar")]
        if not (shutil.which("javac") and any("console" in jar.name for jar in jars)):
            sys.exit("This needs Debian's default-jdk-headless and junit5.")
        self._class_path = ":".join(["../classes", "src/test/resources", *map(str, jars)])

    def functions(self) -> list[Function]:
        """But for the constructors that must begin by calling another."""
        return [
            Function(file.relative_to(self.source).as_posix(), head[1], number + 1, "")
            for file in sorted(self.source.glob("src/main/**/*.java"))
            for number, (line, after) in enumerate(pairwise(file.read_text().split("\n")), 1)
            if (head := self._HEAD.match(line)) and not re.match(r"\s*(?:this|super)\(", after)
        ]

    def prepare(self, work: Path) -> set[str]:
        for function in reversed(self.functions()):
            file = work / "repo" / function.path
            lines = file.read_text().split("\n")
            guard = f'if ("{function.path}:{function.line}".equals(System.getenv("BROKEN")))'
            lines.insert(function.line - 1, f"{guard} {self.failure}")
            file.write_text("\n".join(lines))
        sources = map(str, work.glob("repo/src/**/*.java"))
        build = ["javac", "-nowarn", "-d", "../classes", "-cp", self._class_path, *sources]
        subprocess.run(build, cwd=work / "repo", env=environment(work), check=True)
        return self._run(work, "")

    def passing(self, work: Path, broken: Function) -> set[str]:
        return self._run(work, f"{broken.path}:{broken.line}")

    def _run(self, work: Path, broken: str) -> set[str]:
        java = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", self._class_path]
        options = ["--scan-classpath=../classes", "--details=none", "--reports-dir=../reports"]
        launcher = "org.junit.platform.console.ConsoleLauncher"
        shutil.rmtree(work / "reports", ignore_errors=True)
        _output([*java, launcher, *options], work, "", {"BROKEN": broken})
        passed: set[str] = set()
        others: set[str] = set()
        for report in work.glob("reports/*.xml"):
            for case in ElementTree.parse(report).iter("testcase"):
                owner, name = case.attrib["classname"], re.split(r"\W", case.attrib["name"])[0]
                path = f"src/test/java/{owner.replace('.', '/')}.java"
                test = f"{path}:{owner.rpartition('.')[2]}.{name}"
                has_passed = all(part.tag.startswith("system-") for part in case)
                (passed if has_passed else others).add(test)
        return passed - others


_FLASK_NEEDS = """werkzeug==3.1.3 jinja2==3.1.6 click==8.2.1 itsdangerous==2.2.0 blinker==1.9.0
    asgiref==3.9.1 python-dotenv==1.1.1"""
# The rules of selection were tuned on the first two.
SUITES: dict[str, Callable[[], Suite]] = {
    "flask": lambda: PytestSuite("flask", "3.1.2", "src", _FLASK_NEEDS),
    "gin": lambda: GoSuite("gin-gonic", "gin"),
    "tinydb": lambda: PytestSuite("tinydb", "4.8.2", "tinydb", "pyyaml==6.0.2"),
    "pflag": lambda: GoSuite("spf13", "pflag"),
    "commons-cli": lambda: JUnitSuite(
        "commons-cli-1.5.0", "libcommons-cli-java", "commons-cli-commons-cli-1.5.0"
    ),
}


class Breakage(NamedTuple):
    tests: set[str]  # that pass when nothing is broken
    failures: dict[Function, set[str]]


def break_functions(suite: Suite, seed: int, count: int) -> Breakage:
    """Draws until `count` breaks have failed some test. The result is kept in the cache."""
    kept = cache_folder() / f"breakage-{suite.name}-{seed}-{count}.json"
    if not kept.exists():
        functions = suite.functions()
        random.Random(seed).shuffle(functions)
        breaks: list[tuple[Function, list[str]]] = []
        with scratch(suite.source) as work:
            if not (tests := suite.prepare(work)):
                sys.exit(f"No test of {suite.name} passes, though nothing is broken.")
            while functions and len(breaks) < count:
                function = functions.pop()
                if failed := tests - suite.passing(work, function):
                    breaks.append((function, sorted(failed)))
                print(f"{suite.name}: {len(breaks)} of {count} breaks", file=sys.stderr)
        kept.write_text(json.dumps([sorted(tests), breaks]))
    names, breaks = json.loads(kept.read_text())
    return Breakage(set(names), {Function(*function): set(failed) for function, failed in breaks})


def _output(command: list[str], work: Path, folder: str, settings: dict[str, str]) -> str:
    return subprocess.run(
        command,
        cwd=work / (folder or "repo"),
        env=environment(work) | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=SUITE_SECONDS,
        check=False,
    ).stdout
