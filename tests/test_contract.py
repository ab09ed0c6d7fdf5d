"""What every learner promises on every sort of task. A new one joins by its line in a table."""

import json
from functools import cache

import pytest

from rrl.agents import AGENTS
from rrl.agents.baselines import Baseline
from rrl.config.design import load_design
from rrl.config.parts import needs
from rrl.datasets import DATASETS
from rrl.environments import ENVIRONMENTS
from rrl.regressors import REGRESSORS
from rrl.running.model import load_model
from rrl.running.run import execute
from tests.commands import ROOT, written

MINE, SIGNALS = ROOT / "configs/tutorial/mine.py", ROOT / "tests/data/runner/signals.py"
COURIER, RDDL = ROOT / "configs/pddl", SIGNALS.with_suffix(".rddl")

ALONE = [name for name in AGENTS if not needs(AGENTS.find(name), "regressor")]
LEARNERS = {
    **{name: {"regressor": name} for name in REGRESSORS},
    **{name: {"agent": name} for name in ALONE if not issubclass(AGENTS.find(name), Baseline)},
    "own regressor": {"regressor": f"{MINE}:Linear"},
    "own agent": {"agent": f"{MINE}:MonteCarlo"},
}
TASKS = {
    "blocks": {
        "episodes": 150,
        "environment": {"type": "blocks", "goal": "unstack", "blocks": 3},
        "guidance": {"every": 5, "traces": 1},
    },
    "tictactoe": {
        "episodes": 150,
        "environment": {"type": "tictactoe"},
        "guidance": {"every": 2, "traces": 1},
    },
    "pddl": {
        "episodes": 60,
        "environment": {
            "type": "pddl",
            "domain": COURIER / "domain.pddl",
            "problems": [COURIER / "training/p1.pddl"],
            "max_steps": 3,
        },
        "guidance": {"every": 2, "traces": 1},
    },
    "rddl": {
        "episodes": 150,
        "environment": {"type": "rddl", "domain": RDDL, "instances": RDDL},
    },
    "gymnasium": {
        "episodes": 150,
        "environment": {"type": "gymnasium", "id": f"{SIGNALS}:GymnasiumSignals", "max_steps": 3},
    },
    "own class": {"episodes": 150, "environment": {"type": f"{SIGNALS}:Signals"}},
    "bongard": {"examples": 400, "data": {"type": "bongard", "concept": "triangle(X)"}},
    "ace": {
        "passes": 10,
        "data": {"type": "ace", "path": ROOT / "configs/ace/networks.kb"},
        "evaluation": {"data": {"path": ROOT / "configs/ace/../ace/networks.kb"}},
    },
}
CASES = [
    (task, learner)
    for task in TASKS
    for learner in LEARNERS
    if "environment" in TASKS[task] or "regressor" in LEARNERS[learner]
]

BEST = {"rddl": 3, "gymnasium": 3, "own class": 3}  # and 1 on the others
CANNOT_EXPRESS = {
    ("bongard", "tabular"),
    ("tictactoe", "own regressor"),
    ("tictactoe", "own agent"),
}


def test_every_sort_of_task_is_covered():
    assert {*ENVIRONMENTS, *DATASETS} < TASKS.keys()


@cache
def design_of(task):
    learners = {learner: LEARNERS[learner] for each, learner in CASES if each == task}
    tests = {"evaluation.episodes": 40} if "environment" in TASKS[task] else {}
    design = load_design(TASKS[task] | tests | {"evaluation.every": 1000, "variants": learners})
    return {variant.label: variant.config for variant in design.variants}


@pytest.mark.parametrize(("task", "learner"), CASES)
def test_a_learner_keeps_the_contract(tmp_path, task, learner):
    config = design_of(task)[learner]
    outcome = execute(config, seed=0)
    first, last = outcome.curve[0], outcome.curve[-1]
    good = 0 if (task, learner) in CANNOT_EXPRESS else 0.75 * BEST.get(task, 1)
    assert last["score"] >= good, "it comes near the best score"
    if good and outcome.chance:
        assert first["environment_steps"] < last["environment_steps"]
        assert outcome.chance["beats_random"]

    path = written(tmp_path, outcome.model, "model.json")
    model = load_model(path, trust_code=True)
    assert model.evaluate().measures["score"] == last["score"], "its model is what was tested"
    assert model.size() == (last["leaves"], last["nodes"], last["stored_examples"])
    assert model.show()

    shorter = {"passes": 1} if task == "ace" else {config.kind.unit: 20}
    onward = TASKS[task] | shorter | {"start_from": path}
    if config.evaluation.size:
        onward[f"evaluation.{config.kind.unit}"] = config.evaluation.size
    resumed = load_design(onward, trust_code=True).variants[0].config
    again = execute(resumed, seed=0)
    assert again.curve[0]["score"] == last["score"]
    assert again.curve[-1]["score"] >= good, "it goes on without a collapse"
    assert json.loads(again.model)["step"] == config.length + resumed.length
    assert execute(resumed, seed=0).curve == again.curve, "a seed gives one curve"
