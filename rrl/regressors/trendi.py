"""TRENDI: a first-order tree with a RIB store in each leaf (TRENDI paper, algorithm 1)."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from rrl.compilation import Flags, Floats
from rrl.learner import ModelSize
from rrl.logic.facts import Situation
from rrl.regressors.instances import InstanceBased
from rrl.regressors.neighbours import Neighbours, NeighbourSettings, distinct_rows
from rrl.regressors.store import SavedExamples, Store
from rrl.settings import Settings
from rrl.trees.shown import ShownTree
from rrl.trees.tree import MAX_DEPTH, Node, SavedNode, Tree

TIE = 1e-7  # errors within this share are equal


class TrendiSettings(NeighbourSettings):
    type: str = "trendi"
    max_variance: float = Field(0.2, gt=0)
    min_samples: int = Field(100, ge=4)
    improvement: float = Field(1.0, gt=0, le=1)  # b of equation 3
    retry_after: float = Field(0.2, ge=0)  # the share of a leaf that is new at its next try
    max_nodes: int = Field(1000, ge=1)


class SavedTrendi(Settings):
    nodes: list[SavedNode]
    stored: SavedExamples


@dataclass(slots=True)
class Leaf:
    store: Store = field(default_factory=Store)
    wait: float = 0  # new examples before the next try at a split


class TRENDI(InstanceBased):
    Settings: ClassVar[type[Settings]] = TrendiSettings

    def _start(self) -> None:
        self.tree = Tree(self.bias)
        super()._start()
        self.neighbours = Neighbours(self.settings, self.metric)

    def rescale(self, unit: float) -> None:
        self.neighbours.unit = unit

    def _empty(self) -> None:
        self.leaves = {leaf.id: Leaf() for leaf in self.tree.leaves()}

    def predict(self, situations: Sequence[Situation]) -> Floats:
        points = self.metric.points(situations)
        out = np.empty(len(points))
        for node, arrived in self._sorted_down(situations):
            distinct, places = distinct_rows(points[arrived])
            out[arrived] = self.neighbours.predict(self.leaves[node].store, distinct)[places]
        return out

    def _sorted_down(
        self, situations: Sequence[Situation]
    ) -> Iterator[tuple[int, NDArray[np.bool_]]]:
        reached = self.tree.route(situations)
        return ((node, reached == node) for node in sorted(set(reached.tolist())))

    def _store(self, examples: Sequence[Situation], targets: Floats) -> None:
        if self.settings.elimination == "pooled":
            points, window = self.metric.points(examples), self.settings.window
            for node, arrived in self._sorted_down(examples):
                own = list(itertools.compress(examples, arrived))
                store = self.leaves[node].store
                self._after_growing(
                    node, store.pool(own, points[arrived], targets[arrived], window)
                )
            return
        for example, target in zip(examples, targets.tolist(), strict=True):
            node, point = int(self.tree.route([example])[0]), self.metric.points([example])
            is_new = self.neighbours.offer(self.leaves[node].store, example, point, target)
            self._after_growing(node, is_new)

    def _after_growing(self, node: int, added: int) -> None:
        if not added:
            return
        leaf = self.leaves[node]
        leaf.wait -= added
        if len(leaf.store) >= self.settings.min_samples and leaf.wait <= 0:
            leaf.wait = self.settings.retry_after * len(leaf.store)
            self._try_split(self.tree.by_id[node], leaf.store)
        stores = [each.store for each in self.leaves.values()]
        for _ in range(sum(map(len, stores)) - self.settings.max_examples):
            max(stores, key=len).remove([0])

    def _try_split(self, node: Node, store: Store) -> None:
        """Splits if two stores predict their examples better than one does (equation 3)."""
        if self.tree.size + 2 > self.settings.max_nodes or node.depth >= MAX_DEPTH:
            return
        truths = self.tree.language.truths(node.scope, store.examples)
        yes_counts = truths.sum(axis=0)
        usable = np.flatnonzero((yes_counts >= 2) & (yes_counts <= len(store) - 2))
        if not len(usable) or np.ptp(store.values) <= 1e-12 * np.abs(store.values).max():
            return
        unsplit = np.ones((1, len(store)), np.uint8)
        errors = self._errors(store, np.vstack([unsplit, truths.T[usable]]))
        # Sums differ in their last digits between machines, which must not decide between tests.
        slack = TIE * (errors[0] + store.counts @ np.abs(store.values - store.values.mean()))
        best = int(np.argmax(errors[1:] <= errors[1:].min() + slack))
        if errors[1 + best] < self.settings.improvement * errors[0] - slack:
            holds = truths[:, usable[best]] == 1
            yes, no = self.tree.split(node, self.tree.candidates(node)[usable[best]])
            del self.leaves[node.id]
            self.leaves |= {yes.id: Leaf(store.part(holds)), no.id: Leaf(store.part(~holds))}

    def _errors(self, store: Store, sides: Flags) -> Floats:
        """For each row of `sides`, the summed error in predicting each example from the others on
        its side, by equation 1. The envelope would not do: taking examples away only lowers it."""
        distances = self.metric.distances(store.points, store.points)
        np.fill_diagonal(distances, np.inf)
        values = store.values - store.values.mean()  # an offset would swamp the sums below
        weights = 1 / (distances + self.settings.delta / store.counts)
        terms = weights * values
        yes = sides.T.astype(np.float64)

        def own_side(matrix: Floats) -> Floats:
            on_yes = matrix @ yes
            return np.where(sides.T, on_yes, matrix.sum(axis=1, keepdims=True) - on_yes)

        errors: Floats = store.counts @ np.abs(
            own_side(terms) / own_side(weights) - values[:, None]
        )
        return errors

    def _summary(self, node: Node) -> tuple[float, float]:
        below = [self.leaves[each.id].store.values for each in node.walk() if not each.children]
        values = np.concatenate(below)
        return float(values.mean()) if len(values) else 0.0, len(values)

    def size(self) -> ModelSize:
        stored = sum(len(leaf.store) for leaf in self.leaves.values())
        return ModelSize(len(self.leaves), self.tree.size, stored)

    def shown(self) -> ShownTree:
        stores = {node: leaf.store for node, leaf in self.leaves.items()}
        return ShownTree(self.tree, self._summary, stores, self.neighbours)

    def _save(self) -> BaseModel:
        stored = SavedExamples.of([self.leaves[leaf.id].store for leaf in self.tree.leaves()])
        return SavedTrendi(nodes=self.tree.save(self._summary), stored=stored)

    def _load(self, saved: Any) -> None:
        model = SavedTrendi.model_validate(saved)
        self.tree.restore(model.nodes)
        self._empty()
        everything = model.stored.read(self.metric.points)
        for node, arrived in self._sorted_down(everything.examples):
            self.leaves[node].store = everything.part(arrived)
