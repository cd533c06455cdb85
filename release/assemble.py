"""Gather an audited binary and all that ships with it in `dist/unsigned/`."""

import json
import platform
import shutil
from pathlib import Path

from release import layout, licensing, sbom, scan, scan_rules, spdx, wheelhouse
from release.components import policy, take_inventory
from release.source import Source, clean_source
from release.steps import CHECKOUT, DIST, ReleaseError, run_step, sha256


def assemble(
    folder: Path, binary: Path, audit_report: Path, source: Source, advisories: Path | None = None
) -> None:
    name = layout.binary_name(platform.machine())
    layout.require_passed_audit(json.loads(audit_report.read_text()), name, sha256(binary))
    inventory = take_inventory(binary)
    faults = [*inventory.untraced, *licensing.unlicensed(inventory, policy()["allowed"])]
    if faults:
        lines = (f"  {what} {reason}" for what, reason in faults)
        raise ReleaseError("\n".join(["The SBOM cannot account for the binary:", *lines]))
    fleet = layout.fleet(platform.machine(), source.version)
    wheels = wheelhouse.inventory(DIST / "packages" / layout.packages(source.version)[0])
    boms = {
        described: sbom.document(each, source.commit, source.committed)
        for described, each in ((name, inventory), (fleet.wheelhouse, wheels))
    }
    scanned = scan.report([json.loads(each) for each in boms.values()], advisories, scan.REVIEWED)
    scan_rules.require_reviewed_findings(scanned)

    texts = {
        layout.notices(name): licensing.notices(inventory),
        layout.scan_report(name): json.dumps(scanned, indent=1) + "\n",
    }
    for described, bom in boms.items():
        texts |= {layout.sbom(described): bom, layout.spdx(described): spdx.from_cyclonedx(bom)}
    if scanned["findings"]:
        statements = scan.vex(scanned, inventory.components[0].supplier, source.committed)
        texts[layout.vex(name)] = json.dumps(statements, indent=1) + "\n"

    folder.mkdir()
    shutil.copy(binary, folder / name)
    shutil.copy(audit_report, folder / layout.audit_report(name))
    shutil.copy(CHECKOUT / "release" / layout.INSTALLER, folder)
    for package in (*layout.made_with(name, source.version), layout.SERVER):
        shutil.copy(DIST / "packages" / package, folder)
    for file, text in texts.items():
        (folder / file).write_text(text, "utf-8")


def main() -> None:
    binary, report = DIST / "codekeep", DIST / "audit/audit.json"
    assemble(DIST / "unsigned", binary, report, clean_source(), scan.chosen_database())


if __name__ == "__main__":
    run_step(main)
