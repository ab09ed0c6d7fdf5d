"""Rapids: steer a raft down a branching river, pick up the cargo, and land it at the quay.

There is no way back upstream. The only reward is 10,000, for the cargo at the quay.
"""

from typing import NamedTuple


class River(NamedTuple):
    flows: tuple
    raft: str
    cargo: str | None  # None once it is aboard
    quay: str


class Rapids:
    def __init__(self, stretches=4, width=3):
        self.rows = [[f"p{row}_{k}" for k in range(width)] for row in range(stretches + 1)]
        self.max_steps = stretches + 2

    def reset(self, rng):
        flows, course = [], [rng.choice(self.rows[0])]
        for upper, lower in zip(self.rows, self.rows[1:], strict=False):
            flows += [(pool, below) for pool in upper for below in rng.sample(lower, 2)]
            course.append(rng.choice([below for pool, below in flows if pool == course[-1]]))
        return River(tuple(flows), course[0], rng.choice(course[1:-1]), course[-1])

    def facts(self, state):
        facts = [("raft", state.raft), ("quay", state.quay)]
        facts.append(("cargo", state.cargo) if state.cargo else ("laden",))
        return facts + [("flows", *pair) for pair in state.flows]

    def actions(self, state):
        steering = [("steer", below) for pool, below in state.flows if pool == state.raft]
        return steering + [("load",)] * (state.cargo == state.raft)

    def step(self, state, action, rng):
        if action[0] == "load":
            return state._replace(cargo=None), 0, False, False
        state = state._replace(raft=action[1])
        landed = state.raft == state.quay and state.cargo is None
        return state, 10_000 * landed, state.raft in self.rows[-1], False

    def guide(self, state, rng):
        if state.cargo == state.raft:
            return ("load",)
        upstream = {state.cargo or state.quay}
        for pool, below in reversed(state.flows):
            if below in upstream:
                upstream.add(pool)
        actions = self.actions(state)
        return rng.choice([action for action in actions if action[1] in upstream] or actions)
