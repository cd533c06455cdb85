"""The fuzzer's targets still fit the readers. This needs no fuzzer."""

import pytest

from fuzz import targets


@pytest.mark.posix
@pytest.mark.parametrize("name", targets.names())
def test_a_target_reads_its_seeds(name, tmp_path, program):
    program("git")
    target = targets.load(name)
    seeds = list(target.seeds(tmp_path))
    assert len(seeds) >= 5 and all(target.tokens(tmp_path))
    with target.reader(tmp_path) as read:
        for seed in seeds:
            read(seed)
