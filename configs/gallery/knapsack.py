"""Knapsack: pack the most value. An item that is too heavy splits the bag and ends the episode."""


class Knapsack:
    def __init__(self, items=8):
        self.items = [f"i{number}" for number in range(items)]

    def reset(self, rng):
        items = [(name, rng.randint(1, 9), round(rng.uniform(1, 9), 1)) for name in self.items]
        return 2 * len(items), tuple(items)

    def facts(self, state):
        room, items = state
        weights = [("weight", name, weight) for name, weight, _ in items]
        return [("room", room), *weights, *(("value", name, value) for name, _, value in items)]

    def actions(self, state):
        return [("pack", name) for name, _, _ in state[1]]

    def step(self, state, action, rng):
        room, items = state
        (item,) = (item for item in items if item[0] == action[1])
        if item[1] > room:
            return state, 0, True, False
        return (room - item[1], tuple(it for it in items if it != item)), item[2], False, False

    def guide(self, state, rng):
        room, items = state
        return "pack", max(items, key=lambda item: (item[1] <= room) * item[2] / item[1])[0]
