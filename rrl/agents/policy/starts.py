"""Makes returns comparable where some starts recur, and are easier than others."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from rrl.environments.base import Episode

PATIENCE = 0.995  # of two lists that earn the same, the quicker wins


class Trial(NamedTuple):
    start: int  # a hash
    total: float

    @classmethod
    def of(cls, episode: Episode) -> Trial:
        timed = zip(episode.steps, episode.times(), strict=False)
        total = sum(step.reward * PATIENCE**time for step, time in timed)
        return cls(hash(episode.steps[0].situation), total)


class Starts:
    def __init__(self) -> None:
        self._guided: dict[int, float] = defaultdict(float)  # the guide's mean return
        self._visits = Counter[int]()

    def hear_of(self, guided: Trial) -> None:
        start, total = guided
        self._visits[start] += 1
        self._guided[start] += (total - self._guided[start]) / self._visits[start]

    def returns(self, players: Sequence[Sequence[Trial]]) -> list[list[float]]:
        """Each player's totals, less what their starts explain. That is judged by a guide's play
        from the same start, or else by all other trials from there."""
        means = [fmean([it.total for it in trials] or [0]) for trials in players]
        luck: dict[int, float] = defaultdict(float)
        visits = Counter[int]()
        for trials, mean in zip(players, means, strict=True):
            for start, total in trials:
                luck[start] += total - mean
                visits[start] += 1
        usual = fmean([self._guided[it] for it in visits if it in self._guided] or [0])

        def ease(trial: Trial, mean: float) -> float:
            if trial.start in self._guided:
                return self._guided[trial.start] - usual
            if len(visits) == 1:
                return 0
            return (luck[trial.start] - (trial.total - mean)) / visits[trial.start]

        return [
            [trial.total - ease(trial, mean) for trial in trials]
            for trials, mean in zip(players, means, strict=True)
        ]
