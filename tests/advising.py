"""Makes vulnerability databases of made-up advisories."""

import json
import zipfile


def advisory(name, package, *events, ecosystem="PyPI", modified="2027-01-01T00:00:00Z", **more):
    events = [dict([each.split("=")]) for each in events or ["introduced=0"]]
    affected = {
        "package": {"ecosystem": ecosystem, "name": package},
        "ranges": [{"type": "ECOSYSTEM", "events": events}],
    }
    return {"id": name, "modified": modified, "summary": "Made up", "affected": [affected]} | more


def database(path, *advisories):
    """Both required ecosystems get an advisory about something that does not ship."""
    others = [advisory(f"OTHER-{x}", "not-ours", ecosystem=x) for x in ("PyPI", "crates.io")]
    with zipfile.ZipFile(path, "w") as archive:
        for each in (*others, *advisories):
            archive.writestr(f"{each['id']}.json", json.dumps(each))
    return path
