"""Lava: cross a field by its coordinates. The exit pays 1, and lava ends the episode."""

from itertools import product

MOVES = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}


def moved(cell, move):
    return cell[0] + MOVES[move][0], cell[1] + MOVES[move][1]


class Lava:
    def __init__(self, side=5):
        self.cells, self.max_steps = list(product(range(side), repeat=2)), 6 * side

    def _steps_to(self, door, lava):
        steps, free = {door: 0}, set(self.cells) - set(lava)
        for cell in (reached := [door]):
            for near in (moved(cell, move) for move in MOVES):
                if near in free and near not in steps:
                    steps[near] = steps[cell] + 1
                    reached.append(near)
        return steps

    def reset(self, rng):
        while True:
            walker, door, *lava = rng.sample(self.cells, 2 + len(self.cells) // 5)
            if walker in self._steps_to(door, lava):
                return walker, door, tuple(lava)

    def facts(self, state):
        walker, door, lava = state
        return [("walker", *walker), ("exit", *door), *(("lava", *cell) for cell in lava)]

    def actions(self, state):
        return list(MOVES)

    def step(self, state, action, rng):
        walker, door, lava = state
        walker = ahead if (ahead := moved(walker, action)) in self.cells else walker
        return (walker, door, lava), float(walker == door), walker == door or walker in lava, False

    def guide(self, state, rng):
        steps = self._steps_to(*state[1:])
        return min(MOVES, key=lambda move: steps.get(moved(state[0], move), len(steps)))
