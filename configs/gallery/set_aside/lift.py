"""Lift: carry each person to their floor. Every step costs 0.1 for each one not yet there."""

from typing import NamedTuple


class Building(NamedTuple):
    floor: int
    waiting: frozenset  # (person, from, to)
    riding: frozenset  # (person, to)


class Lift:
    def __init__(self, floors=4, people=3):
        self.floors, self.people, self.max_steps = floors, people, 5 * (floors + people)

    def reset(self, rng):
        trips = (
            (f"p{number}", *rng.sample(range(self.floors), 2)) for number in range(self.people)
        )
        return Building(rng.randrange(self.floors), frozenset(trips), frozenset())

    def facts(self, state):
        facts = [("lift_at", state.floor)]
        facts += [("waits", person, start) for person, start, _ in state.waiting]
        return facts + [("rides_to", *rider) for rider in state.riding]

    def actions(self, state):
        return ["up", "down", "open"]

    def step(self, state, action, rng):
        floor, waiting, riding = state
        if action == "open":
            boarding = {trip for trip in waiting if trip[1] == floor}
            riding = {it for it in riding if it[1] != floor} | {(it[0], it[2]) for it in boarding}
            waiting -= boarding
        else:
            floor = min(max(floor + (1 if action == "up" else -1), 0), self.floors - 1)
        left = len(waiting) + len(riding)
        return Building(floor, waiting, frozenset(riding)), -0.1 * left, not left, False

    def guide(self, state, rng):
        stops = sorted(each[1] for each in state.waiting | state.riding)
        nearest = min(stops, key=lambda floor: abs(floor - state.floor))
        return "open" if nearest == state.floor else "up" if nearest > state.floor else "down"
