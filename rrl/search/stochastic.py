"""Labelled real-time dynamic programming (Bonet and Geffner, ICAPS 2003), for random actions."""

import math
from random import Random
from typing import Any

from rrl.search.space import Space

DEAD_END = 1000.0  # in steps. A finite price ranks the risks that cannot all be avoided.
TOLERANCE = 0.05  # in steps, of a value that counts as settled
MAX_TRIAL = 200


class _Entry:
    __slots__ = ("choices", "chosen", "settled", "state", "value")

    def __init__(self, state: Any, value: float, settled: bool) -> None:
        self.state, self.value, self.settled = state, value, settled
        self.choices: list[_Choice] | None = None
        self.chosen: _Choice | None = None


_Choice = tuple[Any, float, list[tuple[_Entry, float]]]
"""An action, the tries that it takes to leave the state, and where it then leads, how likely."""


class Lrtdp[State, Action]:
    """Finds the fewest expected steps to a goal. A `weight` above 1 settles sooner, for more."""

    def __init__(self, space: Space[State, Action], weight: float = 1) -> None:
        self.space, self.weight = space, weight
        self.work = 0.0
        self._entries: dict[State, _Entry] = {}
        self._rng = Random(0)

    def solve(self, state: State, budget: float) -> bool:
        """Whether the values have settled in all the states that the best actions lead to."""
        entry, limit = self._entry(state), self.work + budget
        while not entry.settled and self.work < limit:
            trail = self._trial(entry, limit)
            while trail and self._settle(trail.pop(), limit):
                pass
        return entry.settled

    def value(self, state: State) -> float:
        return self._entry(state).value

    def policy(self, state: State) -> dict[State, Action]:
        """The action in each state that follows from a settled one, but for goals and dead ends."""
        policy, pending = {}, [self._entry(state)]
        while pending:
            if (entry := pending.pop()).chosen and entry.state not in policy:
                policy[entry.state] = entry.chosen[0]
                pending += [after for after, _ in entry.chosen[2]]
        return policy

    def _entry(self, state: State) -> _Entry:
        if (entry := self._entries.get(state)) is None:
            self.work += self.space.price
            solved = self.space.is_goal(state)
            steps = 0 if solved else self.space.estimate(state).steps
            value = DEAD_END if steps == math.inf else min(self.weight * steps, DEAD_END / 2)
            entry = self._entries[state] = _Entry(state, value, solved or steps == math.inf)
        return entry

    def _choices(self, state: State) -> list[_Choice]:
        choices = []
        for action in self.space.actions(state):
            outcomes = self.space.outcomes(state, action)
            self.work += len(outcomes) * self.space.price / 2
            away = [(self._entry(after), chance) for after, chance in outcomes if after != state]
            if leaves := sum(chance for _, chance in away):
                choices.append((action, 1 / leaves, [(to, each / leaves) for to, each in away]))
        return choices

    def _best(self, entry: _Entry) -> tuple[float, _Choice | None]:
        if entry.choices is None:
            entry.choices = self._choices(entry.state)
        self.work += (3 + len(entry.choices)) / 50
        least, best = math.inf, None
        for choice in entry.choices:
            value = choice[1]
            for after, chance in choice[2]:
                value += chance * after.value
            if value < least:
                least, best = value, choice
        return min(least, DEAD_END), best

    def _trial(self, entry: _Entry, limit: float) -> list[_Entry]:
        trail: list[_Entry] = []
        while not entry.settled and len(trail) < MAX_TRIAL and self.work < limit:
            trail.append(entry)
            entry.value, choice = self._best(entry)
            if choice is None or entry.value == DEAD_END:
                break
            (entry,) = self._rng.choices(*zip(*choice[2], strict=True))
        return trail

    def _settle(self, first: _Entry, limit: float) -> bool:
        """The paper's CheckSolved: labels all that follow from a state, or else updates them."""
        pending, met, steady = [first], {first: None}, True
        while pending:
            if (entry := pending.pop()).settled:
                continue
            if self.work >= limit:
                return False
            value, choice = self._best(entry)
            entry.chosen = choice if value < DEAD_END else None
            if abs(value - entry.value) > TOLERANCE:
                steady = False
            elif entry.chosen:
                new = [to for to, _ in entry.chosen[2] if not to.settled and to not in met]
                met.update(dict.fromkeys(new))
                pending += new
        for entry in reversed(met):
            if steady:
                entry.settled = True
            elif not entry.settled:
                entry.value = self._best(entry)[0]
        return steady
