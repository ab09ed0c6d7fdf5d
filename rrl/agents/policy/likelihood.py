"""How likely a softmax over the leaves' scores is to choose a good action in each state.

A leaf's `masses` say how many of each state's actions it holds: all of them, and the good ones. The
loss is −Σ weight·log(good mass / all mass), with each leaf's masses scaled by exp(score).
"""

import numpy as np

from rrl.compilation import Flags, Floats, Ints, kernel, lean_kernel

ALL, GOOD = range(2)
SHRINKAGE = 0.02  # the precision of a Gaussian prior on each score
MAX_STEP = 2.0


@kernel
def fit_scores(masses: Floats, rest: Floats, weights: Floats, scores: Floats, sweeps: int) -> float:
    """Improves the scores in place, by a Newton step for one leaf at a time, and returns the loss.

    `rest` is the scaled mass of any other leaves, whose scores stay as they are.
    """
    totals = rest.copy()
    for leaf in range(len(scores)):
        _add(totals, masses[leaf], np.exp(scores[leaf]))
    for _ in range(sweeps):
        gained = 0.0
        for leaf in range(len(scores)):
            scale, own = np.exp(scores[leaf]), masses[leaf]
            slope, curvature = -SHRINKAGE * scores[leaf], SHRINKAGE
            for state in range(len(weights)):
                if own[ALL, state]:
                    chance = min(own[ALL, state] * scale / totals[ALL, state], 1.0)
                    share = min(own[GOOD, state] * scale / totals[GOOD, state], 1.0)
                    slope += weights[state] * (share - chance)
                    spread = chance * (1 - chance)
                    curvature += weights[state] * max(spread - share * (1 - share), 0.25 * spread)
            step = min(max(slope / curvature, -MAX_STEP), MAX_STEP)
            scores[leaf] += step
            gained += slope * step
            _add(totals, own, np.exp(scores[leaf]) - scale)
        if gained < 0.02:
            break
    loss = 0.0
    for leaf in range(len(scores)):
        loss += SHRINKAGE * scores[leaf] ** 2 / 2
    for state in range(len(weights)):
        loss += weights[state] * np.log(totals[ALL, state] / totals[GOOD, state])
    return loss


@lean_kernel
def _add(totals: Floats, masses: Floats, scale: float) -> None:
    for kind in range(2):
        for state in range(totals.shape[1]):
            totals[kind, state] = max(totals[kind, state] + scale * masses[kind, state], 1e-30)


@kernel
def promise(truths: Flags, lines: Ints, observed: Floats, expected: Floats) -> Floats:
    """For each test, a lower bound on what splitting a leaf gains: the log-likelihood ratio of its
    sides' observed choices against those expected. Below zero if a side is empty."""
    width = truths.shape[1]
    sums, counts = np.zeros((2, width), np.float32), np.zeros(width, np.int32)
    all_observed = all_expected = 0.0
    for row, line in enumerate(lines):
        holds, seen, due = truths[line], np.float32(observed[row]), np.float32(expected[row])
        all_observed += float(seen)
        all_expected += float(due)
        for test in range(width):
            sums[1, test] += due * holds[test]
            counts[test] += holds[test]
        if seen:
            for test in range(width):
                sums[0, test] += seen * holds[test]
    bounds = np.full(width, -1.0)
    for test in range(width):
        if 0 < counts[test] < len(lines):
            seen_yes, due_yes = np.float64(sums[0, test]), np.float64(sums[1, test])
            bounds[test] = _surprise(seen_yes, due_yes)
            bounds[test] += _surprise(all_observed - seen_yes, all_expected - due_yes)
    return bounds


@lean_kernel
def _surprise(observed: float, expected: float) -> float:
    observed, expected = max(observed, 0.0) + 1e-3, max(expected, 0.0) + 1e-3
    return float(observed * np.log(observed / expected) - observed + expected)


@kernel
def side_masses(holds: Flags, states: Ints, own: Floats, count: int) -> Floats:
    """The masses of the yes-side and the no-side of each test, from those of a leaf's rows."""
    masses = np.zeros((holds.shape[1], 2, 2, count))
    for row, state in enumerate(states):
        for test in range(holds.shape[1]):
            for kind in range(2):
                masses[test, 1 - holds[row, test], kind, state] += own[kind, row]
    return masses
