"""The policy agent learns small, optimal policies that carry over to larger worlds."""

from random import Random

import pytest

from rrl.agents.episodes import follow, train
from rrl.agents.policy import PolicyLearning
from tests.commands import outcome_of, written
from tests.features.worlds import world

GALLERY_SIZES = {
    "Rounds": ({}, {"junctions": 20}),
    "Knapsack": ({}, {"items": 20}),
    "Sorting": ({}, {"books": 8}),
}


def last_test(episodes, guided=True, **environment):
    config = {
        "episodes": episodes,
        "agent": "policy",
        "environment": {"type": "blocks", "blocks": "3..5", **environment},
        "evaluation": {"every": episodes, "episodes": 40, "environment": {"blocks": 20}},
    }
    guidance = {"guidance": {"every": 50, "traces": 5, "environment": {"blocks": 10}}}
    return outcome_of(config | guidance if guided else config, seed=100).curve[-1]


@pytest.mark.parametrize("goal", ["stack", "unstack", "clear(A)", "clear(A), clear(B)", "on(A,B)"])
def test_each_goal_is_learned_as_a_few_rules(goal):
    last = last_test(300 if goal == "on(A,B)" else 100, goal=goal)
    assert (last["score"], last["leaves"] <= 10) == (1, True)


@pytest.mark.parametrize("harder", [{"guided": False}, {"spare_steps": 5}])
def test_it_needs_neither_guidance_nor_a_tight_step_limit(harder):
    assert last_test(500, **harder)["score"] >= 0.95


def test_it_follows_an_unannounced_change_of_goal():
    stages = [{"episodes": 150, "environment": {"goal": goal}} for goal in ("stack", "unstack")]
    config = {"environment": {"type": "blocks", "blocks": 4}, "schedule": stages}
    outcome = outcome_of(config | {"agent": "policy", "evaluation": {"every": 150}})
    assert [row["score"] for row in outcome.curve[1:]] == [1, 1]


def test_it_learns_to_draw_with_the_optimal_player():
    stages = [
        {"episodes": 300, "environment": {"opponent": "lookahead"}},
        {"episodes": 700, "environment": {"opponent": "optimal"}},
    ]
    config = {"environment": {"type": "tictactoe"}, "schedule": stages, "agent": "policy"}
    assert outcome_of(config | {"evaluation": {"every": 1000}}, seed=100).curve[-1]["draws"] == 1


LEVERS = """
class Levers:
    def reset(self, rng):
        return tuple(rng.sample("abc", 3))

    def facts(self, state):
        return list(zip(["good", "dull", "ruinous"], state))

    def actions(self, state):
        return [("pull", lever) for lever in "abc"]

    def step(self, state, action, rng):
        return state, [1, 0, -100][state.index(action[1])], True, False
"""


def test_a_large_penalty_does_not_hide_a_small_gain(tmp_path):
    levers = written(tmp_path, LEVERS, "levers.py")
    config = {"episodes": 50, "environment": {"type": f"{levers}:Levers"}, "agent": "policy"}
    assert outcome_of(config).curve[-1]["total_reward"] == 1


def on_larger_worlds(name, episodes, scale=1):
    """The total reward as a share of the guide's, and the rules."""
    small, large = (world(name, **arguments) for arguments in GALLERY_SIZES[name])
    agent, rng = PolicyLearning(PolicyLearning.Settings(), small.bias()), Random(100)
    learn = agent.learn

    def rescaled(episode):
        episode.steps[:] = [step._replace(reward=scale * step.reward) for step in episode.steps]
        learn(episode)

    agent.learn = rescaled
    for _ in range(episodes):
        train(agent, small, rng)
    plays = [large.begin(Random(seed)) for seed in range(20)]
    list(follow(agent, plays, rng))
    guided, guide = [large.begin(Random(seed)) for seed in range(20)], large.guide()
    for play in guided:
        while not play.over:
            play.take(play.place_of(guide.advise(play, rng)), rng)
    own, best = (sum(s.reward for it in each for s in it.episode.steps) for each in (plays, guided))
    return own / best, agent.show()


@pytest.mark.parametrize("name", GALLERY_SIZES)
def test_a_task_with_no_bias_and_no_guidance_is_learned_for_larger_worlds(name):
    share, _ = on_larger_worlds(name, 250)
    assert share == pytest.approx(1, abs=0.1)


def test_the_scale_of_the_rewards_changes_no_rule():
    small, plain, large = (on_larger_worlds("Knapsack", 100, 2.0**it)[1] for it in (-10, 0, 10))
    assert small == plain == large
    assert "1. pack(A) :- " in plain
