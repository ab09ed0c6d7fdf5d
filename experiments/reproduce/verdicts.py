"""The rules by which measurements become verdicts. Each sample has a value for each seed."""

import math
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import mannwhitneyu

from experiments.reproduce.studies import FORMS, Studies
from rrl.report.statistics import estimate, welch

ALPHA = 0.05
CLOSE = 0.05  # a difference of scores that counts as small
NEAR = 1.5  # a factor between sizes or times that counts as small
MASTERED = 0.95


class Verdict(StrEnum):
    REPRODUCED = "reproduced"
    NOT_REPRODUCED = "not reproduced"
    IMPOSSIBLE = "impossible as stated"


class Finding(NamedTuple):
    verdict: Verdict
    evidence: str


class Claim(NamedTuple):
    key: str
    section: str
    text: str
    test: Callable[[Studies], Finding]
    forms: Mapping[str, str] = FORMS

    def findings(self, studies: Studies) -> dict[str, Finding]:
        return {name: self.test(studies.under(form)) for form, name in self.forms.items()}


def found(holds: bool, evidence: str) -> Finding:
    return Finding(Verdict.REPRODUCED if holds else Verdict.NOT_REPRODUCED, evidence)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _mean(sample: ArrayLike) -> float:
    return estimate(sample).mean


def _tested(first: ArrayLike, second: ArrayLike) -> str:
    test = welch(first, second)
    means = f"{_number(_mean(first))} against {_number(_mean(second))}"
    return f"{means} (t = {test.t:.1f}, p = {test.p:.2g})"


def more(first: ArrayLike, second: ArrayLike, alpha: float = ALPHA) -> Finding:
    test = welch(first, second)
    return found(test.difference > 0 and test.p < alpha, _tested(first, second))


def ahead(first: ArrayLike, second: ArrayLike) -> Finding:
    """For a lead that the paper itself calls slight, and so need not be significant."""
    caveat = "" if welch(first, second).p < ALPHA else ", which is within noise"
    return found(_mean(first) > _mean(second), _tested(first, second) + caveat)


def alike(first: ArrayLike, second: ArrayLike) -> Finding:
    return found(abs(_mean(first) - _mean(second)) <= CLOSE, _tested(first, second))


def ratio_within(first: ArrayLike, second: ArrayLike, low: float, high: float) -> Finding:
    ratio = _mean(first) / _mean(second)
    return found(low <= ratio <= high, f"{_tested(first, second)}, a ratio of {ratio:.2f}")


def varies_more(first: ArrayLike, second: ArrayLike) -> Finding:
    """Compares how far logarithms lie from their median, so that scale does not count."""
    logs = [np.log(np.asarray(sample, float)) for sample in (first, second)]
    p = float(mannwhitneyu(*(abs(x - np.median(x)) for x in logs), alternative="greater").pvalue)
    ranges = (f"{_number(math.exp(x.min()))} to {_number(math.exp(x.max()))}" for x in logs)
    is_wide = np.ptp(logs[0]) >= math.log(NEAR)
    return found(is_wide and p < ALPHA, f"{' against '.join(ranges)} (Mann–Whitney p = {p:.2g})")


def _interval(sample: ArrayLike) -> str:
    mean, margin = estimate(sample)
    return f"{_number(mean)} ± {_number(round(margin, 3))}"


def at_least(sample: ArrayLike, level: float = MASTERED) -> Finding:
    return found(_mean(sample) >= level, f"{_interval(sample)}, where {level:g} is needed")


def below(sample: ArrayLike, level: float = MASTERED) -> Finding:
    return found(_mean(sample) < level, f"{_interval(sample)}, where under {level:g} is needed")


def near(sample: ArrayLike, published: float) -> Finding:
    holds = 1 / NEAR <= _mean(sample) / published <= NEAR
    return found(holds, f"{_interval(sample)} against the paper's {_number(published)}")


def attained(sample: ArrayLike, published: float, bound: float) -> Finding:
    """A published share, where no learner can expect more than `bound`."""
    evidence = (
        f"{_interval(sample)} against the paper's {published}; the most possible is {bound:.3f}"
    )
    if published > bound + CLOSE:
        return Finding(Verdict.IMPOSSIBLE, evidence)
    return found(abs(_mean(sample) - published) <= CLOSE, evidence)


def every(parts: Mapping[str, Finding]) -> Finding:
    """Of more than four parts, only those that fail are spelt out."""
    failed = {name: part for name, part in parts.items() if part.verdict != Verdict.REPRODUCED}
    is_long = len(parts) > 4
    shown = [f"{name}: {part.evidence}" for name, part in (failed if is_long else parts).items()]
    count = f"{len(parts) - len(failed)} of {len(parts)} hold"
    return found(not failed, "; ".join([count, *shown]))
