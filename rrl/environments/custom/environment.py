"""The two kinds of user's class: one whose states are values, and one that keeps its own state."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any, Literal

from rrl.environments.base import Environment, Episode, Guide, NoGuide, Play, ValueEnvironment
from rrl.environments.custom.checked import CheckedWorld
from rrl.environments.custom.distance import OwnDistance
from rrl.environments.custom.probing import has_value_states
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.facts import Fact, Situation
from rrl.settings import SourceFile
from rrl.task import Metric, TaskSettings
from rrl.user_code.code import ClassSettings


class CustomSettings(TaskSettings, ClassSettings):
    model_config = ClassSettings.model_config

    score_by: Literal["total_reward", "success"] = "total_reward"  # without a method `score`


class Custom(Environment):
    """Becomes one of the two classes below, by what a few episodes show."""

    Settings = CustomSettings
    settings: CustomSettings
    world: CheckedWorld

    def __new__(cls, settings: CustomSettings) -> Custom:
        world = CheckedWorld(settings)
        self = super().__new__(_WithValues if has_value_states(world) else _Stateful)
        self.world = world
        return self

    def __init__(self, settings: CustomSettings) -> None:
        super().__init__(settings)
        self._has_score = self.world.has("score")
        if not self._has_score:
            is_reward = settings.score_by == "total_reward"
            self.score_name = "Total reward" if is_reward else "Share ended on a positive reward"

    def measures(self, episode: Episode) -> dict[str, float]:
        rewards = [step.reward for step in episode.steps]
        score = total = math.fsum(rewards)
        if self._has_score:
            score = self.world.score(rewards.copy(), episode.terminated)
        elif self.settings.score_by == "success":
            score = float(episode.terminated and bool(rewards) and rewards[-1] > 0)
        return {"score": score, "total_reward": total, "steps": len(rewards)}

    def notes(self) -> list[str]:
        is_idle = self._has_score and self.settings.score_by == "success"
        return [f"score_by has no effect, since {self.world.name} has a method score"] * is_idle

    def guide(self, plans: Sequence[SourceFile] = ()) -> Guide:
        if not self.world.has("guide"):
            raise NoGuide(f"{self.world.name} has no method guide; add one, or do without")
        if plans:
            raise InputError(f"plans guide PDDL problems, not {self.world.name}")
        return Guide(self.begin, lambda play, rng: self.world.advice(play.state, rng))

    def metric(self) -> Metric | None:
        return OwnDistance(self.world.distance) if self.world.has("distance") else None

    def default_bias(self) -> Bias:
        text = self.world.attribute("bias")
        if text is None:
            return super().default_bias()
        if not isinstance(text, str):
            raise self.world.fault("bias", "must be a string of type, action and rmode lines")
        return Bias(text, f"{self.world.name}.bias")


class _WithValues(Custom, ValueEnvironment[Any]):
    def reset(self, rng: Random) -> Any:
        return self.world.reset(rng)

    def facts(self, state: Any) -> list[Fact]:
        return self.world.facts(state)

    def actions(self, state: Any) -> list[Fact]:
        return self.world.actions(state)

    def observe(self, state: Any) -> tuple[Situation, Sequence[Fact]]:
        return self.world.observe(state)

    def step(self, state: Any, action: Any, rng: Random) -> tuple[Any, float, bool, bool]:
        return self.world.step(state, action, rng)

    def step_limit(self, start: Any) -> int:
        return self.world.max_steps


class _Stateful(Custom):
    """It plays one episode at a time, and is never asked about an earlier state."""

    def begin(self, rng: Random) -> Play:
        return _StatefulPlay(self.world, rng)


class _StatefulPlay(Play):
    __slots__ = ("state", "world")

    def __init__(self, world: CheckedWorld, rng: Random) -> None:
        self.world, self.state = world, world.reset(rng)
        super().__init__(None, world.max_steps)

    def observe(self) -> tuple[Situation, Sequence[Fact]]:
        return self.world.observe(self.state)

    def advance(self, action: Any, rng: Random) -> tuple[float, bool, bool]:
        self.state, reward, terminated, truncated = self.world.step(self.state, action, rng)
        return reward, terminated, truncated
