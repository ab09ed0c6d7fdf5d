"""Finds a short decision list that chooses actions with little regret.

A state's choice falls to the first rule that some action meets, at random among those that do. The
search builds a list rule by rule with a beam, as Fern, Yoon and Givan (JAIR 2006) do, and then
keeps making the change that most lowers the regret plus the price of the tests.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rrl.compilation import Flags, Floats, Ints, kernel

MAX_CONDITIONS = 5
RULE_COST = 0.5
MAX_CHANGES = 40


class Rule(NamedTuple):
    kind: int
    conditions: tuple[int, ...]  # columns of its kind's table


Rules = tuple[Rule, ...]


class Choices(NamedTuple):
    """The actions of one kind, in order of state."""

    state: Ints
    counts: Floats  # of the actions that each row stands for
    regrets: Floats
    table: Flags
    costs: Floats  # by column


class Outcome(NamedTuple):
    """What a rule would do in each state."""

    applies: NDArray[np.bool_]
    regrets: Floats


class Induction:
    def __init__(
        self, kinds: Sequence[Choices], weights: Floats, max_rules: int, beam: int
    ) -> None:
        self.kinds, self.weights, self.max_rules, self.beam = kinds, weights, max_rules, beam
        self._outcomes: dict[Rule, Outcome] = {}
        totals = np.sum([self._sums(each, np.arange(len(each.state))) for each in kinds], axis=0)
        self._at_random: Floats = totals[1] / totals[0]
        self.price = 0.0
        self.surcharge = 0.0  # on each condition of a rule but its first

    def _sums(self, choices: Choices, rows: Ints) -> Floats:
        states, counts = choices.state[rows], choices.counts[rows]
        parts = counts, counts * choices.regrets[rows]
        return np.array([np.bincount(states, part, len(self.weights)) for part in parts])

    def _rows(self, rule: Rule) -> Ints:
        return _meeting(self.kinds[rule.kind].table, np.array(rule.conditions, np.int64))

    def _outcome(self, rule: Rule) -> Outcome:
        if rule not in self._outcomes:
            counts, regrets = self._sums(self.kinds[rule.kind], self._rows(rule))
            self._outcomes[rule] = Outcome(counts > 0, regrets / np.maximum(counts, 1))
        return self._outcomes[rule]

    def _regrets(self, rules: Rules) -> Floats:
        regrets = self._at_random
        for outcome in map(self._outcome, reversed(rules)):
            regrets = np.where(outcome.applies, outcome.regrets, regrets)
        return regrets

    def _left_by(self, rules: Rules) -> Floats:
        """The weights of the states to which none of these applies."""
        weights = self.weights
        for rule in rules:
            weights = weights * ~self._outcome(rule).applies
        return weights

    def _cost(self, rule: Rule) -> float:
        costs = self.kinds[rule.kind].costs
        further = self.surcharge * len(rule.conditions[1:])
        return RULE_COST + further + sum(costs[column] for column in rule.conditions)

    def regret(self, rules: Rules) -> float:
        return float(self.weights @ self._regrets(rules))

    def loss(self, rules: Rules) -> float:
        return self.regret(rules) + self.price * sum(map(self._cost, rules))

    def shares(self, rules: Rules) -> list[float]:
        """The weight of the states that each rule decides."""
        left = [self._left_by(rules[:place]).sum() for place in range(len(rules) + 1)]
        return list(map(float, -np.diff(left)))

    def cover(self, tolerance: float) -> Rules:
        """Rule after rule, each for the most states where it has little of chance's regret."""
        rules: Rules = ()
        while len(rules) < self.max_rules:
            gain, rule = self._best_new(self._left_by(rules), tolerance * self._at_random)
            if gain + (1 - tolerance) * self.price * self._cost(rule) <= 0:
                break
            rules += (rule,)
        return rules

    def completed(self, rules: Rules) -> Rules:
        """With further rules at the end, for the states in which none applies."""
        while len(rules) < self.max_rules:
            gain, rule = self._best_new(self._left_by(rules), self._at_random)
            if gain <= 0:
                break
            rules += (rule,)
        return rules

    def _best_new(self, weights: Floats, otherwise: Floats) -> tuple[float, Rule]:
        return max(
            self._grown(Rule(kind, ()), weights, otherwise) for kind in range(len(self.kinds))
        )

    def improve(self, rules: Rules) -> Rules:
        loss = self.loss(rules)
        for _ in range(MAX_CHANGES):
            for changes in (self._simplified, self._refined, self._extended):
                best = min(changes(rules), key=self.loss, default=rules)
                if (least := self.loss(best)) < loss * (1 - 1e-9):
                    rules, loss = best, least
                    break
            else:
                break
        return rules

    def _simplified(self, rules: Rules) -> Iterator[Rules]:
        for place, rule in enumerate(rules):
            others = rules[:place] + rules[place + 1 :]
            yield others
            yield _with(others, self._best_place(others, rule), rule)
            yield from (_with(others, place, shorter) for shorter in _shortened(rule))

    def _best_place(self, rules: Rules, new: Rule) -> int:
        own = self._outcome(new)
        gains = np.zeros(len(rules) + 1)  # of a place over the next
        outcomes, left = list(map(self._outcome, rules)), self.weights * own.applies
        for place, other in enumerate(outcomes):
            gains[place] = (left * other.applies) @ (other.regrets - own.regrets)
            left = left * ~other.applies
        return int(np.argmax(np.cumsum(gains[::-1])[::-1]))

    def _refined(self, rules: Rules) -> Iterator[Rules]:
        """With a condition added to one rule, or put in the place of another; then all at once."""
        together = rules
        for place, rule in enumerate(rules):
            weights, later = self._left_by(together[:place]), self._regrets(together[place + 1 :])
            found = [self._grown(it, weights, later, 1) for it in (rule, *_shortened(rule))]
            together = (*together[:place], max(found)[1], *together[place + 1 :])
        yield together

    def _extended(self, rules: Rules) -> Iterator[Rules]:
        """With a new rule: before one of those with the most regret, first or last."""
        if len(rules) >= self.max_rules:
            return
        left = [self._left_by(rules[:place]) for place in range(len(rules) + 1)]
        regrets = self._regrets(rules)
        blame = -np.diff([*(weights @ regrets for weights in left), 0])
        worst = [
            it for it in np.argsort(-blame, kind="stable")[:3].tolist() if blame[it] > self.price
        ]
        for place in dict.fromkeys([*worst, 0] if worst else []):
            later = self._regrets(rules[place:])
            for kind in range(len(self.kinds)):
                yield _with(rules, place, self._grown(Rule(kind, ()), left[place], later)[1])

    def _grown(
        self, start: Rule, weights: Floats, otherwise: Floats, depth: int = MAX_CONDITIONS
    ) -> tuple[float, Rule]:
        """The best rule that adds conditions to one, and its net gain over `otherwise`."""
        choices, own = self.kinds[start.kind], self._outcome(start)
        gain = float((weights * own.applies) @ (otherwise - own.regrets))
        best, beam = (gain - self.price * self._cost(start), start), [start]
        for _ in range(depth if len(choices.costs) else 0):
            promising: dict[float, Rule] = {}
            for rule in beam:
                gains, hopes = _try_columns(*choices[:4], self._rows(rule), weights, otherwise)
                cost = self._cost(rule) + self.surcharge * bool(rule.conditions)
                prices = self.price * (cost + choices.costs)
                column = int(np.argmax(net := gains - prices))
                if net[column] > best[0] + 1e-4 * self.price:
                    best = float(net[column]), _and(rule, column)
                # Further conditions may yet rid a rule of the states in which it does harm.
                promise = np.where(
                    hopes - prices - self.price > max(best[0], 0),
                    (gains + hopes) / 2 - prices,
                    -np.inf,
                )
                promise[list(rule.conditions)] = -np.inf
                for column in np.argsort(-promise, kind="stable")[: 2 * self.beam].tolist():
                    if promise[column] > -np.inf:
                        promising.setdefault(
                            round(promise[column] / self.price, 2), _and(rule, column)
                        )
            beam = [promising[key] for key in sorted(promising, reverse=True)[: self.beam]]
        return best


def _with(rules: Rules, place: int, rule: Rule) -> Rules:
    return (*rules[:place], rule, *rules[place:])


def _and(rule: Rule, column: int) -> Rule:
    return Rule(rule.kind, tuple(sorted({*rule.conditions, column})))


def _shortened(rule: Rule) -> list[Rule]:
    return [
        Rule(rule.kind, tuple(it for it in rule.conditions if it != out)) for out in rule.conditions
    ]


@kernel
def _meeting(table: Flags, columns: Ints) -> Ints:
    rows, count = np.empty(len(table), np.int64), 0
    for row in range(len(table)):
        holds = 1
        for column in columns:
            holds &= table[row, column]
        rows[count] = row
        count += holds
    return rows[:count]


@kernel
def _try_columns(
    states: Ints,
    counts: Floats,
    regrets: Floats,
    table: Flags,
    rows: Ints,
    weights: Floats,
    otherwise: Floats,
) -> tuple[Floats, Floats]:
    """For each further condition on some rows, what the rule gains, and the most that it could."""
    width = table.shape[1]
    gains, hopes = np.zeros(width, np.float32), np.zeros(width, np.float32)
    met, total, best = (
        np.zeros(width, np.float32),
        np.zeros(width, np.float32),
        np.zeros(width, np.float32),
    )
    first = 0
    for place, row in enumerate(rows):
        state, holds = states[row], table[row]
        is_last = place + 1 == len(rows) or states[rows[place + 1]] != state
        gain = np.float32(weights[state] * (otherwise[state] - regrets[row]))
        hope, count = max(gain, np.float32(0)), np.float32(counts[row])
        if not weights[state]:
            pass
        elif is_last and first == place:
            for column in range(width):
                gains[column] += gain * np.float32(holds[column])
                hopes[column] += hope * np.float32(holds[column])
        else:
            for column in range(width):
                truth = np.float32(holds[column])
                met[column] += count * truth
                total[column] += count * gain * truth
                best[column] = max(best[column], hope * truth)
            for column in range(width if is_last else 0):
                gains[column] += total[column] / max(met[column], np.float32(1))
                hopes[column] += best[column]
                met[column] = total[column] = best[column] = 0
        first = place + 1 if is_last else first
    return gains.astype(np.float64), hopes.astype(np.float64)
