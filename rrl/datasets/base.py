"""The interface between a supervised run and its labelled examples."""

from abc import abstractmethod
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from rrl.logic.facts import Situation
from rrl.task import Task


class Labelled(NamedTuple):
    situation: Situation
    label: str | float


class Dataset(Task):
    classes: tuple[str, ...] = ()
    """The labels; none for a numeric target."""


class Stream(Dataset):
    """An endless source of examples."""

    @abstractmethod
    def training_examples(self, count: int, rng: Random) -> list[Labelled]: ...

    @abstractmethod
    def test_examples(self, count: int, rng: Random) -> list[Labelled]:
        """Like the training examples, but without any label noise."""


class FiniteSet(Dataset):
    """A fixed set of examples, for cross-validation."""

    examples: Sequence[Labelled]
