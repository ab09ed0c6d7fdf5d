"""A machine whose parts depend on each other. Mend them all before the shift ends."""

from typing import NamedTuple


class Machine(NamedTuple):
    needs: frozenset  # pairs: the first part cannot work without the second
    broken: frozenset
    tries_left: int


class Workshop:
    def __init__(self, parts=5, slip=0.1):
        self.parts = [f"p{number}" for number in range(parts)]
        self.slip = slip

    def reset(self, rng):
        order = rng.sample(self.parts, len(self.parts))
        needs = {(part, rng.choice(order[:place])) for place, part in enumerate(order) if place}
        broken = rng.sample(order, len(order) - 1)
        return Machine(frozenset(needs), frozenset(broken), len(broken) + 2)

    def facts(self, state):
        needs = [("needs", part, other) for part, other in state.needs]
        return needs + [("broken", part) for part in state.broken]

    def actions(self, state):
        return [("mend", part) for part in self.parts]

    def step(self, state, action, rng):
        """A repair holds only if what the part needs is sound, and even then it may slip."""
        _, part = action
        blocked = any((part, other) in state.needs for other in state.broken)
        broken = state.broken if blocked or rng.random() < self.slip else state.broken - {part}
        following = Machine(state.needs, broken, state.tries_left - 1)
        return following, float(not broken), not broken, following.tries_left == 0
