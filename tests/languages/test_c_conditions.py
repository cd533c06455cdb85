"""Conditions of `#if` come to what a preprocessor makes of them, and no text derails that."""

import random
import subprocess

import pytest

from codekeep.languages.c.default_build import guessed_value
from codekeep.model.vocabulary import Trait
from codekeep.workers.extractor import extract

SIGNS = ["||", "&&", "|", "^", "&", "==", "!=", "<", ">", "<=", ">=", "+", "-", "*"]


def expression(draw, depth):
    if not depth:
        return draw.choice(
            ["0", "1", "2", "0x10", "7L", "'A'", "A", "B", "defined(A)", "defined C"]
        )
    left, right = expression(draw, depth - 1), expression(draw, draw.randrange(depth))
    forms = [f"{left} {draw.choice(SIGNS)} {right}"] * 4 + [f"!({left})", f"({left} ? {right} : 0)"]
    return draw.choice(forms)


def built(source):
    symbols = extract("a.c", source.encode()).symbols[1:]
    return {s.name for s in symbols if not s.flags & (Trait.UNUSUAL | Trait.ALTERNATIVE)}


def test_the_branches_taken_are_those_of_the_preprocessor(program):
    draw = random.Random(7)
    source = "#define A 3\n#define B (A - 3)\n#define C\n#undef C\n" + "".join(
        f"#if {expression(draw, 3)}\nint if{n};\n#elif {expression(draw, 2)}\nint elif{n};\n"
        f"#else\nint else{n};\n#endif\n"
        for n in range(200)
    )
    done = subprocess.run([program("cpp"), "-P"], input=source, capture_output=True, text=True)
    taken = {word.rstrip(";") for word in done.stdout.split()} - {"int"}
    assert len(taken) == 200
    assert built(source) - {"A", "B", "C"} == taken


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("defined(__linux__) && !defined(_WIN32)", True),
        ("_MSC_VER >= 1900", False),
        ("LIBFOO_VERSION >= 3", True),
        ("LIBFOO_VERSION < 3", False),
        ("IS_ENABLED(CONFIG_SMP)", True),
        ("IS_ENABLED(CONFIG_DEBUG_LIST)", False),
        ("__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__", False),
    ],
)
def test_what_no_file_defines_is_guessed_as_for_linux(condition, holds):
    assert guessed_value(condition).is_true == holds


@pytest.mark.parametrize(
    "condition",
    ["", "(" * 900, "!" * 900, "1 / 0", "1 << 99999", "9" * 5000, "LOOP", "defined", "? :"],
)
def test_a_condition_that_makes_no_sense_costs_no_definition(condition):
    source = f"#define LOOP LOOP + LOOP\n#if {condition}\nint inside;\n#endif\nint after;\n"
    names = {symbol.name for symbol in extract("a.c", source.encode()).symbols}
    assert {"inside", "after"} <= names
