"""Rust."""

from codekeep.model.language import Language

LANGUAGE = Language(
    "rust",
    test_paths=r"(?:^|/)(?:tests|benches)/|(?:^|/)tests?\.rs$",
    extended_as=r"\bimpl\b(?:[^{]|\{[^\n]*\})*\bNAME\b",  # as in `impl Sized<{ N }> for Cart`
)
