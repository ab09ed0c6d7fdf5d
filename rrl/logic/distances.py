"""Shortest distances, written as SWI-Prolog's mode-directed tables: `:- table dist(_,min).`

The machine derives rows first in, first out. If every path starts at 0 and every step adds 1, the
first row found for some arguments therefore has the least distance. Where steps have other lengths,
it lowers rows until none changes (Bellman 1958). These checks admit just that.
"""

from rrl.errors import InputError
from rrl.logic.terms import Predicate, Term, Value, Var, show_predicate, subterms, write


def declared_distance(declaration: Term, where: str) -> Predicate:
    """The predicate of a `table` directive that gives modes."""
    *keys, mode = declaration.args
    if mode != "min" or not all(isinstance(key, Var) or key == "index" for key in keys):
        raise InputError(
            f"{where}: the table {declaration} is not supported; write name/arity, or `min` for "
            "the last argument and `_` for the others, as in dist(_,min)"
        )
    return declaration.predicate


def check_distance_rule(head: Term, body: list[Term], recursive_calls: int, where: str) -> None:
    """`body` is the rule's conjunction; `recursive_calls` also counts those nested in its parts."""
    if fault := _fault(head, body, recursive_calls):
        raise InputError(f"{where}: {show_predicate(head.predicate)} is a `min` table, so {fault}")


def _fault(head: Term, body: list[Term], recursive_calls: int) -> str | None:
    *keys, new = head.args
    if not recursive_calls:
        return None if new == 0 else f"a rule that starts a path must end in 0, not in {write(new)}"
    calls = [goal for goal in body if goal.predicate == head.predicate]
    if recursive_calls > 1 or not calls:
        return "a rule may call it once, outside any disjunction"
    *earlier_keys, old = calls[0].args
    steps = [goal for goal in body if _length_added(goal, old, new) is not None]
    if not (isinstance(old, Var) and isinstance(new, Var)) or len(steps) != 1:
        return "a recursive rule must add a length, as in `N is M + 1` or `N is M + (W + 1)`"
    others = [g for g in body if g not in (*steps, *calls) and not _is_upper_bound(g, (old, new))]
    if any(part in (old, new) for it in (*keys, *earlier_keys, *others) for part in subterms(it)):
        return "a recursive rule may use the distance only to add to, or in a bound such as `M < 9`"
    return None


def has_unit_steps(head: Term, body: list[Term]) -> bool:
    """Of a rule that has passed the checks."""
    olds = (goal.args[-1] for goal in body if goal.predicate == head.predicate)
    return all(any(_length_added(it, old, head.args[-1]) == 1 for it in body) for old in olds)


def _length_added(goal: Term, old: Value, new: Value) -> Value | None:
    match goal:
        case Term("is", (total, Term("+", (one, other)))) if total == new and old in (one, other):
            length = other if one == old else one
            return None if {old, new}.intersection(subterms(length)) else length
    return None


def _is_upper_bound(goal: Term, distances: tuple[Value, ...]) -> bool:
    match goal:
        case Term("<" | "=<", (distance, int() | float())):
            return distance in distances
    return False
