"""Rust's habits."""

import re

from codekeep.model.conventions import Conventions, Manifest, Program, RunnableTest, RunnerWords
from codekeep.model.language import words

_TEST_MODULES = ("tests", "test")


def _cargo(test: RunnableTest) -> RunnerWords:
    """`tests::acquires`. A filter matches any part of a name, so an empty one matches all."""
    name = test.name.replace(".", "::")
    module = re.search(r"\bsrc/(?!bin/)(?:.*/)?(?!(?:lib|main|mod)\.rs)(\w+)\.rs$", test.file)
    # Nearly every file has a module of such a name.
    return RunnerWords((f"{module[1]}::{name}" if module and name in _TEST_MODULES else name,))


def _crate(text: str) -> Manifest:
    import tomllib

    settings = tomllib.loads(text)
    needs = [
        *settings.get("dependencies", ()),
        *settings.get("workspace", {}).get("dependencies", ()),
    ]
    programs = [Program(path=each["path"]) for each in settings.get("bin", ()) if "path" in each]
    return Manifest(needs, programs, settings.get("package", {}).get("publish") is False)


_STACK = """Axum Actix=actix-web Rocket Tauri Bevy Leptos gRPC=tonic Tokio Diesel SQLx
    SeaORM=sea-orm SQLite=rusqlite clap Serde Rayon PyO3 wasm-bindgen"""

CONVENTIONS = {
    "rust": Conventions(
        select_test=_cargo,
        test_modules=_TEST_MODULES,
        runners={"cargo": _cargo},
        build_scripts=r"build\.rs",
        protocols=words(
            """fmt drop next from try_from from_str default clone eq cmp partial_cmp hash deref
            deref_mut into_iter as_ref index poll serialize deserialize"""
        ),
        bases_call_heirs=False,  # what a trait may call is written in its `impl`
        has_value_types=True,
        read_manifests={"Cargo.toml": _crate},
        stack=_STACK,
        doc_files=("lib.rs", "mod.rs"),
        manifests=("Cargo.toml",),
        frame_suffixes=r"::\{\{closure",
    )
}
