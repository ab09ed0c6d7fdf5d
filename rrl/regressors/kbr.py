"""KBR: Gaussian-process regression with a graph kernel (cited in the TRENDI paper, section 2.2)."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field
from scipy.linalg.blas import dtpsv

from rrl.arrays import with_room
from rrl.compilation import Floats, Ints
from rrl.learner import Format, ModelSize
from rrl.logic.facts import Situation
from rrl.regressors.base import Regressor
from rrl.regressors.neighbours import MATRIX_ENTRIES, distinct_rows
from rrl.regressors.store import SavedExamples, Store, show_store
from rrl.regressors.walks import WalkDistance
from rrl.settings import Settings

EVICTED_SHARE = 0.2  # of a full store, at once, since the factor must then be computed anew


class KBRSettings(Settings):
    type: str = "kbr"
    walk_length: int = Field(2, ge=0, le=100)
    directed: bool = False
    beta: float = Field(2.0, gt=0, le=1000)
    rho: float | None = Field(None, gt=0)  # by default, `sharpness` over the mean squared distance
    sharpness: float = Field(0.5, gt=0)
    noise: float = Field(0.01, ge=1e-8)  # the variance of a target, against a prior variance of 1
    step_size: float = Field(1.0, gt=0, le=1)  # towards the new target of an example seen before
    max_examples: int = Field(2500, ge=5, le=20_000)


class SavedKBR(Settings):
    stored: SavedExamples
    rho: float = Field(gt=0)
    prior_mean: float
    coefficients: list[float]


class KBR(Regressor):
    """The covariance is exp(−ρ·(k(x,x) − 2k(x,y) + k(y,y))) for the walk kernel k. Each new example
    adds a row to the Cholesky factor of the stored examples' covariances."""

    Settings: ClassVar[type[Settings]] = KBRSettings

    def _start(self) -> None:
        own = self.settings
        self.walks = WalkDistance(self.bias, own.walk_length, own.beta, own.directed)
        self.store = Store()
        self.rho: float = own.rho or 1.0
        self.prior_mean = 0.0
        self._place_of: dict[bytes, int] = {}
        self._factor = np.zeros(0)  # lower triangular, packed row after row
        self._factored = 0
        self._coefficients: Floats | None = np.zeros(0)

    def covariances(self, points: Ints) -> Floats:
        """With each stored example."""
        exponents = self.walks.squared_distances(points, self.store.points)
        exponents *= -self.rho
        covariances: Floats = np.exp(exponents, out=exponents)
        return covariances

    def predict(self, situations: Sequence[Situation]) -> Floats:
        points, places = distinct_rows(self.walks.points(situations))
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
        if done == 0:
            new[np.diag_indices(size)] += self.settings.noise
            self._factor[: size * (size + 1) // 2] = np.linalg.cholesky(new)[
                np.tri(size, dtype=bool)
            ]
        for place, covariances in enumerate(new if done else (), done):
            row, start = (
                dtpsv(place, self._factor, covariances[:place], trans=1),
                place * (place + 1) // 2,
            )
            self._factor[start : start + place] = row
            self._factor[start + place] = np.sqrt(max(1 - row @ row, 0) + self.settings.noise)
        self._factored = size

    def learn(self, examples: Sequence[Situation], targets: Floats) -> None:
        own, store = self.settings, self.store
        points = self.walks.points(examples)
        for example, point, target in zip(examples, points, targets.tolist(), strict=True):
            place = self._place_of.setdefault(_key(point), len(store))
            if place == len(store):
                store.extend([example], point[None], target)
                self._after_growing()
            elif target != store.values[place]:
                store.values[place] += own.step_size * (target - store.values[place])
            else:
                continue
            self._coefficients = None

    def _after_growing(self) -> None:
        own, store = self.settings, self.store
        is_full = len(store) > own.max_examples
        if is_full:
            store.remove(range(int(EVICTED_SHARE * len(store))))
            self._index()
        if own.rho is None and (is_full or len(store).bit_count() == 1):
            sample = store.points[-256:]
            spread = self.walks.squared_distances(sample, sample).mean()
            self.rho = own.sharpness / float(spread or 1)
            self.prior_mean = float(store.values.mean())
            self._factored = 0

    def _index(self) -> None:
        self._place_of = {_key(point): place for place, point in enumerate(self.store.points)}
        self._factored = 0

    def size(self) -> ModelSize:
        return ModelSize(stored_examples=len(self.store))

    def show(self, format: Format = "text") -> str:
        return show_store(self.store, format)

    def to_json(self) -> dict[str, Any]:
        return SavedKBR(
            stored=SavedExamples.of([self.store]),
            rho=self.rho,
            prior_mean=self.prior_mean,
            coefficients=self.coefficients().tolist(),
        ).model_dump()

    def restore(self, saved: Any) -> None:
        model = SavedKBR.model_validate(saved)
        examples, values = model.stored.read()
        if len(examples) != len(model.coefficients):
            raise ValueError("each example needs one coefficient")
        self.store.extend(examples, self.walks.points(examples), values)
        self._index()
        self.rho, self.prior_mean = model.rho, model.prior_mean
        self._coefficients = np.array(model.coefficients, np.float64)


def _key(point: Ints) -> bytes:
    return point.tobytes().rstrip(b"\0")
