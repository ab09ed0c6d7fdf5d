"""A bounded store of examples, with their points and values."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from rrl.arrays import with_room
from rrl.compilation import Floats, Ints
from rrl.errors import InputError
from rrl.learner import Format
from rrl.logic.facts import Situation, pack, pack_fact, split, unpack
from rrl.settings import Settings


class Store:
    """Keeps its examples in the order in which they came."""

    def __init__(self) -> None:
        self.examples: list[Situation] = []
        self._points = np.zeros((0, 0), np.int64)
        self._values = np.zeros(0)

    def __len__(self) -> int:
        return len(self.examples)

    @property
    def points(self) -> Ints:
        return self._points[: len(self.examples)]

    @property
    def values(self) -> Floats:
        return self._values[: len(self.examples)]

    def extend(self, examples: Sequence[Situation], points: Ints, values: Floats | float) -> None:
        start, end = len(self), len(self) + len(examples)
        self._points = with_room(self._points, end, points.shape[1])
        self._values = with_room(self._values, end)
        self._points[start:end] = 0
        self._points[start:end, : points.shape[1]] = points
        self._values[start:end] = values
        self.examples += examples

    def remove(self, places: Sequence[int]) -> None:
        """Takes out examples, given in rising order."""
        for place in reversed(places):
            end = len(self)
            self._points[place : end - 1] = self._points[place + 1 : end]
            self._values[place : end - 1] = self._values[place + 1 : end]
            del self.examples[place]

    def part(self, chosen: NDArray[np.bool_]) -> "Store":
        part = Store()
        examples = [example for example, taken in zip(self.examples, chosen, strict=True) if taken]
        part.extend(examples, self.points[chosen], self.values[chosen])
        return part


def show_store(store: Store, format: Format) -> str:
    if format != "text":
        raise InputError(f"this model has no tree to write as {format}; use the text format")
    lines = [f"{len(store)} stored examples, by value:"]
    for place in np.argsort(-store.values, kind="stable").tolist():
        example = store.examples[place]
        facts = ", ".join(_texts(example.facts))
        lines.append(f"{store.values[place]:.4g}  {_text(example.actions)} in {facts}")
    return "\n".join(lines)


class SavedExample(Settings):
    facts: list[str]
    action: str
    static: int = Field(ge=0)
    value: float


class SavedExamples(Settings):
    """Examples as text, with each set of static facts written once."""

    statics: list[list[str]]
    examples: list[SavedExample]

    @classmethod
    def of(cls, stores: Sequence[Store]) -> "SavedExamples":
        statics: dict[bytes, int] = {}
        examples = [
            SavedExample(
                facts=_texts(example.facts),
                action=_text(example.actions),
                static=statics.setdefault(example.static, len(statics)),
                value=value,
            )
            for store in stores
            for example, value in zip(store.examples, store.values.tolist(), strict=True)
        ]
        return cls(statics=[_texts(static) for static in statics], examples=examples)

    def read(self) -> tuple[list[Situation], Floats]:
        statics = [pack(facts) for facts in self.statics]
        if any(saved.static >= len(statics) for saved in self.examples):
            raise ValueError("an example names static facts that are missing")
        examples = [
            Situation(pack(saved.facts), pack_fact(saved.action), 1, statics[saved.static])
            for saved in self.examples
        ]
        return examples, np.array([saved.value for saved in self.examples], np.float64)


@lru_cache(maxsize=2**16)
def _text(fact: bytes) -> str:
    return str(unpack(fact)[0])


def _texts(facts: bytes) -> list[str]:
    return [_text(fact) for fact in split(facts)]
