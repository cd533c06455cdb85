"""Real suites that are run by their own runners, on the arguments that `impact --tests` prints.

Every break is written in once, behind a setting and on the line of its function's head, so that
lines keep their numbers. A test has the name that its runner gives it.
"""

import json
import re
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from bench.breakage import SUITE_SECONDS, Function
from bench.inputs import Input, fetch
from bench.processes import environment


class PipedSuite(ABC):
    style: str  # of `impact --style`
    runner: str  # a command that takes the selection
    pipe = "xargs -r"
    everything = ""  # the arguments for the whole suite
    failure: str
    _FILES: str
    _HEAD: re.Pattern[str]  # ends where a function's body begins, and has its name
    _GUARD: str  # runs `failure` if the setting has this value
    _NEEDS: dict[str, str]  # a file or a program, and its Debian package

    def __init__(self, wanted: Input) -> None:
        self.name, self.source = wanted.name, fetch(wanted)
        for needed, package in self._NEEDS.items():
            if not (shutil.which(needed) or Path(needed).exists()):
                sys.exit(f"This needs Debian's {package}.")

    @abstractmethod
    def trim(self, repo: Path) -> None:
        """Leave what runs with no other libraries. The heads of functions stay where they are."""

    @abstractmethod
    def _passed(self, output: str) -> set[str]: ...

    def functions(self) -> list[Function]:
        found = []
        for file in sorted(self.source.glob(self._FILES)):
            text, path = file.read_text("utf-8"), file.relative_to(self.source).as_posix()
            for head in self._HEAD.finditer(text.partition("#[cfg(test)]\nmod ")[0]):
                found.append(Function(path, head[1], text.count("\n", 0, head.end()) + 2, ""))
        return found

    def prepare(self, work: Path) -> set[str]:
        self.trim(work / "repo")
        for function in self.functions():
            file = work / "repo" / function.path
            lines = file.read_text("utf-8").split("\n")
            lines[function.line - 2] += self._GUARD % (_setting(function), self.failure)
            file.write_text("\n".join(lines), "utf-8")
        return self._run(work, f"{self.runner} {self.everything}")

    def passing(self, work: Path, broken: Function) -> set[str]:
        return self._run(work, f"{self.runner} {self.everything}", broken=_setting(broken))

    def chosen_by(self, work: Path, selection: str, broken: Function | None = None) -> set[str]:
        """The tests that pass when the runner is given these lines."""
        setting = _setting(broken) if broken else ""
        return self._run(work, f"{self.pipe} {self.runner}", selection, setting)

    def _run(self, work: Path, script: str, given: str = "", broken: str = "") -> set[str]:
        done = subprocess.run(
            ["sh", "-c", script],
            cwd=work / "repo",
            env=environment(work) | {"BROKEN": broken, "RUSTUP_HOME": str(Path.home() / ".rustup")},
            input=given,
            capture_output=True,
            errors="replace",
            timeout=SUITE_SECONDS,
            check=False,
        )
        return self._passed(done.stdout)


def _setting(function: Function) -> str:
    return f"{function.path}:{function.line}"


class GuzzlePsr7(PipedSuite):
    style, runner, pipe = "phpunit", "phpunit --do-not-cache-result --teamcity", "xargs -r -L1"
    everything = "tests"
    failure = "throw new \\Error('broken');"
    _FILES = "src/**/*.php"
    _HEAD = re.compile(r"(?m)^    (?:\w+ )*function (\w+)\([^{;]*\{$")
    _GUARD = " if (getenv('BROKEN') === '%s') %s"
    _NEEDS = {  # noqa: RUF012
        "phpunit": "phpunit",
        "/usr/share/php/Psr/Http/Message/factory-autoload.php": "php-psr-http-factory",
        "/usr/share/php/getallheaders": "php-getallheaders",
    }
    _LOADER = r"""<?php
require 'Psr/Http/Message/factory-autoload.php';
require 'getallheaders/getallheaders.php';
spl_autoload_register(function ($class) {
    $path = strtr($class, ['GuzzleHttp\\Psr7' => 'src', 'GuzzleHttp\\Tests\\Psr7' => 'tests']);
    if (is_file($file = strtr($path, '\\', '/') . '.php')) require $file;
});
"""

    def __init__(self) -> None:
        package = "php-guzzlehttp-psr7"
        super().__init__(Input("psr7-2.4.5", "debian-source", package, "", f"{package}-2.4.5"))

    def trim(self, repo: Path) -> None:
        shutil.rmtree(repo / "tests/Integration")
        (repo / "phpunit.xml.dist").write_text(
            '<phpunit bootstrap="load.php" backupGlobals="true"/>'
        )
        (repo / "load.php").write_text(self._LOADER)

    def _passed(self, output: str) -> set[str]:
        """A test counts once, whatever its data sets."""
        started, failed, test = set(), set(), ""
        for event, rest in re.findall(
            r"##teamcity\[(testStarted|testFailed|testIgnored)(.*)", output
        ):
            if event != "testStarted":
                failed.add(test)
            elif named := re.search(r"locationHint='.*?(\w+::\w+)(?: with |')", rest):
                started.add(test := named[1])
        return started - failed


class Hashie(PipedSuite):
    style, runner = "rspec", "rspec --format json"
    failure = "::Kernel.raise(::NotImplementedError)"
    _FILES = "lib/**/*.rb"
    _HEAD = re.compile(r"(?m)^ *def ([^\s(;]+)(?:\([^#;\n]*\))?$")
    _GUARD = "; if ::ENV['BROKEN'] == '%s' then %s end"
    _NEEDS = {"rspec": "ruby-rspec and ruby-rspec-pending-for"}  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__(Input("hashie-5.0.0", "debian-source", "ruby-hashie", "", "hashie-5.0.0"))

    def trim(self, repo: Path) -> None:
        shutil.rmtree(repo / "spec/integration")
        (repo / ".rspec").unlink()
        for file in [*repo.glob("spec/**/*.rb")]:
            text = file.read_text("utf-8")
            file.write_text(text.replace("require 'pry'", ""), "utf-8")
            if "require 'active_support" in text:
                file.unlink()

    def _passed(self, output: str) -> set[str]:
        reports = [json.loads(each) for each in re.findall(r'(?m)\{"version":.*\}$', output)]
        examples = (each for report in reports for each in report["examples"])
        return {each["id"] for each in examples if each["status"] == "passed"}


class Textwrap(PipedSuite):
    style, runner = "cargo", "cargo test --offline --tests --no-fail-fast --"
    failure = 'if true { panic!("broken") }'
    _FILES = "src/**/*.rs"
    _HEAD = re.compile(r"(?m)^ *(?:pub\S* )?fn (\w+)[^{;]*\{$")
    _GUARD = ' if std::env::var("BROKEN").unwrap() == "%s" { %s }'
    _NEEDS = {"cargo": "cargo"}  # noqa: RUF012

    def __init__(self) -> None:
        name, package = "textwrap-0.16.0", "librust-textwrap-dev"
        folder = f"usr/share/cargo/registry/{name}"
        super().__init__(Input(name, "debian-binary", package, "", folder))

    def trim(self, repo: Path) -> None:
        manifest = '[package]\nname = "textwrap"\nversion = "0.16.0"\nedition = "2021"\n'
        (repo / "Cargo.toml").write_text(manifest)
        # The tests that need a library for colours.
        file = repo / "src/word_separators.rs"
        head = r"#\[test\](?=[^{]*\{\s*use termion)"
        file.write_text(re.sub(head, "#[cfg(any())]", file.read_text("utf-8")), "utf-8")

    def _passed(self, output: str) -> set[str]:
        return set(re.findall(r"(?m)^test (\S+) .*\.\.\. ok$", output))


PIPED_SUITES: dict[str, Callable[[], PipedSuite]] = {
    "psr7": GuzzlePsr7,
    "hashie": Hashie,
    "textwrap": Textwrap,
}
