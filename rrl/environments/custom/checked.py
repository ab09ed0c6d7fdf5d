"""Passes each call on to a user's environment, and checks what comes back."""

import numbers
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from rrl.logic.facts import Fact, Situation, split
from rrl.user_code.code import ClassSettings
from rrl.user_code.instance import Instance
from rrl.user_code.plain import Lister

DEFAULT_MAX_STEPS = 200

_REQUIRED = {
    "reset": ("rng",),
    "facts": ("state",),
    "actions": ("state",),
    "step": ("state", "action", "rng"),
}
_OPTIONAL = {
    "guide": ("state", "rng"),
    "score": ("rewards", "terminated"),
    "distance": ("facts", "action", "other_facts", "other_action"),
}
_FLAGS = (bool, np.bool_)


class CheckedWorld(Instance):
    def __init__(self, settings: ClassSettings) -> None:
        super().__init__(settings, _REQUIRED, _OPTIONAL)
        self._facts, self._actions = Lister(self, "facts"), Lister(self, "actions")
        limit = self.attribute("max_steps", DEFAULT_MAX_STEPS)
        if not isinstance(limit, numbers.Integral) or int(limit) < 1:
            raise self.fault("max_steps", f"must be a positive integer, not {limit!r}")
        self.max_steps = int(limit)

    def reset(self, rng: Random) -> Any:
        return self.call(self.object.reset, rng)

    def facts(self, state: Any) -> list[Fact]:
        return self._facts(self.object.facts, state)[1]

    def actions(self, state: Any) -> list[Fact]:
        return self._actions(self.object.actions, state)[1]

    def observe(self, state: Any) -> tuple[Situation, Sequence[Fact]]:
        packed, actions = self._actions(self.object.actions, state)
        return Situation(self._facts(self.object.facts, state)[0], packed, len(actions)), actions

    def step(self, state: Any, action: Any, rng: Random) -> tuple[Any, float, bool, bool]:
        outcome = self.call(self.object.step, state, action, rng)
        match outcome:
            case (following, reward, done, cut) if type(done) in _FLAGS and type(cut) in _FLAGS:
                return following, self.number("step", "reward", reward), bool(done), bool(cut)
        raise self.fault(
            "step",
            "must return (state, reward, terminated, truncated), the last two True or False, "
            f"not {outcome!r:.200}",
        )

    def advice(self, state: Any, rng: Random) -> Fact:
        action = self.call(self.object.guide, state, rng)
        packed, legal = self._actions(self.object.actions, state)
        by_words = dict(zip(split(packed), legal, strict=True))
        if (found := by_words.get(Lister(self, "guide").packed(action))) is None:
            raise self.fault("guide", f"gave {action!r}, which is not among the state's actions")
        return found

    def score(self, rewards: list[float], terminated: bool) -> float:
        score = self.number("score", "score", self.call(self.object.score, rewards, terminated))
        if not 0 <= score <= 1:
            raise self.fault("score", f"must lie between 0 and 1, not at {score:g}")
        return score

    def distance(self, *examples: Any) -> float:
        distance = self.number("distance", "distance", self.call(self.object.distance, *examples))
        if distance < 0:
            raise self.fault("distance", f"gave the negative distance {distance}")
        return distance
