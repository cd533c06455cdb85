"""An MCP bundle, and the `server.json` that tells an MCP registry of it."""

import io
import json
import zipfile
from pathlib import Path

from release.fleet.payload import AUTHORS, REPOSITORY, SUMMARY, Payload
from release.steps import sha256
from release.trees import File, program

_SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"


def bundle(payload: Payload) -> bytes:
    project = {"title": "Project", "description": "The folder to index.", "required": True}
    manifest = {
        "manifest_version": "0.3",
        "name": "codekeep",
        "version": payload.source.version,
        "description": SUMMARY,
        "author": {"name": AUTHORS},
        "license": "MIT",
        "server": {
            "type": "binary",
            "entry_point": "codekeep",
            "mcp_config": {
                "command": "${__dirname}/codekeep",
                "args": ["serve", "--root", "${user_config.project}"],
            },
        },
        "user_config": {"project": {"type": "directory", **project}},
        "compatibility": {"platforms": ["linux"]},
    }
    files = {
        "manifest.json": File(json.dumps(manifest, indent=1).encode()),
        "codekeep": program(payload.program),
        "third-party-notices.txt": File(payload.notices),
    }
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w") as archive:
        for path, file in files.items():
            entry = zipfile.ZipInfo(path, payload.source.committed.timetuple()[:6])
            entry.external_attr = file.mode << 16
            archive.writestr(entry, file.content)
    return written.getvalue()


def server(version: str, bundle_file: Path) -> str:
    """It lists this machine's bundle. `release.merge` joins the machines' lists."""
    package = {
        "registryType": "mcpb",
        "identifier": f"{REPOSITORY}/releases/download/v{version}/{bundle_file.name}",
        "version": version,
        "fileSha256": sha256(bundle_file),
        "transport": {"type": "stdio"},
    }
    described = {
        "$schema": _SCHEMA,
        "name": REPOSITORY.replace("https://github.com/", "io.github."),
        "description": SUMMARY,
        "version": version,
        "repository": {"url": REPOSITORY, "source": "github"},
        "packages": [package],
    }
    return json.dumps(described, indent=1) + "\n"
