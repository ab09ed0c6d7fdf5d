"""The optimal policy of a world so small that the remembered steps cover it.

Value iteration on their frequencies (certainty equivalence) needs far fewer episodes than any
gradient does.
"""

from typing import NamedTuple

import numpy as np

from rrl.agents.policy.memory import END, Memory
from rrl.compilation import Floats, Ints, kernel

LEAST_TRIED = 0.9  # the share of all rows
LEAST_REPEATS = 8  # steps for each row, on average
LEAST_CLEAR = 0.5  # the share of the regret that must outlast the doubt about it
DEAD_ZONE = 1.0  # in standard errors
OUTLIER = 4.0  # times the median regret: worse than that is no more instructive
MAX_SWEEPS = 500


class Solution(NamedTuple):
    """By row, for as many as there were."""

    values: Floats
    errors: Floats
    regrets: Floats


def solve(memory: Memory, weights: Floats, discount: float) -> Solution | None:
    """None, unless nearly every action was tried often enough to tell the good from the bad."""
    steps, rows, firsts = memory.steps, memory.rows.size, memory.states.first
    if steps.size < LEAST_REPEATS * rows:
        return None
    weights = np.sqrt(weights) * ((steps.following != END) | steps.terminated)
    taken = memory.taken
    tries = np.bincount(taken, weights, rows)
    if np.count_nonzero(tries) < LEAST_TRIED * rows:
        return None
    shares = weights / np.maximum(tries[taken], 1e-300)
    links, link_of = np.unique(taken * (rows + 1) + steps.following + 1, return_inverse=True)
    rewards = np.where(tries > 0, np.bincount(taken, shares * steps.reward, rows), -np.inf)
    discounts = discount**steps.lapse
    chances: Floats = np.asarray(np.bincount(link_of, shares * discounts))
    graph = links // (rows + 1), links % (rows + 1) - 1, chances
    values, best = _iterate(*graph, rewards, memory.state_of_rows, len(firsts))
    values = np.where(tries > 0, values, best[memory.state_of_rows])
    surprises = steps.reward + discounts * best[steps.following] - values[taken]
    squares = np.bincount(taken, weights * surprises**2, rows)
    # One more try, as varied as the average one, keeps a few that agree from passing for certain.
    errors = np.sqrt(squares + squares.sum() / tries.sum()) / np.maximum(tries, 1)
    gaps = best[memory.state_of_rows] - values
    gaps[gaps < 1e-6 * np.abs(best).max()] = 0
    regrets = gaps**3 / (gaps**2 + 2 * (DEAD_ZONE * errors) ** 2 + 1e-300)
    if regrets.sum() <= LEAST_CLEAR * gaps.sum():
        return None
    return Solution(values, errors, np.minimum(regrets, OUTLIER * np.median(gaps[gaps > 0])))


@kernel
def _iterate(
    rows: Ints,
    following: Ints,
    chances: Floats,
    rewards: Floats,
    states: Ints,
    count: int,
) -> tuple[Floats, Floats]:
    """The values of the rows and of the states; last comes the 0 of an episode's end.
    The chances are discounted."""
    values, best = rewards.copy(), np.zeros(count + 1)
    for _ in range(MAX_SWEEPS):
        for row in range(len(values)):
            values[row] = rewards[row]
        for link in range(len(rows)):
            values[rows[link]] += chances[link] * best[following[link]]
        new = np.full(count + 1, -np.inf)
        for row in range(len(values)):
            new[states[row]] = max(new[states[row]], values[row])
        change = size = 0.0
        for state in range(count):
            value = new[state] if new[state] > -np.inf else best[state]
            change, size = max(change, abs(value - best[state])), max(size, abs(value))
            best[state] = value
        if change <= 1e-8 * size:
            break
    return values, best
