"""A kernel and a distance for any set of facts, from the labelled walks in its graph.

A vertex is an object, labelled with the facts and the action's argument places that it alone is in.
A fact or action on several objects gives an edge from each to each later one, and back unless
`directed`. The kernel counts pairs of equally labelled walks, those of k edges with weight βᵏ/k!
(scaled to sum to 1): the walks of the product graph, without building it. A fact on no object is a
vertex of its own, and the numbers at each argument place add one more coordinate.

A point is `[features, k(x,x), then (label, value) for each]`, with floats as their bits.
"""

import math
from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from rrl.compilation import Floats, Ints, kernel, lean_kernel
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.logic.terms import Term
from rrl.regressors import graphs
from rrl.regressors.graphs import (
    ACTIONS,
    AMOUNTS,
    FACTS,
    LINKS_END,
    MEMBERS,
    ROUGH_LABEL,
    VERTICES,
    mix,
)

FEATURES, NORM, FIRST = range(3)
VERTEX_BITS = 20  # a walk's key is the digest of its labels, then its last vertex
VERTEX_MASK = 2**VERTEX_BITS - 1
MAX_WALKS = 100_000  # a graph with more steps to take at some length has no longer walks
LANES = 16  # queries compared at once


class WalkDistance:
    """The distance in the kernel's feature space: √(k(x,x) − 2k(x,y) + k(y,y))."""

    prolog_file = files(__package__) / "walks.pl"

    def __init__(
        self, bias: Bias, length: int = 2, beta: float = 2.0, directed: bool = False
    ) -> None:
        self.maker, self.directed = graphs.GraphMaker(bias), directed
        weights = np.array([beta**edges / math.factorial(edges) for edges in range(length + 1)])
        self.weights = weights / weights.sum()
        self._named = tuple(sorted(bias.constants))
        self._width = 32

    def prolog_settings(self) -> list[Term]:
        return [
            Term("named_constants", (Term("[]", self._named),)),
            Term("walk_weights", (Term("[]", tuple(self.weights.tolist())),)),
            Term("directed", (str(self.directed).lower(),)),
            Term("max_walks", (MAX_WALKS,)),
        ]

    def points(self, situations: Sequence[Situation]) -> Ints:
        made = self.maker.graphs(situations)
        count = sum([situation.choices for situation in situations])
        while True:
            points = np.zeros((count, self._width), np.int64)
            needed = _describe(*made, np.sqrt(self.weights), self.directed, points)
            if needed <= self._width:
                return points
            self._width = needed * 5 // 4

    def hashed(self, situations: Sequence[Situation], columns: int) -> Floats:
        """The features of each point, added up in a fixed number of columns."""
        points = self.points(situations)
        out = np.zeros((len(points), columns))
        _hash(points, out)
        return out

    def squared_distances(self, queries: Ints, stored: Ints) -> Floats:
        out = np.empty((len(queries), len(stored)))
        _squared_distances(queries, stored, out)
        return out

    def distances(self, queries: Ints, stored: Ints, handicaps: Floats | None = None) -> Floats:
        return np.sqrt(self.squared_distances(queries, stored))


@lean_kernel
def _merge(keys: Ints, counts: Floats, size: int) -> int:
    """Sorts the first entries by key (Shell's method), adds up equal ones, counts the rest."""
    gap = size
    while gap > 1:
        gap = gap * 4 // 9 | 1 if gap > 9 else 1
        for entry in range(gap, size):
            key, count, place = keys[entry], counts[entry], entry
            while place >= gap and keys[place - gap] > key:
                keys[place], counts[place] = keys[place - gap], counts[place - gap]
                place -= gap
            keys[place], counts[place] = key, count
    kept = 0
    for entry in range(size):
        if kept and keys[kept - 1] == keys[entry]:
            counts[kept - 1] += counts[entry]
        else:
            keys[kept], counts[kept] = keys[entry], counts[entry]
            kept += 1
    return kept


@lean_kernel
def _record(point: Ints, keys: Ints, counts: Floats, size: int, scale: float) -> None:
    """Adds a feature for each sequence of labels, as far as the point has room."""
    values, total = point.view(np.float64), 0.0
    for entry in range(size):
        total += counts[entry]
        if entry + 1 == size or keys[entry + 1] >> VERTEX_BITS != keys[entry] >> VERTEX_BITS:
            at = FIRST + 2 * point[FEATURES]
            if at + 1 < len(point):
                point[at], values[at + 1] = keys[entry] | VERTEX_MASK, total * scale
            values[NORM] += (total * scale) * (total * scale)
            point[FEATURES] += 1
            total = 0.0


@kernel
def _describe(
    states: Ints,
    links: Ints,
    members: Ints,
    places: Ints,
    amounts: Floats,
    scales: Floats,
    directed: bool,
    points: Ints,
) -> int:
    """Fills in the points. Stops at one that does not fit, and returns the width that it needs."""
    example = 0
    keys, counts = (
        np.empty((2, MAX_WALKS + len(links)), np.int64),
        np.empty((2, MAX_WALKS + len(links))),
    )
    for state in states:
        most_edges = 0
        for link in range(state[FACTS], state[LINKS_END]):
            most_edges += (links[link + 1, MEMBERS] - links[link, MEMBERS]) ** 2
        edges = np.empty((most_edges + 1, 3), np.int64)  # label, target, the source's next edge
        labels, first_edge = (
            np.empty(state[VERTICES], np.int64),
            np.empty(state[VERTICES], np.int64),
        )
        for action in range(state[ACTIONS], state[LINKS_END]):
            point, edge, size, numbers = points[example], 0, 0, 0
            for vertex in range(len(labels)):
                labels[vertex] = first_edge[vertex] = 0
            for fact in range(state[FACTS], state[ACTIONS] + 1):
                link = action if fact == state[ACTIONS] else fact
                label, start, end = (
                    links[link, ROUGH_LABEL],
                    links[link, MEMBERS],
                    links[link + 1, MEMBERS],
                )
                if start == end:
                    keys[1, size], counts[1, size] = mix(label, start - end), 1
                    size += 1
                for one in range(start, end):
                    source, place = members[one], mix(label, one - start)
                    if link == action or end - start == 1:
                        labels[source] += place
                    for other in range(one if directed else start, end):
                        if other != one:
                            edge += 1
                            edges[edge, 0], edges[edge, 1] = (
                                mix(place, other - start),
                                members[other],
                            )
                            edges[edge, 2], first_edge[source] = first_edge[source], edge
                for amount in range(links[link, AMOUNTS], links[link + 1, AMOUNTS]):
                    keys[0, numbers], counts[0, numbers] = (
                        places[amount],
                        np.arcsinh(amounts[amount]),
                    )
                    numbers += 1
            _record(point, keys[0], counts[0], _merge(keys[0], counts[0], numbers), scales[0])
            _record(point, keys[1], counts[1], _merge(keys[1], counts[1], size), scales[0])
            _walk(point, labels, first_edge, edges, scales, keys, counts)
            if FIRST + 2 * point[FEATURES] > len(point):
                return int(FIRST + 2 * point[FEATURES])
            example += 1
    return 0


@lean_kernel
def _walk(
    point: Ints,
    labels: Ints,
    first_edge: Ints,
    edges: Ints,
    scales: Floats,
    keys: Ints,
    counts: Floats,
) -> None:
    """Lengthens all walks an edge at a time. Those with the same labels and end go on as one."""
    size = min(len(labels), VERTEX_MASK)
    for vertex in range(size):
        keys[0, vertex] = mix(labels[vertex], size - size) << VERTEX_BITS | vertex
        counts[0, vertex] = 1
    for length, scale in enumerate(scales):
        now, then = length % 2, 1 - length % 2
        walks, size = _merge(keys[now], counts[now], size), 0
        _record(point, keys[now], counts[now], walks, scale)
        for walk in range(walks if length + 1 < len(scales) else 0):
            edge = first_edge[keys[now, walk] & VERTEX_MASK]
            while edge:
                if size == MAX_WALKS:
                    return
                target = edges[edge, 1]
                digest = mix(mix(keys[now, walk] >> VERTEX_BITS, edges[edge, 0]), labels[target])
                keys[then, size] = digest << VERTEX_BITS | target & VERTEX_MASK
                counts[then, size] = counts[now, walk]
                size += 1
                edge = edges[edge, 2]


@lean_kernel
def _hash(points: Ints, out: Floats) -> None:
    values = points.view(np.float64)
    for row in range(len(points)):
        for at in range(FIRST, FIRST + 2 * points[row, FEATURES], 2):
            label = points[row, at] >> VERTEX_BITS
            out[row, (label >> 1) % out.shape[1]] += values[row, at + 1] * (1 - 2 * (label & 1))


@lean_kernel
def _slot(table: Ints, label: int) -> int:
    slot = label >> VERTEX_BITS & len(table) - 1
    while table[slot] and table[slot] != label:
        slot = slot + 1 & len(table) - 1
    return slot


@kernel
def _squared_distances(queries: Ints, stored: Ints, out: Floats) -> None:
    """Scatters a few queries into a table by label, to look each stored feature up once."""
    asked, held = queries.view(np.float64), stored.view(np.float64)
    sums = np.empty(LANES)
    for start in range(0, len(queries), LANES):
        lanes, features, size = min(LANES, len(queries) - start), 0, 64
        for query in range(start, start + lanes):
            features += queries[query, FEATURES]
        while size < 8 * features:
            size *= 2
        table, row_of = np.zeros(size, np.int64), np.zeros(size, np.int32)
        values, rows = np.zeros((features + 1, LANES)), 0
        for lane in range(lanes):
            for at in range(FIRST, FIRST + 2 * queries[start + lane, FEATURES], 2):
                slot = _slot(table, queries[start + lane, at])
                if not table[slot]:
                    rows += 1
                    table[slot], row_of[slot] = queries[start + lane, at], rows
                values[row_of[slot], lane] = asked[start + lane, at + 1]
        for other in range(len(stored)):
            for lane in range(LANES):
                sums[lane] = 0
            for at in range(FIRST, FIRST + 2 * stored[other, FEATURES], 2):
                row, value = np.uint32(row_of[_slot(table, stored[other, at])]), held[other, at + 1]
                for lane in range(LANES):
                    sums[lane] += values[row, lane] * value
            for lane in range(lanes):
                norms = asked[start + lane, NORM] + held[other, NORM]
                squared = norms - 2 * sums[lane]
                out[start + lane, other] = squared if squared > 1e-13 * norms else 0.0
