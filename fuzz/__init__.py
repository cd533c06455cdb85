"""Coverage-guided fuzzing of the readers that we wrote. See docs/audit.md."""
