"""A language's habits: what its runtime, test runners and tools do that no line of code says.

Impact, the overview and recorded runs know a language only through these. Each folder in
`languages/` has a `conventions.py`, which says where the language differs from the defaults.
Patterns are text, so that they are compiled only if they are needed.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from codekeep.model.vocabulary import Trait

# What runtimes, test runners and frameworks of many languages look for: `setUp`, `clean_email`,
# `onClick`, `visit_Name`, `beforeUpdate`.
USUAL_HOOKS = (
    r"(?i:main|init|_|set_?up\w*|tear_?down\w*)$|(?:test|clean|validate|resolve|get|visit|on|do)_"
    r"|(?:visit|on|On)[A-Z]|\w*_[A-Z]\w*[a-z]|\w*Update$"
)
USUAL_TEST_FILES = r"^test[_-]|[._-](?:test|spec)s?\.\w+$|[a-z](?:Tests?|Spec)\.\w+$"
# Names that no call spells: `__len__`, `operator+`, `~Pool`, `[Symbol.iterator]`.
_SPECIAL_NAME = re.compile(r"__\w+__$|operator\b|~|\[")


class RunnableTest(NamedTuple):
    file: str  # as a command line takes it
    name: str  # dotted, without a suffix; empty for a whole file
    line: int


class RunnerWords(NamedTuple):
    """The words that have a runner run a test."""

    words: tuple[str, ...]
    # Selections with the same words are joined: their alternatives fill the `{}` of the last word.
    alternative: str = ""


class Program(NamedTuple):
    """What a manifest says can be run: a dotted name, or a path from the manifest's folder."""

    symbol: str = ""
    path: str = ""
    is_library: bool = False  # it is what importers get, and counts only for the whole project


class Manifest(NamedTuple):
    """What a file that describes a package says of it."""

    dependencies: Collection[str] = ()
    programs: Sequence[Program] = ()
    # Nothing outside the project imports its code. None if the file does not tell.
    is_application: bool | None = None


def plain_markup(xml: str) -> str:
    """Without comments, with double quotes, and with no space around a value or inside a tag."""
    xml = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", xml).replace("'", '"')
    return re.sub(r" ?([<>=]) ?", r"\1", " ".join(xml.split()))


def programs_in(command: str) -> list[Program]:
    """Any word of `node dist/server.js --port 80` may be a file to run."""
    return [Program(path=word) for word in command.split() if "." in word or "/" in word]


def lower_forms(name: str) -> tuple[str, str]:
    """`fullName` and `full_name`, for `FullName`."""
    return name[:1].lower() + name[1:], re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).lower()


Selector = Callable[[RunnableTest], RunnerWords]


@dataclass(frozen=True)
class Conventions:
    # Tests

    # How the usual runner selects one test. By default it is given the file.
    select_test: Selector | None = None
    # By the name of its style, each runner that can be asked for. It gets only its own tests.
    runners: Mapping[str, Selector] = field(default_factory=dict)
    # The usual runner takes a file, and finds the tests in it.
    runs_test_files: bool = False
    # The name of a file that is itself a test, where no function in it is known as one.
    test_files: str = USUAL_TEST_FILES
    # The word before a class whose tests run only in its heirs.
    abstract_marker: str = "abstract"
    # The first line of a group of tests, with its `title`, that runs only where one of the
    # `group_borrowers` names it.
    shared_group: str = ""
    group_borrowers: frozenset[str] = frozenset()
    # Where macros may write tests: the usual names of the modules that hold tests.
    test_modules: tuple[str, ...] = ()
    # A file that sets up all the tests in and below its folder.
    fixture_file: str = ""
    # The name of a file of code that the build or the runner reads, and that no test calls.
    build_scripts: str = ""
    # A folder is built, loaded and tested as one.
    builds_folders: bool = False

    # Entry points

    main_functions: tuple[str, ...] = ("main", "Main")
    # The ends of the paths of files that are run by their names, unless something imports them.
    program_files: tuple[str, ...] = ()
    # A file may be a module and a script at once: see `Runs.AS_PROGRAM`.
    has_main_guards: bool = False
    # Its files may declare routes or resources.
    has_gateways: bool = True

    # Implicit calls

    # Functions that run when their file is loaded.
    initializers: tuple[str, ...] = ()
    # Methods that the runtime or the standard library calls by name.
    protocols: frozenset[str] = frozenset()
    # The same, but so common as ordinary names that they count only if the product calls them not.
    likely_protocols: frozenset[str] = frozenset()
    # Names that a framework may look for, and so are never dead.
    hooks: str = USUAL_HOOKS
    # The same, for a method or function that is exported.
    exported_hooks: str = ""
    # A base from outside the project may call any method of its heirs, unless it is inert.
    bases_call_heirs: bool = True
    inert_bases: frozenset[str] = frozenset()
    # The bases of stored records, as they are written. They call only the `record_hooks`, and
    # what some text names to them.
    record_bases: frozenset[str] = frozenset()
    record_hooks: str = ""
    # What frameworks make of a name: `scopeActive` is called as `active`.
    renamings: Callable[[str], Iterable[str]] = lambda name: ()
    # The other names by which the linker lets its code reach a method, of any related language.
    reaches_as: Callable[[str], Iterable[str]] = lambda name: ()
    # A literal, a variable or a field is an instance of its type, with no constructor to call.
    has_value_types: bool = False
    # A variable that names a file's exports, and does nothing with them.
    export_list: str = ""
    # A line that names a type only to test a value against it.
    type_test: str = ""

    # Privacy and dead code

    private_prefixes: tuple[str, ...] = ("_",)
    # Any name that is not private is an interface, though nothing marks it as exported.
    public_unless_private: bool = False
    # Code outside the project may load its modules and classes by name.
    loads_by_name: bool = False
    # To export a class is to export its methods.
    exports_members: bool = False
    # The file through which a package offers its classes.
    package_file: str = ""
    # Only a function that no other file can name is ever known to be dead.
    only_local_functions_die: bool = False
    # Macros may put a name together from its words, as `ATTRIBUTE(size)` does `size_show`.
    pastes_names: bool = False
    # Folders whose exports only this project can import.
    internal_folders: tuple[str, ...] = ()
    # An exported method may serve a library's interface that nothing names.
    fits_interfaces_silently: bool = False
    # A framework may load a file that nothing imports, and look for its exports.
    loads_by_path: bool = False
    # A class statement may add to a library's class, and replace its methods.
    reopens_classes: bool = False
    # An interface in a file that is no module adds to a global one of that name.
    merges_interfaces: bool = False
    # The ends of the names of files that only describe code from elsewhere.
    ambient_files: tuple[str, ...] = ()
    # Given the name and the text of a function or type, whether to define it may be to use it.
    is_used_in_place: Callable[[str, str], bool] | None = None

    # Signatures

    # A call must fit the types of the parameters. If not, they are remarks.
    checks_types: bool = True

    # Modules

    # Where a folder describes itself, in the order of trust. Its README precedes `index_files`.
    doc_files: tuple[str, ...] = ()
    manifests: tuple[str, ...] = ()
    index_files: tuple[str, ...] = ()
    # By a file's name, or as `*.gemspec`, what reads it. It may raise on a malformed one.
    read_manifests: Mapping[str, Callable[[str], Manifest]] = field(default_factory=dict)
    # The dependencies that tell a newcomer what a project is made with, frameworks first. Each is
    # a title, with after `=` the start of the dependency's name, if that is not the title.
    stack: str = ""
    # A comment that speaks to a tool.
    pragmas: str = ""
    # Where other people's code is installed.
    dependency_folders: tuple[str, ...] = ()
    # It is text or data, and says little of what a project does.
    is_markup: bool = False
    # It only builds or deploys what is written in other languages.
    deploys: bool = False
    # A folder with such a file is a service of its own.
    builds_images: bool = False

    # Profiles

    # What profilers call code with no name, the top level of a file, and a constructor.
    nameless_frames: str = ""
    top_level_frame: str = ""
    constructor_frame: str = ""
    # What a compiler appends to the name of a function's closures and copies.
    frame_suffixes: str = ""
    # Qualifiers of a function's name that may be the project's, although no folder is named so.
    placeless_modules: str = "main"

    def is_private(self, name: str, traits: int) -> bool:
        return bool(traits & Trait.PRIVATE) or name.startswith(self.private_prefixes)

    def is_protocol(self, name: str, is_idle: bool) -> bool:
        """Whether code outside may call it for its name alone. `is_idle`: the product does not."""
        if name in self.likely_protocols:
            return is_idle
        return name in self.protocols or _SPECIAL_NAME.match(name) is not None
