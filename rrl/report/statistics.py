"""Student-t intervals, Welch's test and Holm's correction."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A mean, and half the width of its 95% interval. Either is NaN where the data are too few."""

    mean: float
    margin: float


class Comparison(NamedTuple):
    """Welch's two-sided test. Only the difference is known unless both sides have two values."""

    difference: float
    t: float = math.nan
    degrees_of_freedom: float = math.nan
    p: float = math.nan


_SAME = Comparison(0.0, 0.0, p=1.0)


def estimate(values: ArrayLike) -> Estimate:
    sample = np.asarray(values, float)
    if not len(sample):
        return Estimate(math.nan, math.nan)
    return Estimate(float(sample.mean()), float(margins(sample)))


def margins(samples: NDArray[np.float64]) -> Any:
    """Half the width of the interval of the mean of each column."""
    count = len(samples)
    if count < 2:
        return np.full(samples.shape[1:], math.nan)
    return stdtrit(count - 1, (1 + CONFIDENCE) / 2) * samples.std(0, ddof=1) / math.sqrt(count)


def welch(first: ArrayLike, second: ArrayLike) -> Comparison:
    samples = [np.asarray(values, float) for values in (first, second)]
    difference = estimate(first).mean - estimate(second).mean
    if min(map(len, samples)) < 2:
        return Comparison(difference)
    dust = 1e-12 * max(np.abs(sample).max() for sample in samples)
    if all(np.ptp(sample) <= dust for sample in samples):
        return _by_permutation(difference, *map(len, samples)) if abs(difference) > dust else _SAME
    variances = [float(sample.var(ddof=1)) / len(sample) for sample in samples]
    t = difference / math.sqrt(sum(variances))
    shares = [variance / sum(variances) for variance in variances]
    freedom = 1 / sum(s**2 / (len(sample) - 1) for s, sample in zip(shares, samples, strict=True))
    return Comparison(difference, t, freedom, float(2 * stdtr(freedom, -abs(t))))


def _by_permutation(difference: float, first: int, second: int) -> Comparison:
    """Without any spread there is no t. The p is then the share of the ways to deal the values out
    that part them as cleanly, which for two a side is a third."""
    return Comparison(difference, p=(1 + (first == second)) / math.comb(first + second, first))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusts a family of p-values. A NaN is no test, and does not count."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if not math.isnan(p))
    adjusted = [math.nan] * len(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(ranked):
        highest = adjusted[index] = max(highest, min(1.0, (len(ranked) - rank) * p))
    return adjusted
