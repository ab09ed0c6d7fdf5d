"""One run: a pure function from a resolved config and a seed to a curve and a model."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from threadpoolctl import threadpool_limits

from rrl.agents import episodes
from rrl.compilation import cpu_seconds
from rrl.config.resolved import REINFORCEMENT, Briefing, RunConfig, Stage, Tasks
from rrl.datasets.base import FiniteSet, Labelled, Stream
from rrl.errors import InputError
from rrl.running.scoring import assess, random_for_test, score_labels
from rrl.storage.folder import Outcome
from rrl.storage.layout import CURVE_COLUMNS, Row
from rrl.storage.models import model_text

_CHUNK = 1000  # examples held at once

Progress = Callable[[float], None]
"""Hears which share of the run is done."""


def execute(config: RunConfig, seed: int, progress: Progress = lambda _: None) -> Outcome:
    with threadpool_limits(1):
        return _Run(config, seed, progress).finish()


class _Run:
    def __init__(self, config: RunConfig, seed: int, progress: Progress) -> None:
        self.config, self.seed, self.progress = config, seed, progress
        self.tasks = Tasks()
        self.briefing = Briefing.of(self.tasks.get(config.stages[0].task))
        self.learner = config.learning.build(*self.briefing)
        self.rng = Random(f"training {seed}")
        self.curve: list[Row] = []
        self.stage_starts: list[Row] = []

    def finish(self) -> Outcome:
        started = cpu_seconds()
        if self.config.evaluation.folds:
            self._cross_validate(self.config.evaluation.folds)
        else:
            self._follow_schedule()
        seconds = cpu_seconds() - started
        model = model_text(self.config, self.seed, self.briefing, self.learner)
        return Outcome(self.curve, self.stage_starts, self.learner.counters(), seconds, model)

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
            for step in steps:
                if guidance and step % guidance.every < guidance.traces:
                    episodes.train(self.learner, guide, self.rng)
                else:
                    episodes.train(self.learner, task, self.rng)
                self.progress(step / self.config.length)

        def show_examples(steps: range) -> None:
            for step in steps[::_CHUNK]:
                _learn(self.learner, examples, min(_CHUNK, steps.stop - step))
                self.progress(step / self.config.length)

        if self.config.kind == REINFORCEMENT:
            guide = task
            if guidance and stage.guided_on:
                guide = self.tasks.guide(stage.guided_on, guidance)
            return play
        is_fixed = isinstance(task, FiniteSet)
        examples = _in_passes(task.examples, self.rng) if is_fixed else _drawn(task, self.rng)
        return show_examples

    def _test(self, stage: int, step: int) -> Row:
        task = self.tasks.get(self.config.stages[stage].tested_on)
        rng = random_for_test(self.seed, step)
        measures, _ = assess(self.learner, task, self.config.evaluation.size, rng)
        return self._row(stage, step, measures)

    def _row(self, stage: int, step: int, measures: Row) -> Row:
        if taken := measures.keys() & set(CURVE_COLUMNS) - {"score"}:
            raise InputError(f"rename the measure {min(taken)}, which is a column of every curve")
        sizes = self.learner.size()._asdict()
        return {"step": step, "stage": stage, **sizes, **measures, **self.learner.counters()}

    def _cross_validate(self, count: int) -> None:
        """Scores come from held-out folds; sizes and the model from a learner that sees all."""
        dataset = self.tasks.get(self.config.stages[0].task)
        stretches = [range(0), *self._between_tests(0, self.config.length)]
        truths: list[str | float] = []
        guesses: list[list[str | float]] = [[] for _ in stretches]
        folds = stratified_folds(dataset.examples, count, Random(f"folds {self.seed}"))
        for number, held_out in enumerate(folds):
            rest = [example for fold in folds if fold is not held_out for example in fold]
            learner = self.config.learning.build(*self.briefing)
            examples, share = _in_passes(rest, self.rng), len(rest) / len(dataset.examples)
            truths += [example.label for example in held_out]
            for steps, so_far in zip(stretches, guesses, strict=True):
                _learn(learner, examples, round(steps.stop * share) - round(steps.start * share))
                so_far += learner.labels([example.situation for example in held_out])
                self.progress((number + steps.stop / self.config.length) / (count + 1))
        examples = _in_passes(dataset.examples, self.rng)
        for steps, labels in zip(stretches, guesses, strict=True):
            _learn(self.learner, examples, len(steps))
            score = score_labels(labels, truths, numeric=not dataset.classes)
            self.curve.append(self._row(0, steps.stop, {"score": score}))


def stratified_folds(examples: Sequence[Labelled], count: int, rng: Random) -> list[list[Labelled]]:
    """Deals examples out in order of label, so that each fold has its share of each."""
    ordered = sorted(rng.sample(examples, len(examples)), key=lambda example: example.label)
    dealt = []
    for start in range(0, len(ordered), count):  # numbers seldom tie, so mix each round
        hand = ordered[start : start + count]
        is_numeric = not isinstance(hand[0].label, str)
        dealt += rng.sample(hand, len(hand)) if is_numeric else hand
    return [dealt[fold::count] for fold in range(count)]


def _learn(learner: Any, examples: Iterator[Labelled], count: int) -> None:
    for done in range(0, count, _CHUNK):
        learner.learn(list(itertools.islice(examples, min(_CHUNK, count - done))))


def _in_passes(examples: Sequence[Labelled], rng: Random) -> Iterator[Labelled]:
    while True:
        yield from rng.sample(examples, len(examples))


def _drawn(stream: Stream, rng: Random) -> Iterator[Labelled]:
    while True:
        yield from stream.training_examples(_CHUNK, rng)
