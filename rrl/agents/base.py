"""What every agent offers to the loop that plays episodes."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from rrl.compilation import Floats
from rrl.environments.base import Episode, Play
from rrl.learner import Learner
from rrl.logic.facts import Situation
from rrl.settings import Settings

TIE = 1e-9  # values this close differ only by rounding
FEW_ACTIONS = 64  # below this, a list is quicker than an array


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

    def rankings(self, plays: Sequence[Play], rng: Random) -> Iterator[Iterable[int]]:
        """For each episode, the places of its actions, best first. Mostly the first is enough."""
        values, end = self.predict([play.situation for play in plays]), 0
        for play in plays:
            start, end = end, end + play.situation.choices
            ranking = best_first(own := values[start:end], rng)
            yield _with_hunches(ranking, own, play.hunches) if play.hunches else ranking


def greedy(values: Sequence[float], rng: Random) -> int:
    """Ties are broken at random: the order of the actions could flatter a learner."""
    enough = max(values) - TIE
    best = [place for place, value in enumerate(values) if value >= enough]
    return best[int(rng.random() * len(best))]


def best_first(values: Floats, rng: Random) -> Iterator[int]:
    """Only those who ask for a second choice pay for a sort."""
    if len(values) < FEW_ACTIONS:
        first = greedy(values.tolist(), rng)
    else:
        best = np.flatnonzero(values >= values.max() - TIE)
        first = int(best[int(rng.random() * len(best))])
    yield first
    lots = np.random.default_rng(rng.getrandbits(64)).random(len(values))
    yield from (place for place in np.lexsort((lots, -values)).tolist() if place != first)


def _with_hunches(
    ranking: Iterator[int], values: Floats, hunches: Callable[[], Iterable[int]]
) -> Iterator[int]:
    """They come before the other actions of the lowest value."""
    for place in ranking:
        if values[place] <= values.min() + TIE:
            yield from chain(hunches(), [place], ranking)
        else:
            yield place


def boltzmann(values: Sequence[float], temperature: float, rng: Random) -> int:
    highest = max(values)
    weights = [math.exp((value - highest) / temperature) for value in values]
    return rng.choices(range(len(values)), weights)[0]
