"""A resolved config: every setting and input file of a run, and what is built from them."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import Annotated, Any, NamedTuple

from pydantic import Field, model_validator

from rrl.agents import Agent, Supervised
from rrl.config.located import Block
from rrl.config.parts import Component, component
from rrl.datasets import DATASETS
from rrl.environments import ENVIRONMENTS
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.registry import Registry
from rrl.regressors.base import Regressor
from rrl.settings import Settings, SourceFile, source_files
from rrl.task import Metric, Task

Count = Annotated[int, Field(ge=1, le=10**9)]
MAX_TEST_SIZE = 1_000_000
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
RUN_KEYS = ("schedule", "regressor", "evaluation", *KEYS[REINFORCEMENT], *KEYS[SUPERVISED])
LENGTH_KEYS = ("schedule", "episodes", "examples", "passes")


def task_component(block: Block, kind: Kind, folder: Path | None = None) -> Component[Task]:
    tasks: Registry[Task] = ENVIRONMENTS if kind == REINFORCEMENT else DATASETS
    return component(block, tasks, folder)


class Guidance(Settings):
    every: Count = 50
    traces: Annotated[int, Field(ge=0)] = 5
    plans: Annotated[tuple[SourceFile, ...], source_files("*.plan")] = ()

    @model_validator(mode="after")
    def _traces_fit(self) -> "Guidance":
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

    @property
    def name(self) -> str:
        if self.regressor:
            return self.regressor.cls.__name__
        assert self.agent
        return str(self.agent.settings.type)

    def build(self, bias: Bias, metric: Metric | None, classes: tuple[str, ...]) -> Any:
        def make_regressor() -> Regressor:
            assert self.regressor
            return self.regressor.cls(bias, metric=metric, **self.regressor.settings.model_dump())

        if self.agent is None:
            return Supervised(make_regressor, classes)
        return self.agent.build(bias=bias, regressor=self.regressor and make_regressor())

    def to_json(self) -> dict[str, Any]:
        return {name: part.to_json() for name, part in self._asdict().items() if part}


@dataclass(frozen=True)
class RunConfig:
    """With a seed, all that a run depends on."""

    kind: Kind
    stages: tuple[Stage, ...]
    learning: Learning
    guidance: Guidance | None
    evaluation: Evaluation
    score_name: str

    @property
    def length(self) -> int:
        return sum(stage.length for stage in self.stages)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """Every setting, with each input file as its name and a digest of its text."""
        every, size, folds = self.evaluation
        blocks = {
            "schedule": [self._stage_json(stage) for stage in self.stages],
            **self.learning.to_json(),
            "guidance": self.guidance and self.guidance.model_dump(mode="json"),
            "evaluation": _given({"every": every, self.kind.unit: size, "folds": folds}),
        }
        summary: dict[str, Any] = _without_texts(_given(blocks))
        return summary

    @cached_property
    def digest(self) -> str:
        return _digest(json.dumps(self.summary, sort_keys=True))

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


def _without_texts(value: Any) -> Any:
    if is_source_file(value):
        return f"{PurePath(value['name']).name} (sha256 {_digest(value['text'])})"
    if isinstance(value, dict):
        return {key: _without_texts(item) for key, item in value.items()}
    return [_without_texts(item) for item in value] if isinstance(value, list) else value


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


class Tasks:
    """Builds each distinct task once."""

    def __init__(self) -> None:
        self._built: dict[Any, Any] = {}
        self._guides: dict[Any, Any] = {}

    def get(self, task: Component[Task]) -> Any:
        key = task.settings.model_dump_json()
        if key not in self._built:
            self._built[key] = task.build()
        return self._built[key]

    def guide(self, task: Component[Task], guidance: Guidance) -> Any:
        key = task.settings.model_dump_json(), guidance.plans
        if key not in self._guides:
            self._guides[key] = self.get(task).guide(guidance.plans)
        return self._guides[key]

    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for task in self._built.values() for note in task.notes()))


class Briefing(NamedTuple):
    """What a learner is told of its task. The first stage's holds for the whole run."""

    bias: Bias
    metric: Metric | None
    classes: tuple[str, ...]

    @classmethod
    def of(cls, task: Any) -> "Briefing":
        return cls(task.bias(), task.metric(), tuple(getattr(task, "classes", ())))
