"""The order in which a learner meets labelled examples, and the folds of a cross-validation."""

import itertools
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from rrl.datasets.base import Labelled, Stream

CHUNK = 1000  # examples held at once


def stratified_folds(examples: Sequence[Labelled], count: int, rng: Random) -> list[list[Labelled]]:
    """Deals examples out in order of label, so that each fold has its share of each."""
    ordered = sorted(rng.sample(examples, len(examples)), key=lambda example: example.label)
    dealt = []
    for start in range(0, len(ordered), count):  # numbers seldom tie, so mix each round
        hand = ordered[start : start + count]
        is_numeric = not isinstance(hand[0].label, str)
        dealt += rng.sample(hand, len(hand)) if is_numeric else hand
    return [dealt[fold::count] for fold in range(count)]


def teach(learner: Any, examples: Iterator[Labelled], count: int) -> None:
    for done in range(0, count, CHUNK):
        learner.learn(list(itertools.islice(examples, min(CHUNK, count - done))))


def in_passes(examples: Sequence[Labelled], rng: Random) -> Iterator[Labelled]:
    while True:
        yield from rng.sample(examples, len(examples))


def drawn(stream: Stream, rng: Random) -> Iterator[Labelled]:
    while True:
        yield from stream.training_examples(CHUNK, rng)
