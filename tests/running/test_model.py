"""Looking at a saved model: acting, explaining, playing, and testing over a setting."""

import csv
import io
import itertools
import json
import re
from random import Random

import pytest
from PIL import Image

import rrl as api
from rrl.environments.blocks import Blocks
from tests.commands import corridor, fill, outcome_of, rrl, written

CONFIG = {
    "seeds": 2,
    "episodes": 100,
    "environment": {"type": "blocks", "goal": "on(A,B)", "blocks": "3..5"},
    "guidance": {"every": 2, "traces": 1},
    "evaluation": {"episodes": 20},
    "variants": {
        "policy": {},
        "TG": {"regressor": {"type": "tg", "min_samples": 20}},
        "table": {"regressor": "tabular"},
        "guide": {"agent": "guide"},
    },
}
WORLD = Blocks(Blocks.Settings(type="blocks", blocks=6))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return fill(CONFIG, tmp_path_factory.mktemp("results"))


def states(count):
    return [WORLD.reset(Random(seed)) for seed in range(count)]


@pytest.mark.parametrize("label", ["policy", "TG"])
def test_it_acts_by_the_values_that_it_explains(folder, label):
    model = api.load_model(folder / f"runs/{label}/seed-0")
    for state in states(10):
        facts, actions = WORLD.facts(state), WORLD.actions(state)
        values = {action: model.explain(facts, action).value for action in actions}
        assert list(values.values()) == [model.predict_one(api.example(facts, a)) for a in actions]
        assert values[model.act(facts, actions)] == pytest.approx(max(values.values()))


@pytest.mark.parametrize("label", ["policy", "TG"])
def test_the_bindings_make_the_rule_true(folder, label):
    model, checked = api.load_model(folder / f"runs/{label}/seed-0"), 0
    for state in states(50):
        facts = WORLD.facts(state)
        pairs = (pair for stack in state.stacks for pair in itertools.combinations(stack, 2))
        true = {*facts, *(("above", upper, lower) for lower, upper in pairs)}
        for action in WORLD.actions(state):
            _, rule, bindings = model.explain(facts, action)
            assert (bindings["X"], bindings["Y"]) == action[1:]
            held = re.sub(r"\\\+ (\((\w+\([^)]*\)|[^)])*\)|\w+\([^)]*\))", "", rule)
            for name, arguments in re.findall(r"\b(on|clear|above|goal_.)\(([^)]*)\)", held):
                values = [bindings.get(each, each) for each in arguments.split(",")]
                if "_" not in values and "floor" not in values:
                    assert (name, *values) in true, (rule, bindings)
                    checked += 1
    assert checked > 20


@pytest.mark.parametrize("fact", ["clera(a)", "on(a)", "onn(a,b)"])
def test_a_misspelt_predicate_is_refused(folder, fact):
    model = api.load_model(folder / "runs/TG/seed-0")
    with pytest.raises(api.InputError, match=r"write (clear/1|on/2)"):
        model.predict_one(api.example([fact, "on(a,floor)"], "move(a,b)"))
    with pytest.raises(api.InputError, match="training had no"):
        model.act([fact], ["move(a,b)"])


def test_play_tells_each_step_and_draws_it(folder, tmp_path):
    picture = tmp_path / "blocks.gif"
    told = rrl("play", folder / "runs/policy/seed-0", "--seed", 3, "--picture", picture).stdout
    steps = re.findall(r"^\d+\. move\((\w),(\w+)\), reward .*\n.*:-.*\n   with X = \1", told, re.M)
    assert all(re.search(rf"\+ .*on\({block},{target}\)", told) for block, target in steps)
    assert f"after {len(steps)} step" in told
    assert Image.open(picture).n_frames == len(steps) + 1


def test_a_game_is_drawn_and_a_world_without_a_picture_is_refused(tmp_path):
    config = {"environment": {"type": "tictactoe"}, "agent": "guide", "episodes": 1}
    model = written(tmp_path, outcome_of(config | {"evaluation.episodes": 1}).model, "model.json")
    assert "draws 1" in rrl("play", model, "--picture", tmp_path / "game.gif").stdout
    assert Image.open(tmp_path / "game.gif").n_frames == 5
    model = written(tmp_path, outcome_of(corridor()).model, "model.json")
    refusal = rrl("play", model, "--trust-code", "--picture", tmp_path / "no.gif", status=2)
    assert "cannot be drawn" in refusal.stderr


def test_over_tests_every_model_at_each_value(folder):
    options = "--variant", "guide", "--variant", "table", "--format", "csv"
    printed = rrl("evaluate", folder, "--over", "environment.blocks=3,8", *options).stdout
    guide, table = csv.DictReader(io.StringIO(printed))
    assert (guide["blocks=3"], guide["blocks=8"]) == ("1", "1")
    models = map(api.load_model, api.read_results(folder)["table"].models)
    scores = [model.evaluate({"environment.blocks": 3}).measures["score"] for model in models]
    assert float(table["blocks=3"]) == pytest.approx(sum(scores) / 2)
    assert float(table["blocks=8"]) < float(table["blocks=3"])
    assert (folder / "plots/over-blocks.csv").read_text() == printed
    assert (folder / "plots/over-blocks.pdf").is_file()


def test_over_takes_terms_as_values(folder):
    over = "--over", "environment.goal=on(A,B),stack", "--variant", "guide"
    assert "goal=on(A,B)" in rrl("evaluate", folder, *over).stdout


def test_the_printed_bias_can_be_named_in_its_place(tmp_path):
    config = written(tmp_path, json.dumps(corridor()))
    bias = written(tmp_path, rrl("check", config, "--bias").stdout, "bias.pl")
    derived, named = (outcome_of(corridor(**keys)) for keys in ({}, {"bias": bias}))
    assert "rmode" in bias.read_text()
    assert json.loads(derived.model)["learned"] == json.loads(named.model)["learned"]
