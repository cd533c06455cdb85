"""Which files, names and lines a diff's new contracts may concern. Only those are judged."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from codekeep.analysis.implicit import INHERITANCE
from codekeep.extract.checking import Overriding
from codekeep.host.deadline import check
from codekeep.impact.callees import FEW_NAMESAKES
from codekeep.impact.sides import StrictReadings
from codekeep.impact.signatures import only_gains_options
from codekeep.impact.symbol_edits import Definition, SymbolEdit
from codekeep.languages.checkings import checking
from codekeep.model.demands import Obligation
from codekeep.model.facts import Symbol
from codekeep.model.vocabulary import CALLABLE_LABELS, TYPE_LABELS, EdgeType, Label, Trait
from codekeep.store.graph import Graph, Node
from codekeep.store.queries.edges import open_calls_named

_USES = (EdgeType.CALLS, EdgeType.USAGE, EdgeType.USES_TYPE)


class Concerns:
    def __init__(
        self,
        graph: Graph,
        edits: list[SymbolEdit],
        node: Callable[[Definition], Node | None],
        readings: StrictReadings,
    ) -> None:
        self.names: set[str] = set()
        self.lines: dict[str, set[int]] = defaultdict(set)  # by file: where such a name is used
        self.heirs: set[str] = set()  # the files of the definitions that must agree with another
        self.extended: set[str] = set()  # the names of the types that have heirs
        self._graph, self._node, self._readings = graph, node, readings
        self._followed: set[tuple[int, int]] = set()
        for edit in edits:
            check()
            if edit.kind != "body" and edit.subject.position:
                self._add(edit)

    def _add(self, edit: SymbolEdit) -> None:
        if not _keeps_its_callers(edit):
            self._add_callers(edit)
        for holder in self._holders(edit):
            self._add_member(edit, holder)

    def _add_callers(self, edit: SymbolEdit) -> None:
        node = self._node(edit.subject) if edit.new else None
        if node and edit.kind != "added" and (edit.kind == "signature" or edit.lines):
            self._add_users(node, 1 if node.label in CALLABLE_LABELS else 2)
            self._add_namesakes(node)
            if node.label in TYPE_LABELS:
                self._add_heirs(node)
        if edit.old and edit.old.symbol.label in CALLABLE_LABELS:
            self._add_kin(edit.old.symbol.name, edit.old.symbol.prefix)

    def _holders(self, edit: SymbolEdit) -> list[Node]:
        """The type that it is a member of, unless that is new. A method may be in another file."""
        subject = edit.old or edit.subject
        if subject.symbol.owner:
            name = subject.symbol.prefix.rstrip(".").rpartition(".")[2]
            return [each for each in self._graph.named(name) if each.label in TYPE_LABELS]
        holder = self._node(subject.parent) if subject.parent.position else None
        is_type = holder and holder.label in (*TYPE_LABELS, Label.Variable)
        return [holder] if holder and is_type else []

    def _add_member(self, edit: SymbolEdit, holder: Node) -> None:
        family = self._add_heirs(holder)
        if edit.subject.symbol.flags & Trait.CONSTRUCTOR:
            steps = 1
        elif self._concerns_makers(edit, holder) or self._is_implementing(edit, holder):
            steps = 3 if checking(holder.language).structural else 1
        else:
            return
        for each in family:
            self._add_users(each, steps)

    def _concerns_makers(self, edit: SymbolEdit, holder: Node) -> bool:
        """Whether code that makes a value of its type, and never names the member, may break."""
        symbol, rules = edit.subject.symbol, checking(holder.language)
        if symbol.flags & Trait.IMPLIED or not (
            _is_data(symbol) or holder.label == Label.Interface
        ):
            return False
        if rules.exact_types:
            return True  # `Point{1, 2}` has every field, in order
        if edit.new is None:
            return not rules.structural  # a record's constructor has lost a parameter
        notes = self._readings.notes(edit.new.path, edit.new.position, old=False)
        is_owed = rules.structural and symbol.flags & Trait.DECLARATION
        return bool(notes & Obligation.REQUIRED or is_owed) and not notes & Obligation.OPTIONAL

    def _is_implementing(self, edit: SymbolEdit, holder: Node) -> bool:
        """Whether an interface has a method of its name, which it may have implemented unsaid."""
        if (
            edit.old is None
            or _is_data(edit.old.symbol)
            or not checking(holder.language).structural
        ):
            return False
        return any(
            each.flags & Trait.DECLARATION for each in self._graph.named(edit.old.symbol.name)
        )

    def _add_heirs(self, cls: Node) -> list[Node]:
        """Returns it with them."""
        family, seen = [cls], {cls.id}
        for parent in family:
            self.heirs.add(parent.path)
            for site in self._graph.callers(parent.id, INHERITANCE):
                self.extended.add(parent.name)
                self.heirs.add(site.path)
                if site.node.id not in seen:
                    seen.add(site.node.id)
                    family.append(site.node)
        return family

    def _add_users(self, node: Node, steps: int) -> None:
        """In `send({ id: 1 })` no word says `Options`: it is two steps from that type."""
        if (node.id, steps) in self._followed:
            return
        self._followed.add((node.id, steps))
        self.names.add(node.name)
        self.lines[node.path].add(node.start_line)
        for site in self._graph.callers(node.id, _USES):
            self.lines[site.path].add(site.line)
            user = site.node
            if steps > 1 and user.is_symbol and site.type == EdgeType.USES_TYPE:
                self._add_users(user, 1 if user.label in CALLABLE_LABELS else steps - 1)
                if user.label == Label.Variable or user.flags & Trait.CONSTRUCTOR:
                    self._add_around(user, steps - 1)

    def _add_around(self, member: Node, steps: int) -> None:
        holder = self._graph.node(member.parent) if member.parent else None
        if holder and holder.label in TYPE_LABELS:
            self._add_users(holder, steps)

    def _add_namesakes(self, node: Node) -> None:
        """Its overloads and prototypes, and the calls of its name whose target is unknown."""
        if node.label in CALLABLE_LABELS:
            self._add_kin(node.name, node.prefix)
            kin = [
                e
                for e in self._graph.named(node.name)
                if e.label in CALLABLE_LABELS and e.language == node.language
            ]
            for call in open_calls_named(self._graph, [node.name] * (len(kin) <= FEW_NAMESAKES)):
                self.lines[self._graph.node(call.source).path].add(call.line)

    def _add_kin(self, name: str, prefix: str) -> None:
        for each in _named_exactly(self._graph.named(name), name, prefix):
            self._add_users(each, 1)
            if each.flags & Trait.DECLARATION:
                self.heirs.add(each.path)


def _keeps_its_callers(edit: SymbolEdit) -> bool:
    """Where there are overloads or prototypes, even an optional parameter may break a file."""
    if not (edit.kind == "signature" and edit.old and edit.new and edit.new.version.facts):
        return False
    may_overload = checking(edit.new.version.facts.spec).overriding is Overriding.SAME
    is_widened = only_gains_options(edit.old.symbol, edit.new.symbol)
    return is_widened and not may_overload and edit.old.results == edit.new.results


def _is_data(symbol: Symbol) -> bool:
    return symbol.label == Label.Variable or bool(symbol.flags & Trait.PROPERTY)


def _named_exactly(nodes: Iterable[Node], name: str, prefix: str) -> list[Node]:
    return [n for n in nodes if (n.name, n.prefix) == (name, prefix) and n.label in CALLABLE_LABELS]
