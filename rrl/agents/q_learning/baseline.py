"""A rough value of a state, whatever the action. Its errors add noise to the gaps, not bias."""

from collections.abc import Sequence

import numpy as np

from rrl.compilation import Floats
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.regressors.walks import WalkDistance

COLUMNS = 192  # into which a state's walks are hashed
RIDGE = 10.0  # in examples
LEAST_VARIANCE = 0.05  # so that a rare feature is shrunk too
REFIT_EVERY = 5  # episodes
FADING = 0.975  # at each refit


class Baseline:
    """Ridge regression on the labelled walks of a state, and on the time left in its episode."""

    def __init__(self, bias: Bias, discount: float) -> None:
        self._walks, self._discount = WalkDistance(bias), discount
        size = 3 + COLUMNS
        self._products, self._sums = np.zeros((size, size)), np.zeros(size)
        self._weights = np.zeros(size)
        self._pending: list[tuple[Floats, Floats]] = []
        self._longest = 1
        self.is_fitted = False

    def features(self, situations: Sequence[Situation]) -> Floats:
        """Of the states of one episode, from its start."""
        states = [Situation(each.facts, static=each.static) for each in situations]
        self._longest = max(self._longest, len(states))
        left = self._longest - np.arange(len(states))
        times = np.ones(len(states)), self._discount**left, left / self._longest
        return np.column_stack([*times, self._walks.hashed(states, COLUMNS)])

    def predict(self, features: Floats) -> Floats:
        return features @ self._weights

    def learn(self, features: Floats, returns: Floats) -> None:
        self._pending.append((features, returns))
        if len(self._pending) == REFIT_EVERY:
            rows, targets = map(np.concatenate, zip(*self._pending, strict=True))
            self._pending.clear()
            self._products = FADING * self._products + rows.T @ rows
            self._sums = FADING * self._sums + rows.T @ targets
            self._refit()

    def _refit(self) -> None:
        """Each feature is shrunk in proportion to its own variance, and the constant not at all."""
        count = self._products[0, 0]
        means, squares = self._products[0] / count, np.diag(self._products) / count
        penalties = RIDGE * (squares - means**2 + LEAST_VARIANCE)
        penalties[0] = 0
        used = np.flatnonzero(squares)
        system = self._products[np.ix_(used, used)] + np.diag(penalties[used])
        self._weights[used] = np.linalg.solve(system, self._sums[used])
        self.is_fitted = True
