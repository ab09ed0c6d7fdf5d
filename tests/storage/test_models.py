"""Saved models: they predict as their learners did, and a bad one can do no harm."""

import contextlib
import json
from functools import cache
from random import Random

import numpy as np
import pytest

import rrl as api
from rrl.environments.blocks import Blocks
from tests.commands import CORRIDOR, corridor, outcome_of, rrl, written
from tests.shared_data import ROOT

LEARNERS = {
    **{name: {"regressor": {"type": name, "min_samples": 10}} for name in ("tg", "tgr", "trendi")},
    **{name: {"regressor": name} for name in ("rib", "kbr")},
    "policy": {"agent": "policy"},
}
TASK = {
    "episodes": 60,
    "environment": {"type": "blocks"},
    "guidance": {"every": 2, "traces": 1},
    "evaluation": {"episodes": 50},
}


@cache
def trained(learner):
    return outcome_of(TASK | LEARNERS[learner])


def saved(folder, learner="tg"):
    return written(folder, trained(learner).model, "model.json")


def situations(count=20):
    world, rng = Blocks(Blocks.Settings(type="blocks", blocks=6)), Random(0)
    return [world.observe(world.reset(rng))[0] for _ in range(count)]


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_loaded_model_repeats_the_last_test_of_its_run(tmp_path, learner):
    model, last = api.load_model(saved(tmp_path, learner)), trained(learner).curve[-1]
    assert model.evaluate().measures["score"] == last["score"]
    assert model.size() == (last["leaves"], last["nodes"], last["stored_examples"])
    assert np.ptp(model.learner.predict(situations())) > 0


def test_evaluate_traces_the_episodes_that_it_scores(tmp_path):
    changes = ("--set", "evaluation.environment.blocks=2", "--set", "evaluation.episodes=30")
    printed = rrl("evaluate", saved(tmp_path), *changes, "--trace", tmp_path / "t.jsonl").stdout
    episodes = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    keys = ["start", "goal", "actions", "return", "states", "rewards"]
    assert [list(episode) for episode in episodes] == [keys] * 30
    assert all(len(e["states"]) == len(e["rewards"]) == len(e["actions"]) for e in episodes)
    assert all(set(e["start"]) < set(e["states"][0]) for e in episodes)
    assert {len(episode["start"]) for episode in episodes} == {2}
    solved = [episode for episode in episodes if episode["return"]]
    discount = json.loads(trained("tg").model)["agent"]["discount"]
    assert all(e["return"] == pytest.approx(discount ** (len(e["actions"]) - 1)) for e in solved)
    assert f"score: {len(solved) / 30:.4f}" in printed


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("evaluate", "--set", "evaluation.environment.block=9"), "did you mean blocks?"),
        (("evaluate", "--set", "regressor.type=rib"), "unknown key"),
        (("evaluate", "--set", "environment.type=tictactoe"), "this model learned blocks"),
        (("evaluate", "--trace", "no/such/folder"), "a folder that exists"),
        (("plan", ROOT / "configs/pddl/large.pddl"), "this one is of blocks"),
        (("predict", ROOT / "configs/ace/new.kb"), "this one is of blocks"),
    ],
)
def test_a_wrong_use_of_a_model_is_explained(tmp_path, arguments, advice):
    assert advice in rrl(arguments[0], saved(tmp_path), *arguments[1:], status=2).stderr


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "damaged"),
        ("[" * 100_000, "damaged"),
        ("{}", "not a model"),
        ('{"content": "rrl model", "format": 99}', "upgrade"),
    ],
    ids=["empty", "nested", "other", "newer"],
)
def test_what_is_no_model_is_refused(tmp_path, text, advice):
    assert advice in rrl("show", written(tmp_path, text), status=2).stderr


def test_code_in_a_model_runs_only_when_trusted(tmp_path):
    mark = tmp_path / "the code ran"
    config = corridor(type=f"{CORRIDOR}:MeasuredCorridor", fault="mark", flag=str(mark))
    outcome = outcome_of(config | {"regressor": "trendi"})
    model = written(tmp_path, outcome.model, "model.json")
    mark.unlink()
    assert "left" in rrl("show", model).stdout
    assert "--trust-code" in rrl("evaluate", model, status=2).stderr
    with pytest.raises(api.InputError, match="trust_code"):
        api.load_model(model).predict_one(api.example(["at(0)"], "right"))
    assert not mark.exists()
    assert f"{outcome.curve[-1]['score']:.4f}" in rrl("evaluate", model, "--trust-code").stdout
    assert mark.exists()


def test_a_model_cannot_name_a_local_file(tmp_path):
    values = json.loads(trained("rib").model)
    values["metric_from"]["bias"] = str(CORRIDOR)
    assert "damaged" in rrl("show", written(tmp_path, json.dumps(values)), status=2).stderr


_STRANGE = [None, True, -1, 0, 10**6, 10**30, 1e308, -1e308, float("nan"), [], {}, [[]], [-1]]
_STRANGE += ["", "X", "on(a,a)", "on(X,Y)", "move(a,zz)", "blocks(99999)", "\ud800", "a.py:A"]


def _damage(values, rng):
    """Replaces, drops, repeats or swaps one part of a JSON document, however deep."""
    keys = list(values if isinstance(values, dict) else range(len(values)))
    key = "learned" if "learned" in keys and rng.random() < 0.6 else rng.choice(keys)
    if isinstance(values[key], dict | list) and values[key] and rng.random() < 0.9:
        _damage(values[key], rng)
    elif rng.random() < 0.2:
        del values[key]
    else:
        values[key] = values[rng.choice(keys)] if rng.random() < 0.3 else rng.choice(_STRANGE)


@pytest.mark.parametrize("learner", LEARNERS)
def test_any_damage_gives_a_model_or_our_own_error(tmp_path, learner, rounds=40):
    rng, states, outcomes = Random(0), situations(2), set()
    for _ in range(rounds):
        values = json.loads(trained(learner).model)
        _damage(values, rng)
        usable = False
        with contextlib.suppress(api.InputError):
            model = api.load_model(written(tmp_path, json.dumps(values), "model.json"))
            model.show()
            model.evaluate({"evaluation.episodes": 1, "environment.blocks": 3})
            assert len(model.learner.predict(states)) == sum(state.choices for state in states)
            usable = True
        outcomes.add(usable)
    assert outcomes == {True, False}
