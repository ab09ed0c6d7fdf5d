"""Tests of a frozen learner."""

import math
from collections import defaultdict
from collections.abc import Sequence
from random import Random
from statistics import fmean, pvariance
from typing import Any

from rrl.agents import episodes
from rrl.agents.baselines import RandomPlay
from rrl.datasets.base import FiniteSet
from rrl.environments.base import Environment, Episode
from rrl.errors import InputError
from rrl.logic.facts import fact_texts, unpack
from rrl.storage.layout import CHANCE_COLUMNS, Row

_FEWEST_RANDOM, _MOST_RANDOM = 10, 50  # episodes


def random_for_test(seed: int, step: int) -> Random:
    """Each test has a stream of its own, so no test changes training or another test."""
    return Random(f"test {seed} {step}")


def assess(learner: Any, task: Any, size: int | None, rng: Random) -> tuple[Row, list[Episode]]:
    """The score and the task's own measures, with the episodes that gave them, if any."""
    if isinstance(task, Environment):
        assert size
        played = episodes.test(learner, task, size, rng)
        return _means([task.measures(episode) for episode in played]), played
    examples = task.examples if isinstance(task, FiniteSet) else task.test_examples(size, rng)
    guesses = learner.labels([example.situation for example in examples])
    truths = [example.label for example in examples]
    return {"score": score_labels(guesses, truths, numeric=not task.classes)}, []


def against_chance(task: Environment, played: Sequence[Episode], seed: int) -> Row:
    """Whether a test's episodes beat random play by more than twice the standard error."""
    agent, rng = (
        RandomPlay(RandomPlay.Settings(type="random", discount=1)),
        Random(f"chance {seed}"),
    )
    by_chance: list[Episode] = []
    while len(by_chance) < _FEWEST_RANDOM:  # a test of a few fixed problems has only so many
        by_chance += episodes.test(agent, task, min(len(played), _MOST_RANDOM), rng)
    ours, theirs = ([task.measures(each)["score"] for each in it] for it in (played, by_chance))
    error = math.sqrt(sum(pvariance(scores) / len(scores) for scores in (ours, theirs)))
    beats = fmean(ours) - fmean(theirs) > 2 * error + 1e-9
    return dict(zip(CHANCE_COLUMNS, (fmean(theirs), int(beats)), strict=True))


def _means(measured: list[dict[str, float]]) -> Row:
    columns = defaultdict(list)
    for measures in measured:
        for name, value in measures.items():
            if not math.isfinite(value):
                raise InputError(f"the {name} of a test episode is {value}")
            columns[name].append(value)
    return {name: fmean(values) for name, values in columns.items()}


def score_labels(guesses: Sequence[Any], truths: Sequence[Any], numeric: bool) -> float:
    """The share classified rightly or, for a numeric target, R²."""
    pairs = list(zip(guesses, truths, strict=True))
    if not numeric:
        return fmean(guess == truth for guess, truth in pairs)
    mean = fmean(truths)
    error = math.fsum((guess - truth) ** 2 for guess, truth in pairs)
    spread = math.fsum((truth - mean) ** 2 for truth in truths)
    return 1 - error / spread if spread else float(error == 0)


def trace(environment: Environment, episode: Episode, discount: float) -> dict[str, Any]:
    timed = zip(episode.steps, episode.times(), strict=False)
    rewards = (discount**time * step.reward for step, time in timed)
    return environment.describe(episode) | {
        "actions": [str(unpack(step.action)[0]) for step in episode.steps],
        "return": math.fsum(rewards),
        "states": [fact_texts(step.situation) for step in episode.steps],
        "rewards": [step.reward for step in episode.steps],
    }
