"""Reads a PDDL problem into packed facts: the static ones, the start state and the goal."""

from __future__ import annotations

from collections.abc import Set
from functools import lru_cache
from typing import Any

from plado import pddl

from rrl.environments.pddl.domain import Domain
from rrl.environments.pddl.formulas import NOT, Scope, is_atom, without_repeats
from rrl.environments.pddl.syntax import problem_tree
from rrl.errors import InputError
from rrl.logic.facts import pack, pack_fact, unpack
from rrl.logic.terms import Term, variables
from rrl.settings import SourceFile


class Problem:
    def __init__(self, domain: Domain, file: SourceFile) -> None:
        tree = problem_tree(file)
        self.name = file.name
        if tree.domain_name != domain.name:
            raise InputError(f"{file.name} is for the domain {tree.domain_name}, not {domain.name}")
        declarations = [*domain.constant_declarations, *tree.objects]
        self.objects = domain.vocabulary.objects(declarations, file.name)
        scope = Scope(domain.vocabulary, self.objects, file.name, "problem")
        self.has_costs = _has_costs(tree, scope)
        self.function_values: dict[Term, float] = {}
        initial = self._read_initial(tree.initial, domain, scope)
        self.start = frozenset(pack_fact(f) for f in initial if f.predicate in domain.fluents)
        self.goal = scope.condition(tree.goal)
        self.goal_literals = [literal for goal in self.goal if (literal := _literal(goal))]
        self._split_goal(domain)
        types, goals = domain.vocabulary.type_symbols, domain.vocabulary.goal_symbols
        self.static = pack(
            [Term(types[each], (name,)) for name, own in self.objects.items() for each in own]
            + [fact for fact in initial if fact.predicate not in domain.fluents]
            + [Term(goals[*atom.predicate, holds], atom.args) for atom, holds in self.goal_literals]
        )
        self._rank = _Ranks().__getitem__

    def _read_initial(self, nodes: Any, domain: Domain, scope: Scope) -> list[Term]:
        for node in nodes:
            if not isinstance(node, pddl.Atom):
                self.function_values[scope.function(node.variable)] = scope.number(node.expression)
            elif scope.atom(node).predicate in domain.derived:
                raise scope.error(f"{node.name} is derived, so it cannot be in :init", node)
        return list(scope.atoms)

    def _split_goal(self, domain: Domain) -> None:
        """Most goals are facts to look up in the state; only the others need a query."""
        self.wanted: set[bytes] = set()
        self.unwanted: set[bytes] = set()
        others = []
        for goal in self.goal:
            literal = _literal(goal)
            if literal and literal[0].predicate in domain.fluents:
                (self.wanted if literal[1] else self.unwanted).add(pack_fact(literal[0]))
            else:
                others.append(goal)
        self.other_goals = without_repeats(others, ()) if others else None

    def packed(self, atoms: Set[bytes]) -> bytes:
        """A state's facts in one fixed order, so that equal states are equal bytes."""
        return b"".join(sorted(atoms, key=self._rank))

    @property
    def size(self) -> int:
        return len(self.objects) + len(self.goal)


class _Ranks(dict[bytes, str]):
    def __missing__(self, fact: bytes) -> str:
        (term,) = unpack(fact)
        rank = self[fact] = " ".join([term.name, *map(str, term.args)])
        return rank


def _literal(goal: Term) -> tuple[Term, bool] | None:
    """The atom and the sign of a ground literal."""
    holds = goal.name != NOT
    atom = goal if holds else goal.args[0]
    if isinstance(atom, Term) and is_atom(atom) and not variables(atom):
        return atom, holds
    return None


def _has_costs(tree: Any, scope: Scope) -> bool:
    if tree.goal_reward is not None:
        raise scope.error("the feature :goal-reward is not supported")
    if tree.metric is None:
        return False
    measure = getattr(tree.metric.expression, "name", None)
    if tree.metric.direction != pddl.Metric.MINIMIZE or measure not in ("total-cost", "total-time"):
        raise scope.error("the only :metric supported is to minimize total-cost or total-time")
    return bool(measure == "total-cost")


@lru_cache(maxsize=1024)
def read_problem(domain: Domain, file: SourceFile) -> Problem:
    return Problem(domain, file)
