"""What signing and verifying require of a vulnerability scan, with only the standard library."""

from datetime import datetime, timedelta
from typing import Any

from release.steps import ReleaseError

# How much older than the commit the newest advisory may be, in the two busy ecosystems.
_DATABASE_AGE = timedelta(days=30)
_BUSY = ("PyPI", "crates.io")


def require_reviewed_findings(scan: dict[str, Any]) -> None:
    open_findings = {
        f"  {each['advisory']} in {each['component']}: {each['summary']}"
        for each in scan["findings"]
        if not each["review"]
    }
    if open_findings:
        heading = "Known vulnerabilities. Upgrade each, or explain it in release/vex.toml:"
        raise ReleaseError("\n".join([heading, *sorted(open_findings)]))


def require_passed_scan(scan: dict[str, Any], binary: str, sha256: str) -> None:
    if not any(product.endswith(f":{sha256}") for product in scan["products"]):
        raise ReleaseError(f"The vulnerability scan is about another build, not this {binary}.")
    require_reviewed_findings(scan)


def require_current_database(scan: dict[str, Any], committed: datetime) -> None:
    if scan["database"] is None:
        raise ReleaseError(
            "No vulnerability scan was made, so nothing is signed. Run `make advisories`, and "
            "add ADVISORIES=dist/advisories. ADVISORIES=none signs a release that says it had none."
        )
    for ecosystem in _BUSY:
        newest = scan["database"]["newest"][ecosystem]
        if newest < (committed - _DATABASE_AGE).strftime("%Y-%m-%d"):
            raise ReleaseError(
                f"The database's newest advisory for {ecosystem} is of {newest}, more than "
                f"{_DATABASE_AGE.days} days before the commit. Run `make advisories` again."
            )


def summary(scan: dict[str, Any] | None) -> str:
    if scan is None or scan["database"] is None:
        return "NOT scanned for known vulnerabilities"
    newest = min(scan["database"]["newest"][ecosystem] for ecosystem in _BUSY)
    found = {(each["advisory"], each["component"]) for each in scan["findings"]}
    return f"scanned with advisories up to {newest}; findings: {len(found)}"
