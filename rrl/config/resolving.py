"""Checks the config of one variant, and fills in its defaults and input files."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from rrl.agents import AGENTS
from rrl.config.defaults import learns, with_defaults
from rrl.config.idle import IdleKeys
from rrl.config.inputs import tried_task, with_inputs
from rrl.config.located import (
    Block,
    as_block,
    blamed_on,
    merged,
    nested,
    refuse_unknown_keys,
    validated,
)
from rrl.config.parts import Component, component, needs
from rrl.config.resolved import (
    KEYS,
    LENGTH_KEYS,
    REINFORCEMENT,
    SUPERVISED,
    Briefing,
    Count,
    Evaluation,
    Guidance,
    Kind,
    Learning,
    RunConfig,
    Stage,
    TestSize,
    innermost,
    task_component,
)
from rrl.config.starting import Start, briefing_from, read_start, with_learner_of
from rrl.config.tasks import Tasks
from rrl.config.variants import Draft
from rrl.datasets.base import Dataset, FiniteSet
from rrl.errors import InputError
from rrl.regressors import REGRESSORS
from rrl.settings import Settings, SourceFile
from rrl.storage.layout import R_SQUARED
from rrl.storage.models import blamed_on_damage
from rrl.task import Task

_EXAMPLES_FROM_A_FIXED_SET = 10_000  # what the default number of passes comes to
_MOST_DEFAULT_PASSES = 100
_TESTS_OF_A_FIXED_SET = 10
_MAX_TESTS = 100_000


class _Length(Settings):
    episodes: Count = 1000
    examples: Count = 5000
    passes: Count | None = None
    announce: bool = False


class EpisodeTests(Settings):
    every: Count = 100
    episodes: TestSize = 200


class StreamTests(Settings):
    every: Count = 500
    examples: TestSize = 500


class _FixedSetTests(Settings):
    every: Count | None = None
    folds: Annotated[int, Field(ge=2)] = 10


class _Course(NamedTuple):
    """A stage, before it is known how it is tested and guided."""

    length: int
    announce: bool
    task: Component[Task]
    block: Block


class Resolver:
    """Resolves the variants of one config, which mostly share their tasks."""

    def __init__(self, folder: Path, seeds: Sequence[int], trust_code: bool) -> None:
        self.folder, self._seeds, self._trust_code = folder, seeds, trust_code
        self.tasks = Tasks()
        self.idle_keys = IdleKeys()
        self._components: dict[str, Component[Task]] = {}
        self._learners: dict[str, Learning] = {}

    def resolve(self, draft: Draft) -> tuple[RunConfig, Block]:
        """Also returns the config with the values that it took from `defaults.yaml`."""
        config, kind, start = draft.config, _kind(draft.config), None
        training = self._schedule(config, kind)
        if "start_from" in config and learns(config.section("agent")):
            start = read_start(config, self.folder, draft.label, self._seeds)
            config = with_learner_of(start.sample, config, kind, self._trust_code)
        config = with_defaults(config, kind, training[0].task.settings.type)
        learning = self._learning(config, training[0], start)
        self.idle_keys.add(draft, learning, training[0].task)
        guidance = self._guidance(config)
        stages = tuple(self._stage(stage, config, kind, guidance) for stage in training)
        if learning.agent and needs(learning.agent.cls, "guide"):
            with blamed_on(config.place_of("agent")):
                for stage in stages:
                    self.tasks.guide(stage.tested_on, None)
        trained, tested = self.tasks.get(stages[-1].task), self.tasks.get(stages[-1].tested_on)
        evaluation = _evaluation(config.section("evaluation"), kind, trained, stages[-1])
        if start and evaluation.folds:
            message = "the model may have seen the held-out folds; give evaluation.data.path"
            raise config.error("start_from", message)
        score, models = score_name(tested, trained), start.texts if start else {}
        run = RunConfig(kind, stages, learning, guidance, evaluation, score, models, self.folder)
        if run.length // evaluation.every > _MAX_TESTS:
            message = f"that makes more than the limit of {_MAX_TESTS:,} tests; raise `every`"
            raise config.section("evaluation").error("every", message)
        return run, config

    def _task(self, block: Block, kind: Kind) -> Component[Task]:
        key = f"{kind} {block}"
        if key not in self._components:
            untried = task_component(block, kind, self.folder)
            with blamed_on(block.place):
                (task,), built = with_inputs([untried], tried_task)
            self._components[key] = task
            self.tasks.put(task, built)
        return replace(self._components[key], given=block)

    def _schedule(self, config: Block, kind: Kind) -> list[_Course]:
        block = common = config.section(kind.task)
        stages: list[_Course] = []
        for stage in _stage_blocks(config, kind):
            changes = stage.section(kind.task)
            block = merged(merged(block, common), changes)
            task = self._task(block, kind)
            if stages:
                _refuse_other_language(stages[0].task, task, changes)
            given = validated(_Length, stage.without(kind.task))
            length = self._length(given, stage, kind, task)
            stages.append(_Course(length, given.announce, task, block))
        if len(stages) > 1 and issubclass(stages[0].task.cls, FiniteSet):
            raise config.error("schedule", "needs a stream of examples, not a fixed set")
        return stages

    def _length(self, given: _Length, stage: Block, kind: Kind, task: Component[Task]) -> int:
        if not issubclass(task.cls, FiniteSet):
            if given.passes:
                raise stage.error("passes", "a stream has no end to pass to; give examples")
            return given.episodes if kind == REINFORCEMENT else given.examples
        if "examples" in stage:
            return given.examples
        size = len(self.tasks.get(task).examples)
        enough = min(math.ceil(_EXAMPLES_FROM_A_FIXED_SET / size), _MOST_DEFAULT_PASSES)
        return size * (given.passes or enough)

    def _learning(self, config: Block, first: _Course, start: Start | None) -> Learning:
        """Builds each kind of learner once, so that a faulty bias is found before any run."""
        learning = Learning(
            component(config["agent"], AGENTS, self.folder) if "agent" in config else None,
            component(config["regressor"], REGRESSORS, self.folder)
            if "regressor" in config
            else None,
        )
        parts: dict[str, Any] = learning.parts()
        is_own = any(part.settings.runs_code for part in parts.values())
        key = f"{config.only(*parts) if is_own or start else learning.name} {first.block}"

        def build(*tried: Component[Any]) -> Any:
            changes: dict[str, Any] = dict(zip(parts, tried, strict=True))
            return learning._replace(**changes).build(briefing)

        if key not in self._learners:
            briefing = self._briefing(first, start)
            place = config.place_of([*parts][-1]) if is_own else first.block.place_of("bias")
            with blamed_on(place):
                pinned, learner = with_inputs(list(parts.values()), build)
            if start:
                with blamed_on(config.place_of("start_from")), blamed_on_damage("the model"):
                    learner.restore(start.sample.learned)
            inner = innermost(learner)
            found: dict[str, Any] = dict(zip(parts, pinned, strict=True))
            found["needs_bias"] = any(each.needs_bias for each in inner)
            found["needs_metric"] = any(hasattr(each, "metric") for each in inner)
            self._learners[key] = learning._replace(**found)
        return self._learners[key] if is_own else self._learners[key]._replace(**parts)

    def _briefing(self, first: _Course, start: Start | None) -> Briefing:
        task = self.tasks.get(first.task)
        with blamed_on(first.block.place_of("bias")):
            briefing = Briefing.of(task, self.tasks.bias(first.task)[0])
            if start and (given := task.settings.bias) and briefing.bias.text != start.sample.bias:
                raise InputError(f"a model keeps the bias that it learned with, not {given.name}")
            return briefing_from(start.sample, briefing) if start else briefing

    def _guidance(self, config: Block) -> Guidance | None:
        if "guidance" not in config:
            return None
        block = config.section("guidance")
        refuse_unknown_keys(block, [*Guidance.model_fields, "environment"])
        return validated(Guidance, block.without("environment"), self.folder)

    def _stage(self, stage: _Course, config: Block, kind: Kind, guidance: Guidance | None) -> Stage:
        def task_of(section: str) -> Component[Task]:
            changes = config.section(section).section(kind.task)
            if merged(stage.block, changes) == stage.block:
                return stage.task
            inherited = as_block(self.tasks.get(stage.task).keys_for_tests(), "the training set")
            task = self._task(merged(merged(_with_files(stage), inherited), changes), kind)
            _refuse_other_language(stage.task, task, changes)
            return task

        guided_on = None
        if guidance:
            guided_on = task_of("guidance")
            with blamed_on(config.place_of("guidance")):
                self.tasks.guide(guided_on, guidance)
        return Stage(stage.length, stage.announce, stage.task, task_of("evaluation"), guided_on)


def _with_files(stage: _Course) -> Block:
    """Names the files found beside a training set, so that a test set is read with the same."""
    block = stage.block.without()
    if issubclass(stage.task.cls, FiniteSet):
        for key, value in stage.task.settings:
            if isinstance(value, SourceFile):
                block.setdefault(key, value.name)
    return block


def _kind(config: Block) -> Kind:
    schedule = config.get("schedule")
    first = schedule[0] if isinstance(schedule, list) and schedule else None
    named = {key.split(".")[0] for key in [*config, *(first if isinstance(first, Block) else ())]}
    kind = REINFORCEMENT if "environment" in named else SUPERVISED
    if kind.task not in named:
        raise InputError(f"{config.place}: needs a task, such as `environment: {{type: blocks}}`")
    for key in KEYS[SUPERVISED if kind == REINFORCEMENT else REINFORCEMENT]:
        if key in config:
            fitting = ", ".join(KEYS[kind][1:])
            raise config.error(key, f"does not go with `{kind.task}`, which takes {fitting}")
    return kind


def _stage_blocks(config: Block, kind: Kind) -> list[Block]:
    lengths = [key for key in LENGTH_KEYS if key in config]
    if len(lengths) > 1:
        raise config.error(lengths[1], f"`{lengths[0]}` already gives the length; keep one")
    if "schedule" not in config:
        return [config.only(*lengths)]
    listed = config["schedule"]
    if not (isinstance(listed, list) and listed and all(isinstance(s, Block) for s in listed)):
        raise config.error("schedule", f"should be a list of stages, such as `- {kind.unit}: 300`")
    stages = [nested(stage) for stage in listed]
    for stage in stages:
        refuse_unknown_keys(stage, [*kind, "announce"])
        if kind.unit not in stage:
            raise InputError(f"{stage.place}: needs the key {kind.unit}")
    return stages


def _refuse_other_language(first: Component[Task], other: Component[Task], changes: Block) -> None:
    for key in ("type", "bias", "derived_bias"):
        if getattr(first.settings, key) != getattr(other.settings, key):
            raise changes.error(key, f"one learner serves the whole run, so the {key} must stay")


def _evaluation(block: Block, kind: Kind, target: Any, stage: Stage) -> Evaluation:
    def checked(model: Any) -> Any:
        refuse_unknown_keys(block, [*model.model_fields, kind.task])
        return validated(model, block.without(kind.task))

    if not isinstance(target, FiniteSet):
        if "folds" in block:
            raise block.error("folds", "cross-validation needs a fixed set of examples")
        tests = checked(EpisodeTests if kind == REINFORCEMENT else StreamTests)
        return Evaluation(tests.every, getattr(tests, kind.unit))
    tests = checked(_FixedSetTests)
    size = len(target.examples)
    every = tests.every or size * math.ceil(stage.length / size / _TESTS_OF_A_FIXED_SET)
    if stage.tested_on != stage.task:
        if "folds" in block:
            raise block.error("folds", "test by cross-validation or on other data, not both")
        return Evaluation(every)
    if tests.folds > size:
        raise block.error("folds", f"{tests.folds} folds are too many for {size} examples")
    return Evaluation(every, folds=tests.folds)


def score_name(tested: Task, trained: Task) -> str:
    if isinstance(tested, Dataset):
        return "Accuracy" if tested.classes else R_SQUARED
    return tested.score_name_after(trained)
