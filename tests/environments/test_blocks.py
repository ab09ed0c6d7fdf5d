"""The blocks world, against breadth-first search over its facts."""

from collections import Counter
from random import Random

import pytest
from scipy.stats import chisquare

from rrl.agents import episodes
from rrl.agents.q_learning import QLearning, QLearningSettings
from rrl.environments.blocks.world import GOALS, Blocks, State
from rrl.regressors.tg import TG

ARRANGEMENTS = {3: 13, 4: 73, 5: 501}  # OEIS A000262


def world(goal, blocks, **settings):
    return Blocks(Blocks.Settings(type="blocks", goal=goal, blocks=blocks, **settings))


def supports(env, state):
    return frozenset(fact[1:] for fact in env.facts(state) if fact[0] == "on")


def is_goal(goal, on, named):
    below = [support for _, support in on]
    if goal == "stack":
        return below.count("floor") == 1
    if goal == "unstack":
        return set(below) == {"floor"}
    return named in on if goal == "on(A,B)" else not set(named) & set(below)


def moves(on):
    """Each legal move, and where it leads."""
    below = dict(on)
    clear = below.keys() - below.values()
    return {
        ("move", block, target): frozenset((below | {block: target}).items())
        for block in clear
        for target in (clear | {"floor"}) - {block, below[block]}
    }


def searched_steps(goal, on, named):
    seen, frontier, steps = {on}, {on}, 0
    while not any(is_goal(goal, each, named) for each in frontier):
        frontier = {after for each in frontier for after in moves(each).values()} - seen
        seen |= frontier
        steps += 1
    return steps


@pytest.mark.parametrize("goal", GOALS)
def test_moves_rewards_and_fewest_steps_agree_with_search(goal):
    env, rng = world(goal, "2..5"), Random(0)
    for _ in range(150):
        state = env.reset(rng)
        on = supports(env, state)
        assert env.fewest_steps(state) == searched_steps(goal, on, state.named) > 0
        assert sorted(env.actions(state)) == sorted(moves(on))
        for move, expected in moves(on).items():
            after, reward, terminated, _ = env.step(state, move, rng)
            assert supports(env, after) == expected
            assert reward == terminated == is_goal(goal, expected, state.named)


@pytest.mark.parametrize("blocks", ARRANGEMENTS)
def test_starts_are_uniform_over_all_arrangements_but_the_goal(blocks):
    env, rng = world("unstack", blocks), Random(0)
    counts = Counter(supports(env, env.reset(rng)) for _ in range(30 * ARRANGEMENTS[blocks]))
    assert len(counts) == ARRANGEMENTS[blocks] - 1
    assert chisquare(list(counts.values())).pvalue > 0.01


def blank_agent(env):
    return QLearning(QLearningSettings(), TG(env.bias()))


@pytest.mark.parametrize("goal", GOALS)
def test_guided_traces_are_optimal(goal):
    env, rng = world(goal, 10, spare_steps=3), Random(0)
    agent = blank_agent(env)
    for _ in range(10):
        assert env.measures(episodes.train(agent, env.guide(), rng)) == {"score": 1}


def played_from(env, start, count):
    plays = [env.play_from(start) for _ in range(count)]
    list(episodes.follow(blank_agent(env), plays, Random(0)))
    return [play.episode for play in plays]


def test_spare_steps_earn_the_reward_but_not_the_score():
    env, start = world("unstack", 3, spare_steps=2), State((("a", "b"), ("c",)), ())
    played = played_from(env, start, 300)
    outcomes = {(len(e.steps), e.steps[-1].reward, env.measures(e)["score"]) for e in played}
    assert outcomes == {(1, 1, 1), (2, 1, 0), (3, 1, 0), (3, 0, 0)}


def test_ties_are_broken_evenly():
    env, start = world("stack", 3), State((("a",), ("b",), ("c",)), ())
    played = played_from(env, start, 600)
    counts = Counter(episode.steps[0].choice for episode in played)
    assert len(counts) == 6
    assert chisquare(list(counts.values())).pvalue > 0.01
