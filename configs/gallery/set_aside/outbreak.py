"""Outbreak: an illness spreads between farms that share a fence. Vaccinate one farm a day.

Each sick farm infects each unprotected neighbour one day in four. A new case costs 2,000.
"""

from typing import NamedTuple


class Valley(NamedTuple):
    fences: tuple
    sick: frozenset
    vaccinated: frozenset


class Outbreak:
    def __init__(self, farms=10):
        self.farms = [f"f{number}" for number in range(farms)]
        self.max_steps = farms

    def reset(self, rng):
        order = rng.sample(self.farms, len(self.farms))
        pairs = [(farm, rng.choice(order[:place])) for place, farm in enumerate(order) if place]
        pairs += [tuple(rng.sample(order, 2)) for _ in range(len(order) // 3)]
        fences = sorted({*pairs, *((other, one) for one, other in pairs)})
        sick = rng.sample(order, 1 + len(order) // 10)
        return Valley(tuple(fences), frozenset(sick), frozenset())

    def facts(self, state):
        facts = [("fence", one, other) for one, other in state.fences]
        facts += [("sick", farm) for farm in sorted(state.sick)]
        return facts + [("vaccinated", farm) for farm in sorted(state.vaccinated)]

    def actions(self, state):
        return [("vaccinate", farm) for farm in self.farms if self._open(state, farm)]

    def _open(self, state, farm):
        return farm not in state.sick and farm not in state.vaccinated

    def _exposed(self, state):
        """A farm is listed once for each sick neighbour."""
        return [to for by, to in state.fences if by in state.sick and self._open(state, to)]

    def step(self, state, action, rng):
        state = state._replace(vaccinated=state.vaccinated | {action[1]})
        cases = {farm for farm in self._exposed(state) if rng.random() < 0.25}
        state = state._replace(sick=state.sick | cases)
        return state, -2000 * len(cases), not self._exposed(state), False

    def guide(self, state, rng):
        exposed = self._exposed(state)
        gates = [by for by, to in state.fences if by in exposed and self._open(state, to)]
        if gates or exposed:
            return "vaccinate", rng.choice(gates or exposed)
        return rng.choice(self.actions(state))
