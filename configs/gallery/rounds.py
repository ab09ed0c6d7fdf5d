"""Rounds: empty every letterbox on a random road map. Each road taken costs 50.

Junctions are plain numbers.
"""


class Rounds:
    def __init__(self, junctions=9):
        self.junctions, self.max_steps = junctions, 4 * junctions

    def reset(self, rng):
        order = rng.sample(range(self.junctions), self.junctions)
        roads = [(end, rng.choice(order[max(0, n - 3) : n])) for n, end in enumerate(order) if n]
        roads += [tuple(rng.sample(order, 2)) for _ in range(self.junctions // 5)]
        van, *boxes = rng.sample(order, 1 + self.junctions // 3)
        return van, frozenset(boxes), tuple(sorted({*roads, *(road[::-1] for road in roads)}))

    def facts(self, state):
        van, boxes, roads = state
        return [("van", van), *(("mail", box) for box in boxes), *(("road", *r) for r in roads)]

    def actions(self, state):
        return [("drive", end) for start, end in state[2] if start == state[0]]

    def step(self, state, action, rng):
        boxes = state[1] - {action[1]}
        return (action[1], boxes, state[2]), -50, not boxes, False

    def guide(self, state, rng):
        """Towards the nearest mail."""
        van, near, roads = state
        while not (ends := [end for start, end in roads if start == van and end in near]):
            near = near | {start for start, end in roads if end in near}
        return "drive", rng.choice(ends)
