"""Dodge: step aside from falling rocks. Each step survived earns 0.01."""

STEPS = {"left": -1, "stay": 0, "right": 1}


class Dodge:
    max_steps = 40

    def __init__(self, width=6):
        self.width = width

    def reset(self, rng):
        return rng.randrange(self.width), ()

    def facts(self, state):
        column, rocks = state
        return [("walker", column), *(("rock", *rock) for rock in rocks)]

    def actions(self, state):
        return [name for name, step in STEPS.items() if 0 <= state[0] + step < self.width]

    def step(self, state, action, rng):
        column, rocks = state[0] + STEPS[action], state[1]
        hit = (column, 1) in rocks
        falling = [(x, height - 1) for x, height in rocks if height > 1]
        new = [(x, 3) for x in rng.sample(range(self.width), self.width // 3)]
        return (column, (*falling, *new)), 0.0 if hit else 0.01, hit, False

    def guide(self, state, rng):
        column, rocks = state
        safe = [name for name in self.actions(state) if (column + STEPS[name], 1) not in rocks]
        return rng.choice(safe or self.actions(state))
