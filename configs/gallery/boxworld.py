"""BoxWorld (after Boutilier, Reiter and Price 2001): a lorry takes each crate to its own town.

Loading and unloading fail one time in five. The only reward is 100, once all have arrived.
"""


class BoxWorld:
    def __init__(self, crates=3, towns=3):
        self.crates = [f"k{number}" for number in range(crates)]
        self.towns = [f"t{number}" for number in range(towns)]
        self.max_steps = 15 * crates

    def reset(self, rng):
        places, goals = zip(*(rng.sample(self.towns, 2) for _ in self.crates), strict=True)
        return rng.choice(self.towns), places, goals  # a crate on the lorry has the place None

    def _crates(self, state):
        return list(zip(self.crates, *state[1:], strict=True))

    def facts(self, state):
        facts = [("lorry", state[0])]
        for crate, place, goal in self._crates(state):
            facts += [("lies", crate, place) if place else ("aboard", crate), ("for", goal, crate)]
        return facts

    def actions(self, state):
        actions = [("drive", town) for town in self.towns if town != state[0]]
        for crate, place, _ in self._crates(state):
            if place in (None, state[0]):
                actions.append(("load" if place else "unload", crate))
        return actions

    def step(self, state, action, rng):
        lorry, places, goals = state[0], list(state[1]), state[2]
        if action[0] == "drive":
            lorry = action[1]
        elif rng.random() < 0.8:
            places[self.crates.index(action[1])] = None if action[0] == "load" else lorry
        arrived = tuple(places) == goals
        return (lorry, tuple(places), goals), 100 * arrived, arrived, False

    def guide(self, state, rng):
        waiting = [crate for crate in self._crates(state) if crate[1] != crate[2]]
        for crate, place, goal in waiting:
            if (place or goal) == state[0]:
                return "load" if place else "unload", crate
        _, place, goal = rng.choice(waiting)
        return "drive", place or goal
