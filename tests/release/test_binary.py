import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from languages import annotated
from repacking import BINARY, entries, flipped, repack

from release import archive, elf
from release.binary import SIZE_LIMIT, check_linkage
from release.grammars import upstreams
from release.host import HOME, BareHost
from release.steps import ReleaseError, run

shipped = pytest.mark.shipped
SYMBOLS = "MATCH (n) WHERE n.start_line > 0 RETURN n.qualified_name AS id ORDER BY id"
RUSSIAN = '"""Считает сумму всех заказов покупателя за этот месяц."""\ndef сумма(): pass\n'


@pytest.fixture
def host(program):
    program("bwrap")
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as folder:
        host = BareHost(Path(folder), BINARY)
        host.receive(BINARY, "codekeep")
        yield host


@shipped
def test_on_a_bare_host_it_reads_every_language_as_the_pip_install_does(host, write_tree):
    files = {"legacy/счёт.py": RUSSIAN.encode("cp1251"), "legacy/wide.py": RUSSIAN.encode("utf-16")}
    for language in annotated.LANGUAGES:
        files |= {f"{language}/{n}": text for n, text in annotated.read(language).files.items()}
    project = write_tree(files)
    shutil.copytree(annotated.FIXTURES.parents[1] / "link/fixtures", project / "typed")
    there = host.receive(project, "project")

    def symbols(*command, **where):
        arguments = (
            "call",
            "query_graph",
            json.dumps({"query": SYMBOLS, "limit": 10000}),
            "--json",
        )
        done = subprocess.run([*command, *arguments], capture_output=True, text=True, **where)
        assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
        return [name for (name,) in json.loads(done.stdout)["rows"]]

    found = symbols(*host.command(f"{HOME}/codekeep", cwd=there))
    assert found == symbols(sys.executable, "-m", "codekeep", cwd=project)
    # The grammars that are compiled here must give the calls that the wheels' give.
    calls = run(*host.command(f"{HOME}/codekeep", "export", "--calls", cwd=there))
    assert calls == run(sys.executable, "-m", "codekeep", "export", "--calls", cwd=project)
    assert calls.count("\n") > 100
    assert {"legacy/счёт.py:сумма", "legacy/wide.py:сумма"} <= set(found)
    # An ERB template has calls, but defines nothing.
    assert {name.partition("/")[0] for name in found} >= set(annotated.LANGUAGES) - {"erb"}
    assert not any(host.tmp.iterdir())


@shipped
def test_on_a_bare_host_it_reads_a_packed_git_history(host, write_tree, program):
    project = write_tree({"a.py": "def edited(): return 1\n"})
    git = (program("git"), "-c", "user.name=t", "-c", "user.email=t@example.org")
    for command in ("init -b main", "add .", "commit -m Start", "gc"):
        run(*git, *command.split(), cwd=project)
    there = host.receive(write_tree({"a.py": "def edited(): return 2\n"}), "project")
    assert "edited" in run(*host.command(f"{HOME}/codekeep", "impact", cwd=there))


@shipped
def test_it_holds_the_established_grammars_and_no_network_stack_within_its_size():
    names = {member.name for member in archive.members(BINARY)}
    assert {n.removeprefix("grammars/") for n in names if n.startswith("grammars/")} == {
        *upstreams()
    }
    unwanted = ("libssl", "libcrypto", "ssl.py", "httpx", "uvicorn", "starlette", "mcp/client")
    unwanted += ("urllib3", "dulwich/client", "dulwich/repo")
    assert not [name for name in names if name.startswith(unwanted)]
    assert BINARY.stat().st_size <= SIZE_LIMIT


@shipped
def test_a_damaged_grammar_is_not_loaded_and_the_others_are(tmp_path, write_tree):
    held = entries()
    name = next(name for name in held if name.startswith("grammars/go/"))
    held[name] = b"a", flipped(held[name][1], 1000)
    project = write_tree({"a.go": "package a\nfunc F() {}\n", "b.py": "def sound(): pass\n"})
    damaged = repack(tmp_path / "damaged", held)
    assert "Function sound()" in run(damaged, "search", "sound", cwd=project)
    assert "does not match its hash" in run(damaged, "call", "index_status", cwd=project)


@pytest.mark.parametrize(
    ("linkage", "cause"),
    [
        (elf.Linkage([], [], (2, 34)), "needs glibc 2.34"),
        (elf.Linkage(["libssl.so.3"], [], (2, 17)), "needs libssl"),
        (elf.Linkage([], ["$ORIGIN/../../lib"], (2, 17)), "outside the binary"),
        (elf.Linkage([], ["/tmp/build"], (2, 17)), "outside the binary"),
    ],
)
def test_the_build_refuses_a_library_that_needs_more_of_the_host(linkage, cause):
    check_linkage(
        "x/y.so", elf.Linkage(["libc.so.6", "libz.so.1"], ["$ORIGIN/.."], (2, 28)), {"libz.so.1"}
    )
    with pytest.raises(ReleaseError, match=cause):
        check_linkage("x/y.so", linkage, set())


@shipped
def test_the_glibc_floor_is_read_from_symbols():
    assert (2, 2) < elf.linkage(BINARY).glibc <= (2, 28)


def running(binary, having=""):
    """The processes of a binary, or those that have mapped a certain library."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "exe").samefile(binary) and having in (process / "maps").read_text():
                found.append(process.name)
    return found


def eventually(condition):
    end = time.monotonic() + 20
    while not condition() and time.monotonic() < end:
        time.sleep(0.002)
    return condition()


@shipped
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("processes", [1, 2], ids=["while Python starts", "with its launcher"])
def test_killing_it_leaves_no_process_and_the_next_run_no_folder(
    tmp_path, write_tree, how, processes
):
    binary, temporary = shutil.copy(BINARY, tmp_path), tmp_path / "tmp"
    (temporary / "_MEIof-another-program").mkdir(parents=True)
    settings = {
        "cwd": write_tree({"a.py": "x = 1\n"}),
        "env": os.environ | {"TMPDIR": str(temporary)},
    }
    with subprocess.Popen([binary, "serve"], stdin=subprocess.PIPE, **settings) as server:
        assert eventually(lambda: len(running(binary, "libpython")) >= processes)
        server.send_signal(how)
        assert eventually(lambda: not running(binary))
    if processes == 1:
        # It may have died before it marked its folder, which then goes only once it is old.
        for folder in temporary.iterdir():
            os.utime(folder, (0, 0))
    run(binary, "--version", **settings)
    assert [path.name for path in temporary.iterdir()] == ["_MEIof-another-program"]


@shipped
def test_the_folder_of_a_running_server_is_left_alone(tmp_path, write_tree):
    settings = {"cwd": write_tree({}), "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with subprocess.Popen([BINARY, "serve"], stdin=subprocess.PIPE, **settings):
        assert eventually(lambda: list(tmp_path.glob("_MEI*/codekeep.started")))
        run(BINARY, "--version", **settings)
        assert len(list(tmp_path.glob("_MEI*/libpython*"))) == 1


@shipped
def test_tmpdir_is_the_way_on_a_host_with_a_noexec_temporary_folder(tmp_path, write_tree, program):
    noexec, allowed = write_tree({}, tmp_path / "noexec"), write_tree({}, tmp_path / "allowed")
    script = 'mount -t tmpfs -o noexec none "$1" && TMPDIR="$2" "$3" search sound'
    hardened = (program("unshare"), "-rm", "sh", "-c", script, "sh", noexec)
    project = write_tree({"b.py": "def sound(): pass\n"})
    with pytest.raises(ReleaseError, match="failed to map segment"):
        run(*hardened, noexec, BINARY, cwd=project)
    assert "Function sound()" in run(*hardened, allowed, BINARY, cwd=project)
