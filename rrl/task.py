"""What environments and data sets have in common, and what a learner may know of either."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Protocol

from rrl.compilation import Floats, Ints
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.logic.terms import Predicate
from rrl.settings import Settings, SourceFile


class Metric(Protocol):
    """A distance between examples, which works on points: rows of integers, padded with zeros."""

    def points(self, situations: Sequence[Situation]) -> Ints:
        """A point for each action of each situation."""

    def distances(self, queries: Ints, stored: Ints, handicaps: Floats | None = None) -> Floats:
        """A row for each query and a column for each stored point.

        With `handicaps`, only each row's least distance plus handicap is wanted, and entries that
        cannot be that one may be infinite.
        """


class TaskSettings(Settings):
    type: str
    bias: SourceFile | None = None  # in place of the task's own


class Task(ABC):
    """Built from its settings alone, and reads no file."""

    Settings: ClassVar[type[TaskSettings]]

    score_name = "Score"
    """How plots label it."""

    noisy = True
    """Whether one example can have several targets: random outcomes, opponents, measured data."""

    predicates: ClassVar[tuple[Predicate, ...]] = ()
    """Those of its facts, where they are fixed. A user's bias is checked against them."""

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    def bias(self) -> Bias:
        given = self.settings.bias
        if given is None:
            return self.default_bias()
        bias = Bias(given.text, given.name)
        if self.predicates:
            bias.check_vocabulary(self.predicates)
        return bias

    @abstractmethod
    def default_bias(self) -> Bias: ...

    def metric(self) -> Metric | None:
        """The domain's own distance, where it has one."""
        return None

    def notes(self) -> list[str]:
        """What the user should be told once, before any run."""
        return []
