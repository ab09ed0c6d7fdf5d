"""TG: a first-order regression tree, grown incrementally (TRENDI paper, sections 2.2 and 3)."""

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from rrl.arrays import with_room
from rrl.compilation import Flags, Floats, Ints
from rrl.learner import ModelSize
from rrl.logic.facts import Situation
from rrl.regressors import statistics as stats
from rrl.regressors.base import Regressor
from rrl.settings import Settings
from rrl.trees.shown import ShownTree
from rrl.trees.tree import MAX_DEPTH, Node, SavedTree, Tree

INHERITED_SUPPORT = 3.0  # a new leaf's first value counts for this many examples
BATCH = 256  # examples surveyed at once


class TGSettings(Settings):
    type: str = "tg"
    min_samples: int = Field(100, ge=3)
    significance: float = Field(0.001, gt=0, lt=1)
    robust: bool = False  # a split must also pass a test that outliers cannot sway
    step_size: float = Field(0.0, ge=0, le=1)  # the least share by which a target moves its leaf
    max_nodes: int = Field(10_000, ge=1)


@cache
def critical_values(significance: float) -> Floats:
    """Of F(1, n), by n. The last one serves for all larger n."""
    from scipy.special import fdtri

    return np.array([np.inf, *fdtri(1, np.arange(1, 1000), 1 - significance)])


def _with_rows[Array: NDArray[Any]](table: Array, places: Ints, rows: Array) -> Array:
    table = with_room(table, 0, rows.shape[1])
    table[places] = 0
    table[places, : rows.shape[1]] = rows
    return table


def shared_out(updates: float, yes: float, no: float) -> tuple[float, float]:
    """A node's count of updates, divided between its sides in proportion."""
    first = round(updates * yes / (yes + no)) if yes + no else 0
    return first, updates - first


class TG(Regressor):
    """Splits a leaf on its best test once it has `min_samples` examples and passes an F-test."""

    Settings: ClassVar[type[Settings]] = TGSettings
    probed: Literal["leaves", "everywhere"] = "leaves"

    def _start(self) -> None:
        self.tree = Tree(self.bias, self.probed)
        self.totals = np.zeros((len(self.tree.roots), stats.TOTALS))
        self.tests = np.zeros((0, 3, 0))
        self.criteria = np.zeros(stats.CRITERIA)
        self.criteria[[stats.FADING, stats.PERIOD]] = 1
        self.criteria[stats.ROBUST] = self.settings.robust
        self.criteria[stats.STEP_SIZE] = self.settings.step_size
        self.criteria[stats.MIN_SAMPLES] = self.settings.min_samples

    def predict(self, situations: Sequence[Situation]) -> Floats:
        return self.totals[:, stats.VALUE][self.tree.route(situations)]

    def learn(self, examples: Sequence[Situation], targets: Floats) -> None:
        for start in range(0, len(examples), BATCH):
            self._learn_batch(examples[start : start + BATCH], targets[start : start + BATCH])

    def _learn_batch(self, examples: Sequence[Situation], targets: Floats) -> None:
        """After a change, only the examples that met the changed subtree are surveyed again."""
        critical = critical_values(self.settings.significance)
        visits, truths = self._survey(examples)
        while True:
            surveyed = self.tree.widths, visits, truths
            taken, operator, node, candidate = stats.absorb(
                self.totals, self.tests, *surveyed, targets, self.criteria, critical
            )
            if operator == stats.NOTHING:
                return
            changed = np.zeros(len(self.tree.by_id), bool)
            changed[[below.id for below in self.tree.by_id[node].walk()]] = True
            self._apply(operator, self.tree.by_id[node], candidate)
            examples, targets = examples[taken:], targets[taken:]
            stale = np.flatnonzero(changed[visits[taken:]].any(axis=1))
            new_visits, new_truths = self._survey([examples[row] for row in stale.tolist()])
            visits = _with_rows(visits[taken:], stale, new_visits)
            truths = _with_rows(truths[taken:], stale, new_truths)

    def _survey(self, examples: Sequence[Situation]) -> tuple[Ints, Flags]:
        surveyed = self.tree.survey(examples)
        if len(self.tests) < len(self.tree.widths) or self.tests.shape[2] < self.tree.widest:
            self.tests = with_room(self.tests, len(self.tree.widths), 3, self.tree.widest)
        return surveyed

    def _apply(self, operator: int, node: Node, candidate: int) -> None:
        self._split(node, candidate)

    def _has_room(self, nodes: int, depth: int) -> bool:
        return bool(self.tree.size + nodes <= self.settings.max_nodes) and depth < MAX_DEPTH

    def _split(self, leaf: Node, candidate: int) -> bool:
        """Each new leaf starts at the mean of its side, with fresh statistics."""
        if not self._has_room(2, leaf.depth):
            self._forget(leaf)
            return False
        weight, mean = self.totals[leaf.id, [stats.WEIGHT, stats.MEAN]]
        yes_weight, yes_sum = self.tests[leaf.id, :2, candidate]
        means = yes_sum / yes_weight, (weight * mean - yes_sum) / (weight - yes_weight)
        children = self.tree.split(leaf, self.tree.candidates(leaf)[candidate])
        shares = shared_out(self.totals[leaf.id, stats.UPDATES], yes_weight, weight - yes_weight)
        for child, value, updates in zip(children, means, shares, strict=True):
            self._begin(child, value, INHERITED_SUPPORT, updates)
        self._forget(leaf)
        return True

    def _begin(self, node: Node, value: float, support: float, updates: float = 0) -> None:
        self.totals = with_room(self.totals, node.id + 1)
        self.totals[node.id, : stats.SEEN] = value, support, updates
        self._forget(node)

    def _forget(self, node: Node) -> None:
        """Restarts a node's statistics, and keeps its prediction."""
        self.totals[node.id, stats.SEEN :] = 0
        self.tests[node.id : node.id + 1] = 0

    def _summary(self, node: Node) -> tuple[float, float]:
        return float(self.totals[node.id, stats.VALUE]), float(self.totals[node.id, stats.UPDATES])

    def size(self) -> ModelSize:
        return ModelSize(len(self.tree.leaves()), self.tree.size)

    def shown(self) -> ShownTree:
        return ShownTree(self.tree, self._summary, counted="update")

    def to_json(self) -> dict[str, Any]:
        return SavedTree(nodes=self.tree.save(self._summary)).model_dump(exclude_defaults=True)

    def restore(self, saved: Any) -> None:
        entries = SavedTree.model_validate(saved).nodes
        for node, entry in zip(self.tree.restore(entries), entries, strict=True):
            self._begin(node, entry.value, entry.count, entry.count)
