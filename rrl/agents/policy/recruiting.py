"""Which of the bias's candidates join the pool.

The simplest that tell actions apart join at once. Others join when they would explain some of the
actor's errors, among them the pool's own tests with one more literal on a new variable.
"""

import copy
import itertools
import math
from collections.abc import Sequence

import numpy as np

from rrl.agents.policy.boosting import column_sums, split_gain
from rrl.agents.policy.memory import Memory
from rrl.agents.policy.pool import Tests, patterns
from rrl.agents.policy.rules import Clause
from rrl.compilation import Flags, Floats, Ints
from rrl.logic.facts import Situation
from rrl.logic.refinement import Scope, Test
from rrl.logic.syntax import literals
from rrl.logic.terms import Term, conjunction, variables

SIMPLEST_SHARE = 0.4  # of a full pool
BEST_OF_A_ROUND, LEAST_GAIN = 12, 6.0
LENGTHENED = 3  # tests of one kind in a round
SAMPLED_ROWS = 2000


def recruit(
    memory: Memory, gradient: Floats, in_use: Sequence[Clause], most: int, rng: np.random.Generator
) -> bool:
    """Says whether any test has joined."""
    before = [len(tests.goals) for tests in memory.pool.kinds]
    for kind, tests in enumerate(memory.pool.kinds):
        if len(rows := _sample(memory, kind, gradient[0], rng)):
            used = [it.goal for rule in in_use if rule.kind == kind for it in rule.conditions]
            goals, table = _candidates(tests, memory.examples(rows), used, rng)
            chosen = _choose(tests, goals, table, memory.rows.truths[rows], gradient[:, rows], most)
            tests.add(tests.inherited + chosen)
    if has_grown := before != [len(tests.goals) for tests in memory.pool.kinds]:
        memory.take_up_new_tests()
    return has_grown


def _sample(memory: Memory, kind: int, slopes: Floats, rng: np.random.Generator) -> Ints:
    """The rows of one kind in some states, mostly those where the actor errs."""
    is_own, firsts = memory.rows.kind == kind, memory.states.first
    counts = np.add.reduceat(is_own, firsts, dtype=np.int64)
    errors = np.add.reduceat((np.abs(slopes) + 0.05) * is_own, firsts)
    order = np.argsort(-errors / (1 - rng.random(len(counts))), kind="stable")
    chosen = np.zeros(len(counts), bool)
    chosen[order[: np.searchsorted(np.cumsum(counts[order]), SAMPLED_ROWS) + 1]] = True
    return np.flatnonzero(is_own & chosen[memory.state_of_rows])


def _candidates(
    tests: Tests, examples: Sequence[Situation], used: Sequence[Term], rng: np.random.Generator
) -> tuple[list[Term], Flags]:
    language = tests.language
    goals = [test.goal for test in language.probe(tests.scope).tests]
    tables = [language.truths(tests.scope, examples)]
    for below in _openings(tests, goals, used, rng):
        following, new = language.probe(below).tests, set(below.introduced)
        places = [at for at, it in enumerate(following) if new.intersection(variables(it.goal))]
        for place in places:
            goals += tests.apart(
                [conjunction(literals(below.path[-1]) + literals(following[place].goal))]
            )
        tables.append(language.truths(below, examples)[:, places])
    return goals, np.ascontiguousarray(np.hstack(tables))


def _openings(
    tests: Tests, offered: list[Term], used: Sequence[Term], rng: np.random.Generator
) -> list[Scope]:
    """Where one more literal may follow a test that brings in a variable. Those in the rules come
    first, then short ones that start at the action."""
    anchors = set(tests.scope.action.args) or set(tests.bias.state_variables)
    others = [it for it in dict.fromkeys(tests.goals + offered) if it not in tests.lengthened]
    others = [it for it in others if not anchors or anchors.intersection(variables(it))]
    lots = np.array([tests.cost_of(it) for it in others]) + 1.5 * rng.random(len(others))
    shuffled = [used[at] for at in rng.permutation(len(used))]
    ordered = dict.fromkeys(shuffled + [others[at] for at in np.argsort(lots)])
    below = ((goal, tests.scope.extend(Test(goal))) for goal in ordered)
    chosen = dict(itertools.islice((pair for pair in below if pair[1].introduced), LENGTHENED))
    tests.lengthened.update(chosen)
    modes = tests.bias.modes
    scopes = list(map(copy.copy, chosen.values()))
    for scope in scopes:
        scope.open_modes = tuple(at for at in scope.open_modes if modes[at].template.name != ",")
    return scopes


def _choose(
    tests: Tests, goals: list[Term], table: Flags, known: Flags, gradient: Floats, most: int
) -> list[Term]:
    costs = np.array([tests.cost_of(goal) for goal in goals])
    fresh = _new_columns(table, costs, known[:, : len(tests.goals)], tests.costs)
    at_the_root = len(tests.language.probe(tests.scope).tests)
    room = max(int(SIMPLEST_SHARE * most) - len(tests.goals), 0)
    plain = [at for at in fresh if at < at_the_root][:room]
    sums = np.zeros((2, len(goals) + 1), np.float32)
    column_sums(table, np.arange(len(table)), gradient[0].copy(), gradient[1].copy(), sums)
    gains = {at: split_gain(sums, at, 1.0) - costs[at] for at in sorted({*fresh} - {*plain})}
    best = sorted((at for at in gains if gains[at] > LEAST_GAIN), key=lambda at: -gains[at])
    return [goals[at] for at in plain + best[:BEST_OF_A_ROUND]][: max(most - len(tests.goals), 0)]


def _new_columns(table: Flags, costs: Floats, known: Flags, known_costs: Floats) -> list[int]:
    """The cheapest of each pattern that varies, unless one as cheap is known; cheapest first."""
    constants = np.tile(np.array([0, 1], np.uint8), (len(table), 1))
    cheapest = dict.fromkeys(patterns(constants), 0.0)
    for pattern, cost in zip(patterns(known), known_costs.tolist(), strict=True):
        cheapest[pattern] = min(cost, cheapest.get(pattern, math.inf))
    fresh, of_table = [], patterns(table)
    for column in np.argsort(costs, kind="stable").tolist():
        if costs[column] < cheapest.get(of_table[column], math.inf):
            cheapest[of_table[column]] = costs[column]
            fresh.append(column)
    return fresh
