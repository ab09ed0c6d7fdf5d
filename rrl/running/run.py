"""One run: a pure function from a resolved config and a seed to a curve and a model."""

import itertools
import random
from collections.abc import Callable, Sequence
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from rrl.agents import episodes
from rrl.compilation import cpu_seconds
from rrl.config.resolved import REINFORCEMENT, Briefing, RunConfig, Stage
from rrl.config.starting import briefing_from
from rrl.config.tasks import Tasks
from rrl.datasets.base import FiniteSet
from rrl.environments.base import Episode, Guide
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.running.examples import CHUNK, drawn, in_passes, stratified_folds, teach
from rrl.running.saving import saved_model
from rrl.running.scoring import against_chance, assess, random_for_test, score_labels
from rrl.storage.folder import Outcome
from rrl.storage.layout import CURVE_COLUMNS, ENVIRONMENT_STEPS, Row
from rrl.storage.models import SavedModel, model_from_text
from rrl.user_code.reads import Recording, recording

_SAMPLE = 200  # examples or episodes, from which a model learns the names of its task's predicates

Progress = Callable[[float], None]
"""Hears which share of the run is done."""


def execute(config: RunConfig, seed: int, progress: Progress = lambda _: None) -> Outcome:
    # Some users' learners draw from the global generators, and their runs should repeat as well.
    random.seed(seed)
    np.random.seed(seed % 2**32)
    with threadpool_limits(1), recording() as reads:
        return _Run(config.for_seed(seed), seed, progress, reads).finish()


class _Run:
    def __init__(self, config: RunConfig, seed: int, progress: Progress, reads: Recording) -> None:
        self.started, self.reads = cpu_seconds(), reads
        self.config, self.seed, self.progress = config, seed, progress
        self.tasks, self.tested_on = Tasks(), config.stages[0].tested_on
        start = model_from_text(config.start_from[None]) if config.start_from else None
        first = config.stages[0].task
        bias, self.trial_steps = Bias(""), 0
        if config.learning.needs_bias and not start:
            bias, self.trial_steps = self.tasks.bias(first)
        self.briefing = Briefing.of(self.tasks.get(first), bias)
        if start:
            self.briefing = briefing_from(start, self.briefing)
        self.learner = config.learning.build(
            self.briefing, guide=lambda: self.tasks.guide(self.tested_on, None)
        )
        if start:
            self.learner.restore(start.learned)
        self.earlier_steps = start.step if start else 0
        self.rng = Random(f"training {seed}" + f" after {self.earlier_steps}" * bool(start))
        self.curve: list[Row] = []
        self.stage_starts: list[Row] = []
        self.training_steps = 0
        self.last_test: list[Episode] = []

    def finish(self) -> Outcome:
        config, reads, chance = self.config, self.reads, {}
        if config.evaluation.folds:
            self._cross_validate(config.evaluation.folds)
        else:
            self._follow_schedule()
        if self.last_test and config.learning.learns:
            chance = against_chance(self.tasks.get(self.tested_on), self.last_test, self.seed)
        model = saved_model(config, self.tasks, self.briefing, self.learner, self._sample(), reads)
        model |= {"seed": self.seed, "step": self.earlier_steps + config.length}
        text = SavedModel.model_validate(model).text()
        seconds, late = cpu_seconds() - self.started, reads.late_inputs()
        return Outcome(self.curve, self.stage_starts, self._counters(), seconds, text, chance, late)

    def _sample(self) -> Sequence[Situation]:
        task = self.tasks.get(self.tested_on)
        if self.config.kind == REINFORCEMENT:
            ends = (each.steps[:1] + each.steps[-1:] for each in self.last_test[:_SAMPLE])
            return [step.situation for steps in ends for step in steps]
        is_fixed = isinstance(task, FiniteSet)
        examples = task.examples[:_SAMPLE] if is_fixed else task.test_examples(_SAMPLE, Random(0))
        return [example.situation for example in examples]

    def _counters(self) -> dict[str, int]:
        """`environment_steps` is all that learning cost: training, trials and any simulation."""
        counters: dict[str, int] = self.learner.counters()
        if self.config.kind != REINFORCEMENT:
            return counters
        others = counters.get("simulated_steps", 0) + self.trial_steps
        steps = self.training_steps
        return counters | {"training_steps": steps, ENVIRONMENT_STEPS: steps + others}

    def _follow_schedule(self) -> None:
        start = 0
        for number, stage in enumerate(self.config.stages):
            if stage.announce:
                self.learner.announce()
            (self.stage_starts if number else self.curve).append(self._test(number, start))
            learn = self._teacher(stage)
            for steps in self._between_tests(start, start + stage.length):
                learn(steps)
                self.curve.append(self._test(number, steps.stop))
            start += stage.length

    def _between_tests(self, start: int, end: int) -> list[range]:
        every = self.config.evaluation.every
        tests = [start, *range(start - start % every + every, end, every), end]
        return list(itertools.starmap(range, itertools.pairwise(tests)))

    def _teacher(self, stage: Stage) -> Callable[[range], None]:
        """A function that takes the learner through some steps of a stage."""
        task, guidance = self.tasks.get(stage.task), self.config.guidance

        def play(steps: range) -> None:
            for step in steps if self.config.learning.learns else ():
                is_guided = guidance and step % guidance.every < guidance.traces
                episode = episodes.train(self.learner, guide if is_guided else task, self.rng)
                if isinstance(guide, Guide) and guide.hear_of and not is_guided:
                    guide.hear_of(episode)
                self.training_steps += len(episode.steps)
                self.progress(step / self.config.length)

        def show_examples(steps: range) -> None:
            for step in steps[::CHUNK]:
                teach(self.learner, examples, min(CHUNK, steps.stop - step))
                self.progress(step / self.config.length)

        if self.config.kind == REINFORCEMENT:
            guide = task
            if guidance and stage.guided_on:
                guide = self.tasks.guide(stage.guided_on, guidance)
            return play
        is_fixed = isinstance(task, FiniteSet)
        examples = in_passes(task.examples, self.rng) if is_fixed else drawn(task, self.rng)
        return show_examples

    def _test(self, stage: int, step: int) -> Row:
        self.tested_on = self.config.stages[stage].tested_on
        task, size = self.tasks.get(self.tested_on), self.config.evaluation.size
        rng = random_for_test(self.seed, self.earlier_steps + step)
        measures, self.last_test = assess(self.learner, task, size, rng)
        return self._row(stage, step, measures)

    def _row(self, stage: int, step: int, measures: Row) -> Row:
        if taken := measures.keys() & set(CURVE_COLUMNS) - {"score"}:
            raise InputError(f"rename the measure {min(taken)}, which is a column of every curve")
        sizes = self.learner.size()._asdict()
        return {"step": step, "stage": stage, **sizes, **measures, **self._counters()}

    def _cross_validate(self, count: int) -> None:
        """Scores come from held-out folds; sizes and the model from a learner that sees all."""
        dataset = self.tasks.get(self.config.stages[0].task)
        stretches = [range(0), *self._between_tests(0, self.config.length)]
        truths: list[str | float] = []
        guesses: list[list[str | float]] = [[] for _ in stretches]
        folds = stratified_folds(dataset.examples, count, Random(f"folds {self.seed}"))
        for number, held_out in enumerate(folds):
            rest = [example for fold in folds if fold is not held_out for example in fold]
            learner = self.config.learning.build(self.briefing)
            examples, share = in_passes(rest, self.rng), len(rest) / len(dataset.examples)
            truths += [example.label for example in held_out]
            for steps, so_far in zip(stretches, guesses, strict=True):
                teach(learner, examples, round(steps.stop * share) - round(steps.start * share))
                so_far += learner.labels([example.situation for example in held_out])
                self.progress((number + steps.stop / self.config.length) / (count + 1))
        examples = in_passes(dataset.examples, self.rng)
        for steps, labels in zip(stretches, guesses, strict=True):
            teach(self.learner, examples, len(steps))
            score = score_labels(labels, truths, numeric=not dataset.classes)
            self.curve.append(self._row(0, steps.stop, {"score": score}))
