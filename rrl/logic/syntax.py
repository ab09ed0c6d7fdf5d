"""The connectives of the rule language, and what a goal made of them calls."""

from collections.abc import Iterator

from rrl.errors import InputError
from rrl.logic.terms import COMPARISONS, Predicate, Term, Value, write

NEGATIONS = (("\\+", 1), ("not", 1))
COUNT = ("aggregate_all", 3)
CONDITION, FOR_ALL, ONCE = ("->", 2), ("forall", 2), ("once", 1)
MEMBERSHIPS = (("member", 2), ("memberchk", 2))
NTH = ("nth1", 3)
CUT = Term("!")
ARITHMETIC = ("<", "=<", ">", ">=", "=:=", "=\\=", "is")


def as_goal(value: Value, where: str) -> Term:
    if isinstance(value, str):
        return Term(value)
    if not isinstance(value, Term):
        raise InputError(f"{where}: {write(value)} is not a goal; names start with a small letter")
    return value


def literals(goal: Term, where: str = "test") -> list[Term]:
    """The parts of a conjunction."""
    if goal.name != ",":
        return [goal]
    return [literal for part in goal.args for literal in literals(as_goal(part, where), where)]


def is_list(value: Value) -> bool:
    return isinstance(value, Term) and value.name == "[]"


def called(goal: Value, monotone: bool = True) -> Iterator[tuple[Predicate, bool]]:
    """The predicates that a goal calls, and whether each call is outside negation and counting."""
    if isinstance(goal, str):
        if goal not in ("true", "fail", "false", CUT.name):
            yield (goal, 0), monotone
    elif isinstance(goal, Term) and goal.name not in COMPARISONS:
        if goal.name in (",", ";") or goal.predicate in (ONCE, CONDITION):
            for place, part in enumerate(goal.args):
                yield from called(part, monotone and (goal.predicate, place) != (CONDITION, 0))
        elif goal.predicate in (*NEGATIONS, FOR_ALL, COUNT):
            for part in goal.args[1:2] if goal.predicate == COUNT else goal.args:
                yield from called(part, False)
        elif not goal.args:
            yield from called(goal.name, monotone)
        elif not (goal.predicate in MEMBERSHIPS and is_list(goal.args[1])):
            yield goal.predicate, monotone
