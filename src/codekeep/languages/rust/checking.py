"""What Rust's compiler refuses."""

from codekeep.extract.checking import Checking, Overriding, sorts

CHECKING = {
    "rust": Checking(
        queries=("demands.scm",),
        explicit_receivers=True,
        lazy_async=True,
        loan=r"&\s*(?:'\w+\s+)?(?P<mutable>mut\s+)?",
        sorts=sorts(
            text="str String",
            number="i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64",
            truth="bool",
        ),
        overriding=Overriding.SAME,
        marks_abstract=True,
    )
}
