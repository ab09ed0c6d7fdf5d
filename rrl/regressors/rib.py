"""RIB: instance-based regression with a first-order distance (TRENDI paper, section 2.2)."""

from collections.abc import Sequence
from typing import Any, ClassVar

from rrl.compilation import Floats
from rrl.learner import Format, ModelSize
from rrl.logic.facts import Situation
from rrl.regressors.base import Regressor
from rrl.regressors.neighbours import Neighbours, NeighbourSettings, distinct_rows
from rrl.regressors.store import SavedExamples, Store, show_store
from rrl.regressors.walks import WalkDistance
from rrl.settings import Settings


class RIBSettings(NeighbourSettings):
    type: str = "rib"


class InstanceBased(Regressor):
    """What RIB and TRENDI share."""

    def _start(self) -> None:
        self.metric = self.own_metric or WalkDistance(self.bias)
        self.neighbours = Neighbours(self.settings, self.metric)


class RIB(InstanceBased):
    Settings: ClassVar[type[Settings]] = RIBSettings

    def _start(self) -> None:
        super()._start()
        self.store = Store()

    def predict(self, situations: Sequence[Situation]) -> Floats:
        points, places = distinct_rows(self.metric.points(situations))
        return self.neighbours.predict(self.store, points)[places]

    def learn(self, examples: Sequence[Situation], targets: Floats) -> None:
        for example, target in zip(examples, targets.tolist(), strict=True):
            self.neighbours.offer(self.store, example, self.metric.points([example]), target)
            if len(self.store) > self.settings.max_examples:
                self.store.remove([0])

    def size(self) -> ModelSize:
        return ModelSize(stored_examples=len(self.store))

    def show(self, format: Format = "text") -> str:
        return show_store(self.store, format)

    def to_json(self) -> dict[str, Any]:
        return SavedExamples.of([self.store]).model_dump()

    def restore(self, saved: Any) -> None:
        examples, values = SavedExamples.model_validate(saved).read()
        self.store.extend(examples, self.metric.points(examples), values)
