"""What Kotlin's compiler refuses."""

from codekeep.extract.checking import Checking, Overriding, sorts

CHECKING = {
    "kotlin": Checking(
        queries=("demands.scm",),
        sorts=sorts(
            text="String",
            number="Int Long Float Double int long float double",
            truth="Boolean boolean",
        ),
        or_null=r"\?$",
        extends_null=True,
        overriding=Overriding.SAME,
        marks_abstract=True,
    )
}
