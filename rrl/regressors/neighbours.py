"""Prediction from stored examples, and the choice of those to store: RIB's two halves."""

from typing import Literal

import numpy as np
from pydantic import Field

from rrl.compilation import Floats, Ints, lean_kernel
from rrl.logic.facts import Situation
from rrl.regressors.store import Store
from rrl.settings import Settings
from rrl.task import Metric

MATRIX_ENTRIES = 2**18  # distances worked out at once
TOLERANCE = 1e-9


class StoreSettings(Settings):
    """What RIB, TRENDI and KBR share."""

    type: str
    distance: Literal["walks", "tests"] = "walks"  # where the task has none of its own


class NeighbourSettings(StoreSettings):
    max_variance: float = Field(0.1, gt=0)  # M of equation 2, as a share of the rewards' scale
    prediction: Literal["envelope", "discounted", "mean"] = "envelope"
    elimination: Literal["dominated", "contradicted", "oldest", "pooled"] = "dominated"
    keep_equal: bool = False  # with `dominated`: store an example again, at the same value
    neighbours: int | None = Field(None, ge=1)  # a mean takes this many, and their ties; or all
    delta: float = Field(0.01, gt=0)
    step_size: float = Field(0.3, gt=0, le=1)  # towards a new target at distance 0, with `oldest`
    window: int = Field(200, ge=1)  # the targets that one example stands for, with `pooled`
    max_examples: int = Field(5000, ge=1)

    def without_effect(self) -> dict[str, str]:
        idle = {}
        if self.prediction == "envelope":
            idle["neighbours"] = "prediction: mean or discounted"
        if self.prediction == "mean" and self.elimination in ("oldest", "pooled"):
            idle["max_variance"] = "prediction: envelope or discounted, or another elimination"
        if self.elimination != "dominated":
            idle["keep_equal"] = "elimination: dominated"
        if self.elimination != "oldest":
            idle["step_size"] = "elimination: oldest"
        if self.elimination != "pooled":
            idle["window"] = "elimination: pooled"
        return idle


@lean_kernel
def _combine(
    distances: Floats, values: Floats, slope: float, deltas: Floats, envelope: bool, out: Floats
) -> None:
    for query in range(len(out)):
        row = distances[query]
        if envelope:
            highest = -np.inf
            for place in range(len(values)):
                highest = max(highest, values[place] - slope * row[place])
            out[query] = highest
        else:
            total = weights = 0.0
            for place in range(len(values)):
                if row[place] < np.inf:
                    weight = 1 / (row[place] + deltas[place])
                    total += weight * (values[place] - slope * row[place])
                    weights += weight
            out[query] = total / weights


class Neighbours:
    tolerance = TOLERANCE

    def __init__(self, settings: NeighbourSettings, metric: Metric) -> None:
        self.settings, self.metric = settings, metric
        self.unit = 1.0  # of the values

    @property
    def max_variance(self) -> float:
        return self.settings.max_variance * self.unit

    def predict(self, store: Store, points: Ints) -> Floats:
        """With w = 1/(d + δ): `mean` is Σ w·q / Σ w (equation 1), `discounted` is the same mean of
        q − M·d, and `envelope` is their maximum, the tightest lower bound from equation 2.
        An example that pools n targets has δ/n for its δ."""
        own, out = self.settings, np.zeros(len(points))
        if not len(store):
            return out
        stored, values, deltas = store.points, store.values, own.delta / store.counts
        envelope = own.prediction == "envelope"
        handicaps = values / -self.max_variance if envelope else None
        slope = 0.0 if own.prediction == "mean" else self.max_variance
        rows = max(MATRIX_ENTRIES // len(values), 1)
        for start in range(0, len(points), rows):
            distances = self.metric.distances(points[start : start + rows], stored, handicaps)
            if not envelope:
                distances = self.nearest_only(distances)
            _combine(distances, values, slope, deltas, envelope, out[start : start + rows])
        return out

    def nearest_only(self, distances: Floats) -> Floats:
        count = self.settings.neighbours
        if count is None or count >= distances.shape[1]:
            return distances
        reach = np.partition(distances, count - 1, axis=1)[:, count - 1 : count]
        return np.where(distances <= reach + TOLERANCE, distances, np.inf)

    def offer(self, store: Store, example: Situation, point: Ints, target: float) -> bool:
        """Stores an example (a `point` of one row) unless it adds nothing; evicts what it outdates.

        `dominated` is maximum-variance elimination: equation 2 shows a value to be too low when
        another exceeds it by more than M·d, so values only rise. Under `contradicted` the newcomer
        wins either way, and `oldest` averages equal examples and evicts by age alone.
        """
        own = self.settings
        if len(store):
            distances = self.metric.distances(point, store.points)[0]
            excess = (store.values - target) / self.unit
            slack = own.max_variance * distances
            if own.elimination == "dominated":
                margin = TOLERANCE if own.keep_equal else np.where(distances, TOLERANCE, -TOLERANCE)
                if (excess - slack > margin).any():
                    return False
                outdated = -excess - slack > TOLERANCE
            elif own.elimination == "contradicted":
                outdated = (np.abs(excess) - slack > TOLERANCE) | (distances == 0)
            else:
                outdated = distances == 0
                if outdated.any():
                    target += (1 - own.step_size) * float(excess[outdated].mean()) * self.unit
            store.remove(outdated.nonzero()[0].tolist())
        store.extend([example], point, target)
        return True


def distinct_rows(points: Ints) -> tuple[Ints, Ints | slice]:
    """The different points of a batch, and the place of each of its points among them."""
    if len(points) < 100:
        return points, slice(None)
    rows = points.view(np.dtype((np.void, points.shape[1] * points.itemsize))).ravel()
    _, first, places = np.unique(rows, return_index=True, return_inverse=True)
    return points[first], places
