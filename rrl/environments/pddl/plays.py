"""An episode of a PDDL problem, under way."""

from dataclasses import dataclass
from random import Random
from typing import Any

from rrl.environments.base import Episode, ValueEnvironment, ValuePlay
from rrl.environments.pddl.dynamics import Dynamics, State
from rrl.environments.pddl.spaces import ProblemSpace
from rrl.logic.facts import pack_fact, split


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
        self.state, reward, self.episode.solved, _ = self.world.step(self.state, action, rng)
        return reward, self.episode.solved, False


class CertainPlay(PddlPlay):
    """Where steps are certain and only the goal pays, a return to a state is never of use."""

    __slots__ = ("_dynamics", "_visited")

    def __init__(
        self, world: ValueEnvironment[State], dynamics: Dynamics, start: State, limit: int
    ) -> None:
        super().__init__(world, start, limit)
        self._dynamics, self._visited = dynamics, {hash(start.atoms)}

    def leads_back(self, choice: int) -> bool:
        after = self._dynamics.atoms_after(self.state, pack_fact(self.actions[choice]))
        return hash(after) in self._visited

    def advance(self, action: Any, rng: Random) -> tuple[float, bool, bool]:
        outcome = super().advance(action, rng)
        self._visited.add(hash(self.state.atoms))
        return outcome


class PromptedPlay(CertainPlay):
    """Its hunches are the first steps of a plan that ignores deletes."""

    def __init__(self, world: ValueEnvironment[State], space: ProblemSpace, start: State) -> None:
        super().__init__(world, space.dynamics, start, world.step_limit(start))
        self._space, self.hunches = space, self._helpful

    def _helpful(self) -> list[int]:
        helpful = set(self._space.estimate(self._space.encode(self.state)).helpful)
        return [at for at, action in enumerate(split(self.situation.actions)) if action in helpful]
