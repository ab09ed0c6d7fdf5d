"""Playing episodes: exploring or guided ones to learn from, and frozen greedy ones as tests."""

from collections.abc import Sequence
from random import Random
from typing import Any

from rrl.agents.base import Agent, greedy
from rrl.environments.base import Environment, Episode, Step
from rrl.errors import InputError
from rrl.learner import Learner
from rrl.logic.facts import as_term, pack_fact, split

TESTS_AT_ONCE = 256


class _Play:
    """An episode under way."""

    __slots__ = ("actions", "env", "episode", "limit", "over", "situation", "state")

    def __init__(self, env: Environment[Any], start: Any) -> None:
        self.env, self.state, self.episode = env, start, Episode(start)
        self.limit = env.step_limit(start)
        self.situation, self.actions = env.observe(start)
        self.over = self.episode.terminated = not self.situation.choices

    def take(self, choice: int, rng: Random) -> None:
        action, episode = self.actions[choice], self.episode
        self.state, reward, terminated, truncated = self.env.step(self.state, action, rng)
        episode.steps.append(Step(self.situation, choice, pack_fact(action), reward))
        if not terminated:
            self.situation, self.actions = self.env.observe(self.state)
            terminated = not self.situation.choices
        episode.terminated = terminated
        self.over = terminated or truncated or len(episode.steps) >= self.limit
        if self.over and not terminated:
            episode.cut_at = self.situation

    def guided_choice(self, rng: Random) -> int:
        action = self.env.guide(self.state, rng)
        try:
            return list(split(self.situation.actions)).index(pack_fact(action))
        except ValueError:
            raise InputError(f"the guide chose {as_term(action)}, which is not legal") from None


def train(agent: Agent, env: Environment[Any], rng: Random, guided: bool = False) -> Episode:
    """Plays one episode, and lets the agent learn from it."""
    play = _Play(env, env.reset(rng))
    play.episode.guided = guided
    while not play.over:
        play.take(play.guided_choice(rng) if guided else agent.explore(play.situation, rng), rng)
    agent.learn(play.episode)
    return play.episode


def test(
    learner: Learner, env: Environment[Any], starts: Sequence[Any], rng: Random
) -> list[Episode]:
    """Plays greedily from each start, without learning."""
    episodes: list[Episode] = []
    first = 0
    while first < len(starts):
        # Episodes go in step, to be scored together, as long as they share their static facts.
        plays = [_Play(env, starts[first])]
        static = plays[0].situation.static
        for start in starts[first + 1 : first + TESTS_AT_ONCE]:
            if (play := _Play(env, start)).situation.static != static:
                break
            plays.append(play)
        first += len(plays)
        episodes += [play.episode for play in plays]
        while plays := [play for play in plays if not play.over]:
            values = learner.predict([play.situation for play in plays]).tolist()
            end = 0
            for play in plays:
                start, end = end, end + play.situation.choices
                play.take(greedy(values[start:end], rng), rng)
    return episodes


test.__test__ = False  # type: ignore[attr-defined]  # pytest is not to collect it
