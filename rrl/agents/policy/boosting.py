"""A sum of small regression trees over yes-or-no columns, grown by Newton steps (Friedman 2001)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rrl.arrays import with_room
from rrl.compilation import Flags, Floats, Ints, kernel, lean_kernel

COLUMN, YES, NO, KIND = range(4)  # of a node; a leaf's YES is 0

Sums = NDArray[np.float32]  # single precision, to add twice as many columns at once


class Ensemble:
    """Each tree applies to one kind of row."""

    def __init__(self, depth: int, ridge: float) -> None:
        self.depth, self.ridge = depth, ridge
        self._nodes, self._values = np.zeros((1, 4), np.int64), np.zeros(1)
        self._roots, self._size = np.zeros(0, np.int64), 1

    def predict(self, table: Flags, kinds: Ints, out: Floats, first_tree: int = 0) -> None:
        """Adds the trees' values to `out`."""
        _add_trees(self._nodes, self._values, self._roots[first_tree:], table, kinds, out)

    def __len__(self) -> int:
        return len(self._roots)

    def grow(
        self,
        table: Flags,
        rows: Ints,
        kind: int,
        slopes: Floats,
        curvatures: Floats,
        prices: Floats,
        rate: float,
        first_splits: Sequence[int] = (),
    ) -> None:
        """Adds a tree. A split must gain its column's price, unless it is one of `first_splits`."""
        room = self._size + (len(first_splits) + 1) * 2 ** (self.depth + 1) + 1
        self._nodes, self._values = with_room(self._nodes, room), with_room(self._values, room)
        root, forced = self._size, np.array(first_splits, np.int64)
        self._size = _grow(
            table, rows.copy(), slopes, curvatures, prices, forced, self.depth, self.ridge,
            self._nodes, self._values, root,
        )  # fmt: skip
        self._nodes[root, KIND] = kind
        self._values[root : self._size] *= rate
        self._roots = np.append(self._roots, root)

    def scale(self, factor: float) -> None:
        self._values *= factor


@lean_kernel
def _add_trees(
    nodes: Ints, values: Floats, roots: Ints, table: Flags, kinds: Ints, out: Floats
) -> None:
    for row in range(len(out)):
        for root in roots:
            if nodes[root, KIND] == kinds[row]:
                node = root
                while nodes[node, YES]:
                    node = nodes[node, NO - table[row, nodes[node, COLUMN]]]
                out[row] += values[node]


@lean_kernel
def column_sums(table: Flags, rows: Ints, slopes: Floats, curvatures: Floats, sums: Sums) -> None:
    """Of the slopes and the curvatures where each column holds; last come those of all rows."""
    width = sums.shape[1] - 1
    of_slopes, of_curvatures = sums[0], sums[1]
    for column in range(width + 1):
        of_slopes[column] = of_curvatures[column] = 0
    for row in rows:
        holds, slope, curvature = table[row], np.float32(slopes[row]), np.float32(curvatures[row])
        for column in range(width):
            truth = np.float32(holds[column])
            of_slopes[column] += slope * truth
            of_curvatures[column] += curvature * truth
        of_slopes[width] += slope
        of_curvatures[width] += curvature


@lean_kernel
def _split_gain(sums: Sums, column: int, ridge: float) -> float:
    slope, curvature = np.float64(sums[0, -1]), np.float64(sums[1, -1])
    yes_slope, yes_curvature = np.float64(sums[0, column]), np.float64(sums[1, column])
    yes = yes_slope**2 / (max(yes_curvature, 0.0) + ridge)
    no = (slope - yes_slope) ** 2 / (max(curvature - yes_curvature, 0.0) + ridge)
    return float(yes + no - slope**2 / (max(curvature, 0.0) + ridge))


@kernel
def split_gains(sums: Sums, ridge: float) -> Floats:
    gains = np.empty(sums.shape[1] - 1)
    for column in range(len(gains)):
        gains[column] = _split_gain(sums, column, ridge)
    return gains


@lean_kernel
def _partition(table: Flags, rows: Ints, column: int) -> int:
    """Puts first the rows for which a column holds, and counts them."""
    count = 0
    for place in range(len(rows)):
        if table[rows[place], column]:
            rows[count], rows[place] = rows[place], rows[count]
            count += 1
    return count


@kernel
def _grow(
    table: Flags,
    rows: Ints,
    slopes: Floats,
    curvatures: Floats,
    prices: Floats,
    forced: Ints,
    max_depth: int,
    ridge: float,
    nodes: Ints,
    values: Floats,
    root: int,
) -> int:
    """Depth first. The larger child's sums are its parent's less the smaller's."""
    slots = len(forced) + max_depth + 2
    sums = np.zeros((slots, 2, len(prices) + 1), np.float32)
    pending = np.zeros((slots, 4), np.int64)  # node, start, end, depth; below 0 while forced
    column_sums(table, rows, slopes, curvatures, sums[0])
    pending[0, 0], pending[0, 2], pending[0, 3] = root, len(rows), -len(forced)
    top, size = 0, root + 1
    while top >= 0:
        node, start, end, depth = pending[top, 0], pending[top, 1], pending[top, 2], pending[top, 3]
        own = sums[top]
        values[node] = own[0, -1] / (max(own[1, -1], 0.0) + ridge)
        best, most = forced[depth] if depth < 0 else -1, 0.0
        for column in range(len(prices) if 0 <= depth < max_depth else 0):
            gain = _split_gain(own, column, ridge) - prices[column]
            if gain > most * (1 + 1e-4):  # rounding must not decide between equal tests
                best, most = column, gain
        if best < 0:
            top -= 1
            continue
        middle = start + _partition(table, rows[start:end], best)
        nodes[node, COLUMN], nodes[node, YES], nodes[node, NO] = best, size, size + 1
        yes_is_smaller = middle - start < end - middle
        smaller = rows[start:middle] if yes_is_smaller else rows[middle:end]
        column_sums(table, smaller, slopes, curvatures, sums[top + 1])
        for part in range(2):
            for column in range(len(prices) + 1):
                own[part, column] -= sums[top + 1, part, column]
        yes, no = (top + 1, top) if yes_is_smaller else (top, top + 1)
        pending[yes, 0], pending[yes, 1], pending[yes, 2] = size, start, middle
        pending[no, 0], pending[no, 1], pending[no, 2] = size + 1, middle, end
        pending[yes, 3], pending[no, 3] = 0 if depth < 0 else depth + 1, depth + 1
        top, size = top + 1, size + 2
    return size
