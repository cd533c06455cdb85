"""What Java's compiler refuses."""

from codekeep.extract.checking import Checking, Overriding, sorts
from codekeep.model.language import words

_HEIRS = {
    "Throwable": "Exception Error",
    "Exception": """RuntimeException IOException SQLException InterruptedException TimeoutException
        ExecutionException ParseException URISyntaxException GeneralSecurityException
        ReflectiveOperationException CloneNotSupportedException""",
    "RuntimeException": """IllegalArgumentException IllegalStateException NullPointerException
        UnsupportedOperationException IndexOutOfBoundsException ClassCastException
        NoSuchElementException ArithmeticException UncheckedIOException SecurityException""",
    "IllegalArgumentException": "NumberFormatException",
    "IOException": """FileNotFoundException EOFException MalformedURLException SocketException
        UnknownHostException UnsupportedEncodingException""",
    "GeneralSecurityException": "NoSuchAlgorithmException",
    "ReflectiveOperationException": """ClassNotFoundException IllegalAccessException
        InstantiationException InvocationTargetException NoSuchMethodException""",
    "Error": "AssertionError",
}

CHECKING = {
    "java": Checking(
        queries=("demands.scm",),
        sorts=sorts(
            text="String",
            number="byte short char int long float double Byte Short Character Integer Long Double",
            truth="boolean Boolean",
            nothing="void",
            list="[]",
            object="""List ArrayList Set Map HashMap Collection Iterator Optional StringBuilder File
                Path URL URI UUID Instant Duration InputStream OutputStream Reader Writer""",
        ),
        exceptions={heir: base for base, heirs in _HEIRS.items() for heir in heirs.split()},
        unchecked=words("RuntimeException Error"),
        any_exception=words("Exception Throwable"),
        exits=rb"\b(?:return\b(?!\s*;)|throw\b|while\s*\(true|for\s*\(;)",
        root_methods={"toString": 0, "hashCode": 0, "equals": 1, "clone": 0, "finalize": 0},
        nominal=True,
        overriding=Overriding.SAME,
        marks_abstract=True,
        implicit_base_call=True,
    )
}
