"""Turns a call into an edge, a possible call, or nothing if it surely leaves the project."""

from codekeep.link.arguments import Arguments
from codekeep.link.cascade import Cascade
from codekeep.link.evaluation import Evaluation
from codekeep.link.outcomes import (
    Outcome,
    Resolved,
    Unresolved,
    column_of,
    how_found,
    table_written_with,
)
from codekeep.link.overloads import Choice, Doubt
from codekeep.link.units import Entity, Unit
from codekeep.link.values import (
    Candidates,
    Foreign,
    Instance,
    LibraryMember,
    Namespace,
    Type,
    Value,
)
from codekeep.link.variants import Caller
from codekeep.model.facts import Op
from codekeep.model.vocabulary import (
    CALLABLE_LABELS,
    TYPE_LABELS,
    EdgeType,
    Label,
    Resolution,
    Trait,
)

_CALLS, _USAGE = EdgeType.CALLS.value, EdgeType.USAGE.value
_HAVE_FIELDS = TYPE_LABELS | {Label.Variable}
_NOT_PLAIN = Trait.PROPERTY | Trait.ALTERNATIVE
_MEMBERS = frozenset({Op.MEMBER, Op.METHOD})
_NAMES = _MEMBERS | {Op.NAME, Op.TYPE_NAME, Op.FUNCTION_NAME}
_AROUND_A_NAME = frozenset({Op.APPLY, Op.CLASS_OF, Op.INSTANCE, Op.TAKEN})
_AROUND_A_CALLEE = frozenset({Op.CALL, Op.APPLY})


class CallSites:
    def __init__(self, evaluation: Evaluation, cascade: Cascade) -> None:
        self.evaluation = evaluation
        self.resolver = evaluation.resolver
        self.unit = unit = evaluation.unit
        self.cascade = cascade
        self.callee_traits = 0  # of all that the file was found to call
        self._has_arguments = unit.language.overloads or unit.rules.passes_arguments

    def outcome(self, expression: int, caller_traits: int) -> Outcome:
        op, _, operands = self.unit.expressions[expression]
        if op == Op.TAKEN:
            # After `const { save } = store`, `save()` runs what the member holds, but names none.
            whole = self.outcome(operands[0], caller_traits)
            return [each for each in whole if isinstance(each, Unresolved) or each.type == _CALLS]
        outcome = self._declared_target(expression, caller_traits)
        callee = self._inside(expression, _AROUND_A_CALLEE)
        op, name, _ = self.unit.expressions[callee]
        if op in _MEMBERS and Unresolved not in map(type, outcome):
            if self.resolver.dispatch.is_open(self.evaluation, callee):
                outcome.append(Unresolved(name, True))
        return outcome

    def callee_and_arguments(self, expression: int) -> tuple[int, Arguments | None]:
        """Where arguments can choose the target, a site's expression is the whole call."""
        op, _, operands = self.unit.expressions[expression]
        if op == Op.CALL and self._has_arguments:
            return operands[0], self.evaluation.arguments(operands[1:])
        return expression, None

    def _declared_target(self, expression: int, caller_traits: int) -> Outcome:
        unit = self.unit
        callee, arguments = self.callee_and_arguments(expression)
        named = self.evaluation.callee(callee, arguments or ())
        if named is None:
            return self._guessed(callee)
        if type(named) is Foreign:
            return []
        if type(named) is Candidates:
            self.callee_traits |= named.entities[0].flags
        if type(named) is Candidates and arguments is None and _is_one_plain_function(named):
            function = named.entities[0]
            return [Resolved(_CALLS, function.id, how_found(unit, named, function))]
        if type(named) is Namespace and arguments:
            named = unit.rules.found_by_arguments(self.resolver, named, arguments) or named
        return self._indirect(callee, named, arguments, Caller(unit.path, caller_traits))

    def _indirect(
        self, expression: int, named: Value, arguments: Arguments | None, caller: Caller
    ) -> Outcome:
        """A call of a variable, a class or one of several functions."""
        calls = self.resolver.calls
        callee = calls.callable(self.unit, named)
        choice = calls.target(callee, arguments, caller)
        outcome = self._chosen(named, choice, caller) if choice else []
        if choice and choice.doubt is Doubt.NONE:
            outcome = self._with_field(outcome, choice.target, expression)
        if type(named) is Candidates and named.entities[0].label == Label.Variable:
            return self._called_variable(named, choice) + outcome
        if choice is None and not _is_outside(callee):
            return self._guessed(expression)
        return outcome

    def _with_field(self, call: Outcome, method: Entity, callee: int) -> Outcome:
        """Calling a generated accessor is a use of its field, and only that if it is the field."""
        called_as = self.unit.expressions[callee][1]
        access = method.unit.rules.accessed(self.resolver, method, called_as)
        if access is None or not access.field.id:
            return call
        kinds = (_USAGE, EdgeType.WRITES.value) if access.is_write else (_USAGE,)
        uses: Outcome = [Resolved(kind, access.field.id, Resolution.TYPE.value) for kind in kinds]
        for column in column_of(access.field):
            uses += [Resolved(kind, column.target, column.resolution) for kind in kinds]
        uses += table_written_with(access.field) if access.is_write else []
        return uses if access.field is method else call + uses

    def _called_variable(self, named: Candidates, choice: Choice | None) -> Outcome:
        """After `save = debounce(store)`, `save()` has no better target than the variable."""
        variable = self.resolver.fields.original(named.entities[0])
        if not variable.id:
            return []
        is_target = choice is None and variable.parent.label not in _HAVE_FIELDS
        how = how_found(self.unit, named, variable)
        return [Resolved(_CALLS if is_target else _USAGE, variable.id, how)]

    def _chosen(self, named: Value, choice: Choice, caller: Caller) -> Outcome:
        target = choice.target
        is_member = target.label == Label.Method
        if choice.doubt is Doubt.TIED or self.unit.rules.is_for_another_build(
            target, caller.traits
        ):
            return [Unresolved(target.name, is_member, target.id or None, Resolution.NEAREST.value)]
        if choice.doubt is Doubt.NONE:
            return self._edges(choice, how_found(self.unit, named, target))
        edges = self._edges(choice, Resolution.CLOSEST_FIT.value)
        return [*edges, Unresolved(target.name, is_member)]

    def _edges(self, choice: Choice, how: int) -> Outcome:
        """`Cart()` calls the class, and uses a constructor that is inherited or written apart."""
        target = choice.target
        edges: Outcome = [Resolved(_CALLS, target.id, how)] if target.id else []
        if constructor := choice.constructor or self.resolver.calls.inherited_constructor(target):
            edges.append(Resolved(_USAGE, constructor.id, how))
        return edges

    def by_name_alone(self, expression: int) -> Outcome:
        """For a call that could not be evaluated. This cannot fail, whatever the facts are."""
        op, name, operands = self.unit.expressions[expression]
        while operands and (op == Op.CALL or op in _AROUND_A_NAME):
            op, name, operands = self.unit.expressions[operands[0]]
        return [Unresolved(name, op in _MEMBERS)] if op in _NAMES or op == Op.FIRST else []

    def _guessed(self, expression: int) -> Outcome:
        """A call that scopes and types could not settle."""
        callee = self._inside(expression, _AROUND_A_NAME)
        op, name, _ = self.unit.expressions[callee]
        if op not in _NAMES and op != Op.FIRST:
            return []
        if likely := self.unit.rules.likely_target(self.evaluation, callee):
            edge = Resolved(_CALLS, likely.id, Resolution.IMPORT_SUFFIX.value)
            return [*self._with_field([edge], likely, callee), Unresolved(name, True)]
        receiver = self._receiver(callee)
        guess = self.cascade.guess(name, receiver)
        if guess is None:
            return [Unresolved(name, receiver is not None)]
        if guess.is_trusted:
            return [Resolved(_CALLS, guess.node, guess.stage.value)]
        return [Unresolved(name, receiver is not None, guess.node, guess.stage.value)]

    def _inside(self, expression: int, wrappers: frozenset[int]) -> int:
        op, _, operands = self.unit.expressions[expression]
        return self._inside(operands[0], wrappers) if op in wrappers else expression

    def _receiver(self, callee: int) -> list[str] | None:
        """The names before a method's: `self, cart` in `self.cart.total()`. None for a function."""
        expressions = self.unit.expressions
        op, _, operands = expressions[callee]
        if op == Op.FIRST:
            return [] if any(expressions[place][0] == Op.METHOD for place in operands) else None
        if op not in _MEMBERS or self._is_surely_a_module(operands[0]):
            return None
        return self._names_along(operands[0])

    def _is_surely_a_module(self, expression: int) -> bool:
        unit = self.unit
        if not unit.language.typed:
            return False
        if type(self.evaluation.known.get(expression)) not in (Unit, Namespace):
            return False
        return unit.rules.modules_are_constant or unit.expressions[expression][0] != Op.NAME

    def _names_along(self, expression: int) -> list[str]:
        op, name, operands = self.unit.expressions[expression]
        if op == Op.MEMBER:
            return [*self._names_along(operands[0]), name]
        return [name] if op in _NAMES else []


def _is_one_plain_function(named: Candidates) -> bool:
    first: Entity = named.entities[0]
    is_alone = len(named.entities) == 1
    return is_alone and first.label in CALLABLE_LABELS and not first.flags & _NOT_PLAIN


def _is_outside(callee: Value) -> bool:
    if type(callee) is Namespace:
        # A bare name that nothing declares may be one that was just deleted.
        return callee.name in callee.unit.rules.builtins if callee.is_bare else callee.known
    if type(callee) is Type:
        return type(callee.of) is Instance
    return type(callee) in (Foreign, LibraryMember, Instance)
