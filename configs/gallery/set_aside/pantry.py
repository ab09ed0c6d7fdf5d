"""Pantry: a cook's shelf holds only a few jars, and the order in which they are needed is known.

When the next jar is not on the shelf, another must make room for it. That costs 0.02.
"""

from typing import NamedTuple

NEVER = 99


class Shelf(NamedTuple):
    jars: frozenset
    needs: tuple  # those still to come; the first is not on the shelf


class Pantry:
    def __init__(self, room=3, jars=5, needs=30):
        self.room, self.max_steps = room, needs
        self.jars = [f"j{number}" for number in range(jars)]

    def _until_a_miss(self, jars, needs):
        while needs and needs[0] in jars:
            needs = needs[1:]
        return Shelf(frozenset(jars), needs)

    def reset(self, rng):
        missing, *jars = rng.sample(self.jars, self.room + 1)
        needs = rng.choices(self.jars, k=self.max_steps - 1)
        return Shelf(frozenset(jars), (missing, *needs))

    def _wait(self, state, jar):
        return state.needs.index(jar) if jar in state.needs else NEVER

    def facts(self, state):
        facts = [("shelved", jar) for jar in sorted(state.jars)]
        return facts + [("needed_in", jar, self._wait(state, jar)) for jar in self.jars]

    def actions(self, state):
        return [("put_away", jar) for jar in sorted(state.jars)]

    def step(self, state, action, rng):
        following = self._until_a_miss(state.jars - {action[1]} | {state.needs[0]}, state.needs)
        return following, -0.02, not following.needs, False

    def guide(self, state, rng):
        """The jar that is needed last (Belady 1966)."""
        return max(self.actions(state), key=lambda action: self._wait(state, action[1]))
