"""TG: a first-order regression tree, grown incrementally (TRENDI paper, sections 2.2 and 3)."""

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from rrl.arrays import with_room
from rrl.compilation import Floats
from rrl.learner import ModelSize
from rrl.logic.facts import Situation
from rrl.regressors import statistics as stats
from rrl.regressors.base import Regressor
from rrl.regressors.shown import ShownTree
from rrl.regressors.tree import MAX_DEPTH, Node, SavedTree, Tree
from rrl.settings import Settings

INHERITED_SUPPORT = 3.0  # a new leaf's first value counts for this many examples
SURVEY_SIZES = 16, 1024  # examples surveyed at once; what follows a change is surveyed again


class TGSettings(Settings):
    type: str = "tg"
    min_samples: int = Field(100, ge=3)
    significance: float = Field(0.001, gt=0, lt=1)
    max_nodes: int = Field(10_000, ge=1)


@cache
def critical_values(significance: float) -> Floats:
    """Of F(1, n), by n. The last one serves for all larger n."""
    from scipy.special import fdtri

    return np.array([np.inf, *fdtri(1, np.arange(1, 1000), 1 - significance)])


class TG(Regressor):
    """Splits a leaf on its best test once it has `min_samples` examples and passes an F-test."""

    Settings: ClassVar[type[Settings]] = TGSettings
    probed: Literal["leaves", "everywhere"] = "leaves"

    def _start(self) -> None:
        self.tree = Tree(self.bias, self.probed)
        self.totals = np.zeros((len(self.tree.roots), stats.TOTALS))
        self.tests = np.zeros((0, 2, 0))
        self.criteria = np.array([1, self.settings.min_samples, 1, 0, 0], np.float64)
        self._survey_size = SURVEY_SIZES[0]
        self._changed = True

    def predict(self, situations: Sequence[Situation]) -> Floats:
        return self.totals[:, stats.VALUE][self.tree.route(situations)]

    def learn(self, examples: Sequence[Situation], targets: Floats) -> None:
        critical = critical_values(self.settings.significance)
        start = 0
        while start < len(examples):
            batch = slice(start, start + self._survey_size)
            visits, truths = self.tree.survey(examples[batch])
            widths = self.tree.widths
            if self._changed:
                self.tests = with_room(self.tests, len(widths), 2, int(widths.max()))
            taken, operator, node, candidate = stats.absorb(
                self.totals,
                self.tests,
                widths,
                visits,
                truths,
                targets[batch],
                self.criteria,
                critical,
            )
            start += taken
            self._changed = operator != stats.NOTHING
            if self._changed:
                self._apply(operator, self.tree.by_id[node], candidate)
            if self._changed or taken == self._survey_size:
                self._survey_size = min(max(2 * taken, SURVEY_SIZES[0]), SURVEY_SIZES[1])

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
        yes_weight, yes_sum = self.tests[leaf.id, :, candidate]
        means = yes_sum / yes_weight, (weight * mean - yes_sum) / (weight - yes_weight)
        children = self.tree.split(leaf, self.tree.candidates(leaf)[candidate])
        for child, value in zip(children, means, strict=True):
            self._begin(child, value, INHERITED_SUPPORT)
        self._forget(leaf)
        return True

    def _begin(self, node: Node, value: float, support: float) -> None:
        self.totals = with_room(self.totals, node.id + 1)
        self.totals[node.id, : stats.SEEN] = value, support
        self._forget(node)

    def _forget(self, node: Node) -> None:
        """Restarts a node's statistics, and keeps its prediction."""
        self.totals[node.id, stats.SEEN :] = 0
        self.tests[node.id : node.id + 1] = 0

    def _summary(self, node: Node) -> tuple[float, float]:
        return float(self.totals[node.id, stats.VALUE]), float(self.totals[node.id, stats.SUPPORT])

    def size(self) -> ModelSize:
        return ModelSize(len(self.tree.leaves()), self.tree.size)

    def shown(self) -> ShownTree:
        return ShownTree(self.tree, self._summary)

    def to_json(self) -> dict[str, Any]:
        return SavedTree(nodes=self.tree.save(self._summary)).model_dump(exclude_defaults=True)

    def restore(self, saved: Any) -> None:
        entries = SavedTree.model_validate(saved).nodes
        for node, entry in zip(self.tree.restore(entries), entries, strict=True):
            self._begin(node, entry.value, entry.count)
