"""Numbers that sum up the shape of each run's curve."""

import numpy as np

from rrl.storage.results import Values, VariantResults

EARLY_SHARE = 0.2
TESTS_AFTER_A_CHANGE = 2


def _stage(variant: VariantResults, stage: int, measure: str = "score") -> Values:
    """The tests of a stage, less the one before any learning on it."""
    number = range(len(variant.record.stages))[stage]
    return variant.curve(measure).values[:, variant.columns["stage"][0] == number][:, 1:]


def early(variant: VariantResults) -> Values:
    """The mean score over the first fifth of the run."""
    steps, values = variant.curve()
    return np.asarray(values[:, (steps > 0) & (steps <= EARLY_SHARE * steps[-1])].mean(1))


def largest_jump(variant: VariantResults) -> Values:
    """Between two successive tests, once learning has begun."""
    return np.asarray(abs(np.diff(_stage(variant, 0))).max(1))


def stage_end(variant: VariantResults, stage: int, measure: str = "score") -> Values:
    return _stage(variant, stage, measure)[:, -1]


def recovery(variant: VariantResults, stage: int) -> Values:
    """The mean score of the first tests of a stage."""
    return np.asarray(_stage(variant, stage)[:, :TESTS_AFTER_A_CHANGE].mean(1))


def under_drift(variant: VariantResults) -> Values:
    """The area under the curve from the first change on."""
    return variant.last_stages(len(variant.record.stages) - 1).area()


def largest_growth(variant: VariantResults) -> Values:
    """The largest factor between the tree's sizes at successive tests, once it has first grown."""
    nodes = variant.curve("nodes").values[:, 1:]
    return np.asarray((nodes[:, 1:] / nodes[:, :-1]).max(1))


def share_larger(first: VariantResults, second: VariantResults) -> Values:
    """The share of tests at which one tree has more nodes than the other of the same seed."""
    return np.asarray((first.curve("nodes").values > second.curve("nodes").values).mean(1))
