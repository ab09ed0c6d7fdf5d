"""The value of each remembered state under the current policy.

A state's value is a mean of what its remembered steps led to and of a prediction from its facts.
Where states never recur that is the λ-return (Sutton 1988); where they do, it tends to the value in
the model that the steps make up.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rrl.agents.policy.boosting import Ensemble
from rrl.agents.policy.memory import END, Memory
from rrl.agents.policy.settings import PolicySettings
from rrl.arrays import with_room
from rrl.compilation import Flags, Floats, Ints, kernel, lean_kernel
from rrl.features.signatures import placeholders
from rrl.logic.facts import Situation
from rrl.logic.language import Language
from rrl.logic.modes import EITHER, NEW, is_marked
from rrl.logic.terms import Term

COUNTS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40])  # of a predicate's facts
ROUNDS, SWEEPS = 3, 12
DEPTH, RIDGE, RATE, PRICE = 5, 3.0, 0.6, 8.0
MAX_FITTED = 4000
LEAST_HORIZON, REACHES = 15, (3, 50)  # in steps: 1/(1 − γ) and 1/(1 − λ)
LEAST_TRUST = 0.05
SMOOTHING = 2.0  # a time with few steps leans on the next, as if that had this many


class _Census:
    """How many facts a state has of each predicate, derived ones such as unmet goals included."""

    def __init__(self, language: Language) -> None:
        bias, self._engine = language.bias, language.engine
        listed = {it.template.predicate for it in bias.modes if _lists_answers(it.template)}
        predicates = {*bias.given_predicates(), *listed} - {root.predicate for root in bias.roots}
        goals = [Term(name, placeholders(arity)) for name, arity in sorted(predicates)]
        self._queries = [self._engine.compile(goal, output=goal) for goal in goals]
        self._least_bytes = np.outer([8 + 8 * len(goal.args) for goal in goals], COUNTS)
        self.width = self._least_bytes.size

    def columns(self, states: Sequence[Situation]) -> Flags:
        sizes = np.zeros((len(states), len(self._queries), 1), np.int64)
        for size, state in zip(sizes, states if self._queries else (), strict=False):
            size[:, 0] = [*map(len, self._engine.answers(self._queries, state.facts, state.static))]
        return (sizes >= self._least_bytes).view(np.uint8).reshape(len(states), self.width)


def _lists_answers(mode: Term) -> bool:
    """Whether it is one literal that needs no variable to be given."""
    signs = [arg.name if is_marked(arg) else None for arg in mode.args]
    return bool(signs) and set(signs) <= {NEW, EITHER}


class Critic:
    """It is needed only in training, so it may use what depends on the world's size."""

    def __init__(self, memory: Memory, settings: PolicySettings, rng: np.random.Generator) -> None:
        self.memory, self.settings, self._rng = memory, settings, rng
        self._trees = Ensemble(DEPTH, RIDGE)
        self._census = _Census(memory.pool.language)
        self._width = self._census.width
        self._column_of = np.zeros((len(memory.pool.kinds), 0), np.int64)
        self._tests = [0] * len(memory.pool.kinds)
        self.discount, self.expected = 1.0, np.zeros(0)  # as of the last call of `advantages`
        self.reset()

    def reset(self) -> None:
        """After the memory's states or columns have changed."""
        self._column_of = with_room(self._column_of, 0, self.memory.pool.width)
        for kind, tests in enumerate(self.memory.pool.kinds):
            new = len(tests.goals) - self._tests[kind]
            self._column_of[kind, self._tests[kind] : len(tests.goals)] = self._width + np.arange(
                new
            )
            self._width, self._tests[kind] = self._width + new, len(tests.goals)
        self._table, self._predicted = np.zeros((0, self._width), np.uint8), np.zeros(0)

    def _describe_new_states(self) -> None:
        """By how many facts each predicate has, and by the tests that some action meets."""
        memory, done = self.memory, len(self._predicted)
        states, count = memory.states, memory.states.size
        self._table = with_room(self._table, count)
        table, predicted = self._table[done:count], np.zeros(count - done)
        table[:, : self._census.width] = self._census.columns(memory.situations[done:])
        rows, widths = memory.rows, np.array(self._tests)
        _any_action(
            rows.truths,
            rows.kind,
            states.first[done:],
            states.end[done:],
            self._column_of,
            widths,
            table,
        )
        self._trees.predict(table, np.zeros(len(table), np.int64), predicted)
        self._predicted = np.append(self._predicted, predicted)
        states.value[done:] = predicted

    def _horizons(self, episode_length: float) -> tuple[float, float]:
        """γ looks about an episode ahead. λ is the higher, the rarer rewards and ends are."""
        steps, own = self.memory.steps, self.settings
        rewards, counts = np.unique(steps.reward, return_counts=True)
        events = np.count_nonzero(
            (steps.reward != rewards[counts.argmax()]) | (steps.following == END)
        )
        reach = np.clip(steps.size / events / 3, *REACHES)
        discount = min(
            own.discount, 1 - 1 / max(LEAST_HORIZON, episode_length * steps.lapse.mean())
        )
        return discount, own.trace or 1 - 1 / float(reach)

    def advantages(self, weights: Floats, chances: Floats, episode_length: float) -> Floats:
        """How much better each step turned out than was to be expected in its state, where the
        policy gives the rows these chances. A step that it would now take less often counts for
        less (as in V-trace; Espeholt and others 2018)."""
        ratios = np.minimum(chances[self.memory.taken] / self.memory.chances_taken, 1)
        weights = weights * np.where(self.memory.steps.guided, 1, LEAST_TRUST + ratios)
        discount, trace = self._horizons(episode_length)
        self.discount = discount
        self._describe_new_states()
        steps, values = self.memory.steps, self.memory.states.value
        order = np.argsort(-steps.state, kind="stable")
        prior, visits = (1 - trace) / trace, np.bincount(steps.state, weights, len(values))
        met, goes_on = np.flatnonzero(visits), steps.following != END
        carried = goes_on * discount**steps.lapse  # the share of the next state's value

        def evaluate() -> Floats:
            """Returns the rewards, with the change in the value of time added."""
            errors = steps.reward + carried * values[steps.following] - values[steps.state]
            clock = _time_values(steps.time, errors, weights * steps.lapse, goes_on, discount)
            rewards: Floats = (
                steps.reward + carried * clock[steps.time + steps.lapse] - clock[steps.time]
            )
            self.expected = values[steps.state] + clock[steps.time]
            graph = order, steps.state, steps.following, rewards, weights
            _sweep(*graph, self._predicted, prior, carried, values)
            return rewards

        for _ in range(ROUNDS):
            evaluate()
            errors = (values - self._predicted) * (visits + prior) / np.maximum(visits, 1e-9)
            fitted = (
                met if len(met) <= MAX_FITTED else np.sort(self._rng.choice(met, MAX_FITTED, False))
            )
            self._fit(errors, np.minimum(visits, 3), fitted)
        returns = evaluate() + carried * values[steps.following]
        # A step is left out of its own baseline, or it would hide part of its advantage.
        mass = visits[steps.state] + prior
        baselines = (values[steps.state] * mass - weights * returns) / (mass - weights)
        advantages: Floats = returns - baselines
        return advantages

    def _fit(self, errors: Floats, weights: Floats, states: Ints) -> None:
        mean = np.average(errors[states], weights=weights[states])
        spread = np.sqrt(np.average((errors[states] - mean) ** 2, weights=weights[states]))
        if unit := spread + 1e-3 * abs(mean):
            table, trees = self._table[: len(errors)], self._trees
            prices = np.full(self._width, PRICE)
            trees.grow(table, states, 0, weights * errors / unit, weights, prices, RATE * unit)
            trees.predict(table, np.zeros(len(table), np.int64), self._predicted, len(trees) - 1)


@lean_kernel
def _any_action(
    truths: Flags,
    kinds: Ints,
    firsts: Ints,
    ends: Ints,
    column_of: Ints,
    widths: Ints,
    table: Flags,
) -> None:
    for state in range(len(table)):
        for row in range(firsts[state], ends[state]):
            for test in range(widths[kinds[row]]):
                table[state, column_of[kinds[row], test]] |= truths[row, test]


@kernel
def _time_values(
    times: Ints, errors: Floats, weights: Floats, goes_on: NDArray[np.bool_], discount: float
) -> Floats:
    """What each time adds to a state's value. The step limit ends the rewards, but no fact shows
    how near it is."""
    sums = np.zeros((times.max() + 2, 3))
    for step, time in enumerate(times):
        sums[time, 0] += weights[step] * errors[step]
        sums[time, 1] += weights[step] * goes_on[step]
        sums[time, 2] += weights[step]
    clock = np.zeros(len(sums))
    for time in range(len(sums) - 2, -1, -1):
        later = (discount * sums[time, 1] + SMOOTHING) * clock[time + 1]
        clock[time] = (sums[time, 0] + later) / (sums[time, 2] + SMOOTHING)
    return clock


@lean_kernel
def _sweep(
    order: Ints,
    states: Ints,
    following: Ints,
    rewards: Floats,
    weights: Floats,
    predicted: Floats,
    prior: float,
    carried: Floats,
    values: Floats,
) -> None:
    """`order` has the steps of each state together, the states met last coming first."""
    for _ in range(SWEEPS):
        total = mass = 0.0
        for place, step in enumerate(order):
            total += weights[step] * (rewards[step] + carried[step] * values[following[step]])
            mass += weights[step]
            if place + 1 == len(order) or states[order[place + 1]] != states[step]:
                values[states[step]] = (total + prior * predicted[states[step]]) / (mass + prior)
                total = mass = 0.0
