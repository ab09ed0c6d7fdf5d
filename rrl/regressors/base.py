"""What every regressor offers."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from rrl.compilation import Floats
from rrl.errors import InputError
from rrl.learner import Format, Learner
from rrl.logic.bias import Bias
from rrl.logic.facts import Fact, Situation, example
from rrl.regressors.misspellings import Misspellings
from rrl.settings import Settings
from rrl.task import Metric
from rrl.trees.display import show_trees
from rrl.trees.shown import ShownTree
from rrl.user_code import plain

type Example = Situation | plain.Example | Iterable[Fact]
"""`example(facts, action)`, or just the facts where there is no action."""


class Regressor(Learner):
    """Learns a number from examples that come one by one. `bias` may be given as text."""

    Settings: ClassVar[type[Settings]]

    def __init__(
        self, bias: Bias | str = "", *, metric: Metric | None = None, **settings: Any
    ) -> None:
        self.bias = Bias(bias) if isinstance(bias, str) else bias
        self.own_metric = metric
        self.settings: Any = self.Settings(**settings)
        self._misspellings = Misspellings(self.bias)
        self._start()

    @abstractmethod
    def _start(self) -> None:
        """Sets up the empty model."""

    @abstractmethod
    def learn(self, examples: Sequence[Situation], targets: Floats) -> None:
        """The same as learning from each example in turn."""

    def rescale(self, unit: float) -> None:
        """Hears how large the rewards are, for settings that are shares of that."""

    def shown(self) -> ShownTree | None:
        """Its tree, if it has one."""
        return None

    def show(self, format: Format = "text") -> str:
        shown = self.shown()
        assert shown is not None, "a regressor without a tree shows itself"
        return show_trees([shown], format)

    def learn_one(self, x: Example, y: float) -> None:
        if not math.isfinite(y):
            raise InputError(f"a target must be a finite number, not {y}")
        self._misspellings.learned(examples := [as_example(x)])
        self.learn(examples, np.array([y], np.float64))

    def predict_one(self, x: Example) -> float:
        self._misspellings.refuse(examples := [as_example(x)])
        return float(self.predict(examples)[0])

    def learn_many(self, xs: Iterable[Example], ys: Iterable[float]) -> None:
        examples, targets = list(map(as_example, xs)), np.fromiter(ys, np.float64)
        if len(examples) != len(targets):
            raise InputError(f"there are {len(examples)} examples but {len(targets)} targets")
        if not np.isfinite(targets).all():
            raise InputError(f"target {np.argmin(np.isfinite(targets))} is not a finite number")
        self._misspellings.learned(examples)
        self.learn(examples, targets)

    def predict_many(self, xs: Iterable[Example]) -> Floats:
        self._misspellings.refuse(examples := list(map(as_example, xs)))
        return self.predict(examples)


def as_example(x: Example) -> Situation:
    if isinstance(x, Situation):
        if x.choices != 1:
            raise InputError(f"an example has one action, not {x.choices}")
        return x
    if isinstance(x, plain.Example):  # what a user's regressor is given, and may pass on
        return example(sorted(x.facts, key=repr), x.action)
    if isinstance(x, str | dict):
        raise InputError("an example is a list of facts, such as ['on(a,b)', ('clear', 'a')]")
    return example(x)
