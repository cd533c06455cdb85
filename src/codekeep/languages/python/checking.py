"""What Python refuses."""

from codekeep.extract.checking import Checking
from codekeep.model.language import words

CHECKING = {
    "python": Checking(
        queries=("demands.scm",),
        explicit_receivers=True,
        lazy_async=True,
        record_bases=words("BaseModel NamedTuple Struct TypedDict"),
        lenient_bases=words("BaseModel"),
    )
}
