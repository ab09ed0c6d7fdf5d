"""One mechanism gives the defaults, and says where each value came from."""

import pytest
import yaml

from rrl.config.design import load_design
from rrl.regressors import REGRESSORS
from tests.commands import SMALL, rrl, written

BLOCKS = {"environment": {"type": "blocks"}}


def learner_of(config):
    return load_design(config).variants[0].config.learning.to_json()


@pytest.mark.parametrize("learner", [{"agent": "policy"}, *({"regressor": r} for r in REGRESSORS)])
def test_defaults_ignore_guidance_the_schedule_and_the_goal(learner):
    stages = [{"episodes": 5}, {"episodes": 5, "environment.goal": "unstack"}]
    for change in ({"guidance": {}}, {"schedule": stages}, {"environment.goal": "stack"}):
        assert learner_of(BLOCKS | learner | change) == learner_of(BLOCKS | learner)


@pytest.mark.parametrize(
    ("keys", "types"),
    [
        ({}, ["policy"]),
        ({"agent.discount": 0.5}, ["policy"]),
        ({"regressor": "tg"}, ["q-learning", "tg"]),
        ({"regressor.min_samples": 9}, ["q-learning", "trendi"]),
        ({"agent.exploration": "boltzmann"}, ["q-learning", "trendi"]),
    ],
)
def test_a_config_gets_the_agent_that_its_keys_belong_to(keys, types):
    assert [part["type"] for part in learner_of(BLOCKS | keys).values()] == types


def test_resolved_says_where_each_value_came_from(tmp_path):
    config = written(tmp_path, SMALL)
    printed = rrl("check", config, "--resolved", "--set", "agent.discount=0.5").stdout
    summaries = {each.label: each.config.summary for each in load_design(config).variants}
    for summary in summaries.values():
        summary["agent"]["discount"] = 0.5
    assert yaml.safe_load(printed)["variants"] == summaries
    assert f"min_samples: 20  # {config}:7" in printed
    assert "discount: 0.5  # --set" in printed
    assert "spare_steps: 0  # default\n" in printed
    assert "# defaults.yaml:" in printed
