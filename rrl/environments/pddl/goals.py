"""Spells out a quantified goal as literals, which tests and searches can see."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from rrl.environments.pddl.domain import Domain
from rrl.environments.pddl.formulas import NOT, is_atom, negation
from rrl.logic.terms import Term, Value, Var, substitute, variables

MAX_INSTANCES = 200_000

Literals = list[Term] | None
"""A conjunction, which is true if empty. None is false."""


class _NoConjunctionError(Exception):
    """The goal leaves a choice, or has too many instances."""


def spelled_out(
    goals: list[Term], domain: Domain, objects: Mapping[str, list[str]], initial: Iterable[Term]
) -> list[Term]:
    """Replaces each `forall` that, given the static facts, is a conjunction of literals."""
    universal = {
        goal
        for goal in goals
        if goal.name == NOT and variables(goal) and cast(Term, goal.args[0]).name == ","
    }
    shared = set(variables(*filter(is_atom, goals)))  # those of an enclosing `exists`
    if not universal or shared:
        return goals
    grounder, spelled = _Grounder(domain, objects, initial), []
    for goal in goals:
        try:
            literals = grounder.literals(goal, {}, True) if goal in universal else [goal]
        except _NoConjunctionError:
            literals = [goal]
        spelled += [Term("fail")] if literals is None else literals
    return list(dict.fromkeys(spelled))


class _Grounder:
    def __init__(
        self, domain: Domain, objects: Mapping[str, list[str]], initial: Iterable[Term]
    ) -> None:
        symbols = domain.vocabulary.type_symbols
        self._members: dict[str, list[Value]] = {symbol: [] for symbol in symbols.values()}
        self._facts = set(initial)
        for name, types in objects.items():
            for symbol in map(symbols.__getitem__, types):
                self._members[symbol].append(name)
                self._facts.add(Term(symbol, (name,)))
        self._changing = domain.changing
        self._instances = 0

    def literals(self, goal: Term, bindings: dict[Var, Value], holds: bool) -> Literals:
        parts = cast(tuple[Term, ...], goal.args)
        if goal.name == NOT:
            return self.literals(parts[0], bindings, not holds)
        if goal.name == ";":
            return _join([self.literals(part, bindings, holds) for part in parts], not holds)
        if goal.name == "," or not bindings.keys() >= set(variables(goal)):
            parts = parts if goal.name == "," else (goal,)
            instances = [
                _join([self.literals(part, inner, holds) for part in parts], holds)
                for inner in self._extensions(parts, bindings)
            ]
            return _join(instances, not holds)
        atom = substitute(goal, bindings)
        if atom.predicate in self._changing:
            return [atom if holds else negation(atom)]
        equal = atom.name == "=" and atom.args[0] == atom.args[1]
        return [] if (equal or atom == Term("true") or atom in self._facts) == holds else None

    def _extensions(
        self, parts: Sequence[Term], bindings: dict[Var, Value]
    ) -> list[dict[Var, Value]]:
        """Each way to bind the variables that a conjunction ranges over their types."""
        ranges = {
            variable: self._members[part.name]
            for part in parts
            if part.name in self._members and len(part.args) == 1
            for variable in variables(part)
            if variable not in bindings
        }
        self._instances += math.prod(map(len, ranges.values()))
        if self._instances > MAX_INSTANCES:
            raise _NoConjunctionError
        choices = itertools.product(*ranges.values())
        return [bindings | dict(zip(ranges, values, strict=True)) for values in choices]


def _join(parts: list[Literals], every: bool) -> Literals:
    """Their conjunction, or else their disjunction."""
    possible = [part for part in parts if part is not None]
    if every:
        return None if None in parts else [literal for part in possible for literal in part]
    if [] in possible:
        return []
    if len(possible) > 1:
        raise _NoConjunctionError
    return possible[0] if possible else None
