"""The choice of an action in training."""

from collections.abc import Callable, Sequence
from random import Random

from rrl.agents.base import boltzmann, greedy
from rrl.agents.q_learning.settings import QLearningSettings
from rrl.environments.base import Episode


class Exploration:
    def __init__(self, settings: QLearningSettings) -> None:
        self.settings = settings
        self.unit = 1.0  # of the values
        self._unrewarded = 0  # episodes in a row
        self.epsilon = settings.epsilon if settings.exploration == "epsilon-greedy" else 0.0

    def note(self, episode: Episode) -> None:
        """With `patience`, Boltzmann exploration gives way to `epsilon` while rewards stay away."""
        own = self.settings
        if own.exploration == "boltzmann" and own.patience and not episode.guided:
            rewarded = any(step.reward > 0 for step in episode.steps)
            self._unrewarded = 0 if rewarded else self._unrewarded + 1
            self.epsilon = own.epsilon * (self._unrewarded >= own.patience)

    def prepare(self, episodes: int, unit: float, rng: Random) -> None:
        """For the episode after so many. `mixed` makes some nearly greedy, to finish a long chain
        of steps, and some nearly random, to try again what an early penalty has put it off."""
        own, self.unit = self.settings, unit or 1.0
        if own.exploration == "mixed":
            early = own.warm_up / (own.warm_up + episodes + 1)
            self.epsilon = max(own.least_epsilon ** rng.random(), early)

    def choose(self, choices: int, values: Callable[[], Sequence[float]], rng: Random) -> int:
        """A random action needs no values, which are costly."""
        own = self.settings
        if (self.epsilon or own.exploration != "boltzmann") and rng.random() < self.epsilon:
            return rng.randrange(choices)
        if own.exploration == "epsilon-greedy":
            return greedy([value / self.unit for value in values()], rng)
        return boltzmann(values(), own.temperature * self.unit, rng)
