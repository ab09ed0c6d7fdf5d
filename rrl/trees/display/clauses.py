"""Turns queries and background rules into clauses that mean in Prolog what they mean to us.

The matcher may reorder goals, and writes a rule that is not tabled out where it is called. Both
happen here too. Given facts become `fact(on(a,b))` and tables `rule_above(a,b)`, so no name of the
domain can clash with one of Prolog's.
"""

import itertools
import re
from collections.abc import Iterator, Sequence, Set

from rrl.errors import InputError
from rrl.logic.facts import constant_of, constant_word
from rrl.logic.goals import Choice, Comparison, Element, Goal, Lookup, Negation, in_order
from rrl.logic.rules import Rules
from rrl.logic.syntax import ARITHMETIC
from rrl.logic.terms import (
    Predicate,
    Term,
    Value,
    Var,
    conjunction,
    show_predicate,
    substitute,
    variables,
    write,
)
from rrl.trees.display.labels import single_variables, without_names


def listed(*items: Value) -> Term:
    return Term("[]", items)


def clause(head: Term, *body: Term) -> str:
    """The text of a clause, with a legal name of its own for each variable."""
    whole = Term(":-", (head, *body))
    whole = without_names(whole, single := single_variables(whole))
    names: dict[Var, Var] = {}
    for variable in variables(head, *body):
        if variable not in single:
            stem = found[0] if (found := re.match("[A-Z][A-Za-z0-9]*", variable.name)) else "V"
            options = (Var(f"{stem}_{n}" if n > 1 else stem) for n in itertools.count(1))
            names[variable] = next(name for name in options if name not in names.values())
    first, *rest = (write(_plain(part), 999) for part in substitute(whole, names).args)
    return first + " :-" * bool(rest) + ",".join(f"\n    {goal}" for goal in rest) + "."


def _plain(value: Value) -> Value:
    """To us 1.0 and 1 are one constant, so the program holds only the second."""
    if isinstance(value, Term):
        return Term(value.name, tuple(map(_plain, value.args)))
    return constant_of(constant_word(value)) if isinstance(value, float) else value


class Translator:
    """Remembers which predicates its goals call, for `definitions`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._called: list[Predicate] = []
        self._fresh = itertools.count()

    def body(
        self, goal: Term, inputs: Sequence[Var], outputs: Sequence[Var] = (), where: str = "test"
    ) -> list[Term]:
        goals = self.rules.unfold(goal, inputs, where, outputs)
        return self.goals(goals, frozenset(inputs), frozenset(outputs))

    def definitions(self) -> Iterator[str]:
        """The background facts and tabled rules that the bodies so far depend on."""
        for predicate in self._called:  # which grows meanwhile
            if self.rules.is_derived(predicate):
                yield from self._table(predicate)
        for fact in self.rules.facts:
            if fact.predicate in self._called:
                yield clause(Term("background", (fact,)))

    def _table(self, predicate: Predicate) -> Iterator[str]:
        name, arity = predicate
        if predicate in self.rules.distances:
            yield f"\n:- table {write(f'rule_{name}')}({'_,' * (arity - 1)}min)."
        else:
            yield f"\n:- table {show_predicate((f'rule_{name}', arity))}."
        closed = predicate in self.rules.closed
        if not closed:
            given = Term(name, tuple(Var(f"A{place + 1}") for place in range(arity)))
            yield clause(self._call(given), Term("fact", (given,)))
        for rule in self.rules.clauses[predicate]:
            if closed or not rule.is_fact:
                body = self.body(rule.body, (), variables(rule.head), rule.where)
                yield clause(self._call(rule.head), *body)

    def _call(self, literal: Term) -> Term:
        if literal.predicate not in self._called:
            self._called.append(literal.predicate)
        if self.rules.is_derived(literal.predicate):
            return Term(f"rule_{literal.name}", literal.args)
        return Term("fact", (literal,))

    def goals(self, goals: Sequence[Goal], bound: Set[Var], wanted: Set[Var]) -> list[Term]:
        steps = in_order(goals, bound, wanted)
        if len(steps) < len(goals):
            raise InputError(f"{goals[0].where}: Prolog cannot run these goals in any one order")
        return [self._goal(*step) for step in steps]

    def _goal(self, goal: Goal, bound: Set[Var], wanted: Set[Var]) -> Term:
        if isinstance(goal, Element):
            return Term(goal.term.name.lstrip("$"), goal.term.args)
        if isinstance(goal, Lookup) and goal.term.predicate in self.rules.distances:
            # Prolog wants a moded argument unbound, whatever the caller knows of it.
            (*keys, distance), least = goal.term.args, Var(f"Least#{next(self._fresh)}")
            call = self._call(Term(goal.term.name, (*keys, least)))
            return conjunction([call, Term("=", (distance, least))])
        if isinstance(goal, Lookup):
            return self._call(goal.term)
        if isinstance(goal, Comparison):
            if goal.term.name not in ARITHMETIC:
                return goal.term
            operands = goal.term.args[goal.term.name == "is" :]
            return Term("numeric", (listed(*variables(*operands)), goal.term))
        if isinstance(goal, Choice):
            outputs = goal.variables & wanted
            branches = [conjunction(self.goals(each, bound, outputs)) for each in goal.branches]
            return Term(";", tuple(branches)) if branches else Term("fail")
        if isinstance(goal, Negation):
            return Term("\\+", (conjunction(self.goals(goal.goals, bound, frozenset())),))
        inner = conjunction(self.goals(goal.goals, bound, goal.counted))
        counted = listed(*(variable for variable in variables(inner) if variable in goal.counted))
        return Term("add_up", (counted, inner, goal.amount, goal.result))
