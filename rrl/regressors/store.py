"""A bounded store of examples, with their points and values."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from rrl.arrays import with_room
from rrl.compilation import Floats, Ints, lean_kernel
from rrl.errors import InputError
from rrl.learner import Format
from rrl.logic.facts import Situation, pack, pack_fact, split, unpack
from rrl.regressors.chosen_tests import ChosenTests
from rrl.settings import Settings
from rrl.task import Metric
from rrl.trees.display.labels import digits_for


class Store:
    """Keeps its examples in the order in which they came."""

    def __init__(self) -> None:
        self.examples: list[Situation] = []
        self._points = np.zeros((0, 0), np.int64)
        self._values = np.zeros((2, 0))  # and how many targets each is the mean of
        self._place_of: dict[bytes, int] = {}  # of the first examples, by point

    def __len__(self) -> int:
        return len(self.examples)

    @property
    def points(self) -> Ints:
        return self._points[: len(self.examples)]

    @property
    def values(self) -> Floats:
        return self._values[0, : len(self.examples)]

    @property
    def counts(self) -> Floats:
        return self._values[1, : len(self.examples)]

    def extend(
        self,
        examples: Sequence[Situation],
        points: Ints,
        values: Floats | float,
        counts: Floats | float = 1.0,
    ) -> None:
        start, end = len(self), len(self) + len(examples)
        self._points = with_room(self._points, end, points.shape[1])
        self._values = with_room(self._values, 2, end)
        self._points[start:end] = 0
        self._points[start:end, : points.shape[1]] = points
        self._values[0, start:end], self._values[1, start:end] = values, counts
        self.examples += examples

    def place_of(self, point: Ints) -> int | None:
        """Of the example with just this point."""
        return self._index().get(_key(point))

    def _index(self) -> dict[bytes, int]:
        for place in range(len(self._place_of), len(self)):
            self._place_of[_key(self._points[place])] = place
        return self._place_of

    def pool(
        self, examples: Sequence[Situation], points: Ints, targets: Floats, window: int
    ) -> int:
        """Keeps one example for each point, with the mean of about its last `window` targets.

        Returns how many points were new.
        """
        index, before = self._index(), len(self)
        places = np.array([index.setdefault(_key(point), len(index)) for point in points], np.int64)
        if len(index) > before:
            firsts = np.unique(places, return_index=True)[1][before - len(index) :]
            self.extend([examples[row] for row in firsts.tolist()], points[firsts], 0.0, 0.0)
        _average(self._values, places, targets, window)
        return len(self) - before

    def remove(self, places: Sequence[int]) -> None:
        """Takes out examples, given in rising order."""
        for place in reversed(places):
            self._place_of.clear()
            end = len(self)
            self._points[place : end - 1] = self._points[place + 1 : end]
            self._values[:, place : end - 1] = self._values[:, place + 1 : end]
            del self.examples[place]

    def part(self, chosen: NDArray[np.bool_]) -> Store:
        part = Store()
        examples = [example for example, taken in zip(self.examples, chosen, strict=True) if taken]
        part.extend(examples, self.points[chosen], self.values[chosen], self.counts[chosen])
        return part


def _key(point: Ints) -> bytes:
    return point.tobytes().rstrip(b"\0")


@lean_kernel
def _average(values: Floats, places: Ints, targets: Floats, window: int) -> None:
    for row, place in enumerate(places):
        values[1, place] = min(values[1, place] + 1, window)
        values[0, place] += (targets[row] - values[0, place]) / values[1, place]


def show_store(store: Store, format: Format, metric: Metric) -> str:
    if format != "text":
        raise InputError(f"this model has no tree to write as {format}; use the text format")
    lines = [f"{len(store)} stored examples, by value:"]
    digits = digits_for(store.values.tolist())
    for place in np.argsort(-store.values, kind="stable").tolist():
        example, value = store.examples[place], f"{store.values[place]:.{digits}g}"
        if isinstance(metric, ChosenTests):
            lines.append(f"{value}  {metric.rule(store.points[place])}")
        else:
            lines.append(f"{value}  {_text(example.actions)} in {', '.join(_texts(example.facts))}")
    return "\n".join(lines)


class SavedExample(Settings):
    facts: list[str]
    action: str
    static: int = Field(ge=0)
    value: float
    count: float = Field(1.0, ge=1)


class SavedExamples(Settings):
    """Examples as text, with each set of static facts written once."""

    statics: list[list[str]]
    examples: list[SavedExample]

    @classmethod
    def of(cls, stores: Sequence[Store]) -> SavedExamples:
        statics: dict[bytes, int] = {}
        examples = [
            SavedExample(
                facts=_texts(example.facts),
                action=_text(example.actions),
                static=statics.setdefault(example.static, len(statics)),
                value=value,
                count=count,
            )
            for store in stores
            for example, value, count in zip(
                store.examples, store.values, store.counts, strict=True
            )
        ]
        return cls(statics=[_texts(static) for static in statics], examples=examples)

    def read(self, points_of: Callable[[Sequence[Situation]], Ints]) -> Store:
        statics = [pack(facts) for facts in self.statics]
        if any(saved.static >= len(statics) for saved in self.examples):
            raise ValueError("an example names static facts that are missing")
        examples = [
            Situation(pack(saved.facts), pack_fact(saved.action), 1, statics[saved.static])
            for saved in self.examples
        ]
        values = np.array([(saved.value, saved.count) for saved in self.examples]).reshape(-1, 2)
        store = Store()
        store.extend(examples, points_of(examples), *values.T)
        return store


@lru_cache(maxsize=2**16)
def _text(fact: bytes) -> str:
    return str(unpack(fact)[0])


def _texts(facts: bytes) -> list[str]:
    return [_text(fact) for fact in split(facts)]
