"""The distance that is learned from the bias's tests, and the pooling of equal examples."""

import json

import numpy as np
import pytest

from rrl import KBR, RIB, TRENDI, example
from rrl.logic.bias import Bias
from rrl.regressors.chosen_tests import ChosenTests

NAMES = [f"p{number}" for number in range(12)]
BIAS = "".join(f"rmode({name}).\n" for name in NAMES)
NEIGHBOURS = {"elimination": "pooled", "prediction": "mean", "delta": 1}


def noisy(count, seed=0):
    """Only p3 matters, and p7 where that holds."""
    rng = np.random.default_rng(seed)
    truths = rng.random((count, len(NAMES))) < 0.5
    means = truths[:, 3] * (1.0 + truths[:, 7])
    examples = [example(np.compress(row, NAMES).tolist()) for row in truths]
    return examples, means + rng.normal(size=count), means


def test_only_the_tests_that_matter_count_by_their_effect_against_the_noise():
    metric = ChosenTests(Bias(BIAS))
    metric.remember(*noisy(3000)[:2])
    metric.choose()
    assert [str(test.goal) for test, _ in metric.chosen[0]] == ["p3", "p7"]
    points = metric.points([example(facts) for facts in ([], ["p0", "p1"], ["p3"], ["p3", "p7"])])
    distances = metric.distances(points[:1], points)[0]
    assert distances == pytest.approx([0, 0, 1.5**2, 1.5**2 + 0.5], rel=0.2)


@pytest.mark.parametrize(
    ("learner", "settings"),
    [(RIB, NEIGHBOURS), (TRENDI, NEIGHBOURS), (KBR, {"window": 200, "rho": 0.5, "noise": 1})],
)
def test_pooled_examples_average_the_noise_away(learner, settings):
    model, restored = (learner(BIAS, distance="tests", **settings) for _ in range(2))
    model.learn_many(*noisy(2000)[:2])
    queries, _, means = noisy(50, seed=1)
    assert model.size().stored_examples == 4
    assert model.predict_many(queries) == pytest.approx(means, abs=0.2)
    restored.restore(json.loads(json.dumps(model.to_json())))
    assert restored.predict_many(queries).tolist() == model.predict_many(queries).tolist()
    with pytest.raises(ValueError, match="learned with `distance: tests`"):
        learner(BIAS).restore(model.to_json())
