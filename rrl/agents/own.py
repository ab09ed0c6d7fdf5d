"""An agent that is a user's class, with `act(facts, actions, rng, training)` and `learn(steps)`."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple

from rrl.agents.base import Agent
from rrl.compilation import Floats
from rrl.environments.base import Episode, Play
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.user_code.code import ClassSettings
from rrl.user_code.learner import OwnLearner
from rrl.user_code.plain import PlainFact, plain_actions, plain_fact, plain_facts

_REQUIRED = {"act": ("facts", "actions", "rng", "training"), "learn": ("steps",)}


class Step(NamedTuple):
    facts: frozenset[PlainFact]
    actions: list[PlainFact]
    action: PlainFact
    reward: float
    terminated: bool
    truncated: bool


class OwnAgent(OwnLearner, Agent):
    Settings: ClassVar[Any] = ClassSettings

    def __init__(self, settings: ClassSettings, bias: Bias) -> None:
        self.settings = settings
        self._load(settings, _REQUIRED, bias)

    def explore(self, situation: Situation, rng: Random) -> int:
        return self._ask(situation, plain_actions(situation.actions), rng, training=True)

    def rankings(self, plays: Sequence[Play], rng: Random) -> Iterator[Iterable[int]]:
        return (self._ranking(play.situation, rng) for play in plays)

    def _ranking(self, situation: Situation, rng: Random) -> Iterator[int]:
        """Its next best action is the one that it takes when the better ones are not offered."""
        actions, places = list(plain_actions(situation.actions)), list(range(situation.choices))
        while actions:
            chosen = self._ask(situation, actions, rng, training=False)
            del actions[chosen]
            yield places.pop(chosen)

    def _ask(
        self, situation: Situation, actions: Sequence[PlainFact], rng: Random, training: bool
    ) -> int:
        facts = plain_facts(situation.facts, situation.static)
        action = self.own.call(self.own.object.act, facts, list(actions), rng, training)
        if not isinstance(action, tuple) or action not in actions:
            problem = f"gave {action!r:.200}, which is not one of its actions, such as {actions[0]}"
            raise self.own.fault("act", problem)
        return actions.index(action)

    def learn(self, episode: Episode) -> None:
        steps = [
            Step(
                plain_facts(step.situation.facts, step.situation.static),
                list(plain_actions(step.situation.actions)),
                plain_fact(step.action),
                step.reward,
                terminated=False,
                truncated=False,
            )
            for step in episode.steps
        ]
        if steps:
            ended = episode.terminated
            steps[-1] = steps[-1]._replace(terminated=ended, truncated=not ended)
            self.own.call(self.own.object.learn, steps)

    def predict(self, situations: Sequence[Situation]) -> Floats:
        raise InputError(f"{self.own.name} chooses actions and gives them no values; use act")
