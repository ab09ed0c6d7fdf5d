"""Relational Q-learning: a first-order regressor stands in for the table of Q-values."""

from collections import deque
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from rrl.agents.base import Agent, AgentSettings, boltzmann, greedy
from rrl.compilation import Floats
from rrl.environments.base import Episode
from rrl.learner import Format, ModelSize
from rrl.logic.facts import Situation
from rrl.regressors.base import Regressor


class QLearningSettings(AgentSettings):
    type: str = "q-learning"
    exploration: Literal["boltzmann", "epsilon-greedy"] = "boltzmann"
    temperature: float = Field(0.1, gt=0)
    epsilon: float = Field(0.3, ge=0, le=1)
    bootstrap_at_limit: bool = True  # or else a truncated episode counts as over
    # Beyond the papers, whose Q-learning has these three at 0.
    trace: float = Field(0.0, ge=0, le=1)  # λ
    replay: int = Field(0, ge=0, le=100)  # recent episodes learned again after each new one
    replay_rewarded: int = Field(0, ge=0, le=100)  # the same, of those with a positive reward
    memory: int = Field(250, ge=1, le=100_000)  # how many episodes count as recent


class QLearning(Agent):
    Settings: ClassVar[type[AgentSettings]] = QLearningSettings

    def __init__(self, settings: QLearningSettings, regressor: Regressor) -> None:
        self.settings, self.regressor = settings, regressor
        self._lowest_reward = 0.0
        self._recent: deque[Episode] = deque(maxlen=settings.memory)
        self._rewarded: deque[Episode] = deque()  # among the recent ones
        self._rng = Random(0)

    def explore(self, situation: Situation, rng: Random) -> int:
        own = self.settings
        if own.exploration == "boltzmann":
            return boltzmann(self.predict([situation]).tolist(), own.temperature, rng)
        if rng.random() < own.epsilon:
            return rng.randrange(situation.choices)
        return greedy(self.predict([situation]).tolist(), rng)

    def learn(self, episode: Episode) -> None:
        own, lessons = self.settings, [episode]
        if own.replay or own.replay_rewarded:
            self._remember(episode)
            lessons += self._rng.choices(self._recent, k=own.replay)
            if self._rewarded:
                lessons += self._rng.choices(self._rewarded, k=own.replay_rewarded)
        for lesson in lessons:
            self._back_up(lesson)

    def _remember(self, episode: Episode) -> None:
        is_full = len(self._recent) == self._recent.maxlen
        if is_full and self._rewarded and self._rewarded[0] is self._recent[0]:
            self._rewarded.popleft()
        self._recent.append(episode)
        if any(step.reward > 0 for step in episode.steps):
            self._rewarded.append(episode)

    def _back_up(self, episode: Episode) -> None:
        """Goes through the steps last first, with the target r + γ·max Q(s′, a′).

        With a trace, the next step's own target takes the share λ of that maximum's place.
        """
        own, target = self.settings, None
        following = episode.cut_at if own.bootstrap_at_limit else None
        for situation, _, action, reward in reversed(episode.steps):
            self._lowest_reward = min(self._lowest_reward, reward)
            value = self._value(following)
            if target is not None:
                value += own.trace * (target - value)
            target = reward + own.discount * value
            self.regressor.learn([situation.only(action)], np.array([target]))
            following = situation

    def _value(self, situation: Situation | None) -> float:
        if situation is None:
            return 0.0
        # A regressor may predict less than any sequence of the rewards seen could add up to.
        least = self._lowest_reward / max(1 - self.settings.discount, 1e-9)
        value: float = max(least, *self.predict([situation]).tolist())
        return value

    def predict(self, situations: Sequence[Situation]) -> Floats:
        return self.regressor.predict(situations)

    def announce(self) -> None:
        self._recent.clear()
        self._rewarded.clear()
        self.regressor.announce()

    def counters(self) -> dict[str, int]:
        return self.regressor.counters()

    def size(self) -> ModelSize:
        return self.regressor.size()

    def show(self, format: Format = "text") -> str:
        return self.regressor.show(format)

    def to_json(self) -> dict[str, Any]:
        return self.regressor.to_json()

    def restore(self, saved: Any) -> None:
        self.regressor.restore(saved)
