"""Each protection is taken from a small program in turn, and must be missed."""

import platform

import pytest

from release.hardening import lacking
from release.steps import CHECKOUT, COMPILER, run

pytestmark = pytest.mark.shipped

HARDENED = "-O2 -fPIE -pie -fstack-protector-strong -D_FORTIFY_SOURCE=2 -Wl,-z,relro,-z,now"
# Either has to show its protections: one by what it calls, and one by the compiler's note.
WITH_A_BUFFER = """#include <string.h>
#include <stdio.h>
int main(int n, char **words) { char copy[8]; strcpy(copy, words[0]); return puts(copy); }
"""
WITH_THE_NOTE = f'#include "{CHECKOUT}/release/hardened.h"\nint main(void) {{ return 0; }}\n'


@pytest.mark.parametrize("code", [WITH_A_BUFFER, WITH_THE_NOTE], ids=["calls", "note"])
@pytest.mark.parametrize(
    ("option", "missed"),
    [
        ("-s", []),
        ("-no-pie", ["position independence"]),
        ("-Wl,-z,execstack", ["a stack that cannot be executed"]),
        ("-Wl,-z,lazy", ["full RELRO"]),
        ("-Wl,-z,norelro", ["full RELRO"]),
        ("-fno-stack-protector", ["a stack protector"]),
        ("-U_FORTIFY_SOURCE", ["fortify"]),
    ],
)
def test_a_missing_protection_is_named(tmp_path, code, option, missed):
    (tmp_path / "a.c").write_text(code)
    gcc = COMPILER / f"bin/{platform.machine()}-conda-linux-gnu-gcc"
    run(gcc, *HARDENED.split(), option, "a.c", cwd=tmp_path)
    assert lacking((tmp_path / "a.out").read_bytes()) == missed
