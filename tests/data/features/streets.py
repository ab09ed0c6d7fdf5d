"""A grid whose coordinates are names, with a relation for each direction."""

from itertools import pairwise, product

MOVES = {"up": (0, 1), "down": (0, -1), "right": (1, 0), "left": (-1, 0)}


def named(cell):
    return f"avenue{cell[0]}", f"street{cell[1]}"


class Streets:
    def __init__(self, side=4):
        self.side, self.cells = side, list(product(range(side), repeat=2))

    def reset(self, rng):
        car, home, *works = rng.sample(self.cells, 2 + self.side)
        return car, home, tuple(works)

    def facts(self, state):
        car, home, works = state
        facts = [("car", *named(car)), ("home", *named(home))]
        for low, high in pairwise(named((at, at)) for at in range(self.side)):
            facts += [("before", low[0], high[0]), ("below", low[1], high[1])]
        return facts + [("works", *named(cell)) for cell in works]

    def actions(self, state):
        return list(MOVES)

    def step(self, state, action, rng):
        car, home, works = state
        ahead = tuple(map(sum, zip(car, MOVES[action], strict=True)))
        car = ahead if ahead in self.cells else car
        return (car, home, works), float(car == home), car == home or car in works, False
