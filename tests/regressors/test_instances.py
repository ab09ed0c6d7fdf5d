"""RIB and TRENDI, against their equations written out."""

from random import Random

import numpy as np
import pytest

from rrl import RIB, TRENDI
from rrl.environments.blocks import Blocks
from rrl.logic.facts import split
from tests.commands import outcome_of, written
from tests.random_trees import visited

WORLD = Blocks(Blocks.Settings(type="blocks", blocks="3..6"))
METRIC = WORLD.metric()


def examples(count, rng):
    situations = visited(WORLD, rng, count)[:count]
    return [each.only(rng.choice(list(split(each.actions)))) for each in situations]


def distances(some, others):
    return METRIC.distances(METRIC.points(some), METRIC.points(others))


def trained_rib(count=150, **settings):
    rib, rng = RIB(WORLD.bias(), metric=METRIC, **settings), Random(0)
    xs, ys = examples(count, rng), np.array([rng.random() for _ in range(count)])
    rib.learn_many(xs, ys)
    return rib, xs, ys


@pytest.mark.parametrize("form", ["mean", "discounted", "envelope"])
def test_each_form_of_prediction_is_its_formula(form):
    rib, _, _ = trained_rib(prediction=form, max_variance=0.1, delta=0.01)
    queries = examples(120, Random(1))
    d, q = distances(queries, rib.store.examples), rib.store.values
    w = 1 / (d + 0.01)
    expected = {
        "mean": (w * q).sum(1) / w.sum(1),
        "discounted": (w * (q - 0.1 * d)).sum(1) / w.sum(1),
        "envelope": (q - 0.1 * d).max(1),
    }
    assert rib.predict_many(queries) == pytest.approx(expected[form])


def test_elimination_keeps_just_the_examples_that_no_other_shows_too_low():
    rib, xs, ys = trained_rib(max_variance=0.1)
    bounds = (ys - 0.1 * distances(xs, xs)).max(1)
    assert sorted(rib.store.values) == sorted(ys[ys >= bounds])
    assert 10 < len(rib.store) < len(xs)


@pytest.mark.parametrize(("keep_equal", "stored"), [(False, 1), (True, 3)])
def test_equal_examples_can_be_kept(keep_equal, stored):
    rib = RIB(metric=METRIC, keep_equal=keep_equal)
    rib.learn_many(examples(1, Random(0)) * 4, [1, 1, 0, 1])
    assert len(rib.store) == stored


@pytest.mark.parametrize(
    ("elimination", "expected"), [("dominated", 1), ("contradicted", 0), ("oldest", 0.7)]
)
def test_a_lower_target_for_the_same_example(elimination, expected):
    rib = RIB(metric=METRIC, elimination=elimination, step_size=0.3)
    rib.learn_many(examples(1, Random(0)) * 2, [1, 0])
    assert rib.store.values.tolist() == pytest.approx([expected])


@pytest.mark.parametrize("learner", [RIB, TRENDI])
def test_the_store_keeps_within_its_cap(learner):
    model = learner(WORLD.bias(), metric=METRIC, max_examples=30)
    model.learn_many(examples(200, Random(0)), [0.5] * 200)
    assert model.size().stored_examples == 30


@pytest.mark.parametrize("seed", range(3))
def test_trendi_splits_on_the_least_leave_one_out_error_if_it_gains_enough(seed):
    rng, fixed = Random(seed), {"metric": METRIC, "max_variance": 10.0, "prediction": "mean"}
    rib = RIB(**fixed)
    rib.learn_many(examples(40, rng), [rng.random() for _ in range(40)])
    xs, ys = rib.store.examples, rib.store.values
    weights = 1 / (distances(xs, xs) + 0.01)

    def error(side):
        others = [(side == side[n]) & (np.arange(len(xs)) != n) for n in range(len(xs))]
        guesses = [np.average(ys[o], weights=w[o]) for o, w in zip(others, weights, strict=True)]
        return np.abs(guesses - ys).sum()

    def grown(improvement):
        trendi = TRENDI(WORLD.bias(), min_samples=len(xs), improvement=improvement, **fixed)
        trendi.learn_many(xs, ys)
        return trendi.tree

    tree = grown(1.0)
    (root,) = tree.roots
    sides = tree.language.truths(root.scope, xs).T
    least = min(error(side) for side in sides if 2 <= side.sum() <= len(xs) - 2)
    assert error(tree.route(xs)) == pytest.approx(least)
    ratio = least / error(np.zeros(len(xs)))
    assert (grown(ratio + 0.001).size, grown(ratio - 0.001).size) == (3, 1)


@pytest.mark.parametrize("learner", ["rib", "trendi"])
def test_stored_values_follow_a_change_of_goal(learner):
    stages = [{"episodes": 200, "environment": {"goal": goal}} for goal in ("stack", "unstack")]
    config = {"environment": {"type": "blocks", "blocks": 4}, "schedule": stages}
    outcome = outcome_of(config | {"regressor": learner, "evaluation": {"every": 200}})
    assert outcome.stage_starts[0]["score"] < 0.3
    assert min(row["score"] for row in outcome.curve[1:]) > 0.9


@pytest.mark.parametrize("learner", ["rib", "trendi"])
def test_both_bongard_classes_are_learned(learner):
    config = {"data": {"type": "bongard"}, "examples": 1000, "evaluation": {"every": 1000}}
    assert outcome_of(config | {"regressor": learner}).curve[-1]["score"] > 0.9


PIT = """
class Pit:
    noisy = False

    def reset(self, rng):
        return 0

    def facts(self, state):
        return [("at", state)]

    def actions(self, state):
        return ["walk", "jump"]

    def step(self, state, action, rng):
        return state + 1, -10 if action == "jump" else -1, action == "jump" or state == 2, False
"""


@pytest.mark.parametrize("learner", ["rib", "trendi"])
def test_costs_are_learned_in_a_deterministic_world(tmp_path, learner):
    environment = {"type": f"{written(tmp_path, PIT, 'pit.py')}:Pit"}
    outcome = outcome_of({"episodes": 100, "environment": environment, "regressor": learner})
    assert outcome.curve[-1]["total_reward"] == -3
