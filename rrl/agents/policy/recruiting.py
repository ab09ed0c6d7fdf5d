"""Which of the bias's candidates join the pool.

The simplest that tell actions apart join at once. Others join when they would explain some of the
errors of the actor or of the rules.
"""

import math
from collections.abc import Sequence

import numpy as np

from rrl.agents.policy.candidates import Evidence, Table, candidates
from rrl.agents.policy.memory import Memory
from rrl.agents.policy.pool import Tests, patterns
from rrl.agents.policy.rules import Clause
from rrl.agents.policy.sampling import priority_sample
from rrl.compilation import Flags, Floats, Ints
from rrl.logic.terms import Term

SIMPLEST_SHARE = 0.4  # of a full pool
BEST_OF_A_ROUND, LEAST_GAIN = 12, 6.0
SAMPLED_ROWS, ROWS_PER_STATE = (700, 2000), 12
TRUTHS = 600_000  # rows times candidates: a large bias is tried on fewer rows
FULL_SEARCHES = 3  # more kinds of action than this share the effort, by their errors


def recruit(
    memory: Memory, gradient: Floats, in_use: Sequence[Clause], most: int, rng: np.random.Generator
) -> bool:
    """Says whether any test has joined."""
    before = [len(tests.goals) for tests in memory.pool.kinds]
    is_guided = bool(memory.steps.guided.any())
    errors = np.bincount(memory.rows.kind, np.abs(gradient[0]), len(before))
    efforts = np.minimum(FULL_SEARCHES * errors / (errors.sum() or 1), 1)
    for kind, tests in enumerate(memory.pool.kinds):
        effort = 1 if len(before) <= FULL_SEARCHES else efforts[kind]
        if tests.lengthened and effort < 1 and rng.random() > 2 * effort:
            continue
        affordable = TRUTHS / max(len(tests.language.probe(tests.scope).tests), 1)
        size = np.clip(affordable * effort, *SAMPLED_ROWS)
        rows, weights = _sample(memory, kind, gradient, int(size), rng)
        if len(rows) and len(tests.goals) < most:
            used = [it.goal for rule in in_use if rule.kind == kind for it in rule.conditions]
            slopes, curvatures = weights * gradient[:, rows]
            evidence = Evidence(memory.examples(rows), slopes, curvatures, is_guided)
            table = candidates(tests, evidence, used, effort, rng)
            chosen = _choose(tests, table, evidence, memory.rows.truths[rows], most)
            tests.add(tests.inherited + chosen[: most - len(tests.goals)])
    if has_grown := before != [len(tests.goals) for tests in memory.pool.kinds]:
        memory.take_up_new_tests()
    return has_grown


def _sample(
    memory: Memory, kind: int, gradient: Floats, size: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Rows of one kind, mostly from states with errors, and how many each stands for."""
    is_own, firsts = memory.rows.kind == kind, memory.states.first
    counts = np.minimum(np.add.reduceat(is_own, firsts, dtype=np.int64), ROWS_PER_STATE)
    sizes = (np.abs(gradient[0]) + 0.05) * is_own
    errors = np.add.reduceat(sizes, firsts) / np.maximum(memory.widths / ROWS_PER_STATE, 1) ** 0.5
    states, _ = priority_sample(errors, counts, size, rng)
    sizes *= np.isin(memory.state_of_rows, states)
    return priority_sample(sizes, np.ones_like(memory.rows.kind), size, rng)


def _choose(tests: Tests, table: Table, evidence: Evidence, known: Flags, most: int) -> list[Term]:
    costs = np.array([tests.cost_of(goal) for goal in table.goals])
    fresh = _new_columns(table.truths, costs, known[:, : len(tests.goals)], tests.costs)
    at_the_root = len(tests.language.probe(tests.scope).tests)
    room = max(int(SIMPLEST_SHARE * most) - len(tests.goals), 0)
    plain = [at for at in fresh if at < at_the_root][:room]
    gains = evidence.gains(table.truths) - costs
    best = sorted({at for at in fresh if gains[at] > LEAST_GAIN} - {*plain}, key=gains.__getitem__)
    return [table.goals[at] for at in plain + best[::-1][:BEST_OF_A_ROUND]]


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
