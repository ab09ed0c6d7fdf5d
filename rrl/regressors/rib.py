"""RIB: instance-based regression with a first-order distance (TRENDI paper, section 2.2)."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import BaseModel

from rrl.compilation import Floats
from rrl.learner import Format, ModelSize
from rrl.logic.facts import Situation
from rrl.regressors.instances import InstanceBased
from rrl.regressors.neighbours import Neighbours, NeighbourSettings, distinct_rows
from rrl.regressors.store import SavedExamples, Store, show_store
from rrl.settings import Settings


class RIBSettings(NeighbourSettings):
    type: str = "rib"


class RIB(InstanceBased):
    Settings: ClassVar[type[Settings]] = RIBSettings

    def _start(self) -> None:
        super()._start()
        self.neighbours = Neighbours(self.settings, self.metric)

    def rescale(self, unit: float) -> None:
        self.neighbours.unit = unit

    def _empty(self) -> None:
        self.store = Store()

    def predict(self, situations: Sequence[Situation]) -> Floats:
        points, places = distinct_rows(self.metric.points(situations))
        return self.neighbours.predict(self.store, points)[places]

    def _store(self, examples: Sequence[Situation], targets: Floats) -> None:
        own, store = self.settings, self.store
        if own.elimination == "pooled":
            store.pool(examples, self.metric.points(examples), targets, own.window)
            store.remove(range(len(store) - own.max_examples))
            return
        for example, target in zip(examples, targets.tolist(), strict=True):
            self.neighbours.offer(store, example, self.metric.points([example]), target)
            store.remove(range(len(store) - own.max_examples))

    def size(self) -> ModelSize:
        return ModelSize(stored_examples=len(self.store))

    def show(self, format: Format = "text") -> str:
        return show_store(self.store, format, self.metric)

    def _save(self) -> BaseModel:
        return SavedExamples.of([self.store])

    def _load(self, saved: Any) -> None:
        self.store = SavedExamples.model_validate(saved).read(self.metric.points)
