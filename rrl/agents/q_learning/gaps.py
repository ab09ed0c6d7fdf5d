"""Targets that say how much worse an action is than the best one in its state.

Q(s, a) is taken apart into a baseline V(s) and a gap, as in advantage learning, and the
regressor learns the gap alone. Each step's error goes to the action taken and, negated, to a rival
drawn from the same policy. What the two have in common then cancels, so a test gains only if it
tells the actions of one state apart.
"""

import math
from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from rrl.agents.q_learning.baseline import Baseline
from rrl.agents.q_learning.exploration import Exploration
from rrl.agents.q_learning.replay import Lesson
from rrl.agents.q_learning.settings import QLearningSettings
from rrl.compilation import Floats
from rrl.environments.base import Episode
from rrl.logic.facts import Situation, split
from rrl.regressors.base import Regressor

SPREAD_WINDOW = 50  # episodes
MAX_KEPT_ROWS = 200  # a longer episode's features are large, and it is seldom replayed
# Only differences are learned, so each state's best value is drawn towards 0, by this share. A
# stronger pull would distort the differences wherever one leaf serves unlike states.
ANCHORING = 0.2


class Gaps:
    def __init__(
        self, settings: QLearningSettings, regressor: Regressor, exploration: Exploration
    ) -> None:
        self.settings, self.regressor, self.exploration = settings, regressor, exploration
        self.baseline = Baseline(regressor.bias, settings.discount)
        self.spread = 0.0  # by how much returns typically differ from the baseline
        self._measured = 0  # episodes

    def learn(self, lessons: list[Lesson], rng: Random) -> None:
        was_fitted = self.baseline.is_fitted
        pairs = [pair for lesson in lessons for pair in self._examples(lesson, rng)]
        if pairs and was_fitted and self.spread:
            examples, targets = zip(*pairs, strict=True)
            self.regressor.learn(examples, np.array(targets))

    def _examples(self, lesson: Lesson, rng: Random) -> Iterator[tuple[Situation, float]]:
        episode = lesson.episode
        states = [step.situation for step in episode.steps]
        predicted = iter(self.regressor.predict(states).tolist())
        gaps = [list(islice(predicted, state.choices)) for state in states]
        taken = [own[step.choice] - max(own) for own, step in zip(gaps, episode.steps, strict=True)]
        features = self._features(lesson, states)
        values = self.baseline.predict(features)
        returns = np.array(self._returns(episode, values.tolist(), taken))
        advantages = returns - values[: len(states)]
        if lesson.is_new:
            lesson.is_new = False
            self._measure(float(np.mean(advantages**2)))
            self.baseline.learn(features[: len(states)], returns - taken)
        for step, own, advantage in zip(episode.steps, gaps, advantages.tolist(), strict=True):
            rival = self.exploration.choose(len(own), own.copy, rng)
            if rival != step.choice:
                # The baseline knows little of the worlds that only a guide has played in.
                error = max(advantage, self.spread) if episode.guided else advantage
                error -= own[step.choice] - max(own)
                drift = ANCHORING * max(own)
                other = next(islice(split(step.situation.actions), rival, None))
                yield step.situation.only(step.action), own[step.choice] - drift + error
                yield step.situation.only(other), own[rival] - drift - error

    def _features(self, lesson: Lesson, states: list[Situation]) -> Floats:
        if lesson.features is not None:
            return lesson.features
        cut = lesson.episode.cut_at if self.settings.bootstrap_at_limit else None
        features = self.baseline.features([*states, cut] if cut else states)
        lesson.features = features if len(states) <= MAX_KEPT_ROWS else None
        return features

    def _returns(self, episode: Episode, values: list[float], taken: list[float]) -> list[float]:
        """λ-returns, with the known cost of each later exploring step added back, as in Q*(λ).
        With λ = 0 they are r + γ·max Q(s′, a′)."""
        own, returns = self.settings, []
        discounts = episode.discounts(own.discount)
        following = values[-1] if len(values) > len(taken) else 0.0
        for time in reversed(range(len(taken))):
            returns.append(episode.steps[time].reward + discounts[time] * following)
            following = values[time] + own.trace * (returns[-1] - values[time] - taken[time])
        return returns[::-1]

    def _measure(self, mean_square: float) -> None:
        if self.baseline.is_fitted:
            self._measured = min(self._measured + 1, SPREAD_WINDOW)
            variance = self.spread**2 + (mean_square - self.spread**2) / self._measured
            self.spread = math.sqrt(max(variance, 0))

    def resume(self, spread: float) -> None:
        self.spread, self._measured = spread, SPREAD_WINDOW * bool(spread)
