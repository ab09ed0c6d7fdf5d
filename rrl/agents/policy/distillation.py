"""From the actor's preferences to decision lists."""

from collections.abc import Sequence

import numpy as np

from rrl.agents.policy.induction import Choices, Induction, Rule, Rules
from rrl.agents.policy.memory import Memory
from rrl.agents.policy.pool import Tests, patterns
from rrl.agents.policy.rules import Clause, Condition, Policy
from rrl.agents.policy.sampling import priority_sample
from rrl.agents.policy.settings import PolicySettings
from rrl.compilation import Flags, Floats
from rrl.logic.syntax import literals
from rrl.logic.terms import Term, conjunction

MAX_STATES, MAX_ROWS = 1500, 30_000
NEGATION_COST = 0.1
PRICE = 0.04  # of a test, as a share of the noise
LEAST_NOISE, MOST_NOISE = 0.015, 0.25  # as shares of the regret of random play
LEAST_STATES = 0.3  # whose regret a test must remove, at the least
# A factor on the price, and a surcharge on a rule's further conditions: for the close fit, for the
# short one, and for choosing among lists. Such conditions often only copy a planner's habits.
USUAL = (0.5, 0), (2.5, 0), (1, 0)
OF_PLANS = (0.5, 0), (0.7, 10), (0.8, 3)
LAST_RESORT = 0.12  # the factor for rules that complete a list
TOLERANCES = 0.15, 0.4  # of new starts, in turn

Clauses = tuple[Clause, ...]


class Distillation:
    """One sample of the remembered states, with a regret for each of their rows."""

    def __init__(
        self,
        memory: Memory,
        regrets: Floats,
        weights: Floats,
        settings: PolicySettings,
        rng: np.random.Generator,
    ) -> None:
        self.pool, state_of = memory.pool, memory.state_of_rows
        weights = weights * (np.maximum.reduceat(regrets, memory.states.first) > 0)
        costs = np.maximum(memory.widths, MAX_ROWS // MAX_STATES)
        states, shares = priority_sample(weights / np.sqrt(costs), costs, MAX_ROWS, rng)
        weights = weights[states] * shares
        number = np.full(memory.states.size, -1)
        number[states] = np.arange(len(states))
        self._conditions: list[list[Condition]] = []
        self._column_of: list[dict[Condition, int]] = []
        kinds = []
        for kind, tests in enumerate(self.pool.kinds):
            rows = np.flatnonzero((memory.rows.kind == kind) & (number[state_of] >= 0))
            table, prices = self._tabulate(tests, memory.rows.truths[rows, : len(tests.goals)])
            counts = memory.rows.actions[rows]
            kinds.append(Choices(number[state_of[rows]], counts, regrets[rows], table, prices))
        self._induction = Induction(kinds, weights, settings.max_leaves - 1, settings.beam)
        self._penalty = settings.penalty
        self._follows_plans = bool(memory.rows.endorsed.any())
        self._states_per_weight = len(states) / (weights.sum() or 1)

    def _tabulate(self, tests: Tests, truths: Flags) -> tuple[Flags, Floats]:
        """A column for the cheapest test or negation with each pattern."""
        table = np.hstack([truths, tests.negations(truths)])
        costs = np.concatenate([tests.costs, tests.costs + NEGATION_COST])
        conditions = [Condition(goal, holds) for holds in (True, False) for goal in tests.goals]
        of_table, column_of = patterns(table), {}
        kept: list[int] = []
        first: dict[bytes, int] = {}
        for place in np.argsort(costs, kind="stable").tolist():
            column_of[conditions[place]] = first.setdefault(of_table[place], len(kept))
            kept += [place] * (len(first) > len(kept))
        self._conditions.append([conditions[place] for place in kept])
        self._column_of.append(column_of)
        return np.ascontiguousarray(table[:, kept]), costs[kept]

    def _rules(self, clauses: Clauses) -> Rules:
        return tuple(
            Rule(kind, tuple(sorted({self._column_of[kind][it] for it in conditions})))
            for kind, conditions in clauses
        )

    def loss(self, clauses: Clauses) -> float:
        return self._induction.loss(self._rules(clauses))

    def fits(self, earlier: Sequence[Clauses], turn: int) -> list[Clauses]:
        """A close fit, from the best earlier list or from a new start, and a shorter one."""
        induction, known = self._induction, list(map(self._rules, earlier))
        for_close, for_short, for_choosing = OF_PLANS if self._follows_plans else USUAL
        self._set_price(known, *for_close)
        starts = min(known, key=induction.loss, default=()), induction.cover(TOLERANCES[turn % 2])
        found = [induction.improve(start) for start in starts]
        self._set_price(found + known, *for_close)
        close = induction.improve(min(found, key=induction.loss))
        self._set_price([close, *known], *for_short)
        short = induction.improve(min([close, *found, *known], key=induction.loss))
        self._set_price([close, *known], *for_choosing)
        return [self._clauses(close), self._clauses(short)]

    def _completed(self, clauses: Clauses) -> Clauses:
        """A last resort need not prove itself as other rules must: it only replaces chance."""
        induction, rules = self._induction, self._rules(clauses)
        price, induction.price = induction.price, LAST_RESORT * self._induction.price
        longer = induction.completed(rules)
        induction.price = price
        return clauses + self._clauses(longer[len(rules) :])

    def _set_price(self, known: Sequence[Rules], factor: float, surcharge: float) -> None:
        """The regret that no list removes is mostly the actor's noise. The more there is of it,
        the more a test must gain to be believed."""
        at_random = self._induction.regret(())
        left = min(map(self._induction.regret, [(), *known]))
        price = PRICE * (min(left, MOST_NOISE * at_random) + LEAST_NOISE * at_random)
        price = max(price, LEAST_STATES * at_random / (self._induction.weights.sum() or 1))
        self._induction.price = factor * self._penalty * price or 1.0
        self._induction.surcharge = surcharge

    def _clauses(self, rules: Rules) -> Clauses:
        return tuple(
            Clause(kind, tuple(self._conditions[kind][column] for column in columns))
            for kind, columns in rules
        )

    def policy(self, clauses: Clauses) -> Policy:
        policy = Policy(self.pool.language)
        clauses = self._completed(clauses) if self._follows_plans else clauses
        shares = self._induction.shares(self._rules(clauses))
        for place, ((kind, conditions), share) in enumerate(zip(clauses, shares, strict=True)):
            ordered = sorted(conditions, key=lambda condition: not condition.holds)
            goals = self.pool.kinds[kind].apart([condition.goal for condition in ordered])
            parts = [
                literals(goal) if condition.holds else [Term("\\+", (goal,))]
                for goal, condition in zip(goals, ordered, strict=True)
            ]
            test = conjunction(literal for part in parts for literal in part)
            policy.add_rule(
                kind, test, len(clauses) - place, round(share * self._states_per_weight)
            )
        return policy
