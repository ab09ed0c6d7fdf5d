"""Slow, obvious references that share no logic with the product."""

import itertools
import operator

from rrl.logic.terms import Term, Var

COMPARE = {
    "<": operator.lt,
    ">": operator.gt,
    "=<": operator.le,
    ">=": operator.ge,
    "=:=": operator.eq,
    "=\\=": operator.ne,
}
CALCULATE = {"+": operator.add, "-": operator.sub, "*": operator.mul, "min": min, "max": max}


def value_of(expression, bindings):
    if isinstance(expression, Term):
        return CALCULATE[expression.name](*(value_of(arg, bindings) for arg in expression.args))
    return bindings[expression] if isinstance(expression, Var) else expression


def unify(arguments, values, bindings):
    bindings = dict(bindings)
    for argument, value in zip(arguments, values, strict=True):
        known = bindings.setdefault(argument, value) if isinstance(argument, Var) else argument
        if known != value:
            return
    yield bindings


def solutions(goal, facts, bindings):
    """Prolog's left-to-right search over ground facts."""
    name, args = Term(goal) if isinstance(goal, str) else goal
    if name == "true" or (name == "," and not args):
        yield bindings
    elif name == ",":
        for first in solutions(args[0], facts, bindings):
            yield from solutions(Term(",", args[1:]), facts, first)
    elif name == ";":
        for branch in args:
            yield from solutions(branch, facts, bindings)
    elif name == "\\+":
        if not holds(args[0], facts, bindings):
            yield bindings
    elif name == "aggregate_all":
        found = {frozenset(each.items()) for each in solutions(args[1], facts, bindings)}
        yield from unify(args[2:], [len(found)], bindings)
    elif name in ("is", "=", "=="):
        yield from unify(args[:1], [value_of(args[1], bindings)], bindings)
    elif name in COMPARE or name in ("\\=", "\\=="):
        if COMPARE.get(name, operator.ne)(*(value_of(arg, bindings) for arg in args)):
            yield bindings
    else:
        for fact in facts:
            if fact.predicate == (name, len(args)):
                yield from unify(args, fact.args, bindings)


def holds(goal, facts, bindings=None):
    return next(solutions(goal, facts, bindings or {}), None) is not None


def consequences(strata, facts):
    """The facts and all that follows, by applying each stratum's rules until nothing is new."""
    known = set(facts)
    for rules in strata:
        while True:
            derived = {
                Term(head.name, tuple(value_of(arg, found) for arg in head.args))
                for head, body in (rule.args for rule in rules)
                for found in solutions(body, known, {})
            }
            if derived <= known:
                break
            known |= derived
    return known


def edit_distance(first, second):
    table = {}
    for i, j in itertools.product(range(len(first) + 1), range(len(second) + 1)):
        if not i or not j:
            table[i, j] = i + j
        else:
            swap = table[i - 1, j - 1] + (first[i - 1] != second[j - 1])
            table[i, j] = min(swap, table[i - 1, j] + 1, table[i, j - 1] + 1)
    return table[len(first), len(second)]
