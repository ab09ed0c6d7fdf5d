"""What every agent offers to the loop that plays episodes."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

from pydantic import Field

from rrl.environments.base import Episode
from rrl.learner import Learner
from rrl.logic.facts import Situation
from rrl.settings import Settings

TIE = 1e-9  # values this close differ only by rounding


class AgentSettings(Settings):
    type: str
    discount: float = Field(0.9, gt=0, le=1)


class Agent(Learner):
    Settings: ClassVar[type[AgentSettings]]
    settings: Any

    @abstractmethod
    def explore(self, situation: Situation, rng: Random) -> int:
        """The place of the action to take in training."""

    @abstractmethod
    def learn(self, episode: Episode) -> None: ...


def greedy(values: Sequence[float], rng: Random) -> int:
    """Ties are broken at random: the order of the actions could flatter a learner."""
    enough = max(values) - TIE
    best = [place for place, value in enumerate(values) if value >= enough]
    return best[int(rng.random() * len(best))]


def boltzmann(values: Sequence[float], temperature: float, rng: Random) -> int:
    highest = max(values)
    weights = [math.exp((value - highest) / temperature) for value in values]
    return rng.choices(range(len(values)), weights)[0]
