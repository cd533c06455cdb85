"""Rust."""

from codekeep.model.language import Language

LANGUAGE = Language(
    "rust",
    test_paths=r"(?:^|/)(?:tests|benches)/|(?:^|/)tests?\.rs$",
    # A brace may precede the body's, as in `impl Sized<{ N }> for Cart` or in a comment.
    extended_as=r"\bimpl\b(?:[^{]|\{.*\}|[<,=]\s*\{|//.*|/\*(?:[^*]|\*+[^*/])*)*\bNAME\b",
)
