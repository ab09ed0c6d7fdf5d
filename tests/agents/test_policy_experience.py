"""What the policy agent remembers of its episodes, and the lessons that it draws."""

import pytest

from rrl.agents.policy.experience import Experience
from rrl.environments.base import Episode, Step
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, pack, unpack


def episode(*steps, reward=1.0, guided=False, ends=True):
    """Each step is a numbered place, and whether it takes `safe` (0) or `short` (1) there."""
    seen = [Situation(pack([("at", place)]), pack(["safe", "short"]), 2) for place, _ in steps]
    rewards = [0.0] * (len(steps) - 1) + [reward]
    taken = [Step(s, step[1], b"", r) for s, step, r in zip(seen, steps, rewards, strict=True)]
    return Episode(None, taken, ends, None if ends else seen[-1], guided)


def good_actions(experience, cautious=False):
    lessons = experience.lessons(0.9, 500, cautious)
    places = (unpack(state.situation.facts)[0].args[0] for state in lessons.states)
    return dict(zip(places, lessons.good.reshape(-1, 2).argmax(axis=1).tolist(), strict=True))


@pytest.mark.parametrize(("cautious", "after"), [(False, {0: 1, 1: 0}), (True, {0: 0, 1: 0})])
def test_a_shortcut_beats_the_guide_until_a_cautious_agent_meets_a_dead_end(cautious, after):
    experience = Experience(Bias(""), deterministic=True, max_actions=100)
    experience.add(episode((0, 0), (1, 0), guided=True))
    experience.add(episode((0, 1)))
    assert good_actions(experience, cautious) == {0: 1, 1: 0}
    experience.add(episode((1, 1), reward=0.0))
    assert good_actions(experience, cautious) == after


def test_long_failures_do_not_crowd_out_the_guide():
    experience = Experience(Bias(""), deterministic=True, max_actions=20)
    experience.add(episode((0, 1), guided=True))
    experience.add(episode(*((place, 0) for place in range(1, 100)), reward=0.0, ends=False))
    assert experience.rows_held <= 20
    assert good_actions(experience) == {0: 1}


def test_interchangeable_actions_are_remembered_once():
    balls = [f"b{number}" for number in range(9)]
    facts = pack([("red", "b0"), *(("ball", ball) for ball in balls)])
    situation = Situation(facts, pack(("take", ball) for ball in balls), len(balls))
    experience = Experience(Bias(""), deterministic=True, max_actions=100)
    experience.add(Episode(None, [Step(situation, 4, b"", 1.0)], terminated=True))
    lessons = experience.lessons(0.9, 500, cautious=False)
    red, other = unpack(lessons.states[0].situation.actions)
    assert red.args == ("b0",) != other.args
    assert lessons.good.tolist() == [False, True]
