"""Forager: stay alive on berries. Half of the species are poisonous, and those kill.

Birds have tried every species, and those that ate a poisonous one are ill. Resting is safe, but
burns energy. Each day alive earns 0.001.
"""

from typing import NamedTuple


class Wood(NamedTuple):
    meals: tuple  # the species that each bird ate
    poisonous: frozenset
    bushes: tuple  # the species of each, today
    energy: int


class Forager:
    max_steps = 25

    def __init__(self, species=4, bushes=3):
        self.species = [f"s{number}" for number in range(species)]
        self.bushes = [f"b{number}" for number in range(bushes)]

    def _grow(self, rng):
        return tuple(rng.choice(self.species) for _ in self.bushes)

    def reset(self, rng):
        meals = rng.sample(self.species, len(self.species))
        poisonous = rng.sample(self.species, len(self.species) // 2)
        return Wood(tuple(meals), frozenset(poisonous), self._grow(rng), 4)

    def facts(self, state):
        facts = [("energy", state.energy)]
        facts += [("bears", *pair) for pair in zip(self.bushes, state.bushes, strict=True)]
        for number, species in enumerate(state.meals):
            facts.append(("ate", f"bird{number}", species))
            if species in state.poisonous:
                facts.append(("ill", f"bird{number}"))
        return facts

    def actions(self, state):
        return [("rest",), *(("eat", bush) for bush in self.bushes)]

    def _is_safe(self, state, bush):
        return state.bushes[self.bushes.index(bush)] not in state.poisonous

    def step(self, state, action, rng):
        if action[0] == "rest":
            energy = state.energy - 1
        else:
            energy = min(state.energy + 1, 4) if self._is_safe(state, action[1]) else 0
        following = state._replace(bushes=self._grow(rng), energy=energy)
        return following, 0.001 * (energy > 0), energy == 0, False

    def guide(self, state, rng):
        safe = [bush for bush in self.bushes if self._is_safe(state, bush)]
        return ("eat", rng.choice(safe)) if safe else ("rest",)
