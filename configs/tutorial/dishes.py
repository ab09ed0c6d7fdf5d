class Dishes:
    """Wash the top dish of the pile, dry it, and shelve it. Shelving it too soon costs a point."""

    def __init__(self, dishes=3):
        self.names = [f"d{number}" for number in range(dishes)]
        self.max_steps = 3 * dishes

    def reset(self, rng):
        self.pile = rng.sample(self.names, len(self.names))  # the last is on top
        self.status = dict.fromkeys(self.names, "dirty")

    def facts(self, state):
        stacked = [("on", *pair) for pair in zip(self.pile[1:], self.pile, strict=False)]
        return stacked + [(status, dish) for dish, status in self.status.items()]

    def actions(self, state):
        return [(verb, dish) for verb in ("wash", "wipe", "shelve") for dish in self.status]

    def step(self, state, action, rng):
        (verb, dish), reward = action, 0
        if verb == "wash" and self.pile[-1:] == [dish]:
            self.status[self.pile.pop()] = "wet"
        elif verb == "wipe" and self.status[dish] == "wet":
            self.status[dish] = "dry"
        elif verb == "shelve":
            reward = 1 if self.status.pop(dish) == "dry" else -1
            self.pile = [other for other in self.pile if other != dish]
        return None, reward / len(self.names), not self.status, False
