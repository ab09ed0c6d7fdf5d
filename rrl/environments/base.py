"""The interface between an agent's loop and a world."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from rrl.errors import InputError
from rrl.logic.facts import Fact, Situation, as_term, pack, pack_fact
from rrl.settings import SourceFile
from rrl.task import Task

State = TypeVar("State")


class Step(NamedTuple):
    """One decision, as a learner sees it."""

    situation: Situation
    choice: int  # the action's place among the situation's
    action: bytes
    reward: float


@dataclass(slots=True)
class Episode:
    start: Any
    steps: list[Step] = field(default_factory=list)
    terminated: bool = False
    cut_at: Situation | None = None  # where it stood when it was truncated
    guided: bool = False


class Environment(Task, Generic[State]):
    """A world whose states are values: `step` returns a new one and leaves the old as it was."""

    @abstractmethod
    def reset(self, rng: Random) -> State:
        """A start state."""

    @abstractmethod
    def facts(self, state: State) -> Iterable[Fact]: ...

    @abstractmethod
    def actions(self, state: State) -> Sequence[Fact]:
        """The legal actions. With none, the episode has terminated."""

    @abstractmethod
    def step(self, state: State, action: Any, rng: Random) -> tuple[State, float, bool, bool]:
        """The next state, the reward, and whether the episode is terminated or truncated."""

    @abstractmethod
    def step_limit(self, start: State) -> int:
        """The number of steps after which an episode from this start is truncated."""

    @abstractmethod
    def measures(self, episode: Episode) -> dict[str, float]:
        """The `score` of a test episode, from 0 to 1, then the task's own measures."""

    def observe(self, state: State) -> tuple[Situation, Sequence[Fact]]:
        """What a learner sees of a state, and the legal actions in the same order."""
        actions = self.actions(state)
        packed = b"".join(map(pack_fact, actions))
        return Situation(pack(self.facts(state)), packed, len(actions)), actions

    def test_starts(self, count: int, rng: Random) -> list[State]:
        return [self.reset(rng) for _ in range(count)]

    def prepare_guidance(self, plans: Sequence[SourceFile]) -> None:
        """Called once on an environment that is to give guided traces; refuses if it cannot."""
        if plans:
            raise InputError(f"plans guide PDDL problems, not {self.settings.type}")
        if type(self).guide is Environment.guide:
            raise InputError(f"{self.settings.type} has no guide; remove the guidance block")

    def guide(self, state: State, rng: Random) -> Fact:
        """A good action, for guided traces only."""
        raise NotImplementedError

    def describe(self, start: State) -> dict[str, Any]:
        """How a trace shows a start state."""
        return {"start": [str(as_term(fact)) for fact in self.facts(start)]}
