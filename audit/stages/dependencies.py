"""Stage 8: every byte of the binary comes from something locked, licensed and hardened."""

from audit.stage import Checked, Finding, Results, Subject
from release.components import policy, take_inventory
from release.hardening import unhardened
from release.licensing import unlicensed

TITLE = "Dependencies"


def run(subject: Subject) -> Results:
    inventory = take_inventory(subject.binary, subject.repository)
    for member, reason in inventory.untraced:
        yield Finding("untraced-file", reason, member)
    for component, reason in unlicensed(inventory, policy(subject.repository)["allowed"]):
        yield Finding("licence", reason, component)
    for member, reason in unhardened(inventory, subject.repository):
        yield Finding("hardening", reason, member)
    members = sum(len(each.files) + len(each.libraries) for each in inventory.components)
    yield Checked(
        f"{members} files traced by hash; {len(inventory.components)} components' licences"
    )
    built = {member for each in inventory.components for member in each.built_from}
    whole = sum(not lacks for _, lacks in inventory.hardening.values())
    yield Checked(
        f"the hardening of {len(inventory.hardening)} native files: {whole} show every protection, "
        f"and {len(built)} equal those compiled here from locked source"
    )
