"""How values flow through the standard types. The notation is in `link/library_tables.py`."""

from codekeep.languages.python.django_models import CHAINED
from codekeep.model.language import words

_SEQUENCES = "list List Sequence MutableSequence deque Deque set Set frozenset FrozenSet []"
_MAPPINGS = "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict WeakKeyDictionary"

LIBRARY = {
    "": {
        "list sorted reversed set frozenset iter deque": "list<*X>",
        "tuple": "list<*X>",
        "filter": "list<*Y>",
        "next min max": "*X",
        "enumerate": "list<tuple<int,*X>>",
        "zip": "list<tuple<*X,*Y>>",
        "copy deepcopy replace closing partial": "X",
        "dict": "dict<_,_>",
        "defaultdict": "dict<_,!X>",
        "Depends Security": "?!X",
        "get_object_or_404 ForeignKey OneToOneField": "@X",
        "get_list_or_404": "list<@X>",
        "ManyToManyField": "QuerySet<@X>",
        "select update insert": "Select<@X>",
        "str repr int len float bool bytes open": "str",
    },
    _SEQUENCES: {"pop popleft": "A", "copy": "S"},
    _MAPPINGS: {
        "get pop setdefault": "B/Y",
        "copy": "S",
        "keys": "list<A>",
        "values": "list<B>",
        "items": "list<tuple<A,B>>",
    },
    "Generator AsyncGenerator Iterator AsyncIterator": {"? []": "A"},
    "Awaitable Future Task Deferred ContextManager AsyncContextManager": {"? result": "A"},
    "Coroutine": {"?": "C"},
    "Queue": {"get get_nowait": "A"},
    # Django
    "QuerySet Manager": {
        CHAINED: "S",
        "get first last create latest earliest aget afirst acreate * []": "A",
        "get_queryset": "S",
        "get_or_create update_or_create": "tuple<A,bool>",
    },
    # SQLAlchemy
    "Related": {". * []": "A"},
    "Session AsyncSession": {
        "query": "Query<@X>",
        "get": "@X",
        "execute scalars": "Result<*X>",
        "scalar": "*X",
        "merge": "X",
    },
    "Select Query Result ScalarResult": {
        "where filter filter_by join outerjoin order_by options limit offset scalars unique": "S",
        "values": "S",
        "first one one_or_none get scalar scalar_one scalar_one_or_none *": "A",
        "all": "list<A>",
    },
    "str": {
        "format join strip lstrip rstrip lower upper replace encode decode * []": "str",
        "split rsplit splitlines partition rpartition": "list<str>",
    },
}

# Listed, so that the answer does not depend on the Python that runs the indexer.
BUILTINS = words(
    """ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup
    BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError
    ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError
    DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception ExceptionGroup
    False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError
    ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError
    KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError None
    NotADirectoryError NotImplemented NotImplementedError OSError OverflowError
    PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError
    RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration
    StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError True
    TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError
    UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning ZeroDivisionError abs
    aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile
    complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format
    frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len
    license list locals map max memoryview min next object oct open ord pow print property quit
    range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars
    zip"""
)
