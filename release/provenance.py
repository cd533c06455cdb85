"""SLSA v1 provenance: which commit, builder and locked inputs made a binary."""

import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from release.layout import BUILT_FROM_PROPERTY, machine_of
from release.source import Source
from release.sources import NPM_LOCK
from release.steps import BUILD_LOCK, CHECKOUT, LOCKS, RUNTIME_LOCK, sha256
from release.toolchain import PLATFORMS

BUILD_TYPE = "urn:codekeep:make-release:v1"
REHEARSAL_BUILDER = "urn:codekeep:builder:rehearsal"
LOCAL_BUILDER = "urn:codekeep:builder:local"


def predicate(binary: str, bom: dict[str, Any], source: Source, builder: str) -> dict[str, Any]:
    machine = machine_of(binary)
    parameters = {"commit": source.commit, "version": source.version, "machine": machine}
    checkout: dict[str, Any] = {"name": "source", "digest": {"gitCommit": source.commit}}
    metadata = {"finishedOn": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")}
    if os.environ.get("GITHUB_ACTIONS") == "true":
        repository = "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}".format_map(os.environ)
        checkout["uri"] = f"git+{repository}@{os.environ['GITHUB_REF']}"
        run = "actions/runs/{GITHUB_RUN_ID}/attempts/{GITHUB_RUN_ATTEMPT}".format_map(os.environ)
        metadata["invocationId"] = f"{repository}/{run}"
    return {
        "buildDefinition": {
            "buildType": BUILD_TYPE,
            "externalParameters": parameters,
            "resolvedDependencies": [checkout, *_locked_inputs(PLATFORMS[machine], bom)],
        },
        "runDetails": {"builder": {"id": builder}, "metadata": metadata},
    }


def _locked_inputs(subdir: str, bom: dict[str, Any]) -> Iterator[dict[str, Any]]:
    conda = [LOCKS / f"{environment}-{subdir}.txt" for environment in ("toolchain", "compiler")]
    for lock in (RUNTIME_LOCK, BUILD_LOCK, NPM_LOCK, *conda):
        yield {"name": str(lock.relative_to(CHECKOUT)), "digest": {"sha256": sha256(lock)}}
    pins = re.findall(r"(.+)==(.+)\[build=(.+),sha256=(.+)\]", "".join(map(Path.read_text, conda)))
    for name, version, build, digest in dict.fromkeys(pins):
        yield {"uri": f"pkg:conda/{name}@{version}?build={build}", "digest": {"sha256": digest}}
    for component in bom["components"]:
        if component["purl"].startswith("pkg:pypi/"):
            yield {
                "uri": component["purl"],
                "digest": {"sha256": component["hashes"][0]["content"]},
            }
    facts = (fact for each in bom["components"] for fact in each.get("properties", []))
    for source in sorted({fact["value"] for fact in facts if fact["name"] == BUILT_FROM_PROPERTY}):
        yield {"uri": source, "digest": {"sha256": source.rpartition(":")[2]}}
