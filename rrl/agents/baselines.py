"""Agents that do not learn, to measure the others against."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import Any, ClassVar

import numpy as np

from rrl.agents.base import Agent, AgentSettings
from rrl.compilation import Floats
from rrl.environments.base import Episode, Guide, Play
from rrl.errors import InputError
from rrl.learner import Format, ModelSize
from rrl.logic.facts import Situation


class Baseline(Agent):
    """A run only tests it, and a figure draws it as a reference line."""

    Settings: ClassVar[type[AgentSettings]] = AgentSettings
    description: ClassVar[str]
    needs_bias = False

    def __init__(self, settings: AgentSettings) -> None:
        self.settings = settings

    def explore(self, situation: Situation, rng: Random) -> int:
        return rng.randrange(situation.choices)

    def learn(self, episode: Episode) -> None:
        pass

    def size(self) -> ModelSize:
        return ModelSize()

    def show(self, format: Format = "text") -> str:
        if format != "text":
            raise InputError(f"the {self.settings.type} agent has no tree, and shows only as text")
        return self.description

    def to_json(self) -> dict[str, Any]:
        return {}

    def restore(self, saved: Any) -> None:
        pass


class RandomPlay(Baseline):
    description = "Takes any legal action, each with the same chance."

    def predict(self, situations: Sequence[Situation]) -> Floats:
        return np.zeros(sum(situation.choices for situation in situations))


class Guided(Baseline):
    """`guide` gives that of the task under test."""

    description = "Follows the task's own guide."

    def __init__(self, settings: AgentSettings, guide: Callable[[], Guide]) -> None:
        super().__init__(settings)
        self._guide = guide

    def rankings(self, plays: Sequence[Play], rng: Random) -> Iterator[Iterable[int]]:
        advise = self._guide().advise
        return ([play.place_of(advise(play, rng))] for play in plays)

    def predict(self, situations: Sequence[Situation]) -> Floats:
        raise InputError("a guide needs the world's own state, and gives no values for facts")
