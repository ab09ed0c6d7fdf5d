"""A user's regressor or agent, from a file or as a class."""

import json
import subprocess
import sys
from collections import defaultdict

import pytest

import rrl as api
from rrl.config.design import load_design
from rrl.user_code.given import Given
from tests.commands import ROOT, outcome_of, rrl, written

STACK = {
    "episodes": 40,
    "environment": {"type": "blocks", "goal": "stack", "blocks": 3},
    "evaluation": {"episodes": 20},
}
TABLE = """\
from collections import defaultdict
from dataclasses import dataclass

@dataclass(frozen=True)
class Key:
    x: tuple

class Mine:
    def __init__(self, rate=1.0):
        self.rate, self.values = rate, defaultdict(lambda: 0.0)
    def learn_one(self, x, y):
        self.values[Key(x)] += self.rate * (y - self.values[Key(x)])
    def predict_one(self, x):
        return self.values.get(Key(x), 0.0)
"""
AGENT = """\
class Mine:
    def act(self, facts, actions, rng, training):
        return actions[0]
    def learn(self, steps):
        pass
"""


def config_with(folder, text, kind="regressor", **keys):
    return STACK | {kind: {"type": f"{written(folder, text, 'mine.py')}:Mine", **keys}}


def test_a_table_of_ones_own_learns_as_the_built_in_one_does(tmp_path):
    agent = {"agent": {"exploration": "epsilon-greedy", "epsilon": 0.3, "discount": 0.9}}
    agent["agent"] |= {"trace": 0, "replay": 0, "replay_rewarded": 0, "bootstrap_at_limit": False}
    tests = {"evaluation.every": 5}
    mine = outcome_of(config_with(tmp_path, TABLE) | agent | tests)
    built_in = outcome_of(
        STACK | {"regressor": {"type": "tabular", "step_size": 1}} | agent | tests
    )
    assert [row["score"] for row in mine.curve] == [row["score"] for row in built_in.curve]
    assert mine.curve[-1]["score"] > 0.8
    assert (
        mine.counters == built_in.counters
    )  # neither is charged for trials that it has no use for


def test_its_model_needs_trust_but_no_method_save(tmp_path):
    outcome = outcome_of(config_with(tmp_path, TABLE, rate=0.5))
    model = written(tmp_path, outcome.model, "model.json")
    (tmp_path / "mine.py").unlink()
    for command in ("show", "evaluate", "play"):
        assert "--trust-code" in rrl(command, model, status=2).stderr
    assert f"{outcome.curve[-1]['score']:.4f}" in rrl("evaluate", model, "--trust-code").stdout
    with pytest.raises(api.InputError, match="--trust-code"):
        load_design(STACK | {"start_from": model})


def test_it_can_wrap_a_built_in_regressor(tmp_path):
    text = """\
import rrl
class Mine:
    def __init__(self, bias): self.tree = rrl.TG(bias, min_samples=10)
    def learn_one(self, x, y): self.tree.learn_one(x, y)
    def predict_one(self, x): return self.tree.predict_one(x)
    def size(self): return self.tree.size()
    def show(self): return self.tree.show()
"""
    outcome = outcome_of(config_with(tmp_path, text) | {"episodes": 100})
    model = api.load_model(written(tmp_path, outcome.model, "model.json"), trust_code=True)
    assert model.size().leaves == outcome.curve[-1]["leaves"] > 1
    assert "move(X,Y)" in model.show()


def test_an_agent_sees_plain_steps_and_is_told_of_a_change(tmp_path):
    text = (
        AGENT
        + """\
    seen, told = None, 0
    def learn(self, steps): self.seen = steps
    def announce(self): self.told += 1
    def save(self): return [self.told, [[sorted(map(str, s.facts)), *s[1:]] for s in self.seen]]
    def load(self, saved): pass
"""
    )
    config = config_with(tmp_path, text, "agent") | {"episodes": None}
    config["schedule"] = [{"episodes": 2}, {"episodes": 2, "announce": True}]
    told, steps = json.loads(outcome_of(config).model)["learned"]["saved"]
    facts, actions, action, reward, terminated, truncated = steps[-1]
    assert (told, action, terminated, truncated) == (1, actions[0], reward == 1, reward == 0)
    assert "('blocks', 3)" in facts
    assert not any(step[4] or step[5] for step in steps[:-1])


@pytest.mark.parametrize(
    ("kind", "more", "message"),
    [
        ("regressor", "def predict_one(s, x): return None", "line 15: Mine.predict_one gave the"),
        ("regressor", "def predict_one(s, x): return x.state", "line 15, in predict_one"),
        ("regressor", "def learn_one(self, x): pass", "needs the method learn_one(self, x, y)"),
        ("regressor", "def size(self): return 'big'", "line 15: Mine.size must return"),
        ("regressor", "def save(self): return {}", "needs both save and load"),
        ("regressor", "save = load = lambda s, x=0: s.values", "save must return JSON values"),
        ("regressor", "save, load = lambda s: 1, lambda s, x: x[0]", "TypeError"),
        ("agent", "def act(s, f, a, rng, training): return 0", "line 6: Mine.act gave 0"),
        ("agent", "def learn(self, steps): steps[0].state", "line 6, in learn"),
    ],
)
def test_check_explains_its_first_fault(tmp_path, kind, more, message):
    text = f"{TABLE if kind == 'regressor' else AGENT}    {more}"
    config = written(tmp_path, json.dumps(config_with(tmp_path, text, kind)))
    assert message in rrl("check", config, status=2).stderr


def test_annotations_may_name_what_is_never_imported(tmp_path):
    source = """
class Mine:
    def __init__(self, rate: Rate = 1): pass
    def predict_one(self, x: Example): return 0
    def learn_one(self, x: Example, y): pass
"""
    config = "environment: {type: blocks}\nregressor: mine.py:Mine"
    written(tmp_path, source, "mine.py")
    rrl("check", written(tmp_path, config))


def test_a_misspelt_argument_is_named(tmp_path):
    with pytest.raises(api.InputError, match="no argument rat; did you mean rate"):
        load_design(config_with(tmp_path, TABLE, rat=1))


def table_class(start):
    class Table:
        def __init__(self, rate):
            self.rate, self.values = rate, defaultdict(lambda: start)

        def learn_one(self, x, y):
            self.values[x] += self.rate * (y - self.values[x])

        def predict_one(self, x):
            return self.values[x]

    return Table


def test_a_class_from_python_is_swept_resumed_and_run_again(tmp_path, capsys):
    def config(start):
        return STACK | {"regressor": table_class(start), "sweep": {"regressor.rate": [0.0, 1.0]}}

    results = api.run(config(0.0), tmp_path, jobs=1, quiet=True)
    assert results["rate=1.0"].final() > results["rate=0.0"].final()
    for again in (config(0.0), tmp_path / "config.yaml"):
        api.run(again, tmp_path)
        assert "2 of 2 runs are already finished" in capsys.readouterr().err
    with pytest.raises(api.InputError, match="holds other results"):
        api.run(config(1.0), tmp_path)


def test_a_class_has_the_same_fingerprint_in_another_process(tmp_path):
    script = """\
from rrl.user_code.given import Given
RATE = {rate}
def helper(x): return RATE * (x in {{"a", "b", "c"}})
class Mine:
    def predict_one(self, x): return helper(x)
print(Given.of(Mine).code["text"][:16])
"""
    first, second, changed = (
        subprocess.check_output([sys.executable, "-c", script.format(rate=rate)], cwd=ROOT)
        for rate in (1, 1, 2)
    )
    assert first == second != changed


def test_a_class_that_cannot_travel_is_explained():
    class Holder:
        output = sys.stdin, (n for n in [1])

    with pytest.raises(api.InputError, match=r"name it as file\.py:Holder"):
        Given.of(Holder)
