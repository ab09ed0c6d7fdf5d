"""The statistics of TG and TgR, and the criteria by which their trees change.

A node keeps the weight, mean and spread of its targets and, for each candidate test, the weight and
sum of those for which it holds. TgR lets all of these fade; TG does not.
"""

import numpy as np

from rrl.compilation import Flags, Floats, Ints, lean_kernel

# A node's row of `totals`.
VALUE, SUPPORT = 0, 1  # its prediction, and the weight behind that
SEEN, WEIGHT, MEAN = 2, 3, 4  # since its statistics began
SPREAD = 5  # the sum of squared deviations
YES_WEIGHT, YES_SUM = 6, 7  # for its own test
ERROR = 8  # its subtree's squared errors
LOSS, LOSS_SQUARED = 9, 10  # how much larger these would be with its no-branch alone
TOTALS = 11

# The entries of `criteria`.
FADING, MIN_SAMPLES, PERIOD, UNEXPLAINED, KEEP_MARGIN = range(5)
NOTHING, SPLIT, PRUNE, REVISE = range(4)


@lean_kernel
def _explained(totals: Floats, weight: float, total: float) -> float:
    """The sum of squares between the two sides of a test, from its yes-side."""
    rest = totals[WEIGHT] - weight
    if weight < 0.5 or rest < 0.5:
        return 0.0
    return float((total - weight * totals[MEAN]) ** 2 * totals[WEIGHT] / (weight * rest))


@lean_kernel
def _update(totals: Floats, fading: float, target: float) -> None:
    totals[SEEN] += 1
    totals[SUPPORT] = totals[SUPPORT] * fading + 1
    totals[VALUE] += (target - totals[VALUE]) / totals[SUPPORT]
    totals[WEIGHT] = totals[WEIGHT] * fading + 1
    deviation = target - totals[MEAN]
    totals[MEAN] += deviation / totals[WEIGHT]
    totals[SPREAD] = totals[SPREAD] * fading + deviation * (target - totals[MEAN])


@lean_kernel
def _update_internal(
    totals: Floats, fading: float, target: float, went_yes: bool, error: float, loss: float
) -> None:
    totals[YES_WEIGHT] = totals[YES_WEIGHT] * fading + went_yes
    totals[YES_SUM] = totals[YES_SUM] * fading + went_yes * target
    totals[ERROR] = totals[ERROR] * fading + error
    totals[LOSS] = totals[LOSS] * fading + loss
    totals[LOSS_SQUARED] = totals[LOSS_SQUARED] * fading + loss * loss


@lean_kernel
def _better_test(totals: Floats, tests: Floats, width: int, critical: Floats) -> int:
    """The best candidate, if an F-test finds it better than the node's own test (if any); or -1."""
    if totals[SPREAD] <= 1e-12 * totals[WEIGHT] * max(totals[MEAN] ** 2, 1e-12):
        return -1
    best, most = -1, 0.0
    for test in range(width):
        explained = _explained(totals, tests[0, test], tests[1, test])
        if explained > most * (1 + 1e-9):  # rounding must not decide between equal tests
            best, most = test, explained
    freedom = totals[WEIGHT] - 2
    gain = most - _explained(totals, totals[YES_WEIGHT], totals[YES_SUM])
    threshold = critical[min(max(int(freedom), 0), len(critical) - 1)]
    return best if freedom * gain > threshold * max(totals[SPREAD] - most, 1e-300) else -1


@lean_kernel
def _earns_its_keep(totals: Floats, margin: float) -> bool:
    """Whether the no-branch alone would be worse, by `margin` standard errors."""
    scatter = max(totals[LOSS_SQUARED] - totals[LOSS] ** 2 / totals[WEIGHT], 0.0)
    return bool(totals[LOSS] > margin * np.sqrt(scatter) + 1e-9 * totals[SPREAD])


@lean_kernel
def absorb(
    totals: Floats,
    tests: Floats,
    widths: Ints,
    visits: Ints,
    truths: Flags,
    targets: Floats,
    criteria: Floats,
    critical: Floats,
) -> tuple[int, int, int, int]:
    """Learns from surveyed examples until one of them calls for a change to the tree.

    Returns how many it took, the operator, its node and its candidate test.
    """
    fading = criteria[FADING]
    for example, target in enumerate(targets):
        leaf = visits[example, 0]
        error = (target - totals[leaf, VALUE]) ** 2
        operator, changed, chosen = NOTHING, 0, 0
        first = 0
        for visit in range(1, visits.shape[1], 2):
            node, bypass = visits[example, visit], visits[example, visit + 1]
            own, width = totals[node], widths[node]
            _update(own, fading, target)
            if node != leaf:
                loss = (target - totals[bypass, VALUE]) ** 2 - error if bypass else 0.0
                _update_internal(own, fading, target, bypass != 0, error, loss)
            weights, sums, holds = tests[node, 0], tests[node, 1], truths[example, first:]
            for test in range(width):
                weights[test] = weights[test] * fading + holds[test]
                sums[test] = sums[test] * fading + holds[test] * target
            first += width
            due = own[SEEN] >= criteria[MIN_SAMPLES] and own[SEEN] % criteria[PERIOD] == 0
            if due and operator == NOTHING:
                changed = node
                if node != leaf and not _earns_its_keep(own, criteria[KEEP_MARGIN]):
                    operator = PRUNE
                elif node == leaf or own[ERROR] > criteria[UNEXPLAINED] * own[SPREAD]:
                    chosen = _better_test(own, tests[node], width, critical)
                    if chosen >= 0:
                        operator = SPLIT if node == leaf else REVISE
            if node == leaf:
                break
        if operator != NOTHING:
            return example + 1, operator, changed, chosen
    return len(targets), NOTHING, 0, 0
