"""Language bias in Tilde's notation: which tests a tree may use, and the rules behind them."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from rrl.errors import InputError, did_you_mean
from rrl.logic.engine import Engine
from rrl.logic.goals import Comparison, Goal, Lookup, variables_of
from rrl.logic.modes import Lookahead, Mode, is_marked, read_mode, specimen
from rrl.logic.parser import Clause, parse_program
from rrl.logic.rules import Rules
from rrl.logic.syntax import as_goal, called, literals
from rrl.logic.terms import (
    Predicate,
    Term,
    Value,
    Var,
    is_anonymous,
    show_predicate,
    subterms,
    variables,
    write,
)

__all__ = ["ABSENT", "Bias", "literals"]

ABSENT = "$absent"  # the value of a root variable whose line has no solution
MAX_LOOKAHEAD = 20

_FORMS = {
    "type": "type(on(block,block))",
    "rmode": "rmode(clear(+X)), rmode(2: on(+X,-Y)) or rmode((on(+X,-Y), clear(Y)))",
    "lookahead": "lookahead(on(X,Y), clear(Y))",
    "max_lookahead": f"max_lookahead(2), from 0 to {MAX_LOOKAHEAD}",
    "action": "action(move(X,Y))",
    "root": "root(goal(A))",
}


class Bias:
    def __init__(
        self, text: str, name: str = "bias", *, clauses: Iterable[Clause] | None = None
    ) -> None:
        self.text = text
        self.types: dict[Predicate, tuple[str | None, ...]] = {}
        self._alike: dict[Predicate, list[list[int]]] = {}  # places that must have one type
        self.modes: list[Mode] = []
        self.lookaheads: list[Lookahead] = []
        self.max_lookahead = 1
        self.actions: list[Term] = []
        self.roots: list[Term] = []
        self._root_lines: list[str] = []
        self.constants: set[str] = set()
        background = []
        for clause in parse_program(text, name) if clauses is None else clauses:
            if not self._declare(clause.term, clause.where):
                _refuse_if_meant_as_declaration(clause.term, clause.where)
                background.append(clause)
            if clause.term.name != "type":
                self.constants.update(c for c in subterms(clause.term) if isinstance(c, str))
        self.rules = Rules(background)
        self.actions = self.actions or [Term("example")]
        self.state_variables = variables(*self.roots)
        uses = Counter(variables(*self.actions) + [v for it in self.roots for v in variables(it)])
        if reused := [variable for variable, count in uses.items() if count > 1]:
            raise InputError(f"{name}: a root line reuses the variable {write(reused[0])}")

    @classmethod
    def from_clauses(cls, clauses: Iterable[Clause]) -> Bias:
        listed = list(clauses)
        return cls("".join(f"{clause.term}.\n" for clause in listed), clauses=listed)

    def _declare(self, term: Term, where: str) -> bool:
        """Takes in a declaration. False for any other clause."""
        match term.name, term.args:
            case "type", (typed,):
                self._declare_types(as_goal(typed, where))
            case "rmode", (Term(":", (int(limit), template)),) if limit >= 0:
                self.modes.append(read_mode(template, limit, where))
            case "rmode", (template,) if as_goal(template, where).name != ":":
                self.modes.append(read_mode(template, None, where))
            case "lookahead", (pattern, template):
                self._declare_lookahead(as_goal(pattern, where), read_mode(template, None, where))
            case "max_lookahead", (int(steps),) if 0 <= steps <= MAX_LOOKAHEAD:
                self.max_lookahead = steps
            case "action", (schema,):
                self._declare_action(as_goal(schema, where), where)
            case "root", (literal,):
                self.roots.append(as_goal(literal, where))
                self._root_lines.append(where)
            case "typed_language", _:
                pass  # a predicate is typed if it has a type declaration
            case _:
                return False
        return True

    def _declare_types(self, signature: Term) -> None:
        """An argument that two lines give different types takes any."""
        for variable in variables(signature):
            places = [place for place, arg in enumerate(signature.args) if arg == variable]
            if places[1:]:
                self._alike.setdefault(signature.predicate, []).append(places)
        own = [None if isinstance(arg, Var) else write(arg) for arg in signature.args]
        pairs = zip(own, self.types.get(signature.predicate, own), strict=True)
        self.types[signature.predicate] = tuple(new if new == old else None for new, old in pairs)

    def _declare_lookahead(self, pattern: Term, mode: Mode) -> None:
        if pattern.name == "," or any(map(is_marked, subterms(pattern))):
            raise InputError(
                f"{mode.where}: a lookahead starts from one literal without signs, "
                f"as in {_FORMS['lookahead']}"
            )
        self.lookaheads.append(Lookahead(pattern, mode))

    def _declare_action(self, action: Term, where: str) -> None:
        if list(action.args) != variables(action) or any(map(is_anonymous, variables(action))):
            raise InputError(f"{where}: give each argument of {action} a variable of its own")
        if any(other.predicate == action.predicate for other in self.actions):
            raise InputError(f"{where}: the action {action} is declared twice")
        self.actions.append(action)

    def type_of(self, literal: Term, place: int) -> str | None:
        """None matches every type."""
        declared = self.types.get(literal.predicate)
        return declared[place] if declared else None

    def is_well_typed(self, test: Term, types: Mapping[Var, str | None]) -> bool:
        """Whether a test obeys the lines such as `type(X = X)`, given the variables in scope."""
        if not self._alike:
            return True
        parts = [part for part in subterms(test) if isinstance(part, Term)]
        known: dict[Value, str | None] = {
            arg: kind
            for part in parts
            for place, arg in enumerate(part.args)
            if isinstance(arg, Var) and (kind := self.type_of(part, place))
        }
        known.update(types.items())
        return all(
            len({known.get(part.args[place]) for place in places} - {None}) < 2
            for part in parts
            for places in self._alike.get(part.predicate, ())
        )

    def unfold(self, test: Term, known: Iterable[Var], where: str = "test") -> list[Goal]:
        """The goals of a test, which is false if it mentions a root variable that is absent."""
        goals = self.rules.unfold(test, known, where)
        looked_up = variables_of([goal for goal in goals if type(goal) is Lookup])
        guards: list[Goal] = [
            Comparison(Term("\\==", (variable, ABSENT)), frozenset([variable]), where)
            for variable in variables(test)
            if variable in self.state_variables and variable not in looked_up  # no fact has ABSENT
        ]
        return guards + goals

    def given_predicates(self) -> dict[Predicate, str]:
        """Those that the bias depends on and leaves to the facts, with a line for each."""
        modes = [*self.modes, *(lookahead.mode for lookahead in self.lookaheads)]
        goals = [(mode.template, mode.where) for mode in modes]
        found: dict[Predicate, str] = {}
        for goal, where in [*zip(self.roots, self._root_lines, strict=True), *goals]:
            needed = self.rules.needed_by(callee for callee, _ in called(goal))
            needed -= self.rules.dynamic | self.rules.built_in
            for predicate in sorted(needed - self.rules.clauses.keys()):
                found.setdefault(predicate, where)
        return found

    def check_vocabulary(self, of_facts: Collection[Predicate]) -> None:
        """Refuses a line that depends on an unknown predicate, and so would silently be false."""
        for predicate, where in self.given_predicates().items():
            if predicate not in of_facts:
                known = map(show_predicate, [*of_facts, *self.rules.clauses])
                name = show_predicate(predicate)
                raise InputError(
                    f"{where}: this needs {name}, which no fact or rule gives; "
                    f"{did_you_mean(name, known)}"
                )

    def check(self) -> None:
        """Refuses a mode or rule that cannot run, before any tree meets it."""
        engine = Engine(self.rules)
        engine.compile_bindings(self.roots, ABSENT)
        for pattern, mode in [*((Term("true"), mode) for mode in self.modes), *self.lookaheads]:
            test, inputs = specimen(mode)
            engine.compile(test, variables(pattern, *inputs), where=mode.where)


def _refuse_if_meant_as_declaration(term: Term, where: str) -> None:
    """Taken for background knowledge, a faulty declaration would silently do nothing."""
    if term.name in ("rmode", "lookahead", "max_lookahead"):
        raise InputError(f"{where}: {term} is not a valid line; write {_FORMS[term.name]}")
    if term.name == ":-":
        return
    holds_literal = any(isinstance(arg, Term) and arg.name != "[]" for arg in term.args)
    alike = holds_literal and difflib.get_close_matches(term.name, _FORMS, 1, 0.8)
    if alike and term.name in _FORMS:
        raise InputError(f"{where}: {term} is not a valid line; write {_FORMS[term.name]}")
    if alike or any(map(is_marked, subterms(term))):
        hint = did_you_mean(term.name, _FORMS)
        raise InputError(f"{where}: {term.name} is not a declaration; {hint}")
