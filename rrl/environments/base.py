"""The interface between an agent's loop and a world."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from rrl.environments.trials import Trials
from rrl.errors import InputError
from rrl.features import Declared, Sample, derive_bias, inferred
from rrl.logic.bias import Bias
from rrl.logic.facts import Fact, Situation, as_term, fact_texts, pack, pack_fact, split
from rrl.settings import SourceFile
from rrl.task import DerivedBias, Task


class Step(NamedTuple):
    """One decision, as a learner sees it."""

    situation: Situation
    choice: int  # the action's place among the situation's
    action: bytes
    reward: float


@dataclass(slots=True)
class Episode:
    start: Any  # the first state, in the environment's own form
    steps: list[Step] = field(default_factory=list)
    terminated: bool = False
    cut_at: Situation | None = None  # where it stood when it was truncated
    guided: bool = False
    as_good: list[list[int]] = field(default_factory=list)  # all that a guide endorses, by step
    instants: set[int] = field(default_factory=set)  # the steps in which no time passes

    def times(self) -> list[int]:
        """When each step begins, and when the last one ends. Rewards are discounted by these."""
        lapses = (place not in self.instants for place in range(len(self.steps)))
        return list(accumulate(lapses, initial=0))

    def discounts(self, discount: float) -> list[float]:
        """Of what follows each step."""
        return [1.0 if place in self.instants else discount for place in range(len(self.steps))]


class Play(ABC):
    """An episode under way. A subclass holds the world's state, and sets it before `__init__`."""

    __slots__ = ("actions", "episode", "limit", "over", "situation")

    hunches: Callable[[], Iterable[int]] | None = None
    """The places of promising actions, for a policy that has no preference left among them."""

    def __init__(self, start: Any, limit: int) -> None:
        self.episode, self.limit = Episode(start), limit
        self.situation, self.actions = self.observe()
        self.over = self.episode.terminated = not self.situation.choices

    @abstractmethod
    def observe(self) -> tuple[Situation, Sequence[Fact]]:
        """What a learner sees now, and the legal actions in the same order. With none, the episode
        has terminated."""

    @abstractmethod
    def advance(self, action: Any, rng: Random) -> tuple[float, bool, bool]:
        """Changes the world. Returns the reward, and whether that terminates or truncates."""

    def leads_back(self, choice: int) -> bool:
        """Whether an action surely returns to a state of this episode, in a task where that can
        never pay. A policy that is being followed then takes its next best."""
        return False

    def take(self, choice: int, rng: Random) -> None:
        action, episode = self.actions[choice], self.episode
        reward, terminated, truncated = self.advance(action, rng)
        episode.steps.append(Step(self.situation, choice, pack_fact(action), reward))
        if not terminated:
            self.situation, self.actions = self.observe()
            terminated = not self.situation.choices
        episode.terminated = terminated
        self.over = terminated
        if not terminated and (truncated or len(episode.steps) >= self.limit):
            self.give_up()

    def give_up(self) -> None:
        self.over, self.episode.cut_at = True, self.situation

    def place_of(self, action: Fact) -> int:
        try:
            return list(split(self.situation.actions)).index(pack_fact(action))
        except ValueError:
            raise InputError(f"{as_term(action)} is not a legal action here") from None


class NoGuide(InputError):
    pass


class Guide(NamedTuple):
    """A source of good actions: a formula, a user's method, plan files or a search."""

    begin: Callable[[Random], Play]  # an episode that it can see through
    advise: Callable[[Any, Random], Fact]  # a good action, given the `Play`
    as_good: Callable[[Any], Iterable[Fact]] | None = None  # all that it knows to do as well
    hear_of: Callable[[Episode], None] | None = None  # the learner's own episodes


class Environment(Task):
    """A world that starts episodes."""

    plays_at_once = 1
    """How many of its episodes may be under way together."""

    trial_steps = 0
    """How many steps were taken to derive its bias."""

    guide_may_show_more = True
    """Whether it can have predicates or actions that only its guide would ever meet."""

    @abstractmethod
    def begin(self, rng: Random) -> Play: ...

    @abstractmethod
    def measures(self, episode: Episode) -> dict[str, float]:
        """The `score` of a test episode, then the task's own measures."""

    def begin_tests(self, count: int, rng: Random) -> Iterator[Play]:
        """The episodes of one test, each begun only when it is asked for."""
        return (self.begin(rng) for _ in range(count))

    def guide(self, plans: Sequence[SourceFile] = ()) -> Guide:
        """Refuses if there is none."""
        raise NoGuide(f"{self.settings.type} has no guide; remove the guidance block")

    def derive_bias(self, wanted: DerivedBias) -> Bias:
        samples = self._samples
        return wanted.with_additions(derive_bias(samples, self.declared(samples), wanted.kinds))

    def declared(self, samples: Sequence[Sample]) -> Declared:
        """Its predicates and actions. A task that knows them need not go by the samples."""
        return inferred(samples)

    @cached_property
    def _samples(self) -> list[Sample]:
        trials = Trials(self.begin)
        if self.guide_may_show_more:
            with suppress(NoGuide):
                trials.complete_by(self.guide())
        self.trial_steps = trials.steps
        return trials.samples()

    def picture(self, play: Play) -> Any:
        """How an episode looks now, as an image or an RGB array; None if it cannot be drawn."""
        return None

    def describe(self, episode: Episode) -> dict[str, Any]:
        """How a trace shows the start of an episode."""
        return {"start": fact_texts(episode.steps[0].situation) if episode.steps else []}


class ValueEnvironment[State](Environment):
    """A world whose states are values: `step` returns a new one and leaves the old as it was.

    That is what a search asks for, and it lets many episodes be scored together.
    """

    plays_at_once = 256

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

    def observe(self, state: State) -> tuple[Situation, Sequence[Fact]]:
        actions = self.actions(state)
        packed = b"".join(map(pack_fact, actions))
        return Situation(pack(self.facts(state)), packed, len(actions)), actions

    def play_from(self, start: State) -> ValuePlay[State]:
        return ValuePlay(self, start, self.step_limit(start))

    def begin(self, rng: Random) -> ValuePlay[State]:
        return self.play_from(self.reset(rng))

    def test_starts(self, count: int, rng: Random) -> list[State]:
        return [self.reset(rng) for _ in range(count)]

    def begin_tests(self, count: int, rng: Random) -> Iterator[Play]:
        return map(self.play_from, self.test_starts(count, rng))

    def guide_by(self, formula: Callable[[State, Random], Fact], plans: Sequence[Any]) -> Guide:
        """The guide of a world that knows a good action in every state."""
        if plans:
            raise InputError(f"plans guide PDDL problems, not {self.settings.type}")
        return Guide(self.begin, lambda play, rng: formula(play.state, rng))


class ValuePlay[State](Play):
    __slots__ = ("state", "world")

    def __init__(self, world: ValueEnvironment[State], start: State, limit: int) -> None:
        self.world, self.state = world, start
        super().__init__(start, limit)

    def observe(self) -> tuple[Situation, Sequence[Fact]]:
        return self.world.observe(self.state)

    def advance(self, action: Any, rng: Random) -> tuple[float, bool, bool]:
        self.state, reward, terminated, truncated = self.world.step(self.state, action, rng)
        return reward, terminated, truncated
