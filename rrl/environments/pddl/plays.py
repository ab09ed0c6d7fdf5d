"""An episode of a PDDL problem, under way."""

import hashlib
from dataclasses import dataclass
from random import Random
from typing import Any

from rrl.environments.base import Episode, ValueEnvironment, ValuePlay
from rrl.environments.pddl.dynamics import State

_UNUSED = Random(0)


@dataclass(slots=True)
class Attempt(Episode):
    solved: bool = False  # which the rewards need not show


class PddlPlay(ValuePlay[State]):
    __slots__ = ("__weakref__",)
    episode: Attempt

    def __init__(self, world: ValueEnvironment[State], start: State, limit: int) -> None:
        super().__init__(world, start, limit)
        self.episode = Attempt(start, terminated=self.over, solved=start.solved)

    def advance(self, action: Any, rng: Random) -> tuple[float, bool, bool]:
        self.state, reward, self.episode.solved, _ = self._step(action, rng)
        return reward, self.episode.solved, False

    def _step(self, action: Any, rng: Random) -> tuple[State, float, bool, bool]:
        return self.world.step(self.state, action, rng)


class CertainPlay(PddlPlay):
    """Where steps are certain and only the goal pays, a return to a state is never of use."""

    __slots__ = ("_foreseen", "_visited")

    def __init__(self, world: ValueEnvironment[State], start: State, limit: int) -> None:
        super().__init__(world, start, limit)
        self._visited = {_digest(start)}
        self._foreseen: dict[Any, tuple[State, float, bool, bool]] = {}

    def leads_back(self, choice: int) -> bool:
        action = self.actions[choice]
        self._foreseen = {action: self.world.step(self.state, action, _UNUSED)}
        return _digest(self._foreseen[action][0]) in self._visited

    def _step(self, action: Any, rng: Random) -> tuple[State, float, bool, bool]:
        outcome = self._foreseen.get(action) or super()._step(action, rng)
        self._foreseen = {}
        self._visited.add(_digest(outcome[0]))
        return outcome


def _digest(state: State) -> bytes:
    return hashlib.sha1(state.facts, usedforsecurity=False).digest()
