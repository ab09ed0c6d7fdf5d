"""The tests in use: for each kind of action, a list of queries that stand on their own."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from rrl.compilation import Flags, Floats, Ints
from rrl.logic import descent
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.logic.goals import Comparison
from rrl.logic.language import Language
from rrl.logic.refinement import Scope, Test
from rrl.logic.syntax import called, literals
from rrl.logic.terms import Predicate, Term, Var, is_anonymous, substitute, subterms, variables

NAME_COST = 0.2
RULE_COST = 0.22
LONG = 1.5  # further rules add ever less: they were given, and not chosen to fit
PART_COSTS = {"aggregate_all": 1.0, "\\+": 0.3}


class Costs:
    """The length of a test's description: about 1 for each literal, and more for constants and for
    the rules behind it."""

    def __init__(self, bias: Bias, of_a_number: float) -> None:
        self._of_a_number = of_a_number
        self._rules, self._behind = bias.rules, cache(self._of_definition)
        self._literal = cache(self._of_literal)

    def __call__(self, goal: Term) -> float:
        return max(1.0, sum(map(self._literal, literals(goal))))

    def _of_literal(self, literal: Term) -> float:
        cost = _of_parts(literal) + sum(1 + self._behind(callee) for callee, _ in called(literal))
        for part in subterms(literal):
            if isinstance(part, int | float | str):
                cost += (
                    NAME_COST if isinstance(part, str) else self._of_a_number / (1 + (part == 0))
                )
        return cost

    def _of_definition(self, predicate: Predicate) -> float:
        clauses = self._rules.clauses
        needed = sorted(self._rules.needed_by([predicate]) & clauses.keys())
        length = sum(
            RULE_COST + sum(_of_parts(it.body) for it in clauses[each][:2]) for each in needed
        )
        return length if length <= LONG else LONG + math.log(length / LONG) / 2


def _of_parts(goal: Term) -> float:
    return sum(PART_COSTS.get(it.name, 0) for it in subterms(goal) if isinstance(it, Term))


class Tests:
    """Those of one kind of action. A test's place is its column in tables of truths."""

    def __init__(self, language: Language, action: Term, cost_of: Costs) -> None:
        self.language, self.bias, self.cost_of = language, language.bias, cost_of
        self.scope = Scope(self.bias, action)
        self.goals: list[Term] = []
        self.costs: Floats = np.zeros(0)
        self.labels: list[int] = []  # the columns that ask which label an argument is
        self.batches: list[list[Test]] = []  # one for each time that tests joined
        self.inherited: list[Term] = []  # from saved rules, to join if learning goes on
        self.lengthened = Counter[Term]()  # how often the continuations of a test were tried
        self.add(self.bias.roots)

    def add(self, goals: Sequence[Term]) -> None:
        if new := [goal for goal in dict.fromkeys(goals) if goal not in self.goals]:
            self.labels += [len(self.goals) + at for at, it in enumerate(new) if self._is_label(it)]
            self.goals += new
            self.costs = np.append(self.costs, [self.cost_of(goal) for goal in new])
            self.batches.append([Test(goal) for goal in new])

    def negations(self, truths: Flags) -> Flags:
        """A test that mentions an absent root variable is false, and so is its negation."""
        negations: Flags = 1 - truths
        for line, root in enumerate(self.bias.roots):  # the first columns say which are present
            own = set(variables(root))
            needing = [
                at for at, goal in enumerate(self.goals) if own.intersection(variables(goal))
            ]
            negations[:, needing] &= truths[:, line : line + 1]
        return negations

    def _is_label(self, goal: Term) -> bool:
        own = variables(goal)
        if len(own) != 1 or own[0] not in self.scope.action.args:
            return False
        match self.bias.rules.unfold(goal, own, "test"):
            case [Comparison(Term("="))]:
                return True
        return False

    def apart(self, goals: Sequence[Term]) -> Iterator[Term]:
        """The goals, with their own variables numbered so that no two share one."""
        numbers = itertools.count(1)
        for goal in goals:
            own = [variable for variable in variables(goal) if variable not in self.scope.types]
            names = {it: Var(f"{'_#' if is_anonymous(it) else '_'}{next(numbers)}") for it in own}
            yield substitute(goal, names)


def patterns(table: Flags) -> list[bytes]:
    """Equal for columns that agree in every row."""
    packed = np.packbits(table.T, axis=1)
    return [column.tobytes() for column in packed]


class Pool:
    def __init__(self, bias: Bias, number_cost: float) -> None:
        self.language, costs = Language(bias), Costs(bias, number_cost)
        self.kinds = [Tests(self.language, action, costs) for action in bias.actions]
        self._starts = self.language.roots([(it, kind) for kind, it in enumerate(bias.actions)])
        self.link()

    def link(self) -> None:
        """Brings `truths` up to date with the tests that have joined."""
        self._nodes = self._probing([tests.batches for tests in self.kinds])
        self._linked = [len(tests.batches) for tests in self.kinds]
        self.width = max(len(tests.goals) for tests in self.kinds)

    def _probing(self, batches: Sequence[Sequence[list[Test]]]) -> Ints:
        nodes = np.zeros((len(self.kinds), 4), np.int64)
        for node, tests, own in zip(nodes, self.kinds, batches, strict=True):
            node[descent.PROBE] = self.language.probe_of(tests.scope, own).address
        return nodes

    def widened(self, truths: Flags, situations: Sequence[Situation]) -> Flags:
        """Their table of truths, with columns for the tests that have joined since it was made."""
        fresh = [it.batches[done:] for it, done in zip(self.kinds, self._linked, strict=True)]
        counts = [sum(map(len, batches)) for batches in fresh]
        kinds, new = self._descend(situations, self._probing(fresh), max(counts))
        self.link()
        table = np.pad(truths, [(0, 0), (0, self.width - truths.shape[1])])
        for kind, (tests, count) in enumerate(zip(self.kinds, counts, strict=True)):
            rows, end = kinds == kind, len(tests.goals)
            table[rows, end - count : end] = new[rows, :count]
        return table

    def truths(self, situations: Sequence[Situation]) -> tuple[Ints, Flags]:
        """The kind of each action, and its row of truths."""
        return self._descend(situations, self._nodes, self.width)

    def _descend(
        self, situations: Sequence[Situation], nodes: Ints, width: int
    ) -> tuple[Ints, Flags]:
        visits, truths = self.language.descend(
            situations, self._starts, nodes, descent.WITH_PROBES, 1, width
        )
        return visits[:, 0], truths
