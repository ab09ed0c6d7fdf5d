"""Gymnasium environments: their observations as facts, and what is refused."""

from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from rrl.agents import episodes
from rrl.agents.baselines import RandomPlay
from rrl.environments.gymnasium import Gymnasium
from rrl.environments.gymnasium.spaces import actions_of, packer
from rrl.errors import InputError
from rrl.logic.facts import pack
from tests.commands import ROOT, outcome_of, rrl, written

DOORKEY = {"id": "minigrid:MiniGrid-DoorKey-5x5-v0"}
DESCRIBE = f"{ROOT}/configs/tutorial/grid.py:describe"


def world(**settings):
    return Gymnasium(Gymnasium.Settings(type="gymnasium", **settings))


@pytest.mark.parametrize("name", ["CartPole-v1", "FrozenLake-v1", "Blackjack-v1"])
def test_an_episode_is_what_gymnasium_itself_gives(name):
    ours, theirs = world(id=name), gymnasium.make(name)
    for seed in range(5):
        (episode,) = episodes.test(RandomPlay(None), ours, 1, Random(seed))
        observation, _ = theirs.reset(seed=Random(seed).getrandbits(32))
        for step in episode.steps:
            values = np.ravel(observation).tolist()
            names = ["obs"] if name.startswith("Frozen") else [f"obs_{n}" for n in range(4)]
            assert step.situation.facts == pack(zip(names, values, strict=False))
            observation, reward, terminated, _, _ = theirs.step(step.choice)
            assert step.reward == reward
        assert episode.terminated == terminated
        assert ours.measures(episode)["score"] == sum(step.reward for step in episode.steps)


def test_nested_spaces_give_a_fact_for_each_field():
    inner = spaces.Tuple([spaces.Discrete(3), spaces.Box(-1, 1, (2, 1))])
    space = spaces.Dict({"the arm": inner, "keys": spaces.MultiBinary(2)})
    observation = {"the arm": (np.int64(2), np.array([[0.5], [-0.0]])), "keys": np.array([1, 0])}
    keys = [("obs_keys_0", 1), ("obs_keys_1", 0)]
    arm = [("obs_the_arm_0", 2), ("obs_the_arm_1_0_0", 0.5), ("obs_the_arm_1_1_0", 0)]
    assert packer(space)(observation) == pack(keys + arm)


@pytest.mark.parametrize(
    ("space", "count"),
    [
        (spaces.Discrete(3, start=-1), 3),
        (spaces.MultiDiscrete([2, 3]), 6),
        (spaces.MultiBinary(3), 8),
        (spaces.Tuple([spaces.Discrete(2)] * 2), 4),
    ],
)
def test_every_discrete_action_has_a_name(space, count):
    actions = actions_of(space).values()
    assert len(set(map(repr, actions))) == count
    assert all(map(space.contains, actions))


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"id": "Pendulum-v1"}, "is continuous"),
        (DOORKEY, "an image.*`facts: file.py:function`"),
        ({"id": "CartPol-v1"}, "Did you mean: `CartPole`"),
        ({"id": "CartPole-v1", "actions": ["left"]}, "has 2 actions"),
        ({"id": "CartPole-v1", "actions": ["go", "go"]}, "none twice"),
        ({"id": "CartPole-v1", "gravity": 3}, "unexpected keyword argument 'gravity'"),
        (DOORKEY | {"facts": DESCRIBE[:-1]}, "did you mean describe"),
    ],
)
def test_what_cannot_work_is_refused(settings, advice):
    with pytest.raises(InputError, match=advice):
        world(**settings)


def test_an_environment_without_a_limit_gets_one():
    play = world(id="CliffWalking-v1").begin(rng := Random(0))
    while not play.over:
        play.take(0, rng)
    assert (len(play.episode.steps), play.episode.terminated) == (1000, False)


def test_a_function_guides_and_the_episode_is_drawn(tmp_path):
    text = "def lean(observation, env): return 'right' if sum(observation[2:]) > 0 else 'left'"
    task = {"type": "gymnasium", "id": "CartPole-v1", "actions": ["left", "right"], "max_steps": 60}
    task["guide"] = f"{written(tmp_path, text, 'mine.py')}:lean"
    outcome = outcome_of(
        {"environment": task, "agent": "guide", "episodes": 1, "evaluation.episodes": 3}
    )
    assert outcome.curve[-1]["score"] == 60
    model, picture = written(tmp_path, outcome.model, "model.json"), tmp_path / "pole.gif"
    assert "--trust-code" in rrl("play", model, status=2).stderr
    rrl("play", model, "--trust-code", "--picture", picture, "--set", "environment.max_steps=3")
    assert picture.read_bytes().startswith(b"GIF")


def test_a_model_imports_a_module_only_on_trust(tmp_path):
    task = {"type": "gymnasium", "id": "gymnasium.envs:FrozenLake-v1"}
    config = {"environment": task, "agent": "random", "episodes": 1, "evaluation.episodes": 1}
    model = written(tmp_path, outcome_of(config).model, "model.json")
    assert "--trust-code" in rrl("evaluate", model, status=2).stderr
