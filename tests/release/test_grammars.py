"""The build finds the grammars with no code of the product."""

import sys
from pathlib import Path

import pytest

from codekeep.extract.grammars import installed
from release.grammars import path_in_wheel, upstreams
from release.steps import CHECKOUT, run


@pytest.mark.linux
def test_each_grammar_that_ships_is_the_file_that_a_pip_install_loads():
    for name in upstreams():
        assert Path(installed(name).origin).match(path_in_wheel(name)), name


@pytest.mark.linux
def test_stage_8_imports_nothing_of_the_product():
    blocked = "import sys; sys.modules['codekeep'] = None"
    imports = "import audit.stages.dependencies, release.tracing"
    run(sys.executable, "-c", f"{blocked}; {imports}", cwd=CHECKOUT)
