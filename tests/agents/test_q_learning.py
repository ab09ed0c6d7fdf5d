"""Q-learning's targets and exploration."""

import json
import math
from collections import Counter
from random import Random

import numpy as np
import pytest

from rrl import RIB, TG, example
from rrl.agents import episodes
from rrl.agents.base import boltzmann
from rrl.agents.q_learning import QLearning, QLearningSettings
from rrl.agents.q_learning.replay import Replay
from rrl.config.design import load_design
from rrl.config.resolved import Briefing
from rrl.environments.base import Episode, Step
from rrl.environments.blocks import Blocks

CHORES = """
class Chores:
    '''Noisy costs: a chore in season costs less, and a state's own cost swamps the difference.'''

    max_steps = 4

    def __init__(self, scale=1):
        self.scale = scale

    def reset(self, rng):
        return rng.randrange(4), rng.randrange(3)

    def facts(self, state):
        return [("in_season", f"c{state[0]}"), ("weather", ("dry", "wet", "icy")[state[1]])]

    def actions(self, state):
        return [("do", f"c{number}") for number in range(4)]

    def step(self, state, action, rng):
        cost = 2 * state[1] + (action[1] != f"c{state[0]}") + rng.random()
        return self.reset(rng), -cost * self.scale, False, False
"""
WORLD = Blocks(Blocks.Settings(type="blocks", goal="unstack", blocks=4))


def exact_agent(**settings):
    """With so large an M, RIB is a table."""
    table = RIB(metric=WORLD.metric(), max_variance=1e6, elimination="contradicted")
    return QLearning(QLearningSettings(**settings), table)


def test_one_guided_trace_passes_its_reward_all_the_way_back():
    agent = exact_agent(discount=0.5)
    steps = episodes.train(agent, WORLD.guide(), Random(0)).steps
    values = agent.predict([step.situation.only(step.action) for step in reversed(steps)])
    assert len(steps) > 1
    assert values.tolist() == [0.5**left for left in range(len(steps))]


def test_random_play_converges_on_the_optimal_values():
    agent, rng = exact_agent(exploration="epsilon-greedy", epsilon=1), Random(0)
    for _ in range(1500):
        episodes.train(agent, WORLD, rng)
    for state in WORLD.test_starts(30, rng):
        situation, actions = WORLD.observe(state)
        left = [WORLD.fewest_steps(WORLD.step(state, action, rng)[0]) for action in actions]
        assert agent.predict([situation]) == pytest.approx([0.9**steps for steps in left])


def test_without_bootstrapping_the_step_limit_ends_the_rewards():
    agent, rng = exact_agent(bootstrap_at_limit=False), Random(0)
    played = (episodes.train(agent, WORLD, rng) for _ in range(300))
    last = (episode.steps[-1] for episode in played if not episode.terminated)
    assert {agent.predict([step.situation.only(step.action)])[0] for step in last} == {0}


def test_boltzmann_chooses_in_proportion_to_the_exponentials():
    rng = Random(0)
    counts = Counter(boltzmann([1000, 1000.1], 0.1, rng) for _ in range(5000))
    assert counts[1] / counts[0] == pytest.approx(math.e, rel=0.1)


def test_a_full_trace_gives_each_step_the_return_that_followed_it():
    agent, rng = exact_agent(trace=1, bootstrap_at_limit=False, temperature=10), Random(0)
    for _ in range(100):
        episode = episodes.train(agent, WORLD, rng)
        first = episode.steps[0]
        expected = episode.terminated * 0.9 ** (len(episode.steps) - 1)
        assert agent.predict([first.situation.only(first.action)]) == pytest.approx([expected])


def test_replay_repeats_recent_and_rewarded_episodes_while_it_remembers_them():
    leaf = TG(WORLD.bias(), min_samples=10**6)
    agent, rng = (
        QLearning(QLearningSettings(replay=2, replay_rewarded=4, memory=1), leaf),
        Random(0),
    )
    first, *_ = steps = episodes.train(agent, WORLD.guide(), rng).steps
    assert f"({7 * len(steps)} updates)" in agent.show()
    agent.learn(Episode(None, [first._replace(reward=0.0)]))
    assert f"({7 * len(steps) + 3} updates)" in agent.show()


def test_a_rare_success_is_replayed_however_long_the_episodes_are():
    replay, rng = Replay(QLearningSettings(replay_rewarded=1, replay_steps=5)), Random(0)
    success, failure = (Episode(None, [Step(example([]), 0, b"", it)] * 10) for it in (1, 0))
    rounds = [replay.round_after(it, rng) for it in (success, failure, failure)]
    assert [len(lessons) for lessons in rounds] == [1, 1, 2]


def test_nothing_is_discounted_between_the_choices_of_a_joint_action():
    agent, rng = exact_agent(), Random(0)
    steps = max(
        (episodes.train(exact_agent(), WORLD.guide(), rng).steps for _ in range(9)), key=len
    )
    agent.learn(Episode(None, steps, terminated=True, instants={0}))
    first = steps[0].situation.only(steps[0].action)
    assert agent.predict([first]) == pytest.approx([0.9 ** (len(steps) - 2)])


@pytest.fixture(scope="module")
def chores(tmp_path_factory):
    """Makes a world, and an agent with the defaults for it."""
    (folder := tmp_path_factory.mktemp("chores")).joinpath("chores.py").write_text(CHORES)

    def make(regressor, scale=1, **agent):
        config = {"environment": {"type": "chores.py:Chores", "scale": scale}, "agent": agent}
        (folder / "c.yaml").write_text(json.dumps(config | {"regressor": regressor}))
        run = load_design(folder / "c.yaml").variants[0].config
        world = run.stages[0].task.cls(run.stages[0].task.settings)
        return world, run.learning.build(Briefing(world.bias(), None, ()))

    return make


def values_after(count, world, agent, seed=0):
    """Of each action in some states, whose right action comes first."""
    rng = Random(seed)
    for _ in range(count):
        episodes.train(agent, world, rng)
    states = [[("in_season", "c0"), ("weather", name)] for name in ("dry", "wet", "icy")]
    examples = [example(state, ("do", f"c{n}")) for state in states for n in range(4)]
    return agent.predict(examples).reshape(3, 4)


@pytest.mark.parametrize("regressor", ["tg", "tgr", "rib", "trendi", "kbr"])
def test_gaps_are_learned_at_any_scale_and_survive_a_restore(chores, regressor):
    world, agent = chores(regressor)
    values = values_after(150, world, agent)
    assert values[:, :1] - values[:, 1:] == pytest.approx(np.ones((3, 3)), abs=0.6)
    assert values_after(150, *chores(regressor, 2**-20)) * 2**20 == pytest.approx(values)

    _, restored = chores(regressor)
    restored.restore(json.loads(json.dumps(agent.to_json())))
    assert values_after(0, world, restored).tolist() == values.tolist()
    for seed in range(10):
        later = values_after(5, world, restored, seed)
        assert (later[:, :1] > later[:, 1:]).all()
    assert later.tolist() != values.tolist()


def test_the_papers_temperature_and_maximum_variance_follow_the_rewards(chores):
    rib = {"type": "rib", "distance": "walks", "prediction": "envelope", "elimination": "dominated"}
    small, large = (
        values_after(20, *chores(rib, scale, targets="q-values", exploration="boltzmann"))
        for scale in (2**-10, 2**10)
    )
    assert np.ptp(small) > 0
    assert small * 2**20 == pytest.approx(large)
