"""Type variables: learning what they stand for, and replacing them."""

from codekeep.link.values import Generic, Instance, Type, Value, applied

Substitution = dict[str, Value]


def substitute(value: Value, known: Substitution) -> Value:
    """With `T` known as `User`, `List<T>` becomes `List<User>`."""
    if type(value) is Instance and value.arguments:
        return applied(value.type, _substitute_all(value.arguments, known))
    if type(value) is Generic:
        given = known.get(value.name)
        # Inside `class Box<T : Item>`, `T` stands for itself, and is still an `Item`.
        if value.bounds and (given is None or given == Generic(value.name, ())):
            return Generic(value.name, _substitute_all(value.bounds, known))
        return given or value
    if type(value) is Type:
        return Type(substitute(value.of, known))
    return value


def _substitute_all(values: tuple[Value, ...], known: Substitution) -> tuple[Value, ...]:
    return tuple([substitute(value, known) for value in values])


def has_variables(value: Value) -> bool:
    if type(value) is Instance:
        return any(map(has_variables, value.arguments))
    if type(value) is Type:
        return has_variables(value.of)
    return type(value) is Generic


def unify(declared: Value, actual: Value, known: Substitution) -> None:
    """Laying `List<T>` over `List<User>` teaches that `T` is `User`."""
    if type(declared) is Generic:
        _learn(declared, actual, known)
    elif type(declared) is Type and type(actual) is Type:
        unify(declared.of, actual.of, known)
    elif type(declared) is Instance and type(actual) is Instance:
        for inner, given in zip(declared.arguments, actual.arguments, strict=False):
            unify(inner, given, known)


def _learn(variable: Generic, actual: Value, known: Substitution) -> None:
    if actual is not None and known.get(variable.name) is None:
        known[variable.name] = actual
    for bound in variable.bounds:
        unify(bound, actual, known)


def upper_bound(value: Value) -> Value:
    """A type variable stands for its first bound, or for anything."""
    if type(value) is not Generic:
        return value
    return value.bounds[0] if value.bounds else None
