"""Q-learning's targets and exploration."""

import math
from collections import Counter
from random import Random

import pytest

from rrl import RIB, TG
from rrl.agents import episodes
from rrl.agents.base import boltzmann
from rrl.agents.q_learning import QLearning, QLearningSettings
from rrl.environments.base import Episode
from rrl.environments.blocks import Blocks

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


def test_replay_repeats_recent_and_rewarded_episodes_until_a_change_is_announced():
    leaf = TG(WORLD.bias(), min_samples=10**6)
    agent, rng = (
        QLearning(QLearningSettings(replay=2, replay_rewarded=4), leaf),
        Random(0),
    )
    first, *_ = steps = episodes.train(agent, WORLD.guide(), rng).steps
    assert f"({7 * len(steps)} examples)" in agent.show()
    agent.announce()
    agent.learn(Episode(None, [first._replace(reward=0.0)]))
    assert f"({7 * len(steps) + 3} examples)" in agent.show()
