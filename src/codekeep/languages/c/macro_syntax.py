"""Rewrites the macros that derail a C or C++ grammar: attributes, wrappers, loops and declarers.

Every line stays where it is. A macro with arguments that is taken out is noted as used.
"""

import re
from collections.abc import Callable
from functools import cached_property, partial

from codekeep.languages.c.function_heads import HEADS, plain_head
from codekeep.languages.c.library import KEYWORDS
from codekeep.model.language import words

_STATEMENTS = words("if else for while switch return case")

_STRING = rb'"(?:[^"\\\n]|\\.)*+"'
_BRACKETED = rb'\((?:[^()"]++|%s|"|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)' % _STRING
_KNOWN_ATTRIBUTES = re.compile(
    rb"__(?<!\w__)(?:(?:attribute__|attribute|aligned|section|printf|scanf|acquires|releases"
    rb"|must_hold|declspec|alloc_size|counted_by)\s*" + _BRACKETED + rb"|(?:user|iomem|rcu|percpu"
    rb"|force|kernel|(?:net_|mem|dev|cpu)?(?:init|exit)(?:data|const|_or_module|_memblock)?|ref"
    rb"|refdata|read_mostly|ro_after_init|packed|weak|cold|pure|used|visible|maybe_unused"
    rb"|always_unused|must_check|always_inline|sched|noreturn|bitwise|malloc|attribute_const__"
    rb"|(?:__)?cacheline_aligned\w*|randomize_layout|restrict_*|cdecl|stdcall|extension__)"
    rb"\b(?!\())[ ]?"
)
_CONVENTION = re.compile(rb"(?<=\()[A-Z_]++ (?=\*\w++\)\s*+\()")
# Qualifiers among a declarator's parts, which would be taken for its name. Each has a sign that is
# quick to search for: `char *LIB_RESTRICT text`, `int flags UNUSED`, `char FAR *`, `(WINAPI *run)`.
_QUALIFIERS = {
    b"RESTRICT": re.compile(rb"(?<=\*) ?\w*RESTRICT_*+(?= \w)"),
    b"UNUSED": re.compile(rb" (?<=[a-z\d\]] )(?<!return )[A-Z_]*UNUSED(?=[,)])"),
    b"FAR ": re.compile(rb" FAR(?= \*)"),
    **dict.fromkeys((b"API *", b"CALL *", b"CALLBACK *"), _CONVENTION),
}
_UPPER = rb"(?:[A-Z][A-Z\d]*_[A-Z\d_]+|__[A-Za-z_]+)"
_CLASS_ATTRIBUTE = re.compile(
    rb"(\n[ \t]*+(?:class|struct) )((?:[A-Z_][A-Z\d_]++(?:" + _BRACKETED + rb")?\s++)+)"
    rb"(?=\w+(?: final)?\s*(?::[^:]|\{))(?!final\b)"
)
# What a library calls its own `inline` or `dllexport`: a capital word that a whole declaration
# follows, or that stands between a type and an operator.
_SPECIFIER = re.compile(
    rb"(?<=[ \t\n])_*+[A-Z][A-Z\d]*+_[A-Z\d_]*+[ \t]++(?=~|operator\b|(\w++)::~?\1\("
    rb"|(?:static|inline|virtual|explicit|friend|constexpr|extern|template|typename|struct|class)\b"
    rb"|(?!const \w++ ?[=,;)]|operator\b)(?:\w++::)*+\w++[ *&]++[\w~]|[\w:]++<(?![<=]))"
)
_BEFORE_CONSTRUCTOR = re.compile(rb"[ \t\n](_*+[A-Z][A-Z\d]*+_[A-Z\d_]*+\s++)(?=(\w++)\()")
_CLASS_NAME = re.compile(rb"(?:class|struct) (\w++)(?: final)?\s*+[:{<]")
# As `extern template auto width<char>(Locale) -> int;`, which defines and declares nothing new.
_INSTANTIATION = re.compile(rb"\n(?:extern )?template (?!<|class\b|struct\b)[^;{]*+;")
# As `FN(hash)(data)`, in a file that is included once for each meaning of `FN`.
_MADE_NAME = re.compile(rb"\)\((?<=\w\)\()")
_NAME_MAKER = re.compile(rb"\w[\w *]*?(?<=[ *])([A-Z][A-Z\d_]++)\(\w++")
_CALLEE = re.compile(rb"\b(\w++)\(")
_MACRO_AS_TYPE = re.compile(rb"(?:<|typedef )([A-Z][A-Z\d]*+_[A-Z\d_]*+)(?=\()")
_COMMENT_OR_STRING = re.compile(rb'//|/\*|"|^\s*+\*')
_EMPTY_DEFAULT = re.compile(rb"= \{\}(?=\s*+[,)])")  # the grammar lacks this default argument
_CONSTRAINT = re.compile(rb",(\s*+\w+ENABLE_IF\w*+" + _BRACKETED + rb")(?=[,>])")
# Macros that open a block inside a function.
_BLOCK = re.compile(
    rb"(\n[ \t]++(?:[A-Z_]++(?<=TRY)(?=\s*+\{)|[A-Z_]++(?<=CATCH)%s"
    rb"|(?:SECTION|SUBCASE|GIVEN|WHEN|THEN)%s(?=\s*+\{)))" % (_BRACKETED, _BRACKETED)
)
_QT_WORD = re.compile(
    rb"(\s)(?:(public|protected|private) (?:slots|Q_SLOTS)(?=:)|(signals|Q_SIGNALS)(?=:\s)"
    rb"|(?:emit|Q_EMIT) (?=\w+[(.-]))"
)
_TRAILING_ATTRIBUTE = re.compile(
    rb"\)((?:\s++const)?(?: noexcept)?(?: override)?)"
    rb"((?:\s++(?:%s(?:%s)?|[A-Z]{4,}+%s))++)"
    % (_UPPER, _BRACKETED, _BRACKETED)
    + rb"(?=\s*+(?:\{|;|= 0|override|: ))"
)
_GUARD = re.compile(rb"(\s\w*?(?:GUARDED_BY|ACQUIRED_AFTER|ACQUIRED_BEFORE)" + _BRACKETED + rb")")
# The declarations between an old-style head and its body.
_OLD_PARAMETERS = re.compile(rb"(?<=\w\))((?:\n[ \t]*+\w[\w \t*,\[\]]*+;[^\n]*+)++)(?=\n\{)")
_LONE_MACRO = re.compile(
    rb"\n[ \t]*+_*+[A-Z][A-Z\d]*+_[A-Z\d_]++[ \t]*+"
    rb"(?=\n(?:(?![ \t]*+[,;)}|&+=<>?:.\"])|([ \t]*+\})))"
)
_LAST_MACRO = re.compile(rb"([;}]\s++)_*+[A-Z][A-Z\d]*+_[A-Z\d_]++(?=\s*+\})")
_COMMENT = re.compile(rb"/\*.*?\*/|//[^\n]*", re.DOTALL)
_BEFORE_A_FIELD = re.compile(rb"(?:;|\b(?:struct|union)\s*+\w*+\s*+\{)[\sA-Z\d_]*+\Z")
_AFTER_INLINE = re.compile(rb"(inline) [A-Z][A-Z\d]*+_[A-Z\d_]*?INLINE(?=\n)")
_LEADING_CALL = re.compile(
    rb"\n([ \t]*+)(?=[A-Z_]|static |extern )((?:static |extern )(?:const )?)?(_*+[A-Z][A-Z\d_]++)"
    rb" ?(" + _BRACKETED + rb")(?=(\s*+)(.?))"
)
# As `module_init(start)`, which may go without a semicolon.
_LOWER_CASE_CALL = re.compile(
    rb"\n(_*+[a-z]\w*+)" + _BRACKETED + rb"(?=[ \t]*+\n\s*+(?:[A-Za-z_/]|\Z))"
)
# A macro that declares a variable, before its initializer.
_DECLARER = re.compile(rb"\n(\w++)(" + _BRACKETED + rb")(?=\s*+\{\s*+\.\w++\s*+=)")
_WRAPPED_HEAD = re.compile(rb"\(\s*[\w\s*]+[\s*]\w+\s*\(.*\)\s*\)", re.DOTALL)
_TYPE = re.compile(rb"\([A-Za-z_][\w\s*]*\)")
_PLAIN_ARGUMENTS = re.compile(rb'\((?:"[^"]*+"|[^()"])*+\)')
_TYPE_ARGUMENT = re.compile(
    rb"(?<=[(,])(\s*)(?:const )?(?:unsigned|signed|char|short|int|long|float|double|bool|void)\b"
    rb"[\w *]*(?=[,)])"
)
_BRACKETED_NAME = re.compile(rb"(\n[A-Za-z][\w \t*]*+)(?<=[ *])\((\w++)\)(?= ?\()")
_STRUCT_ARGUMENT = re.compile(rb",(\s*+)(?:struct|union|enum) (?=\w++,)")
_PROTOTYPE_MACRO = re.compile(rb" (OF|PARAMS|__P|ARGS|Z_ARG) ?\((" + _BRACKETED + rb")\)")
_PROTOTYPE_SIGN = re.compile(rb"\(\((?:(?<=[FSPG]\(\()|(?<=[FSPG] \(\())")
# A search skips quickly only to a literal start, so there is a pattern for each case.
_LOOPS = [
    re.compile(start + rb"\w*+ ?" + _BRACKETED + rb"(?=\s*+[{\w(*])")
    for start in (rb"for_?each", rb"FOR_?EACH")
]
_BEFORE_A_LOOP = re.compile(rb"(?:^[ \t]|[);{}/]|:[ \t]|\belse[ \t]|\bdo[ \t])[ \t]*+\w*+\Z")
_TITLED_TEST = re.compile(rb'\n(TEST_CASE|SCENARIO)\("([^"\n]*)"[^\n]*\)')

_MOST_MAKERS = 8

Replace = Callable[[re.Match[bytes]], bytes]


class Rewriter:
    """Works on text that starts with a line break, so that a line's number is the breaks before."""

    def __init__(self, source: bytes, is_cpp: bool) -> None:
        self.source = source
        self.uses: list[tuple[str, int]] = []  # macros, with their lines
        self._is_cpp = is_cpp
        self._counted = (0, 0)

    def rewrite(self) -> bytes:
        self._apply(_KNOWN_ATTRIBUTES, _blank)
        for sign, qualifier in _QUALIFIERS.items():
            if sign in self.source:
                self._apply(qualifier, _blank)
        self._unwrap_made_names()
        if self._is_cpp:
            self._apply(_CLASS_ATTRIBUTE, lambda match: match[1] + self._without(match, 2))
            self._apply(_TITLED_TEST, _named_test)
            self._apply(_SPECIFIER, lambda match: b"")
            self._apply(_BEFORE_CONSTRUCTOR, self._before_constructor)
            self._apply(_INSTANTIATION, _blank)
            self._apply(_MACRO_AS_TYPE, self._macro_as_type)
            self._apply(_LAST_MACRO, lambda match: match[1])
            self._apply(_AFTER_INLINE, lambda match: match[1])
            self._apply(_EMPTY_DEFAULT, lambda match: b"= 0")
            self._apply(_BLOCK, lambda match: match[1] + b";")
            if b"ENABLE_IF" in self.source:
                self._apply(_CONSTRAINT, lambda match: self._without(match, 1))
            if any(sign in self.source for sign in (b"Q_OBJECT", b"Q_EMIT", b" emit ", b"\temit ")):
                self._apply(_QT_WORD, lambda m: m[1] + (m[2] or (b"public" if m[3] else b"")))
            if b"GUARDED_BY" in self.source or b"ACQUIRED_" in self.source:
                self._apply(_GUARD, lambda match: self._without(match, 1))
        else:
            if _PROTOTYPE_SIGN.search(self.source):
                self._apply(_PROTOTYPE_MACRO, self._argument)
            if b";\n{" in self.source or b"*/\n{" in self.source:
                self._apply(_OLD_PARAMETERS, _blank)
        self._apply(_BRACKETED_NAME, lambda match: match[1] + b" " + match[2])
        self._apply(_STRUCT_ARGUMENT, lambda match: b"," + match[1])
        self._apply(_DECLARER, lambda match: b"\n%s%s =" % match.groups())
        self._apply(_LEADING_CALL, self._leading_call)
        self._apply(_LOWER_CASE_CALL, self._statement)
        self._apply(_TRAILING_ATTRIBUTE, self._trailer)
        self._apply(_LONE_MACRO, self._lone_macro)
        self._apply(HEADS[self._is_cpp], plain_head)
        for loop in _LOOPS:
            self._apply(loop, self._loop)
        return self.source

    def _apply(self, pattern: re.Pattern[bytes], replace: Replace) -> None:
        self._counted = (0, 0)
        self.source = pattern.sub(replace, self.source)

    def _note(self, name: bytes, position: int) -> None:
        line, counted = self._counted
        line += self.source.count(b"\n", counted, position)
        self._counted = (line, position)
        self.uses.append((name.decode(), line))

    def _without(self, match: re.Match[bytes], group: int) -> bytes:
        for use in re.finditer(rb'"[^"]*"|(\w+)\(', match[group]):
            if use[1]:
                self._note(use[1], match.start(group) + use.start())
        return b"\n" * match[group].count(b"\n")

    def _unwrap_made_names(self) -> None:
        """After `static int FN(hash)(char *key) {`, each `FN(hash)` is read as `hash`."""
        source, makers = self.source, set()
        for brackets in _MADE_NAME.finditer(source):
            end = brackets.start()
            start = source.rfind(b"\n", max(0, end - 200), end) + 1
            if start and (head := _NAME_MAKER.fullmatch(source, start, end)):
                makers.add(head[1])
        if makers:
            names = b"|".join(sorted(makers)[:_MOST_MAKERS])
            made = re.compile(rb"\b(%s)\((\w++)\)" % names)
            self._apply(made, partial(self._made_name, set(_CALLEE.findall(source))))

    def _made_name(self, called: set[bytes], match: re.Match[bytes]) -> bytes:
        """`FN(hash)` may call a plain `hash`, which is another function."""
        name = self._argument(match)
        return b"%s_%s" % (match[1], name) if name in called else name

    @cached_property
    def _classes(self) -> set[bytes]:
        return set(_CLASS_NAME.findall(self.source))

    def _before_constructor(self, match: re.Match[bytes]) -> bytes:
        """In `MY_CONSTEXPR Cart(int size)`, the macro is no return type."""
        if match[2] not in self._classes:
            return match[0]
        return match[0][:1] + b"\n" * match[1].count(b"\n")

    def _macro_as_type(self, match: re.Match[bytes]) -> bytes:
        """The grammar sees a function type in `vector<ITEM_OF(T)>`, and no use of a macro."""
        line = self.source[max(0, match.start() - 200) : match.start()].rpartition(b"\n")[2]
        if not _COMMENT_OR_STRING.search(line):
            self._note(match[1], match.start())
        return match[0]

    def _argument(self, match: re.Match[bytes]) -> bytes:
        self._note(match[1], match.start())
        return match[2]

    def _leading_call(self, match: re.Match[bytes]) -> bytes:
        """A macro that starts a line may wrap a head or a type, declare, or be a plain call."""
        indent, storage, name, arguments, gap, after = match.groups(b"")
        is_word = after.isalpha() or after == b"_" or (after == b"*" and not indent)
        wraps_head = not indent and after in b"{;" and _WRAPPED_HEAD.fullmatch(arguments)
        is_type = is_word and b"\n" not in gap and not indent and _TYPE.fullmatch(arguments)
        if wraps_head or is_type:
            self._note(name, match.start(3))
            return b"\n" + storage + arguments[1:-1] + b" "
        if is_word and (b"\n" not in gap or indent) and _PLAIN_ARGUMENTS.fullmatch(arguments):
            # An attribute of the declaration that follows, or the head of a loop.
            self._note(name, match.start(3))
            return b"\n" + indent + storage + b"\n" * arguments.count(b"\n")
        ends_block = after == b"}" and self._is_among_statements(match.start())
        if after == b"{" or (indent and after != b";" and not ends_block):
            if not indent:
                self._note(name, match.start(3))
                return b"\n" + storage + name + _TYPE_ARGUMENT.sub(rb"\1int_", arguments)
            if after in b'"/':  # among strings, as in the text of an `asm`
                self._note(name, match.start(3))
            return match[0]
        if after == b";" or (b"\n" in gap and (is_word or after in (b"", b"/", b"}"))):
            if not indent or self._is_cpp:
                self._note(name, match.start(3))
            plain = _TYPE_ARGUMENT.sub(rb"\1_", arguments)
            return b"\n" + indent + name + plain + (b"" if after == b";" else b";")
        return match[0]

    def _loop(self, match: re.Match[bytes]) -> bytes:
        """A loop macro and its body become two statements, but `int for_each_ref() {` is a head."""
        start = match.start()
        before = self.source[max(0, start - 200) : start].rpartition(b"\n")[2]
        return match[0] + b";" if _BEFORE_A_LOOP.search(before) else match[0]

    def _statement(self, match: re.Match[bytes]) -> bytes:
        """With no type before it, a name and its brackets are not a function's head."""
        before = self.source[max(0, match.start() - 200) : match.start()].rstrip()
        is_alone = before[-1:] in b";})/" and match[1].decode() not in KEYWORDS
        return match[0] + b";" * is_alone

    def _lone_macro(self, match: re.Match[bytes]) -> bytes:
        """Before `}` it may be an enum's last name, but not in `struct request { FIELDS }`."""
        return match[0] if match[1] and not self._is_among_statements(match.start()) else b"\n"

    def _is_among_statements(self, position: int) -> bool:
        """Or among fields, but not among the items of an enum or an initializer."""
        before = _COMMENT.sub(b"", self.source[max(0, position - 600) : position])
        return bool(_BEFORE_A_FIELD.search(before))

    def _trailer(self, match: re.Match[bytes]) -> bytes:
        # After `if (x)` or a cast, the macro is a statement or an operand.
        before = _COMMENT.sub(b"", self.source[max(0, match.start() - 2000) : match.start()])
        head = before[max(map(before.rfind, (b";", b"{", b"}", b"*/"))) + 1 :]
        head = head.partition(b"(")[0].rpartition(b"\n")[2]
        parts = head.replace(b"*", b" ").replace(b"::", b" ").split()
        assigns = b"=" in head.partition(b"operator")[0]
        if not parts or assigns or parts[0].decode(errors="ignore") in _STATEMENTS:
            return match[0]
        return b")" + match[1] + self._without(match, 2)


def _blank(match: re.Match[bytes]) -> bytes:
    return b"\n" * match[0].count(b"\n")


def _named_test(match: re.Match[bytes]) -> bytes:
    return b"\n%s(%s)" % (match[1], re.sub(rb"\W+|^(?=\d)", b"_", match[2]))
