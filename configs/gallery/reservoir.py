"""Reservoir: each step one tank can be drained by half. Rain is random, and overflow costs 3.

Levels and brims are measurements, and no state comes twice.
"""


class Reservoir:
    max_steps = 25

    def __init__(self, tanks=3):
        self.tanks = [f"t{number}" for number in range(tanks)]

    def reset(self, rng):
        brims = [rng.uniform(4, 12) for _ in self.tanks]
        return tuple((rng.uniform(0.4, 0.9) * brim, brim) for brim in brims)

    def facts(self, state):
        tanks = list(zip(self.tanks, state, strict=True))
        levels = [("level", tank, level) for tank, (level, _) in tanks]
        return levels + [("brim", tank, brim) for tank, (_, brim) in tanks]

    def actions(self, state):
        return [("drain", tank) for tank in self.tanks]

    def step(self, state, action, rng):
        following, spills = [], 0
        for tank, (level, brim) in zip(self.tanks, state, strict=True):
            level = level / (1 + (tank == action[1])) + rng.uniform(0, 5 / len(self.tanks))
            spills += level > brim
            following.append((min(level, brim), brim))
        return tuple(following), -3 * spills, False, False

    def guide(self, state, rng):
        room = [brim - level for level, brim in state]
        return "drain", self.tanks[room.index(min(room))]
