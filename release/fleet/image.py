"""An OCI image archive: the unpacked program and glibc, with no shell or other program."""

import json
import platform
import stat
from typing import Any

from release.fleet.payload import HOME, REPOSITORY, SUMMARY, Payload
from release.layout import DEBIAN_MACHINES
from release.steps import COMPILER, sha256
from release.trees import File, Tree, gzipped, link, program, tar

_TYPE = "application/vnd.oci.image."
_USER = 65532
_SHARED_FOLDER = File(b"", stat.S_IFDIR | 0o1777)
_LOADERS = {"x86_64": "lib64/ld-linux-x86-64.so.2", "aarch64": "lib/ld-linux-aarch64.so.1"}
_GLIBC = "c.so.6 dl.so.2 m.so.6 nss_files.so.2 pthread.so.0 rt.so.1 util.so.1"


def glibc() -> Tree:
    """The one that the native code is linked against."""
    machine = platform.machine()
    folder = COMPILER / f"{machine}-conda-linux-gnu/sysroot/lib64"
    paths = [_LOADERS[machine], *(f"lib64/lib{name}" for name in _GLIBC.split())]
    tree = {path: program((folder / path.partition("/")[2]).read_bytes()) for path in paths}
    (record,) = (json.loads(x.read_text()) for x in COMPILER.glob("conda-meta/sysroot_*.json"))
    origin = "glibc from conda-forge's {fn}, SHA-256 {sha256}.\nLicence: {license}\n"
    texts = sorted(COMPILER.glob("share/licenses/sysroot_*/**/*"))
    licences = [text.read_bytes() for text in texts if text.is_file()]
    notice = b"\n".join([origin.format_map(record).encode(), *licences])
    return tree | {"usr/share/doc/glibc/copyright": File(notice)}


def archive(payload: Payload, libc: Tree) -> bytes:
    layer = tar(payload.installed() | libc | _system(), payload.time)
    blobs: Tree = {}

    def stored(kind: str, content: Any) -> dict[str, Any]:
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        blobs[f"blobs/sha256/{sha256(data)}"] = File(data)
        return {"mediaType": _TYPE + kind, "digest": f"sha256:{sha256(data)}", "size": len(data)}

    machine = {"architecture": DEBIAN_MACHINES[payload.machine], "os": "linux"}
    settings = {
        **machine,
        "created": payload.source.committed.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "config": _how_to_run(payload),
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{sha256(layer)}"]},
    }
    manifest = {
        "schemaVersion": 2,
        "mediaType": f"{_TYPE}manifest.v1+json",
        "config": stored("config.v1+json", settings),
        "layers": [stored("layer.v1.tar+gzip", gzipped(layer))],
    }
    names = {
        "org.opencontainers.image.ref.name": payload.source.version,
        "io.containerd.image.name": f"localhost/codekeep:{payload.source.version}",
    }
    listed = stored("manifest.v1+json", manifest) | {"platform": machine, "annotations": names}
    index = {"schemaVersion": 2, "mediaType": f"{_TYPE}index.v1+json", "manifests": [listed]}
    top = {"index.json": index, "oci-layout": {"imageLayoutVersion": "1.0.0"}}
    return tar(
        blobs | {name: File(json.dumps(x).encode()) for name, x in top.items()}, payload.time
    )


def _system() -> Tree:
    """Any user can write the state, so that it can run as the owner of the mounted project."""
    return {
        "etc/passwd": File(f"codekeep:x:{_USER}:{_USER}::/tmp:/usr/bin/codekeep\n".encode()),
        "etc/group": File(f"codekeep:x:{_USER}:\n".encode()),
        "lib64/libz.so.1": link(f"../{HOME}/_internal/libz.so.1"),
        "project": File(b"", stat.S_IFDIR | 0o755),
        "state": _SHARED_FOLDER,
        "tmp": _SHARED_FOLDER,
    }


def _how_to_run(payload: Payload) -> dict[str, Any]:
    labels = {
        "title": "codekeep",
        "description": SUMMARY,
        "source": REPOSITORY,
        "version": payload.source.version,
        "revision": payload.source.commit,
    }
    return {
        "User": f"{_USER}:{_USER}",
        "Env": ["PATH=/usr/bin", "HOME=/tmp", "CODEKEEP_HOME=/state/codekeep"],
        "Entrypoint": ["/usr/bin/codekeep"],
        "Cmd": ["serve"],
        "WorkingDir": "/project",
        "Labels": {f"org.opencontainers.image.{name}": value for name, value in labels.items()},
    }
