"""The policy that explores, and that the rules are fitted to.

It adds up two sums of trees. One estimates each action's advantage, by regression on how far the
action taken differed from those that might have been (Pan and others, NeurIPS 2022), which holds
however the step was chosen. The other imitates a guide, through a softmax.
"""

import numpy as np
from numpy.typing import NDArray

from rrl.agents.policy.boosting import Ensemble
from rrl.agents.policy.memory import Memory
from rrl.agents.policy.rules import Policy
from rrl.agents.policy.settings import PolicySettings
from rrl.compilation import Floats, Ints, lean_kernel

RIDGE = 2.0
PRICE_OF_COST = 1.5  # what a test's description adds to the price of a split
MAX_LABELS = 12
NEGLIGIBLE = 2e-3  # a row with less curvature is left out of a fit
NOISE_FLOOR = 0.01  # as a share of the most noise lately
PRECISION, LEAST_PRECISION = 14, 0.1  # times the noise over the root of the steps; times the noise
MAX_ECHO = 0.02
DOUBT = 0.3
DEAD_ZONE = 1.5  # a gap well below this many times the precision is hardly a regret
GUIDE_WEIGHT, OWN_SHARE = 4.0, 0.3
LEAST_EVIDENCE = 300  # in all: among few states, each may need a test of its own
WORSE = 0.5
BYSTANDER = 0.1  # the curvature of a bad action that the rules rightly leave alone
ALIKE, UNLIKE = 1.5, 3.5  # gaps in log-odds, between which an action stops resembling the guide's

Mask = NDArray[np.bool_]


class Actor:
    def __init__(self, memory: Memory, settings: PolicySettings) -> None:
        self.memory, self.settings = memory, settings
        self._advantage, self._imitation = (Ensemble(settings.depth, RIDGE) for _ in range(2))
        self.precision = 1.0  # a difference in advantage that is hardly worth acting on
        self.noise = self._most_noise = 0.0
        self._gradient = np.zeros((2, 0))
        self._good = self._worse = np.zeros(0, np.int64)  # rows

    def score_new_rows(self, places: slice) -> None:
        rows = self.memory.rows
        truths, kinds = rows.truths[places], rows.kind[places]
        self._advantage.predict(truths, kinds, rows.advantage[places])
        if len(self._imitation):
            self._imitation.predict(truths, kinds, rows.likeness[places])

    def chances(self, places: slice, nudges: Floats | float) -> Floats:
        """Of the rows of one state."""
        rows, temperature = self.memory.rows, self.settings.temperature * self.precision
        chances: Floats = nudges + rows.likeness[places]
        _weigh(rows.advantage[places], rows.actions[places], temperature, chances)
        return chances

    def all_chances(self) -> Floats:
        rows, states = self.memory.rows, self.memory.states
        chances, temperature = rows.likeness.copy(), self.settings.temperature * self.precision
        _weigh_states(states.first, states.end, rows.advantage, rows.actions, temperature, chances)
        return chances

    def regrets(self) -> Floats:
        """What each row loses against the best of its state. A guide's choice loses nothing."""
        rows = self.memory.rows
        gaps = self._gaps(rows.advantage)
        regrets: Floats = gaps**3 / (gaps**2 + (DEAD_ZONE * self.precision) ** 2)
        if len(self._good):
            unlike = np.clip((self._gaps(rows.likeness) - ALIKE) / (UNLIKE - ALIKE), 0, 1)
            regrets = unlike + OWN_SHARE * regrets / (regrets.mean() or 1)
            stuck = self.memory.taken[self.memory.steps.stuck]
            regrets[stuck] = np.maximum(regrets[stuck], WORSE)
            regrets[self._good] = 0
            regrets[self._worse] = np.maximum(regrets[self._worse], WORSE)
        return regrets

    def gradient(self, rules: Policy) -> Floats:
        """The slope and the curvature of each row: in the latest fits, and where some rules differ
        from the steps that are imitated."""
        if self._gradient.shape[1] != self.memory.rows.size:
            return self._zeros()
        if not len(self._good):
            return self._gradient
        memory, regrets = self.memory, np.minimum(self.regrets(), 1)
        chosen = self._shares(
            memory.rows.actions * (self._gaps(rules.predict(memory.situations)) == 0)
        )
        good = self._shares(np.isin(np.arange(len(chosen)), self._good).astype(np.float64))
        missed = np.prod([self._totals(chosen * regrets), self._totals(good)], axis=0)
        slopes = missed * (good - chosen * regrets)
        curvatures = np.abs(slopes) + BYSTANDER * regrets * self._totals(good)
        return np.asarray(self._gradient + GUIDE_WEIGHT * np.array([slopes, curvatures]))

    def _totals(self, values: Floats) -> Floats:
        """For each row, the sum over its state."""
        return np.repeat(np.add.reduceat(values, self.memory.states.first), self.memory.widths)

    def _shares(self, masses: Floats) -> Floats:
        return np.asarray(masses / np.maximum(self._totals(masses), 1e-300))

    def _zeros(self) -> Floats:
        return np.zeros((2, self.memory.rows.size))

    def _gaps(self, values: Floats) -> Floats:
        best = np.maximum.reduceat(values, self.memory.states.first)
        gaps: Floats = np.repeat(best, self.memory.widths) - values
        return gaps

    def doubt(self) -> None:
        """After a change of task, what was learned counts for less."""
        _fade(self._advantage, self.memory.rows.advantage, DOUBT)
        _fade(self._imitation, self.memory.rows.likeness, DOUBT)

    def learn(
        self, advantages: Floats, chances: Floats, weights: Floats, good: Mask, worse: Mask
    ) -> None:
        """Fading first lets go of the splits that the evidence no longer calls for."""
        own, rows, imitated = self.settings, self.memory.rows, weights * good
        weights = self._without_echoes(advantages, weights)
        price = max(own.split_price, own.split_price + np.log(weights.sum() + 1) - 5)
        _fade(self._advantage, rows.advantage, own.fading)
        for number in range(own.rounds):
            self._gradient = self._of_advantages(advantages, chances, weights)
            self._boost(self._advantage, rows.advantage, self._gradient, self.noise, price, number)
        if self.noise:
            self.precision = self.noise * np.clip(
                PRECISION / np.sqrt(weights.sum()), LEAST_PRECISION, 1
            )
        self._good = np.union1d(self.memory.taken[good], np.flatnonzero(rows.endorsed))
        self._worse = self.memory.taken[worse & ~rows.endorsed[self.memory.taken]]
        _fade(self._imitation, rows.likeness, own.fading)
        if imitated.any():
            for number in range(own.rounds):
                gradient = self._of_imitation(imitated)
                self._boost(self._imitation, rows.likeness, gradient, 1.0, own.split_price, number)
            self._gradient += gradient

    def _without_echoes(self, advantages: Floats, weights: Floats) -> Floats:
        """Repeats of a step share the critic's error, and only their own noise averages out. So
        their weights are divided by the design effect (Kish 1965)."""
        taken = self.memory.taken
        totals = np.bincount(taken, weights)[taken]
        scatter = advantages - np.bincount(taken, weights * advantages)[taken] / totals
        freedom = np.sum(weights * (1 - weights / totals))
        own = weights @ scatter**2 / freedom if freedom > 1 else 0.0
        shared = np.clip(1 - own / (self.noise**2 or np.inf), 0, MAX_ECHO)
        discounted: Floats = weights / (1 + np.maximum(totals - 1, 0) * shared)
        return discounted

    def _of_advantages(self, advantages: Floats, chances: Floats, weights: Floats) -> Floats:
        memory, steps, gradient = self.memory, self.memory.steps, self._zeros()
        choices = memory.states.first[steps.state], memory.widths[steps.state], steps.choice
        policies = memory.chances.chance, chances
        noise = _regress(*choices, *policies, memory.rows.advantage, advantages, weights, gradient)
        # Once all is explained, rounding and the critic's slips are not to pass for signal.
        self._most_noise = max(noise, 0.99 * self._most_noise)
        self.noise = max(noise, NOISE_FLOOR * self._most_noise)
        gradient[0] /= self.noise or 1
        return gradient

    def _of_imitation(self, imitated: Floats) -> Floats:
        """Any of the actions that were taken in a state will do. Those that a guide endorses are
        all to be learned, as each may be the only one left in some other state."""
        memory, rows, firsts = self.memory, self.memory.rows, self.memory.states.first
        taken = np.bincount(memory.taken, imitated, rows.size)
        weights = np.repeat(np.maximum.reduceat(np.minimum(taken, 1), firsts), memory.widths)
        masses = rows.actions * np.exp(-np.minimum(self._gaps(rows.likeness), 50))
        chances = self._shares(masses)
        slopes = self._shares(np.where(rows.endorsed, rows.actions, masses * (taken > 0))) - chances
        curvatures = np.maximum(chances * (1 - chances), np.abs(slopes) / 3)
        weights *= max(GUIDE_WEIGHT, LEAST_EVIDENCE / weights[firsts].sum())
        return np.asarray(weights * np.array([slopes, curvatures]))

    def _boost(
        self,
        trees: Ensemble,
        scores: Floats,
        gradient: Floats,
        unit: float,
        price: float,
        number: int,
    ) -> None:
        """A tree for each kind of action. Every other one first splits by the action's label, as
        neither half of "east, and the goal lies east" gains anything alone."""
        rows, (slopes, curvatures), before = self.memory.rows, gradient, len(trees)
        for kind, tests in enumerate(self.memory.pool.kinds):
            own = np.flatnonzero((rows.kind == kind) & (curvatures > NEGLIGIBLE))
            if len(own) and unit:
                prices, labels = price + PRICE_OF_COST * tests.costs, tests.labels[:MAX_LABELS]
                rate = self.settings.learning_rate * unit
                trees.grow(
                    rows.truths, own, kind, slopes, curvatures, prices, rate, labels * (number % 2)
                )
        trees.predict(rows.truths, rows.kind, scores, before)


def _fade(trees: Ensemble, scores: Floats, factor: float) -> None:
    trees.scale(factor)
    scores *= factor


@lean_kernel
def _weigh(advantages: Floats, counts: Floats, precision: float, chances: Floats) -> None:
    """Turns log-odds into chances that also fall with the square of the gap to the best advantage,
    so that no action is ever ruled out (inverse gap weighting; Abe and Long 1999)."""
    best, highest, total = -np.inf, -np.inf, 0.0
    for row in range(len(chances)):
        best, highest = max(best, advantages[row]), max(highest, chances[row])
    for row in range(len(chances)):
        gap = 1 + (best - advantages[row]) / precision
        chances[row] = counts[row] * np.exp(max(chances[row] - highest, -50.0)) / gap**2
        total += chances[row]
    for row in range(len(chances)):
        chances[row] /= total


@lean_kernel
def _weigh_states(
    firsts: Ints, ends: Ints, advantages: Floats, counts: Floats, precision: float, chances: Floats
) -> None:
    for state in range(len(firsts)):
        first, end = firsts[state], ends[state]
        _weigh(advantages[first:end], counts[first:end], precision, chances[first:end])


@lean_kernel
def _regress(
    firsts: Ints,
    widths: Ints,
    choices: Ints,
    chances: Floats,
    now: Floats,
    scores: Floats,
    targets: Floats,
    weights: Floats,
    gradient: Floats,
) -> float:
    """Fills in the slopes and curvatures of Σ weight·(target − score taken + mean score)², and
    returns the spread of those errors."""
    at, squares, mass = 0, 0.0, 0.0
    for step in range(len(firsts)):
        first, weight = firsts[step], weights[step]
        error = targets[step] - scores[first + choices[step]]
        for place in range(widths[step]):
            error += now[first + place] * scores[first + place]
        for place in range(widths[step]):
            surprise = (place == choices[step]) - chances[at + place]
            gradient[0, first + place] += weight * surprise * error
            gradient[1, first + place] += weight * surprise * surprise
            squares += weight * (surprise * error) ** 2
            mass += weight * surprise * surprise
        at += widths[step]
    return float(np.sqrt(squares / mass)) if mass else 0.0
