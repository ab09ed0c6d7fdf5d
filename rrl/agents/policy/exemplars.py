"""The steps worth imitating in a world that repeats itself: those of the best ways known.

Where states recur and steps are certain, one success proves more than any average could, and value
iteration on the remembered steps joins the good parts of different episodes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rrl.agents.policy.memory import END, Memory
from rrl.compilation import Floats, Ints, kernel

LEAST_REPEATS = 0.15  # the share of steps that were taken before
MOST_SURPRISES = 0.02  # the share of those that turned out otherwise
FENCE, MOST_OUTSTANDING = 6, 10
MAX_SWEEPS = 200


class Verdicts(NamedTuple):
    """By step."""

    good: NDArray[np.bool_]
    worse: NDArray[np.bool_]


def outstanding(memory: Memory) -> NDArray[np.bool_]:
    """The steps of the few episodes that earned far more than most, such as a first success."""
    steps = memory.steps
    _, episode_of = np.unique(steps.episode, return_inverse=True)
    totals = np.bincount(episode_of, steps.reward)
    usual, high = np.quantile(totals, [0.5, 0.75])
    is_far_above = totals > high + FENCE * (high - usual) + 1e-9 * np.abs(totals).max()
    is_far_above[np.argsort(-totals, kind="stable")[MOST_OUTSTANDING:]] = False
    return np.asarray(is_far_above[episode_of])


def judge(memory: Memory, expected: Floats, discount: float) -> Verdicts:
    """A step is good if it begins the best known way to an episode's end, and that is worth what
    was `expected` there, and anything at all. It is worse if even good steps after it fall short
    of a good step in its place."""
    steps, taken = memory.steps, memory.taken
    known = np.flatnonzero((steps.following != END) | steps.terminated)
    known = known[np.argsort(taken[known], kind="stable")]
    repeats = np.diff(taken[known]) == 0
    surprises = (np.diff(steps.following[known]) != 0) | (np.diff(steps.reward[known]) != 0)
    count = np.count_nonzero(repeats)
    if count < LEAST_REPEATS * steps.size or surprises[repeats].sum() > MOST_SURPRISES * count:
        return Verdicts(outstanding(memory), np.zeros(steps.size, np.bool_))
    graph = known[::-1].copy(), steps.state, steps.following, steps.reward
    returns, best = _best_returns(*graph, discount**steps.lapse, memory.states.size)
    slack = 1e-9 * np.abs(steps.reward).max()
    is_best = returns >= np.maximum(best[steps.state], expected) - slack
    good = is_best & np.isfinite(returns) & (np.abs(returns) > slack)
    is_solved = np.append(np.bincount(steps.state, good, len(best)) > 0, True)  # last, for END
    falls_short = np.isfinite(returns) & (returns < best[steps.state] - slack)
    return Verdicts(good, falls_short & is_solved[steps.state] & is_solved[steps.following])


@kernel
def _best_returns(
    order: Ints, states: Ints, following: Ints, rewards: Floats, discounts: Floats, count: int
) -> tuple[Floats, Floats]:
    """By step and by state; −∞ where no way to an end is known."""
    returns, best = np.full(len(states), -np.inf), np.full(count, -np.inf)
    for _ in range(MAX_SWEEPS):
        has_changed = False
        for step in order:
            later = 0.0 if following[step] == END else best[following[step]]
            returns[step] = rewards[step] + discounts[step] * later
            if returns[step] > best[states[step]] + 1e-12 * abs(returns[step]):
                best[states[step]], has_changed = returns[step], True
        if not has_changed:
            break
    return returns, best
