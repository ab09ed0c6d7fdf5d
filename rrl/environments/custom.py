"""An environment that is a user's Python class, named in a config as `path/to/file.py:Class`."""

import copy
import inspect
import itertools
import numbers
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from random import Random
from typing import Any, NamedTuple

import numpy as np
from pydantic import ConfigDict, model_validator

from rrl.compilation import Floats, Ints
from rrl.environments import user_code
from rrl.environments.base import Episode, Guide, NoGuide, ValueEnvironment
from rrl.environments.user_code import UserCodeError
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.facts import Fact, Situation, pack, pack_fact, split, unpack
from rrl.logic.terms import Predicate, Term, show_predicate
from rrl.settings import SourceFile
from rrl.task import Metric, TaskSettings

__all__ = ["Custom", "UserCodeError"]

DEFAULT_MAX_STEPS = 200
MAX_LISTED = 1_000_000  # facts, or actions, in one state
TRIAL_EPISODES = 40
TRIAL_FACTS = 200_000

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


class CustomSettings(TaskSettings):
    """Any other key is an argument of the class."""

    model_config = ConfigDict(extra="allow")

    source_file: SourceFile  # read from `type`

    @model_validator(mode="before")
    @classmethod
    def _find_source(cls, value: Any) -> Any:
        if isinstance(value, dict) and "source_file" not in value:
            path, _, name = str(value.get("type")).rpartition(":")
            if not (path and name.isidentifier()):
                raise InputError(
                    f"write the type as path/to/file.py:Class, not {value.get('type')}"
                )
            return {**value, "source_file": path}
        return value


class _Trials(NamedTuple):
    """What some episodes of random and guided play showed."""

    examples: list[list[Term]]  # each state's facts and legal actions
    actions: list[Predicate]
    won: bool


class Custom(ValueEnvironment[Any]):
    """Passes each call on to the user's object, and checks what comes back."""

    Settings = CustomSettings
    settings: CustomSettings

    def __init__(self, settings: CustomSettings) -> None:
        super().__init__(settings)
        self._name = settings.type.rpartition(":")[2]
        self._call: Callable[..., Any] = partial(user_code.call, settings.source_file)
        arguments = copy.deepcopy(settings.model_extra or {})
        self._world = user_code.build(settings.source_file, self._name, arguments)
        for method, parameters in (_REQUIRED | _OPTIONAL).items():
            if method in _REQUIRED or self._has(method):
                self._check_method(method, parameters)
        self.noisy = bool(self._attribute("noisy", True))
        self._max_steps = self._attribute("max_steps", DEFAULT_MAX_STEPS)
        if not isinstance(self._max_steps, numbers.Integral) or int(self._max_steps) < 1:
            raise self._fault("max_steps", f"must be a positive integer, not {self._max_steps!r}")

    def reset(self, rng: Random) -> Any:
        state = self._call(self._world.reset, rng)
        if state is None:
            raise self._fault("reset", "must return a state")
        return state

    def facts(self, state: Any) -> list[Fact]:
        return self._listed("facts", state)

    def actions(self, state: Any) -> list[Fact]:
        return self._listed("actions", state)

    def step(self, state: Any, action: Any, rng: Random) -> tuple[Any, float, bool, bool]:
        outcome = self._call(self._world.step, state, action, rng)
        match outcome:
            case (following, reward, bool() | np.bool_() as done, bool() | np.bool_() as cut):
                return following, self._number("step", "reward", reward), bool(done), bool(cut)
        raise self._fault(
            "step",
            "must return (state, reward, terminated, truncated), the last two True or False, "
            f"not {outcome!r:.200}",
        )

    def step_limit(self, start: Any) -> int:
        return int(self._max_steps)

    def measures(self, episode: Episode) -> dict[str, float]:
        rewards = [step.reward for step in episode.steps]
        score = self._score(rewards, episode.terminated)
        return {"score": score, "total_reward": sum(rewards), "steps": len(rewards)}

    def _score(self, rewards: list[float], terminated: bool) -> float:
        if not self._has("score"):
            return float(terminated and bool(rewards) and rewards[-1] > 0)
        given = self._call(self._world.score, list(rewards), terminated)
        if not 0 <= self._number("score", "score", given) <= 1:
            raise self._fault("score", f"must lie between 0 and 1, not at {given}")
        return float(given)

    def guide(self, plans: Sequence[SourceFile] = ()) -> Guide:
        if not self._has("guide"):
            raise NoGuide(f"{self._name} has no method guide; add one, or remove the guidance")
        return self.guide_by(self._advice, plans)

    def _advice(self, state: Any, rng: Random) -> Fact:
        action = self._call(self._world.guide, state, rng)
        wanted = self._packed("guide", action)
        for legal in self.actions(state):
            if pack_fact(legal) == wanted:
                return legal
        raise self._fault("guide", f"gave {action!r}, which is not among the state's actions")

    def metric(self) -> Metric | None:
        return _OwnDistance(self._distance) if self._has("distance") else None

    def default_bias(self) -> Bias:
        _ = self._trials  # also finds faults that would spoil a run silently
        text = self._attribute("bias", None)
        if text is None:
            return super().default_bias()
        if not isinstance(text, str):
            raise self._fault("bias", "must be a string of type, action and rmode lines")
        return Bias(text, f"{self._name}.bias")

    def notes(self) -> list[str]:
        if self._has("score") or self._trials.won:
            return []
        return [
            f"no trial episode of {self._name} ended on a positive reward, which is what counts "
            "as success; if that is not the aim, give the class a method score(rewards, terminated)"
        ]

    def check(self) -> None:
        """Plays some episodes, and explains the first thing that is wrong."""
        bias = self.bias()
        bias.check()
        declared = {action.predicate for action in bias.actions}
        for action in self._trials.actions:
            if action not in declared:
                raise InputError(f"the bias has no action(...) line for {show_predicate(action)}")
        situation, actions = self.observe(self.reset(Random(0)))
        if actions and (metric := self.metric()):
            points = metric.points([situation])[:10]
            metric.distances(points, points)

    @cached_property
    def _trials(self) -> _Trials:
        examples, actions, won, size = [], set[Predicate](), False, 0
        for episode in range(TRIAL_EPISODES):
            rng, rewards, done = Random(episode), [], False
            state, guided = self._checked_start(episode), episode % 2 and self._has("guide")
            for _ in range(min(self._max_steps, DEFAULT_MAX_STEPS)):
                situation, legal = self.observe(state)
                if not legal or size > TRIAL_FACTS * (episode + 1) // TRIAL_EPISODES:
                    break
                offered = unpack(situation.actions)
                examples.append(unpack(situation.facts) + offered)
                actions.update(action.predicate for action in offered)
                size += len(examples[-1])
                action = self._advice(state, rng) if guided else rng.choice(legal)
                state, reward, done, cut = self._checked_step(state, situation, action, rng)
                rewards.append(reward)
                if done or cut:
                    break
            won |= self._score(rewards, done or not legal) > 0
        if not examples:
            raise self._fault("actions", "gives no action in any start state")
        return _Trials(examples, sorted(actions), won)

    def _checked_start(self, seed: int) -> Any:
        state = self.reset(Random(seed))
        seen = self.observe(state)[0]
        if self.observe(self.reset(Random(seed)))[0] != seen:
            raise self._fault("reset", "is not repeatable; draw random numbers only from its rng")
        self.reset(Random(seed + 1))
        if self.observe(state)[0] != seen:
            raise self._fault("reset", "changes earlier states; keep all that varies in the state")
        return state

    def _checked_step(
        self, state: Any, seen: Situation, action: Fact, rng: Random
    ) -> tuple[Any, float, bool, bool]:
        seed = rng.random()
        outcomes = []
        for _ in range(2):
            outcome = self.step(state, action, Random(seed))
            if self.observe(state)[0] != seen:
                raise self._fault("step", "changes the state that it is given; return a new one")
            outcomes.append((pack(self.facts(outcome[0])), *outcome[1:]))
        if outcomes[0] != outcomes[1]:
            raise self._fault(
                "step",
                "is not repeatable; draw random numbers only from its rng, and keep all that "
                "varies in the state",
            )
        return outcome

    def _listed(self, method: str, state: Any) -> list[Fact]:
        """Sorted, so that the order of a user's set of strings cannot change a run."""
        given = self._call(getattr(self._world, method), state)
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise self._fault(method, f"must return a list, not {given!r:.200}")
        listed = self._call(list, itertools.islice(given, MAX_LISTED + 1))
        if len(listed) > MAX_LISTED:
            raise self._fault(method, f"passes the limit of {MAX_LISTED:,} in one state")
        distinct = {self._packed(method, fact): fact for fact in listed}
        return sorted(distinct.values(), key=repr)

    def _packed(self, method: str, fact: Any) -> bytes:
        try:
            return pack_fact(fact)
        except InputError as error:
            raise self._fault(method, f"gave {fact!r:.200}: {error}") from None
        except TypeError:
            raise self._fault(method, f"gave {fact!r:.200}; use a string or a tuple") from None

    def _distance(self, *examples: Any) -> float:
        distance = self._number("distance", "distance", self._call(self._world.distance, *examples))
        if distance < 0:
            raise self._fault("distance", f"gave the negative distance {distance}")
        return distance

    def _number(self, method: str, what: str, value: Any) -> float:
        is_number = isinstance(value, numbers.Real | np.bool_)
        if not (is_number and -1e300 < value < 1e300):
            raise self._fault(method, f"gave the {what} {value!r:.200}, not a finite number")
        return float(value)

    def _attribute(self, name: str, default: Any) -> Any:
        return self._call(getattr, self._world, name, default)

    def _has(self, method: str) -> bool:
        return callable(self._attribute(method, None))

    def _check_method(self, method: str, parameters: tuple[str, ...]) -> None:
        try:
            inspect.signature(self._attribute(method, None)).bind(*parameters)
        except (TypeError, ValueError):
            wanted = f"{method}({', '.join(('self', *parameters))})"
            raise InputError(f"{self._name} needs the method {wanted}") from None

    def _fault(self, method: str, problem: str) -> InputError:
        code = getattr(getattr(type(self._world), method, None), "__code__", None)
        line = f", line {code.co_firstlineno}" if code else ""
        return InputError(
            f"{self.settings.source_file.name}{line}: {self._name}.{method} {problem}"
        )


class _OwnDistance:
    """A point is an example's length, then its packed action and facts."""

    def __init__(self, distance: Callable[..., float]) -> None:
        self._distance = distance

    def points(self, situations: Sequence[Situation]) -> Ints:
        examples = [action + s.facts for s in situations for action in split(s.actions)]
        points = np.zeros((len(examples), 1 + max(map(len, examples), default=0) // 8), np.int64)
        for point, example in zip(points, examples, strict=True):
            point[0] = len(example) // 8
            point[1 : 1 + point[0]] = np.frombuffer(example, np.int64)
        return points

    def distances(self, queries: Ints, stored: Ints, handicaps: Floats | None = None) -> Floats:
        ones, others = (
            [_example(point[1 : 1 + point[0]].tobytes()) for point in points]
            for points in (queries, stored)
        )
        found = [self._distance(*one, *other) for one in ones for other in others]
        return np.array(found, np.float64).reshape(len(ones), len(others))


@lru_cache(maxsize=20_000)
def _example(packed: bytes) -> tuple[frozenset[Fact], Fact]:
    action, *facts = ((term.name, *term.args) for term in unpack(packed))
    return frozenset(facts), action
