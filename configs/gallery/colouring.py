"""Colouring: paint a map, so that no neighbours match. The only reward is 1 for a finished map.

No region has more than three neighbours and there are four paints, so care is enough.
"""

from itertools import combinations

PAINTS = ("red", "green", "blue", "gold")


class Colouring:
    def __init__(self, regions=6):
        self.regions = [f"r{number}" for number in range(regions)]

    def reset(self, rng):
        pairs, borders = list(combinations(self.regions, 2)), []
        for pair in rng.sample(pairs, len(pairs)):
            if all(sum(start == region for start, _ in borders) < 3 for region in pair):
                borders += [pair, pair[::-1]]
        return tuple(borders), ()

    def facts(self, state):
        borders, painted = state
        return [("borders", *pair) for pair in borders] + [("painted", *it) for it in painted]

    def actions(self, state):
        return [("paint", self.regions[len(state[1])], paint) for paint in PAINTS]

    def _clashes(self, state, action):
        borders, painted = state
        return any((action[1], other) in borders for other, paint in painted if paint == action[2])

    def step(self, state, action, rng):
        painted = (*state[1], action[1:])
        failed, finished = self._clashes(state, action), len(painted) == len(self.regions)
        return (state[0], painted), float(finished and not failed), failed or finished, False

    def guide(self, state, rng):
        return next(action for action in self.actions(state) if not self._clashes(state, action))
