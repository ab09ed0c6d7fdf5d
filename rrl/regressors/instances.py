"""What RIB, TRENDI and KBR share: a distance, which may be learned, and a store of examples."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from rrl.compilation import Floats
from rrl.logic.facts import Situation
from rrl.regressors.base import Regressor
from rrl.regressors.chosen_tests import ChosenTests, SavedTests
from rrl.regressors.walks import WalkDistance
from rrl.task import Metric


class InstanceBased(Regressor):
    def _start(self) -> None:
        self.metric = self._metric()
        self._empty()

    def _metric(self) -> Metric:
        if self.own_metric:
            return self.own_metric
        kind = ChosenTests if self.settings.distance == "tests" else WalkDistance
        return kind(self.bias)

    @abstractmethod
    def _empty(self) -> None:
        """Drops every example."""

    @abstractmethod
    def _store(self, examples: Sequence[Situation], targets: Floats) -> None: ...

    @abstractmethod
    def _save(self) -> BaseModel: ...

    @abstractmethod
    def _load(self, saved: Any) -> None: ...

    def learn(self, examples: Sequence[Situation], targets: Floats) -> None:
        metric = self.metric
        if not isinstance(metric, ChosenTests):
            self._store(examples, targets)
            return
        while examples:
            now = metric.wait
            self._store(examples[:now], targets[:now])
            metric.remember(examples[:now], targets[:now])
            examples, targets = examples[now:], targets[now:]
            if not metric.wait:
                self._empty()
                self._store(*metric.choose())

    def to_json(self) -> dict[str, Any]:
        saved = self._save().model_dump(exclude_defaults=True)
        if isinstance(self.metric, ChosenTests):
            saved["distance"] = self.metric.to_json().model_dump()
        return saved

    def restore(self, saved: Any) -> None:
        learned = "tests" if isinstance(saved, dict) and "distance" in saved else "walks"
        if isinstance(self.metric, ChosenTests) != (learned == "tests"):
            raise ValueError(f"the model was learned with `distance: {learned}`, and needs that")
        if isinstance(self.metric, ChosenTests):
            saved = dict(saved)
            self.metric.restore(SavedTests.model_validate(saved.pop("distance")))
        self._load(saved)
