"""Taxi (after Dietterich 2000): fetch a rider and set them down at their stop.

Each step costs 1, a pickup or dropoff in the wrong place 5, and the fare is 15. The same town can
be described by coordinates, by named cells and their neighbours, or by bearings from the cab.
"""

from itertools import product

HEADINGS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}


def moved(cell, heading):
    return cell[0] + HEADINGS[heading][0], cell[1] + HEADINGS[heading][1]


def nearing(start, end):
    def gap(cell):
        return abs(cell[0] - end[0]) + abs(cell[1] - end[1])

    return [heading for heading in HEADINGS if gap(moved(start, heading)) < gap(start)]


class Taxi:
    def __init__(self, side=4, encoding="coordinates"):
        self.names = {(x, y): f"r{y}c{x}" for x, y in product(range(side), repeat=2)}
        self.streets = [
            ("street", name, heading, self.names[moved(cell, heading)])
            for (cell, name), heading in product(self.names.items(), HEADINGS)
            if moved(cell, heading) in self.names
        ]
        self.encoding, self.max_steps = encoding, 10 * side

    def reset(self, rng):
        return tuple(rng.sample(list(self.names), 3))  # the cab, the waiting rider, the stop

    def facts(self, state):
        cab, rider, stop = state
        cells = {"cab": cab, "stop": stop} | ({"rider": rider} if rider else {})
        facts = [] if rider else ["hired"]
        if self.encoding == "coordinates":
            return facts + [(thing, *cell) for thing, cell in cells.items()]
        if self.encoding == "cells":
            return facts + self.streets + [("at", it, self.names[c]) for it, c in cells.items()]
        for thing, cell in list(cells.items())[1:]:
            facts += [("lies", thing, way) for way in nearing(cab, cell)] or [("beside", thing)]
        return facts

    def actions(self, state):
        return [*(("drive", heading) for heading in HEADINGS), "pickup", "dropoff"]

    def step(self, state, action, rng):
        cab, rider, stop = state
        if action == "pickup" and cab == rider:
            return (cab, None, stop), -1, False, False
        if action == "dropoff" and cab == stop and not rider:
            return state, 15, True, False
        if action in ("pickup", "dropoff"):
            return state, -5, False, False
        ahead = moved(cab, action[1])
        return (ahead if ahead in self.names else cab, rider, stop), -1, False, False

    def guide(self, state, rng):
        cab, rider, stop = state
        ways = nearing(cab, rider or stop)
        return ("drive", rng.choice(ways)) if ways else "pickup" if rider else "dropoff"
