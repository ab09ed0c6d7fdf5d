"""Guards: post as few as possible at the crossings of a museum, until every hall is watched.

This is vertex cover. Each guard costs 200.
"""

from itertools import combinations


class Guards:
    def __init__(self, crossings=8):
        self.crossings = [f"x{number}" for number in range(crossings)]

    def reset(self, rng):
        halls = rng.sample(list(combinations(self.crossings, 2)), len(self.crossings) + 2)
        return tuple(halls + [hall[::-1] for hall in halls]), frozenset()

    def facts(self, state):
        halls, guarded = state
        return [("hall", *hall) for hall in halls] + [("guarded", each) for each in guarded]

    def actions(self, state):
        return [("post", crossing) for crossing in self.crossings if crossing not in state[1]]

    def step(self, state, action, rng):
        halls, guarded = state[0], state[1] | {action[1]}
        return (halls, guarded), -200, not any(map(guarded.isdisjoint, halls)), False

    def guide(self, state, rng):
        """Where the most unwatched halls meet."""
        halls, guarded = state
        ends = [hall[0] for hall in halls if guarded.isdisjoint(hall)]
        return "post", max(ends, key=ends.count)
