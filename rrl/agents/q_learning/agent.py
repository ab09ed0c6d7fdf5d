"""The agent: it explores, replays, and gives its regressor Q-values or gaps to learn."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from rrl.agents.base import Agent, AgentSettings
from rrl.agents.q_learning.exploration import Exploration
from rrl.agents.q_learning.gaps import Gaps
from rrl.agents.q_learning.replay import Replay
from rrl.agents.q_learning.settings import QLearningSettings
from rrl.compilation import Floats
from rrl.environments.base import Episode
from rrl.learner import Format, ModelSize
from rrl.logic.facts import Situation
from rrl.regressors.base import Regressor
from rrl.settings import Settings


class _Progress(Settings):
    """What a saved agent needs, besides its regressor, to go on as it would have."""

    episodes: int = Field(0, ge=0)
    lowest_reward: float = Field(0, le=0)
    highest_reward: float = Field(0, ge=0)
    spread: float = Field(0, ge=0)


class QLearning(Agent):
    Settings: ClassVar[type[AgentSettings]] = QLearningSettings

    def __init__(self, settings: QLearningSettings, regressor: Regressor) -> None:
        self.settings, self.regressor = settings, regressor
        self._exploration, self._replay = Exploration(settings), Replay(settings)
        learns_gaps = settings.targets == "gaps"
        self._gaps = Gaps(settings, regressor, self._exploration) if learns_gaps else None
        self._episodes, self._lowest_reward, self._highest_reward = 0, 0.0, 0.0
        self._rng = Random(0)
        self._prepare()

    @property
    def _scale(self) -> float:
        given: float | None = self.settings.reward_scale
        return given or max(self._highest_reward, -self._lowest_reward) or 1.0

    def _prepare(self) -> None:
        self.regressor.rescale(self._scale)
        unit = self._gaps.spread if self._gaps else 0
        self._exploration.prepare(self._episodes, unit or self._scale, self._rng)

    def explore(self, situation: Situation, rng: Random) -> int:
        return self._exploration.choose(
            situation.choices, lambda: self.predict([situation]).tolist(), rng
        )

    def learn(self, episode: Episode) -> None:
        if not episode.steps:
            return
        rewards = [step.reward for step in episode.steps]
        self._lowest_reward = min(self._lowest_reward, *rewards)
        self._highest_reward = max(self._highest_reward, *rewards)
        self.regressor.rescale(self._scale)
        lessons = self._replay.round_after(episode, self._rng)
        if self._gaps:
            self._gaps.learn(lessons, self._rng)
        else:
            for lesson in lessons:
                self._back_up(lesson.episode)
        self._episodes += 1
        self._exploration.note(episode)
        self._prepare()

    def _back_up(self, episode: Episode) -> None:
        """Goes through the steps last first, with the target r + γ·max Q(s′, a′).

        With a trace, the next step's own target takes the share λ of that maximum's place.
        """
        own, target = self.settings, None
        following = episode.cut_at if own.bootstrap_at_limit else None
        discounts = episode.discounts(own.discount)
        for situation, _, action, reward in reversed(episode.steps):
            value = self._value(following)
            if target is not None:
                value += own.trace * (target - value)
            target = reward + discounts.pop() * value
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
        """Only a user's regressor listens. Emptying the replay memory would harm transfer."""
        self.regressor.announce()

    def counters(self) -> dict[str, int]:
        return self.regressor.counters()

    def size(self) -> ModelSize:
        return self.regressor.size()

    def show(self, format: Format = "text") -> str:
        return self.regressor.show(format)

    def to_json(self) -> dict[str, Any]:
        progress = _Progress(
            episodes=self._episodes,
            lowest_reward=self._lowest_reward,
            highest_reward=self._highest_reward,
            spread=self._gaps.spread if self._gaps else 0,
        )
        return self.regressor.to_json() | {"progress": progress.model_dump()}

    def restore(self, saved: Any) -> None:
        if isinstance(saved, dict) and "progress" in saved:  # which models of format 1 lack
            saved = dict(saved)
            progress = _Progress.model_validate(saved.pop("progress"))
            self._episodes = progress.episodes
            self._lowest_reward = progress.lowest_reward
            self._highest_reward = progress.highest_reward
            if self._gaps:
                self._gaps.resume(progress.spread)
        self.regressor.restore(saved)
        self._prepare()
