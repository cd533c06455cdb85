"""The harness can fail. This needs the fuzzer, so only `make fuzz` runs it."""

import shutil
import subprocess
import sys

from fuzz.fixtures import CHECKOUT

# No seed starts so.
PLANTED = """
_decode = decode
def decode(text):
    if text.startswith("%"):
        raise KeyError("planted")
    return _decode(text)
"""


def test_a_planted_fault_is_found_and_its_input_replays(tmp_path):
    # The folder that Python starts in comes first on its path.
    for part in ("fuzz", "src/codekeep"):
        shutil.copytree(CHECKOUT / part, tmp_path / part.removeprefix("src/"))
    (tmp_path / "tests").symlink_to(CHECKOUT / "tests")
    with (tmp_path / "codekeep/text/json5.py").open("a") as module:
        module.write(PLANTED)

    def fuzz(folder, *options):
        command = [sys.executable, "-m", "fuzz", "json5", "--output", tmp_path / "found", *options]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    found = fuzz(tmp_path)
    assert found.returncode == 1 and "KeyError: 'planted'" in found.stdout
    (saved,) = (tmp_path / "found/json5").glob("crash-*")
    assert saved.read_bytes().startswith(b"%")
    assert fuzz(CHECKOUT, "--replay", saved).stdout == "pass  json5: the input is read\n"
