"""Translates PDDL's atoms and conditions into the goals that our engine solves."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from rrl.environments.pddl.syntax import ROOT_TYPE, Form, Item, Types, brief, number
from rrl.environments.pddl.vocabulary import COST, REWARD, Lexicon
from rrl.errors import did_you_mean
from rrl.logic.terms import Term, Value, Var, conjunction, variables

NOT = "\\+"
OPERATORS = ("+", "-", "*", "/")
NUMERIC_FLUENTS = "numeric fluents, other than action costs and rewards,"

_UNSUPPORTED = {
    **dict.fromkeys(("<", "<=", ">", ">=", "="), NUMERIC_FLUENTS),
    **dict.fromkeys(("assign", "scale-up", "scale-down"), NUMERIC_FLUENTS),
    **dict.fromkeys(("oneof", "unknown"), "non-deterministic effects and states (oneof)"),
    **dict.fromkeys(("always", "sometime", "at-most-once"), "trajectory constraints"),
    "preference": "preferences",
    "at": "timed initial literals",
}
_CONNECTIVES = ("and", "or", "not", "imply", "exists", "forall", "when", "probabilistic")


def negation(goal: Term) -> Term:
    return Term(NOT, (goal,))


def is_atom(goal: Term) -> bool:
    return goal.name not in (NOT, ",", ";", "=") and goal not in (Term("true"), Term("fail"))


def as_literal(goal: Term) -> tuple[Term, bool] | None:
    """The atom and the sign of a goal that is one, or the negation of one."""
    holds = goal.name != NOT
    atom = goal if holds else goal.args[0]
    return (atom, holds) if isinstance(atom, Term) and is_atom(atom) else None


def ordered(goals: Iterable[Term]) -> Term:
    """A conjunction with its atoms first, since a variable first seen in a negation is local."""
    return conjunction(sorted(goals, key=lambda goal: not is_atom(goal)))


@dataclass(frozen=True)
class FormulaReader:
    """Knows what the names in a formula stand for."""

    vocabulary: Lexicon
    objects: Mapping[str, list[str]]
    parameters: Mapping[str, Var] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)  # shared with the inner readers
    atoms: list[Term] = field(default_factory=list)  # all that were read; shared too

    def declare(
        self, form: Form, skip: int = 0
    ) -> tuple[FormulaReader, tuple[Var, ...], list[Term]]:
        """The inner reader, its new variables, and goals that range them over their types."""
        new: dict[str, Var] = {}
        typing = []
        for parameter, types in self.vocabulary.parameters(form, skip):
            if parameter in new:
                raise form.error(f"{parameter} is declared twice")
            name = re.sub(r"\W", "_", parameter[1:].capitalize(), flags=re.ASCII)
            name = name if name[0].isupper() else f"V{name}"
            while name in self.taken:
                name += "_"
            self.taken.add(name)
            variable = new[parameter] = Var(name)
            tests = [Term(self.vocabulary.type_symbols[each], (variable,)) for each in types]
            if len(tests) > 1:
                anything = Term(self.vocabulary.type_symbols[ROOT_TYPE], (variable,))
                tests = [anything, Term(";", tuple(tests))]
            typing += tests
        return replace(self, parameters={**self.parameters, **new}), tuple(new.values()), typing

    def is_atom(self, form: Form) -> bool:
        """A predicate may bear the name of a keyword, but holds no brackets."""
        return form.head in self.vocabulary.predicates and Form not in map(type, form)

    def atom(self, form: Form) -> Term:
        if not self.is_atom(form):
            if form.head in _UNSUPPORTED and Form in map(type, form):
                raise form.unsupported(_UNSUPPORTED[form.head])
            if form.head in (*_CONNECTIVES, "=", "increase", "decrease"):
                raise form.error(f"{brief(form)} cannot stand here")
        args = self._arguments(form, self.vocabulary.predicates, "predicate")
        self.atoms.append(Term(self.vocabulary.symbols[form.head], args))
        return self.atoms[-1]

    def function(self, form: Form) -> Term:
        return Term(form.head, self._arguments(form, self.vocabulary.functions, "function"))

    def amount(self, form: Form) -> Term | float:
        """A cost or a reward: arithmetic on numbers, and on functions that never change."""
        if len(form) == 1 and (value := number(form[0])) is not None:
            return float(value)
        if form.head in OPERATORS and len(form) > 1:
            return Term(form.head, tuple(map(self.amount, form.parts())))
        if form.head in (COST, REWARD):
            raise form.unsupported(NUMERIC_FLUENTS)
        return self.function(form)

    def _arguments(
        self, form: Form, signatures: Mapping[str, tuple[Types, ...]], kind: str
    ) -> tuple[Value, ...]:
        name = form.head
        if name not in signatures:
            name = form.name_at(0, f"a {kind}")
            hint = did_you_mean(name, signatures) if signatures else f"there is no :{kind}s"
            raise form.error(f"the {kind} {brief(name)} is not declared; {hint}")
        types = signatures[name]
        if len(types) != len(form) - 1:
            raise form.error(f"{name} has arity {len(types)}, but is given {len(form) - 1}")
        args = tuple([self._argument(item, form) for item in form[1:]])
        for arg, wanted in zip(args, types, strict=True):
            own = self.objects[arg] if isinstance(arg, str) else wanted
            if wanted[0] not in own and set(wanted).isdisjoint(own):
                takes = " or ".join(wanted)
                raise form.error(f"{arg} has type {own[0]}, where {name} takes {takes}")
        return args

    def _argument(self, item: Item, form: Form) -> Value:
        if isinstance(item, Form):
            raise item.error(f"an argument is an object or a variable, not {brief(item)}")
        if item in self.objects:
            return item
        if item not in self.parameters:
            kind = "variable" if item[0] == "?" else "object"
            raise form.error(f"the {kind} {brief(item)} is not declared")
        return self.parameters[item]

    def condition(self, form: Form, holds: bool = True) -> list[Term]:
        """The conjuncts that say that a formula holds, or that it does not."""
        head = "" if self.is_atom(form) else form.head if form else "and"
        if head == "not":
            return self.condition(form.operands(1)[0], not holds)
        if head in ("and", "or", "imply"):
            if head == "imply":
                premise, conclusion = form.operands(2)
                parts = [self.condition(premise, not holds), self.condition(conclusion, holds)]
            else:
                parts = [self.condition(part, holds) for part in form.parts()]
            if (head == "and") == holds or len(parts) == 1:
                return [goal for part in parts for goal in part]
            return [Term(";", tuple(map(ordered, parts))) if parts else Term("fail")]
        if head in ("exists", "forall"):
            declared, body = form.operands(2)
            inner, _, typing = self.declare(declared)
            witness = inner.condition(body, head == "exists") + typing
            return witness if (head == "exists") == holds else [negation(ordered(witness))]
        if head == "=" and Form not in map(type, form):
            form.operands(2)
            goal = Term("=", tuple(self._argument(item, form) for item in form[1:]))
        else:
            goal = self.atom(form)
        return [goal if holds else negation(goal)]


def without_repeats(goals: Iterable[Term], parameters: Iterable[Var]) -> Term:
    """A conjunction that has one solution for each value of the parameters that satisfies it.

    Choices and further variables would give more, so they are checked under a double negation.
    """
    known, plain, rest = set(parameters), list[Term](), list[Term]()
    for goal in goals:
        (plain if is_atom(goal) and known.issuperset(variables(goal)) else rest).append(goal)
    if any(goal.name == ";" or is_atom(goal) for goal in rest):
        rest = [negation(negation(ordered(rest)))]
    return conjunction(plain + rest)
