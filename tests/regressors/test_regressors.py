"""What every regressor promises."""

import json
from random import Random

import numpy as np
import pytest

from rrl import InputError, example
from rrl.environments.blocks import Blocks
from rrl.regressors import REGRESSORS

pytestmark = pytest.mark.parametrize("learner", ["tg", "tgr", "rib", "trendi", "kbr"])

WORLD = Blocks(Blocks.Settings(type="blocks", blocks="3..6"))


def moves(count, rng):
    """Facts, an action and a target that depends on both."""
    for _ in range(count):
        state = WORLD.reset(rng)
        action = rng.choice(WORLD.actions(state))
        after = WORLD.step(state, action, rng)[0]
        yield WORLD.facts(state), action, 0.9 ** WORLD.fewest_steps(after)


def made(learner, metric=None):
    quick = {"min_samples": 20} if learner in ("tg", "tgr", "trendi") else {}
    quick |= {"keep_margin": 0} if learner == "tgr" else {}
    return REGRESSORS.find(learner)(WORLD.bias(), metric=metric, **quick)


def trained(learner, change=lambda facts, action: (facts, action), metric=None):
    model, data = made(learner, metric), list(moves(300, Random(0)))
    model.learn_many([example(*change(*row[:2])) for row in data], [row[2] for row in data])
    return model


QUERIES = [row[:2] for row in moves(60, Random(1))]
EXAMPLES = [example(*query) for query in QUERIES]


@pytest.mark.parametrize("metric", [None, WORLD.metric()], ids=["general", "own"])
def test_renaming_objects_and_reordering_facts_changes_no_prediction(learner, metric):
    rng = Random(2)

    def disguised(facts, action):
        names = dict(zip("abcdef", rng.sample(["a", "b", "x", "y", "Z", "é 1"], 6), strict=True))
        action, *facts = (tuple(names.get(word, word) for word in f) for f in (action, *facts))
        return rng.sample(facts, len(facts)), action

    expected = trained(learner, metric=metric).predict_many(EXAMPLES)
    found = trained(learner, disguised, metric).predict_many(
        example(*disguised(*q)) for q in QUERIES
    )
    assert np.ptp(expected) > 0.1
    assert found == pytest.approx(expected)


def test_one_by_one_is_the_same_as_all_at_once(learner):
    model = made(learner)
    for facts, action, target in moves(300, Random(0)):
        model.predict_one(example(facts, action))
        model.learn_one(example(facts, action), target)
    expected = trained(learner).predict_many(EXAMPLES)
    assert list(map(model.predict_one, EXAMPLES)) == pytest.approx(expected)


def test_a_restored_model_predicts_the_same(learner):
    model, restored = trained(learner), made(learner)
    restored.restore(json.loads(json.dumps(model.to_json())))
    assert restored.predict_many(EXAMPLES).tolist() == model.predict_many(EXAMPLES).tolist()


def test_an_offset_in_the_targets_changes_nothing_else(learner):
    data = list(moves(300, Random(0)))
    shifted = made(learner)
    shifted.learn_many([example(*row[:2]) for row in data], [1.7e9 + 100 * row[2] for row in data])
    plain = made(learner)
    plain.learn_many([example(*row[:2]) for row in data], [100 * row[2] for row in data])
    expected = plain.predict_many(EXAMPLES)  # rounding may still choose between equal tests
    assert np.mean((shifted.predict_many(EXAMPLES) - 1.7e9 - expected) ** 2) < 0.1 * expected.var()
    assert "1.7e+09" not in shifted.show()


def test_a_misspelt_predicate_is_refused_unless_training_had_it(learner):
    model = trained(learner)
    facts, action = QUERIES[0]
    odd = example([*facts, "claer(a)"], action)
    with pytest.raises(InputError, match="no claer/1; write clear/1"):
        model.predict_one(odd)
    model.learn_one(odd, 1)
    assert np.isfinite(model.predict_one(odd))


def test_an_empty_model_predicts_zero_and_refuses_bad_targets(learner):
    model = made(learner)
    with pytest.raises(InputError, match="finite"):
        model.learn_many(EXAMPLES[:2], [1, np.nan])
    with pytest.raises(InputError, match="2 examples but 1 targets"):
        model.learn_many(EXAMPLES[:2], [1])
    model.learn_many([], [])
    assert model.predict_many(EXAMPLES[:2]).tolist() == [0, 0]
    assert model.predict_many([]).tolist() == []
