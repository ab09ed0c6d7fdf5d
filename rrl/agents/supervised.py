"""Classification and regression on labelled examples, with any regressor."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rrl.compilation import Floats
from rrl.datasets.base import Labelled
from rrl.learner import Format, Learner, ModelSize
from rrl.logic.facts import Situation
from rrl.regressors.base import Regressor
from rrl.settings import Settings
from rrl.trees.display import show_trees


class SavedRegressors(Settings):
    regressors: list[Any]


class Supervised(Learner):
    """One regressor learns a number, or the first of two classes; more classes get one each."""

    def __init__(self, make_regressor: Callable[[], Regressor], classes: Sequence[str]) -> None:
        self.classes = tuple(classes)
        self.regressors = [make_regressor() for _ in range(len(classes) if classes[2:] else 1)]

    def learn(self, examples: Sequence[Labelled]) -> None:
        situations = [example.situation for example in examples]
        labels = np.array([example.label for example in examples])
        for number, regressor in enumerate(self.regressors):
            targets = labels == self.classes[number] if self.classes else labels
            regressor.learn(situations, targets.astype(np.float64))

    def predict(self, situations: Sequence[Situation]) -> Floats:
        """The number, or how well the first class fits."""
        return self.regressors[0].predict(situations)

    def labels(self, situations: Sequence[Situation]) -> list[str | float]:
        fits = [regressor.predict(situations) for regressor in self.regressors]
        if not self.classes:
            return list(fits[0].tolist())
        if len(self.classes) == 2:
            fits.append(1 - fits[0])
        return [self.classes[best] for best in np.argmax(fits, axis=0).tolist()]

    def announce(self) -> None:
        for regressor in self.regressors:
            regressor.announce()

    def counters(self) -> dict[str, int]:
        total: Counter[str] = Counter()
        for regressor in self.regressors:
            total.update(regressor.counters())
        return dict(total)

    def size(self) -> ModelSize:
        sizes = (regressor.size() for regressor in self.regressors)
        return ModelSize(*map(sum, zip(*sizes, strict=True)))

    def show(self, format: Format = "text") -> str:
        if trees := [tree for regressor in self.regressors if (tree := regressor.shown())]:
            return show_trees(trees, format, self.classes)
        shown = [regressor.show(format) for regressor in self.regressors]
        if not self.classes:
            return shown[0]
        parts = zip(self.classes, shown, strict=False)
        return "\n\n".join(f"How well the class {name} fits:\n{text}" for name, text in parts)

    def to_json(self) -> dict[str, Any]:
        return {"regressors": [regressor.to_json() for regressor in self.regressors]}

    def restore(self, saved: Any) -> None:
        parts = SavedRegressors.model_validate(saved).regressors
        for regressor, part in zip(self.regressors, parts, strict=True):
            regressor.restore(part)
