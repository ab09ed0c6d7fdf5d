"""A sheep on a meadow with plants and mud, in the several ways that people write such a grid."""

from itertools import product

MOVES = {"up": (0, 1), "down": (0, -1), "right": (1, 0), "left": (-1, 0)}


class Meadow:
    def __init__(self, side=4, tuples=False, names_cells=False):
        self.cells = list(product(range(side), repeat=2))
        self.tuples, self.names_cells = tuples, names_cells

    def written(self, cell):
        return [cell] if self.tuples else cell

    def reset(self, rng):
        sheep, barn, *plants = rng.sample(self.cells, 2 + len(self.cells) // 4)
        return sheep, barn, tuple(plants), tuple(rng.choice([1.0, 1.5, 8.0]) for _ in self.cells)

    def facts(self, state):
        sheep, barn, plants, mud = state
        facts = [("sheep", *self.written(sheep)), ("barn", *self.written(barn))]
        for number, cell in enumerate(plants):
            kind = "clover" if number % 2 else "thistle"
            facts += [("grows", f"p{number}", *self.written(cell)), (kind, f"p{number}")]
        depths = zip(self.cells, mud, strict=True)
        return facts + [("mud", *self.written(cell), depth) for cell, depth in depths]

    def ways(self, sheep):
        ends = {move: (sheep[0] + x, sheep[1] + y) for move, (x, y) in MOVES.items()}
        if self.names_cells:
            return {("go", *self.written(end)): end for end in ends.values() if end in self.cells}
        return {move: end if end in self.cells else sheep for move, end in ends.items()}

    def actions(self, state):
        return list(self.ways(state[0]))

    def step(self, state, action, rng):
        return (self.ways(state[0])[action], *state[1:]), 0, False, False
