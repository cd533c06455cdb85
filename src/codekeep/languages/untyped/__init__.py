"""The languages that are a query and little else: their names are followed, but not their types.

A language needs a line in this folder only where it differs from the defaults: a grammar, a query
and a family of its own name, names in which case matters, and definitions that any file may use.
"""

from codekeep.languages.associations import OUTLINES
from codekeep.model.language import USUAL_TEST_PATHS, Language, words

# The grammar of each host, and the language of its code unless the file names another.
HOSTS = {
    "astro": ("astro", "tsx"),
    "ejs": ("embeddedtemplate", "javascript"),
    "erb": ("embeddedtemplate", "ruby"),
    "html": ("html", "javascript"),
    "jupyter": ("json", "python"),
    "razor": ("html", "csharp"),
    "svelte": ("svelte", "javascript"),
    "vue": ("vue", "javascript"),
}

_FAMILIES = {"groovy": "jvm", "luau": "lua", "objc": "c"}

# Top-level definitions are found by their package, or all share one.
_PACKAGES = words("apex elixir graphql groovy objc perl sql swift terraform")

_IGNORE_CASE = words("ada apex bsl cmake commonlisp fortran netlinx pascal powershell sql vhdl")

# A method may name its class's members with no receiver.
_IMPLICIT_MEMBERS = words(
    "actionscript apex d dart gdscript groovy haxe hlsl pascal pony qml smali solidity"
    " squirrel swift verilog vhdl zig"
)

_TEST_PATHS = USUAL_TEST_PATHS + (
    r"|\.(?:t|bats)$|\.t\.sol$|\.Tests\.ps1$|_SUITE\.erl$|_tb\.\w+$|(?:^|/)test-[^/]*$"
    r"|[a-z](?:Spec|Suite)\.(?:groovy|hs|purs|swift)$"
)


def language(name: str) -> Language:
    is_outline = name in OUTLINES
    return Language(
        None if is_outline else _FAMILIES.get(name, name),
        typed=False,
        ignores_case=name in _IGNORE_CASE,
        packages=name in _PACKAGES,
        implicit_members=name in _IMPLICIT_MEMBERS,
        test_paths=USUAL_TEST_PATHS if is_outline else _TEST_PATHS,
        unspelled=(("impl", ("extension",)),) if name == "swift" else (),  # `extension Disc: Shape`
    )
