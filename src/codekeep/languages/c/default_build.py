"""What a default build defines, where the project does not say.

The default is Linux on x86-64, with optional features on and debugging switches off. The guess only
orders the variants of one name: every variant is indexed, and keeps its possible callers.
"""

import re
from functools import lru_cache

from codekeep.languages.c.conditions import ConditionValue, Grounds, MacroSetting, evaluate, exactly
from codekeep.model.vocabulary import Trait

# Before a name that its file defines too, so that no build system is expected to.
OWN = "$"
# The last condition of what is defined only for want of another definition, as `#ifndef name` says.
FALLBACK = OWN + "fallback"
CPP_STANDARD = 201703

_NUMBERS = {
    **dict.fromkeys(("__BYTE_ORDER__", "__BYTE_ORDER", "BYTE_ORDER"), 1234),
    **dict.fromkeys(("__ORDER_LITTLE_ENDIAN__", "__LITTLE_ENDIAN", "LITTLE_ENDIAN"), 1234),
    **dict.fromkeys(("__ORDER_BIG_ENDIAN__", "BIG_ENDIAN"), 4321),
    **dict.fromkeys(("__SIZEOF_POINTER__", "__SIZEOF_LONG__", "__SIZEOF_SIZE_T__", "CHAR_BIT"), 8),
    **dict.fromkeys(("LONG_MAX", "LLONG_MAX", "INTPTR_MAX", "INT64_MAX"), (1 << 63) - 1),
    **dict.fromkeys(("ULONG_MAX", "ULLONG_MAX", "UINTPTR_MAX", "SIZE_MAX"), (1 << 64) - 1),
    "UINT64_MAX": (1 << 64) - 1,
    "UINT_MAX": (1 << 32) - 1,
    "INT_MAX": (1 << 31) - 1,
    "__WORDSIZE": 64,
    "__SIZEOF_INT128__": 16,
    "__STDC_VERSION__": 201710,
    "true": 1,
    "false": 0,
}
_OTHER_PLATFORM = re.compile(
    r"(?:\w+_)?_*(?:WIN(?:32|64|DOWS)|MSC_VER|APPLE|CYGWIN|MINGW\d*|EMSCRIPTEN|HAIKU|\w*BSD|sun"
    r"|ANDROID|AIX|MVS|OS2|VMS|DOS|QNX|DragonFly|hpux|arm|aarch64|powerpc\d*|mips|i386)_*"
    r"|(?!\w*(?:NO|NOT|DISABLE|WITHOUT)_)\w+_(?:WIN32|WINDOWS|ANDROID|EMSCRIPTEN|CYGWIN)_\w+"
)
_USUALLY_DEFINED = re.compile(
    r"(?:^|_)(?:HAVE|has|CONFIG|POSIX|LINUX|SUPPORTS?)(?:_|$)|^(?:HAS_|ENABLE|USE|WITH)"
    r"|^__(?:GNUC|GLIBC|linux|unix|KERNEL|STDC|x86_64|amd64|LP64|clang|cpp_|EXCEPTIONS|GXX_RTTI)"
)
# A switch that is read for its value has a default, and one that is only tested has none.
_SWITCH = re.compile(r"_(?:USE|ENABLED?|EXCEPTIONS)(?:_|$)")
_DIAGNOSTIC = re.compile(r"DEBUG|TRACE|PROFIL|SAN(?:_|$)|LOCKDEP|_sanitizer")
_INCLUDE_GUARD = re.compile(r"^(?!HAVE_)\w*_(?:H|HPP|INCLUDED)_*$")
_OTHER_PLATFORM_PATH = re.compile(
    r"(?i)(?:^|[/_.-])(?:win(?:32|64|dows)?|msvc|mingw|cygwin|darwin|macos|osx|ios|haiku|sunos"
    r"|solaris|\w*bsd|kqueue|aix|os390|ibmi|qnx|hurd|vms|android|emscripten|wasm|xcode)[/_.-]"
    r"|(?:^|/)arch/(?!x86)"
)
_STAND_IN_PATH = re.compile(
    r"(?:^|/)no-|\.in\.|(?:^|[/_.-])(?:stubs?|dummy|fallback|nommu|mocks?)[/_.-]"
)
_SHARED_NAME = re.compile(r"(?:^|[/_-])(?:common|core|generic|linux|unix)(?![a-z])[^/]*$")

_ON, _OFF = ConditionValue(True, Grounds.GUESS), ConditionValue(False, Grounds.GUESS)
UNDEFINED = MacroSetting(False, exactly(0, Grounds.GUESS))


def path_traits(path: str) -> int:
    if _OTHER_PLATFORM_PATH.search(path):
        return Trait.ALTERNATIVE
    if _STAND_IN_PATH.search(path):
        return Trait.UNUSUAL
    return Trait.USUAL if _SHARED_NAME.search(path) else 0


@lru_cache(1 << 12)
def guessed_value(condition: str) -> ConditionValue:
    return evaluate(condition, guessed_setting)


def guessed_setting(written: str, arguments: str | None) -> MacroSetting:
    name = written.lstrip(OWN)
    if name in _NUMBERS:
        return MacroSetting(True, exactly(_NUMBERS[name]))
    if _OTHER_PLATFORM.fullmatch(name):
        return MacroSetting(False, exactly(0, Grounds.PLATFORM))
    if _DIAGNOSTIC.search(f"{name} {arguments}") or _INCLUDE_GUARD.match(name):
        return UNDEFINED
    if name != written and not name.startswith("__"):
        return UNDEFINED
    if arguments is not None or _USUALLY_DEFINED.search(name):
        return MacroSetting(True, _ON)
    return MacroSetting(False, _ON if _SWITCH.search(name) else _OFF)
