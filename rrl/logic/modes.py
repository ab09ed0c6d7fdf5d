"""Modes: the templates of tests that `rmode` and `lookahead` lines declare."""

from typing import NamedTuple, TypeGuard

from rrl.errors import InputError
from rrl.logic.parser import Sign
from rrl.logic.syntax import as_goal
from rrl.logic.terms import Term, Value, Var, subterms, variables

OLD, NEW, EITHER, CONSTANT = MARKERS = ("+", "-", "+-", "#")


class Mode(NamedTuple):
    """A template of tests: `+X` is an old variable, `-X` a new one, `+-X` either, and `#[a,b]` one
    of these constants. A variable without a sign repeats a signed one, or else is new."""

    template: Term
    limit: int | None  # of uses on one path
    where: str


class Lookahead(NamedTuple):
    """A test that ends in a literal like `pattern` may go on at once with `mode`."""

    pattern: Term
    mode: Mode


def is_marked(value: Value) -> TypeGuard[Term]:
    return isinstance(value, Term) and value.name in MARKERS and len(value.args) == 1


def read_mode(template: Value, limit: int | None, where: str) -> Mode:
    goal = as_goal(template, where)
    if is_marked(goal):
        raise InputError(f"{where}: signs go on the arguments of a literal, as in clear(+X)")
    if sign := next((part for part in subterms(goal) if isinstance(part, Sign)), None):
        raise InputError(f"{where}: cannot read a {sign} alone; write +X, -X, +-X or #[a,b]")
    for part in filter(is_marked, subterms(goal)):
        (marked,) = part.args
        if part.name != CONSTANT:
            if not isinstance(marked, Var):
                raise InputError(f"{where}: a sign goes before a variable, as in +X, not {part}")
        elif not _is_list_of_constants(marked):
            raise InputError(f"{where}: write constants as a list, such as #[a,b], not {part}")
    return Mode(goal, limit, where)


def _is_list_of_constants(value: Value) -> bool:
    is_list = isinstance(value, Term) and value.name == "[]" and bool(value.args)
    return is_list and not variables(value) and not any(map(is_marked, subterms(value)))


def specimen(mode: Mode) -> tuple[Term, list[Var]]:
    """One test of a mode, and those of its variables that may have a value before it."""
    inputs: list[Var] = []

    def plain(value: Value) -> Value:
        match value:
            case Term("#", (Term(_, constants),)):
                return constants[0]
            case Term(sign, (Var() as variable,)) if sign in MARKERS:
                if sign != NEW:
                    inputs.append(variable)
                return variable
            case Term(name, args):
                return Term(name, tuple(map(plain, args)))
        return value

    return as_goal(plain(mode.template), mode.where), inputs
