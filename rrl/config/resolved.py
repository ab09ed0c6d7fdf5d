"""A resolved config: every setting and input file of a run, and what is built from them."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import Annotated, Any, NamedTuple

from pydantic import Field, model_validator

from rrl.agents import Agent, Supervised
from rrl.agents.baselines import Baseline
from rrl.config.located import Block
from rrl.config.parts import Component, component
from rrl.datasets import DATASETS
from rrl.environments import ENVIRONMENTS
from rrl.environments.base import Guide
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.registry import Registry
from rrl.regressors.base import Regressor
from rrl.settings import Settings, SourceFile, digest_of, source_files
from rrl.storage.layout import MAX_TEST_SIZE
from rrl.task import Metric, Task
from rrl.user_code.code import Code, codes_of

Count = Annotated[int, Field(ge=1, le=10**9)]
TestSize = Annotated[int, Field(ge=1, le=MAX_TEST_SIZE)]


class Kind(NamedTuple):
    """The words that a config uses for its task and for its length."""

    task: str
    unit: str


REINFORCEMENT = Kind("environment", "episodes")
SUPERVISED = Kind("data", "examples")


KEYS = {
    REINFORCEMENT: ("environment", "episodes", "agent", "guidance"),
    SUPERVISED: ("data", "examples", "passes"),
}
RUN_KEYS = (
    "schedule",
    "regressor",
    "evaluation",
    "start_from",
    *KEYS[REINFORCEMENT],
    *KEYS[SUPERVISED],
)
LENGTH_KEYS = ("schedule", "episodes", "examples", "passes")


def task_component(block: Block, kind: Kind, folder: Path | None = None) -> Component[Task]:
    tasks: Registry[Task] = ENVIRONMENTS if kind == REINFORCEMENT else DATASETS
    return component(block, tasks, folder)


_PLAN_FILES = ("*.plan", "*.plan.[0-9]*", "*.soln", "*.sol", "*.SOL", "**/sas_plan*")


class Guidance(Settings):
    every: Count = 50
    traces: Annotated[int, Field(ge=0)] = 5
    plans: Annotated[tuple[SourceFile, ...], source_files(*_PLAN_FILES)] = ()

    @model_validator(mode="after")
    def _traces_fit(self) -> Guidance:
        if self.traces > self.every:
            raise InputError(f"{self.traces} traces do not fit into every {self.every} episodes")
        return self


class Evaluation(NamedTuple):
    every: int
    size: int | None = None  # of a test; none where a fixed set is tested whole
    folds: int | None = None


class Stage(NamedTuple):
    length: int
    announce: bool
    task: Component[Task]
    tested_on: Component[Task]
    guided_on: Component[Task] | None


class Learning(NamedTuple):
    """Who learns: an agent with a regressor, an agent alone, or a regressor on labelled data."""

    agent: Component[Agent] | None
    regressor: Component[Regressor] | None
    needs_bias: bool = True  # or else none is derived, and no trial steps are counted
    needs_metric: bool = True

    @property
    def name(self) -> str:
        part = self.regressor or self.agent
        assert part
        if code := codes_of(part.settings).get("source_file"):
            return code.entry
        return part.cls.__name__ if self.regressor else str(part.settings.type)

    @property
    def learns(self) -> bool:
        return not (self.agent and issubclass(self.agent.cls, Baseline))

    def parts(self) -> dict[str, Component[Any]]:
        both: dict[str, Any] = {"agent": self.agent, "regressor": self.regressor}
        return {name: part for name, part in both.items() if part}

    def build(self, briefing: Briefing, guide: Callable[[], Guide] | None = None) -> Any:
        """`guide` gives that of the task under test, for an agent that asks for it."""
        bias, metric, classes = briefing

        def make_regressor() -> Regressor:
            assert self.regressor
            return self.regressor.cls(bias, metric=metric, **self.regressor.settings.model_dump())

        if self.agent is None:
            return Supervised(make_regressor, classes)
        regressor = self.regressor and make_regressor()
        return self.agent.build(bias=bias, regressor=regressor, guide=guide)

    def to_json(self) -> dict[str, Any]:
        return {name: part.to_json() for name, part in self.parts().items()}


def innermost(learner: Any) -> list[Any]:
    """The regressors of a learner that `Learning` has built or, if it has none, itself."""
    return getattr(learner, "regressors", [getattr(learner, "regressor", learner)])


@dataclass(frozen=True)
class RunConfig:
    """With a seed, all that a run depends on."""

    kind: Kind
    stages: tuple[Stage, ...]
    learning: Learning
    guidance: Guidance | None
    evaluation: Evaluation
    score_name: str
    start_from: Mapping[int | None, str]  # the text of a model, for each seed or under None for all
    folder: Path  # that its paths start from

    @property
    def length(self) -> int:
        return sum(stage.length for stage in self.stages)

    def for_seed(self, seed: int) -> RunConfig:
        """Without the models that other seeds start from."""
        text = self.start_from.get(seed, self.start_from.get(None))
        return replace(self, start_from={None: text} if text else {})

    def codes(self) -> list[Code]:
        tasks = [task for s in self.stages for task in (s.task, s.tested_on, s.guided_on) if task]
        parts = [*tasks, *self.learning.parts().values()]
        return [code for part in parts for code in codes_of(part.settings).values()]

    @cached_property
    def summary(self) -> dict[str, Any]:
        """Every setting, with each input file as its name and a digest of its text."""
        every, size, folds = self.evaluation
        blocks = {
            "schedule": [self._stage_json(stage) for stage in self.stages],
            **self.learning.to_json(),
            "guidance": self.guidance and self.guidance.model_dump(mode="json"),
            "evaluation": _given({"every": every, self.kind.unit: size, "folds": folds}),
            "start_from": [f"sha256 {digest_of(text)}" for text in self.start_from.values()]
            or None,
        }
        summary: dict[str, Any] = _without_texts(_given(blocks))
        return summary

    @cached_property
    def digest(self) -> str:
        return digest_of(json.dumps(self.summary, sort_keys=True))

    def _stage_json(self, stage: Stage) -> dict[str, Any]:
        values = {self.kind.unit: stage.length, "announce": stage.announce}
        others = {"tested_on": stage.tested_on, "guided_on": stage.guided_on}
        tasks = {name: task for name, task in others.items() if task and task != stage.task}
        return values | {
            name: task.to_json() for name, task in ({self.kind.task: stage.task} | tasks).items()
        }


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def is_source_file(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == SourceFile.model_fields.keys()


def is_code(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == Code.model_fields.keys()


def _without_texts(value: Any) -> Any:
    if is_source_file(value):
        return f"{PurePath(value['name']).name} (sha256 {digest_of(value['text'])})"
    if is_code(value):
        return Code.model_validate(value).summary()
    if not isinstance(value, dict):
        return [_without_texts(item) for item in value] if isinstance(value, list) else value
    return {key: _without_texts(item) for key, item in without_folder(value).items()}


def without_folder(values: dict[str, Any]) -> dict[str, Any]:
    """Shortens `path/to/file.py:Class`, since where the file lies is no part of a run."""
    code: Any = values.get("source_file")
    if not is_code(code):
        return values
    spelt = f"{code['name']}:{code['entry']}"
    return {key: PurePath(spelt).name if it == spelt else it for key, it in values.items()}


class Briefing(NamedTuple):
    """What a learner is told of its task. The first stage's holds for the whole run."""

    bias: Bias
    metric: Metric | None
    classes: tuple[str, ...]

    @classmethod
    def of(cls, task: Any, bias: Bias) -> Briefing:
        return cls(bias, task.metric(), tuple(getattr(task, "classes", ())))
