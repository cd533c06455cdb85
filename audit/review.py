"""Bring the policy files up to date with the code: `python -m audit.review BINARY`.

New lines get no reason, and the audit fails until someone has written one.
"""

import json
import sys
from pathlib import Path

from audit import agent_text
from audit.stage import Subject
from audit.stages import calls, text
from release.archive import members


def review(subject: Subject) -> list[str]:
    """Returns the lines that need a reason."""
    unexplained = []
    for allowlist, uses in (
        (calls.allowlist(subject), calls.uses(subject)),
        (text.source_allowlist(subject), text.source_uses(subject)),
        (text.binary_allowlist(subject), text.binary_uses(members(subject.binary))),
    ):
        unexplained += [f"{allowlist.path.name}: {line}" for line in allowlist.update(uses)]
    offered, _ = agent_text.descriptions(subject)
    (subject.policy / "tools.json").write_text(json.dumps(offered, indent=2) + "\n", "utf-8")
    for name, lines in agent_text.PINNED.items():
        (subject.policy / name).write_text("\n".join([*lines(subject), ""]), "utf-8")
    return unexplained


if __name__ == "__main__":
    for line in review(Subject(Path(sys.argv[1]))):
        print(line)
    print("Read `git diff audit/policy`, and write a reason after each `#` that has none.")
