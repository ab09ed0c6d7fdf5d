"""Language bias in Tilde's notation: which tests a tree may use, and the rules behind them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from rrl.errors import InputError, did_you_mean
from rrl.logic.engine import Engine
from rrl.logic.parser import Clause, parse_program
from rrl.logic.rules import Rules, as_goal
from rrl.logic.terms import (
    Predicate,
    Term,
    Value,
    Var,
    is_anonymous,
    subterms,
    variables,
    write,
)

MARKERS = ("+", "-", "+-", "#")
_DECLARATIONS = ("type", "rmode", "lookahead", "max_lookahead", "action", "root")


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


class Bias:
    def __init__(
        self, text: str, name: str = "bias", *, clauses: Iterable[Clause] | None = None
    ) -> None:
        self.text = text
        self.types: dict[Predicate, tuple[str | None, ...]] = {}
        self.modes: list[Mode] = []
        self.lookaheads: list[Lookahead] = []
        self.max_lookahead = 1
        self.actions: list[Term] = []
        self.roots: list[Term] = []
        self.constants: set[str] = set()
        background = []
        for clause in parse_program(text, name) if clauses is None else clauses:
            if not self._declare(clause.term, clause.where):
                background.append(clause)
            if clause.term.name != "type":
                self.constants.update(c for c in subterms(clause.term) if isinstance(c, str))
        self.rules = Rules(background)
        self.actions = self.actions or [Term("example")]
        named = variables(*self.actions) + [v for root in self.roots for v in variables(root)]
        if twice := [variable for variable in named if named.count(variable) > 1]:
            raise InputError(f"{name}: a root line reuses the variable {write(twice[0])}")

    @classmethod
    def from_clauses(cls, clauses: Iterable[Clause]) -> Bias:
        listed = list(clauses)
        return cls("".join(f"{clause.term}.\n" for clause in listed), clauses=listed)

    def _declare(self, term: Term, where: str) -> bool:
        """Takes in a declaration. False for any other clause, which is background knowledge."""
        match term.name, term.args:
            case "type", (typed,):
                signature = as_goal(typed, where)
                self.types[signature.predicate] = tuple(
                    None if isinstance(arg, Var) else write(arg) for arg in signature.args
                )
            case "rmode", (Term(":", (int(limit), template)),):
                self.modes.append(_mode(template, limit, where))
            case "rmode", (template,):
                self.modes.append(_mode(template, None, where))
            case "lookahead", (pattern, template):
                mode = _mode(template, None, where)
                self.lookaheads.append(Lookahead(as_goal(pattern, where), mode))
            case "max_lookahead", (int(steps),):
                self.max_lookahead = steps
            case "action", (schema,):
                self.actions.append(self._schema(as_goal(schema, where), where))
            case "root", (literal,):
                self.roots.append(as_goal(literal, where))
            case "typed_language", _:
                pass  # a predicate is typed if it has a type declaration
            case name, _ if name in ("rmode", "lookahead", "max_lookahead"):
                hint = "; put a conjunction in brackets of its own" if name == "rmode" else ""
                raise InputError(f"{where}: {term} is not a valid {name} line{hint}")
            case name, _:
                if name != ":-" and any(map(is_marked, subterms(term))):
                    hint = did_you_mean(name, _DECLARATIONS)
                    raise InputError(f"{where}: {name} is not a declaration; {hint}")
                return False
        return True

    def _schema(self, action: Term, where: str) -> Term:
        if list(action.args) != variables(action) or any(map(is_anonymous, variables(action))):
            raise InputError(f"{where}: give each argument of {action} a variable of its own")
        if any(other.predicate == action.predicate for other in self.actions):
            raise InputError(f"{where}: the action {action} is declared twice")
        return action

    def type_of(self, literal: Term, place: int) -> str | None:
        """None matches every type."""
        declared = self.types.get(literal.predicate)
        return declared[place] if declared else None

    def check(self) -> None:
        """Refuses a mode or rule that cannot run, before any tree meets it."""
        engine = Engine(self.rules)
        engine.compile_bindings(self.roots, "none")
        for mode in self.modes:
            _compile(engine, mode, [])
        for pattern, mode in self.lookaheads:
            _compile(engine, mode, variables(pattern))


def is_marked(value: Value) -> bool:
    return isinstance(value, Term) and value.name in MARKERS and len(value.args) == 1


def literals(goal: Term) -> list[Term]:
    """The parts of a conjunction."""
    if goal.name != ",":
        return [goal]
    return [literal for part in goal.args for literal in literals(as_goal(part, "test"))]


def _mode(template: Value, limit: int | None, where: str) -> Mode:
    goal = as_goal(template, where)
    for part in subterms(goal):
        match part:
            case Term("#", (Term("[]", constants),)) if constants and not variables(*constants):
                pass
            case Term("#", _):
                raise InputError(f"{where}: write constants as a list, such as #[a,b], not {part}")
            case Term("+" | "-" | "+-", (marked,)) if not isinstance(marked, Var):
                raise InputError(f"{where}: a sign goes before a variable, as in +X, not {part}")
    return Mode(goal, limit, where)


def _compile(engine: Engine, mode: Mode, known: list[Var]) -> None:
    def plain(value: Value) -> Value:
        match value:
            case Term("#", (Term(_, constants),)):
                return constants[0]
            case Term("+" | "-" | "+-" as sign, (Var() as variable,)):
                known.extend([variable] * (sign != "-"))
                return variable
            case Term(name, args):
                return Term(name, tuple(map(plain, args)))
        return value

    engine.compile_goal(as_goal(plain(mode.template), mode.where), known, where=mode.where)
