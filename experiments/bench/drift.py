"""TgR beside river's adaptive Hoeffding tree, on concepts that replace each other.

river runs with its defaults for speed, and with the best of a grid of settings for recovery. That
grid is tried on another stream. TgR has its defaults throughout, and its time covers making its
examples from tuples and running the tests.
"""

import itertools
from collections.abc import Callable, Iterator
from random import Random
from statistics import fmean
from typing import Any

from river.tree import HoeffdingAdaptiveTreeRegressor

from experiments.bench.features import BIAS, Move, random_moves
from experiments.bench.measuring import Row, rates, timed
from rrl import TgR, example

STAGE, BETWEEN_TESTS, RECOVERED = 5000, 100, 0.99
CONCEPTS: list[Callable[[dict[str, int]], int]] = [
    lambda holds: holds["higher(X,A)"] and not holds["clear(B)"],
    lambda holds: holds["on(A,floor)"] or (holds["above(X,B)"] and not holds["higher(Y,X)"]),
    lambda holds: (holds["higher(B,A)"] and holds["clear(B)"]) or holds["equal(X,A)"],
    lambda holds: holds["height_over(X,2)"] and not holds["higher(A,Y)"],
]
GRID = {"grace_period": (30, 200), "delta": (1e-7, 1e-2), "drift_window_threshold": (50, 300)}


class Ours:
    def __init__(self) -> None:
        self.model = TgR(BIAS)

    def learn(self, moves: list[Move], targets: list[float]) -> None:
        self.model.learn_many((example(move.facts, move.action) for move in moves), targets)

    def predict(self, moves: list[Move]) -> list[float]:
        return self.model.predict_many(example(move.facts, move.action) for move in moves).tolist()


class Theirs:
    def __init__(self, **settings: Any) -> None:
        self.model = HoeffdingAdaptiveTreeRegressor(leaf_prediction="mean", seed=0, **settings)

    def learn(self, moves: list[Move], targets: list[float]) -> None:
        for move, target in zip(moves, targets, strict=True):
            self.model.learn_one(move.features, target)

    def predict(self, moves: list[Move]) -> list[float]:
        return [self.model.predict_one(move.features) for move in moves]


Stage = tuple[list[Move], list[float]]


def rows() -> Iterator[Row]:
    stream, other_stream = _stream(Random(0)), _stream(Random(100))
    nominal = {"nominal_attributes": list(stream[0][0][0].features)}

    def follow(learner: Ours | Theirs) -> None:
        for stage in stream:
            learner.learn(*stage)

    ours, _ = timed(lambda: follow(Ours()))
    theirs = min(timed(lambda: follow(Theirs(**nominal)))[0], timed(lambda: follow(Theirs()))[0])
    yield rates("TgR under drift, 100 tests", STAGE * len(stream), ours, "river", theirs, "")

    grid = [dict(zip(GRID, values, strict=True)) for values in itertools.product(*GRID.values())]
    best = min(grid, key=lambda tried: fmean(_recoveries(Theirs(**nominal, **tried), other_stream)))
    own, other = _recoveries(Ours(), stream), _recoveries(Theirs(**nominal, **best), stream)
    yield Row(
        f"Examples to regain {RECOVERED} after a change",
        f"{fmean(own):,.0f}",
        f"river, tuned: {fmean(other):,.0f}",
        fmean(other) / fmean(own),
        f"{own} against {other}",
    )


def _stream(rng: Random) -> list[Stage]:
    stages = ((random_moves(STAGE, rng), concept) for concept in CONCEPTS)
    return [(moves, [float(concept(m.features)) for m in moves]) for moves, concept in stages]


def _recoveries(learner: Ours | Theirs, stream: list[Stage]) -> list[int]:
    """For each change, the examples taken; a stage's length if it never recovers."""
    held_out, taken = random_moves(500, Random(1)), []
    for (moves, targets), concept in zip(stream, CONCEPTS, strict=True):
        truths = [bool(concept(move.features)) for move in held_out]
        for end in range(BETWEEN_TESTS, STAGE + 1, BETWEEN_TESTS):
            learner.learn(moves[end - BETWEEN_TESTS : end], targets[end - BETWEEN_TESTS : end])
            guesses = zip(learner.predict(held_out), truths, strict=True)
            if fmean((guess > 0.5) == truth for guess, truth in guesses) >= RECOVERED:
                break
        learner.learn(moves[end:], targets[end:])
        taken.append(end)
    return taken[1:]
