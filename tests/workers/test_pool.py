"""The pool, with real worker processes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from codekeep.errors import CodekeepError
from codekeep.guard.worker_pipes import Spawned
from codekeep.workers import pool as pool_module
from codekeep.workers.pool import Pool

UNRULY = Path(__file__).parent / "fixtures" / "unruly.py"
METHODS = ["fork", "spawn"] if sys.platform == "linux" else ["spawn"]
SOURCE = "def créer():\n    return 'déjà vu, café crème'\n"


@pytest.fixture(scope="module")
def pool():
    with Pool(2) as shared:
        yield shared


def parse(pool, files):
    return {parsed.path: parsed for parsed in pool.parse(files.items())}


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def descendants(pid):
    listed = [each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children")]
    children = [int(child) for each in listed for child in each.split()]
    return [*children, *(each for child in children for each in descendants(child))]


def test_each_kind_of_file_gets_its_result(pool):
    results = parse(
        pool,
        {
            "clean.py": SOURCE.encode(),
            "windows.py": SOURCE.replace("\n", "\r\n").encode("utf-16"),
            "secret.py": b"def f(token='ghp_%b'): pass" % (b"aB3" * 12),
            "notes.unknown": b"words",
            "image.py": b"\x89PNG\0",
            "bundle.js": b"function a(){return 1};" * 200,
            "literal.py": b"def f(): pass\nDATA = '%b'\n" % (b"a" * 9000),
            "empty.py": b"",
        },
    )
    for name in ("clean.py", "windows.py"):
        assert results[name].facts.symbols[1].name == "créer"
    assert {path for path, each in results.items() if not each.plain} == {
        *("windows.py", "secret.py", "image.py")
    }
    assert "aB3" not in repr(results["secret.py"].facts)
    assert {path: each.skipped for path, each in results.items() if not each.facts} == {
        "notes.unknown": None,
        "image.py": "binary",
        "bundle.js": "minified",
    }


def test_a_long_stream_is_read_only_a_little_ahead_and_leaves_one_worker(pool):
    taken = answered = 0

    def files():
        nonlocal taken
        for number in range(300):
            taken += 1
            assert taken - answered < 150
            yield f"{number}.unknown", b"some text\n" * 10_000

    before = set(descendants(os.getpid()))
    seen = set()
    for parsed in pool.parse(files()):
        answered += 1
        seen.add(parsed.path)
    assert len(seen) == answered == 300
    assert len(set(descendants(os.getpid())) - before) <= 1


def test_an_abandoned_run_does_not_answer_the_next(pool):
    stream = pool.parse((f"{number}.unknown", b"x" * 50_000) for number in range(1000))
    next(stream)
    stream.close()
    assert list(parse(pool, {"next.unknown": b"x"})) == ["next.unknown"]


def test_a_worker_that_cannot_start_is_an_error_and_blames_no_file(monkeypatch):
    monkeypatch.setattr(pool_module, "open_worker", lambda _: Spawned("no_such_module"))
    with Pool() as pool, pytest.raises(CodekeepError, match="could not start"):
        parse(pool, {"a.py": b""})


def unruly(method, seconds, *names):
    command = [sys.executable, UNRULY, method, str(seconds), *names]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def outcomes(method, seconds, *names):
    with unruly(method, seconds, *names) as process:
        return dict(map(json.loads, process.stdout))


@pytest.mark.parametrize("method", METHODS)
def test_a_hang_a_crash_or_a_blow_up_costs_that_file_alone(method):
    results = outcomes(method, 1, "a.py", "hang.py", "crash.py", "hog.py", "error.py", "z.py")
    assert results["a.py"] == results["z.py"] == "f"
    assert results["hang.py"] == "parsing took over 1 s"
    assert "crashed" in results["crash.py"]
    assert "KeyError" in results["error.py"]
    assert "memory" in results["hog.py"] or sys.platform != "linux"


def test_a_worker_that_lies_costs_the_files_that_it_lied_about():
    lies = ["garbage", "flood", "unknown", "dangling", "circular", "own-parent", "mistyped"]
    lies += ["foreign", "hollow", "stray-mark", "before-the-start", "no-line", "ragged"]
    results = outcomes(METHODS[0], 30, *(f"{lie}.py" for lie in lies), "escape.py", "z.py")
    assert results.pop("z.py") == "f"
    assert results.pop("escape.py").isprintable()
    assert len(results) == len(lies)
    assert all("reply was invalid" in reason for reason in results.values())


def test_a_worker_that_cancels_its_own_time_limit_is_still_stopped():
    assert outcomes(METHODS[0], 0.3, "asleep.py") == {"asleep.py": "parsing took over 0.3 s"}


@pytest.mark.parametrize("method", METHODS)
def test_no_worker_outlives_a_killed_parent_even_while_it_is_stuck(method):
    # Where there is no launcher, only its time limit can end a worker that is stuck.
    with unruly(method, 600 if method == "fork" else 1, "a.py", "hang.py") as process:
        process.stdout.readline()
        family = descendants(process.pid)
        process.kill()
    assert family
    for _ in range(500):
        if not any(map(running, family)):
            break
        time.sleep(0.02)
    assert not any(map(running, family))
