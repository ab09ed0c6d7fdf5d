"""KBR: Gaussian-process regression with a graph kernel (cited in the TRENDI paper, section 2.2)."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import BaseModel, Field
from scipy.linalg.blas import dtpsv

from rrl.arrays import with_room
from rrl.compilation import Floats, Ints
from rrl.learner import Format, ModelSize
from rrl.logic.facts import Situation
from rrl.regressors.chosen_tests import ChosenTests
from rrl.regressors.instances import InstanceBased
from rrl.regressors.neighbours import MATRIX_ENTRIES, StoreSettings, distinct_rows
from rrl.regressors.store import SavedExamples, Store, show_store
from rrl.regressors.walks import WalkDistance
from rrl.settings import Settings

EVICTED_SHARE = 0.2  # of a full store, at once, since the factor must then be computed anew


class KBRSettings(StoreSettings):
    type: str = "kbr"
    walk_length: int = Field(2, ge=0, le=100)
    directed: bool = False
    beta: float = Field(2.0, gt=0, le=1000)
    rho: float | None = Field(None, gt=0)  # by default, `sharpness` over the mean squared distance
    sharpness: float = Field(0.5, gt=0)
    noise: float = Field(0.01, ge=1e-8)  # the variance of a target, against a prior variance of 1
    step_size: float = Field(1.0, gt=0, le=1)  # towards the new target of an example seen before
    window: int | None = Field(None, ge=1)  # or else it pools this many, and has less noise for it
    max_examples: int = Field(2500, ge=5, le=20_000)

    def without_effect(self) -> dict[str, str]:
        idle = {"sharpness": "rho: null"} if self.rho else {}
        if self.window:
            idle["step_size"] = "window: null"
        if self.distance == "tests":
            idle |= dict.fromkeys(("walk_length", "directed", "beta"), "distance: walks")
        return idle


class SavedKBR(Settings):
    stored: SavedExamples
    rho: float = Field(gt=0)
    prior_mean: float
    coefficients: list[float]


class KBR(InstanceBased):
    """The covariance is exp(−ρ·(k(x,x) − 2k(x,y) + k(y,y))) for the walk kernel k. Each new example
    adds a row to the Cholesky factor of the stored examples' covariances."""

    Settings: ClassVar[type[Settings]] = KBRSettings

    metric: WalkDistance | ChosenTests

    def _metric(self) -> WalkDistance | ChosenTests:
        """A task's own distance need not make a valid kernel."""
        own = self.settings
        if own.distance == "tests":
            return ChosenTests(self.bias)
        return WalkDistance(self.bias, own.walk_length, own.beta, own.directed)

    def _empty(self) -> None:
        self.store = Store()
        self.rho: float = self.settings.rho or 1.0
        self.prior_mean = 0.0
        self._counts = np.zeros(0)  # of the pooled targets, as the factor has them
        self._unfactored = 0  # targets pooled since then
        self._factor = np.zeros(0)  # lower triangular, packed row after row
        self._factored = 0
        self._coefficients: Floats | None = np.zeros(0)

    def covariances(self, points: Ints) -> Floats:
        """With each stored example."""
        exponents = self.metric.squared_distances(points, self.store.points)
        exponents *= -self.rho
        covariances: Floats = np.exp(exponents, out=exponents)
        return covariances

    def predict(self, situations: Sequence[Situation]) -> Floats:
        points, places = distinct_rows(self.metric.points(situations))
        coefficients, out = self.coefficients(), np.empty(len(points))
        rows = MATRIX_ENTRIES // max(len(coefficients), 1) + 1
        for start in range(0, len(points), rows):
            batch = slice(start, start + rows)
            out[batch] = np.einsum("ij,j->i", self.covariances(points[batch]), coefficients)
        return out[places] + self.prior_mean

    def coefficients(self) -> Floats:
        """(K + noise·I)⁻¹ (targets − prior mean)."""
        if self._coefficients is None:
            self._extend_factor()
            size, centred = len(self.store), self.store.values - self.prior_mean
            halfway = dtpsv(size, self._factor, centred, trans=1)
            self._coefficients = np.asarray(dtpsv(size, self._factor, halfway))
        return self._coefficients

    def _extend_factor(self) -> None:
        size, done = len(self.store), self._factored
        self._factor = with_room(self._factor, size * (size + 1) // 2)
        new = self.covariances(self.store.points[done:]) if done < size else np.zeros((0, 0))
        noise = self.settings.noise / np.append(self._counts, np.ones(size - len(self._counts)))
        if done == 0:
            new[np.diag_indices(size)] += noise
            self._factor[: size * (size + 1) // 2] = np.linalg.cholesky(new)[
                np.tri(size, dtype=bool)
            ]
        for place, covariances in enumerate(new if done else (), done):
            row, start = (
                dtpsv(place, self._factor, covariances[:place], trans=1),
                place * (place + 1) // 2,
            )
            self._factor[start : start + place] = row
            self._factor[start + place] = np.sqrt(max(1 - row @ row, 0) + noise[place])
        self._factored = size

    def _store(self, examples: Sequence[Situation], targets: Floats) -> None:
        own, store = self.settings, self.store
        points = self.metric.points(examples)
        if own.window:
            self._pool(examples, points, targets)
            return
        for example, point, target in zip(examples, points, targets.tolist(), strict=True):
            place = store.place_of(point)
            if place is None:
                store.extend([example], point[None], target)
                self._after_growing(len(store) - 1)
            elif target != store.values[place]:
                store.values[place] += own.step_size * (target - store.values[place])
            else:
                continue
            self._coefficients = None

    def _pool(self, examples: Sequence[Situation], points: Ints, targets: Floats) -> None:
        """A mean of n targets has 1/n of the noise. New counts need a new factor, so they wait."""
        before = len(self.store)
        self.store.pool(examples, points, targets, self.settings.window)
        self._after_growing(before)
        self._coefficients = None
        self._unfactored += len(examples)
        if self._unfactored >= len(self.store):
            self._factor_anew()

    def _factor_anew(self) -> None:
        self._counts, self._factored, self._unfactored = self.store.counts.copy(), 0, 0

    def _after_growing(self, before: int) -> None:
        own, store = self.settings, self.store
        is_full = len(store) > own.max_examples
        if is_full:
            store.remove(range(max(int(EVICTED_SHARE * len(store)), len(store) - own.max_examples)))
            self._factor_anew()
        if own.rho is None and (is_full or len(store).bit_length() > before.bit_length()):
            sample = store.points[-256:]
            spread = self.metric.squared_distances(sample, sample).mean()
            self.rho = own.sharpness / float(spread or 1)
            self.prior_mean = float(store.values.mean())
            self._factor_anew()

    def size(self) -> ModelSize:
        return ModelSize(stored_examples=len(self.store))

    def show(self, format: Format = "text") -> str:
        return show_store(self.store, format, self.metric)

    def _save(self) -> BaseModel:
        return SavedKBR(
            stored=SavedExamples.of([self.store]),
            rho=self.rho,
            prior_mean=self.prior_mean,
            coefficients=self.coefficients().tolist(),
        )

    def _load(self, saved: Any) -> None:
        model = SavedKBR.model_validate(saved)
        self.store = model.stored.read(self.metric.points)
        if len(self.store) != len(model.coefficients):
            raise ValueError("each example needs one coefficient")
        self._factor_anew()
        self.rho, self.prior_mean = model.rho, model.prior_mean
        self._coefficients = np.array(model.coefficients, np.float64)
