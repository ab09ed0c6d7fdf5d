"""The statistics of TG and TgR, and the criteria by which their trees change.

A node keeps the weight, mean and spread of its targets and, for each candidate test, the weight and
sum of those for which it holds. TgR lets all of these fade; TG does not.
"""

import numpy as np

from rrl.compilation import Flags, Floats, Ints, lean_kernel

# A node's row of `totals`.
VALUE, SUPPORT = 0, 1  # its prediction, and the weight behind that
UPDATES = 2  # all its targets, and its share of those from before it was made
SEEN, WEIGHT, MEAN = 3, 4, 5  # since its statistics began, as are all that follow
SPREAD = 6  # the sum of squared deviations
YES_WEIGHT, YES_SUM = 7, 8  # for its own test
ERROR = 9  # its subtree's squared errors
LOSS, LOSS_SQUARED = 10, 11  # how much larger these would be with its no-branch alone
GRACE = 12  # until it has seen this many examples, its test need not pay
RISE, RISE_SQUARED = 13, 14  # by how much the latest errors exceed the usual ones
TOTALS = 15

# The entries of `criteria`.
FADING, MAX_WINDOW, STEP_SIZE, MIN_SAMPLES, PERIOD, UNEXPLAINED, KEEP_MARGIN = range(7)
ROBUST, CRITERIA = 7, 8
NOTHING, SPLIT, PRUNE, REVISE, RESTART = range(5)

TOLERATED_RISE = 1.5  # the factor by which errors may grow without counting as a change
HARM = 2.0  # standard errors, by which a test must do harm to be pruned during its grace
ALARM = 3.5  # standard errors: 13 errors in a classifier that made none


@lean_kernel
def _explained(totals: Floats, weight: float, total: float) -> float:
    """The sum of squares between the two sides of a test, from its yes-side."""
    rest = totals[WEIGHT] - weight
    if weight < 0.5 or rest < 0.5:
        return 0.0
    return float((total - weight * totals[MEAN]) ** 2 * totals[WEIGHT] / (weight * rest))


@lean_kernel
def _fading(totals: Floats, criteria: Floats) -> float:
    """The window grows to half of the examples since the last change."""
    window = min(totals[SEEN] / 2, criteria[MAX_WINDOW])
    return float(max(criteria[FADING], 1 - 1 / window) if window > 1 else criteria[FADING])


@lean_kernel
def _has_changed(totals: Floats, error: float) -> bool:
    """Page's cumulative sum on the errors, in units of its own standard error."""
    rise = error - TOLERATED_RISE * totals[ERROR] / max(totals[WEIGHT], 1.0)
    totals[RISE] += rise
    totals[RISE_SQUARED] += rise * rise
    if totals[RISE] <= 0:
        totals[RISE] = totals[RISE_SQUARED] = 0
    return bool(totals[RISE] > ALARM * np.sqrt(totals[RISE_SQUARED]))


@lean_kernel
def _update(totals: Floats, fading: float, step_size: float, target: float) -> None:
    totals[UPDATES] += 1
    totals[SEEN] += 1
    totals[SUPPORT] = totals[SUPPORT] * fading + 1
    if totals[SUPPORT] * step_size > 1:
        totals[SUPPORT] = 1 / step_size
    totals[VALUE] += (target - totals[VALUE]) / totals[SUPPORT]
    totals[WEIGHT] = totals[WEIGHT] * fading + 1
    deviation = target - totals[MEAN]
    totals[MEAN] += deviation / totals[WEIGHT]
    totals[SPREAD] = totals[SPREAD] * fading + deviation * (target - totals[MEAN])


@lean_kernel
def _update_internal(
    totals: Floats, fading: float, target: float, went_yes: bool, loss: float
) -> None:
    totals[YES_WEIGHT] = totals[YES_WEIGHT] * fading + went_yes
    totals[YES_SUM] = totals[YES_SUM] * fading + went_yes * target
    totals[LOSS] = totals[LOSS] * fading + loss
    totals[LOSS_SQUARED] = totals[LOSS_SQUARED] * fading + loss * loss


@lean_kernel
def _variance_behind(totals: Floats, weight: float, total: float, squares: float) -> float:
    """The variance that a test's evidence must be set against, if its sides' variances differ.

    Each side counts by the size of the other, so a few outliers on a small side prove nothing.
    """
    mean, share = totals[MEAN], weight / totals[WEIGHT]
    on_yes = max(squares - 2 * mean * total + weight * mean**2, 0.0)
    on_no = max(totals[SPREAD] - on_yes, 0.0)
    return float(((1 - share) * on_yes / share + share * on_no / (1 - share)) / totals[WEIGHT])


@lean_kernel
def _better_test(totals: Floats, tests: Floats, width: int, critical: Floats, robust: bool) -> int:
    """The best candidate, if an F-test finds it better than the node's own test (if any); or -1."""
    if totals[SPREAD] <= 1e-22 * totals[WEIGHT] * totals[MEAN] ** 2:  # mere rounding
        return -1
    best, most = -1, 0.0
    for test in range(width):
        explained = _explained(totals, tests[0, test], tests[1, test])
        if explained > most * (1 + 1e-9):  # rounding must not decide between equal tests
            best, most = test, explained
    freedom = totals[WEIGHT] - 2
    gain = most - _explained(totals, totals[YES_WEIGHT], totals[YES_SUM])
    threshold = critical[min(max(int(freedom), 0), len(critical) - 1)]
    if robust and best >= 0:
        variance = _variance_behind(totals, tests[0, best], tests[1, best], tests[2, best])
        if gain <= critical[-1] * variance:
            return -1
    return best if freedom * gain > threshold * max(totals[SPREAD] - most, 1e-300) else -1


@lean_kernel
def _earns_its_keep(totals: Floats, margin: float) -> bool:
    """Whether the no-branch alone would be worse, by `margin` standard errors."""
    scatter = max(totals[LOSS_SQUARED] - totals[LOSS] ** 2 / totals[WEIGHT], 0.0)
    if totals[SEEN] < totals[GRACE]:
        return bool(totals[LOSS] >= -HARM * np.sqrt(scatter) - 1e-9 * totals[SPREAD])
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
    for example, target in enumerate(targets):
        leaf = visits[example, 0]
        error = (target - totals[leaf, VALUE]) ** 2
        operator, changed, chosen = NOTHING, 0, 0
        first = 0
        for visit in range(1, visits.shape[1], 2):
            node, bypass = visits[example, visit], visits[example, visit + 1]
            own, width = totals[node], widths[node]
            fading = _fading(own, criteria)
            watched = criteria[MAX_WINDOW] and own[SEEN] >= criteria[MIN_SAMPLES]
            if watched and _has_changed(own, error) and operator == NOTHING:
                operator, changed = RESTART, node
            _update(own, fading, criteria[STEP_SIZE], target)
            own[ERROR] = own[ERROR] * fading + error
            if node != leaf:
                loss = (target - totals[bypass, VALUE]) ** 2 - error if bypass else 0.0
                _update_internal(own, fading, target, bypass != 0, loss)
            weights, sums, holds = tests[node, 0], tests[node, 1], truths[example, first:]
            for test in range(width):
                weights[test] = weights[test] * fading + holds[test]
                sums[test] = sums[test] * fading + holds[test] * target
            if criteria[ROBUST]:
                squares = tests[node, 2]
                for test in range(width):
                    squares[test] = squares[test] * fading + holds[test] * (target * target)
            first += width
            due = own[SEEN] >= criteria[MIN_SAMPLES] and own[SEEN] % criteria[PERIOD] == 0
            if due and operator == NOTHING:
                changed = node
                if node != leaf and not _earns_its_keep(own, criteria[KEEP_MARGIN]):
                    operator = PRUNE
                elif node == leaf or own[ERROR] > criteria[UNEXPLAINED] * own[SPREAD]:
                    chosen = _better_test(own, tests[node], width, critical, criteria[ROBUST] > 0)
                    if chosen >= 0:
                        operator = SPLIT if node == leaf else REVISE
            if node == leaf:
                break
        if operator != NOTHING:
            return example + 1, operator, changed, chosen
    return len(targets), NOTHING, 0, 0
