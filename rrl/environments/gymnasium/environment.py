"""One live Gymnasium environment, which plays one episode at a time and is never copied."""

import math
import os
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from pydantic import ConfigDict, Field, model_validator

from rrl.environments.base import Environment, Episode, Guide, NoGuide, Play
from rrl.errors import InputError, import_extra
from rrl.features import Declared, Sample
from rrl.logic.facts import Fact, Situation, pack
from rrl.registry import names_code
from rrl.settings import SourceFile
from rrl.task import TaskSettings
from rrl.user_code.code import Code, codes_of
from rrl.user_code.instance import Loaded
from rrl.user_code.plain import Lister

DEFAULT_MAX_STEPS = 1000  # of an environment that sets no limit


class GymnasiumSettings(TaskSettings):
    """Any other key goes to `gymnasium.make`."""

    model_config = ConfigDict(extra="allow")

    id: str  # a registered one, or a subclass of `gymnasium.Env` as file.py:Class
    source_file: Code | None = None  # read from such an `id`
    facts: Code | None = None
    guide: Code | None = None
    actions: tuple[str | None, ...] | None = None  # a name for each, in order; null leaves one out
    max_steps: int | None = Field(None, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _find_source(cls, value: Any) -> Any:
        if (
            isinstance(value, dict)
            and isinstance(name := value.get("id"), str)
            and names_code(name)
        ):
            return {"source_file": name} | value | {"id": str(name)}
        return value

    @property
    def runs_code(self) -> bool:
        return bool(codes_of(self)) or ":" in self.id  # `module:Name` imports the module


class Gymnasium(Environment):
    Settings = GymnasiumSettings
    settings: GymnasiumSettings
    score_name = "Total reward"

    def __init__(self, settings: GymnasiumSettings) -> None:
        super().__init__(settings)
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would go to standard output
        self._gymnasium = import_extra("gymnasium", "gymnasium", "this environment")
        from rrl.environments.gymnasium.spaces import actions_of, labels, packer

        self._own = settings.source_file and Loaded(settings.source_file, "class")
        self.call = self._own.call if self._own else self._call
        describe = settings.facts and Loaded(settings.facts)  # first, as it may register the id
        self.env = self.call(self._make)
        self.values = self._named(actions_of(self.env.action_space))
        self.actions = list(self.values)
        self.packed_actions = pack(self.actions)
        self.pack: Callable[[Any], bytes]
        self._labels = {} if describe else labels(self.env.observation_space)
        if describe:
            lister, env = Lister(describe, ""), self.env.unwrapped
            self.pack = lambda observation: lister(describe.entry, observation, env)[0]
        else:
            self.pack = packer(self.env.observation_space)
        self.limit = settings.max_steps or self._own_limit() or DEFAULT_MAX_STEPS

    def _make(self) -> Any:
        arguments = dict(self.settings.model_extra or {})
        if self._own:
            return self._own.entry(**arguments)
        limit = self.settings.max_steps
        return self._gymnasium.make(
            self.settings.id, max_episode_steps=limit, disable_env_checker=True, **arguments
        )

    def _call(self, function: Any, *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            problem = f"{self.settings.id}: {type(error).__name__}: {error}"
            if isinstance(error, (self._gymnasium.error.UnregisteredEnv, ModuleNotFoundError)):
                problem += " An installed package's id is package:Name-v0, and yours file.py:Class."
            raise InputError(problem) from error

    def _own_limit(self) -> int | None:
        spec = self.env.spec
        limit = (spec and spec.max_episode_steps) or getattr(self.env.unwrapped, "max_steps", None)
        return limit if isinstance(limit, int) else None

    def _named(self, actions: dict[str, Any]) -> dict[Fact, Any]:
        names = self.settings.actions or list(actions)
        if len(names) != len(actions):
            raise InputError(
                f"{self.settings.id} has {len(actions)} actions, but `actions` lists {len(names)}; "
                "name each in order, with null for one to leave out"
            )
        named: dict[Fact, Any] = {
            (name,): value for name, value in zip(names, actions.values(), strict=True) if name
        }
        if len(named) != len(list(filter(None, names))) or not named:
            raise InputError("`actions` needs at least one name, and none twice")
        return named

    def declared(self, samples: Sequence[Sample]) -> Declared:
        seen = super().declared(samples)
        labelled = {
            (name, 1): seen.signatures[name, 1]._replace(constants=(tuple(values),))
            for name, values in self._labels.items()
        }
        return seen._replace(signatures={**seen.signatures, **labelled})

    def begin(self, rng: Random) -> Play:
        return _GymnasiumPlay(self, rng)

    def measures(self, episode: Episode) -> dict[str, float]:
        rewards = [step.reward for step in episode.steps]
        return {"score": math.fsum(rewards), "steps": len(rewards)}

    def guide(self, plans: Sequence[SourceFile] = ()) -> Guide:
        if plans or not self.settings.guide:
            raise NoGuide(
                f"{self.settings.id} has no guide; give one as `guide: file.py:function`, which "
                "gets (observation, env) and returns an action's name"
            )
        own = Loaded(self.settings.guide)

        def advise(play: _GymnasiumPlay, rng: Random) -> Fact:
            name = own.call(own.entry, play.observation, self.env.unwrapped)
            action = name if isinstance(name, tuple) else (name,)
            if action not in self.actions:
                raise own.fault("", f"gave {name!r}, not a name such as {self.actions[0][0]!r}")
            return action

        return Guide(self.begin, advise)

    def picture(self, play: Play) -> Any:
        if "rgb_array" not in self.env.metadata.get("render_modes", ()):
            return None
        self.env.unwrapped.render_mode = "rgb_array"
        return self.call(self.env.unwrapped.render)


class _GymnasiumPlay(Play):
    __slots__ = ("observation", "world")

    def __init__(self, world: Gymnasium, rng: Random) -> None:
        self.world = world
        self.observation, _ = world.call(partial(world.env.reset, seed=rng.getrandbits(32)))
        super().__init__(None, world.limit)

    def observe(self) -> tuple[Situation, Sequence[Fact]]:
        world = self.world
        facts = world.pack(self.observation)
        return Situation(facts, world.packed_actions, len(world.actions)), world.actions

    def advance(self, action: Any, rng: Random) -> tuple[float, bool, bool]:
        world = self.world
        self.observation, reward, done, cut, _ = world.call(world.env.step, world.values[action])
        if not math.isfinite(reward := float(reward)):
            raise InputError(f"{world.settings.id} gave the reward {reward}")
        return reward, bool(done), bool(cut)
