"""A saved model in use: it predicts, shows itself, is tested and plans."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rrl import agents
from rrl.agents.episodes import follow
from rrl.compilation import Floats, Ints
from rrl.config.located import Block, as_block, blamed_on, merged, refuse_unknown_keys, validated
from rrl.config.parts import Component, component, needs
from rrl.config.resolved import REINFORCEMENT, SUPERVISED, Learning, task_component
from rrl.config.resolving import EpisodeTests, StreamTests
from rrl.config.variants import Changes, read_changes
from rrl.environments.base import Environment
from rrl.errors import InputError
from rrl.learner import Format, Learner, ModelSize
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.registry import Registry, family_of
from rrl.regressors import REGRESSORS
from rrl.regressors.base import Example, as_example
from rrl.running.scoring import assess, random_for_test, trace
from rrl.settings import SourceFile, read_text
from rrl.storage.layout import Row
from rrl.storage.models import SavedModel, blamed_on_damage, read_model
from rrl.task import Metric, Task

Part = TypeVar("Part")


def load_model(path: str | PathLike[str], *, trust_code: bool = False) -> "Model":
    """Opens a `model.json`, or a run's folder that holds one.

    The model of a Python environment holds that file's source, which runs only with `trust_code`.
    """
    saved = read_model(Path(path))
    with blamed_on_damage(path):
        return Model(saved, trust_code)


class Assessment(NamedTuple):
    measures: Row  # the score, then the task's own
    size: int  # how many episodes or examples
    unit: str
    traces: Iterable[dict[str, Any]]  # one for each episode


class Model:
    """A frozen learner, which can predict, show itself, be tested and plan."""

    def __init__(self, saved: SavedModel, trust_code: bool) -> None:
        self._saved, self._trust_code = saved, trust_code
        self._kind = SUPERVISED if saved.agent is None else REINFORCEMENT
        self._learning = learning = Learning(
            _part(saved.agent, "agent", agents.AGENTS),
            _part(saved.regressor, "regressor", REGRESSORS),
        )
        if (not learning.agent or needs(learning.agent.cls, "regressor")) != bool(
            learning.regressor
        ):
            raise InputError("its agent and its regressor do not go together")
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

    def plan(
        self, problem: str | PathLike[str], max_steps: int | None = None, **options: Any
    ) -> str | None:
        """A plan for a problem file, in the task's own format, or None if none is found."""
        plan = self.capability("plan", "plans for a problem file")
        assert isinstance(self.learner, agents.Agent)
        policy = partial(follow, self.learner)
        found: str | None = plan(policy, _source(problem), max_steps, **options)
        return found

    def label_file(self, examples: str | PathLike[str]) -> list[tuple[str, str | float]]:
        """The name and the predicted label of each example in a file like the training set."""
        named = self.capability("read_examples", "reads examples from a file")(_source(examples))
        labels = self.labels(situation for _, situation in named)
        return [(name, label) for (name, _), label in zip(named, labels, strict=True)]

    def capability(self, name: str, purpose: str) -> Callable[..., Any]:
        """A static method of the task's class, with the task's settings as its first argument."""
        task = self._stored_task()
        if not hasattr(task.cls, name):
            raise InputError(
                f"this needs the model of a task that {purpose}; "
                f"this one is of {task.settings.type}"
            )
        return partial(getattr(task.cls, name), task.settings)

    def _stored_task(self) -> Component[Task]:
        return task_component(as_block(self._saved.task, "the model"), self._kind)

    def _task(self, changes: Block) -> Any:
        stored = as_block(self._saved.task, "the model")
        if "type" in changes:  # the user's own file takes the place of the model's copy
            stored = stored.without("source_file")
        elif not self._may_build(stored):
            raise InputError(_UNTRUSTED)
        for key in changes.only("bias", "derived_bias"):
            raise changes.error(key, "a model keeps the bias that it learned with")
        block = merged(stored, changes)
        if _family(block) != _family(stored):
            raise changes.error("type", f"this model learned {stored.get('type')}")
        self._stored_task()  # so that only the changes can name a file
        task = task_component(block, self._kind, Path())
        with blamed_on(block.place):
            return task.build()

    def _may_build(self, task: Block) -> bool:
        return self._trust_code or _family(task) != "python"

    def _metric(self) -> Metric | None:
        if self._saved.metric_from is None:
            return None
        block = as_block(self._saved.metric_from, "metric_from")
        if not self._may_build(block):
            return _WithheldDistance()
        return task_component(block, self._kind).build().metric()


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
    return family_of(str(task.get("type")))


def _part(
    values: dict[str, Any] | None, name: str, registry: Registry[Part]
) -> Component[Part] | None:
    return None if values is None else component(as_block(values, name), registry)


def _source(path: str | PathLike[str]) -> SourceFile:
    return SourceFile(name=str(path), text=read_text(Path(path)))
