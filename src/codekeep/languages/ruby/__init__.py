"""Ruby."""

from codekeep.model.language import Language

LANGUAGE = Language(
    "ruby",
    packages=True,
    implicit_members=True,
    joins_names=("delegate", "prefix"),  # `delegate :name, to: :author, prefix: true`
)
