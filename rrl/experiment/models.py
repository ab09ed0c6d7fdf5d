"""Saved models: one JSON file with the learner, its vocabulary and the task that it learned."""

import json
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field, ValidationError

from rrl import agents, regressors
from rrl.compilation import Floats, Ints
from rrl.environments.base import Environment
from rrl.errors import InputError
from rrl.experiment.blocks import Block, as_block, blamed_on, merged, refuse_unknown_keys, validated
from rrl.experiment.config import (
    REINFORCEMENT,
    SUPERVISED,
    Component,
    Learning,
    RunConfig,
    TestSize,
    Vocabulary,
)
from rrl.experiment.design import Changes, read_changes
from rrl.experiment.resolving import (
    EpisodeTests,
    StreamTests,
    component,
    names_code,
    task_component,
)
from rrl.experiment.scoring import assess, random_for_test, trace
from rrl.learner import Format, Learner, ModelSize
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.regressors.base import Example, as_example
from rrl.report.layout import Row
from rrl.settings import Settings, SourceFile, read_text
from rrl.task import Metric

FORMAT = 1
MAX_BYTES = 2**30
_MARK = "rrl model"

Values = dict[str, Any]


class _Saved(Settings):
    content: Literal["rrl model"]
    format: int
    seed: int
    step: int
    agent: Values | None = None
    regressor: Values | None = None
    bias: str
    classes: tuple[str, ...] = Field((), max_length=10_000)
    metric_from: Values | None = None  # the task whose own distance the learner was given
    task: Values  # as last tested
    test_size: TestSize | None = None
    learned_from_task: bool = False  # cross-validated: `task` is then its own training set
    learned: Values


def model_text(config: RunConfig, seed: int, vocabulary: Vocabulary, learner: Learner) -> str:
    saved = {
        "content": _MARK,
        "format": FORMAT,
        "seed": seed,
        "step": config.length,
        **config.learning.to_json(),
        "bias": vocabulary.bias.text,
        "classes": vocabulary.classes,
        "metric_from": config.stages[0].task.to_json() if vocabulary.metric else None,
        "task": config.stages[-1].tested_on.to_json(),
        "test_size": config.evaluation.size,
        "learned_from_task": bool(config.evaluation.folds),
        "learned": learner.to_json(),
    }
    return json.dumps(saved, allow_nan=False)


def load_model(path: str | PathLike[str], *, trust_code: bool = False) -> "Model":
    """Opens a `model.json`, or a run's folder that holds one.

    The model of a Python environment holds that file's source, which runs only with `trust_code`.
    """
    path = Path(path)
    if (path / "model.json").is_file():
        path /= "model.json"
    elif path.is_dir():
        raise InputError(f"{path} is a folder; the column `model` of runs.csv names the models")
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        values = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise InputError(f"{path} is damaged, or is not a model of rrl") from None
    if not (isinstance(values, dict) and values.get("content") == _MARK):
        raise InputError(f"{path} is not a model; the column `model` of runs.csv names them")
    if isinstance(values.get("format"), int) and values["format"] > FORMAT:
        raise InputError(f"{path} has format {values['format']}; upgrade rrl to read it")
    try:
        return Model(_Saved.model_validate(values), trust_code)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path} is damaged: {where}: {fault['msg']}") from None
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None


class Assessment(NamedTuple):
    measures: Row  # the score, then the task's own
    size: int  # how many episodes or examples
    unit: str
    traces: Iterable[dict[str, Any]]  # one for each episode


class Model:
    """A frozen learner, which can predict, show itself, be tested and plan."""

    def __init__(self, saved: _Saved, trust_code: bool) -> None:
        self._saved, self._trust_code = saved, trust_code
        self._kind = SUPERVISED if saved.agent is None else REINFORCEMENT
        self._learning = learning = Learning(
            _part(saved.agent, "agent", agents.agent_class),
            _part(saved.regressor, "regressor", regressors.regressor_class),
        )
        is_policy = learning.agent is not None and learning.agent.settings.type == "policy"
        if is_policy == bool(learning.regressor):
            raise InputError("it needs either a regressor or the policy agent")
        self.name = learning.name
        self.learner: Learner = learning.build(Bias(saved.bias), self._metric(), saved.classes)
        self.learner.restore(saved.learned)

    def predict_one(self, x: Example) -> float:
        """The value of an action in a state, a numeric target, or how well the first class fits."""
        return float(self.predict_many([x])[0])

    def predict_many(self, xs: Iterable[Example]) -> Floats:
        return self.learner.predict(list(map(as_example, xs)))

    def labels(self, xs: Iterable[Example]) -> list[str | float]:
        """The class, or the number, of each example."""
        if not isinstance(self.learner, agents.Supervised):
            raise InputError("this model acts in an environment; only one of `data` gives labels")
        return self.learner.labels(list(map(as_example, xs)))

    def size(self) -> ModelSize:
        return self.learner.size()

    def show(self, format: Format = "text") -> str:
        return self.learner.show(format)

    def evaluate(self, changes: Changes = (), seed: int | None = None) -> Assessment:
        """Without changes or a seed, this is the last test of the model's run again."""
        kind, given = self._kind, read_changes(changes)
        refuse_unknown_keys(given, ["evaluation", kind.task])
        tests = given.section("evaluation")
        refuse_unknown_keys(tests, kind)
        other = merged(given.section(kind.task), tests.section(kind.task))
        task = self._task(other)
        asked = validated(
            EpisodeTests if kind == REINFORCEMENT else StreamTests, tests.without(kind.task)
        )
        size = getattr(asked, kind.unit)
        if kind.unit not in tests:
            size = self._saved.test_size or size
        rng = random_for_test(self._saved.seed if seed is None else seed, self._saved.step)
        measures, played = assess(self.learner, task, size, rng)
        if not isinstance(task, Environment):
            if self._saved.learned_from_task and "path" not in other:
                measures = {"score on its own training set": measures["score"]}
            return Assessment(measures, len(getattr(task, "examples", range(size))), kind.unit, ())
        assert self._learning.agent
        discount = self._learning.agent.settings.discount
        traces = (trace(task, episode, discount) for episode in played)
        return Assessment(measures, len(played), kind.unit, traces)

    def plan(self, problem: str | PathLike[str], max_steps: int | None = None) -> str | None:
        """A plan for a PDDL problem in the competition's format, or None if the policy fails."""
        from rrl.environments.pddl import find_plan

        settings = self._settings_of("pddl", "plans for PDDL problems")
        return find_plan(self.learner, settings, _source(problem), max_steps)

    def label_file(self, examples: str | PathLike[str]) -> list[tuple[str, str | float]]:
        """The name and the predicted label of each example in an ACE `.kb` file."""
        from rrl.datasets.ace import read_new_examples

        named = read_new_examples(self._settings_of("ace", "reads .kb files"), _source(examples))
        labels = self.labels(situation for _, situation in named)
        return [(name, label) for (name, _), label in zip(named, labels, strict=True)]

    def _settings_of(self, task_type: str, purpose: str) -> Any:
        learned_on = self._saved.task.get("type")
        if learned_on != task_type:
            raise InputError(f"only a model of {task_type} {purpose}; this one is of {learned_on}")
        return self._stored_task().settings

    def _stored_task(self) -> Component:
        return task_component(as_block(self._saved.task, "the model"), self._kind)

    def _task(self, changes: Block) -> Any:
        stored = as_block(self._saved.task, "the model")
        if "type" in changes:  # the user's own file takes the place of the model's copy
            stored = stored.without("source_file")
        elif not self._may_build(stored):
            raise InputError(_UNTRUSTED)
        if "bias" in changes:
            raise changes.error("bias", "a model keeps the bias that it learned with")
        block = merged(stored, changes)
        if _family(block) != _family(stored):
            raise changes.error("type", f"this model learned {stored.get('type')}")
        self._stored_task()  # so that only the changes can name a file
        cls, settings = task_component(block, self._kind, Path())
        with blamed_on(block.place):
            return cls(settings)

    def _may_build(self, task: Block) -> bool:
        return self._trust_code or _family(task) != "python"

    def _metric(self) -> Metric | None:
        if self._saved.metric_from is None:
            return None
        block = as_block(self._saved.metric_from, "metric_from")
        if not self._may_build(block):
            return _WithheldDistance()
        cls, settings = task_component(block, self._kind)
        metric: Metric | None = cls(settings).metric()
        return metric


_UNTRUSTED = (
    "this needs the Python code that is stored in the model; "
    "if you trust it, add --trust-code (in Python, trust_code=True)"
)


class _WithheldDistance:
    """Stands for a distance in code that may not run, so that the model can still be shown."""

    def points(self, situations: Sequence[Situation]) -> Ints:
        return np.zeros((sum(situation.choices for situation in situations), 1), np.int64)

    def distances(self, queries: Ints, stored: Ints, handicaps: Floats | None = None) -> Floats:
        raise InputError(_UNTRUSTED)


def _family(task: Block) -> str:
    name = str(task.get("type"))
    return "python" if names_code(name) else name.lower()


def _part(values: Values | None, name: str, class_of: Any) -> Component | None:
    return None if values is None else component(as_block(values, name), class_of)


def _source(path: str | PathLike[str]) -> SourceFile:
    return SourceFile(name=str(path), text=read_text(Path(path)))
