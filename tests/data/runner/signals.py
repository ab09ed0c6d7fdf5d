"""Tasks that every learner can master: go when the light is green, and wait when it is red."""

import gymnasium


class Signals:
    max_steps = 3

    def reset(self, rng):
        return rng.choice(["green", "red"])

    def facts(self, state):
        return [state]

    def actions(self, state):
        return ["go", "wait"]

    def step(self, state, action, rng):
        return self.reset(rng), float((action == "go") == (state == "green")), False, False


class GymnasiumSignals(gymnasium.Env):
    def __init__(self):
        self.observation_space = gymnasium.spaces.Discrete(2)
        self.action_space = gymnasium.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        return self._switch(), {}

    def step(self, action):
        reward = float(action == self.light)
        return self._switch(), reward, False, False, {}

    def _switch(self):
        self.light = int(self.np_random.integers(2))
        return self.light
